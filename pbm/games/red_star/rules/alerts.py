"""Orders that cost their writer a unit for certain. Nothing here reads a secret of the enemy's."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from pbm.engine.figures import listing
from pbm.engine.orders import Order
from pbm.games.red_star.model.board import Board, Piece, in_order


class Cost(NamedTuple):
    rule: str
    reason: str

    def message(self, codes: Iterable[str]) -> str:
        return f"you lose {listing(in_order(codes))}, {self.reason}"


TRIPLING = Cost("Weapons G", "since a unit that triples leaves the game after its attack")
MISSILES = Cost("Weapons F", "since a missile unit leaves the game once it fires")
ROCKETS = Cost("Helicopters A", "since a rocket helicopter leaves the game once it fires")
BLAST = Cost("Nuclear B", "since no roll saves a unit so near the blast")
OVERSTACKING = Cost("Combat R", "since this letter leaves a hex overstacked")
NO_WAY_BACK = Cost("Movement K", "since the assault cannot win, and there is no room to fall back")


def cost_of_attacking(board: Board, piece: Piece, *, tripled: bool) -> Cost | None:
    """Why a unit will leave the game if it attacks. Scenario Six keeps its OTOWs."""
    if piece.counter.is_missile:
        return None if board.scenario.resupply else MISSILES
    if piece.counter.fires_once:
        return ROCKETS
    return TRIPLING if tripled else None


def tell(board: Board, order: Order | None, cost: Cost, lost: Iterable[Piece]) -> None:
    if codes := [piece.code for piece in lost]:
        board.alert(order, cost.rule, cost.message(codes))


def tell_of_attack(
    board: Board, order: Order, attackers: Iterable[Piece], tripled: Container[str]
) -> None:
    lost: dict[Cost, list[Piece]] = {}
    for piece in attackers:
        if cost := cost_of_attacking(board, piece, tripled=piece.code in tripled):
            lost.setdefault(cost, []).append(piece)
    for cost, pieces in lost.items():
        tell(board, order, cost, pieces)
