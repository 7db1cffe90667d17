"""The public facts that no unit shows, for each report's summary."""

from pbm.games.moscow import (
    collapse,
    replacements,
    supply,
    warheads,
    weather,
)
from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import NEUTRAL


def of(board: Board) -> dict[str, object]:
    """Nothing, for a scenario that the capitals decide."""
    if board.scenario.is_for_capitals:
        return {}
    nuclear = board.sides if warheads.OPTION in board.options else ()
    return {
        **board.special.standing(board),
        **_weather(board),
        "at_peace": [side for side in board.sides if board.is_at_peace(side)],
        "replacements": {
            side: [[*pool, left] for pool, left in pools.items()]
            for side in board.sides
            if (pools := replacements.points(board, side))
        },
        "warheads": {side: warheads.points_left(board, side) for side in nuclear},
        "favoured": {s: units for s in board.sides if (units := supply.favoured(board, s))},
        "nations": _nations(board),
    }


def _weather(board: Board) -> dict[str, object]:
    if not (board.charts.weather and board.turn):
        return {}
    now = weather.forecast(board)
    return {"weather": now, "areas": {f"weather-{a}": ", ".join(kinds) for a, kinds in now.items()}}


def _nations(board: Board) -> list[dict[str, object]]:
    """Those on this map whose allegiance is, or was, in doubt."""
    first = board.scenario.first_side
    present = {board.nation(unit) for unit in board.position.units.values()}
    return [
        {
            "nation": nation,
            "side": board.side_of(nation),
            "stance": board.stance(nation),
            "leaving": nation in board.nations_being_left(),
            "roused": board.is_roused(nation),
            "collapsed": collapse.has_collapsed(board, nation),
        }
        for nation in first
        if nation in present
        and (
            first[nation] == NEUTRAL
            or board.stance(nation)
            or collapse.has_collapsed(board, nation)
        )
    ]
