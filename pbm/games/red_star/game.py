"""Red Star/White Star as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine import events, stacks, standing
from pbm.engine.game import Chance, Column, Game, Revision
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase
from pbm.engine.world import World
from pbm.errors import WrongCallError
from pbm.games.red_star import (
    forces,
    invariants,
    nuclear,
    orders,
    orders_in_use,
    roster,
    rulings,
    scores,
    sequence,
    summary,
    traces,
    tray,
)
from pbm.games.red_star.board import Board, Setting
from pbm.games.red_star.charts import NO_EFFECT, Charts
from pbm.games.red_star.ground import Ground
from pbm.games.red_star.opportunity import advise_on, warn_if_outranked
from pbm.games.red_star.scenario import USSR, Scenario
from pbm.games.red_star.setup import Setup
from pbm.games.red_star.sight import Sight
from pbm.games.red_star.steps import STEPS

if TYPE_CHECKING:
    from pbm.engine.offers import Offers


class RedStar(Game[Board]):
    revisions = (
        Revision(1, "0.1.0", "The rules as first released."),
        Revision(
            2,
            "0.2.0",
            "Air strikes may hit a moving unit (Airstrikes B), and a side is asked if only they or"
            " tripling would count (Combat C). A helicopter negates a road (Movement J). A nuclear"
            " reply is of the same type and number.",
        ),
    )
    orders = orders.ORDERS
    waivers = ("offensive", "defensive", "fire")
    steps = STEPS

    describe = staticmethod(roster.views)
    traces = staticmethod(traces.of)
    summary = staticmethod(summary.of)
    scores = staticmethod(scores.scores)
    rule = staticmethod(rulings.apply)
    broken_invariants = staticmethod(invariants.broken)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        scenario, options = Scenario.model_validate(world.scenario), frozenset(world.options)
        is_nuclear = any(nuclear.is_armed(options, side) for side in world.sides)
        if not is_nuclear and any(option.startswith("prepared") for option in options):
            raise WrongCallError(
                "troops are prepared against nuclear weapons; add `--option nuclear`"
            )
        charts = Charts(world, scenario.parts)
        ground = Ground(world.map, charts, scenario)
        recruits = forces.muster(scenario, charts.counters, options)
        self._setting = Setting(scenario, options, charts, ground, Sight(ground), recruits)

    def play(self, position: Position) -> Board:
        return Board(position, self._setting).under(self.replaying)

    def start(self, board: Board) -> None:
        scenario, recruits = board.scenario, board.recruits.values()
        units = [
            events.create(r.code, r.force.side, r.counter.name, tray.first_place(r))
            for r in recruits
        ]
        board.change_under("Deployment", *units)
        board.then(*[Setup(sides=(s,)) for s in scenario.deploy] or [Setup(sides=self.world.sides)])
        board.then(
            sequence.Opening(first=scenario.first) if scenario.first else sequence.Initiative()
        )

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        for name in getattr(order, "units", ()):
            if not stacks.hex_of(name) and board.unit(name).side != side:
                raise IllegalOrderError("", f"{name} is the enemy's", "name your own units")
        if isinstance(order, orders.StandingFlak) and side != USSR:
            raise IllegalOrderError(
                order.rule, "only Soviet units have air defense", "leave it out"
            )
        if isinstance(order, orders.StandingFire) and order.odds[0] > order.odds[1]:
            message = f"{order.least} is more than {order.most}"
            raise IllegalOrderError("", message, "write the lower odds first")
        if isinstance(order, orders.StandingFire):
            advise_on(board, side, order)
        warn_if_outranked(board, standing.on_file(self, board, side), order)

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.red_star import offers  # like the player, not needed to judge a letter

        return offers.offer(board.scratch(), side, phase)

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        kinds = list(kinds)
        is_setup = orders.Place in kinds and orders.Move not in kinds
        unused = orders_in_use.out_of_use(self._setting, side, is_setup=is_setup)
        return [kind for kind in kinds if kind not in unused]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        """With no effect shown as the rulebook shows it."""
        column = self._setting.charts.column(attack, defense)
        dot = {"value": "\N{BULLET}"}
        cells = (c.model_copy(update=dot) if c.value == NO_EFFECT else c for c in column.cells)
        return Column(column.label, tuple(cells))

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.red_star import player

        return player.propose(board, side, phase, chance)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        from pbm.games.red_star import player

        return player.standing_orders(board, side, chance)
