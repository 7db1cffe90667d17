"""The simulated player's ground war: it makes for objectives, and attacks at fair odds."""

from collections.abc import Iterator, Sequence

from pbm.engine.position import Unit
from pbm.games.gulf import (
    borders,
    disruption,
    impulses,
    movement,
    naps,
    rivalry,
    stacking,
    strengths,
    theaters,
)
from pbm.games.gulf.board import Mark, names
from pbm.games.gulf.orders import Advance, Attack, Escort, Lose, Move, Nukes, Support
from pbm.games.gulf.player.airman import rated
from pbm.games.gulf.player.draft import Draft
from pbm.games.gulf.scenario import foe
from pbm.wargame.bot import until_one_works

_FAIR_ODDS = (1, 2, 3, 4)
"""Levels, of which 1 is 1.5:1."""


class General:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._board, self._side = draft, draft.board, draft.side
        self._enemies = sorted(draft.board.hexes_of(foe(draft.side)))
        self._goals = sorted({*self._enemies, *draft.prizes()})

    def write(self) -> None:
        for unit in impulses.operating(self._board, self._side):
            if Mark.MOVED not in unit.marks and not self._stays(unit):
                self._march(unit)
        for hex_ in self._enemies:
            self._attack(hex_)

    def _stays(self, unit: Unit) -> bool:
        """To fight, to regroup, or as a garrison."""
        board, draft = self._board, self._draft
        is_engaged = not board.hexes_of(foe(self._side)).isdisjoint(
            board.map.neighbours[unit.place]
        )
        is_garrison = board.nation(unit).is_limited and unit.place in board.ground.cities
        if is_engaged or disruption.level(unit) > 1:
            return draft.whim(0.85)
        return draft.whim(0.75 if is_garrison else 0.25)

    def _march(self, unit: Unit) -> None:
        board = self._board
        closed = borders.closed_to(board, unit)
        goals = [hex_ for hex_ in self._goals if hex_ not in closed and hex_ != unit.place]
        if not goals:
            return
        goal = self._draft.chance.choice(board.map.nearest(goals, unit.place)[:2])
        ways = movement.March(board, unit).destinations()
        for hex_ in board.map.nearest(list(ways), goal)[:6]:
            if stacking.has_room(board, hex_, [unit]):
                is_listed = self._draft.whim(0.5)
                path, end = (ways[hex_], "") if is_listed else ((), hex_)
                self._draft.attempt(Move(units=(unit.id,), path=path, goal=end))
                return

    def _attack(self, hex_: str) -> None:
        board, draft = self._board, self._draft
        if not (attackers := self._able(hex_)):
            return
        level = strengths.add_up(board, attackers, board.enemies_at(hex_, self._side)).level
        if level >= draft.chance.choice(_FAIR_ODDS) or draft.whim(0.1):
            plain = Attack(hex=hex_, units=names(attackers))
            clauses = tuple(self._clauses(hex_, attackers))
            until_one_works(draft.attempt, (plain.model_copy(update={"clauses": clauses}), plain))

    def _able(self, hex_: str) -> list[Unit]:
        board = self._board
        able: list[Unit] = []
        for place in board.map.neighbours[hex_]:
            for unit in board.stack(self._side, place):
                alone = Attack(hex=hex_, units=(unit.id,))
                if not rivalry.among(board, [*able, unit]) and self._draft.is_legal(alone):
                    able.append(unit)
        return able

    def _clauses(
        self, hex_: str, attackers: Sequence[Unit]
    ) -> Iterator[Support | Escort | Nukes | Advance | Lose]:
        board, draft, theater = self._board, self._draft, self._board.ground.theater[hex_]
        available = theaters.in_box(board, self._side, theaters.AVAILABLE, theater)
        idle = [
            u for u in available if Mark.TASKED not in u.marks and rated(board, u, "ground attack")
        ]
        if idle and draft.whim(0.7):
            yield Support(unit=draft.chance.choice(idle).id)
            yield from (
                Escort(units=(u.id,)) for u in theaters.patrols(board, self._side, theater)[:1]
            )
        if naps.level(board) and any("N" in board.counter(unit).letters for unit in attackers):
            yield Nukes(count=1)
        if draft.whim(0.5):
            onward = draft.chance.choice(("", *board.map.neighbours[hex_]))
            yield Advance(units=names(attackers[:2]), hex=onward)
        if draft.whim(0.3):
            yield Lose(units=names(attackers[::-1]))
