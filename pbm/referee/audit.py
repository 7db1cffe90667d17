"""Audits a log: its chain, its dice and its rules, each judged apart."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from pbm.engine.events import canonical
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.log import chain
from pbm.log.entries import Entry, Founding, LetterTaken, LoggedRoll, PageTaken
from pbm.log.rows import UNREADABLE, entry_of
from pbm.log.status import Status
from pbm.log.store import Log, status_after
from pbm.referee.replay import Replay

Part = Literal["chain", "dice", "rules"]


@dataclass(frozen=True)
class Problem:
    entry: int
    part: Part
    label: str
    """What the entry is: 'letter 7 from north'."""
    message: str

    def __str__(self) -> str:
        label = f" ({self.label})" if self.label else ""
        return f"entry {self.entry}{label}, {self.part}: {self.message}"


@dataclass
class Audit:
    game: str = ""
    entries: int = 0
    orders: int = 0
    """The order lines that were adjudicated again."""
    head: str = ""
    rolls: list[LoggedRoll] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    declared_postmarks: int = 0
    pages: int = 0
    invented_pages: int = 0

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def trusted(self) -> list[str]:
        """What a consistent log does not prove."""
        claims = ["the log was not rebuilt or shortened; compare its head with a player's report"]
        if self.pages > self.invented_pages:
            claims.append("the stored pages are the market's; compare them with your own")
        if self.invented_pages:
            claims.append(f"the dice were fair: {self.invented_pages} of the pages are invented")
        declared = f"; {self.declared_postmarks} postmarks were declared, not read from a clock"
        claims.append(f"the letters came when it says{declared if self.declared_postmarks else ''}")
        return claims

    def to_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            **{name: getattr(self, name) for name in ("game", "entries", "orders", "head")},
            "problems": [str(problem) for problem in self.problems],
            "trusted": self.trusted,
            "rolls": [{k: _printable(v) for k, v in asdict(r).items()} for r in self.rolls],
        }


def _printable(value: object) -> object:
    """A tampered column can hold bytes, which JSON cannot."""
    return repr(value) if isinstance(value, bytes) else value


def audit(log: Log) -> Audit:
    """Never raises for a log that has been tampered with: it says where."""
    with log.db.atomic():  # one view of the log, even while a referee adds to it
        return _Auditor(log).run()


class _Auditor:
    def __init__(self, log: Log) -> None:
        self._log, self._audit = log, Audit()
        self._position, self._previous = Position(), chain.NO_ENTRY
        self._replay: Replay | None = None
        self._status: Status | None = None
        self._lost = False
        """An entry is missing or unreadable, so later positions cannot be known."""
        self._number, self._label = 0, ""

    def run(self) -> Audit:
        expected = 0
        for number in self._log.entry_numbers() or [0]:
            if number != expected:
                self._number, self._label, self._lost = expected, "", True
                self._problem("chain", "the entry is missing")
            self._examine(number)
            expected = number + 1
        self._check_status(expected)
        return self._audit

    def _problem(self, part: Part, message: str) -> None:
        self._audit.problems.append(Problem(self._number, part, self._label, message))

    def _examine(self, number: int) -> None:
        rows = self._log.rows(number)
        self._number, self._label = number, _label(rows)
        self._audit.entries += 1
        try:
            self._check_chain(rows)
            entry = entry_of(rows)
            self._count(entry)
            if not self._lost:
                self._follow(entry, rows)
        except (*UNREADABLE, PbmError):
            self._lost = True
            self._problem("chain", f"{_lacking(rows)}, so nothing from here on can be replayed")

    def _check_chain(self, rows: chain.Rows) -> None:
        (head,) = rows["entries"]
        previous, self._previous = self._previous, head["hash"]
        if head["previous"] != previous:
            self._problem("chain", "it does not hold the hash of the entry before it")
        if chain.entry_hash(rows) != head["hash"]:
            self._problem("chain", "its rows do not give its hash: one was changed or removed")
        promised, found = json.loads(head["commitments"]), chain.commitments(rows)
        for owner in sorted({*promised, *found}):
            if promised.get(owner) != found.get(owner):
                self._problem("chain", f"the private part of {owner} does not match its commitment")

    def _count(self, entry: Entry) -> None:
        audit, cause = self._audit, entry.cause
        audit.rolls += entry.rolls
        audit.head = self._previous
        if isinstance(cause, LetterTaken):
            audit.declared_postmarks += cause.declared
        elif isinstance(cause, PageTaken):
            audit.pages += 1
            audit.invented_pages += cause.invented

    def _follow(self, entry: Entry, rows: chain.Rows) -> None:
        if isinstance(entry.cause, Founding) and entry.number == 0:
            self._audit.game, self._replay = entry.cause.name, Replay(entry.cause)
        if self._replay is None:
            raise ValueError("the first entry does not create a game")
        for message in self._replay.dice_faults(entry, self._status, rows):
            self._problem("dice", message)
        for message in self._replay.rule_faults(entry, self._status, self._position):
            self._problem("rules", message)
        self._audit.orders = self._replay.orders
        # The stored events, never the replayed ones: one mended rule must not fail all that follow.
        self._position.fold(entry.events)
        founding = self._replay.founding
        self._status = status_after(founding, self._status, entry, self._previous, self._position)
        if self._log.snapshot(entry.number) not in (None, canonical(self._position.to_json())):
            self._problem("chain", "its snapshot is not the position that the events give")

    def _check_status(self, next_entry: int) -> None:
        try:
            stored = self._log.status()
        except PbmError:
            stored = None
        if stored and isinstance(stored.entry, int) and stored.entry >= next_entry:
            self._number, self._label = next_entry, ""
            self._problem("chain", f"the entry is missing: the log went up to {stored.entry}")
        elif stored != self._status and not self._lost:
            self._problem("chain", "the status row is not what the entries give")


def _label(rows: chain.Rows) -> str:
    for row in rows["letters"]:
        return f"letter {row['number']} from {row['side']}"
    for row in rows["pages"]:
        return f"page of {row['day']}"
    return "the creation" if rows["game"] else ""


def _lacking(rows: chain.Rows) -> str:
    if not rows["entries"]:
        return "its row in `entries` is missing"
    if not (rows["game"] or rows["letters"] or rows["pages"]):
        return f"its {rows['entries'][0]['kind']} is missing"
    return "its rows cannot be read or applied"
