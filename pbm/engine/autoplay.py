"""Writes whole letters for a simulated player, from his own view of the game."""

from dataclasses import dataclass
from functools import partial
from typing import Generic

from pbm.engine import due, loop, stacks
from pbm.engine.game import Chance, Game
from pbm.engine.judge import judge
from pbm.engine.letter import Letter, Section
from pbm.engine.orders import Answer, Order, Standing, StandingAuto, StandingCancel, StandingWaiver
from pbm.engine.position import Position
from pbm.engine.steps import Phase, PlayT


@dataclass(frozen=True)
class Habits:
    """How a simulated player uses the post. By default, one plain letter for each phase."""

    standing: bool = False
    """He files standing orders and waivers."""
    auto: bool = False
    """`standing auto` is among them."""
    writes_ahead: bool = False


@dataclass(frozen=True)
class Autoplayer(Generic[PlayT]):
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
        """What the game's player proposes, less whatever would have the letter returned."""
        orders = list(self.game.random_orders(play, side, phase, self.chance))
        while True:
            trial = play.scratch()
            spelt = stacks.spell_out(trial, orders, partial(phase.stack, trial, side))
            phase.carry_out(trial, side, [order for order in spelt if order])
            faulty = [fault.order for fault in trial.faults]
            legal = [
                order
                for order, whole in zip(orders, spelt, strict=True)
                if whole and not any(_is_part(bad, whole) for bad in faulty)
            ]
            if len(legal) == len(orders):
                return orders
            orders = legal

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


def _is_part(part: Order | None, order: Order) -> bool:
    return part is order or any(part is clause for clause in getattr(order, "clauses", ()))
