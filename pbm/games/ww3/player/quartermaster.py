"""How a simulated player sets up, and what he builds."""

from pbm.engine import events
from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    forces,
    industry,
    kinds,
    production,
    reinforcements,
    setup,
    stacking,
    supply,
)
from pbm.games.ww3.board import LOST, POOL, Board
from pbm.games.ww3.kinds import AMPH, LAND, MS, NAVAL, PORT, TROOPS
from pbm.games.ww3.orders import Build, Enter, Place, Rebuild, Refit, Restore
from pbm.games.ww3.player.general import FAR, distances
from pbm.games.ww3.scenario import WEST

_TASTES = {LAND: 12, AMPH: 2, MS: 1}
"""How much likelier than anything else each is to be built."""


def _spread_out(
    board: Board, units: list[Unit], places: list[str], away: dict[str, int], chance: Chance
) -> list[tuple[tuple[str, ...], str]]:
    """A few at a time, forward but in supply. It moves them on `board`."""
    side, kind, found = units[0].side, kinds.kind(units[0]), []
    supplied, lines = supply.network(board, side), board.scenario.pipelines.values()
    areas = {area for line in lines for area in line.areas}

    def dislike(hex_: str) -> float:
        if kind == MS:
            return len(board.at(hex_, side, MS)) + FAR * (hex_ not in areas) + chance.random()
        lure = 6 * (hex_ in board.ground.industry) + 12 * bool(
            board.at(hex_, side, AMPH if kind == LAND else LAND)
        )
        return (
            min(away.get(hex_, FAR), 12) - lure + FAR * (hex_ not in supplied) + 6 * chance.random()
        )

    while units and (
        free := [h for h in places if kind not in TROOPS or stacking.room(board, side, h) > 0]
    ):
        hex_ = min(free, key=dislike)
        most = (
            min(chance.choice((2, 3, 4)), stacking.room(board, side, hex_)) if kind in TROOPS else 2
        )
        party, units = units[:most], units[most:]
        found.append((forces.names(party), hex_))
        board.emit("step", "", [events.place(unit.id, hex_) for unit in party])
    return found


def set_up(board: Board, side: str, chance: Chance) -> list[Order]:
    away, orders = distances(board, side), list[Order]()
    groups = forces.grouped(board.at(POOL, side)).values()
    for units in sorted(
        groups, key=lambda units: (kinds.kind(units[0]) != MS, kinds.kind(units[0]) != AMPH)
    ):
        if kinds.kind(units[0]) != PORT:
            placings = _spread_out(board, units, setup.places_for(board, units[0]), away, chance)
            orders += [Place(units=names, hex=hex_) for names, hex_ in placings]
    return orders


def _entries(board: Board, side: str, chance: Chance) -> list[Order]:
    away, orders = distances(board, side), list[Order]()
    for name, units in forces.grouped(reinforcements.waiting(board, side)).items():
        places = reinforcements.places_for(board, units[0])
        if kinds.kind(units[0]) == PORT:
            beaches = [
                h
                for h in places
                if board.at(h, side, LAND) and h not in supply.network(board, side)
            ]
            orders += [Enter(units=(f"1x{name}",), hex=hex_) for hex_ in beaches[: len(units)]]
        elif chance.random() < 0.9:
            orders += [
                Enter(units=n, hex=h) for n, h in _spread_out(board, units, places, away, chance)
            ]
    return orders


def plan(board: Board, side: str, chance: Chance) -> list[Order]:
    orders = _entries(board.scratch(), side, chance)
    if not board.scenario.has_production:
        return orders
    prices, options = board.charts.prices, list[tuple[Order, int]]()
    for unit in board.on_map(side, *NAVAL):
        if forces.passes(lambda u: production.check_can_refit(board, u), unit):
            options.append(
                (Refit(units=forces.names([unit])), prices[kinds.kind(unit), "refit"].points)
            )
    ruins = (
        h for h in sorted(board.ground.industry) if board.position.tracks.get(f"ruined:{h}") == 0
    )
    options += [
        (Restore(hex=h), prices[production.INDUSTRY, "rebuild"].points)
        for h in ruins
        if board.holds(side, h)
    ]
    lost = [
        u
        for u in board.at(LOST, side)
        if forces.passes(lambda u: production.check_can_rebuild(board, u), u)
    ]
    chance.shuffle(lost)
    lost = [u for u in lost if kinds.kind(u) in (LAND, MS) or chance.random() < 0.1][:8]
    options += [
        (Rebuild(units=forces.names([u])), prices[kinds.kind(u), "rebuild"].points) for u in lost
    ]
    offered = production.catalogue(board, side)
    tastes = _TASTES if side == WEST else {LAND: 30}
    menu = [
        what
        for what in offered
        for _ in range(tastes.get(what.partition("-")[2] or LAND, 0) * 3 + 1)
    ]
    options += [
        (Build(count=1, what=(what := chance.choice(menu)).lower()), offered[what].points)
        for _ in range(12)
    ]
    left = industry.points(board, side)
    for order, cost in options:
        if cost <= left:
            left -= cost
            orders.append(order)
    return orders
