"""The protocol between the engine and a game. A game registers its subclass as an entry point."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Protocol, TypeVar

from pbm.engine import interventions
from pbm.engine.events import Event, Json
from pbm.engine.interventions import Ruling
from pbm.engine.orders import COMMON_ORDERS, Order, Standing
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, PlayT, Step
from pbm.engine.view import Trace, UnitView
from pbm.engine.world import Column, Flaw, World

if TYPE_CHECKING:
    from pbm.engine.offers import Offers

T = TypeVar("T")


@dataclass(frozen=True)
class Revision:
    """A state of a game's rules. Whatever changes how an old letter is judged adds one."""

    number: int
    release: str
    """The first release of pbm that has it."""
    change: str


@dataclass(frozen=True)
class Record:
    """An entry's events as they are stored, and the position that they give."""

    events: list[Event]
    position: Position


class Chance(Protocol):
    """The source of a simulated player's whims. Rules never see one."""

    def random(self) -> float: ...
    def choice(self, seq: Sequence[T], /) -> T: ...
    def shuffle(self, x: list[Any], /) -> None: ...


class Game(ABC, Generic[PlayT]):
    """A game's rules, bound to one world. Making one validates the world's charts."""

    revisions: ClassVar[tuple[Revision, ...]]
    orders: ClassVar[tuple[type[Order], ...]]
    steps: ClassVar[tuple[type[Step[Any]], ...]]
    waivers: ClassVar[tuple[str, ...]] = ()
    """The words that may follow `standing no`."""
    shortlists_from: ClassVar[int | None] = None
    """The revision from which a question lists a few unlike answers, and not the first twelve."""

    def __init__(self, world: World) -> None:
        self.world = world

    @abstractmethod
    def play(self, position: Position) -> PlayT: ...

    @abstractmethod
    def start(self, play: PlayT, /) -> None:
        """Create the units and push the first steps."""

    @classmethod
    def flaws(cls, world: World, /) -> Iterable[Flaw]:
        """All that is wrong with an owner's world, beyond what making the game would raise."""
        return ()

    @classmethod
    def settings_schema(cls) -> Json:
        """For a game whose rules are settings: their JSON Schema."""
        return {}

    def boxes(self) -> Sequence[str]:
        """The places off the map that an order may name."""
        return ()

    def check_standing(self, play: PlayT, side: str, order: Standing, /) -> None:
        """Raise IllegalOrderError if one of the game's own standing orders could never apply."""

    def suggested_standing(self, play: PlayT, side: str, /) -> Sequence[Standing]:
        """What a side's first form offers, so that routine choices do not stop the game."""
        return ()

    @abstractmethod
    def describe(self, play: PlayT, /) -> list[UnitView]: ...

    @abstractmethod
    def rule(self, play: PlayT, ruling: Ruling, /) -> None:
        """Move, remove or restore a unit for the referee, or raise IllegalOrderError."""

    def unit_names(self, view: Position, /) -> Iterable[str]:
        """What a letter can call the units in a side's view."""
        return view.units

    def spelling(self, word: str, /) -> str | None:
        """For a game whose names describe units, present or to come: the word, if it is one."""
        return None

    def resign(self, play: PlayT, side: str, /) -> None:
        """A side gives up. With more than two, a game may let the others play on."""
        others = [other for other in self.world.sides if other != side]
        interventions.concede(play, side, *others)

    @property
    def has_secret_draws(self) -> bool:
        """Whether the referee must commit to a secret when the game is created."""
        return False

    def record(self, before: Position, play: PlayT, /) -> Record:
        """For a play with fog: its events with every hidden fact moved into its owner's secrets.

        `Game.play` does the reverse, as far as the secrets in a position allow.
        """
        return Record(play.events, play.position)

    def summary(self, play: PlayT, /) -> Mapping[str, object]:
        """The public facts that no unit shows, such as victory points, for the reports."""
        return {}

    def leaders(self, play: PlayT, /) -> Sequence[str] | None:
        """The sides that would win if the game ended now. None if that is a secret."""
        return None

    def scores(self, play: PlayT, /) -> Mapping[str, Mapping[str, int]]:
        """Losses, and what decides the game, by side: all that this position lets one work out.

        The book charts each, under the title that the game's `scores.j2` gives to its name.
        """
        return {}

    def traces(self, play: PlayT, told: Sequence[Event], /) -> Iterable[Trace]:
        """What a map should show of the events that one reader may know.

        `play` is a copy of his view before them, to fold them into.
        """
        return ()

    def offers(self, play: PlayT, side: str, phase: Phase[PlayT], /) -> "Offers | None":
        """What the order pad can offer for a letter. Without any, all its orders are typed."""
        return None

    def feats(self, told: Sequence[Event], /) -> Iterable[str]:
        """What a simulation should count in one game's events, besides their kinds."""
        return ()

    def kind_of_turn(self, told: Sequence[Event], /) -> str:
        """For a game whose turns differ: what a simulation counts this one's letters under."""
        return ""

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        """Those of some kinds of order that a side, or any side, can give. Forms show no others."""
        return list(kinds)

    def waivers_in_use(self, side: str, /) -> Sequence[str]:
        """Those that could ever save the side a letter. The pad shows no others."""
        return self.waivers

    @abstractmethod
    def column(self, attack: Fraction, defense: Fraction) -> Column:
        """Where these strengths meet on the main results table."""

    def other_tables(self) -> Mapping[str, Callable[[Fraction, Fraction], Column]]:
        """As `column`, for its further results tables, by the word that `pbm odds` takes."""
        return {}

    def broken_invariants(self, play: PlayT, done: Step[PlayT], /) -> Iterable[str]:
        """What is wrong with the position now that a step is done. Simulations ask."""
        return ()

    @abstractmethod
    def random_orders(
        self, play: PlayT, side: str, phase: Phase[PlayT], chance: Chance, /
    ) -> Orders:
        """Orders that go for the objectives and fight. Any that prove illegal are dropped."""

    def random_standing(self, play: PlayT, side: str, chance: Chance, /) -> Sequence[Standing]:
        """Some of the game's own standing orders, for a simulated player to file."""
        return ()

    def computer_orders(
        self, play: PlayT, side: str, phase: Phase[PlayT], chance: Chance, /
    ) -> Orders:
        """The best that the computer can find, on a copy of its view. Illegal ones are dropped."""
        return self.random_orders(play, side, phase, chance)

    def computer_standing(self, play: PlayT, side: str, /) -> Sequence[Standing]:
        """What the computer files, besides `standing auto`."""
        return self.suggested_standing(play, side)

    @classmethod
    def revision(cls) -> int:
        return cls.revisions[-1].number

    @classmethod
    @cache
    def order_types(cls) -> dict[str, type[Order]]:
        return {kind.name(): kind for kind in (*cls.orders, *COMMON_ORDERS)}

    @classmethod
    @cache
    def step_types(cls) -> dict[str, type[Step[Any]]]:
        return {kind.name: kind for kind in cls.steps}

    @classmethod
    def phases(cls) -> dict[str, type[Phase[Any]]]:
        return {kind.name: kind for kind in cls.steps if issubclass(kind, Phase)}

    def load_orders(self, stored: Sequence[Json]) -> list[Order]:
        return [self.order_types()[data["order"]].model_validate(data) for data in stored]

    def next_step(self, position: Position) -> Step[PlayT]:
        fields = dict(position.steps[-1])
        return self.step_types()[fields.pop("step")].model_validate(fields)
