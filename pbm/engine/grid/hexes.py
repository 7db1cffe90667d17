"""Hex geometry. A hex is known by its printed number; sums are done in axial coordinates."""

import math
import re

Axial = tuple[int, int]

HEX_NUMBER = re.compile(r"(?:[A-Z]{2})?[0-9]{4}")
"""As the shipped maps have them."""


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
