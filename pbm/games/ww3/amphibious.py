"""5.5 Amphibious assault."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.play import cached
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
    withdrawal,
    zones,
)
from pbm.games.ww3.board import Board, ids
from pbm.games.ww3.kinds import AMPH, CD, FLEETS, LAND, SUPPLY, TROOPS, Mark
from pbm.games.ww3.orders import Assault

RANGE = 25  # 5.5.1


def boats_at(board: Board, side: str, port: str) -> list[Unit]:
    """5.5.1: those that have stayed in a friendly port through the Naval Movement Phase."""
    boats = board.at(port, side, AMPH) if port in board.ports(side) else ()
    return [boat for boat in boats if Mark.SAILED not in boat.marks]


@cached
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
        message = f"it is winter, and {hex_} is in the Weather Area"
        raise IllegalOrderError("5.5.7", message, way_out)
    if board.enemies_at(hex_, side, *FLEETS, CD):
        raise IllegalOrderError("5.5.4", f"{hex_} holds enemy naval combat units", way_out)
    if hex_ in uncontested(board, side)[0]:
        message = f"{hex_} is in an enemy Air Zone that none of yours contests"
        raise IllegalOrderError("5.5.2", message, "bring a Surf-A within two hexes of it")


def _impassable(board: Board, side: str) -> frozenset[str]:
    return waters.blocked(board, side) | waters.shut_canals(board, side)


def closed_waters(board: Board, side: str) -> frozenset[str]:
    return _impassable(board, side).union(*uncontested(board, side))


def _approach(board: Board, side: str, port: str, beach: str) -> tuple[str, ...]:
    def avoiding(*watched: frozenset[str]) -> tuple[str, ...] | None:
        closed = _impassable(board, side).union(*watched) - {beach}
        return waters.route(board, side, port, beach, closed, RANGE)

    air, naval = uncontested(board, side)
    if route := avoiding(air, naval):
        return route
    if not avoiding():
        message = f"{beach} is over {RANGE} hexes by open sea from {port}"
        raise IllegalOrderError("5.5.1", message, "choose another")
    rule, what = ("5.5.3", "naval zones") if avoiding(air) else ("5.5.2", "Air Zones")
    message = f"every route from {port} to {beach} passes uncontested enemy {what}"
    raise IllegalOrderError(rule, message, "cover the way with your fleets")


def check_can_embark(unit: Unit) -> None:
    forces.only("5.5", "a mobile land or supply unit", LAND, SUPPLY)(unit)
    if unit.marks.get(Mark.MOVED) == 0:  # 5.5.1, 5.5.9
        message = f"{forces.name_of(unit)} has no movement point left"
        raise IllegalOrderError("5.5.1", message, "it must reach the port with one to spare")


def _check_can_take(board: Board, party: Sequence[Unit], beach: str) -> None:
    """A hex with land units can be taken only as an overrun (5.2)."""
    side, troops = party[0].side, kinds.of(party, LAND)
    if not troops and not board.holds(side, beach):
        raise IllegalOrderError("5.5", "supply units cannot take a beach", "send troops first")
    if board.others_at(beach, side, *TROOPS):
        overruns.check_can_overrun(board, troops, beach)


class Assaulting(OrderStep[Board]):
    name = "assaulting"

    order: Assault

    def _plan(self, board: Board) -> list["Landing"]:
        beach = self.order.hex
        check_beach(board, self.side, beach)
        units = forces.pick(board, self.side, self.order.units, check_can_embark, (LAND,))
        parties = forces.by_place(stacking.fitting(board, units, beach))
        landings = [self._embark(board, port, party) for port, party in parties.items()]
        _check_can_take(board, board.surviving(landings[0].units), beach)
        return landings

    def _embark(self, board: Board, port: str, party: Sequence[Unit]) -> "Landing":
        """5.5: one point to a boat. If some have been sunk since the letter, fewer go."""
        boats = boats_at(board, self.side, port)[: len(party)]
        if not boats or (board.strict and len(boats) < len(party)):
            message = f"{port} has {len(boats)} amphibious units ready, for {len(party)} points"
            way_out = "each needs one that has not sailed this turn"
            raise IllegalOrderError("5.5.1", message, way_out)
        route = _approach(board, self.side, port, self.order.hex)
        for unit in party:
            restrictions.check_may_enter(board, unit, self.order.hex)
        return Landing(
            side=self.side, units=ids(party[: len(boats)]), boats=ids(boats), route=route
        )

    def do(self, board: Board) -> None:
        landings, beach = self._plan(board), self.order.hex
        if board.others_at(beach, self.side, *TROOPS):
            board.then(*overruns.challenge(board, self.side, beach))
        board.then(*landings, *confrontation.aftermath(board))

    def foresee(self, board: Board) -> None:
        landings = self._plan(board)
        neutrals.invade(board, self.side, [self.order.hex], self.order)
        for landing in landings:
            landing.do(board)
        withdrawal.foresee_sailings(board)


class Landing(OrderStep[Board]):
    name = "landing"

    units: tuple[str, ...]
    boats: tuple[str, ...]
    route: tuple[str, ...]

    def do(self, board: Board) -> None:
        if confrontation.is_held_back(board):
            return
        hex_, units = self.route[-1], board.surviving(self.units)
        overruns.crush(board, self.side, hex_, None)
        board.mark(units, Mark.MOVED, 0)  # 5.5.9
        board.mark(units, Mark.LANDED, board.turn)
        board.mark(board.surviving(self.boats), Mark.SAILED)
        board.change(*(events.place(boat, hex_) for boat in self.boats), rule="5.5")
        control.go(board, units, (hex_,), "assaulted", "5.5")
