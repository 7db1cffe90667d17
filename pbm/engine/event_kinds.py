"""The kinds of event that every game has. templates/events.j2 words them."""

from collections.abc import Mapping, Sequence

from pbm.engine.events import Private, Public, PublicOrPrivate


class LetterDue(Public):
    side: str
    letter: int
    phase: str


class LetterTaken(Public):
    side: str
    letter: int
    phase: str
    sealed: bool


class LetterReplaced(Public):
    side: str
    letter: int


class LetterSkipped(PublicOrPrivate):
    side: str
    phase: str
    reason: str | None


class OrdersHeld(Private):
    side: str
    phase: str


class OrdersReleased(Private):
    pass


class OrdersOpened(PublicOrPrivate):
    side: str
    phase: str
    orders: Sequence[str]


class OrderLapsed(PublicOrPrivate):
    side: str
    order: str
    why: str


class StandingFiled(Private):
    side: str
    orders: Sequence[str]


class Question(PublicOrPrivate):
    side: str
    choice: str
    about: Mapping[str, object]
    answers: Sequence[Sequence[str]]
    more: bool


class Decided(PublicOrPrivate):
    side: str
    choice: str
    by: str


class SecretCommitted(Public):
    commitment: str


class SecretRevealed(Public):
    secret: str


class CutMade(Public, stored_as="cut"):
    figures: Sequence[int]
    rolls: Sequence[int]


class DiceDeferred(Public):
    draw: str | int


class Verdict(Public):
    grounds: Mapping[str, object]
    winner: str | None
    winners: Sequence[str] = ()


class DrawOffered(Public):
    side: str


class DrawAgreed(Public):
    pass


class Conceded(Public):
    side: str
    winner: str | None
    winners: Sequence[str] = ()
