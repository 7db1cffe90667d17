"""Legal orders with a grave cost: war, a neutral turned enemy, or the certain loss of a unit.

They go by public facts alone. The order pad asks `of`, as a letter's check does.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.games.gulf import (
    allegiance,
    diplomacy,
    disruption,
    interdiction,
    naps,
    naval_transport,
    neutrals,
    odds,
    results,
    strengths,
)
from pbm.games.gulf.board import Board, Mark
from pbm.games.gulf.movement import March
from pbm.games.gulf.orders import (
    Airlift,
    Attack,
    Drop,
    Enter,
    Invade,
    Land,
    Move,
    Nukes,
    PlayCard,
    Ship,
    StandingMobilize,
    Strike,
    Support,
)
from pbm.games.gulf.scenario import PACT


class Alert(NamedTuple):
    rule: str
    message: str


def of(board: Board, side: str, order: Order) -> list[Alert]:
    """For an order that is about to be carried out. It changes nothing."""
    with suppress(IllegalOrderError):  # the order's own check will name the fault
        return list(_alerts(board, side, order))
    return []


def give(board: Board, side: str, orders: Iterable[Order]) -> None:
    for order in orders if board.advises and board.strict else ():
        for alert in of(board, side, order):
            board.alert(order, *alert)


def _alerts(board: Board, side: str, order: Order) -> Iterator[Alert]:
    match order:
        case PlayCard():
            yield from _of_card(board, side, order.card)
        case StandingMobilize() if side == PACT and board.since("mobilization:pact") is None:
            yield Alert(order.rule, "if NATO mobilizes, this starts the Third World War")
        case Invade() if side == PACT and order.nation.upper() in neutrals.invadable(board):
            name = board.scenario.nations[order.nation.upper()].name
            outcome = "may join NATO" if order.extent else "joins NATO"
            yield Alert(order.rule, f"this violates the neutrality of {name}, which {outcome}")
        case Strike():
            yield from _of_provocation(board, order.hex)
        case Attack():
            yield from _of_attack(board, side, order)
        case Move() | Enter() | Airlift() | Drop() | Ship() | Land():
            units = [board.own(side, name) for name in dict.fromkeys(order.units)]
            for unit in units:
                yield from _of_journey(board, unit, units, order)


def _of_card(board: Board, side: str, number: int) -> Iterator[Alert]:
    card, government = board.charts.cards.get(f"{side} {number}"), allegiance.IRG
    if card and card.does == "mobilize" and side == PACT:
        yield Alert(*diplomacy.WAR)
    if card and card.does == "invade" and not allegiance.committed(board, government):
        message = (
            "this invades neutral Iran, and the Islamic Republic joins your enemy, "
            "unless this turn's cards win it over or he invades first"
        )
        yield Alert(PlayCard.rule, message)


def _of_provocation(board: Board, hex_: str) -> Iterator[Alert]:
    if codes := interdiction.bystanders(board, hex_):
        forces = listing(board.scenario.nations[code].name for code in codes)
        message = f"this hits neutrals in {hex_}, and drives {forces} to your enemy's side"
        yield Alert(allegiance.RULE, message)


def _breaks(board: Board, unit: Unit, disruptions: int) -> bool:
    return disruption.level(unit) + disruptions >= board.counter(unit).proficiency


def _of_journey(
    board: Board,
    unit: Unit,
    party: Sequence[Unit],
    order: Move | Enter | Airlift | Drop | Ship | Land,
) -> Iterator[Alert]:
    toll = 0
    if isinstance(order, Ship) and naval_transport.is_evacuation(board, unit, party):
        toll = naval_transport.EVACUATION
        if _breaks(board, unit, toll):
            yield Alert(naval_transport.ASSAULT, f"the evacuation will eliminate {unit.id}")
            return
    if not (nuclear := [m["hex"] for m in interdiction.markers(board) if m["is_nuclear"]]):
        return
    if not isinstance(order, Move):
        path: Sequence[str] = (order.hex,)
    elif unit.place in board.map.hexes:
        path = March(board, unit).path_for(order.path, order.goal)
    else:
        return
    # Each blast inflicts one disruption at the least.
    if (blasts := [h for h in nuclear if h in path]) and _breaks(board, unit, toll + len(blasts)):
        message = f"{unit.id} cannot survive the nuclear strike marker in {listing(blasts)}"
        yield Alert(naps.RULE, message)


def _of_attack(board: Board, side: str, order: Attack) -> Iterator[Alert]:
    if any(clause.count for clause in of_type(Nukes, order.clauses)):
        yield from _of_provocation(board, order.hex)
        return  # its shells may better the odds, or leave no battle to fight
    attackers = [board.own(side, name) for name in dict.fromkeys(order.units)]
    defenders = board.enemies_at(order.hex, side)
    if not defenders or not all(_is_in_position(board, unit, order.hex) for unit in attackers):
        return
    bombers = (board.own(side, c.unit, air=True) for c in of_type(Support, order.clauses))
    air = sum(board.aircraft(unit).ratings["ground attack"].value for unit in bombers)
    best = max(strengths.add_up(board, attackers, defenders, air).level, odds.LOWEST)
    columns = map(board.charts.results.column, range(odds.LOWEST, min(best, odds.HIGHEST) + 1))
    effects = {odds.result_of(cell.value).attacker for column in columns for cell in column.cells}

    def is_doomed(unit: Unit) -> bool:
        tolls = (results.fewest(board, unit, defenders, e) for e in effects if not e.eliminates)
        return all(_breaks(board, unit, toll) for toll in tolls)

    if doomed := [unit.id for unit in attackers if is_doomed(unit)]:
        yield Alert(results.RULE, f"at these odds every roll eliminates {listing(doomed)}")


def _is_in_position(board: Board, unit: Unit, hex_: str) -> bool:
    return unit.place in board.map.neighbours[hex_] or unit.marks.get(Mark.LANDING) == hex_
