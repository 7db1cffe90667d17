"""Victory Points."""

from fractions import Fraction

from pbm.engine.steps import Action
from pbm.games.gulf import chits, escalation, isolation, morale
from pbm.games.gulf.board import Board
from pbm.games.gulf.scenario import NATO, PACT

SURRENDER, SHADOW = 2, 2


def worth(board: Board, hex_: str) -> int:
    """Of its city, port or airfield. A port counts only on the mainland, and outside a city."""
    features = board.map.hexes[hex_].features
    if hex_ in board.ground.cities:
        return (1 + board.is_major_city(hex_)) * (hex_ in board.cities()) + ("airfield" in features)
    is_linked = "island" not in features or any(
        "bridge" in board.map.between(hex_, h) for h in board.map.neighbours[hex_]
    )
    return ("port" in features and is_linked) + ("airfield" in features)


def _is_besieged(board: Board, hex_: str) -> bool:
    """A NATO prize in the Pact's own lands, cut off, with no help near."""
    nation = board.scenario.government.get(board.ground.country[hex_])
    if (
        not nation
        or board.scenario.nations[nation].side != PACT
        or not isolation.is_cut_off(board, NATO, hex_)
    ):
        return False
    near = (unit for unit in board.troops(NATO) if board.map.distance(unit.place, hex_) <= SHADOW)
    return all(isolation.is_isolated(board, unit) for unit in near)


def _scored_at(board: Board, hex_: str) -> int:
    oil = int(hex_ in board.ground.having("oilfield"))
    if board.holder(hex_) != PACT:
        return (
            oil + worth(board, hex_)
            if board.holder(hex_) == NATO and _is_besieged(board, hex_)
            else 0
        )
    is_invaded = board.scenario.government.get(board.ground.country[hex_]) in board.track(
        "invaded", ()
    )
    counts = not is_invaded and worth(board, hex_) and not isolation.is_cut_off(board, PACT, hex_)
    return oil + (worth(board, hex_) if counts else 0)


def tally(board: Board) -> dict[str, Fraction]:
    surrenders = sum(morale.has_surrendered(board, nation) for nation in board.track("invaded", ()))
    return {
        "objectives": Fraction(sum(_scored_at(board, hex_) for hex_ in board.ground.prizes)),
        "surrenders": Fraction(SURRENDER * surrenders),
        "late mobilization": Fraction(board.track("lateness", 0)),
        "nuclear war": escalation.adjustment(board),
    }


def points(board: Board) -> Fraction:
    return sum(tally(board).values(), Fraction())


def level(board: Board, score: Fraction) -> str:
    """Such as `pact marginal`, or `draw`."""
    levels = sorted(board.charts.levels, key=board.charts.levels.__getitem__)
    return next(
        (name for name in reversed(levels) if board.charts.levels[name] <= score), levels[0]
    )


class Verdict(Action[Board]):
    name = "verdict"

    def run(self, board: Board) -> None:
        for nation in board.scenario.nations:
            chits.turn_up(board, nation)
        winner, _, degree = level(board, score := points(board)).partition(" ")
        board.end(
            winner if degree else None,
            "Victory Points",
            points=score,
            tally=tally(board),
            degree=degree,
        )
