"""17.1.2 to 17.1.8, 17.2.1 and 19.3 Where and when the units that have been built appear."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.ww3 import control, forces, kinds, neutrals, stacking, supply, waters, zones
from pbm.games.ww3.board import DUE, STOCK, TRACK, Board, told
from pbm.games.ww3.control import YARD
from pbm.games.ww3.kinds import ASW, CD, PORT, SD, SUPPLY, TROOPS
from pbm.games.ww3.orders import Enter

READY = "ready"
"""The mark of a unit on the Production Track, with the turn on which it appears."""
TURNS_UNTIL_CHINESE_PORTS = 5  # 17.1.6


def come_due(board: Board) -> None:
    """As the Reinforcement Phase begins."""
    for unit in board.position.at(TRACK):
        if unit.marks[READY] <= board.turn:
            place = unit.marks.get(YARD) or (
                STOCK if kinds.kind(unit) == PORT else DUE
            )  # 17.3.2, 19.3.3
            changes = [events.mark(unit.id, mark, None) for mark in (READY, YARD)]
            board.emit("step", "17.2.1", changes)
            if place in board.map.hexes and place in waters.blocked(board, unit.side):
                place = DUE
            if place in board.map.hexes:
                appear(board, [board.unit(unit.id)], place)
            else:
                board.emit("step", "17.2.1", [events.place(unit.id, place)])
    tracks = board.position.tracks
    for name in sorted(
        n for n in tracks if n.startswith("ruined:") and 0 < tracks[n] <= board.turn
    ):
        board.emit("restored", "23.3.3", [events.track(name, None)], hex=name.partition(":")[2])


def yards(board: Board, side: str) -> frozenset[str]:
    """17.1.4 to 17.1.6, 19.1.2: the ports at which a side's ships appear."""
    nations, works = board.scenario.nations, frozenset(supply.sources(board, side))
    leader = board.scenario.blocs[side].nations[0]
    if own := nations[leader].yards:
        works = frozenset(hex_ for hex_ in works if board.owner(hex_) != side).union(own)
    if leader != neutrals.CHINA and board.side_of(neutrals.CHINA) == side:
        china = nations[neutrals.CHINA]
        works -= board.ground.within(*china.countries)
        if neutrals.turns_at_war(board, neutrals.CHINA) >= TURNS_UNTIL_CHINESE_PORTS:
            works = works.union(china.yards)
    return works & board.ports(side)


def places_for(board: Board, unit: Unit) -> list[str]:
    side, kind, nation, ground = unit.side, kinds.kind(unit), board.nation(unit), board.ground
    held = frozenset(hex_ for hex_ in ground.land if board.holder(hex_) == side)
    held -= waters.blocked(board, side)
    if kind in (CD, ASW, PORT):  # 17.1.7, 17.1.8, 5.5.5
        coast = held & ground.coast - (board.ports(side) if kind == PORT else set())
        return sorted(coast & supply.network(board, side) if kind == CD else coast)
    home = ground.within(*nation.countries)
    if kind not in (*TROOPS, SUPPLY):
        ports = (
            home & board.ports(side) if kinds.nation(unit) == neutrals.INDIA else yards(board, side)
        )
        return sorted(held & ports - zones.enemy_zones(board, side))  # 11.1, 17.1.4
    places = frozenset(supply.sources(board, side))  # 9.2.3
    if kind != SUPPLY:  # 17.1.2; 11.1, 11.2
        places = (
            places & ground.within(*nation.builds_in) if nation.builds_in and kind != SD else home
        )
    return sorted(held & places - zones.unopposed_zones(board, side))


def appear(board: Board, units: Sequence[Unit], hex_: str) -> None:
    changes = [events.place(unit.id, hex_) for unit in units]
    board.emit("appeared", "17.2.1", changes, side=units[0].side, units=told(units), hex=hex_)
    if kinds.of(units, *TROOPS):
        control.occupy(board, units[0].side, hex_)


def open_port(board: Board, unit: Unit, hex_: str) -> None:
    """From now on it belongs to the hex, and can be captured."""
    change = events.track("ports", sorted({*board.position.tracks.get("ports", ()), hex_}))
    board.emit("port-opened", "19.3.3", [change, events.remove(unit.id)], side=unit.side, hex=hex_)


def waiting(board: Board, side: str) -> list[Unit]:
    return [*board.at(DUE, side), *board.at(STOCK, side)]


def enter(board: Board, side: str, order: Enter) -> None:
    def check(unit: Unit) -> None:
        if unit.place not in (DUE, STOCK):
            raise IllegalOrderError("17.2.1", f"{forces.name_of(unit)} is not due", "see your form")
        if order.hex not in (places := places_for(board, unit)):
            way_out = (
                f"it can appear at {some_of(places)}" if places else "it has nowhere to appear"
            )
            raise IllegalOrderError(
                "17.1.2", f"{forces.name_of(unit)} cannot appear at {order.hex}", way_out
            )

    units = stacking.fitting(
        board, forces.pick(board, side, order.units, check), order.hex
    )  # 17.1.3
    for port in kinds.of(units, PORT)[:1]:
        open_port(board, port, order.hex)
    if others := [unit for unit in units if kinds.kind(unit) != PORT]:
        appear(board, others, order.hex)


def place_the_rest(board: Board, side: str) -> None:
    """17.2.1, 19.3.2: a unit that cannot appear on its turn is lost."""
    for name, units in forces.grouped(board.at(DUE, side)).items():
        places = board.ground.nearest(places_for(board, units[0]), board.home(side))
        for hex_ in places:
            room = (
                max(stacking.room(board, side, hex_), 0) if kinds.of(units, *TROOPS) else len(units)
            )
            if going := units[:room]:
                board.warn(
                    None, "17.2.1", f"no line enters {len(going)} of {name}, which go to {hex_}"
                )
                appear(board, going, hex_)
                del units[:room]
        if units:
            board.warn(
                None, "17.2.1", f"{len(units)} of {name} have nowhere to appear, and are lost"
            )
            board.eliminate(units, "17.2.1", "homeless")
