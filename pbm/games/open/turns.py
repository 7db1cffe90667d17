"""Takes a letter: carries out its orders, queues its dice, and says whose turn it is."""

from collections.abc import Sequence

from pbm import limits
from pbm.engine import due, events, interventions
from pbm.engine.dealer import Cut
from pbm.engine.event_kinds import DiceDeferred, OrderLapsed
from pbm.engine.events import Public
from pbm.engine.letter import IllegalOrderError, Remark
from pbm.engine.open_game import MOVE, SEALED, Attachment
from pbm.engine.orders import Order, lines_of, of_type
from pbm.engine.steps import DiceStep, Interval, NotBefore, Orders, Step
from pbm.games.open import cards, counters, dice, seals
from pbm.games.open import orders as o
from pbm.games.open.table import Table

Steps = Sequence[Step[Table]]
Gate = str | int | None
"""The first day or round whose dice a letter may have, if that is not simply the next."""


class Said(Public):
    side: str
    text: str


class Attached(Public):
    side: str
    file: str
    size: int
    sha256: str


class DiceAsked(Public):
    side: str
    order: str


class TurnGiven(Public):
    sides: Sequence[str]


class SealedLetterOpened(Public):
    side: str
    is_pass: bool


class ResultNamed(Public):
    side: str
    winners: Sequence[str]


class Resigned(Public):
    side: str


class BetweenLetters(Interval[Table]):
    def run(self, table: Table) -> None:
        if _are_all_in(table):
            _open_sealed_letters(table)
        else:
            _ask_for_letters(table)


def _are_all_in(table: Table) -> bool:
    return table.sealed_letters.keys() >= set(table.playing)


def _ask_for_letters(table: Table) -> None:
    """No clock runs while dice are awaited. One that is running goes on."""
    owed = dict.fromkeys(table.on_turn, MOVE)
    if table.position.steps[1:] or _are_all_in(table):
        owed = {}
    elif table.sealed_letters:
        owed = {side: SEALED for side in table.playing if side not in table.sealed_letters}
    for letter in due.letters_due(table.position):
        if owed.get(letter.side) == letter.kind:
            del owed[letter.side]
        else:
            due.withdraw(table, letter.side)
    for side, kind in owed.items():
        due.ask(table, side, kind)


def take(table: Table, wanted: due.Due, orders: Orders, gate: Gate) -> bool:
    side = wanted.side
    is_sealed = bool(of_type(o.Sealed, orders)) or (wanted.kind == SEALED and not orders)
    if wanted not in due.letters_due(table.position):
        due.ask(table, side, wanted.kind)
    due.receive(table, wanted, sealed=is_sealed)
    with table.judging(None):
        if side not in table.playing:
            raise IllegalOrderError("", "you have left the game", "a `note to` still goes")
        if is_sealed:
            _hold(table, side, orders, gate)
        else:
            _queue(table, _carry_out(table, side, orders), gate)
            _advise(table, side, orders, wanted)
    if table.position.steps:
        _ask_for_letters(table)
    return is_sealed or bool(of_type(o.Seal, orders))


def _advise(table: Table, side: str, orders: Orders, wanted: due.Due) -> None:
    if not table.position.steps:
        return
    if wanted.kind == SEALED:
        message = "this letter is not sealed, and everyone reads it; a sealed one is still due"
        table.note(None, message)
    elif side in table.sealed_letters:
        table.note(None, "this letter is not sealed, and everyone reads it; your sealed one stands")
    elif side in table.on_turn and not of_type(o.Turn, orders):
        table.note(None, "it is still your turn; `turn SIDE` hands it over")


def giving_away(sealed: Orders, orders: Orders) -> list[Remark]:
    """A fault, if an open letter seems to be a new version of a sealed one that waits."""
    secret = _plans_in(sealed)
    again = (order for order in orders if _plans_in([order]) & secret)
    if of_type(o.Sealed, orders) or not (first := next(again, None)):
        return []
    message = "this repeats a line of your sealed letter, and everyone would read it"
    return [Remark("fault", first.line, message, "", "add a line `sealed`, or use other words")]


def _plans_in(orders: Orders) -> set[tuple[str, ...]]:
    """Each line's words. Fewer than three are mostly a greeting or a name."""
    lines = lines_of(order for order in orders if isinstance(order, o.Say | o.Move))
    return {words for line in lines if len(words := tuple(line.casefold().split())) > 2}


def _hold(table: Table, side: str, orders: Orders, gate: Gate) -> None:
    for order in (*of_type(Attachment, orders), *of_type(o.Result, orders)):
        with table.judging(order):
            message = f"a sealed letter cannot hold this {order.name()}"
            raise IllegalOrderError(
                "", message, "leave it out; in an open letter, everyone gets it at once"
            )
    with table.dry_run() as trial:
        _carry_out(trial, side, orders)
    if side in table.sealed_letters:
        table.note(None, "this takes the place of your last sealed letter")
    due.hold(table, side, SEALED, orders)
    table.change(events.track("sealed-letters", {**table.sealed_letters, side: gate or ""}))
    if gate:
        table.emit(DiceDeferred(draw=gate))


