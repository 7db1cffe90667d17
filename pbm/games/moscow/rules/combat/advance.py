"""11.8 Advance after combat."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.figures import listing
from pbm.engine.grid.paths import Path
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import AdvanceCutShort, AdvanceLapsed, AdvanceOwed
from pbm.games.moscow.model.orders import Advance
from pbm.games.moscow.rules import restrictions, special_units, stacking, weather
from pbm.games.moscow.rules.combat import results, retreat
from pbm.games.moscow.rules.movement import arrival
from pbm.wargame.advance import on_the_way, open_part, stops

Trails = Sequence[Sequence[str]]
Refusals = dict[str, IllegalOrderError]
"""Why each of some units may not advance."""

OWED = "advances-owed"
"""The track that holds the defender's advances until his next letter (23.24)."""


def open_hexes(board: Board, unit: Unit, trails: Trails) -> dict[str, Path]:
    """Where a victor may stop, with the way there. Zones of control do not matter (11.82)."""
    if unit.place not in board.map.hexes or restrictions.why_tied(unit):
        return {}
    closed = board.ground.within(restrictions.closed_countries(board, unit))

    def is_open(_: str, hex_: str) -> bool:
        is_barred = hex_ in closed or special_units.barred_to_hovercraft(board, [unit], hex_)
        return not is_barred and not board.strangers_at(hex_, unit.side)

    exits = special_units.hovercraft_exits(board, unit)[unit.place]  # 11.81
    vacant = (open_part(unit.place, trail, is_open) for trail in trails if trail[0] in exits)
    is_fast = board.counter(unit).is_mechanized  # 11.83
    return stops(path[: weather.advance_within(board, path) if is_fast else 1] for path in vacant)


def _path(board: Board, unit: Unit, hex_: str, trails: Trails) -> Path:
    ways = open_hexes(board, unit, trails)
    if hex_ in ways:
        return ways[hex_]
    restrictions.check_may_enter(board, unit, hex_)
    way_out = f"it can advance to {listing(ways, 'or')}" if ways else "it cannot advance"
    if any(hex_ in trail[1:] for trail in trails) and not board.counter(unit).is_mechanized:
        raise IllegalOrderError("11.83", f"{unit.id} is infantry, and advances one hex", way_out)
    if any(hex_ in trail[weather.advance_within(board, trail) :] for trail in trails):
        raise IllegalOrderError("17.21", "in rain no unit advances more than two hexes", way_out)
    raise IllegalOrderError("11.84", f"{hex_} is not open on the path of retreat", way_out)


def advance(board: Board, orders: Sequence[Advance], trails_of: Mapping[str, Trails]) -> None:
    """`trails_of` holds the units that may advance, each with its battle's paths of retreat."""
    waiting = list(trails_of)
    last_arrival: dict[str, Advance] = {}
    left_by_hq: dict[str, Advance] = {}
    for order in orders:
        parties: dict[tuple[str, Path], list[Unit]] = {}
        for name in order.units:
            with board.judging(order):
                if order.results:
                    raise IllegalOrderError("11.8", "the battle is over", "leave out `on`")
                results.check_named([name], waiting, "11.81", "a victor that may advance now")
                waiting.remove(name)
                unit = board.unit(name)
                path = _path(board, unit, order.hex, trails_of[name])
                leavers = [(u, way[-1]) for (_, way), party in parties.items() for u in party]
                board.special.check_leaving(board, [*leavers, (unit, order.hex)])
                parties.setdefault((unit.place, path), []).append(unit)
        for (_, path), units in parties.items():
            arrival.go(board, units, path, "advanced", "11.8", order)
            board.mark(units, Mark.ADVANCED, "11.85")
            last_arrival[order.hex] = order
            left_by_hq |= {unit.place: order for unit in units if board.counter(unit).is_hq}
    for hex_, order in last_arrival.items():
        with board.judging(order, carried_out=True):
            stacking.check_room(board, hex_, board.land_at(hex_))  # 11.86
    for hex_, order in left_by_hq.items():
        with board.judging(order, carried_out=True):
            stacking.check_left_behind(board, hex_)


def owed(board: Board, side: str) -> dict[str, Trails]:
    """The defender's units whose advance waits for his next letter, with their trails."""
    waiting: dict[str, Trails] = board.track(OWED, {})
    ours = ((board.unit(name), trails) for name, trails in waiting.items())
    return {u.id: trails for u, trails in ours if u.side == side and open_hexes(board, u, trails)}


def settle_owed(board: Board, side: str, orders: Orders) -> None:
    advance(board, of_type(Advance, orders), owed(board, side))
    if waiting := board.track(OWED):
        theirs = {n: t for n, t in waiting.items() if board.unit(n).side in board.allies(side)}
        board.change(events.track(OWED, theirs or None), rule="23.24")


def _hqs_first(board: Board, units: Sequence[Unit]) -> list[Unit]:
    """An HQ raises the stacking limit for those that follow it (8.11)."""
    return sorted(units, key=lambda unit: not board.counter(unit).is_hq)


def _tied_down(board: Board, leavers: Sequence[Unit]) -> Refusals:
    """11.86: the HQs among these that would leave an overstacked hex behind."""
    refusals = {}
    for hq in (unit for unit in leavers if board.counter(unit).is_hq):
        try:
            stacking.check_left_behind(board, hq.place, leavers)
        except IllegalOrderError as error:
            refusals[hq.id] = error
    return refusals


def _may_go(board: Board, party: Sequence[Unit], hex_: str) -> bool:
    if not allows(board.special.check_leaving, board, [(unit, hex_) for unit in party]):
        return False
    return stacking.has_room(board, hex_, party) and not _tied_down(board, party)


