"""Objective: Moscow as the engine sees it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbm.engine import events
from pbm.engine.game import Chance, Column, Game, Revision
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing
from pbm.engine.position import Position, Unit
from pbm.engine.steps import Orders, Phase, Step
from pbm.engine.view import UnitView
from pbm.engine.world import World
from pbm.games.moscow import battle, by_mail, headquarters, invariants, player, sequence
from pbm.games.moscow.advance import AdvanceChoice
from pbm.games.moscow.airbases import Rebase, ReturnToBase
from pbm.games.moscow.board import UNPLACED, WAITING, Board, Setting
from pbm.games.moscow.charts import Charts
from pbm.games.moscow.exchange import Losses
from pbm.games.moscow.ground import Ground
from pbm.games.moscow.interception import Dogfight
from pbm.games.moscow.korea import Korea
from pbm.games.moscow.missions import EscortsReturn
from pbm.games.moscow.orders import ORDERS, StandingFerry
from pbm.games.moscow.retreat import RetreatChoice
from pbm.games.moscow.scenario import Scenario
from pbm.games.moscow.setup import Setup
from pbm.games.moscow.stacking import Overstack
from pbm.games.moscow.supply import Supply

SPECIAL_RULES = {"korea": Korea}


class Moscow(Game[Board]):
    revisions = (Revision(1, "0.1.0", "The rules as first released."),)
    orders = ORDERS
    waivers = ("interception", "reaction", "advance")
    steps = (
        *(Setup, by_mail.Movement, by_mail.Interception, by_mail.Combat),
        *(by_mail.Reaction, by_mail.Mechanized),
        *(sequence.GameTurn, sequence.PlayerTurn, sequence.EndOfCombat, sequence.Verdict),
        *(Dogfight, EscortsReturn, battle.Battle, battle.Pursuit, battle.EndOfBattle, ReturnToBase),
        *(headquarters.RateHeadquarters, headquarters.RatingRoll),
        *(RetreatChoice, AdvanceChoice, Losses, Rebase, Overstack),
    )

    def __init__(self, world: World) -> None:
        super().__init__(world)
        charts, scenario = Charts(world), Scenario.model_validate(world.scenario)
        ground, special = Ground(world.map, charts, scenario), SPECIAL_RULES[scenario.special]()
        self._setting = Setting(world.sides, world.map, ground, charts, scenario, special)

    def play(self, position: Position) -> Board:
        return Board(position, self._setting)

    def start(self, board: Board) -> None:
        units = [
            events.create(name, force.side, force.counter, WAITING if force.turn else UNPLACED)
            for name, force in board.scenario.force_of.items()
        ]
        board.emit("step", "18.1", units)
        board.then(Setup(sides=board.sides), sequence.GameTurn())

    def boxes(self) -> Sequence[str]:
        return list(self._setting.scenario.bases)

    def check_standing(self, board: Board, side: str, order: Standing) -> None:
        bases = [*board.ground.airbases, *board.scenario.bases]
        for base in order.bases if isinstance(order, StandingFerry) else ():
            if base not in bases:
                way_out = f"the airbases are {' '.join(bases)}"
                raise IllegalOrderError("9.4", f"{base} is not an airbase", way_out)

    def describe(self, board: Board) -> list[UnitView]:
        supply = {side: Supply(board, side) for side in board.sides}
        return [_view(board, unit, supply[unit.side]) for unit in board.position.units.values()]

    def column(self, attack: Fraction, defense: Fraction) -> Column:
        return self._setting.charts.results.column(attack, defense)

    def broken_invariants(self, board: Board, done: Step[Board]) -> Iterator[str]:
        return invariants.broken(board, done)

    def random_orders(self, board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
        return player.propose(board, side, phase, chance)

    def random_standing(self, board: Board, side: str, chance: Chance) -> Sequence[Standing]:
        return player.standing_orders(board, side, chance)


def _view(board: Board, unit: Unit, supply: Supply) -> UnitView:
    counter, on_map = board.counter(unit), unit.place in board.map.hexes
    notes = []
    if board.mission(unit):
        notes.append(f"flying from {unit.place}")
    if on_map and not supply.reaches(unit):
        notes.append("unsupplied")
    if "reduced" in unit.marks:
        notes.append("reduced")
    if "rating" in unit.marks:
        notes.append(f"rating {unit.marks['rating']}")
    if unit.place == WAITING:
        notes.append(f"turn {board.scenario.force_of[unit.id].turn}")
    hex_ = board.mission(unit) or (unit.place if on_map else None)
    return UnitView(
        id=unit.id,
        side=unit.side,
        nation=counter.nation,
        kind=counter.kind,
        hex=hex_,
        place=hex_ or unit.place,
        attack=counter.attack,
        defense=counter.defense,
        strengths=counter.strengths,
        notes=tuple(notes),
    )
