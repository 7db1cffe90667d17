"""What is wrong with a person's files. A reader notes each fault and goes on, to find them all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pbm import limits
from pbm.errors import PbmError


@dataclass(frozen=True)
class Fault:
    text: str
    """It starts with the file and the line."""
    hexes: tuple[str, ...] = ()
    """Where to show it on a map."""


class FaultyFilesError(PbmError):
    def __init__(self, faults: Iterable[Fault]) -> None:
        self.faults = list(dict.fromkeys(faults))
        lines = [fault.text for fault in self.faults[: limits.FAULTS]]
        more = len(self.faults) - len(lines)
        super().__init__("\n".join([*lines, *[f"and {more:,} more"] * bool(more)]))


class Faults(list[Fault]):
    def add(self, text: object, *hexes: str) -> None:
        if isinstance(text, FaultyFilesError):
            self.extend(text.faults)
        else:
            self.append(Fault(str(text), hexes))

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except PbmError as error:
            self.add(error)

    def raise_any(self) -> None:
        if self:
            raise FaultyFilesError(self)
