"""What the diplomacy cards do: influence, alerts, mobilization, and the entry into Iran."""

from collections.abc import Mapping, Sequence

from pbm.engine import events
from pbm.engine.steps import Roll
from pbm.games.gulf import allegiance, chits
from pbm.games.gulf import events as told
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.allegiance import ARMY, IRG, KURDS, committed
from pbm.games.gulf.board import Board
from pbm.games.gulf.cards import Card
from pbm.games.gulf.scenario import NATO, PACT, SOVIET, US, foe

RULE = "Diplomacy Phase"


def apply(board: Board, played: Mapping[str, Card]) -> None:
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
    return not (is_too_late or allegiance.has_joined(board, marker))


def _influence(board: Board, cards: Sequence[Card]) -> None:
    """The net of both cards, by where the Islamic Republic stood before either."""
    irg, reached = committed(board, IRG), {}
    for marker, start in board.charts.influence.items():
        net = sum(one.influence[marker].given(irg) for one in cards if marker in one.influence)
        if net and is_open_to_influence(board, marker):
            box = board.track(f"influence:{marker}", start) + net
            changes = [events.track(f"influence:{marker}", box)]
            board.tell(told.Influence(marker=marker, net=net, box=box), RULE, changes)
            if abs(box) > board.charts.track_ends[marker]:
                reached[marker] = NATO if box > 0 else PACT
    for marker, side in reached.items():
        allegiance.commit(board, marker, side)


def _raise_the_kurds(board: Board, sides: Sequence[str]) -> None:
    if sides:
        is_shared = len(sides) > 1
        board.set_track("kurdistan", "both" if is_shared else sides[0])
        allegiance.commit(board, KURDS, PACT if is_shared else sides[0])


def _alert(board: Board, side: str) -> None:
    board.tell(told.Alerted(side=side), RULE, [events.track(f"when:alert:{side}", board.turn)])
    allegiance.join(board, SOVIET if side == PACT else US, side)
    for code in board.scenario.nations:
        if side == NATO and chits.could_be(board, code, "hosts-us"):
            chits.show_to(board, code, NATO)


def _take_effect(board: Board, side: str, does: str) -> None:
    if does == "alert":
        _alert(board, side)
    elif does == "mobilize":
        changes = [events.track(f"when:mobilization:{side}", board.turn)]
        board.tell(told.Mobilized(side=side), RULE, changes)
    elif does in board.scenario.nations:
        allegiance.join(board, does, side)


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
        board.tell(event, RULE)
    if invader:
        board.set_track("invader", invader)
        allegiance.commit(board, IRG, foe(invader))
    if len(sides) > 1:
        board.set_track("confusion", invader)


class WhoWasFirst(Throw):
    name = "who-was-first"

    def purpose(self) -> str:
        return "which side invaded Iran first"

    def settle(self, board: Board, roll: Roll) -> None:
        invader = PACT if roll.die <= 3 else NATO
        board.tell(told.FirstInvader(side=invader, roll=roll.number), RULE)
        _invade(board, invader, (PACT, NATO))
