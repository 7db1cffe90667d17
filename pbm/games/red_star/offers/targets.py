"""What each unit adds to an attack on each enemy."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbm.engine.figures import listing
from pbm.engine.offers import Alert, AttackClause, Boost, Sum, Table, Target, gathered
from pbm.games.red_star import airstrikes, alerts, weapons
from pbm.games.red_star.board import Board, Piece, foe, ids
from pbm.games.red_star.charts import ODDS, TOO_WEAK, ratio
from pbm.games.red_star.fire import Gunnery
from pbm.wargame.odds import total


def offered(board: Board, side: str) -> Iterator[Target]:
    gunnery, enemy = Gunnery(board, side), foe(side)
    air = Boost("Air strikes", Fraction(airstrikes.STRENGTH), airstrikes.left(board, side))
    for hex_ in sorted({piece.place for piece in board.troops(enemy)}):
        stack, able = board.at(hex_, enemy), gunnery.firers(hex_)
        singly = [] if hex_ in board.ground.covering or len(stack) == 1 else [[p] for p in stack]
        for group in (stack, *singly):
            guns = [p for p in able if p.counter.weapon != "HE"]
            if guns := [p for p in guns if weapons.is_hard(group) or not p.counter.is_missile]:
                label, line = f"Fire at {listing(ids(group))}", " ".join(("fire", *ids(group)))
                yield _target(board, label, f"{line} with {{units}}", guns, [group])
        shells = [piece for piece in able if piece.counter.weapon == "HE"]
        boost = air if air.most and airstrikes.can_find(board, gunnery, hex_) else None
        if shells or boost:
            parts = [part for piece in stack for part in weapons.as_parts(board, piece)]
            line = f"bombard {hex_} [with {{units}}] [strikes {{boost}}]"
            yield _target(board, f"Bombard {hex_}", line, shells, [[p] for p in parts], boost)


def _target(
    board: Board,
    label: str,
    line: str,
    firers: Sequence[Piece],
    groups: Sequence[Sequence[Piece]],
    boost: Boost | None = None,
) -> Target:
    strengths = {term.unit: term.strength for term in weapons.volley(board, firers, groups[0])}
    defenses = {
        listing(ids(group)) if len(groups) > 1 else "": total(
            weapons.defense(board, p) for p in group
        )
        for group in groups
    }
    is_known = all(piece.code for group in groups for piece in group)
    triples = [firer for firer in firers if weapons.can_triple(firer)]
    costs = _losses(board, triples, tripled=True)
    triple = AttackClause("Triple", "triple {units}", ids(triples), factor=3, alerts=costs)
    return Target(
        groups[0][0].place,
        label,
        line,
        [Sum(strengths, list(defenses.items()))],
        _table(board) if is_known else None,
        [triple] if triples else (),
        boost,
        "" if is_known else "The odds are unknown: a counter there is face down.",
        alerts=_losses(board, firers, tripled=False),
    )


def _losses(board: Board, firers: Sequence[Piece], *, tripled: bool) -> list[Alert]:
    costs = {p.id: alerts.cost_of_attacking(board, p, tripled=tripled) for p in firers}
    return gathered({n: [f"{c.message(['{units}'])} ({c.rule})"] for n, c in costs.items() if c})


def _table(board: Board) -> Table:
    columns = board.charts.columns
    return Table([(Fraction(), columns[TOO_WEAK]), *((ratio(o), columns[o]) for o in ODDS)])
