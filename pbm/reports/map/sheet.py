"""Where each hex falls on the page, and the pieces of SVG that every layer needs."""

import math
import re
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from html import escape
from itertools import pairwise
from statistics import fmean
from typing import Any

from pbm.engine.grid import hexes
from pbm.engine.grid.hexmap import HexMap
from pbm.reports.map.shapes import ROW, TIP, WIDTH, Point, region

Style = Mapping[str, Any]

INK = "#222"
MARGIN = 12
_LINES_APART = ROW * 2 / math.sqrt(3)
"""Not quite WIDTH, since ROW is rounded."""
_NARROWEST = 930
"""Room for the key under a very small map."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def safe(value: object) -> str:
    """For an element's text or a quoted attribute."""
    return escape(_NOT_IN_XML.sub("", str(value)))


def name_for(shape: str) -> str:
    """Maps in one page share its ids, so an id must stand for one shape only."""
    return f"pbm-{zlib.crc32(shape.encode()):x}"


class Atlas:
    """What all the pictures of one map have in common. Slow drawings are cached by it.

    A globe is cut open at the column `seam`, and what lies left of that goes to the far right.
    """

    def __init__(self, hexmap: HexMap, seam: float = -math.inf) -> None:
        self.map, self._turned, self.is_flat = hexmap, dict[float, Atlas](), hexmap.is_flat
        plain = ((number, hexes.centre(axial)) for number, axial in hexmap.axial.items())
        self.centres = {number: (x + hexmap.girth * (x < seam), y) for number, (x, y) in plain}
        self.points = {number: self.point(x, y) for number, (x, y) in self.centres.items()}
        """In the page's units, from the map's own origin."""
        self.order = {number: index for index, number in enumerate(self.centres)}

    def point(self, x: float, y: float) -> Point:
        """From the coordinates of `hexes.centre` to the page's, where y runs downward."""
        along, across = round(x * WIDTH), round(-y * _LINES_APART)
        return (across, along) if self.is_flat else (along, across)

    @property
    def scale(self) -> tuple[float, float]:
        """The page's units in one hex width, to the right and down."""
        return (_LINES_APART, WIDTH) if self.is_flat else (WIDTH, _LINES_APART)

    def turned_to(self, shown: Collection[str]) -> "Atlas":
        """The globe, cut open so that the hexes shown lie together."""
        columns = sorted({self.centres[number][0] for number in shown})
        gap, seam = max(((b - a, (a + b) / 2) for a, b in pairwise(columns)), default=(0, 0))
        if not columns or gap <= columns[0] + self.map.girth - columns[-1]:
            return self
        if seam not in self._turned:
            self._turned[seam] = Atlas(self.map, seam)
        return self._turned[seam]

    @cached_property
    def hexsides(self) -> list[tuple[str, str, tuple[str, ...]]]:
        pairs = ((pair.split(), found) for pair, found in self.map.hexsides.items())
        return [(a, b, found) for (a, b), found in pairs]

    @cached_property
    def sides_around(self) -> dict[str, list[int]]:
        """Where each hex's own stand in `hexsides`."""
        around: dict[str, list[int]] = {}
        for index, (a, b, _) in enumerate(self.hexsides):
            for number in a, b:
                around.setdefault(number, []).append(index)
        return around

    @cached_property
    def crossed(self) -> set[str]:
        """The hexes that a road or a railroad runs through."""
        styles = self.map.drawing.get("hexsides", {})
        roads = {name for name, style in styles.items() if style.get("across")}
        return {n for a, b, found in self.hexsides if roads.intersection(found) for n in (a, b)}


class _ByIdentity:
    """A map is too large to hash."""

    def __init__(self, hexmap: HexMap) -> None:
        self.map = hexmap

    def __hash__(self) -> int:
        return id(self.map)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.map is self.map


def atlas_of(hexmap: HexMap) -> Atlas:
    return _atlas_of(_ByIdentity(hexmap))


@lru_cache(maxsize=2)
def _atlas_of(key: _ByIdentity) -> Atlas:
    return Atlas(key.map)


class _Centres(Mapping[str, Point]):
    """Worked out when asked for, since a picture uses few of a large map's."""

    def __init__(self, points: Mapping[str, Point], origin: Point) -> None:
        self._points, self._origin = points, origin

    def __getitem__(self, number: str) -> Point:
        x, y = self._points[number]
        return x + self._origin[0], y + self._origin[1]

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)


