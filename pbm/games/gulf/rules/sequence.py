"""The Sequence of Play, in the order of the expanded sequence, and every kind of step in it."""

from pbm.engine import dealer
from pbm.engine.steps import Action
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.scenario import NATO, PACT
from pbm.games.gulf.rules import (
    air_transport,
    impulses,
    isolation,
    letters,
    morale,
    movement,
    naval_transport,
    new_units,
    nuclear,
    supply,
    transport,
    victory,
    weather,
)
from pbm.games.gulf.rules.air import interdiction, maintenance, missions, strikes, theaters
from pbm.games.gulf.rules.air.maintenance import Maintenance
from pbm.games.gulf.rules.air.strikes import FlyMissions
from pbm.games.gulf.rules.combat import attacks, results, retreats
from pbm.games.gulf.rules.diplomacy import cards, nations, neutrals
from pbm.games.gulf.rules.impulses import SLOTS
from pbm.games.gulf.rules.letters import Air, Diplomacy, Exploitation, Operations, Strikes
from pbm.games.gulf.rules.nuclear import Escalation
from pbm.games.gulf.rules.supply import SupplyPhase
from pbm.games.gulf.rules.victory import Verdict

_SEGMENTS: dict[str | None, tuple[tuple[str, tuple[int, ...]], ...]] = {
    None: ((PACT, (1, 2, 3, 4, 5)), (NATO, (6, 7))),
    PACT: ((PACT, (1, 2, 6, 4, 5)), (NATO, (3, 7))),
    NATO: ((NATO, (6, 1, 2, 3)), (PACT, (4, 5, 7))),
}
"""The phases of each segment: as a rule, and when both sides enter Iran, by which invaded first."""


class GameTurn(Action[Board]):
    name = "game-turn"

    def run(self, board: Board) -> None:
        board.set_track("turn", board.turn + 1)
        board.emit(told.PlayerTurn(turn=board.turn, war_turn=board.war_turn), "Sequence of Play")
        cards.assess_lateness(board)
        board.then(Diplomacy(sides=(PACT, NATO)), FirstDeal(), cards.Showing(), Declarations())
        board.then(neutrals.Activation(), nations.Upheaval(), Maintenance())
        board.then(Hostilities(), FinalSegment())


class FirstDeal(Action[Board]):
    """As soon as a letter has named a page."""

    name = "first-deal"

    def run(self, board: Board) -> None:
        if not board.track("dealt") and nations.has_secret_draws(board.scenario, board.options):
            board.set_track("dealt", True)
            board.then(dealer.Cut(), nations.Deal())


class Declarations(Action[Board]):
    """The invasions, and the chits to be shown, that the diplomacy letters announced."""

    name = "declarations"

    def run(self, board: Board) -> None:
        kinds = {kind.name: kind for kind in (neutrals.Invading, neutrals.Revealing)}
        for fields in map(dict, board.track("declarations", ())):
            board.then(kinds[fields.pop("step")].model_validate(fields))
        board.set_track("declarations", None)


class Hostilities(Action[Board]):
    """All from the weather to NATO's surrender phase. A quiet turn has none of it."""

    name = "hostilities"

    def run(self, board: Board) -> None:
        if not nations.is_turn_played(board):
            board.emit(told.Quiet(), "Pre-war Turns")
            for segment in (PACT, NATO):
                interdiction.lift_markers(board, segment)
            morale.determine(board)
            return
        board.then(*(weather.WeatherRoll(theater=theater) for theater in board.scenario.theaters))
        board.then(Air(sides=(PACT,)), Air(sides=(NATO,)), FlyMissions())
        board.then(SupplyPhase(), CriticalLosses())
        for side, numbers in _SEGMENTS[board.track("confusion")]:
            phases = (Impulse(number=number) for number in numbers)
            board.then(Segment(side=side), *phases, Surrenders(side=side))


class CriticalLosses(Action[Board]):
    name = "critical-losses"

    def run(self, board: Board) -> None:
        morale.determine(board)


class Segment(Action[Board]):
    """Its Strike/Interdiction Phase."""

    name = "segment"

    side: str

    def run(self, board: Board) -> None:
        board.emit(told.Segment(side=self.side), "Sequence of Play")
        interdiction.lift_markers(board, self.side)
        board.then(*(Strikes(sides=(side,), segment=self.side) for side in (PACT, NATO)))
        board.then(FlyMissions(), nations.Upheaval())


