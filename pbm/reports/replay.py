"""Cuts what a side has been told into steps, each with a map of that moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pbm.engine.events import Event
from pbm.engine.game import Game
from pbm.log.store import Log
from pbm.reports.map import areas, crop, draw_parts
from pbm.reports.reporter import Reporter
from pbm.reports.story import Passage


@dataclass
class Step:
    """It shows some of one entry's events, from `first` up to `last`."""

    entry: int
    first: int
    last: int
    passages: list[Passage] = field(default_factory=list)


class Replay:
    def __init__(self, log: Log, game: Game[Any], reporter: Reporter, side: str) -> None:
        self._log, self._game, self._reporter, self._side = log, game, reporter, side

    def _told(self, events: Sequence[Event]) -> list[Event]:
        return [event for event in events if event.audience in (None, self._side)]

    def steps(self, story: Sequence[Passage]) -> list[Step]:
        """One for each battle or other roll, and for each letter that changes the map.

        Passages that have nothing to show are told with the next step, or else the last.
        """
        steps, waiting = list[Step](), list[Passage]()
        for entry in dict.fromkeys(passage.entry for passage in story):
            for step, is_shown in self._cut(entry):
                own = (p for p in story if p.entry == entry and step.first <= p.event < step.last)
                waiting += own
                if is_shown and waiting:
                    steps.append(Step(entry, step.first, step.last, waiting))
                    waiting = []
        if waiting and not steps:
            end = len(self._log.entry(waiting[-1].entry).events)
            steps.append(Step(waiting[-1].entry, end, end))
        for step in steps[-1:]:
            step.passages += waiting
        return steps

    def _cut(self, entry: int) -> list[tuple[Step, bool]]:
        events, play = self._log.entry(entry).events, self._play_before(entry)
        starts, shown, has_rolled = [0], set[int](), False
        for number, event in enumerate(events):
            kinds = {trace.kind for trace in self._game.traces(play, self._told([event]))}
            is_roll = "roll" in event.facts and event.audience in (None, self._side)
            if starts[-1] in shown and ("attack" in kinds or (is_roll and has_rolled)):
                starts.append(number)
                has_rolled = False
            has_rolled |= is_roll
            shown.update(starts[-1:] * bool(kinds or is_roll))
        ends = [*starts[1:], len(events) + 1]
        return [(Step(entry, a, b), a in shown) for a, b in zip(starts, ends, strict=True)]

    def _play_before(self, entry: int) -> Any:
        return self._game.play(self._reporter.view(self._side, entry - 1))

    def picture(self, entry: int, first: int, last: int) -> str:
        """As SVG. In fog the counters show where they end the entry, since only that is stored."""
        game, world, events = self._game, self._game.world, self._log.entry(entry).events
        play, view = self._play_before(entry), self._reporter.view(self._side, entry - 1)
        list(game.traces(play, self._told(events[:first])))
        traces = list(game.traces(play, self._told(events[first:last])))
        view.fold(self._told(events if play.has_fog else events[:last]))
        units = self._reporter.units(view.seen_by(self._side))
        part = crop.to_action(world.map, [u for u in units if u.side in world.sides], traces)
        notes = areas.area_notes(game, view)
        return draw_parts(
            world.map,
            units,
            world.sides,
            traces,
            [part],
            names=world.names,
            notes=notes,
            has_key=False,
            art=self._reporter.art,
        )
