"""Prints what the stand-in maps mean for each front: the points in reach, and who lacks supply."""

from bisect import bisect_left
from collections.abc import Iterator

from pbm.engine import loop
from pbm.engine.dealer import Seal
from pbm.engine.grid.paths import Reach, spread
from pbm.engine.position import Unit
from pbm.games.moscow.game import Moscow
from pbm.games.moscow.model.board import Board
from pbm.games.moscow.model.charts import POINT
from pbm.games.moscow.rules import restrictions, victory
from pbm.games.moscow.rules.movement.land_movement import BONUS
from pbm.games.moscow.views import reports
from pbm.worlds.catalogue import load_world

FRONTS = ("moscow/nato", "moscow/china", "moscow/mideast")


def at_the_start(scenario: str) -> Board:
    return loop.begin(Moscow(load_world(scenario)))


def _marches(board: Board, unit: Unit) -> Iterator[str]:
    """Where a unit could march unopposed in half the game, out of supply, through no neutral."""
    counter = board.counter(unit)
    closed = board.ground.within(restrictions.closed_to_retreat(board, unit))
    each_turn = counter.movement // 2 * POINT + BONUS // 2 + POINT * counter.is_mechanized

    def steps(here: str) -> list[tuple[str, int]]:
        costs = board.ground.costs_from(here, mechanized=counter.is_mechanized)
        return [step for step in costs.items() if step[0] not in closed]

    return iter(Reach(unit.place, steps, each_turn * board.scenario.turns // 2).cost)


def points_in_reach(board: Board, side: str) -> int:
    reached = {hex_ for unit in board.land_units(side) for hex_ in _marches(board, unit)}
    return victory.worth(board, [h for h in victory.objectives(board, side) if h in reached])


def short_of_supply(board: Board) -> list[str]:
    views = reports.roster(board)
    return [view.id for view in views if any("suppl" in note for note in view.notes)]


def row(scenario: str, board: Board) -> str:
    """Of the table in docs/games/moscow.md."""
    points = (
        f"{victory.worth(board, victory.objectives(board, side))}, {points_in_reach(board, side)}"
        for side in board.sides
    )
    short = ", ".join(f"`{name}`" for name in short_of_supply(board)) or "None"
    return f"| {' | '.join((f'`{scenario}`', *points, short))} |"


def hexes_for_china(levels: list[int]) -> list[int]:
    """How far from its border China must get in the campaign, to have each level in reach."""
    board = loop.begin(Moscow(load_world("moscow/campaign", options=("no-fog",))), Seal.of(""))
    away = spread(sorted(board.ground.within(["China"])), board.ground.exits.__getitem__)
    prizes = [hex_ for hex_ in victory.objectives(board, "china") if hex_ in away]
    worth = [victory.worth(board, [h for h in prizes if away[h] <= n]) for n in range(60)]
    return [bisect_left(worth, level) for level in levels]


def main() -> None:
    print("China's levels, in hexes from its border:", *hexes_for_china([24, 96, 168, 221, 261]))
    for scenario in FRONTS:
        print(row(scenario, at_the_start(scenario)))


if __name__ == "__main__":
    main()
