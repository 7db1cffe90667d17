"""16.1 Neutrals and 16.3 collapse: what changes a nation's mind, and what follows when it does."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow.model.board import ELIMINATED, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Clashed, Collapsed, Joined, LeftInPeace, Roused, Wavering
from pbm.games.moscow.model.scenario import NEUTRAL, UNKNOWN
from pbm.games.moscow.rules import camouflage, victory
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import results, untried

WAVERING = "wavering"
"""The track that lists the nations whose second roll for reliability is still to come."""


def has_collapsed(board: Board, nation: str) -> bool:
    return board.position.tracks.get(f"fallen:{nation}") == "collapsed"


def check_capitals(board: Board) -> None:
    for nation, capital in board.ground.pact_capitals.items():
        is_occupied = board.position.at(capital) and board.enemies_at(
            capital, board.side_of(nation)
        )
        if is_occupied and f"fallen:{nation}" not in board.position.tracks:
            _lose_capital(board, nation)


def _lose_capital(board: Board, nation: str) -> None:
    match board.stance(nation):
        case "rebellion":
            return
        case "alliance":
            waiting = [*board.track(WAVERING, []), nation]
            changes = [events.track(f"fallen:{nation}", WAVERING), events.track(WAVERING, waiting)]
            board.emit(Wavering(nation=nation), "16.43", changes)
        case _:
            collapse(board, nation)


def collapse(board: Board, nation: str) -> None:
    change = events.track(f"fallen:{nation}", "collapsed")
    board.emit(Collapsed(nation=nation), "16.3", [change])
    units = [unit for unit in board.position.units.values() if board.nation(unit) == nation]
    board.eliminate([unit for unit in units if unit.place != ELIMINATED], "16.3", "collapse")
    hqs = {unit.place for unit in units if board.counter(unit).is_hq} & board.ground.land
    board.then(*board.special.after_collapse(board, sorted(hqs)))


def hand_over(board: Board, nation: str, side: str) -> list[events.Change]:
    units = board.position.units.values()
    return [events.side(unit.id, side) for unit in units if board.nation(unit) == nation]


def refuge_from(board: Board, side: str, nation: str) -> str:
    """16.12: the side that a nation joins when this one has wronged it."""
    against, friend = board.opposed(side), board.scenario.nations[nation].befriends
    return next((other for other in against if board.alliance(other) == friend), against[0])


def join_side(board: Board, nation: str, side: str, rule: str, cause: str) -> None:
    changes = [events.track(f"side:{nation}", side), *hand_over(board, nation, side)]
    if board.is_at_peace(side):  # 20.4
        changes += [events.mark(change[1], Mark.AT_PEACE) for change in changes[1:]]
    board.emit(Joined(nation=nation, side=side, cause=cause), rule, changes)
    places = {unit.place for unit in board.position.units.values()}
    for hex_ in sorted(places & board.ground.land):
        if board.has_fog and all(_camps(board, hex_, side)):
            # A letter must not turn over untried units, or `pbm check` would show them.
            board.then(Clash(hex=hex_, joined=side, case="16.42"))
        else:
            _part_enemies(board, hex_, side, "16.42")
    check_capitals(board)


def _camps(board: Board, hex_: str, joined: str) -> tuple[list[Unit], list[Unit]]:
    """The land units in a hex that are on the side that was joined, and those against it."""
    stack = board.land_at(hex_)
    against = [unit for unit in stack if unit.side in board.opposed(joined)]
    return [unit for unit in stack if unit.side == joined], against


def _part_enemies(board: Board, hex_: str, joined: str, rule: str) -> None:
    """Former allies who share a hex fight for it, as in an exchange."""
    air = [unit for unit in board.grounded_at(hex_) if unit.side != NEUTRAL]
    if rule == "16.42":
        board.eliminate([unit for unit in air if board.enemies_at(hex_, unit.side)], rule, "caught")
    if all(_camps(board, hex_, joined)):
        board.emit(Clashed(hex=hex_), rule)
        camouflage.show(board, board.land_at(hex_))
        untried.turn_up(board, board.land_at(hex_))
        results.exchange(board, *_camps(board, hex_, joined), "personnel", ())
    for side in sorted({unit.side for unit in board.land_at(hex_)} - {NEUTRAL}):
        victory.capture(board, side, hex_)
    air = [unit for unit in board.grounded_at(hex_) if unit.side != NEUTRAL]
    airbases.drive_off(board, [u for u in air if board.holder(hex_) != u.side], rule, "chased")


class Clash(Action[Board]):
    name = "clash"
    hex: str
    joined: str
    case: str

    def run(self, board: Board) -> None:
        _part_enemies(board, self.hex, self.joined, self.case)


def price_of_violation(board: Board, nation: str) -> str:
    country = listing(board.scenario.nations[nation].countries)
    return f"this violates the neutrality of {country}, which joins the enemy"


def violate(board: Board, side: str, nation: str, order: Order | None) -> None:
    """16.12, 16.42: the nation joins the other side at once."""
    board.alert(order, "16.12", price_of_violation(board, nation))
    join_side(board, nation, refuge_from(board, side, nation), "16.12", "violated")


def _provoke(board: Board, side: str, nation: str, order: Order | None) -> None:
    if board.is_neutral(nation):
        violate(board, side, nation, order)
    elif board.stance(nation) == "self-defense" and board.side_of(nation) != side:
        _rouse(board, nation)


def _rouse(board: Board, nation: str) -> None:
    """16.42: once it is attacked or invaded, its units go where they like."""
    if not board.is_roused(nation):
        board.emit(Roused(nation=nation), "16.42", [events.track(f"roused:{nation}", True)])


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
    return board.ground.has_way_round(airspace, base, hex_, reach)


def _lingering(board: Board, side: str, nation: str) -> list[str]:
    inside = board.ground.within(board.scenario.nations[nation].countries)
    return [unit.id for unit in board.units_of(side) if unit.place in inside]


def warn_of_lingering(board: Board, side: str) -> None:
    for nation in board.nations_being_left():
        if units := _lingering(board, side, nation):
            country = listing(board.scenario.nations[nation].countries)
            message = f"{country} joins the enemy if {listing(units)} should end this turn in it"
            board.alert(None, "16.42", f"{message}; air units leave only in the movement letter")


class EndOfGrace(Action[Board]):
    """16.42: Soviet units have had their one player-turn to leave a new neutral."""

    name = "end-of-grace"

    side: str

    def run(self, board: Board) -> None:
        for nation in board.nations_being_left():
            if _lingering(board, self.side, nation):
                violate(board, self.side, nation, None)
            else:
                change = events.track(f"side:{nation}", NEUTRAL)
                board.emit(LeftInPeace(nation=nation), "16.42", [change])
