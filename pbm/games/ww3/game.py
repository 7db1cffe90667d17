"""World War 3 as the engine sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from pbm.engine.game import Chance, Game, Revision
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.world import Column, Flaw, World
from pbm.errors import WrongCallError
from pbm.games.ww3.model import forces, orders
from pbm.games.ww3.model.board import Board, Ground, Setting
from pbm.games.ww3.model.charts import Charts, look_up
from pbm.games.ww3.model.counters import SD
from pbm.games.ww3.model.scenario import Scenario
from pbm.games.ww3.rules import (
    armageddon,
    combat,
    movement,
    naval_combat,
    naval_movement,
    naval_supply,
    neutrals,
    results,
    rulings,
    sequence,
    setup,
    transport,
    victory,
    withdrawal,
)
from pbm.games.ww3.views import reports

if TYPE_CHECKING:
    from pbm.engine.offers import Offers

_CHAPTERS = (
    *(setup, sequence, neutrals, naval_supply, naval_movement, naval_combat),
    *(movement, transport, results, combat, withdrawal, armageddon, victory),
)
"""Those that have steps, in the order of play."""

_NUCLEAR = (
    *(orders.Nuke, orders.Bomb, orders.Restore, orders.Chit, orders.Contest),
    *(orders.StandingChit, orders.StandingContest, orders.StandingRetaliation),
)


def _steps_of(chapter: ModuleType) -> list[type[Step[Board]]]:
    own = (c for c in vars(chapter).values() if getattr(c, "__module__", "") == chapter.__name__)
    return [c for c in own if isinstance(c, type) and issubclass(c, Step) and "name" in vars(c)]


def out_of_use(setting: Setting) -> set[type[Order]]:
    options, scenario = setting.options, setting.scenario
    unused: set[type[Order]] = set() if armageddon.OPTION in options else {*_NUCLEAR}
    if neutrals.CHINA_ROLLS not in options:
        unused.add(orders.StandingChina)
    if not scenario.has_production:
        unused |= {orders.Build, orders.Rebuild, orders.Refit}
    return unused


class WorldWar3(Game[Board]):
    revisions = (
        Revision(1, "0.1.0", "The rules as first released."),
        Revision(
            2,
            "0.2.0",
            "Any enemy unit but merchant ships occupies its hex (5.2, 8.7.1, 9.4.1). Supply has two"
            " phases of grace with three sides too (9.3.2), and a broken link its own limit (18.0)."
            " A raid meets all in the hex (15.3.4). Canals and turn 1 follow 21.6 and 21.1.1. No"
            " nuclear strike hits a Holding Area (23.3.3).",
        ),
        Revision(3, "0.2.0", "A question lists up to six answers that differ, and says more."),
    )
    shortlists_from = 3
    orders = orders.ORDERS
    waivers = ("contest", "retaliation")
    steps = tuple(step for chapter in _CHAPTERS for step in _steps_of(chapter))

    describe = staticmethod(reports.roster)
    traces = staticmethod(reports.traces)
    summary = staticmethod(reports.summary)
    leaders = staticmethod(reports.leaders)
    scores = staticmethod(reports.scores)
    rule = staticmethod(rulings.apply)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        options = frozenset(world.options)
        if {neutrals.CHINA_JOINS, neutrals.CHINA_ROLLS} <= options:
            raise WrongCallError("China either joins on turn 2 or is rolled for; choose one option")
        scenario, ground = Scenario.model_validate(world.scenario), Ground(world.map)
        self._setting = Setting(world.sides, world.map, ground, Charts(world), scenario, options)

    @classmethod
    def flaws(cls, world: World) -> Iterable[Flaw]:
        from pbm.games.ww3.model import flaws

        return flaws.of(world)

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    def start(self, board: Board) -> None:
        setup.muster(board)
        setup.conquer(board, 0)
        if board.scenario.allies or neutrals.CHINA_ROLLS in board.options:
            board.then(setup.Opening(sides=board.sides))
        board.then(*(neutrals.AllyDraw(nation=ally.nation) for ally in board.scenario.allies))
        board.then(setup.Deployment(), sequence.GameTurn())

    def unit_names(self, view: Position) -> Iterable[str]:
        return (name for name in forces.grouped(view.units.values()) if self.spelling(name))

    def spelling(self, word: str) -> str | None:
        return forces.spelling(self._setting, word)

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        if type(order) in out_of_use(self._setting):
            message = "this game is played without that option"
            raise IllegalOrderError(order.rule, message, "drop this line")
        if isinstance(order, orders.StandingChit):
            armageddon.check_chit(order.number)
        sequence.warn_if_idle(board, order)

    def suggested_standing(self, board: Board, side: str) -> Sequence[Standing]:
        """Not `standing auto`, which would also settle chits, contests and retaliation."""
        return [orders.StandingRetreat(hex=board.home(side)), orders.StandingLose(types=(SD,))]

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.ww3.views import pad  # like the bot, not needed to judge a letter

        return pad.offer(board, side, phase)

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        unused = out_of_use(self._setting)
        return [kind for kind in kinds if kind not in unused]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return look_up(self._setting.charts.land, attack, defense)

    def other_tables(self) -> Mapping[str, Callable[[Fraction, Fraction], Column]]:
        return {"naval": partial(look_up, self._setting.charts.naval)}

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.ww3.bot import player

        return player.propose(board, side, phase, chance)

    def computer_orders(
        self, board: Board, side: str, phase: Phase[Board], chance: Chance
    ) -> Orders:
        from pbm.games.ww3.bot import computer

        return computer.propose(board, side, phase, chance)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        from pbm.games.ww3.bot import player

        return player.standing_orders(board, side, chance)

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterable[str]:
        from pbm.games.ww3.bot import invariants

        return invariants.broken(board, done)
