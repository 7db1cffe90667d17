"""The countries, and other ground, that a unit may not enter."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.gulf import rivalry
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import NATO, PACT, SOVIET, US

IRAN, SAUDI = "Iran", "SA"
EXPEDITION = "expedition"
"""The mark of an Iraqi unit that has been lent to a side; true once it has reached Iran."""
AREAS = "theaters"


@dataclass(frozen=True)
class Ban:
    hexes: frozenset[str]
    rule: str
    reason: str
    yields: bool = False
    """A retreat with no other route may break it."""


def _neutrals(board: Board, unit: Unit) -> Iterator[Ban]:
    ground, closed = board.ground, set(board.neutral_countries())
    if not unit.marks.get(EXPEDITION):
        closed.discard(board.nation(unit).country)
    if board.code(unit) == US:
        closed -= set(board.track("hosts", ()))
    hexes = ground.within(*sorted(closed))
    passage = ground.within(*board.track("passage", ())) & ground.having("arctic")
    yield Ban(hexes - passage if unit.side == PACT else hexes, "Neutrals", "it is neutral")
    if unit.side == PACT:
        yield Ban(
            ground.within(*board.track("passage", ())) - passage,
            "Invasion",
            "you sought only Arctic passage",
        )


def _diplomacy(board: Board, unit: Unit) -> Iterator[Ban]:
    ground, code = board.ground, board.code(unit)
    if code in (US, SOVIET) and board.since(f"invade:{unit.side}") is None:
        yield Ban(ground.within(IRAN), "Diplomacy Phase", "you have not played Invade/Intervene")
    if unit.side == NATO and not board.war_turn:
        soviet_union = ground.within(board.scenario.nations[SOVIET].country)
        yield Ban(soviet_union, "Pre-war Turns", "the war has not begun")
    if code == SAUDI and unit.side == NATO and not board.since("us-in-iran"):
        yield Ban(
            abroad(board, unit),
            "Nations and Factions",
            "US units were not in Iran last turn",
            yields=True,
        )


def abroad(board: Board, unit: Unit) -> frozenset[str]:
    home = board.nation(unit).country
    return board.ground.within(*sorted(set(board.scenario.government) - {home}))


def bans(board: Board, unit: Unit) -> Iterator[Ban]:
    ground, counter = board.ground, board.counter(unit)
    yield from _neutrals(board, unit)
    yield from _diplomacy(board, unit)
    if "T" in counter.letters:
        yield Ban(abroad(board, unit), "Territorial Reservists", "territorials stay at home")
    if board.nation(unit).stays_home:
        yield Ban(abroad(board, unit), "Nations and Factions", "its nation's units stay at home")
    if rivals := rivalry.countries_of_rivals(board, unit) - {ground.country.get(unit.place)}:
        yield Ban(ground.within(*sorted(rivals)), "Rivalry", "it is a rival's", yields=True)
    if AREAS in board.options and counter.area:
        others = (
            t.feature
            for name, t in board.scenario.theaters.items()
            if name not in board.scenario.areas[counter.area]
        )
        yield Ban(
            ground.having(*others), "Restrictions on Operations", f"it belongs to {counter.area}"
        )
    fresh = (
        city
        for city in ground.cities - board.cities()
        if board.track(f"devastated:{city}") == board.turn - 1
    )
    yield Ban(frozenset(fresh), "Strategic Nuclear Exchange", "it has just been devastated")


def closed_to(board: Board, unit: Unit, *, retreating: bool = False) -> frozenset[str]:
    return board.ground.union(
        *(ban.hexes for ban in bans(board, unit) if not (retreating and ban.yields))
    )


def check_may_enter(board: Board, unit: Unit, hex_: str) -> None:
    for ban in bans(board, unit):
        if hex_ in ban.hexes:
            where = board.ground.country.get(hex_, "the sea")
            message = f"{unit.id} may not enter {hex_}, in {where}: {ban.reason}"
            raise IllegalOrderError(ban.rule, message, "choose another hex")
