"""The computer player."""

from functools import partial

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.engine.steps import Orders, Phase
from pbm.games.red_star.bot import flights
from pbm.games.red_star.bot.appraisal import Appraisal
from pbm.games.red_star.bot.gunnery import FirePlan, Harm, worth
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import Board, Mark, Piece, foe
from pbm.games.red_star.model.charts import POINT
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, helicopters, stacking
from pbm.games.red_star.rules.combat import assault
from pbm.games.red_star.rules.move_list import MoveList
from pbm.games.red_star.rules.movement import Way
from pbm.games.red_star.rules.nuclear import NuclearExchange
from pbm.games.red_star.rules.sequence import Movement, Offensive
from pbm.games.red_star.rules.setup import Setup
from pbm.wargame.bot.draft import until_one_works

_GATES_TRIED, _SITES_TRIED = 4, 200
_GOOD_ASSAULT = 0.4
"""The share of its worth that the defense must stand to lose."""


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
    if isinstance(phase, Setup):
        return _deploy(board, side, chance)
    if isinstance(phase, NuclearExchange):
        return _nukes(board, side) if phase.is_reply else []
    if isinstance(phase, Movement):
        return _Manoeuvre(board, side, chance).orders()
    if isinstance(phase, Offensive):
        orders = flights.before_the_fire(board, chance, _drops(board, chance)) if side == US else []
        attacks = FirePlan(board, side, _prices_of_standing_still(board, side)).orders()
        return [*orders, *attacks, *flights.after_the_fire(board, side, attacks, chance)]
    return FirePlan(board, side, {}).orders()


def _deploy(board: Board, side: str, chance: Chance) -> list[Order]:
    appraisal, orders = Appraisal(board, side), list[Order]()
    for piece in (*_column(board, side, board.scenario.column.get(side, 0)), *_singly(board, side)):
        hexes = [h for h in arrivals.hexes_for(board, piece) if not board.at(h, foe(side))]
        if hexes := [h for h in hexes if stacking.room(board, h, side) >= piece.counter.points]:
            hex_ = max(hexes, key=lambda h: appraisal.liking(piece, h) + 0.05 * chance.random())
            appraisal.settle(board.bring_on(piece.code, hex_), hex_)
            orders.append(kinds.Place(units=(piece.code,), hex=hex_))
    if side in board.scenario.entrenched:
        staying = (p for p in board.troops(side) if p.counter.is_he or not appraisal.is_racing)
        slow = (p for p in staying if p.counter.kind != "tank" and not p.is_dummy)
        if codes := tuple(p.code for p in slow if p.place not in board.ground.towns):
            orders.append(kinds.Entrench(units=codes))
    return orders + flights.deploy(board, side, chance)


def _singly(board: Board, side: str) -> list[Piece]:
    """Infantry is split, to hold more ground. The strongest choose first."""
    pieces = [
        part
        for piece in arrivals.waiting(board, side, "setup")
        for part in (arrivals.singly(board, [piece]) if piece.counter.is_infantry else [piece])
    ]
    return sorted(pieces, key=lambda piece: (-piece.counter.points, -piece.counter.attack))


def _column(board: Board, side: str, count: int) -> list[Piece]:
    waiting = arrivals.singly(board, arrivals.waiting(board, side, "column"))
    return sorted(waiting, key=lambda piece: -piece.counter.attack)[:count]


def _drops(board: Board, chance: Chance) -> list[Order]:
    """Airmobile Units: one to a hex, in the open, and clear of the enemy's air defense."""
    if not (pieces := helicopters.droppable(board, US)):
        return []
    ground, appraisal, orders = board.ground, Appraisal(board, US), list[Order]()
    closed = {
        *ground.around((p.place for p in board.troops(USSR)), 1),
        *ground.covering,
        *ground.lakes,
    }
    closed |= {piece.place for piece in board.troops(US)} | helicopters.air_defense_zone(board)
    sites = sorted(ground.area - closed)
    for piece in pieces:
        chance.shuffle(sites)
        sites.remove(hex_ := max(sites[:_SITES_TRIED], key=partial(appraisal.liking, piece)))
        appraisal.settle(piece, hex_)
        orders.append(kinds.Drop(unit=piece.code, hex=hex_))
    return orders


def _nukes(board: Board, side: str) -> list[Order]:
    """It only replies, at the best stacks that are clear of its own."""
    stacks: dict[str, float] = {}
    for piece in board.troops(foe(side)):
        if all(board.map.distance(piece.place, own.place) > 6 for own in board.on_map(side)):
            stacks[piece.place] = stacks.get(piece.place, 0) + worth(board, piece)
    best = sorted(stacks, key=stacks.__getitem__, reverse=True)
    sizes = board.track("nukes", []) if best else []
    return [kinds.Nuke(hex=best[n % len(best)], weapon=size) for n, size in enumerate(sizes)]


def _prices_of_standing_still(board: Board, side: str) -> dict[str, float]:
    """Movement E: a unit that fires does not move."""
    appraisal, prices = Appraisal(board, side), {}
    for piece in filter(appraisal.must_race, board.troops(side)):
        if appraisal.turns_to_go(piece, piece.place):
            spare = appraisal.slack(piece, piece.place)
            prices[piece.code] = worth(board, piece) * (0.6 if 0 <= spare < 2 else 0.05)
    return prices


