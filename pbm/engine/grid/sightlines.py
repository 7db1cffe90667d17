"""The hexes that a straight line between two centres meets, in exact arithmetic."""

from fractions import Fraction
from functools import cache
from itertools import product
from typing import NamedTuple

from pbm.engine.grid.hexes import Axial


class Sightline(NamedTuple):
    """What lies between the two ends, counted from the first."""

    crossed: tuple[Axial, ...]
    skirted: tuple[tuple[Axial, ...], ...]
    """The two hexes that share each hexside along which the line runs."""
    grazed: tuple[Axial, ...]
    """Touched at one corner, and nowhere else."""


def _measures(point: Axial) -> tuple[int, int, int]:
    """A hex holds the points whose three measures are each within 1 of its centre's."""
    q, r = point
    return q - r, q + 2 * r, 2 * q + r


def _overlap(end: Axial, hex_: Axial) -> tuple[Fraction, Fraction, bool]:
    """The part of the line, from 0 to 1, that is in a hex, and whether it is on the hex's rim."""
    first, last, on_rim = Fraction(0), Fraction(1), False
    for slope, centre in zip(_measures(end), _measures(hex_), strict=True):
        if slope:
            low, high = sorted((Fraction(centre - 1, slope), Fraction(centre + 1, slope)))
            first, last = max(first, low), min(last, high)
        elif abs(centre) > 1:
            return Fraction(1), Fraction(0), False
        else:
            on_rim = abs(centre) == 1
    return first, last, on_rim


@cache
def sightline(end: Axial) -> Sightline:
    """From the hex (0, 0) to the hex `end`."""
    crossed, grazed = [], []
    skirted: dict[Fraction, list[Axial]] = {}
    columns, rows = (range(min(n, 0) - 1, max(n, 0) + 2) for n in end)
    for hex_ in product(columns, rows):
        first, last, on_rim = _overlap(end, hex_)
        if hex_ in ((0, 0), end) or first > last:
            continue
        if first == last:
            grazed.append(hex_)
        elif on_rim:
            skirted.setdefault(first, []).append(hex_)
        else:
            crossed.append(hex_)
    return Sightline(tuple(crossed), tuple(map(tuple, skirted.values())), tuple(grazed))
