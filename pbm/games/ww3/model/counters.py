"""3.2 The playing pieces. The position has one unit for each strength point, and for each fleet."""

from collections.abc import Iterable
from enum import StrEnum

from pbm.engine.position import Unit

LAND, SD, SUPPLY, PORT, ICBM, SAC = "LAND", "SD", "SUP", "PORT", "ICBM", "SAC"
SURF_A, SURF_B, SS, SSN, SSBN = "SA", "SB", "SS", "SSN", "SSBN"
CD, ASW, AMPH, MS = "CD", "ASW", "AM", "MS"

TROOPS = (LAND, SD)
SURFACE, SUBS = (SURF_A, SURF_B), (SS, SSN, SSBN)
FLEETS = (*SURFACE, *SUBS)
"""Those that keep station, and so need a home port (12.1)."""
NAVAL = (*FLEETS, CD, ASW, AMPH, MS)
WEAPONS = (ICBM, SAC, SSBN)
OCCUPIERS = (*TROOPS, SUPPLY, ICBM, SAC, *FLEETS, CD, ASW, AMPH)
"""All that occupy their hex (5.2). Merchant ships are not really in theirs (12.6)."""

TITLES = {
    LAND: "mobile land",
    SD: "self-defense",
    SUPPLY: "supply",
    PORT: "port",
    ICBM: "missile base",
    SAC: "long range bomber",
    SURF_A: "Surf-A",
    "SAD": "depleted Surf-A",
    SURF_B: "Surf-B",
    SS: "conventional sub",
    SSN: "nuclear sub",
    SSBN: "missile sub",
    "SSBND": "depleted missile sub",
    CD: "coastal defense",
    ASW: "anti-submarine",
    "ASWD": "depleted anti-submarine",
    AMPH: "amphibious",
    MS: "merchant ships",
}
"""By the word for each face of a counter."""


class Mark(StrEnum):
    """What a unit can be marked with. Each comment gives the mark's value, or how long it lasts."""

    MOVED = "moved"  # the movement points left
    FOUGHT = "fought"  # it has attacked in this phase; for a land unit, the hexes
    ATTACKED = "attacked"
    ADVANCED = "advanced"
    RETREATED = "retreated"
    FACE_DOWN = "face-down"  # 5.4: the number of its strategic move
    LANDED = "landed"  # 5.5: the turn of its assault, until the side's next land letter
    ZONELESS = "zoneless"  # 5.5.8: a landed unit, during an enemy's movement and combat
    UNSUPPLIED = "hunger"  # 9.3.2: whole Land Combat Phases without supply, before this one
    UNLINKED = "unlinked"  # 18.0: this turn's Naval Stage has left its link with the US broken
    SAILED = "sailed"  # until its side's next Naval Supply Phase
    HOME_PORT = "port"
    MODE = "mode"  # 12.2: of a sub that is not running silent
    ADRIFT = "adrift"  # 16.1: how many turns a naval unit has been out of supply
    MET = "met"  # 13.2.5: the units that have attacked it in transit, and may not again
    OFFERED = "offered"  # each enemy and hex for which a Transit Attack has been asked about
    ESCORTING = "escorting"  # 15.3.6: the Holding Area that an ASW guards
    DEPLETED = "depleted"
    READY = "ready"  # 17.2: the turn on which it leaves the Production Track
    YARD = "yard"  # 17.3: the hex where it is being undepleted

    __repr__ = str.__repr__  # the audit compares changes by `repr` first


_DEPLETED = Mark.DEPLETED  # `face` is in hot loops, and an enum's members are slow to look up


def counter(nation_: str, kind_: str) -> str:
    return f"{nation_} {kind_}"


def nation(unit: Unit) -> str:
    return unit.counter.partition(" ")[0]


def kind(unit: Unit) -> str:
    return unit.counter.partition(" ")[2]


def face(unit: Unit) -> str:
    return kind(unit) + "D" * (_DEPLETED in unit.marks)


def has_aircraft(unit: Unit) -> bool:
    """13.1, 15.4.2: an undepleted Surf-A or ASW."""
    return face(unit) in (SURF_A, ASW)


def of(units: Iterable[Unit], *kinds: str) -> list[Unit]:
    return [unit for unit in units if kind(unit) in kinds]
