"""16.1 Neutrals, and the borders whose crossing changes a nation's mind."""

from collections.abc import Collection, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import allegiance
from pbm.games.moscow.board import Board
from pbm.games.moscow.event_kinds import LeftInPeace, Roused
from pbm.games.moscow.scenario import NEUTRAL, UNKNOWN


def price_of_violation(board: Board, nation: str) -> str:
    country = listing(board.scenario.nations[nation].countries)
    return f"this violates the neutrality of {country}, which joins the enemy"


def violate(board: Board, side: str, nation: str, order: Order | None) -> None:
    """16.12, 16.42: the nation joins the other side at once."""
    board.alert(order, "16.12", price_of_violation(board, nation))
    refuge = allegiance.refuge_from(board, side, nation)
    allegiance.join(board, nation, refuge, "16.12", "violated")


def _provoke(board: Board, side: str, nation: str, order: Order | None) -> None:
    if board.is_neutral(nation):
        violate(board, side, nation, order)
    elif board.stance(nation) == "self-defense" and board.side_of(nation) != side:
        _rouse(board, nation)


def _rouse(board: Board, nation: str) -> None:
    """16.42: once it is attacked or invaded, its units go where they like."""
    if not board.is_roused(nation):
        board.tell(Roused(nation=nation), "16.42", [events.track(f"roused:{nation}", True)])


def crossed(board: Board, trail: Sequence[str]) -> list[str]:
    """The nations whose borders lie between the first place of a trail and its last."""
    countries = (board.ground.country.get(place, "") for place in trail)
    entered = (there for here, there in pairwise(countries) if there and there != here)
    return [n for country in entered if (n := board.scenario.nation_of_country[country]) != UNKNOWN]


def cross(board: Board, side: str, trail: Sequence[str], order: Order | None) -> None:
    for nation in crossed(board, trail):
        _provoke(board, side, nation, order)


def struck(board: Board, side: str, hex_: str) -> list[str]:
    """The nations that suffer when a side attacks a hex, or flies to it."""
    if hex_ not in board.ground.land:
        return []
    host = board.scenario.nation_of_country[board.ground.country[hex_]]
    nations = dict.fromkeys([host, *map(board.nation, board.targets_at(hex_, side))])
    return [nation for nation in nations if nation != UNKNOWN]


def strike(board: Board, side: str, hex_: str, order: Order | None) -> None:
    for nation in struck(board, side, hex_):
        _provoke(board, side, nation, order)


def overflown(board: Board, base: str, hex_: str, reach: int) -> list[str]:
    """16.12: a flight crosses only the neutrals that its range does not let it go round."""
    neutral = board.neutral_countries() - {board.ground.country.get(hex_)}
    if can_fly_round(board, base, hex_, reach, neutral):
        return []
    avoided: set[str] = set()
    for country in sorted(neutral):
        if can_fly_round(board, base, hex_, reach, {*avoided, country}):
            avoided.add(country)
    return [board.scenario.nation_of_country[country] for country in sorted(neutral - avoided)]


def fly_over(board: Board, side: str, base: str, hex_: str, reach: int, order: Order) -> None:
    for nation in overflown(board, base, hex_, reach):
        violate(board, side, nation, order)


def check_airspace(board: Board, unit: Unit, hex_: str, reach: int) -> None:
    """22.6: no unit enters Afghanistan, even in the air."""
    if not can_fly_round(board, unit.place, hex_, reach, closed := board.special.closed_airspace):
        message = f"{unit.id} could reach {hex_} only over {listing(closed)}"
        raise IllegalOrderError("22.6", message, "leave it out")


def can_fly_round(board: Board, base: str, hex_: str, reach: int, closed: Collection[str]) -> bool:
    if base not in board.map.hexes or not (airspace := board.ground.airspace(closed)):
        return True
    if hex_ in airspace or base == hex_:
        return base == hex_
    left, neighbours = board.map.distances_to(hex_), board.map.neighbours
    flown, frontier = {base: 0}, [(left(base), 0, base)]
    while frontier:  # nearest the target first, since any way within range will do
        _, length, here = heappop(frontier)
        for there in (t for t in neighbours[here] if t not in airspace):
            if length + 1 < flown.get(there, reach + 1) and length + 1 + left(there) <= reach:
                if there == hex_:
                    return True
                flown[there] = length + 1
                heappush(frontier, (left(there), length + 1, there))
    return False


def _lingering(board: Board, side: str, nation: str) -> list[str]:
    inside = board.ground.within(board.scenario.nations[nation].countries)
    return [unit.id for unit in board.units_of(side) if unit.place in inside]


def warn_of_lingering(board: Board, side: str) -> None:
    for nation in board.nations_being_left():
        if units := _lingering(board, side, nation):
            country = listing(board.scenario.nations[nation].countries)
            message = f"{country} joins the enemy if {listing(units)} should end this turn in it"
            board.alert(None, "16.42", f"{message}; air units leave only in the movement letter")


def end_grace(board: Board, side: str) -> None:
    """16.42: Soviet units have had their one player-turn to leave a new neutral."""
    for nation in board.nations_being_left():
        if _lingering(board, side, nation):
            violate(board, side, nation, None)
        else:
            change = events.track(f"side:{nation}", NEUTRAL)
            board.tell(LeftInPeace(nation=nation), "16.42", [change])
