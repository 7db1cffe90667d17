"""The Scenarios: units that enter the map after set-up."""

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.games.red_star.model.board import WAITING, Board, Piece, foe
from pbm.games.red_star.rules import stacking


def zones_for(board: Board, piece: Piece) -> list[str]:
    """Where a unit may be set up, or enter."""
    own = board.recruits[piece.code].force.zone
    forces = (force for force in board.scenario.forces if force.side == piece.side)
    return [own] if own else list(dict.fromkeys(force.zone for force in forces if force.zone))


def hexes_for(board: Board, piece: Piece) -> list[str]:
    hexes = {hex_ for zone in zones_for(board, piece) for hex_ in board.ground.zone(zone)}
    return sorted(hexes - board.ground.lakes)


def check_zone(board: Board, piece: Piece, hex_: str) -> None:
    zones = zones_for(board, piece)
    if not any(hex_ in board.ground.zone(zone) for zone in zones):
        where = listing((board.scenario.zones[zone].says for zone in zones), "or")
        message = f"{piece.code} cannot start in {hex_}"
        raise IllegalOrderError("Deployment", message, f"it starts {where}")


def waiting(board: Board, side: str, *ways: str) -> list[Piece]:
    """The units that may arrive by now in these ways. A two-point unit stands for its parts."""
    pieces = (piece for piece in board.pieces(side) if piece.place == WAITING and piece.code)
    forces = ((piece, board.recruits[piece.code].force) for piece in pieces)
    return [p for p, force in forces if force.arrives in ways and force.turn <= max(board.turn, 1)]


def singly(board: Board, pieces: list[Piece]) -> list[Piece]:
    return [part for p in pieces for part in (board.parts(p.code) if p.counter.points > 1 else [p])]


def check_can_enter(board: Board, piece: Piece, hex_: str) -> None:
    arrives = board.recruits[piece.code].force.arrives
    if arrives not in ("entry", "column"):
        way_out = "`drop` it in an offensive letter" if arrives == "drop" else "leave it out"
        raise IllegalOrderError("Deployment", f"{piece.code} cannot march on", way_out)
    if arrives == "column":
        check_is_one_point(piece)
    check_zone(board, piece, hex_)


def check_is_one_point(piece: Piece) -> None:
    if piece.counter.points > 1:
        message = f"{piece.code} is a two-point unit"
        raise IllegalOrderError("Scenario Seven", message, "name its parts instead")


def quota(board: Board, side: str) -> int:
    """How many one-point units of a column enter in this turn. Turn 1's were set up."""
    return board.scenario.column.get(side, 0) if board.turn > 1 else 0


def check_all_have_come(board: Board, side: str, entered: int) -> None:
    """Those that must enter do so while there is room. `entered` counts units of a column."""
    late = [piece for piece in waiting(board, side, "entry") if not piece.is_dummy]
    if entered < (most := quota(board, side)):
        late += waiting(board, side, "column")
    for piece in late:
        hexes = (hex_ for hex_ in hexes_for(board, piece) if not board.at(hex_, foe(side)))
        if hex_ := next((hex_ for hex_ in hexes if stacking.room(board, hex_, side) > 0), None):
            due = f"{most - entered} more units" if most else listing(p.code for p in late)
            way_out = f"write `move {singly(board, [piece])[0].code} {hex_}`, and so on"
            raise IllegalOrderError("Deployment", f"{due} must enter", way_out)
