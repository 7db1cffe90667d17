"""A throw of dice with any number of faces, such as `3d6+2`.

A d6 is a stock's own die. Small sales are the commoner, so for more faces their remainders would be
biased: those dice come from a hash of six figures. docs/archivist/formats.md gives the sum.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Generic, NamedTuple

from pbm import limits
from pbm.engine.dealer import FIGURES_IN_A_CUT
from pbm.engine.events import Event, Json, Public
from pbm.engine.steps import DiceStep, PlayT, Roll

THROW = r"([0-9]{0,9}) ?d([0-9]{1,9}|%)(?: ?([-+]) ?([0-9]{1,6}))?"


class Throw(NamedTuple):
    dice: int
    faces: int
    modifier: int = 0

    @classmethod
    def read(cls, text: str) -> "Throw":
        """Raises ValueError."""
        if not (found := re.fullmatch(THROW, text, re.IGNORECASE)):
            raise ValueError(f"'{text}' is not a throw such as 2d6, d20 or 3d6+1")
        modifier = int(found[3] + found[4]) if found[3] else 0
        throw = cls(int(found[1] or 1), int(found[2].replace("%", "100")), modifier)
        if not (0 < throw.dice <= limits.DICE and 1 < throw.faces <= limits.FACES):
            raise ValueError(f"a throw has 1 to {limits.DICE} dice, of 2 to {limits.FACES:,} faces")
        return throw

    def __str__(self) -> str:
        return f"{self.dice}d{self.faces}{f'{self.modifier:+}' if self.modifier else ''}"


def dice_from(figures: Sequence[int], count: int, faces: int) -> list[int]:
    seeds = (f"{' '.join(map(str, figures))}/{number}" for number in range(1, count + 1))
    return [int(sha256(seed.encode()).hexdigest(), 16) % faces + 1 for seed in seeds]


class Thrown(Public):
    side: str
    throw: str
    purpose: str
    rolls: Sequence[int]
    figures: Sequence[int]
    dice: Sequence[int]
    total: int


def throws_from_figures(events: Iterable[Event]) -> list[Mapping[str, Json]]:
    """The facts of those that are not of d6."""
    throws = (event.facts for event in events if event.kind == Thrown.stored_as)
    return [
        {**facts, "rolls": [int(n) for n in facts["rolls"]], "dice": [*map(int, facts["dice"])]}
        for facts in throws
        if Throw.read(facts["throw"]).faces != 6 and facts["rolls"] and facts["purpose"]
    ]


class Throwing(DiceStep[PlayT], Generic[PlayT]):
    name = "throwing"
    side: str
    throw: str
    reason: str
    rolls: tuple[int, ...] = ()
    figures: tuple[int, ...] = ()
    sixes: tuple[int, ...] = ()
    """Their own dice."""

    def purpose(self) -> str:
        what = "" if Throw.read(self.throw).faces == 6 else "a figure for "
        return f"{what}{self.throw} for {self.reason}"

    def resolve(self, play: PlayT, roll: Roll) -> bool:
        throw, rolls = Throw.read(self.throw), (*self.rolls, roll.number)
        figures, sixes, is_d6 = (
            (*self.figures, roll.figure),
            (*self.sixes, roll.die),
            throw.faces == 6,
        )
        if len(rolls) < (throw.dice if is_d6 else FIGURES_IN_A_CUT):
            play.then(self.model_copy(update={"rolls": rolls, "figures": figures, "sixes": sixes}))
            return True
        dice = sixes if is_d6 else dice_from(figures, *throw[:2])
        total = sum(dice) + throw.modifier
        asked = {"side": self.side, "throw": self.throw, "purpose": self.reason}
        play.emit(Thrown(**asked, rolls=rolls, figures=figures, dice=dice, total=total))
        self.read_off(play, total)
        return True

    def read_off(self, play: PlayT, total: int) -> None:
        """For a throw on a table."""
