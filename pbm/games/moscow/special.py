"""The points at which a scenario's special rules may differ from the standard ones."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Step
from pbm.games.moscow.counters import Mark

if TYPE_CHECKING:
    from pbm.games.moscow.board import Board


@dataclass(frozen=True)
class Ban:
    """Countries that a unit may not enter."""

    countries: frozenset[str]
    rule: str
    reason: str


Outcome = tuple[str | Sequence[str] | None, dict[str, object]]
"""The winner, the winners or None for a draw, and the facts that decide it."""


class SpecialRules(ABC):
    """Each default is the standard rule."""

    compulsion = ""
    """The rule behind `must_attack`."""
    must_close = False
    """Units that must attack must first go up to the enemy. If not, only those in his zones do."""
    limits_the_trans_siberian = True
    any_fighter_boards = False
    """13.12: naval units take more than their own air units."""
    closed_airspace: tuple[str, ...] = ()

    @abstractmethod
    def winner(self, board: "Board") -> Outcome: ...

    def standing(self, board: "Board") -> dict[str, object]:
        """How the sides stand toward victory, for the reports."""
        return {}

    def end_of_turn(self, board: "Board") -> Sequence[Step[Any]]:
        return ()

    def before_replacements(self, board: "Board", side: str) -> Sequence[Step[Any]]:
        return ()

    def start_of_turn(self, board: "Board") -> Sequence[Step[Any]]:
        return ()

    def after_collapse(self, board: "Board", hexes: Sequence[str]) -> Sequence[Step[Any]]:
        """A collapse has taken the HQs from these hexes."""
        return ()

    def pinned(self, board: "Board", side: str) -> Collection[str]:
        """The units that may not move in a movement phase that begins now."""
        return ()

    def note_entry(self, board: "Board", side: str, hexes: Sequence[str]) -> None:
        """The side's land units have entered these hexes."""
        return

    def check_leaving(self, board: "Board", leavers: Sequence[tuple[Unit, str]]) -> None:
        """Raise IllegalOrderError if these units, as they stand, may not all go to these places."""
        return

    def check_setup(self, board: "Board", side: str) -> None:
        """Raise IllegalOrderError if the side's deployment as a whole is not allowed."""
        return

    def price_of_war(self, board: "Board", side: str) -> tuple[str, str] | None:
        """If a hostile act of the side's would now start the war: the rule, and what it costs."""
        return None

    def hostile_act(self, board: "Board", side: str, order: Order | None) -> None:
        """The side attacks, flies a mission or crosses a border."""
        return

    def hexes_to_avoid(self, board: "Board", side: str) -> Collection[str]:
        """Where a unit should not pass unless its orders say so."""
        return ()

    def bans(self, board: "Board", unit: Unit) -> Iterator[Ban]:
        """Where a unit may not move of its own will."""
        return iter(())

    def check_may_attack(self, board: "Board", unit: Unit) -> None:
        return

    def must_attack(self, board: "Board", side: str) -> bool:
        """Whether the side's units that are near the enemy are bound to attack this turn."""
        return False

    def is_compelled(self, board: "Board", unit: Unit) -> bool:
        """Whether a unit must attack, on a turn when its side must."""
        return Mark.BOUND in unit.marks

    def column_shift(self, board: "Board", side: str) -> int:
        """How far to the right the side's attacks move on the Combat Results Table."""
        return 0

    def is_denied_supply(self, board: "Board", unit: Unit) -> bool:
        return False

    def is_mountain(self, board: "Board", unit: Unit) -> bool:
        """Whether a unit counts as mountain infantry without bearing the symbol."""
        return False

    def urban_defense(self, board: "Board", unit: Unit) -> Fraction | None:
        """A multiple that replaces the terrain chart's."""
        return None

    def check_arrival(self, board: "Board", unit: Unit) -> None:
        """Raise IllegalOrderError if a reinforcement whose turn has come is still not due."""
        return

    def may_arrive_in(self, board: "Board", unit: Unit, country: str) -> bool:
        return True
