"""A simulated player. He goes for the scenario's objective and fights, but has no deeper plan."""

from pbm.engine.game import Chance
from pbm.engine.orders import Standing
from pbm.engine.steps import Orders, Phase
from pbm.games.red_star import airstrikes
from pbm.games.red_star.board import Board
from pbm.games.red_star.by_mail import Movement, Offensive
from pbm.games.red_star.charts import ODDS
from pbm.games.red_star.nuclear import NuclearExchange
from pbm.games.red_star.orders import TARGETS, StandingFire, StandingFlak, StandingRetreat
from pbm.games.red_star.player import air, deployment, gunnery
from pbm.games.red_star.player.manoeuvre import Manoeuvre
from pbm.games.red_star.scenario import USSR
from pbm.games.red_star.setup import Setup


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
    if isinstance(phase, Setup):
        return deployment.deploy(board.scratch(), side, chance)
    if isinstance(phase, NuclearExchange):
        return gunnery.nukes(board, side, chance, is_reply=phase.is_reply)
    if isinstance(phase, Movement):
        return Manoeuvre(board.scratch(), side, chance).orders()
    if isinstance(phase, Offensive):
        return air.offensive(board.scratch(), side, chance)
    return gunnery.attacks(board, side, chance, eagerness=1)


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    """Enough to answer every question."""
    tanks = [
        r.code for r in board.recruits.values() if (r.force.side, r.counter.kind) == (side, "tank")
    ]
    orders: list[Standing] = [
        StandingFire(target=chance.choice(TARGETS[1:]), units=tuple(tanks[:4]), least="2-1"),
        StandingFire(target="any", least=chance.choice(ODDS[2:5]), most=chance.choice(ODDS[6:])),
        StandingRetreat(hex=chance.choice(["", chance.choice(sorted(board.ground.area))])),
    ]
    if chance.random() < 0.5:
        strikes = min(airstrikes.left(board, side), 1)
        orders.insert(0, StandingFire(target="assault", least="4-1", strikes=strikes, how="triple"))
    if side == USSR and chance.random() < 0.5:
        orders.append(StandingFlak(when=chance.choice(["always", "always", "unseen", "never"])))
    return orders
