"""What an auditor brings to an audit, and what it finds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from pbm.log.entries import LoggedRoll
from pbm.log.receipts import Receipt
from pbm.referee.audit.spread import Spread

Part = Literal["chain", "signature", "dice", "rules", "receipt", "page"]


@dataclass(frozen=True)
class Evidence:
    """What did not come from the referee."""

    receipts: Sequence[Receipt] = ()
    pages: Path | None = None
    """A folder of the auditor's own copies."""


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


@dataclass(frozen=True)
class PageProof:
    entry: int
    day: str
    sha256: str
    invented: bool
    witnessed: bool
    """By the beacon's signature, or by the auditor's own copy."""


@dataclass
class Audit:
    game: str = ""
    scenario: str = ""
    dice: str = ""
    """The agreed source and method, in words."""
    entries: int = 0
    orders: int = 0
    """The order lines that were adjudicated again."""
    head: str = ""
    signer: str = ""
    rolls: list[LoggedRoll] = field(default_factory=list)
    thrown_away: set[int] = field(default_factory=set)
    """The numbers of the rolls that a rewind or a void page undid."""
    pages: list[PageProof] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    anchored_to: int | None = None
    """The last entry that a receipt confirms."""
    trusted: list[str] = field(default_factory=list)
    """What rests on the referee's word, even if there is no problem."""
    sealed: list[str] = field(default_factory=list)
    """What this copy lacks, or no player may know, until the game is over."""
    commitment: str | None = None
    """To the referee's secret, in a game with secret draws."""

    @property
    def ok(self) -> bool:
        return not self.problems

    @property
    def grades(self) -> list[str]:
        earned = {
            "consistent": True,
            "anchored": self.anchored_to is not None,
            "witnessed": bool(self.pages) and all(page.witnessed for page in self.pages),
        }
        return [grade for grade, is_earned in earned.items() if is_earned and self.ok]

    @property
    def spread(self) -> Spread:
        return Spread.of(roll.die for roll in self.rolls)

    def to_json(self) -> dict[str, Any]:
        plain = (
            "game",
            "scenario",
            "entries",
            "orders",
            "head",
            "signer",
            "anchored_to",
            "trusted",
            "sealed",
            "commitment",
        )
        spread = self.spread
        return {
            "ok": self.ok,
            "grades": self.grades,
            **{name: _printable(getattr(self, name)) for name in plain},
            "problems": [str(problem) for problem in self.problems],
            "faces": {"counts": spread.counts, "chance": spread.chance, "verdict": spread.verdict},
            "rolls": [
                {name: _printable(value) for name, value in asdict(roll).items()}
                | {"thrown_away": roll.number in self.thrown_away}
                for roll in self.rolls
            ],
        }


def _printable(value: object) -> object:
    """A tampered column can hold bytes, which JSON cannot."""
    return repr(value) if isinstance(value, bytes) else value
