"""Judges a letter. Checking and adjudicating share this one path."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Generic

from pbm.engine import due, loop, stacks, standing
from pbm.engine.event_kinds import LetterReplaced
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.letter import IllegalOrderError, Letter, Remark, Section
from pbm.engine.open_game import OpenGame
from pbm.engine.orders import Answer, Order, Pass, of_type
from pbm.engine.position import Position
from pbm.engine.steps import Choice, Orders, Phase, PlayT


@dataclass(frozen=True)
class Judgment(Generic[PlayT]):
    play: PlayT
    """The position once the letter is taken. Of no use if there are faults."""
    remarks: list[Remark]
    sealed: bool
    """It waits for the other sides' letters."""
    secret: bool
    """Its orders are not for the other sides to read: not yet, or never."""

    @property
    def faults(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.level == "fault"]


def judge(
    game: Game[PlayT],
    position: Position,
    wanted: due.Due,
    letter: Letter,
    *,
    advice: bool = True,
    replacing: list[Json] | None = None,
    deferred_to: str | int | None = None,
) -> Judgment[PlayT]:
    """Apply the letter's first section, and check and hold the others.

    For one that replaces a sealed letter, `replacing` is the standing orders without that one.
    `deferred_to` is the letter's own dice day, in an open game that awaits other dice.
    """
    play = game.play(position.copy())
    if isinstance(game, OpenGame):
        is_secret = game.take(play, wanted, letter.sections[0].orders, deferred_to)
        return Judgment(play, _remarks(play), sealed=False, secret=is_secret)
    play.advises, step = advice, game.next_step(position)
    assert isinstance(step, Phase | Choice), "a letter is due only at a phase or a choice"
    sealed = isinstance(step, Phase) and len(step.sides) > 1
    # In fog, even the rehearsal of later sections must start from what the writer saw.
    with play.seen_by(letter.side if play.has_fog else None) as known:
        due.receive(known, wanted, sealed=sealed)
        if replacing is not None:
            known.emit(LetterReplaced(side=letter.side, letter=wanted.letter))
            standing.put_back(known, letter.side, replacing)
        standing.file_orders(game, known, letter.side, letter.standing)
        remarks = _apply(game, known, step, wanted, letter)
    return Judgment(play, remarks, sealed, sealed or bool(step.viewer(play, letter.side)))


def _apply(
    game: Game[PlayT],
    play: PlayT,
    step: Phase[PlayT] | Choice[PlayT],
    wanted: due.Due,
    letter: Letter,
) -> list[Remark]:
    first, *later = letter.sections
    if first.kind not in (None, wanted.kind):
        message = f"the letter starts with phase {first.kind}, but {wanted.kind} is due"
        way_out = f"give your {wanted.kind} orders first, or `pass`"
        return [Remark("fault", first.line, message, "", way_out)]
    if isinstance(step, Phase) and len(step.sides) > 1:
        return _seal(game, play, step, letter)
    with play.seen_by(letter.side if step.private else None) as seen:
        if isinstance(step, Choice):
            _answer(game, seen, step, wanted, first)
        else:
            step.carry_out(seen, letter.side, _orders_for(game, seen, step, letter.side, first))
    loop.finish_step(play)
    return _remarks(play) + _hold_later_sections(game, play, letter.side, later)


def _remarks(play: PlayT) -> list[Remark]:
    return [*(fault.remark for fault in play.faults), *play.advice]


def _orders_for(
    game: Game[PlayT], play: PlayT, step: Phase[PlayT] | Choice[PlayT], side: str, section: Section
) -> list[Order]:
    """The section's orders, less those that are out of sequence, with their stacks spelt out."""
    orders = [order for order in section.orders if not isinstance(order, Pass)]
    for order in orders:
        if not isinstance(order, step.accepts):
            with play.judging(order):
                raise _out_of_sequence(game, step, side, order)
    members = partial(step.stack, play, side)
    fitting = [order for order in orders if isinstance(order, step.accepts)]
    return [order for order in stacks.spell_out(play, fitting, members) if order]


