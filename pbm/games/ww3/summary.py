"""The public facts that no unit shows, for each report's summary."""

from pbm.games.ww3 import (
    industry,
    neutrals,
    pipelines,
    victory,
)
from pbm.games.ww3.board import TRACK, Board, label
from pbm.games.ww3.kinds import Mark
from pbm.games.ww3.scenario import NEUTRAL


def of(board: Board) -> dict[str, object]:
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
    return {
        "industry": {s: str(sum(industry.working(board, s).values())) for s in board.sides},
        "oil": {name: short for name, short in industry.oil_shortfalls(board).items() if short},
        "track": {side: _production_track(board, side) for side in board.sides},
    }


def _production_track(board: Board, side: str) -> dict[int, list[str]]:
    """17.2.2: it is open to all."""
    turns: dict[int, list[str]] = {}
    for unit in board.at(TRACK, side):
        turns.setdefault(unit.marks[Mark.READY], []).append(label(unit))
    return {
        t: [f"{due.count(n)} {n}" for n in sorted(set(due))] for t, due in sorted(turns.items())
    }
