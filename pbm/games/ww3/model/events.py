"""The kinds of event. This game hides nothing. templates/ww3/events.j2 words them."""

from collections.abc import Sequence

from pbm.engine.events import Public
from pbm.engine.grid.hexmap import Source

LabelCounts = Sequence[tuple[int, str]]
"""How many units there are of each label."""


class PlayerTurn(Public):
    turn: int
    season: str


class Stage(Public):
    side: str
    stage: str


class _SideInHex(Public, base=True):
    side: str
    hex: str


class _UnitsInHex(_SideInHex, base=True):
    units: LabelCounts


class Placed(_UnitsInHex): ...


class Appeared(_UnitsInHex): ...


class Adrift(_UnitsInHex): ...


class Depleted(_UnitsInHex): ...


class EscortGiven(_UnitsInHex, stored_as="escorting"): ...


class Eliminated(_UnitsInHex):
    cause: str


class Moved(Public):
    side: str
    units: LabelCounts
    start: str
    path: Sequence[str]
    how: str


class _Fight(Public, base=True):
    side: str
    attackers: Sequence[Sequence[object]]
    defenders: Sequence[Sequence[object]]
    attack: int
    defense: int
    column: str
    roll: int
    result: str
    source: Source


class BattleFought(_Fight, stored_as="battle"):
    number: int
    hexes: Sequence[str]
    starts: Sequence[str]


class FoughtAtSea(_Fight, stored_as="sea-fight"):
    number: int
    hex: str
    starts: Sequence[str]
    absorbed: int


class Counterattacked(_Fight, stored_as="counterattack"):
    hex: str


class AttackedInTransit(_Fight, stored_as="transit-attack"):
    hex: str
    errand: str


class Joined(Public):
    nation: str
    side: str


class ChinaRolled(Public, stored_as="china-roll"):
    roll: int
    enters: bool


class _ChitDrawn(Public, base=True):
    chit: int
    rolls: Sequence[int]


class AllyDrawn(_ChitDrawn):
    nation: str
    side: str
    least: int
    stand_in: bool


class Conquered(Public, stored_as="conquest"):
    places: Sequence[str]


class PointsGiven(Public, stored_as="production"):
    side: str
    points: int


class Started(Public):
    side: str
    work: str
    units: LabelCounts
    cost: int
    ready: int


class PortOpened(_SideInHex): ...


class Contested(_SideInHex): ...


class ChitPlayed(_SideInHex):
    chit: int


class FirstChitDrawn(_ChitDrawn, stored_as="first-draw"):
    total: int
    result: str
    source: Source


class SecondChitDrawn(_ChitDrawn, stored_as="second-draw"): ...


class Nuked(_UnitsInHex):
    start: str


class Bombed(_UnitsInHex):
    start: str


class BombRolled(Public, stored_as="bomb-roll"):
    hex: str
    roll: int
    hits: bool


class Ruined(Public):
    hex: str


class Restored(Public):
    hex: str


class Repaired(Public):
    hex: str
