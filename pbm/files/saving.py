"""Writes files so that a crash leaves the old one or the new one, and never half of either."""

from itertools import count
from pathlib import Path


def save_text(path: Path, text: str) -> None:
    save_bytes(path, text.encode(errors="replace"))


def save_bytes(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.new")
    unfinished.write_bytes(data)
    unfinished.replace(path)


def unused(path: Path) -> Path:
    """The path itself if it is free, or else the first of name-2, name-3 and so on."""
    others = (path.with_name(f"{path.stem}-{n}{path.suffix}") for n in count(2))
    return path if not path.exists() else next(other for other in others if not other.exists())
