"""Who can join an attack, and the column that it is fought on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from pbm.engine.position import Unit
from pbm.engine.world import Column
from pbm.games.classic.model.board import Board, Mark
from pbm.games.classic.model.settings import Ground, exact
from pbm.games.classic.rules import victory
from pbm.wargame import odds
from pbm.wargame.odds import Factor, Strengths

Cover = list[tuple[str, Ground]]


def touches(board: Board, unit: Unit, hexes: Sequence[str]) -> bool:
    return all(hex_ in board.ground.contact[unit.place] for hex_ in hexes)


def can_bombard(board: Board, unit: Unit, hex_: str) -> bool:
    is_engaged = unit.place in board.enemy_zones(unit.side)
    return (
        hex_ not in board.ground.contact[unit.place]
        and board.map.distance(unit.place, hex_) <= board.counter(unit).range
        and (board.rules.combat.bombard_from_zones or not is_engaged)
        and Mark.DISPLACED not in unit.marks
        and board.ground.sees(unit.place, hex_)
    )


def can_join(board: Board, unit: Unit, hexes: Sequence[str]) -> bool:
    """It touches every hex, or else can bombard one of them."""
    if touches(board, unit, hexes):
        return True
    return bool(board.counter(unit).range) and any(can_bombard(board, unit, h) for h in hexes)


def helping(found: Iterator[tuple[str, Ground]], side: str) -> Cover:
    some = ((word, g) for word, g in found if g.multiplier != 1 or g.shift)
    return [(word, ground) for word, ground in some if side in (ground.only_for or (side,))]


def cover(board: Board, hex_: str, side: str, posts: Sequence[str]) -> Cover:
    """For a defender. Hexsides count if every attacker next to him is across one: the least."""
    ground = board.ground
    across = [helping(ground.on_hexside(post, hex_), side) for post in posts]
    least = min(across, key=lambda some: [(g.multiplier, g.shift) for _, g in some], default=[])
    found = [*helping(ground.in_hex(hex_), side), *least]
    if board.rules.combat.terrain == "best":
        return sorted(found, key=lambda each: (each[1].multiplier, each[1].shift))[-1:]
    return found


def factors(some: Cover) -> list[Factor]:
    return [(word, exact(ground.multiplier)) for word, ground in some]


@dataclass(frozen=True)
class Odds:
    strengths: Strengths[Fraction]
    shifts: list[tuple[str, int]]
    column: Column


def attack_term(board: Board, unit: Unit) -> odds.Term:
    weather = ((condition.name, exact(condition.attack)) for condition in board.conditions)
    return odds.term(unit.id, board.face(unit).attack, *weather)


def work_out(board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit]) -> Odds:
    """Of several hexes, each has its own multiplier, and the best shift counts for all."""
    hexes, foe = sorted({unit.place for unit in defenders}), defenders[0].side
    posts = [unit.place for unit in attackers if touches(board, unit, hexes)]
    covers = {hex_: cover(board, hex_, foe, posts) for hex_ in hexes}
    ours = [attack_term(board, unit) for unit in attackers]
    theirs = [odds.term(u.id, board.face(u).defense, *factors(covers[u.place])) for u in defenders]
    best = max(covers.values(), key=lambda some: sum(ground.shift for _, ground in some))
    shifts = [(word, -ground.shift) for word, ground in best if ground.shift]
    shifts += victory.shift_for(board, board.foe(foe))
    strengths = Strengths(ours, theirs, odds.total(ours), odds.total(theirs))
    ratio = odds.ratio(strengths.attack, strengths.defense)
    return Odds(strengths, shifts, board.setting.table.column(ratio, sum(by for _, by in shifts)))
