"""11.6 How to retreat: which paths are legal."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise

from pbm.engine.letter import IllegalOrderError
from pbm.games.moscow import hovercraft, restrictions
from pbm.games.moscow.board import Board
from pbm.games.moscow.displacement import Party, Plan, Rear, Wish
from pbm.games.moscow.ground import Links
from pbm.games.moscow.movement import Path


def check_shape(board: Board, origin: str, path: Sequence[str], exits: Links) -> None:
    """What no turn of the battle could make legal."""
    for length, (here, there) in enumerate(pairwise((origin, *path)), start=1):
        board.ground.check_step(here, there, "11.62", exits)
        if board.map.distance(origin, there) != length:
            away = [t for t in exits[here] if board.map.distance(origin, t) == length]
            way_out = f"after {here} it can go to {' '.join(away)}" if away else f"stop at {here}"
            raise IllegalOrderError("11.64", f"{there} leads no further from {origin}", way_out)


class Withdrawal:
    """The ways in which a party of units from one hex could retreat some hexes."""

    def __init__(self, rear: Rear, party: Party, mates: Party, length: int) -> None:
        self.rear, self.party, self.mates, self.length = rear, party, mates, length
        self.origin = rear.board.unit(party[0]).place

    @cached_property
    def paths(self) -> list[Path]:
        """11.63: those that can be made and enter the fewest occupied hexes; the best first."""
        ranked = sorted(self._away((self.origin,)), key=self._preference)
        for _, equals in groupby(ranked, key=self._crowding):
            if possible := [path for path in equals if any(self.plans(path))]:
                return possible
        return []

    def _away(self, trail: Path) -> Iterator[Path]:
        if len(trail) > self.length:
            yield trail[1:]
            return
        for there in self.rear.ways_out(trail[-1], self.party):
            if self.rear.board.map.distance(self.origin, there) == len(trail):  # 11.64
                yield from self._away((*trail, there))

    def _crowding(self, path: Path) -> int:
        return sum(not self.rear.is_open(Plan(), hex_, self.mates) for hex_ in path)

    def _preference(self, path: Path) -> tuple[int, list[tuple[int, str]]]:
        return self._crowding(path), [self.rear.ranking(hex_) for hex_ in reversed(path)]

    def plans(self, path: Path, wishes: Sequence[Wish] = ()) -> Iterator[Plan]:
        """Every way to clear a path that follows the wishes where they are legal."""
        return self._walk(Plan(tuple(wishes)), self.origin, path)

    def _walk(self, plan: Plan, here: str, path: Path) -> Iterator[Plan]:
        if not path:
            yield plan
            return
        for cleared in self.rear.make_way(plan, path[0], self.mates, frozenset({here})):
            moved = self.rear.step(cleared, self.party, here, path[0])
            yield from self._walk(moved, path[0], path[1:])

    def check(self, path: Path) -> None:
        if path in self.paths:
            return
        way_out = f"a legal path is {' '.join(self.paths[0])}" if self.paths else "there is none"
        if len(path) != self.length:
            hexes = "hex" if self.length == 1 else "hexes"
            message = f"the retreat is of {self.length} {hexes}, and the path has {len(path)}"
            raise IllegalOrderError("11.64", message, way_out)
        units = [self.rear.board.unit(name) for name in self.party]
        check_shape(self.rear.board, self.origin, path, hovercraft.exits(self.rear.board, *units))
        for hex_ in path:
            if hex_ in self.rear.enemies:
                raise IllegalOrderError("5.12", f"{hex_} holds units that are not yours", way_out)
            if hex_ in self.rear.zones:
                raise IllegalOrderError("11.61", f"{hex_} is in an enemy zone of control", way_out)
        cornered = self.rear.cornered
        restrictions.check_may_retreat(self.rear.board, units, path, way_out, cornered=cornered)
        if not any(self.plans(path)):
            raise IllegalOrderError("11.72", "the units in its way cannot be displaced", way_out)
        raise IllegalOrderError("11.63", "another path displaces fewer stacks, or none", way_out)
