"""Red Star/White Star as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine import standing
from pbm.engine.game import Chance, Game, Revision
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.world import Column, Flaw, World
from pbm.errors import WrongCallError
from pbm.games.red_star.model.board import Board, Setting
from pbm.games.red_star.model.charts import NO_EFFECT, Charts
from pbm.games.red_star.model.counters import muster
from pbm.games.red_star.model.ground import Ground, Sight
from pbm.games.red_star.model.orders import ORDERS, StandingFire, StandingRetreat
from pbm.games.red_star.model.scenario import Scenario
from pbm.games.red_star.rules import nuclear, rulings, sequence, zones
from pbm.games.red_star.views import forms, reports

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
        Revision(3, "0.2.0", "A question lists up to six answers that differ, and says more."),
    )
    shortlists_from = 3
    orders = ORDERS
    waivers = ("offensive", "defensive", "fire")
    steps = sequence.STEPS

    describe = staticmethod(reports.unit_views)
    traces = staticmethod(reports.map_traces)
    summary = staticmethod(reports.summary)
    leaders = staticmethod(reports.leaders)
    scores = staticmethod(reports.scores)
    rule = staticmethod(rulings.apply)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        scenario, options = Scenario.model_validate(world.scenario), frozenset(world.options)
        is_nuclear = any(nuclear.is_armed(options, side) for side in world.sides)
        if not is_nuclear and any(option.startswith("prepared") for option in options):
            message = "troops are prepared against nuclear weapons; add `--option nuclear`"
            raise WrongCallError(message)
        charts = Charts(world, scenario.parts)
        ground = Ground(world.map, charts, scenario)
        recruits = muster(scenario, charts.counters, options)
        self._setting = Setting(scenario, options, charts, ground, Sight(ground), recruits)

    @classmethod
    def flaws(cls, world: World) -> Iterable[Flaw]:
        from pbm.games.red_star.model import flaws

        return flaws.of(world)

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    def start(self, board: Board) -> None:
        sequence.start(board, self.world.sides)

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        sequence.check_standing(board, side, order)
        zones.warn_if_outranked(board, standing.on_file(self, board, side), order)

    def suggested_standing(self, board: Board, side: str) -> Sequence[Standing]:
        return [StandingFire(target="any", least="3-1", most="7-1"), StandingRetreat()]

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.red_star.views import pad  # like the bot, not needed to judge a letter

        return pad.offers(board.scratch(), side, phase)

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        return forms.orders_in_use(self._setting, side, list(kinds))

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        """With no effect shown as the rulebook shows it."""
        column = self._setting.charts.column(attack, defense)
        dot = {"value": "\N{BULLET}"}
        cells = (c.model_copy(update=dot) if c.value == NO_EFFECT else c for c in column.cells)
        return Column(column.label, tuple(cells))

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterable[str]:
        from pbm.games.red_star.bot import invariants

        return invariants.broken(board, done)

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.red_star.bot import player

        return player.propose(board, side, phase, chance)

    def computer_orders(
        self, board: Board, side: str, phase: Phase[Board], chance: Chance
    ) -> Orders:
        from pbm.games.red_star.bot import computer

        return computer.propose(board, side, phase, chance)

    def computer_standing(self, board: Board, side: str) -> Sequence[Standing]:
        return [StandingFire(target="any", least="2-1", most="10-1"), StandingRetreat()]

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        from pbm.games.red_star.bot import player

        return player.standing_orders(board, side, chance)
