"""Combat A to R: judges a letter's `fire` and `bombard` orders, and resolves them in its order."""

from collections.abc import Sequence

from pbm.engine.figures import figure, listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action, Orders
from pbm.games.red_star.model.board import EXPENDED, Board, Mark, Piece, foe, ids
from pbm.games.red_star.model.charts import TOO_WEAK
from pbm.games.red_star.model.events import SegmentBegun
from pbm.games.red_star.model.orders import Attack, Bombard, Fire, Segment
from pbm.games.red_star.rules import alerts, spotting, stacking
from pbm.games.red_star.rules.combat import fire, results
from pbm.games.red_star.rules.combat.fire import Gunnery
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
            board.attack_agenda(self._side, segment).write(attacks)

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
            if firer.counter.is_missile and not fire.is_hard(targets):
                message = f"{firer.code} has missiles, which fire only at hard targets"
                raise IllegalOrderError("Weapons F", message, "leave it out")
        attack = self._attack(order, hex_, tuple(ids(targets)), firers)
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
        attack = self._attack(order, hex_, named, firers)
        attack = attack.model_copy(update={"strikes": order.strikes, "combined": bool(order.how)})
        parts = [part for piece in self._stack(hex_) for part in fire.as_parts(board, piece)]
        self._tell_odds(order, attack, firers, [parts] if order.how else [[p] for p in parts])
        return attack

    def _check_strikes(self, hex_: str, strikes: int) -> None:
        if self._mover and self._board.predates(2):
            message = "air strikes are made only in a fire phase"
            raise IllegalOrderError("Airstrikes B", message, "leave them out")
        strikes += sum(attack.strikes for attack in self.attacks["bombard"])
        if strikes > (left := fire.strikes_left(self._board, self._side)):
            message = f"that makes {strikes} air strikes, and you have {left}"
            raise IllegalOrderError("Airstrikes B", message, "ask for fewer")
        if not self._gunnery.can_strike(hex_):
            message = f"{hex_} is covering terrain, and is not spotted by a unit of yours"
            raise IllegalOrderError("Airstrikes E", message, "strike elsewhere")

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
            if firer.counter.weapon and firer.counter.is_he != isinstance(order, Bombard):
                message = f"{firer.code} has {firer.counter.weapon} weapons"
                way_out = "HE units `bombard`, and the others `fire`"
                raise IllegalOrderError("Sequence", message, way_out)
            self._gunnery.check(firer, hex_)
        return firers

    def _attack(
        self, order: Fire | Bombard, hex_: str, targets: tuple[str, ...], firers: Sequence[Piece]
    ) -> Attack:
        tripled = fire.tripled(order.clauses, firers)
        alerts.tell_of_attack(self._board, order, firers, tripled)
        codes, at_mover = tuple(firer.code for firer in firers), self._mover is not None
        return Attack(hex=hex_, targets=targets, units=codes, tripled=tripled, at_mover=at_mover)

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
        terms = fire.volley(board, firers, groups[0], attack.tripled)
        terms += [Term("air strike", fire.STRIKE_STRENGTH)] * attack.strikes
        details, prospects = [f"sum: {written_out(terms)}"], dict[str, None]()
        for group in groups:
            defense = [fire.defense(board, target) for target in group]
            column = board.charts.column(total(terms), total(defense))
            odds = f"{figure(total(terms))} to {figure(total(defense))} is {column.label}"
            told.setdefault(odds, []).extend(ids(group))
            details.append(f"against {written_out(defense)}")
            prospects[f"chances at {column.label}: {chances(column.cells)}"] = None
        sums = (f"against {listing(dict.fromkeys(names))}, {odds}" for odds, names in told.items())
        working = ", ".join(dict.fromkeys(details))
        board.note(order, "\n".join(["; ".join(sums), working, *prospects]))
        if all(text.endswith(TOO_WEAK) for text in told):
            board.warn(order, "Combat", "the attack is too weak to have any effect", "add to it")


class FireSegment(Action[Board]):
    """The attacks are all stated before any is resolved."""

    name = "fire-segment"
    side: str
    segment: Segment

    def run(self, board: Board) -> None:
        agenda = board.attack_agenda(self.side, self.segment)
        board.unmark(board.troops(foe(self.side)), Mark.GUEST)
        attacks = agenda.rest()
        if self.segment == "bombard":
            agenda.write(attacks := _allocate(board, self.side, attacks))
        if not attacks:
            return
        hexes = [attack.hex for attack in attacks]
        board.emit(SegmentBegun(side=self.side, segment=self.segment, hexes=hexes), "Sequence")
        for hex_ in hexes if self.segment == "bombard" else ():
            _break_down(board, board.at(hex_, foe(self.side)))
        board.then(Volleys(side=self.side, segment=self.segment))


