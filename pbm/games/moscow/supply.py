"""6.0 Supply."""

from collections.abc import Callable, Iterable

from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow.board import Board

UNIT_LINE, HQ_LINE = 1, 3  # 6.0


class Supply:
    """One side's supply at one instant. Make a new one when units have moved."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._blocked = board.enemy_hexes(side)  # 6.27: units block a line, zones do not
        self._relays = [unit for unit in board.land_units(side) if board.counter(unit).is_hq]
        self._lines: dict[str, dict[str, int]] = {}
        self._drop_cut_off_relays()

    def _drop_cut_off_relays(self) -> None:
        """6.0: an HQ passes supply on, even to an ally, only if it has supply of its own."""
        while cut_off := [hq for hq in self._relays if not self.reaches(hq)]:
            self._relays = [hq for hq in self._relays if hq not in cut_off]
            self._lines.clear()

    def reaches(self, unit: Unit) -> bool:
        board, counter = self._board, self._board.counter(unit)
        if board.special.is_denied_supply(board, unit):
            return False
        if unit.place in board.scenario.bases or is_marine_on_coast(board, unit):  # 9.24, 13.82
            return True
        # 6.41: an air unit is in supply if its base is.
        return self.reaches_hex(unit.place, counter.nation, HQ_LINE if counter.is_hq else UNIT_LINE)

    def reaches_hex(self, hex_: str, nation: str, length: int = UNIT_LINE) -> bool:
        if nation not in self._lines:
            self._lines[nation] = self._distances(nation)
        return self._lines[nation].get(hex_, length + 1) <= length

    def _distances(self, nation: str) -> dict[str, int]:
        """How far hexes lie from a source, or from an HQ that is itself in supply."""
        sources = self._sources(nation)
        while True:
            near = self._trace(sources, self._board.ground.exits.__getitem__, HQ_LINE)
            relays = {hq.place for hq in self._relays if hq.place in near} - sources
            if not relays:
                return near
            sources |= relays

    def _sources(self, nation: str) -> set[str]:
        """The road hexes that lead to one of the nation's cities, while its side holds that."""
        board = self._board
        cities = [c for c in board.scenario.supply[nation] if board.holder(c) == self._side]
        return set(self._trace(cities, board.ground.roads_from))

    def _trace(
        self,
        starts: Iterable[str],
        onward: Callable[[str], Iterable[str]],
        limit: int | None = None,
    ) -> dict[str, int]:
        return spread(starts, lambda h: (t for t in onward(h) if t not in self._blocked), limit)


def is_us_marine(board: Board, unit: Unit) -> bool:
    counter = board.counter(unit)
    on_eastern_sheet = board.scenario.sheet in ("NE", "SE")  # 13.83
    return counter.kind == "marine" and counter.nation == "US" and on_eastern_sheet


def is_marine_on_coast(board: Board, unit: Unit) -> bool:
    return is_us_marine(board, unit) and "coast" in board.map.hexes[unit.place].features