def _out_of_sequence(
    game: Game[PlayT], step: Phase[PlayT] | Choice[PlayT], side: str, order: Order
) -> IllegalOrderError:
    where = f"phase {step.name}" if isinstance(step, Phase) else "the answer to this question"
    kinds = game.in_use(side, step.accepts)
    way_out = f"here you can write: {', '.join(kind.name() for kind in kinds) or 'pass'}"
    homes = [name for name, phase in game.phases().items() if isinstance(order, phase.accepts)]
    if homes:
        way_out += f"; to give it in advance, put it under a line `phase {homes[0]}`"
    return IllegalOrderError(step.rule, f"`{order.order}` does not belong in {where}", way_out)


def _answer(
    game: Game[PlayT], play: PlayT, choice: Choice[PlayT], wanted: due.Due, section: Section
) -> None:
    with play.judging(section.orders[0] if section.orders else None):
        answer: Orders
        if numbered := of_type(Answer, section.orders):
            answer = _listed_answer(game, wanted, numbered[0], section)
        else:
            answer = _orders_for(game, play, choice, choice.owner, section)
        loop.decide(play, choice, answer, "answer")


def _listed_answer(game: Game[PlayT], wanted: due.Due, answer: Answer, section: Section) -> Orders:
    if len(section.orders) > 1:
        raise IllegalOrderError(
            "", "`answer` is a whole answer", "put other orders under a `phase` line, or drop them"
        )
    if not 1 <= answer.number <= len(wanted.answers):
        raise IllegalOrderError(
            "", f"there is no answer {answer.number}", f"they run from 1 to {len(wanted.answers)}"
        )
    return game.load_orders(wanted.answers[answer.number - 1])


def _seal(game: Game[PlayT], play: PlayT, phase: Phase[PlayT], letter: Letter) -> list[Remark]:
    first, *later = letter.sections
    trial = play.scratch(play.position.seen_by(letter.side))
    orders = _orders_for(game, trial, phase, letter.side, first)
    phase.carry_out(trial, letter.side, orders)
    due.hold(play, letter.side, phase.name, orders)
    message = f"a {phase.name} letter is sealed, and cannot cover a later phase"
    beyond = [Remark("fault", s.line, message, phase.rule, "leave this section out") for s in later]
    return [*_remarks(play), *_remarks(trial), *beyond]


def _hold_later_sections(
    game: Game[PlayT], play: PlayT, side: str, sections: list[Section]
) -> list[Remark]:
    # Rehearsed on the writer's own view, so that no fault can betray another side's secret.
    rehearsal = play.scratch(play.position.seen_by(side))
    remarks: list[Remark] = []
    for section in sections:
        try:
            phase = _rehearse_to(game, play, rehearsal, side, section.kind or "")
        except IllegalOrderError as error:
            return [*remarks, error.as_fault(section.line)]
        rehearsal = rehearsal.scratch(rehearsal.position)
        orders = _orders_for(game, rehearsal, phase, side, section)
        phase.carry_out(rehearsal, side, orders)
        loop.finish_step(rehearsal)
        due.hold(play, side, phase.name, orders)
        remarks += [_as_rehearsed(remark) for remark in _remarks(rehearsal)]
    return remarks


def _rehearse_to(
    game: Game[PlayT], play: PlayT, rehearsal: PlayT, side: str, kind: str
) -> Phase[PlayT]:
    if due.held(play, side, kind) is not None:
        raise IllegalOrderError(
            "", f"your orders for phase {kind} are already given, and final", "leave these out"
        )
    phase = loop.rehearse(game, rehearsal, side, until=kind)
    if phase is None:
        raise IllegalOrderError("", f"the game ends before you have a phase {kind}", "leave it out")
    if phase.name != kind:
        raise IllegalOrderError(
            phase.rule,
            f"your phase {phase.name} comes before phase {kind}",
            f"put `phase {phase.name}` above it, with orders or `pass`",
        )
    phase.check_in_advance(rehearsal, side)
    return phase


def _as_rehearsed(remark: Remark) -> Remark:
    if remark.level != "fault":
        return remark
    return replace(remark, message=f"if all goes as you plan, {remark.message}")
