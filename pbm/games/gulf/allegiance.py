"""Nations and Factions: what follows when one commits, joins a side, or rebels."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf import chits, control, disruption, quiet
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import REBEL, Board, names
from pbm.games.gulf.retreats import Retreating
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT, foe

IRG, ARMY, CENTRISTS, KURDS = "RG", "IA", "CEN", "KU"
RULE = "Nations and Factions"


def committed(board: Board, marker: str) -> str | None:
    side: str | None = board.track(f"committed:{marker}")
    return side


def hand_over(board: Board, units: Sequence[Unit], side: str) -> None:
    board.emit("step", RULE, [events.side(unit.id, side) for unit in units])
    quiet.stir(board, side)


def join(board: Board, nation: str, side: str, rule: str = RULE) -> None:
    """Its side takes control of its forces."""
    if board.since(f"joining:{nation}") is not None:
        return
    changes = [
        events.track(f"side:{nation}", side),
        events.track(f"when:joining:{nation}", board.turn),
    ]
    board.emit("joined", rule, changes, nation=nation, side=side)
    hand_over(board, [unit for unit in board.of_nation(nation) if unit.side == NEUTRAL], side)
    chits.turn_up(board, nation)
    if nation == IRG:
        join(board, ARMY, side)


def commit(board: Board, marker: str, side: str) -> None:
    """The Iranian Army's marker only says which way it would rebel."""
    if committed(board, marker):
        return
    board.emit(
        "committed", RULE, [events.track(f"committed:{marker}", side)], marker=marker, side=side
    )
    nation = board.scenario.nations.get(marker)
    if nation and marker != ARMY and not nation.needs_intervention:
        join(board, marker, side)


class Upheaval(Action[Board]):
    """After any commitment: the factions that have been provoked, rebellion, and shared hexes."""

    name = "upheaval"

    def run(self, board: Board) -> None:
        for faction, side in sorted(board.track("provoked", {}).items()):
            commit(board, IRG if faction == ARMY else faction, side)
        board.set_track("provoked", None)
        army, stage = committed(board, ARMY), board.track("rebellion")
        if army and committed(board, IRG) == foe(army):
            has_centrists = committed(board, CENTRISTS) == army
            if stage is None or (stage == "first" and has_centrists):
                self._rebel(board, army, is_second=stage is not None, has_centrists=has_centrists)
        board.then(Untangling())

    def _rebel(self, board: Board, side: str, *, is_second: bool, has_centrists: bool) -> None:
        change = events.track("rebellion", "done" if committed(board, CENTRISTS) else "first")
        board.emit("rebellion", RULE, [change], side=side, is_second=is_second)
        loyal = (u for u in board.troops(foe(side)) if board.code(u) == ARMY)
        bonus = -1 if is_second else int(has_centrists)
        board.then(
            *(
                RebellionRoll(side=side, unit=u.id, needs=board.counter(u).proficiency + bonus)
                for u in loyal
            )
        )


class RebellionRoll(Throw):
    name = "rebellion-roll"

    unit: str
    needs: int

    def purpose(self) -> str:
        return f"loyalty of {self.unit}"

    def settle(self, board: Board, roll: Roll) -> None:
        changes = [events.mark(self.unit, REBEL)] if roll.die <= self.needs else []
        board.emit(
            "loyalty",
            RULE,
            changes,
            unit=self.unit,
            needs=self.needs,
            roll=roll.number,
            result="rebels" if changes else "loyal",
        )
        if changes:
            hand_over(board, [board.unit(self.unit)], self.side)


def _weight(board: Board, units: Sequence[Unit]) -> int:
    counters = ((board.counter(unit), disruption.level(unit)) for unit in units)
    return sum(c.attack + c.defense + c.proficiency - worn for c, worn in counters)


class Untangling(Action[Board]):
    """Where enemies share a hex, the weaker retreat. Then each side holds what it stands on."""

    name = "untangling"

    def run(self, board: Board) -> None:
        if not (shared := board.hexes_of(PACT) & board.hexes_of(NATO)):
            for side in (PACT, NATO):
                for hex_ in sorted(board.hexes_of(side) & board.ground.prizes):
                    control.capture(board, side, hex_)
            return
        weights = {side: _weight(board, board.stack(side, min(shared))) for side in (PACT, NATO)}
        board.emit("clash", RULE, hex=min(shared), weights=weights)
        if weights[PACT] == weights[NATO]:
            board.then(Deadlock(hex=min(shared)))
        else:
            _drive_out(board, min(weights, key=weights.__getitem__), min(shared))
        board.then(self)


def _drive_out(board: Board, side: str, hex_: str) -> None:
    board.then(
        Retreating(owner=side, units=names(board.stack(side, hex_)), hex=hex_, is_clash=True)
    )


class Deadlock(Throw):
    name = "deadlock"

    hex: str

    def purpose(self) -> str:
        return f"who leaves {self.hex}"

    def settle(self, board: Board, roll: Roll) -> None:
        loser = PACT if roll.die <= 3 else NATO
        board.emit("deadlock", RULE, side=loser, roll=roll.number)
        _drive_out(board, loser, self.hex)
