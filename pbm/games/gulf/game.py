"""The Third World War: Persian Gulf as the engine sees it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from pbm.engine import dealer
from pbm.engine.aids import Aids
from pbm.engine.events import Event
from pbm.engine.game import Chance, Column, Game, Revision
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.view import Trace, UnitView
from pbm.engine.world import World
from pbm.errors import WrongCallError
from pbm.games.gulf import (
    advance,
    advantage,
    aids,
    air_combat,
    air_transport,
    allegiance,
    battle,
    by_mail,
    chits,
    deep_strikes,
    diplomacy,
    escalation,
    forms,
    interdiction,
    invariants,
    maintenance,
    movement,
    naps,
    naval_transport,
    neutrals,
    new_units,
    odds,
    orders,
    player,
    results,
    retreats,
    roster,
    rulings,
    sequence,
    setup,
    strikes,
    supply,
    traces,
    transport,
    victory,
    weather,
)
from pbm.games.gulf.board import ELIMINATED, Board, Setting
from pbm.games.gulf.charts import Charts
from pbm.games.gulf.ground import Ground
from pbm.games.gulf.scenario import NATO, PACT, Scenario

_LETTERS = (
    by_mail.Opening,
    by_mail.Diplomacy,
    by_mail.Air,
    by_mail.Strikes,
    by_mail.Operations,
    by_mail.Exploitation,
    by_mail.EndOfMovement,
    by_mail.EndOfCombat,
)
_THE_TURN = (
    sequence.GameTurn,
    sequence.FirstDeal,
    sequence.Declarations,
    sequence.Hostilities,
    sequence.CriticalLosses,
    sequence.Segment,
    sequence.Impulse,
    sequence.Regroup,
    sequence.Surrenders,
    sequence.FinalSegment,
    sequence.EndOfTurn,
    dealer.Cut,
    chits.Deal,
    weather.WeatherRoll,
    escalation.Escalation,
    victory.Verdict,
)
_POLITICS = (
    diplomacy.Showing,
    diplomacy.Substitution,
    diplomacy.CardsTakeEffect,
    diplomacy.WhoWasFirst,
    allegiance.Upheaval,
    allegiance.RebellionRoll,
    allegiance.Untangling,
    allegiance.Deadlock,
    neutrals.Invading,
    neutrals.Revealing,
    neutrals.Activation,
    neutrals.Borrowing,
)
_AIR_WAR = (
    maintenance.Maintenance,
    maintenance.MaintenanceRoll,
    maintenance.RunwayDamage,
    maintenance.GroundingRoll,
    maintenance.Grounding,
    maintenance.CraterRepair,
    maintenance.Consolidation,
    strikes.FlyMissions,
    strikes.Mission,
    strikes.Delivery,
    interdiction.StrikeRoll,
    interdiction.Blast,
    air_combat.FirstRound,
    air_combat.SecondRound,
    air_combat.Volley,
    air_combat.Shot,
    air_combat.AirDefense,
    air_combat.Flak,
    air_combat.Landing,
    deep_strikes.LogisticsRoll,
    deep_strikes.RunwayRoll,
    deep_strikes.RunwayBlast,
)
_LOGISTICS = (
    supply.SupplyPhase,
    supply.SupplyRoll,
    supply.CutOff,
    supply.Emergency,
    new_units.TerritorialRoll,
    new_units.Organizing,
    new_units.Entering,
    new_units.Exiting,
    movement.Marching,
    movement.Leg,
    transport.StormRoll,
    air_transport.Airlifting,
    air_transport.Airway,
    air_transport.Approach,
    air_transport.DropFlak,
    air_transport.Touchdown,
    naval_transport.Shipping,
    naval_transport.Assaulting,
    naval_transport.Beaching,
)
_COMBAT = (
    battle.Attacking,
    battle.Showdown,
    battle.Battle,
    results.Disrupting,
    results.Grazing,
    results.Reprieve,
    results.Exchange,
    retreats.Retreating,
    advance.Advancing,
)


class Gulf(Game[Board]):
    revisions = (Revision(1, "0.1.0", "The rules as first released."),)
    orders = orders.ORDERS
    waivers = ("support", "intercept", "resupply", "mobilize", "strikes", "exploitation")
    steps = (*_LETTERS, *_THE_TURN, *_POLITICS, *_AIR_WAR, *_LOGISTICS, *_COMBAT)

    def __init__(self, world: World) -> None:
        super().__init__(world)
        if {chits.UNCERTAINTY, diplomacy.RANDOM} <= set(world.options):
            raise WrongCallError("the cards are either uncertain or random; choose one option")
        scenario = Scenario.model_validate(world.scenario)
        charts = Charts(world, scenario)
        ground = Ground(world.map, charts, scenario)
        self._setting = Setting(world.map, ground, charts, scenario, frozenset(world.options))

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    @property
    def has_secret_draws(self) -> bool:
        return chits.are_drawn(self._setting.scenario, self._setting.options)

    def start(self, board: Board) -> None:
        setup.muster(board)
        if chits.UNCERTAINTY in board.options:
            board.then(by_mail.Opening(sides=(PACT, NATO)), sequence.FirstDeal())
        board.then(sequence.GameTurn())

    def boxes(self) -> Sequence[str]:
        return list(self._setting.scenario.theaters)

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        if type(order) in self._out_of_use(side):
            message = "this game is played without that rule"
            raise IllegalOrderError(order.rule, message, "drop this line")
        is_for_air = isinstance(order, orders.StandingSupport | orders.StandingIntercept)
        for name in getattr(order, "units", ()):
            if name not in board.position.units or board.is_air(board.unit(name)) != is_for_air:
                message = f"{name} is not {'an air' if is_for_air else 'a ground'} unit"
                raise IllegalOrderError(order.rule, message, "leave it out")

    def describe(self, board: Board) -> list[UnitView]:
        return roster.views(board)

    def traces(self, board: Board, told: Sequence[Event]) -> Iterator[Trace]:
        return traces.of(board, told)

    def aids(self, board: Board, side: str, phase: Phase[Board]) -> Aids:
        return aids.offer(board, side, phase)

    def rule(self, board: Board, ruling: Ruling) -> None:
        rulings.apply(board, ruling)

    def summary(self, board: Board) -> Mapping[str, object]:
        return forms.summary(board)

    def scores(self, board: Board) -> Mapping[str, Mapping[str, int]]:
        lost = {side: board.points(board.stack(side, ELIMINATED)) for side in (PACT, NATO)}
        return {"losses": lost, "points": {PACT: int(victory.points(board))}}

    def feats(self, told: Sequence[Event]) -> Iterable[str]:
        kinds = {event.kind for event in told}
        is_war = any(event.kind == "player-turn" and event.facts["war_turn"] for event in told)
        return [
            *["war broke out"] * is_war,
            *["the Iranian Army rebelled"] * ("rebellion" in kinds),
        ]

    def kind_of_turn(self, told: Sequence[Event]) -> str:
        if told[0].facts["war_turn"]:
            return "at war"
        return "quiet" if any(event.kind == "quiet" for event in told) else "before the war"

    def _out_of_use(self, side: str | None) -> set[type[Order]]:
        options, scenario = self._setting.options, self._setting.scenario
        is_nuclear, nations = naps.OPTION in options, scenario.nations.values()
        reactions = {chit.does for nation in nations for chit in nation.chits}
        in_use: dict[type[Order], object] = {
            **dict.fromkeys(
                (orders.Restrain, orders.Nukes, orders.StandingNaps, orders.StandingRegroup),
                is_nuclear,
            ),
            **dict.fromkeys(
                (orders.PlayCard, orders.Discard, orders.Operate, orders.StandingMobilize),
                not scenario.prelude,
            ),
            **dict.fromkeys((orders.Exit, orders.Organize), side != NATO),
            orders.Invade: side != NATO and any(nation.is_invadable for nation in nations),
            orders.Reveal: side != PACT and "hosts-us" in reactions,
            orders.Expedition: "expedition" in reactions,
            orders.StandingDevastate: is_nuclear and scenario.strategic_strikes,
            orders.StandingReroll: advantage.OPTION in options,
        }
        return {kind for kind, is_used in in_use.items() if not is_used}

    def in_use(self, side: str | None, kinds: Iterable[type[Order]]) -> list[type[Order]]:
        return [kind for kind in kinds if kind not in self._out_of_use(side)]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return self._setting.charts.results.column(odds.level_of(attack, defense))

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterator[str]:
        return invariants.broken(board, done)

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        return player.propose(board, side, phase, chance)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        return player.standing_orders(board, side, chance)
