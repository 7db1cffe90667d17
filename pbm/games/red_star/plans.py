"""What an accepted letter leaves to be played. These wait among the writer's secrets, so their
fields are part of the stored format. They name the writer's units by code."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from pbm.engine.agenda import Agenda
from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.play import Play

Segment = Literal["fire", "bombard"]


class _Plan(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Flight(_Plan):
    do: Literal["fly", "drop", "observe"]
    unit: str
    path: tuple[str, ...] = ()


class Attack(_Plan):
    hex: str
    targets: tuple[str, ...] = ()
    """For HE: the unit, if any, whose hex is meant."""
    units: tuple[str, ...] = ()
    tripled: tuple[str, ...] = ()
    strikes: int = 0
    combined: bool = False
    at_mover: bool = False


class Leg(_Plan):
    """One unit's move or what is left of it, or something else that is done in the phase."""

    do: Literal["move", "assault", "split", "combine", "entrench", "unentrench", "conform"]
    units: tuple[str, ...]
    path: tuple[str, ...] = ()
    cases: dict[str, str] = {}
    """The hex to make for in each case that the letter foresaw; empty, to stop."""
    retreat: str = ""
    brush: tuple[str, ...] = ()
    tripled: bool = False
    onward: bool = False
    """For a split: the parts may go on with their unit's move."""
    stage: Literal["", "announced", "cleared"] = ""
    """In leaving a zone of control: before the enemy's chance to fire, and after it."""


def flights(play: Play, side: str, *, final: bool) -> Agenda[Flight]:
    return Agenda(play, side, "final-flights" if final else "flights", Flight)


def attacks(play: Play, side: str, segment: Segment) -> Agenda[Attack]:
    return Agenda(play, side, segment, Attack)


def legs(play: Play, side: str) -> Agenda[Leg]:
    return Agenda(play, side, "legs", Leg)


def lapse(play: Play, side: str, rule: str, order: str, why: str) -> None:
    play.tell(OrderLapsed(audience=side, side=side, order=order, why=why), rule)
