"""Chooses the part of a map that a picture shows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.view import Trace, UnitView
from pbm.reports.map.sheet import Atlas, atlas_of

Spot = tuple[float, float]
"""A column, which may end in a half, and a row."""

_MARGIN = 1, 1
_LEAST = 7.5, 6
_HANDY = 11, 9
"""Routes, flights and the front are shown as far as this size allows."""
_MOST = 16, 13
"""Moves are left out beyond this size, at which counters can just be read. Fights never are."""
_MOST_PARTS, _MOST_PARTS_OF_A_GLOBE = 4, 3
_REACH, _THEATRE = 3, 7
_NEARLY_ALL = 0.8
_FIGHTS = ("attack", "retreat", "loss", "elimination")


class _Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, spots: Iterable[Spot]) -> "_Box":
        columns, rows = zip(*spots, strict=True)
        return cls(min(columns), max(columns), min(rows), max(rows))

    def taking(self, spot: Spot) -> "_Box":
        return _Box.around([(self.left, self.bottom), (self.right, self.top), spot])

    def gap(self, spot: Spot) -> float:
        """How far outside it a spot lies."""
        x, y = spot
        return max(0, self.left - x, x - self.right, self.bottom - y, y - self.top)

    @property
    def size(self) -> Spot:
        return self.right - self.left, self.top - self.bottom


@lru_cache(maxsize=2)
def _flat_spots(atlas: Atlas) -> dict[str, Spot]:
    spots = {number: (atlas.centres[number][0], r) for number, (_, r) in atlas.map.axial.items()}
    return {n: (-y, -x) for n, (x, y) in spots.items()} if atlas.is_flat else dict(spots)


@lru_cache(maxsize=2)
def _flat_bounds(atlas: Atlas) -> _Box:
    return _Box.around(_flat_spots(atlas).values())


def _spots(hexmap: HexMap, middle: Spot | None = None) -> dict[str, Spot]:
    """A globe is turned so that its seam is as far as can be from `middle`."""
    spots = _flat_spots(atlas_of(hexmap))
    if middle is None or not (girth := hexmap.girth):
        return spots
    return {n: (x + girth * round((middle[0] - x) / girth), y) for n, (x, y) in spots.items()}


def to_question(hexmap: HexMap, hexes: Sequence[str]) -> set[str]:
    """The first hex, and as many of the others as a small picture can hold."""
    if not hexes:
        return set()
    spots = _spots(hexmap, _spots(hexmap)[hexes[0]])
    box = _Box.around([spots[hexes[0]]])
    for hex_ in hexes:
        width, height = (larger := box.taking(spots[hex_])).size
        box = larger if width <= _LEAST[0] and height <= _LEAST[1] else box
    return _within(spots, _Box(box.left - 2, box.right + 2, box.bottom - 1, box.top + 1))


def around(hexmap: HexMap, centre: str, radius: int) -> set[str]:
    """A rectangle that holds every hex within the radius."""
    x, y = _spots(hexmap)[centre]
    return _within(
        _spots(hexmap, (x, y)), _Box(x - radius - 0.5, x + radius, y - radius, y + radius)
    )


def to_action(hexmap: HexMap, units: Sequence[UnitView], traces: Sequence[Trace]) -> set[str]:
    """The fights, the moves nearest them, and some of the front; if all is quiet, the front."""
    spots = _spots(hexmap)

    def found(numbers: Iterable[str]) -> list[Spot]:
        return sorted({spots[number] for number in numbers if number in spots})

    fights = found(trace.hexes[-1] for trace in traces if trace.kind in _FIGHTS)
    overland = [trace for trace in traces if trace.kind not in ("flight", "voyage")]
    ends = found(trace.hexes[-1] for trace in overland or traces)
    routes = found(number for trace in overland for number in trace.hexes)
    flown = found(trace.hexes[-1] for trace in traces)
    closest, line = map(found, _front(hexmap, units))
    if not (ends or line):
        return set(spots)
    box = _Box.around(fights or ([_busiest(ends)] if ends else closest))
    box = _grown(box, ends, _MOST)
    for wanted in (routes, flown, line):
        box = _grown(box, wanted, _HANDY if ends else _MOST)
    shown = _within(spots, _with_margin(box, _Box.around(spots.values())))
    return set(spots) if len(shown) >= _NEARLY_ALL * len(spots) else shown


def to_fronts(hexmap: HexMap, units: Sequence[UnitView], traces: Sequence[Trace]) -> list[set[str]]:
    """For a large map, a part for each place: first fights, then moves, or else the fronts."""
    flat, whole = _spots(hexmap), _flat_bounds(atlas_of(hexmap))
    fights = {trace.hexes[-1] for trace in traces if trace.kind in _FIGHTS} & flat.keys()
    ends = {trace.hexes[-1] for trace in traces} & flat.keys()
    line = _contacts(hexmap, units)
    parts: list[tuple[_Box, set[str]]] = []
    while len(parts) < (_MOST_PARTS_OF_A_GLOBE if hexmap.girth else _MOST_PARTS):
        left = [some.difference(*(part for _, part in parts)) for some in (fights, ends, line)]
        if not (wanted := left[0] or left[1] or (set() if ends else left[2])):
            break
        middle = _busiest(sorted(flat[number] for number in wanted))
        spots = _spots(hexmap, middle)
        if hexmap.girth:  # its hexes are so large that a full part would span several theatres
            left = [{n for n in some if _apart(spots[n], middle) <= _THEATRE} for some in left]
            wanted &= set().union(*left)
        first, moves, front = (sorted(spots[n] for n in some) for some in (wanted, *left[1:]))
        box = _grown(_Box.around([middle]), first, _MOST)
        box = _grown(box, moves, _MOST)
        box = _grown(box, [spot for spot in front if box.gap(spot) <= _REACH], _HANDY)
        box = _with_margin(box, _Box.around(spots.values()) if hexmap.girth else whole)
        parts.append((box, _within(spots, box)))
    half = whole.right / 2
    parts.sort(key=lambda part: (part[0].left > half, -part[0].top))  # the west first
    return [part for _, part in parts] or [set(flat)]


def _contacts(hexmap: HexMap, units: Sequence[UnitView]) -> set[str]:
    """The hexes held within reach of another side."""
    held = {(unit.hex, unit.side) for unit in units if unit.hex and unit.hex in hexmap.hexes}
    rows: defaultdict[int, list[tuple[str, str]]] = defaultdict(list)
    for number, side in held:
        rows[hexmap.axial[number][1]].append((number, side))
    return {
        number
        for row, these in rows.items()
        for ahead in range(_REACH + 1)
        for (a, one), (b, other) in product(these, rows.get(row + ahead, ()))
        if one != other and hexmap.distance(a, b) <= _REACH
        for number in (a, b)
    }


def _front(hexmap: HexMap, units: Sequence[UnitView]) -> tuple[Collection[str], Collection[str]]:
    """The two closest hexes that different sides hold, and all that are nearly as close."""
    held = sorted(
        {(unit.hex, unit.side) for unit in units if unit.hex and unit.hex in hexmap.hexes}
    )
    gaps = [
        (hexmap.distance(a, b), a, b)
        for (a, one), (b, other) in combinations(held, 2)
        if one != other
    ]
    if not gaps:
        return (), ()
    least = min(gaps)[0]
    line = {number for gap, *pair in gaps if gap <= least + 1 for number in pair}
    spots = _spots(hexmap)
    middle = _busiest(sorted(spots[number] for number in line))
    closest = min((_apart(spots[a], middle), a, b) for gap, a, b in gaps if gap <= least + 1)
    return closest[1:], line


def _apart(a: Spot, b: Spot) -> float:
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def _busiest(spots: Sequence[Spot]) -> Spot:
    def company(spot: Spot) -> int:
        left, right, bottom, top = spot[0] - 4, spot[0] + 4, spot[1] - 4, spot[1] + 4
        return len([x for x, y in spots if left <= x <= right and bottom <= y <= top])

    return max(spots, key=company)


def _grown(box: _Box, wanted: Iterable[Spot], limit: Spot) -> _Box:
    middle = (box.left + box.right) / 2, (box.bottom + box.top) / 2
    for spot in sorted(wanted, key=lambda spot: _apart(spot, middle)):
        larger = box.taking(spot)
        sizes = zip(larger.size, box.size, limit, strict=True)
        if all(new <= max(old, most) for new, old, most in sizes):
            box = larger
    return box


def _with_margin(box: _Box, whole: _Box) -> _Box:
    def widened(axis: int, step: float) -> Spot:
        (low, high), (first, last) = box[2 * axis : 2 * axis + 2], whole[2 * axis : 2 * axis + 2]
        low, high = max(low - _MARGIN[axis], first), min(high + _MARGIN[axis], last)
        while high - low < min(_LEAST[axis], last - first):
            low, high = max(low - step, first), min(high + step, last)
        return low, high

    return _Box(*widened(0, 0.5), *widened(1, 1))


def _within(spots: dict[str, Spot], box: _Box) -> set[str]:
    left, right, bottom, top = box
    return {number for number, (x, y) in spots.items() if bottom <= y <= top and left <= x <= right}
