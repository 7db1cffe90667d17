"""Zones of Control."""

from collections.abc import Mapping

from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.gulf.model.board import HEIGHTS, Board, Mark
from pbm.games.gulf.model.scenario import NATO, SOVIET, US, foe
from pbm.games.gulf.rules import weather
from pbm.wargame.zones import covered

STANDARD, AIRMOBILE = "standard ZOC", "airmobile ZOC"
DIVISION = 3
"""Stacking points, at least."""
OPENING_MOVE = "opening-move"
"""The track that is set during the Pact's first movement phase of the war."""


def kind_of(board: Board, unit: Unit) -> str:
    counter = board.counter(unit)
    flies = counter.is_airmobile or (counter.nation == US and counter.points >= DIVISION)
    return AIRMOBILE if flies and weather.at(board, unit.place) != weather.SEVERE else STANDARD


def _closed_to_nato(board: Board) -> tuple[str, ...]:
    """The countries into which its zones do not yet reach."""
    if board.track(OPENING_MOVE):
        return board.scenario.pact_homelands
    return () if board.war_turn else (board.scenario.nations[SOVIET].country,)


def _stops_at_the_border(board: Board, unit: Unit, hex_: str) -> bool:
    here, there = board.ground.country[unit.place], board.ground.country.get(hex_)
    if there is None or here == there:
        return False
    if unit.side == NATO and there in _closed_to_nato(board):
        return True
    return not board.neutral_countries().isdisjoint((here, there))


def _reaches(board: Board, unit: Unit, hex_: str) -> bool:
    """For a standard zone."""
    ground, counter = board.ground, board.counter(unit)
    if ground.is_across_water(unit.place, hex_):
        return False
    if ground.terrain_name(hex_) in HEIGHTS:
        return counter.can("mountain", "ski")
    return not ground.is_wilderness(hex_) or counter.can("light", "mountain", "ski", "overland")


def zone_of(board: Board, unit: Unit) -> list[str]:
    if Mark.LANDING in unit.marks or unit.place not in board.ground.land:
        return []
    is_airmobile = kind_of(board, unit) == AIRMOBILE
    return [
        hex_
        for hex_ in board.map.neighbours[unit.place]
        if not _stops_at_the_border(board, unit, hex_)
        if is_airmobile or _reaches(board, unit, hex_)
    ]


@cached
def of_side(board: Board, side: str) -> Mapping[str, str]:
    """Each hex that the side's zones cover, with the stronger kind."""
    zones: dict[str, str] = {}
    for kind in (STANDARD, AIRMOBILE):
        units = (unit for unit in board.troops(side) if kind_of(board, unit) == kind)
        zones |= dict.fromkeys(covered(units, lambda unit: zone_of(board, unit)), kind)
    return zones


def against(board: Board, side: str) -> Mapping[str, str]:
    return of_side(board, foe(side))


def is_in_contact(board: Board, unit: Unit) -> bool:
    return unit.place in against(board, unit.side)
