"""4.0 The sequence of play, and every kind of step that can wait on a game's stack."""

from typing import Literal

from pbm.engine import dealer, due, events
from pbm.engine.steps import Action, Step
from pbm.games.moscow.model.board import Board, clearing
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import PlayerTurnBegun
from pbm.games.moscow.rules import (
    by_mail,
    camouflage,
    campaigns,
    headquarters,
    landings,
    neutrals,
    reinforcements,
    replacements,
    setup,
    special_units,
    stacking,
    unrest,
    weather,
)
from pbm.games.moscow.rules.air import airbases, interception, missions
from pbm.games.moscow.rules.combat import advance, battle, nuclear, results, retreat, untried
from pbm.games.moscow.rules.movement import transport

_COMBAT_MARKS = Mark.ADVANCED, Mark.ATTACKED, Mark.BOUND
PASSING_MARKS = *_COMBAT_MARKS, Mark.CHASED, Mark.FERRIED, Mark.TRANSPORTED
"""Marks that last for one player-turn."""

MARKS_OF_A_GAME_TURN = (Mark.INTERCEPTED, Mark.REACTED)  # 4.3


class GameTurn(Action[Board]):
    """4.1, and 4.3 for three sides."""

    name = "game-turn"

    def run(self, board: Board) -> None:
        turn = board.turn + 1
        stale = clearing(board.position.units.values(), *MARKS_OF_A_GAME_TURN)
        board.change(events.track("turn", turn), *stale, rule="4.1")
        board.then(*board.special.start_of_turn(board))
        for side in board.sides:
            board.then(*unrest.reliability_rolls(board, side), PlayerTurn(side=side))
        board.then(*board.special.end_of_turn(board))
        board.then(GameTurn() if turn < board.scenario.turns else Verdict())  # 4.4


class PlayerTurn(Action[Board]):
    """4.2, in the five letters of 23.2."""

    name = "player-turn"

    side: str

    def run(self, board: Board) -> None:
        if board.is_at_peace(self.side):  # 20.4
            return
        self._begin(board)
        phasing, others = self.side, board.foes(self.side)
        escalation = [nuclear.Escalation(side=phasing)] if nuclear.OPTION in board.options else []
        # 16.43: a capital can fall in any phase.
        doubts = [unrest.SecondThoughts()] if unrest.RELIABILITY_OPTION in board.options else []
        deal = [untried.FirstDeal()] if board.has_fog and board.turn == 1 else []
        board.then(by_mail.Movement(sides=(phasing,)), *deal, *doubts)
        board.then(_answer("interception", others), EndOfInterception(side=phasing), *doubts)
        board.then(by_mail.Combat(sides=(phasing,)), EndOfCombat(side=phasing), *escalation)
        board.then(*(headquarters.RateHeadquarters(side=other) for other in others), *doubts)
        board.then(_answer("reaction", others), *doubts)
        board.then(EndOfReaction(side=phasing), by_mail.Mechanized(sides=(phasing,)))
        if board.nations_being_left():
            board.then(neutrals.EndOfGrace(side=phasing))
        board.then(*doubts)

    def _begin(self, board: Board) -> None:
        changes = clearing(board.position.units.values(), *PASSING_MARKS)
        if len(board.sides) > 2:
            changes.append(events.track("phasing", self.side))
        board.emit(PlayerTurnBegun(side=self.side, turn=board.turn), "4.2", changes)
        transport.free_the_trains(board, self.side)
        camouflage.take_cover(board)
        landings.use_up_stocks(board, self.side, by_mail.Movement.name)


Answering = Literal["interception", "reaction"]
_ANSWERS = {"interception": by_mail.Interception, "reaction": by_mail.Reaction}


def _answer(kind: Answering, sides: tuple[str, ...]) -> Step[Board]:
    return Answers(kind=kind, sides=sides) if sides[1:] else _ANSWERS[kind](sides=sides)


class Answers(Action[Board]):
    """4.3: two players answer the Soviet Player. If both must write, they do so at once."""

    name = "answers"

    kind: Answering
    sides: tuple[str, ...]

    def run(self, board: Board) -> None:
        letter = _ANSWERS[self.kind]
        together = letter(sides=self.sides)
        if all(
            together.has_business(board, side) and due.held(board, side, self.kind) is None
            for side in self.sides
        ):
            board.then(together)
        else:
            board.then(*(letter(sides=(side,)) for side in self.sides))


class EndOfInterception(Action[Board]):
    name = "end-of-interception"

    side: str

    def run(self, board: Board) -> None:
        missions.escorts_return(board, self.side)
        landings.land_unopposed(board, landings.dropping(board, self.side))


class EndOfCombat(Action[Board]):
    """6.43: no unit stays over its target."""

    name = "end-of-combat"

    side: str

    def run(self, board: Board) -> None:
        landings.end_drops(board, self.side)
        airbases.return_to_base(board, missions.flying(board, self.side), "idle")
        untried.sweep(board)
        camouflage.take_cover(board)


class EndOfReaction(Action[Board]):
    """Settles what the phasing side must know to write its mechanized letter."""

    name = "end-of-reaction"

    side: str

    def run(self, board: Board) -> None:
        landings.use_up_stocks(board, self.side, by_mail.Mechanized.name)
        untried.turn_up(board, replacements.paid_for(board, self.side), "18.3")
        board.then(*board.special.before_replacements(board, self.side))


class Verdict(Action[Board]):
    """4.4"""

    name = "verdict"

    def run(self, board: Board) -> None:
        winner, grounds = board.special.winner(board)
        board.end(winner, "4.4", **grounds)


STEPS = (
    *(setup.Setup, setup.PlaceNeutrals),
    *(by_mail.Movement, by_mail.Interception, by_mail.Combat, by_mail.Reaction, by_mail.Mechanized),
    *(GameTurn, PlayerTurn, Answers, EndOfInterception),
    *(EndOfCombat, EndOfReaction, Verdict, campaigns.VictoryCheck),
    *(weather.WeatherRoll, headquarters.RateHeadquarters, headquarters.RatingRoll),
    *(interception.Dogfight, battle.Battle, battle.Pursuit, battle.EndOfBattle),
    *(retreat.RetreatChoice, advance.AdvanceChoice, results.Losses),
    *(airbases.ReturnToBase, airbases.Rebase, stacking.Overstack),
    *(dealer.Cut, untried.FirstDeal, untried.Deal),
    *(nuclear.NuclearAttack, nuclear.Escalation, nuclear.ArmageddonRoll),
    *(battle.NavalStrike, battle.Wreckage, landings.Touchdown, special_units.Sacrifice),
    *(reinforcements.MobilizationRoll, reinforcements.DrawLots, reinforcements.CallUp),
    *(unrest.ReliabilityRoll, neutrals.EndOfGrace),
    *(unrest.SecondThoughts, unrest.SecondRoll, neutrals.Clash),
    *(unrest.CallToRevolt, unrest.RevoltRoll, campaigns.Shakeout, campaigns.MixTheDead),
)
"""By chapter. Cribs follow this order."""
