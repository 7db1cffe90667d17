"""The computer player. It plans the land war, and keeps the random player's staff for the rest."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from statistics import fmean
from typing import NamedTuple

from pbm.engine.game import Chance
from pbm.engine.grid.paths import Path
from pbm.engine.letter import allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.ww3.bot import admiral, player
from pbm.games.ww3.bot.admiral import Admiral, gaps
from pbm.games.ww3.bot.economy import Planner, Quartermaster
from pbm.games.ww3.bot.general import General
from pbm.games.ww3.bot.last_landings import Landing, Strategy, wells
from pbm.games.ww3.bot.survey import FAR, FRONT, Survey
from pbm.games.ww3.model import forces
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.charts import result_of
from pbm.games.ww3.model.counters import AMPH, LAND, MS, SUPPLY, SURF_A, TROOPS, Mark, has_aircraft
from pbm.games.ww3.model.orders import Advance, Attack
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import combat, restrictions, stacking, supply, surprise, transport
from pbm.wargame.bot.appraisal import price_of_lives, threats
from pbm.wargame.bot.draft import in_any_order, until_one_works
from pbm.wargame.bot.plan import Attacker, Piece, Plan, Target, Values, concentrate

_INDUSTRY, _PORT, _HUNGER = 12, 1.5, 0.6
"""What each is worth, in land points."""
_SPARE_SHIPS = 14
_BEACHES, _CARRIERS_A_BEACH = 3, 2


class _Temper(NamedTuple):
    any_ground: float
    haste: float
    caution: float


_BOLD, _WARY = _Temper(1.5, 0.3, 0.1), _Temper(0.3, 0.1, 0.5)
"""Of the side with the larger army, which must crush a beachhead at once; and of the others."""


def _is_stronger(board: Board, side: str) -> bool:
    return all(len(board.on_map(side, LAND)) > len(board.on_map(f, LAND)) for f in board.foes(side))


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if phase.name == "land":
        return Marshal(board, side, chance).write()
    if phase.name == "naval":
        return Fleet(board, side, chance).write()
    if phase.name == "production" and board.scenario.has_production:
        staff = _Steady(chance)
        plan = Ministry(board, side, staff).write()
        return [*Quartermaster(board, side, staff).bring_in(), *plan]
    return player.propose(board, side, phase, _Steady(chance))


class _Steady:
    """For the staff: the usual thing, without the whims by which it tries every rule."""

    def __init__(self, chance: Chance) -> None:
        self._chance, self.choice, self.shuffle = chance, chance.choice, chance.shuffle

    def random(self) -> float:
        return 0.3 + 0.2 * self._chance.random()


class Appraisal:
    def __init__(self, board: Board, side: str, survey: Survey) -> None:
        self._board, self._side, self._survey = board.as_of_now(), side, survey
        self._temper = _BOLD if _is_stronger(board, side) else _WARY
        self._life = price_of_lives(board.turn, board.scenario.last_turn)
        self._prizes = board.ground.industry | wells(board)
        self._losses = cache(self._losses_at)
        self.values = Values(
            self._liking, self._safety, lambda _, stack: not stack[stacking.LIMIT :]
        )

    def _losses_at(self, differential: int) -> list[int]:
        """8.6: for each face of the die."""
        cells = self._board.charts.land.column(differential).cells
        return [result_of(cell.value).losses * (differential >= 0) for cell in cells]

    def stake(self, hex_: str) -> float:
        ground = self._board.ground
        return _INDUSTRY * (hex_ in self._prizes) + _PORT * (hex_ in ground.ports)

    @cached_property
    def _threats(self) -> dict[str, float]:
        """As they will be when the enemy next moves. After the last move there are none."""
        board, order = self._board, self._board.sides
        found = defaultdict[str, float](float)
        for foe in board.foes(self._side):
            turn = board.turn + (order.index(foe) < order.index(self._side))
            if turn <= board.scenario.last_turn:
                multiple = (
                    surprise.ATTACK_MULTIPLES.get(turn, 1)
                    if surprise.attack_multiple(board, foe) > 1
                    else 1
                )
                points = ((unit.place, multiple) for unit in board.on_map(foe, LAND))
                for hex_, threat in threats(points, board.ground.exits.__getitem__, FRONT).items():
                    found[hex_] += threat
        return found

    def _liking(self, piece: Piece, hex_: str) -> float:
        is_hungry = hex_ not in supply.network(self._board, self._side)
        return -self._temper.haste * self._survey.pull(hex_) - _HUNGER * is_hungry

    def _safety(self, hex_: str, stack: Sequence[Piece]) -> float:
        board, threat, stake = self._board, self._threats.get(hex_, 0), self.stake(hex_)
        if not stack:  # 19.1.1: captured industry works only with a garrison
            is_safe = board.holds(self._side, hex_) and hex_ not in self._survey.posts
            return -stake * (min(threat, 1) if is_safe else 1)
        terrain = board.charts.terrain_defense[board.map.hexes[hex_].terrain]
        defense = len(stack) * float(terrain) * surprise.defense_multiple(board, self._side)
        lost = self._losses(round(threat - defense))
        lives = self._temper.caution * self._life * fmean(min(n, len(stack)) for n in lost)
        # Beyond the table, more points still make the counterattack stronger.
        pressure = 0.5 * threat / (threat + defense)
        return -stake * (0.5 * fmean(map(bool, lost)) + pressure) - lives

    def target(self, hex_: str, posts: Mapping[Piece, Sequence[str]]) -> Target:
        strength = surprise.attack_multiple(self._board, self._side)
        attackers = [Attacker(p, post, strength) for p, hexes in posts.items() for post in hexes]
        return Target(hex_, attackers, self._gain(hex_))

    def _gain(self, hex_: str) -> Callable[[Sequence[Attacker]], float]:
        board, stake = self._board, self.stake(hex_) + self._temper.any_ground
        defenders = board.enemies_at(hex_, self._side, *TROOPS)

        @cache
        def defense(posts: frozenset[str]) -> int:
            attackers = [replace(defenders[0], side=self._side, place=post) for post in posts]
            return combat.add_up(board, attackers, defenders).defense

        def gain(attackers: Sequence[Attacker]) -> float:
            """8.4.1: the attacker never loses anything, and any loss drives the defender out."""
            attack = sum(each.strength for each in attackers)
            lost = self._losses(int(attack) - defense(frozenset(each.hex for each in attackers)))
            return fmean(stake * bool(n) + self._life * min(n, len(defenders)) for n in lost)

        return gain


class Ministry(Planner):
    def _merchants_wanted(self) -> int:
        """Enough for every pipeline, since he means to retake lost wells, and some to lose."""
        return (
            admiral.berths(self.board, self.side, hopeful=True).total()
            + _SPARE_SHIPS
            - self._owned(MS)
        )


class Fleet(Admiral):
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._strategy = Strategy(board, side)
        # A raider keeps his stations. The side with the convoys must now and then leave them.
        whims = chance if side == WEST else _Steady(chance)
        super().__init__(board, side, whims, self._strategy)
        self.is_hopeful = bool(self._strategy.landings)

    def _gather_boats(self) -> None:
        """5.5.1: a boat that is to carry troops must not sail in that turn."""
        if self._strategy.is_last_move:
            return
        for landing in self._strategy.landings:
            if landing.port != self.survey.staging:
                self._keep_boats(landing.port, landing.points)
        super()._gather_boats()

    def _keep_boats(self, port: str, count: int) -> None:
        far = self.board.ground.by_sea(port, FAR)
        boats = sorted(self.board.on_map(self.side, AMPH), key=lambda b: far.get(b.place, FAR))
        self._send(boats[:count], port)

    def _send(self, ships: Sequence[Unit], goal: str) -> None:
        """By way of other ports, if it is far. They then have no other order."""
        board, far = self.board, self.board.ground.by_sea(goal, FAR)
        for party in forces.grouped(ships).values():
            stops = (h for h in (goal, *sorted(board.ports(self.side))) if h in far)
            nearer = [h for h in stops if far[h] < far.get(party[0].place, FAR)]
            if not until_one_works(partial(self._sail, party), sorted(nearer, key=far.__getitem__)):
                board.mark(party, Mark.SAILED)  # on the draft alone

    def _widen_the_troop_lane(self) -> None:
        """Spare ships first go toward the gaps that were too far for one voyage."""
        for area in gaps(self.board, self.side, hopeful=self.is_hopeful):
            for ships in self._spare_merchants()[:1]:
                self._send(ships[:1], area)
        super()._widen_the_troop_lane()

    def _attack(self) -> None:
        """A carrier that fights may lose the aircraft that the landing needs."""
        if not (self._strategy.is_last_move and self._strategy.landings):
            super()._attack()

    def _cover_the_beaches(self) -> None:
        if not self._strategy.landings:
            super()._cover_the_beaches()
        elif self._strategy.is_last_move and self.survey.staging:
            for beach in self.survey.beaches_from(self.survey.staging)[:_BEACHES]:
                self._cover(beach)
        elif self.survey.staging:
            self._send(
                [ship for ships in self._idle(SURF_A) for ship in ships], self.survey.staging
            )

    def _cover(self, beach: str) -> None:
        """5.5.2: from whichever station gives air cover. One may be sunk on the way."""
        board = self.board
        for _ in range(_CARRIERS_A_BEACH):
            carriers = (ships[:1] for ships in self._idle(SURF_A) if has_aircraft(ships[0]))
            for carrier in sorted(carriers, key=lambda c: board.map.distance(c[0].place, beach)):
                if until_one_works(partial(self._sail, carrier), sorted(board.ground.lanes[beach])):
                    break


class Marshal(General):
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._strategy = Strategy(board, side)
        super().__init__(board, side, _Steady(chance), self._strategy)
        self._appraisal = Appraisal(self.board, side, self.survey)

    def _assault(self) -> None:
        if not self._strategy.landings:
            super()._assault()
        elif self._strategy.is_last_move:
            for prizes in (wells(self.board), self.board.ground.industry):
                landings = self._strategy.possible(prizes, sorted(self.board.ports(self.side)))
                until_one_works(self._storm, landings)

    def _storm(self, landing: Landing) -> bool:
        boats = len(transport.boats_at(self.board, self.side, landing.port))
        ready = [unit for unit in self._unmoved(LAND) if unit.place == landing.port]
        wave = ready[: min(boats, landing.points)]
        return len(wave) > landing.defenders and self._land(wave, landing.beach)

    def _march(self) -> None:
        board, paths = self.board, dict[str, dict[str, Path]]()
        front = (unit for unit in self._unmoved(LAND) if not self.survey.is_safe(unit.place))
        for party in forces.grouped(front).values():
            paths |= dict.fromkeys((unit.id for unit in party), self._paths(party[0]))
        troops = board.on_map(self.side, *TROOPS)
        pieces = [Piece(u.id, u.place, 1, (u.place, *paths.get(u.id, ()))) for u in troops]
        plan = Plan(pieces, self._appraisal.values)
        plan.attack(self._targets({piece: piece.reach for piece in pieces}))
        parties = defaultdict[tuple[str, str], list[Unit]](list)
        for piece, hex_ in plan.moves.items():
            parties[forces.name_of(unit := board.unit(piece.id)), hex_].append(unit)
        moves = ((party, paths[party[0].id][hex_]) for (_, hex_), party in parties.items())
        in_any_order(lambda move: self._move(*move), moves)
        rest = [u for u in self._unmoved(LAND) if self.survey.is_safe(u.place)]
        self._march_on([*rest, *self._unmoved(SUPPLY)])

    def _targets(self, reaches: Mapping[Piece, Sequence[str]]) -> Iterator[Target]:
        board, posts = self.board, dict[str, dict[Piece, list[str]]]()
        enemies = board.troop_hexes(*board.foes(self.side)) - self.survey.ignored
        for piece, reach in reaches.items():
            for post in reach:
                for hex_ in (h for h in board.ground.exits[post] if h in enemies):
                    posted = replace(board.unit(piece.id), place=post)
                    if allows(combat.check_may_attack, board, posted, (hex_,)):
                        posts.setdefault(hex_, {}).setdefault(piece, []).append(post)
        return (self._appraisal.target(hex_, posts[hex_]) for hex_ in sorted(posts))

    def _attack(self) -> None:
        board = self.board
        posts = {Piece(u.id, u.place, 1): [u.place] for u in board.on_map(self.side, LAND)}
        for target, attackers in concentrate(self._targets(posts)).items():
            units = [board.unit(each.piece.id) for each in attackers]
            order = Attack(hexes=(target.hex,), units=forces.names(units))
            order = order.model_copy(update={"clauses": self._advance_into(target.hex, units)})
            self.attempt(combat.Attacking(side=self.side, number=0, order=order))
        super()._attack()  # with whoever is left, since an attack costs nothing

    def _advance_into(self, hex_: str, attackers: Sequence[Unit]) -> tuple[Advance, ...]:
        """As many as are better there than where they are."""
        board = self.board
        able = {u.id for u in attackers if hex_ not in restrictions.closed_to(board, u)}
        stacks = (
            u
            for place in sorted({u.place for u in attackers})
            for u in board.at(place, self.side, *TROOPS)
        )
        pieces = [Piece(u.id, u.place, 1, (u.place, hex_)[: 1 + (u.id in able)]) for u in stacks]
        leaving = [board.unit(piece.id) for piece in Plan(pieces, self._appraisal.values).moves]
        return (Advance(units=forces.names(leaving)),) if leaving else ()

    def _strike(self) -> None:
        """23.3: it never risks Armageddon."""
