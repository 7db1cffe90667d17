"""Retreat, one unit at a time: never through an enemy zone, and past or into friends."""

from collections.abc import Iterator, Mapping
from functools import partial

from pbm.engine.figures import some_of
from pbm.engine.grid.paths import Path, spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.classic.model.board import Board, Mark, names
from pbm.games.classic.model.orders import Displace, Retreat, Retreats, StandingRetreat
from pbm.games.classic.rules.casualties import eliminate
from pbm.games.classic.rules.fight import Fight
from pbm.games.classic.rules.odds import helping
from pbm.wargame.retreat import best_ways, paths_away

_FURTHER = 6
"""The most hexes that a unit goes on, in search of room."""


def ways_out(board: Board, side: str, here: str) -> list[str]:
    closed, zones = board.enemy_hexes(side), board.enemy_zones(side)
    return [t for t in board.ground.steps[here] if t not in closed and t not in zones]


def can_make_way(board: Board, side: str, hex_: str, barred: frozenset[str]) -> bool:
    """Whether some chain of displacements from a full hex ends in one with room."""
    chain = spread(
        [hex_], lambda h: ways_out(board, side, h) * (h == hex_ or board.room(h) < 1), avoid=barred
    )
    return any(board.room(end) > 0 for end in chain if end != hex_)


def paths(board: Board, unit: Unit, length: int) -> list[Path]:
    """Each hex is farther from the start. Friends are disturbed only as a last resort."""
    when_full, start = board.rules.retreat.when_full, unit.place
    onward = partial(ways_out, board, unit.side)

    def is_full(path: Path) -> bool:
        return board.room(path[-1]) < 1

    def can_end(path: Path) -> bool:
        if is_full(path) and when_full == "displace":
            return can_make_way(board, unit.side, path[-1], frozenset([start]))
        return not is_full(path)

    def go_on(path: Path) -> list[Path]:
        ways = onward(path[-1]) if when_full == "further" and len(path) < length + _FURTHER else ()
        return [(*path, t) for t in ways if board.map.distance(start, t) > len(path)]

    whole = (path for path in paths_away(board.map, start, length, onward) if len(path) == length)
    return best_ways(whole, lambda path: (len(path), is_full(path)), can_end, go_on)


def chooser(board: Board, loser: str) -> str:
    return loser if board.rules.retreat.chosen_by == "owner" else board.foe(loser)


def doctrine(board: Board, side: str, hex_: str) -> float:
    """Sorts the best first: for its owner, toward the objectives and into cover; else away."""
    near = (board.map.distance(hex_, goal) for goal in board.setting.objectives)
    drawback = min(near, default=0) - 1.5 * bool(helping(board.ground.in_hex(hex_), side))
    return drawback if chooser(board, side) == side else -drawback


def ranked(board: Board, unit: Unit, length: int) -> list[Path]:
    return sorted(paths(board, unit, length), key=lambda path: doctrine(board, unit.side, path[-1]))


class FallingBack(Action[Board]):
    name = "falling-back"
    unit: str
    length: int
    fight: Fight

    def run(self, board: Board) -> None:
        unit = board.unit(self.unit)
        if unit not in self.fight.standing(board, unit.side):
            return
        if not paths(board, unit, self.length):
            eliminate(board, [unit], board.rules.retreat.rule, trapped=True)
            return
        owner = chooser(board, unit.side)
        board.then(Retreating(owner=owner, unit=unit.id, length=self.length, fight=self.fight))


