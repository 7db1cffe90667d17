"""Orders. Each is declared once; its parser, JSON form, schema and help come from the class."""

import inspect
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, ClassVar, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from pbm.engine.syntax import Number, Slot, Word, field_of, spellings

OrderT = TypeVar("OrderT", bound="Order")


class Order(BaseModel):
    """A subclass gives `order` a literal default, a syntax, an example and a docstring of help.

    It may have a field `clauses`: orders that are written under it and belong to it.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    syntax: ClassVar[str]
    example: ClassVar[str]
    rule: ClassVar[str] = ""
    commits_units: ClassVar[bool] = False
    """A unit that it names has had its order, and is no longer meant by the name of its stack."""

    order: str
    line: SkipJsonSchema[int] = Field(default=0, exclude=True)
    """Where the order stands in its letter. It is for messages, and is never stored."""

    @classmethod
    def name(cls) -> str:
        return str(cls.model_fields["order"].default)

    @classmethod
    def help(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    @cache
    def spellings(cls) -> list[tuple[str, ...]]:
        return spellings(cls.syntax)

    @classmethod
    @cache
    def slots(cls) -> dict[str, Slot]:
        fields = cls.model_fields.items()
        return {n: slot for n, f in fields for slot in f.metadata if isinstance(slot, Slot)}

    @classmethod
    @cache
    def keywords(cls) -> list[str]:
        """The set words of its syntax. Any of them ends a list of units."""
        return [
            word.casefold() for element in cls.spellings()[0] for word in cls.words_for(element)
        ]

    def written(self, *kinds: str) -> list[str]:
        """The words that fill its slots of some kinds, such as `unit` or `hex`."""
        values = (getattr(self, name) for name, slot in self.slots().items() if slot.kind in kinds)
        return [str(w) for v in values for w in (v if isinstance(v, tuple) else [v]) if w]

    @classmethod
    def words_for(cls, element: str) -> tuple[str, ...]:
        """The set words that can stand for one element of its syntax."""
        return cls.slots()[name].words if (name := field_of(element)) else (element,)

    @classmethod
    def first_words(cls) -> list[str]:
        starts = dict.fromkeys(spelling[0] for spelling in cls.spellings())
        return [word for start in starts for word in cls.words_for(start)]

    @classmethod
    @cache
    def clause_types(cls) -> tuple[type["Order"], ...]:
        if "clauses" not in cls.model_fields:
            return ()
        member = get_args(cls.model_fields["clauses"].annotation)[0]
        return get_args(member) or (member,)

    @classmethod
    def usage(cls) -> str:
        """The syntax as a player reads it: `move UNIT... [to HEX]`."""
        return re.sub(r"<(\w+)>", lambda found: cls.slots()[found[1]].label(found[1]), cls.syntax)

    def text(self) -> str:
        """The order's own line, without its clauses."""
        filled = {name for name in self.slots() if getattr(self, name)}
        fits = (s for s in self.spellings() if {f for e in s if (f := field_of(e))} <= filled)
        return " ".join(self._write(element) for element in next(fits, self.spellings()[-1]))

    def _write(self, element: str) -> str:
        name = field_of(element)
        if name is None:
            return element
        slot, value = self.slots()[name], getattr(self, name)
        if slot.separator:
            return f" {slot.separator} ".join(" ".join(option) for option in value)
        return " ".join(value) if slot.many else str(value)

    def lines(self) -> list[str]:
        return [self.text(), *(f"  {clause.text()}" for clause in getattr(self, "clauses", ()))]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def of_type(kind: type[OrderT], orders: Iterable[Order]) -> list[OrderT]:
    return [order for order in orders if isinstance(order, kind)]


def lines_of(orders: Iterable[Order]) -> Iterator[str]:
    for order in orders:
        yield from order.lines()


class Pass(Order):
    """Give no orders in this phase."""

    order: Literal["pass"] = "pass"
    syntax = example = "pass"


class Answer(Order):
    """Take one of the answers that a question lists."""

    order: Literal["answer"] = "answer"
    syntax = "answer <number>"
    example = "answer 2"
    number: Number


class Standing(Order):
    """A secret order that holds until another on the same topic replaces it."""

    def topic(self) -> str:
        return self.text().split()[1]


class StandingAuto(Standing):
    """Let the doctrine answer each question that your other standing orders leave open."""

    order: Literal["standing-auto"] = "standing-auto"
    syntax = example = "standing auto"


class StandingWaiver(Standing):
    """Waive a kind of letter or choice, so that the game does not stop to ask you."""

    order: Literal["standing-no"] = "standing-no"
    syntax = "standing no <what>"
    example = "standing no interception"
    what: Word

    def topic(self) -> str:
        return self.what


class StandingCancel(Standing):
    """Cancel the standing order on one topic, or `all` of them."""

    order: Literal["standing-cancel"] = "standing-cancel"
    syntax = "standing cancel <what>"
    example = "standing cancel auto"
    what: Word


COMMON_ORDERS: tuple[type[Order], ...] = (
    Pass,
    Answer,
    StandingAuto,
    StandingWaiver,
    StandingCancel,
)
