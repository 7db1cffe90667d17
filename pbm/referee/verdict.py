"""What the referee says about one letter."""

from dataclasses import dataclass, field
from typing import Literal

from pbm import limits
from pbm.dice.draws import Draw
from pbm.engine.letter import Letter, Remark
from pbm.letters.lines import words_in
from pbm.log.status import Status

Outcome = Literal["good", "accepted", "seen", "early", "returned"]
"""`good` comes from a check; `early` means that the game has not yet asked for that number."""


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    remarks: list[Remark] = field(default_factory=list)
    letter: Letter | None = None
    """As much as was understood."""
    text: str = ""
    """What the remarks' line numbers refer to."""
    kind: str = ""
    dice_day: Draw | None = None
    """Once the letter is accepted, it is set only if the game is waiting for a roll."""
    receipt: str = ""
    """Signed, once the letter is accepted. It holds no secret, and is for every player."""
    is_too_late: bool = False
    """No mending would get it accepted."""
    span: range | None = None
    """The lines of `text` that are the letter, if that is known."""

    @property
    def lines(self) -> list[tuple[int, str]]:
        """The letter as it arrived, with the numbers of its lines."""
        numbered = enumerate(self.text.rstrip().split("\n"), start=1)
        return [(number, line) for number, line in numbered if not self.span or number in self.span]

    @property
    def refused(self) -> bool:
        return self.outcome in ("early", "returned")

    @property
    def faults(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.level == "fault"]


def in_order(remarks: list[Remark]) -> list[Remark]:
    """By line, with what concerns the whole letter last. Only the first faults are listed."""
    ordered = sorted(dict.fromkeys(remarks), key=lambda remark: (not remark.line, remark.line))
    beyond = [remark for remark in ordered if remark.level == "fault"][limits.FAULTS :]
    if len(beyond) < 2:
        return ordered
    message = f"after {limits.FAULTS} faults, the rest are not listed"
    last, unlisted = Remark("fault", beyond[0].line, message, "", "mend those above"), set(beyond)
    return [*(remark for remark in ordered if remark not in unlisted), last]


def is_named(name: str, game: str) -> bool:
    return words_in(name.casefold()) == words_in(game.casefold())


def is_for(letter: Letter, game: str) -> bool:
    return is_named(letter.game, game)


def wrong_game(letter: Letter, game: str) -> Remark:
    message = f"this letter is for game {letter.game}, and this game is {game}"
    # A Windows code page turns another script into accents, or into question marks.
    way_out = "check the name" if game.isascii() else "check the name, and save the letter as UTF-8"
    return Remark("fault", letter.envelope_lines.get("game", 0), message, "", way_out)


def not_due(letter: Letter, status: Status) -> Remark:
    message = f"letter {letter.number} from {letter.side} is not due"
    return Remark("fault", _number_line(letter), message, "", status.waiting_for)


def already_final(letter: Letter, status: Status) -> Remark:
    message = f"a different letter {letter.number} has been accepted, and that is final"
    return Remark("fault", _number_line(letter), message, "", status.waiting_for)


def needs_replace(letter: Letter) -> Remark:
    message = f"a different letter {letter.number} has been accepted, and is still sealed"
    way_out = "to put this one in its place, add a line `replace`"
    return Remark("fault", _number_line(letter), message, "", way_out)


def _number_line(letter: Letter) -> int:
    return letter.envelope_lines.get("letter", 0)
