"""Where each hex falls on the page, and the pieces of SVG that every layer needs."""

import math
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from statistics import fmean
from typing import Any

from pbm.engine import hexes
from pbm.engine.hexmap import HexMap
from pbm.reports.map.shapes import ROW, TIP, WIDTH, Point, region

Style = Mapping[str, Any]

INK = "#222"
MARGIN = 12
_NARROWEST = 900
"""Room for the key under a very small map."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def safe(value: object) -> str:
    """For an element's text or a quoted attribute."""
    return escape(_NOT_IN_XML.sub("", str(value)))


def name_for(shape: str) -> str:
    """Maps in one page share its ids, so an id must stand for one shape only."""
    return f"pbm-{zlib.crc32(shape.encode()):x}"


class Sheet:
    def __init__(self, hexmap: HexMap) -> None:
        self.map = hexmap
        centres = {number: hexes.centre(axial) for number, axial in hexmap.axial.items()}
        self._left = min((x for x, _ in centres.values()), default=0)
        self._top = max((y for _, y in centres.values()), default=0)
        self.at = {number: self.point(*centre) for number, centre in centres.items()}
        right = max((x for x, _ in self.at.values()), default=0)
        self.width = max(right + WIDTH // 2 + MARGIN, _NARROWEST)
        self.height = max((y for _, y in self.at.values()), default=0) + TIP + MARGIN

    def point(self, x: float, y: float) -> Point:
        """From the coordinates of `hexes.centre` to the page's, where y runs downward."""
        return (
            round((x - self._left) * WIDTH) + WIDTH // 2 + MARGIN,
            round((self._top - y) * ROW * 2 / math.sqrt(3)) + TIP + MARGIN,
        )

    def styles(self, table: str) -> Mapping[str, Style]:
        styles: Mapping[str, Style] = self.map.drawing.get(table, {})
        return styles

    def is_faded(self, number: str) -> bool:
        return bool(self.styles("countries").get(self.map.hexes[number].country, {}).get("faded"))

    def hexagons(self, numbers: Iterable[str]) -> str:
        """Path data for the outline of these hexes."""
        return region(self.at[number] for number in numbers)

    def middle(self, numbers: Sequence[str]) -> Point:
        """Of these hexes, the centre of the one nearest their middle that has no name."""
        middle = [fmean(self.at[number][axis] for number in numbers) for axis in (0, 1)]
        return min(
            (bool(self.map.hexes[n].name), math.dist(self.at[n], middle), self.at[n])
            for n in numbers
        )[2]

    def along(self, a: str, b: str) -> str:
        """Path data for the hexside between two hexes."""
        (ax, ay), (bx, by) = self.at[a], self.at[b]
        dx, dy = (by - ay) / math.sqrt(3), (ax - bx) / math.sqrt(3)
        return f"M{(ax + bx - dx) / 2:.0f} {(ay + by - dy) / 2:.0f}l{dx:.0f} {dy:.0f}"

    def spoke(self, number: str, neighbour: str) -> str:
        """Path data for a line from the centre of a hex to its side."""
        return "M{} {}l{} {}".format(*self.at[number], *self._half_way(number, neighbour))

    def bend(self, number: str, a: str, b: str) -> str:
        """Path data for a line through a hex. Cutting the corner keeps a coast road on land."""
        (x, y), (ax, ay), (bx, by) = self.at[number], *(self._half_way(number, n) for n in (a, b))
        return f"M{x + ax} {y + ay}q{-ax} {-ay} {bx - ax} {by - ay}"

    def _half_way(self, number: str, neighbour: str) -> Point:
        (x, y), (to_x, to_y) = self.at[number], self.at[neighbour]
        return (to_x - x) // 2, (to_y - y) // 2
