"""Helicopters and Airmobile Units: air defense, the allotment, flight, drops and resupply."""

from collections import Counter as Tally
from collections.abc import Collection, Iterable, Iterator, Sequence

from pbm.engine import events, standing
from pbm.engine.grid.paths import Reach
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Action, DiceStep, Orders, Roll
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import SPARE, WAITING, WITHDRAWN, Board, Mark, Piece, foe, ids
from pbm.games.red_star.model.charts import AirDefense
from pbm.games.red_star.model.counters import GUNSHIPS
from pbm.games.red_star.model.events import Dropped, FlakFired, Resupplied, SupportCalled
from pbm.games.red_star.model.orders import Flight
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, spotting, stacking

AIR_DEFENSE = "Helicopters D"


def _flak(board: Board, piece: Piece) -> AirDefense:
    rows = board.charts.air_defense
    return rows.get(piece.counter.model, rows["others"])


def air_defense_zone(board: Board) -> set[str]:
    """The hexes that some Soviet unit covers, as far as this position shows."""
    fit = (piece for piece in board.troops(USSR) if piece.is_fit and not piece.is_dummy)
    return {h for p in fit for h in board.ground.around([p.place], _flak(board, p).radius)}


def gunners(board: Board, target: Piece, hex_: str) -> list[Piece]:
    """Those that fire at a helicopter or a drop in a hex: all that can, unless told otherwise."""
    filed = standing.of_kind(board, USSR, kinds.StandingFlak)
    order = next(iter(filed), kinds.StandingFlak(when="always"))
    if order.when == "unseen" and target.counter.kind == "observer":
        return []
    fit = (piece for piece in board.troops(USSR) if piece.is_fit and not piece.is_dummy)
    near = (p for p in fit if board.map.distance(p.place, hex_) <= _flak(board, p).radius)
    able = [piece for piece in near if board.covers(order.units, piece) != (order.when == "never")]
    # In the order of their names, an unseen gunner's place in the row would point to its counter.
    unseen = sorted((p for p in able if p.is_face_down), key=lambda p: -_flak(board, p).die)
    return [*(piece for piece in able if not piece.is_face_down), *unseen]


def engage(board: Board, target: Piece) -> None:
    if gunners(board, target, target.place):
        board.then(Flak(unit=target.id, hex=target.place))


class Flak(DiceStep[Board]):
    """One unit's roll. It names no gunner, since everyone can see the steps."""

    name = "flak"
    unit: str
    hex: str
    misses: int = 0

    def purpose(self) -> str:
        return f"air defense against {self.unit} over {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        target = board.piece(self.unit)
        if not (left := gunners(board, target, self.hex)[self.misses :]):
            return False  # the Soviet player's secrets are withheld from this copy
        gunner, is_hit = left[0], roll.die <= _flak(board, left[0]).die
        if target.counter.kind == "observer":  # Observation B, C and D
            board.mark([gunner], Mark.OBSERVED)
            spotting.turn_up(board, [gunner])
        by = "" if board.piece(gunner.id).is_face_down else gunner.id
        result = "hit" if is_hit else "miss"
        shot = FlakFired(unit=self.unit, over=self.hex, gunner=by, roll=roll.number, result=result)
        board.emit(shot, AIR_DEFENSE)
        if is_hit:
            board.eliminate([target], AIR_DEFENSE, "shot-down")
        elif left[1:]:
            board.then(self.model_copy(update={"misses": self.misses + 1}))
        return True


class FlakAtHovering(Action[Board]):
    """Errata: in the Soviet Offensive Fire Phase, at each helicopter that has not moved."""

    name = "flak-at-hovering"

    def run(self, board: Board) -> None:
        for helicopter in board.helicopters():
            if Mark.FLEW not in helicopter.marks:
                engage(board, helicopter)
        spotting.then_look(board)


INITIAL_HEXES = 6
"""C"""
SPOTTING_COST = 30
START_WITHIN = 5


def chosen(board: Board) -> list[Piece]:
    """Those of the US that have been brought into play, lost or not."""
    return [piece for piece in board.pieces(US) if piece.place not in (WAITING, SPARE)]


