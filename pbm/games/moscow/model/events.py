"""The kinds of event in Objective: Moscow. In fog, `rules/fog.py` withholds what is hidden."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pbm.engine.events import Public

Rows = Sequence[Sequence[object]]
"""A row for each unit: its name, and then its strength or the working of it."""


class PlayerTurnBegun(Public, stored_as="player-turn"):
    side: str
    turn: int


class Placed(Public):
    units: Sequence[str]
    hex: str


class NeutralPlaced(Public):
    side: str
    unit: str
    hex: str
    wished: bool


class Moved(Public):
    units: Sequence[str]
    start: str
    path: Sequence[str]
    how: str


class Bound(Public):
    units: Sequence[str]


class Favoured(Public):
    side: str
    units: Sequence[str]


class Rated(Public):
    unit: str
    roll: int
    rating: int


class RatingsSwapped(Public):
    units: Sequence[str]


class Ferried(Public):
    unit: str
    start: str
    base: str


class DrivenOff(Public):
    units: Sequence[str]
    base: str
    cause: str


class Returned(Public):
    units: Sequence[str]
    cause: str


class BaseOwed(Public):
    unit: str
    side: str


class Flown(Public):
    units: Sequence[str]
    hex: str


class Airborne(Flown):
    pass


class _Attack(Public, base=True):
    number: int
    hex: str


class DroppedOut(_Attack):
    unit: str
    why: str


class AttackLapsed(_Attack):
    roll: int
    why: str


class Walkover(_Attack):
    roll: int
    attackers: Sequence[str]


class _Resolved(_Attack, base=True):
    attackers: Rows
    roll: int
    result: str
    source: str


class Nuked(_Resolved):
    column: int


class Dogfought(_Resolved, stored_as="dogfight"):
    defenders: Rows
    column: str
    die: int | None
    shift: int = 0


class Fought(Dogfought, stored_as="battle"):
    attack: Fraction
    defense: Fraction


class Exchanged(Public, stored_as="exchange"):
    attacker: int
    defender: int
    measure: str
    stand_in: bool


class Reduced(Public):
    unit: str


class Eliminated(Public):
    units: Sequence[str]
    cause: str


class RetreatMissing(Public):
    units: Sequence[str]
    own: bool


class RetreatIllegal(Public):
    units: Sequence[str]
    path: Sequence[str]
    why: str


class DisplacementOpen(Public):
    units: Sequence[str]
    path: Sequence[str]


class AdvanceOwed(Public):
    side: str
    units: Sequence[str]


class AdvanceLapsed(Public):
    unit: str
    why: str


class AdvanceCutShort(AdvanceLapsed):
    hex: str


class Dealt(Public):
    pass


class Tried(Public):
    units: Rows


class Escalated(Public, stored_as="escalation"):
    number: int
    roll: int
    end: bool


class Converted(Public):
    unit: str


class Enlisted(Public):
    side: str
    units: Sequence[str]


class Replaced(Public):
    unit: str
    cost: int | None
    reduced: bool


class Rebuilt(Public):
    unit: str
    cost: int


class Mobilizing(Public):
    units: Sequence[str]


class Mobilized(Public):
    units: Sequence[str]


class MobilizationRolled(Public, stored_as="mobilization-roll"):
    unit: str
    roll: int
    ready: bool


class Levied(Public):
    side: str
    units: Sequence[str]


class EmergencyDeclared(Public, stored_as="emergency"):
    side: str


class Joined(Public):
    nation: str
    side: str
    cause: str


class Clashed(Public, stored_as="clash"):
    hex: str


class Roused(Public):
    nation: str


class LeftInPeace(Public):
    nation: str


class Wavering(Public):
    nation: str


class Collapsed(Public):
    nation: str


class Reliability(Public):
    nation: str
    roll: int
    total: int
    result: str


class SecondRolled(Reliability, stored_as="second-roll"):
    pass


class RevoltCalled(Public):
    side: str


class Revolt(Public):
    roll: int
    total: int
    result: str
    until: int


class Rebelled(Public):
    side: str
    units: Sequence[str]


class Weather(Public):
    turn: int
    rolls: Sequence[int]
    added: Sequence[int]
    cell: str
    source: str
    areas: Mapping[str, Sequence[str]]


class War(Public):
    side: str


class KoreaInvaded(Public):
    pass


class VictoryChecked(Public, stored_as="victory-check"):
    tallies: Sequence[Mapping[str, object]]
    check: int | None


class Achieved(Public):
    side: str


class Sued(Public):
    side: str
    level: int = 0
