"""Decks. The counts change as a letter is taken; the cards follow in steps, after any shuffle.

So no fault, and no check, can hang on a card that its writer has not been dealt.
"""

from collections.abc import Sequence

from pbm import limits
from pbm.engine import dealer, events
from pbm.engine.dealer import DEALER
from pbm.engine.events import Private, Public
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action
from pbm.games.open.orders import AS_WORDS, EACH, FACE_UP, Deal, Deck, PlayCard, Shuffle
from pbm.games.open.table import Pile, Table


class DeckMade(Public):
    side: str
    deck: str
    cards: Sequence[str]


class DeckShuffled(Public):
    deck: str
    added: int


class CardsDealt(Public):
    side: str
    deck: str
    to: str
    count: int


class CardsReceived(Private):
    deck: str
    cards: Sequence[str]


class CardsTurned(Public):
    side: str
    deck: str
    cards: Sequence[str]


class CardPlayed(Public):
    side: str
    deck: str
    card: str


def _counting(table: Table, deck: str, pile: Pile) -> events.Change:
    return events.track("decks", {**table.decks, deck: pile})


def _pile(table: Table, deck: str) -> Pile:
    if deck not in table.decks:
        way_out = f"there are: {', '.join(table.decks)}" if table.decks else "`deck` makes one"
        raise IllegalOrderError("", f"there is no deck '{deck}'", f"{way_out}; {AS_WORDS}")
    return table.decks[deck]


def _discarding(table: Table, deck: str, cards: Sequence[str]) -> Pile:
    pile = table.decks[deck]
    return {**pile, "discards": [*pile["discards"], *cards]}


def _stock(table: Table, deck: str) -> list[str]:
    return list(table.secret(DEALER, f"deck:{deck}") or [])


def _restock(table: Table, deck: str, cards: Sequence[str]) -> None:
    table.change_in_secret(DEALER, events.secret(DEALER, f"deck:{deck}", cards))


class Shuffling(Action[Table]):
    name = "shuffling"
    deck: str
    added: tuple[str, ...]

    def run(self, table: Table) -> None:
        cards = [*_stock(table, self.deck), *self.added]
        table.emit(DeckShuffled(deck=self.deck, added=len(self.added)))
        order = dealer.shuffled(table, f"deck/{self.deck}", cards, secretly=True)
        _restock(table, self.deck, order)


class Dealing(Action[Table]):
    name = "dealing"
    side: str
    deck: str
    to: str
    count: int

    def run(self, table: Table) -> None:
        stock, side, deck = _stock(table, self.deck), self.side, self.deck
        cards = stock[: self.count]
        if self.to == FACE_UP:
            discarded = _counting(table, deck, _discarding(table, deck, cards))
            table.emit(CardsTurned(side=side, deck=deck, cards=cards), "", [discarded])
        else:
            hand = [*table.hand(self.to), *([deck, card] for card in cards)]
            table.emit(CardsDealt(side=side, deck=deck, to=self.to, count=self.count))
            received = CardsReceived(audience=self.to, deck=deck, cards=cards)
            table.emit(received, "", [events.secret(self.to, "hand", hand)])
        _restock(table, deck, stock[self.count :])


def make(table: Table, side: str, order: Deck) -> Shuffling:
    if order.deck in table.decks:
        raise IllegalOrderError("", f"there is a deck '{order.deck}'", "give this another name")
    if len(table.decks) >= limits.DECKS or not order.cards[1:]:
        message = f"a game has at most {limits.DECKS} decks, of two cards or more"
        raise IllegalOrderError("", message, f"put commas between the cards; {AS_WORDS}")
    counted = _counting(table, order.deck, Pile(left=len(order.cards), discards=[], held={}))
    table.emit(DeckMade(side=side, deck=order.deck, cards=order.cards), "", [counted])
    return Shuffling(deck=order.deck, added=order.cards)


def shuffle(table: Table, order: Shuffle) -> Shuffling:
    pile = _pile(table, order.deck)
    left = pile["left"] + len(pile["discards"])
    table.change(_counting(table, order.deck, {**pile, "left": left, "discards": []}))
    return Shuffling(deck=order.deck, added=tuple(pile["discards"]))


def deal(table: Table, side: str, order: Deal) -> list[Dealing]:
    pile = _pile(table, order.deck)
    takers = table.playing if order.to == EACH else [order.to or side]
    if not 0 < (count := order.count * len(takers)) <= pile["left"]:
        message = f"{count} cannot be dealt: '{order.deck}' has {pile['left']} left"
        raise IllegalOrderError("", message, f"`shuffle {order.deck}` brings the discards back")
    held = {to: pile["held"].get(to, 0) + order.count for to in takers if to != FACE_UP}
    after = Pile(left=pile["left"] - count, discards=pile["discards"], held=pile["held"] | held)
    table.change(_counting(table, order.deck, after))
    return [Dealing(side=side, deck=order.deck, to=to, count=order.count) for to in takers]


def play(table: Table, side: str, order: PlayCard) -> None:
    hand, named = table.hand(side), order.card.casefold().removesuffix(".")
    spellings = {f"{c}{d}".casefold(): (deck, c) for deck, c in hand for d in ("", f" from {deck}")}
    if not (found := spellings.get(named, spellings.get(f"{named}."))):
        way_out = f"you hold: {', '.join(card for _, card in hand) or 'none'}; {AS_WORDS}"
        raise IllegalOrderError("", f"you hold no card '{order.card}'", way_out)
    if len({deck for deck, card in hand if card.casefold() == named}) > 1:
        raise IllegalOrderError("", f"you hold '{order.card}' of two decks", "add `from DECK`")
    deck, card = found
    hand.remove([deck, card])
    pile = _discarding(table, deck, [card])
    pile["held"] = {**pile["held"], side: pile["held"][side] - 1}
    table.emit(CardPlayed(side=side, deck=deck, card=card), "", [_counting(table, deck, pile)])
    table.change_in_secret(side, events.secret(side, "hand", hand or None))
