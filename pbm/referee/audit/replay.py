"""Adjudicates one stored entry again, from the stored position before it."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple

from pbm.dice.sources import DiceSupply
from pbm.dice.stocks import StockRoll
from pbm.engine import loop
from pbm.engine.dealer import DEALER, Seal
from pbm.engine.due import letters_due
from pbm.engine.events import Event
from pbm.engine.judge import judge
from pbm.engine.letter import IllegalOrderError
from pbm.engine.open_game import OpenGame, deferred_to
from pbm.engine.play import Play, under_revision
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log.entries import Act, Entry, Founding, LetterTaken, PageTaken
from pbm.log.rows import UNREADABLE
from pbm.log.status import Status
from pbm.log.store import Log
from pbm.referee import acts, pages, stored_letters
from pbm.referee.audit.mismatch import first_mismatch
from pbm.referee.workers import Pool, beside_workers
from pbm.worlds.installed import game_for

_FEWEST_TO_SHARE = 40
"""Entries. Fewer are replayed before workers would repay their start."""


class _MismatchError(Exception):
    """The rules do not give what is stored."""


class Outcome(NamedTuple):
    fault: str | None
    orders: int = 0
    is_unconfirmed: bool = False
    """A side's secrets are withheld, and an entry that comes out differently may only need them."""