class Retreating(Choice[Board]):
    name, rule, accepts, is_ranked = "retreat", "", (Retreat,), True
    unit: str
    length: int
    fight: Fight

    def _paths(self, board: Board) -> list[Path]:
        return ranked(board, board.unit(self.unit), self.length)

    def answers(self, board: Board) -> Iterator[Orders]:
        """One for each hex at which it can end."""
        ends = {path[-1]: path for path in reversed(legal)} if (legal := self._paths(board)) else {}
        return ([Retreat(unit=self.unit, path=path)] for path in legal if ends[path[-1]] == path)

    def contingency(self, board: Board) -> Orders | None:
        who = "attacker" if self.unit in self.fight.attackers else "defender"
        clauses = (
            of_type(Retreats, self.fight.order.clauses) if self.owner == self.fight.side else ()
        )
        meant = (c for c in clauses if c.who == who and self.unit in (c.units or (self.unit,)))
        legal = self._paths(board)
        for wish in (path for clause in meant for path in clause.paths):
            if path := next((p for p in legal if p == wish[: len(p)]), None):
                return [Retreat(unit=self.unit, path=path)]
        return None

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        order = orders.get("retreat")
        if not isinstance(order, StandingRetreat) or board.unit(self.unit).side != self.owner:
            return None
        path = min(self._paths(board), key=lambda path: board.map.distance(path[-1], order.hex))
        return [Retreat(unit=self.unit, path=path)]

    def carry_out(self, board: Board, answer: Orders) -> None:
        unit, rule, legal = board.unit(self.unit), board.rules.retreat.rule, self._paths(board)
        given = of_type(Retreat, answer)
        if len(given) != 1 or given[0].unit != unit.id or given[0].path not in legal:
            way_out = f"it can go by {some_of((' '.join(path) for path in legal), 6)}"
            raise IllegalOrderError(rule, f"that is no legal retreat for {unit.id}", way_out)
        board.go(unit, given[0].path, "retreated", rule)
        _make_room(board, unit, given[0].path[-1], (unit.place,), self.fight)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"unit": self.unit, "hex": board.unit(self.unit).place, "length": self.length}


def _make_room(
    board: Board, newcomer: Unit, hex_: str, barred: tuple[str, ...], fight: Fight
) -> None:
    if board.room(hex_) < 0:
        owner = chooser(board, newcomer.side)
        board.then(
            Displacing(owner=owner, newcomer=newcomer.id, barred=(*barred, hex_), fight=fight)
        )


class Displacing(Choice[Board]):
    name, rule, accepts, is_ranked = "displacement", "", (Displace,), True
    newcomer: str
    barred: tuple[str, ...]
    """The hexes of the chain so far. The last is too full."""
    fight: Fight

    def _options(self, board: Board) -> list[Displace]:
        side, here, barred = board.unit(self.newcomer).side, self.barred[-1], frozenset(self.barred)
        ways = [there for there in ways_out(board, side, here) if there not in barred]
        roomy = [there for there in ways if board.room(there) > 0]
        hexes = roomy or [there for there in ways if can_make_way(board, side, there, barred)]
        units = [name for name in names(board.at(here, side)) if name != self.newcomer]
        hexes.sort(key=lambda there: doctrine(board, side, there))
        return [Displace(units=(name,), hex=there) for there in hexes for name in units]

    def answers(self, board: Board) -> Iterator[Orders]:
        return ([option] for option in self._options(board))

    def contingency(self, board: Board) -> Orders | None:
        clauses = (
            of_type(Displace, self.fight.order.clauses) if self.owner == self.fight.side else ()
        )
        options = self._options(board)
        met = (o for c in clauses for o in options if o.hex == c.hex and o.units[0] in c.units)
        return next(([option] for option in met), None)

    def carry_out(self, board: Board, answer: Orders) -> None:
        rule, legal = board.rules.retreat.rule, [option.text() for option in self._options(board)]
        if len(given := of_type(Displace, answer)) != 1 or given[0].text() not in legal:
            raise IllegalOrderError(rule, "that is no legal displacement", f"write `{legal[0]}`")
        unit = board.unit(given[0].units[0])
        board.go(unit, [given[0].hex], "displaced", rule)
        board.mark([unit], Mark.DISPLACED)
        _make_room(board, unit, given[0].hex, self.barred, self.fight)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"unit": self.newcomer, "hex": self.barred[-1]}
