"""What each side is after in a scenario."""

from pbm.games.red_star.model.board import Board, foe
from pbm.games.red_star.model.scenario import US, USSR


def is_attacker(board: Board, side: str) -> bool:
    measure = board.scenario.victory.measure
    return measure == "points" or side == (US if measure == "towns" else USSR)


def goals(board: Board, side: str) -> list[str]:
    """The attacker's objective. The defender wants to be within reach of the enemy."""
    terms, ground = board.scenario.victory, board.ground
    enemies = [piece.place for piece in board.troops(foe(side)) if not piece.is_crippled]
    if terms.measure == "towns":
        return [hex_ for town in terms.towns for hex_ in ground.town(town)]
    if terms.measure == "points":
        return enemies or ground.edge(terms.edges[foe(side)])
    if terms.measure == "routes" or not is_attacker(board, side):
        return enemies or sorted(ground.roads)
    if terms.measure == "exited":
        return ground.edge("east")
    return sorted(ground.east_bank if terms.measure == "across" else ground.zone(terms.zone))
