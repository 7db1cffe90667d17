"""The one loop that runs a game's steps until it needs a letter or a roll, or is over.

It runs a phase that is held, waived or without business. It settles a choice by contingency, by
necessity, by standing orders, or by a question.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from pbm.engine import dealer, due, events, standing
from pbm.engine.event_kinds import (
    Decided,
    DiceDeferred,
    LetterSkipped,
    OrderLapsed,
    OrdersOpened,
    Question,
)
from pbm.engine.game import Game, Record
from pbm.engine.orders import lines_of
from pbm.engine.play import Fault, Play
from pbm.engine.position import Position
from pbm.engine.shortlist import shortlist
from pbm.engine.steps import (
    Action,
    Choice,
    DiceStep,
    Interval,
    NotBefore,
    Orders,
    Phase,
    PlayT,
    Roll,
    Step,
)

MOST_ANSWERS_LISTED = 12
"""Without a shortlist."""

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
    is_idle = is_over(position) or position.steps[-1]["step"] == Interval.name
    return not is_idle and not due.letters_due(position)


def run(
    game: Game[PlayT],
    play: PlayT,
    rolls: Iterable[Roll] = (),
    watch: Watcher | None = None,
    draw: str | int | None = None,
) -> list[RollTaken]:
    """Go as far as the rolls of a `draw` allow, and say what became of each that was taken."""
    supply, taken = iter(rolls), []
    while not is_over(play.position) and not due.letters_due(play.position):
        step = game.next_step(play.position)
        if isinstance(step, DiceStep):
            if (roll := next(supply, None)) is None:
                break
            taken.append(RollTaken(step.purpose(), spent=not step.resolve(play, roll)))
        elif isinstance(step, Interval):
            step.run(play)
            if not play.next_steps:
                break
            finish_step(play, pop=False)
            continue
        elif isinstance(step, NotBefore) and not step.lets_through(draw):
            if draw:
                play.emit(DiceDeferred(draw=step.draw))
            break
        elif not _run_without_dice(game, play, step):
            break
        finish_step(play)
        if watch:
            watch(play, step)
    return taken


def _run_without_dice(game: Game[PlayT], play: PlayT, step: Step[PlayT]) -> bool:
    if isinstance(step, Choice):
        return settle(game, play, step, may_ask=True)
    if isinstance(step, Phase):
        writers = [side for side in step.sides if not excuse(game, play, step, side)]
        for side in writers:
            due.ask(play, side, step.name)
        if writers:
            return False
        run_unasked(game, play, step)
    elif isinstance(step, Action):
        step.run(play)
    return True


def finish_step(play: Play, *, pop: bool = True) -> None:
    """Replace the step that is done by those that it called for."""
    pushes = [events.push(step.to_json()) for step in reversed(play.next_steps)]
    play.next_steps = []
    play.change(*([events.pop()] if pop else ()), *pushes)


def rehearse(game: Game[PlayT], play: PlayT, side: str, until: str = "") -> Phase[PlayT] | None:
    """Run on as if nothing goes wrong, to a side's next letter or to its phase named `until`.

    The other sides pass, dice steps make their own assumption, and the doctrine answers.
    """
    while not is_over(play.position):
        step = game.next_step(play.position)
        if isinstance(step, Phase):
            if side in step.sides and (step.name == until or not excuse(game, play, step, side)):
                return step
            run_unasked(game, play, step)
        elif isinstance(step, DiceStep):
            step.rehearse(play)
        elif isinstance(step, Choice):
            settle(game, play, step, may_ask=False)
        elif isinstance(step, Action):
            step.run(play)
        finish_step(play)
    return None


def excuse(game: Game[PlayT], play: PlayT, phase: Phase[PlayT], side: str) -> str | None:
    """Why a side need not write for this phase; None if it must."""
    if due.held(play, side, phase.name) is not None:
        return "held"
    if not phase.has_business(play, side):
        return "nothing"
    if phase.is_waived(play, side, standing.on_file(game, play, side)):
        return "waived"
    return None


def run_unasked(game: Game[PlayT], play: PlayT, phase: Phase[PlayT]) -> None:
    """Open each side's held orders, if it has any, and carry them out."""
    for side in phase.sides:
        stored = due.held(play, side, phase.name)
        orders = game.load_orders(stored or [])
        if stored is None:
            reason = excuse(game, play, phase, side)
            audience = phase.viewer(play, side) if reason == "waived" else None
            skipped = LetterSkipped(audience=audience, side=side, phase=phase.name, reason=reason)
            play.emit(skipped, phase.rule)
        else:
            due.release(play, side, phase.name)
            viewer, lines = phase.viewer(play, side), list(lines_of(orders))
            opened = OrdersOpened(audience=viewer, side=side, phase=phase.name, orders=lines)
            play.emit(opened, phase.rule)
        with play.seen_by(phase.viewer(play, side)) as seen:
            _carry_out_what_still_can_be(seen, phase, side, orders)


