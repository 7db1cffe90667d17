"""Retreats."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.gulf import borders, control, disruption, interdiction, stacking, zones
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.movement import Path
from pbm.games.gulf.orders import Retreat, StandingRetreat
from pbm.games.gulf.scenario import foe
from pbm.games.gulf.strengths import RETREATED

LENGTH, LONGEST, TRAPPED = 2, 6, 4
RULE = "Retreats"


class Rear:
    """The paths that a stack could take. All its units go the same way."""

    def __init__(self, board: Board, units: Sequence[Unit], *, is_clash: bool = False) -> None:
        self._board, self._units, self._origin = board, units, units[0].place
        enemies = [
            u
            for u in board.troops(foe(units[0].side))
            if not (is_clash and u.place == self._origin)
        ]
        near = (
            unit for unit in enemies if board.map.distance(unit.place, self._origin) <= LONGEST + 1
        )
        self.zones = {hex_ for unit in near for hex_ in zones.zone_of(board, unit)}
        self._closed = board.ground.union(
            *(borders.closed_to(board, u, retreating=True) for u in units)
        )
        self._shunned = board.ground.union(*(borders.closed_to(board, unit) for unit in units))
        self._struck = interdiction.marked_hexes(board)

    def _onward(self, path: Path) -> list[Path]:
        board, here = self._board, (self._origin, *path)[-1]
        ways = set(board.map.neighbours[here]).intersection(
            *(board.ground.steps(board.counter(u).kind, here) for u in self._units)
        )
        ways -= {self._origin, *path, *board.hexes_of(foe(self._units[0].side))}
        return [(*path, there) for there in sorted(ways) if there not in self._closed]

    def _is_haven(self, hex_: str) -> bool:
        return hex_ in self._board.ground.land and stacking.has_room(self._board, hex_, self._units)

    def _drawbacks(self, path: Path) -> tuple[bool, int, int, bool, int]:
        """A rival's country, and then the four priorities."""
        backward = sum(
            self._board.map.distance(self._origin, hex_) < n for n, hex_ in enumerate(path, start=1)
        )
        struck, controlled = (
            len(self._struck.intersection(path)),
            len(self.zones.intersection(path)),
        )
        return (
            not self._shunned.isdisjoint(path),
            struck,
            controlled,
            not self._is_haven(path[-1]),
            backward,
        )

    def _best(self, paths: Sequence[Path]) -> list[Path]:
        """The best that end with room, going on from those that do not."""
        for _, equals in groupby(sorted(paths, key=self._drawbacks), key=self._drawbacks):
            best = list(equals)
            if self._is_haven(best[0][-1]):
                return best
            if longer := self._best(
                [more for path in best if len(path) < LONGEST for more in self._onward(path)][:60]
            ):
                return longer
        return []

    def paths(self) -> list[Path]:
        board, first = self._board, self._onward(())
        full = [
            path
            for step in first
            for path in self._onward(step)
            if board.map.distance(self._origin, path[-1]) == LENGTH
        ]
        return self._best(
            [
                *full,
                *(
                    path
                    for path in first
                    if board.is_major_city(path[0]) and self._is_haven(path[0])
                ),
            ]
        )


class Retreating(Choice[Board]):
    name, rule, accepts = "retreat", RULE, (Retreat,)

    units: tuple[str, ...]
    hex: str
    is_clash: bool = False
    """They have found themselves in a hex with the enemy, and must leave it or be lost."""

    def _rear(self, board: Board) -> tuple[list[Unit], Rear | None]:
        """Afghans are lost, rather than keep a stack from retreating out of their country."""
        units = board.surviving(self.units)
        free = [unit for unit in units if not board.nation(unit).stays_home]
        for party in (units, free):
            if party and (rear := Rear(board, party, is_clash=self.is_clash)).paths():
                return party, rear
        return units, None

    def _toward(self, board: Board, rally: str) -> list[Orders]:
        rear = self._rear(board)[1]
        paths = sorted(
            rear.paths() if rear else [],
            key=lambda path: (board.map.distance(path[-1], rally), path),
        )
        return [[Retreat(path=path)] for path in paths] or [[]]

    def _may_stay(self, board: Board) -> bool:
        return board.is_major_city(self.hex) and not self.is_clash

    def answers(self, board: Board) -> Iterator[Orders]:
        if board.surviving(self.units):
            ways = self._toward(board, board.home(self.owner))
            yield from [[], *filter(None, ways)] if self._may_stay(board) else ways

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("retreat"), StandingRetreat):
            return None
        return [] if self._may_stay(board) and not order.when else self._toward(board, order.hex)[0]

    def carry_out(self, board: Board, answer: Orders) -> None:
        (party, rear), orders = self._rear(board), of_type(Retreat, answer)
        if not orders and self._may_stay(board):
            board.emit("stood", RULE, units=names(party), hex=self.hex)
        elif rear is None:
            self._be_trapped(board, party)
        elif len(orders) != 1 or orders[0].path not in rear.paths():
            message = "that is not a path that the priorities allow"
            raise IllegalOrderError(RULE, message, f"one is `retreat {' '.join(rear.paths()[0])}`")
        else:
            board.eliminate(
                [unit for unit in board.surviving(self.units) if unit not in party],
                "Nations and Factions",
            )
            _fall_back(board, party, orders[0].path, rear)

    def _be_trapped(self, board: Board, units: Sequence[Unit]) -> None:
        board.emit("trapped", RULE, units=names(units), hex=self.hex)
        is_at_the_border = any(
            not board.is_at_home(units[0], h) and h in board.ground.land
            for h in board.map.neighbours[self.hex]
        )
        lost = [
            unit
            for unit in units
            if self.is_clash or (board.nation(unit).stays_home and is_at_the_border)
        ]
        board.eliminate(lost, "Nations and Factions")
        disruption.inflict(board, units, TRAPPED, RULE)

    def question(self, board: Board) -> Mapping[str, object]:
        return {
            "units": names(board.surviving(self.units)),
            "hex": self.hex,
            "may_stay": self._may_stay(board),
        }


def _fall_back(board: Board, units: Sequence[Unit], path: Path, rear: Rear) -> None:
    board.mark(units, RETREATED)
    control.go(board, units, path, "retreated", RULE)
    disruption.inflict(board, units, len(rear.zones.intersection(path)), RULE)
    board.then(*interdiction.gauntlet(board, board.surviving(names(units)), path))
