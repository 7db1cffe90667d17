"""17.1.2 to 17.1.8, 17.2.1 and 19.3 Where and when the units that have been built appear."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    control,
    forces,
    kinds,
    neutrals,
    restrictions,
    stacking,
    supply,
    waters,
    zones,
)
from pbm.games.ww3.board import DUE, STOCK, TRACK, Board, told
from pbm.games.ww3.kinds import ASW, CD, LAND, PORT, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.events import Appeared, PortOpened, Restored
from pbm.games.ww3.orders import Enter
from pbm.wargame.arrivals import Arrivals
from pbm.wargame.board import taking_off

ARRIVALS = Arrivals(DUE, rule="17.1.2", verb="appear", when_shut_out="it has nowhere to appear")
TURNS_UNTIL_CHINESE_PORTS = 5  # 17.1.6


def come_due(board: Board) -> None:
    """As the Reinforcement Phase begins."""
    for unit in board.position.at(TRACK):
        if unit.marks[Mark.READY] <= board.turn:
            _leave_the_track(board, unit)
    tracks = board.position.tracks
    for name in sorted(name for name in tracks if name.startswith("ruined:")):
        if 0 < tracks[name] <= board.turn:
            board.tell(Restored(hex=name.partition(":")[2]), "23.3.3", [events.track(name, None)])


def _leave_the_track(board: Board, unit: Unit) -> None:
    yard = unit.marks.get(Mark.YARD)
    box = STOCK if kinds.kind(unit) == PORT else DUE  # 19.3.3
    board.change(*taking_off([unit], box), rule="17.2.1")
    if yard and yard not in waters.blocked(board, unit.side):  # 17.3.2
        appear(board, [board.unit(unit.id)], yard)


def yards(board: Board, side: str) -> frozenset[str]:
    """17.1.4 to 17.1.6, 19.1.2: the ports at which a side's ships appear."""
    nations, works = board.scenario.nations, frozenset(supply.sources(board, side))
    if own := nations[board.leader(side)].yards:
        works = frozenset(hex_ for hex_ in works if board.owner(hex_) != side).union(own)
    if board.leader(side) != neutrals.CHINA and board.side_of(neutrals.CHINA) == side:
        china = nations[neutrals.CHINA]
        works -= board.ground.within(*china.countries)
        if neutrals.turns_at_war(board, neutrals.CHINA) >= TURNS_UNTIL_CHINESE_PORTS:
            works = works.union(china.yards)
    return works & board.ports(side)


def shore_sites(board: Board, unit: Unit) -> frozenset[str]:
    """17.1.8, 5.5.5: for a CD, an ASW or a port."""
    coast = board.territory(unit.side) & board.ground.coast
    return coast - board.ports(unit.side) if kinds.kind(unit) == PORT else coast


def _slipways(board: Board, unit: Unit) -> frozenset[str]:
    ports = yards(board, unit.side)
    if kinds.nation(unit) == neutrals.INDIA:  # 11.1
        ports = board.ports(unit.side) & board.ground.within(*board.nation(unit).countries)
    return ports - zones.enemy_zones(board, unit.side)  # 17.1.4


def _barracks(board: Board, unit: Unit) -> frozenset[str]:
    nation, places = board.nation(unit), frozenset(supply.sources(board, unit.side))  # 9.2.3
    if kinds.kind(unit) == LAND and nation.builds_in:  # 17.1.2
        places &= board.ground.within(*nation.builds_in)
    elif kinds.kind(unit) in TROOPS:  # 11.1, 11.2
        places = board.territory(unit.side) & board.ground.within(*nation.countries)
    return places - zones.unopposed_zones(board, unit.side)


def places_for(board: Board, unit: Unit) -> list[str]:
    kind = kinds.kind(unit)
    if kind in (*TROOPS, SUPPLY):
        return sorted(_barracks(board, unit) - restrictions.defended(board, unit))
    places = shore_sites(board, unit) if kind in (CD, ASW, PORT) else _slipways(board, unit)
    if kind == CD:  # 17.1.7
        places &= supply.network(board, unit.side)
    return sorted(places - waters.blocked(board, unit.side))


def appear(board: Board, units: Sequence[Unit], hex_: str) -> None:
    changes = [events.place(unit.id, hex_) for unit in units]
    board.tell(Appeared(side=units[0].side, units=told(units), hex=hex_), "17.2.1", changes)
    if kinds.of(units, *TROOPS):
        control.occupy(board, units[0].side, hex_)


def open_port(board: Board, unit: Unit, hex_: str) -> None:
    """From now on it belongs to the hex, and can be captured."""
    change = events.track("ports", sorted({*board.track("ports", ()), hex_}))
    board.tell(PortOpened(side=unit.side, hex=hex_), "19.3.3", [change, events.remove(unit.id)])


def waiting(board: Board, side: str) -> list[Unit]:
    return [*ARRIVALS.waiting(board, side), *board.at(STOCK, side)]


def _check_may_appear(board: Board, unit: Unit, hex_: str) -> None:
    name = forces.name_of(unit)
    if unit.place not in (DUE, STOCK):
        raise IllegalOrderError("17.2.1", f"{name} is not due", "see your form")
    ARRIVALS.check_place(name, hex_, places_for(board, unit))


def enter(board: Board, side: str, order: Enter) -> None:
    units = forces.pick(board, side, order.units, lambda u: _check_may_appear(board, u, order.hex))
    units = stacking.fitting(board, units, order.hex)  # 17.1.3
    for port in kinds.of(units, PORT)[:1]:
        open_port(board, port, order.hex)
    if others := [unit for unit in units if kinds.kind(unit) != PORT]:
        appear(board, others, order.hex)


def place_the_rest(board: Board, side: str) -> None:
    """17.2.1, 19.3.2: a unit that cannot appear on its turn is lost."""
    for name, units in forces.grouped(ARRIVALS.waiting(board, side)).items():
        for hex_ in board.map.nearest(places_for(board, units[0]), board.home(side)):
            if going := stacking.with_room(board, units, hex_):
                message = f"no line enters {len(going)} of {name}, which go to {hex_}"
                board.warn(None, "17.2.1", message)
                appear(board, going, hex_)
                del units[: len(going)]
        if units:
            message = f"{len(units)} of {name} have nowhere to appear, and are lost"
            board.alert(None, "17.2.1", message)
            board.eliminate(units, "17.2.1", "homeless")
