"""Movement: where a ground unit may go, and the phase as it is played, unit by unit."""

from collections import Counter as Tally
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine.figures import figure, listing, some_of
from pbm.engine.grid.paths import Reach
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action
from pbm.games.red_star.model.board import EXITED, Board, Mark, Piece, foe
from pbm.games.red_star.model.charts import POINT
from pbm.games.red_star.model.events import Blocked, Contingency, Leaving
from pbm.games.red_star.model.ground import Hop
from pbm.games.red_star.model.orders import Leg
from pbm.games.red_star.model.scenario import USSR
from pbm.games.red_star.rules import arrivals, entrenchment, spotting, stacking, zones
from pbm.games.red_star.rules.combat import assault
from pbm.games.red_star.rules.zones import OpportunityFire

_SCALE = 64
"""A search counts each half point as this, and each zone that is left as 1, to break ties."""


def check_can_move(piece: Piece) -> None:
    name, marks = piece.code, piece.marks
    if piece.counter.is_helicopter:
        message = f"{name} is a helicopter"
        raise IllegalOrderError("Helicopters B", message, "it flies in the offensive letter")
    if not piece.counter.move:
        raise IllegalOrderError("Movement A", f"{name} has no movement allowance", "leave it out")
    if Mark.FIRED in marks:
        message = f"{name} has fired in this player-turn"
        raise IllegalOrderError("Movement E", message, "leave it out")
    if Mark.HALTED in marks:
        raise IllegalOrderError("Movement L", f"{name} has finished its move", "give it one order")
    if Mark.ENTRENCHED in marks:
        way_out = f"`unentrench {name}` lets it move next turn"
        raise IllegalOrderError("Entrenchment E", f"{name} is entrenched", way_out)


