"""Runs a phase for which no letter is needed now: one held, waived, or with nothing to decide."""

from pbm.engine import due, standing
from pbm.engine.game import Game
from pbm.engine.orders import lines_of
from pbm.engine.play import Fault
from pbm.engine.steps import Orders, Phase, PlayT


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
            skipped = {"side": side, "phase": phase.name, "reason": reason}
            play.emit("letter-skipped", phase.rule, audience=audience, **skipped)
        else:
            due.release(play, side, phase.name)
            facts = {"side": side, "phase": phase.name, "orders": list(lines_of(orders))}
            play.emit("orders-opened", phase.rule, audience=phase.viewer(play, side), **facts)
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
        facts = {"side": side, "order": text, "why": fault.remark.message}
        play.emit("order-lapsed", fault.remark.rule, audience=phase.viewer(play, side), **facts)
