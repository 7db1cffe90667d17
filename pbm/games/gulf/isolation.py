"""Isolation, and the Partisans who bear on it."""

from collections.abc import Iterable, Iterator

from pbm.engine.play import kept
from pbm.engine.position import Unit
from pbm.games.gulf import borders, sea_lanes, zones
from pbm.games.gulf.board import Board
from pbm.games.gulf.counters import Kind
from pbm.games.gulf.ground import HEIGHTS
from pbm.games.gulf.scenario import NATO, PACT, foe

SUSTAINED = "sustained"
"""The mark of a unit that came by air or by sea, with the clock until which it needs no line."""
HAVEN = "haven"
"""The mark of a unit that has not left the haven where it set up."""

_CONVOY = Kind("", "mechanized", frozenset(), 0)
_KURDISH_LANDS = {
    PACT: (NATO, ("Iraq", "Iran")),
    NATO: (PACT, ("Iraq", "Iran")),
    "both": (NATO, ()),
}
"""By who played Kurdistan first: whom the partisans fight, and where. Nowhere means everywhere."""


def _infested(board: Board, side: str) -> Iterator[tuple[frozenset[str], tuple[str, ...]]]:
    ground = board.ground
    for band in board.scenario.partisans:
        if band.against == side and (not band.after or board.since(f"joining:{band.after}")):
            yield ground.within(*band.countries), band.terrain
    against, countries = _KURDISH_LANDS.get(board.track("kurdistan"), ("", ()))
    if against == side:
        yield ground.having("kurdistan") & (ground.within(*countries) or ground.land), ()


@kept
def _cut(board: Board, side: str) -> frozenset[str]:
    """The hexes through which the side cannot trace."""
    terrain = board.ground.terrain_name
    wild = {
        hex_
        for hexes, kinds in _infested(board, side)
        for hex_ in hexes
        if (terrain(hex_) in kinds if kinds else terrain(hex_) != "clear")
    }
    threatened = (wild - zones.of_side(board, side).keys()) | zones.against(board, side).keys()
    return board.hexes_of(foe(side)).union(threatened - board.hexes_of(side))


@kept
def sources(board: Board, side: str) -> frozenset[str]:
    ground = board.ground
    edges = (
        ground.having(e.feature) & ground.within(*e.countries)
        for e in board.scenario.edges
        if e.side == side
    )
    passable = (
        hex_
        for edge in edges
        for hex_ in edge
        if side == PACT or ground.terrain_name(hex_) != HEIGHTS[0]
    )
    return sea_lanes.source_ports(board, side).union(passable)


def _sources_of(board: Board, unit: Unit) -> frozenset[str]:
    nation, ground = board.nation(unit), board.ground
    home = ground.within(nation.country)
    towns = home & board.cities() or home & ground.ports
    own = {
        "home-cities": towns,
        "home-only": towns,
        "major-cities": towns & ground.having("major-city"),
    }.get(nation.traces, frozenset())
    own = frozenset(town for town in own if board.holder(town) == unit.side)
    if nation.traces == "west-edge":
        own = home & ground.having("west-edge")
    return own if nation.traces == "home-only" else own | sources(board, unit.side)


def _ferries(board: Board, side: str, hex_: str) -> Iterable[str]:
    """Special Naval Rules: adjacent ports."""
    ports = board.ground.ports
    ends = (
        (port for port in (hex_, *board.map.neighbours[hex_]) if port in ports)
        if hex_ in ports
        else ()
    )
    held = [port for port in ends if board.holder(port) == side]
    return held if hex_ in held else ()


@kept
def _can_trace(
    board: Board, side: str, kind: Kind, start: str, ends: frozenset[str], closed: frozenset[str]
) -> bool:
    ground, cut, seen, queue = board.ground, _cut(board, side), {start}, [start]
    for here in queue:
        if here in ends:
            return True
        for there in (*ground.steps(kind, here), *_ferries(board, side, here)):
            is_wild = ground.is_wilderness(there) and kind.mobility != "airmobile"
            if not (there in seen or there in cut or there in closed or is_wild):
                seen.add(there)
                queue.append(there)
    return False


def is_isolated(board: Board, unit: Unit) -> bool:
    if (
        board.nation(unit).traces == "never"
        or HAVEN in unit.marks
        or unit.place not in board.map.hexes
    ):
        return False
    if unit.marks.get(SUSTAINED, -1) > board.clock:
        return False
    closed, kind = borders.closed_to(board, unit), board.counter(unit).kind
    return not _can_trace(board, unit.side, kind, unit.place, _sources_of(board, unit), closed)


def is_cut_off(board: Board, side: str, hex_: str) -> bool:
    """Locations: as for a mechanized unit."""
    neutral = board.ground.within(*sorted(board.neutral_countries()))
    return not _can_trace(board, side, _CONVOY, hex_, sources(board, side), neutral)
