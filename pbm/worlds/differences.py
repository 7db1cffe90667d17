"""How a game's world differs from the shipped one of its id, and which of that is pbm's doing."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pbm.engine.world import World
from pbm.worlds import catalogue, hashes
from pbm.worlds.parts import ChartParts, Hashes, hashes_of, parts_of
from pbm.worlds.value_changes import chart_changes, shown, value_changes

_MOST_LISTED = 100
"""Enough for every cell of a combat table."""
_FIRST_OF_MANY = 10

_TITLES = {
    "world:names": "the names of the sides",
    "drawing:coastline": "the map's coastline",
}
_TITLES_BY_KIND = {
    "chart": "the chart {quoted}",
    "chart-sources": "the sources marked in the chart {quoted}",
    "chart-notes": "the headings and notes of the chart {quoted}",
    "scenario": "the scenario's setting {quoted}",
    "drawing": "the map's drawing of {quoted}",
    "world": "the scenario's {key}",
    "map": "the map's {key}",
}


class Findings(NamedTuple):
    differences: list[str]
    """A sentence for each way in which the world is neither today's nor any release's."""
    corrections: list[str]
    """One for each part that pbm has changed since a release that the game may be from."""


def compare(world: World) -> Findings:
    if not catalogue.is_shipped(world.id):
        if world.game in catalogue.MADE_BY_OWNERS:  # it claims to be no game of ours
            return Findings([], [])  # its first report has its rules
        lack = f"pbm ships no scenario {shown(world.id)}, so nothing in it could be compared."
        return Findings([lack], [])
    offered = catalogue.options_of(world.id) if world.options else {}
    unknown = (
        f"The game has the option {shown(option)}, which pbm does not know for {world.id}."
        for option in dict.fromkeys(world.options)
        if option not in offered
    )
    parts = _Comparison(world)
    differences = [*_cut_short(unknown, "the options"), *parts.differences()]
    return Findings(differences, list(parts.corrections()))


class _Comparison:
    """By hashes as far as they go: the shipped world is loaded only to word a difference."""

    def __init__(self, world: World) -> None:
        self._world, self._parts = world, parts_of(world)
        self._theirs = hashes_of(self._parts)
        self._today = hashes.current().get(world.id) or hashes_of(self._shipped_parts)
        self._changed = [
            part
            for part in self._today | self._theirs
            if self._theirs.get(part) != self._today.get(part)
        ]
        self._unreleased = dict.fromkeys(p for p in self._changed if not self._release_of(p))

    @cached_property
    def _shipped(self) -> World:
        return catalogue.load_world(self._world.id)

    @cached_property
    def _shipped_parts(self) -> dict[str, str]:
        return parts_of(self._shipped)

    @cached_property
    def _releases(self) -> dict[str, Hashes]:
        """Those that had this scenario, the latest first."""
        scenario, every = self._world.id, reversed(hashes.released().items())
        return {release: worlds[scenario] for release, worlds in every if scenario in worlds}

    def _release_of(self, part: str) -> str | None:
        """The latest that had the part as the game has it, or lacked it as the game does."""
        theirs = self._theirs.get(part)
        return next((r for r, ours in self._releases.items() if ours.get(part) == theirs), None)

    def _without_repeats(self, parts: list[str]) -> Iterator[str]:
        """What is said of a chart's values covers its sources, and its notes if a side lacks it."""
        listed = set(parts)
        for part in parts:
            kind, _, key = part.partition(":")
            is_in_both = part in self._theirs and part in self._today
            is_covered = kind == "chart-sources" or (kind == "chart-notes" and not is_in_both)
            if not (is_covered and ChartParts.named(key).values in listed):
                yield part

    def corrections(self) -> Iterator[str]:
        for part in self._without_repeats([p for p in self._changed if self._release_of(p)]):
            title, release = _title(part), self._release_of(part)
            if part not in self._theirs:
                yield f"Like pbm {release}, the game lacks {title}, which pbm has added since."
            else:
                done = "corrected" if part in self._today else "dropped"
                yield f"The game keeps from pbm {release} {title}, which pbm has {done} since."
        for part in self._without_repeats(list(self._unreleased)):
            if part in self._theirs and (release := self._last_unlike_today(part)):
                yield (
                    f"pbm has itself changed {_title(part)} since release {release}, so some of "
                    "what differs there may be pbm's own correction. The game's matches no release."
                )

    def differences(self) -> Iterator[str]:
        for part in self._without_repeats(list(self._unreleased)):
            title = _title(part)
            said = _cut_short(self._changes(part), title)
            yield from said or [f"The game differs from what pbm ships in {title}."]

    def _last_unlike_today(self, part: str) -> str | None:
        kind, _, key = part.partition(":")
        covered = (part, ChartParts.named(key).sources) if kind == "chart" else (part,)
        unreleased = [name for name in covered if name == part or name in self._unreleased]
        for release, ours in self._releases.items():
            if any(ours.get(name) != self._today.get(name) for name in unreleased):
                return release
        return None

    def _changes(self, part: str) -> Iterator[str]:
        kind, _, key = part.partition(":")
        theirs, ours, title = self._parts.get(part), self._shipped_parts.get(part), _title(part)
        if theirs is None:
            yield f"The game lacks {title}."
        elif part == "world:repeated-charts":
            yield f"The game holds these charts more than once: {shown(json.loads(theirs))}."
        elif ours is None:
            content = "" if kind == "chart" else f": {shown(json.loads(theirs))}"
            yield f"The game adds {title}{content}."
        elif kind in ("chart", "chart-sources"):
            charts = self._world.chart(key), self._shipped.chart(key)
            values, sources, _ = (name in self._unreleased for name in ChartParts.named(key))
            where = f"The chart {shown(key)}"
            yield from chart_changes(where, *charts, values=values, sources=sources)
        elif part != "drawing:coastline":  # its points would tell a reader nothing
            yield from value_changes(f"T{title[1:]}", json.loads(theirs), json.loads(ours))


def _title(part: str) -> str:
    kind, _, key = part.partition(":")
    return _TITLES.get(part) or _TITLES_BY_KIND[kind].format(key=key, quoted=shown(key))


def _cut_short(sentences: Iterable[str], title: str) -> list[str]:
    rest = iter(sentences)
    first = list(islice(rest, _MOST_LISTED))
    if more := sum(1 for _ in rest):
        count = f"There are {len(first) + more} differences in all in {title}"
        return [f"{count}; the first {_FIRST_OF_MANY} follow.", *first[:_FIRST_OF_MANY]]
    return first
