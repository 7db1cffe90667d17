"""Where each hex falls on the page, and the pieces of SVG that every layer needs."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from pbm.engine import hexes
from pbm.engine.hexmap import HexMap

Style = Mapping[str, Any]

INK = "#222"
MARGIN = 12
# Whole numbers that tile exactly keep the file small.
_WIDTH = 140
_ROW = 121
_TIP = 81
_HEXAGON = "l70 41v80l-70 41-70-41v-80z"
_NARROWEST = 900
"""Room for the key under a very small map."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def safe(value: object) -> str:
    """For an element's text or a quoted attribute."""
    return escape(_NOT_IN_XML.sub("", str(value)))


class Sheet:
    def __init__(self, hexmap: HexMap) -> None:
        self.map = hexmap
        centres = {number: hexes.centre(axial) for number, axial in hexmap.axial.items()}
        self._left = min((x for x, _ in centres.values()), default=0)
        self._top = max((y for _, y in centres.values()), default=0)
        self.at = {number: self.point(*centre) for number, centre in centres.items()}
        right = max((x for x, _ in self.at.values()), default=0)
        self.width = max(right + _WIDTH // 2 + MARGIN, _NARROWEST)
        self.height = max((y for _, y in self.at.values()), default=0) + _TIP + MARGIN

    def point(self, x: float, y: float) -> tuple[int, int]:
        """From the coordinates of `hexes.centre` to the page's, where y runs downward."""
        return (
            round((x - self._left) * _WIDTH) + _WIDTH // 2 + MARGIN,
            round((self._top - y) * _ROW * 2 / math.sqrt(3)) + _TIP + MARGIN,
        )

    def styles(self, table: str) -> Mapping[str, Style]:
        styles: Mapping[str, Style] = self.map.drawing.get(table, {})
        return styles

    def is_faded(self, number: str) -> bool:
        return bool(self.styles("countries").get(self.map.hexes[number].country, {}).get("faded"))

    def hexagons(self, numbers: Iterable[str]) -> str:
        """Path data for these hexes."""
        return "".join(f"M{x} {y - _TIP}{_HEXAGON}" for x, y in map(self.at.__getitem__, numbers))

    def along(self, a: str, b: str) -> str:
        """Path data for the hexside between two hexes."""
        (ax, ay), (bx, by) = self.at[a], self.at[b]
        dx, dy = (by - ay) / math.sqrt(3), (ax - bx) / math.sqrt(3)
        return f"M{(ax + bx - dx) / 2:.0f} {(ay + by - dy) / 2:.0f}l{dx:.0f} {dy:.0f}"

    def through(self, number: str, neighbours: Sequence[str]) -> str:
        """Path data inside one hex for a line that leads to each of these neighbours."""
        x, y = self.at[number]
        ends = [f"{(x + nx) // 2} {(y + ny) // 2}" for nx, ny in (self.at[n] for n in neighbours)]
        if len(ends) == 2:
            # Cutting the corner keeps a coast road nearer to the land.
            return f"M{ends[0]}Q{x} {y} {ends[1]}"
        return "".join(f"M{x} {y}L{end}" for end in ends)
