"""Turns an entry into rows of the log's tables, and back."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import groupby
from secrets import token_hex

from pbm.dice.beacon import DELAY_BY_HAND
from pbm.dice.draws import read_draw
from pbm.dice.pages import Method
from pbm.engine.events import Event, canonical
from pbm.engine.world import World
from pbm.log import chain
from pbm.log.chain import Row, Rows
from pbm.log.entries import (
    ART,
    REFEREE,
    Act,
    Cause,
    Entry,
    Founding,
    LetterTaken,
    LoggedRoll,
    Overruling,
    PageTaken,
    Terms,
)

UNREADABLE = (
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    *(AssertionError, RuntimeError, StopIteration),  # from rules, in a position that cannot arise
)
"""What reading, applying or replaying rows can raise once somebody has edited them."""

_PARTS_EACH = 1_000_000


def rows_of(
    entry: Entry,
    owners: Collection[str],
    previous: str,
    salt_for: Callable[[str], str] | None = None,
) -> Rows:
    """The entry's rows, salted, committed and chained. The referee is always an owner too."""
    kind, table, cause = _cause_row(entry.cause)
    salts = {o: salt_for(o) if salt_for else token_hex(16) for o in sorted([*owners, REFEREE])}
    tables = {
        table: [cause],
        "events": list(_event_rows(entry.events, owners)),
        "rolls": [{**asdict(roll), "spent": int(roll.spent)} for roll in entry.rolls],
        # Everyone has a row in every entry, so that the public part does not show who has secrets.
        "secrets": [_secret_row(entry, owner, salt) for owner, salt in salts.items()],
        "files": [
            {"name": name, "owner": None if entry.number else ART, "content": content}
            for name, content in sorted(entry.files.items())
        ],
    }
    rows = {name: [{"entry": entry.number, **row} for row in tables[name]] for name in tables}
    head = {
        "entry": entry.number,
        "kind": kind,
        "time": entry.time.isoformat(),
        "revision": entry.revision,
        "dice_day": str(entry.dice_day),
        "commitments": canonical(chain.commitments(rows)),
        "previous": previous,
    }
    rows["entries"] = [head]
    head["hash"] = chain.entry_hash(rows)
    return rows


def _cause_row(cause: Cause) -> tuple[str, str, Row]:
    if isinstance(cause, Founding):
        delay = {"delay": int(cause.delay.total_seconds())} if cause.dice == "beacon" else {}
        dice = canonical({"source": cause.dice, **asdict(cause.method), **delay})
        world = cause.world.model_dump_json()  # not sorted: the order of a scenario's keys counts
        agreed: Row = {
            "dice": dice,
            "signer": cause.signer,
            "terms": canonical(asdict(cause.terms)),
        }
        agreed["commitment"] = cause.commitment
        return "game", "game", {"name": cause.name, **agreed, "world": world}
    if isinstance(cause, PageTaken):
        page: Row = {"day": str(cause.day), "sha256": cause.sha256, "content": cause.content}
        page["overruled"] = cause.overruled and canonical(asdict(cause.overruled))
        page |= {"dated_by": cause.dating, "evidence": cause.evidence}
        return "page", "pages", {**page, "invented": int(cause.invented), "figures": cause.figures}
    if isinstance(cause, Act):
        act = {"kind": cause.kind, "reason": cause.reason, "at": cause.at.isoformat()}
        lists = {"agreed": canonical(cause.agreed), "details": canonical(cause.details)}
        return "act", "acts", {**act, "declared": int(cause.declared), **lists}
    letter = {
        "number": cause.number,
        "side": cause.side,
        "kind": cause.kind,
        "postmark": cause.postmark.isoformat(),
        "accepted": cause.accepted.isoformat(),
        "declared": int(cause.declared),
        "named_day": cause.named_day and cause.named_day.isoformat(),
        "orders": None if cause.orders is None else canonical(cause.orders),
    }
    return "letter", "letters", letter


def in_stored_order(events: Iterable[Event]) -> list[Event]:
    """Between two public events, the private ones go owner by owner."""
    runs = (run for _, run in groupby(events, lambda event: event.audience is None))
    return [event for run in runs for event in sorted(run, key=lambda e: e.audience or "")]


