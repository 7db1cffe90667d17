"""19.0 The special rules of the three contemporary scenarios."""

from collections.abc import Iterator

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.special import Ban, Outcome, SpecialRules

VLADIVOSTOK = "1442"  # 19.26
LAST_TURN_OF_COMPULSION = 2  # 19.16


class Front(SpecialRules):
    def standing(self, board: Board) -> dict[str, object]:
        points = {side: victory.points(board, side) for side in board.sides}
        return {"points": points, "margin": board.scenario.margin}

    def winner(self, board: Board) -> Outcome:
        """19.16, 19.26, 19.36: the Soviet Player wins unless the other leads by the margin."""
        invader, soviet = board.sides
        lead = victory.points(board, invader) - victory.points(board, soviet)
        return invader if lead >= board.scenario.margin else soviet, self.standing(board)


def held_back(unit: Unit, rule: str) -> IllegalOrderError:
    return IllegalOrderError(rule, f"{unit.id} may not attack on turn 1", "leave it out")


def held_at_the_border(board: Board, side: str, rule: str, *, of_neutrals: bool) -> Ban:
    """19.16 closes enemy and neutral borders, and 20.2 only the enemy's."""
    nations, friends = board.scenario.nation_of_country.items(), (side, *board.allies(side))
    foreign = frozenset(c for c, nation in nations if board.side_of(nation) not in friends)
    if not of_neutrals:
        foreign -= board.neutral_countries()
    return Ban(foreign, rule, "no US-allied unit crosses the border on turn 1")


def is_welcome(board: Board, unit: Unit, country: str) -> bool:
    """19.15"""
    return country != "Norway" or board.nation(unit) in ("NO", "US")


class NatoFront(Front):
    """19.15 and 19.16. The Iranians, whom the first turn leaves free, are on another sheet."""

    compulsion, must_close = "19.16", True

    def _waits(self, board: Board, unit: Unit) -> bool:
        return board.turn == 1 and board.alliance(unit.side) == "US"

    def bans(self, board: Board, unit: Unit) -> Iterator[Ban]:
        if self._waits(board, unit):
            yield held_at_the_border(board, unit.side, "19.16", of_neutrals=True)

    def check_may_attack(self, board: Board, unit: Unit) -> None:
        if self._waits(board, unit):
            raise held_back(unit, "19.16")

    def must_attack(self, board: Board, side: str) -> bool:
        return board.turn <= LAST_TURN_OF_COMPULSION and board.alliance(side) == "Soviet"

    def may_arrive_in(self, board: Board, unit: Unit, country: str) -> bool:
        return is_welcome(board, unit, country)


class ChinaFront(Front):
    """19.26. South Korea is out of play, and so closed to both sides."""

    def column_shift(self, board: Board, side: str) -> int:
        holds_it = any(unit.side == side for unit in board.land_at(VLADIVOSTOK))
        return int(holds_it and board.alliance(side) == "Chinese")


class MideastFront(Front):
    """19.36"""

    def _waits(self, board: Board, unit: Unit) -> bool:
        return board.turn == 1 and board.nation(unit) == "TK"

    def bans(self, board: Board, unit: Unit) -> Iterator[Ban]:
        if self._waits(board, unit):
            abroad = frozenset(board.scenario.nation_of_country) - {"Turkey"}
            yield Ban(abroad, "19.36", "Turkish units stay in Turkey on turn 1")

    def check_may_attack(self, board: Board, unit: Unit) -> None:
        if self._waits(board, unit):
            raise held_back(unit, "19.36")
