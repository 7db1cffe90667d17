"""The keys that show a mailed letter to be a side's own, and what is done when one is seen."""

from hmac import compare_digest

from pbm.log.entries import REFEREE
from pbm.mail import links, message_ids
from pbm.mail.games import plain_form
from pbm.mail.incoming import Incoming
from pbm.referee import players
from pbm.referee.referee import Referee


def has_key(keys: dict[str, str], side: str, offered: str) -> bool:
    return side in keys and compare_digest(keys[side].encode(), offered.encode(errors="replace"))


def addresses_of(referee: Referee, side: str) -> set[str]:
    """Those from which it may write, in lower case."""
    own = (referee.log.register(name).get(side) for name in ("players", "seconds"))
    return {address.casefold() for address in own if address}


def change_those_seen(referee: Referee, writer: str, incoming: Incoming) -> list[str]:
    """Change each key in a message that another player sent or was sent.

    Returns the sides that have seen the writer's own.
    """
    keys, text = referee.log.register("keys"), "\n".join(incoming.texts).casefold()
    people = {side: set(map(plain_form, addresses_of(referee, side))) for side in keys}
    exact = {side: addresses_of(referee, side) for side in keys}
    readers = {incoming.sender, *incoming.recipients}
    seen_by: dict[str, list[str]] = {}

    def is_quoted(side: str) -> bool:
        """A Message-ID of the side's own is as good as its key."""
        found = (message_ids.letter_in(referee.log, side, one) for one in incoming.references)
        return any(letter is not None for letter in found)

    for side in (
        side
        for side, key in keys.items()
        if (key in text or links.token_for(referee.log, side) in text or is_quoted(side))
        and exact[side]
    ):
        others = readers - exact[side]
        # Two players may have two +tags of one mailbox, so the exact address counts first.
        loosely = set(map(plain_form, others)) - people[side]
        seen_by[side] = [s for s in keys if others & exact[s] or loosely & people[s]]
        if seen_by[side] and not referee.status.finished:
            secret = {REFEREE: {"keys": {side: players.new_key()}}}
            details = {"side": side, "leaked": True}
            referee.record("key", "another player has seen the old one", details, secret)
    return [] if referee.status.finished else seen_by.get(writer, [])
