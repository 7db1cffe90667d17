"""The line of sight of Red Star/White Star, on any map."""

from fractions import Fraction
from itertools import pairwise, product

from hypothesis import given, settings
from hypothesis import strategies as st

from pbm.engine.grid.hexes import around, distance
from pbm.engine.grid.hexmap import Hex
from pbm.engine.grid.sightlines import sightline
from pbm.engine.position import Position
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for

WORLD = load_world("red-star/02-screening-action")
FIELD = [f"{row:02}{column:02}" for row in range(1, 12) for column in range(1, 12)]
TERRAIN = st.dictionaries(
    st.sampled_from(FIELD), st.sampled_from(["woods", "town", "hill", "wooded-hill"]), max_size=40
)
ENDS = [end for end in product(range(-10, 11), repeat=2) if 0 < distance((0, 0), end) <= 10]


def board_of(world):
    return game_for(world).play(Position())


def asymmetries(board):
    return [
        (a, b) for a in board.map.hexes for b in board.sight.view(a) if a not in board.sight.view(b)
    ]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(TERRAIN)
def test_whoever_can_see_can_be_seen(terrain):
    hexes = {number: Hex(terrain=terrain.get(number, "clear")) for number in FIELD}
    plan = WORLD.map.model_dump(exclude={"hexes", "hexsides"})
    board = board_of(WORLD.model_copy(update={"map": type(WORLD.map)(**plan, hexes=hexes)}))
    assert asymmetries(board) == []
    for number in FIELD:
        assert set(board.map.neighbours[number]) <= board.sight.view(number)


def test_that_holds_for_every_pair_of_hexes_on_the_map():
    assert asymmetries(board_of(WORLD)) == []


def nearest(point):
    """The hexes whose centres are nearest a point: one, two on a hexside, or three at a corner."""
    q, r = point
    near = [(round(q), round(r)), *around((round(q), round(r)))]
    squares = {(a, b): (q - a) ** 2 + (q - a) * (r - b) + (r - b) ** 2 for a, b in near}
    return frozenset(hex_ for hex_, square in squares.items() if square == min(squares.values()))


def test_each_line_meets_the_hexes_that_a_walk_along_it_does():
    """Another method: stop wherever a line could cross a hexside, and half way between."""
    for q, r in ENDS:
        slopes = {abs(slope) for slope in (q - r, q + 2 * r, 2 * q + r) if slope}
        cuts = sorted({Fraction(n, slope) for slope in slopes for n in range(slope + 1)})
        halves = [(a + b) / 2 for a, b in pairwise(cuts)]
        stretches = {nearest((q * t, r * t)) for t in halves}
        touched = {hex_ for t in cuts for hex_ in nearest((q * t, r * t))}
        line, ends = sightline((q, r)), {(0, 0), (q, r)}
        assert set(line.crossed) == {h for s in stretches if len(s) == 1 for h in s} - ends
        assert set(map(frozenset, line.skirted)) == {s for s in stretches if len(s) == 2}
        assert set(line.grazed) == touched.difference(*stretches)
