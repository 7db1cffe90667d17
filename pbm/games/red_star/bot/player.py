"""The random player. He goes for the scenario's objective and fights, but has no deeper plan."""

from fractions import Fraction

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.steps import Orders, Phase
from pbm.games.red_star.bot import flights
from pbm.games.red_star.bot.aims import goals, is_attacker
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import Board, Mark, Piece, foe, ids, points
from pbm.games.red_star.model.charts import ODDS, POINT
from pbm.games.red_star.model.counters import PARTS
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, entrenchment, stacking
from pbm.games.red_star.rules.combat import fire
from pbm.games.red_star.rules.combat.fire import Gunnery
from pbm.games.red_star.rules.move_list import MoveList
from pbm.games.red_star.rules.movement import Way
from pbm.games.red_star.rules.nuclear import NuclearExchange
from pbm.games.red_star.rules.sequence import Movement, Offensive
from pbm.games.red_star.rules.setup import Setup
from pbm.wargame.bot.draft import until_one_works
from pbm.wargame.odds import total


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> Orders:
    if isinstance(phase, Setup):
        return _deploy(board.scratch(), side, chance)
    if isinstance(phase, NuclearExchange):
        return _nukes(board, side, chance, is_reply=phase.is_reply)
    if isinstance(phase, Movement):
        return _Manoeuvre(board.scratch(), side, chance).orders()
    if isinstance(phase, Offensive):
        return _offensive(board.scratch(), side, chance)
    return _attacks(board, side, chance, eagerness=1)


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    """Enough to answer every question."""
    own = (recruit for recruit in board.recruits.values() if recruit.force.side == side)
    tanks = [recruit.code for recruit in own if recruit.counter.kind == "tank"]
    fire_at = kinds.StandingFire
    orders: list[Standing] = [
        fire_at(target=chance.choice(kinds.TARGETS[1:]), units=tuple(tanks[:4]), least="2-1"),
        fire_at(target="any", least=chance.choice(ODDS[2:5]), most=chance.choice(ODDS[6:])),
        kinds.StandingRetreat(hex=chance.choice(["", chance.choice(sorted(board.ground.area))])),
    ]
    if chance.random() < 0.5:
        strikes = min(fire.strikes_left(board, side), 1)
        orders.insert(0, fire_at(target="assault", least="4-1", strikes=strikes, how="triple"))
    if side == USSR and chance.random() < 0.5:
        when = chance.choice(["always", "always", "unseen", "never"])
        orders.append(kinds.StandingFlak(when=when))
    return orders


def _deploy(board: Board, side: str, chance: Chance) -> list[Order]:
    column = arrivals.singly(board, arrivals.waiting(board, side, "column"))
    chance.shuffle(column)
    pieces = column[: board.scenario.column.get(side, 0)]
    for piece in arrivals.waiting(board, side, "setup"):
        pieces += arrivals.singly(board, [piece]) if chance.random() < 0.5 else [piece]
    orders: list[Order] = []
    for piece in sorted(pieces, key=lambda piece: (piece.is_dummy, -piece.counter.points)):
        if hex_ := _site(board, piece, chance):
            board.bring_on(piece.code, hex_)
            orders.append(kinds.Place(units=(piece.code,), hex=hex_))
    if side in board.scenario.entrenched and chance.random() < 0.8:
        staying = [p for p in board.troops(side) if p.place not in board.ground.towns]
        if codes := tuple(p.code for p in staying if chance.random() < 0.4):
            orders.append(kinds.Entrench(units=codes))
    return orders + flights.deploy(board, side, chance)


def _site(board: Board, piece: Piece, chance: Chance) -> str | None:
    """The best of a few hexes: cover, or a road."""
    hexes, ground = arrivals.hexes_for(board, piece), board.ground
    chance.shuffle(hexes)
    if chance.random() < 0.3:  # a full stack is what HE fire overstacks
        hexes.sort(key=lambda hex_: not board.at(hex_, piece.side))
    roomy = (h for h in hexes[:40] if stacking.room(board, h, piece.side) >= piece.counter.points)
    free = [hex_ for hex_ in roomy if not board.at(hex_, foe(piece.side))]
    return max(free[:3], key=lambda h: (h in ground.covering) + (h in ground.roads), default=None)


