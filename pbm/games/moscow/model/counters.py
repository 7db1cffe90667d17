"""3.3 The playing pieces."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from pbm.engine.figures import read_whole
from pbm.engine.world import CellError, Chart, Row, one_of

AIR_KINDS = ("fighter", "fighter-bomber", "bomber")
HQ_KINDS = ("corps HQ", "army HQ")
KINDS = (
    *("armor", "mechanized", "motorized", "infantry", "mountain", "marine"),
    *("airborne", "airmobile", "cavalry", "artillery"),
    *("hovercraft", "cruise missile", "space marine", "naval"),
    *HQ_KINDS,
    *AIR_KINDS,
)
CLASSES = ("I", "II", "III", "II-W", "III-W", "IV")
"""A class with W is one whose counter is at wartime strength already."""


@dataclass(frozen=True)
class Counter:
    """One side of a counter. An air unit prints ground attack, air-to-air and range (3.32)."""

    nation: str
    kind: str
    attack: int
    defense: int
    movement: int
    personnel: int
    limited_weather: bool = False
    stand_in: bool = False
    """Some value on it is not the publisher's."""
    reduced: "Counter | None" = None
    readiness: str = ""
    """A Soviet division's Class."""
    wartime: "Counter | None" = None
    """The counter that replaces a peacetime one (15.3)."""
    is_mobilized: bool = False
    is_unknown: bool = False
    """It is untried or camouflaged, and its strengths are only an estimate."""

    @cached_property
    def is_air(self) -> bool:
        return self.kind in AIR_KINDS

    @cached_property
    def is_hq(self) -> bool:
        return self.kind in HQ_KINDS

    @cached_property
    def is_land(self) -> bool:
        return not self.is_air and self.kind != "naval"

    @property
    def is_mechanized(self) -> bool:
        return not self.is_air and self.movement >= 5  # 5.0

    @property
    def range(self) -> int:
        return self.movement

    @property
    def strengths(self) -> str:
        if self.kind == "naval":
            return f"-{self.defense}-"
        if self.is_unknown:
            return f"U-{self.movement}"
        last = f"({self.movement})" if self.limited_weather else f"-{self.movement}"
        return f"{self.attack}-{self.defense}{last}"


def read_counter(chart: Chart, row: Row) -> Counter:
    readiness, mobilized, _ = chart.read(row, "class", one_of(*CLASSES, "")).partition("-W")
    front = Counter(
        nation=chart.read(row, "nation", str),
        kind=chart.read(row, "type", one_of(*KINDS)),
        attack=chart.read(row, "attack", read_whole),
        defense=chart.read(row, "defense", read_whole),
        movement=chart.read(row, "movement", read_whole),
        personnel=chart.read(row, "personnel", read_whole),
        limited_weather=chart.read(row, "weather", one_of("limited", "all", "")) == "limited",
        stand_in=any(c.source == "stand-in" for c in row.cells.values()),
        readiness=readiness,
        is_mobilized=bool(mobilized),
    )
    back, wartime = (_other_side(chart, row, front, side) for side in ("reduced", "wartime"))
    if back and not 0 < back.personnel < front.personnel:
        reason = (
            "a reduced side needs at least 1 Personnel Point, and fewer than the front; "
            "empty the three reduced cells if the counter has none"
        )
        raise CellError(chart.name, row.name, "", reason)
    if bool(wartime) != (readiness in ("II", "III") and not mobilized):
        reason = "fill the three wartime cells for Class II and III, and for no other counter"
        raise CellError(chart.name, row.name, "", reason)
    return replace(front, reduced=back, wartime=wartime)


def _other_side(chart: Chart, row: Row, front: Counter, side: str) -> Counter | None:
    if not any(column.startswith(side) for column in row.cells):
        return None
    return replace(
        front,
        attack=chart.read(row, f"{side} attack", read_whole),
        defense=chart.read(row, f"{side} defense", read_whole),
        personnel=chart.read(row, f"{side} personnel", read_whole),
        is_mobilized=side == "wartime",
    )


class Mark(StrEnum):
    """What can be noted on a unit."""

    ADVANCED = "advanced"
    AT_PEACE = "at-peace"
    ATTACKED = "attacked"
    BENEATH = "beneath"  # in a stored position in fog: how many units this one hides
    BOUND = "bound"
    CHASED = "chased"
    DRAWN = "drawn"  # it may enter on this turn alone; holds the box that it came from
    DROPPED = "dropped"
    FACE = "face"  # holds the counter that an untried unit proved to be
    FELL = "fell"  # holds the half of the map in which it was eliminated
    FERRIED = "ferried"
    INTERCEPTED = "intercepted"
    LEFT = "left"  # holds the base that it was driven from
    MISSION = "mission"  # holds the hex over which it flies
    MOBILIZING = "mobilizing"
    ORBITAL = "orbital"
    RANGED = "ranged"
    RATING = "rating"
    REACTED = "reacted"
    REBEL = "rebel"
    REDUCED = "reduced"
    RESTING = "resting"
    SAMURAI = "samurai"
    SHOWN = "shown"  # it has shown itself for the rest of the phase
    STOCKED = "stocked"
    TIER = "tier"  # holds its place in the stack over that hex
    TOP = "top"
    TRANSPORTED = "transported"
    WARTIME = "wartime"
