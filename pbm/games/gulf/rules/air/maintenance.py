"""The Aircraft Maintenance Phase: Maintenance, Grounding, Crater Repair and Loss Consolidation."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from pbm.engine import dealer
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, names
from pbm.games.gulf.model.orders import Lose
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import doctrine, new_units, supply
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.air.strikes import CRATERS, WRECKS, add_damage, damage
from pbm.games.gulf.rules.air.theaters import AVAILABLE, FLOWN, GROUNDED, SHOT_DOWN


def _displays(board: Board) -> list[tuple[str, str]]:
    return [(side, theater) for side in (PACT, NATO) for theater in board.scenario.theaters]


def _at_random(board: Board, what: str, units: Sequence[Unit]) -> list[Unit]:
    return board.surviving(dealer.shuffled(board, what, names(units), secretly=False))


def _needs_a_draw(board: Board, side: str, theater: str) -> bool:
    is_damaged = any(damage(board, what, side, theater) for what in (CRATERS, WRECKS))
    return is_damaged or len(theaters.in_box(board, side, SHOT_DOWN, theater)) > 1


class Maintenance(Action[Board]):
    name = "maintenance"

    def run(self, board: Board) -> None:
        new_units.receive_air(board)
        displays = _displays(board)
        for side in (PACT, NATO):
            flown = theaters.in_box(board, side, FLOWN)
            board.then(*(MaintenanceRoll(side=side, unit=unit.id) for unit in flown))
        if any(_needs_a_draw(board, side, theater) for side, theater in displays):
            board.then(dealer.Cut())
        board.then(RunwayDamage())
        for side, theater in displays:
            if dice := supply.shortage_dice(board, side).air:
                board.then(GroundingRoll(side=foe(side), theater=theater, dice=dice))
        for side, theater in displays:
            if damage(board, CRATERS, side, theater):
                board.then(CraterRepair(side=side, theater=theater))
        board.then(Consolidation())


class MaintenanceRoll(Throw):
    name, topic = "maintenance-roll", "maintenance"
    label = "maintenance of {unit}"

    unit: str

    def settle(self, board: Board, roll: Roll) -> None:
        unit = board.unit(self.unit)
        needs = board.aircraft(unit).maintenance
        is_ready = roll.die <= needs
        event = told.Maintenance(unit=unit.id, needs=needs, roll=roll.number, is_ready=is_ready)
        board.emit(event, "Maintenance")
        if is_ready:
            theaters.put(board, [unit], AVAILABLE)


def _on_runways(board: Board, side: str, theater: str) -> list[Unit]:
    """Carrier aircraft and B-52s are based elsewhere."""
    available = theaters.in_box(board, side, AVAILABLE, theater)
    return [unit for unit in available if "R" not in board.aircraft(unit).letters]


def _ground(board: Board, units: Sequence[Unit], box: str) -> None:
    if units:
        board.emit(told.Grounded(units=names(units), result=box), "Grounding Procedure")
        theaters.put(board, units, box)


class RunwayDamage(Action[Board]):
    name = "runway-damage"

    def run(self, board: Board) -> None:
        for side, theater in _displays(board):
            wrecks, craters = (damage(board, what, side, theater) for what in (WRECKS, CRATERS))
            exposed = _on_runways(board, side, theater)
            drawn = _at_random(board, f"runways {side} {theater}", exposed)
            _ground(board, drawn[:wrecks], SHOT_DOWN)
            _ground(board, drawn[wrecks : wrecks + craters], GROUNDED)
            board.set_track(f"{WRECKS}:{side}:{theater}", None)


class GroundingRoll(supply.ShortageRoll):
    name = "grounding-roll"
    label = "air units grounded in {theater}"

    def apply(self, board: Board, total: int) -> None:
        owner = foe(self.side)
        if count := min(total, len(theaters.in_box(board, owner, AVAILABLE, self.theater))):
            board.then(Grounding(owner=owner, theater=self.theater, count=count))


class Grounding(Choice[Board]):
    """For want of supplies. The owner chooses."""

    name, rule, accepts = "grounding", "Grounding Procedure", (Lose,)

    theater: str
    count: int

    def _available(self, board: Board, *, strongest: bool = False) -> tuple[str, ...]:
        units = theaters.in_box(board, self.owner, AVAILABLE, self.theater)
        return names(doctrine.by_worth(board, units, strongest=strongest))

    def _owed(self, board: Board) -> int:
        """A referee's ruling may have taken units away since the roll."""
        return min(self.count, len(self._available(board)))

    def answers(self, board: Board) -> Iterator[Orders]:
        for units in filter(None, combinations(self._available(board), self._owed(board))):
            yield [Lose(units=units)]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (strongest := doctrine.loses_strongest(orders)) is None:
            return None
        return [Lose(units=self._available(board, strongest=strongest)[: self.count])]

    def carry_out(self, board: Board, answer: Orders) -> None:
        available, owed = self._available(board), self._owed(board)
        named = {name for order in of_type(Lose, answer) for name in order.units}
        if len(named) != owed or not named.issubset(available):
            message = f"you must ground {owed} of your available units there"
            raise IllegalOrderError(self.rule, message, f"choose among {listing(available)}")
        _ground(board, board.surviving(sorted(named)), GROUNDED)

    def question(self, board: Board) -> Mapping[str, object]:
        facts = {"count": self.count, "theater": self.theater}
        return facts if board.predates(3) else {**facts, "units": self._available(board)}


class CraterRepair(Throw):
    name, topic = "crater-repair", "maintenance"
    label = "crater repair in {theater}"

    theater: str

    def settle(self, board: Board, roll: Roll) -> None:
        side, theater = self.side, self.theater
        left = max(damage(board, CRATERS, side, theater) - roll.die, 0)
        event = told.CratersRepaired(side=side, theater=theater, roll=roll.number, left=left)
        board.emit(event, "Crater Repair", [add_damage(board, CRATERS, side, theater, -roll.die)])


class Consolidation(Action[Board]):
    """Half come back, half are lost, and an odd one waits."""

    name = "consolidation"

    def run(self, board: Board) -> None:
        for side, theater in _displays(board):
            down = theaters.in_box(board, side, SHOT_DOWN, theater)
            cup = _at_random(board, f"losses {side} {theater}", down)
            if half := len(cup) // 2:
                board.emit(told.Salvaged(units=names(cup[:half])), "Loss Consolidation")
                theaters.put(board, cup[:half], FLOWN)
                board.eliminate(cup[half : 2 * half], "Loss Consolidation")
