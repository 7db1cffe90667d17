"""A simulated player. It proposes orders; the engine drops any that the rules would return."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.steps import Phase
from pbm.games.gulf import advantage, naps, orders
from pbm.games.gulf.board import Board, names
from pbm.games.gulf.player import airman, diplomat
from pbm.games.gulf.player.draft import Draft
from pbm.games.gulf.player.general import General
from pbm.games.gulf.player.quartermaster import Quartermaster
from pbm.games.gulf.scenario import foe


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    match phase.name:
        case "diplomacy":
            return list(diplomat.write(board, side, chance))
        case "air":
            return list(airman.allocate(board, side, chance))
        case "deep":
            return list(airman.raid(board, side, chance))
        case "strikes":
            return list(airman.strike(board, side, chance))
        case "operations" | "exploitation":
            draft = Draft(board, side, chance)
            Quartermaster(draft).write()
            General(draft).write()
            return draft.orders
    return []


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    """A full set, so that the simulations show what a turn costs in letters with one on file."""
    ours = (unit for unit in board.position.units.values() if not board.is_air(unit))
    favourites = names(unit for unit in ours if board.nation(unit).side == side)[:4]
    filed: list[Standing] = [
        orders.StandingRetreat(hex=board.home(side), when=chance.choice(("", "", "always"))),
        orders.StandingLose(which=chance.choice(("weakest", "weakest", "strongest"))),
        orders.StandingCut(hex=board.home(foe(side))),
        orders.StandingResupply(units=favourites),
        orders.StandingSupport(),
        orders.StandingIntercept(threats=chance.choice(((), ("deep", "transport", "battles")))),
        orders.StandingTarget(which=chance.choice(("strongest", "weakest"))),
    ]
    if not board.scenario.prelude:
        filed.append(orders.StandingMobilize())
    if naps.OPTION in board.options:
        filed.append(orders.StandingNaps(count=2, when=chance.choice(("", "reply"))))
        filed.append(orders.StandingNaps(count=0, hex=board.home(side)))
        filed.append(orders.StandingRegroup(units=favourites))
    if advantage.OPTION in board.options:
        filed.append(orders.StandingReroll(whose="my", kind="combat", faces=("1", "2")))
    return filed
