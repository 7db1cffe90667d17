"""16.52 What discontent does to the Soviet divisions that have not gone over."""

from fractions import Fraction

from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.games.moscow import zones
from pbm.games.moscow.board import Board

TRACK = "revolt"
"""Once the roll is made: its `result`, and the turn `until` which that lasts."""

MILD, SEVERE = "discontent", "severe discontent"


def is_non_russian(board: Board, unit: Unit) -> bool:
    """A Soviet division of Class II or III on the SW map."""
    return (
        board.counter(unit).readiness in ("II", "III")
        and unit.place in board.ground.land
        and board.ground.sheet_of(unit.place) == "SW"
    )


def mood(board: Board, unit: Unit) -> str | None:
    revolt = board.position.tracks.get(TRACK)
    is_felt = revolt and board.turn <= revolt["until"] and is_non_russian(board, unit)
    return revolt["result"] if revolt and is_felt else None


def attack_factor(board: Board, unit: Unit) -> Fraction:
    return {MILD: Fraction(1, 2), SEVERE: Fraction(1, 4)}.get(mood(board, unit) or "", Fraction(1))


def is_slowed(board: Board, unit: Unit) -> bool:
    return mood(board, unit) == SEVERE


def check_will_attack(board: Board, unit: Unit) -> None:
    if mood(board, unit) == SEVERE and not _is_surrounded(board, unit):
        message = f"{unit.id} is in severe discontent, and is not surrounded"
        raise IllegalOrderError("16.52", message, "leave it out")


def _is_surrounded(board: Board, unit: Unit) -> bool:
    return all(
        board.enemies_at(hex_, unit.side) or zones.is_enemy_controlled(board, hex_, unit.side)
        for hex_ in board.ground.exits[unit.place]
    )
