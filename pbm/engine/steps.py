"""The kinds of step from which a sequence of play is built.

Steps wait on the position's stack as JSON, so their names and fields are part of the stored
format: a field may be added with a default, and never renamed.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from pbm.engine.events import Json
from pbm.engine.orders import Order, Standing
from pbm.engine.play import Play

PlayT = TypeVar("PlayT", bound=Play)
Orders = Sequence[Order]


@dataclass(frozen=True)
class Roll:
    number: int
    """Counts the game's rolls from 1, without gaps."""
    die: int
    figure: int = 0
    """What the die was worked out from."""


class Step(BaseModel, Generic[PlayT]):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: ClassVar[str]
    private: ClassVar[bool] = False
    """For a phase or a choice: its orders stay the writer's secret, and are judged on his view
    alone. The other sides learn only what the steps that it calls for then make happen."""

    def viewer(self, play: Play, side: str) -> str | None:
        """On whose view a side's orders are judged, and who may see them. None is everyone."""
        return side if self.private or play.has_fog else None

    def stack(self, play: PlayT, side: str, order: Order, hex_: str, /) -> Sequence[str]:
        """For a phase or a choice: the units that an order means by the name of a stack."""
        return ()

    def to_json(self) -> Json:
        return {"step": self.name, **self.model_dump(mode="json")}


class Action(Step[PlayT], Generic[PlayT]):
    """A step that needs nothing from outside."""

    @abstractmethod
    def run(self, play: PlayT, /) -> None: ...


class DiceStep(Step[PlayT], Generic[PlayT]):
    """A step that takes the next roll."""

    @abstractmethod
    def purpose(self) -> str:
        """A label for the proof: 'attack 2 on 0440'."""

    @abstractmethod
    def resolve(self, play: PlayT, roll: Roll, /) -> bool:
        """Apply the roll. False means that it was spent without being read."""

    def rehearse(self, play: PlayT, /) -> None:
        """What to assume in checking orders for a later phase. By default, nothing happens."""


class Phase(Step[PlayT], Generic[PlayT]):
    """A step that needs orders. Its name is the kind of letter, and heads its section."""

    rule: ClassVar[str]
    accepts: ClassVar[tuple[type[Order], ...]]

    sides: tuple[str, ...]
    """Who writes. Where several do, their letters are sealed and open together."""

    def has_business(self, play: PlayT, side: str, /) -> bool:
        """Whether the side has anything to decide. If not, no letter is asked for."""
        return True

    def is_waived(self, play: PlayT, side: str, waivers: Mapping[str, Standing], /) -> bool:
        return self.name in waivers

    def check_in_advance(self, play: PlayT, side: str, /) -> None:
        """Raise IllegalOrderError if its orders may not be written before they are asked for."""

    @abstractmethod
    def carry_out(self, play: PlayT, side: str, orders: Orders, /) -> None:
        """Judge and apply the orders. It runs, with none, for a skipped letter too."""

    def form(self, play: PlayT, side: str, /) -> Mapping[str, object]:
        """The facts from which the template makes the form."""
        return {}


class Choice(Step[PlayT], Generic[PlayT]):
    """A decision that falls to one side in the middle of a phase. An answer is a list of orders."""

    rule: ClassVar[str]
    accepts: ClassVar[tuple[type[Order], ...]]
    is_ranked: ClassVar[bool] = False
    """Its answers come best first, so a question lists the first few, and not the most unlike."""

    owner: str

    def contingency(self, play: PlayT, /) -> Orders | None:
        """The legal answer that a letter gave in advance, if it gave one."""
        return None

    @abstractmethod
    def answers(self, play: PlayT, /) -> Iterator[Orders]:
        """The legal answers, the doctrine's first. None at all means that the choice is moot."""

    def may_be_forced(self, play: PlayT, /) -> bool:
        """False where taking the only answer without a question would give away a secret."""
        return True

    def standing(self, play: PlayT, orders: Mapping[str, Standing], /) -> Orders | None:
        """The answer that the owner's standing orders give, if they give one."""
        return None

    def postpone(self, play: PlayT, /) -> bool:
        """Leave the choice to the owner's next letter, if no roll before that depends on it."""
        return False

    @abstractmethod
    def carry_out(self, play: PlayT, answer: Orders, /) -> None:
        """Judge and apply an answer."""

    @abstractmethod
    def question(self, play: PlayT, /) -> Mapping[str, object]:
        """The facts from which the template words the question."""


class Interval(Step[PlayT], Generic[PlayT]):
    """The step under all others in an open game. It is never done, and any side may write at it."""

    name = "interval"

    @abstractmethod
    def run(self, play: PlayT, /) -> None:
        """Call for more steps, or ask for letters, or neither."""


class NotBefore(Step[PlayT], Generic[PlayT]):
    """Keeps the steps after it from the dice of any earlier day or round."""

    name = "not-before"
    draw: str | int

    def lets_through(self, draw: str | int | None) -> bool:
        # Days are in ISO form, and a round with more digits is a later one.
        return draw is not None and (len(f"{draw}"), f"{draw}") >= (
            len(f"{self.draw}"),
            f"{self.draw}",
        )
