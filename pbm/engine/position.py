"""The position and its one reducer."""

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from operator import attrgetter
from typing import Final

from pbm.engine.events import Change, Event, Json, canonical


@dataclass(slots=True)
class Unit:
    """`Final`, as an event is, because `frozen` would make each one five times as slow to make."""

    id: Final[str]
    side: Final[str]
    counter: Final[str]
    place: Final[str]
    """A hex, or the name of a box off the map."""
    marks: Final[Mapping[str, Json]] = field(default_factory=dict)


Cache = dict[Hashable, tuple[object, object]]
"""For each call, the tracks on which it was worked out, and its result."""
Families = tuple[str, ...]
"""A track's family is its name, up to any colon."""

_ID = attrgetter("id")


def _with(values: Mapping[str, Json], name: str, value: Json) -> dict[str, Json]:
    changed = {**values, name: value}
    if value is None:
        del changed[name]
    return changed


@dataclass
class Position:
    """The fold of a game's events. Values are replaced, never edited, so copies can share them."""

    units: dict[str, Unit] = field(default_factory=dict)
    tracks: Mapping[str, Json] = field(default_factory=dict)
    secrets: Mapping[str, Mapping[str, Json]] = field(default_factory=dict)
    steps: list[Json] = field(default_factory=list)
    """What is still to be done, the next step last."""
    _stacks: dict[str, tuple[Unit, ...]] = field(default_factory=dict, compare=False, repr=False)
    cache: Cache = field(default_factory=dict, compare=False, repr=False)
    """For `play.cached` alone. It is emptied when a unit or a secret changes."""
    side_caches: dict[str, Cache] = field(default_factory=dict, compare=False, repr=False)
    """Likewise. Each lasts until a unit of its side changes, and copies share it."""
    track_caches: dict[Families, Cache] = field(default_factory=dict, compare=False, repr=False)
    """Likewise, until a track of one of those families changes."""

    def at(self, place: str) -> list[Unit]:
        """The units in a place, by name."""
        return list(self._stacks.get(place, ()))

    def held_against(self, side: str, places: Iterable[str]) -> set[str]:
        """Those of some places that hold a unit of any other side."""
        stacks = self._stacks
        return {place for place in places for unit in stacks.get(place, ()) if unit.side != side}

    def fold(self, events: Iterable[Event]) -> None:
        for event in events:
            for change in event.changes:
                self.apply(change)

    def apply(self, change: Change) -> None:
        if change[0] not in ("push", "pop", "track"):
            self.cache = {}
        self._apply(change)

    def _apply(self, change: Change) -> None:
        match change:
            case ["place", name, place]:
                unit = self._lift(name)
                self._put(Unit(name, unit.side, unit.counter, place, unit.marks))
            case ["mark", name, mark, value]:
                unit = self._lift(name)
                marks = _with(unit.marks, mark, value)
                self._put(Unit(name, unit.side, unit.counter, unit.place, marks))
            case ["push", step]:
                self.steps.append(step)
            case ["pop"]:
                self.steps.pop()
            case ["track", name, value]:
                self.tracks = _with(self.tracks, name, value)
                family, caches = name.partition(":")[0], self.track_caches
                self.track_caches = {read: caches[read] for read in caches if family not in read}
            case ["secret", side, name, value]:
                kept = _with(self.secrets.get(side, {}), name, value)
                self.secrets = _with(self.secrets, side, kept or None)
            case ["create", name, side, counter, place]:
                self._put(Unit(name, side, counter, place))
            case ["side", name, side]:
                self._put(replace(self._lift(name), side=side))
            case ["remove", name]:
                del self.units[self._lift(name).id]
            case _:
                raise ValueError(f"unknown change {change!r}")

    def _lift(self, name: str) -> Unit:
        unit = self.units[name]
        self.side_caches.pop(unit.side, None)
        stack = self._stacks[unit.place]
        height = bisect_left(stack, name, key=_ID)
        self._stacks[unit.place] = stack[:height] + stack[height + 1 :]
        return unit

    def _put(self, unit: Unit) -> None:
        self.units[unit.id] = unit
        self.side_caches.pop(unit.side, None)
        stack = self._stacks.get(unit.place, ())
        height = bisect_left(stack, unit.id, key=_ID)
        self._stacks[unit.place] = (*stack[:height], unit, *stack[height:])

    def put(self, unit: Unit) -> None:
        """Add or replace a unit outside play, as in making a view. Rules emit events instead."""
        self.cache = {}
        if unit.id in self.units:
            self._lift(unit.id)
        self._put(unit)

    def copy(self) -> "Position":
        units, steps, stacks = dict(self.units), list(self.steps), dict(self._stacks)
        shared = dict(self.side_caches), self.track_caches  # a change of track replaces the latter
        return Position(units, self.tracks, self.secrets, steps, stacks, {}, *shared)

    def seen_by(self, side: str | None) -> "Position":
        """A copy without the secrets of other sides; for None, without any."""
        view = self.copy()
        view.secrets = {owner: kept for owner, kept in self.secrets.items() if owner == side}
        return view

    def fingerprint(self) -> str:
        """A short hash of the public facts, for players to compare."""
        digest = sha256(canonical(self.seen_by(None).to_json()).encode()).hexdigest()
        return "-".join(digest[i : i + 4] for i in range(0, 20, 4))

    def to_json(self) -> Json:
        units = [[u.id, u.side, u.counter, u.place, u.marks] for u in self.units.values()]
        return {"units": units, "tracks": self.tracks, "secrets": self.secrets, "steps": self.steps}

    @classmethod
    def from_json(cls, data: Json) -> "Position":
        position = cls(tracks=data["tracks"], secrets=data["secrets"], steps=list(data["steps"]))
        for fields in data["units"]:
            position._put(Unit(*fields))
        return position
