"""Isolation, the Partisans who bear on it, and the Regrouping that it prevents."""

from collections.abc import Iterator

from pbm.engine import events, standing
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, disruptions_of, names
from pbm.games.gulf.model.counters import Kind
from pbm.games.gulf.model.orders import StandingRegroup
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import borders, impulses, nuclear, stacking, zones
from pbm.wargame.supply import can_trace

Hexes = frozenset[str]

_CONVOY = Kind("", "mechanized", frozenset(), 0)
_KURDISH_LANDS = {
    PACT: (NATO, ("Iraq", "Iran")),
    NATO: (PACT, ("Iraq", "Iran")),
    "both": (NATO, ()),
}
"""By who played Kurdistan first: whom the partisans fight, and where. Nowhere means everywhere."""


def _hideouts(board: Board, region: Hexes, kinds: tuple[str, ...] = ()) -> Iterator[str]:
    terrain = board.ground.terrain_name
    return (h for h in region if (terrain(h) in kinds if kinds else terrain(h) != "clear"))


def _infested(board: Board, side: str) -> Iterator[str]:
    ground = board.ground
    for band in board.scenario.partisans:
        if band.against == side and (not band.after or board.since(f"joining:{band.after}")):
            yield from _hideouts(board, ground.within(*band.countries), band.terrain)
    against, countries = _KURDISH_LANDS.get(board.track("kurdistan"), ("", ()))
    if against == side:
        lands = ground.within(*countries) if countries else ground.land
        yield from _hideouts(board, ground.having("kurdistan") & lands)


@cached
def _cut(board: Board, side: str) -> Hexes:
    """The hexes through which the side cannot trace."""
    unguarded = set(_infested(board, side)) - zones.of_side(board, side).keys()
    threatened = unguarded | zones.against(board, side).keys()
    far_out = (hex_ for hex_ in board.ground.open_sea if borders.is_too_far_out(board, side, hex_))
    return board.hexes_of(foe(side)).union(threatened - board.hexes_of(side), far_out)


def _edge_hexes(board: Board, side: str) -> Iterator[str]:
    ground = board.ground
    for edge in (edge for edge in board.scenario.edges if edge.side == side):
        hexes = ground.having(edge.feature) & ground.within(*edge.countries)
        yield from (h for h in hexes if side == PACT or ground.terrain_name(h) != "mountain")


@cached
def sources(board: Board, side: str) -> Hexes:
    return borders.source_ports(board, side).union(_edge_hexes(board, side))


def _home_sources(board: Board, unit: Unit) -> Hexes:
    nation, ground = board.nation(unit), board.ground
    home = ground.within(nation.country)
    match nation.traces:
        case "west-edge":
            return home & ground.having("west-edge")
        case "major-cities":
            towns = home & board.cities() & ground.having("major-city")
        case "home-cities" | "home-only":
            towns = home & (board.cities() if home & ground.cities else ground.ports)
        case _:
            return frozenset()
    return frozenset(town for town in towns if board.holder(town) == unit.side)


def _sources_of(board: Board, unit: Unit) -> Hexes:
    own = _home_sources(board, unit)
    return own if board.nation(unit).traces == "home-only" else own | sources(board, unit.side)


def _ferries(board: Board, side: str, hex_: str) -> list[str]:
    """Special Naval Rules: adjacent ports."""

    def is_our_port(place: str) -> bool:
        return place in board.ground.ports and board.holder(place) == side

    return list(filter(is_our_port, board.map.neighbours[hex_])) if is_our_port(hex_) else []


@cached
def _can_trace(board: Board, side: str, kind: Kind, start: str, ends: Hexes, closed: Hexes) -> bool:
    ground, cut, flies = board.ground, _cut(board, side), kind.mobility == "airmobile"

    def onward(here: str) -> Iterator[str]:
        ways = (*ground.steps(kind, here), *_ferries(board, side, here))
        free = (there for there in ways if there not in cut and there not in closed)
        return (there for there in free if flies or not ground.is_wilderness(there))

    return can_trace(start, ends, onward)


def _needs_no_line(board: Board, unit: Unit) -> bool:
    if board.nation(unit).traces == "never" or unit.place not in board.map.hexes:
        return True
    is_sustained = unit.marks.get(Mark.SUSTAINED, -1) > board.clock
    return is_sustained or Mark.HAVEN in unit.marks or Mark.LANDING in unit.marks


def is_isolated(board: Board, unit: Unit) -> bool:
    if _needs_no_line(board, unit):
        return False
    closed, kind = borders.closed_to(board, unit), board.counter(unit).kind
    return not _can_trace(board, unit.side, kind, unit.place, _sources_of(board, unit), closed)


def is_cut_off(board: Board, side: str, hex_: str) -> bool:
    """Locations: as for a mechanized unit."""
    neutral = board.ground.within(*sorted(board.neutral_countries()))
    return not _can_trace(board, side, _CONVOY, hex_, sources(board, side), neutral)


PACT_SCAR = 1
"""The disruption that a Pact unit never sheds."""
AFTER_AN_EXCHANGE = 2
"""Units in a theater, in a phase."""
_ENDS_OF_FIRST_IMPULSES = (2, 6)


def _is_rested(board: Board, unit: Unit) -> bool:
    is_first = impulses.now(board).number in _ENDS_OF_FIRST_IMPULSES
    return Mark.BUSY not in unit.marks and (is_first or not board.nation(unit).is_limited)


def _is_safe(board: Board, unit: Unit) -> bool:
    if unit.place in board.ruins() or stacking.is_unwelcome(board, unit):
        return False
    return not zones.is_in_contact(board, unit) and not is_isolated(board, unit)


def can_regroup(board: Board, unit: Unit) -> bool:
    least = PACT_SCAR if unit.side == PACT else 0
    return disruptions_of(unit) > least and _is_rested(board, unit) and _is_safe(board, unit)


def _rationed(board: Board, side: str, able: list[Unit]) -> Iterator[Unit]:
    """Those that a standing order names, and then the most disrupted."""
    orders = standing.of_kind(board, side, StandingRegroup)
    first = [name for order in orders for name in order.units]

    def claim(unit: Unit) -> tuple[int, int, str]:
        return [*first, unit.id].index(unit.id), -disruptions_of(unit), unit.id

    for theater in board.scenario.theaters:
        present = (unit for unit in able if board.ground.theater[unit.place] == theater)
        yield from sorted(present, key=claim)[:AFTER_AN_EXCHANGE]


def regroup(board: Board, side: str) -> None:
    units = [unit for unit in board.troops(side) if can_regroup(board, unit)]
    if nuclear.has_gone_strategic(board):
        units = list(_rationed(board, side, units))
    if changes := [events.mark(u.id, Mark.DISRUPTED, disruptions_of(u) - 1 or None) for u in units]:
        board.emit(told.Regrouped(units=names(units)), "Regrouping", changes)
