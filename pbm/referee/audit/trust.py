"""Lists what a consistent log does not prove."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby

from pbm.dice.draws import Draw
from pbm.engine.figures import listing
from pbm.log.entries import ROUTINE, Act, Entry, Founding, LetterTaken, PageTaken
from pbm.log.receipts import Receipt, receipts_in
from pbm.referee.acts import GOING_BACK
from pbm.referee.audit.findings import Audit, PageProof
from pbm.referee.audit.timeliness import could_see_dice_first, knowable_from
from pbm.referee.friends.notes import note_of


class FriendsWord:
    """Give it a game's entries in order."""

    def __init__(self) -> None:
        self._is_own_copy, self._bound = False, ""
        self._letters: dict[str, list[int]] = defaultdict(list)
        self._late: dict[str, list[int]] = defaultdict(list)
        self._keys: dict[str, dict[str, None]] = defaultdict(dict)

    def vouches_for(self, entry: Entry, awaits: Draw | None) -> str | None:
        """The friend whose stored receipt gives this entry its dice, if there is one."""
        bound, self._bound = self._bound, str(entry.dice_day)
        if (note := note_of(entry)) is None:
            return None
        self._is_own_copy = True
        receipt = next(filter(None, receipts_in(note.receipt)), None)
        if receipt is None or not receipt.is_genuine:
            return None
        if (bound if note.is_put_off else receipt.next_dice) != str(entry.dice_day):
            return None
        if isinstance(letter := entry.cause, LetterTaken):
            if not _is_for(receipt, letter):
                return None
            self._letters[note.side].append(letter.number)
            self._keys[note.side][receipt.signer[:16]] = None
            if awaits and knowable_from(awaits) <= datetime.fromisoformat(note.arrived):
                self._late[note.side].append(letter.number)
        return note.side

    def claims(
        self, numbered: Callable[[str, Collection[int]], str], *, has_secret: bool
    ) -> Iterator[str]:
        if self._is_own_copy:
            yield (
                "two friends played without a referee, so `the referee` and `he` mean the player "
                "who keeps this copy, and either may have supplied a page; compare the other copy"
            )
        if self._is_own_copy and has_secret:
            yield "neither friend looked at the secret draws, which both copies hold"
        for side, letters in self._letters.items():
            yield (
                f"{side} took {numbered('letter', letters)} at the times on his receipts: that is "
                f"{side}'s word, and the keeper's only that they came from him "
                f"(key {', '.join(self._keys[side])})"
            )
        for side, letters in self._late.items():
            yield (
                f"{side} had not seen the dice of {numbered('letter', letters)} when he wrote: "
                f"that is {side}'s word, since nothing shows that his receipt came before them"
            )


def _is_for(receipt: Receipt, letter: LetterTaken) -> bool:
    return receipt.subject == f"letter {letter.number} from {letter.side}"


def runs(numbers: Iterable[int]) -> str:
    """'1 to 4 and 9'"""
    indexed = enumerate(sorted(numbers))
    groups = ([n for _, n in run] for _, run in groupby(indexed, lambda pair: pair[1] - pair[0]))
    return listing(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in groups)


def _numbered(noun: str, numbers: Collection[int]) -> str:
    return f"{noun}{'s' * (len(numbers) > 1)} {runs(numbers)}"


def _some_days(days: Sequence[str]) -> str:
    unit = "rounds" if days[0].isdecimal() else "days"
    return listing(days) if len(days) < 5 else f"{len(days)} {unit} from {days[0]}"


def _pages_of(pages: Sequence[PageProof]) -> str:
    return f"the pages of {_some_days([page.day for page in pages])}"


