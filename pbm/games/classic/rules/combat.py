"""The combat phase: a list of attacks, all declared first, and then each one's roll."""

from collections.abc import Mapping, Sequence

from pbm.engine.event_kinds import OrderLapsed
from pbm.engine.events import Public
from pbm.engine.figures import listing, some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Orders, Roll
from pbm.engine.world import Column
from pbm.games.classic.model.board import Board, Mark, names
from pbm.games.classic.model.orders import PROPOSALS, Advance, Attack, Lose
from pbm.games.classic.rules import duties, results
from pbm.games.classic.rules.fight import Fight
from pbm.games.classic.rules.odds import can_join, touches, work_out
from pbm.games.classic.rules.proposals import PhaseOfPlay
from pbm.wargame import odds


class Fought(Public, stored_as="battle"):
    number: int
    side: str
    hexes: Sequence[str]
    origins: Sequence[str]
    attackers: object
    defenders: object
    attack: object
    defense: object
    shifts: Sequence[tuple[str, int]]
    column: str
    roll: int
    result: str
    source: str


def is_quiet(board: Board) -> bool:
    return any(condition.no_combat for condition in board.conditions)


def chances(board: Board, side: str) -> dict[str, list[Unit]]:
    """Each enemy hex that can be attacked, and by whom."""
    hexes, units = () if is_quiet(board) else sorted(board.enemy_hexes(side)), board.on_map(side)
    able = {hex_: [unit for unit in units if can_join(board, unit, [hex_])] for hex_ in hexes}
    return {hex_: some for hex_, some in able.items() if some}


def defenders_of(board: Board, side: str, hexes: Sequence[str]) -> list[Unit]:
    """Nobody is attacked twice in a phase."""
    return [u for h in hexes for u in board.at(h, board.foe(side)) if Mark.FOUGHT not in u.marks]


class Combat(PhaseOfPlay):
    name = "combat"
    accepts = (Attack, *PROPOSALS)

    def has_business(self, board: Board, side: str) -> bool:
        return bool(chances(board, side))

    def is_waived(self, board: Board, side: str, waivers: Mapping[str, object]) -> bool:
        return False

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        return names(board.at(hex_, side))

    def play(self, board: Board, side: str, orders: Orders) -> None:
        attacks: list[Attack] = []
        for order in of_type(Attack, orders):
            with board.judging(order):
                _check(board, side, order, attacks)
                attacks.append(order)
                if board.advises:
                    _advise(board, side, order)
        if (
            board.rules.combat.compulsory
            and not is_quiet(board)
            and (board.strict and not board.faults)
        ):
            duties.check(board, side, attacks)
        elif board.rules.combat.compulsory and not is_quiet(board) and not board.strict:
            attacks = duties.made_good(board, side, attacks)
        battles = (Battle(side=side, number=n, order=o) for n, o in enumerate(attacks, start=1))
        board.then(*battles, *[EndOfCombat()] * bool(attacks))

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        able = chances(board, side).items()
        return {
            "chances": [
                (
                    hex_,
                    names(units),
                    work_out(board, units, defenders_of(board, side, [hex_])).column.label,
                )
                for hex_, units in able
            ],
            "owed": duties.in_contact(board, side) if board.rules.combat.compulsory else {},
        }


def _check(board: Board, side: str, order: Attack, earlier: Sequence[Attack]) -> None:
    combat, units = board.rules.combat, [board.own(side, name) for name in order.units]

    def refuse(message: str, way_out: str = "leave it out") -> IllegalOrderError:
        return IllegalOrderError(combat.rule, message, way_out)

    if quiet := next((condition for condition in board.conditions if condition.no_combat), None):
        raise IllegalOrderError(quiet.rule, f"there is no combat in {quiet.name}", "write `pass`")
    if order.hexes[1:] and not combat.several_hexes:
        raise refuse("an attack takes on only one hex", "make one for each")
    hexes = [hex_ for attack in (*earlier, order) for hex_ in attack.hexes]
    engaged = [name for attack in (*earlier, order) for name in attack.units]
    for hex_ in order.hexes:
        if hex_ not in board.enemy_hexes(side):
            raise refuse(f"no enemy is in {hex_}", "check the hex")
        if hexes.count(hex_) > 1:
            raise refuse(f"{hex_} is attacked twice", "join the two attacks")
    for unit in units:
        if engaged.count(unit.id) > 1:
            raise refuse(f"{unit.id} attacks twice", "give it one attack")
        if not (board.is_on_map(unit) and can_join(board, unit, order.hexes)):
            how = (
                "neither touches nor can bombard" if board.counter(unit).range else "does not touch"
            )
            raise refuse(f"{unit.id} {how} {listing(order.hexes)}")
    _check_company(board, side, order, units)
    _check_odds(board, side, order, units)
    _check_clauses(board, order)


