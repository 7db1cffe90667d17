"""The points at which a scenario's special rules may differ from the standard ones."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine.orders import Order
from pbm.engine.position import Unit

if TYPE_CHECKING:
    from pbm.games.moscow.board import Board


class SpecialRules(ABC):
    @abstractmethod
    def check_setup(self, board: "Board", side: str) -> None:
        """Raise IllegalOrderError if the side's deployment as a whole is not allowed."""

    @abstractmethod
    def hostile_act(self, board: "Board", side: str, order: Order | None) -> None:
        """The side attacks, flies a mission or crosses a border."""

    @abstractmethod
    def hexes_to_avoid(self, board: "Board", side: str) -> Collection[str]:
        """Where a unit should not pass unless its orders say so."""

    @abstractmethod
    def is_denied_supply(self, board: "Board", unit: Unit) -> bool: ...

    @abstractmethod
    def is_mountain(self, board: "Board", unit: Unit) -> bool:
        """Whether a unit counts as mountain infantry without bearing the symbol."""

    @abstractmethod
    def urban_defense(self, board: "Board", unit: Unit) -> Fraction | None:
        """A multiple that replaces the terrain chart's."""

    @abstractmethod
    def check_arrival(self, board: "Board", unit: Unit) -> None:
        """Raise IllegalOrderError if a reinforcement whose turn has come is still not due."""

    @abstractmethod
    def entry_places(self, board: "Board", unit: Unit) -> list[str]: ...

    @abstractmethod
    def winner(self, board: "Board") -> tuple[str | None, dict[str, object]]:
        """The winner, or None for a draw, and the facts that decide it."""
