"""The facts for each letter's form, and the kinds of order that forms and cribs show."""

from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.gulf.model import orders
from pbm.games.gulf.model.board import Board, Mark, Setting, names
from pbm.games.gulf.model.charts import NUCLEAR_WEAPONS
from pbm.games.gulf.model.counters import MISSIONS
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import advantage, air_transport, impulses, movement, new_units, nuclear
from pbm.games.gulf.rules.air import missions, theaters
from pbm.games.gulf.rules.diplomacy import cards, neutrals

Facts = dict[str, object]


def diplomacy(board: Board, side: str) -> Facts:
    def listed(number: int) -> Facts:
        card = cards.card(board, side, number)
        return {
            "number": number,
            "title": card.title,
            "pulls": {marker: vars(pull) for marker, pull in cards.pulls(board, card).items()},
            "stand_in": card.stand_in,
            "why_not": cards.why_not(board, side, number),
        }

    return {
        "cards": list(map(listed, cards.playable(board, side))),
        "invadable": neutrals.invadable(board) if side == PACT else [],
        "hosts": neutrals.revealable(board, side),
        "is_war": bool(board.war_turn),
        "is_nuclear": nuclear.OPTION in board.options,
    }


def _aircraft(board: Board, unit: Unit) -> Facts:
    theater = unit.marks.get(Mark.PATROL, unit.place)
    ratings = [missions.rating(board, unit, mission, theater) for mission in MISSIONS]
    return {"id": unit.id, "ratings": ratings, "range": board.aircraft(unit).range}


def air(board: Board, side: str) -> Facts:
    def by_theater(units: list[Unit], mark: str) -> dict[str, list[Facts]]:
        found = {
            t: [_aircraft(board, u) for u in units if u.marks.get(mark, u.place) == t]
            for t in board.scenario.theaters
        }
        return {theater: listed for theater, listed in found.items() if listed}

    left = {kind: nuclear.left(board, side, kind) for kind in NUCLEAR_WEAPONS}
    patrols = {s: theaters.in_box(board, s, theaters.SUPERIORITY) for s in (PACT, NATO)}
    return {
        "available": by_theater(theaters.in_box(board, side, theaters.AVAILABLE), ""),
        "patrols": by_theater(patrols[side], Mark.PATROL),
        "enemy_patrols": by_theater(patrols[foe(side)], Mark.PATROL),
        "naps": {kind: n for kind, n in left.items() if n and nuclear.level(board)},
        "may_go_deep": board.war_turn > (side == NATO),
    }


def _stacks(board: Board, side: str) -> dict[str, list[tuple[str, int]]]:
    """By hex: the units that can operate, with their movement points."""
    stacks: dict[str, list[tuple[str, int]]] = {}
    for unit in sorted(impulses.operating(board, side), key=lambda unit: (unit.place, unit.id)):
        stacks.setdefault(unit.place, []).append((unit.id, movement.allowance(unit)))
    return stacks


def _arrivals(board: Board, side: str) -> list[Facts]:
    """The units that are due, grouped by the ways in which they can come."""
    gates: dict[tuple[tuple[str, ...], bool, bool], list[str]] = {}
    for unit in new_units.due(board, side):
        gate, places = new_units.gate_of(board, unit), tuple(new_units.entry_places(board, unit))
        gates.setdefault((places, gate.by_air, bool(gate.by_sea)), []).append(unit.id)
    return [
        {"units": units, "places": places, "by_air": by_air, "by_sea": by_sea}
        for (places, by_air, by_sea), units in gates.items()
    ]


def operations(board: Board, side: str) -> Facts:
    slot = impulses.now(board)
    ours = (u for u in board.position.units.values() if u.side == side and not board.is_air(u))
    return {
        **air(board, side),
        "title": slot.title,
        "stacks": _stacks(board, side),
        "arrivals": _arrivals(board, side),
        "guards": names(new_units.fallen_guards(board, side)),
        "lift": 0 if slot.number == impulses.RESERVE else air_transport.points_left(board, side),
        "mountain": names(unit for unit in ours if new_units.can_organize(board, unit)),
        "has_expedition": board.track(neutrals.LOAN, ["", ""])[1] == side,
    }


def out_of_use(setting: Setting, side: str | None) -> set[type[Order]]:
    options, scenario = setting.options, setting.scenario
    is_nuclear, nations = nuclear.OPTION in options, scenario.nations.values()
    reactions = {chit.does for nation in nations for chit in nation.chits}
    in_use: dict[type[Order], object] = {
        **dict.fromkeys(
            (orders.Restrain, orders.Nukes, orders.StandingNaps, orders.StandingRegroup),
            is_nuclear,
        ),
        **dict.fromkeys(
            (orders.PlayCard, orders.Discard, orders.Operate, orders.StandingMobilize),
            not scenario.prelude,
        ),
        **dict.fromkeys((orders.Exit, orders.Organize), side != NATO),
        orders.Invade: side != NATO and any(nation.is_invadable for nation in nations),
        orders.Reveal: side != PACT and "hosts-us" in reactions,
        orders.Expedition: "expedition" in reactions,
        orders.StandingDevastate: is_nuclear and scenario.strategic_strikes,
        orders.StandingReroll: advantage.OPTION in options,
    }
    return {kind for kind, is_used in in_use.items() if not is_used}
