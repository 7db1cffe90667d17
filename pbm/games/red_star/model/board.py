"""The position in this game's terms, and the putting of counters on and off the map.

Under hidden movement a ground unit is played by a face-down counter with a name of its own, such as
US-X7. Which code it stands for, and where the codes are, is the owner's secret.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from pbm.engine import events, stacks
from pbm.engine.agenda import Agenda
from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.events import Json
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import Play, cached
from pbm.engine.position import Position, Unit
from pbm.games.red_star.model.charts import Charts
from pbm.games.red_star.model.counters import DUMMY, FACE_DOWN, PREFIXES, Counter, Recruit
from pbm.games.red_star.model.events import Moved, Removed
from pbm.games.red_star.model.ground import Ground, Sight
from pbm.games.red_star.model.orders import Attack, Flight, Leg, Segment
from pbm.games.red_star.model.scenario import US, USSR, Scenario

WAITING, SPARE = "waiting", "spare"
ELIMINATED, EXPENDED, EXITED, WITHDRAWN = "eliminated", "expended", "exited", "withdrawn"
GONE = (ELIMINATED, EXPENDED, EXITED, WITHDRAWN)


class Mark(StrEnum):
    """What a unit can be marked with. Each is stored as its name in lower case."""

    CODE = auto()  # on a face-down counter: the unit that it stands for
    FACE = auto()  # the same, while everyone can see it
    SHELF = auto()  # where a code really is, under hidden movement
    DISRUPTED = auto()  # for so many turns
    SHAKEN = auto()  # disrupted in this player-turn
    CRIPPLED = auto()
    GUEST = auto()  # has retreated into its hex in this segment
    DOUBTFUL = auto()  # in a rehearsal: under fire, and so perhaps gone
    BURST = auto()  # overstacked by HE fire as it moved
    FIRED = auto()
    EMPTY = auto()  # awaits resupply
    SPOTTED = auto()  # because it fired
    OBSERVED = auto()  # by a helicopter
    SPENT = auto()  # half points of movement
    HALTED = auto()
    SHIFTED = auto()  # has moved since it was deployed
    LEAVING = auto()  # a zone of control; "missed" once it is fired on
    BRUSHED = auto()  # pushed aside by a moving enemy
    GATE = auto()  # in a close assault: its place in the order of entry, and the hex it came from
    TRIPLING = auto()
    ENTRENCHED = auto()
    FLOWN = auto()  # movement points that a helicopter has used
    FLEW = auto()
    OBSERVING = auto()


_UNSEEN_MARKS = {
    *(Mark.CODE, Mark.SHELF, Mark.FIRED, Mark.SPENT),
    *(Mark.HALTED, Mark.EMPTY, Mark.TRIPLING, Mark.BURST),
}
"""No marker shows these. Under hidden movement they are the owner's secret."""


@dataclass(frozen=True, slots=True)
class Piece:
    """A counter, as far as this position shows it."""

    id: str
    """What everyone calls it: its code, or under hidden movement the name on its back."""
    code: str
    """Empty if it is face down, and not the viewer's."""
    side: str
    counter: Counter
    place: str
    """A hex or a box; or for a code, the unit that holds it or stands for it."""
    marks: Mapping[str, Json]
    disrupted: int
    is_crippled: bool
    is_face_down: bool

    @property
    def is_fit(self) -> bool:
        return not (self.is_crippled or self.disrupted)

    @property
    def is_free_to_move(self) -> bool:
        return Mark.FIRED not in self.marks and Mark.ENTRENCHED not in self.marks

    @property
    def is_dummy(self) -> bool:
        return self.counter is DUMMY


@dataclass(frozen=True)
class Setting:
    """What stays the same all game."""

    scenario: Scenario
    options: frozenset[str]
    charts: Charts
    ground: Ground
    sight: Sight
    recruits: Mapping[str, Recruit]
    _read: dict[str, tuple[Unit, Json, Piece]] = field(default_factory=dict)

    def piece(self, unit: Unit, unseen: Json) -> Piece:
        """Most units are as they were when last asked for, so the last answer is cached."""
        last = self._read.get(unit.id)
        if last and last[0] is unit and last[1] is unseen:
            return last[2]
        marks = {**unit.marks, **(unseen or {})}
        face, place = marks.get(Mark.FACE, ""), marks.get(Mark.SHELF, unit.place)
        code = unit.id if unit.id in self.recruits else marks.get(Mark.CODE, face)
        counter = self.recruits[code].counter if code else FACE_DOWN
        is_face_down = unit.id != code and Mark.FACE not in marks
        state = marks.get(Mark.DISRUPTED, 0), Mark.CRIPPLED in marks, is_face_down
        piece = Piece(unit.id, code, unit.side, counter, place, marks, *state)
        self._read[unit.id] = unit, unseen, piece
        return piece