def is_within_allotment(board: Board, piece: Piece) -> bool:
    """A: whether this one can be added to the gunships that have been chosen."""
    counts = Tally(p.counter.name for p in (piece, *chosen(board)))
    used = sum(-(-counts[name] // each) for name, each in GUNSHIPS.items())
    return used <= board.scenario.gunships


def bring_on(board: Board, piece: Piece, hex_: str) -> Piece:
    """The kinds for which the allotment then has no room go back in the box."""
    piece = board.bring_on(piece.code, hex_)
    others = arrivals.waiting(board, US, "air")
    board.shelve([p for p in others if not is_within_allotment(board, p)], SPARE)
    return piece


def on_call(board: Board) -> list[Piece]:
    """The helicopters that may enter the map now."""
    may_enter = board.scenario.helicopters_from and spotting.has_air_support(board)
    return arrivals.waiting(board, US, "air") if may_enter else []


def named(board: Board, name: str, side: str) -> Piece:
    piece = board.piece(name) if name in board.recruits else None
    if piece and piece.side == side and piece.counter.kind == "gunship" and piece.place == SPARE:
        if is_within_allotment(board, piece):
            message = f"{name} is not in play, and can no longer be brought in"
            raise IllegalOrderError("Helicopters A", message, "name one that the form lists")
        message = f"{name} is more than your {board.scenario.gunships} gunships allow"
        raise IllegalOrderError("Helicopters A", message, "two OTOW helicopters count as one")
    piece = board.own(side, name, or_waiting=True)
    if not piece.counter.is_helicopter:
        raise IllegalOrderError("Helicopters B", f"{name} is not a helicopter", "leave it out")
    return piece


def points_left(piece: Piece, *, final: bool) -> int:
    allowance = piece.counter.move if final else min(INITIAL_HEXES, piece.counter.move)
    return allowance - int(piece.marks.get(Mark.FLOWN, 0))


def route(board: Board, piece: Piece, waypoints: Sequence[str], *, final: bool) -> tuple[str, ...]:
    """B: a point a hex. Of the shortest ways, it takes the one least under known air defense."""
    path: list[str] = []
    here, danger = piece.place, air_defense_zone(board)

    def steps(start: str) -> Iterable[tuple[str, int]]:
        onward = (h for h in board.map.neighbours[start] if h in board.ground.area)
        return ((hex_, 100 + (hex_ in danger)) for hex_ in onward)

    for goal in waypoints:
        if goal not in board.ground.area:
            raise IllegalOrderError("Sectors", f"{goal} is out of bounds", "stay in the area")
        if here == WAITING:
            _check_can_enter(board, piece, goal)
        path += [goal] if here == WAITING else Reach(here, steps, goal=goal).path(goal)
        here = goal
    if not path:
        raise IllegalOrderError("Helicopters B", f"{piece.code} is already there", "leave it out")
    if len(path) > (left := points_left(piece, final=final)):
        message = f"that is {len(path)} hexes, and {piece.code} can fly {left} in this segment"
        way_out = "stop sooner" if final else "`relocate` takes it farther, if it does not fire"
        raise IllegalOrderError("Helicopters C", message, way_out)
    return tuple(path)


def _check_can_enter(board: Board, piece: Piece, hex_: str) -> None:
    if not (edge := board.scenario.helicopters_from) or piece not in on_call(board):
        message = f"{piece.code} can enter only while you have called for air superiority"
        raise IllegalOrderError("Scenario Eight", message, "write `support`, if you have not yet")
    if hex_ not in board.ground.edge(edge):
        message = f"{piece.code} cannot enter at {hex_}"
        raise IllegalOrderError("Deployment", message, f"start its path on the {edge}ern edge")


def fly(board: Board, piece: Piece, path: Sequence[str]) -> Piece:
    """An observer that has paid to spot goes on doing so (Observation A and D)."""
    how = "entry" if piece.place == WAITING else "flight"
    if piece.place == WAITING:
        piece = bring_on(board, piece, path[0])
    piece = board.shift(piece, path, "Helicopters B", how)
    flown = piece.marks.get(Mark.FLOWN, 0) + len(path)
    board.set_marks([piece], {Mark.FLOWN: flown, Mark.FLEW: True})
    return board.piece(piece.id)


def observe(board: Board, piece: Piece) -> None:
    if piece.counter.kind != "observer":
        raise IllegalOrderError("Helicopters H", f"{piece.code} is a gunship", "it cannot spot")
    if piece.place == WAITING:
        raise IllegalOrderError("Observation", f"{piece.code} is waiting", "`fly` it on first")
    if points_left(piece, final=True) < SPOTTING_COST or Mark.OBSERVING in piece.marks:
        message = f"{piece.code} has not {SPOTTING_COST} movement points left"
        raise IllegalOrderError("Observation", message, "name it once, and fly it less far")
    board.mark([piece], Mark.FLOWN, piece.marks.get(Mark.FLOWN, 0) + SPOTTING_COST)
    spotting.observe(board, piece)


def can_call_support(board: Board, side: str) -> bool:
    return side == US and board.scenario.air == "called" and board.track("support") is None


def call_support(board: Board, side: str) -> None:
    if not can_call_support(board, side):
        raise IllegalOrderError("Scenario Eight", "you have no air support to call", "leave it out")
    change = events.track("support", board.turn)
    board.emit(SupportCalled(turn=board.turn), "Scenario Eight", [change])


def end_support(board: Board) -> None:
    """Scenario Eight: when the second turn is over, the helicopters leave."""
    if board.track("support") == board.turn - spotting.SUPPORT_TURNS + 1:
        board.remove(board.helicopters(), WITHDRAWN, "Scenario Eight", "withdrawn")
        board.shelve(arrivals.waiting(board, US, "air"), SPARE)
        spotting.end_observation(board)


AIRMOBILE, RESUPPLY = "Airmobile", "Scenario Six"


def droppable(board: Board, side: str) -> list[Piece]:
    return arrivals.singly(board, arrivals.waiting(board, side, "drop"))


def check_drop(board: Board, piece: Piece, hex_: str, used: Collection[str] = ()) -> None:
    """`used` are the hexes of this turn's earlier drops."""
    force = board.recruits[piece.code].force
    if piece.counter.points > 1 and force.arrives == "drop" and board.is_waiting(piece):
        way_out = f"drop its parts ({' '.join(ids(board.parts(piece.code)))}), one to a hex"
        raise IllegalOrderError(AIRMOBILE, f"{piece.code} is a two-point unit", way_out)
    if piece.code not in ids(droppable(board, piece.side)):
        is_early = force.arrives == "drop" and force.turn > board.turn
        reason = f"comes on turn {force.turn}" if is_early else "is not waiting to be dropped"
        way_out = "the form lists those that are"
        raise IllegalOrderError(AIRMOBILE, f"{piece.code} {reason}", way_out)
    if hex_ in used:
        raise IllegalOrderError(AIRMOBILE, f"{hex_} has had its drop", "drop one point in each hex")
    check_site(board, piece, hex_)


def check_site(board: Board, piece: Piece, hex_: str) -> None:
    ground = board.ground
    if hex_ in ground.covering or hex_ in ground.lakes or hex_ not in ground.area:
        raise IllegalOrderError(AIRMOBILE, f"{hex_} is not open ground", "name a clear or hill hex")
    if any(board.at(near, foe(piece.side)) for near in ground.around([hex_], 1)):
        raise IllegalOrderError(AIRMOBILE, f"the enemy is in or beside {hex_}", "drop farther off")
    stacking.check_room(board, hex_, piece.side, piece.counter.points)


def drop(board: Board, piece: Piece, hex_: str) -> Piece:
    piece = board.bring_on(piece.code, hex_)
    board.emit(Dropped(unit=piece.id, hex=hex_), AIRMOBILE)
    return piece


def _hindrance(piece: Piece) -> str:
    if Mark.EMPTY not in piece.marks:
        return "is not empty"
    if piece.disrupted:
        return "is disrupted"
    return "moved last turn" if Mark.SPENT in piece.marks else ""


def empties(board: Board, side: str) -> list[Piece]:
    """Those that can be resupplied now, the crippled last."""
    able = (piece for piece in board.troops(side) if not _hindrance(piece))
    return sorted(able, key=lambda piece: (piece.is_crippled, piece.code))


def resupply(board: Board, side: str, orders: Sequence[kinds.Resupply]) -> None:
    chosen, most = list[Piece](), board.scenario.resupply
    for order in orders:
        with board.judging(order):
            pieces = [board.own(side, name) for name in order.units]
            for piece in pieces:
                if hindrance := _hindrance(piece):
                    raise IllegalOrderError(RESUPPLY, f"{piece.code} {hindrance}", "leave it out")
            if len({*ids(chosen), *ids(pieces)}) > most:
                raise IllegalOrderError(RESUPPLY, f"only {most} can be resupplied", "name fewer")
            chosen += pieces
    if chosen := chosen or empties(board, side)[:most]:
        audience = side if board.is_hidden else None
        board.emit(Resupplied(audience=audience, units=sorted({*ids(chosen)})), RESUPPLY)
        board.mark({piece.id: piece for piece in chosen}.values(), Mark.EMPTY, None)


def plan_initial(board: Board, side: str, orders: Orders) -> list[Flight]:
    """Plays the segment as if no gun hit, on a board that can be thrown away."""
    flights: list[Flight] = []
    for order in orders:
        if isinstance(order, kinds.Fly):
            flights += _plan_flight(board, side, order)
        elif isinstance(order, kinds.Drop):
            with board.judging(order):
                piece = board.own(side, order.unit, or_waiting=True)
                used = [flight.path[0] for flight in flights if flight.do == "drop"]
                check_drop(board, piece, order.hex, used)
                drop(board, piece, order.hex)
                flights.append(Flight(do="drop", unit=piece.code, path=(order.hex,)))
                _warn_of_flak(board, order, piece.code, [order.hex])
    for watch in of_type(kinds.Observe, orders):
        for name in watch.units:
            with board.judging(watch):
                observe(board, named(board, name, side))
                flights.append(Flight(do="observe", unit=name))
    return flights


def plan_final(board: Board, side: str, orders: Orders, firers: Collection[str]) -> list[Flight]:
    relocations = of_type(kinds.Relocate, orders)
    return [f for order in relocations for f in _plan_flight(board, side, order, firers)]


def _plan_flight(
    board: Board, side: str, order: kinds.Fly | kinds.Relocate, firers: Collection[str] = ()
) -> Iterator[Flight]:
    for name in order.units:
        with board.judging(order):
            piece = named(board, name, side)
            if name in firers:
                way_out = "it can only `fly` before it does"
                raise IllegalOrderError("Helicopters C", f"{name} fires in this phase", way_out)
            path = route(board, piece, order.path, final=isinstance(order, kinds.Relocate))
            fly(board, piece, path)
            board.note(order, f"{name} flies {' '.join(path)}")
            _warn_of_flak(board, order, name, path)
            yield Flight(do="fly", unit=name, path=path)


def _warn_of_flak(
    board: Board, order: kinds.Fly | kinds.Relocate | kinds.Drop, name: str, path: Collection[str]
) -> None:
    zone = air_defense_zone(board)
    if risks := [hex_ for hex_ in path if hex_ in zone]:
        board.warn(order, AIR_DEFENSE, f"{name} may be shot down over {' '.join(risks)}")


class Flights(Action[Board]):
    """It runs again after each roll for air defense, until nothing is left."""

    name = "flights"
    side: str
    final: bool = False

    def run(self, board: Board) -> None:
        spotting.look(board)
        while flight := board.flight_agenda(self.side, final=self.final).take():
            self._play(board, flight)
            if board.next_steps:
                board.then(self)
                return
            spotting.look(board)

    def _play(self, board: Board, flight: Flight) -> None:
        piece = board.piece(flight.unit)
        if flight.do == "drop":
            # Airmobile B. A unit that is shot down on its way in has spotted nothing.
            engage(board, drop(board, piece, flight.path[0]))
        elif not (board.find(piece.id) or board.is_waiting(piece)):
            return
        elif flight.do == "observe":
            observe(board, piece)
        else:
            self._fly_until_fired_on(board, piece, flight)

    def _fly_until_fired_on(self, board: Board, piece: Piece, flight: Flight) -> None:
        steps = enumerate(flight.path, start=1)
        under_fire = (n for n, hex_ in steps if gunners(board, piece, hex_))
        length = next(under_fire, len(flight.path))
        engage(board, fly(board, piece, flight.path[:length]))
        if rest := flight.path[length:]:
            agenda = board.flight_agenda(self.side, final=self.final)
            agenda.put_back(flight.model_copy(update={"path": rest}))
