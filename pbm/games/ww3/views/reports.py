"""The facts for reports and maps: the roster, the summary, the scores and the traces."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pbm.engine.events import Event
from pbm.engine.position import Unit
from pbm.engine.view import Marker, Symbol, Trace, UnitView
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import LOST, TRACK, Board, label, label_counts
from pbm.games.ww3.model.counters import LAND, SUBS, Mark
from pbm.games.ww3.model.scenario import EAST, NEUTRAL, WEST
from pbm.games.ww3.rules import naval_supply, neutrals, pipelines, production, supply, victory
from pbm.games.ww3.rules.naval_combat import escorted_area
from pbm.wargame.victory import losses
from pbm.wargame.views import Ways, markers_for, route

_SYMBOLS: dict[str, Symbol] = {
    LAND: "mechanized",
    counters.SD: "infantry",
    counters.SUPPLY: "supply",
    counters.PORT: "port",
    counters.ICBM: "missile",
    counters.SAC: "bomber",
    counters.SURF_A: "carrier",
    counters.SURF_B: "ship",
    **dict.fromkeys(SUBS, "submarine"),
    counters.CD: "coastal-defense",
    counters.ASW: "patrol-plane",
    counters.AMPH: "amphibious",
    counters.MS: "merchant",
}
_MARKERS = (Marker("U", "unsupplied"), Marker("E", "escorting"))
_COLOURS: dict[str, Literal["red", "blue"]] = {EAST: "red", WEST: "blue"}


def roster(board: Board) -> list[UnitView]:
    """The Production Track is in the summary."""
    units = (unit for unit in board.position.units.values() if unit.place != TRACK)
    return [_view(board, name, force) for name, force in forces.grouped(units).items()]


def _view(board: Board, name: str, units: Sequence[Unit]) -> UnitView:
    first, count, face = units[0], len(units), counters.face(units[0])
    attack, defense = board.charts.attack.get(face, 0), board.charts.defense.get(face, 0)
    strengths = f"{count} x {attack}-{defense}" if attack or defense else str(count)
    if face in counters.TROOPS:
        attack, defense = int(face == LAND), 1
    notes = tuple(dict.fromkeys(note for unit in units for note in _notes(board, unit)))
    return UnitView(
        id=name,
        side=first.side,
        nation=counters.nation(first),
        kind=counters.TITLES[face],
        hex=first.place if first.place in board.map.hexes else None,
        place=first.place,
        attack=attack * count,
        defense=defense * count,
        strengths=strengths,
        notes=notes,
        markers=markers_for(notes, _MARKERS),
        symbol=_SYMBOLS[counters.kind(first)],
        force=_COLOURS.get(first.side),
        is_reduced=Mark.DEPLETED in first.marks,
        count=count,
        label=label(first),
    )


def _notes(board: Board, unit: Unit) -> Iterator[str]:
    if unit.place not in board.map.hexes:
        return
    is_unsupplied = counters.kind(unit) == LAND and not supply.is_supplied(board, unit)
    if is_unsupplied or Mark.ADRIFT in unit.marks:
        yield "unsupplied"
    if escorted_area(board, unit):
        yield "escorting"
    if counters.kind(unit) in SUBS and Mark.MODE in unit.marks:
        yield naval_supply.mode(unit)


def summary(board: Board) -> dict[str, object]:
    nations, has_land_stage = board.scenario.nations, board.scenario.has_land_stage
    return {
        "season": board.season,
        "standing": victory.standing(board),
        "neutrals": [n.name for code, n in nations.items() if board.side_of(code) == NEUTRAL],
        "joined": {side: _joined(board, side) for side in board.sides},
        "cut_off": sorted(pipelines.cut_off_countries(board)) if has_land_stage else [],
        "damage": _damage(board),
        "ports": board.track("ports", []),
        "captured": {side: _captured(board, side) for side in board.sides},
        **(_economy(board) if board.scenario.has_production else {}),
    }


def _joined(board: Board, side: str) -> list[str]:
    tracks = board.position.tracks
    nations = (name.removeprefix("joined:") for name in tracks if name.startswith("joined:"))
    return [neutrals.title(board, nation) for nation in nations if board.side_of(nation) == side]


def _damage(board: Board) -> list[list[str]]:
    """Each hex, and whether it is struck or ruined."""
    tracks = (name for name in board.position.tracks if name.startswith(("struck:", "ruined:")))
    return sorted(name.split(":")[::-1] for name in tracks)


def _captured(board: Board, side: str) -> list[str]:
    prizes = sorted(board.ground.industry | board.ground.ports)
    return [hex_ for hex_ in prizes if board.holder(hex_) == side != board.owner(hex_)]


def _economy(board: Board) -> dict[str, object]:
    working = {side: production.working_industry(board, side) for side in board.sides}
    return {
        "industry": {side: str(sum(output.values())) for side, output in working.items()},
        "oil": {name: short for name, short in production.oil_shortfalls(board).items() if short},
        "track": {side: _production_track(board, side) for side in board.sides},
    }


def _production_track(board: Board, side: str) -> dict[int, list[str]]:
    """17.2.2: it is open to all."""
    turns: dict[int, list[Unit]] = {}
    for unit in board.at(TRACK, side):
        turns.setdefault(unit.marks[Mark.READY], []).append(unit)
    return {t: [f"{n} {name}" for n, name in label_counts(turns[t])] for t in sorted(turns)}


def leaders(board: Board) -> list[str]:
    return list(filter(None, [victory.winner(board)]))


def scores(board: Board) -> dict[str, dict[str, int]]:
    return {
        "losses": losses(board, board.sides, LOST),
        "industry": {side: len(production.working_industry(board, side)) for side in board.sides},
    }


_TRACE_WAYS: Ways = {
    "retreated": "retreat",
    "put-to-sea": "retreat",
    "flew": "flight",
    "sailed": "voyage",
    "assaulted": "voyage",
    "ship": "voyage",
}


def traces(board: Board, told: Sequence[Event]) -> Iterator[Trace]:
    traces = (trace for event in told for trace in _of_event(event))
    return (trace for trace in traces if set(trace.hexes) <= board.map.hexes.keys())


def _of_event(event: Event) -> Iterator[Trace]:
    facts = event.facts
    match event.kind:
        case "moved":
            yield route(event, facts["side"], _TRACE_WAYS)
        case "battle" | "sea-fight":
            for hex_ in facts.get("hexes") or [facts["hex"]]:
                for start in facts["starts"]:
                    yield Trace("attack", facts["side"], tuple(dict.fromkeys((start, hex_))))
        case "transit-attack" | "nuked" | "bombed":
            yield Trace("attack", facts["side"], (facts["hex"],))
        case "depleted":
            yield Trace("loss", facts["side"], (facts["hex"],))
        case "eliminated" if facts["cause"] != "expended":
            count = sum(number for number, _ in facts["units"])
            yield from [Trace("elimination", facts["side"], (facts["hex"],))] * count
