"""Supply: the enemy picks the units that go without it, and their owner may make amends."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Choice, Orders
from pbm.games.gulf import deep_strikes, doctrine, shortages
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.deep_strikes import SHORTAGE
from pbm.games.gulf.orders import Cut, Resupply, StandingCut, StandingResupply
from pbm.games.gulf.scenario import NATO, PACT, foe

UNSUPPLIED = "unsupplied"
PRICE_OF_PRIORITY = 2


def _in(board: Board, side: str, theater: str, *, supplied: bool) -> list[Unit]:
    units = (unit for unit in board.troops(side) if board.ground.theater[unit.place] == theater)
    return [unit for unit in units if (UNSUPPLIED not in unit.marks) == supplied]


def _among(
    board: Board, written: Sequence[str], units: Sequence[Unit], rule: str, what: str
) -> list[Unit]:
    if strays := [name for name in written if name not in names(units)]:
        raise IllegalOrderError(
            rule,
            f"{strays[0]} is not {what} in that theater",
            f"choose among {listing(names(units))}",
        )
    return board.surviving(dict.fromkeys(written))


class SupplyPhase(Action[Board]):
    name = "supply-phase"

    def run(self, board: Board) -> None:
        displays = [(side, theater) for side in (PACT, NATO) for theater in board.scenario.theaters]
        for side, theater in displays:
            if points := deep_strikes.tally(board, SHORTAGE, side, theater):
                board.set_track(f"{SHORTAGE}:{side}:{theater}", None)
                board.then(CutOff(owner=foe(side), theater=theater, amount=points))
            if dice := shortages.ground_dice(board, side):
                board.then(SupplyRoll(side=foe(side), theater=theater, dice=dice))
        board.then(*(Emergency(owner=side, theater=theater) for side, theater in displays))


class SupplyRoll(shortages.ShortageRoll):
    name = "supply-roll"

    def purpose(self) -> str:
        return f"ground units unsupplied in {self.theater}"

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

    def _first_that_fit(self, board: Board, ranked: Sequence[Unit]) -> Orders:
        chosen: list[Unit] = []
        for unit in ranked:
            chosen += [unit] * (self._size(board, [*chosen, unit]) <= self.amount)
        return [Cut(units=names(chosen))] if chosen else []

    def answers(self, board: Board) -> Iterator[Orders]:
        """The doctrine takes those nearest to its own units."""
        units = doctrine.by_worth(
            board, _in(board, foe(self.owner), self.theater, supplied=True), strongest=True
        )
        if best := self._first_that_fit(board, doctrine.foremost(board, units)):
            yield best
            yield from [other] if (other := self._first_that_fit(board, units)) != best else []
            yield []

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if not isinstance(order := orders.get("cut"), StandingCut):
            return None
        units = _in(board, foe(self.owner), self.theater, supplied=True)
        return self._first_that_fit(
            board, sorted(units, key=lambda u: (board.map.distance(u.place, order.hex), u.id))
        )

    def carry_out(self, board: Board, answer: Orders) -> None:
        written = [name for order in of_type(Cut, answer) for name in order.units]
        able = _in(board, foe(self.owner), self.theater, supplied=True)
        if (
            self._size(
                board, units := _among(board, written, able, self.rule, "a supplied enemy unit")
            )
            > self.amount
        ):
            raise IllegalOrderError(
                self.rule, f"these come to more than {self.amount}", "name fewer"
            )
        if units:
            board.emit(
                "unsupplied",
                self.rule,
                [events.mark(u.id, UNSUPPLIED) for u in units],
                units=names(units),
            )

    def question(self, board: Board) -> Mapping[str, object]:
        return {"theater": self.theater, "amount": self.amount, "by_units": self.by_units}


class Emergency(Choice[Board]):
    name, rule, accepts = "emergency", "Emergency Supply Priorities", (Resupply,)

    theater: str

    def _relief(self, board: Board, wanting: Sequence[Unit]) -> Orders:
        """For as many as the rear can pay for."""
        rear = doctrine.foremost(board, _in(board, self.owner, self.theater, supplied=True))[::-1]
        wanting = list(wanting)
        while wanting and board.points(rear) < PRICE_OF_PRIORITY * board.points(wanting):
            wanting.pop()
        price = PRICE_OF_PRIORITY * board.points(wanting)
        donors = next(rear[:n] for n in range(len(rear) + 1) if board.points(rear[:n]) >= price)
        return [Resupply(units=names(wanting), donors=names(donors))] if wanting else []

    def answers(self, board: Board) -> Iterator[Orders]:
        wanting = _in(board, self.owner, self.theater, supplied=False)
        if reliefs := [relief for unit in wanting if (relief := self._relief(board, [unit]))]:
            yield []
            yield from reliefs

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if (order := orders.get("resupply")) is None:
            return None
        wanting = names(_in(board, self.owner, self.theater, supplied=False))
        listed = order.units if isinstance(order, StandingResupply) else ()
        return self._relief(
            board, board.surviving(name for name in dict.fromkeys(listed) if name in wanting)
        )

    def carry_out(self, board: Board, answer: Orders) -> None:
        for order in of_type(Resupply, answer):
            fed, hungry = (
                _in(board, self.owner, self.theater, supplied=is_fed) for is_fed in (True, False)
            )
            units = _among(board, order.units, hungry, self.rule, "an unsupplied unit of yours")
            donors = _among(board, order.donors, fed, self.rule, "a supplied unit of yours")
            if board.points(donors) < (price := PRICE_OF_PRIORITY * board.points(units)):
                raise IllegalOrderError(
                    self.rule, f"this costs {price} stacking points", "add to those after `from`"
                )
            changes = [
                events.mark(u.id, UNSUPPLIED, u in donors or None) for u in (*units, *donors)
            ]
            board.emit("resupplied", self.rule, changes, units=names(units), donors=names(donors))

    def question(self, board: Board) -> Mapping[str, object]:
        return {
            "theater": self.theater,
            "units": names(_in(board, self.owner, self.theater, supplied=False)),
        }
