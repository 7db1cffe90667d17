"""The panel under the map: its title, its key, its crowded hexes and its credits."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from pbm.reports.map import counters, entries, lettering, locator
from pbm.reports.map.scene import Scene
from pbm.reports.map.sheet import Sheet, safe

_EDGE = 20
_COLUMN, _ROW = 222, 42
"""An entry takes as many columns as its label needs."""
_LABEL, _SAMPLE = 19, 68
_LONGEST_LINE = 2400
_LETTER_WIDTH = 0.52
"""Of the font size, allowing for a wide fallback font."""


def draw(scene: Scene, parts: Sequence[Sheet], top: int) -> tuple[str, int]:
    """The panel under the pictures of these parts, and the height of the page with it."""
    sheet, width = scene.sheet, max(part.width for part in parts)
    panel = _Panel(top, width - _EDGE)
    if sheet.is_cropped:
        corner, framed = (width - _EDGE, top + 12), [part.at for part in parts]
        inset, height = locator.draw(sheet, scene.units, scene.sides, corner, framed)
        panel.set_aside(inset, locator.ROOM + _EDGE, height + 16)
    panel.prose(sheet.map.title, 28, ' font-weight="bold"')
    panel.prose(scene.caption, 19)
    panel.y += 6
    for group in (entries.of_action(scene), entries.of_units(scene), entries.of_ground(sheet)):
        panel.key(dict.fromkeys(group))
    panel.crowds(scene)
    panel.y += 8
    panel.prose(sheet.map.note, 16)
    panel.prose(sheet.map.credits, 12, ' fill="#555"')
    bottom = max(panel.y, panel.inset_ends) + _EDGE
    paper = f'<path d="M0 {top}H{width}V{bottom}H0z" fill="#fff"/>'
    drawn = f'<g text-anchor="start" font-size="{_LABEL}">{paper}{"".join(panel.parts)}</g>'
    return drawn, bottom


class _Panel:
    """Fills the page downward. `y` is the bottom of what it holds."""

    def __init__(self, top: int, right: int) -> None:
        self.y, self.inset_ends = top, top
        self.parts: list[str] = []
        self._full, self._beside = right, right

    def set_aside(self, inset: str, width: int, height: int) -> None:
        self.parts.append(inset)
        self._beside, self.inset_ends = self._full - width, self.y + height

    @property
    def _right(self) -> int:
        return min(self._beside if self.y < self.inset_ends else self._full, _LONGEST_LINE)

    def prose(self, text: str, size: int, style: str = "") -> None:
        for line in textwrap.wrap(text, int((self._right - _EDGE) / (size * _LETTER_WIDTH))):
            self.y += round(size * 1.35)
            self.parts.append(
                f'<text x="{_EDGE}" y="{self.y}" font-size="{size}"{style}>{safe(line)}</text>'
            )

    def key(self, found: Iterable[entries.Entry]) -> None:
        pieces = [
            (
                f'<g transform="translate(30 0)">{sample}</g>'
                f'<text x="{_SAMPLE}" y="7">{safe(label)}</text>',
                _COLUMN
                * math.ceil((_SAMPLE + lettering.width(label, _LABEL) * 0.93 + 8) / _COLUMN),
            )
            for label, sample in found
        ]
        self._flow(pieces, _ROW)

    def crowds(self, scene: Scene) -> None:
        """A stack too large to read in its hex is laid out in full."""
        pieces, step = [], counters.SIZE + 2
        most = (min(self._beside, _LONGEST_LINE) - 110) // step
        for number, stack in scene.stacks.items():
            units = stack.units if stack.is_crowded else []
            for start in range(0, len(units), most):
                some = units[start : start + most]
                faces = "".join(
                    counters.draw(unit, scene.sides, x=90 + index * step)
                    for index, unit in enumerate(some)
                )
                label = f'<text x="26" y="7">{safe(number)}</text>'
                row = f'<g class="crowd" font-weight="bold" text-anchor="middle">{label}{faces}</g>'
                pieces.append((row, 84 + len(some) * step))
        self._flow(pieces, step + 6)

    def _flow(self, pieces: list[tuple[str, int]], height: int) -> None:
        """Under a rule, in rows."""
        if not pieces:
            return
        self.y += 7
        self.parts.append(f'<path d="M{_EDGE} {self.y}H{self._right}" stroke="#ccc"/>')
        self.y += 5
        x = _EDGE
        for piece, width in pieces:
            if x > _EDGE and x + width > self._right + _EDGE:
                x, self.y = _EDGE, self.y + height
            self.parts.append(f'<g transform="translate({x} {self.y + height // 2})">{piece}</g>')
            x += width
        self.y += height
