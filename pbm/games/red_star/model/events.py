"""The kinds of event in Red Star/White Star, and who may know of each."""

from collections.abc import Sequence
from fractions import Fraction

from pbm.engine.events import Private, Public, PublicOrPrivate

Terms = Sequence[Sequence[object]]
"""The working of a sum, as `Term.facts` gives it."""


class Deployed(Public):
    side: str
    stacks: Sequence[tuple[str, Sequence[str]]]


class InitiativeRolled(Public, stored_as="initiative"):
    side: str
    roll: int


class PlayerTurnBegun(Public, stored_as="player-turn"):
    side: str
    turn: int


class Moved(Public):
    unit: str
    start: str
    path: Sequence[str]
    how: str


class Removed(Public):
    units: Sequence[str]
    box: str
    how: str


class Blocked(Private):
    unit: str
    hex: str
    why: str


class Contingency(Private):
    unit: str
    case: str
    goal: str


class Leaving(Public):
    unit: str
    hex: str
    assault: bool


class HeldFire(Private):
    best: str


class BrokenDown(Public, stored_as="split"):
    unit: str
    parts: Sequence[str]
    hex: str


class Combined(Public):
    unit: str
    parts: Sequence[str]
    hex: str


class Digging(Public):
    unit: str
    roll: int
    result: str


class Unentrenched(Public):
    unit: str


class SegmentBegun(Public, stored_as="segment"):
    side: str
    segment: str
    hexes: Sequence[str]


class AttackMade(Public, stored_as="attack"):
    side: str
    how: str
    hex: str
    attackers: Terms
    attack: Fraction | None
    odds: Sequence[str]


class UnseenFire(Private):
    attackers: Terms
    attack: Fraction


class _Odds(Public, base=True):
    hex: str
    odds: str
    defenders: Terms
    defense: str


class TooWeak(_Odds):
    pass


class ShotRolled(_Odds, stored_as="shot"):
    guests: Sequence[str]
    roll: int
    result: str
    source: str


class Disrupted(Public):
    unit: str
    turns: int


class Crippled(Public):
    unit: str
    twice: bool


class Rallied(Public):
    units: Sequence[str]


class Taken(Public):
    side: str
    hex: str


class SupportCalled(Public, stored_as="support"):
    turn: int


class Dropped(Public):
    unit: str
    hex: str


class Resupplied(PublicOrPrivate):
    units: Sequence[str]


class Observing(Public):
    unit: str
    hex: str
    seen: Sequence[str]


class FlakFired(Public, stored_as="flak"):
    unit: str
    over: str
    gunner: str
    roll: int
    result: str


class Revealed(Public):
    side: str
    faces: Sequence[tuple[str, str, str]]


class Concealed(Public):
    side: str
    units: Sequence[str]


class Detonated(Public, stored_as="detonation"):
    side: str
    hex: str
    weapon: str


class BlastRolled(Public, stored_as="blast"):
    unit: str
    hex: str
    distance: int
    column: str
    roll: int
    result: str
    source: str
