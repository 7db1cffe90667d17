"""The one loop that runs a game's steps until it needs a letter or a roll, or is over."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from pbm.engine import choices, dealer, due, events, phases
from pbm.engine.game import Game, Record
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Action, Choice, DiceStep, Phase, PlayT, Roll, Step

Watcher = Callable[[Any, Step[Any]], None]
"""Called with the play and the step, each time that a step is done."""


@dataclass(frozen=True)
class RollTaken:
    purpose: str
    spent: bool


def begin(game: Game[PlayT], seal: dealer.Seal | None = None) -> PlayT:
    """`seal` is for a game that has secret draws."""
    play = game.play(Position())
    if seal:
        dealer.commit(play, seal)
    game.start(play)
    finish_step(play, pop=False)
    run(game, play)
    return play


def conclude(game: Game[PlayT], before: Position, play: PlayT) -> Record:
    """What the log keeps of a play that began at a stored position."""
    if is_over(play.position) and not is_over(before):
        dealer.reveal(play)
    return game.record(before, play)


def is_over(position: Position) -> bool:
    return not position.steps


def needs_roll(position: Position) -> bool:
    """For a position at which the loop has stopped."""
    return not is_over(position) and not due.letters_due(position)


def run(
    game: Game[PlayT], play: PlayT, rolls: Iterable[Roll] = (), watch: Watcher | None = None
) -> list[RollTaken]:
    """Go as far as the rolls allow, and say what became of each one that was taken."""
    supply, taken = iter(rolls), []
    while not is_over(play.position) and not due.letters_due(play.position):
        step = game.next_step(play.position)
        if isinstance(step, DiceStep):
            if (roll := next(supply, None)) is None:
                break
            taken.append(RollTaken(step.purpose(), spent=not step.resolve(play, roll)))
        elif not _run_without_dice(game, play, step):
            break
        finish_step(play)
        if watch:
            watch(play, step)
    return taken


def _run_without_dice(game: Game[PlayT], play: PlayT, step: Step[PlayT]) -> bool:
    if isinstance(step, Choice):
        return choices.settle(game, play, step, may_ask=True)
    if isinstance(step, Phase):
        writers = [side for side in step.sides if not phases.excuse(game, play, step, side)]
        for side in writers:
            due.ask(play, side, step.name)
        if writers:
            return False
        phases.run_unasked(game, play, step)
    elif isinstance(step, Action):
        step.run(play)
    return True


def finish_step(play: Play, *, pop: bool = True) -> None:
    """Replace the step that is done by those that it called for."""
    pushes = [events.push(step.to_json()) for step in reversed(play.next_steps)]
    play.next_steps = []
    play.emit("step", "", [events.pop(), *pushes] if pop else pushes)


def rehearse(game: Game[PlayT], play: PlayT, side: str, until: str = "") -> Phase[PlayT] | None:
    """Run on as if nothing goes wrong, to a side's next letter or to its phase named `until`.

    The other sides pass, dice steps make their own assumption, and the doctrine answers.
    """
    while not is_over(play.position):
        step = game.next_step(play.position)
        if isinstance(step, Phase):
            if side in step.sides and (
                step.name == until or not phases.excuse(game, play, step, side)
            ):
                return step
            phases.run_unasked(game, play, step)
        elif isinstance(step, DiceStep):
            step.rehearse(play)
        elif isinstance(step, Choice):
            choices.settle(game, play, step, may_ask=False)
        elif isinstance(step, Action):
            step.run(play)
        finish_step(play)
    return None
