"""Helicopters D, with its errata: the Soviet Air Defense Zones."""

from pbm.engine import standing
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.red_star import hidden, naming, tray
from pbm.games.red_star.board import Board, Mark, Piece
from pbm.games.red_star.charts import AirDefense
from pbm.games.red_star.events import FlakFired
from pbm.games.red_star.orders import StandingFlak
from pbm.games.red_star.scenario import USSR

RULE = "Helicopters D"


def table(board: Board, piece: Piece) -> AirDefense:
    rows = board.charts.air_defense
    return rows.get(piece.counter.model, rows["others"])


def zone(board: Board) -> set[str]:
    """The hexes that some Soviet unit covers, as far as this position shows."""
    fit = (piece for piece in board.troops(USSR) if piece.is_fit and not piece.is_dummy)
    return {
        h for piece in fit for h in board.ground.around([piece.place], table(board, piece).radius)
    }


def gunners(board: Board, target: Piece, hex_: str) -> list[Piece]:
    """Those that fire at a helicopter or a drop in a hex: all that can, unless told otherwise."""
    order = next(iter(standing.of_kind(board, USSR, StandingFlak)), StandingFlak(when="always"))
    if order.when == "unseen" and target.counter.kind == "observer":
        return []
    able = [
        piece
        for piece in board.troops(USSR)
        if piece.is_fit
        and not piece.is_dummy
        and board.map.distance(piece.place, hex_) <= table(board, piece).radius
        and naming.covers(board, order.units, piece) != (order.when == "never")
    ]
    # In the order of their names, an unseen gunner's place in the row would point to its counter.
    unseen = sorted((p for p in able if p.is_face_down), key=lambda p: -table(board, p).die)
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
        gunner, is_hit = left[0], roll.die <= table(board, left[0]).die
        if target.counter.kind == "observer":  # Observation B, C and D
            board.mark([gunner], Mark.OBSERVED)
            hidden.turn_up(board, [gunner])
        name = "" if board.piece(gunner.id).is_face_down else gunner.id
        result = "hit" if is_hit else "miss"
        shot = FlakFired(
            unit=self.unit, over=self.hex, gunner=name, roll=roll.number, result=result
        )
        board.tell(shot, RULE)
        if is_hit:
            tray.eliminate(board, [target], RULE, "shot-down")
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
        hidden.then_look(board)
