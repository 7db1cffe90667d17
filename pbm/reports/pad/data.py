"""Turns a game's `Offers` into the JSON that the pad's script reads."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from fractions import Fraction
from math import lcm
from typing import Any, Generic, TypeVar

from pbm.engine.events import Json, canonical
from pbm.engine.game import Game
from pbm.engine.offers import Offers, Shifts, Table, Target, UnitOrder
from pbm.engine.open_game import OpenGame
from pbm.engine.order_limits import Count, Limit
from pbm.engine.position import Position
from pbm.engine.steps import Phase
from pbm.engine.view import UnitView
from pbm.reports.map import Board, counters
from pbm.reports.map.art import Art
from pbm.reports.map.shapes import ROW, WIDTH
from pbm.reports.pad import choices

T = TypeVar("T")


class _Shelf(Generic[T]):
    """Stores each value once. Units that start together mostly reach the same hexes."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[str, int] = {}
        self._known: dict[int, int] = {}

    def put(self, value: T) -> int:
        number = self._numbers.setdefault(canonical(value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number

    def put_once(self, value: T) -> int:
        """For a large value that many share, and that outlives the shelf."""
        if id(value) not in self._known:
            self._known[id(value)] = self.put(value)
        return self._known[id(value)]


def gather(
    game: Game[Any], view: Position, values: Mapping[str, Any], board: Board, art: Art
) -> tuple[dict[str, Json], str]:
    """The data, and the SVG that defines each unit's face."""
    side, step = values["side"], game.next_step(view)
    play, offers = game.play(view.copy()), Offers()
    if isinstance(game, OpenGame):
        offers = game.offers_at_any_time(play)
    elif isinstance(step, Phase):
        offers = game.offers(play, side, step) or offers
    ordered = {unit_order.unit for unit_order in offers.unit_orders}
    ordered -= {spare.id for spare in offers.spares}
    limits = [*filter(None, [offers.traffic]), *filter(_can_bind, offers.limits)]
    listed = [unit for unit in values["units"].values() if unit.hex or unit.id in ordered]
    units, places, tables = [*listed, *offers.spares], _Shelf[Json](), _Shelf[Json]()
    sides = counters.in_paint_order(game.world.sides, values["units"].values())
    # The script writes the count on a force, since an order may split it.
    bare = (replace(unit, count=0, strengths="") if unit.count else unit for unit in units)
    dressed = enumerate(art.dressed(bare))
    faces = "".join(f'<g id="u{n}">{counters.face(unit, sides)}</g>' for n, unit in dressed)
    data = {
        "envelope": _envelope(values),
        "store": f"pbm {values['game']} {side} {values['letter'].letter} {values['fingerprint']}",
        "file": f"{values['game']}-{values['letter'].letter}-{side}.txt",
        "address": values.get("address", ""),
        "subject": f"{values['game']}: {game.world.title}",
        "side": side,
        "isOpen": game.world.is_open,
        "size": [board.width, board.height],
        "girth": game.world.map.girth * WIDTH,
        "pitch": [WIDTH, ROW],
        "isFlat": game.world.map.is_flat,
        "counter": counters.SIZE,
        "colours": {owner: counters.paint(owner, sides)[:2] for owner in values["stacks"]},
        "enemies": [other for other in game.world.sides if other != side],
        "hexes": dict(board.centres),
        "names": {number: h.name for number, h in game.world.map.hexes.items() if h.name},
        "units": [_unit(unit, sides, is_spare=n >= len(listed)) for n, unit in enumerate(units)],
        "unitOrders": [_unit_order(unit_order, places) for unit_order in offers.unit_orders],
        "targets": [_target(target, tables) for target in offers.targets],
        "shop": offers.shop and asdict(offers.shop),
        "typed": offers.typed,
        "picks": [asdict(pick) for pick in offers.picks],
        "movesFirst": offers.moves_first,
        "limits": [_limit(limit, places) for limit in limits],
        "answers": values["answers"],
        "trails": choices.trails(game, values),
        "switches": choices.switches(game, view, values),
        "wishes": choices.wishes(game, view, side) if isinstance(step, Phase) else [],
    }
    return {**data, "places": places.values, "tables": tables.values}, faces + art.definitions_for(
        faces
    )


def _envelope(values: Mapping[str, Any]) -> list[str]:
    lines = [
        f"game {values['game']}",
        f"side {values['side']}",
        *([] if values["world"].is_open else [f"letter {values['letter'].letter}"]),
    ]
    return [*lines, f"key {values['key']}"] if values["key"] else lines


def _unit(unit: UnitView, sides: Sequence[str], *, is_spare: bool) -> Json:
    ink = counters.paint(unit.side, sides).lettering
    force = {"count": unit.count, "label": unit.label, "ink": ink, "what": unit.kind}
    return {
        "id": unit.id,
        "side": unit.side,
        "hex": unit.hex,
        "place": unit.place,
        "what": f"{unit.model or unit.kind} {unit.strengths}".strip(),
        "notes": ", ".join(unit.notes),
        "spare": is_spare,
        **(force if unit.count else {}),
    }


def _unit_order(unit_order: UnitOrder, places: _Shelf[Json]) -> Json:
    reach = {
        "places": places.put(" ".join(unit_order.places)),
        "via": places.put(dict(unit_order.via)),
    }
    alerts = [[alert.message, places.put(" ".join(alert.only))] for alert in unit_order.alerts]
    route = unit_order.route and {
        **vars(unit_order.route),
        "network": places.put_once(unit_order.route.network),
    }
    fields = {**vars(unit_order), **reach, "alerts": alerts, "route": route}
    return {name: value for name, value in fields.items() if value or name in (*reach, "line")}


def _can_bind(limit: Limit) -> bool:
    counts_something = any(count.amounts for count in limit.counts)
    return all(count.amounts for count in limit.when) and bool(counts_something or limit.least)


def _limit(limit: Limit, shelf: _Shelf[Json]) -> Json:
    def packed(count: Count) -> Json:
        places = None if count.places is None else shelf.put(" ".join(sorted(count.places)))
        return [count.verbs, shelf.put(count.amounts), places, count.is_standing]

    counts = {"counts": list(map(packed, limit.counts)), "when": list(map(packed, limit.when))}
    return {**vars(limit), **counts, "rooms": shelf.put(limit.rooms)}


def _target(target: Target, tables: _Shelf[Json]) -> Json:
    """Strengths are whole numbers of 1/`scale`, so that the script's sums are exact."""
    figures = [target.boost.strength] if target.boost else []
    for sum_ in target.sums:
        figures += [*sum_.attackers.values(), *(defense for _, defense in sum_.defenses)]
    scale = lcm(*(figure.denominator for figure in figures))

    def whole(pairs: Sequence[tuple[str, Fraction]]) -> list[Json]:
        return [[name, int(figure * scale)] for name, figure in pairs]

    return {
        **vars(target),
        "scale": scale,
        "sums": [
            {"attackers": whole(list(s.attackers.items())), "defenses": whole(s.defenses)}
            for s in target.sums
        ],
        "verb": target.line.split()[0],
        "table": target.table and tables.put(_table(target.table)),
        "shifts": target.shifts and _shifts(target.shifts),
        "alerts": [asdict(alert) for alert in target.alerts],
        "clauses": [asdict(clause) for clause in target.clauses],
        "boost": target.boost
        and {**vars(target.boost), "strength": int(target.boost.strength * scale)},
    }


def _shifts(shifts: Shifts) -> Json:
    bands = [[least.numerator, least.denominator, by] for least, by in shifts.bands]
    return {**vars(shifts), "bands": bands}


def _table(table: Table) -> Json:
    return [
        {
            "difference" if table.by_difference else "odds": [odds.numerator, odds.denominator],
            "label": column.label,
            "cells": [[cell.value, cell.source == "stand-in"] for cell in column.cells],
        }
        for odds, column in table.columns
    ]
