"""A Message-ID that stands for game, side, letter and key, so that a reply needs no envelope.

Nothing is stored: the seal is worked out again. It is void once the side's key changes.
"""

import hmac
import re

from pbm.log.store import Log

_SEALED = re.compile(r"<pbm\.([0-9a-f]{16}\.\d{1,9}\.(\d{1,9})(\.p)?)\.([0-9a-f]{16})@")


def name_for(
    log: Log, side: str, token: str, entry: int, letter: int | None, *, is_private: bool
) -> str:
    """`letter` is the one that a reply would answer. With `entry`, more news gives a new name."""
    stem = f"{token}.{entry}.{letter or 0}{'.p' * is_private}"
    return f"{stem}.{_seal(log, side, stem)}"


def is_ours(message_id: str) -> bool:
    """By its form alone."""
    return bool(_SEALED.match(message_id))


def held_a_private_note(message_id: str) -> bool:
    return bool((found := _SEALED.match(message_id)) and found[3])


def letter_in(log: Log, side: str, message_id: str) -> int | None:
    """0 if no letter was due. None unless it was sent to this side, under its present key."""
    found = _SEALED.match(message_id)
    is_his = found and hmac.compare_digest(found[4], _seal(log, side, found[1]))
    return int(found[2]) if found and is_his else None


def _seal(log: Log, side: str, stem: str) -> str:
    # With the game's secret, or whoever saw a Message-ID could search for the key.
    secret = f"pbm-reply-1:{log.secret}:{side}:{log.register('keys')[side]}"
    return hmac.new(secret.encode(), stem.encode(), "sha256").hexdigest()[:16]