def _carry_out_what_still_can_be(
    play: PlayT, phase: Phase[PlayT], side: str, orders: Orders
) -> None:
    struck: list[Fault] = []
    while True:
        trial = play.scratch()
        trial.strict = False
        phase.carry_out(trial, side, orders)
        # One at a time: taking back one order may make room for the others.
        late = next((fault for fault in trial.faults if fault.carried_out and fault.order), None)
        if late is None:
            break
        struck.append(late)
        orders = [order for order in orders if order is not late.order]
    play.adopt(trial)
    for fault in struck + trial.faults:
        text = fault.order.text() if fault.order else ""
        viewer, why = phase.viewer(play, side), fault.remark.message
        play.emit(OrderLapsed(audience=viewer, side=side, order=text, why=why), fault.remark.rule)


def settle(game: Game[PlayT], play: PlayT, choice: Choice[PlayT], *, may_ask: bool) -> bool:
    """False if the game must stop for a question. Where none may be asked, the doctrine answers."""
    with play.seen_by(choice.viewer(play, choice.owner)) as seen:
        return _settle(game, seen, choice, may_ask=may_ask)


def _settle(game: Game[PlayT], play: PlayT, choice: Choice[PlayT], *, may_ask: bool) -> bool:
    if (answer := choice.contingency(play)) is not None:
        return decide(play, choice, answer, "letter")
    answers = choice.answers(play)
    listed = list(islice(answers, 2))
    if not listed:
        return True
    if len(listed) == 1 and choice.may_be_forced(play):
        return decide(play, choice, listed[0], "necessity")
    on_file = standing.on_file(game, play, choice.owner)
    if (answer := choice.standing(play, on_file)) is not None:
        return decide(play, choice, answer, "standing")
    if "auto" in on_file or not may_ask:
        return decide(play, choice, listed[0], "doctrine")
    if choice.postpone(play):
        return True
    listed, more = _to_list(game, play, choice, chain(listed, answers))
    viewer = choice.viewer(play, choice.owner)
    question = Question(
        audience=viewer,
        side=choice.owner,
        choice=choice.name,
        about=dict(choice.question(play)),
        answers=[list(lines_of(answer)) for answer in listed],
        more=more,
    )
    play.emit(question, choice.rule)
    due.ask(play, choice.owner, due.QUESTION, listed, private=viewer is not None)
    return False


def _to_list(
    game: Game[PlayT], play: PlayT, choice: Choice[PlayT], answers: Iterator[Orders]
) -> tuple[list[Orders], bool]:
    """The answers that a question gives, and whether there are others."""
    if game.shortlists_from is None or play.predates(game.shortlists_from):
        return list(islice(answers, MOST_ANSWERS_LISTED)), next(answers, None) is not None
    return shortlist(play, game.world.map, answers, is_ranked=choice.is_ranked)


def decide(play: PlayT, choice: Choice[PlayT], answer: Orders, by: str) -> bool:
    """Apply an answer, and say on the record what gave it."""
    side, viewer = choice.owner, choice.viewer(play, choice.owner)
    play.emit(Decided(audience=viewer, side=side, choice=choice.name, by=by), choice.rule)
    choice.carry_out(play, answer)
    return True
