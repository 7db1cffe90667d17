"""19.0 and 21.0 The special rules of the three contemporary scenarios and the Korea Minigame."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Ban, Board, Outcome, SpecialRules
from pbm.games.moscow.model.events import War
from pbm.games.moscow.rules import setup, victory
from pbm.games.moscow.rules.victory import has_captured

VLADIVOSTOK = "1442"  # 19.26
LAST_TURN_OF_COMPULSION = 2  # 19.16

NORTH, SOUTH = "north", "south"
DIVISIONS_ON_THE_BORDER = 9  # 21.1, 21.2
SOUTH_RUNS_DRY_ON = 4  # 21.4
HOME_CITY_DEFENSE = Fraction(3)  # 21.4

_PRICE_OF_WAR = {
    NORTH: ("21.3", "the South will get its US reinforcements"),
    SOUTH: ("21.4", "no US unit will come, and yours will be out of supply from turn 4"),
}


class LateStart(SpecialRules):
    """Some units wait through turn 1, and may not attack."""

    waiting_rule: str

    def _waits(self, board: Board, unit: Unit) -> bool:
        return False

    def check_may_attack(self, board: Board, unit: Unit) -> None:
        if self._waits(board, unit):
            message = f"{unit.id} may not attack on turn 1"
            raise IllegalOrderError(self.waiting_rule, message, "leave it out")


class Front(LateStart):
    def standing(self, board: Board) -> dict[str, object]:
        points = {side: victory.points(board, side) for side in board.sides}
        return {"points": points, "margin": board.scenario.margin}

    def winner(self, board: Board) -> Outcome:
        """19.16, 19.26, 19.36: the Soviet Player wins unless the other leads by the margin."""
        invader, soviet = board.sides
        lead = victory.points(board, invader) - victory.points(board, soviet)
        return invader if lead >= board.scenario.margin else soviet, self.standing(board)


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

    compulsion, waiting_rule, must_close = "19.16", "19.16", True

    def _waits(self, board: Board, unit: Unit) -> bool:
        return board.turn == 1 and board.alliance(unit.side) == "US"

    def bans(self, board: Board, unit: Unit) -> Iterator[Ban]:
        if self._waits(board, unit):
            yield held_at_the_border(board, unit.side, "19.16", of_neutrals=True)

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
    waiting_rule = "19.36"

    def _waits(self, board: Board, unit: Unit) -> bool:
        return board.turn == 1 and board.nation(unit) == "TK"

    def bans(self, board: Board, unit: Unit) -> Iterator[Ban]:
        if self._waits(board, unit):
            abroad = frozenset(board.scenario.nation_of_country) - {"Turkey"}
            yield Ban(abroad, "19.36", "Turkish units stay in Turkey on turn 1")


def aggressor(board: Board) -> str | None:
    return board.position.tracks.get("aggressor")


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
            board.emit(War(side=side), rule, [events.track("aggressor", side)])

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