def _event_rows(events: Iterable[Event], owners: Collection[str]) -> Iterator[Row]:
    """Private events hang under the last public one, so that they leave no gap in its numbers.

    Each owner has a range of parts to himself, so that his own do not count the others'.
    """
    seq, taken = 0, Counter[str]()
    first_part = {owner: n * _PARTS_EACH for n, owner in enumerate(sorted(owners))}
    for event in in_stored_order(events):
        if owner := event.audience:
            taken[owner] += 1
            part = first_part.setdefault(owner, len(first_part) * _PARTS_EACH) + taken[owner]
        else:
            seq, part, taken = seq + 1, 0, Counter()
        yield {
            "seq": seq,
            "part": part,
            "audience": event.audience,
            "kind": event.kind,
            "rule": event.rule,
            "facts": canonical(event.facts),
            "changes": canonical(event.changes),
        }


def _secret_row(entry: Entry, owner: str, salt: str) -> Row:
    return {
        "owner": owner,
        "salt": salt,
        "content": canonical(entry.secrets.get(owner, {})),
        "raw": entry.raw if owner == REFEREE else None,
    }


def entry_of(rows: Rows) -> Entry:
    (head,) = rows["entries"]
    return Entry(
        number=head["entry"],
        time=datetime.fromisoformat(head["time"]),
        revision=int(head["revision"]),
        dice_day=read_draw(head["dice_day"]),
        cause=_cause_of(head["kind"], rows),
        events=[event_of(row) for row in rows["events"]],
        rolls=[roll_of(row) for row in rows["rolls"]],
        secrets={row["owner"]: json.loads(row["content"]) for row in rows["secrets"]},
        raw=next((row["raw"] for row in rows["secrets"] if row["owner"] == REFEREE), None),
    )


def _cause_of(kind: str, rows: Rows) -> Cause:
    (row,) = rows[{"game": "game", "letter": "letters", "page": "pages", "act": "acts"}[kind]]
    if kind == "game":
        dice = json.loads(row["dice"])
        method = Method(dice["vendor"], dice["order"], dice["rounding"])
        world, terms = _world_of(row["world"]), Terms(**json.loads(row["terms"]))
        delay = timedelta(seconds=dice["delay"]) if "delay" in dice else DELAY_BY_HAND
        proofs = row["signer"], terms, row["commitment"], delay
        return Founding(row["name"], method, world, dice["source"], *proofs)
    if kind == "page":
        overruled = row["overruled"] and Overruling(**json.loads(row["overruled"]))
        page = bool(row["invented"]), row["content"], row["figures"]
        dating = row.get("dated_by"), row.get("evidence")  # an older journal has neither
        return PageTaken(read_draw(row["day"]), *page, overruled, *dating)
    if kind == "act":
        when = datetime.fromisoformat(row["at"]), bool(row["declared"])
        agreed, details = json.loads(row["agreed"]), json.loads(row["details"])
        return Act(row["kind"], row["reason"], *when, agreed, details)
    return LetterTaken(
        number=row["number"],
        side=row["side"],
        kind=row["kind"],
        postmark=datetime.fromisoformat(row["postmark"]),
        accepted=datetime.fromisoformat(row["accepted"]),
        declared=bool(row["declared"]),
        named_day=row["named_day"] and date.fromisoformat(row["named_day"]),
        orders=row["orders"] and json.loads(row["orders"]),
    )


@lru_cache(maxsize=2)
def _world_of(text: str) -> World:
    """A run may open a game several times, or many games of one scenario."""
    return World.model_validate_json(text)


def event_of(row: Row) -> Event:
    facts, changes = json.loads(row["facts"]), tuple(json.loads(row["changes"]))
    return Event(row["kind"], row["rule"], facts, changes, row["audience"])


def roll_of(row: Row) -> LoggedRoll:
    stock = row["day"], row["symbol"], row["volume"]
    return LoggedRoll(row["number"], *stock, row["die"], row["purpose"], bool(row["spent"]))
