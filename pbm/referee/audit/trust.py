"""Lists what a consistent log does not prove."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from pbm.engine.figures import listing
from pbm.log.entries import Act, Entry, Founding, LetterTaken, PageTaken
from pbm.referee.acts import GOING_BACK
from pbm.referee.audit.findings import Audit

_PROMPT = timedelta(days=1)
"""From a letter's postmark to its receipt."""


def runs(numbers: Iterable[int]) -> str:
    """'1 to 4 and 9'"""
    indexed = enumerate(sorted(numbers))
    groups = ([n for _, n in run] for _, run in groupby(indexed, lambda pair: pair[1] - pair[0]))
    return listing(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)


class Ledger:
    """Give it a game's entries in order."""

    def __init__(self, founding: Founding) -> None:
        self._source, self._sides = founding.source, founding.world.sides
        self._declared: list[int] = []
        self._late: set[int] = set()
        self._letter: tuple[int, Entry] | None = None
        self._notes: list[str] = []
        self._rolls_in_force: dict[int, frozenset[int]] = {-1: frozenset()}
        """After each entry, those that no rewind has undone."""
        self._rolled: set[int] = set()

    def note(self, entry: Entry) -> None:
        cause, before = entry.cause, self._rolls_in_force[entry.number - 1]
        numbers = [roll.number for roll in entry.rolls]
        self._rolled.update(numbers)
        after = before.union(numbers) if numbers else before
        if isinstance(cause, LetterTaken):
            self._note_letter(entry, cause)
        elif isinstance(cause, PageTaken):
            self._note_page(entry, cause)
        elif isinstance(cause, Act):
            after = self._rolls_in_force[cause.details["to"]] if cause.kind in GOING_BACK else after
            self._note_act(entry, cause, before - after)
        self._rolls_in_force[entry.number] = after

    def thrown_away(self) -> set[int]:
        return self._rolled - self._rolls_in_force[max(self._rolls_in_force)]

    def _note_letter(self, entry: Entry, letter: LetterTaken) -> None:
        self._letter = letter.number, entry
        if letter.declared:
            self._declared.append(letter.number)
        if letter.accepted - letter.postmark > _PROMPT:
            self._late.add(letter.number)

    def _note_page(self, entry: Entry, page: PageTaken) -> None:
        if self._letter and self._letter[1].time >= self._source.begins(page.day):
            self._late.add(self._letter[0])
        if overruled := page.overruled:
            self._notes.append(
                f'entry {entry.number}: the page of {page.day} is right ("{overruled.reason}"), '
                f"in spite of this: {' '.join(overruled.doubts).removesuffix('.')}"
            )

    def _note_act(self, entry: Entry, act: Act, undone: frozenset[int]) -> None:
        lost = f"; it threw away roll{'s' * (len(undone) > 1)} {runs(undone)}" if undone else ""
        consent = ""
        if act.kind in ("ruling", "postponement", *GOING_BACK):
            others = [side for side in self._sides if side not in act.agreed]
            consent = f"; {listing(others)} did not agree" if others else "; every side agreed"
        declared = "; its time was declared" if act.declared else ""
        what = _ACTS[act.kind].format_map({"place": "", **act.details}).rstrip()
        self._notes.append(
            f'entry {entry.number}: {what} ("{act.reason}"){lost}{consent}{declared}'
        )

    def claims(self, audit: Audit, unconfirmed: Sequence[int]) -> Iterator[str]:
        if audit.anchored_to is None:
            yield "the log was not rebuilt or shortened; a player's receipt would show that"
        else:
            yield f"nothing was changed or cut after entry {audit.anchored_to}, the last receipt"
        if invented := [page for page in audit.pages if page.invented]:
            yield f"the dice were fair: {len(invented)} of the pages are invented"
        if unseen := [page.day for page in audit.pages if not (page.witnessed or page.invented)]:
            days = listing(unseen) if len(unseen) < 5 else f"{len(unseen)} days, from {unseen[0]}"
            yield f"the pages of {days} are the market's; only he is known to have seen them"
        if self._declared:
            yield f"the declared postmarks are true: letters {runs(self._declared)}"
        if self._late:
            yield (
                "he made no use of a late receipt, signed over a day after the postmark or once "
                f"the dice could be known: letters {runs(self._late)}"
            )
        if unconfirmed:
            yield (
                f"entries {runs(unconfirmed)} follow the rules: they need secrets that stay "
                "sealed until the game ends"
            )
        yield from self._notes


_ACTS = {
    "ruling": "it was right to {verb} {unit} {place}",
    "rewind": "it was right to rewind to before letter {letter}",
    "void": "the page of {day} was void",
    "postponement": "the page of {day} could not be had",
    "resignation": "{side} resigned",
    "player": "{side} has a new player or address",
    "key": "{side} needed a new key",
    "signer": "the new signing key is the rightful referee's",
}
