"""What a simulated player goes for, and how far each hex lies from it."""

from pbm.engine.game import Chance
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.moscow import restrictions, victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.player import pace
from pbm.games.moscow.scenario import NEUTRAL

FAR = 199
_WIDE_BERTH = 12


def objectives(board: Board, side: str) -> list[str]:
    """Where a capital decides the game, that and a lost one. Else cities, and the enemy's army."""
    if board.scenario.is_for_capitals:
        home = board.home(side)
        return [board.home(board.foe(side)), *([home] if board.holder(home) != side else [])]
    foes = board.foes(side)
    worthy = [*victory.objectives(board, side)]
    worthy += (hex_ for foe in foes for hex_ in victory.objectives(board, foe, against=side))
    cities = {hex_ for hex_ in worthy if victory.worth(board, [hex_]) > 1}
    cities = {hex_ for hex_ in cities if board.holder(hex_) in (*foes, NEUTRAL)}
    # In the Contemporary Campaign an invader has no time to hunt the enemy down.
    is_raiding = board.charts.levels and board.alliance(side) != "Soviet"
    return sorted(cities if is_raiding else cities | board.enemy_hexes(side))


class Aims:
    """For one letter. Now and then the player is rash, and marches on a neutral too."""

    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._goals = board, objectives(board, side)
        self.neutral = board.ground.within(board.inviolate_countries())
        if self.neutral and chance.random() < 0.03:
            self._goals += [city for city in board.ground.cities if city in self.neutral]
            self.neutral = frozenset()
        self.is_coasting = pace.is_coasting(board, side)
        shunned = (u.place for foe in pace.yields_to(board, side) for u in board.land_units(foe))
        self.yielded = spread(sorted(shunned), board.ground.exits.__getitem__, _WIDE_BERTH)
        """The ground that he is giving up, with how far each hex is from the enemy."""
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
            field = spread(goals, board.ground.exits.__getitem__, avoid=avoid)
            field |= {hex_: FAR - away for hex_, away in self.yielded.items()}
            self._fields[closed] = field
        return self._fields[closed]
