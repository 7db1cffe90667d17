"""Stacking. A game gives its limits as a `Breach`, and asks the rest here."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.play import Play
from pbm.engine.position import Unit

_Play = TypeVar("_Play", bound=Play)

Breach = Callable[[_Play, str, Sequence[Unit]], IllegalOrderError | None]
"""The limit that some units would break by standing in a hex together."""


def over_limit(
    rule: str, hex_: str, total: str, way_out: str, units: Sequence[Unit] = ()
) -> IllegalOrderError:
    named = f": {listing([unit.id for unit in units])}" if units else ""
    return IllegalOrderError(rule, f"{hex_} would hold {total}{named}", way_out)


def at_most(limit: int, rule: str) -> Breach[Play]:
    """The plainest limit: so many units in any hex."""

    def breach(play: Play, hex_: str, units: Sequence[Unit]) -> IllegalOrderError | None:
        if len(units) <= limit:
            return None
        return over_limit(rule, hex_, f"{len(units)} units", f"the limit is {limit}", units)

    return breach


def stack_of(play: Play, side: str, hex_: str) -> list[Unit]:
    return [unit for unit in play.position.at(hex_) if unit.side == side]


def stack_with(play: Play, hex_: str, arrivals: Sequence[Unit]) -> list[Unit]:
    """The friendly units that would be in the hex once these arrive."""
    side, arriving = arrivals[0].side, {unit.id for unit in arrivals}
    present = [u for u in play.position.at(hex_) if u.side == side and u.id not in arriving]
    return [*present, *arrivals]


def breaches(
    play: _Play, breach: Breach[_Play], side: str, hexes: Iterable[str]
) -> dict[str, IllegalOrderError]:
    """Those of some hexes that a side has overstacked, in the order given."""
    stacks = ((hex_, stack_of(play, side, hex_)) for hex_ in hexes)
    return {h: error for h, stack in stacks if stack and (error := breach(play, h, stack))}


def check_arrivals(
    play: _Play, breach: Breach[_Play], side: str, last_arrival: Mapping[str, Order]
) -> None:
    """Blame each overstacked hex on the last order that put a unit there."""
    for hex_, error in breaches(play, breach, side, last_arrival).items():
        with play.judging(last_arrival[hex_], carried_out=True):
            raise error
