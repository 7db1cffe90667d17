"""18.4 Victory conditions: who holds which hex, and what that is worth. 20.4 Suing for peace."""

from collections import Counter

from pbm.engine import due, events, interventions, standing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import StandingAuto
from pbm.games.moscow.model.board import CONTROL, UNPLACED, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import Sued
from pbm.games.moscow.model.scenario import NEUTRAL
from pbm.games.moscow.rules.zones import is_controlled_by, is_enemy_controlled

POINTS_EACH = {
    "urban": 7,
    "aircraft-factory": 5,
    "refinery": 3,
    "industrial": 2,
    "major-airbase": 1,
    "major-port": 1,
}
NEEDED_FOR_A_POINT = {"minor-airbase": 3, "minor-port": 2}
MOSCOW, MOSCOW_BONUS = ("1220", "1221", "1121"), 40

ONE_INVADER = "two-player"
"""The option under which one player has both the US and the Chinese alliances (20.2)."""


def capture(board: Board, side: str, hex_: str) -> None:
    """6.22, 18.4: one of the side's land units is in the hex."""
    if hex_ in board.ground.prizes and not board.is_friendly(hex_, side):
        home = board.home_side(hex_)
        is_freed = home in (side, *board.allies(side))
        CONTROL.capture(board, hex_, home if home and is_freed else side, home)


def has_captured(board: Board, side: str, hex_: str) -> bool:
    """The side's land units were the last in an enemy hex, or their zone covers it undisputed."""
    if board.is_friendly(hex_, side):
        return board.holder(hex_) == side
    if not is_controlled_by(board, hex_, [side]):
        return False
    is_held = any(unit.side in board.opposed(side) for unit in board.land_at(hex_))
    is_shared = is_controlled_by(board, hex_, board.allies(side))
    return not (is_held or is_shared or is_enemy_controlled(board, hex_, side))


def moscow(board: Board) -> set[str]:
    return {board.ground.hex_on("NW", number) for number in MOSCOW}


def objectives(board: Board, side: str, against: str = "") -> list[str]:
    """The enemy's prizes. A country that changes sides stays the prize of its old enemy."""
    enemies = [against] if against else board.opposed(side)

    def is_enemy(country: str) -> bool:
        nation = board.scenario.nation_of_country[country]
        first, now = board.scenario.first_side[nation], board.side_of(nation)
        return now != NEUTRAL and (now if first == NEUTRAL else first) in enemies

    enemy = board.ground.within(filter(is_enemy, board.scenario.nation_of_country))
    return sorted(board.ground.prizes & enemy)


def worth(board: Board, hexes: list[str], *, bonus: bool = True) -> int:
    """Every objective in each hex counts, and fractions do not."""
    places = [board.map.hexes[hex_] for hex_ in hexes]
    taken = Counter(word for place in places for word in (place.terrain, *place.features))
    has_moscow = bonus and moscow(board).issubset(hexes)
    return (
        sum(taken[word] * each for word, each in POINTS_EACH.items())
        + sum(taken[word] // needed for word, needed in NEEDED_FOR_A_POINT.items())
        + (MOSCOW_BONUS if has_moscow else 0)
    )


def conquests(board: Board, side: str, against: str = "") -> list[str]:
    return [hex_ for hex_ in objectives(board, side, against) if has_captured(board, side, hex_)]


def points(board: Board, side: str, against: str = "") -> int:
    """What the side would score if the game ended now. The Moscow Bonus is the US Player's."""
    return worth(board, conquests(board, side, against), bonus=board.alliance(side) == "US")


def rivals(board: Board, side: str) -> list[str]:
    """The sides of the other players who are still in the war."""
    partners = board.allies(side) if ONE_INVADER in board.options else ()
    return [s for s in board.sides if s not in (side, *partners) and not board.is_at_peace(s)]


def sue(board: Board, sued: Sued) -> None:
    """Its units stay where they are, with their zones of control."""
    changes = [events.mark(unit.id, Mark.AT_PEACE) for unit in board.units_of(sued.side)]
    changes.append(events.track(f"peace:{sued.side}", board.turn))
    board.emit(sued, "20.4", changes)


def resign(board: Board, side: str) -> None:
    if board.is_at_peace(side):
        raise IllegalOrderError("20.4", f"{side} has left the war already")
    allies = [ally for ally in board.allies(side) if not board.is_at_peace(ally)]
    if not allies or ONE_INVADER in board.options:
        interventions.concede(board, side, *board.foes(side))
        return
    sue(board, Sued(side=side))
    board.eliminate([unit for unit in board.units_of(side) if unit.place == UNPLACED], "", "ruling")
    due.withdraw(board, side)
    # The doctrine settles what is left of a battle in which it was caught.
    auto = events.secret(side, standing.STANDING, [StandingAuto().to_json()])
    board.change_in_secret(side, auto, rule="20.4")
