"""What needs nobody: the computer's letters, and practice dice."""

from collections.abc import Iterator
from datetime import date, datetime
from random import Random

from pbm.dice import practice
from pbm.dice.calendar import closing_time
from pbm.engine.autoplay import Computer
from pbm.engine.due import Due, letters_due
from pbm.errors import PbmError
from pbm.referee.referee import Referee


def play_on(referee: Referee, declared: datetime | None = None) -> Iterator[str]:
    """Until a person's letter or real dice are needed. It yields a sentence for each step.

    `declared` is the postmark that the referee has given to the people's letters.
    """
    computers = referee.log.register("computers")
    while not referee.log.withheld():
        draw, due = referee.status.draw_due, letters_due(referee.position)
        if isinstance(draw, int) and referee.log.founding.dice == "practice":
            rolls = referee.take_page(practice.invent_round(draw), "the practice dice")
            yield f"Practice dice: {' '.join('spent' if r.spent else str(r.die) for r in rolls)}."
        elif wanted := next((each for each in due if computers.get(each.side)), None):
            _write(referee, wanted, declared)
            yield f"The computer writes letter {wanted.letter} for {wanted.side} ({wanted.kind})."
        else:
            return


def _write(referee: Referee, wanted: Due, declared: datetime | None) -> None:
    letter = Computer(referee.game, referee.status.game, Random).write(referee.position, wanted)
    if declared and isinstance(last := referee.status.last_draw, date):
        declared = max(declared, closing_time(last))
    verdict = referee.take_letter("\n".join(letter.lines()).encode(), "the computer", declared)
    if verdict.refused:
        raise PbmError(
            f"the computer's letter {wanted.letter} is returned, which is a fault in pbm: "
            f"{verdict.faults[0].reason}; write it yourself, with `pbm draft --side {wanted.side}`"
        )
