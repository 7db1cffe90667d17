"""What an auditor brings to an audit, and what it finds."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pbm.dice.draws import Draw, as_json
from pbm.errors import WrongCallError
from pbm.log.entries import Entry, LoggedRoll
from pbm.log.receipts import Receipt
from pbm.referee import pages
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.audit.outline import Outline
from pbm.referee.audit.timeliness import knowable_from
from pbm.referee.folder import Folder

FEWEST_ROLLS = 30
"""Five of each face are expected, the usual least for a chi-square test."""
UNUSUAL_BELOW = 0.01


@dataclass(frozen=True)
class Spread:
    counts: tuple[int, ...]
    """Of the faces 1 to 6."""

    @classmethod
    def of(cls, dice: Iterable[int]) -> "Spread":
        seen = Counter(dice)
        return cls(tuple(seen[face] for face in range(1, 7)))

    @property
    def chance(self) -> float | None:
        """That fair dice are at least this uneven: the tail of chi-square with five degrees."""
        if (rolls := sum(self.counts)) < FEWEST_ROLLS:
            return None
        x = sum((count - rolls / 6) ** 2 for count in self.counts) / (rolls / 6)
        tail = math.sqrt(2 * x / math.pi) * math.exp(-x / 2) * (1 + x / 3)
        return min(math.erfc(math.sqrt(x / 2)) + tail, 1.0)

    @property
    def verdict(self) -> str:
        if (chance := self.chance) is None:
            return f"too few rolls to judge, under {FEWEST_ROLLS}"
        if chance >= UNUSUAL_BELOW:
            return f"not unusual: fair dice are this uneven in {chance:.0%} of games"
        odds = f"1 game in {1 / chance:,.0f}" if chance > 1e-6 else "under 1 game in a million"
        return f"UNUSUAL: fair dice are this uneven in {odds}"


@dataclass(frozen=True)
class Occasion:
    turn: int
    letter: int | None
    """The last one in force when the die was rolled."""


def occasions_of(entry: Entry, turn: int, letter: int | None) -> dict[int, Occasion]:
    """`turn` is the one before the entry. One page can serve the end of a turn and the next."""
    turns: dict[int, int] = {}
    present = turn
    for event in entry.events if entry.rolls else ():
        several = event.facts.get("rolls")
        for number in (event.facts.get("roll"), *(several if isinstance(several, list) else ())):
            if isinstance(number, int):
                turns.setdefault(number, present)
        for change in event.changes:
            if change[:2] == ["track", "turn"]:
                present = change[2]
    occasions = {}
    for roll in entry.rolls:
        turn = turns.get(roll.number, turn)  # one that no event names goes with the one before
        occasions[roll.number] = Occasion(turn, letter)
    return occasions


Part = Literal["chain", "signature", "dice", "rules", "receipt", "page"]


@dataclass(frozen=True)
class Evidence:
    """What did not come from the referee."""

    receipts: Sequence[Receipt] = ()
    pages: Path | None = None
    """A folder of copies, to compare with the stored pages."""
    pages_are_own: bool = False
    """The auditor says that he got them himself, and not from the referee. Only then a witness."""
    arrivals: Mapping[Receipt, datetime] = field(default_factory=dict)
    """When each receipt reached its player, where a saved mail shows it."""
    unsorted: Sequence[Receipt] = ()
    """Receipts from a folder or a mailbox. Those of other games are left out."""

    def __post_init__(self) -> None:
        if self.pages and self.pages_are_own:
            check_not_the_referees(self.pages)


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
    dated_by: str = "unknown"
    matched: bool = False
    """A copy gives the same rolls, wherever it came from."""


@dataclass(frozen=True)
class ReceiptProof:
    """A receipt that agrees with the log."""

    entry: int
    label: str
    dice: Draw
    """Those that it binds."""
    awaited: bool
    """A roll was waiting for them."""
    arrived: datetime | None

    @property
    def in_time(self) -> bool | None:
        return self.arrived < knowable_from(self.dice) if self.arrived else None

    def to_json(self) -> dict[str, Any]:
        arrival = {"arrived": self.arrived and self.arrived.isoformat(), "in_time": self.in_time}
        return {"entry": self.entry, "dice": as_json(self.dice), "awaited": self.awaited, **arrival}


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
    throws: list[Mapping[str, Any]] = field(default_factory=list)
    """Of dice that are no d6."""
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
    outline: Outline | None = None
    """None if the first entry cannot be read. It may hold the players' addresses."""
    differences: list[str] = field(default_factory=list)
    """How the scenario, map and charts differ from those that any release has shipped."""
    corrections: list[str] = field(default_factory=list)
    """The parts that are an earlier release's own, and have since been corrected."""
    occasions: dict[int, Occasion] = field(default_factory=dict)
    """By the number of the roll."""
    receipts: list[ReceiptProof] = field(default_factory=list)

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
            "differences",
            "corrections",
        )
        spread = self.spread
        return {
            "ok": self.ok,
            "grades": self.grades,
            **{name: _printable(getattr(self, name)) for name in plain},
            "problems": [str(problem) for problem in self.problems],
            "faces": {"counts": spread.counts, "chance": spread.chance, "verdict": spread.verdict},
            "pages": [
                {
                    "day": page.day,
                    "dated_by": _printable(page.dated_by),
                    "witnessed": page.witnessed,
                }
                for page in self.pages
            ],
            "receipts": [receipt.to_json() for receipt in self.receipts],
            "rolls": [
                {name: _printable(value) for name, value in asdict(roll).items()}
                | {"thrown_away": roll.number in self.thrown_away}
                | dict(zip(("turn", "letter"), map(_printable, self.when(roll)), strict=True))
                for roll in self.dice_rolled
            ],
        }

    @property
    def dice_rolled(self) -> list[LoggedRoll]:
        """One for each die. Those that are no d6 stand for their six figures, under the last."""
        throws = {throw["rolls"][-1]: throw for throw in self.throws}
        figures = {number for throw in self.throws for number in throw["rolls"]}
        rolled: list[LoggedRoll] = []
        for roll in self.rolls:
            if throw := throws.get(roll.number):
                purpose = f"{throw['throw']} for {throw['purpose']}"
                rolled += (replace(roll, die=die, purpose=purpose) for die in throw["dice"])
            elif roll.number not in figures:
                rolled.append(roll)
        return rolled

    def when(self, roll: LoggedRoll) -> tuple[int | None, int | None]:
        """Its turn and letter, which are not known past a break in the log."""
        occasion = self.occasions.get(roll.number)
        return (occasion.turn, occasion.letter) if occasion else (None, None)


def _printable(value: object) -> object:
    """A tampered column can hold bytes, which JSON cannot."""
    return repr(value) if isinstance(value, bytes) else value


def is_unpacked_archive(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / entry_file(0)).is_file()


def check_not_the_referees(folder: Path) -> None:
    """By where they lie. Their bytes cannot tell, since two honest downloads can be the same."""
    files = (file for same_day in pages.page_files(folder).values() for file in same_day)
    places = dict.fromkeys([folder.resolve(), *(file.resolve().parent for file in files)])
    for place in (around for inner in places for around in (inner, *inner.parents)):
        is_archive = is_unpacked_archive(place)
        if is_archive or Folder(place).is_game:
            what = "an unpacked archive" if is_archive else "a game's folder"
            raise WrongCallError(
                f"the pages in {folder} are the referee's, since {place} is {what}; they witness "
                "nothing. Keep your own downloads elsewhere, or only compare these, with --pages"
            )
