"""16.3 and 16.43 The collapse of a Warsaw Pact country whose capital falls."""

from pbm.engine import events
from pbm.games.moscow.board import ELIMINATED, Board
from pbm.games.moscow.event_kinds import Collapsed, Wavering

WAVERING = "wavering"
"""The track that lists the nations whose second roll for reliability is still to come."""


def capitals(board: Board) -> dict[str, str]:
    """Each member's capital, if it is on this map."""
    cities, members = board.ground.named_cities, board.scenario.nations.items()
    return {code: cities[n.pact_capital] for code, n in members if n.pact_capital in cities}


def has_collapsed(board: Board, nation: str) -> bool:
    return board.position.tracks.get(f"fallen:{nation}") == "collapsed"


def check_capitals(board: Board) -> None:
    for nation, capital in capitals(board).items():
        is_occupied = board.enemies_at(capital, board.side_of(nation))
        if is_occupied and f"fallen:{nation}" not in board.position.tracks:
            _lose_capital(board, nation)


def _lose_capital(board: Board, nation: str) -> None:
    match board.stance(nation):
        case "rebellion":
            return
        case "alliance":
            waiting = [*board.position.tracks.get(WAVERING, []), nation]
            changes = [events.track(f"fallen:{nation}", WAVERING), events.track(WAVERING, waiting)]
            board.tell(Wavering(nation=nation), "16.43", changes)
        case _:
            collapse(board, nation)


def collapse(board: Board, nation: str) -> None:
    change = events.track(f"fallen:{nation}", "collapsed")
    board.tell(Collapsed(nation=nation), "16.3", [change])
    units = [unit for unit in board.position.units.values() if board.nation(unit) == nation]
    board.eliminate([unit for unit in units if unit.place != ELIMINATED], "16.3", "collapse")
    hqs = {unit.place for unit in units if board.counter(unit).is_hq} & board.ground.land
    board.then(*board.special.after_collapse(board, sorted(hqs)))
