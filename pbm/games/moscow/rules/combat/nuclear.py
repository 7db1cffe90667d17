"""12.0 Nuclear combat, an optional rule."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.letter import IllegalOrderError
from pbm.engine.position import Unit
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.engine.world import Cell
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Counter, Mark
from pbm.games.moscow.model.events import AttackLapsed, Escalated, Nuked
from pbm.games.moscow.model.orders import Advance, Attack, Nuke
from pbm.games.moscow.rules import camouflage, victory
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import battle, results, retreat, untried
from pbm.games.moscow.rules.supply import Supply
from pbm.wargame.odds import outcomes

OPTION = "nuclear"
POINTS_FOR_THE_GAME = {"Soviet": 303, "US": 472, "Chinese": 10}

_SOVIET_DIVISIONS = {("I", False): 2, ("II", True): 2, ("II", False): 1, ("III", True): 1}
"""By Readiness Class, and whether at wartime strength."""
_US_BOMBERS = {82: 3, 55: 2, 27: 1}
"""By ground attack strength."""
_HEAVY_FIGHTER_BOMBER = 21
_OTHERS = {
    "SU": {"bomber": 1, "army HQ": 2},
    "US": {"corps HQ": 2, "army HQ": 2},
    "UK": {"corps HQ": 1, "bomber": 1},
    "FR": {"corps HQ": 1, "army HQ": 1, "bomber": 1},
    "PRC": {"bomber": 1},
}
_OUTSIDE_NATO = ("IR", "SK")

ARMAGEDDON = 1  # 12.31

STRIKES = "nuclear-strikes"
"""The track that lists the nuclear attacks whose roll for Armageddon is still to come."""


def points_of(board: Board, unit: Unit) -> int:
    counter = board.counter(unit)
    if Mark.REBEL in unit.marks:
        return 0
    if counter.nation == "SU" and counter.readiness:
        return _SOVIET_DIVISIONS.get((counter.readiness, counter.is_mobilized), 0)
    if counter.nation == "US" and counter.kind == "bomber":
        return _US_BOMBERS.get(counter.attack, 0)
    if counter.nation == "US" and counter.is_land and not counter.is_hq:
        return 3
    if counter.kind == "fighter-bomber" and _is_nato(board, counter):
        return int(counter.attack >= _HEAVY_FIGHTER_BOMBER)
    return _OTHERS.get(counter.nation, {}).get(counter.kind, 0)


def _is_nato(board: Board, counter: Counter) -> bool:
    is_allied = counter.nation == "US" or board.scenario.nations[counter.nation].alliance == "US"
    return is_allied and counter.nation not in _OUTSIDE_NATO


def points_left(board: Board, side: str) -> int:
    at_the_start = POINTS_FOR_THE_GAME[board.alliance(side)]
    return int(board.track(f"warheads:{side}", at_the_start))


def is_armed(board: Board, unit: Unit) -> bool:
    return OPTION in board.options and 0 < points_of(board, unit) <= points_left(board, unit.side)


def check_option(board: Board) -> None:
    if not board.charts.nuclear and board.scenario.quotas:
        raise IllegalOrderError("12.32", "there are no nuclear attacks in 1998", "use `attack`")
    if OPTION not in board.options:
        message = "this game is played without nuclear combat"
        raise IllegalOrderError("12.0", message, "use `attack`")


def striker(board: Board, side: str, name: str, hex_: str, supply: Supply) -> Unit:
    """A unit that can make a nuclear attack on the hex, from where an attack would be made."""
    unit = board.in_play(side, name, "12.0")
    if not points_of(board, unit):
        raise IllegalOrderError("12.5", f"{name} has no Nuclear Points to use", "leave it out")
    if board.is_dropping(unit):
        message = f"{name} is dropping, and a land unit makes nuclear attacks from the ground"
        raise IllegalOrderError("12.0", message, "use `attack`, or `abort` it")
    battle.check_in_position(board, unit, hex_)
    if not supply.reaches(unit):
        raise IllegalOrderError("12.13", f"{name} is out of supply", "leave it out")
    if board.nation(unit) == "SU":
        _check_release(board, unit, supply)
    return unit


def _check_release(board: Board, unit: Unit, supply: Supply) -> None:
    """10.12, 12.11, 12.13. A bomber is where it attacks."""
    here = board.mission(unit) or unit.place
    near = (other for hex_ in (here, *board.map.neighbours[here]) for other in board.land_at(hex_))
    hqs = [other for other in near if board.counter(other).is_hq and board.nation(other) == "SU"]
    if not hqs:
        message = f"{unit.id} is neither with nor next to a Soviet HQ"
        if board.mission(unit):
            message = f"no Soviet HQ is next to {here}, the target of {unit.id}"
        raise IllegalOrderError("12.11", message, "leave it out")
    if not any(map(supply.reaches, hqs)):
        message = f"{hqs[0].id}, the HQ that {unit.id} needs, is out of supply"
        raise IllegalOrderError("12.13", message, f"leave {unit.id} out")


def check_stock(board: Board, side: str, wanted: int) -> None:
    if wanted > (left := points_left(board, side)):
        message = f"this makes {wanted} Nuclear Points, and you have {left} left for the game"
        raise IllegalOrderError("12.5", message, "use fewer units")


def check_advance(clause: Advance, target: str) -> None:
    if clause.results:
        message = "a nuclear attack allows an advance only when it empties the hex"
        raise IllegalOrderError("12.14", message, "leave out `on` and its results")
    if clause.hex != target:
        message = "after a nuclear attack no unit advances beyond the target"
        raise IllegalOrderError("12.14", message, f"advance to {target}")


def advise(board: Board, attack: Nuke, points: int) -> None:
    column, cells = column_for(board, points, attack.hex)
    if column:
        board.note(attack, f"{points} Nuclear Points use column {column}; {outcomes(cells)}")
    else:
        message = f"the terrain of {attack.hex} shifts this attack off the table: it can do no harm"
        board.warn(attack, "12.12", message, "add units, or drop it")
    if (wasted := points - max(board.charts.nuclear)) > 0:
        message = f"{wasted} of these {points} Nuclear Points are beyond the table, and wasted"
        board.warn(attack, "12.4", message)
    board.warn(attack, "12.31", "one time in six this ends the game, and you lose")


def column_for(board: Board, points: int, hex_: str) -> tuple[int, Sequence[Cell]]:
    """12.12. Points beyond the table are wasted, and a shift off its left edge has no effect."""
    table = board.charts.nuclear
    column = max(min(points, max(table)) - board.ground.terrain(hex_).nuclear, 0)
    return column, table.get(column) or [Cell(value="none", source="derived", case="12.12")] * 6


class NuclearAttack(DiceStep[Board]):
    name = "nuclear-attack"
    side: str
    number: int
    attack: Nuke

    def purpose(self) -> str:
        return f"nuclear attack {self.number} on {self.attack.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        hex_ = self.attack.hex
        about: dict[str, Json] = {"number": self.number, "hex": hex_, "roll": roll.number}
        try:
            attackers, defenders = self._muster(board)
        except IllegalOrderError as error:
            board.emit(AttackLapsed(**about, why=error.message), error.rule)
            return False
        used = [(unit.id, points_of(board, unit)) for unit in attackers]
        total = sum(points for _, points in used)
        column, cells = column_for(board, total, hex_)
        cell, strikes = cells[roll.die - 1], board.track(STRIKES, [])
        changes = [
            events.track(f"warheads:{self.side}", points_left(board, self.side) - total),
            events.track(STRIKES, [*strikes, self.number]),
        ]
        nuked = Nuked(**about, attackers=used, column=column, result=cell.value, source=cell.source)
        board.emit(nuked, "12.0", changes)
        self._apply(board, cell.value, attackers, defenders)
        return bool(column)

    def rehearse(self, board: Board) -> None:
        try:
            attackers, defenders = self._muster(board)
        except IllegalOrderError:
            return
        self._apply(board, "e", attackers, defenders)
        camouflage.drop_blanks(board, self.attack.hex)

    def _muster(self, board: Board) -> tuple[list[Unit], list[Unit]]:
        check_option(board)
        hex_, supply = self.attack.hex, Supply(board, self.side, "combat")
        defenders = battle.defenders_of(board, self.side, hex_)
        attackers = battle.still_able(
            board, self.number, hex_, self.attack.units,
            lambda name: striker(board, self.side, name, hex_, supply),
        )  # fmt: skip
        check_stock(board, self.side, sum(points_of(board, unit) for unit in attackers))
        camouflage.show(board, defenders)
        untried.turn_up(board, defenders)  # 12.23 needs their Personnel Points
        return attackers, board.surviving(names(camouflage.seen(board, defenders)))

    def _apply(self, board: Board, result: str, attackers: list[Unit], foes: list[Unit]) -> None:
        """12.21: only the defenders suffer."""
        hex_ = self.attack.hex
        changes = [events.mark(unit.id, Mark.ATTACKED) for unit in foes]
        board.change(*changes, events.track(retreat.TRAILS, [[hex_]]), rule="12.14")
        based = [unit for unit in board.grounded_at(hex_) if unit.side == foes[0].side]
        airbases.drive_off(board, based, "12.22", "chased")
        if result == "e":
            board.eliminate(foes, "12.4", "nuclear")
        elif result == "half":
            _halve(board, foes)
        air = tuple(unit.id for unit in attackers if board.is_air(unit))
        land = tuple(unit.id for unit in attackers if unit.id not in air)
        follow_up = Attack(hex=hex_, units=land, clauses=self.attack.clauses)
        board.then(
            airbases.ReturnToBase(units=air),
            battle.Pursuit(result="De", attackers=land, defenders=(), attack=follow_up),
        )


def _halve(board: Board, units: list[Unit]) -> None:
    """12.23: half the Personnel Points, rounded up, or half the units if they have none."""
    personnel = results.total_by(board, units, "personnel")
    measure: results.Measure = "personnel" if personnel else "units"
    owed = ((personnel or len(units)) + 1) // 2
    side, party = units[0].side, tuple(names(units))
    board.then(results.Losses(owner=side, units=party, owed=owed, measure=measure, cause="nuclear"))


class Escalation(Action[Board]):
    """12.31. These rolls follow the whole list, so that each attack keeps its own stock."""

    name = "escalation"
    side: str

    def run(self, board: Board) -> None:
        if strikes := board.track(STRIKES):
            board.change(events.track(STRIKES, None), rule="12.31")
            board.then(*(ArmageddonRoll(side=self.side, number=number) for number in strikes))


class ArmageddonRoll(DiceStep[Board]):
    name = "armageddon-roll"
    side: str
    number: int

    def purpose(self) -> str:
        return f"Armageddon after attack {self.number}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        is_the_end = roll.die == ARMAGEDDON
        board.emit(Escalated(number=self.number, roll=roll.number, end=is_the_end), "12.31")
        if is_the_end:
            board.end(victory.rivals(board, self.side), "12.31", armageddon=self.side)
        return True