class Impulse(Action[Board]):
    """One movement phase and its combat phase."""

    name = "impulse"

    number: int

    def run(self, board: Board) -> None:
        slot = SLOTS[self.number]
        impulses.begin(board, slot)
        if slot.side == NATO and slot.is_first:
            board.then(*new_units.territorial_rolls(board))
        board.then((Exploitation if slot.is_exploitation else Operations)(sides=(slot.side,)))
        board.then(nations.Upheaval())
        if slot.ends_impulse:
            board.then(Regroup(side=slot.side))


class Regroup(Action[Board]):
    name = "regroup"

    side: str

    def run(self, board: Board) -> None:
        isolation.regroup(board, self.side)
        board.unmark(Mark.BUSY)


class Surrenders(Action[Board]):
    name = "surrenders"

    side: str

    def run(self, board: Board) -> None:
        morale.take_surrenders(board, self.side)


class FinalSegment(Action[Board]):
    name = "final-segment"

    def run(self, board: Board) -> None:
        theaters.land_all(board)
        board.unmark(Mark.UNSUPPLIED)
        for side in (PACT, NATO):
            theaters.put(board, theaters.in_box(board, side, theaters.GROUNDED), theaters.AVAILABLE)
        if nuclear.OPTION in board.options and board.war_turn:
            board.then(Escalation())
        board.then(EndOfTurn())


def _is_last_turn(board: Board) -> bool:
    if board.since("mobilization:pact") is None:
        return board.turn >= board.scenario.last_turn_of_peace
    is_extended = supply.EXTENDED in board.options
    length = supply.EXTENDED_WAR_TURNS if is_extended else board.scenario.war_turns
    return board.war_turn >= length


class EndOfTurn(Action[Board]):
    name = "end-of-turn"

    def run(self, board: Board) -> None:
        for theater in board.scenario.theaters:
            board.set_track(f"weather:{theater}", None)
        for track in ("naps", "restraint", "confusion", "stirred"):
            board.set_track(track, None)
        board.then(Verdict() if _is_last_turn(board) else GameTurn())


STEPS = (
    *(letters.Opening, letters.Diplomacy, letters.Air, letters.Deep, letters.Strikes),
    *(letters.Operations, letters.Exploitation, letters.EndOfMovement, letters.EndOfCombat),
    *(GameTurn, FirstDeal, Declarations, Hostilities, CriticalLosses, Segment),
    *(Impulse, Regroup, Surrenders, FinalSegment, EndOfTurn),
    *(dealer.Cut, nations.Deal, weather.WeatherRoll, nuclear.Escalation, victory.Verdict),
    *(cards.Showing, cards.Substitution, cards.CardsTakeEffect, cards.WhoWasFirst),
    *(nations.Upheaval, nations.RebellionRoll, nations.Untangling, nations.Deadlock),
    *(neutrals.Invading, neutrals.Revealing, neutrals.Activation, neutrals.Borrowing),
    *(maintenance.Maintenance, maintenance.MaintenanceRoll, maintenance.RunwayDamage),
    *(maintenance.GroundingRoll, maintenance.Grounding, maintenance.CraterRepair),
    maintenance.Consolidation,
    *(strikes.FlyMissions, strikes.Mission, strikes.Delivery),
    *(interdiction.StrikeRoll, interdiction.Blast),
    *(missions.FirstRound, missions.SecondRound, missions.Volley, missions.Shot),
    *(missions.AirDefense, missions.Flak, missions.Landing),
    *(strikes.LogisticsRoll, strikes.RunwayRoll, strikes.RunwayBlast),
    *(supply.SupplyPhase, supply.SupplyRoll, supply.CutOff, supply.Emergency),
    *(new_units.TerritorialRoll, new_units.Organizing, new_units.Entering, new_units.Exiting),
    *(movement.Marching, movement.Leg, letters.Compelling, transport.StormRoll),
    *(air_transport.Airlifting, air_transport.Airway, air_transport.Approach),
    *(air_transport.DropFlak, air_transport.Touchdown),
    *(naval_transport.Shipping, naval_transport.Assaulting, naval_transport.Beaching),
    *(attacks.Attacking, attacks.Showdown, attacks.Battle),
    *(results.Disrupting, results.Grazing, results.Reprieve, results.Exchange),
    *(retreats.Retreating, retreats.Advancing),
)
"""Cribs follow this order."""
