"""The Diplomacy Phase: each side's hand, how a card is chosen and shown, and what it does."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pbm.engine import dealer, events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board
from pbm.games.gulf.model.charts import ALERT, BLANK, MOBILIZE, Card, Influence
from pbm.games.gulf.model.orders import Discard, PlayCard, StandingMobilize
from pbm.games.gulf.model.scenario import NATO, PACT, SOVIET, US, foe
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.diplomacy import nations
from pbm.games.gulf.rules.diplomacy.nations import ARMY, IRG, KURDS, committed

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
    return [number for number in hand(board, side) if number != board.secret(side, nations.ASIDE)]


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
        board.emit(told.Late(side=late[0]), RULE, [events.track("lateness", points)])


def _turn_top_card(board: Board, side: str) -> None:
    deck = map(str, _deck(board, side))
    number = int(dealer.shuffled(board, f"deck {side}", deck, secretly=False)[0])
    _lay(board, side, number, is_played=not why_not(board, side, number))


def _show(board: Board, side: str, laid: _Laid) -> None:
    face = card(board, side, laid.number)
    number, is_played = laid
    event = told.Card(
        side=side, card=number, title=face.title, is_played=is_played, stand_in=face.stand_in
    )
    board.emit(event, RULE)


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
        board.emit(told.Substituted(side=side, card=replaced), RULE, [spoilt])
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
        _apply_cards(board, _clear_the_table(board))
        board.then(nations.Upheaval(is_diplomacy=True))


def _apply_cards(board: Board, played: Mapping[str, Card]) -> None:
    """Both sides' cards take effect together."""
    _influence(board, list(played.values()))
    _raise_the_kurds(board, [side for side in played if played[side].does == "kurdistan"])
    for side in played:
        _take_effect(board, side, played[side].does)
    _enter_iran(board, [side for side in played if played[side].does == "invade"])


def is_open_to_influence(board: Board, marker: str) -> bool:
    if committed(board, marker):
        return False
    # The Army serves the Islamic Republic, and its marker goes on moving when that joins a side.
    if marker == ARMY or not (nation := board.scenario.nations.get(marker)):
        return True
    is_too_late = nation.commits_by is not None and board.war_turn > nation.commits_by
    return not (is_too_late or nations.has_joined(board, marker))


def pulls(board: Board, face: Card) -> dict[str, Influence]:
    """On the markers that can still move."""
    return {m: pull for m, pull in face.influence.items() if is_open_to_influence(board, m)}


def _influence(board: Board, cards: Sequence[Card]) -> None:
    """The net of both cards, by where the Islamic Republic stood before either."""
    irg, reached = committed(board, IRG), {}
    for marker, start in board.charts.influence.items():
        net = sum(one.influence[marker].given(irg) for one in cards if marker in one.influence)
        if net and is_open_to_influence(board, marker):
            box = board.track(f"influence:{marker}", start) + net
            changes = [events.track(f"influence:{marker}", box)]
            board.emit(told.Influence(marker=marker, net=net, box=box), RULE, changes)
            if abs(box) > board.charts.track_ends[marker]:
                reached[marker] = NATO if box > 0 else PACT
    for marker, side in reached.items():
        nations.commit(board, marker, side)


def _raise_the_kurds(board: Board, sides: Sequence[str]) -> None:
    if sides:
        is_shared = len(sides) > 1
        board.set_track("kurdistan", "both" if is_shared else sides[0])
        nations.commit(board, KURDS, PACT if is_shared else sides[0])


def _alert(board: Board, side: str) -> None:
    board.emit(told.Alerted(side=side), RULE, [events.track(f"when:alert:{side}", board.turn)])
    nations.join(board, SOVIET if side == PACT else US, side)
    for code in board.scenario.nations:
        if side == NATO and nations.could_draw(board, code, "hosts-us"):
            nations.show_chit(board, code, NATO)


def _take_effect(board: Board, side: str, does: str) -> None:
    if does == "alert":
        _alert(board, side)
    elif does == "mobilize":
        changes = [events.track(f"when:mobilization:{side}", board.turn)]
        board.emit(told.Mobilized(side=side), RULE, changes)
    elif does in board.scenario.nations:
        nations.join(board, does, side)


def _enter_iran(board: Board, sides: Sequence[str]) -> None:
    for side in sides:
        board.set_track(f"when:invade:{side}", board.turn)
    uninvited = [side for side in sides if committed(board, IRG) != side]
    if len(uninvited) > 1:
        board.then(WhoWasFirst())
    else:
        _invade(board, next(iter(uninvited), None), sides)


def _invade(board: Board, invader: str | None, sides: Sequence[str]) -> None:
    for side in sides:
        event = told.IntoIran(side=side, how="invades" if side == invader else "intervenes")
        board.emit(event, RULE)
    if invader:
        board.set_track("invader", invader)
        nations.commit(board, IRG, foe(invader))
    if len(sides) > 1:
        board.set_track("confusion", invader)


class WhoWasFirst(Throw):
    name = "who-was-first"
    label = "which side invaded Iran first"

    def settle(self, board: Board, roll: Roll) -> None:
        invader = PACT if roll.die <= 3 else NATO
        board.emit(told.FirstInvader(side=invader, roll=roll.number), RULE)
        _invade(board, invader, (PACT, NATO))
