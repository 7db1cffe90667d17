"""The simulated player's air letters. About half of its units are kept for battles."""

from collections.abc import Iterator

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.gulf import naps, theaters
from pbm.games.gulf.board import Board
from pbm.games.gulf.orders import DeepStrike, Escort, Nukes, Strike, Superiority, Transfer
from pbm.games.gulf.scenario import foe

_Clauses = tuple[Escort | Nukes, ...]


def rated(board: Board, unit: Unit, mission: str) -> int:
    return board.aircraft(unit).ratings[mission].value


def _front(board: Board, side: str, chance: Chance) -> str:
    """The theater of some enemy unit."""
    hexes = sorted(board.hexes_of(foe(side))) or [board.home(foe(side))]
    return board.ground.theater[chance.choice(hexes)]


def _bombs(board: Board, unit: Unit, least_level: int) -> list[Nukes]:
    is_armed = "N" in board.aircraft(unit).letters and naps.level(board) >= least_level
    return [Nukes(count=1)] * is_armed


def allocate(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    escorts: dict[str, list[Escort]] = {theater: [] for theater in board.scenario.theaters}
    units = theaters.in_box(board, side, theaters.AVAILABLE)
    for unit in sorted(units, key=lambda unit: rated(board, unit, "strike")):
        front = _front(board, side, chance)
        theater = (
            front if board.aircraft(unit).range in ("long", "intercontinental") else unit.place
        )
        is_fighter = rated(board, unit, "superiority") > rated(board, unit, "strike") + 1
        if is_fighter and chance.random() < 0.85:
            yield Superiority(units=(unit.id,), theater=theater)
            escorts[theater] += [Escort(units=(unit.id,))] * (chance.random() < 0.3)
        elif board.war_turn and rated(board, unit, "strike") > 1 and chance.random() < 0.4:
            clauses: _Clauses = (
                *escorts[theater][:1],
                *_bombs(board, unit, naps.DEEP_STRIKES_FROM),
            )
            del escorts[theater][:1]
            target = chance.choice(("logistics", "runways"))
            yield DeepStrike(target=target, theater=theater, unit=unit.id, clauses=clauses)
        if theater != front and chance.random() < 0.6:
            yield Transfer(units=(unit.id,), theater=front)
    if naps.level(board) >= naps.DEEP_STRIKES_FROM:
        yield DeepStrike(target="runways", theater=_front(board, side, chance))


def raid(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    """For a player who has asked for a letter of deep strikes."""
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        if rated(board, unit, "strike") > 1 and chance.random() < 0.4:
            target = chance.choice(("logistics", "runways"))
            bombs = tuple(_bombs(board, unit, naps.DEEP_STRIKES_FROM))
            yield DeepStrike(target=target, theater=unit.place, unit=unit.id, clauses=bombs)


def strike(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    hexes = sorted(board.hexes_of(foe(side)))
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        if (
            rated(board, unit, "strike") >= rated(board, unit, "ground attack")
            and chance.random() < 0.4
        ):
            hex_ = chance.choice(hexes)
            patrols = theaters.patrols(board, side, board.ground.theater[hex_])
            escorts = patrols[:1] if chance.random() < 0.3 else []
            clauses: _Clauses = (
                *(Escort(units=(escort.id,)) for escort in escorts),
                *_bombs(board, unit, naps.INTERDICTION_FROM),
            )
            yield Strike(hex=hex_, unit=unit.id, clauses=clauses)
    if naps.level(board) >= naps.INTERDICTION_FROM:
        yield Strike(hex=chance.choice(hexes))
