"""Where a simulated player's units will stand once the orders written so far are carried out."""

from pbm.engine.position import Unit
from pbm.games.moscow import stacking
from pbm.games.moscow.board import Board


class Stacks:
    def __init__(self, board: Board, side: str) -> None:
        self._board = board
        self._at: dict[str, list[Unit]] = {}
        for unit in board.units_of(side):
            self._at.setdefault(unit.place, []).append(unit)

    def land_at(self, hex_: str) -> list[Unit]:
        return [unit for unit in self._at.get(hex_, []) if not self._board.is_air(unit)]

    def fits(self, place: str, *units: Unit) -> bool:
        if place not in self._at and len(units) == 1 and not self._board.is_air(units[0]):
            return True
        stack = [*(unit for unit in self._at.get(place, []) if unit not in units), *units]
        return stacking.breach(self._board, place, stack) is None

    def is_within_limit(self, place: str) -> bool:
        return stacking.breach(self._board, place, self._at[place]) is None

    def can_spare(self, unit: Unit) -> bool:
        """An HQ that leaves lowers the stacking limit for those that stay."""
        rest = [other for other in self._at[unit.place] if other != unit]
        return stacking.breach(self._board, unit.place, rest) is None

    def send(self, unit: Unit, place: str) -> None:
        self._at[unit.place].remove(unit)
        self._at.setdefault(place, []).append(unit)
