"""The story of every letter in a game, without the lists of units that make reports slow."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from pbm.engine import loop
from pbm.engine.play import winners_of
from pbm.engine.position import Position
from pbm.engine.view import UnitView
from pbm.log.entries import Entry, PageTaken
from pbm.reports import story
from pbm.reports.reporter import Reporter


class _Units(Mapping[str, UnitView]):
    """Described only if a template looks at them, since that traces every line of supply."""

    def __init__(self, describe: Callable[[], list[UnitView]]) -> None:
        self._all = cache(lambda: {unit.id: unit for unit in describe()})

    def __getitem__(self, name: str) -> UnitView:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


class Chronicler(Reporter):
    def stories(
        self, sides: Sequence[str | None], letters: range
    ) -> Iterator[tuple[str | None, int, str]]:
        """For each of a run of letters and each side: the side, the number and the text."""
        position = self._log.position(self._log.span(letters[0])[0] - 1) if letters else Position()
        for number in letters:
            entries = [self._log.entry(entry) for entry in self._log.span(number)]
            position.fold(event for entry in entries for event in entry.events)
            shared = self._shared_values(number, entries, position)
            for side in sides:
                view = position.seen_by(side)
                values = shared | {"side": side, "units": _Units(partial(self.units, view))}
                page_due = bool(shared["page_due"])
                values["story"] = story.tell(
                    self._templates, self._game, entries, side, values, page_due=page_due
                )
                yield side, number, self._templates.render("story.txt.j2", values)

    def _shared_values(
        self, number: int, entries: list[Entry], position: Position
    ) -> dict[str, object]:
        founding, ends = self._log.founding, sorted({entries[0].number, entries[-1].number})
        return {
            "game": founding.name,
            "world": founding.world,
            "dice": founding.method,
            "beacon": founding.dice == "beacon",
            "named": self._named,
            "called": self._called,
            "number": number,
            "turn": position.tracks.get("turn", 0),
            "finished": loop.is_over(position),
            "winner": position.tracks.get("verdict", {}).get("winner"),
            "winners": winners_of(position),
            "rolls": {roll.number: roll for entry in entries for roll in entry.rolls},
            "pages": [entry.cause for entry in entries if isinstance(entry.cause, PageTaken)],
            "page_due": entries[-1].dice_day if loop.needs_roll(position) else None,
            "fingerprint": position.fingerprint(),
            "receipts": [self._log.receipt(entry).text() for entry in ends],
        }
