"""8.0 Land combat: the two strengths, the battle, the advance and the retreat."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from math import ceil

from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, ids
from pbm.games.ww3.model.counters import LAND, OCCUPIERS, SD, TROOPS, Mark
from pbm.games.ww3.model.events import BattleFought
from pbm.games.ww3.model.orders import Advance, Attack, Retreat
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import (
    armageddon,
    control,
    neutrals,
    restrictions,
    results,
    stacking,
    supply,
    surprise,
    weather,
    withdrawal,
    zones,
)
from pbm.games.ww3.rules.control import DEFENSELESS
from pbm.games.ww3.rules.withdrawal import Withdrawal
from pbm.wargame.odds import Strengths, Term, term, total
from pbm.wargame.retreat import best_ways, parties

HALF = Fraction(1, 2)


def _terrain(board: Board, hex_: str, attackers: Sequence[Unit]) -> list[tuple[str, Fraction]]:
    chart, terrain = board.charts.terrain_defense, board.map.hexes[hex_].terrain
    factors = [] if hex_ in board.ground.canals else [(terrain, chart[terrain])]  # 21.6.3
    if all(board.ground.is_mountain(unit.place, hex_) for unit in attackers):
        factors.append(("mountains", chart["mountain"]))
    return factors


def _defense(
    board: Board, stack: Sequence[Unit], attackers: Sequence[Unit], *, overrun: bool
) -> list[Term]:
    hex_ = stack[0].place
    standing = [unit for unit in stack if Mark.RETREATED not in unit.marks]  # 7.1.2
    spring = "spring", Fraction(weather.defense_multiple(board, hex_))
    terms = []
    for name, units in forces.grouped(standing).items():
        for is_fed in (True, False):
            if alike := [u for u in units if (overrun or supply.is_supplied(board, u)) == is_fed]:
                fed = "unsupplied", Fraction(1) if is_fed else HALF  # 9.2, 9.4.2
                terms.append(term(name, len(alike), spring, *_terrain(board, hex_, attackers), fed))
    return terms


def add_up(
    board: Board, attackers: Sequence[Unit], defenders: Sequence[Unit], *, overrun: bool = False
) -> Strengths[int]:
    """7.1.1, 8.2.1: all the points in a hex defend as one. The surprise comes after rounding."""
    theirs, defense = [], 0
    for stack in forces.by_place(defenders).values():
        terms = _defense(board, stack, attackers, overrun=overrun)
        doubled = surprise.defense_multiple(board, stack[0].side)
        defense += ceil(total(terms)) * doubled
        theirs += results.with_surprise(terms, doubled)
    bonus = "surprise", Fraction(surprise.attack_multiple(board, attackers[0].side))
    ours = [term(name, len(units), bonus) for name, units in forces.grouped(attackers).items()]
    return Strengths(ours, theirs, int(total(ours)), defense)


_OUT = "leave it out"


def check_may_attack(board: Board, unit: Unit, hexes: Sequence[str]) -> None:
    name = forces.name_of(unit)
    if counters.kind(unit) == SD:
        raise IllegalOrderError("8.1.5", f"{name} is self-defense, and cannot attack", _OUT)
    forces.only("15.5.2", "a mobile land unit", LAND)(unit)
    if Mark.FOUGHT in unit.marks:
        way_out = "split it: `3x` names three"
        raise IllegalOrderError("8.1.4", f"{name} has attacked already", way_out)
    if Mark.FACE_DOWN in unit.marks:
        raise IllegalOrderError("5.4", f"{name} is to make a strategic move", _OUT)
    for hex_ in hexes:  # 8.1.1, 8.2.3
        board.ground.check_step(unit.place, hex_, "8.1.1")
        restrictions.check_may_attack(board, unit, hex_)
    if not supply.is_supplied(board, unit):
        raise IllegalOrderError("9.3.1", f"{name} is out of supply, and cannot attack", _OUT)


def _helpless(board: Board, side: str, hex_: str) -> list[Unit]:
    """8.2.4, 9.2.3, 23.3.3: in a hex without land points, the enemies that cannot defend it."""
    return board.enemies_at(hex_, side, *(DEFENSELESS if board.predates(2) else OCCUPIERS))


def _check_is_target(board: Board, side: str, hex_: str) -> None:
    stack = board.others_at(hex_, side, *TROOPS)
    was_attacked = any(hex_ in unit.marks.get(Mark.FOUGHT, ()) for unit in board.on_map(side, LAND))
    if was_attacked or (stack and all(Mark.ATTACKED in unit.marks for unit in stack)):
        raise IllegalOrderError("8.1.4", f"the units in {hex_} have been attacked already", _OUT)
    if not stack and not _helpless(board, side, hex_):
        raise IllegalOrderError("8.1.1", f"there is no enemy land unit in {hex_}", "choose another")


def _troops_in(board: Board, side: str, hexes: Sequence[str]) -> list[Unit]:
    """8.2.1, 8.2.4: all the land points defend, and no ships."""
    return [unit for hex_ in hexes for unit in board.others_at(hex_, side, *TROOPS)]


def defenders_of(board: Board, side: str, hexes: Sequence[str]) -> list[Unit]:
    """Raises unless every one of the hexes can be attacked."""
    for hex_ in hexes:
        _check_is_target(board, side, hex_)
    return _troops_in(board, side, hexes)


def _hexes_of(order: Attack) -> tuple[str, ...]:
    return tuple(dict.fromkeys(order.hexes))


def _check_advances(board: Board, order: Attack) -> None:
    hexes = _hexes_of(order)
    if not order.clauses:
        board.warn(order, "8.5.1", "there is no `advance` line, so no unit will advance")
    for clause in order.clauses:
        if clause.hex not in hexes and (clause.hex or len(hexes) > 1):
            way_out = f"end the line with `to {hexes[0]}`"
            raise IllegalOrderError("8.5.1", "an advance must name a hex of its attack", way_out)


class Attacking(OrderStep[Board]):
    name = "attacking"

    number: int
    order: Attack

    def do(self, board: Board) -> None:
        pursuit = self._declare(board)
        has_defenders = _troops_in(board, self.side, self.order.hexes)
        board.then(Battle(number=self.number, pursuit=pursuit) if has_defenders else pursuit)

    def foresee(self, board: Board) -> None:
        for advancing in self._declare(board).after_a_rout(board):
            advancing.do(board)
        withdrawal.foresee_sailings(board)

    def _declare(self, board: Board) -> "AfterCombat":
        side, order, hexes = self.side, self.order, _hexes_of(self.order)
        for hex_ in hexes:
            _check_is_target(board, side, hex_)
        check = partial(check_may_attack, board, hexes=hexes)
        attackers = forces.pick(board, side, order.units, check, (LAND,))
        neutrals.invade(board, side, hexes, order)
        if defenders := _troops_in(board, side, hexes):
            self._check_odds(board, attackers, defenders)
        _check_advances(board, order)
        board.mark(attackers, Mark.FOUGHT, list(hexes))
        foe = (defenders or _helpless(board, side, hexes[0]))[0].side
        return AfterCombat(side=side, foe=foe, units=ids(attackers), order=order)

    def _check_odds(self, board: Board, attackers: list[Unit], defenders: list[Unit]) -> None:
        if len({unit.side for unit in defenders}) > 1:
            message = "these hexes hold two different enemies"
            raise IllegalOrderError("8.2.3", message, "make two attacks")
        sum_ = add_up(board, attackers, defenders)
        results.check_differential(sum_, "8.6.2")
        board.note(self.order, results.prospects(board.charts.land, sum_))
        if self.order.clauses and not results.can_hurt(board.charts.land, sum_):
            message = f"no roll at +{sum_.differential} empties the hex, so no unit can advance"
            board.warn(self.order, "8.5.1", message)


class Advancing(OrderStep[Board]):
    """8.5.2: zones of control do not matter."""

    name = "advancing"

    units: tuple[str, ...]
    hex: str
    order: Advance

    def do(self, board: Board) -> None:
        if armageddon.is_held_back(board):
            return
        waiting = [u for u in board.surviving(self.units) if Mark.ADVANCED not in u.marks]
        if not waiting:
            raise IllegalOrderError("8.5.1", "every attacker has advanced already")
        units = forces.pick_among(board, self.order.units, waiting, "8.5.1")
        for unit in units:
            restrictions.check_may_enter(board, unit, self.hex)
        units = stacking.fitting(board, units, self.hex)
        board.mark(units, Mark.ADVANCED)
        for party in forces.by_place(units).values():
            control.go(board, party, (self.hex,), "advanced", "8.5.1", self.order)


class AfterCombat(Action[Board]):
    """Once losses and retreats are settled."""

    name = "pursuit"

    side: str
    foe: str
    units: tuple[str, ...]
    order: Attack

    def run(self, board: Board) -> None:
        for hex_ in _hexes_of(self.order):
            if board.others_at(hex_, self.side, *TROOPS):
                continue
            board.eliminate(board.enemies_at(hex_, self.side, *DEFENSELESS), "9.2.3", "captured")
            if advances := self._advances(hex_):
                board.then(*armageddon.if_contested(board, self.side, self.foe, hex_))
                board.then(*advances, *armageddon.aftermath(board))

    def _advances(self, hex_: str) -> list[Advancing]:
        clauses = (clause for clause in self.order.clauses if clause.hex in ("", hex_))
        return [Advancing(side=self.side, units=self.units, hex=hex_, order=c) for c in clauses]

    def after_a_rout(self, board: Board) -> list[Advancing]:
        """For a trial: take every defender off, and give the advances that would follow."""
        hexes = _hexes_of(self.order)
        board.eliminate(_troops_in(board, self.side, hexes), "", "combat")
        return [advancing for hex_ in hexes for advancing in self._advances(hex_)]


class Battle(DiceStep[Board]):
    name = "battle"

    number: int
    pursuit: AfterCombat

    def purpose(self) -> str:
        return f"attack {self.number} on {' '.join(_hexes_of(self.pursuit.order))}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        side, hexes = self.pursuit.side, _hexes_of(self.pursuit.order)
        attackers, defenders = board.surviving(self.pursuit.units), _troops_in(board, side, hexes)
        sum_ = add_up(board, attackers, defenders)
        result, facts = results.read(board.charts.land, sum_, roll)
        starts = list(forces.by_place(attackers))
        fought = BattleFought(side=side, number=self.number, hexes=hexes, starts=starts, **facts)
        board.emit(fought, "8.0")
        board.mark(defenders, Mark.ATTACKED)
        if result.losses:  # 8.4.1: the attacker never has any
            results.inflict_losses(board, defenders, result.losses, "combat")
            board.then(FallBack(units=ids(defenders), hexes=hexes))
        board.then(self.pursuit)
        return True

    def rehearse(self, board: Board) -> None:
        for advancing in self.pursuit.after_a_rout(board):
            advancing.run(board)


def ways_back(board: Board, unit: Unit, vacated: Sequence[str]) -> list[str]:
    """8.7: a hex in an enemy zone is the last resort, and must hold friends (6.3.1, 6.3.2)."""
    side = unit.side
    closed = restrictions.closed_to(board, unit) | restrictions.occupied(board, unit)
    closed = closed.union(vacated, board.neutral_land() if side == WEST else ())  # 8.7.2
    ways = [hex_ for hex_ in board.ground.open_exits(unit.place) if hex_ not in closed]  # 8.7.1
    controlled, friends = zones.enemy_zones(board, side), board.troop_hexes(side)
    return best_ways(ways, controlled.__contains__, lambda h: h in friends or h not in controlled)


class FallBack(Action[Board]):
    """8.4.4: after any loss, the survivors all retreat. They part where their borders differ."""

    name = "fall-back"

    units: tuple[str, ...]
    hexes: tuple[str, ...]

    def run(self, board: Board) -> None:
        for hex_, stack in forces.by_place(board.surviving(self.units)).items():
            for party in parties(stack, lambda unit: tuple(ways_back(board, unit, self.hexes))):
                owner = party[0].side
                board.then(LandRetreat(owner=owner, units=ids(party), hex=hex_, vacated=self.hexes))


class LandRetreat(Withdrawal):
    name, rule = "retreat", "8.7"

    vacated: tuple[str, ...]
    """All the hexes of the combat. Nobody retreats from one into another."""

    def ways(self, board: Board, units: Sequence[Unit]) -> list[str]:
        return ways_back(board, units[0], self.vacated)

    def drawbacks(self, board: Board, hex_: str) -> int:
        is_full = stacking.room(board, self.owner, hex_) < len(board.surviving(self.units))
        return 2 * (hex_ in board.neutral_land()) + is_full

    def go(self, board: Board, units: Sequence[Unit], order: Retreat) -> None:
        board.mark(units, Mark.RETREATED)
        control.go(board, units, (order.hex,), "retreated", self.rule, order)
