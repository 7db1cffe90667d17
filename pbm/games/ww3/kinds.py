"""3.2 The playing pieces. The position has one unit for each strength point, and for each fleet."""

from collections.abc import Iterable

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

DEPLETED = "depleted"


def counter(nation_: str, kind_: str) -> str:
    return f"{nation_} {kind_}"


def nation(unit: Unit) -> str:
    return unit.counter.partition(" ")[0]


def kind(unit: Unit) -> str:
    return unit.counter.partition(" ")[2]


def face(unit: Unit) -> str:
    return kind(unit) + "D" * (DEPLETED in unit.marks)


def has_aircraft(unit: Unit) -> bool:
    """13.1, 15.4.2: an undepleted Surf-A or ASW."""
    return face(unit) in (SURF_A, ASW)


def of(units: Iterable[Unit], *kinds: str) -> list[Unit]:
    return [unit for unit in units if kind(unit) in kinds]
