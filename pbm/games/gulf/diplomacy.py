"""The Diplomacy Phase: each side's hand, and how a card is chosen and shown."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pbm.engine import dealer, events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.gulf import allegiance, card_effects, chits
from pbm.games.gulf import events as told
from pbm.games.gulf.allegiance import KURDS, committed
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import ALERT, BLANK, MOBILIZE, Card
from pbm.games.gulf.orders import Discard, PlayCard, StandingMobilize
from pbm.games.gulf.scenario import NATO, PACT, foe

RULE, RANDOM = "Diplomacy Phase", "random-cards"
LATENESS = 5
"""Victory Points for each turn that one side alone has mobilized."""
WAR = ("Types of Game Turns", "this starts the Third World War, on the next turn")
"""The alert for the Pact's General Mobilization."""
_TABLE = "table"
"""The track that holds each side's card for this phase."""


class _Laid(NamedTuple):
    number: int
    is_played: bool
    """Face up."""


def card(board: Board, side: str, number: int) -> Card:
    return board.charts.cards[f"{side} {number}"]


def hand(board: Board, side: str) -> list[int]:
    """As anyone can count it. A card that has been set aside in secret is still in it."""
    if board.scenario.prelude:
        return []
    used = board.track(f"used:{side}", ())
    return [number for number in range(1, BLANK + 1) if number not in used]


def playable(board: Board, side: str) -> list[int]:
    """The cards among which a side chooses: none while the Random Option's deck lasts."""
    if _deck(board, side):
        return []
    return [number for number in hand(board, side) if number != board.secret(side, chits.ASIDE)]


def _deck(board: Board, side: str) -> list[int]:
    return [n for n in hand(board, side) if n < ALERT] if RANDOM in board.options else []


def _is_crisis(board: Board) -> bool:
    return {committed(board, marker) for marker in (*board.charts.influence, KURDS)} >= {PACT, NATO}


def why_not(board: Board, side: str, number: int) -> str:
    """Empty if the card can be played for its effect."""
    if number in board.track(f"spoilt:{side}", ()):
        return "mobilization has overtaken it"
    match card(board, side, number).needs:
        case "crisis" if not _is_crisis(board):
            return "there is no Middle East crisis yet"
        case "alert" if not board.since(f"alert:{side}"):
            return f"you have not played card {ALERT} on an earlier turn"
        case "conflict" if not board.track("conflict"):
            return "US and Soviet forces have not met in one country"
        case "kurdistan" if committed(board, KURDS):
            return "the Kurds have committed already"
        case code if code in board.scenario.nations and committed(board, code) != side:
            return f"{board.scenario.nations[code].name} is not committed to you"
    return ""


def _on_the_table(board: Board) -> dict[str, _Laid]:
    """The Pact's first."""
    table = board.track(_TABLE, {})
    return {side: _Laid(*table[side]) for side in (PACT, NATO) if side in table}


def _lay(board: Board, side: str, number: int, *, is_played: bool) -> None:
    board.set_track(_TABLE, {**board.track(_TABLE, {}), side: [number, is_played]})


def is_playing(board: Board, side: str, number: int) -> bool:
    return _on_the_table(board).get(side) == _Laid(number, is_played=True)


def _check_choice(board: Board, side: str, order: PlayCard | Discard) -> None:
    if order.card not in (cards := playable(board, side)):
        way_out = f"you hold {listing(map(str, cards))}" if cards else "drop this line"
        raise IllegalOrderError(RULE, f"card {order.card} is not yours to choose", way_out)
    if isinstance(order, PlayCard) and (why := why_not(board, side, order.card)):
        message = f"card {order.card} cannot be played: {why}"
        way_out = "`discard` it, or choose another"
        raise IllegalOrderError("Diplomacy Card Prerequisites", message, way_out)


