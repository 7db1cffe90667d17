"""22.7 The victory conditions of 1998."""

from dataclasses import asdict, dataclass

from pbm.games.moscow import peace, victory
from pbm.games.moscow.board import Board
from pbm.games.moscow.special import Outcome

CITIES, UNITS_IN_THE_WEST, UNITS_ON_A_SHEET = 40, 40, 6
PORTS, AIRBASES, BONUS = 2, 5, 5
"""Of the NE map."""


@dataclass(frozen=True)
class Condition:
    what: str
    count: int
    needed: int
    at_most: bool = False

    @property
    def is_met(self) -> bool:
        return self.count <= self.needed if self.at_most else self.count >= self.needed


def _soviet_units(board: Board, *sheets: str) -> int:
    """Mongolians are not Soviet units, though one under camouflage looks like one to the enemy."""
    units = board.land_units(board.side_for("Soviet"))
    if not board.predates(2):
        units = [unit for unit in units if board.nation(unit) != "MN"]
    return sum(board.ground.sheet_of(unit.place) in sheets for unit in units)


def _on(board: Board, sheet: str, hexes: list[str]) -> set[str]:
    return {hex_ for hex_ in hexes if board.ground.sheet_of(hex_) == sheet}


def _of_the_us(board: Board, side: str) -> list[Condition]:
    ground, taken = board.ground, victory.conquests(board, side)
    north_east = _on(board, "NE", taken)
    has_bonus = (
        _soviet_units(board, "NE") <= UNITS_ON_A_SHEET
        and len(north_east.intersection(ground.ports)) >= PORTS
        and len(north_east.intersection(ground.airbases)) >= AIRBASES
    )
    moscow = victory.moscow(board)
    return [
        Condition(
            "cities", len(set(taken).intersection(ground.cities)) + BONUS * has_bonus, CITIES
        ),
        Condition("west", _soviet_units(board, "NW", "SW"), UNITS_IN_THE_WEST, at_most=True),
        Condition("moscow", len(moscow.intersection(taken)), len(moscow)),
    ]


def _of_china(board: Board, side: str) -> list[Condition]:
    cities = _on(board, "SE", board.ground.cities) & board.ground.within(["USSR"])
    held = sum(victory.has_captured(board, side, city) for city in cities)
    return [
        Condition("siberia", held, len(cities)),
        Condition("east", _soviet_units(board, "SE"), UNITS_ON_A_SHEET, at_most=True),
    ]


def conditions(board: Board) -> dict[str, list[Condition]]:
    """For each invader that is still in the war."""
    of = {"US": _of_the_us, "Chinese": _of_china}
    invaders = board.foes(board.side_for("Soviet"))
    return {side: of[board.alliance(side)](board, side) for side in invaders}


def standing(board: Board) -> dict[str, object]:
    listed = conditions(board).items()
    return {"conditions": {s: [asdict(c) | {"met": c.is_met} for c in cs] for s, cs in listed}}


def outcome(board: Board) -> Outcome:
    soviet, facts = board.side_for("Soviet"), standing(board)
    winners = [side for side, own in conditions(board).items() if all(c.is_met for c in own)]
    if len(winners) == len(board.opposed(soviet)):
        return winners, facts
    if winners and peace.ONE_INVADER not in board.options:
        return winners, {**facts, "marginal": soviet}  # he places between the two
    return soviet, {**facts, "decisive": not winners}