def _offensive(board: Board, side: str, chance: Chance) -> list[Order]:
    orders = (
        flights.before_the_fire(board, chance, flights.random_drops(board, chance))
        if side == US
        else []
    )
    eagerness = 0.35 if is_attacker(board, side) else 0.9
    attacks = _attacks(board, side, chance, eagerness)
    return [*orders, *attacks, *flights.after_the_fire(board, side, attacks, chance)]


WORTH_IT, ENOUGH = 2, 7
"""Odds."""


def _attacks(board: Board, side: str, chance: Chance, eagerness: float) -> list[Order]:
    """`eagerness` is the share of direct firers that would rather fire than move."""
    orders: list[Order] = []
    pieces = ((p.code, p.counter.is_he or p.counter.is_helicopter) for p in board.on_map(side))
    free = {code for code, always_fires in pieces if always_fires or chance.random() < eagerness}
    chances, strikes = list(Gunnery(board, side).chances()), fire.strikes_left(board, side)
    chance.shuffle(chances)
    chances.sort(key=lambda pair: points(board.at(pair[0], foe(side))) < stacking.LIMIT)
    for hex_, able in chances:
        stack, firers = board.at(hex_, foe(side)), [piece for piece in able if piece.code in free]
        targets = stack if hex_ in board.ground.covering else [chance.choice(stack)]
        guns = [p for p in firers if not p.counter.is_he]
        guns = [p for p in guns if fire.is_hard(targets) or not p.counter.is_missile]
        if units := _battery(board, guns, targets):
            orders.append(kinds.Fire(targets=tuple(ids(targets)), units=units))
            free.difference_update(units)
        parts = [part for piece in stack for part in fire.as_parts(board, piece)]
        shells = [piece for piece in firers if piece.counter.is_he]
        air = int(strikes > 0 and chance.random() < 0.4)
        units = _battery(board, shells, parts[:1])
        if len(parts) > stacking.LIMIT:  # any shell will overstack it
            units = units or tuple(piece.code for piece in shells[:1])
        if units or air:
            orders.append(_bombard(board, stack[0], units, air, chance))
            free.difference_update(units)
            strikes -= air
    return orders


def _battery(board: Board, firers: list[Piece], targets: list[Piece]) -> tuple[str, ...]:
    defense, attack, codes = total(fire.defense(board, t) for t in targets), Fraction(), []
    for firer, term in zip(firers, fire.volley(board, firers, targets), strict=True):
        if attack < ENOUGH * defense:
            attack += term.strength
            codes.append(firer.code)
    return tuple(codes) if attack >= WORTH_IT * defense else ()


def _bombard(
    board: Board, target: Piece, units: tuple[str, ...], air: int, chance: Chance
) -> kinds.Bombard:
    is_late = chance.random() < board.turn / 40
    return kinds.Bombard(
        hex="" if (follows := chance.random() < 0.5) else target.place,
        target=target.id if follows else "",
        units=units,
        strikes=air,
        how="combined" if chance.random() < 0.1 else "",
        clauses=(kinds.Triple(units=units[:1]),) if units and is_late else (),
    )


def _nukes(board: Board, side: str, chance: Chance, *, is_reply: bool) -> list[Order]:
    sizes = board.track("nukes", []) if is_reply else ["1kt", chance.choice(["1kt", "10kt"])]
    targets = board.on_map(foe(side))
    return [kinds.Nuke(hex=chance.choice(targets).place, weapon=size) for size in sizes if targets]


