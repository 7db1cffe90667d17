"""What the computer thinks of a hex for a unit: its fire, the enemy's, and the way to the goal."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property

from pbm.engine.grid.paths import Reach
from pbm.games.red_star.bot.aims import goals, is_attacker
from pbm.games.red_star.bot.gunnery import Harm, defense, worth
from pbm.games.red_star.model.board import Board, Piece, foe
from pbm.games.red_star.model.charts import POINT
from pbm.games.red_star.model.counters import Counter as Face
from pbm.games.red_star.model.scenario import US
from pbm.games.red_star.rules import arrivals
from pbm.games.red_star.rules.combat import fire
from pbm.wargame.bot.appraisal import marches

_FAR = 99
_TYPICAL = Face("typical", "tank", 30, "MX", range=6)
"""What a counter that is face down is taken for."""
_FOCUS = 2.5
"""So many units fire together, as a rule."""
_RACES = ("across", "inside", "exited", "towns")


class Appraisal:
    """Of the position as a letter begins."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._harm = board.as_of_now(), side, Harm(board)
        self._measure, self._turns_left = board.scenario.victory.measure, self._left(board)
        self.is_racing = self._measure in _RACES and is_attacker(board, side)
        self._enemies = [piece for piece in board.troops(foe(side)) if not piece.is_crippled]
        self._march = cache(self._points_to)
        self._watched: Counter[str] = Counter()

    @staticmethod
    def _left(board: Board) -> int:
        """With this one."""
        return board.scenario.turns - max(board.turn, 1) + 1

    def _points_to(self, hexes: tuple[str, ...], counter: Face) -> Reach:
        ground = self._board.ground

        def steps(here: str) -> Iterable[tuple[str, int]]:
            hops = ground.hops(counter, here).items()
            return (
                (h, hop.by_road if counter.points == 1 else hop.cross_country) for h, hop in hops
            )

        return marches(hexes, steps)

    def _field(self, hexes: Iterable[str], piece: Piece) -> Reach:
        gait = Face(
            "", "infantry" if piece.counter.is_infantry else "tank", points=piece.counter.points
        )
        return self._march(tuple(hexes), gait)

    @cached_property
    def _goals(self) -> tuple[str, ...]:
        """The attacker's, whichever side this is."""
        board = self._board
        return tuple(goals(board, self._side if self.is_racing else foe(self._side)))

    def turns_to_go(self, piece: Piece, hex_: str) -> float:
        if (points := self._field(self._goals_of(piece), piece).cost.get(hex_)) is None:
            return self._board.ground.around(self._goals_of(piece))[hex_] / max(
                piece.counter.move, 1
            )
        return points / POINT / max(piece.counter.move, 1)

    def _goals_of(self, piece: Piece) -> tuple[str, ...]:
        if self.is_racing:
            return self._towns.get(piece.code, self._goals)
        return tuple(self._board.ground.edge(self._board.scenario.victory.edges[foe(self._side)]))

    @cached_property
    def _towns(self) -> dict[str, tuple[str, ...]]:
        """Scenario Ten: two units see to each town that is clear, and the rest to the weaker."""
        board, free = self._board, list(self._board.troops(self._side))
        towns = [tuple(board.ground.town(name)) for name in board.scenario.victory.towns]
        held = {
            town: sum(worth(board, e) for e in self._enemies if e.place in town) for town in towns
        }
        goals: dict[str, tuple[str, ...]] = {}
        for town in (town for town in towns if not held[town]):
            free.sort(
                key=lambda p: (
                    not p.is_fit or p.counter.is_he,
                    board.map.distance(p.place, town[0]),
                )
            )
            goals |= dict.fromkeys((piece.code for piece in free[:2]), town)
            del free[:2]
        for town in sorted(filter(held.__getitem__, towns), key=held.__getitem__)[:1]:
            goals |= dict.fromkeys((piece.code for piece in free), town)
        return goals

    def slack(self, piece: Piece, hex_: str) -> float:
        """The turns that it could spare on its way to the goal."""
        return self._turns_left - self.turns_to_go(piece, hex_)

    def must_race(self, piece: Piece) -> bool:
        board, terms = self._board, self._board.scenario.victory
        kind = board.scenario.parts.get(piece.counter.name, piece.counter.name)
        if self.is_racing:
            is_gun = piece.counter.is_he and (self._measure == "towns" or piece.counter.range > 20)
            return terms.counter in ("", kind) and not is_gun
        return self._measure == "points" and piece.code == self._scout

    @cached_property
    def _scout(self) -> str:
        """Scenario One: one unit scores the ground, and the cheapest is sent."""
        board, side = self._board, self._side
        fit = (
            p for p in (*board.troops(side), *arrivals.waiting(board, side, "entry")) if p.is_fit
        )
        return min(fit, key=lambda p: (worth(board, p), p.code), default=board.pieces(side)[0]).code

    @cached_property
    def _sights(self) -> dict[str, list[tuple[Piece, int]]]:
        """From each hex, the enemies in view, with the range."""
        board, found = self._board, defaultdict(list)
        for enemy in self._enemies:
            for hex_ in board.sight.view(enemy.place):
                found[hex_].append((enemy, board.map.distance(enemy.place, hex_)))
        return found

    def _shot(self, firer: Piece, target: Piece, distance: int) -> float:
        counter = firer.counter if firer.code else _TYPICAL
        is_hard = target.counter.is_hard
        if not counter.least <= distance <= counter.range or (counter.is_missile and not is_hard):
            return 0
        return counter.attack * float(fire.effectiveness(counter.weapon, distance, hard=is_hard))

    def _danger(self, piece: Piece) -> float:
        seen = (pair for pair in self._sights.get(piece.place, ()) if pair[0].disrupted < 2)
        attack = sum(self._shot(enemy, piece, distance) for enemy, distance in seen)
        return self._harm.about(piece, attack / defense(self._board, piece)) if attack else 0

    def _prospect(self, piece: Piece) -> float:
        board, hex_ = self._board, piece.place
        shots = ((e, self._shot(piece, e, distance)) for e, distance in self._sights.get(hex_, ()))
        harm = (
            worth(board, enemy) * self._harm.about(enemy, _FOCUS * attack / defense(board, enemy))
            for enemy, attack in shots
            if attack
        )
        return max(harm, default=0) / _FOCUS / worth(board, piece)

    @cached_property
    def _from_enemy(self) -> dict[str, int]:
        return self._board.ground.around(self._enemy_hexes)

    @cached_property
    def _enemy_hexes(self) -> list[str]:
        """Or a few of those where he will appear."""
        board, enemy = self._board, foe(self._side)
        if self._enemies:
            return sorted({piece.place for piece in self._enemies})
        coming = (
            p for way in ("setup", "entry", "column") for p in arrivals.waiting(board, enemy, way)
        )
        hexes = sorted({hex_ for piece in coming for hex_ in arrivals.hexes_for(board, piece)})
        return hexes[:: max(len(hexes) // 8, 1)]

    @cached_property
    def _beat(self) -> dict[str, list[tuple[str, int]]]:
        """From each hex, the hexes in view that the defender must cover, with the range."""
        board, found = self._board, defaultdict(list)
        for watched in dict.fromkeys(self._to_cover()):
            for hex_ in (watched, *board.sight.view(watched)):
                found[hex_].append((watched, board.map.distance(watched, hex_)))
        return found

    def _to_cover(self) -> Iterator[str]:
        board = self._board
        if self._measure == "routes" and self._side == US:
            yield from sorted(board.ground.roads.keys() & board.ground.area)[::3]
        elif self._measure in _RACES and not self.is_racing:
            for points in (1, 2):
                field = self._march(self._goals, Face("", "tank", points=points))
                for start in (hex_ for hex_ in self._enemy_hexes if hex_ in field.cost):
                    yield from field.path(start)[:16:2]

    def settle(self, piece: Piece, hex_: str) -> None:
        """What it covers from there needs the others less."""
        self._watched.update(h for h, far in self._beat.get(hex_, ()) if far <= piece.counter.range)

    def liking(self, piece: Piece, hex_: str) -> float:
        """As a share of the unit's worth."""
        board = self._board
        there = piece if piece.place == hex_ else replace(piece, place=hex_, marks={})
        crowd = sum(other.id != piece.id for other in board.at(hex_, self._side))  # HE hits all
        value = 0.012 * fire.cover(board, piece, hex_) - 0.03 * crowd - 0.6 * self._danger(there)
        if self.must_race(piece):
            return value + 0.2 * self._prospect(there) + self._race(piece, hex_)
        value += 0.8 * self._prospect(there) * (self._turns_left > 1)
        return value + self._watch(there) + self._station(piece, hex_)

    def _watch(self, piece: Piece) -> float:
        """For what it would cover or garrison that few others do."""
        board, counter = self._board, piece.counter
        for town in map(board.ground.town, board.scenario.victory.towns):
            if piece.place in town:
                others = [p for h in town for p in board.at(h, self._side) if p.code != piece.code]
                return 0.5 + 1 / (1 + len(others))
        in_view = () if counter.is_he else self._beat.get(piece.place, ())
        covered = (hex_ for hex_, far in in_view if counter.least <= far <= counter.range)
        return 0.04 * min(sum(1 / (1 + self._watched[hex_]) for hex_ in covered), 8)

    def _race(self, piece: Piece, hex_: str) -> float:
        to_go = self.turns_to_go(piece, hex_)
        is_pressed = piece.place in self._board.map.hexes and self.slack(piece, piece.place) < 3
        return -to_go * (0.9 if is_pressed else 0.3) + 0.3 * (to_go == 0)

    def _station(self, piece: Piece, hex_: str) -> float:
        """Hunters close to their range, and guns keep well inside theirs."""
        counter, away = piece.counter, self._from_enemy.get(hex_, _FAR)
        if counter.is_he:
            return -0.02 * max(away - counter.range + 2, 9 - away, 0) - 0.1 * (hex_ != piece.place)
        if self._measure == "routes" and self._side == US:  # it need only live, beside a road
            return 0.01 * min(away, 12)
        is_hunting = self.is_racing or self._measure in ("points", "routes")
        return -(0.02 if is_hunting else 0.004) * max(away - counter.range, 0)
