"""The random player. It tries each order as it writes it, and keeps those that are legal."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.steps import Phase
from pbm.games.ww3.bot.admiral import Admiral
from pbm.games.ww3.bot.economy import Planner, Quartermaster
from pbm.games.ww3.bot.general import General
from pbm.games.ww3.model import orders
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.rules import armageddon, neutrals


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    match phase.name:
        case "setup":
            return Quartermaster(board, side, chance).set_up()
        case "naval":
            return Admiral(board, side, chance).write()
        case "land":
            return General(board, side, chance).write()
        case "production":
            plan = Planner(board, side, chance).write() if board.scenario.has_production else []
            return [*Quartermaster(board, side, chance).bring_in(), *plan]
        case "chits":
            return [orders.Chit(number=chance.choice((1, 2, 3)))]
    return []


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    """A full set, so that the simulations show what a turn costs in letters with one on file."""
    filed: list[Standing] = [
        orders.StandingLose(types=chance.choice((("SD", "MS"), ("SB", "SD")))),
        orders.StandingRetreat(hex=board.home(side)),
        orders.StandingTransit(whom=chance.choice(("all", "safe", "subs"))),
        orders.StandingCounterattack(when=chance.choice(("always", "safe"))),
    ]
    if armageddon.OPTION in board.options:
        filed += [
            orders.StandingChit(number=chance.choice((1, 2, 3))),
            orders.StandingContest(hexes=(chance.choice(sorted(board.ground.industry)),)),
            orders.StandingRetaliation(hexes=tuple(board.home(foe) for foe in board.foes(side))),
        ]
    return filed + [orders.StandingChina()] * (neutrals.CHINA_ROLLS in board.options)
