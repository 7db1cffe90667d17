"""Goes through a log entry by entry."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import NamedTuple

from pbm.dice.sources import DiceSupply
from pbm.engine import loop
from pbm.engine.dealer import DEALER
from pbm.engine.dice import throws_from_figures
from pbm.engine.events import canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain, receipts
from pbm.log.entries import ART, REFEREE, Entry, Founding, PageTaken
from pbm.log.rows import UNREADABLE, entry_of
from pbm.log.status import Status
from pbm.log.store import Log, signer_of, status_after
from pbm.referee.audit import witnesses
from pbm.referee.audit.dice_check import DiceCheck
from pbm.referee.audit.findings import (
    Audit,
    Evidence,
    PageProof,
    Part,
    Problem,
    ReceiptProof,
    occasions_of,
)
from pbm.referee.audit.outline import outline_of
from pbm.referee.audit.replay import Outcome, Replay
from pbm.referee.audit.trust import Ledger
from pbm.worlds import differences

_REPLAY_STOPS = "so nothing from here on can be replayed"


def audit(log: Log, evidence: Evidence | None = None) -> Audit:
    """Never raises for a log that has been tampered with: it says where."""
    # One view of the log, even while a referee adds to it.
    with log.db.atomic(), ExitStack() as workers:
        return _Auditor(log, evidence or Evidence(), workers).run()


class _Replayed(NamedTuple):
    entry: int
    label: str
    place: int
    """Where its fault belongs among the problems."""
    outcome: Callable[[], Outcome]


class _Auditor:
    def __init__(self, log: Log, evidence: Evidence, workers: ExitStack) -> None:
        self._workers, self._numbers = workers, log.entry_numbers() or [0]
        self._log, self._evidence, self._audit = log, evidence, Audit()
        self._withheld = log.withheld()
        self._position, self._previous = Position(), chain.NO_ENTRY
        self._checks: tuple[DiceCheck, Replay, Ledger] | None = None
        self._status: Status | None = None
        self._receipts: dict[int, receipts.Receipt] = {}
        self._proofs: dict[int, ReceiptProof] = {}
        self._replays: list[_Replayed] = []
        self._has_lost_count = False
        self._lost = False
        """An entry is missing or unreadable, so later positions cannot be known."""
        self._number, self._label = 0, ""

    def run(self) -> Audit:
        expected = 0
        for number in self._numbers:
            if number != expected:
                self._number, self._label, self._lost = expected, "", True
                self._problem("chain", f"the entry is missing, {_REPLAY_STOPS}")
            self._examine(number)
            expected = number + 1
        unconfirmed = self._take_outcomes()
        self._check_status(expected)
        witnesses.check_receipts(self._audit, self._evidence, self._receipts, self._proofs)
        if self._checks:
            _, replay, ledger = self._checks
            self._audit.thrown_away = ledger.thrown_away()
            self._audit.trusted = list(ledger.claims(self._audit, unconfirmed))
            self._audit.sealed = list(self._still_sealed(replay.founding, ledger))
            self._audit.commitment = replay.founding.commitment
            self._outline()
        return self._audit

    def _take_outcomes(self) -> list[int]:
        """Gives the entries that are unconfirmed."""
        outcomes = [(replayed, replayed.outcome()) for replayed in self._replays]
        self._audit.orders = sum(outcome.orders for _, outcome in outcomes)
        for (number, label, place, _), outcome in reversed(outcomes):
            if outcome.fault:
                self._audit.problems.insert(place, Problem(number, "rules", label, outcome.fault))
        return [replayed.entry for replayed, outcome in outcomes if outcome.is_unconfirmed]

    def _outline(self) -> None:
        with suppress(*UNREADABLE, PbmError):  # the entry that cannot be read is a problem already
            self._audit.outline = outline_of(self._log, None if self._lost else self._status)

    def _still_sealed(self, founding: Founding, ledger: Ledger) -> Iterator[str]:
        for side in (side for side in founding.world.sides if side in self._withheld):
            yield f"the private orders of {side}, and what only that side can see"
        secret = f"the referee's secret, of SHA-256 {founding.commitment}, and all drawn by it"
        if DEALER in self._withheld:
            yield secret
        elif founding.commitment and not ledger.is_secret_out:
            yield f"{secret}; this copy holds them, and they check, so show it to no player"

    def _problem(self, part: Part, message: str) -> None:
        self._audit.problems.append(Problem(self._number, part, self._label, message))

    def _problems(self, part: Part, messages: Iterable[str]) -> None:
        for message in messages:
            self._problem(part, message)

    def _examine(self, number: int) -> None:
        rows = self._log.rows(number)
        self._number, self._label = number, receipts.label(rows)
        self._audit.entries += 1
        try:
            self._check_chain(rows)
            entry = entry_of(rows)
            self._audit.rolls += entry.rolls
            self._audit.throws += throws_from_figures(entry.events)
            self._check_signature(entry, rows)
            if not self._lost:
                self._follow(entry, rows)
        except (*UNREADABLE, PbmError):
            self._lost = True
            self._problem("chain", f"{_lacking(rows)}, {_REPLAY_STOPS}")

    def _check_chain(self, rows: chain.Rows) -> None:
        (head,) = rows["entries"]
        previous, self._previous = self._previous, head["hash"]
        self._audit.head = head["hash"]
        if head["previous"] != previous:
            self._problem("chain", "it does not hold the hash of the entry before it")
        if chain.entry_hash(rows) != head["hash"]:
            self._problem("chain", "its rows do not give its hash: one was changed or removed")
        promised, found = json.loads(head["commitments"]), chain.commitments(rows)
        for owner in sorted({*promised, *found}):
            is_withheld = owner in self._withheld and owner not in found
            if promised.get(owner) != found.get(owner) and not is_withheld:
                self._problem("chain", f"the private part of {owner} does not match its commitment")

    def _check_signature(self, entry: Entry, rows: chain.Rows) -> None:
        audit = self._audit
        if isinstance(entry.cause, Founding) and entry.number == 0:
            audit.game, audit.scenario = entry.cause.name, entry.cause.world.id
        audit.signer = signer_of(entry, audit.signer)
        self._receipts[entry.number] = receipts.receipt_for(rows, audit.game, audit.signer)
        is_key_known = 0 in self._receipts  # or entry 0 is a problem already
        if is_key_known and not self._receipts[entry.number].is_genuine:
            self._problem("signature", "the game's key did not sign it")

    def _follow(self, entry: Entry, rows: chain.Rows) -> None:
        if isinstance(entry.cause, Founding) != (entry.number == 0):
            raise ValueError("the first entry, and no other, creates the game")
        if isinstance(founding := entry.cause, Founding):
            self._audit.dice = _method(founding)
            replay = Replay(self._log, founding, self._withheld)
            self._workers.enter_context(replay.shared(len(self._numbers)))
            self._checks = DiceCheck(founding), replay, Ledger(founding)
            self._audit.differences, self._audit.corrections = differences.compare(founding.world)
        assert self._checks
        dice, replay, ledger = self._checks
        self._resume_the_count(entry)
        self._problems("dice", dice.faults(entry, self._status, rows))
        if isinstance(entry.cause, PageTaken) and self._is_faulted():
            self._has_lost_count = True
        self._problems("rules", replay.revision_faults(entry))
        outcome = replay.outcome(entry, self._status, self._position, dice.sheet)
        self._replays.append(
            _Replayed(entry.number, self._label, len(self._audit.problems), outcome)
        )
        awaited = self._status.draw_due if self._status else None
        turn = self._status.turn if self._status else 0
        # The stored events, never the replayed ones: one mended rule must not fail all that follow.
        self._position.fold(entry.events)
        founding = replay.founding
        # Without the units, since only the last fingerprint is stored, and each takes a while.
        outline = Position(tracks=self._position.tracks, steps=self._position.steps)
        self._status = status_after(founding, self._status, entry, self._previous, outline)
        ledger.note(entry, awaited, self._status.draw_due)
        letter = None if founding.world.is_open else ledger.letter_in_force  # several may wait
        self._audit.occasions |= occasions_of(entry, turn, letter)
        self._proofs[entry.number] = ReceiptProof(
            entry.number, self._label, entry.dice_day, bool(self._status.draw_due), None
        )
        if isinstance(entry.cause, PageTaken):
            self._witness(entry, entry.cause, founding, dice.sheet)
        snapshot = self._log.snapshot(entry.number)
        if snapshot is not None and snapshot != canonical(self._position.to_json()):
            self._problem("chain", "its snapshot is not the position that the events give")

    def _resume_the_count(self, entry: Entry) -> None:
        """After a damaged page, go on from the next roll's own number, and accuse no later page."""
        if self._has_lost_count and entry.rolls and self._status:
            self._status = replace(self._status, rolls=entry.rolls[0].number - 1)
            self._has_lost_count = False

    def _is_faulted(self) -> bool:
        return any(problem.entry == self._number for problem in self._audit.problems[-1:])

    def _witness(
        self, entry: Entry, taken: PageTaken, founding: Founding, sheet: DiceSupply | None
    ) -> None:
        is_matched = False
        if self._evidence.pages and founding.dice == "stock":
            is_used_up = sheet is not None and len(list(sheet.rolls())) == len(entry.rolls)
            ran_out = is_used_up and loop.needs_roll(self._position)
            is_matched, fault = witnesses.compare(
                founding, entry, self._evidence.pages, ran_out=ran_out
            )
            self._problems("page", [fault] if fault else [])
        is_signed = founding.dice == "beacon" and sheet is not None
        is_seen = is_matched and self._evidence.pages_are_own and not taken.invented
        standing = taken.invented, is_signed or is_seen, taken.dated_by, is_matched
        proof = PageProof(entry.number, str(taken.day), taken.sha256, *standing)
        self._audit.pages.append(proof)

    def _check_status(self, next_entry: int) -> None:
        try:
            stored = self._log.status()
        except PbmError:
            stored = None
        if self._status and not self._lost:
            self._status = replace(self._status, fingerprint=self._position.fingerprint())
        if stored and isinstance(stored.entry, int) and stored.entry >= next_entry:
            self._number, self._label = next_entry, ""
            self._problem("chain", f"the entry is missing: the log went up to {stored.entry}")
        elif stored != self._status and not self._lost:
            self._problem("chain", "the status row is not what the entries give")
        hidden = [owner for owner in self._withheld if owner not in (REFEREE, ART)]
        if hidden and self._status and self._status.finished:
            self._problem(
                "chain", f"the game is over, and this copy still hides {hidden[0]}'s part"
            )


def _method(founding: Founding) -> str:
    if founding.dice == "beacon":
        return "drand's quicknet beacon"
    if founding.dice == "practice":
        return "practice dice, which prove nothing"
    method = founding.method
    return f"NYSE sales from {method.vendor}, by {method.order}, rounded {method.rounding}"


def _lacking(rows: chain.Rows) -> str:
    if not rows["entries"]:
        return "its row in `entries` is missing"
    if not receipts.label(rows):
        return f"its {rows['entries'][0]['kind']} is missing"
    return "its rows cannot be read or applied"
