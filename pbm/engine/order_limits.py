"""What one order does to another, as sums that the order pad can keep while a letter grows.

The rules judge a letter. A game's `views/pad.py` restates their limits here, from the same figures,
and `make pad-monkey` shows that the two agree. `{hex}` in a message is the hex at fault, and
`{short}` is how many are lacking.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

OPENED = "opened"
"""The verb that counts each attack once, by its target's label."""
ADDED = "added"
"""The verb that counts each line under an attack, by its label."""

Amounts = Mapping[str, int] | Iterable[str]
"""What each unit, or label, counts for. In a plain list each counts for one."""


@dataclass(frozen=True)
class Count:
    verbs: Sequence[str]
    amounts: Mapping[str, int]
    places: Collection[str] | None
    is_standing: bool


def _amounts(names: Amounts) -> dict[str, int]:
    return dict(names) if isinstance(names, Mapping) else dict.fromkeys(names, 1)


def ordered(verbs: str | Sequence[str], names: Amounts, to: Collection[str] | None = None) -> Count:
    """The units that are given these orders, at the place that each order names.

    An attack's verbs are its first word and its target's label. A clause's verb is its label.
    """
    return Count([verbs] if isinstance(verbs, str) else verbs, _amounts(names), to, False)


def attacking_from(names: Amounts, label: str = "") -> Count:
    """The units in any attack, or in one, at the hexes from which they attack."""
    return ordered(f"from {label}".strip(), names)


def standing(
    names: Amounts, within: Collection[str] | None = None, after: Sequence[str] = ()
) -> Count:
    """The units in each hex, once the letter's orders, or only those of some verbs, are played."""
    return Count(after, _amounts(names), within, True)


@dataclass(frozen=True, kw_only=True)
class Limit:
    """The pad offers nothing that would take the sum over `most`, and lists any shortfall."""

    message: str
    counts: Sequence[Count]
    most: int | None = None
    least: int | None = None
    by_hex: bool = False
    """Each hex has a sum of its own."""
    rooms: Mapping[str, int] = field(default_factory=dict)
    """The hexes whose `most` is another."""
    when: Sequence[Count] = ()
    """It holds only where each of these counts something."""
    in_order: bool = False
    """It holds after every order, and not only after the last."""
    if_able: bool = False
    """A shortfall that no order could add to the first count is excused."""
    radius: int = 0
    """A hex's sum takes in the hexes so far around it."""
    lot: int = 1
    """Each hex's share of the sum is rounded up to a multiple of this."""
    meter: str = ""
    """The name under which the pad shows how much is left."""


def capacity(
    message: str,
    count: Count,
    most: int,
    rooms: Mapping[str, int] | None = None,
    *,
    in_order: bool = False,
) -> Limit:
    """So much in any one hex."""
    return Limit(
        message=message,
        counts=[count],
        most=most,
        by_hex=True,
        rooms=rooms or {},
        in_order=in_order,
    )


def budget(message: str, most: int, *counts: Count, meter: str = "") -> Limit:
    """So much in the whole letter."""
    return Limit(message=message, counts=counts, most=most, meter=meter)


def duty(
    message: str, least: int, *counts: Count, when: Count | None = None, if_able: bool = False
) -> Limit:
    """The letter is not ready with less."""
    return Limit(
        message=message, counts=counts, least=least, when=[when] if when else (), if_able=if_able
    )


def exclusion(message: str, one: Count, other: Count, *, by_hex: bool = False) -> Limit:
    """Either, but not both."""
    return Limit(message=message, counts=[other], most=0, when=[one], by_hex=by_hex)


def needs(message: str, one: Count, other: Count, least: int = 1, *, first: bool = False) -> Limit:
    """Where there is the one, there must be the other; with `first`, by an earlier order."""
    return Limit(
        message=message, counts=[other], least=least, when=[one], by_hex=True, in_order=first
    )


Network = Mapping[str, Mapping[str, tuple[int, int]]]
"""From each hex: the cost of each step into an empty hex, and into one that a friend stands in."""


@dataclass(frozen=True)
class Route:
    """For an order whose reach depends on where earlier orders leave the other units."""

    network: Network
    start: str
    points: int
    """The first step is allowed whatever it costs."""
