"""Where a side may go: the countries that are closed to a unit, and the open Naval Zones."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT, SOVIET, US, Zone, foe
from pbm.games.gulf.rules import stacking

IRAN, SAUDI = "Iran", "SA"
AREAS = "theaters"


@dataclass(frozen=True)
class Ban:
    hexes: frozenset[str]
    rule: str
    reason: str
    bars_attack: bool = False
    """It also forbids an attack from outside."""
    yields: bool = False
    """A retreat with no other route may break it."""
    is_fatal: bool = False
    """A unit that has no retreat but to break it is lost."""


def _abroad(board: Board, unit: Unit) -> frozenset[str]:
    home = board.nation(unit).country
    return board.ground.within(*sorted(set(board.scenario.government) - {home}))


def _neutrals(board: Board, unit: Unit) -> Iterator[Ban]:
    ground, closed = board.ground, set(board.neutral_countries())
    if not unit.marks.get(Mark.EXPEDITION):
        closed.discard(board.nation(unit).country)
    if board.code(unit) == US:
        closed -= set(board.track("hosts", ()))
    violated = ground.within(*board.track("passage", ()) if unit.side == PACT else ())
    passage = violated & ground.having("arctic")
    neutral = ground.within(*sorted(closed))
    yield Ban(neutral - passage, "Neutrals", "it is neutral", bars_attack=True)
    yield Ban(violated - passage, "Invasion", "you sought only Arctic passage", bars_attack=True)


def _diplomacy(board: Board, unit: Unit) -> Iterator[Ban]:
    ground, code = board.ground, board.code(unit)
    if code in (US, SOVIET) and board.since(f"invade:{unit.side}") is None:
        reason = "you have not played Invade/Intervene"
        yield Ban(ground.within(IRAN), "Diplomacy Phase", reason, bars_attack=True)
    if unit.side == NATO and not board.war_turn:
        soviet_union = ground.within(board.scenario.nations[SOVIET].country)
        yield Ban(soviet_union, "Pre-war Turns", "the war has not begun", bars_attack=True)
    if code == SAUDI and unit.side == NATO and not board.since("us-in-iran"):
        reason = "US units were not in Iran last turn"
        yield Ban(_abroad(board, unit), "Nations and Factions", reason, yields=True)


def _home_ties(board: Board, unit: Unit) -> Iterator[Ban]:
    if board.counter(unit).is_territorial:
        yield Ban(_abroad(board, unit), "Territorial Reservists", "territorials stay at home")
    if board.nation(unit).stays_home:
        reason = "its nation's units stay at home"
        yield Ban(_abroad(board, unit), "Nations and Factions", reason, is_fatal=True)


def rival_ban(board: Board, countries: frozenset[str]) -> Ban:
    return Ban(board.ground.within(*sorted(countries)), "Rivalry", "it is a rival's", yields=True)


def _other_areas(board: Board, unit: Unit) -> Iterator[Ban]:
    if AREAS in board.options and (area := board.counter(unit).area):
        ours, theaters = board.scenario.areas[area], board.scenario.theaters
        hexes = board.ground.having(*(t.feature for n, t in theaters.items() if n not in ours))
        yield Ban(hexes, "Restrictions on Operations", f"it belongs to {area}", bars_attack=True)


def _fresh_ruins(board: Board) -> Ban:
    cities = (c for c in board.ruins() if board.track(f"devastated:{c}") == board.turn - 1)
    return Ban(frozenset(cities), "Strategic Nuclear Exchange", "it has just been devastated")


def bans(board: Board, unit: Unit) -> Iterator[Ban]:
    yield from _neutrals(board, unit)
    yield from _diplomacy(board, unit)
    yield from _home_ties(board, unit)
    # One that has retreated into a rival's country may stay there.
    here = board.ground.country.get(unit.place)
    yield rival_ban(board, stacking.countries_of_rivals(board, unit) - {here})
    yield from _other_areas(board, unit)
    yield _fresh_ruins(board)


def closed_to(board: Board, unit: Unit) -> frozenset[str]:
    return board.ground.union(*(ban.hexes for ban in bans(board, unit)))


def check_ban(board: Board, unit: Unit, hex_: str, ban: Ban) -> None:
    if hex_ in ban.hexes:
        where = board.ground.country.get(hex_, "the sea")
        message = f"{unit.id} may not enter {hex_}, in {where}: {ban.reason}"
        raise IllegalOrderError(ban.rule, message, "choose another hex")


def check_may_enter(board: Board, unit: Unit, hex_: str) -> None:
    for ban in bans(board, unit):
        check_ban(board, unit, hex_, ban)


def is_too_far_out(board: Board, side: str, hex_: str) -> bool:
    """Airmobile units hug the coast, unless their side has air superiority."""
    ground = board.ground
    return hex_ in ground.open_sea and board.track(f"superiority:{ground.theater[hex_]}") != side


def _holds_all(board: Board, side: str, towns: tuple[str, ...]) -> bool:
    return all(board.holder(board.ground.find(town)) == side for town in towns)


def _is_open(board: Board, zone: Zone) -> bool:
    is_denied = zone.denied_by and _holds_all(board, foe(zone.side), zone.denied_by)
    return _holds_all(board, zone.side, zone.needs) and not is_denied


@cached
def _open_zones(board: Board, side: str) -> list[Zone]:
    return [zone for zone in board.scenario.zones if zone.side == side and _is_open(board, zone)]


def sea_at(board: Board, side: str, hex_: str) -> str | None:
    zones = (zone for zone in _open_zones(board, side) if hex_ in board.ground.having(zone.feature))
    return next((zone.group for zone in zones), None)


def is_friendly(board: Board, side: str, hex_: str) -> bool:
    """A pro-US neutral's ports and airfields serve NATO."""
    is_host = side == NATO and board.ground.country[hex_] in board.track("hosts", ())
    return board.holder(hex_) == side or (is_host and board.holder(hex_) == NEUTRAL)


def was_friendly_all_impulse(board: Board, side: str, hex_: str) -> bool:
    return is_friendly(board, side, hex_) and not board.fell_this_impulse(hex_)


def source_ports(board: Board, side: str) -> frozenset[str]:
    features = (zone.feature for zone in _open_zones(board, side) if zone.is_source)
    ports = board.ground.ports & board.ground.having(*features)
    return frozenset(port for port in ports if is_friendly(board, side, port))
