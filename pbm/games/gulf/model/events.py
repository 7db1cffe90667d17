"""Every kind of event, in the order of a turn. templates/gulf/events.j2 words them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pbm.engine.events import Private, Public, PublicOrPrivate

Names = Sequence[str]


class _OfSide(Public, base=True):
    side: str


class _OfUnits(Public, base=True):
    units: Names


class _OfUnit(Public, base=True):
    unit: str


class _AtHex(Public, base=True):
    hex: str


class _InTheater(Public, base=True):
    theater: str


class _Roll(Public, base=True):
    roll: int


class _ReadOff(_Roll, base=True):
    """A chart's cell."""

    result: str
    source: str


class PlayerTurn(Public):
    turn: int
    war_turn: int


class Quiet(Public): ...


class Segment(_OfSide): ...


class SetAside(Private):
    card: int


class Dealt(Public): ...


class Chit(PublicOrPrivate):
    nation: str
    result: str
    is_open: bool


class Late(_OfSide): ...


class Card(_OfSide):
    card: int
    title: str
    is_played: bool
    stand_in: bool


class Substituted(_OfSide):
    card: int


class Influence(Public):
    marker: str
    net: int
    box: int


class Alerted(_OfSide): ...


class Mobilized(_OfSide): ...


class IntoIran(_OfSide):
    how: str


class FirstInvader(_OfSide, _Roll): ...


class Joined(_OfSide):
    nation: str


class Committed(_OfSide):
    marker: str


class Rebellion(_OfSide):
    is_second: bool


class Loyalty(_Roll, _OfUnit):
    needs: int
    result: str


class Clash(_AtHex):
    weights: Mapping[str, int]


class Deadlock(_OfSide, _Roll): ...


class Invaded(Public):
    nation: str
    is_arctic: bool


class ExpeditionOffered(_OfSide):
    nation: str


class Expedition(_OfSide, _OfUnits): ...


class Maintenance(_Roll, _OfUnit):
    needs: int
    is_ready: bool


class Grounded(_OfUnits):
    result: str


class CratersRepaired(_OfSide, _Roll, _InTheater):
    left: int


class Salvaged(_OfUnits): ...


class Weather(_ReadOff, _InTheater): ...


class Superiority(_InTheater):
    side: str | None
    units: Mapping[str, Names]


class Transferred(_OfUnit, _InTheater): ...


class Declared(_OfSide, _OfUnit):
    how: str
    escorts: Names
    at: str


class Mission(_OfSide, _OfUnit):
    at: str
    escorts: Names
    interceptors: Names


class Armed(_OfUnit):
    count: int


class Shot(_ReadOff, _OfUnit):
    rating: int
    targets: Names
    bonus: int


class Flak(_OfUnits, _ReadOff):
    bonus: int = 0


class ShotDown(_OfUnits): ...


class LogisticsHit(_InTheater):
    rolls: Sequence[int]
    points: int
    is_nuclear: bool


class RunwayHit(_Roll, _InTheater):
    result: str


class RunwayBlast(_Roll, _InTheater): ...


class Struck(_OfSide, _AtHex):
    value: int
    bombs: int


class StrikeRoll(_Roll, _OfUnit):
    is_hit: bool


class Blast(_Roll, _OfUnit): ...


class Shortage(_OfSide, _InTheater):
    rolls: Sequence[int]
    total: int
    how: str


class Unsupplied(_OfUnits): ...


class Resupplied(_OfUnits):
    donors: Names


class Morale(Public):
    nation: str
    result: str
    lost: int


class Surrendered(Public):
    nation: str


class Phase(_OfSide):
    title: str


class AirArrived(_OfUnit, _InTheater): ...


class Departed(_OfUnits, _AtHex): ...


class Organized(_OfUnits): ...


class Territorial(_Roll, _OfUnit):
    needs: int
    is_ready: bool


class Moved(_OfSide, _OfUnits):
    start: str
    path: Names
    how: str


class Conflict(Public):
    country: str


class StoppedShort(_OfUnit, _AtHex): ...


class Compelled(_OfSide, _OfUnit): ...


class Storm(_Roll, _OfUnit):
    turns_back: bool


class Airway(_OfSide, _OfUnits, _AtHex):
    escorts: Names
    interceptors: Names


class TurnedBack(_OfUnits):
    lost: int


class OpposedLanding(_OfUnits, _AtHex): ...


class Repulsed(_OfUnits, _AtHex): ...


class DroppedOut(_OfUnit, _AtHex):
    why: str


class Shelled(_OfSide):
    count: int


class Attack(_OfSide, _OfUnits, _AtHex):
    number: int
    air: Mapping[str, Mapping[str, Names]]


class Battle(_OfSide, _ReadOff, _AtHex):
    starts: Names
    column: str
    attackers: Sequence[Sequence[object]]
    defenders: Sequence[Sequence[object]]
    attack: Fraction
    defense: Fraction
    initial: str
    shifts: Mapping[str, int]
    proficiencies: tuple[Fraction, Fraction]


class Reprieve(_Roll):
    is_spared: bool


class Disrupted(_OfUnits):
    count: int
    where: Sequence[Sequence[str]]


class Eliminated(_OfUnits):
    where: Sequence[Sequence[str]]
    place: str


class Stood(_OfUnits, _AtHex): ...


class Trapped(_OfUnits, _AtHex): ...


class Regrouped(_OfUnits): ...


class Restraint(_OfSide): ...


class Escalation(_Roll):
    total: int
    before: int
    level: int


class StrategicExchange(Public): ...


class Devastated(_OfSide, _AtHex): ...


class Rerolled(_OfSide, _Roll): ...