def _open_sealed_letters(table: Table) -> None:
    gates, steps = [gate for gate in table.sealed_letters.values() if gate], list[Step[Table]]()
    writers = list(table.sealed_letters)
    table.change(events.track("sealed-letters", None))
    kinds = {kind.name(): kind for kind in o.ORDERS}
    for side in (side for side in table.world.sides if side in writers):
        stored = due.held(table, side, SEALED) or []
        orders = [kinds[each["order"]].model_validate(each) for each in stored]
        due.release(table, side, SEALED)
        if side in table.playing:
            is_pass = len(orders) == len(of_type(o.Sealed, orders))
            table.emit(SealedLetterOpened(side=side, is_pass=is_pass))
            steps += _carry_out(table, side, orders) if not is_pass else ()
        for fault in table.faults:
            text, why = fault.order.text() if fault.order else "", fault.remark.message
            table.emit(OrderLapsed(audience=side, side=side, order=text, why=why))
        table.faults.clear()
    table.then(*_gated(steps, max(gates, default=None)))
    if not steps:
        _ask_for_letters(table)


def _gated(steps: Steps, gate: Gate) -> Steps:
    has_dice = any(isinstance(step, DiceStep) for step in steps)
    return [NotBefore(draw=gate), *steps] if gate and has_dice else steps


def _queue(table: Table, steps: Steps, gate: Gate) -> None:
    """After all that is waiting already."""
    if not (steps and table.position.steps):
        return
    waiting, gated = table.position.steps[1:], _gated(steps, gate)
    if len(waiting) + len(steps) > limits.REQUESTS:
        message = f"at most {limits.REQUESTS} rolls, draws and deals can wait at one time"
        raise IllegalOrderError("", message, "ask for the rest when these are done")
    if gate and len(gated) > len(steps):
        table.emit(DiceDeferred(draw=gate))
    pushed = [*(step.to_json() for step in reversed(gated)), *waiting]
    table.change(*(events.pop() for _ in waiting), *map(events.push, pushed))


def _carry_out(table: Table, side: str, orders: Orders) -> Steps:
    if not orders:
        _pass(table, side)
    steps: list[Step[Table]] = []
    for order in orders:
        with table.judging(order):
            steps += _steps_for(table, side, order)
    has_dice = any(isinstance(step, DiceStep) for step in steps)
    for deal in of_type(o.Deal, orders) if has_dice or table.position.steps[1:] else ():
        table.emit(DiceAsked(side=side, order=deal.text()))
    if has_dice and table.track("results"):
        table.change(events.track("results", None))
    for result in of_type(o.Result, orders)[-1:]:
        with table.judging(result):
            if steps:
                raise IllegalOrderError(
                    "", "a result stands beside dice or a deal", "send it after"
                )
            _name_result(table, side, result.winners)
    return steps


def _steps_for(table: Table, side: str, order: Order) -> Steps:
    """It does at once whatever needs no dice."""
    steps: Steps = ()
    match order:
        case o.Roll():
            steps = dice.roll(table, side, order)
        case o.Draw():
            steps = _after_a_cut(dice.draw(side, order))
        case o.Deck():
            return _after_a_cut(cards.make(table, side, order))
        case o.Shuffle():
            steps = _after_a_cut(cards.shuffle(table, order))
        case o.Deal():
            return cards.deal(table, side, order)
        case _:
            _do(table, side, order)
    if steps:
        table.emit(DiceAsked(side=side, order=order.text()))
    return steps


def _after_a_cut(step: Step[Table]) -> Steps:
    return [Cut(), step]  # type: ignore[list-item]  # a cut works on any play


def _do(table: Table, side: str, order: Order) -> None:
    match order:
        case o.Say():
            table.emit(Said(side=side, text=order.words))
        case Attachment():
            table.emit(Attached(side=side, file=order.file, size=order.size, sha256=order.sha256))
        case o.Seal():
            seals.seal(table, side, order)
        case o.Reveal():
            seals.reveal(table, side, order)
        case o.PlayCard():
            cards.play(table, side, order)
        case o.Move() | o.Remove() | o.Flip():
            counters.carry_out(table, side, order)
        case o.Turn():
            _give_turn(table, order.sides)


def _give_turn(table: Table, sides: Sequence[str]) -> None:
    if gone := [side for side in sides if side not in table.playing]:
        raise IllegalOrderError("", f"{gone[0]} has left the game", "name another side")
    table.emit(TurnGiven(sides=sides), "", [events.track("on-turn", sides or None)])


def _pass(table: Table, side: str) -> None:
    if side in (on_turn := table.on_turn):
        following = table.playing[(table.playing.index(side) + 1) % len(table.playing)]
        _give_turn(table, [other for other in on_turn if other != side] or [following])


def _name_result(table: Table, side: str, winners: Sequence[str]) -> None:
    named = {**table.track("results", {}), side: list(winners)}
    table.emit(ResultNamed(side=side, winners=winners), "", [events.track("results", named)])
    if all(named.get(other) == list(winners) for other in table.playing):
        interventions.agree_result(table, winners)


def resign(table: Table, side: str) -> None:
    """The others play on, while there are two."""
    others = [other for other in table.playing if other != side]
    if side not in table.playing:
        raise IllegalOrderError("", f"{side} has left the game already")
    if not others[1:]:
        interventions.concede(table, side, *others)
        return
    _pass(table, side)
    table.emit(Resigned(side=side), "", [events.track("gone", [*table.track("gone", []), side])])
    _ask_for_letters(table)