class Ledger:
    """Give it a game's entries in order."""

    def __init__(self, founding: Founding) -> None:
        self._founding, self._sides = founding, founding.world.sides
        self._has_secret = founding.commitment is not None
        self._declared: list[int] = []
        self._late: set[int] = set()
        self._last_page: Draw | None = None
        self._letters: list[int | None] = []
        """For each entry, the last letter in force after it."""
        self._notes: list[str] = []
        self._steps: list[tuple[int, list[int]]] = []
        """For each entry, the entry that it carries on from, and its own rolls."""
        self._cuts: set[int] = set()
        """The last roll of each cut for the draws."""
        self._friends = FriendsWord()
        self.is_secret_out = False

    def note(self, entry: Entry, awaited: Draw | None, awaits: Draw | None) -> None:
        """The draws are those that were due before the entry, and after it."""
        cause, parent = entry.cause, entry.number - 1
        friend = self._friends.vouches_for(entry, awaits)
        if isinstance(cause, LetterTaken):
            if not friend:
                self._note_letter(entry, cause, awaits)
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
            self._note_act(entry, cause, effects, friend)
        earlier = self._letters[parent] if parent >= 0 else None
        self._letters.append(cause.number if isinstance(cause, LetterTaken) else earlier)
        self._steps.append((parent, [roll.number for roll in entry.rolls]))
        self._cuts.update(e.facts["rolls"][-1] for e in entry.events if e.kind == "cut")
        self.is_secret_out |= any(event.kind == "secret-revealed" for event in entry.events)

    @property
    def letter_in_force(self) -> int | None:
        return self._letters[-1]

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
            if old != new and draw and knowable_from(draw) <= entry.time:
                yield f"it {verb} the dice of {draw} once they could be known"

    def _note_letter(self, entry: Entry, letter: LetterTaken, awaits: Draw | None) -> None:
        if letter.declared:
            self._declared.append(letter.number)
        # A declared time is listed anyway; the true one matters only where a roll hung on it.
        signed = entry.time if awaits else letter.accepted
        if could_see_dice_first(self._founding, entry, self._last_page, signed):
            self._late.add(letter.number)

    def _note_page(self, entry: Entry, page: PageTaken) -> None:
        self._last_page = page.day
        if overruled := page.overruled:
            self._notes.append(
                f'entry {entry.number}: the page of {page.day} is right ("{overruled.reason}"), '
                f"in spite of this: {' '.join(overruled.doubts).removesuffix('.')}"
            )

    def _note_act(self, entry: Entry, act: Act, effects: Sequence[str], friend: str | None) -> None:
        if act.kind in (*ROUTINE, "away"):
            return
        lost = "".join(f"; {effect}" for effect in effects)
        consent = ""
        if friend:
            consent = f"; this copy followed a receipt, so it is on {friend}'s word"
        elif act.kind == "postponement" and act.details.get("automatic") is True:
            consent = "; the mail office moved the dice by itself"
        elif act.kind in ("ruling", "postponement", *GOING_BACK):
            others = [side for side in self._sides if side not in act.agreed]
            consent = f"; {listing(others)} did not agree" if others else "; every side agreed"
        declared = "; its time was declared" if act.declared and not friend else ""
        what = _ACTS[act.kind].format_map({"place": "", **act.details}).rstrip()
        self._notes.append(
            f'entry {entry.number}: {what} ("{act.reason}"){lost}{consent}{declared}'
        )

    def claims(self, audit: Audit, unconfirmed: Sequence[int]) -> Iterator[str]:
        yield from self._friends.claims(_numbered, has_secret=self._has_secret)
        if audit.anchored_to is None:
            yield "the log was not rebuilt or shortened; a player's receipt would show that"
        else:
            yield f"nothing was changed or cut after entry {audit.anchored_to}, the last receipt"
        if self._founding.dice == "practice":
            yield "the dice were fair: they are PRACTICE dice, which he made, and prove nothing"
        else:
            yield from self._claims_about_dice(audit)
        if unconfirmed:
            yield (
                f"entries {runs(unconfirmed)} follow the rules: they need secrets that stay "
                "sealed until the game ends"
            )
        yield from self._notes

    def _claims_about_dice(self, audit: Audit) -> Iterator[str]:
        yield from _claims_about_pages(audit.pages)
        if self._declared:
            yield f"the declared postmarks are true: {_numbered('letter', self._declared)}"
        if self._late:
            yield (
                "he made no use of a late receipt, signed once he could have seen the dice that a "
                f"prompt one would have bound: {_numbered('letter', self._late)}"
            )
        yield from _claims_about_arrivals(audit)


def _claims_about_pages(pages: Sequence[PageProof]) -> Iterator[str]:
    if invented := [page for page in pages if page.invented]:
        verb = "are" if invented[1:] else "is"
        yield f"the dice were fair: {len(invented)} of the pages {verb} invented"
    unseen = [page for page in pages if not (page.witnessed or page.invented)]
    if alone := [page for page in unseen if not page.matched]:
        yield f"{_pages_of(alone)} are the market's; only he is known to have seen them"
    if matched := [page for page in unseen if page.matched]:
        yield (
            f"{_pages_of(matched)} are the market's; the copies agree, but may have come from him "
            "(if you got them yourself, give them with --own-pages)"
        )
    for dated_by, grounds in _DATINGS.items():
        if dated := [page for page in pages if page.dated_by == dated_by]:
            yield f"{_pages_of(dated)} are of those days: {grounds}"


def _claims_about_arrivals(audit: Audit) -> Iterator[str]:
    """Of the receipts for one draw the last counts, since it holds the hash of those before."""
    awaited = [receipt for receipt in audit.receipts if receipt.awaited]
    timed = {str(receipt.dice): receipt for receipt in awaited if receipt.arrived}
    if late := [receipt.entry for receipt in timed.values() if not receipt.in_time]:
        yield (
            f"he was bound in time by {'entries' if late[1:] else 'entry'} {runs(late)}; "
            "the mail that was given arrived once the dice could be known"
        )
    draws = [*(page.day for page in audit.pages), *(str(receipt.dice) for receipt in awaited)]
    if audit.receipts and (unshown := [draw for draw in dict.fromkeys(draws) if draw not in timed]):
        yield (
            f"he was bound in time for the dice of {_some_days(unshown)}; "
            "a saved mail that arrived before them would show that"
        )


_DATINGS = {
    "history": "they match the dated histories that he stored, which the vendor does not sign",
    "itself": "each states its day, which the vendor does not sign",
    "declared": "he declared their days, as he did the postmarks",
    "overruled": "he overruled pbm's doubts",
    "unknown": "nothing shows their days, since they were taken before pbm dated its pages",
}

_ACTS = {
    "ruling": "it was right to {verb} {unit} {place}",
    "rewind": "it was right to rewind to before letter {letter}",
    "void": "the page of {day} was void",
    "postponement": "the page of {day} could not be had",
    "resignation": "{side} resigned",
    "offer": "{side} offered a draw",
    "draw": "the players agreed to a draw",
    "player": "{side} has a new player or address",
    "terms": "the players agreed to new time limits",
    "missed": "letter {letter} from {side} was too late, which cost a {policy}",
    "key": "{side} needed a new key",
    "signer": "the new signing key is the rightful referee's",
}
