"""What a game offers the order pad, so that the pad can advise without knowing a rule.

It is worked out on one side's view. Each offer is legal by itself, and the `limits` say which
can go together. A `line` is an order with
blanks such as `{units}`. Words in brackets are left out if their blank is empty.

A unit with a `count` is a force, of which an order may take any part. Its strengths here are those
of one, and it attacks under the name that it has after its order.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from pbm.engine.order_limits import Limit, Route
from pbm.engine.view import UnitView
from pbm.engine.world import Column


@dataclass(frozen=True)
class Alert:
    """A grave and certain cost of an order, in the words of the rule that will raise it."""

    message: str
    """Under an attack, the units that bring it on fill `{units}`."""
    only: Sequence[str] = ()
    """The unit order's places, or the attack's units, that bring it on. With none, any does."""
    results: Sequence[str] = ()
    """If there are any, it holds only at odds that can give no other."""


def gathered(messages: Mapping[str, Iterable[str]]) -> list[Alert]:
    """From what each place, or each unit, would bring on."""
    causes: dict[str, list[str]] = {}
    for cause, some in messages.items():
        for message in dict.fromkeys(some):
            causes.setdefault(message, []).append(cause)
    return [Alert(message, only) for message, only in causes.items()]


@dataclass(frozen=True)
class UnitOrder:
    """An order for one unit. It fills `{units}`, and a click fills `{hex}`."""

    unit: str
    verb: str
    line: str
    places: Sequence[str] = ()
    """Hexes and boxes. With none, the order needs no place."""
    via: Mapping[str, str] = field(default_factory=dict)
    """What the line must have before the hex that is clicked, such as the way there."""
    becomes: Sequence[str] = ()
    """The spares that take the unit's place."""
    note: str = ""
    stays: bool = False
    """The hex is not one that the unit goes to."""
    spends: bool = False
    """A unit that has this order cannot also attack."""
    alerts: Sequence[Alert] = ()
    route: Route | None = None
    """Its `places` are then those in reach if no friend is in the way."""
    gathers: bool = False
    """All the units that are given it for one place share a line, whatever comes between."""
    under: str = ""
    """The verb of the order, for the same place, under which its line goes."""
    is_last: bool = False
    """It is written after the other orders."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[tuple[Fraction, Column]]
    """Each with the least odds that reach it, from 0 upward."""
    by_difference: bool = False
    """Or with the least that the attack must exceed the defense by. Less is not allowed."""


@dataclass(frozen=True)
class Sum:
    attackers: Mapping[str, Fraction]
    defenses: Sequence[tuple[str, Fraction]]
    """One for each roll, with a label. With none, the attack alone picks the column."""


@dataclass(frozen=True)
class AttackClause:
    """A line that can go under an attack. Lines are written in the order of their clauses.

    The player fills `{units}`, `{path}` and `{results}`. `{party}` is all its units that attack.
    """

    label: str
    line: str
    units: Sequence[str] = ()
    """The attackers that it can name, or to whom its path belongs."""
    paths: Sequence[Sequence[str]] = ()
    """The best first. Any start of one will do."""
    results: Sequence[str] = ()
    covers: Sequence[Sequence[str]] = ()
    """The results that call for a path of one hex, of two, and so on."""
    along: str = ""
    """The label of the clause on whose path its hex must lie."""
    factor: int = 1
    """It multiplies the strength of the units that it names."""
    suggested: int = 0
    """How many of its units a sensible letter names; for a path alone, 1."""
    shift: int = 0
    """The columns that it moves the odds by, if its aircraft get through."""
    start: str = ""
    """The hex from which its path sets out, if that is not the one attacked."""
    shuns: bool = False
    """Its path keeps off those of other such clauses from other hexes, wherever it can."""
    sole: str = ""
    """A unit is named in only one line of the clauses that share this word."""
    note: str = ""
    alerts: Sequence[Alert] = ()


@dataclass(frozen=True)
class Boost:
    """Strength that comes from no unit. How many are used fills `{boost}`."""

    label: str
    strength: Fraction
    most: int


@dataclass(frozen=True)
class Shifts:
    """The columns by which the odds are moved, and for what."""

    fixed: Mapping[str, int]
    quality: str
    ratings: Mapping[str, int]
    """Each attacker's quality, by the names of the sums."""
    bands: Sequence[tuple[Fraction, int]]
    """The least average rating that earns each shift, from the lowest upward."""
    enemy_air: int = 0
    """The most that the enemy's aircraft could take off."""


@dataclass(frozen=True)
class Target:
    hex: str
    label: str
    line: str
    sums: Sequence[Sum]
    """The first that lists all the chosen attackers counts. The last lists every one there is."""
    table: Table | None
    """None if the odds cannot be known, or there is no roll."""
    clauses: Sequence[AttackClause] = ()
    boost: Boost | None = None
    doubt: str = ""
    """Why the odds that are fought may differ."""
    shifts: Shifts | None = None
    alerts: Sequence[Alert] = ()


@dataclass(frozen=True)
class Ware:
    """Something to buy. How many fills `{count}`."""

    label: str
    line: str
    price: int
    most: int
    note: str = ""


@dataclass(frozen=True)
class Shop:
    currency: str
    budget: int
    wares: Sequence[Ware]
    note: str = ""


@dataclass(frozen=True)
class Pick:
    """A whole order, to take or leave. A letter has one at most of each group."""

    group: str
    line: str
    note: str = ""
    alerts: Sequence[Alert] = ()


@dataclass(frozen=True)
class Offers:
    unit_orders: Sequence[UnitOrder] = ()
    targets: Sequence[Target] = ()
    spares: Sequence[UnitView] = ()
    """Units that no report lists. One that a unit order makes is not in play until then."""
    shop: Shop | None = None
    typed: str = ""
    """Which of the letter's orders cannot be clicked, if that is not plain."""
    picks: Sequence[Pick] = ()
    moves_first: bool = False
    """A unit attacks from where its order ends, and the sums then call it as `posted` does."""
    limits: Sequence[Limit] = ()
    traffic: Limit | None = None
    """The capacity that every hex of a route must have. It also tells which hexes are empty."""


def posted(unit: str, hex_: str) -> str:
    return f"{unit}@{hex_}"


def uncounted(name: str) -> str:
    """The force of which `3xSU-2325` is a part."""
    return re.sub(r"^\d+x", "", name)


def unposted(name: str) -> str:
    return name.partition("@")[0]
