"""Close Assault, and Movement K."""

from collections import Counter as Tally
from collections.abc import Sequence
from fractions import Fraction

from pbm.engine.figures import figure
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action
from pbm.games.red_star.model.board import EXPENDED, Board, Mark, Piece, foe
from pbm.games.red_star.model.events import Taken
from pbm.games.red_star.rules import spotting, stacking
from pbm.games.red_star.rules.combat import fire, results
from pbm.wargame.odds import Factor, Term, chances, term, total, working

IN_A_TOWN: Factor = "town", Fraction(2)
"""U"""
UNESCORTED: Factor = "no infantry", Fraction(1)
"""V: it multiplies nothing, and tells why the unit defends with its stacking points."""


def is_armed_for_it(piece: Piece) -> bool:
    """S"""
    return piece.is_fit and piece.counter.weapon not in ("HE", "") and not piece.counter.is_missile


def check_can_join(board: Board, piece: Piece, hex_: str) -> None:
    """S"""
    name, counter = piece.code, piece.counter
    if not piece.is_fit:
        state = "crippled" if piece.is_crippled else "disrupted"
        raise IllegalOrderError("Results", f"{name} is {state}, and cannot attack", "leave it out")
    if not is_armed_for_it(piece):
        arms = "missiles" if counter.is_missile else "HE weapons" if counter.weapon else "no weapon"
        raise IllegalOrderError("Combat S", f"{name} has {arms}", "it cannot close assault")
    if not any(p.counter.is_infantry for p in (piece, *board.at(hex_, piece.side))):
        message = f"{name} is not infantry, and no infantry of yours is in {hex_}"
        raise IllegalOrderError("Combat S", message, "send infantry in first")


def join(board: Board, piece: Piece, gate: str, *, tripled: bool) -> None:
    number = len(_assaulting(board, piece.side))
    board.set_marks([piece], {Mark.GATE: [number, gate], Mark.TRIPLING: tripled or None})


def _assaulting(board: Board, side: str) -> list[Piece]:
    pieces = (piece for piece in board.troops(side) if Mark.GATE in piece.marks)
    return sorted(pieces, key=lambda piece: piece.marks[Mark.GATE])


def gates(board: Board, side: str) -> set[str]:
    """The hexes to which the units that are in close assaults would fall back."""
    return {piece.marks[Mark.GATE][1] for piece in _assaulting(board, side)}


def _attack(piece: Piece) -> Term:
    """T: the printed strength, whatever the weapon. Combat C lets it be tripled in any phase."""
    return term(piece.id, piece.counter.attack, *[fire.TRIPLED] * (Mark.TRIPLING in piece.marks))


def defense_of(board: Board, piece: Piece) -> Term:
    """V. Entrenchment D: no entrenchment counts."""
    counter = piece.counter
    has_infantry = any(p.counter.is_infantry for p in board.at(piece.place, piece.side))
    factors = [IN_A_TOWN] if piece.place in board.ground.towns else []
    if not has_infantry and counter.kind != "cavalry":
        return Term(piece.id, counter.points, (UNESCORTED, *factors))
    return term(piece.id, counter.defense, *factors)


def prospects(board: Board, side: str, hex_: str) -> str:
    """What a check says of a hex that a letter's units have entered."""
    defenders = board.at(hex_, foe(side))
    if not all(piece.code for piece in defenders):
        return f"the odds are unknown: a counter in {hex_} is face down"
    ours, theirs = [*map(_attack, board.at(hex_, side))], [defense_of(board, p) for p in defenders]
    column = board.charts.column(total(ours), total(theirs))
    odds = f"{figure(total(ours))} to {figure(total(theirs))} is {column.label}"
    return f"if all get in, {odds}\n{working(ours, theirs)}\nchances: {chances(column.cells)}"


def is_hopeless(board: Board, side: str, hex_: str) -> bool:
    """Whether no roll can clear the hex, going by the defenders as they are seen to be."""
    defenders = board.at(hex_, foe(side))
    if any(not piece.code or Mark.DOUBTFUL in piece.marks for piece in defenders):
        return False
    ours, theirs = map(_attack, board.at(hex_, side)), (defense_of(board, p) for p in defenders)
    cells = board.charts.column(total([*ours]), total([*theirs])).cells
    return not any(all(results.drives_out(p, cell.value) for p in defenders) for cell in cells)


def stranded(board: Board, attackers: Sequence[Piece]) -> list[Piece]:
    """K: those that could not fall back. The last unit in is the first out."""
    lost, back = [], Tally[str]()
    for piece in sorted(attackers, key=lambda piece: piece.marks[Mark.GATE], reverse=True):
        gate = piece.marks[Mark.GATE][1]
        back[gate] += piece.counter.points
        if back[gate] > stacking.room(board, gate, piece.side) or board.at(gate, foe(piece.side)):
            lost.append(piece)
    return lost


class CloseAssaults(Action[Board]):
    """Phase C: the hexes in the order in which they were first entered."""

    name = "close-assaults"
    side: str

    def run(self, board: Board) -> None:
        if not (assaulting := _assaulting(board, self.side)):
            return
        hex_ = assaulting[0].place
        attackers, defenders = board.at(hex_, self.side), board.at(hex_, foe(self.side))
        if defenders:
            defense = [defense_of(board, piece) for piece in defenders]
            results.declare(board, self.side, "assault", [*map(_attack, attackers)], [defense])
            spent = [piece for piece in attackers if Mark.TRIPLING in piece.marks]
            board.remove(spent, EXPENDED, "Weapons G", "tripled")
        board.then(Repulse(side=self.side, hex=hex_))
        spotting.then_look(board)
        board.then(self)


class Repulse(Action[Board]):
    """K: if any defender is left, the last unit in is the first out."""

    name = "repulse"
    side: str
    hex: str

    def run(self, board: Board) -> None:
        attackers = [piece for piece in _assaulting(board, self.side) if piece.place == self.hex]
        board.unmark(attackers, Mark.GATE, Mark.TRIPLING)
        if not board.at(self.hex, foe(self.side)):
            if attackers:  # they may all have tripled
                board.emit(Taken(side=self.side, hex=self.hex), "Combat T")
            return
        lost = stranded(board, attackers)
        for piece in reversed(attackers):
            if piece in lost:
                board.eliminate([piece], "Movement K", "no-way-back")
            else:
                board.shift(piece, [piece.marks[Mark.GATE][1]], "Movement K", "repulsed")
