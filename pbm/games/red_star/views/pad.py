"""What the order pad offers in each letter: places, moves, flights and targets."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.offers import (
    Alert,
    AttackClause,
    Boost,
    Offers,
    Pick,
    Sum,
    Table,
    Target,
    UnitOrder,
    gathered,
    posted,
    unposted,
)
from pbm.engine.order_limits import Limit, budget, capacity, duty, ordered
from pbm.engine.steps import Phase
from pbm.engine.view import UnitView
from pbm.games.red_star.model.board import EXITED, WAITING, Board, Mark, Piece, foe, ids
from pbm.games.red_star.model.charts import ODDS, TOO_WEAK, ratio
from pbm.games.red_star.model.orders import Nuke
from pbm.games.red_star.model.scenario import US
from pbm.games.red_star.rules import alerts, arrivals, entrenchment, helicopters, nuclear, stacking
from pbm.games.red_star.rules.combat import assault, fire
from pbm.games.red_star.rules.combat.fire import Gunnery
from pbm.games.red_star.rules.movement import Way, check_can_move
from pbm.games.red_star.rules.sequence import Movement, Offensive
from pbm.games.red_star.rules.setup import Setup
from pbm.games.red_star.views import limits, reports
from pbm.wargame.odds import total


def offers(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, Setup):
        return _UnitOrders(board, side).setup()
    if isinstance(phase, Movement):
        return _UnitOrders(board, side).movement()
    if isinstance(phase, Offensive):
        helicopters.resupply(board, side, ())
        return _UnitOrders(board, side).offensive()
    if isinstance(phase, nuclear.NuclearExchange):
        return _warheads(board, side, is_reply=phase.is_reply)
    targets = list(_targets(board, side, ()))
    return Offers(targets=targets, limits=list(limits.of_fire(board, side, targets)))


def _warheads(board: Board, side: str, *, is_reply: bool) -> Offers:
    """Each weapon is a counter to put on the map."""
    weapons = board.track("nukes", []) if is_reply else nuclear.MOST * Nuke.slots()["weapon"].words
    named = {f"{weapon}-{number}": weapon for number, weapon in enumerate(weapons, start=1)}
    area, fired = sorted(board.ground.area), ordered("nuke", list(named))
    counted = [
        budget(f"A side fires {nuclear.MOST} at most (Nuclear)", nuclear.MOST, fired),
        capacity("Type a second weapon for {hex}", fired, 1),
    ]
    if is_reply:
        message = "A reply is of the same type and number (Nuclear)"
        counted.append(duty(message, len(named), fired, when=fired))
    return Offers(
        [UnitOrder(name, "nuke", f"nuke {{hex}} with {w}", area) for name, w in named.items()],
        spares=[
            UnitView(name, side, "", "weapon", None, "arsenal", None, None, w, symbol="missile")
            for name, w in named.items()
        ],
        limits=counted,
    )


Offer = Callable[[Board, Piece], Iterator[UnitOrder]]

_PLACE = "place {units} {hex}"


class _UnitOrders:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side, self._roads = board, side, limits.Roads()
        self._orders: list[UnitOrder] = []
        self._spares: list[UnitView] = []
        self._pieces = {piece.id: piece for piece in board.troops(side)}

    def _offers(self, *counted: Iterable[Limit]) -> Offers:
        all_limits, traffic = [*chain(*counted)], limits.traffic(self._pieces)
        return Offers(self._orders, spares=self._spares, limits=all_limits, traffic=traffic)

    def setup(self) -> Offers:
        board, side = self._board, self._side
        for piece in arrivals.waiting(board, side, "setup", "column"):
            self._add(piece, _placings)
        for piece in (
            [] if board.scenario.helicopters_from else arrivals.waiting(board, side, "air")
        ):
            self._pieces[piece.id] = piece
            self._orders.append(UnitOrder(piece.id, "place", _PLACE, sorted(board.ground.area)))
        return self._offers(limits.of_setup(board, side, self._pieces, self._orders))

    def movement(self) -> Offers:
        board, side = self._board, self._side
        for piece in board.troops(side):
            self._add(piece, self._moves)
        ways = ("entry", "column") if arrivals.quota(board, side) else ("entry",)
        for piece in arrivals.waiting(board, side, *ways):
            self._add(piece, self._entries)
        return self._offers(limits.of_movement(board, side, self._pieces, self._orders))

    def offensive(self) -> Offers:
        board, side = self._board, self._side
        for piece in board.helicopters(side):
            self._orders += _flights(board, piece)
        for piece in helicopters.on_call(board) if side == US else ():
            self._pieces[piece.id] = piece
            self._orders.append(_flight_onto_the_map(board, piece))
        for piece in arrivals.waiting(board, side, "drop"):
            self._add(piece, _drops)
        targets, picks = list(_targets(board, side, self._orders)), []
        if helicopters.can_call_support(board, side):
            picks.append(Pick("Air superiority", "support", "For this turn and the next, once"))
        counted = limits.of_flight(board, self._pieces), limits.of_fire(board, side, targets)
        return replace(self._offers(*counted), targets=targets, picks=picks, moves_first=True)

    def _add(self, piece: Piece, offer: Offer) -> None:
        """A two-point unit can give way to its parts, which then have orders of their own."""
        board, is_waiting = self._board, piece.place == WAITING
        arrives = board.recruits[piece.code].force.arrives if is_waiting else ""
        comes_in_parts = piece.counter.points > 1 and arrives in ("column", "drop")
        if not comes_in_parts:
            self._pieces[piece.id] = piece
            self._orders += offer(board, piece)
        if piece.counter.points == 1:
            return
        with suppress(IllegalOrderError):
            trial = board.scratch()
            parts = board.parts(piece.code) if is_waiting else stacking.split(trial, piece)
            codes, line = [part.code for part in parts], "" if is_waiting else "split {units}"
            if not comes_in_parts:
                self._orders.append(UnitOrder(piece.id, limits.BREAK_DOWN, line, becomes=codes))
            for part in parts:
                view = reports.unit_view(trial, part)
                self._pieces[part.code] = part
                self._spares.append(replace(view, id=part.code, place=piece.place))
                self._orders += (replace(e, unit=part.code) for e in offer(trial, part))

    def _entries(self, board: Board, piece: Piece) -> Iterator[UnitOrder]:
        route, reached = self._roads.route(board, piece)
        hexes = sorted(reached - Way(board, piece).enemies - {EXITED})
        yield UnitOrder(piece.id, "enter", "move {units} {hex}", hexes, route=route)

    def _moves(self, board: Board, piece: Piece) -> Iterator[UnitOrder]:
        if allows(check_can_move, piece):
            yield from (order for order in self._marches(board, piece) if order.places)
        if allows(entrenchment.check_can_dig, board, piece):
            yield UnitOrder(piece.id, "entrench", "entrench {units}")
        if Mark.ENTRENCHED in piece.marks:
            yield UnitOrder(piece.id, "unentrench", "unentrench {units}")

    def _marches(self, board: Board, piece: Piece) -> Iterator[UnitOrder]:
        route, reached = self._roads.route(board, piece)
        order, move = partial(UnitOrder, piece.id, route=route), "move {units} to {hex}"
        held = sorted(reached & Way(board, piece).enemies)
        yield order("move", move, sorted(reached - {*held, EXITED}))
        if assault.is_armed_for_it(piece):
            yield order("assault", "assault {hex} with {units}", held)
        crippled = [h for h in held if all(e.is_crippled for e in board.at(h, foe(piece.side)))]
        yield order(limits.BRUSH, move, crippled, is_last=True)
        yield order("exit", "exit {units}", sorted(reached & {EXITED}))


def _placings(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    hexes = [h for h in arrivals.hexes_for(board, piece) if not board.at(h, foe(piece.side))]
    yield UnitOrder(piece.id, "place", _PLACE, hexes)


def _flight_onto_the_map(board: Board, piece: Piece) -> UnitOrder:
    edge = board.scenario.helicopters_from
    gates = board.ground.edge(edge) if edge else []
    hexes = board.ground.around(gates, helicopters.INITIAL_HEXES - 1)
    via = {h: min(gates, key=partial(board.map.distance, h)) for h in hexes if hexes[h]}
    places = sorted(board.ground.area.intersection(hexes))
    return UnitOrder(piece.id, "fly", "fly {units} {hex}", places, via, spends=True)


def _drops(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    open_ground = sorted(board.ground.area - board.ground.covering)
    sites = [hex_ for hex_ in open_ground if allows(helicopters.check_site, board, piece, hex_)]
    yield UnitOrder(piece.id, "drop", "drop {units} {hex}", sites, spends=True)


def _flights(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    for verb, is_final in (("fly", False), ("relocate", True)):
        within = board.ground.around([piece.place], helicopters.points_left(piece, final=is_final))
        hexes = sorted(board.ground.area.intersection(within) - {piece.place})
        yield UnitOrder(piece.id, verb, f"{verb} {{units}} to {{hex}}", hexes, spends=is_final)
        if piece.counter.kind == "observer" and not is_final:
            line = "fly {units} to {hex}\nobserve {units}"
            yield UnitOrder(piece.id, "fly and observe", line, hexes)
            yield UnitOrder(piece.id, "observe", "observe {units}")


def _targets(board: Board, side: str, orders: Sequence[UnitOrder]) -> Iterator[Target]:
    """A gunship fires from where it has flown to."""
    gunnery, enemy = Gunnery(board, side), foe(side)
    flights = ((board.piece(o.unit), o.places) for o in orders if o.verb == "fly" and not o.spends)
    flown = [
        replace(piece, id=posted(piece.id, hex_), place=hex_)
        for piece, hexes in flights
        for hex_ in (() if fire.unready(piece) else hexes)
    ]
    air = Boost("Air strikes", Fraction(fire.STRIKE_STRENGTH), fire.strikes_left(board, side))
    for hex_ in sorted({piece.place for piece in board.troops(enemy)}):
        stack, able = board.at(hex_, enemy), gunnery.firers(hex_)
        able += [piece for piece in flown if not gunnery.objection(piece, hex_)]
        singly = [] if hex_ in board.ground.covering or len(stack) == 1 else [[p] for p in stack]
        for group in (stack, *singly):
            guns = [p for p in able if not p.counter.is_he]
            if guns := [p for p in guns if fire.is_hard(group) or not p.counter.is_missile]:
                label, line = f"Fire at {listing(ids(group))}", " ".join(("fire", *ids(group)))
                yield _target(board, label, f"{line} with {{units}}", guns, [group])
        shells = [piece for piece in able if piece.counter.is_he]
        boost = air if air.most and gunnery.can_strike(hex_) else None
        if shells or boost:
            parts = [part for piece in stack for part in fire.as_parts(board, piece)]
            line = f"bombard {hex_} [with {{units}}] [strikes {{boost}}]"
            yield _target(board, f"Bombard {hex_}", line, shells, [[p] for p in parts], boost)


def _target(
    board: Board,
    label: str,
    line: str,
    firers: Sequence[Piece],
    groups: Sequence[Sequence[Piece]],
    boost: Boost | None = None,
) -> Target:
    strengths = {term.unit: term.strength for term in fire.volley(board, firers, groups[0])}
    sums = {listing(ids(group)): total(fire.defense(board, p) for p in group) for group in groups}
    defenses = [(names if len(groups) > 1 else "", defense) for names, defense in sums.items()]
    is_known = all(piece.code for group in groups for piece in group)
    triples = [firer for firer in firers if fire.can_triple(firer)]
    costs = _losses(board, triples, tripled=True)
    triple = AttackClause("Triple", "triple {units}", ids(triples), factor=3, alerts=costs)
    return Target(
        groups[0][0].place,
        label,
        line,
        [Sum(strengths, defenses)],
        _table(board) if is_known else None,
        [triple] if triples else (),
        boost,
        "" if is_known else "The odds are unknown: a counter there is face down.",
        alerts=_losses(board, firers, tripled=False),
    )


def _losses(board: Board, firers: Sequence[Piece], *, tripled: bool) -> list[Alert]:
    units = {unposted(piece.id): piece for piece in firers}
    costs = {n: alerts.cost_of_attacking(board, p, tripled=tripled) for n, p in units.items()}
    return gathered({n: [f"{c.message(['{units}'])} ({c.rule})"] for n, c in costs.items() if c})


def _table(board: Board) -> Table:
    columns = board.charts.columns
    return Table([(Fraction(), columns[TOO_WEAK]), *((ratio(o), columns[o]) for o in ODDS)])
