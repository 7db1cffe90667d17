"""Vendors' listings, kept as they came until something shows which day each holds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pbm.files.saving import save_bytes

KEPT_FOR = timedelta(days=14)

_STAMP = "%Y-%m-%dT%H%M%S%z"


@dataclass(frozen=True)
class Downloads:
    """One vendor's, in a folder that any number of games may share."""

    folder: Path
    vendor: str

    def keep(self, content: bytes, now: datetime) -> Path:
        for time, path in list(self._kept()):
            if time < now - KEPT_FOR:
                path.unlink()
            elif path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
        path = self.folder / f"{self.vendor}-{now.astimezone(UTC):%Y-%m-%dT%H%M%SZ}.json"
        save_bytes(path, content)
        return path

    def since(self, start: datetime) -> list[Path]:
        """The newest first."""
        return [path for time, path in sorted(self._kept(), reverse=True) if time >= start]

    def _kept(self) -> Iterator[tuple[datetime, Path]]:
        for path in self.folder.glob(f"{self.vendor}-*.json"):
            with suppress(ValueError):
                yield datetime.strptime(path.name, f"{self.vendor}-{_STAMP}.json"), path  # noqa: DTZ007
