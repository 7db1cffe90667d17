"""What the referee looks for in a letter of an open game, all of which may go to the others."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pbm import limits
from pbm.engine.game import Game
from pbm.engine.letter import Letter, Remark
from pbm.engine.open_game import OpenGame
from pbm.errors import PbmError
from pbm.files.text import decode
from pbm.letters.lines import fault
from pbm.letters.prose import as_prose, holds_a_secret
from pbm.letters.written import Written
from pbm.log.store import Log
from pbm.referee import stored_letters
from pbm.referee.verdict import Verdict

_LAST_LETTER = """
    SELECT max(entry) FROM letters
    WHERE entry > (SELECT coalesce(max(entry), 0) FROM acts WHERE kind = 'rewind')
"""


def as_written_for(game: Game[Any], log: Log, letter: Written) -> Written:
    """Raises PbmError if it cannot be read at all."""
    if not isinstance(game, OpenGame):
        return letter
    letter = fit_to_pass_on(as_prose(letter, game), log.register("keys").values())
    faults = [
        fault(0, f"{name} holds orders, and would go to all as it is", "put them in the letter")
        for name, content in letter.files.items()
        if _holds_orders(content, game)
    ]
    return replace(letter, faults=[*letter.faults, *faults])


def _holds_orders(content: bytes, game: OpenGame[Any]) -> bool:
    """Only a text can be read. One that is longer than any letter is searched for secrets alone."""
    try:
        text = decode(content, "it")
    except PbmError:
        return False
    lines = text.split("\n") if len(text) <= limits.PROSE_CHARACTERS else ()
    return holds_a_secret(text) or any(map(game.is_order, lines))


def refusal(log: Log, game: OpenGame[Any], verdict: Verdict, letter: Letter) -> Verdict | None:
    if not verdict.faults and _is_repeat(log, game, letter):
        again = "it is the same as your last letter; if you mean it again, change a word"
        return Verdict("seen", [Remark("note", 0, again)], letter, verdict.text)
    if (status := log.status()).finished:
        return replace(verdict, remarks=[fault(0, status.waiting_for)], is_too_late=True)
    return None


def _is_repeat(log: Log, game: OpenGame[Any], letter: Letter) -> bool:
    """It has no number to tell by. A side that owes a letter can always pass."""
    (entry,), status = log.db.execute(_LAST_LETTER).fetchone(), log.status()
    if not entry or (
        not letter.sections[0].orders and any(due["side"] == letter.side for due in status.due)
    ):
        return False
    last = stored_letters.letter_in(log.entry(entry), game, status.game)
    return bool(last and stored_letters.is_same(letter, last))


def fit_to_pass_on(letter: Written, keys: Iterable[str]) -> Written:
    """With a fault for each place that has a key, and for files beyond the limits."""
    faults, files = [], letter.files
    for key in keys:
        lines = (line.line for line in letter.prose or () if key in line.text.casefold())
        faults += [fault(n, "this line has a key in it", "take that out") for n in lines]
        names = (name for name, content in files.items() if key.encode() in content)
        faults += [fault(0, f"{name} has a key in it", "leave that file out") for name in names]
    if files and letter.requests.notes:
        message = "files go to every side, even with a private note"
        faults.append(fault(0, message, "send them in a letter without one"))
    if len(files) > limits.ATTACHMENTS or sum(map(len, files.values())) > limits.ATTACHED_BYTES:
        most = f"{limits.ATTACHMENTS} files, of {limits.ATTACHED_BYTES:,} bytes in all"
        faults.append(fault(0, f"a letter takes at most {most}", "send the rest with another"))
    return replace(letter, faults=[*letter.faults, *faults])
