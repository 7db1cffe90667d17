"""Victory Points."""

from fractions import Fraction

from pbm.engine.steps import Action
from pbm.games.gulf.model.board import Board
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT
from pbm.games.gulf.rules import isolation, morale, nuclear
from pbm.games.gulf.rules.diplomacy import nations
from pbm.games.gulf.rules.diplomacy.nations import ARMY
from pbm.wargame.victory import level_reached

SURRENDER = 2
"""Victory Points for each invaded neutral that surrenders."""
SHADOW = 2
"""The hexes within which a NATO unit keeps a cut-off objective from the Pact."""


def _is_on_the_mainland(board: Board, hex_: str) -> bool:
    is_bridged = any("bridge" in board.map.between(hex_, h) for h in board.map.neighbours[hex_])
    return is_bridged or hex_ not in board.ground.having("island")


def worth(board: Board, hex_: str) -> int:
    """Of its city, port or airfield. A port counts only on the mainland, and outside a city."""
    airfield = hex_ in board.ground.having("airfield")
    if hex_ in board.cities():
        return 1 + board.is_major_city(hex_) + airfield
    is_port = hex_ in board.ground.having("port") and hex_ not in board.ground.cities
    return (is_port and _is_on_the_mainland(board, hex_)) + airfield


def _government(board: Board, hex_: str) -> str:
    return board.scenario.government.get(board.ground.country[hex_], "")


def _is_besieged(board: Board, hex_: str) -> bool:
    """A NATO prize in the Pact's own lands, cut off, with no help near."""
    nation = board.scenario.nations.get(_government(board, hex_))
    if not nation or nation.side != PACT or not isolation.is_cut_off(board, NATO, hex_):
        return False
    near = (unit for unit in board.troops(NATO) if board.map.distance(unit.place, hex_) <= SHADOW)
    return all(isolation.is_isolated(board, unit) for unit in near)


def _is_garrisoned(board: Board, hex_: str) -> bool:
    """A faction does not control a town in which its neutral government still has troops."""
    government = _government(board, hex_)
    if board.side_of_country(board.ground.country[hex_]) != NEUTRAL:
        return False
    return any(board.code(unit) in (government, ARMY) for unit in board.stack(NEUTRAL, hex_))


def _scored_at(board: Board, hex_: str) -> int:
    holder, oil = board.holder(hex_), int(hex_ in board.ground.having("oilfield"))
    if holder == NATO and _is_besieged(board, hex_):
        return oil + worth(board, hex_)
    if holder != PACT or _is_garrisoned(board, hex_):
        return 0
    is_invaded = _government(board, hex_) in board.track("invaded", ())
    if is_invaded or not worth(board, hex_) or isolation.is_cut_off(board, PACT, hex_):
        return oil
    return oil + worth(board, hex_)


def tally(board: Board) -> dict[str, Fraction]:
    surrenders = sum(morale.has_surrendered(board, nation) for nation in board.track("invaded", ()))
    return {
        "objectives": Fraction(sum(_scored_at(board, hex_) for hex_ in board.ground.prizes)),
        "surrenders": Fraction(SURRENDER * surrenders),
        "late mobilization": Fraction(board.track("lateness", 0)),
        "nuclear war": nuclear.victory_adjustment(board),
    }


def points(board: Board) -> Fraction:
    return sum(tally(board).values(), Fraction())


def level(board: Board, score: Fraction) -> str:
    """Such as `pact marginal`, or `draw`."""
    return level_reached(board.charts.levels, board.charts.levels.__getitem__, score)


class Verdict(Action[Board]):
    name = "verdict"

    def run(self, board: Board) -> None:
        for nation in board.scenario.nations:
            nations.turn_up_chit(board, nation)
        score = points(board)
        side, _, degree = level(board, score).partition(" ")
        winner = side if degree else None
        board.end(winner, "Victory Points", points=score, tally=tally(board), degree=degree)
