"""16.2 National policy, 16.52 discontent, and all else that keeps a unit where it is."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from itertools import product

from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.moscow.model.board import Ban, Board
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.rules import special_units, zones

REVOLT_TRACK = "revolt"
"""Once the roll is made: its `result`, and the turn `until` which that lasts."""

MILD, SEVERE = "discontent", "severe discontent"
_FACTORS = {None: Fraction(1), MILD: Fraction(1, 2), SEVERE: Fraction(1, 4)}

_OUT, _ELSEWHERE = "leave it out", "choose another hex"
_NONE: frozenset[str] = frozenset()


def is_non_russian(board: Board, unit: Unit) -> bool:
    """A Soviet division of Class II or III on the SW map."""
    is_reserve = board.counter(unit).readiness in ("II", "III") and unit.place in board.ground.land
    return is_reserve and board.ground.sheet_of(unit.place) == "SW"


def mood(board: Board, unit: Unit) -> str | None:
    revolt = board.track(REVOLT_TRACK)
    is_felt = revolt and board.turn <= revolt["until"] and is_non_russian(board, unit)
    return revolt["result"] if revolt and is_felt else None


def discontent_factor(board: Board, unit: Unit) -> Fraction:
    return _FACTORS.get(mood(board, unit), _FACTORS[None])


def _is_surrounded(board: Board, unit: Unit) -> bool:
    return all(
        board.enemies_at(hex_, unit.side) or zones.is_enemy_controlled(board, hex_, unit.side)
        for hex_ in board.ground.exits[unit.place]
    )


def why_tied(unit: Unit) -> IllegalOrderError | None:
    """What keeps a unit from moving and from attacking."""
    if Mark.TRANSPORTED in unit.marks:
        return IllegalOrderError("9.0", f"{unit.id} has made a strategic move this turn", _OUT)
    if Mark.MOBILIZING in unit.marks:
        return IllegalOrderError("15.32", f"{unit.id} is mobilizing", _OUT)
    if Mark.AT_PEACE in unit.marks:
        return IllegalOrderError("20.4", f"{unit.id} has sued for peace", _OUT)
    return None


def check_not_pinned(unit: Unit, pinned: Collection[str]) -> None:
    if unit.id in pinned:
        message = f"{unit.id} starts in an enemy zone of control on the NW map"
        raise IllegalOrderError("20.2", message, "it cannot move until turn 4")


def check_free(unit: Unit) -> None:
    if error := why_tied(unit):
        raise error


def check_may_attack(board: Board, unit: Unit) -> None:
    check_free(unit)
    if Mark.DROPPED in unit.marks:
        raise IllegalOrderError("13.22", f"{unit.id} has landed on open ground this turn", _OUT)
    if mood(board, unit) == SEVERE and not _is_surrounded(board, unit):
        message = f"{unit.id} is in severe discontent, and is not surrounded"
        raise IllegalOrderError("16.52", message, _OUT)
    board.special.check_may_attack(board, unit)


def may_attack(board: Board, unit: Unit) -> bool:
    return allows(check_may_attack, board, unit)


@cached(reads=("stance", "roused"))
def lasting_bans(board: Board, nation: str) -> list[Ban]:
    """Those that hold for a retreat as well as for a move."""
    found, abroad = [], board.ground.abroad
    if (allowed := board.charts.policy.get(nation)) is not None:
        found.append(Ban(abroad(nation, allowed), "16.21", "national policy forbids it"))
    if board.stance(nation) == "self-defense" and not board.is_roused(nation):
        found.append(Ban(abroad(nation), "16.42", "its nation fights only in self-defense"))
    return found


def bans(board: Board, unit: Unit) -> list[Ban]:
    return [*lasting_bans(board, board.nation(unit)), *board.special.bans(board, unit)]


def _closed(board: Board, unit: Unit, in_force: Collection[Ban]) -> frozenset[str]:
    """A unit that finds itself in a forbidden country may still move within it."""
    if not in_force:
        return _NONE
    here = board.ground.country.get(unit.place)
    return _NONE.union(*[ban.countries for ban in in_force]) - {here}


def closed_countries(board: Board, unit: Unit) -> frozenset[str]:
    return _closed(board, unit, bans(board, unit))


@cached(reads=("side", "stance", "roused"))
def _retreat_bans(board: Board, nation: str, cornered: bool) -> list[Ban]:
    """Only a unit that is `cornered`, with no other retreat, violates a neutral."""
    neutral = _NONE if cornered else board.inviolate_countries()
    return [*lasting_bans(board, nation), Ban(neutral, "16.12", "it is neutral, and a last resort")]


def closed_to_retreat(board: Board, unit: Unit, *, cornered: bool = False) -> frozenset[str]:
    return _closed(board, unit, _retreat_bans(board, board.nation(unit), cornered))


def _check_bans(board: Board, unit: Unit, hex_: str, in_force: Iterable[Ban], way_out: str) -> None:
    country = board.ground.country.get(hex_)
    for ban in in_force:
        if country in ban.countries and country in _closed(board, unit, [ban]):
            message = f"{unit.id} may not enter {country} at {hex_}: {ban.reason}"
            raise IllegalOrderError(ban.rule, message, way_out)


def check_may_enter(board: Board, unit: Unit, hex_: str) -> None:
    _check_bans(board, unit, hex_, bans(board, unit), _ELSEWHERE)
    special_units.check_terrain(board, unit, hex_)


def check_may_stop(board: Board, unit: Unit, place: str) -> None:
    """For a move that could pass through."""
    if place in board.ground.sea:
        message = f"{unit.id} would end its move at sea, in {place}"
        raise IllegalOrderError("13.53", message, _ELSEWHERE)
    if any(other.side in board.allies(unit.side) for other in board.position.at(place)):
        message = f"{unit.id} may pass through your ally's units in {place}, but not stop there"
        raise IllegalOrderError("20.2", message, _ELSEWHERE)


def check_may_retreat(
    board: Board,
    units: Iterable[Unit],
    path: Iterable[str],
    way_out: str = _ELSEWHERE,
    *,
    cornered: bool = False,
) -> None:
    for unit, hex_ in product(units, path):
        _check_bans(board, unit, hex_, _retreat_bans(board, board.nation(unit), cornered), way_out)
        special_units.check_terrain(board, unit, hex_)
