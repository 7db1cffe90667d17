"""What a counter says, and the order of battle: every counter that can come into play, by code."""

from collections import Counter as Tally
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from pbm.engine.figures import read_whole
from pbm.engine.world import Chart, Row, one_of
from pbm.games.red_star.model.scenario import US, Force, Scenario

GROUND_KINDS = ("infantry", "tank", "antitank", "recon", "cavalry", "artillery", "air-defense")
"""Cavalry is the ARCV, which has a rule of its own in close assault."""
HELICOPTER_KINDS = ("gunship", "observer")


@dataclass(frozen=True, slots=True)
class Counter:
    name: str
    kind: str
    attack: int = 0
    weapon: str = ""
    """HE, AP, LG or MX; empty for a unit that cannot attack."""
    fires_once: bool = False
    least: int = 0
    range: int = 0
    defense: int = 1
    is_hard: bool = False
    move: int = 0
    points: int = 1
    """Its stacking points."""

    @property
    def model(self) -> str:
        """The name without its nation."""
        return self.name.partition(" ")[2] or self.name

    @property
    def is_infantry(self) -> bool:
        return self.kind == "infantry"

    @property
    def is_he(self) -> bool:
        return self.weapon == "HE"

    @property
    def is_helicopter(self) -> bool:
        return self.kind in HELICOPTER_KINDS

    @property
    def is_missile(self) -> bool:
        return self.fires_once and self.weapon == "AP"  # Weapons F

    @property
    def strengths(self) -> str:
        """Attack, weapon and range; defense; movement. `(70)AP2-10/[4]/8` is a missile carrier."""
        attack = f"({self.attack})" if self.fires_once else self.attack
        reach = f"{self.least}-{self.range}" if self.least else self.range
        fire = f"{attack}{self.weapon}{reach}" if self.weapon else "0"
        return f"{fire}/{f'[{self.defense}]' if self.is_hard else self.defense}/{self.move}"


DUMMY = Counter("dummy", "dummy", move=6)
FACE_DOWN = Counter("face-down", "face-down", is_hard=True)
"""What a side must assume of a counter that it sees from the back: that any attack may be tried."""


def read_counter(chart: Chart, row: Row, two_point: Collection[str]) -> Counter:
    def figure(column: str) -> int:
        return chart.read(row, column, lambda text: read_whole(text or "0"))

    attack = figure("attack")
    weapons = ("HE", "AP", "LG", "MX") if attack else ("HE", "AP", "LG", "MX", "")
    weapon = chart.read(row, "weapon", one_of(*weapons))
    return Counter(
        name=row.name,
        kind=chart.read(row, "type", _like_its_name(row.name)),
        attack=attack,
        weapon=weapon if attack else "",
        fires_once=chart.read(row, "shots", one_of("1", "")) == "1",
        least=figure("least"),
        range=figure("range"),
        defense=chart.read(row, "defense", above_zero),
        is_hard=chart.read(row, "target", one_of("hard", "soft")) == "hard",
        move=figure("move"),
        points=2 if row.name in two_point else 1,
    )


def _like_its_name(name: str) -> Callable[[str], str]:
    """The scenarios count on which counters fly, so an owner's chart cannot change that."""
    flying = {"AH/": ("gunship",), "OH-": ("observer",)}
    return one_of(*flying.get(name.partition(" ")[2][:3], GROUND_KINDS))


def above_zero(text: str) -> int:
    if not (value := read_whole(text)):
        raise ValueError("must be 1 or more")
    return value


PARTS = 3
"""Stacking D"""
PREFIXES = {"us": "US", "ussr": "SU"}
GUNSHIPS = {"US AH/MG": 1, "US AH/RK": 1, "US AH/OTOW": 2}
"""Helicopters A: how many of each kind make up one gunship of the allotment."""
OBSERVER = "US OH-6"


@dataclass(frozen=True)
class Recruit:
    code: str
    counter: Counter
    force: Force
    family: str = ""
    """The two-point unit whose code it shares, if such a unit can be made of its kind."""
    is_loose: bool = False
    """It begins apart from its family; or, for the two-point unit, its parts do."""


def muster(
    scenario: Scenario, counters: Mapping[str, Counter], options: Collection[str]
) -> dict[str, Recruit]:
    coder = _Coder(scenario, counters)
    forces = [*scenario.forces, *_helicopters(scenario, options)]
    listed = [(name, force) for force in forces for name in _counters(scenario, force.units)]
    # The two-point units take the first families, so that each holds its own three.
    listed.sort(key=lambda pair: pair[0] not in scenario.parts)
    recruits = [recruit for name, force in listed for recruit in coder.recruit(name, force)]
    if "hidden" in options:
        recruits += _dummies(scenario)
    return {recruit.code: recruit for recruit in sorted(recruits, key=lambda r: r.code)}


def _counters(scenario: Scenario, units: Mapping[str, int]) -> Iterator[str]:
    for name, count in units.items():
        for _ in range(count):
            formation = scenario.formations.get(name)
            yield from _counters(scenario, formation) if formation else (name,)


def _helicopters(scenario: Scenario, options: Collection[str]) -> Iterator[Force]:
    """Enough of each gunship for any choice that the allotment allows."""
    units = {name: each * scenario.gunships for name, each in GUNSHIPS.items()}
    units[OBSERVER] = scenario.observers if "observation" in options else 0
    yield Force(side=US, units=units, arrives="air")


def _dummies(scenario: Scenario) -> Iterator[Recruit]:
    """They come as their side's first force does."""
    for side, count in scenario.dummies.items():
        ways = (f.arrives for f in scenario.forces if f.side == side and f.arrives != "column")
        force = Force(side=side, units={}, arrives=next(ways, "setup"))
        yield from (Recruit(f"{PREFIXES[side]}-D{n + 1}", DUMMY, force) for n in range(count))


class _Coder:
    def __init__(self, scenario: Scenario, counters: Mapping[str, Counter]) -> None:
        self._scenario, self._counters = scenario, counters
        self._wholes = {part: whole for whole, part in scenario.parts.items()}
        self._issued: Tally[str] = Tally()

    def recruit(self, name: str, force: Force) -> Iterator[Recruit]:
        if part := self._scenario.parts.get(name):
            for _ in range(PARTS):
                yield from self._part(part, force, is_loose=False)
        elif name in self._wholes:
            yield from self._part(name, force, is_loose=True)
        else:
            yield Recruit(self._code(name, self._issued[name]), self._counters[name], force)
            self._issued[name] += 1

    def _part(self, name: str, force: Force, *, is_loose: bool) -> Iterator[Recruit]:
        family, place = divmod(self._issued[name], PARTS)
        self._issued[name] += 1
        whole = self._code(name, 10 * family - 1)
        if not place:
            yield Recruit(whole, self._counters[self._wholes[name]], force, "", is_loose)
        code = self._code(name, 10 * family + place)
        yield Recruit(code, self._counters[name], force, whole, is_loose)

    def _code(self, name: str, offset: int) -> str:
        return f"{name.partition(' ')[0]}-{self._scenario.codes[name] + offset:03}"