def _send(
    board: Board, unit: Unit, hexes: Sequence[str], going: dict[str, list[Unit]]
) -> IllegalOrderError | None:
    """Add a unit to those going to the first of these hexes that is open; or say why none is."""
    refusal = None
    for hex_ in hexes:
        party = [*going.get(hex_, []), unit]
        try:
            _path(board, unit, hex_, board.track(retreat.TRAILS, []))
            stacking.check_room(board, hex_, party)
            leavers = [(u, to) for to, others in going.items() for u in others]
            board.special.check_leaving(board, [*leavers, (unit, hex_)])
        except IllegalOrderError as error:
            refusal = error
        else:
            going[hex_] = party
            return None
    return refusal


class AdvanceChoice(Choice[Board]):
    """The attacker advances as his letter says (23.13); the defender decides afterwards (23.24)."""

    name = "advance"
    rule = "11.8"
    accepts = (Advance,)
    units: tuple[str, ...]
    wishes: tuple[Advance, ...] = ()
    """The attacker's lines for this result, in the order in which to try them."""

    def _victors(self, board: Board) -> dict[str, Trails]:
        trails = board.track(retreat.TRAILS, [])
        return {name: trails for name in self.units if open_hexes(board, board.unit(name), trails)}

    def contingency(self, board: Board) -> Orders | None:
        victors = self._victors(board)
        if not self.wishes or not victors:
            return None
        wished = dict.fromkeys(name for wish in self.wishes for name in wish.units)
        units = _hqs_first(board, board.surviving(n for n in wished if n in self.units))
        tied: Refusals = {}
        while True:
            going, refusals = self._follow_letter(board, [u for u in units if u.id not in tied])
            if not (more := _tied_down(board, [u for party in going.values() for u in party])):
                break
            tied |= more
        ends = {unit.id: hex_ for hex_, party in going.items() for unit in party}
        for name, error in (tied | refusals).items():
            if name in ends:
                event = AdvanceCutShort(unit=name, hex=ends[name], why=error.message)
                board.emit(event, error.rule)
            else:
                board.emit(AdvanceLapsed(unit=name, why=error.message), error.rule)
        return [Advance(units=tuple(names(party)), hex=hex_) for hex_, party in going.items()]

    def _follow_letter(
        self, board: Board, units: Sequence[Unit]
    ) -> tuple[dict[str, list[Unit]], Refusals]:
        """Send each unit to the first hex of its lines that is open.

        If none is, say why, and send it as far toward one of them as it may go (11.82).
        """
        trails = board.track(retreat.TRAILS, [])
        going: dict[str, list[Unit]] = {}
        refusals: Refusals = {}
        for unit in units:
            if error := _send(board, unit, self._goals(unit), going):
                refusals[unit.id] = error
        for unit in () if board.predates(2) else [u for u in units if u.id in refusals]:
            goals, paths = self._goals(unit), open_hexes(board, unit, trails).values()
            nearer = [hex_ for goal in goals for hex_ in on_the_way(board.map, paths, goal)]
            _send(board, unit, nearer, going)
            if any(unit in going.get(goal, ()) for goal in goals):  # an HQ has made room for it
                del refusals[unit.id]
        return going, refusals

    def _goals(self, unit: Unit) -> list[str]:
        return [wish.hex for wish in self.wishes if unit.id in wish.units]

    def answers(self, board: Board) -> Iterator[Orders]:
        able: dict[str, list[Unit]] = {}
        for name, trails in self._victors(board).items():
            for hex_ in open_hexes(board, board.unit(name), trails):
                able.setdefault(hex_, []).append(board.unit(name))
        if not able:
            return
        yield []  # the doctrine keeps its ground
        for hex_, units in sorted(able.items()):
            parties = [units, *([unit] for unit in units if len(units) > 1)]
            for party in parties:
                if _may_go(board, party, hex_):
                    yield [Advance(units=tuple(names(party)), hex=hex_)]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        return [] if "advance" in orders else None

    def postpone(self, board: Board) -> bool:
        victors = self._victors(board)
        hexes = {h for n, t in victors.items() for h in open_hexes(board, board.unit(n), t)}
        starts = {board.unit(name).place for name in victors}
        if any(_could_affect(board, hexes | starts, step) for step in board.position.steps):
            return False  # 11.85
        waiting = {**board.track(OWED, {}), **victors}
        change = events.track(OWED, waiting)
        board.emit(AdvanceOwed(side=self.owner, units=list(victors)), "23.24", [change])
        return True

    def carry_out(self, board: Board, answer: Orders) -> None:
        advance(board, of_type(Advance, answer), self._victors(board))

    def question(self, board: Board) -> Mapping[str, object]:
        victors = self._victors(board).items()
        return {"hexes": {n: list(open_hexes(board, board.unit(n), t)) for n, t in victors}}


def _could_affect(board: Board, hexes: set[str], step: Json) -> bool:
    """Whether units in these hexes could bear on a battle still to be fought.

    They could cut a road or railroad that supplies it, take the base to which its air units will
    return, or stand in the way of its longest retreat, which starts as much as one hex from the
    target and is stopped by a zone one hex beyond its end.
    """
    if step["step"] not in ("battle", "nuclear-attack"):
        return False
    target = step["attack"]["hex"]
    return any(
        board.ground.roads[hex_]
        or board.ground.rails[hex_]
        or any(board.mission(unit) == target for unit in board.air_at(hex_))
        or board.map.distance(hex_, target) <= retreat.LONGEST + 2
        for hex_ in hexes
    )
