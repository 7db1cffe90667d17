"""A simulated player's movement letter. He tries each order out before he writes the next."""

from pbm.engine.game import Chance
from pbm.engine.orders import Order
from pbm.games.red_star import arrivals, entrenchment, stacking
from pbm.games.red_star.board import Board, Mark, Piece, foe
from pbm.games.red_star.charts import POINT
from pbm.games.red_star.forces import PARTS
from pbm.games.red_star.move_list import MoveList
from pbm.games.red_star.movement import Way
from pbm.games.red_star.orders import (
    Assault,
    Brush,
    Combine,
    Entrench,
    Exit,
    If,
    Lose,
    Move,
    Retreat,
    Split,
    Unentrench,
)
from pbm.games.red_star.player import aims
from pbm.games.red_star.scenario import USSR


class Manoeuvre:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._list, self._orders = MoveList(board, side), list[Order]()
        self._is_attacker = aims.is_attacker(board, side)
        self._away = board.ground.around(aims.goals(board, side))

    def orders(self) -> list[Order]:
        board, side = self._board, self._side
        self._regroup()
        neglected = [hex_ for hex_ in stacking.overstacked(board, side) if self._whim(0.5)]
        for code in self._movers():
            piece = board.own(side, code)
            if piece.place not in neglected and not self._assault(piece):
                self._advance(piece)
        self._bring_on()
        dug = tuple(p.code for p in board.troops(side) if Mark.ENTRENCHED in p.marks)
        if rising := tuple(code for code in dug if self._is_attacker or self._whim(0.1)):
            self._orders.append(Unentrench(units=rising))
        if entrenchment.diggers(board, side) and not self._is_attacker and self._whim(0.5):
            self._orders.append(Entrench())
        for hex_ in stacking.overstacked(board, side)[:1]:
            self._orders.append(Lose(units=(board.at(hex_, side)[0].code,)))
        return self._orders

    def _whim(self, share: float) -> bool:
        return self._chance.random() < share

    def _try(self, order: Order) -> bool:
        self._board.faults.clear()
        self._list.add(order)
        self._orders += [] if self._board.faults else [order]
        return not self._board.faults

    def _regroup(self) -> None:
        board = self._board
        for piece in board.troops(self._side):
            if piece.counter.points > 1 and self._whim(0.3):
                self._try(Split(units=(piece.code,)))
        for hex_ in sorted({piece.place for piece in board.troops(self._side)}):
            if len(stack := board.at(hex_, self._side)) >= PARTS and self._whim(0.3):
                self._try(Combine(units=tuple(piece.code for piece in stack[:PARTS])))

    def _movers(self) -> list[str]:
        """Infantry first, for others to follow into an assault; then from the front."""
        pieces = self._board.troops(self._side)
        free = (p for p in pieces if p.marks.keys().isdisjoint((Mark.FIRED, Mark.ENTRENCHED)))
        ranked = sorted(free, key=lambda p: (not p.counter.is_infantry, self._away.get(p.place, 0)))
        keenness = 0.95 if self._is_attacker else 0.4
        return [
            p.code for p in ranked if self._whim(0.15 if p.counter.weapon == "HE" else keenness)
        ]

    def _assault(self, piece: Piece) -> bool:
        board, counter = self._board, piece.counter
        if not piece.is_fit or counter.kind not in ("infantry", "tank") or self._whim(0.3):
            return False
        hexes = {enemy.place for enemy in board.troops(foe(self._side))}
        near = sorted((board.map.distance(piece.place, hex_), hex_) for hex_ in hexes)
        for distance, hex_ in near[:2]:
            if distance < counter.move and (counter.is_infantry or board.at(hex_, self._side)):
                return self._try(
                    Assault(hex=hex_, units=(piece.code,), clauses=self._clauses(piece))
                )
        return False

    def _advance(self, piece: Piece) -> None:
        board, way = self._board, Way(self._board, piece)
        may_exit = board.scenario.exit and self._side == USSR and self._away[piece.place] < 8
        if may_exit and self._try(Exit(units=(piece.code,))):
            return
        if self._brush(piece):
            return
        reach = way.reach(piece.place, piece.counter.move * POINT if piece.is_fit else POINT)
        hex_ = min(reach.cost, key=lambda h: self._dislike(piece, h) + (h in way.zone))
        if hex_ != piece.place:
            path = reach.path(hex_) if self._whim(0.8) else (hex_,)
            self._try(Move(units=(piece.code,), path=path, clauses=self._clauses(piece)))

    def _brush(self, piece: Piece) -> bool:
        beside = self._board.map.neighbours[piece.place]
        for enemy in self._board.troops(foe(self._side)):
            if enemy.is_crippled and enemy.place in beside and self._whim(0.3):
                aside = Brush(hexes=self._board.map.neighbours[enemy.place][-2:])
                return self._try(Move(units=(piece.code,), path=(enemy.place,), clauses=(aside,)))
        return False

    def _dislike(self, piece: Piece, hex_: str) -> float:
        is_hunting = self._board.scenario.victory.measure in ("points", "routes")
        keeps_off = min(piece.counter.range, 6) - 1 if is_hunting or not self._is_attacker else 0
        distance = abs(self._away.get(hex_, 0) - keeps_off)
        return distance - (hex_ in self._board.ground.covering) + 1.5 * self._chance.random()

    def _clauses(self, piece: Piece) -> tuple[If | Retreat, ...]:
        if self._whim(0.7):
            return ()
        case = self._chance.choice(("blocked", "missed", "sighting"))
        return If(case=case, hex=self._chance.choice(("", piece.place))), Retreat(hex=piece.place)

    def _bring_on(self) -> None:
        board, side = self._board, self._side
        column = arrivals.singly(board, arrivals.waiting(board, side, "column"))
        self._chance.shuffle(column)
        for piece in (
            *arrivals.waiting(board, side, "entry"),
            *column[: arrivals.quota(board, side)],
        ):
            gates = arrivals.hexes_for(board, piece)
            self._chance.shuffle(gates)
            for gate in gates:
                reach = Way(board, piece).reach(gate, (piece.counter.move - 2) * POINT)
                path = reach.path(min(reach.cost, key=lambda hex_: self._dislike(piece, hex_)))
                if any(self._try(Move(units=(piece.code,), path=(gate, *p))) for p in (path, ())):
                    break
