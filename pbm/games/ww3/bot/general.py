"""How a simulated player fights on land: toward the enemy's industry, and against what he meets."""

from collections.abc import Iterator, Sequence
from functools import partial

from pbm.engine.grid.paths import Path
from pbm.engine.letter import allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3.bot.survey import FRONT, REAR, Draft
from pbm.games.ww3.model import counters, forces, orders
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.counters import LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.orders import Advance, Attack, Move, Rail, Ship
from pbm.games.ww3.rules import (
    armageddon,
    combat,
    pipelines,
    restrictions,
    stacking,
    supply,
    transport,
    zones,
)
from pbm.games.ww3.rules.movement import March, Marching, Overrunning
from pbm.games.ww3.rules.sequence import StartOfLandMovement
from pbm.wargame.bot.draft import until_one_works

_WAVE = 8
"""So many points can overrun one on the beach, and will land against any odds."""
_RAID = 3
"""Fewer will land if they outnumber the enemy there by so many."""
_WORTH_A_TRAIN = 4
_AMPLE = 4
"""The differential at which one attack takes on two hexes."""


class General(Draft):
    def write(self) -> list[Order]:
        self.attempt(StartOfLandMovement(side=self.side))
        self._overrun()
        self._assault()
        self._man_the_posts()
        self._rail()
        self._march()
        self._ship()
        self._attack()
        self._strike()
        return self.orders

    def is_sound(self, trial: Board) -> bool:
        before = stacking.overstacked(self.board, self.side)
        return set(stacking.overstacked(trial, self.side)) <= set(before)

    def _spare(self, party: list[Unit]) -> list[Unit]:
        """Less those that must stay as a garrison."""
        if counters.kind(party[0]) == SUPPLY:
            return party
        return party[: max(-self.survey.lack(self.board, party[0].place), 0)]

    def _parties(self, units: Sequence[Unit], *, rear_first: bool = False) -> Iterator[list[Unit]]:
        parties = list(forces.grouped(units).values())
        parties.sort(key=lambda party: self.survey.pull(party[0].place), reverse=rear_first)
        return filter(None, map(self._spare, parties))

    def _unmoved(self, *kinds_: str) -> list[Unit]:
        return [u for u in self.board.on_map(self.side, *kinds_) if Mark.MOVED not in u.marks]

    def _fitting(self, party: list[Unit], hex_: str) -> list[Unit]:
        if counters.kind(party[0]) == SUPPLY:
            return party
        return party[: max(stacking.room(self.board, self.side, hex_), 0)]

    def _overrun(self) -> None:
        for party in self._parties(self._unmoved(LAND)):
            near = sorted(self.board.ground.exits[party[0].place], key=self.survey.away)
            weak = [h for h in near if len(self.board.enemies_at(h, self.side, *TROOPS)) == 1]
            if self.whim(0.5):
                until_one_works(partial(self._run_over, party), weak)

    def _run_over(self, party: list[Unit], hex_: str) -> bool:
        order = orders.Overrun(path=(hex_,), units=forces.names(party))
        return self.attempt(Overrunning(side=self.side, order=order, victims=(hex_,)))

    def _assault(self) -> None:
        """25.1.1: in strength, or as a raid where the enemy is weak."""
        for party in self._parties(self._unmoved(LAND)):
            port = party[0].place
            wave = party[: len(transport.boats_at(self.board, self.side, port))]
            if self._is_ready(wave) and self.survey.away(port) > FRONT:
                beaches = self.survey.beaches_from(port)
                tempting = [beach for beach in beaches if self._is_tempting(beach, len(wave))]
                until_one_works(partial(self._land, wave), tempting[:5])

    def _is_ready(self, wave: list[Unit]) -> bool:
        if self.survey.is_surprised:
            return False
        return len(wave) >= _WAVE or (len(wave) >= _RAID and self.whim(0.25))

    def _is_tempting(self, beach: str, points: int) -> bool:
        is_raid = points + self.survey.odds(beach) >= _RAID
        if points < _WAVE and not is_raid:
            return False
        has_room = stacking.room(self.board, self.side, beach) >= points
        return has_room and beach not in transport.uncontested(self.board, self.side)[0]

    def _land(self, wave: list[Unit], beach: str) -> bool:
        order = orders.Assault(hex=beach, units=forces.names(wave))
        return self.attempt(transport.Assaulting(side=self.side, order=order))

    def _man_the_posts(self) -> None:
        """From the troops that are not at the front."""
        for post in self.survey.short_posts(self.board):
            for party in self._parties(self._unmoved(LAND), rear_first=True):
                here, lack = party[0].place, self.survey.lack(self.board, post)
                is_near = self.board.map.distance(here, post) <= FRONT
                is_free = is_near and lack > 0 and self.survey.away(here) > FRONT
                if is_free and (path := self._paths(party[0]).get(post)):
                    self._move(party[:lack], path)

    def _rail(self) -> None:
        """The rearmost party that would gain by it."""
        until_one_works(self._entrain, self._parties(self._unmoved(LAND), rear_first=True))

    def _entrain(self, party: list[Unit]) -> bool:
        here, pull = party[0].place, self.survey.pull
        if pull(here) <= REAR:
            return False
        party, lines = party[: transport.POINTS_BY_LAND], self._lines(party[0])
        roomy = (hex_ for hex_ in lines if self._fitting(party, hex_) == party)
        goal = min(roomy, key=pull, default=here)
        order = Rail(units=forces.names(party), hex=goal)
        return pull(goal) + _WORTH_A_TRAIN < pull(here) and self._shift(order)

    def _lines(self, unit: Unit) -> list[str]:
        return sorted(transport.rail_reach(self.board, unit, transport.HEXES_TO_A_PORT))

    def _shift(self, order: Rail | Ship) -> bool:
        number, side = len(self.orders) + 1, self.side
        turning = transport.TurningFaceDown(side=side, number=number, order=order)
        if not self.attempt(turning, transport.Redeploying(side=side, number=number, order=order)):
            return False
        arrived = (
            u for u in self.board.at(order.hex, side) if u.marks.get(Mark.FACE_DOWN) == number
        )
        self.board.mark(arrived, Mark.MOVED, 0)
        return True

    def _paths(self, unit: Unit, *, invading: bool = False) -> dict[str, Path]:
        neutral = () if invading else self.board.neutral_land()
        return March(self.board, unit).destinations(self.survey.ignored.union(neutral))

    def _march(self) -> None:
        self._march_on(self._unmoved(LAND, SUPPLY))

    def _march_on(self, units: Sequence[Unit]) -> None:
        is_rash = restrictions.may_invade(self.board, self.side) and self.whim(0.1)
        for party in self._parties(units):
            here, paths = party[0].place, self._paths(party[0], invading=is_rash)
            for goal in sorted([here, *paths], key=partial(self._drawback, party[0]))[:3]:
                going = self._fitting(party, goal)
                if goal == here or (going and self._move(going, paths[goal])):
                    break

    def _drawback(self, unit: Unit, hex_: str) -> float:
        """Of ending a march there. Supply units keep out of harm's way, and so do the surprised."""
        board, survey = self.board, self.survey
        is_shy = counters.kind(unit) == SUPPLY or survey.is_surprised
        is_risky = is_shy and hex_ != unit.place and not survey.is_safe(hex_)
        return (
            min(survey.pull(hex_), survey.pull(unit.place) + 1)
            + 4 * is_risky
            + 4 * (hex_ not in supply.network(board, self.side))
            - 3 * (hex_ in board.neutral_land())
            + self.chance.random() * (hex_ != unit.place)
        )

    def _move(self, party: Sequence[Unit], path: Path) -> bool:
        units = forces.names(party)
        order = Move(units=units, goal=path[-1]) if self.whim(0.5) else Move(units=units, path=path)
        return self.attempt(Marching(side=self.side, order=order))

    def _ship(self) -> None:
        if not pipelines.areas(self.board, self.side):
            return
        units = self.board.on_map(self.side, LAND, SUPPLY)
        able = [unit for unit in units if unit.marks.get(Mark.MOVED) != 0]
        for party in self._parties(able):
            if port := self._port_for(party[0]):
                until_one_works(self._shift, self._crossings(party, port))

    def _port_for(self, unit: Unit) -> str | None:
        """Troops leave the rear, and a front at which they are surprised (25.1.1)."""
        board, survey = self.board, self.survey
        is_fleeing = survey.is_surprised and not restrictions.beyond_its_limit(board, unit)
        if survey.away(unit.place) <= REAR and not is_fleeing:
            return None
        if unit.place in board.ports(self.side):
            return unit.place
        lines = () if Mark.MOVED in unit.marks else self._lines(unit)
        return next((dock for dock in survey.docks if dock in lines), None)

    def _crossings(self, party: list[Unit], port: str) -> Iterator[Ship]:
        """The most wanted first, each with fewer points in case the pipeline is narrow."""
        shores = (shore for shore in pipelines.shores(self.board, self.side) if port in shore)
        served = frozenset[str]().union(*shores) - restrictions.closed_to(self.board, party[0])
        railhead = "" if port == party[0].place else port
        for goal, wanted in self._calls_from(port):
            most = len(self._fitting(party, goal)[:wanted]) if goal in served else 0
            for count in sorted({most, most // 2, min(most, 1)} - {0}, reverse=True):
                yield Ship(units=forces.names(party[:count]), port=railhead, hex=goal)

    def _calls_from(self, port: str) -> Iterator[tuple[str, int]]:
        """Where points are wanted overseas, and how many: garrisons, fronts, the staging port."""
        board, survey = self.board, self.survey
        ports = board.ports(self.side) - zones.enemy_zones(board, self.side)
        for post in survey.short_posts(board):
            if post in ports and survey.is_safe(post):
                yield post, survey.lack(board, post)
        landings = sorted(transport.beachheads(board, self.side))
        fronts = [] if survey.is_surprised else filter(self._is_worth_holding, sorted(ports))
        yield from ((hex_, stacking.LIMIT) for hex_ in (*landings, *fronts))
        if survey.staging and survey.staging not in survey.overland([port]):
            yield survey.staging, stacking.LIMIT

    def _is_worth_holding(self, port: str) -> bool:
        return self.survey.away(port) < FRONT and self.survey.odds(port) > -FRONT

    def _attack(self) -> None:
        hexes = sorted(self.board.troop_hexes(*self.board.foes(self.side)) - self.survey.ignored)
        for hex_ in sorted(hexes, key=self.survey.away):
            pairs = [(hex_, other) for other in self.board.ground.exits[hex_] if other in hexes]
            if not until_one_works(partial(self._fall_on, least=_AMPLE), pairs):
                self._fall_on((hex_,), least=0)
        self._mop_up()

    def _mop_up(self) -> None:
        """5.2: a hex with only ships or bases falls to the advance of one point."""
        board, side = self.board, self.side
        hexes = board.enemy_hexes(side) - board.troop_hexes(*board.foes(side)) - self.survey.ignored
        for hex_ in sorted(hexes & board.ground.land - board.neutral_land()):
            near = [u for there in board.ground.exits[hex_] for u in board.at(there, side, LAND)]
            until_one_works(partial(self._walk_in, hex_), self._parties(near))

    def _walk_in(self, hex_: str, party: list[Unit]) -> bool:
        units = forces.names(party[:1])
        order = Attack(hexes=(hex_,), units=units, clauses=(Advance(units=units),))
        return self.attempt(combat.Attacking(side=self.side, number=0, order=order))

    def _fall_on(self, hexes: tuple[str, ...], least: int) -> bool:
        """With every point that can, if that gives the least differential."""
        board, side = self.board, self.side
        stacks = [board.enemies_at(hex_, side, *TROOPS) for hex_ in hexes]
        near = [u for there in board.ground.exits[hexes[0]] for u in board.at(there, side, LAND)]
        check = partial(combat.check_may_attack, board, hexes=hexes)
        if not all(stacks) or not (able := [unit for unit in near if allows(check, unit)]):
            return False
        defenders = [unit for stack in stacks for unit in stack]
        if combat.add_up(board, able, defenders).differential < least:
            return False
        order = Attack(hexes=hexes, units=forces.names(able), clauses=self._advance(able, hexes))
        return self.attempt(combat.Attacking(side=side, number=0, order=order))

    def _advance(self, attackers: list[Unit], hexes: tuple[str, ...]) -> tuple[Advance, ...]:
        """With all but the garrisons, shared among the hexes."""
        welcome = [u for u in attackers if restrictions.closed_to(self.board, u).isdisjoint(hexes)]
        leaders = [unit for party in self._parties(welcome) for unit in party]
        shares = {hex_: leaders[n :: len(hexes)][: stacking.LIMIT] for n, hex_ in enumerate(hexes)}
        return tuple(
            Advance(units=forces.names(units), hex=hex_ if hexes[1:] else "")
            for hex_, units in shares.items()
            if units
        )

    def _strike(self) -> None:
        """Seldom, or Armageddon would cut most games short."""
        side, targets = self.side, self.survey.enemy_industry
        if targets and (weapons := armageddon.arsenal(self.board, side)):
            hex_, name = self.chance.choice(targets), forces.name_of(self.chance.choice(weapons))
            if self.whim(0.08):
                self.attempt(armageddon.Nuking(side=side, order=orders.Nuke(hex=hex_, unit=name)))
            elif self.whim(0.2):
                self.attempt(armageddon.Bombing(side=side, order=orders.Bomb(hex=hex_, unit=name)))
