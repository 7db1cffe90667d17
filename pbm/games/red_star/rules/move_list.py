"""Judges a movement letter, by playing it as if nobody fired."""

from dataclasses import dataclass

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.steps import Orders
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import EXITED, Board, Mark, Piece, foe
from pbm.games.red_star.model.orders import Leg
from pbm.games.red_star.rules import alerts, arrivals, entrenchment, movement, stacking
from pbm.games.red_star.rules.combat import assault, fire
from pbm.games.red_star.rules.movement import Way, as_points, check_can_move

Moving = kinds.Move | kinds.Assault | kinds.Exit


@dataclass
class _Hazards:
    """What the paths of one order's units meet."""

    fire: bool = False
    cripples: bool = False


def _warn_of_idle(board: Board, order: Order, part: Order, why: str) -> None:
    board.warn(order, part.rule, f"`{part.text()}` cannot apply: as things stand, {why}")


def _why_idle(board: Board, side: str, order: Moving, clause: Order, hazards: _Hazards) -> str:
    """A detour keeps the order's `retreat` and `brush`, and its path is not yet known."""
    case = clause.case if isinstance(clause, kinds.If) else ""
    detours = {other.case for other in of_type(kinds.If, order.clauses) if other.hex}
    if case == "sighting" and not any(p.is_face_down for p in board.troops(foe(side))):
        return "no enemy counter is face down"
    is_retreat = isinstance(clause, kinds.Retreat)
    needs_fire = case == "missed" or (is_retreat and not detours - {"missed"})
    if needs_fire and not hazards.fire:
        return "the path leaves no enemy zone of control"
    if isinstance(clause, kinds.Brush) and not (hazards.cripples or detours):
        return "no crippled enemy is on the path"
    return ""


