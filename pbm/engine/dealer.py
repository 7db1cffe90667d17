"""Secret draws. They mix the referee's secret, fixed at creation, with the figures of a later page.

He cannot choose them, since he did not know the page. The players cannot compute them, since they
do not know the secret. docs/archivist/formats.md gives the sums.
"""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Self

from pbm.engine import events
from pbm.engine.event_kinds import CutMade, SecretCommitted, SecretRevealed
from pbm.engine.play import Play
from pbm.engine.steps import DiceStep, Roll

DEALER = "dealer"
"""The owner of what no side may know until the game is over."""

FIGURES_IN_A_CUT = 6
"""A stock's figure is one of 900, so six are worth 58 bits."""

_SECRET, _CUT = "secret", "cut"


@dataclass(frozen=True)
class Seal:
    commitment: str
    secret: str | None = None
    """None in a copy that lacks the dealer's part."""

    @classmethod
    def of(cls, secret: str) -> Self:
        return cls(sha256(secret.encode()).hexdigest(), secret)


def commit(play: Play, seal: Seal) -> None:
    play.emit(SecretCommitted(commitment=seal.commitment))
    play.change_in_secret(DEALER, events.secret(DEALER, _SECRET, seal.secret))


def reveal(play: Play) -> None:
    if secret := play.secret(DEALER, _SECRET):
        play.emit(SecretRevealed(secret=secret))


def salt(play: Play, label: str) -> str:
    """What no player can guess, and the audit can work out again."""
    key = play.secret(DEALER, _SECRET) or ""
    return hmac.digest(key.encode(), label.encode(), "sha256").hex()[:32]


def is_present(play: Play) -> bool:
    """False on a side's view, where nothing can be dealt or turned over."""
    return play.secret(DEALER, _SECRET) is not None


class Cut(DiceStep[Play]):
    """Takes the figures from which draws are made until the next cut."""

    name = "cut"
    figures: tuple[int, ...] = ()
    rolls: tuple[int, ...] = ()
    """Their numbers, in which a void page leaves a gap."""

    def purpose(self) -> str:
        return f"figure {len(self.figures) + 1} of {FIGURES_IN_A_CUT} for the draws"

    def resolve(self, play: Play, roll: Roll) -> bool:
        figures, rolls = (*self.figures, roll.figure), (*self.rolls, roll.number)
        if len(figures) < FIGURES_IN_A_CUT:
            play.then(Cut(figures=figures, rolls=rolls))
        else:
            play.emit(CutMade(figures=figures, rolls=rolls), "", [events.track(_CUT, figures)])
        return True


def shuffled(play: Play, label: str, items: Iterable[str], *, secretly: bool) -> list[str]:
    """The same label gives the same order until the next cut. Anyone can redo an open draw."""
    key = play.secret(DEALER, _SECRET) if secretly else ""
    cut = " ".join(map(str, play.position.tracks.get(_CUT, ())))

    def lot(numbered: tuple[int, str]) -> bytes:
        return hmac.digest(key.encode(), f"{cut}/{label}/{numbered[0]}".encode(), "sha256")

    return [item for _, item in sorted(enumerate(sorted(items)), key=lot)]
