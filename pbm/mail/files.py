"""A letter or a message that is saved as a file, for `pbm read`, `check` and `adjudicate`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbm import limits
from pbm.engine.game import Game
from pbm.engine.letter import Remark
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import decode, read_bytes
from pbm.letters.written import Written
from pbm.mail import own_text
from pbm.mail.saved import is_message
from pbm.referee.postmarks import Arrival
from pbm.referee.referee import Referee
from pbm.referee.verdict import Verdict

if TYPE_CHECKING:
    from pbm.mail.incoming import Incoming


def read_saved(path: Path, game: Game[Any] | None = None) -> bytes:
    """A message may be larger than a letter, for a photo that only an open game keeps."""
    data = read_bytes(path, limits.MESSAGE_BYTES)
    if is_message(data, path.name):
        from pbm.mail.incoming.parts import slimmed

        return data if game and game.world.is_open else slimmed(data)
    if len(data) > limits.LETTER_BYTES:
        raise PbmError(
            f"{path} is larger than {limits.LETTER_BYTES:,} bytes; check that it is the right file"
        )
    return data


def read_attachments(referee: Referee, paths: Sequence[Path]) -> dict[str, bytes]:
    if not paths:
        return {}
    from pbm.mail.incoming.attachments import named

    if not referee.game.world.is_open:
        raise WrongCallError("only an open game passes files on; leave out --attach")
    return named((path.name, read_bytes(path, limits.ATTACHED_BYTES)) for path in paths)


def letter_in(data: bytes, name: str) -> tuple[Written, "Incoming | None"]:
    """With the message that holds it, if the file is one. Raises PbmError if there is none."""
    if not is_message(data, name):
        return own_text.of_file(decode(data, name)).only_letter(), None
    from pbm.mail.incoming import read_message  # a plain letter does without it

    incoming = read_message(data)
    if incoming.automatic:
        raise PbmError(f"this is automatic mail, and is not read: it is {incoming.automatic}")
    return incoming.own.only_letter(), incoming


def judge_file(
    referee: Referee,
    data: bytes,
    name: str,
    postmark: datetime | None,
    *,
    commit: bool = True,
    files: Mapping[str, bytes] | None = None,
) -> Verdict:
    """A message's postmark is its topmost `Received` line."""
    arrival, now = None, referee.clock()
    try:
        letter, incoming = letter_in(data, name)
        letter = replace(letter, files=files) if files else letter
        if incoming:
            from pbm.mail.incoming.attachments import attachments_of
            from pbm.mail.incoming.parts import slimmed

            _check_sender(referee, incoming.sender, letter)
            if referee.game.world.is_open:
                letter = replace(letter, files={**attachments_of(data), **letter.files})
                data = slimmed(data)
            arrival = Arrival(min(incoming.received or now, now), data, {"from": incoming.sender})
    except PbmError as error:
        return Verdict("returned", [Remark("fault", 0, str(error))])
    judge = referee.take_letter if commit else referee.check
    return judge(data, name, postmark, arrival=arrival, found=letter)


def _check_sender(referee: Referee, sender: str, letter: Written) -> None:
    from pbm.mail.keys import addresses_of, has_key

    side = letter.envelope.side
    if side not in referee.log.register("players"):
        return
    if sender not in addresses_of(referee, side):
        raise PbmError(f"it is from {sender or 'nobody'}, who does not play {side}")
    if not has_key(referee.log.register("keys"), side, letter.envelope.key):
        raise PbmError(f"it lacks {side}'s key; copy the `key` line from the form")
