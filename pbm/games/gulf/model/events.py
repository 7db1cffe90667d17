"""Every kind of event, in the order of a turn. templates/gulf/events.j2 words them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from pbm.engine.events import Private, Public, PublicOrPrivate

Names = Sequence[str]


class _OfSide(Public, base=True):
    side: str


class _OfUnits(Public, base=True):
    units: Names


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


class Loyalty(_Roll):
    unit: str
    needs: int
    result: str


class Clash(Public):
    hex: str
    weights: Mapping[str, int]


class Deadlock(_OfSide, _Roll): ...


class Invaded(Public):
    nation: str
    is_arctic: bool


class ExpeditionOffered(_OfSide):
    nation: str


class Expedition(_OfSide, _OfUnits): ...


class Maintenance(_Roll):
    unit: str
    needs: int
    is_ready: bool


class Grounded(_OfUnits):
    result: str


class CratersRepaired(_OfSide, _Roll):
    theater: str
    left: int


class Salvaged(_OfUnits): ...


class Weather(_ReadOff):
    theater: str


class Superiority(Public):
    theater: str
    side: str | None
    units: Mapping[str, Names]


class Transferred(Public):
    unit: str
    theater: str


class Declared(_OfSide):
    how: str
    unit: str
    escorts: Names
    at: str


class Mission(_OfSide):
    at: str
    unit: str
    escorts: Names
    interceptors: Names


class Armed(Public):
    unit: str
    count: int


class Shot(_ReadOff):
    unit: str
    rating: int
    targets: Names
    bonus: int


class Flak(_OfUnits, _ReadOff):
    bonus: int = 0


class ShotDown(_OfUnits): ...


class LogisticsHit(Public):
    theater: str
    rolls: Sequence[int]
    points: int
    is_nuclear: bool


class RunwayHit(_Roll):
    theater: str
    result: str


class RunwayBlast(_Roll):
    theater: str


class Struck(_OfSide):
    hex: str
    value: int
    bombs: int


class StrikeRoll(_Roll):
    unit: str
    is_hit: bool


class Blast(_Roll):
    unit: str


class Shortage(_OfSide):
    theater: str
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


class AirArrived(Public):
    unit: str
    theater: str


class Departed(_OfUnits):
    hex: str


class Organized(_OfUnits): ...


class Territorial(_Roll):
    unit: str
    needs: int
    is_ready: bool


class Moved(_OfSide, _OfUnits):
    start: str
    path: Names
    how: str


class Conflict(Public):
    country: str


class StoppedShort(Public):
    unit: str
    hex: str


class Compelled(_OfSide):
    unit: str


class Storm(_Roll):
    unit: str
    turns_back: bool


class Airway(_OfSide, _OfUnits):
    hex: str
    escorts: Names
    interceptors: Names


class TurnedBack(_OfUnits):
    lost: int


class OpposedLanding(_OfUnits):
    hex: str


class Repulsed(_OfUnits):
    hex: str


class DroppedOut(Public):
    unit: str
    hex: str
    why: str


class Shelled(_OfSide):
    count: int


class Attack(_OfSide, _OfUnits):
    number: int
    hex: str
    air: Mapping[str, Mapping[str, Names]]


class Battle(_OfSide, _ReadOff):
    hex: str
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


class Stood(_OfUnits):
    hex: str


class Trapped(_OfUnits):
    hex: str


class Regrouped(_OfUnits): ...


class Restraint(_OfSide): ...


class Escalation(_Roll):
    total: int
    before: int
    level: int


class StrategicExchange(Public): ...


class Devastated(_OfSide):
    hex: str


class Rerolled(_OfSide, _Roll): ...