class _Manoeuvre:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._appraisal, self._harm = Appraisal(board, side), Harm(board)
        self._list, self._orders = MoveList(board, side), list[Order]()

    def orders(self) -> list[Order]:
        board = self._board
        for piece in filter(self._gains_by_splitting, list(board.troops(self._side))):
            self._try(kinds.Split(units=(piece.code,)))
        for hex_ in sorted({piece.place for piece in board.troops(foe(self._side))}):
            self._assault(hex_)
        for piece in self._movers():
            self._advance(board.own(self._side, piece.code))
        self._bring_on()
        dug = (p for p in board.troops(self._side) if Mark.ENTRENCHED in p.marks)
        if rising := tuple(piece.code for piece in dug if self._appraisal.must_race(piece)):
            self._orders.append(kinds.Unentrench(units=rising))
        return self._orders

    def _try(self, order: Order) -> bool:
        self._board.faults.clear()
        self._list.add(order)
        self._orders += [] if self._board.faults else [order]
        return not self._board.faults

    def _gains_by_splitting(self, piece: Piece) -> bool:
        """The parts count as three units, and may use the roads (Movement J)."""
        if piece.counter.points == 1 or not self._appraisal.must_race(piece):
            return False
        is_late = self._appraisal.slack(piece, piece.place) < 2
        is_there = not self._appraisal.turns_to_go(piece, piece.place)
        return is_late and (not is_there or self._board.scenario.victory.counts == "units")

    def _movers(self) -> list[Piece]:
        """From the front, so that each leaves the road to the next."""
        free = (p for p in self._board.troops(self._side) if p.is_free_to_move and p.counter.move)
        enemies = self._board.ground.around(p.place for p in self._board.troops(foe(self._side)))
        ready = (piece for piece in free if Mark.HALTED not in piece.marks)
        return sorted(ready, key=lambda piece: enemies.get(piece.place, 0))

    def _assault(self, hex_: str) -> None:
        """Combat S: the infantry goes in first, and the strongest follow."""
        board, defenders = self._board, self._board.at(hex_, foe(self._side))
        if not all(piece.code for piece in defenders) or all(p.is_crippled for p in defenders):
            return
        armed = filter(assault.is_armed_for_it, self._movers())
        near = [p for p in armed if board.map.distance(p.place, hex_) <= p.counter.move // 2]
        near.sort(key=lambda piece: -piece.counter.attack / piece.counter.points)
        if not (leader := next((piece for piece in near if piece.counter.is_infantry), None)):
            return
        party = [leader]
        for piece in (piece for piece in near if piece is not leader):
            party += [piece] * (sum(p.counter.points for p in (*party, piece)) <= stacking.LIMIT)
        against = sum(float(assault.defense_of(board, piece).strength) for piece in defenders)
        odds = sum(piece.counter.attack for piece in party) / against
        if max(self._harm.to(piece, odds) for piece in defenders) >= _GOOD_ASSAULT:
            all(self._try(kinds.Assault(hex=hex_, units=(piece.code,))) for piece in party)

    def _advance(self, piece: Piece) -> None:
        board, appraisal, way = self._board, self._appraisal, Way(self._board, piece)
        may_exit = board.scenario.exit and self._side == USSR and appraisal.must_race(piece)
        is_near = may_exit and appraisal.turns_to_go(piece, piece.place) < 1
        if is_near and self._try(kinds.Exit(units=(piece.code,))):
            return
        reach = way.reach(piece.place, piece.counter.move * POINT if piece.is_fit else POINT)

        def liking(hex_: str) -> float:
            """Zones: it is fired on as it leaves each."""
            zones = sum(each in way.zone for each in (piece.place, *reach.path(hex_))[:-1])
            return appraisal.liking(piece, hex_) - 0.15 * zones + 0.01 * self._chance.random()

        hex_ = max(reach.cost, key=liking)
        appraisal.settle(piece, hex_)
        if hex_ != piece.place:
            self._try(kinds.Move(units=(piece.code,), path=reach.path(hex_)))

    def _bring_on(self) -> None:
        board, side = self._board, self._side
        due = _column(board, side, arrivals.quota(board, side))
        for piece in (*arrivals.waiting(board, side, "entry"), *due):
            gates = arrivals.hexes_for(board, piece)
            self._chance.shuffle(gates)
            paths = [path for gate in gates[:_GATES_TRIED] for path in self._ways_in(piece, gate)]
            paths.sort(key=lambda path: -self._appraisal.liking(piece, path[-1]))
            paths = [*paths[:_GATES_TRIED], *((gate,) for gate in gates)]
            until_one_works(self._try, (kinds.Move(units=(piece.code,), path=p) for p in paths))

    def _ways_in(self, piece: Piece, gate: str) -> list[tuple[str, ...]]:
        way = Way(self._board, piece)
        entry = max(way.entries().get(gate, (0,)))
        reach = way.reach(gate, max(piece.counter.move * POINT - entry, 0))
        return [(gate, *reach.path(hex_)) for hex_ in reach.cost]
