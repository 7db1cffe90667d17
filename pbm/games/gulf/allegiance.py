"""Nations and Factions: what follows when one commits, joins a side, or rebels."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf import chits, control, disruption, morale, quiet
from pbm.games.gulf import events as told
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board, Mark, names
from pbm.games.gulf.interdiction import PROVOKED
from pbm.games.gulf.retreats import Retreating
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT, foe

IRG, ARMY, CENTRISTS, KURDS = "RG", "IA", "CEN", "KU"
RULE = "Nations and Factions"
_REBELLION = "rebellion"
"""The track that says `first` while the Centrists might yet cause a second, and then `done`."""


def committed(board: Board, marker: str) -> str | None:
    side: str | None = board.track(f"committed:{marker}")
    return side


def has_joined(board: Board, nation: str) -> bool:
    return board.since(f"joining:{nation}") is not None


def hand_over(board: Board, units: Sequence[Unit], side: str) -> None:
    board.change_under(RULE, *[events.side(unit.id, side) for unit in units], audience=None)
    quiet.stir(board, side)


def join(board: Board, nation: str, side: str, rule: str = RULE) -> None:
    """Its side takes control of its forces."""
    if has_joined(board, nation):
        return
    changes = [
        events.track(f"side:{nation}", side),
        events.track(f"when:joining:{nation}", board.turn),
    ]
    board.tell(told.Joined(nation=nation, side=side), rule, changes)
    hand_over(board, [unit for unit in board.of_nation(nation) if unit.side == NEUTRAL], side)
    chits.turn_up(board, nation)
    if nation == IRG:
        join(board, ARMY, side)


def commit(board: Board, marker: str, side: str) -> None:
    """The Iranian Army's marker only says which way it would rebel."""
    if committed(board, marker):
        return
    changes = [events.track(f"committed:{marker}", side)]
    board.tell(told.Committed(marker=marker, side=side), RULE, changes)
    nation = board.scenario.nations.get(marker)
    if nation and marker != ARMY and not nation.needs_intervention:
        join(board, marker, side)


class Upheaval(Action[Board]):
    """At the end of a phase: those who have been provoked commit, and shared hexes are cleared."""

    name = "upheaval"

    is_diplomacy: bool = False
    """Only in that phase does the Iranian Army rebel."""

    def run(self, board: Board) -> None:
        for code, side in sorted(board.track(PROVOKED, {}).items()):
            commit(board, IRG if code == ARMY else code, side)
        board.set_track(PROVOKED, None)
        if self.is_diplomacy:
            _rebel(board)
        board.then(Untangling())


def _rebel(board: Board) -> None:
    side, before = committed(board, ARMY), board.track(_REBELLION)
    if not side or committed(board, IRG) != foe(side):
        return
    has_centrists, is_second = committed(board, CENTRISTS) == side, before is not None
    if is_second and not (before == "first" and has_centrists):
        return
    change = events.track(_REBELLION, "done" if committed(board, CENTRISTS) else "first")
    board.tell(told.Rebellion(side=side, is_second=is_second), RULE, [change])
    # The Centrists take 1 from the die; a second rebellion needs less than the proficiency.
    margin = -1 if is_second else int(has_centrists)
    for unit in board.troops(foe(side)):
        if board.code(unit) == ARMY:
            needs = board.counter(unit).proficiency + margin
            board.then(RebellionRoll(side=side, unit=unit.id, needs=needs))


class RebellionRoll(Throw):
    name = "rebellion-roll"

    unit: str
    needs: int

    def purpose(self) -> str:
        return f"loyalty of {self.unit}"

    def settle(self, board: Board, roll: Roll) -> None:
        unit, rebels = board.unit(self.unit), roll.die <= self.needs
        result = "rebels" if rebels else "loyal"
        event = told.Loyalty(unit=unit.id, needs=self.needs, roll=roll.number, result=result)
        board.tell(event, RULE)
        if rebels:
            board.mark([unit], Mark.REBEL)
            hand_over(board, [unit], self.side)


def _weight(board: Board, unit: Unit) -> int:
    """Isolation lowers proficiency only in a combat phase, so it does not count here."""
    counter = board.counter(unit)
    worn = disruption.level(unit) + (morale.of(board, unit) == morale.DEMORALIZED)
    return counter.attack + counter.defense + counter.proficiency - worn


def _drive_out(board: Board, side: str, hex_: str) -> None:
    units = names(board.stack(side, hex_))
    board.then(Retreating(owner=side, units=units, hex=hex_, is_clash=True))


def _clash(board: Board, hex_: str) -> None:
    weights = {s: sum(_weight(board, u) for u in board.stack(s, hex_)) for s in (PACT, NATO)}
    board.tell(told.Clash(hex=hex_, weights=weights), RULE)
    if weights[PACT] == weights[NATO]:
        board.then(Deadlock(hex=hex_))
    else:
        _drive_out(board, min(weights, key=weights.__getitem__), hex_)


class Untangling(Action[Board]):
    """Where enemies share a hex, the weaker retreat. Then each side holds what it stands on."""

    name = "untangling"

    def run(self, board: Board) -> None:
        if shared := board.hexes_of(PACT) & board.hexes_of(NATO):
            _clash(board, min(shared))
            board.then(self)
            return
        for side in (PACT, NATO):
            for hex_ in sorted(board.hexes_of(side) & board.ground.prizes):
                control.capture(board, side, hex_)


class Deadlock(Throw):
    name = "deadlock"

    hex: str

    def purpose(self) -> str:
        return f"who leaves {self.hex}"

    def settle(self, board: Board, roll: Roll) -> None:
        loser = PACT if roll.die <= 3 else NATO
        board.tell(told.Deadlock(side=loser, roll=roll.number), RULE)
        _drive_out(board, loser, self.hex)
