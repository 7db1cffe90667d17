"""The log's tables, as a list of migrations. A released migration is never edited."""

from collections.abc import Callable

from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"pbm ", "big")


def _first_tables(db: Database) -> None:
    tables: dict[str, tuple[tuple[str, ...], dict[str, type]]] = {
        "entries": (
            ("entry",),
            {"entry": int, "kind": str, "time": str, "revision": int, "dice_day": str}
            | {"commitments": str, "previous": str, "hash": str, "signature": str},
        ),
        "game": (
            ("entry",),
            {"entry": int, "name": str, "dice": str, "signer": str, "terms": str, "world": str}
            | {"commitment": str},
        ),
        "letters": (
            ("entry",),
            {"entry": int, "number": int, "side": str, "kind": str, "postmark": str}
            | {"accepted": str, "declared": int, "named_day": str, "orders": str},
        ),
        "pages": (
            ("entry",),
            {"entry": int, "day": str, "sha256": str, "invented": int, "content": bytes}
            | {"figures": str, "overruled": str},
        ),
        "acts": (
            ("entry",),
            {"entry": int, "kind": str, "reason": str, "at": str, "declared": int}
            | {"agreed": str, "details": str},
        ),
        "events": (
            ("entry", "seq", "part"),
            {"entry": int, "seq": int, "part": int, "audience": str, "kind": str, "rule": str}
            | {"facts": str, "changes": str},
        ),
        "rolls": (
            ("entry", "number"),
            {"entry": int, "number": int, "day": str, "symbol": str, "volume": int, "die": int}
            | {"purpose": str, "spent": int},
        ),
        "secrets": (
            ("entry", "owner"),
            {"entry": int, "owner": str, "salt": str, "content": str, "raw": bytes},
        ),
        "snapshots": (("entry",), {"entry": int, "position": str}),
        "withheld": (("owner",), {"owner": str}),
        "outbox": (
            ("id",),
            {"id": int, "side": str, "kind": str, "details": str, "token": str, "state": str}
            | {"attempts": int, "retry_at": str},
        ),
        "answered": (("digest",), {"digest": str}),
        "status": (("id",), {"id": int, "summary": str}),
    }
    for name, (key, columns) in tables.items():
        db.create_table(name, columns, pk=key if len(key) > 1 else key[0])
    # Without these, taking a letter would read more of the log the longer the game has run.
    for name, column in (("letters", "number"), ("pages", "day"), ("pages", "figures")):
        db.table(name).create_index([column])
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def _dated_pages(db: Database) -> None:
    for column in ("dated_by", "evidence"):
        db.table("pages").add_column(column, str)


def _files(db: Database) -> None:
    columns = {"entry": int, "name": str, "owner": str, "content": bytes}
    db.create_table("files", columns, pk=("entry", "name"))


MIGRATIONS: list[Callable[[Database], None]] = [_first_tables, _dated_pages, _files]
"""A migration may add tables, and columns that are NULL in old rows: neither changes a hash."""


def version_of(db: Database) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Database, version: int | None = None) -> None:
    """Bring a log up to a format, by default the present one, all the way or not at all."""
    version = version or len(MIGRATIONS)
    if version_of(db) < version:
        with db.atomic():
            for migration in MIGRATIONS[version_of(db) : version]:
                migration(db)
            db.execute(f"PRAGMA user_version = {version}")
