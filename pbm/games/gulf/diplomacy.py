"""The Diplomacy Phase."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import dealer, events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf import allegiance, chits
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.allegiance import IRG, KURDS
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import ALERT, BLANK, MOBILIZE, Card
from pbm.games.gulf.orders import Discard, PlayCard, StandingMobilize
from pbm.games.gulf.scenario import NATO, PACT, SOVIET, US, foe

RULE, RANDOM = "Diplomacy Phase", "random-cards"
LATENESS = 5
"""Victory Points for each turn that one side alone has mobilized."""
_TABLE = "table"
"""The track that holds each side's card for this phase, and whether it is face up."""
_WHY_NOT = {
    "crisis": "there is no Middle East crisis yet",
    "alert": "you have not played card 9 on an earlier turn",
    "conflict": "US and Soviet forces have not met in one country",
    "kurdistan": "the Kurds have committed already",
}


def card(board: Board, side: str, number: int) -> Card:
    return board.charts.cards[f"{side} {number}"]


def hand(board: Board, side: str) -> list[int]:
    """As anyone can count it. A card that has been set aside in secret is still in it."""
    if board.scenario.prelude:
        return []
    return [
        number for number in range(1, BLANK + 1) if number not in board.track(f"used:{side}", ())
    ]


def playable(board: Board, side: str) -> list[int]:
    """The cards among which a side chooses. Under the Random Option, none until chance's are gone."""
    held = [n for n in hand(board, side) if n != board.secret(side, chits.ASIDE)]
    return [] if _deck(board, side) else held


def _deck(board: Board, side: str) -> list[int]:
    return [n for n in hand(board, side) if n < ALERT] if RANDOM in board.options else []


def why_not(board: Board, side: str, number: int) -> str:
    """Empty if the card can be played for its effect."""
    if number in board.track(f"spoilt:{side}", ()):
        return "mobilization has overtaken it"
    match needs := card(board, side, number).needs:
        case "":
            is_met = True
        case "crisis":
            is_met = {allegiance.committed(board, m) for m in (*board.charts.influence, KURDS)} >= {
                PACT,
                NATO,
            }
        case "alert":
            is_met = bool(board.since(f"alert:{side}"))
        case "conflict":
            is_met = bool(board.track("conflict"))
        case "kurdistan":
            is_met = not allegiance.committed(board, KURDS)
        case _:
            is_met = allegiance.committed(board, needs) == side
    return (
        ""
        if is_met
        else _WHY_NOT.get(needs) or f"{board.scenario.nations[needs].name} is not committed to you"
    )


def _lay(board: Board, side: str, number: int, *, is_played: bool) -> None:
    board.set_track(_TABLE, {**board.track(_TABLE, {}), side: [number, is_played]})


def choose(board: Board, side: str, orders: Sequence[PlayCard | Discard]) -> None:
    cards = playable(board, side)
    if not orders and cards:
        board.warn(
            None,
            RULE,
            f"you must play a card, so {max(cards) if BLANK in cards else min(cards)} is discarded",
        )
        _lay(board, side, BLANK if BLANK in cards else min(cards), is_played=False)
    for number, order in enumerate(orders):
        with board.judging(order):
            if number:
                raise IllegalOrderError(RULE, "one card is played in a turn", "keep one line")
            if order.card not in cards:
                way_out = f"you hold {listing(map(str, cards))}" if cards else "drop this line"
                raise IllegalOrderError(RULE, f"card {order.card} is not yours to choose", way_out)
            if isinstance(order, PlayCard) and (why := why_not(board, side, order.card)):
                raise IllegalOrderError(
                    "Diplomacy Card Prerequisites",
                    f"card {order.card} cannot be played: {why}",
                    "`discard` it, or choose another",
                )
            _lay(board, side, order.card, is_played=isinstance(order, PlayCard))


def assess_lateness(board: Board) -> None:
    late = [side for side in (PACT, NATO) if board.since(f"mobilization:{side}") is None]
    if len(late) == 1:
        change = events.track(
            "lateness", board.track("lateness", 0) + (LATENESS if late == [NATO] else -LATENESS)
        )
        board.emit("late", RULE, [change], side=late[0])


class Showing(Action[Board]):
    name = "showing"

    has_cut: bool = False

    def run(self, board: Board) -> None:
        if not self.has_cut and (_deck(board, PACT) or _deck(board, NATO)):
            board.then(dealer.Cut(), Showing(has_cut=True))
            return
        for side in (side for side in (PACT, NATO) if _deck(board, side)):
            number = int(
                dealer.shuffled(
                    board, f"deck {side}", map(str, _deck(board, side)), secretly=False
                )[0]
            )
            _lay(board, side, number, is_played=not why_not(board, side, number))
        table = board.track(_TABLE, {})
        for side in (side for side in (PACT, NATO) if side in table):
            (number, is_played), shown = table[side], card(board, side, table[side][0])
            board.emit(
                "card",
                RULE,
                side=side,
                card=number,
                title=shown.title,
                is_played=is_played,
                stand_in=shown.stand_in,
            )
        for side in (PACT, NATO):
            if table.get(foe(side)) == [MOBILIZE, True] != table.get(side) and MOBILIZE in hand(
                board, side
            ):
                board.then(Substitution(owner=side))
        board.then(CardsTakeEffect())


