"""What the order pad offers in each letter: places, moves, flights and targets."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.offers import (
    Alert,
    AttackClause,
    Boost,
    Offers,
    Sum,
    Table,
    Target,
    UnitOrder,
    gathered,
)
from pbm.engine.steps import Phase
from pbm.engine.view import UnitView
from pbm.games.red_star.model.board import EXITED, WAITING, Board, Mark, Piece, foe, ids
from pbm.games.red_star.model.charts import ODDS, POINT, TOO_WEAK, ratio
from pbm.games.red_star.model.scenario import US
from pbm.games.red_star.rules import alerts, arrivals, entrenchment, helicopters, stacking
from pbm.games.red_star.rules.combat import assault, fire
from pbm.games.red_star.rules.combat.fire import Gunnery
from pbm.games.red_star.rules.movement import Way, check_can_move
from pbm.games.red_star.rules.sequence import Defensive, Movement, Offensive
from pbm.games.red_star.rules.setup import Setup
from pbm.games.red_star.views import reports
from pbm.wargame.odds import total


def offers(board: Board, side: str, phase: Phase[Board]) -> Offers:
    """The board can be thrown away."""
    if isinstance(phase, Setup):
        return _UnitOrders(board, side).setup()
    if isinstance(phase, Movement):
        return _UnitOrders(board, side).movement()
    if isinstance(phase, Offensive):
        helicopters.resupply(board, side, ())
        return Offers(list(_air_orders(board, side)), list(_targets(board, side)))
    if isinstance(phase, Defensive):
        return Offers(targets=list(_targets(board, side)))
    return Offers()


Offer = Callable[[Board, Piece], Iterator[UnitOrder]]

_STACKING = "Your other orders are not counted here, and stacking holds at every step."


class _UnitOrders:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._unit_orders: list[UnitOrder] = []
        self._spares: list[UnitView] = []

    def setup(self) -> Offers:
        board, side = self._board, self._side
        for piece in arrivals.waiting(board, side, "setup", "column"):
            self._add(piece, _placings)
        flying = [] if board.scenario.helicopters_from else arrivals.waiting(board, side, "air")
        for piece in flying:
            near = "It starts within five hexes of a ground unit, and within your allotment."
            area = sorted(board.ground.area)
            self._unit_orders.append(UnitOrder(piece.id, "place", _PLACE, area, estimate=near))
        return Offers(self._unit_orders, spares=self._spares)

    def movement(self) -> Offers:
        board, side = self._board, self._side
        for piece in board.troops(side):
            self._add(piece, _moves)
        ways = ("entry", "column") if arrivals.quota(board, side) else ("entry",)
        for piece in arrivals.waiting(board, side, *ways):
            self._add(piece, _entries)
        return Offers(self._unit_orders, spares=self._spares)

    def _add(self, piece: Piece, offer: Offer) -> None:
        """A two-point unit can give way to its parts, which then have orders of their own."""
        board, is_waiting = self._board, piece.place == WAITING
        is_column = is_waiting and board.recruits[piece.code].force.arrives == "column"
        if not (is_column and piece.counter.points > 1):
            self._unit_orders += offer(board, piece)
        if piece.counter.points == 1:
            return
        with suppress(IllegalOrderError):
            trial = board.scratch()
            parts = board.parts(piece.code) if is_waiting else stacking.split(trial, piece)
            codes, line = [part.code for part in parts], "" if is_waiting else "split {units}"
            self._unit_orders.append(UnitOrder(piece.id, "break down", line, becomes=codes))
            for part in parts:
                self._spares.append(replace(reports.unit_view(trial, part), id=part.code))
                self._unit_orders += (replace(e, unit=part.code) for e in offer(trial, part))


_PLACE = "place {units} {hex}"


def _open_hexes(board: Board, piece: Piece) -> list[str]:
    return [h for h in arrivals.hexes_for(board, piece) if not board.at(h, foe(piece.side))]


def _placings(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    yield UnitOrder(piece.id, "place", _PLACE, _open_hexes(board, piece), estimate=_STACKING)


def _entries(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    way, best = Way(board, piece), dict[str, tuple[int, str]]()
    for gate in _open_hexes(board, piece):
        with suppress(IllegalOrderError):
            spent = way.enter(piece.place, gate, 0)
            for hex_, cost in way.costs(gate, max(piece.counter.move * POINT - spent, 0)).items():
                best[hex_] = min(best.get(hex_, (spent + cost, gate)), (spent + cost, gate))
    via = {hex_: gate for hex_, (_, gate) in best.items() if gate != hex_}
    yield UnitOrder(piece.id, "enter", "move {units} {hex}", sorted(best), via, estimate=_STACKING)


def _moves(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    with suppress(IllegalOrderError):
        check_can_move(piece)
        yield from _marches(board, piece)
    if allows(entrenchment.check_can_dig, board, piece):
        yield UnitOrder(piece.id, "entrench", "entrench {units}")
    if Mark.ENTRENCHED in piece.marks:
        yield UnitOrder(piece.id, "unentrench", "unentrench {units}")


def _marches(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    way, neighbours = Way(board, piece), board.map.neighbours
    costs = way.costs(piece.place, piece.counter.move * POINT if piece.is_fit else 0)

    def can_enter(there: str, *, assaulting: bool = False) -> bool:
        starts = (hex_ for hex_ in neighbours.get(there, costs) if hex_ in costs)
        return any(allows(way.enter, h, there, costs[h], assaulting=assaulting) for h in starts)

    # One hex is always allowed, and crippled enemies can be brushed aside.
    hexes = {*costs, *filter(can_enter, (*neighbours[piece.place], *way.enemies))} - {piece.place}
    if hexes:
        line = "move {units} to {hex}"
        yield UnitOrder(piece.id, "move", line, sorted(hexes), estimate=_STACKING)
    if piece.counter.is_infantry:
        stormed = [hex_ for hex_ in way.enemies if can_enter(hex_, assaulting=True)]
        doubt = _STACKING
    else:
        stormed = [h for h in way.enemies if not costs.keys().isdisjoint(neighbours[h])]
        doubt = "Your infantry must go in first, and the last hex's cost is not counted here."
    if stormed and assault.is_armed_for_it(piece):
        line = "assault {hex} with {units}"
        yield UnitOrder(piece.id, "assault", line, sorted(stormed), estimate=doubt)
    if board.scenario.exit and can_enter(EXITED):
        yield UnitOrder(piece.id, "exit", "exit {units}")


def _air_orders(board: Board, side: str) -> Iterator[UnitOrder]:
    for piece in board.helicopters(side):
        yield from _flights(board, piece)
    edge = board.scenario.helicopters_from
    for piece in helicopters.on_call(board) if side == US else ():
        gates = board.ground.edge(edge) if edge else []
        hexes = board.ground.around(gates, helicopters.INITIAL_HEXES - 1)
        via = {h: min(gates, key=lambda g: board.map.distance(g, h)) for h in hexes if hexes[h]}
        allotted = "Only so many gunships may enter."
        yield UnitOrder(piece.id, "fly", "fly {units} {hex}", sorted(hexes), via, estimate=allotted)
    if waiting := helicopters.droppable(board, side):
        open_ground = sorted(board.ground.area - board.ground.covering)
        sites = [h for h in open_ground if allows(helicopters.check_site, board, waiting[0], h)]
        for piece in waiting:
            line, one = "drop {units} {hex}", "Only one unit can be dropped in a hex."
            yield UnitOrder(piece.id, "drop", line, sites, estimate=one)


def _flights(board: Board, piece: Piece) -> Iterator[UnitOrder]:
    for verb, is_final in (("fly", False), ("relocate", True)):
        within = board.ground.around([piece.place], helicopters.points_left(piece, final=is_final))
        hexes = sorted(board.ground.area.intersection(within) - {piece.place})
        yield UnitOrder(piece.id, verb, f"{verb} {{units}} to {{hex}}", hexes)
        if piece.counter.kind == "observer" and not is_final:
            line = "fly {units} to {hex}\nobserve {units}"
            yield UnitOrder(piece.id, "fly and observe", line, hexes)
            yield UnitOrder(piece.id, "observe", "observe {units}")


def _targets(board: Board, side: str) -> Iterator[Target]:
    gunnery, enemy = Gunnery(board, side), foe(side)
    air = Boost("Air strikes", Fraction(fire.STRIKE_STRENGTH), fire.strikes_left(board, side))
    for hex_ in sorted({piece.place for piece in board.troops(enemy)}):
        stack, able = board.at(hex_, enemy), gunnery.firers(hex_)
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
    costs = {p.id: alerts.cost_of_attacking(board, p, tripled=tripled) for p in firers}
    return gathered({n: [f"{c.message(['{units}'])} ({c.rule})"] for n, c in costs.items() if c})


def _table(board: Board) -> Table:
    columns = board.charts.columns
    return Table([(Fraction(), columns[TOO_WEAK]), *((ratio(o), columns[o]) for o in ODDS)])
