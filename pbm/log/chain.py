"""The hash chain. It is defined on the rows as stored, so a verifier needs nothing but SQLite."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from pbm.engine.events import canonical

Row = dict[str, Any]
Rows = Mapping[str, list[Row]]
"""All the rows of one entry, by table."""

CHAINED_TABLES = {
    "entries": "entry",
    "game": "entry",
    "letters": "entry",
    "pages": "entry",
    "acts": "entry",
    "events": "seq, part",
    "rolls": "number",
    "secrets": "owner",
    "files": "name",
}
"""With the order of an entry's rows."""

NO_ENTRY = "0" * 64
"""What the first entry has for the hash of the one before."""


def owner_of(row: Row) -> str | None:
    """Whose secret a row is; None if it is public."""
    owner: str | None = row.get("owner", row.get("audience"))
    return owner


def entry_hash(rows: Rows) -> str:
    """Covers the public rows, which hold the commitments and the previous entry's hash."""
    unsigned = [{**row, "hash": None, "signature": None} for row in rows["entries"]]
    return _digest({**rows, "entries": unsigned}, None)


def commitments(rows: Rows) -> dict[str, str]:
    """For each owner, a hash of his rows. The salt among them keeps it from being guessed."""
    owners = {owner for table in rows.values() for row in table if (owner := owner_of(row))}
    return {owner: _digest(rows, owner) for owner in owners}


def _digest(rows: Rows, owner: str | None) -> str:
    # Empty tables and NULLs are left out, so that a migration that adds some changes no hash.
    tables = {
        name: kept
        for name, table in rows.items()
        if (kept := [spelt(row) for row in table if owner_of(row) == owner])
    }
    return sha256(canonical(tables).encode()).hexdigest()


def spelt(row: Row) -> Row:
    """As it is hashed, and as an archive holds it."""
    return {
        column: {"sha256": sha256(value).hexdigest()} if isinstance(value, bytes) else value
        for column, value in row.items()
        if value is not None
    }