def _allocate(board: Board, side: str, attacks: Sequence[Attack]) -> list[Attack]:
    """An order that names a unit follows it. Those that then meet in a hex combine (Combat A)."""
    by_hex: dict[str, Attack] = {}
    for written in attacks:
        quarry = board.find(written.targets[0]) if written.targets else None
        attack = written.model_copy(update={"hex": quarry.place}) if quarry else written
        if not _can_be_made(board, side, attack, board.at(attack.hex, foe(side)), "bombard"):
            continue
        if earlier := by_hex.get(attack.hex):
            added = "units", "tripled", "strikes"
            sums = {name: getattr(earlier, name) + getattr(attack, name) for name in added}
            attack = earlier.model_copy(update=sums)
        by_hex[attack.hex] = attack
    return list(by_hex.values())


def _break_down(board: Board, pieces: Sequence[Piece]) -> None:
    for piece in pieces:
        if piece.counter.points > 1:
            stacking.break_down(board, piece, "Combat R")


class Volleys(Action[Board]):
    """Runs again after each attack, until none is left."""

    name = "volleys"
    side: str
    segment: Segment

    def run(self, board: Board) -> None:
        agenda = board.attack_agenda(self.side, self.segment)
        while attack := agenda.take():
            targets = self._targets(board, attack)
            is_moot = attack.at_mover and not targets
            if not is_moot and _can_be_made(board, self.side, attack, targets, self.segment):
                self._open_fire(board, attack)
                board.then(self)
                return

    def _targets(self, board: Board, attack: Attack) -> list[Piece]:
        stack = board.at(attack.hex, foe(self.side))
        if attack.at_mover:
            return [piece for piece in stack if Mark.LEAVING in piece.marks]
        hosts = [piece for piece in stack if Mark.GUEST not in piece.marks]
        return [p for p in hosts if self.segment == "bombard" or p.id in attack.targets]

    def _open_fire(self, board: Board, attack: Attack) -> None:
        side = self.side
        firers, strikes = _still_able(board, side, attack)
        if self.segment == "bombard":
            _break_down(board, self._targets(board, attack))  # Weapons E
            if attack.at_mover and stacking.room(board, attack.hex, foe(side)) < 0:
                board.mark(self._targets(board, attack), Mark.BURST)
        spotting.turn_up(board, self._targets(board, attack))
        targets = self._targets(board, attack)
        if targets and not fire.is_hard(targets):
            firers = _less_missiles(board, firers, attack.hex)
        board.mark(firers, Mark.FIRED)
        spotting.give_away(board, side, firers)
        spotting.look(board, keeping=ids(targets))
        air = fire.expend_strikes(board, side, strikes)
        if targets and (firers or air):
            terms = [*fire.volley(board, firers, targets, attack.tripled), *air]
            defense = [fire.defense(board, target) for target in targets]
            is_whole = self.segment == "fire" or attack.combined
            groups = [defense] if is_whole else [[term] for term in defense]  # Combat R2
            how = "opportunity" if attack.at_mover else self.segment
            results.declare(board, side, how, terms, groups, self._guests(board, attack))
            board.mark(targets if attack.at_mover else (), Mark.LEAVING, "missed")
        _expend(board, firers, attack.tripled)
        spotting.then_look(board)

    def _guests(self, board: Board, attack: Attack) -> list[Piece]:
        """Results: units that have retreated into the hex share the first roll against it."""
        stack = () if attack.at_mover else board.at(attack.hex, foe(self.side))
        return [piece for piece in stack if piece.marks.get(Mark.GUEST) is True]


def _less_missiles(board: Board, firers: Sequence[Piece], hex_: str) -> list[Piece]:
    """Weapons F: a target that was face down may have turned out to be soft."""
    for firer in firers:
        if firer.counter.is_missile:
            why = "missiles fire only at hard targets"
            board.lapse(firer.side, "Weapons F", f"fire {hex_} with {firer.code}", why)
    return [firer for firer in firers if not firer.counter.is_missile]


def _still_able(board: Board, side: str, attack: Attack) -> tuple[list[Piece], int]:
    """Combat P: the hex must be spotted at the instant of the attack."""
    gunnery, pieces = Gunnery(board, side), filter(None, map(board.find, attack.units))
    firers = [piece for piece in pieces if not gunnery.objection(piece, attack.hex)]
    return firers, attack.strikes if gunnery.can_strike(attack.hex) else 0


def _can_be_made(
    board: Board, side: str, attack: Attack, targets: Sequence[Piece], segment: Segment
) -> bool:
    """If it cannot, it lapses, and its units have not fired."""
    if targets and any(_still_able(board, side, attack)):
        return True
    why = "none of its units can fire there now" if targets else "its target is not there"
    board.lapse(side, "Combat", f"{segment} {attack.hex}", why)
    return False


def _expend(board: Board, firers: Sequence[Piece], tripled: Sequence[str]) -> None:
    """Weapons F and G, and Helicopters A. Scenario Six keeps its OTOWs for resupply."""
    once = [firer for firer in firers if firer.counter.fires_once]
    emptied = [f for f in once if board.scenario.resupply and f.counter.is_missile]
    board.mark(emptied, Mark.EMPTY)
    board.remove([f for f in once if f not in emptied], EXPENDED, "Weapons F", "one-shot")
    spent = [firer for firer in firers if firer.code in tripled and firer not in once]
    board.remove(spent, EXPENDED, "Weapons G", "tripled")
