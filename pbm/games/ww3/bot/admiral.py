"""How a simulated player raids, hunts, mends his pipelines and covers his landings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil

from pbm.engine.game import Chance
from pbm.engine.letter import allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3.bot.survey import Draft
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.counters import AMPH, ASW, FLEETS, MS, SS, SUBS, SURF_A, SURF_B, Mark
from pbm.games.ww3.model.orders import Base, Engage, Escort, Raid, Run, Sail
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import naval_combat, naval_supply, pipelines, supply, waters, zones
from pbm.games.ww3.rules.naval_movement import OTHERS_RANGE, Sailing, TracingRoutes, closed_to
from pbm.games.ww3.rules.production import yards
from pbm.games.ww3.rules.sequence import StartOfNavalSupply
from pbm.wargame.bot.draft import until_one_works


def link_areas(board: Board) -> set[str]:
    """18.2: the areas without which US troops overseas starve."""
    return {area for line in board.scenario.pipelines.values() if line.links for area in line.areas}


def berths(board: Board, side: str, *, hopeful: bool = False) -> Counter[str]:
    """The ships that each printed Holding Area needs. The links and the short lines come first.

    A side that is `hopeful` means to retake any wells that it has lost.
    """
    printed = board.scenario.pipelines.values() if side == WEST else ()
    lines = (line for line in printed if hopeful or not pipelines.has_lost_its_wells(board, line))
    wanted: Counter[str] = Counter()
    for line in sorted(lines, key=lambda line: (not line.links, len(line.areas))):
        each = ceil(max(line.totals, default=1) / len(line.areas))
        wanted.update(dict.fromkeys(line.areas, each))
    return wanted


def gaps(board: Board, side: str, *, hopeful: bool = False) -> list[str]:
    """An area for each ship that is missing."""
    return list((berths(board, side, hopeful=hopeful) - pipelines.areas(board, side)).elements())


def troop_lane(board: Board) -> list[str]:
    """The areas that carry no oil, the emptiest first. Spare ships go there to carry the army."""
    lines = board.scenario.pipelines.values()
    areas = (area for line in lines if not line.oil for area in line.areas)
    return sorted(areas, key=pipelines.areas(board, WEST).__getitem__)


_REACH = 16
"""Beyond this, too many ships would have to stay in port."""
_TRIES = 3


def stations_near(board: Board, unit: Unit, hexes: Iterable[str], chance: Chance) -> list[str]:
    """A few stations in or next to some hexes. Near and unwatched ones are the likelier."""
    far = board.ground.by_sea(unit.place, _REACH, closed_to(board, [unit]))
    near = {there for hex_ in hexes for there in (hex_, *board.ground.lanes[hex_])}
    watched = waters.watched(board, unit.side)

    def drawback(hex_: str) -> float:
        return far[hex_] / 4 + 2 * (hex_ in watched) + 4 * chance.random()

    return sorted(sorted(near & far.keys() - {unit.place}), key=drawback)[:_TRIES]


class Admiral(Draft):
    is_hopeful = False

    def write(self) -> list[Order]:
        self.attempt(StartOfNavalSupply(side=self.side))
        self._change_modes()
        self._change_ports()
        self.attempt(TracingRoutes(side=self.side))
        self._mend_pipelines()
        self._widen_the_troop_lane()
        self._send_home()
        self._gather_boats()
        self._cover_the_beaches()
        self._put_to_sea()
        self._escort()
        self._attack()
        return self.orders

    def is_sound(self, trial: Board) -> bool:
        """No voyage leaves a fleet without the ships in port that it needs."""
        fleets = self.board.on_map(self.side, *FLEETS)
        if all(trial.unit(unit.id).place == unit.place for unit in fleets):
            return True
        adrift = counters.of(naval_supply.allot(trial, self.side)[1], *FLEETS)
        return all(Mark.ADRIFT in unit.marks for unit in adrift)

    def _idle(self, *kinds_: str) -> list[list[Unit]]:
        units = self.board.on_map(self.side, *kinds_)
        return list(forces.grouped(u for u in units if Mark.SAILED not in u.marks).values())

    def _sail(self, units: Sequence[Unit], hex_: str) -> bool:
        """Now and then with `via`, so that this spelling is tried too."""
        way = (units[0].place,) if self.whim(0.05) and counters.kind(units[0]) != ASW else ()
        order = Sail(units=forces.names(units), way=way, hex=hex_)
        return self.attempt(Sailing(side=self.side, order=order))

    def _sail_to_one_of(self, units: Sequence[Unit], hexes: Sequence[str]) -> bool:
        return until_one_works(partial(self._sail, units), hexes[:_TRIES])

    def _change_modes(self) -> None:
        for subs in self._idle(*SUBS):
            if self.whim(0.1):
                modes = ("silent", "fast", "snort" if counters.kind(subs[0]) == SS else "silent")
                order = Run(units=(forces.name_of(subs[0]),), mode=self.chance.choice(modes))
                self.attempt(naval_supply.Running(side=self.side, order=order))

    def _change_ports(self) -> None:
        board = self.board
        for station in naval_supply.allot(board, self.side)[0]:
            first = station.units[0]
            port = board.map.nearest(naval_supply.bases(board, first), first.place)[0]
            if port != station.port and self.whim(0.3):
                order = Base(units=forces.names(station.units), hex=port)
                self.attempt(naval_supply.Basing(side=self.side, order=order))

    def _spare_merchants(self) -> list[list[Unit]]:
        spare = pipelines.areas(self.board, self.side) - berths(
            self.board, self.side, hopeful=self.is_hopeful
        )
        return [ships[:n] for ships in self._idle(MS) if (n := spare[ships[0].place])]

    def _mend_pipelines(self) -> None:
        """With spare ships; or for a link, with any that only carry oil."""
        shut, links = waters.unfriendly_canals(self.board, self.side), link_areas(self.board)
        for area in gaps(self.board, self.side, hopeful=self.is_hopeful):
            near = self.board.ground.by_sea(area, OTHERS_RANGE, shut)
            ships = sorted(self._spare_merchants(), key=len, reverse=True)
            if area in links:
                ships += [tankers for tankers in self._idle(MS) if tankers[0].place not in links]
            if ship := next((first for first, *_ in ships if first.place in near), None):
                self._sail([ship], area)

    def _widen_the_troop_lane(self) -> None:
        for ships in self._spare_merchants():
            if ships[0].place not in (lane := troop_lane(self.board)):
                self._sail_to_one_of(ships, lane)

    def _havens(self, unit: Unit) -> Iterable[str]:
        """Where it should go to be refitted or supplied; nowhere, if it needs neither."""
        board = self.board
        if Mark.DEPLETED in unit.marks and board.scenario.has_production:
            is_asw = counters.kind(unit) == ASW
            return (supply.sources if is_asw else yards)(board, self.side)
        return naval_supply.bases(board, unit) if Mark.ADRIFT in unit.marks else ()

    def _send_home(self) -> None:
        for units in self._idle(*FLEETS, ASW):
            here, havens = units[0].place, list(self._havens(units[0]))
            if here not in havens:
                self._sail_to_one_of(units, self.board.map.nearest(havens, here))

    def _gather_boats(self) -> None:
        """Not while the surprise lasts: the attacker's have work, and the defender's would sink."""
        survey = self.survey
        if survey.staging and not (survey.has_surprise or survey.is_surprised):
            for boats in self._idle(AMPH):
                if boats[0].place != survey.staging:
                    self._sail(boats, survey.staging)

    def _cover_the_beaches(self) -> None:
        """5.5.2: a Surf-A for each of the best beaches that has no air cover."""
        port = self.survey.staging
        if not port or self.survey.is_surprised or not self.board.at(port, self.side, AMPH):
            return
        for beach in self.survey.beaches_from(port)[:_TRIES]:
            carriers = [ships[0] for ships in self._idle(SURF_A) if counters.has_aircraft(ships[0])]
            if not carriers:
                return
            nearest = min(carriers, key=lambda unit: self.board.map.distance(unit.place, beach))
            if not self._has_cover(beach):
                offshore = stations_near(self.board, nearest, [beach], self.chance)
                self._sail_to_one_of([nearest], offshore)

    def _has_cover(self, beach: str) -> bool:
        aircraft = filter(zones.is_airborne, zones.watchers(self.board, self.side))
        return beach in zones.sea_zones(self.board, aircraft)

    def _prey(self, unit: Unit) -> list[str]:
        """Subs at sea are safe from attack, but not from aircraft that watch their routes."""
        board = self.board
        hunted = (*counters.SURFACE, *SUBS) if counters.kind(unit) == SURF_A else counters.SURFACE
        ships = [u.place for foe in board.foes(self.side) for u in board.on_map(foe, *hunted)]
        return [*ships, *pipelines.enemy_areas(board, self.side)]

    def _is_busy(self, unit: Unit) -> bool:
        if naval_combat.escorted_area(self.board, unit):
            return self.survey.is_surprised
        return Mark.DEPLETED in unit.marks or bool(naval_combat.nearest_areas(self.board, unit))

    def _put_to_sea(self) -> None:
        """25.1: the side that is surprised only escorts, and the other ignores its losses."""
        for units in self._idle(*naval_combat.ESCORT_SHIPS):
            if self._is_busy(units[0]) and not self.whim(0.15):
                continue
            if not self.survey.is_surprised:
                self._hunt(units)
            elif counters.kind(units[0]) == SURF_B:
                areas = pipelines.areas(self.board, self.side)
                self._sail_to_one_of(units, self.board.map.nearest(areas, units[0].place))

    def _hunt(self, units: list[Unit]) -> None:
        """All together if the ports can keep so many at sea, and else half."""
        hexes = stations_near(self.board, units[0], self._prey(units[0]), self.chance)
        if not self._sail_to_one_of(units, hexes[:1]):
            self._sail_to_one_of(units[: max(len(units) // 2, 1)], hexes)

    def _escort(self) -> None:
        board = self.board
        for name, units in forces.grouped(board.on_map(self.side, ASW)).items():
            areas = sorted(zones.sea_zone(board, units[0]) & set(pipelines.areas(board, self.side)))
            is_escorting = bool(naval_combat.escorted_area(board, units[0]))
            if areas and self.whim(0.1 if is_escorting else 0.5):
                order = Escort(units=(name,), hex="" if is_escorting else self.chance.choice(areas))
                self.attempt(naval_combat.Escorting(side=self.side, order=order))

    def _attack(self) -> None:
        for area in pipelines.enemy_areas(self.board, self.side):
            self._fall_on(Raid(hex=area, units=()))
        for hex_ in sorted(self.board.enemy_ship_hexes(self.side)):
            self._fall_on(Engage(hex=hex_, units=()))

    def _fall_on(self, target: Engage | Raid) -> None:
        """With every unit that can reach it."""
        board = self.board
        fighters = board.on_map(self.side, *naval_combat.FIGHTERS)
        near = (u for u in fighters if board.map.distance(u.place, target.hex) <= pipelines.REACH)
        check = partial(naval_combat.check_can_reach, board, order=target)
        if able := [unit for unit in near if allows(check, unit)]:
            order = target.model_copy(update={"units": forces.names(able)})
            self.attempt(naval_combat.Engaging(side=self.side, number=0, order=order))