class Replay:
    """Give it a game's entries in order."""

    def __init__(self, log: Log, founding: Founding, withheld: Collection[str]) -> None:
        self._log, self.founding, self._game = log, founding, game_for(founding.world)
        self._hidden = [owner for owner in founding.owners if owner in withheld]
        self._orders, self._revision = 0, 0
        self._workers = Pool(self._alone)
        self._position = Position()
        self._last: tuple[int, Sequence[Event]] = -1, ()
        """The last entry that was replayed `_alone`. `_position` is the one before its events."""

    @contextmanager
    def shared(self, entries: int) -> Iterator[None]:
        """Let workers replay some of the entries."""
        with beside_workers(self._log, self._alone, range(entries), _FEWEST_TO_SHARE) as workers:
            self._workers = workers
            yield

    def revision_faults(self, entry: Entry) -> Iterator[str]:
        if entry.revision < self._revision:
            yield f"the rules' revision goes down, from {self._revision} to {entry.revision}"
        self._revision = entry.revision

    def outcome(
        self, entry: Entry, status: Status | None, position: Position, sheet: DiceSupply | None
    ) -> Callable[[], Outcome]:
        """Call these after the last entry, and in order: one may wait for a worker."""
        number, first = entry.number, status.rolls + 1 if status else 1
        if self._workers.takes(number) and self._has_the_pages_rolls(entry, sheet, first):
            return lambda: self._workers.result(number) or self._alone(number)
        outcome = self._outcome(entry, position, sheet.rolls() if sheet else (), first)
        return lambda: outcome

    def _alone(self, number: int) -> Outcome:
        """From the log, as a worker does it. It trusts no snapshot."""
        (last, events), entry = self._last, self._log.entry(number)
        self._position.fold(events)
        self._log.fold(self._position, last, number - 1)
        self._last = number, entry.events
        first = entry.rolls[0].number if entry.rolls else 0
        return self._outcome(entry, self._position, self._rolls_for(entry), first)

    def _rolls_for(self, entry: Entry) -> Iterator[StockRoll]:
        """Those that are stored. The page is read only if the rules want more."""
        yield from self._stored_rolls(entry)
        if isinstance(taken := entry.cause, PageTaken):
            sheet = self.founding.source.read(taken.content, "the stored page", taken.day)
            yield from islice(sheet.rolls(), len(entry.rolls), None)

    def _stored_rolls(self, entry: Entry) -> list[StockRoll]:
        hundreds = self.founding.method.hundreds if self.founding.dice == "stock" else int
        return [StockRoll(r.symbol, r.volume, hundreds(r.volume), r.die) for r in entry.rolls]

    def _has_the_pages_rolls(self, entry: Entry, sheet: DiceSupply | None, first: int) -> bool:
        """Whether a worker, who rolled what is stored, rolled what this process would."""
        if not isinstance(entry.cause, PageTaken):
            return True
        if not (sheet and entry.rolls and entry.rolls[0].number == first):
            return False
        return self._stored_rolls(entry) == list(islice(sheet.rolls(), len(entry.rolls)))

    def _outcome(
        self, entry: Entry, position: Position, stocks: Iterable[StockRoll], first: int
    ) -> Outcome:
        self._orders = 0
        if entry.revision not in (revision.number for revision in self._game.revisions):
            return Outcome(
                f"this pbm does not know revision {entry.revision} of the rules; upgrade it"
            )
        if self._goes_astray(entry):  # which no secret can explain
            return Outcome("it goes back to another place than it says")
        try:
            with under_revision(entry.revision):
                if isinstance(entry.cause, PageTaken):
                    self._page(entry, entry.cause, position, stocks, first)
                else:
                    self._compare(entry, position, self._adjudicate(entry, position))
        except PbmError as error:
            return Outcome(str(error), self._orders)
        except (_MismatchError, IllegalOrderError, *UNREADABLE) as error:
            if self._hidden and entry.number:  # without their secrets, rules can fail in any way
                return Outcome(None, self._orders, is_unconfirmed=True)
            is_worded = isinstance(error, _MismatchError | IllegalOrderError)
            fault = error if is_worded else "the rules cannot be applied to it"
            return Outcome(f"{fault}{self._changes_since(entry.revision)}", self._orders)
        return Outcome(None, self._orders)

    def _adjudicate(self, entry: Entry, position: Position) -> Play:
        if isinstance(entry.cause, LetterTaken):
            return self._letter(entry, entry.cause, position)
        if isinstance(entry.cause, Act):
            return self._act(entry, entry.cause, position)
        play: Play = loop.begin(self._game, self._seal(entry))
        return play

    def _seal(self, first: Entry) -> Seal | None:
        if self._game.has_secret_draws != bool(commitment := self.founding.commitment):
            raise _MismatchError("a commitment belongs in a game with secret draws, and no other")
        if not commitment or DEALER in self._hidden:
            return Seal(commitment) if commitment else None
        stored = Position()
        stored.fold(first.events)
        if (seal := Seal.of(stored.secrets[DEALER]["secret"])).commitment != commitment:
            raise _MismatchError("the referee's secret is not the one that he committed to")
        return seal

    def _page(
        self,
        entry: Entry,
        taken: PageTaken,
        position: Position,
        stocks: Iterable[StockRoll],
        first: int,
    ) -> None:
        if not loop.needs_roll(position):
            raise _MismatchError("the game was not waiting for this")
        play, rolls = pages.roll_on(self._game, position, taken.day, stocks, first)
        self._compare(entry, position, play)
        if [(r.purpose, r.spent) for r in rolls] != [(r.purpose, r.spent) for r in entry.rolls]:
            raise _MismatchError("its rolls are not those that the rules call for")

    def _act(self, entry: Entry, act: Act, position: Position) -> Play:
        try:
            return acts.carry_out(self._game, self._log, position, act, entry.secrets)
        except PbmError as error:
            raise _MismatchError(f"the rules refuse this act: {error}") from None

    def _goes_astray(self, entry: Entry) -> bool:
        if not isinstance(act := entry.cause, Act) or act.kind not in acts.GOING_BACK:
            return False
        with suppress(*UNREADABLE):
            if act.kind == "rewind":
                undone = self._log.entry_of_letter(act.details["letter"])
            else:
                undone = self._log.entry_of_page(act.details["day"])
            return not (undone and act.details["to"] + 1 == undone < entry.number)
        return True

    def _letter(self, entry: Entry, taken: LetterTaken, position: Position) -> Play:
        due = {(d.side, d.letter, d.kind): d for d in letters_due(position)}
        wanted, standing = due.get((taken.side, taken.number, taken.kind)), None
        if isinstance(self._game, OpenGame) and not loop.is_over(position):
            wanted = self._game.due_for(position, taken.side)
            wanted = wanted if wanted.letter == taken.number else None
        elif wanted is None and self._log.entry_of_letter(taken.number) != entry.number:
            wanted = stored_letters.still_sealed(self._log, position, taken.side, taken.number)
            if wanted:
                standing = stored_letters.standing_without(
                    self._game, self._log, wanted, entry.number
                )
        if wanted is None or wanted.kind != taken.kind:
            raise _MismatchError("this letter was not due")
        try:
            letter = stored_letters.letter_in(entry, self._game, self.founding.name)
        except UNREADABLE:
            raise _MismatchError("its stored orders are not orders of this game") from None
        if letter is None:
            raise _MismatchError("its sealed orders are missing")
        orders = [*letter.standing, *(o for section in letter.sections for o in section.orders)]
        self._orders += sum(1 + len(getattr(order, "clauses", ())) for order in orders)
        # One that names no day of its own had no use for one, and any will show if it had.
        later = (deferred_to(entry.events) or "?") if loop.needs_roll(position) else None
        judgment = judge(
            self._game,
            position,
            wanted,
            letter,
            advice=False,
            replacing=standing,
            deferred_to=later,
        )
        if judgment.faults:
            raise _MismatchError(f"the rules return this letter: {judgment.faults[0].reason}")
        loop.run(self._game, judgment.play)
        play: Play = judgment.play
        return play

    def _compare(self, entry: Entry, before: Position, play: Play) -> None:
        replayed = loop.conclude(self._game, before, play).events
        visible = (event for event in replayed if event.audience not in self._hidden)
        if mismatch := first_mismatch(entry.events, visible):
            raise _MismatchError(mismatch)

    def _changes_since(self, number: int) -> str:
        revisions = self._game.revisions
        changes = [f'"{r.change}" (revision {r.number})' for r in revisions if r.number > number]
        if not changes:
            return ""
        release = next(r.release for r in revisions if r.number == number)
        return (
            f". It was adjudicated under revision {number}, which pbm {release} can confirm. "
            f"Changed since: {'; '.join(changes)}"
        )