class MoveList:
    """Give it a board that can be thrown away."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self.legs: list[Leg] = []
        self._column = 0
        """How many units of a column have entered."""
        self._was_overstacked = bool(stacking.overstacked(board, side))
        self._hazards = _Hazards()
        """Of the order in hand."""

    def judge(self, orders: Orders) -> None:
        for order in orders:
            self.add(order)
        for order in of_type(kinds.Unentrench, orders):
            self._for_each(order, order.units)
        for digging in of_type(kinds.Entrench, orders):
            self._for_each(digging, digging.units or entrenchment.diggers(self._board, self._side))
        self._conform(of_type(kinds.Lose, orders))
        self._tell_odds(of_type(kinds.Assault, orders))
        if not self._board.faults:  # a unit whose entry is refused has one fault, and not two
            with self._board.judging(None):
                arrivals.check_all_have_come(self._board, self._side, self._column)

    def _tell_odds(self, orders: list[kinds.Assault]) -> None:
        board, side = self._board, self._side
        for hex_, last in {order.hex: order for order in orders}.items():
            if board.at(hex_, side) and board.at(hex_, foe(side)):
                board.note(last, assault.prospects(board, side, hex_))
                self._tell_of_the_way_back(last)

    def _tell_of_the_way_back(self, order: kinds.Assault) -> None:
        board, side = self._board, self._side
        party = [p for p in board.at(order.hex, side) if Mark.GATE in p.marks]
        lost = assault.stranded(board, [p for p in party if Mark.TRIPLING not in p.marks])
        if assault.is_hopeless(board, side, order.hex):
            alerts.tell(board, order, alerts.NO_WAY_BACK, lost)
        elif lost:
            message = f"if the assault fails, you lose {listing(p.code for p in lost)}"
            board.warn(order, "Movement K", message, "leave room to fall back")

    def add(self, order: Order) -> None:
        """The orders that are played where they stand. The others wait for the end of the phase."""
        if isinstance(order, Moving):
            with self._board.judging(order):
                self._check_clauses(order)
                self._move_all(order)
        elif isinstance(order, kinds.Split):
            self._for_each(order, order.units)
        elif isinstance(order, kinds.Combine):
            with self._board.judging(order):
                codes = tuple(self._board.own(self._side, name).code for name in order.units)
                (whole,) = self._regroup(Leg(do="combine", units=codes))
                self._board.note(order, f"they become {whole.code}")

    def _move_all(self, order: Moving) -> None:
        board, self._hazards, done = self._board, _Hazards(), len(self.legs)
        self._for_each(order, order.units)
        legs = self.legs[done:]
        tripling = (board.standing_for(leg.units[0]) for leg in legs if leg.tripled)
        alerts.tell(board, order, alerts.TRIPLING, tripling)
        for clause in order.clauses if len(legs) == len(order.units) else ():
            if why := _why_idle(board, self._side, order, clause, self._hazards):
                _warn_of_idle(board, order, clause, why)

    def _check_clauses(self, order: Moving) -> None:
        ground, cases = self._board.ground, set()
        self._tripled(order)
        for clause in of_type(kinds.If, order.clauses):
            if clause.case in cases:
                message = f"`if {clause.case}` is given twice"
                raise IllegalOrderError(clause.rule, message, "keep one")
            cases.add(clause.case)
            if clause.hex in ground.lakes:
                raise IllegalOrderError("Terrain", f"{clause.hex} is a lake", "name another hex")
            if clause.hex and not ground.is_in_bounds("", clause.hex):
                message = f"{clause.hex} is out of bounds"
                raise IllegalOrderError("Sectors", message, "stay in the area")

    def _tripled(self, order: Moving) -> tuple[str, ...]:
        board = self._board
        party = [board.standing_for(name) for name in order.units if name in board.position.units]
        return fire.tripled(order.clauses, party)

    def _for_each(self, order: Order, names: tuple[str, ...]) -> None:
        for name in names:
            with self._board.judging(order):
                if isinstance(order, Moving):
                    self._move(order, self._board.own(self._side, name, or_waiting=True))
                elif isinstance(order, kinds.Split):
                    self._split(self._board.own(self._side, name))
                else:
                    self._dig(order, self._board.own(self._side, name))

    def _move(self, order: Moving, mover: Piece) -> None:
        board = self._board
        check_can_move(mover)
        self._count_on_retreats(order)
        way, is_waiting = Way(board, mover), mover.place not in board.map.hexes
        leg = self._leg(order, mover, way)
        is_column = is_waiting and board.recruits[mover.code].force.arrives == "column"
        if is_column and self._column == (quota := arrivals.quota(board, self._side)):
            message = f"only {quota} units enter in a turn" if quota else "none enters until turn 2"
            raise IllegalOrderError("Scenario Seven", message, f"{mover.code} must wait")
        trial = board.scratch()
        moved = movement.rehearse(trial, mover, leg)
        crossed = leg.path[:-1] if leg.do == "assault" else leg.path
        self._hazards.cripples |= not way.enemies.isdisjoint(crossed)
        board.adopt(trial)
        self.legs.append(leg)
        self._column += is_column
        cost = as_points(moved.marks[Mark.SPENT])
        board.note(order, f"{mover.code} goes {' '.join(leg.path)}, for {cost}")
        if risks := [hex_ for hex_ in (mover.place, *leg.path[:-1]) if hex_ in way.zone]:
            self._hazards.fire = True
            board.warn(order, "Zones", f"{mover.code} may be fired on in {' '.join(risks)}")

    def _count_on_retreats(self, order: Moving) -> None:
        """A move that is written ahead may name a hex whose units the same letter attacks."""
        board = self._board
        for hex_ in order.path:
            stack = board.at(hex_, foe(self._side))
            if stack and all(Mark.DOUBTFUL in piece.marks for piece in stack):
                message = f"this order lapses unless your fire clears the way into {hex_}"
                board.warn(order, "Movement G", message, "an `assault` goes in either way")
                board.eliminate(stack, "", "combat")

    def _leg(self, order: Moving, mover: Piece, way: Way) -> Leg:
        board, goal = self._board, [EXITED] if isinstance(order, kinds.Exit) else []
        if isinstance(order, kinds.Assault):
            goal = [order.hex]
            if board.at(order.hex, foe(self._side)):
                assault.check_can_join(board, mover, order.hex)
            elif board.strict:  # written ahead, it is a move into the hex that the enemy has left
                raise IllegalOrderError("Combat T", f"no enemy is in {order.hex}", "`move` there")
        if not (path := way.route([*order.path, *goal])):
            raise IllegalOrderError("Movement B", f"{mover.code} is already there", "leave it out")
        return Leg(
            do="assault" if isinstance(order, kinds.Assault) else "move",
            units=(mover.code,),
            path=path,
            cases={clause.case: clause.hex for clause in of_type(kinds.If, order.clauses)},
            retreat=next((clause.hex for clause in of_type(kinds.Retreat, order.clauses)), ""),
            brush=tuple(h for clause in of_type(kinds.Brush, order.clauses) for h in clause.hexes),
            tripled=mover.code in self._tripled(order),
        )

    def _split(self, whole: Piece) -> None:
        onward = any(leg.do == "move" and leg.units == (whole.code,) for leg in self.legs[-1:])
        self._regroup(Leg(do="split", units=(whole.code,), onward=onward))

    def _regroup(self, leg: Leg) -> list[Piece]:
        pieces = movement.regroup(self._board, self._side, leg)
        self.legs.append(leg)
        return pieces

    def _dig(self, order: Order, piece: Piece) -> None:
        if isinstance(order, kinds.Entrench):
            entrenchment.check_can_dig(self._board, piece)
            leg = Leg(do="entrench", units=(piece.code,))
        else:
            entrenchment.check_can_leave(piece)
            leg = Leg(do="unentrench", units=(piece.code,))
        if leg not in self.legs:  # one roll, however often it is named
            self.legs.append(leg)

    def _conform(self, orders: list[kinds.Lose]) -> None:
        board, codes = self._board, []
        for order in orders:
            with board.judging(order):
                codes += [board.own(self._side, name).code for name in order.units]
                if not self._was_overstacked:
                    _warn_of_idle(board, order, order, "no hex is overstacked")
        alerts.tell(board, None, alerts.OVERSTACKING, stacking.excess(board, self._side, codes))
        self.legs.append(Leg(do="conform", units=tuple(codes)))
