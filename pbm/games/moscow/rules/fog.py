"""How a game in fog is stored. The rules play on the open position, and never see this form.

A hidden unit is stored in the box `camouflaged`, and its hex is a secret of its side. The top of
its stack bears a count of those beneath it. Opening a position puts back each unit whose secret is
there, and a blank for each of the others.

A battle's steps are stored without its `displace` lines, which say where units are. The attacker
keeps the whole steps among his secrets.
"""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from string import ascii_lowercase

from pbm.engine import differences, events, loop
from pbm.engine.events import Event, Json
from pbm.engine.game import Record
from pbm.engine.position import Position, Unit
from pbm.games.moscow.model.board import CAMOUFLAGED, ELIMINATED, Board
from pbm.games.moscow.model.counters import Counter, Mark
from pbm.games.moscow.model.scenario import UNKNOWN
from pbm.games.moscow.rules import camouflage
from pbm.games.moscow.rules.combat import untried

BLANKS = {
    kind: Counter(UNKNOWN, kind, 0, 0, 0, 0, is_unknown=True) for kind in ("unseen", "unseen force")
}
"""The second is for a stack that has a zone of control."""

_UNDER, _WHOLE_STEPS = "under:", "steps"
_SIDES = Mark.FACE, Mark.REDUCED, Mark.WARTIME, Mark.SAMURAI
_OPEN_MARKS = (*_SIDES, Mark.MOBILIZING, Mark.REBEL, Mark.AT_PEACE)
"""Which way up a counter lies is no secret. Any other mark could hint at where it is."""
_TELLING_EVENTS = ("moved", "placed", "bound")
"""Those that say where their `units` are."""
_UNSEEN_REASON = "units that are out of sight prevent it"


def _open_marks(unit: Unit, *others: str) -> dict[str, object]:
    return {name: value for name, value in unit.marks.items() if name in (*_OPEN_MARKS, *others)}


def _stow(position: Position, cover: camouflage.Cover) -> None:
    for unit in cover.hidden:
        position.put(replace(unit, place=CAMOUFLAGED, marks=_open_marks(unit)))
    position.apply(events.mark(cover.top.id, Mark.BENEATH, [len(cover.hidden), cover.has_zone]))


def _discreet(step: Json) -> tuple[Json, str | None]:
    """A step without the lines that it keeps from the other sides, and the side that wrote them."""
    if step["step"] == "retreat":
        return {**step, "wishes": []}, step["owner"]
    if "attack" not in step:
        return step, None
    clauses = [line for line in step["attack"].get("clauses", ()) if line["order"] != "displace"]
    # A pursuit has no side, and no more use for them.
    return {**step, "attack": {**step["attack"], "clauses": clauses}}, step.get("side")


def _stow_steps(position: Position) -> None:
    for index, step in enumerate(position.steps):
        position.steps[index], side = _discreet(step)
        if side and position.steps[index] != step:
            secrets = position.secrets.get(side, {}).get(_WHOLE_STEPS, [])
            position.apply(events.secret(side, _WHOLE_STEPS, [*secrets, [index, step]]))


def _with_whole_steps(stored: Position) -> Position:
    owners = [owner for owner, secrets in stored.secrets.items() if _WHOLE_STEPS in secrets]
    position = stored.copy() if owners else stored
    for owner in owners:
        for index, step in stored.secrets[owner][_WHOLE_STEPS]:
            position.steps[index] = step
        position.apply(events.secret(owner, _WHOLE_STEPS, None))
    return position


def _stored(board: Board) -> Position:
    position = board.position.copy()
    _stow_steps(position)
    for unit in position.at(ELIMINATED):  # one that fell out of sight has secrets its secret marks
        position.put(replace(unit, marks=_open_marks(unit, Mark.FELL)))
    for side in () if loop.is_over(position) else board.sides:
        secrets = dict(position.secrets.get(side, {}))
        for cover in camouflage.covers(board, side):
            _stow(position, cover)
            secrets |= {_UNDER + unit.id: [unit.place, dict(unit.marks)] for unit in cover.hidden}
        position.secrets = {**position.secrets, side: secrets}
    return position


def opened(stored: Position) -> Position:
    """A position that is open already comes back as it is."""
    stored = _with_whole_steps(stored)
    beneath = Mark.BENEATH
    if not (tops := [unit for unit in stored.units.values() if beneath in unit.marks]):
        return stored
    position, known = stored.copy(), set[str]()
    for owner, secrets in stored.secrets.items():
        for name in (name for name in secrets if name.startswith(_UNDER)):
            place, marks = secrets[name]
            position.put(replace(stored.units[name.removeprefix(_UNDER)], place=place, marks=marks))
            known.add(owner)
    rest = {o: _without_places(secrets) for o, secrets in stored.secrets.items() if o in known}
    position.secrets = {o: secrets for o, secrets in {**stored.secrets, **rest}.items() if secrets}
    for top in tops:
        position.apply(events.mark(top.id, Mark.BENEATH, None))
        for blank in () if top.side in known else _blanks(top):
            position.put(blank)
    return position


def _without_places(secrets: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in secrets.items() if not name.startswith(_UNDER)}


def _blanks(top: Unit) -> Iterator[Unit]:
    count, has_zone = top.marks[Mark.BENEATH]
    for letter in ascii_lowercase[:count]:
        yield Unit(f"?{top.place}{letter}", top.side, list(BLANKS)[has_zone], top.place)


def mask(board: Board, side: str) -> Position:
    """One side's view of an open position."""
    view = board.position.seen_by(side)
    for other in (other for other in board.sides if other != side):
        for cover in camouflage.covers(board, other):
            _stow(view, cover)
    return opened(view)


def record(before: Position, board: Board) -> Record:
    """The play's events lose their changes, and the difference that they make follows them."""
    if loop.is_over(board.position) and not loop.is_over(before):
        in_play = (unit for unit in board.position.units.values() if unit.place in board.map.hexes)
        untried.turn_up(board, in_play, "4.4")
    after = _stored(board)
    hidden = {u.id: u.side for position in (before, after) for u in position.at(CAMOUFLAGED)}
    shown = {unit.id for unit in before.units.values() if Mark.SHOWN in unit.marks}
    told: list[Event] = []
    for event in board.events:
        _note_the_shown(event, shown)
        if event.kind != events.SILENT:
            told += _censored(replace(event, changes=()), hidden, shown)
    changes = differences.between(before, after)
    position = before.copy()
    position.fold(changes)
    return Record([*told, *changes], position)


def _note_the_shown(event: Event, shown: set[str]) -> None:
    for change in event.changes:
        match change:
            case ["mark", name, mark, value] if mark == Mark.SHOWN:
                (shown.add if value else shown.discard)(name)


def _censored(event: Event, hidden: dict[str, str], shown: Set[str]) -> Iterator[Event]:
    """Only its owner hears where a unit went that was hidden before this entry, or is after it."""
    if not event.audience and _names_any(event.facts.get("why", ""), hidden.keys() - shown):
        event = replace(event, facts={**event.facts, "why": _UNSEEN_REASON})
    units = event.facts["units"] if event.kind in _TELLING_EVENTS and not event.audience else ()
    if not (secret := [name for name in units if name in hidden and name not in shown]):
        yield event
        return
    if in_sight := [name for name in units if name not in secret]:
        yield replace(event, facts={**event.facts, "units": in_sight})
    yield replace(event, facts={**event.facts, "units": secret}, audience=hidden[secret[0]])


def _names_any(reason: str, units: Set[str]) -> bool:
    return not units.isdisjoint(re.findall(r"[\w-]+", reason))
