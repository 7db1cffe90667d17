"""Finds the game and the side that each waiting message is from."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pbm.errors import PbmError
from pbm.mail import copies, message_ids
from pbm.mail.bounces import Bounce
from pbm.mail.desk import Message
from pbm.mail.games import ServedGame
from pbm.mail.incoming import read_message
from pbm.mail.keys import has_key
from pbm.mail.state import State
from pbm.mail.trouble import Troubles, worded
from pbm.referee.outbox import Parcel
from pbm.referee.verdict import is_named


class Sorted(NamedTuple):
    number: int
    time: datetime
    side: str
    bounced: Parcel | None = None
    """For a bounce, what it is of."""


class Sorter:
    def __init__(
        self, served: list[ServedGame], address: str, say: Callable[[str], None], troubles: Troubles
    ) -> None:
        self._served, self._address, self._say, self._troubles = served, address, say, troubles

    def sort(self, state: State, *, keeps_copies: bool) -> dict[Path, list[Sorted]]:
        """The messages for each game, in order of arrival. The rest are settled, or kept."""
        messages_of, done = defaultdict[Path, list[Sorted]](list), []
        for number, time, raw in state.pending():
            if copies.tag_in(raw):
                done += [] if keeps_copies else [number]
                continue
            try:
                message = opened(raw, time)
            except Exception as error:  # one bad message must hold up no other
                self._troubles.tell(
                    f"the message of {time.isoformat()} cannot be read: {worded(error)}"
                )
                done.append(number)
                continue
            if message.incoming.is_bounce and (found := self._bounced(raw)):
                messages_of[found[0].path].append(Sorted(number, time, found[1].side, found[1]))
                continue
            if self._may_be_for_a_broken_game(message):
                continue
            seat = self._seat_for(message)
            if seat is None or self._is_answered(message, seat[0]):
                done.append(number)
            else:
                messages_of[seat[0].path].append(Sorted(number, time, seat[1]))
        state.settle(*done)
        return messages_of

    def _bounced(self, raw: bytes) -> tuple[ServedGame, Parcel] | None:
        bounce = Bounce.read(raw)

        def is_named(game: ServedGame) -> bool:
            return any(own.casefold() in bounce.text for own in game.glance.players.values())

        for game in sorted(self._served, key=is_named, reverse=True):
            with self._troubles.guarding(game.path):
                if parcel := game.parcel_of(bounce):
                    return game, parcel
        return None

    def _by_key(
        self, message: Message, meant: Sequence[ServedGame]
    ) -> tuple[ServedGame, str] | None:
        """For a sender who does not play in the game that he names."""
        envelope = message.envelope
        for game in (game for game in meant if envelope.side in game.glance.players):
            with self._troubles.guarding(game.path):
                if has_key(game.keys(), envelope.side, envelope.key):
                    return game, envelope.side
        return None

    def _by_reply(self, message: Message) -> tuple[ServedGame, str] | None:
        """For a message that names no game."""
        incoming = message.incoming
        if message.envelope.game or not message_ids.is_ours(incoming.in_reply_to):
            return None
        for game in self._served:
            if (
                game.sides_of(incoming.sender)
                or game.name.casefold() in incoming.subject.casefold()
            ):
                with self._troubles.guarding(game.path):
                    if side := game.side_sent(incoming.in_reply_to):
                        return game, side
        return None

    def _is_answered(self, message: Message, seat: ServedGame) -> bool:
        """When the mailbox is read again, one that names no game may be sorted to another."""
        own = [game for game in self._served if game.sides_of(message.incoming.sender)]
        for game in [seat] if named(message, [seat]) else own:
            if game.path not in self._troubles.broken:
                with self._troubles.guarding(game.path):
                    if game.has_answered(message.digest):
                        return True
        return False

    def _may_be_for_a_broken_game(self, message: Message) -> bool:
        """A game whose log cannot be read does not even show its name."""
        is_unreadable = bool(self._troubles.broken - {game.path for game in self._served})
        if not message.envelope.game and message_ids.is_ours(message.incoming.in_reply_to):
            return is_unreadable and not self._by_reply(message)
        return is_unreadable and bool(message.envelope.game) and not named(message, self._served)

    def _seat_for(self, message: Message) -> tuple[ServedGame, str] | None:
        """None for a message that gets no answer."""
        incoming = message.incoming
        if incoming.sender == self._address.casefold():
            return None
        if incoming.automatic and not (incoming.own.opens_with_letter and message.envelope.key):
            self._say(f"Not answered, from {incoming.sender or 'nobody'}: {incoming.automatic}")
            return None
        if seat := self._by_reply(message):
            return seat
        seat, meant = seat_for(message, self._served), named(message, self._served)
        if not (seat and seat[0] in meant):
            seat = (
                self._by_key(message, meant) or seat or seat_for(message, self._served, near=True)
            )
        if len([game for game in meant if game.sides_of(incoming.sender)]) > 1:
            self._troubles.hold_up(
                meant[0].path, PbmError(f"{meant[1].path.name} holds a game of its name too")
            )
            self._troubles.broken.update(game.path for game in meant)
        if seat is None and meant:
            self._troubles.tell(
                f"{meant[0].name}: a letter from {incoming.sender}, who is no player, is ignored"
            )
        elif seat is None:
            self._say(f"Not answered, from {incoming.sender or 'nobody'}: he is no player")
        return seat


def opened(raw: bytes, time: datetime) -> Message:
    return Message(raw, time, read_message(raw))


def named(message: Message, games: Sequence[ServedGame]) -> list[ServedGame]:
    name = message.envelope.game
    return [game for game in games if name and is_named(name, game.name)]


def seat_for(
    message: Message, games: Sequence[ServedGame], *, near: bool = False
) -> tuple[ServedGame, str] | None:
    """The sender's game: the one in his letter, else in the subject, else one still going.

    Of two sides that he plays there, it is the one that he names, else one that owes a letter.
    """
    sender, subject = message.incoming.sender, message.incoming.subject.casefold()
    sides_of = ServedGame.sides_near if near else ServedGame.sides_of
    own, meant = [game for game in games if sides_of(game, sender)], named(message, games)

    def fit(game: ServedGame) -> tuple[bool, int, bool]:
        in_subject = len(game.name) if game.name.casefold() in subject else 0
        return game in meant, in_subject, not game.glance.finished

    if not own:
        return None
    game = max(own, key=fit)
    sides, claimed = sides_of(game, sender), message.envelope.side
    owing = [side for side in game.glance.owing if side in sides]
    return game, claimed if claimed in sides else (owing or sides)[0]
