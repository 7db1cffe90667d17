"""The changes that turn one position into another."""

from collections.abc import Iterator, Mapping
from itertools import takewhile

from pbm.engine import events
from pbm.engine.events import Change, Event, Json
from pbm.engine.position import Position, Unit


def between(now: Position, then: Position) -> list[Event]:
    """One event for what is public, and one for each owner whose secrets differ."""
    steps = [Event("step", changes=tuple(_public(now, then)))]
    for owner in sorted({*now.secrets, *then.secrets}):
        differing = _differing(now.secrets.get(owner, {}), then.secrets.get(owner, {}))
        if secrets := tuple(events.secret(owner, name, value) for name, value in differing):
            steps.append(Event("step", changes=secrets, audience=owner))
    return steps


def _public(now: Position, then: Position) -> Iterator[Change]:
    yield from (events.remove(name) for name in now.units if name not in then.units)
    for unit in then.units.values():
        if (before := now.units.get(unit.id)) != unit:
            yield from _of_unit(before, unit)
    yield from (events.track(name, value) for name, value in _differing(now.tracks, then.tracks))
    pairs = zip(now.steps, then.steps, strict=False)
    kept = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    yield from (events.pop() for _ in now.steps[kept:])
    yield from map(events.push, then.steps[kept:])


def _of_unit(now: Unit | None, then: Unit) -> Iterator[Change]:
    if now and now.counter != then.counter:
        yield events.remove(now.id)
    if now is None or now.counter != then.counter:
        now = Unit(then.id, then.side, then.counter, then.place)
        yield events.create(then.id, then.side, then.counter, then.place)
    if now.side != then.side:
        yield events.side(then.id, then.side)
    if now.place != then.place:
        yield events.place(then.id, then.place)
    for name, value in _differing(now.marks, then.marks):
        yield events.mark(then.id, name, value)


def _differing(now: Mapping[str, Json], then: Mapping[str, Json]) -> list[tuple[str, Json]]:
    names = sorted({*now, *then})
    return [(name, then.get(name)) for name in names if now.get(name) != then.get(name)]