class Sheet:
    """`at` has the centres of the hexes shown, and `centres` also those that fall off the page."""

    def __init__(
        self, hexmap: HexMap, shown: Collection[str] | None = None, busy: Collection[str] = ()
    ) -> None:
        self.map, self._busy, atlas = hexmap, set(busy), atlas_of(hexmap)
        on_map = atlas.order if shown is None else {n for n in shown if n in atlas.order}
        numbers = sorted(on_map, key=atlas.order.__getitem__)
        self.atlas = atlas = atlas.turned_to(numbers) if hexmap.girth else atlas
        xs, ys = zip(*[atlas.points[number] for number in numbers] or [(0, 0)], strict=True)
        aside, above = (TIP, WIDTH // 2) if atlas.is_flat else (WIDTH // 2, TIP)
        self.width = max(max(xs) - min(xs) + 2 * (aside + MARGIN), _NARROWEST)
        self.origin = (self.width - min(xs) - max(xs)) // 2, above + MARGIN - min(ys)
        self.centres = _Centres(atlas.points, self.origin)
        self.at = {number: self.centres[number] for number in numbers}
        self.height = max((y for _, y in self.at.values()), default=0) + above + MARGIN
        self.is_cropped = len(numbers) < len(atlas.order)

    @cached_property
    def hexsides(self) -> list[tuple[str, str, tuple[str, ...]]]:
        """Those of the hexes shown: the two hexes, and the features."""
        sides, around = self.atlas.hexsides, self.atlas.sides_around
        return [sides[n] for n in sorted({n for number in self.at for n in around.get(number, ())})]

    def trim(self) -> str:
        """White paper over whatever has strayed beyond the hexes shown."""
        page = f"M-9-9h{self.width + 18}v{self.height + 18}H-9z"
        return f'<path d="{page}{self.hexagons(self.at)}" fill="#fff" fill-rule="evenodd"/>'

    def point(self, x: float, y: float) -> Point:
        right, down = self.atlas.point(x, y)
        return right + self.origin[0], down + self.origin[1]

    def near(self, number: str, point: Point) -> Point:
        """The centre of a hex. On a globe it is taken the short way round, even off the page."""
        (x, y), girth = self.centres[number], self.map.girth * WIDTH
        return (x + girth * round((point[0] - x) / girth) if girth else x), y

    def unrolled(self, route: Sequence[str]) -> list[Point]:
        """The centres of a route's hexes, with no leap at the seam of a globe."""
        points = [self.centres[route[0]]]
        for number in route[1:]:
            points.append(self.near(number, points[-1]))
        return points

    def styles(self, table: str) -> Mapping[str, Style]:
        styles: Mapping[str, Style] = self.map.drawing.get(table, {})
        return styles

    def is_faded(self, number: str) -> bool:
        return bool(self.styles("countries").get(self.map.hexes[number].country, {}).get("faded"))

    def hexagons(self, numbers: Iterable[str]) -> str:
        """Path data for the outline of these hexes."""
        return region((self.at[number] for number in numbers), flat=self.atlas.is_flat)

    def is_taken(self, numbers: Iterable[str]) -> bool:
        """Whether a label in any of these would lie under a counter, an arrow or another label."""
        return self._busy.issuperset(numbers)

    def claim(self, numbers: Sequence[str]) -> Point:
        """Takes a place for a label: the centre of a free hex near the middle of these."""
        middle = [fmean(self.at[number][axis] for number in numbers) for axis in (0, 1)]
        terrain = self.styles("terrain")

        def cost(number: str) -> float:
            place = self.map.hexes[number]
            is_marked = "symbol" in terrain.get(place.terrain, {})
            clutter = 6 * (number in self._busy) + 4 * bool(place.name) + 2.5 * is_marked
            return (
                clutter
                + (number in self.atlas.crossed)
                + math.dist(self.at[number], middle) / WIDTH
            )

        self._busy.add(best := min(numbers, key=cost))
        return self.at[best]

    def along(self, a: str, b: str) -> str:
        """Path data for the hexside between two hexes."""
        (ax, ay), (bx, by) = self.unrolled((a, b) if a in self.at else (b, a))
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
        (x, y), (to_x, to_y) = self.unrolled((number, neighbour))
        return (to_x - x) // 2, (to_y - y) // 2


_WIDTHS = {" .,:;/Iijl'": 0.28, "-()[]frt": 0.34, "wMm": 0.85, "W": 0.95}
_WIDTH_OF = {letter: share for letters, share in _WIDTHS.items() for letter in letters}


def text_width(text: str, size: float) -> float:
    """In bold. Plain text is a little narrower."""
    return size * sum(_WIDTH_OF.get(c, 0.71 if c.isupper() else 0.57) for c in text)


def fitted(text: str, x: float, y: float, size: float, room: float) -> str:
    """Narrowed if it is too long, and made smaller only if narrowing would spoil it."""
    if not text:
        return ""
    squeeze, needed = "", text_width(text, size)
    if needed > room:
        squeeze = f' textLength="{room:g}" lengthAdjust="spacingAndGlyphs"'
        size = round(size * min(1, 1.35 * room / needed), 1)
    across = f' x="{x:g}"' if x else ""
    return f'<text{across} y="{y:g}" font-size="{size:g}"{squeeze}>{safe(text)}</text>'
