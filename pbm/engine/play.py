"""What a rule works on: a position that it may change only by emitting events."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from pbm.engine.events import Change, Event, Json, plain
from pbm.engine.letter import IllegalOrderError, Remark
from pbm.engine.orders import Order
from pbm.engine.position import Position

if TYPE_CHECKING:
    from pbm.engine.steps import Step


@dataclass(frozen=True)
class Fault:
    order: Order | None
    remark: Remark
    carried_out: bool
    """The order proved wrong only after it had changed the position, as overstacking does."""


class Play:
    """A game subclasses this to add its typed accessors."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self.strict = True
        """False for orders that were written in advance: those lapse, and are not returned."""
        self._begin()

    def _begin(self) -> None:
        self.events: list[Event] = []
        self.faults: list[Fault] = []
        self.advice: list[Remark] = []
        self.next_steps: list[Step[Any]] = []

    def scratch(self, position: Position | None = None) -> Self:
        """A copy on which to try something out."""
        trial = copy(self)
        trial.position = position or self.position.copy()
        trial._begin()
        return trial

    def adopt(self, trial: Self) -> None:
        """Make what happened on a scratch copy happen here."""
        self.position = trial.position
        self.events += trial.events
        self.next_steps += trial.next_steps

    @property
    def turn(self) -> int:
        return int(self.position.tracks.get("turn", 0))

    def secret(self, side: str, name: str) -> Json:
        return self.position.secrets.get(side, {}).get(name)

    def emit(
        self,
        kind: str,
        rule: str = "",
        changes: Sequence[Change] = (),
        /,
        audience: str | None = None,
        **facts: object,
    ) -> None:
        """Record what happened. A fact named `why` is wording, which the audit does not compare."""
        self.events.append(Event(kind, rule, plain(facts), tuple(changes), audience))
        for change in changes:
            self.position.apply(change)

    def then(self, *steps: "Step[Any]") -> None:
        """Have these steps run, in this order, as soon as the present one is done."""
        self.next_steps += steps

    @contextmanager
    def judging(self, order: Order | None, *, carried_out: bool = False) -> Iterator[None]:
        """Note an illegal order and go on, so that all of a letter's faults are found at once."""
        try:
            yield
        except IllegalOrderError as error:
            remark = error.as_fault(order.line if order else 0)
            self.faults.append(Fault(order, remark, carried_out))

    def warn(self, order: Order | None, rule: str, message: str, way_out: str = "") -> None:
        self.advice.append(Remark("warning", order.line if order else 0, message, rule, way_out))

    def note(self, order: Order, message: str) -> None:
        self.advice.append(Remark("note", order.line, message))
