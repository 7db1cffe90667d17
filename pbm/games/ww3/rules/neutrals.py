"""11.0, 21.3, 21.4, 23.2 and 24.2.2 How nations enter the war."""

from collections.abc import Iterable

from pbm.engine import events, standing
from pbm.engine.orders import Order
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.events import AllyDrawn, ChinaRolled, Joined
from pbm.games.ww3.model.orders import StandingChina
from pbm.games.ww3.model.scenario import EAST, NEUTRAL, WEST
from pbm.games.ww3.rules import withdrawal
from pbm.games.ww3.rules.results import ChitDraw

CHINA, INDIA, YUGOSLAVIA = "PRC", "IN", "YU"
CHINA_JOINS, CHINA_ROLLS = "china-joins", "china-rolls"
JOINING_TURN = 2  # 21.4, 23.2


def title(board: Board, nation: str) -> str:
    details = board.scenario.nations.get(nation)
    return details.name if details else nation


def join(board: Board, nation: str, side: str, rule: str) -> None:
    if board.side_of(nation) != NEUTRAL:
        return
    units = [unit for unit in board.position.units.values() if counters.nation(unit) == nation]
    changes = [events.side(unit.id, side) for unit in units]
    changes.append(events.track(f"joined:{nation}", [side, board.turn]))
    board.emit(Joined(nation=title(board, nation), side=side), rule, changes)
    for hex_ in forces.by_place(units):  # 12.6: ships could stack with them until now
        withdrawal.drive_out_ships(board, side, hex_)
    for follower in _followers(board, nation):
        join(board, follower, side, "21.3.1")


def _followers(board: Board, nation: str) -> list[str]:
    """21.3.1. Before the game, each has a chit of its own (24.2.2)."""
    if not board.turn or not board.scenario.uses("21.3.1"):
        return []
    return [code for code, other in board.scenario.nations.items() if other.follows == nation]


def turns_at_war(board: Board, nation: str) -> int:
    joined = board.track(f"joined:{nation}")
    return board.turn - max(joined[1] if joined else 1, 1)


def _nation_in(board: Board, hex_: str) -> str:
    return board.scenario.nation_of(board.ground.country[hex_])


def violation(board: Board, hex_: str) -> str | None:
    """21.5: the alert for an order that enters or attacks a hex, if that is a neutral's."""
    if hex_ not in board.neutral_land():
        return None
    return f"this invades {title(board, _nation_in(board, hex_))}, which joins the enemy"


def invade(board: Board, side: str, hexes: Iterable[str], order: Order | None) -> None:
    """21.5: a neutral that is entered or attacked joins the West; the East, if the West did it."""
    for hex_ in hexes:
        if message := violation(board, hex_):
            board.alert(order, "21.5", message)
            join(board, _nation_in(board, hex_), EAST if side == WEST else WEST, "21.5")


class Entries(Action[Board]):
    """Those that come as a turn begins."""

    name = "entries"

    def run(self, board: Board) -> None:
        if board.turn == JOINING_TURN and board.scenario.uses("21.4"):
            join(board, YUGOSLAVIA, EAST, "21.4")
        if board.turn == JOINING_TURN and CHINA_JOINS in board.options:
            join(board, CHINA, EAST, "23.2")
        is_wanted = any(standing.of_kind(board, side, StandingChina) for side in board.sides)
        if CHINA_ROLLS in board.options and is_wanted and board.side_of(CHINA) == NEUTRAL:
            board.then(ChinaRoll())


class ChinaRoll(DiceStep[Board]):
    name = "china-roll"

    def purpose(self) -> str:
        return "China's entry"

    def resolve(self, board: Board, roll: Roll) -> bool:
        board.emit(ChinaRolled(roll=roll.number, enters=roll.die >= 5), "23.2")
        if roll.die == 5:
            join(board, CHINA, EAST, "23.2")
            join(board, INDIA, WEST, "23.2")
        elif roll.die == 6:
            join(board, CHINA, WEST, "23.2")
        return True


class AllyDraw(ChitDraw):
    """24.2.2, 24.5.1, 24.5.2"""

    name = "ally-draw"

    nation: str

    def purpose(self) -> str:
        return f"the chit for {self.nation}"

    def drawn(self, board: Board, chit: int, rolls: tuple[int, ...]) -> None:
        ally = next(ally for ally in board.scenario.allies if ally.nation == self.nation)
        name, side, least = title(board, ally.nation), ally.side, ally.least
        drawn = AllyDrawn(
            nation=name, side=side, least=least, chit=chit, rolls=rolls, stand_in=ally.stand_in
        )
        board.emit(drawn, "24.2.2")
        if chit >= ally.least:
            join(board, ally.nation, ally.side, "24.2.2")
