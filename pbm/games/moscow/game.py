"""Objective: Moscow as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.game import Chance, Game, Record, Revision
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing, StandingAuto
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.world import CellError, Column, Flaw, World
from pbm.games.moscow.model import orders
from pbm.games.moscow.model.board import UNPLACED, WAITING, Board, Setting, SpecialRules
from pbm.games.moscow.model.charts import Charts
from pbm.games.moscow.model.ground import Ground
from pbm.games.moscow.model.scenario import Force, Scenario
from pbm.games.moscow.rules import campaigns, fog, fronts, rulings, sequence, unrest, victory
from pbm.games.moscow.rules.air.airbases import guest_bases
from pbm.games.moscow.rules.combat import untried
from pbm.games.moscow.rules.setup import PlaceNeutrals, Setup, unplaced_neutrals
from pbm.games.moscow.views import forms, reports
from pbm.wargame.odds import ratio

if TYPE_CHECKING:
    from pbm.engine.offers import Offers

SPECIAL_RULES: dict[str, type[SpecialRules]] = {
    "korea": fronts.Korea,
    "nato": fronts.NatoFront,
    "china": fronts.ChinaFront,
    "mideast": fronts.MideastFront,
    "campaign": campaigns.Contemporary,
    "1998": campaigns.Future,
}


class Moscow(Game[Board]):
    revisions = (
        Revision(1, "0.1.0", "The rules as first released."),
        Revision(
            2,
            "0.2.0",
            "An advance goes as far as it can. A retreat path serves only the stacks that it leads "
            "away from. Cornered units and interceptors may violate a neutral, as may US allies on "
            "a campaign's first turn. Zones cross all-sea hexsides. Rain and snow double the cost "
            "of leaving a zone, and limited weather aircraft must fly round bad weather. A unit "
            "without attack strength is replaced free. In 1998 an airbase traces four hexes, and "
            "Mongolians do not count toward victory.",
        ),
        Revision(3, "0.2.0", "A question lists up to six answers that differ, and says more."),
    )
    shortlists_from = 3
    orders = orders.ORDERS
    waivers = ("interception", "reaction", "advance")
    steps = sequence.STEPS

    describe = staticmethod(reports.roster)
    traces = staticmethod(reports.traces)
    summary = staticmethod(reports.summary)
    leaders = staticmethod(reports.leaders)
    scores = staticmethod(reports.scores)
    rule = staticmethod(rulings.apply)
    resign = staticmethod(victory.resign)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        charts = Charts(world)
        scenario = Scenario.model_validate(world.scenario).under(world.options)
        _check_nations(charts, scenario)
        ground, special = Ground(world.map, charts, scenario), SPECIAL_RULES[scenario.special]()
        self._backs = untried.backs(scenario, charts.counters)
        charts.counters |= self._backs | fog.BLANKS
        options = frozenset(world.options)
        self._setting = Setting(world, ground, charts, scenario, special, options, fog.mask)

    @classmethod
    def flaws(cls, world: World) -> Iterable[Flaw]:
        from pbm.games.moscow.model import flaws

        return flaws.of(world)

    def play(self, position: Position) -> Board:
        opened = fog.opened(position) if self._setting.scenario.fog else position
        return Board(opened, self._setting)

    @property
    def has_secret_draws(self) -> bool:
        return bool(self._backs)

    def record(self, before: Position, board: Board) -> Record:
        return fog.record(before, board) if board.has_fog else super().record(before, board)

    def start(self, board: Board) -> None:
        sides, counters = board.scenario.first_side, board.charts.counters
        units = []
        for name, force in board.scenario.force_of.items():
            counter = counters[force.counter]
            side_up = untried.back_of(board.scenario, counter) or force.counter
            units.append(events.create(name, sides[counter.nation], side_up, _start(force)))
        board.change(*units, rule="18.1")
        setup = Setup(sides=board.sides)
        if any(setup.has_business(board, side) for side in board.sides):
            board.then(setup)
        if unplaced_neutrals(board):
            board.then(PlaceNeutrals())
        board.then(sequence.GameTurn())

    def boxes(self) -> Sequence[str]:
        return [*self._setting.scenario.bases, *self._setting.scenario.grid]

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        if isinstance(order, orders.StandingRevolt):
            unrest.check_may_call_revolt(board, side)
        abroad = (base for nation in board.scenario.nations for base in guest_bases(board, nation))
        bases = [*board.ground.airbases, *abroad, *self.boxes()]
        for base in order.bases if isinstance(order, orders.StandingFerry) else ():
            if base not in bases:
                message = f"{base} is not an airbase"
                raise IllegalOrderError("9.4", message, f"name {some_of(bases)}")

    def suggested_standing(self, board: Board, side: str) -> Sequence[Standing]:
        retreat = orders.StandingRetreat(hex=board.home(side))
        return [retreat, orders.StandingLose(which="weakest"), StandingAuto()]

    def offers(self, board: Board, side: str, phase: Phase[Board]) -> "Offers":
        from pbm.games.moscow.views import pad  # like the bot, it is not needed to judge a letter

        return pad.offer(board, side, phase)

    def feats(self, told: Sequence[events.Event]) -> Iterable[str]:
        captures = {(e.facts["side"], e.facts["hex"]) for e in told if e.kind == "captured"}
        hexes = self.world.map.hexes
        cities = ((side, hexes[h].name or h) for side, h in captures if hexes[h].terrain == "urban")
        return (f"{side} took {city}" for side, city in cities)

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        sides = [side] if side else self.world.sides
        unused = set.intersection(*(forms.out_of_use(self._setting, s) for s in sides))
        return [kind for kind in kinds if kind not in unused]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return self._setting.charts.results.column(ratio(attack, defense))

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterable[str]:
        from pbm.games.moscow.bot import invariants

        return invariants.broken(board, done)

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        from pbm.games.moscow.bot import player

        return player.propose(board, side, phase, chance)

    def computer_orders(
        self, board: Board, side: str, phase: Phase[Board], chance: Chance
    ) -> Orders:
        from pbm.games.moscow.bot import computer

        return computer.propose(board, side, phase, chance)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        from pbm.games.moscow.bot import player

        return player.standing_orders(board, side, chance)


def _start(force: Force) -> str:
    if force.turn or force.via == "deck":
        return WAITING
    return force.at if len(force.at.split()) == 1 else UNPLACED


def _check_nations(charts: Charts, scenario: Scenario) -> None:
    """An owner's corrections could have changed one."""
    for force in scenario.forces:
        if (nation := charts.counters[force.counter].nation) not in scenario.first_side:
            known = some_of(scenario.first_side, most=len(scenario.first_side))
            raise CellError(
                "counters", force.counter, "nation", f"'{nation}' is not one of {known}"
            )
