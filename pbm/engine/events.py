"""Events, and the few general changes that they make to a position.

A change is a JSON array that starts with its verb. Its shape is part of the stored format.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, ClassVar, Final, dataclass_transform

Json = Any
Change = list[Json]

SILENT = "step"
"""The kind of an event that is only its changes."""

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)
_SCALARS = frozenset({str, int, bool, type(None)})


@dataclass(slots=True)
class Event:
    kind: Final[str]
    rule: Final[str] = ""
    facts: Final[Mapping[str, Json]] = field(default_factory=dict)
    changes: Final[tuple[Change, ...]] = ()
    audience: Final[str | None] = None
    """The one side that may know of it, or None if it is public."""


@dataclass_transform(kw_only_default=True)
class Facts:
    """A kind of event. Declare it once, as `Public` or `Private`, with its facts as fields.

    The class `OrdersHeld` is stored as `orders-held`, and worded by the macro `orders_held`. A
    field with a default is stored only if it is given. One named `why` is wording, which the audit
    does not compare.
    """

    kinds: ClassVar[list[type["Facts"]]] = []
    stored_as: ClassVar[str]

    def __init_subclass__(cls, stored_as: str = "", base: bool = False) -> None:
        """`stored_as` is for a name that the class cannot have. A `base` only shares fields."""
        cls.stored_as = stored_as or re.sub(r"(?<=.)(?=[A-Z])", "-", cls.__name__).lower()
        if not base:
            Facts.kinds.append(cls)

    # Not a dataclass, since a game has dozens of kinds, and each would take a millisecond to make.
    def __init__(self, **facts: object) -> None:
        vars(self).update(facts)


class Public(Facts, base=True):
    """Every side, and anyone who gets an archive, may know of it."""


class Private(Facts, base=True):
    """Only its `audience` may know of it."""

    audience: str


class PublicOrPrivate(Facts, base=True):
    """Whoever emits it must say which: an `audience` of None is everyone."""

    audience: str | None


def plain(value: object) -> Json:
    """The value as it will read back from the log, so that play and replay cannot differ."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _SCALARS else plain(item) for item in value]
    if isinstance(value, dict):
        return {k: v if type(v := value[k]) in _SCALARS else plain(v) for k in sorted(value)}
    return str(value) if isinstance(value, Fraction) else value


def canonical(value: Json) -> str:
    """The one spelling of a JSON value that is stored and hashed."""
    return _CANONICAL.encode(value)


def create(unit: str, owner: str, counter: str, place: str) -> Change:
    return ["create", unit, owner, counter, place]


def remove(unit: str) -> Change:
    return ["remove", unit]


def place(unit: str, where: str) -> Change:
    return ["place", unit, where]


def side(unit: str, owner: str) -> Change:
    return ["side", unit, owner]


def mark(unit: str, name: str, value: object = True) -> Change:
    """Set a mark on a unit. As with tracks and secrets, None clears it."""
    return ["mark", unit, str(name), plain(value)]


def track(name: str, value: object) -> Change:
    return ["track", name, plain(value)]


def secret(owner: str, name: str, value: object) -> Change:
    return ["secret", owner, name, plain(value)]


def push(step: Json) -> Change:
    return ["push", plain(step)]


def pop() -> Change:
    return ["pop"]