class _Manoeuvre:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._list, self._orders = MoveList(board, side), list[Order]()
        self._is_attacker = is_attacker(board, side)
        self._away = board.ground.around(goals(board, side))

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
            self._orders.append(kinds.Unentrench(units=rising))
        if entrenchment.diggers(board, side) and not self._is_attacker and self._whim(0.5):
            self._orders.append(kinds.Entrench())
        for hex_ in stacking.overstacked(board, side)[:1]:
            self._orders.append(kinds.Lose(units=(board.at(hex_, side)[0].code,)))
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
                self._try(kinds.Split(units=(piece.code,)))
        for hex_ in sorted({piece.place for piece in board.troops(self._side)}):
            if len(stack := board.at(hex_, self._side)) >= PARTS and self._whim(0.3):
                self._try(kinds.Combine(units=tuple(piece.code for piece in stack[:PARTS])))

    def _movers(self) -> list[str]:
        """Infantry first, for others to follow into an assault; then from the front."""
        pieces = self._board.troops(self._side)
        free = (p for p in pieces if p.is_free_to_move)
        ranked = sorted(free, key=lambda p: (not p.counter.is_infantry, self._away.get(p.place, 0)))
        keenness = 0.95 if self._is_attacker else 0.4
        return [p.code for p in ranked if self._whim(0.15 if p.counter.is_he else keenness)]

    def _assault(self, piece: Piece) -> bool:
        board, counter = self._board, piece.counter
        if not piece.is_fit or counter.kind not in ("infantry", "tank") or self._whim(0.3):
            return False
        hexes = {enemy.place for enemy in board.troops(foe(self._side))}
        near = sorted((board.map.distance(piece.place, hex_), hex_) for hex_ in hexes)
        for distance, hex_ in near[:2]:
            if distance < counter.move and (counter.is_infantry or board.at(hex_, self._side)):
                clauses = self._clauses(piece)
                return self._try(kinds.Assault(hex=hex_, units=(piece.code,), clauses=clauses))
        return False

    def _advance(self, piece: Piece) -> None:
        board, way = self._board, Way(self._board, piece)
        may_exit = board.scenario.exit and self._side == USSR and self._away[piece.place] < 8
        if may_exit and self._try(kinds.Exit(units=(piece.code,))):
            return
        if self._brush(piece):
            return
        reach = way.reach(piece.place, piece.counter.move * POINT if piece.is_fit else POINT)
        hex_ = min(reach.cost, key=lambda h: self._dislike(piece, h) + (h in way.zone))
        if hex_ != piece.place:
            path = reach.path(hex_) if self._whim(0.8) else (hex_,)
            self._try(kinds.Move(units=(piece.code,), path=path, clauses=self._clauses(piece)))

    def _brush(self, piece: Piece) -> bool:
        beside = self._board.map.neighbours[piece.place]
        for enemy in self._board.troops(foe(self._side)):
            if enemy.is_crippled and enemy.place in beside and self._whim(0.3):
                aside = kinds.Brush(hexes=self._board.map.neighbours[enemy.place][-2:])
                move = kinds.Move(units=(piece.code,), path=(enemy.place,), clauses=(aside,))
                return self._try(move)
        return False

    def _dislike(self, piece: Piece, hex_: str) -> float:
        is_hunting = self._board.scenario.victory.measure in ("points", "routes")
        keeps_off = min(piece.counter.range, 6) - 1 if is_hunting or not self._is_attacker else 0
        distance = abs(self._away.get(hex_, 0) - keeps_off)
        return distance - (hex_ in self._board.ground.covering) + 1.5 * self._chance.random()

    def _clauses(self, piece: Piece) -> tuple[kinds.If | kinds.Retreat, ...]:
        if self._whim(0.7):
            return ()
        case = self._chance.choice(("blocked", "missed", "sighting"))
        goal = self._chance.choice(("", piece.place))
        return kinds.If(case=case, hex=goal), kinds.Retreat(hex=piece.place)

    def _bring_on(self) -> None:
        board, side = self._board, self._side
        column = arrivals.singly(board, arrivals.waiting(board, side, "column"))
        self._chance.shuffle(column)
        due = column[: arrivals.quota(board, side)]
        for piece in (*arrivals.waiting(board, side, "entry"), *due):
            gates = arrivals.hexes_for(board, piece)
            self._chance.shuffle(gates)
            for gate in gates:
                reach = Way(board, piece).reach(gate, (piece.counter.move - 2) * POINT)
                path = reach.path(min(reach.cost, key=lambda hex_: self._dislike(piece, hex_)))
                moves = (kinds.Move(units=(piece.code,), path=(gate, *p)) for p in (path, ()))
                if until_one_works(self._try, moves):
                    break
