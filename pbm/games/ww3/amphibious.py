"""5.5 Amphibious assault."""

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    confrontation,
    control,
    forces,
    kinds,
    neutrals,
    overruns,
    restrictions,
    stacking,
    waters,
    weather,
    zones,
)
from pbm.games.ww3.board import Board, ids, kept
from pbm.games.ww3.deeds import Deed
from pbm.games.ww3.kinds import AMPH, CD, FLEETS, LAND, SUPPLY, TROOPS
from pbm.games.ww3.movement import MOVED
from pbm.games.ww3.orders import Assault
from pbm.games.ww3.transit import SAILED

RANGE = 25  # 5.5.1


def boats_at(board: Board, side: str, port: str) -> list[Unit]:
    """5.5.1: those that have stayed in a friendly port through the Naval Movement Phase."""
    boats = board.at(port, side, AMPH) if port in board.ports(side) else ()
    return [boat for boat in boats if SAILED not in boat.marks]


@kept
def uncontested(board: Board, side: str) -> tuple[frozenset[str], frozenset[str]]:
    """The enemy's Air Zones that no friendly one contests, and his other zones that none does."""
    ours = zones.watchers(board, side)
    theirs = [unit for foe in board.foes(side) for unit in zones.watchers(board, foe)]
    air = zones.sea_zones(board, filter(zones.is_airborne, theirs))
    naval = zones.sea_zones(board, (unit for unit in theirs if not zones.is_airborne(unit)))
    cover = zones.sea_zones(board, filter(zones.is_airborne, ours))
    return air - cover, naval - zones.sea_zones(board, ours)  # 5.5.2, 5.5.3


def check_beach(board: Board, side: str, hex_: str) -> None:
    way_out = "choose another hex"
    if hex_ not in board.ground.coast:
        raise IllegalOrderError("5.5", f"{hex_} is not a coastal hex", way_out)
    if weather.bars_landing(board, hex_):
        raise IllegalOrderError(
            "5.5.7", f"it is winter, and {hex_} is in the Weather Area", way_out
        )
    if board.enemies_at(hex_, side, *FLEETS, CD):
        raise IllegalOrderError("5.5.4", f"{hex_} holds enemy naval combat units", way_out)
    if hex_ in uncontested(board, side)[0]:
        message = f"{hex_} is in an enemy Air Zone that none of yours contests"
        raise IllegalOrderError("5.5.2", message, "bring a Surf-A within two hexes of it")


def closed_waters(board: Board, side: str) -> frozenset[str]:
    air, naval = uncontested(board, side)
    return waters.blocked(board, side) | waters.shut_canals(board, side) | air | naval


def _approach(board: Board, side: str, port: str, hex_: str) -> tuple[str, ...]:
    closed = closed_waters(board, side) - {hex_}
    if route := waters.route(board, side, port, hex_, closed, RANGE):
        return route
    air, naval = uncontested(board, side)
    for rule, lifted, what in (
        ("5.5.3", naval - air, "naval zones"),
        ("5.5.2", naval | air, "Air Zones"),
    ):
        if waters.route(
            board, side, port, hex_, closed - lifted | waters.blocked(board, side) - {hex_}, RANGE
        ):
            message = f"every route from {port} to {hex_} passes uncontested enemy {what}"
            raise IllegalOrderError(rule, message, "cover the way with your fleets")
    raise IllegalOrderError(
        "5.5.1", f"{hex_} is over {RANGE} hexes by open sea from {port}", "choose another"
    )


def check_can_embark(unit: Unit) -> None:
    forces.only("5.5", "a mobile land or supply unit", LAND, SUPPLY)(unit)
    if unit.marks.get(MOVED) == 0:  # 5.5.1, 5.5.9
        message = f"{forces.name_of(unit)} has no movement point left"
        raise IllegalOrderError("5.5.1", message, "it must reach the port with one to spare")


class Assaulting(Deed):
    """A hex with land units can be taken only as an overrun (5.2)."""

    name = "assaulting"

    order: Assault

    def _plan(self, board: Board) -> list["Landing"]:
        side, hex_ = self.side, self.order.hex
        check_beach(board, side, hex_)
        units = forces.pick(board, side, self.order.units, check_can_embark, (LAND,))
        landings: list[Landing] = []
        for port, waiting in forces.by_place(stacking.fitting(board, units, hex_)).items():
            if len(boats := boats_at(board, side, port)) < (len(waiting) if board.strict else 1):
                message = (
                    f"{port} has {len(boats)} amphibious units ready, for {len(waiting)} points"
                )
                raise IllegalOrderError(
                    "5.5.1", message, "each needs one that has not sailed this turn"
                )
            party, route = waiting[: len(boats)], _approach(board, side, port, hex_)
            for unit in party:
                restrictions.check_may_enter(board, unit, hex_)
            if not landings and board.others_at(hex_, side, *TROOPS):
                overruns.check_can_overrun(board, kinds.of(party, LAND) or party[:1], hex_)
            if not landings and not kinds.of(party, LAND) and not board.holds(side, hex_):
                raise IllegalOrderError(
                    "5.5", "supply units cannot take a beach", "send troops first"
                )
            boats = boats[: len(party)]
            landings.append(Landing(side=side, units=ids(party), boats=ids(boats), route=route))
        return landings

    def do(self, board: Board) -> None:
        landings, hex_ = self._plan(board), self.order.hex
        if board.others_at(hex_, self.side, *TROOPS):
            neutrals.invade(board, self.side, [hex_], self.order)
            foe = board.others_at(hex_, self.side, *TROOPS)[0].side
            board.then(*confrontation.if_contested(board, self.side, foe, hex_))
        board.then(*landings, *confrontation.aftermath(board))

    def foresee(self, board: Board) -> None:
        landings = self._plan(board)
        neutrals.invade(board, self.side, [self.order.hex], self.order)
        for landing in landings:
            landing.do(board)


class Landing(Deed):
    name = "landing"

    units: tuple[str, ...]
    boats: tuple[str, ...]
    route: tuple[str, ...]

    def do(self, board: Board) -> None:
        if confrontation.is_held_back(board):
            return
        hex_, units = self.route[-1], board.surviving(self.units)
        overruns.crush(board, self.side, hex_, None)
        board.mark(units, MOVED, 0)  # 5.5.9
        board.mark(units, zones.LANDED, board.turn)
        board.mark(board.surviving(self.boats), SAILED)
        board.emit("step", "5.5", [events.place(boat, hex_) for boat in self.boats])
        control.go(board, units, (hex_,), "assaulted", "5.5")
