"""The facts from which the templates make each form, and the kinds of order that it shows."""

from collections.abc import Iterable

from pbm.engine.orders import Order
from pbm.games.red_star.model import orders
from pbm.games.red_star.model.board import Board, Mark, Piece, Setting, foe, ids, in_order
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, entrenchment, helicopters, nuclear, stacking
from pbm.games.red_star.rules.combat import fire
from pbm.games.red_star.rules.combat.fire import Gunnery

Facts = dict[str, object]


def _codes(pieces: Iterable[Piece]) -> list[str]:
    return in_order(piece.code for piece in pieces)


def _by_model(pieces: Iterable[Piece]) -> dict[str, list[str]]:
    models: dict[str, list[str]] = {}
    for piece in pieces:
        models.setdefault(piece.counter.model, []).append(piece.code)
    return models


def _by_zone(board: Board, pieces: Iterable[Piece]) -> dict[str, dict[str, list[str]]]:
    zones: dict[str, list[Piece]] = {}
    for piece in pieces:
        says = (board.scenario.zones[zone].says for zone in arrivals.zones_for(board, piece))
        zones.setdefault(", or ".join(says), []).append(piece)
    return {says: _by_model(members) for says, members in zones.items()}


def setup(board: Board, side: str) -> Facts:
    scenario = board.scenario
    column = arrivals.singly(board, arrivals.waiting(board, side, "column"))
    flying = [] if scenario.helicopters_from else arrivals.waiting(board, side, "air")
    return {
        "zones": _by_zone(board, [*arrivals.waiting(board, side, "setup"), *column]),
        "column": scenario.column.get(side, 0),
        "helicopters": _by_model(flying),
        "gunships": scenario.gunships,
        "entrenched": side in scenario.entrenched,
        "hidden": board.is_hidden,
    }


def defensive(board: Board, side: str) -> Facts:
    gunnery, hexes = Gunnery(board, side), {piece.place for piece in board.troops(foe(side))}
    return {
        "chances": [
            {
                "hex": hex_,
                "targets": in_order(ids(board.at(hex_, foe(side)))),
                "fire": _codes(piece for piece in firers if not piece.counter.is_he),
                "bombard": _codes(piece for piece in firers if piece.counter.is_he),
            }
            for hex_, firers in gunnery.chances()
        ],
        "strikes": fire.strikes_left(board, side),
        "open_to_strikes": [h for h in sorted(hexes) if gunnery.can_strike(h)],
    }


def offensive(board: Board, side: str) -> Facts:
    will_call = helicopters.can_call_support(board, side)
    may_come = will_call or (side == US and helicopters.on_call(board))
    return defensive(board, side) | {
        "support": will_call,
        "helicopters": _by_model(board.helicopters(side)),
        "entering": _by_model(arrivals.waiting(board, side, "air") if may_come else ()),
        "edge": board.scenario.helicopters_from,
        "gunships": board.scenario.gunships,
        "drops": _by_model(helicopters.droppable(board, side)),
        "empties": _codes(helicopters.empties(board, side)),
        "resupply": board.scenario.resupply,
    }


def movement(board: Board, side: str) -> Facts:
    free = [p for p in board.troops(side) if p.is_free_to_move]
    movers: dict[str, list[tuple[str, int | None]]] = {}
    for piece in sorted(free, key=lambda piece: piece.place):
        allowance = piece.counter.move if piece.is_fit else None
        movers.setdefault(piece.place, []).append((piece.code, allowance))
    quota = arrivals.quota(board, side)
    column = arrivals.singly(board, arrivals.waiting(board, side, "column")) if quota else []
    return {
        "movers": movers,
        "entering": _by_zone(board, [*arrivals.waiting(board, side, "entry"), *column]),
        "quota": quota,
        "entrenched": _codes(p for p in board.troops(side) if Mark.ENTRENCHED in p.marks),
        "diggers": in_order(entrenchment.diggers(board, side)),
        "overstacked": stacking.overstacked(board, side),
    }


def orders_in_use(
    setting: Setting, side: str | None, kinds: list[type[Order]]
) -> list[type[Order]]:
    """Those that a side can ever give in a scenario. Without a side, those that either can."""
    is_setup = orders.Place in kinds and orders.Move not in kinds
    scenario, recruits = setting.scenario, setting.recruits.values()
    sides = [side] if side else [US, USSR]
    own = [recruit for recruit in recruits if recruit.force.side in sides]
    flying = {recruit.counter.kind for recruit in own if recruit.counter.is_helicopter}
    has_aircraft = any(recruit.force.arrives in ("air", "drop") for recruit in recruits)
    in_use: dict[type[Order], object] = {
        orders.Nuke: any(nuclear.is_armed(setting.options, each) for each in sides),
        orders.Support: US in sides and scenario.air == "called",
        orders.Resupply: US in sides and scenario.resupply,
        orders.Drop: any(recruit.force.arrives == "drop" for recruit in own),
        orders.Fly: flying,
        orders.Relocate: flying,
        orders.Observe: "observer" in flying,
        orders.Exit: USSR in sides and scenario.exit,
        orders.Entrench: not is_setup or any(each in scenario.entrenched for each in sides),
        orders.StandingFlak: USSR in sides and has_aircraft,
    }
    return [kind for kind in kinds if in_use.get(kind, True)]
