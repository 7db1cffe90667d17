"""Advice on legal orders: alerts of a grave cost, and warnings of lines that can never apply.

Alerts go by public facts alone. The order pad asks `alerts_for`, as a letter's check does.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing, of_type
from pbm.engine.position import Unit
from pbm.games.gulf.model import charts, orders
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.charts import result_of
from pbm.games.gulf.model.scenario import PACT
from pbm.games.gulf.rules import naval_transport, nuclear
from pbm.games.gulf.rules.air import interdiction, theaters
from pbm.games.gulf.rules.combat import results, retreats
from pbm.games.gulf.rules.diplomacy import cards, nations, neutrals
from pbm.games.gulf.rules.movement import March

_Journey = orders.Move | orders.Enter | orders.Airlift | orders.Drop | orders.Ship | orders.Land


class Alert(NamedTuple):
    rule: str
    message: str


def alerts_for(board: Board, side: str, order: Order) -> list[Alert]:
    """For an order that is about to be carried out. It changes nothing."""
    with suppress(IllegalOrderError):  # the order's own check will name the fault
        return list(_alerts(board, side, order))
    return []


def give_alerts(board: Board, side: str, letter: Iterable[Order]) -> None:
    for order in letter if board.advises and board.strict else ():
        for alert in alerts_for(board, side, order):
            board.alert(order, *alert)


def _alerts(board: Board, side: str, order: Order) -> Iterator[Alert]:
    match order:
        case orders.PlayCard():
            yield from _of_card(board, side, order.card)
        case orders.StandingMobilize() if side == PACT and board.since("mobilization:pact") is None:
            yield Alert(order.rule, "if NATO mobilizes, this starts the Third World War")
        case orders.Invade() if side == PACT and order.nation.upper() in neutrals.invadable(board):
            name = board.scenario.nations[order.nation.upper()].name
            outcome = "may join NATO" if order.extent else "joins NATO"
            yield Alert(order.rule, f"this violates the neutrality of {name}, which {outcome}")
        case orders.Strike():
            yield from _of_provocation(board, order.hex)
        case orders.Attack():
            yield from _of_odds(board, side, order)
        case _ if isinstance(order, _Journey):
            units = [board.own(side, name) for name in dict.fromkeys(order.units)]
            for unit in units:
                yield from _of_journey(board, unit, units, order)


def _of_card(board: Board, side: str, number: int) -> Iterator[Alert]:
    card, government = board.charts.cards.get(f"{side} {number}"), nations.IRG
    if card and card.does == "mobilize" and side == PACT:
        yield Alert(*cards.WAR)
    if card and card.does == "invade" and not nations.committed(board, government):
        message = (
            "this invades neutral Iran, and the Islamic Republic joins your enemy, "
            "unless this turn's cards win it over or he invades first"
        )
        yield Alert(orders.PlayCard.rule, message)


def _of_provocation(board: Board, hex_: str) -> Iterator[Alert]:
    if codes := interdiction.bystanders(board, hex_):
        forces = listing(board.scenario.nations[code].name for code in codes)
        message = f"this hits neutrals in {hex_}, and drives {forces} to your enemy's side"
        yield Alert(nations.RULE, message)


def _of_journey(
    board: Board, unit: Unit, party: Sequence[Unit], order: _Journey
) -> Iterator[Alert]:
    toll = 0
    if isinstance(order, orders.Ship) and naval_transport.is_evacuation(board, unit, party):
        toll = naval_transport.EVACUATION
        if board.would_break(unit, toll):
            yield Alert(naval_transport.ASSAULT, f"the evacuation will eliminate {unit.id}")
            return
    if not (bombed := [m["hex"] for m in interdiction.markers(board) if m["is_nuclear"]]):
        return
    if not isinstance(order, orders.Move):
        path: Sequence[str] = (order.hex,)
    elif unit.place in board.map.hexes:
        path = March(board, unit).path_for(order.path, order.goal)
    else:
        return
    # Each blast inflicts one disruption at the least.
    if (blasts := [h for h in bombed if h in path]) and board.would_break(unit, toll + len(blasts)):
        message = f"{unit.id} cannot survive the nuclear strike marker in {listing(blasts)}"
        yield Alert(nuclear.RULE, message)


def _of_odds(board: Board, side: str, order: orders.Attack) -> Iterator[Alert]:
    if any(clause.count for clause in of_type(orders.Nukes, order.clauses)):
        yield from _of_provocation(board, order.hex)
        return  # its shells may better the odds, or leave no battle to fight
    attackers = [board.own(side, name) for name in dict.fromkeys(order.units)]
    defenders = board.enemies_at(order.hex, side)
    if not defenders or not all(_is_in_position(board, unit, order.hex) for unit in attackers):
        return
    bombers = (board.own(side, c.unit, air=True) for c in of_type(orders.Support, order.clauses))
    air = sum(board.aircraft(unit).ratings["ground attack"].value for unit in bombers)
    best = max(results.add_up(board, attackers, defenders, air).level, charts.LOWEST_ODDS)
    levels = range(charts.LOWEST_ODDS, min(best, charts.HIGHEST_ODDS) + 1)
    columns = map(board.charts.results.column, levels)
    effects = {result_of(cell.value).attacker for column in columns for cell in column.cells}

    def is_doomed(unit: Unit) -> bool:
        survivable = (effect for effect in effects if not effect.eliminates)
        tolls = (results.fewest_disruptions(board, unit, defenders, e) for e in survivable)
        return all(board.would_break(unit, toll) for toll in tolls)

    if doomed := [unit.id for unit in attackers if is_doomed(unit)]:
        yield Alert(results.RULE, f"at these odds every roll eliminates {listing(doomed)}")


def _is_in_position(board: Board, unit: Unit, hex_: str) -> bool:
    return unit.place in board.map.neighbours[hex_] or unit.marks.get(Mark.LANDING) == hex_


_MISSIONS = {orders.StandingSupport: "ground attack", orders.StandingIntercept: "superiority"}


def _hindrance(board: Board, unit: Unit, order: orders.Attack, goal: str) -> str:
    """What keeps an attacker from the goal of its advance, whatever the dice."""
    target = order.hex
    if Mark.LANDING in unit.marks:
        return "a unit that lands stays on its beach" if goal != target else ""
    if not retreats.can_advance(board, unit, unit.place, target):
        return f"it cannot enter {target}"
    if goal == target:
        return ""
    if retreats.stops_advance(board, unit.place, target):
        return f"the terrain stops it in {target}"
    if goal == unit.place or not retreats.can_advance(board, unit, target, goal):
        return f"it cannot go on there from {target}"
    return f"one attacker must stay in {target}" if set(order.units) == {unit.id} else ""


def warn_of_attack(board: Board, order: orders.Attack, attackers: Sequence[Unit]) -> None:
    for clause in of_type(orders.Advance, order.clauses):
        goal = clause.hex or order.hex
        for unit in (unit for unit in attackers if unit.id in clause.units):
            if why := _hindrance(board, unit, order, goal):
                board.warn(clause, clause.rule, f"{unit.id} can never reach {goal}: {why}")
    _warn_of_losses(board, order, attackers)


def _warn_of_losses(board: Board, order: orders.Attack, attackers: Sequence[Unit]) -> None:
    clauses = of_type(orders.Lose, order.clauses)
    spared = [unit for unit in attackers if all(unit.id not in c.units for c in clauses)]
    offered = sum(board.counter(unit).attack for unit in attackers if unit not in spared)
    owed = sum(board.counter(u).defense for u in board.enemies_at(order.hex, attackers[0].side))
    if clauses and spared and offered < owed:
        message = f"these units cannot cover an exchange with all the defenders, which costs {owed}"
        board.warn(clauses[0], orders.Lose.rule, message, "list more")


def warn_of_transfers(board: Board, letter: Sequence[orders.Transfer]) -> None:
    """`board` is a dry run, on which the letter's missions have been given."""
    for order in letter:
        for unit in (u for u in map(board.unit, order.units) if Mark.BOUND in u.marks):
            is_busy = Mark.TASKED in unit.marks or theaters.box(unit) == theaters.SUPERIORITY
            if is_busy and not theaters.flies_on(board, unit):
                message = f"{unit.id} lacks the range to transfer after its mission, and will stay"
                board.warn(order, order.rule, message, "give it one or the other")


def warn_of_standing(board: Board, order: Standing) -> None:
    if isinstance(order, orders.StandingSupport | orders.StandingIntercept):
        mission = _MISSIONS[type(order)]
        for name in order.units:
            if not board.aircraft(board.unit(name)).ratings[mission].value:
                board.warn(order, order.rule, f"{name} has no {mission} rating, and will never go")
    if isinstance(order, orders.StandingDevastate):
        for hex_ in (hex_ for hex_ in order.hexes if hex_ not in board.cities()):
            board.warn(order, order.rule, f"{hex_} is not a city, and will never be hit")
    if isinstance(order, orders.StandingSupport | orders.StandingNaps):
        hexes = order.hexes if isinstance(order, orders.StandingSupport) else (order.hex,)
        for hex_ in (hex_ for hex_ in hexes if hex_ and hex_ not in board.ground.land):
            board.warn(order, order.rule, f"{hex_} is sea, and will never be defended")