class Way:
    """The map as one unit finds it. A unit that is still waiting starts from off the map."""

    def __init__(self, board: Board, mover: Piece) -> None:
        self._board, self._mover, self._ground = board, mover, board.ground
        self._friends: Tally[str] = Tally()
        for friend in board.troops(mover.side):
            self._friends[friend.place] += friend.counter.points * (friend.id != mover.id)
        self.enemies = {enemy.place for enemy in board.troops(foe(mover.side))}
        self._overflown = {h.place for h in board.helicopters() if not board.predates(2)}
        self.zone = zones.controlled_by(board, foe(mover.side))
        self._entered: list[str] = []
        edge = board.scenario.exit
        self._exits = board.ground.edge(edge) if edge and mover.side == USSR else []

    def enter(self, here: str, there: str, spent: int, *, assaulting: bool = False) -> int:
        """The half points spent once the unit is in the next hex."""
        mover, cost = self._mover, self._cost(here, there)
        self._check_is_open(here, there, assaulting=assaulting)
        self._entered += [here, there]
        if spent and not mover.is_fit:
            state = "crippled" if mover.is_crippled else "disrupted"
            raise IllegalOrderError("Results", f"{mover.code} is {state}", "it can move one hex")
        if spent and spent + cost > mover.counter.move * POINT:  # A: one hex is always allowed
            message = f"{mover.code} would have spent {as_points(spent + cost)} points at {there}"
            raise IllegalOrderError(
                "Movement C", message, f"it has {mover.counter.move}{self._jams()}"
            )
        return spent + cost

    def _jams(self) -> str:
        """J: the friends on a road, on or beside its path, that may have slowed it."""
        board, mover, roads = self._board, self._mover, self._ground.roads
        near = {
            t
            for h in self._entered
            if h != mover.place
            for t in (h, *board.map.neighbours.get(h, ()))
        }
        friends = [
            friend
            for friend in board.troops(mover.side)
            if friend.place in near and friend.place in roads and friend.place != mover.place
            if mover.counter.points == 1
        ]
        told = listing(f"{friend.code} in {friend.place}" for friend in friends)
        return f", and the road is taken by {told}" if friends else ""

    def _cost(self, here: str, there: str) -> int:
        board, counter = self._board, self._mover.counter
        if there == EXITED:
            if here not in self._exits:
                message = f"no unit can leave the map from {here}"
                raise IllegalOrderError("Sectors", message, "`move` it on the map instead")
            return POINT
        if there in self._ground.lakes:
            raise IllegalOrderError("Terrain", f"{there} is a lake", "go round it")
        if here not in board.map.hexes:
            return self._cost_of_entry(there)
        if there not in board.map.neighbours[here]:
            raise IllegalOrderError("Movement C", f"{there} is not next to {here}")
        if (hop := self._ground.hops(counter, here).get(there)) is None:
            raise IllegalOrderError("Sectors", f"{there} is out of bounds", "stay in the area")
        return self._paying(hop, there)

    def _cost_of_entry(self, there: str) -> int:
        arrivals.check_can_enter(self._board, self._mover, there)
        return self._paying(self._entry(there), there)

    def _entry(self, there: str) -> Hop:
        if self._board.recruits[self._mover.code].force.arrives == "column":
            return Hop(0, 0)  # Scenario Seven: it is placed there
        road = frozenset(["road"] if there in self._ground.roads else [])
        return self._ground.hop(self._mover.counter, there, road)

    def _paying(self, hop: Hop, there: str) -> int:
        empty, shared = self._prices(hop, there)
        return shared if self._friends[there] else empty

    def _prices(self, hop: Hop, there: str) -> tuple[int, int]:
        """J: without a friend in the hex, and with one.

        Only a one-point unit has the road, and only in a hex with no other unit, even a helicopter.
        """
        is_clear = there not in self.enemies and there not in self._overflown
        has_road = is_clear and self._mover.counter.points == 1
        return hop.by_road if has_road else hop.cross_country, hop.cross_country

    def hops(self, here: str) -> dict[str, tuple[int, int]]:
        """Both prices of each step from a hex. A way that enters an enemy's hex ends there."""
        if here == EXITED or here in self.enemies:
            return {}
        hops = self._ground.hops(self._mover.counter, here).items()
        prices = {there: self._prices(hop, there) for there, hop in hops}
        return prices | ({EXITED: (POINT, POINT)} if here in self._exits else {})

    def entries(self) -> dict[str, tuple[int, int]]:
        """The same, for a unit that is waiting."""
        gates = (h for h in arrivals.hexes_for(self._board, self._mover) if h not in self.enemies)
        return {gate: self._prices(self._entry(gate), gate) for gate in gates}

    def _check_is_open(self, here: str, there: str, *, assaulting: bool) -> None:
        board, mover, limit = self._board, self._mover, stacking.LIMIT
        if there in self.enemies and assaulting and here in board.map.hexes:
            assault.check_can_join(board, mover, there)
            limit = stacking.LIMIT_ASSAULTING_A_TOWN if there in self._ground.towns else limit
        elif there in self.enemies:
            is_held = any(not enemy.is_crippled for enemy in board.at(there, foe(mover.side)))
            if is_held or self._friends[there]:
                way_out = "go round it, or `assault` it from a hex on the map"
                raise IllegalOrderError("Movement G", f"the enemy is in {there}", way_out)
        if (total := self._friends[there] + mover.counter.points) > limit:  # H
            raise stacking.too_many(there, total, limit)

    def route(self, waypoints: Sequence[str]) -> tuple[str, ...]:
        """A path through these hexes, by the cheapest way between those that do not touch."""
        path, here = [], self._mover.place
        for goal in waypoints:
            if here not in self._board.map.hexes or goal in self._board.map.neighbours[here]:
                path.append(goal)
            elif goal != here:
                path += self._search(here, goal)
            here = goal
        return tuple(path)

    def _search(self, start: str, goal: str) -> tuple[str, ...]:
        if path := Reach(start, lambda here: self._steps(here, goal), goal=goal).found():
            return path
        if goal in self._ground.lakes:
            raise IllegalOrderError("Terrain", f"{goal} is a lake", "name another hex")
        if goal == EXITED and not self._exits:
            message = "your units cannot leave the map in this scenario"
            raise IllegalOrderError("Sectors", message, "`move` them instead")
        if goal != EXITED and not self._ground.is_in_bounds(start, goal):
            raise IllegalOrderError("Sectors", f"{goal} is out of bounds", "stay in the area")
        nearby = some_of(self._ground.hops(self._mover.counter, start), 6)
        message = f"no open path leads from {start} to {goal}"
        raise IllegalOrderError("Movement C", message, f"give its hexes, starting with {nearby}")

    def reach(self, start: str, points: int) -> Reach:
        """Every hex within some half points, by paths that brush nobody aside."""
        return Reach(start, self._steps, (points + 1) * _SCALE - 1)

    def costs(self, start: str, points: int) -> dict[str, int]:
        """The same hexes, with the half points that each costs."""
        return {hex_: cost // _SCALE for hex_, cost in self.reach(start, points).cost.items()}

    def _steps(self, here: str, goal: str = "") -> Iterator[tuple[str, int]]:
        room, risk = stacking.LIMIT - self._mover.counter.points, here in self.zone
        for there, hop in self._ground.hops(self._mover.counter, here).items():
            if there == goal or (there not in self.enemies and self._friends[there] <= room):
                yield there, self._paying(hop, there) * _SCALE + risk
        if goal == EXITED and here in self._exits:
            yield EXITED, POINT * _SCALE + risk


def as_points(halves: int) -> str:
    return figure(Fraction(halves, POINT))


def _check_not_brushed(enemies: Sequence[Piece]) -> None:
    """Results, Crippling: such a unit bars its hex for the phase, even to an assault."""
    for piece in enemies:
        if Mark.BRUSHED in piece.marks:
            message = f"{piece.id} in {piece.place} has been brushed aside once in this phase"
            raise IllegalOrderError("Results", message, "go round it, or brush it elsewhere")


def _hexes_aside(
    board: Board,
    mover: Piece,
    cripples: Sequence[Piece],
    wishes: Sequence[str],
    ahead: Collection[str],
) -> dict[str, str]:
    """A hex for each: the first that the letter names, or else the lowest out of the way."""
    hex_, side = cripples[0].place, cripples[0].side
    room = {
        near: stacking.room(board, near, side)
        for near in board.ground.hops(cripples[0].counter, hex_)
        if all(friend.id == mover.id for friend in board.at(near, mover.side))
    }
    gates = assault.gates(board, mover.side)
    others = sorted(room, key=lambda near: (near in gates, near in ahead))
    liking = [*(wish for wish in wishes if wish in room), *others]
    found = {}
    for piece in cripples:
        if not (near := next((h for h in liking if room[h] >= piece.counter.points), None)):
            message = f"there is no hex into which to brush {piece.id}"
            raise IllegalOrderError("Results", message, "go round it")
        found[piece.id] = near
        room[near] -= piece.counter.points
    return found


@dataclass
class Stretch:
    """As much of a path as a unit can take before anything else happens."""

    hexes: list[str]
    spent: int
    asides: dict[str, str]
    barred: IllegalOrderError | None = None
    under_fire: bool = False


def _stretch(board: Board, mover: Piece, leg: Leg, *, live: bool) -> Stretch:
    way, stretch = Way(board, mover), Stretch([], mover.marks.get(Mark.SPENT, 0), {})
    lookout = spotting.Lookout(board, mover) if live and board.is_hidden else None
    zone: Container[str] = way.zone if live else ()
    here = mover.place
    for number, there in enumerate(leg.path, start=1):
        assaulting = leg.do == "assault" and number == len(leg.path)
        try:
            spent = way.enter(here, there, stretch.spent, assaulting=assaulting)
            _check_not_brushed(enemies := board.at(there, foe(mover.side)))
            cripples = [] if assaulting else enemies
            asides = cripples and _hexes_aside(board, mover, cripples, leg.brush, leg.path)
        except IllegalOrderError as error:
            stretch.barred = error
            break
        if here in zone and (stretch.hexes or leg.stage != "cleared"):  # Zones F
            stretch.under_fire = True
            break
        stretch.hexes.append(here := there)
        stretch.spent, stretch.asides = spent, asides or {}
        if asides or (lookout and there != EXITED and lookout.is_news(there)):
            break
    return stretch


def _take(board: Board, mover: Piece, leg: Leg, stretch: Stretch) -> Piece:
    path, how = stretch.hexes, "march"
    if not path:
        return mover
    if mover.place not in board.map.hexes:
        mover, how = board.bring_on(mover.code, path[0]), "entry"
    gate = [mover.place, *path][-2]
    is_assault = not stretch.asides and bool(board.at(path[-1], foe(mover.side)))
    mover = board.shift(mover, path, "Movement", "assault" if is_assault else how)
    board.mark([mover], Mark.SPENT, stretch.spent)
    for name, hex_ in stretch.asides.items():
        brushed = board.shift(board.piece(name), [hex_], "Results", "brushed")
        board.mark([brushed], Mark.BRUSHED)
    if is_assault:
        assault.join(board, mover, gate, tripled=leg.tripled)
    return board.piece(mover.id)


def _rest(leg: Leg, stretch: Stretch) -> Leg:
    stage = "" if stretch.hexes else leg.stage
    return leg.model_copy(update={"path": leg.path[len(stretch.hexes) :], "stage": stage})


def rehearse(board: Board, mover: Piece, leg: Leg) -> Piece:
    """The whole move, as if nobody fired. Raises IllegalOrderError where the way is barred."""
    while leg.path:
        stretch = _stretch(board, mover, leg, live=False)
        if stretch.barred:
            raise stretch.barred
        mover, leg = _take(board, mover, leg, stretch), _rest(leg, stretch)
    board.mark([mover], Mark.HALTED)  # L
    return board.piece(mover.id)


def regroup(board: Board, side: str, leg: Leg) -> list[Piece]:
    pieces = [board.own(side, code) for code in leg.units]
    if leg.do == "combine":
        return [stacking.combine(board, pieces)]
    parts = stacking.split(board, pieces[0])
    board.unmark([part for part in parts if leg.onward and part.is_fit], Mark.HALTED)
    return parts


class March(Action[Board]):
    """Plays the movement letter. It runs again after each halt, until nothing is left."""

    name = "march"
    side: str

    def run(self, board: Board) -> None:
        while leg := board.leg_agenda(self.side).take():
            try:
                self._play(board, leg)
            except IllegalOrderError as error:
                order = f"{leg.do} {' '.join(leg.units)}"
                board.lapse(self.side, error.rule, order, error.message)
            if board.next_steps:
                board.then(self)
                return

    def _play(self, board: Board, leg: Leg) -> None:
        if leg.stage == "announced":
            self._resume(board, leg)
        elif leg.do in ("move", "assault"):
            self._advance(board, leg)
        elif leg.do in ("split", "combine"):
            regroup(board, self.side, leg)
        elif leg.do == "entrench":
            entrenchment.check_can_dig(board, digger := board.own(self.side, leg.units[0]))
            board.then(entrenchment.DigIn(unit=digger.id))
        elif leg.do == "unentrench":
            entrenchment.leave(board, board.own(self.side, leg.units[0]))
        else:
            stacking.eliminate_excess(board, self.side, leg.units)
            spotting.look(board)

    def _advance(self, board: Board, leg: Leg) -> None:
        mover = board.own(self.side, leg.units[0], or_waiting=True)
        check_can_move(mover)
        stretch, backs = _stretch(board, mover, leg, live=True), self._backs(board)
        mover, rest = _take(board, mover, leg, stretch), _rest(leg, stretch)
        spotting.look(board)
        if mover.place not in board.map.hexes and stretch.barred:
            raise stretch.barred
        if not board.find(mover.id):
            return  # it has left the map, or was a dummy
        if stretch.barred:
            error = stretch.barred
            stop = Blocked(audience=self.side, unit=mover.id, hex=mover.place, why=error.message)
            board.emit(stop, error.rule)
            self._go_on(board, mover, _diverted(board, mover, rest, "blocked"))
        elif stretch.under_fire:
            self._announce(board, mover, rest)
        elif rest.path and "sighting" in leg.cases and backs - self._backs(board):
            self._go_on(board, mover, _diverted(board, mover, rest, "sighting"))
        else:
            self._go_on(board, mover, rest)

    def _backs(self, board: Board) -> set[str]:
        return {piece.id for piece in board.troops(foe(self.side)) if piece.is_face_down}

    def _go_on(self, board: Board, mover: Piece, rest: Leg) -> None:
        if rest.path:
            board.leg_agenda(self.side).put_back(rest)
        else:
            board.mark([mover], Mark.HALTED)

    def _announce(self, board: Board, mover: Piece, rest: Leg) -> None:
        """Zones: a unit is attacked in the hex that it is about to leave."""
        is_held = bool(board.at(rest.path[0], foe(self.side)))
        is_assault = rest.do == "assault" and len(rest.path) == 1 and is_held
        board.set_marks([mover], {Mark.LEAVING: True, Mark.HALTED: True})
        board.emit(Leaving(unit=mover.id, hex=mover.place, assault=is_assault), "Zones")
        board.leg_agenda(self.side).put_back(rest.model_copy(update={"stage": "announced"}))
        board.then(OpportunityFire(owner=foe(self.side), unit=mover.id, assault=is_assault))

    def _resume(self, board: Board, leg: Leg) -> None:
        """Zones B. If HE fire has broken the unit down, each part that was missed goes on."""
        movers = [piece for piece in board.troops(self.side) if Mark.LEAVING in piece.marks]
        board.unmark(movers, Mark.LEAVING, Mark.HALTED)
        for mover in reversed(movers):
            rest = leg.model_copy(update={"units": (mover.code,), "stage": "cleared"})
            if mover.marks[Mark.LEAVING] == "missed" and "missed" in leg.cases:
                rest = _diverted(board, mover, rest, "missed")
            self._go_on(board, mover, rest)


def _diverted(board: Board, mover: Piece, leg: Leg, case: str) -> Leg:
    """What the letter said for this case: as far as the unit can go toward a new hex, if any."""
    way, path, goal = Way(board, mover), [], leg.cases.get(case, "")
    here, spent = mover.place, mover.marks.get(Mark.SPENT, 0)
    with suppress(IllegalOrderError):
        for there in way.route([goal]) if goal else ():
            spent = way.enter(here, there, spent)
            path.append(here := there)
    if case in leg.cases:
        board.emit(Contingency(audience=mover.side, unit=mover.id, case=case, goal=goal), "Zones B")
    return leg.model_copy(update={"do": "move", "path": tuple(path), "cases": {}})
