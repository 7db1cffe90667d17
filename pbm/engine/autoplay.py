"""Writes whole letters for a side that no person plays, from that side's own view of the game."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Generic

from pbm.engine import due, loop, stacks
from pbm.engine.game import Chance, Game
from pbm.engine.judge import judge
from pbm.engine.letter import Letter, Section
from pbm.engine.orders import Answer, Order, Standing, StandingAuto, StandingCancel, StandingWaiver
from pbm.engine.position import Position
from pbm.engine.steps import Orders, Phase, PlayT


def legal_part(play: PlayT, phase: Phase[PlayT], side: str, proposed: Orders) -> list[Order] | None:
    """Less the orders that would have the letter returned. None if it still would be."""
    orders = list(proposed)
    while True:
        trial = play.scratch()
        trial.advises = False
        spelt = stacks.spell_out(trial, orders, partial(phase.stack, trial, side))
        phase.carry_out(trial, side, [order for order in spelt if order])
        faulty = [fault.order for fault in trial.faults]
        legal = [
            order
            for order, whole in zip(orders, spelt, strict=True)
            if whole and not any(_is_part(bad, whole) for bad in faulty)
        ]
        if len(legal) == len(orders):
            return None if faulty else orders
        orders = legal


def _is_part(part: Order | None, order: Order) -> bool:
    return part is order or any(part is clause for clause in getattr(order, "clauses", ()))


@dataclass(frozen=True)
class Habits:
    """How a simulated player uses the post. By default, one plain letter for each phase."""

    standing: bool = False
    """He files standing orders and waivers."""
    auto: bool = False
    """`standing auto` is among them."""
    writes_ahead: bool = False


@dataclass(frozen=True)
class RandomPlayer(Generic[PlayT]):
    """He tries every kind of order, and so soaks the rules."""

    game: Game[PlayT]
    name: str
    chance: Chance
    habits: Habits = Habits()

    def write(self, position: Position, wanted: due.Due) -> Letter:
        view = position.seen_by(wanted.side)
        play, step = self.game.play(view), self.game.next_step(view)
        if isinstance(step, Phase):
            orders = self._orders(play, step, wanted.side)
        else:
            orders = self._answer(wanted)
        letter = Letter(self.name, wanted.side, wanted.letter, [Section(None, 0, orders)])
        if self.habits.standing and not play.secret(wanted.side, "standing"):
            letter.standing = self._standing(play, wanted.side)
        while self.habits.writes_ahead and self.chance.random() < 0.5:
            if not self._write_ahead(view, wanted, letter):
                break
        return letter

    def _orders(self, play: PlayT, phase: Phase[PlayT], side: str) -> list[Order]:
        proposed = self.game.random_orders(play, side, phase, self.chance)
        legal = legal_part(play, phase, side, proposed)
        return list(proposed) if legal is None else legal  # the referee will name the fault

    def _answer(self, wanted: due.Due) -> list[Order]:
        number = self.chance.choice(range(len(wanted.answers)))
        if self.chance.random() < 0.5:
            return [Answer(number=number + 1)]
        return self.game.load_orders(wanted.answers[number])

    def _standing(self, play: PlayT, side: str) -> list[Standing]:
        return [
            StandingCancel(what="all"),
            *self.game.random_standing(play, side, self.chance),
            *(StandingWaiver(what=w) for w in self.game.waivers if self.chance.random() < 0.15),
            *([StandingAuto()] if self.habits.auto else []),
        ]

    def _write_ahead(self, view: Position, wanted: due.Due, letter: Letter) -> bool:
        """Add a section for the writer's next phase, if it may have one."""
        judgment = judge(self.game, view, wanted, letter)
        if judgment.sealed:
            return False
        rehearsal = judgment.play.scratch()
        phase = loop.rehearse(self.game, rehearsal, letter.side)
        if phase is None or phase.name in (wanted.kind, *(s.kind for s in letter.sections)):
            return False
        letter.sections.append(Section(phase.name, 0, self._orders(rehearsal, phase, letter.side)))
        if judge(self.game, view, wanted, letter).faults:
            letter.sections.pop()
            return False
        return True


_LAST_RESORTS = 5


@dataclass(frozen=True)
class Computer(Generic[PlayT]):
    """It plays to win. The same game, view and letter always get the same orders."""

    game: Game[PlayT]
    name: str
    seeded: Callable[[str], Chance]
    """Gives the whims that break its ties."""

    def write(self, position: Position, wanted: due.Due) -> Letter:
        view = position.seen_by(wanted.side)
        section = Section(None, 0, self.orders(view, wanted))
        letter = Letter(self.name, wanted.side, wanted.letter, [section])
        if not (play := self.game.play(view)).secret(wanted.side, "standing"):
            letter.standing = self._standing(play, wanted.side)
        return letter

    def orders(self, view: Position, wanted: due.Due) -> list[Order]:
        """Where its plan breaks a duty, the random player's orders meet it."""
        play, phase, side = self.game.play(view), self.game.next_step(view), wanted.side
        if not isinstance(phase, Phase):
            return [Answer(number=1)]  # the doctrine's
        chance = self.seeded(f"{self.name} {wanted.letter}")
        for propose in (self._plan, *[self.game.random_orders] * _LAST_RESORTS):
            proposed = propose(play.scratch(), side, phase, chance)
            if (legal := legal_part(play, phase, side, proposed)) is not None:
                return legal
        return list(proposed)

    def _plan(self, play: PlayT, side: str, phase: Phase[PlayT], chance: Chance) -> Orders:
        return self.game.computer_orders(play, side, phase, chance)

    def _standing(self, play: PlayT, side: str) -> list[Standing]:
        own = (o for o in self.game.computer_standing(play, side) if o != StandingAuto())
        return [*own, StandingAuto()]


class Passer(Computer[PlayT]):
    """He does nothing that the rules let him leave undone."""

    def _plan(self, play: PlayT, side: str, phase: Phase[PlayT], chance: Chance) -> Orders:
        return []

    def _standing(self, play: PlayT, side: str) -> list[Standing]:
        return [StandingAuto()]
