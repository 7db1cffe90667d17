"""The Scenarios: deployment."""

from collections.abc import Mapping, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Orders, Phase
from pbm.games.red_star.model.board import SPARE, Board, Mark, Piece, foe, in_order
from pbm.games.red_star.model.events import Deployed
from pbm.games.red_star.model.orders import Entrench, Place
from pbm.games.red_star.rules import arrivals, helicopters, spotting, stacking
from pbm.games.red_star.rules.spotting import Spotters
from pbm.games.red_star.views import forms

RULE = "Deployment"


class Setup(Phase[Board]):
    """A side with nothing to place writes all the same, to file its standing orders."""

    name = "setup"
    rule = RULE
    accepts = (Place, Entrench)
    private = True

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        placings = [(order, name) for order in of_type(Place, orders) for name in order.units]
        # By hex, so that the names on the counters' backs say nothing of the letter's order.
        placings.sort(key=lambda pair: (_flies(board, pair[1]), pair[0].hex))
        for order, name in placings:
            with board.judging(order):
                _place(board, side, name, order.hex)
                _warn_of_exposure(board, order, board.standing_for(name))
        dug = {piece.id: piece for piece in _entrenched(board, side, of_type(Entrench, orders))}
        board.mark((dug[name] for name in sorted(dug)), Mark.ENTRENCHED)
        if not board.faults:
            with board.judging(None):
                _check_is_whole(board, side)
        if not board.scenario.helicopters_from:
            board.shelve(arrivals.waiting(board, side, "air"), SPARE)
        board.shelve(arrivals.waiting(board, side, "setup"), SPARE)  # dummies not wanted
        hexes = sorted({piece.place for piece in board.on_map(side)})
        stacks = [(h, in_order(p.id for p in board.on_map(side) if p.place == h)) for h in hexes]
        board.emit(Deployed(side=side, stacks=stacks), RULE)
        spotting.then_look(board)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.setup(board, side)


def _flies(board: Board, name: str) -> bool:
    return board.piece(name).counter.is_helicopter


def _place(board: Board, side: str, name: str, hex_: str) -> None:
    if _flies(board, name):
        piece = helicopters.named(board, name, side)
    else:
        piece = board.own(side, name, or_waiting=True)
    if not board.is_waiting(piece):
        raise IllegalOrderError(RULE, f"{name} is placed twice", "place it once")
    arrives = board.recruits[piece.code].force.arrives
    if arrives in ("entry", "drop") or (arrives == "air" and board.scenario.helicopters_from):
        raise IllegalOrderError(RULE, f"{name} arrives during play", "leave it out")
    if arrives == "air":
        _check_has_escort(board, piece, hex_)
        helicopters.bring_on(board, piece, hex_)
        return
    if arrives == "column":
        _check_column(board, piece)
    arrivals.check_zone(board, piece, hex_)
    if hex_ in board.ground.lakes:
        raise IllegalOrderError("Terrain", f"{hex_} is a lake", "name another hex")
    if board.at(hex_, foe(side)):
        raise IllegalOrderError("Movement G", f"the enemy is in {hex_}", "name another hex")
    stacking.check_room(board, hex_, side, piece.counter.points)
    board.bring_on(piece.code, hex_)


def _warn_of_exposure(board: Board, order: Place, piece: Piece) -> None:
    if piece.is_dummy and Spotters(board, foe(piece.side)).sees(piece.place):
        message = f"the enemy spots {piece.place}, so {piece.code} will be exposed at once"
        way_out = "put it in woods or a town, out of his sight"
        board.warn(order, spotting.HIDDEN_MOVEMENT, message, way_out)


def _check_has_escort(board: Board, piece: Piece, hex_: str) -> None:
    """Helicopters, Procedure"""
    escorts = (escort.place for escort in board.troops(piece.side))
    near = board.ground.around(escorts, helicopters.START_WITHIN)
    if hex_ not in near or hex_ not in board.ground.area:
        way_out = f"it starts in the area, within {helicopters.START_WITHIN} hexes of a ground unit"
        raise IllegalOrderError("Helicopters", f"{piece.code} cannot start in {hex_}", way_out)


def _in_column(board: Board, side: str) -> int:
    return sum(not piece.is_dummy for piece in board.troops(side))


def _check_column(board: Board, piece: Piece) -> None:
    arrivals.check_is_one_point(piece)
    if _in_column(board, piece.side) == (most := board.scenario.column[piece.side]):
        raise IllegalOrderError("Scenario Seven", f"only {most} units are set up", "place fewer")


def _check_is_whole(board: Board, side: str) -> None:
    waiting = arrivals.waiting(board, side, "setup")
    if left := [piece.code for piece in waiting if not piece.is_dummy]:
        raise IllegalOrderError(RULE, f"you have not placed {listing(left)}", "place every unit")
    if (placed := _in_column(board, side)) < (wanted := board.scenario.column.get(side, 0)):
        message = f"you have placed {placed} of the {wanted} units that are set up"
        raise IllegalOrderError("Scenario Seven", message, "place more")


def _entrenched(board: Board, side: str, orders: Sequence[Entrench]) -> list[Piece]:
    dug: list[Piece] = []
    for order in orders:
        with board.judging(order):
            if side not in board.scenario.entrenched:
                message = "in this scenario your units do not begin entrenched"
                raise IllegalOrderError("Entrenchment", message, "leave it out")
            named = [board.own(side, name) for name in order.units]
            for piece in named:
                if piece.place in board.ground.towns or piece.counter.is_helicopter:
                    message = f"{piece.code} is in a town or in the air"
                    raise IllegalOrderError("Entrenchment A", message, "leave it out")
            dug += named or [p for p in board.troops(side) if p.place not in board.ground.towns]
    return dug
