"""What a rule works on: a position that it may change only by emitting events."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass
from functools import partial, wraps
from typing import Any, Concatenate, Literal, ParamSpec, Protocol, Self, TypeVar, overload

from pbm.engine.event_kinds import Verdict
from pbm.engine.events import (
    SILENT,
    Change,
    Event,
    Json,
    Private,
    Public,
    PublicOrPrivate,
    canonical,
    plain,
    pop,
    track,
)
from pbm.engine.letter import IllegalOrderError, Remark
from pbm.engine.orders import Order
from pbm.engine.position import Families, Position, Unit


class Storable(Protocol):
    """All that a play needs of a step."""

    def to_json(self) -> Json: ...


@dataclass(frozen=True)
class Fault:
    order: Order | None
    remark: Remark
    carried_out: bool
    """The order proved wrong only after it had changed the position, as overstacking does."""


def verdict_for(winners: Sequence[str]) -> dict[str, Json]:
    """A victory that is shared has no one `winner`."""
    if len(winners) > 1:
        return {"winner": None, "winners": list(winners)}
    return {"winner": next(iter(winners), None)}


def winners_of(position: Position) -> list[str]:
    verdict = position.tracks.get("verdict", {})
    return list(filter(None, verdict.get("winners", [verdict.get("winner")])))


_REVISION: ContextVar[int | None] = ContextVar("revision", default=None)


@contextmanager
def under_revision(number: int) -> Iterator[None]:
    """Each play made in the block follows that revision of its rules, and not the present one."""
    token = _REVISION.set(number)
    try:
        yield
    finally:
        _REVISION.reset(token)


class Play:
    """A game subclasses this to add its typed accessors."""

    has_fog = False
    """Its units and steps hold facts that some side may not know. Every letter is then private."""

    def __init__(self, position: Position) -> None:
        self.position, self._revision = position, _REVISION.get()
        self.strict = True
        """False for orders that were written in advance: those lapse, and are not returned."""
        self.advises = True
        """False where nobody will read the advice, which a rule may then spare itself."""
        self._begin()

    def _begin(self) -> None:
        self.events: list[Event] = []
        self.faults: list[Fault] = []
        self.advice: list[Remark] = []
        self.next_steps: list[Storable] = []

    def predates(self, revision: int) -> bool:
        """Whether this is an old entry, which the audit must judge as it was judged then."""
        return self._revision is not None and self._revision < revision

    def scratch(self, position: Position | None = None) -> Self:
        """A copy on which to try something out."""
        trial = copy(self)
        trial.position = position or self.position.copy()
        trial._begin()
        return trial

    def as_of_now(self) -> Self:
        """A copy to ask later how things stood. It shares what has been worked out so far."""
        still = self.scratch()
        still.position.cache = self.position.cache
        return still

    def adopt(self, trial: Self) -> None:
        """Make what happened on a scratch copy happen here."""
        self.position = trial.position
        self.events += trial.events
        self.next_steps += trial.next_steps

    def view_for(self, side: str) -> Position:
        """A copy of the position, with all that the side may not know taken out."""
        return self.position.seen_by(side)

    @contextmanager
    def seen_by(self, side: str | None) -> Iterator[Self]:
        """Play on one side's view, so that nothing in the block can hang on another's secret.

        What happens there then happens here. With None, the block sees everything.
        """
        if side is None:
            yield self
            return
        view = self.scratch(self.view_for(side))
        yield view
        self.position.fold(view.events)
        self.events += view.events
        self.faults += view.faults
        self.advice += view.advice
        self.next_steps += view.next_steps

    @contextmanager
    def dry_run(self) -> Iterator[Self]:
        """A copy on which orders are tried as if nothing goes wrong. Only the remarks are kept."""
        trial = self.scratch()
        yield trial
        self.faults += trial.faults
        self.advice += trial.advice

    @property
    def turn(self) -> int:
        return int(self.position.tracks.get("turn", 0))

    def unit(self, name: str) -> Unit:
        return self.position.units[name]

    def likeness(self, unit: Unit) -> str:
        """The same for units between which a player has nothing to choose, wherever they are."""
        return canonical([unit.side, unit.counter, unit.marks])

    def track(self, name: str, default: Json = None) -> Json:
        return self.position.tracks.get(name, default)

    def secret(self, side: str, name: str) -> Json:
        return self.position.secrets.get(side, {}).get(name)

    def emit(
        self,
        facts: Public | Private | PublicOrPrivate,
        rule: str = "",
        changes: Sequence[Change] = (),
    ) -> None:
        """Record what happened, for those who may know of it."""
        values = dict(vars(facts))
        audience = None if isinstance(facts, Public) else values.pop("audience")
        self.repeat(Event(facts.stored_as, rule, plain(values), tuple(changes), audience))

    def change(self, *changes: Change, rule: str = "") -> None:
        """In the open, and with nothing for a report to say."""
        self.repeat(Event(SILENT, rule, changes=changes))

    def change_in_secret(self, owner: str, *changes: Change, rule: str = "") -> None:
        self.repeat(Event(SILENT, rule, changes=changes, audience=owner))

    def repeat(self, event: Event) -> None:
        """Have an event that is already made happen here."""
        self.events.append(event)
        for change in event.changes:
            self.position.apply(change)

    def then(self, *steps: Storable) -> None:
        """Have these steps run, in this order, as soon as the present one is done."""
        self.next_steps += steps

    def end(self, winner: str | Sequence[str] | None, rule: str, **grounds: object) -> None:
        """Give the verdict, and drop every step but the one in hand. Sides may share a victory."""
        verdict = verdict_for([winner] if isinstance(winner, str) else winner or ())
        changes = [*(pop() for _ in self.position.steps[1:]), track("verdict", verdict)]
        self.emit(Verdict(grounds=grounds, **verdict), rule, changes)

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

    def alert(self, order: Order | None, rule: str, message: str) -> None:
        """The order is legal, and has a grave and certain cost that its writer may not expect."""
        self.advice.append(Remark("alert", order.line if order else 0, message, rule))

    def note(self, order: Order | None, message: str, rule: str = "") -> None:
        self.advice.append(Remark("note", order.line if order else 0, message, rule))


_Play = TypeVar("_Play", bound=Play)
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_Work = Callable[Concatenate[_Play, _Arguments], _Result]


@overload
def cached(work: _Work[_Play, _Arguments, _Result], /) -> _Work[_Play, _Arguments, _Result]: ...
@overload
def cached(
    *, reads: Literal["units", "side"] | Families
) -> Callable[[_Work[_Play, _Arguments, _Result]], _Work[_Play, _Arguments, _Result]]: ...
def cached(work: Any = None, /, *, reads: str | Families = "") -> Any:
    """Caches a result until a unit, a secret or a track changes. Callers must not edit it.

    It lasts longer if it `reads` less: only the "units" (and secrets); only the units of the "side"
    that is its one argument; or only the tracks of some families.
    """
    if work is None:
        return partial(cached, reads=reads)
    if isinstance(reads, tuple):
        return _caching_by_tracks(work, reads)
    return _caching_by_side(work) if reads == "side" else _caching(work, reads != "units")


def _caching_by_tracks(work: Callable[..., object], families: Families) -> Callable[..., object]:
    @wraps(work)
    def look_up(play: Play, /, *args: Hashable) -> object:
        cache = play.position.track_caches.setdefault(families, {})
        if (entry := cache.get((work, args))) is None:
            entry = cache[work, args] = None, work(play, *args)
        return entry[1]

    return look_up


def _caching_by_side(work: Callable[[Play, str], object]) -> Callable[[Play, str], object]:
    @wraps(work)
    def look_up(play: Play, side: str) -> object:
        cache = play.position.side_caches.setdefault(side, {})
        if (entry := cache.get(work)) is None:
            entry = cache[work] = None, work(play, side)
        return entry[1]

    return look_up


def _caching(work: Callable[..., object], reads_tracks: bool) -> Callable[..., object]:
    @wraps(work)
    def look_up(play: Play, /, *args: Hashable, **kwargs: Hashable) -> object:
        cache = play.position.cache
        tracks = play.position.tracks if reads_tracks else None  # replaced at every change
        key = (work, args, *kwargs.items()) if args or kwargs else work
        entry = cache.get(key)
        if entry is None or entry[0] is not tracks:
            entry = cache[key] = tracks, work(play, *args, **kwargs)
        return entry[1]

    return look_up
