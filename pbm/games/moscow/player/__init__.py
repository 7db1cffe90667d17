"""A simulated player. It proposes orders; the engine drops any that the rules would return."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.steps import Phase
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import StandingFerry, StandingLose, StandingRetreat
from pbm.games.moscow.player import air, assault, deployment, manoeuvre


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if phase.name == "setup":
        return deployment.set_up(board, side, chance)
    orders = air.find_bases(board, side, chance)
    match phase.name:
        case "movement":
            march = manoeuvre.Manoeuvre(board, side, chance, full=True)
            orders += march.everyone()
            orders += air.missions_and_ferries(board, side, chance, march.stacks)
        case "interception":
            orders += air.interceptions(board, side, chance)
        case "combat":
            orders += assault.attack_list(board, side, chance)
        case "reaction":
            orders += manoeuvre.react(board, side, chance)
        case "mechanized":
            march = manoeuvre.Manoeuvre(board, side, chance, full=False)
            orders += march.everyone()
            orders += deployment.reinforce(board, side, chance, march.stacks)
    return orders


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    bases = [base for base in board.ground.airbases if board.holder(base) == side]
    chance.shuffle(bases)
    orders = [
        StandingLose(which=chance.choice(("weakest", "strongest"))),
        StandingRetreat(hex=board.home(side)),
        *([StandingFerry(bases=tuple(bases[:2]))] if bases else []),
    ]
    return [order for order in orders if chance.random() < 0.4]