class _Census:
    def __init__(self, pieces: Iterable[Piece]) -> None:
        self.troops: dict[str, list[Piece]] = {US: [], USSR: []}
        self.helicopters: dict[str, list[Piece]] = {US: [], USSR: []}
        self.stacks: dict[str, list[Piece]] = defaultdict(list)
        for piece in pieces:
            if piece.counter.is_helicopter:
                self.helicopters[piece.side].append(piece)
            else:
                self.troops[piece.side].append(piece)
                self.stacks[piece.place].append(piece)


class Board(Play):
    def __init__(self, position: Position, setting: Setting) -> None:
        super().__init__(position)
        self._setting, self.scenario, self.options = setting, setting.scenario, setting.options
        self.charts, self.ground, self.sight = setting.charts, setting.ground, setting.sight
        self.map, self.recruits = setting.ground.map, setting.recruits
        self.is_hidden = "hidden" in setting.options

    def piece(self, name: str) -> Piece:
        return self._piece(self.unit(name))

    def _piece(self, unit: Unit) -> Piece:
        unseen = self.secret(unit.side, unit.id) if self.is_hidden else None
        return self._setting.piece(unit, unseen)

    def pieces(self, side: str) -> list[Piece]:
        """Those off the map too."""
        return [self._piece(u) for _, u in sorted(self.position.units.items()) if u.side == side]

    @cached(reads="units")
    def _census(self) -> _Census:
        hexes, units = self.map.hexes, self.position.units
        names = sorted(name for name, unit in units.items() if unit.place in hexes)
        return _Census(map(self.piece, names))

    def troops(self, side: str) -> Sequence[Piece]:
        """A side's ground units on the map."""
        return self._census().troops[side]

    def helicopters(self, side: str = US) -> Sequence[Piece]:
        return self._census().helicopters[side]

    def on_map(self, side: str) -> list[Piece]:
        return [*self.troops(side), *self.helicopters(side)]

    def at(self, hex_: str, side: str) -> list[Piece]:
        """A side's ground units in a hex."""
        return [piece for piece in self._census().stacks.get(hex_, ()) if piece.side == side]

    def find(self, name: str) -> Piece | None:
        """The counter on the map that bears this code or name."""
        piece = self.standing_for(name) if name in self.position.units else None
        return piece if piece and piece.place in self.map.hexes else None

    def standing_for(self, name: str) -> Piece:
        """The unit of this name, or the face-down counter that is in play for it."""
        piece = self.piece(name)
        is_back = piece.place in self.position.units and piece.place not in self.recruits
        return self.piece(piece.place) if is_back else piece

    def own(self, side: str, name: str, *, or_waiting: bool = False) -> Piece:
        """The unit that an order names, which must be the writer's and on the map."""
        if name not in self.position.units:
            message = f"{name} has been split or combined"  # only a face-down name ever goes
            raise IllegalOrderError("", message, "name the new units by their codes")
        if self.unit(name).side != side:
            raise IllegalOrderError("Movement D", f"{name} is the enemy's", "name your own units")
        piece = self.standing_for(name)
        if piece.place in self.map.hexes or (or_waiting and self.is_waiting(piece)):
            return piece
        if piece.place in self.recruits and self.find(piece.place):
            whole = piece.place
            way_out = f"name {whole}, or `split {whole}` in a movement letter"
            raise IllegalOrderError("Stacking C", f"{name} is part of {whole}", way_out)
        parts = [code for code, recruit in self.recruits.items() if recruit.family == name]
        if piece.place == SPARE and parts:
            way_out = f"name its parts ({' '.join(parts)}), or `combine` them"
            raise IllegalOrderError("Stacking C", f"{name} is broken down", way_out)
        where = piece.place if piece.place in (*GONE, WAITING) else "not in play"
        raise IllegalOrderError("", f"{name} is {where}", "name a unit that is on the map")

    def is_waiting(self, piece: Piece) -> bool:
        is_part = piece.place in self.recruits
        return (self.piece(piece.place) if is_part else piece).place == WAITING

    def knows_codes(self, side: str) -> bool:
        """Once a hidden side has counters on the map, only it knows where each of its codes is."""
        return side in self.position.secrets or not self.track(f"backs:{side}")

    def parts(self, code: str) -> list[Piece]:
        """The three units that a two-point unit holds."""
        side = self.recruits[code].force.side
        return [piece for piece in self.pieces(side) if piece.place == code]

    def mark(self, pieces: Iterable[Piece], mark: Mark, value: Json = True) -> None:
        self.set_marks(pieces, {mark: value})

    def set_marks(self, pieces: Iterable[Piece], marks: Mapping[str, Json]) -> None:
        """None clears one."""
        public, private = [], defaultdict(list)
        for piece in (self.piece(piece.id) for piece in pieces):
            new = {str(m): value for m, value in marks.items() if piece.marks.get(m) != value}
            has_secrets = self.is_hidden and not piece.counter.is_helicopter
            unseen = {m: new.pop(m) for m in sorted(new) if has_secrets and m in _UNSEEN_MARKS}
            public += [events.mark(piece.id, name, value) for name, value in new.items()]
            if unseen:
                merged = {**(self.secret(piece.side, piece.id) or {}), **unseen}
                secret = {name: value for name, value in merged.items() if value is not None}
                private[piece.side].append(events.secret(piece.side, piece.id, secret or None))
        if public:
            self.change(*public)
        for side, changes in private.items():
            self.change_in_secret(side, *changes)

    def unmark(self, pieces: Iterable[Piece], *names: str) -> None:
        marked = [piece for piece in pieces if not piece.marks.keys().isdisjoint(names)]
        self.set_marks(marked, dict.fromkeys(names))

    def bring_on(self, code: str, hex_: str) -> Piece:
        """One part of a waiting two-point unit may come alone; the others then wait singly."""
        piece = self.piece(code)
        if piece.place in self.recruits and self.is_waiting(piece):
            self.shelve(self.parts(piece.place), WAITING)
            self.shelve([self.piece(piece.place)], SPARE)
        if not self.is_hidden or piece.counter.is_helicopter:
            self.change(events.place(code, hex_))
            return self.piece(code)
        # Names are issued in the order in which counters appear, which everyone sees.
        number = self.track(f"backs:{piece.side}", 0) + 1
        name = f"{PREFIXES[piece.side]}-X{number}"
        back = events.create(name, piece.side, FACE_DOWN.name, hex_)
        self.change(events.track(f"backs:{piece.side}", number), back)
        self.mark([self.piece(name)], Mark.CODE, code)
        self.mark([piece], Mark.SHELF, name)
        return self.piece(name)

    def put_away(self, piece: Piece, shelf: str) -> None:
        """Take a counter off the map, unmarked, to come back under its code."""
        self.unmark([piece], *piece.marks)
        if piece.id != piece.code:
            self.change(events.remove(piece.id))
        if piece.code:
            self.shelve([self.piece(piece.code)], shelf)

    def shelve(self, pieces: Iterable[Piece], shelf: str) -> None:
        for piece in pieces:
            if self.is_hidden and not piece.counter.is_helicopter:
                self.mark([piece], Mark.SHELF, shelf)
            else:
                self.change(events.place(piece.id, shelf))

    def remove(self, pieces: Sequence[Piece], box: str, rule: str, how: str) -> None:
        """Out of the game. A face-down counter leaves face down."""
        if pieces:
            marks = {mark for piece in pieces for mark in self.piece(piece.id).marks}
            self.unmark(pieces, *sorted(marks - {Mark.CODE, Mark.FACE, Mark.CRIPPLED}))
            changes = [events.place(piece.id, box) for piece in pieces]
            self.emit(Removed(units=ids(pieces), box=box, how=how), rule, changes)

    def eliminate(self, pieces: Sequence[Piece], rule: str, how: str) -> None:
        self.remove(pieces, ELIMINATED, rule, how)

    def shift(self, piece: Piece, path: Sequence[str], rule: str, how: str) -> Piece:
        """What a unit had by staying where it was, it loses (Combat P and Q, Entrenchment F)."""
        change = events.place(piece.id, path[-1])
        self.emit(Moved(unit=piece.id, start=piece.place, path=path, how=how), rule, [change])
        lost: dict[str, Json] = {Mark.SPOTTED: None, Mark.OBSERVED: None, Mark.ENTRENCHED: None}
        self.set_marks([piece], {Mark.SHIFTED: True, **lost})
        return self.piece(piece.id)

    def covers(self, names: Collection[str], piece: Piece) -> bool:
        """In a standing order, no names mean all, and a unit and its parts cover each other."""
        if not names:
            return True
        meant = [piece.id, piece.code, stacks.name_of(piece.place)]
        if piece.code:
            meant.append(self.recruits[piece.code].family)
        if piece.counter.points > 1:
            meant += (part.code for part in self.parts(piece.code))
        return any(name in names for name in meant)

    def flight_agenda(self, side: str, *, final: bool) -> Agenda[Flight]:
        return Agenda(self, side, "final-flights" if final else "flights", Flight)

    def attack_agenda(self, side: str, segment: Segment) -> Agenda[Attack]:
        return Agenda(self, side, segment, Attack)

    def leg_agenda(self, side: str) -> Agenda[Leg]:
        return Agenda(self, side, "legs", Leg)

    def lapse(self, side: str, rule: str, order: str, why: str) -> None:
        self.emit(OrderLapsed(audience=side, side=side, order=order, why=why), rule)


def first_place(recruit: Recruit) -> str:
    if recruit.counter.points > 1:
        return SPARE if recruit.is_loose else WAITING
    return recruit.family if recruit.family and not recruit.is_loose else WAITING


def foe(side: str) -> str:
    return USSR if side == US else US


def ids(pieces: Iterable[Piece]) -> list[str]:
    return [piece.id for piece in pieces]


def in_order(names: Iterable[str]) -> list[str]:
    """As a reader expects them, with US-X9 before US-X10."""
    return sorted(names, key=lambda name: (name.rstrip("0123456789"), len(name), name))


def points(pieces: Iterable[Piece]) -> int:
    return sum(piece.counter.points for piece in pieces)
