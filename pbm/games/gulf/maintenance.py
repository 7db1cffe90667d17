"""The Aircraft Maintenance Phase: Maintenance, Grounding, Crater Repair and Loss Consolidation."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from pbm.engine import dealer
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders, Roll
from pbm.games.gulf import deep_strikes, doctrine, new_units, shortages, theaters
from pbm.games.gulf.advantage import Throw
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.deep_strikes import CRATERS, WRECKS
from pbm.games.gulf.orders import Lose
from pbm.games.gulf.scenario import NATO, PACT, foe
from pbm.games.gulf.theaters import AVAILABLE, FLOWN, GROUNDED, SHOT_DOWN


def _displays(board: Board) -> list[tuple[str, str]]:
    return [(side, theater) for side in (PACT, NATO) for theater in board.scenario.theaters]


def _at_random(board: Board, what: str, units: Sequence[Unit]) -> list[Unit]:
    return board.surviving(dealer.shuffled(board, what, names(units), secretly=False))


class Maintenance(Action[Board]):
    name = "maintenance"

    def run(self, board: Board) -> None:
        new_units.receive_air(board)
        flown = (unit for side in (PACT, NATO) for unit in theaters.in_box(board, side, FLOWN))
        board.then(*(MaintenanceRoll(side=unit.side, unit=unit.id) for unit in flown))
        displays = _displays(board)
        cratered = [d for d in displays if deep_strikes.tally(board, CRATERS, *d)]
        wrecked = any(deep_strikes.tally(board, WRECKS, *d) for d in displays)
        if (
            cratered
            or wrecked
            or any(theaters.in_box(board, side, SHOT_DOWN)[1:] for side in (PACT, NATO))
        ):
            board.then(dealer.Cut())
        board.then(RunwayDamage())
        for side, theater in displays:
            if dice := shortages.air_dice(board, side):
                board.then(GroundingRoll(side=foe(side), theater=theater, dice=dice))
        board.then(
            *(CraterRepair(side=side, theater=theater) for side, theater in cratered),
            Consolidation(),
        )


class MaintenanceRoll(Throw):
    name, topic = "maintenance-roll", "maintenance"

    unit: str

    def purpose(self) -> str:
        return f"maintenance of {self.unit}"

    def settle(self, board: Board, roll: Roll) -> None:
        needs = board.aircraft(unit := board.unit(self.unit)).maintenance
        board.emit(
            "maintenance",
            "Maintenance",
            unit=unit.id,
            needs=needs,
            roll=roll.number,
            is_ready=roll.die <= needs,
        )
        theaters.put(board, [unit] if roll.die <= needs else [], AVAILABLE)


class RunwayDamage(Action[Board]):
    """Carrier aircraft and B-52s are never touched by it."""

    name = "runway-damage"

    def run(self, board: Board) -> None:
        for side, theater in _displays(board):
            exposed = [
                u
                for u in theaters.in_box(board, side, AVAILABLE, theater)
                if "R" not in board.aircraft(u).letters
            ]
            wrecks, craters = (
                deep_strikes.tally(board, what, side, theater) for what in (WRECKS, CRATERS)
            )
            drawn = _at_random(board, f"runways {side} {theater}", exposed)
            for box, units in (
                (SHOT_DOWN, drawn[:wrecks]),
                (GROUNDED, drawn[wrecks : wrecks + craters]),
            ):
                _ground(board, units, box)
            board.set_track(f"{WRECKS}:{side}:{theater}", None)


def _ground(board: Board, units: Sequence[Unit], box: str) -> None:
    if units:
        board.emit("grounded", "Grounding Procedure", units=names(units), result=box)
        theaters.put(board, units, box)


class GroundingRoll(shortages.ShortageRoll):
    name = "grounding-roll"

    def purpose(self) -> str:
        return f"air units grounded in {self.theater}"

    def apply(self, board: Board, total: int) -> None:
        board.then(Grounding(owner=foe(self.side), theater=self.theater, count=total))


class Grounding(Choice[Board]):
    """For want of supplies. The owner chooses."""

    name, rule, accepts = "grounding", "Grounding Procedure", (Lose,)

    theater: str
    count: int

    def _available(self, board: Board, *, strongest: bool = False) -> list[Unit]:
        return doctrine.by_worth(
            board, theaters.in_box(board, self.owner, AVAILABLE, self.theater), strongest=strongest
        )

    def answers(self, board: Board) -> Iterator[Orders]:
        for units in combinations(
            self._available(board), min(self.count, len(self._available(board)))
        ):
            yield from [[Lose(units=names(units))]] if units else []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (strongest := doctrine.loses_strongest(orders)) is None:
            return None
        return [Lose(units=names(self._available(board, strongest=strongest)[: self.count]))]

    def carry_out(self, board: Board, answer: Orders) -> None:
        available, named = (
            self._available(board),
            {n for order in of_type(Lose, answer) for n in order.units},
        )
        if not named <= set(names(available)) or len(named) != min(self.count, len(available)):
            message = (
                f"you must ground {min(self.count, len(available))} of your available units there"
            )
            raise IllegalOrderError(self.rule, message, f"choose among {listing(names(available))}")
        _ground(board, board.surviving(sorted(named)), GROUNDED)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"count": self.count, "theater": self.theater}


class CraterRepair(Throw):
    name, topic = "crater-repair", "maintenance"

    theater: str

    def purpose(self) -> str:
        return f"crater repair in {self.theater}"

    def settle(self, board: Board, roll: Roll) -> None:
        change = deep_strikes.add(board, CRATERS, self.side, self.theater, -roll.die)
        board.emit(
            "craters-repaired",
            "Crater Repair",
            [change],
            side=self.side,
            theater=self.theater,
            roll=roll.number,
            left=change[2] or 0,
        )


class Consolidation(Action[Board]):
    """Half come back, half are lost, and an odd one waits."""

    name = "consolidation"

    def run(self, board: Board) -> None:
        for side, theater in _displays(board):
            cup = _at_random(
                board, f"losses {side} {theater}", theaters.in_box(board, side, SHOT_DOWN, theater)
            )
            if half := len(cup) // 2:
                board.emit("salvaged", "Loss Consolidation", units=names(cup[:half]))
                theaters.put(board, cup[:half], FLOWN)
                board.eliminate(cup[half : 2 * half], "Loss Consolidation")
