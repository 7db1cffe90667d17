"""The JSON form of a letter, for programs. It is spelt out as text, then read like any other."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import models_json_schema

from pbm import limits
from pbm.engine.due import QUESTION
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.letter import Letter, Section
from pbm.engine.orders import Answer, Order, Pass, Standing
from pbm.engine.steps import Choice
from pbm.errors import PbmError, did_you_mean
from pbm.files.structured import check_json_nesting
from pbm.letters.lines import check_length, too_much, words_in


class JsonSection(BaseModel):
    """Orders in advance, for a later phase of the writer's."""

    model_config = ConfigDict(extra="forbid")

    phase: str
    orders: list[dict[str, Any]]


class JsonLetter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    schema_: str = Field(default="", alias="$schema")
    game: str
    side: str
    letter: int = Field(description="The number that the report asked for.")
    key: str | None = Field(default=None, description="For a letter that is sent by mail.")
    dice: str | None = Field(default=None, description="A dice day, as YYYY-MM-DD.")
    replace: bool = Field(default=False, description="In place of a letter that is still sealed.")
    standing: list[dict[str, Any]] = []
    orders: list[dict[str, Any]] = Field(description="For the phase that is due. Empty: pass.")
    later: list[JsonSection] = []


def as_text(text: str, game: Game[Any]) -> str:
    """Raises PbmError with every place at which the JSON is not a letter."""
    check_length(text)
    check_json_nesting(text, "the JSON")
    if text.count("{") > limits.ORDERS:
        raise too_much(limits.ORDERS, "orders")
    if text.count(",") > limits.LETTER_WORDS:
        raise too_much(limits.LETTER_WORDS, "values")
    try:
        form = JsonLetter.model_validate(json.loads(text, object_pairs_hook=_without_doubles))
    except ValidationError as error:
        raise _refusal(_misfits(error, "")) from None
    except json.JSONDecodeError as error:
        raise PbmError(f"line {error.lineno}: this is not valid JSON: {error.msg}") from None
    except ValueError:
        raise PbmError("the JSON holds an enormous number") from None
    reader = _Reader(game)
    sections = [Section(None, 0, reader.orders(form.orders, "orders"))]
    for index, section in enumerate(form.later):
        orders = reader.orders(section.orders, f"later[{index}].orders")
        sections.append(Section(section.phase, 0, orders))
    standing = reader.orders(form.standing, "standing", standing=True)
    reader.check_words([form.side, form.dice, *(s.phase for s in form.later)], "the envelope")
    if reader.faults:
        raise _refusal(reader.faults)
    name, filed = " ".join(form.game.split()), [o for o in standing if isinstance(o, Standing)]
    return "\n".join(Letter(name, form.side, form.letter, sections, filed, form.dice).lines())


def _refusal(faults: Iterable[str]) -> PbmError:
    listed = list(islice(faults, limits.FAULTS + 1))
    if len(listed) > limits.FAULTS:
        listed[-1] = f"after {limits.FAULTS} faults, the rest are not listed"
    # JSON can spell half a character, which no file or mail can hold.
    return PbmError("; ".join(listed).encode(errors="replace").decode())


def _without_doubles(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    values: dict[str, Json] = {}
    for key, value in pairs:
        if key in values:
            raise PbmError(f"the key {key!r} is there twice; keep one")
        values[key] = value
    return values


def _misfits(error: ValidationError, where: str) -> Iterator[str]:
    for fault in error.errors():
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in fault["loc"])
        yield f"{(where + path).lstrip('.')}: {fault['msg'].lower()}"


class _Reader:
    def __init__(self, game: Game[Any]) -> None:
        self._kinds = game.order_types()
        self.faults: list[str] = []

    def orders(self, items: list[Json], where: str, *, standing: bool = False) -> list[Order]:
        kinds = {n: k for n, k in self._kinds.items() if issubclass(k, Standing) == standing}
        return self._all(items, kinds, where)

    def _all(self, items: list[Json], kinds: dict[str, type[Order]], where: str) -> list[Order]:
        orders = (self._one(item, kinds, f"{where}[{i}]") for i, item in enumerate(items))
        return [order for order in orders if order]

    def _one(self, item: Json, kinds: dict[str, type[Order]], where: str) -> Order | None:
        if len(self.faults) > limits.FAULTS:
            return None
        name = str(item.get("order", "")) if isinstance(item, dict) else ""
        if name not in kinds:
            hint = did_you_mean(name, kinds) or f"; it can be {', '.join(kinds)}"
            self.faults.append(f"{where}.order: there is no order '{name}' here{hint}")
            return None
        fields = dict(item)
        if (allowed := kinds[name].clause_types()) and isinstance(item.get("clauses"), list):
            clause_kinds = {kind.name(): kind for kind in allowed}
            fields["clauses"] = self._all(item["clauses"], clause_kinds, f"{where}.clauses")
        try:
            order = kinds[name].model_validate(fields)
        except ValidationError as error:
            self.faults += _misfits(error, where)
            return None
        self.check_words([getattr(order, slot) for slot in order.slots()], where)
        return order

    def check_words(self, value: object, where: str) -> None:
        """A value that the text form would read as something else must not get that far."""
        if isinstance(value, list | tuple):
            for item in value:
                self.check_words(item, where)
        elif isinstance(value, str) and value and words_in(value) != [value]:
            self.faults.append(f"{where}: {value!r} is not one plain word")


OrderTypes = tuple[type[Order], ...]


def kinds_of_letter(game: type[Game[Any]]) -> dict[str, OrderTypes]:
    kinds: dict[str, OrderTypes] = {
        name: (*phase.accepts, Pass) for name, phase in game.phases().items()
    }
    answers = (kind for step in game.steps if issubclass(step, Choice) for kind in step.accepts)
    return {**kinds, QUESTION: (Answer, *dict.fromkeys(answers), Pass)}


def standing_orders(game: type[Game[Any]]) -> OrderTypes:
    return tuple(kind for kind in game.order_types().values() if issubclass(kind, Standing))


def json_schema(game: type[Game[Any]], kind: str) -> dict[str, Json]:
    """It stands alone, so it leaves later sections to the schemas of their own phases."""
    schema, accepted = JsonLetter.model_json_schema(), kinds_of_letter(game)[kind]
    used = (*accepted, *standing_orders(game))
    orders = models_json_schema([(order, "validation") for order in used])[1]["$defs"]
    for order in orders.values():
        order["required"] = ["order", *order.get("required", [])]
        order["description"] = " ".join(order["description"].split())
    schema["properties"]["orders"]["items"] = _one_of(accepted)
    schema["properties"]["standing"]["items"] = _one_of(standing_orders(game))
    schema["$defs"]["JsonSection"]["properties"]["phase"]["enum"] = list(game.phases())
    whole = {**schema, "$defs": {**schema["$defs"], **orders}}
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": f"A pbm letter: {kind}", **_without_titles(whole)}


def _one_of(kinds: Iterable[type[Order]]) -> dict[str, Json]:
    return {"oneOf": [{"$ref": f"#/$defs/{kind.__name__}"} for kind in kinds]}


def _without_titles(value: Json) -> Json:
    """Pydantic gives everything a title that only repeats its name."""
    if isinstance(value, dict):
        return {key: _without_titles(item) for key, item in value.items() if key != "title"}
    return value
