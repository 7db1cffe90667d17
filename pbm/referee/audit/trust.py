"""Lists what a consistent log does not prove."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import groupby

from pbm.dice.draws import Draw
from pbm.engine.figures import listing
from pbm.log.entries import ROUTINE, Act, Entry, Founding, LetterTaken, PageTaken
from pbm.referee.acts import GOING_BACK
from pbm.referee.audit.findings import Audit

_PROMPT = timedelta(days=1)
"""From a letter's postmark to its receipt."""


def runs(numbers: Iterable[int]) -> str:
    """'1 to 4 and 9'"""
    indexed = enumerate(sorted(numbers))
    groups = ([n for _, n in run] for _, run in groupby(indexed, lambda pair: pair[1] - pair[0]))
    return listing(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)


def _numbered(noun: str, numbers: Collection[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {runs(numbers)}"


class Ledger:
    """Give it a game's entries in order."""

    def __init__(self, founding: Founding) -> None:
        self._source, self._sides = founding.source, founding.world.sides
        self._has_secret = founding.commitment is not None
        self._declared: list[int] = []
        self._late: set[int] = set()
        self._letter: tuple[int, Entry] | None = None
        self._notes: list[str] = []
        self._steps: list[tuple[int, list[int]]] = []
        """For each entry, the entry that it carries on from, and its own rolls."""
        self._cuts: set[int] = set()
        """The last roll of each cut for the draws."""
        self.is_secret_out = False

    def note(self, entry: Entry, awaited: Draw | None, awaits: Draw | None) -> None:
        """The draws are those that were due before the entry, and after it."""
        cause, parent = entry.cause, entry.number - 1
        if isinstance(cause, LetterTaken):
            self._note_letter(entry, cause)
        elif isinstance(cause, PageTaken):
            self._note_page(entry, cause)
        elif isinstance(cause, Act):
            parent = cause.details["to"] if cause.kind in GOING_BACK else parent
            if not 0 <= parent < entry.number:
                raise ValueError("an act can only go back")
            effects = [
                *self._rolls_moved(entry.number - 1, parent),
                *self._dice_foreseen(entry, awaited, awaits),
            ]
            if cause.kind in GOING_BACK and self.is_secret_out:
                effects.append("the secret had been revealed, so anyone can work out the draws")
            self._note_act(entry, cause, effects)
        self._steps.append((parent, [roll.number for roll in entry.rolls]))
        self._cuts.update(e.facts["rolls"][-1] for e in entry.events if e.kind == "cut")
        self.is_secret_out |= any(event.kind == "secret-revealed" for event in entry.events)

    def thrown_away(self) -> set[int]:
        rolled = {number for _, rolls in self._steps for number in rolls}
        return rolled - self._in_force(len(self._steps) - 1)

    def _in_force(self, entry: int) -> set[int]:
        """The rolls that no rewind had undone, just after an entry."""
        numbers: set[int] = set()
        while entry >= 0:
            entry, rolls = self._steps[entry]
            numbers.update(rolls)
        return numbers

    def _rolls_moved(self, left: int, reached: int) -> Iterator[str]:
        if left == reached:
            return
        before, after = self._in_force(left), self._in_force(reached)
        for verb, rolls in (("threw away", before - after), ("brought back", after - before)):
            if rolls:
                yield f"it {verb} {_numbered('roll', rolls)}"
        if self._has_secret and self._cuts & (before - after):
            yield "it undid secret draws that the referee could see"

    def _dice_foreseen(self, entry: Entry, old: Draw | None, new: Draw | None) -> Iterator[str]:
        """Dice that are never taken leave no roll to throw away, yet he may have looked at them."""
        for verb, draw in (("dropped", old), ("chose", new)):
            if old != new and draw and self._source.begins(draw) <= entry.time:
                yield f"it {verb} the dice of {draw} once they could be known"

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

    def _note_act(self, entry: Entry, act: Act, effects: Sequence[str]) -> None:
        if act.kind in (*ROUTINE, "away"):
            return
        lost = "".join(f"; {effect}" for effect in effects)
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
            verb = "are" if invented[1:] else "is"
            yield f"the dice were fair: {len(invented)} of the pages {verb} invented"
        if unseen := [page.day for page in audit.pages if not (page.witnessed or page.invented)]:
            days = listing(unseen) if len(unseen) < 5 else f"{len(unseen)} days from {unseen[0]}"
            yield f"the pages of {days} are the market's; only he is known to have seen them"
        if self._declared:
            yield f"the declared postmarks are true: {_numbered('letter', self._declared)}"
        if self._late:
            yield (
                "he made no use of a late receipt, signed over a day after the postmark or once "
                f"the dice could be known: {_numbered('letter', self._late)}"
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
    "terms": "the players agreed to new time limits",
    "missed": "letter {letter} from {side} was too late, which cost a {policy}",
    "key": "{side} needed a new key",
    "signer": "the new signing key is the rightful referee's",
}
