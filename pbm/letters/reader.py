"""Reads a whole letter for one game."""

from dataclasses import dataclass
from typing import Any

from pbm.engine.game import Game
from pbm.engine.letter import Letter, Remark
from pbm.engine.position import Position
from pbm.errors import did_you_mean
from pbm.letters.body import Body
from pbm.letters.envelope import open_envelope
from pbm.letters.grammar import Names, fault
from pbm.letters.lines import find_letter


@dataclass(frozen=True)
class Reading:
    letter: Letter | None
    """All that could be read; None if it does not say who wrote it, and for what."""
    faults: list[Remark]


def read_letter(text: str, game: Game[Any], position: Position) -> Reading:
    """Raises PbmError if the text does not hold one whole letter."""
    envelope = open_envelope(find_letter(text))
    side, sides = envelope.values.get("side", "").casefold(), game.world.sides
    names = Names(game, position.seen_by(side))
    body = Body(game, names, envelope.body)
    faults = envelope.faults + body.faults
    if side and side not in sides:
        hint = did_you_mean(side, sides) or f"the sides are: {', '.join(sides)}"
        faults.append(fault(envelope.lines["side"], f"there is no side '{side}'", hint))
    if not envelope.is_addressed or side not in sides:
        return Reading(None, faults)
    letter = Letter(
        game=envelope.values["game"],
        side=side,
        number=int(envelope.values["letter"]),
        sections=body.sections,
        standing=body.standing,
        dice=envelope.values.get("dice"),
        envelope_lines=envelope.lines,
    )
    return Reading(letter, faults)
