"""Combat A to R: judges the `fire` and `bombard` orders of one letter."""

from collections.abc import Sequence

from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Orders
from pbm.games.red_star import airstrikes, alerts, plans, weapons
from pbm.games.red_star.board import Board, Piece, foe, ids
from pbm.games.red_star.charts import TOO_WEAK
from pbm.games.red_star.fire import Gunnery
from pbm.games.red_star.orders import Bombard, Fire
from pbm.games.red_star.plans import Attack, Segment
from pbm.wargame.odds import Term, chances, total, written_out


class AttackList:
    """With a `mover`, it is fire at a unit that is leaving a zone of control."""

    def __init__(self, board: Board, side: str, orders: Orders, mover: Piece | None = None) -> None:
        self._board, self._side, self._mover = board, side, mover
        self._gunnery = Gunnery(board, side)
        self.attacks: dict[Segment, list[Attack]] = {"fire": [], "bombard": []}
        for order in orders:
            with board.judging(order):
                if isinstance(order, Fire):
                    self.attacks["fire"].append(self._fire(order))
                elif isinstance(order, Bombard):
                    self.attacks["bombard"].append(self._bombard(order))

    @property
    def firers(self) -> set[str]:
        return {code for listed in self.attacks.values() for a in listed for code in a.units}

    def file(self, board: Board) -> None:
        for segment, attacks in self.attacks.items():
            plans.attacks(board, self._side, segment).write(attacks)

    def _fire(self, order: Fire) -> Attack:
        targets = self._targets(order.hex, order.targets)
        hex_, stack = targets[0].place, self._stack(targets[0].place)
        if hex_ in self._board.ground.covering and len(targets) < len(stack):
            message = f"the units in {hex_} are in cover, and must be attacked together"
            raise IllegalOrderError("Combat R", message, f"write `fire {hex_}`")
        attacked = {name for attack in self.attacks["fire"] for name in attack.targets}
        if again := sorted(attacked.intersection(ids(targets))):
            message = f"{again[0]} is already attacked in this segment"
            raise IllegalOrderError("Combat A", message, "put all its attackers in one order")
        firers = self._firers(order, hex_)
        for firer in firers:
            if firer.counter.is_missile and not weapons.is_hard(targets):
                message = f"{firer.code} has missiles, which fire only at hard targets"
                raise IllegalOrderError("Weapons F", message, "leave it out")
        attack = self._attack(order, hex_, ids(targets), firers)
        self._tell_odds(order, attack, firers, [targets])
        return attack

    def _bombard(self, order: Bombard) -> Attack:
        board, named = self._board, (order.target,) if order.target else ()
        hex_ = self._targets(order.hex, named)[0].place
        if any(attack.hex == hex_ for attack in self.attacks["bombard"]):
            message = f"{hex_} is already under HE fire in this phase"
            raise IllegalOrderError("Combat A", message, "put all its attackers in one order")
        firers = self._firers(order, hex_)
        if order.strikes:
            self._check_strikes(hex_, order.strikes)
        elif not firers:
            raise IllegalOrderError("Combat", "nothing attacks", "add `with` or `strikes`")
        attack = self._attack(order, hex_, named, firers).model_copy(
            update={"strikes": order.strikes, "combined": bool(order.how)}
        )
        parts = [part for piece in self._stack(hex_) for part in weapons.as_parts(board, piece)]
        self._tell_odds(order, attack, firers, [parts] if order.how else [[p] for p in parts])
        return attack

    def _check_strikes(self, hex_: str, strikes: int) -> None:
        if self._mover and self._board.predates(2):
            message = "air strikes are made only in a fire phase"
            raise IllegalOrderError("Airstrikes B", message, "leave them out")
        earlier = sum(attack.strikes for attack in self.attacks["bombard"])
        airstrikes.check_supply(self._board, self._side, earlier + strikes)
        airstrikes.check_target(self._board, self._gunnery, hex_)

    def _stack(self, hex_: str) -> list[Piece]:
        """Zones E: in the Movement Phase only the moving unit can be attacked."""
        stack = self._board.at(hex_, foe(self._side))
        return [piece for piece in stack if not self._mover or piece.id == self._mover.id]

    def _targets(self, hex_: str, names: Sequence[str]) -> list[Piece]:
        if not (hex_ or names):
            raise IllegalOrderError("Combat", "the attack has no target", "name a hex or a unit")
        targets = [self._target(name) for name in dict.fromkeys(names)] or self._stack(hex_)
        if self._mover and ids(targets) != [self._mover.id]:
            message = f"only {self._mover.id} is moving"
            raise IllegalOrderError("Zones E", message, "fire at it, or pass")
        if not targets:
            raise IllegalOrderError("Combat", f"no enemy unit is in {hex_}", "see the report")
        if len({target.place for target in targets}) > 1:
            message = "one attack cannot strike two hexes"
            raise IllegalOrderError("Combat B", message, "write an order for each")
        if hex_ not in ("", targets[0].place):
            message = f"{targets[0].id} is in {targets[0].place}, and not in {hex_}"
            raise IllegalOrderError("Combat", message, "name either the unit or the hex")
        return targets

    def _target(self, name: str) -> Piece:
        board, enemy = self._board, foe(self._side)
        for piece in board.on_map(enemy):
            if name in (piece.id, piece.code):
                if piece.counter.is_helicopter:
                    message = f"{name} is a helicopter, which only air defense can hit"
                    raise IllegalOrderError("Helicopters G", message, "leave it out")
                return piece
        message = f"{name} is not an enemy unit that you can see on the map"
        raise IllegalOrderError("Combat", message, "name it as your report does, or name its hex")

    def _firers(self, order: Fire | Bombard, hex_: str) -> list[Piece]:
        firers, busy = [self._board.own(self._side, name) for name in order.units], self.firers
        for firer in firers:
            if firer.code in busy:
                message = f"{firer.code} is named twice, and can make only one attack"
                raise IllegalOrderError("Combat B", message, "leave it out of one")
            busy.add(firer.code)
            if firer.counter.weapon and (firer.counter.weapon == "HE") != (
                order.order == "bombard"
            ):
                message = f"{firer.code} has {firer.counter.weapon} weapons"
                way_out = "HE units `bombard`, and the others `fire`"
                raise IllegalOrderError("Sequence", message, way_out)
            self._gunnery.check(firer, hex_)
        return firers

    def _attack(
        self, order: Fire | Bombard, hex_: str, targets: Sequence[str], firers: Sequence[Piece]
    ) -> Attack:
        tripled = weapons.tripled(order.clauses, firers)
        alerts.tell_of_attack(self._board, order, firers, tripled)
        return Attack(
            hex=hex_,
            targets=tuple(targets),
            units=tuple(firer.code for firer in firers),
            tripled=tripled,
            at_mover=self._mover is not None,
        )

    def _tell_odds(
        self,
        order: Fire | Bombard,
        attack: Attack,
        firers: Sequence[Piece],
        groups: Sequence[Sequence[Piece]],
    ) -> None:
        board, told = self._board, dict[str, list[str]]()
        if any(not target.code for group in groups for target in group):
            board.note(order, f"the odds are unknown: a counter in {attack.hex} is face down")
            return
        terms = weapons.volley(board, firers, groups[0], attack.tripled)
        terms += [Term("air strike", airstrikes.STRENGTH)] * attack.strikes
        details, prospects = [f"sum: {written_out(terms)}"], dict[str, None]()
        for group in groups:
            defense = [weapons.defense(board, target) for target in group]
            column = board.charts.column(total(terms), total(defense))
            odds = f"{figure(total(terms))} to {figure(total(defense))} is {column.label}"
            told.setdefault(odds, []).extend(ids(group))
            details.append(f"against {written_out(defense)}")
            prospects[f"chances at {column.label}: {chances(column.cells)}"] = None
        sums = (f"against {listing(dict.fromkeys(names))}, {odds}" for odds, names in told.items())
        board.note(
            order, "\n".join(["; ".join(sums), ", ".join(dict.fromkeys(details)), *prospects])
        )
        if all(text.endswith(TOO_WEAK) for text in told):
            board.warn(order, "Combat", "the attack is too weak to have any effect", "add to it")
