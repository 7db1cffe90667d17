"""Strike/Interdiction Missions: what a strike does to a hex, and its marker to all who enter."""

from collections.abc import Sequence
from typing import Any

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.engine.steps import Roll, Step
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.scenario import NEUTRAL, foe
from pbm.games.gulf.rules import nuclear
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.borders import IRAN

LOWEST_HIT = 5
PROVOKED = "provoked"
"""The track of the Iranians who were hit in this phase, with the side that each will join."""
_TRACK = "strikes"


def markers(board: Board, hex_: str = "") -> list[dict[str, Any]]:
    """Each has its hex, its side, the segment that placed it, its value, and if it is nuclear."""
    return [marker for marker in board.track(_TRACK, []) if hex_ in ("", marker["hex"])]


def marked_hexes(board: Board) -> frozenset[str]:
    return frozenset(marker["hex"] for marker in markers(board))


def lift_markers(board: Board, segment: str) -> None:
    board.set_track(_TRACK, [m for m in markers(board) if m["segment"] != segment] or None)


def bystanders(board: Board, hex_: str) -> list[str]:
    """The uncommitted Iranian forces that have units in a hex."""
    units = (u for u in board.stack(NEUTRAL, hex_) if board.nation(u).country == IRAN)
    return sorted(set(map(board.code, units)))


def provoke(board: Board, side: str, hex_: str) -> None:
    """Nations and Factions: uncommitted Iranians who are hit commit to the other side."""
    if provoked := dict.fromkeys(bystanders(board, hex_), foe(side)):
        board.set_track(PROVOKED, provoked | board.track(PROVOKED, {}))


def _nuclear_targets(board: Board, side: str, hex_: str, victims: Sequence[str]) -> list[Unit]:
    """Those that the striker chose; then the enemy's strongest; and then the uncommitted."""
    others = (unit for unit in board.position.at(hex_) if unit.side != side)
    ranked = sorted(others, key=lambda u: (u.side == NEUTRAL, -board.counter(u).defense, u.id))
    return sorted(ranked, key=lambda u: victims.index(u.id) if u.id in victims else len(victims))


def _strike_rolls(side: str, units: Sequence[Unit], value: int) -> list["StrikeRoll"]:
    return [StrikeRoll(side=side, unit=unit.id, dice=value) for unit in units if value]


def hit(board: Board, side: str, hex_: str, segment: str, value: int, load: nuclear.Load) -> None:
    """Uncommitted units suffer like any others. No unit takes more than one NAP."""
    bombs, victims = load
    marker = {"hex": hex_, "side": side, "segment": segment, "value": value}
    change = events.track(_TRACK, [*markers(board), {**marker, "is_nuclear": bool(bombs)}])
    board.emit(told.Struck(side=side, hex=hex_, value=value, bombs=bombs), "Missions", [change])
    board.then(*_strike_rolls(side, board.position.at(hex_), value))
    targets = _nuclear_targets(board, side, hex_, victims)[:bombs]
    board.then(*(Blast(side=side, unit=unit.id) for unit in targets))


def strikes_on_entry(board: Board, units: Sequence[Unit], hexes: Sequence[str]) -> list[Step[Any]]:
    """The rolls against units that have entered these hexes."""
    rolls: list[Step[Any]] = []
    for marker in (marker for hex_ in hexes for marker in markers(board, hex_)):
        rolls += _strike_rolls(marker["side"], units, marker["value"])
        rolls += [Blast(side=marker["side"], unit=u.id) for u in units if marker["is_nuclear"]]
    return rolls


class StrikeRoll(Throw):
    name, topic = "strike-roll", "strike"
    label = "strike on {unit}"

    unit: str
    dice: int
    """Still to be rolled, with this one."""

    def settle(self, board: Board, roll: Roll) -> None:
        is_hit = roll.die >= LOWEST_HIT
        board.emit(told.StrikeRoll(unit=self.unit, roll=roll.number, is_hit=is_hit), "Missions")
        board.disrupt([board.unit(self.unit)], int(is_hit), "Missions")
        for unit in board.surviving([self.unit]):
            if is_hit and unit.marks.get(Mark.LEFT):
                board.mark([unit], Mark.LEFT, unit.marks[Mark.LEFT] - 1)
            board.then(*_strike_rolls(self.side, [unit], self.dice - 1))


class Blast(Throw):
    name, topic = "blast", "strike"
    label = "nuclear strike on {unit}"

    unit: str

    def settle(self, board: Board, roll: Roll) -> None:
        board.emit(told.Blast(unit=self.unit, roll=roll.number), nuclear.RULE)
        board.disrupt([board.unit(self.unit)], roll.die, nuclear.RULE)
