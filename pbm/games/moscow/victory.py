"""18.4 Victory conditions: who holds which hex, and what that is worth."""

from collections import Counter

from pbm.engine import events
from pbm.games.moscow.board import Board
from pbm.games.moscow.scenario import NEUTRAL
from pbm.games.moscow.zones import is_enemy_controlled

POINTS_EACH = {
    "urban": 7,
    "aircraft-factory": 5,
    "refinery": 3,
    "industrial": 2,
    "major-airbase": 1,
    "major-port": 1,
}
NEEDED_FOR_A_POINT = {"minor-airbase": 3, "minor-port": 2}
MOSCOW, MOSCOW_BONUS = frozenset({"1220", "1221", "1121"}), 40


def capture(board: Board, side: str, hex_: str) -> None:
    """6.22, 18.4: one of the side's land units is in the hex."""
    if hex_ in board.ground.prizes and board.holder(hex_) != side:
        captor = None if board.home_side(hex_) == side else side
        change = events.track(f"captured:{hex_}", captor)
        board.emit("captured", "18.4", [change], side=side, hex=hex_)


def has_captured(board: Board, side: str, hex_: str) -> bool:
    """The side's land units were the last in an enemy hex, or their zone covers it undisputed."""
    if board.holder(hex_) == side:
        return True
    disputed = board.enemies_at(hex_, side) or is_enemy_controlled(board, hex_, side)
    return not disputed and is_enemy_controlled(board, hex_, board.foe(side))


def objectives(board: Board, side: str) -> list[str]:
    """The enemy's prizes. A country that changes sides stays the prize of its old enemy."""

    def is_enemy(country: str) -> bool:
        nation = board.scenario.nation_of_country[country]
        first, now = board.scenario.first_side[nation], board.side_of(nation)
        return now != NEUTRAL and (now if first == NEUTRAL else first) != side

    enemy = board.ground.within(filter(is_enemy, board.scenario.nation_of_country))
    return sorted(board.ground.prizes & enemy)


def worth(board: Board, hexes: list[str]) -> int:
    """Every objective in each hex counts, and fractions do not."""
    places = [board.map.hexes[hex_] for hex_ in hexes]
    taken = Counter(word for place in places for word in (place.terrain, *place.features))
    has_moscow = board.scenario.sheet == "NW" and MOSCOW.issubset(hexes)
    return (
        sum(taken[word] * each for word, each in POINTS_EACH.items())
        + sum(taken[word] // needed for word, needed in NEEDED_FOR_A_POINT.items())
        + (MOSCOW_BONUS if has_moscow else 0)
    )


def points(board: Board, side: str) -> int:
    """What the side would score if the game ended now."""
    return worth(board, [h for h in objectives(board, side) if has_captured(board, side, h)])
