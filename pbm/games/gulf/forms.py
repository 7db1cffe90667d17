"""The facts from which the templates make each letter's form, and each report's summary."""

from pbm.engine.position import Unit
from pbm.games.gulf import (
    advantage,
    air_transport,
    allegiance,
    chits,
    deep_strikes,
    impulses,
    interdiction,
    morale,
    movement,
    naps,
    neutrals,
    new_units,
    sorties,
    theaters,
    victory,
    weather,
)
from pbm.games.gulf import diplomacy as cards
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.charts import NAPS
from pbm.games.gulf.counters import MISSIONS
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT, foe

Facts = dict[str, object]


def hosts(board: Board, side: str) -> list[str]:
    """The nations whose pro-US chit NATO has seen, and not yet shown."""
    secrets = (
        (code, chits.known_to(board, side, code))
        for code, nation in board.scenario.nations.items()
        if nation.chits and side == NATO and not board.track(f"chit:{code}")
    )
    return [code for code, chit in secrets if chit and chit.does == "hosts-us"]


def diplomacy(board: Board, side: str) -> Facts:
    def listed(number: int) -> Facts:
        card = cards.card(board, side, number)
        pulls = {
            m: vars(pull)
            for m, pull in card.influence.items()
            if cards.is_open_to_influence(board, m)
        }
        return {
            "number": number,
            "title": card.title,
            "pulls": pulls,
            "stand_in": card.stand_in,
            "why_not": cards.why_not(board, side, number),
        }

    return {
        "cards": list(map(listed, cards.playable(board, side))),
        "invadable": neutrals.invadable(board) if side == PACT else [],
        "hosts": hosts(board, side),
        "is_war": bool(board.war_turn),
        "is_nuclear": naps.OPTION in board.options,
    }


def _aircraft(board: Board, unit: Unit) -> Facts:
    ratings = [
        sorties.rating(board, unit, mission, unit.marks.get(theaters.PATROL, unit.place))
        for mission in MISSIONS
    ]
    return {"id": unit.id, "ratings": ratings, "range": board.aircraft(unit).range}


def air(board: Board, side: str) -> Facts:
    def by_theater(units: list[Unit], mark: str) -> dict[str, list[Facts]]:
        found = {
            t: [_aircraft(board, u) for u in units if u.marks.get(mark, u.place) == t]
            for t in board.scenario.theaters
        }
        return {theater: listed for theater, listed in found.items() if listed}

    patrols = {s: theaters.in_box(board, s, theaters.SUPERIORITY) for s in (PACT, NATO)}
    return {
        "available": by_theater(theaters.in_box(board, side, theaters.AVAILABLE), ""),
        "patrols": by_theater(patrols[side], theaters.PATROL),
        "enemy_patrols": by_theater(patrols[foe(side)], theaters.PATROL),
        "naps": {
            kind: n for kind in NAPS if naps.level(board) and (n := naps.left(board, side, kind))
        },
        "may_go_deep": board.war_turn > (side == NATO),
    }


def operating(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.troops(side) if not impulses.why_idle(board, unit)]


def arriving(board: Board, side: str) -> list[Unit]:
    return [*new_units.due(board, side), *new_units.fallen_guards(board, side)]


def operations(board: Board, side: str) -> Facts:
    stacks: dict[str, list[tuple[str, int]]] = {}
    for unit in sorted(operating(board, side), key=lambda unit: (unit.place, unit.id)):
        stacks.setdefault(unit.place, []).append((unit.id, movement.allowance(board, unit)))
    gates: dict[tuple[tuple[str, ...], bool, bool], list[str]] = {}
    fallen = new_units.fallen_guards(board, side)
    for unit in new_units.due(board, side):
        gate = new_units.gate_of(board, unit)
        gates.setdefault(
            (tuple(new_units.entry_places(board, unit)), gate.by_air, bool(gate.by_sea)), []
        ).append(unit.id)
    ours = (u for u in board.position.units.values() if u.side == side and not board.is_air(u))
    return {
        **air(board, side),
        "title": impulses.now(board).title,
        "stacks": stacks,
        "arrivals": [
            {"units": u, "places": p, "by_air": a, "by_sea": s} for (p, a, s), u in gates.items()
        ],
        "guards": names(fallen),
        "lift": air_transport.points_left(board, side)
        if impulses.now(board).number != impulses.RESERVE
        else 0,
        "mountain": names(unit for unit in ours if new_units.can_organize(board, unit)),
        "has_expedition": board.track(neutrals.LOAN, ["", ""])[1] == side,
    }


def summary(board: Board) -> Facts:
    nations, score = board.scenario.nations, victory.points(board)
    markers = {
        m: board.track(f"influence:{m}", start) for m, start in board.charts.influence.items()
    }
    return {
        "war_turn": board.war_turn,
        "points": str(score),
        "level": victory.level(board, score),
        "levels": board.charts.levels,
        "ends": board.charts.track_ends,
        "influence": {
            m: box
            for m, box in markers.items()
            if not allegiance.committed(board, m) and not board.scenario.prelude
        },
        "committed": {
            s: [m for m in markers if allegiance.committed(board, m) == s] for s in (PACT, NATO)
        },
        "sides": {
            s: [code for code in nations if board.side_of(code) == s] for s in (PACT, NATO, NEUTRAL)
        },
        "morale": {
            code: state
            for code in nations
            if (
                state := "surrendered"
                if morale.has_surrendered(board, code)
                else board.track(f"morale:{code}")
            )
        },
        "theaters": {
            theater: {
                "weather": weather.in_theater(board, theater),
                "superiority": board.track(f"superiority:{theater}"),
                "craters": {
                    s: deep_strikes.tally(board, deep_strikes.CRATERS, s, theater)
                    for s in (PACT, NATO)
                },
            }
            for theater in board.scenario.theaters
        },
        "strikes": interdiction.markers(board),
        "nuclear": naps.level(board) if naps.OPTION in board.options else None,
        "advantage": advantage.holder(board),
    }
