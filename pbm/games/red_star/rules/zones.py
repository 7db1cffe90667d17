"""Zones of Control, and Combat W: fire at a unit that is about to leave a controlled hex."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from pbm.engine.orders import Order, Standing, of_type
from pbm.engine.steps import Choice, Orders
from pbm.games.red_star.model.board import Board, Piece
from pbm.games.red_star.model.events import HeldFire
from pbm.games.red_star.model.orders import Bombard, Fire, StandingFire, Triple
from pbm.games.red_star.rules import alerts
from pbm.games.red_star.rules.combat import fire
from pbm.games.red_star.rules.combat.attacks import AttackList, Volleys
from pbm.games.red_star.rules.combat.fire import Gunnery
from pbm.wargame.odds import total
from pbm.wargame.zones import covered


def controlled_by(board: Board, side: str) -> set[str]:
    """Helicopters have a zone too (errata). No zone reaches into woods or a town (Zones C)."""
    holders = {piece.place for piece in board.on_map(side) if not piece.is_crippled}
    return (holders | covered(holders, board.map.neighbours.__getitem__)) - board.ground.covering


DOCTRINE = StandingFire(target="any", least="3-1", most="7-1")
ALL_OUT = StandingFire(target="any")
LAST_RESORTS = StandingFire(target="any", strikes=1), StandingFire(target="any", how="triple")
"""Airstrikes B and Combat C hold here too (Zones A). The doctrine spends neither."""
WAIVER = "fire"
"""The topic of `standing no fire`."""


def _in_force(filed: Mapping[str, Standing]) -> list[StandingFire]:
    """The waiver overrides only the orders that were filed before it."""
    start = list(filed).index(WAIVER) if WAIVER in filed else 0
    return of_type(StandingFire, list(filed.values())[start:])


def warn_if_outranked(board: Board, filed: Mapping[str, Standing], order: Standing) -> None:
    """An order that replaces another keeps its place, and so is not the last word."""
    topic, in_force = order.topic(), [each.topic() for each in _in_force(filed)]
    if topic not in filed:
        return
    if topic == WAIVER and in_force:
        message = "the fire orders that you filed since you first waived it still stand"
        board.warn(order, StandingFire.rule, message, f"write `standing cancel {in_force[0]}`")
    elif isinstance(order, StandingFire) and topic not in in_force:
        message = "this replaces an order that `standing no fire` overrides"
        board.warn(order, StandingFire.rule, message, f"write `standing cancel {WAIVER}`")


def advise_on(board: Board, side: str, order: StandingFire) -> None:
    if order.how:
        board.alert(order, alerts.TRIPLING.rule, "you lose each unit that this order triples")
    if order.strikes and not fire.strikes_left(board, side):
        board.warn(order, "Airstrikes B", "you have no air strikes", "leave `strikes` out")
    for name in order.units:
        if recruit := board.recruits.get(name):
            is_no_target = recruit.counter.is_missile and order.target == "soft"  # Weapons F
            if is_no_target or not recruit.counter.weapon:
                message = f"{name} can never fire under this order"
                board.warn(order, order.rule, message, "leave it out")


class OpportunityFire(Choice[Board]):
    """LG, MX and AP units fire first. HE units fire only if the unit is still coming."""

    name = "opportunity"
    rule = "Zones E"
    accepts = (Fire, Bombard)
    private = True
    unit: str
    assault: bool
    """It is entering the hex of a close assault."""

    def answers(self, board: Board) -> Iterator[Orders]:
        if not (self._firers(board) or self._strikes(board)) and self.may_be_forced(board):
            return
        usual = [self._under(board, order) for order in (DOCTRINE, ALL_OUT)]
        costly = [self._under(board, order) for order in LAST_RESORTS if not board.predates(2)]
        answers: list[Orders] = []
        for answer in (*usual, *costly, []):
            if answer not in answers:
                answers.append(answer)
        yield from answers

    def may_be_forced(self, board: Board) -> bool:
        """Whether a question comes must not show what is in range, has fired, or is empty."""
        return not board.is_hidden

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        assert isinstance(order, Fire | Bombard)
        if order.clauses:
            return fire.tripling(board, side, order.units, hex_)
        if isinstance(order, Fire) and order.targets:
            return [self.unit] if board.piece(self.unit).place == hex_ else []
        here = (firer for firer in self._firers(board) if firer.place == hex_)
        return [f.code for f in here if f.counter.is_he == isinstance(order, Bombard)]

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        if WAIVER not in orders and not of_type(StandingFire, orders.values()):
            return None
        fitting = (order for order in _in_force(orders) if self._is_meant(board, order.target))
        return next(filter(None, (self._under(board, order) for order in fitting)), [])

    def carry_out(self, board: Board, answer: Orders) -> None:
        with board.dry_run() as trial:
            attacks = AttackList(trial, self.owner, answer, board.piece(self.unit))
        attacks.file(board)
        if not answer:
            board.emit(HeldFire(audience=self.owner, best=self._best_odds(board)), self.rule)
        # Both steps come whatever the answer, since everyone can see the steps.
        board.then(*(Volleys(side=self.owner, segment=segment) for segment in attacks.attacks))

    def question(self, board: Board) -> Mapping[str, object]:
        mover, firers = board.piece(self.unit), self._firers(board)
        terms = fire.volley(board, firers, [mover])
        guns = [(f.code, f.counter.weapon, t.strength) for f, t in zip(firers, terms, strict=True)]
        return {
            "unit": self.unit,
            "hex": mover.place,
            "assault": self.assault,
            "defense": fire.defense(board, mover).strength if mover.code else None,
            "firers": guns,
            **({"strikes": strikes} if (strikes := self._strikes(board)) else {}),
        }

    def _strikes(self, board: Board) -> int:
        """Airstrikes E never bars them, since no zone of control reaches into cover."""
        return 0 if board.predates(2) else fire.strikes_left(board, self.owner)

    def _firers(self, board: Board) -> list[Piece]:
        mover = board.piece(self.unit)
        able = Gunnery(board, self.owner).firers(mover.place)
        return [firer for firer in able if mover.counter.is_hard or not firer.counter.is_missile]

    def _best_odds(self, board: Board) -> str:
        """Those of the better of the two attacks, with every unit that can fire; empty if none."""
        mover, odds = board.piece(self.unit), []
        for is_he, target in ((False, mover), (True, fire.as_parts(board, mover)[0])):
            if firers := [f for f in self._firers(board) if f.counter.is_he == is_he]:
                attack = total(fire.volley(board, firers, [target]))
                odds.append(attack / fire.defense(board, target).strength)
        return board.charts.results.column(max(odds)).label if odds and mover.code else ""

    def _is_meant(self, board: Board, target: str) -> bool:
        mover = board.piece(self.unit)
        kinds = {
            "infantry": mover.counter.is_infantry,
            "tanks": mover.counter.kind == "tank",
            "hard": mover.counter.is_hard and bool(mover.code),
            "soft": not mover.counter.is_hard,
            "assault": self.assault,
        }
        return kinds.get(target, True)

    def _under(self, board: Board, order: StandingFire) -> list[Order]:
        mover = board.piece(self.unit)
        firers = [piece for piece in self._firers(board) if board.covers(order.units, piece)]
        guns = [firer for firer in firers if not firer.counter.is_he]
        shells = [firer for firer in firers if firer.counter.is_he]
        strikes = min(order.strikes, self._strikes(board))
        orders: list[Order] = []
        if shot := _enough(board, guns, mover, order):
            orders.append(Fire(targets=(self.unit,), units=shot.units, clauses=shot.clauses))
        if shelling := _enough(board, shells, fire.as_parts(board, mover)[0], order, strikes):
            orders.append(Bombard(target=self.unit, **shelling._asdict()))
        return orders


class _Battery(NamedTuple):
    units: tuple[str, ...]
    strikes: int
    clauses: tuple[Triple, ...]


def _enough(
    board: Board, firers: Sequence[Piece], target: Piece, order: StandingFire, strikes: int = 0
) -> _Battery | None:
    """The strongest and then strikes, up to the odds wanted. They triple only for the least."""
    least, most = (odds * fire.defense(board, target).strength for odds in order.odds)
    strength = {firer.code: total(fire.volley(board, [firer], [target])) for firer in firers}
    chosen, called, tripled, attack = list[Piece](), 0, list[str](), Fraction()
    for firer in sorted(firers, key=lambda firer: (-strength[firer.code], firer.code)):
        if attack < most:
            chosen.append(firer)
            attack += strength[firer.code]
    while attack < most and called < strikes:
        called += 1
        attack += fire.STRIKE_STRENGTH
    for firer in filter(fire.can_triple, chosen if order.how else ()):
        if attack < least:
            tripled.append(firer.code)
            attack += 2 * strength[firer.code]
    clauses = (Triple(units=tuple(tripled)),) if tripled else ()
    return _Battery(tuple(p.code for p in chosen), called, clauses) if attack >= least else None
