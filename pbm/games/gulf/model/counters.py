"""Game Components: the ground units and the air units."""

import re
from dataclasses import dataclass

from pbm.engine.figures import read_whole
from pbm.engine.world import Chart, Row, one_of

MOBILITIES = ("airmobile", "mechanized", "motorized", "leg")
ABILITIES = ("airborne", "amphibious", "amphibious-trained", "mountain", "ski", "overland", "light")
RANGES = ("short", "medium", "long", "intercontinental")
MISSIONS = ("superiority", "ground attack", "strike")
CLOCKS = ("alert", "smd", "mobilization", "joining")


@dataclass(frozen=True)
class Kind:
    """A row of the unit identification chart."""

    name: str
    mobility: str
    abilities: frozenset[str]
    lift: int
    """Air transport points for each stacking point."""


@dataclass(frozen=True)
class Piece:
    nation: str
    letters: str
    """N nuclear, C chemical, T territorial; for aircraft, R if it is not based on land here."""
    start: str
    """A town, a hex or a theater; for a ground reinforcement, its gate."""
    arrives: tuple[str, int] | None
    """So many turns after some event."""
    area: str
    stand_in: bool

    @property
    def is_territorial(self) -> bool:
        return "T" in self.letters

    @property
    def is_chemical(self) -> bool:
        return "C" in self.letters


@dataclass(frozen=True)
class Counter(Piece):
    kind: Kind
    points: int
    attack: int
    defense: int
    proficiency: int
    army: str

    def can(self, *abilities: str) -> bool:
        return not self.kind.abilities.isdisjoint(abilities)

    @property
    def is_airmobile(self) -> bool:
        return self.kind.mobility == "airmobile"


@dataclass(frozen=True)
class Rating:
    value: int
    is_all_weather: bool


@dataclass(frozen=True)
class Aircraft(Piece):
    model: str
    ratings: dict[str, Rating]
    range: str
    maintenance: int
    bases: tuple[str, ...]
    """The only theaters in which it may be based, if it is limited."""


def words(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.split(r"[;,\s]+", text) if word)


def _abilities(text: str) -> frozenset[str]:
    return frozenset(map(one_of(*ABILITIES), words(text)))


def _letters(text: str) -> str:
    return "".join(map(one_of(*"NCTR"), "".join(words(text))))


def read_kind(chart: Chart, row: Row) -> Kind:
    return Kind(
        name=row.name,
        mobility=chart.read(row, "mobility", one_of(*MOBILITIES)),
        abilities=chart.read(row, "abilities", _abilities),
        lift=chart.read(row, "lift", read_whole),
    )


def _arrival(text: str) -> tuple[str, int] | None:
    if not text:
        return None
    clock, _, turns = text.replace("+", " ").strip().partition(" ")
    return one_of(*CLOCKS)(clock), read_whole(turns or "0")


def _piece(chart: Chart, row: Row, nations: tuple[str, ...]) -> Piece:
    return Piece(
        nation=chart.read(row, "nation", one_of(*nations)),
        letters=chart.read(row, "letters", _letters),
        start=chart.read(row, "start", str),
        arrives=chart.read(row, "arrives", _arrival),
        area=chart.read(row, "area", str),
        stand_in=any(cell.source == "stand-in" for cell in row.cells.values()),
    )


def _from_one(text: str) -> int:
    if (value := read_whole(text)) < 1:
        raise ValueError("is less than 1")
    return value


def read_counter(
    chart: Chart, row: Row, nations: tuple[str, ...], kinds: dict[str, Kind]
) -> Counter:
    return Counter(
        **vars(_piece(chart, row, nations)),
        kind=kinds[chart.read(row, "type", one_of(*kinds))],
        points=chart.read(row, "points", _from_one),
        attack=chart.read(row, "attack", read_whole),
        defense=chart.read(row, "defense", read_whole),
        proficiency=chart.read(row, "proficiency", _from_one),
        army=chart.read(row, "army", str),
    )


def _rating(text: str) -> Rating:
    if not (found := re.fullmatch(r"(\d) ?(W?)", text.upper())):
        raise ValueError("is not a rating from 0 to 9, with W after it if it is all-weather")
    return Rating(int(found[1]), bool(found[2]))


def read_aircraft(
    chart: Chart, row: Row, nations: tuple[str, ...], theaters: tuple[str, ...]
) -> Aircraft:
    chart.read(row, "start", one_of(*theaters))
    return Aircraft(
        **vars(_piece(chart, row, nations)),
        model=chart.read(row, "model", str),
        ratings={mission: chart.read(row, mission, _rating) for mission in MISSIONS},
        range=chart.read(row, "range", one_of(*RANGES)),
        maintenance=chart.read(row, "maintenance", read_whole),
        bases=chart.read(row, "bases", lambda text: tuple(map(one_of(*theaters), words(text)))),
    )
