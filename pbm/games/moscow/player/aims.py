"""What a simulated player goes for, and how far each hex lies from it."""

from pbm.engine.game import Chance
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow import restrictions, victory
from pbm.games.moscow.board import Board

FAR = 99


def objectives(board: Board, side: str) -> list[str]:
    """Where a capital decides the game, that and a lost one. Else cities, and the enemy's army."""
    if not board.scenario.margin:
        home = board.home(side)
        return [board.home(board.foe(side)), *([home] if board.holder(home) != side else [])]
    worthy = [*victory.objectives(board, side), *victory.objectives(board, board.foe(side))]
    cities = {hex_ for hex_ in worthy if victory.worth(board, [hex_]) > 1}
    return sorted({hex_ for hex_ in cities if board.holder(hex_) != side} | board.enemy_hexes(side))


class Aims:
    """For one letter. Now and then the player is rash, and marches on a neutral too."""

    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._goals = board, objectives(board, side)
        self.neutral = board.ground.within(board.inviolate_countries())
        if self.neutral and chance.random() < 0.03:
            self._goals += [city for city in board.ground.cities if city in self.neutral]
            self.neutral = frozenset()
        self._fields: dict[frozenset[str], dict[str, int]] = {}

    def distances(self, unit: Unit | None = None) -> dict[str, int]:
        """By the ways that are open to a unit."""
        board = self._board
        closed = restrictions.closed_to_retreat(board, unit) if unit else frozenset()
        closed -= board.inviolate_countries()
        if closed not in self._fields:
            avoid = board.ground.within(
                closed.union(board.neutral_countries() if self.neutral else ())
            )
            goals = (goal for goal in self._goals if goal not in avoid)
            self._fields[closed] = spread(goals, board.ground.exits.__getitem__, avoid=avoid)
        return self._fields[closed]
