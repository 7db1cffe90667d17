"""Texts that a side commits to now, and may show later. docs/archivist/formats.md gives the sum."""

from hashlib import sha256

from pbm.engine import dealer, events
from pbm.engine.events import Private, Public
from pbm.engine.letter import IllegalOrderError
from pbm.games.open.orders import AS_WORDS, Reveal, Seal
from pbm.games.open.table import Table


class TextSealed(Public):
    side: str
    label: str
    commitment: str


class TextKept(Private):
    label: str
    text: str


class TextRevealed(Public):
    side: str
    label: str
    text: str
    salt: str
    commitment: str


def _listing(table: Table, side: str, seals: dict[str, str]) -> events.Change:
    return events.track("seals", {**table.track("seals", {}), side: seals})


def seal(table: Table, side: str, order: Seal) -> None:
    label, text = order.label, order.words
    if label in table.seals(side):
        raise IllegalOrderError("", f"you have sealed '{label}' already", "give this another name")
    if not text:
        raise IllegalOrderError("", f"'{label}' has no text", "write it after the colon")
    # Letters go on counting through a rewind, so a salt that was shown is never used again.
    salt = dealer.salt(table, f"seal/{side}/{table.track('asked')}/{table.track('sealed', 0)}")
    commitment = sha256(f"{salt}\n{text}".encode()).hexdigest()
    listed = _listing(table, side, {**table.seals(side), label: commitment})
    counted = events.track("sealed", table.track("sealed", 0) + 1)
    table.emit(TextSealed(side=side, label=label, commitment=commitment), "", [listed, counted])
    kept = events.secret(side, f"seal:{label}", [salt, text])
    table.emit(TextKept(audience=side, label=label, text=text), "", [kept])


def reveal(table: Table, side: str, order: Reveal) -> None:
    label, seals = order.label, table.seals(side)
    if label not in seals:
        way_out = f"you have: {', '.join(seals)}" if seals else AS_WORDS
        raise IllegalOrderError("", f"you have no sealed text '{label}'", way_out)
    salt, text = table.secret(side, f"seal:{label}") or ("", "")  # a public copy only checks
    shown = TextRevealed(side=side, label=label, text=text, salt=salt, commitment=seals.pop(label))
    table.emit(shown, "", [_listing(table, side, seals)])
    table.change_in_secret(side, events.secret(side, f"seal:{label}", None))


def texts_of(table: Table, side: str) -> dict[str, str]:
    """As far as this view knows them."""
    kept = {label: table.secret(side, f"seal:{label}") for label in table.seals(side)}
    return {label: found[1] if found else "" for label, found in kept.items()}