def choose(board: Board, side: str, orders: Sequence[PlayCard | Discard]) -> None:
    if not orders and (cards := playable(board, side)):
        number = BLANK if BLANK in cards else min(cards)
        board.warn(None, RULE, f"you must play a card, so {number} is discarded")
        _lay(board, side, number, is_played=False)
    for order in orders[:1]:
        with board.judging(order):
            _check_choice(board, side, order)
            _lay(board, side, order.card, is_played=isinstance(order, PlayCard))
    for order in orders[1:]:
        with board.judging(order):
            raise IllegalOrderError(RULE, "one card is played in a turn", "keep one line")


def assess_lateness(board: Board) -> None:
    late = [side for side in (PACT, NATO) if board.since(f"mobilization:{side}") is None]
    if len(late) == 1:
        points = board.track("lateness", 0) + (LATENESS if late == [NATO] else -LATENESS)
        board.tell(told.Late(side=late[0]), RULE, [events.track("lateness", points)])


def _turn_top_card(board: Board, side: str) -> None:
    deck = map(str, _deck(board, side))
    number = int(dealer.shuffled(board, f"deck {side}", deck, secretly=False)[0])
    _lay(board, side, number, is_played=not why_not(board, side, number))


def _show(board: Board, side: str, laid: _Laid) -> None:
    face = card(board, side, laid.number)
    event = told.Card(
        side=side,
        card=laid.number,
        title=face.title,
        is_played=laid.is_played,
        stand_in=face.stand_in,
    )
    board.tell(event, RULE)


def _may_substitute(board: Board, side: str, laid: _Laid) -> bool:
    holds_it = MOBILIZE in hand(board, side) and laid.number != MOBILIZE
    return holds_it and is_playing(board, foe(side), MOBILIZE)


class Showing(Action[Board]):
    name = "showing"

    has_cut: bool = False

    def run(self, board: Board) -> None:
        by_chance = [side for side in (PACT, NATO) if _deck(board, side)]
        if by_chance and not self.has_cut:
            board.then(dealer.Cut(), Showing(has_cut=True))
            return
        for side in by_chance:
            _turn_top_card(board, side)
        for side, laid in _on_the_table(board).items():
            _show(board, side, laid)
            if _may_substitute(board, side, laid):
                board.then(Substitution(owner=side))
        board.then(CardsTakeEffect())


class Substitution(Choice[Board]):
    name, rule, accepts = "substitution", RULE, (PlayCard,)

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [PlayCard(card=MOBILIZE)]
        yield []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("mobilize")) is None:
            return None
        return [PlayCard(card=MOBILIZE)] if isinstance(order, StandingMobilize) else []

    def carry_out(self, board: Board, answer: Orders) -> None:
        if not answer:
            return
        if [order.text() for order in answer] != [f"play {MOBILIZE}"]:
            message = "only General Mobilization can be substituted"
            raise IllegalOrderError(RULE, message, f"write `play {MOBILIZE}`, or `pass`")
        side, replaced = self.owner, _on_the_table(board)[self.owner].number
        if side == PACT:
            board.alert(answer[0], *WAR)
        spoilt = events.track(f"spoilt:{side}", [replaced])
        board.tell(told.Substituted(side=side, card=replaced), RULE, [spoilt])
        _lay(board, side, MOBILIZE, is_played=True)

    def question(self, board: Board) -> Mapping[str, object]:
        return {}


def _clear_the_table(board: Board) -> dict[str, Card]:
    """The cards that were face up."""
    table = _on_the_table(board)
    for side, laid in table.items():
        board.set_track(f"used:{side}", sorted([*board.track(f"used:{side}", ()), laid.number]))
    board.set_track(_TABLE, None)
    return {side: card(board, side, laid.number) for side, laid in table.items() if laid.is_played}


class CardsTakeEffect(Action[Board]):
    name = "cards-take-effect"

    def run(self, board: Board) -> None:
        card_effects.apply(board, _clear_the_table(board))
        board.then(allegiance.Upheaval(is_diplomacy=True))
