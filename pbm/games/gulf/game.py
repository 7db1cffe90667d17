"""The Third World War: Persian Gulf as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine.events import Event
from pbm.engine.game import Chance, Game, Revision
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing, StandingWaiver
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.world import Column, Flaw, World
from pbm.errors import WrongCallError
from pbm.games.gulf.model import charts, orders
from pbm.games.gulf.model.board import Board, Ground, Setting
from pbm.games.gulf.model.charts import Charts
from pbm.games.gulf.model.scenario import NATO, PACT, Scenario
from pbm.games.gulf.rules import advice, letters, sequence, setup
from pbm.games.gulf.rules.diplomacy import cards, nations
from pbm.games.gulf.views import forms, reports

if TYPE_CHECKING:
    from pbm.engine.offers import Offers


class Gulf(Game[Board]):
    revisions = (
        Revision(1, "0.1.0", "The rules as first released."),
        Revision(
            2,
            "0.2.0",
            "A retreat has no greatest length. Demoralized units go home by the quickest route, "
            "and units on the off-map net come back on time. Deep strikes follow both sides' air "
            "superiority. Bombs are secret, fall where aimed, and are halved by woods. A "
            "defender's shells answer only earlier nuclear attacks.",
        ),
        Revision(3, "0.2.0", "A question lists up to six answers that differ, and says more."),
    )
    shortlists_from = 3
    orders = orders.ORDERS
    waivers = ("support", "intercept", "resupply", "mobilize", "strikes", "exploitation")
    steps = sequence.STEPS

    describe = staticmethod(reports.roster)
    traces = staticmethod(reports.traces)
    summary = staticmethod(reports.summary)
    leaders = staticmethod(reports.leaders)
    scores = staticmethod(reports.scores)
    rule = staticmethod(setup.apply_ruling)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        if {nations.UNCERTAINTY, cards.RANDOM} <= set(world.options):
            raise WrongCallError("the cards are either uncertain or random; choose one option")
        scenario = Scenario.model_validate(world.scenario)
        charts = Charts(world, scenario)
        ground = Ground(world.map, charts, scenario)
        self._setting = Setting(world.map, ground, charts, scenario, frozenset(world.options))

    @classmethod
    def flaws(cls, world: World) -> Iterable[Flaw]:
        from pbm.games.gulf.model import flaws

        return flaws.of(world)

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    @property
    def has_secret_draws(self) -> bool:
        return nations.has_secret_draws(self._setting.scenario, self._setting.options)

    def start(self, board: Board) -> None:
        setup.set_up(board)
        if nations.UNCERTAINTY in board.options:
            board.then(letters.Opening(sides=(PACT, NATO)), sequence.FirstDeal())
        board.then(sequence.GameTurn())

    def boxes(self) -> Sequence[str]:
        return list(self._setting.scenario.theaters)

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        if type(order) in forms.out_of_use(self._setting, side):
            message = "this game is played without that rule"
            raise IllegalOrderError(order.rule, message, "drop this line")
        for_air = (orders.StandingSupport, orders.StandingIntercept, orders.StandingTarget)
        is_for_air = isinstance(order, for_air)
        for name in getattr(order, "units", ()):
            if name not in board.position.units or board.is_air(board.unit(name)) != is_for_air:
                message = f"{name} is not {'an air' if is_for_air else 'a ground'} unit"
                raise IllegalOrderError(order.rule, message, "leave it out")
        advice.give_alerts(board, side, [order])
        advice.warn_of_standing(board, order)

    def suggested_standing(self, board: Board, side: str) -> Sequence[Standing]:
        return [
            orders.StandingRetreat(hex=board.home(side)),
            orders.StandingLose(which="weakest"),
            orders.StandingCut(hex=board.home(side)),
            StandingWaiver(what="resupply"),
        ]

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.gulf.views import pad  # like the player, not needed to judge a letter

        return pad.offer(board, side, phase)

    def feats(self, told: Sequence[Event]) -> Iterable[str]:
        kinds = {event.kind for event in told}
        is_war = any(event.kind == "player-turn" and event.facts["war_turn"] for event in told)
        feats = {"war broke out": is_war, "the Iranian Army rebelled": "rebellion" in kinds}
        return [feat for feat, happened in feats.items() if happened]

    def kind_of_turn(self, told: Sequence[Event]) -> str:
        if told[0].facts["war_turn"]:
            return "at war"
        return "quiet" if any(event.kind == "quiet" for event in told) else "before the war"

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        unused = forms.out_of_use(self._setting, side)
        return [kind for kind in kinds if kind not in unused]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return self._setting.charts.results.column(charts.odds_level(attack, defense))

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.gulf.bot import player

        return player.propose(board, side, phase, chance)

    def computer_orders(
        self, board: Board, side: str, phase: Phase[Board], chance: Chance
    ) -> Orders:
        from pbm.games.gulf.bot import computer

        return computer.propose(board, side, phase, chance)

    def computer_standing(self, board: Board, side: str) -> Sequence[Standing]:
        from pbm.games.gulf.bot import computer

        return computer.standing_orders(board, side)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        from pbm.games.gulf.bot import player

        return player.standing_orders(board, side, chance)

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterable[str]:
        from pbm.games.gulf.bot import invariants

        return invariants.broken(board, done)
