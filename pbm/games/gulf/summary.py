"""The public facts that no unit shows, for each report's summary."""

from pbm.games.gulf import (
    advantage,
    allegiance,
    deep_strikes,
    interdiction,
    morale,
    naps,
    victory,
    weather,
)
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT


def of(board: Board) -> dict[str, object]:
    score = victory.points(board)
    return {
        "war_turn": board.war_turn,
        "points": str(score),
        "level": victory.level(board, score),
        "levels": board.charts.levels,
        "ends": board.charts.track_ends,
        "influence": {} if board.scenario.prelude else _uncommitted(board),
        "committed": {side: _committed(board, side) for side in (PACT, NATO)},
        "sides": {side: _nations(board, side) for side in (PACT, NATO, NEUTRAL)},
        "morale": {code: low for code in board.scenario.nations if (low := _morale(board, code))},
        "theaters": {theater: _theater(board, theater) for theater in board.scenario.theaters},
        "strikes": interdiction.markers(board),
        "nuclear": naps.level(board) if naps.OPTION in board.options else None,
        "advantage": advantage.holder(board),
    }


def _uncommitted(board: Board) -> dict[str, int]:
    """The box of each marker that is still on its track."""
    return {
        marker: board.track(f"influence:{marker}", start)
        for marker, start in board.charts.influence.items()
        if not allegiance.committed(board, marker)
    }


def _committed(board: Board, side: str) -> list[str]:
    return [m for m in board.charts.influence if allegiance.committed(board, m) == side]


def _nations(board: Board, side: str) -> list[str]:
    return [code for code in board.scenario.nations if board.side_of(code) == side]


def _morale(board: Board, code: str) -> str | None:
    return "surrendered" if morale.has_surrendered(board, code) else board.track(f"morale:{code}")


def _theater(board: Board, theater: str) -> dict[str, object]:
    craters = {s: deep_strikes.tally(board, deep_strikes.CRATERS, s, theater) for s in (PACT, NATO)}
    return {
        "weather": weather.in_theater(board, theater),
        "superiority": board.track(f"superiority:{theater}"),
        "craters": craters,
    }
