"""What a report opens with: what was won and lost, and who leads."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from pbm.engine.game import Game
from pbm.engine.position import Position
from pbm.engine.view import Trace
from pbm.log.entries import Entry
from pbm.wargame.victory import Captured


class Outcome:
    """Of some entries, as one reader knows them. Each part is worked out if a template asks."""

    def __init__(
        self,
        game: Game[Any],
        view: Position,
        entries: Sequence[Entry],
        before: Callable[[], Position],
        traces: Callable[[], list[Trace]],
    ) -> None:
        self._game, self._view, self._entries = game, view, entries
        self._before, self._traces = before, traces

    @cached_property
    def gains(self) -> dict[str, list[str]]:
        """The towns and objectives that each side took and kept, towns first. None is a secret."""
        events = (event for entry in self._entries for event in entry.events)
        captures = (e.facts for e in events if e.kind == Captured.stored_as and not e.audience)
        captors = self._towns_won() | {capture["hex"]: capture["side"] for capture in captures}
        gains: dict[str, list[str]] = {}
        for hex_ in sorted(captors, key=lambda hex_: not self._game.world.map.hexes[hex_].name):
            gains.setdefault(captors[hex_], []).append(hex_)
        return gains

    def _towns_won(self) -> dict[str, str]:
        """Those in which one side stands where another stood."""
        before, now = self._garrisons(self._before()), self._garrisons(self._view)
        return {
            town: min(sides)
            for town, sides in now.items()
            if before.get(town, sides).isdisjoint(sides) and sides <= set(self._game.world.sides)
        }

    def _garrisons(self, view: Position) -> dict[str, set[str]]:
        hexes, garrisons = self._game.world.map.hexes, dict[str, set[str]]()
        for unit in view.units.values():  # as stored, without any side's secrets
            if unit.place in hexes and hexes[unit.place].name:
                garrisons.setdefault(unit.place, set()).add(unit.side)
        return garrisons

    @cached_property
    def losses(self) -> dict[str, tuple[int, int]]:
        """For each side that suffered: how many units were eliminated, and how many weakened."""
        counts = Counter((trace.side, trace.kind) for trace in self._traces())
        sides = dict.fromkeys(side for side, kind in counts if kind in ("elimination", "loss"))
        return {side: (counts[side, "elimination"], counts[side, "loss"]) for side in sorted(sides)}

    @cached_property
    def leaders(self) -> Sequence[str] | None:
        return self._game.leaders(self._game.play(self._view))

    @cached_property
    def scores(self) -> Mapping[str, Mapping[str, int]]:
        return self._game.scores(self._game.play(self._view))
