"""Reads a letter's orders by one game's grammar."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pbm.engine.game import Game
from pbm.engine.letter import Letter, Remark, Section
from pbm.engine.open_game import Attachment, OpenGame
from pbm.engine.position import Position
from pbm.errors import did_you_mean
from pbm.letters import json_form
from pbm.letters.body import Body
from pbm.letters.envelope import Envelope
from pbm.letters.grammar import Names
from pbm.letters.line_breaks import doubt_about
from pbm.letters.lines import fault, words_in
from pbm.letters.prose import as_prose
from pbm.letters.requests import ABOUT_THE_LETTER
from pbm.letters.written import Written, find_letter


@dataclass(frozen=True)
class Reading:
    letter: Letter | None
    """All that could be read; None if it does not say who wrote it, and for what."""
    faults: list[Remark]
    text: str = field(default="", compare=False)
    """What the line numbers refer to."""
    notes: list[Remark] = field(default_factory=list, compare=False)
    """The full form of each order that was not written so."""


def read_letter(source: str | Written, game: Game[Any], position: Position) -> Reading:
    """Standing orders on their own need no number. Raises PbmError if there is no whole letter."""
    written = find_letter(source) if isinstance(source, str) else source
    if isinstance(game, OpenGame):
        return _read_prose(as_prose(written, game), game, position)
    if written.is_json:
        written = find_letter(json_form.as_text(written.text, game))
    envelope, sides = written.envelope, game.world.sides
    names = Names(game, position.seen_by(envelope.side), envelope.side)
    body = Body(game, names, written.orders, written.source.pushed)
    needed = ("game", "side") if written.is_filing else ("game", "side", "letter")
    faults = [*written.faults, *envelope.lacking(*needed), *_not_for_a_referee(written)]
    faults += _tails_in_doubt(written, names, body)
    if written.orders or not written.faults:  # a line in doubt may be its only order
        faults += body.faults
    faults += _unknown_side(envelope, sides)
    if envelope.side not in sides or any(name not in envelope.values for name in needed):
        return Reading(None, faults, written.text)
    letter = Letter(
        game=envelope.game,
        side=envelope.side,
        number=envelope.number,
        sections=body.sections,
        standing=body.standing,
        dice=envelope.values.get("dice"),
        envelope_lines=envelope.lines,
    )
    return Reading(letter, faults, written.text, body.notes)


def _read_prose(written: Written, game: OpenGame[Any], position: Position) -> Reading:
    """It takes the number that is next, whatever it says."""
    envelope, lines = written.envelope, written.prose or []
    faults = [*written.faults, *envelope.lacking("game", "side"), *_not_for_a_referee(written)]
    faults += _unknown_side(envelope, game.world.sides)
    if envelope.side not in game.world.sides or not envelope.game:
        return Reading(None, faults, written.text)
    words = [word.casefold() for line in lines for word in words_in(line.text.replace("#", "-"))]
    orders, unread = game.read(
        position.seen_by(envelope.side), envelope.side, [] if words == ["pass"] else lines
    )
    orders += (Attachment.of(name, content) for name, content in written.files.items())
    if not (written.has_orders or faults):
        faults.append(fault(0, "the letter is empty", "write your move above `end`"))
    number, dice = game.due_for(position, envelope.side).letter, envelope.values.get("dice")
    sections = [Section(None, 0, orders)]
    letter = Letter(envelope.game, envelope.side, number, sections, [], dice, envelope.lines)
    return Reading(letter, [*faults, *unread], written.text)


def _unknown_side(envelope: Envelope, sides: Sequence[str]) -> list[Remark]:
    if not envelope.side or envelope.side in sides:
        return []
    hint = did_you_mean(envelope.side, sides) or f"the sides are: {', '.join(sides)}"
    return [fault(envelope.lines["side"], f"there is no side '{envelope.side}'", hint)]


def _not_for_a_referee(written: Written) -> list[Remark]:
    return [
        fault(line, f"only `pbm mail` can meet a `{word}` line", "leave it out")
        for word, line in written.requests.asks.items()
        if word not in ABOUT_THE_LETTER
    ]


def _tails_in_doubt(written: Written, names: Names, body: Body) -> list[Remark]:
    """Only the game knows that a word such as `Reserve` can go on with the order above."""
    tails = written.source.comments
    fitting = {line[0].line for line in body.may_go_on(tails)}
    return [
        doubt_about(line[0].line, [word.text for word in line])
        for line in tails
        if line[0].line in fitting or (names.is_known(names.made_whole(line)[0]) and len(line) <= 3)
    ]
