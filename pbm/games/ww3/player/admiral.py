"""How a simulated player raids, hunts, mends his pipelines and covers his landings."""

from collections.abc import Iterable, Sequence
from functools import partial

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    escorts,
    forces,
    kinds,
    naval_combat,
    pipelines,
    reinforcements,
    stations,
    supply,
    waters,
    zones,
)
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import AMPH, ASW, FLEETS, LAND, MS, SS, SUBS, SURF_A, SURFACE
from pbm.games.ww3.naval_movement import Sailing, closed_to
from pbm.games.ww3.naval_supply import TracingRoutes
from pbm.games.ww3.orders import Base, Engage, Escort, Raid, Run, Sail
from pbm.games.ww3.phases import StartOfNavalSupply
from pbm.games.ww3.player.draft import Draft
from pbm.games.ww3.scenario import WEST
from pbm.games.ww3.transit import SAILED

_REACH = 16
"""Beyond this, too many ships would have to stay in port."""


class Admiral(Draft):
    _is_moving = False

    def write(self) -> list[Order]:
        self.attempt(StartOfNavalSupply(side=self.side))
        self._modes_and_ports()
        self.attempt(TracingRoutes(side=self.side))
        self._is_moving = True
        self._mend_pipelines()
        self._send_home()
        self._gather_boats()
        self._put_to_sea()
        self._is_moving = False
        self._escort()
        self._attack()
        return self.orders

    def is_sound(self, trial: Board) -> bool:
        if not self._is_moving:
            return True
        adrift = kinds.of(stations.allot(trial, self.side)[1], *FLEETS)
        return all(stations.ADRIFT in unit.marks for unit in adrift)

    def _idle(self, *kinds_: str) -> dict[str, list[Unit]]:
        units = self.board.on_map(self.side, *kinds_)
        return forces.grouped(unit for unit in units if SAILED not in unit.marks)

    def _sail(self, units: Sequence[Unit], hex_: str) -> bool:
        way = (units[0].place,) if self.whim(0.05) and kinds.kind(units[0]) != ASW else ()
        order = Sail(units=forces.names(units), way=way, hex=hex_)
        return self.attempt(Sailing(side=self.side, order=order))

    def _modes_and_ports(self) -> None:
        for name, subs in self._idle(*SUBS).items():
            if self.whim(0.15):
                modes = ("silent", "fast", "snort" if kinds.kind(subs[0]) == SS else "silent")
                order = Run(units=(name,), mode=self.chance.choice(modes))
                self.attempt(stations.Running(side=self.side, order=order))
        for station in stations.allot(self.board, self.side)[0]:
            if self.whim(0.1):
                port = self.board.ground.nearest(
                    stations.bases(self.board, station.units[0]), station.units[0].place
                )[0]
                self.attempt(
                    stations.Basing(
                        side=self.side, order=Base(units=forces.names(station.units), hex=port)
                    )
                )

    def _mend_pipelines(self) -> None:
        """From the fullest Holding Areas to the emptiest of the printed ones."""
        board = self.board
        lines = board.scenario.pipelines.values() if self.side == WEST else ()
        wanted = sorted(lines, key=lambda line: (not line.links, len(line.areas)))
        for area in dict.fromkeys(area for line in wanted for area in line.areas):
            ships = pipelines.areas(board, self.side)
            spare = [
                units
                for units in self._idle(MS).values()
                if ships[units[0].place] > max(ships[area] + 1, 2 - (not ships[area]))
            ]
            spare.sort(key=lambda units: -ships[units[0].place])
            any(self._sail(units[:1], area) for units in spare[:3])

    def _send_home(self) -> None:
        board = self.board
        for units in self._idle(*FLEETS, ASW).values():
            first = units[0]
            if kinds.DEPLETED in first.marks:
                ports = (
                    supply.sources(board, self.side)
                    if kinds.kind(first) == ASW
                    else reinforcements.yards(board, self.side)
                )
            elif stations.ADRIFT in first.marks or self.whim(0.05):
                ports = stations.bases(board, first)
            else:
                continue
            if first.place not in ports:
                any(
                    self._sail(units, port) for port in board.ground.nearest(ports, first.place)[:3]
                )

    def _gather_boats(self) -> None:
        """At the port that has the most troops in or near it."""
        board = self.board
        troops = board.on_map(self.side, LAND)
        ports = sorted(board.ports(self.side) - zones.enemy_zones(board, self.side))
        ports.sort(key=lambda p: -sum(board.map.distance(u.place, p) <= 1 for u in troops))
        for boats in self._idle(AMPH).values():
            if not board.at(boats[0].place, self.side, LAND) or boats[0].place not in ports:
                any(self._sail(boats, port) for port in ports[:3] if port != boats[0].place)

    def _stations(self, unit: Unit) -> Iterable[str]:
        """Where it could raid or fight; or for a Surf-A, cover a landing."""
        board, foes = self.board, self.board.foes(self.side)
        prey = [u.place for foe in foes for u in board.on_map(foe, *SURFACE, AMPH)]
        convoys = [area for foe in foes for area in pipelines.areas(board, foe)]
        if kinds.kind(unit) == SURF_A and self.whim(0.5):
            prey = [
                hex_
                for hex_ in sorted(board.ground.industry & board.ground.coast)
                if board.holder(hex_) in foes
            ]
        far = board.ground.by_sea(unit.place, _REACH, closed_to(board, [unit]))
        radius = dict.fromkeys(convoys, 2) | dict.fromkeys(prey, 1)
        near = {h for hex_, n in radius.items() for h in board.ground.by_sea(hex_, n)} & far.keys()
        watched = waters.watched(board, self.side)
        return sorted(
            sorted(near), key=lambda h: far[h] / 4 + 2 * (h in watched) + 4 * self.chance.random()
        )[:3]

    def _put_to_sea(self) -> None:
        board = self.board
        for units in self._idle(*escorts.SHIPS).values():
            first = units[0]
            has_prey = naval_combat.nearest_areas(board, first) and not escorts.charge_of(
                board, first
            )
            if kinds.DEPLETED in first.marks or self.whim(0.8 if has_prey else 0.25):
                continue
            while units:
                party = units[: 1 if kinds.kind(first) in SUBS else max(len(units) - 1, 1)]
                if not any(
                    self._sail(party, hex_) for hex_ in self._stations(first) if hex_ != first.place
                ):
                    break
                del units[: len(party)]

    def _escort(self) -> None:
        for name, units in forces.grouped(self.board.on_map(self.side, ASW)).items():
            areas = sorted(
                zones.sea_zone(self.board, units[0]) & pipelines.areas(self.board, self.side).keys()
            )
            if areas and self.whim(0.3):
                order = Escort(units=(name,), hex=self.chance.choice(["", *areas]))
                self.attempt(escorts.Escorting(side=self.side, order=order))

    def _attack(self) -> None:
        board, side = self.board, self.side
        areas = sorted({area for foe in board.foes(side) for area in pipelines.areas(board, foe)})
        targets: list[Engage | Raid] = [Raid(hex=area, units=()) for area in areas]
        targets += [Engage(hex=hex_, units=()) for hex_ in sorted(board.enemy_ship_hexes(side))]
        for target in targets:
            near = [
                u
                for u in board.on_map(side, *naval_combat.FIGHTERS)
                if board.map.distance(u.place, target.hex) <= pipelines.REACH
            ]
            if able := [
                u
                for u in near
                if forces.passes(partial(naval_combat.check_can_reach, board, order=target), u)
            ]:
                order = target.model_copy(update={"units": forces.names(able)})
                self.attempt(naval_combat.Engaging(side=side, number=0, order=order))
