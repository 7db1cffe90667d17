"""A simulated player. It proposes orders; the engine drops any that the rules would return."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.stacks import name_of
from pbm.engine.steps import Phase
from pbm.games.moscow import camouflage, discontent, revolt
from pbm.games.moscow.board import Board
from pbm.games.moscow.orders import (
    Attack,
    Fly,
    Move,
    StandingFerry,
    StandingLose,
    StandingRetreat,
    StandingRevolt,
    Top,
)
from pbm.games.moscow.player import air, assault, deployment, duty, logistics, manoeuvre


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    if phase.name == "setup":
        return deployment.set_up(board, side, chance)
    orders = air.find_bases(board, side, chance)
    match phase.name:
        case "movement":
            march = manoeuvre.Manoeuvre(board, side, chance, full=True)
            orders += logistics.Logistics(board, side, chance, march).orders()
            orders += march.everyone()
            orders += air.missions_and_ferries(board, side, chance, march)
            if board.special.must_close and board.special.must_attack(board, side):
                return duty.close_with_the_enemy(board, side, phase, orders)
        case "interception":
            orders += air.interceptions(board, side, chance)
        case "combat":
            orders += assault.attack_list(board, side, chance)
        case "reaction":
            orders += manoeuvre.react(board, side, chance)
        case "mechanized":
            march = manoeuvre.Manoeuvre(board, side, chance, full=False)
            orders += march.everyone()
            orders += deployment.reinforce(board, side, chance, march)
            orders += deployment.replace(board, side, chance, march)
            orders += _bluffs(board, side, chance)
    return [
        _by_stack(board, side, phase, order) if chance.random() < 0.5 else order for order in orders
    ]


def _bluffs(board: Board, side: str, chance: Chance) -> list[Order]:
    covers = camouflage.covers(board, side) if board.is_veiled else ()
    return [Top(units=(cover.hidden[-1].id,)) for cover in covers if chance.random() < 0.1]


def _by_stack(board: Board, side: str, phase: Phase[Board], order: Order) -> Order:
    """The same order, naming a stack if it is for the whole of one."""
    if not isinstance(order, Attack | Fly | Move):
        return order
    hex_ = board.unit(order.units[0]).place
    whole = phase.stack(board, side, order, hex_)
    if hex_ not in board.map.hexes or not whole or not set(whole) <= set(order.units):
        return order
    others = (name for name in order.units if name not in whole)
    return order.model_copy(update={"units": (name_of(hex_), *others)})


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    bases = [base for base in board.ground.airbases if board.holder(base) == side]
    chance.shuffle(bases)
    orders = [
        StandingLose(which=chance.choice(("weakest", "strongest"))),
        StandingRetreat(hex=board.home(side)),
        *([StandingFerry(bases=tuple(bases[:2]))] if bases else []),
    ]
    may_call = revolt.OPTION in board.options and discontent.TRACK not in board.position.tracks
    orders += [StandingRevolt()] if may_call and board.alliance(side) == "US" else []
    return [order for order in orders if chance.random() < 0.4]