def _check_company(board: Board, side: str, order: Attack, units: Sequence[Unit]) -> None:
    combat, close = board.rules.combat, [u for u in units if touches(board, u, order.hexes)]
    if order.hexes[1:] and not close:
        message = "guns alone bombard only one hex"
        raise IllegalOrderError(combat.rule, message, "make one attack for each")
    for unit in close if combat.stacks_fight_as_one else ():
        if apart := [u.id for u in board.at(unit.place, side) if u.id not in order.units]:
            message = f"the stack in {unit.place} fights as one"
            raise IllegalOrderError(combat.rule, message, f"add {listing(apart)}")


def _check_odds(board: Board, side: str, order: Attack, units: Sequence[Unit]) -> None:
    combat, labels = board.rules.combat, [column.label for column in board.setting.table.columns]
    if order.odds and not combat.lower_odds:
        raise IllegalOrderError(combat.rule, "the odds cannot be lowered", "leave out `at`")
    if order.odds and not _named_column(board, order):
        message = f"the table has no column {order.odds}"
        raise IllegalOrderError(combat.rule, message, f"name {some_of(labels)}")
    column = work_out(board, units, defenders_of(board, side, order.hexes)).column
    if order.odds and _column_for(board, order, column) != _named_column(board, order):
        raise IllegalOrderError(combat.rule, f"the odds are only {column.label}", "leave out `at`")


def _check_clauses(board: Board, order: Attack) -> None:
    for clause in (c for c in order.clauses if isinstance(c, Advance | Lose)):
        with board.judging(clause):
            if strays := [name for name in clause.units if name not in order.units]:
                raise IllegalOrderError("", f"{strays[0]} is not in this attack", "leave it out")
            if isinstance(clause, Advance) and clause.hex not in order.hexes:
                message = f"{clause.hex} is not attacked here"
                raise IllegalOrderError(board.rules.advance.rule, message, f"name {order.hexes[0]}")


def _named_column(board: Board, order: Attack) -> Column | None:
    wanted, columns = order.odds.replace("-", ":"), board.setting.table.columns
    return next((column for column in columns if column.label.replace("-", ":") == wanted), None)


def _column_for(board: Board, order: Attack, earned: Column) -> Column:
    named, columns = _named_column(board, order), list(board.setting.table.columns)
    is_lower = named and earned in columns and columns.index(named) < columns.index(earned)
    return named if named and is_lower else earned


def _advise(board: Board, side: str, order: Attack) -> None:
    found = work_out(board, [*map(board.unit, order.units)], defenders_of(board, side, order.hexes))
    column, sums = _column_for(board, order, found.column), found.strengths
    shifted = "".join(f", {by:+} for {cause}" for cause, by in found.shifts)
    lines = odds.working(sums.attackers, sums.defenders) + shifted, odds.outcomes(column.cells)
    board.note(order, "\n".join([f"attack on {listing(order.hexes)} at {column.label}", *lines]))


class Battle(DiceStep[Board]):
    """Each uses a roll, even if earlier battles leave nobody to fight it."""

    name = "battle"
    side: str
    number: int
    order: Attack

    def purpose(self) -> str:
        return f"attack {self.number} on {' '.join(self.order.hexes)}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        defenders = defenders_of(board, self.side, self.order.hexes)
        hexes = sorted({unit.place for unit in defenders})
        alive = filter(board.is_on_map, map(board.unit, self.order.units))
        attackers = [unit for unit in alive if hexes and can_join(board, unit, hexes)]
        if not attackers:
            why = "earlier battles have parted the two sides"
            board.emit(OrderLapsed(audience=None, side=self.side, order=self.order.text(), why=why))
            return False
        found = work_out(board, attackers, defenders)
        result, facts = odds.read_result(_column_for(board, self.order, found.column), roll)
        told = {"number": self.number, "side": self.side, "hexes": hexes, "shifts": found.shifts}
        origins = sorted({unit.place for unit in attackers})
        facts |= {**told, "origins": origins, **found.strengths.facts()}
        board.emit(Fought(**facts), board.rules.table.rule)  # type: ignore[arg-type]
        board.mark(defenders, Mark.FOUGHT)
        close = (unit for unit in attackers if touches(board, unit, hexes))
        fight = Fight(
            side=self.side,
            order=self.order,
            result=result,
            attackers={unit.id: unit.place for unit in close},
            defenders={unit.id: unit.place for unit in defenders},
        )
        results.apply(board, fight)
        return True


class EndOfCombat(Action[Board]):
    name = "end-of-combat"

    def run(self, board: Board) -> None:
        board.unmark(Mark.FOUGHT, Mark.DISPLACED)
