"""Sequence of Play, segments 1 and 5: helicopters move, and airmobile units are dropped."""

from collections.abc import Collection, Iterator

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Action, Orders
from pbm.games.red_star import air_defense, airmobile, helicopters, hidden, plans
from pbm.games.red_star.board import Board, Piece
from pbm.games.red_star.orders import Drop, Fly, Observe, Relocate
from pbm.games.red_star.plans import Flight


def plan_initial(board: Board, side: str, orders: Orders) -> list[Flight]:
    """Plays the segment as if no gun hit, on a board that can be thrown away."""
    flights: list[Flight] = []
    for order in orders:
        if isinstance(order, Fly):
            flights += _plan_flight(board, side, order)
        elif isinstance(order, Drop):
            with board.judging(order):
                piece = board.own(side, order.unit, or_waiting=True)
                used = [flight.path[0] for flight in flights if flight.do == "drop"]
                airmobile.check_drop(board, piece, order.hex, used)
                airmobile.drop(board, piece, order.hex)
                flights.append(Flight(do="drop", unit=piece.code, path=(order.hex,)))
                _warn_of_flak(board, order, piece.code, [order.hex])
    for watch in of_type(Observe, orders):
        for name in watch.units:
            with board.judging(watch):
                helicopters.observe(board, helicopters.named(board, name, side))
                flights.append(Flight(do="observe", unit=name))
    return flights


def plan_final(board: Board, side: str, orders: Orders, firers: Collection[str]) -> list[Flight]:
    return [
        f for order in of_type(Relocate, orders) for f in _plan_flight(board, side, order, firers)
    ]


def _plan_flight(
    board: Board, side: str, order: Fly | Relocate, firers: Collection[str] = ()
) -> Iterator[Flight]:
    for name in order.units:
        with board.judging(order):
            piece = helicopters.named(board, name, side)
            if name in firers:
                message = f"{name} fires in this phase"
                raise IllegalOrderError(
                    "Helicopters C", message, "it can only `fly` before it does"
                )
            path = helicopters.route(board, piece, order.path, final=isinstance(order, Relocate))
            helicopters.fly(board, piece, path)
            board.note(order, f"{name} flies {' '.join(path)}")
            _warn_of_flak(board, order, name, path)
            yield Flight(do="fly", unit=name, path=path)


def _warn_of_flak(
    board: Board, order: Fly | Relocate | Drop, name: str, path: Collection[str]
) -> None:
    zone = air_defense.zone(board)
    if risks := [hex_ for hex_ in path if hex_ in zone]:
        board.warn(order, air_defense.RULE, f"{name} may be shot down over {' '.join(risks)}")


class Flights(Action[Board]):
    """It runs again after each roll for air defense, until nothing is left."""

    name = "flights"
    side: str
    final: bool = False

    def run(self, board: Board) -> None:
        hidden.look(board)
        while flight := plans.flights(board, self.side, final=self.final).take():
            self._play(board, flight)
            if board.next_steps:
                board.then(self)
                return
            hidden.look(board)

    def _play(self, board: Board, flight: Flight) -> None:
        piece = board.piece(flight.unit)
        if flight.do == "drop":
            # Airmobile B. A unit that is shot down on its way in has spotted nothing.
            air_defense.engage(board, airmobile.drop(board, piece, flight.path[0]))
        elif not (board.find(piece.id) or board.is_waiting(piece)):
            return
        elif flight.do == "observe":
            helicopters.observe(board, piece)
        else:
            self._fly_until_fired_on(board, piece, flight)

    def _fly_until_fired_on(self, board: Board, piece: Piece, flight: Flight) -> None:
        steps = enumerate(flight.path, start=1)
        under_fire = (n for n, hex_ in steps if air_defense.gunners(board, piece, hex_))
        length = next(under_fire, len(flight.path))
        air_defense.engage(board, helicopters.fly(board, piece, flight.path[:length]))
        if rest := flight.path[length:]:
            agenda = plans.flights(board, self.side, final=self.final)
            agenda.put_back(flight.model_copy(update={"path": rest}))