class Substitution(Choice[Board]):
    name, rule, accepts = "substitution", RULE, (PlayCard,)

    def answers(self, board: Board) -> Iterator[Orders]:
        yield [PlayCard(card=MOBILIZE)]
        yield []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        order = orders.get("mobilize")
        return (
            None
            if order is None
            else [PlayCard(card=MOBILIZE)] * isinstance(order, StandingMobilize)
        )

    def carry_out(self, board: Board, answer: Orders) -> None:
        if not answer:
            return
        if [order.text() for order in answer] != [f"play {MOBILIZE}"]:
            raise IllegalOrderError(
                RULE,
                "only General Mobilization can be substituted",
                f"write `play {MOBILIZE}`, or `pass`",
            )
        side, (replaced, _) = self.owner, board.track(_TABLE).get(self.owner, [MOBILIZE, False])
        spoilt = [*board.track(f"spoilt:{side}", ()), replaced]
        board.emit(
            "substituted", RULE, [events.track(f"spoilt:{side}", spoilt)], side=side, card=replaced
        )
        _lay(board, side, MOBILIZE, is_played=True)

    def question(self, board: Board) -> Mapping[str, object]:
        return {}


class CardsTakeEffect(Action[Board]):
    name = "cards-take-effect"

    def run(self, board: Board) -> None:
        table = board.track(_TABLE, {})
        for side, (number, _) in table.items():
            board.set_track(f"used:{side}", sorted([*board.track(f"used:{side}", ()), number]))
        board.set_track(_TABLE, None)
        played = {
            side: card(board, side, table[side][0])
            for side in (PACT, NATO)
            if table.get(side, [0, 0])[1]
        }
        _influence(board, list(played.values()))
        if kurdish := [side for side, one in played.items() if one.does == "kurdistan"]:
            board.set_track("kurdistan", "both" if kurdish[1:] else kurdish[0])
            allegiance.commit(board, KURDS, kurdish[0])
        for side, one in played.items():
            _take_effect(board, side, one.does)
        _enter_iran(board, [side for side, one in played.items() if one.does == "invade"])
        board.then(allegiance.Upheaval())


def _influence(board: Board, cards: Sequence[Card]) -> None:
    """The net of both cards, by where the Islamic Republic stood before either."""
    irg, reached = allegiance.committed(board, IRG), {}
    for marker, start in board.charts.influence.items():
        pulls = (one.influence[marker] for one in cards if marker in one.influence)
        net = sum(pull.instead if irg and pull.if_irg == irg else pull.boxes for pull in pulls)
        is_settled = allegiance.committed(board, marker) or (
            marker in board.scenario.nations
            and marker != allegiance.ARMY
            and board.war_turn > 1
            and marker == "IQ"
        )
        if net and not is_settled:
            box = board.track(f"influence:{marker}", start) + net
            board.emit(
                "influence",
                RULE,
                [events.track(f"influence:{marker}", box)],
                marker=marker,
                net=net,
                box=box,
            )
            if abs(box) > board.charts.track_ends[marker]:
                reached[marker] = NATO if box > 0 else PACT
    for marker, side in reached.items():
        allegiance.commit(board, marker, side)


def _take_effect(board: Board, side: str, does: str) -> None:
    if does == "alert":
        board.emit("alerted", RULE, [events.track(f"when:alert:{side}", board.turn)], side=side)
        allegiance.join(board, SOVIET if side == PACT else US, side)
        for code, nation in board.scenario.nations.items() if side == NATO else ():
            if any(chit.does == "hosts-us" for chit in nation.chits):
                chits.show_to(board, code, NATO)
    elif does == "mobilize":
        board.emit(
            "mobilized", RULE, [events.track(f"when:mobilization:{side}", board.turn)], side=side
        )
    elif does in board.scenario.nations:
        allegiance.join(board, does, side)


def _enter_iran(board: Board, sides: Sequence[str]) -> None:
    for side in sides:
        board.set_track(f"when:invade:{side}", board.turn)
    if sides[1:] and not allegiance.committed(board, IRG):
        board.then(WhoWasFirst())
    elif sides:
        invaders = [side for side in sides if allegiance.committed(board, IRG) != side]
        _invade(board, invaders[0] if invaders else None, sides)


def _invade(board: Board, invader: str | None, sides: Sequence[str]) -> None:
    for side in sides:
        board.emit("into-iran", RULE, side=side, how="invades" if side == invader else "intervenes")
    if invader:
        board.set_track("invader", board.track("invader", invader))
        allegiance.commit(board, IRG, foe(invader))
    board.set_track("confusion", invader if sides[1:] else None)


class WhoWasFirst(Throw):
    name = "who-was-first"

    def purpose(self) -> str:
        return "which side invaded Iran first"

    def settle(self, board: Board, roll: Roll) -> None:
        invader = PACT if roll.die <= 3 else NATO
        board.emit("first-invader", RULE, side=invader, roll=roll.number)
        _invade(board, invader, (PACT, NATO))
