"""Supply: shortages, the units that the enemy picks to go without, and emergency priorities."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.orders import Cut, Resupply, StandingCut, StandingResupply
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import doctrine, nuclear
from pbm.games.gulf.rules.advantage import DiceTotal
from pbm.games.gulf.rules.air import strikes
from pbm.games.gulf.rules.air.strikes import SHORTAGE


class _Dice(NamedTuple):
    air: int
    ground: int


EXTENDED, EXTENDED_WAR_TURNS = "extended", 12
_BREAKDOWN = {0: _Dice(0, 0), 6: _Dice(1, 1), 8: _Dice(1, 2), 10: _Dice(2, 2), 12: _Dice(2, 3)}
"""From each war turn."""


def shortage_dice(board: Board, side: str) -> _Dice:
    """In each theater."""
    strain = board.war_turn if side == PACT and EXTENDED in board.options else 0
    dice = _BREAKDOWN[max(turn for turn in _BREAKDOWN if turn <= strain)]
    return _Dice(*(count + nuclear.has_gone_strategic(board) for count in dice))


class ShortageRoll(DiceTotal):
    """The enemy of the side that goes short rolls."""

    @abstractmethod
    def apply(self, board: Board, total: int) -> None: ...

    def count(self, board: Board, total: int, rolls: tuple[int, ...]) -> None:
        side, theater = self.side, self.theater
        event = told.Shortage(side=side, theater=theater, rolls=rolls, total=total, how=self.name)
        board.emit(event, "Supply")
        self.apply(board, total)


PRICE_OF_PRIORITY = 2


def _in(board: Board, side: str, theater: str, *, supplied: bool) -> list[Unit]:
    units = (unit for unit in board.troops(side) if board.ground.theater[unit.place] == theater)
    return [unit for unit in units if (Mark.UNSUPPLIED not in unit.marks) == supplied]


def _among(
    board: Board, written: Sequence[str], units: Sequence[Unit], rule: str, what: str
) -> list[Unit]:
    if strays := [name for name in written if name not in names(units)]:
        message = f"{strays[0]} is not {what} in that theater"
        raise IllegalOrderError(rule, message, f"choose among {listing(names(units))}")
    return board.surviving(dict.fromkeys(written))


class SupplyPhase(Action[Board]):
    name = "supply-phase"

    def run(self, board: Board) -> None:
        displays = [(side, theater) for side in (PACT, NATO) for theater in board.scenario.theaters]
        for side, theater in displays:
            if points := strikes.damage(board, SHORTAGE, side, theater):
                board.set_track(f"{SHORTAGE}:{side}:{theater}", None)
                board.then(CutOff(owner=foe(side), theater=theater, amount=points))
            if dice := shortage_dice(board, side).ground:
                board.then(SupplyRoll(side=foe(side), theater=theater, dice=dice))
        board.then(*(Emergency(owner=side, theater=theater) for side, theater in displays))


class SupplyRoll(ShortageRoll):
    name = "supply-roll"
    label = "ground units unsupplied in {theater}"

    def apply(self, board: Board, total: int) -> None:
        board.then(CutOff(owner=self.side, theater=self.theater, amount=total, by_units=True))


class CutOff(Choice[Board]):
    name, rule, accepts = "cut-off", "Determining Which Units Are Unsupplied", (Cut,)

    theater: str
    amount: int
    """Stacking points, or with `by_units` whole units."""
    by_units: bool = False

    def _size(self, board: Board, units: Sequence[Unit]) -> int:
        return len(units) if self.by_units else board.points(units)

    def _targets(self, board: Board) -> list[Unit]:
        return _in(board, foe(self.owner), self.theater, supplied=True)

    def _first_that_fit(self, board: Board, ranked: Sequence[Unit]) -> Orders:
        chosen: list[Unit] = []
        for unit in ranked:
            if self._size(board, [*chosen, unit]) <= self.amount:
                chosen.append(unit)
        return [Cut(units=names(chosen))] if chosen else []

    def answers(self, board: Board) -> Iterator[Orders]:
        """The doctrine takes those nearest to its own units."""
        units = doctrine.by_worth(board, self._targets(board), strongest=True)
        if not (nearest := self._first_that_fit(board, doctrine.foremost(board, units))):
            return
        yield nearest
        if (strongest := self._first_that_fit(board, units)) != nearest:
            yield strongest
        yield []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("cut"), StandingCut):
            return None
        units = self._targets(board)
        units.sort(key=lambda unit: (board.map.distance(unit.place, order.hex), unit.id))
        return self._first_that_fit(board, units)

    def carry_out(self, board: Board, answer: Orders) -> None:
        written = [name for order in of_type(Cut, answer) for name in order.units]
        units = _among(board, written, self._targets(board), self.rule, "a supplied enemy unit")
        if self._size(board, units) > self.amount:
            message = f"these come to more than {self.amount}"
            raise IllegalOrderError(self.rule, message, "name fewer")
        if changes := [events.mark(unit.id, Mark.UNSUPPLIED) for unit in units]:
            board.emit(told.Unsupplied(units=names(units)), self.rule, changes)

    def question(self, board: Board) -> Mapping[str, object]:
        facts = {"theater": self.theater, "amount": self.amount, "by_units": self.by_units}
        if board.predates(3):
            return facts
        targets = doctrine.foremost(board, self._targets(board))
        return {**facts, "targets": [(unit.id, board.points([unit])) for unit in targets]}


def _price(board: Board, units: Sequence[Unit]) -> int:
    return PRICE_OF_PRIORITY * board.points(units)


class Emergency(Choice[Board]):
    name, rule, accepts = "emergency", "Emergency Supply Priorities", (Resupply,)

    theater: str

    def _supplied(self, board: Board) -> list[Unit]:
        return _in(board, self.owner, self.theater, supplied=True)

    def _unsupplied(self, board: Board) -> list[Unit]:
        return _in(board, self.owner, self.theater, supplied=False)

    def _relief(self, board: Board, wanting: Sequence[Unit]) -> Orders:
        """For as many as the rear can pay for."""
        rear, wanting = doctrine.foremost(board, self._supplied(board))[::-1], list(wanting)
        while wanting and board.points(rear) < _price(board, wanting):
            wanting.pop()
        donors: list[Unit] = []
        while board.points(donors) < _price(board, wanting):
            donors.append(rear.pop(0))
        return [Resupply(units=names(wanting), donors=names(donors))] if wanting else []

    def answers(self, board: Board) -> Iterator[Orders]:
        wanting = self._unsupplied(board)
        if reliefs := list(filter(None, (self._relief(board, [unit]) for unit in wanting))):
            yield []
            yield from reliefs

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("resupply")) is None:
            return None
        listed = dict.fromkeys(order.units if isinstance(order, StandingResupply) else ())
        wanting = names(self._unsupplied(board))
        return self._relief(board, board.surviving(name for name in listed if name in wanting))

    def carry_out(self, board: Board, answer: Orders) -> None:
        for order in of_type(Resupply, answer):
            able, wanting, rule = self._supplied(board), self._unsupplied(board), self.rule
            units = _among(board, order.units, wanting, rule, "an unsupplied unit of yours")
            donors = _among(board, order.donors, able, rule, "a supplied unit of yours")
            if board.points(donors) < (price := _price(board, units)):
                message = f"this costs {price} stacking points"
                raise IllegalOrderError(rule, message, "add to those after `from`")
            changes = [events.mark(unit.id, Mark.UNSUPPLIED, None) for unit in units]
            changes += [events.mark(unit.id, Mark.UNSUPPLIED) for unit in donors]
            board.emit(told.Resupplied(units=names(units), donors=names(donors)), rule, changes)

    def question(self, board: Board) -> Mapping[str, object]:
        return {"theater": self.theater, "units": names(self._unsupplied(board))}
