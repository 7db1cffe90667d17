"""The side that moves last takes what it can by sea, when the enemy can no longer answer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pbm.engine.grid.paths import spread
from pbm.games.ww3.bot.survey import Survey
from pbm.games.ww3.model.board import Board, HexSet
from pbm.games.ww3.model.counters import AMPH, CD, FLEETS, LAND, TROOPS
from pbm.games.ww3.rules import pipelines, stacking, transport, waters, zones

_PREPARATION = 9
"""Turns."""
_WATCH = 2
"""Points: too many to be overrun (5.6.1)."""


def wells(board: Board) -> HexSet:
    """18.1.4: without them, some of the West's industry stops."""
    return board.ground.having(*(line.source for line in board.scenario.pipelines.values()))


class Landing(NamedTuple):
    defenders: int
    """In the prize."""
    voyage: int
    port: str
    beach: str
    prize: str
    """The beach, or a hex to attack from it."""

    @property
    def points(self) -> int:
        return stacking.LIMIT if self.defenders or self.beach != self.prize else 1


class Strategy(Survey):
    """A survey that prepares those landings, or guards against them."""

    def __init__(self, board: Board, side: str) -> None:
        super().__init__(board, side)
        turns_left = board.scenario.last_turn - board.turn
        self._is_late = turns_left < _PREPARATION and board.scenario.victory == "industry"
        self._moves_last = side == board.sides[-1]
        self.is_last_move = self._moves_last and not turns_left

    def _troops(self, hex_: str) -> int:
        return len(self._board.others_at(hex_, self._side, *TROOPS))

    def possible(
        self, prizes: Iterable[str], ports: Sequence[str], avoid: HexSet = frozenset()
    ) -> list[Landing]:
        """The best first."""
        board, side = self._board, self._side
        closed = waters.blocked(board, side) | waters.shut_canals(board, side) | avoid
        return sorted(
            Landing(self._troops(prize), far[port], port, beach, prize)
            for prize in prizes
            if board.holder(prize) in self._foes
            for beach in self._beaches_for(prize)
            for far in [board.ground.by_sea(beach, transport.ASSAULT_RANGE, closed - {beach})]
            for port in ports
            if port in far
        )

    def _can_be_covered(self, landing: Landing) -> bool:
        """5.5.2, 5.5.3: carriers off the beach open the end of the voyage, and no more."""
        board = self._board
        near = spread([landing.beach], board.ground.lanes.__getitem__, 2)
        closed = transport.closed_waters(board, self._side).difference(near)
        return landing.port in board.ground.by_sea(landing.beach, transport.ASSAULT_RANGE, closed)

    def _beaches_for(self, prize: str) -> Iterator[str]:
        board = self._board
        for hex_ in (prize, *board.ground.exits[prize]):
            is_shore = hex_ in board.ground.coast and hex_ not in board.neutral_land()
            if (
                is_shore
                and self._troops(hex_) <= 1
                and not board.enemies_at(hex_, self._side, *FLEETS, CD)
            ):
                yield hex_
                if hex_ == prize:
                    return

    @cached_property
    def landings(self) -> list[Landing]:
        """One for lost wells, and one for an industrial hex."""
        board, side = self._board, self._side
        if not (self._is_late and self._moves_last):
            return []
        served = frozenset[str]().union(*pipelines.shores(board, side))
        ports = sorted(board.ports(side) & served - zones.enemy_zones(board, side))
        free = (
            u
            for u in board.on_map(side, LAND)
            if board.nation(u) == board.scenario.nations[board.leader(side)]
        )
        manned = sorted(board.ports(side).intersection(unit.place for unit in free))
        unwatched = self.possible(wells(board), manned, transport.closed_waters(board, side))
        raids = [raid for raid in unwatched if raid.points == 1]
        main = list(filter(self._can_be_covered, self.possible(board.ground.industry, ports)))
        # The boats stay in the port where most have gathered.
        main.sort(key=lambda each: -len(board.at(each.port, side, AMPH)))
        return [*raids[:1], *main[:1]]

    @cached_property
    def staging(self) -> str | None:
        main = (
            landing.port for landing in self.landings if landing.prize not in wells(self._board)
        )
        return next(main, None) or super().staging

    def beaches_from(self, port: str) -> list[str]:
        if not self.landings:
            return super().beaches_from(port)
        possible = self.possible(self._board.ground.industry, [port])
        landings = list(filter(self._can_be_covered, possible))
        landings.sort(key=lambda each: each.defenders + each.voyage / 3)  # a long way is watched
        return list(dict.fromkeys(landing.beach for landing in landings))

    @cached_property
    def posts(self) -> dict[str, int]:
        board, posts = self._board, super().posts
        for landing in self.landings:
            posts[landing.port] = min(posts.get(landing.port, 0) + landing.points, stacking.LIMIT)
        if (
            self._is_late
            and not self._moves_last
            and any(board.on_map(f, AMPH) for f in self._foes)
        ):
            prizes = sorted(board.ground.industry | wells(board))
            posts |= {h: max(posts.get(h, 0), _WATCH) for h in prizes if board.holds(self._side, h)}
        return posts
