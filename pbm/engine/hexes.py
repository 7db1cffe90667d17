"""Hex geometry. A hex is known by its printed number; sums are done in axial coordinates."""

import math
import re
from collections.abc import Callable

Axial = tuple[int, int]

HEX_NUMBER = re.compile(r"(?:[A-Z]{2})?[0-9]{4}")


def _rows_up_even_right(number: str) -> Axial:
    """RRCC: rows count upward, columns rightward, and even rows lie half a hex to the right."""
    row, column = int(number[-4:-2]), int(number[-2:])
    return column - (row + 1) // 2, row


NUMBERINGS: dict[str, Callable[[str], Axial]] = {"rows-up-even-right": _rows_up_even_right}
"""Each reads the last four figures. Two letters before them name the sheet of a joined map."""


def around(centre: Axial) -> tuple[Axial, ...]:
    """The six neighbours, anticlockwise from the east."""
    q, r = centre
    return (q + 1, r), (q, r + 1), (q - 1, r + 1), (q - 1, r), (q, r - 1), (q + 1, r - 1)


def distance(a: Axial, b: Axial) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def centre(axial: Axial) -> tuple[float, float]:
    """Where to draw a hex, in hex widths: x rightward, y upward."""
    q, r = axial
    return q + (r + 1) / 2, r * math.sqrt(3) / 2
