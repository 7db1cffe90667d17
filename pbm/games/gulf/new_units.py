"""New Units, the Timing of Reinforcements, and the special rules that bring units on."""

from pbm.engine import events
from pbm.engine.deeds import Deed
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Roll
from pbm.games.gulf import (
    borders,
    control,
    impulses,
    interdiction,
    movement,
    naps,
    sea_lanes,
    zones,
)
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import ELIMINATED, MOUNTAIN, SLOTS_IN_A_TURN, WAITING, Board, names
from pbm.games.gulf.control import BUSY
from pbm.games.gulf.interdiction import LEFT
from pbm.games.gulf.orders import Enter, Exit, Organize
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT, Gate

GUARDS = "RG"
AWAY = "away"
"""The mark of a unit that is between two places: the clock at which it is back, and by which sea
group, if not by the off-map net."""
CALLED, MARCHED = "called", "marched"
_OUT = "leave it out"


def turns_overdue(board: Board, unit: Unit) -> int | None:
    """0 on the turn that it is due. None before that."""
    piece = board.piece(unit)
    clock, turns = piece.arrives or ("joining", 0)
    mobilizer = PACT if board.scenario.nations[piece.nation].side == PACT else NATO
    event = {
        "alert": "alert:nato",
        "smd": "alert:pact",
        "mobilization": f"mobilization:{mobilizer}",
    }
    since = board.since(event.get(clock, f"joining:{piece.nation}"))
    return None if since is None or since < turns else since - turns


def is_due(board: Board, unit: Unit) -> bool:
    if unit.place != WAITING or zones.LANDING in unit.marks:
        return False
    if AWAY in unit.marks:
        return bool(board.clock >= unit.marks[AWAY][0])
    is_called = "T" not in board.piece(unit).letters or CALLED in unit.marks
    return turns_overdue(board, unit) is not None and is_called


def receive_air(board: Board) -> None:
    for unit in board.position.at(WAITING):
        if board.is_air(unit) and is_due(board, unit):
            theater = board.aircraft(unit).start
            board.emit(
                "air-arrived",
                "New Units",
                [events.place(unit.id, theater)],
                unit=unit.id,
                theater=theater,
            )


def due(board: Board, side: str) -> list[Unit]:
    """The ground units that could come on in this phase. NATO places the neutrals'."""
    sides, is_first = (side, NEUTRAL) if side == NATO else (side,), impulses.now(board).is_first
    units = (
        unit for unit in board.position.at(WAITING) if unit.side in sides and not board.is_air(unit)
    )
    return [unit for unit in units if is_due(board, unit) and (is_first or AWAY in unit.marks)]


def fallen_guards(board: Board, side: str) -> list[Unit]:
    """Revolutionary Guard Replacements: one a turn."""
    if (
        not impulses.now(board).is_first
        or impulses.spent(board, "guards")
        or naps.has_gone_strategic(board)
    ):
        return []
    return [
        u
        for u in board.position.at(ELIMINATED)
        if (board.code(u), u.side) == (GUARDS, side) and not board.is_air(u)
    ]


def gate_of(board: Board, unit: Unit) -> Gate:
    if AWAY in unit.marks:
        group = unit.marks[AWAY][1]
        return (
            Gate(by_sea=group) if group else Gate(edge="edge", countries=board.scenario.off_map_net)
        )
    at_home = Gate(appear="cities", countries=(board.nation(unit).country,))
    return (
        at_home
        if unit.place == ELIMINATED
        else board.scenario.gates.get(board.counter(unit).start, at_home)
    )


def entry_places(board: Board, unit: Unit) -> dict[str, int]:
    """With what each costs. Only one unit appears in a hex."""
    ground, gate = board.ground, gate_of(board, unit)
    land = ground.within(*gate.countries) if gate.countries else ground.land
    land -= borders.closed_to(board, unit) | board.hexes_of(PACT if unit.side != PACT else NATO)
    towns = {
        "cities": board.cities(),
        "ports": sea_lanes.source_ports(board, unit.side),
        "": frozenset[str](),
    }[gate.appear]
    held = (town for town in towns & land if sea_lanes.is_friendly(board, unit.side, town))
    places = {town: 0 for town in held if not impulses.spent(board, f"appeared:{town}")}
    costs = (
        (hex_, ground.entry_cost(board.counter(unit).kind, hex_))
        for hex_ in ground.having(gate.edge) & land
    )
    return dict(sorted(({hex_: cost for hex_, cost in costs if cost is not None} | places).items()))


