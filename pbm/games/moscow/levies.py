"""20.31 and 20.32 The divisions that the Soviet and Chinese Players draw at random from turn 11."""

from collections.abc import Iterable

from pbm.engine import dealer, events
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.moscow import untried
from pbm.games.moscow.board import COUNTERMIX, ELIMINATED, WAITING, Board, names
from pbm.games.moscow.counters import Mark
from pbm.games.moscow.event_kinds import Levied

FIRST_TURN = 11
CITIES_FOR_A_DIVISION = 6


GATES = {"SU": "soviet-city", "PRC": "railhead"}

_POOLS = {
    "Soviet": {
        ("SU", "armor", "III"): 1,
        ("SU", "motorized", "III"): 2,
        ("SU", "infantry", "IV"): 10,
    },
    "Chinese": {("PRC", "infantry", ""): 10},
}
"""By nation, type and class, with the most that a turn may take from each."""

_TRACK = "levy"
"""For each side and pool, the units that this turn's draws will take, in order."""
_MOST_DRAWN = 10


def _pool_of(board: Board, unit: Unit) -> tuple[str, str, str]:
    counter = board.counter(unit)
    return counter.nation, counter.kind, counter.readiness


def pooled(board: Board, side: str) -> list[Unit]:
    """The side's eliminated and spare units from which it draws."""
    pools = _POOLS.get(board.alliance(side), {}) if board.turn >= FIRST_TURN else {}
    off_map = (*board.position.at(ELIMINATED), *board.position.at(COUNTERMIX))
    return [unit for unit in off_map if unit.side == side and _pool_of(board, unit) in pools]


class DrawLots(Action[Board]):
    """Straight after the cut, so that nobody chooses his losses knowing who would come back."""

    name = "draw-lots"

    def run(self, board: Board) -> None:
        lots = {side: list(self._lots(board, side)) for side in board.sides}
        board.change(events.track(_TRACK, lots), rule="20.3")

    def _lots(self, board: Board, side: str) -> Iterable[str]:
        units = pooled(board, side)
        for pool, most in _POOLS.get(board.alliance(side), {}).items():
            ours = (unit.id for unit in units if _pool_of(board, unit) == pool)
            order = dealer.shuffled(board, " ".join(("levy", *pool)).strip(), ours, secretly=False)
            yield from order[: min(most, _MOST_DRAWN)]


def _due(board: Board, side: str) -> int:
    if board.alliance(side) != "Soviet":
        return _MOST_DRAWN
    ussr = board.ground.within(["USSR"])
    held = sum(city in ussr and board.holder(city) == side for city in board.ground.cities)
    return held // CITIES_FOR_A_DIVISION


class CallUp(Action[Board]):
    """As the mechanized letter falls due. Class III divisions come at wartime strength."""

    name = "call-up"
    side: str

    def run(self, board: Board) -> None:
        pool, lots = pooled(board, self.side), board.position.tracks.get(_TRACK, {})
        drawn = [n for n in lots.get(self.side, []) if n in names(pool)][: _due(board, self.side)]
        if not drawn or board.is_at_peace(self.side):
            return
        rule = "20.31" if board.alliance(self.side) == "Soviet" else "20.32"
        peacetime = (unit for unit in pool if board.counter(unit).wartime)
        changes = [
            events.mark(u.id, Mark.WARTIME) for u in peacetime if Mark.WARTIME not in u.marks
        ]
        board.change(*changes, rule=rule)
        untried.shuffle(board, pooled(board, self.side), rule)
        changes = []
        for unit in map(board.unit, drawn):
            changes += [
                events.mark(unit.id, Mark.DRAWN, unit.place),
                events.place(unit.id, WAITING),
            ]
        board.tell(Levied(side=self.side, units=drawn), rule, changes)


def send_home(board: Board, side: str) -> None:
    """Those that have not entered are not saved for a later turn."""
    changes = []
    for unit in (unit for unit in board.units_of(side) if Mark.DRAWN in unit.marks):
        changes.append(events.mark(unit.id, Mark.DRAWN, None))
        if unit.place == WAITING:
            message = f"{unit.id} has no `enter` line, and cannot be saved for later"
            board.alert(None, "20.3", message)
            changes.append(events.place(unit.id, unit.marks[Mark.DRAWN]))
    if changes:
        board.change(*changes, rule="20.3")
