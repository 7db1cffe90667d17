"""21.0 The special rules of the Korea Minigame."""

from collections.abc import Collection
from fractions import Fraction

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow import setup
from pbm.games.moscow.board import Board
from pbm.games.moscow.event_kinds import War
from pbm.games.moscow.special import Outcome, SpecialRules
from pbm.games.moscow.victory import has_captured

NORTH, SOUTH = "north", "south"
DIVISIONS_ON_THE_BORDER = 9  # 21.1, 21.2
SOUTH_RUNS_DRY_ON = 4  # 21.4
HOME_CITY_DEFENSE = Fraction(3)  # 21.4

_PRICE_OF_WAR = {
    NORTH: ("21.3", "the South will get its US reinforcements"),
    SOUTH: ("21.4", "no US unit will come, and yours will be out of supply from turn 4"),
}


def aggressor(board: Board) -> str | None:
    side: str | None = board.position.tracks.get("aggressor")
    return side


class Korea(SpecialRules):
    def check_setup(self, board: Board, side: str) -> None:
        border = setup.border(board, side)
        there = [unit for unit in board.land_units(side) if unit.place in border]
        count = sum(board.counter(unit).kind == "infantry" for unit in there)
        if count < DIVISIONS_ON_THE_BORDER:
            raise IllegalOrderError(
                "21.1" if side == NORTH else "21.2",
                f"the border needs {DIVISIONS_ON_THE_BORDER} infantry divisions, and has {count}",
                f"your border hexes are {listing(border)}",
            )

    def price_of_war(self, board: Board, side: str) -> tuple[str, str] | None:
        rule, price = _PRICE_OF_WAR[side]
        return None if aggressor(board) else (rule, f"this starts the war: {price}")

    def hostile_act(self, board: Board, side: str, order: Order | None) -> None:
        if price := self.price_of_war(board, side):
            rule, message = price
            board.alert(order, rule, message)
            board.tell(War(side=side), rule, [events.track("aggressor", side)])

    def hexes_to_avoid(self, board: Board, side: str) -> Collection[str]:
        """A short cut must not start the war."""
        return () if aggressor(board) else setup.home_hexes(board, board.foe(side))

    def is_denied_supply(self, board: Board, unit: Unit) -> bool:
        is_late = board.turn >= SOUTH_RUNS_DRY_ON
        return is_late and aggressor(board) == SOUTH and board.counter(unit).nation == "SK"

    def is_mountain(self, board: Board, unit: Unit) -> bool:
        counter = board.counter(unit)
        return counter.nation == "NK" and counter.kind == "infantry"  # 21.4

    def urban_defense(self, board: Board, unit: Unit) -> Fraction | None:
        """21.4: South Korea is home to US units too."""
        return HOME_CITY_DEFENSE if board.home_side(unit.place) == unit.side else None

    def check_arrival(self, board: Board, unit: Unit) -> None:
        if aggressor(board) != NORTH:
            message = f"{unit.id} comes only if the North starts the war"
            raise IllegalOrderError("21.3", message, "leave it out")

    def winner(self, board: Board) -> Outcome:
        """21.4. Both capitals taken, or neither, is a draw."""
        captors = [s for s in board.sides if has_captured(board, s, board.home(board.foe(s)))]
        return captors[0] if len(captors) == 1 else None, {"captors": captors}