def check_is_due(board: Board, side: str, unit: Unit) -> None:
    if unit not in due(board, side):
        message = f"{unit.id} is not due in this phase"
        raise IllegalOrderError("New Units", message, "new units come in your first movement phase")


class Entering(Deed[Board]):
    name = "entering"

    unit: str
    order: Enter

    def do(self, board: Board) -> None:
        unit, hex_ = board.unit(self.unit), self.order.hex
        if unit in fallen_guards(board, self.side):
            impulses.spend(board, "guards", 1)
        else:
            check_is_due(board, self.side, unit)
        if hex_ not in (places := entry_places(board, unit)):
            way_out = (
                f"it can enter at {some_of(board.ground.nearest(list(places), hex_), 8)}"
                if places
                else "it must wait, or come by air or sea"
            )
            raise IllegalOrderError("New Units", f"{unit.id} cannot enter at {hex_}", way_out)
        cost = places[hex_] and places[hex_] + movement.zone_cost(board, unit, hex_)
        impulses.spend(board, f"appeared:{hex_}", not cost)
        board.mark([unit], AWAY, None)
        board.mark([unit], BUSY)
        board.mark([unit], LEFT, max(movement.allowance(board, unit) - cost, 0))
        control.go(board, [unit], (hex_,), "entered", "New Units")
        board.then(*interdiction.gauntlet(board, [unit], (hex_,)))


class Exiting(Deed[Board]):
    name = "exiting"

    unit: str
    order: Exit

    def do(self, board: Board) -> None:
        unit, rule = movement.on_the_map(board, self.side, self.unit), self.order.rule
        edge = board.ground.having("edge") & board.ground.within(*board.scenario.off_map_net)
        if self.side != PACT or unit.place not in edge or naps.has_gone_strategic(board):
            raise IllegalOrderError(rule, f"{unit.id} is not at an edge where the net runs", _OUT)
        if unit.marks.get(LEFT, 1) < 1:
            raise IllegalOrderError(
                rule, f"{unit.id} has no movement point left", "it needs one to leave"
            )
        changes = [
            events.place(unit.id, WAITING),
            events.mark(unit.id, AWAY, [board.clock + SLOTS_IN_A_TURN, ""]),
        ]
        board.emit("departed", rule, changes, units=[unit.id], hex=unit.place)


def can_organize(board: Board, unit: Unit) -> bool:
    is_fresh = unit.place == WAITING and AWAY not in unit.marks
    is_deploying = (
        board.since("alert:pact") == 0
        and impulses.now(board).is_first
        and unit.place in board.map.hexes
    )
    return (
        f"{unit.counter} {MOUNTAIN}" in board.charts.counters
        and MOUNTAIN not in unit.marks
        and (is_fresh or is_deploying)
    )


class Organizing(Deed[Board]):
    name = "organizing"

    order: Organize

    def do(self, board: Board) -> None:
        units = [board.own(self.side, name) for name in self.order.units]
        if unfit := [unit.id for unit in units if not can_organize(board, unit)]:
            raise IllegalOrderError(
                self.order.rule, f"{unfit[0]} has no mountain counter, or is in play already", _OUT
            )
        board.emit(
            "organized",
            self.order.rule,
            [events.mark(u.id, MOUNTAIN) for u in units],
            units=names(units),
        )


def territorial_rolls(board: Board) -> list["TerritorialRoll"]:
    """As NATO's first movement phase begins."""
    units = (
        u
        for u in board.position.at(WAITING)
        if "T" in board.piece(u).letters and CALLED not in u.marks
    )
    return [
        TerritorialRoll(side=NATO, unit=unit.id)
        for unit in units
        if turns_overdue(board, unit) is not None
    ]


class TerritorialRoll(Throw):
    name = "territorial-roll"

    unit: str

    def purpose(self) -> str:
        return f"call-up of {self.unit}"

    def settle(self, board: Board, roll: Roll) -> None:
        needs = board.since("mobilization:nato") or 0
        changes = [events.mark(self.unit, CALLED)] if roll.die <= needs else []
        board.emit(
            "territorial",
            "Territorial Reservists",
            changes,
            unit=self.unit,
            needs=needs,
            roll=roll.number,
            is_ready=bool(changes),
        )
