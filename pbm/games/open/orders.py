"""The orders of an open game. `syntax` is for the crib: `reading` has the patterns."""

from typing import Literal

from pbm.engine.open_game import Attachment
from pbm.engine.orders import Order


class _Spelt(Order):
    @classmethod
    def usage(cls) -> str:
        return cls.syntax


class Say(_Spelt):
    """Any other line goes to the others as you typed it. So does one that starts with a quotation
    mark, whatever it looks like."""

    order: Literal["say"] = "say"
    syntax, example = "YOUR OWN WORDS", "15 Panzer moves to El Adem."
    words: str

    def text(self) -> str:
        return self.words

    def lines(self) -> list[str]:
        return self.words.split("\n")


class Roll(_Spelt):
    """Roll any dice, such as d10 or 3d6-1. With `on`, the total is looked up in a table."""

    order: Literal["roll"] = "roll"
    syntax = "roll DICE [on TABLE [column NAME]] for TEXT"
    example = "roll 2d6+1 for the attack on Tobruk"
    throw: str
    purpose: str
    table: str = ""
    column: str = ""

    def text(self) -> str:
        table, column = self.table and f" on {self.table}", self.column and f" column {self.column}"
        return f"roll {self.throw}{table}{column} for {self.purpose}"


class Draw(_Spelt):
    """Draw in the open from a list, as from a cup. A line that ends in a comma goes on."""

    order: Literal["draw"] = "draw"
    syntax, example = "draw NUMBER of A, B, C", "draw 2 of Rommel, Bach, 3x Dummy"
    count: int
    items: tuple[str, ...]

    def text(self) -> str:
        return f"draw {self.count} of {', '.join(self.items)}"


class Seal(_Spelt):
    """Commit to a text that only you see. It runs to the next `seal` or to `end`, so put it
    last."""

    order: Literal["seal"] = "seal"
    syntax, example = "seal NAME: TEXT", "seal minefield: 1407 and 1408"
    label: str
    words: str

    def text(self) -> str:
        return f"seal {self.label}: {self.words}"

    def lines(self) -> list[str]:
        return self.text().split("\n")


class Reveal(_Spelt):
    """Show everyone a text that you sealed, with proof that it is unchanged."""

    order: Literal["reveal"] = "reveal"
    syntax, example = "reveal NAME", "reveal minefield"
    label: str

    def text(self) -> str:
        return f"reveal {self.label}"


class Sealed(_Spelt):
    """Keep this whole letter secret until every side has sent a sealed one."""

    order: Literal["sealed"] = "sealed"
    syntax = example = "sealed"


class Deck(_Spelt):
    """Make a deck. It is shuffled in secret with the next dice."""

    order: Literal["deck"] = "deck"
    syntax, example = "deck NAME: A, B, C", "deck events: 1..40, 2x Sandstorm"
    deck: str
    cards: tuple[str, ...]

    def text(self) -> str:
        return f"deck {self.deck}: {', '.join(self.cards)}"


class Deal(_Spelt):
    """Deal in secret: to yourself, to a side or to `each`. `face up` shows the cards to all, and
    discards them."""

    order: Literal["deal"] = "deal"
    syntax, example = "deal NUMBER from DECK [to SIDE]", "deal 5 from events to each"
    count: int
    deck: str
    to: str = ""

    def text(self) -> str:
        return f"deal {self.count} from {self.deck} {TO.get(self.to, f'to {self.to}')}".rstrip()


EACH, FACE_UP = "each", "face up"
TO = {"": "", FACE_UP: FACE_UP}


class PlayCard(_Spelt):
    """Show a card from your hand, and discard it."""

    order: Literal["play"] = "play"
    syntax, example = "play CARD [from DECK]", "play Sandstorm"
    card: str

    def text(self) -> str:
        return f"play {self.card}"


class Shuffle(_Spelt):
    """Shuffle the discards back into a deck, with the next dice."""

    order: Literal["shuffle"] = "shuffle"
    syntax, example = "shuffle DECK", "shuffle events"
    deck: str

    def text(self) -> str:
        return f"shuffle {self.deck}"


class Move(_Spelt):
    """Put any counters in a hex, a town or `off-map`. No rule is checked."""

    order: Literal["move"] = "move"
    syntax, example = "move COUNTER... to HEX", "move GE-15 GE-21 to 1407"
    units: tuple[str, ...]
    place: str

    def text(self) -> str:
        return f"move {' '.join(self.units)} to {self.place}"


class Remove(_Spelt):
    """Eliminate counters. `move` brings one back."""

    order: Literal["remove"] = "remove"
    syntax, example = "remove COUNTER...", "remove GE-15"
    units: tuple[str, ...]

    def text(self) -> str:
        return f"remove {' '.join(self.units)}"


class Flip(_Spelt):
    """Turn counters over."""

    order: Literal["flip"] = "flip"
    syntax, example = "flip COUNTER...", "flip GE-15"
    units: tuple[str, ...]

    def text(self) -> str:
        return f"flip {' '.join(self.units)}"


class Turn(_Spelt):
    """Say whose turn it is, which starts that clock; or `nobody`. A letter that is only `pass`
    hands your turn to the next side."""

    order: Literal["turn"] = "turn"
    syntax, example = "turn SIDE...", "turn allies"
    sides: tuple[str, ...]

    def text(self) -> str:
        return f"turn {' '.join(self.sides) or NOBODY}"


class Result(_Spelt):
    """Name the result, or `result draw`. The game ends once every side has named the same. Yours
    stands until dice are asked for."""

    order: Literal["result"] = "result"
    syntax, example = "result SIDE... wins", "result axis wins"
    winners: tuple[str, ...]

    def text(self) -> str:
        won = "win" if self.winners[1:] else "wins"
        return f"result {' and '.join(self.winners)} {won}" if self.winners else "result draw"


AS_WORDS = 'if these are only words, start the line with a quotation mark (")'
NOBODY = "nobody"
WITH_COUNTERS = Move, Remove, Flip
ORDERS = (
    *(Say, Roll, Draw, Turn, *WITH_COUNTERS, Seal, Reveal, Sealed),
    *(Deck, Deal, PlayCard, Shuffle, Result, Attachment),
)
