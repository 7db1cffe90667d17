"""Finds the game and the side that a message is from."""

from collections.abc import Sequence
from datetime import datetime

from pbm.mail.desk import Message
from pbm.mail.games import Game
from pbm.mail.incoming import read_message
from pbm.mail.requests import bare_request, read_request
from pbm.referee import addressing


def opened(raw: bytes, time: datetime) -> Message:
    incoming = read_message(raw)
    request = read_request(incoming.letter) if incoming.letter else None
    if request is None and not incoming.fault:
        request = bare_request(incoming.text)
    return Message(raw, time, incoming, request)


def named(message: Message, games: Sequence[Game]) -> list[Game]:
    name = message.request.game if message.request else ""
    return [game for game in games if name and addressing.is_named(name, game.name)]


def seat_for(message: Message, games: Sequence[Game]) -> tuple[Game, str] | None:
    """The sender's game: the one in his letter, else in the subject, else one still going.

    Of two sides that he plays there, it is the one that he names, else one that owes a letter.
    """
    sender, subject = message.incoming.sender, message.incoming.subject.casefold()
    own, meant = [game for game in games if game.sides_of(sender)], named(message, games)

    def fit(game: Game) -> tuple[bool, int, bool]:
        in_subject = len(game.name) if game.name.casefold() in subject else 0
        return game in meant, in_subject, not game.glance.finished

    if not own:
        return None
    game = max(own, key=fit)
    sides, claimed = game.sides_of(sender), message.request.side if message.request else ""
    owing = [side for side in game.glance.owing if side in sides]
    return game, claimed if claimed in sides else (owing or sides)[0]
