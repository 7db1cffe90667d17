"""11.3 Air combat."""

from collections.abc import Iterator, Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.position import Unit
from pbm.engine.steps import DiceStep, Roll
from pbm.engine.world import Column
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import AttackLapsed, Dogfought
from pbm.games.moscow.model.orders import Intercept
from pbm.games.moscow.rules import neutrals
from pbm.games.moscow.rules.air import airbases, missions
from pbm.games.moscow.rules.combat import advice, results
from pbm.games.moscow.rules.supply import IsSupplied
from pbm.wargame.odds import Term, ratio


def air_strength(board: Board, units: Sequence[Unit]) -> int:
    return sum(board.air_to_air(unit) for unit in units)


def column_for(board: Board, interceptors: Sequence[Unit], targets: Sequence[Unit]) -> Column:
    strengths = air_strength(board, interceptors), air_strength(board, targets)
    shift = board.special.column_shift(board, interceptors[0].side)
    return board.charts.results.column(ratio(*strengths), shift)


def _check_may_intercept(board: Board, unit: Unit, hex_: str, supplied: IsSupplied) -> None:
    if Mark.CHASED in unit.marks:
        message = f"{unit.id} was driven from its base in this player-turn"
        raise IllegalOrderError("11.31", message, "leave it out")
    if Mark.INTERCEPTED in unit.marks:
        message = f"{unit.id} has intercepted already in this game-turn"
        raise IllegalOrderError("4.3", message, "leave it out")
    missions.check_can_reach(board, unit, hex_, supplied)
    if board.counter(unit).kind == "bomber":
        raise IllegalOrderError("4.2", f"{unit.id} is a bomber", "only fighters and FBs intercept")
    reach, neutral = board.counter(unit).range, board.neutral_countries()
    if board.predates(2) and not neutrals.can_fly_round(board, unit.place, hex_, reach, neutral):
        message = f"{unit.id} could reach {hex_} only over a neutral"
        raise IllegalOrderError("16.12", message, "leave it out")


def raids(board: Board, side: str) -> dict[str, list[Unit]]:
    """The stacks in the air that a side could intercept."""
    return missions.stacks(board, board.phasing_against(side))


def chances(board: Board, side: str, *, supply_counts: bool = True) -> Iterator[tuple[str, Unit]]:
    """Each hex under air attack, with each of the side's units that could intercept there."""
    if not (hexes := raids(board, side)):
        return
    air = board.air_units(side)
    supplied = missions.supplied_air(board, side) if supply_counts else lambda _: True
    for hex_ in hexes:
        for unit in (u for u in air if missions.is_in_range(board, u, hex_)):
            if allows(_check_may_intercept, board, unit, hex_, supplied):
                yield hex_, unit


def able_to_intercept(board: Board, side: str) -> dict[str, list[Unit]]:
    able: dict[str, list[Unit]] = {}
    for hex_, unit in chances(board, side):
        able.setdefault(hex_, []).append(unit)
    return able


def _give_odds(
    board: Board, order: Intercept, interceptors: Sequence[Unit], targets: Sequence[Unit]
) -> None:
    column = column_for(board, interceptors, targets)
    advice.alert_if_hopeless(board, order, interceptors, column)
    ours, theirs = (
        [Term(unit.id, board.air_to_air(unit)) for unit in units]
        for units in (interceptors, targets)
    )
    board.note(order, results.prospects(ours, theirs, column))


class Scramble:
    """Judges the interceptions of one letter, in the order listed."""

    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._supplied = missions.supplied_air(board, side)
        self._stacks = raids(board, side)
        self._committed: set[str] = set()
        self._attacked: set[str] = set()
        self._pinned: set[str] = set()
        """Attacked at 1-1 or better, and so no longer a shield for those beneath."""

    def intercept(self, number: int, order: Intercept) -> None:
        board = self._board
        with board.judging(order):
            hex_, targets = self._targets(order)
            interceptors = []
            for name in order.units:
                with board.judging(order):
                    interceptors.append(self._interceptor(name, hex_))
            if len(interceptors) < len(order.units):
                self._pinned.update(order.targets)  # one fault should not bring on others
                return
            self._check_shields(hex_, targets, interceptors)
            for unit in interceptors:
                reach = board.counter(unit).range
                neutrals.fly_over(board, self._side, unit.place, hex_, reach, order)
            if board.advises:
                _give_odds(board, order, interceptors, targets)
            results.check_losses(board, order.clauses, order.units)
            if len(board.sides) > 2:  # 4.3
                board.mark(interceptors, Mark.INTERCEPTED, "4.3")
            board.then(Dogfight(number=number, hex=hex_, order=order))

    def _targets(self, order: Intercept) -> tuple[str, list[Unit]]:
        for hex_, stack in self._stacks.items():
            if set(order.targets) <= set(names(stack)):
                if again := self._attacked.intersection(order.targets):
                    message = f"{min(again)} is attacked twice"
                    raise IllegalOrderError("11.14", message, "join the two interceptions")
                self._attacked.update(order.targets)
                return hex_, [unit for unit in stack if unit.id in order.targets]
        flying = "; ".join(f"over {h}: {' '.join(names(s))}" for h, s in self._stacks.items())
        message = f"no enemy stack in the air holds {listing(order.targets)}"
        raise IllegalOrderError("11.32", message, flying or "no enemy air unit is flying")

    def _interceptor(self, name: str, hex_: str) -> Unit:
        unit = self._board.in_play(self._side, name, "4.2")
        _check_may_intercept(self._board, unit, hex_, self._supplied)
        if name in self._committed:
            raise IllegalOrderError("11.14", f"{name} intercepts twice", "give it one attack")
        self._committed.add(name)
        return unit

    def _check_shields(self, hex_: str, targets: list[Unit], interceptors: list[Unit]) -> None:
        """8.22, 11.32: all that flies above a target must be attacked at 1-1, before or with it."""
        board, stack = self._board, self._stacks[hex_]
        if air_strength(board, interceptors) >= air_strength(board, targets):
            self._pinned.update(names(targets))
        above = stack[: stack.index(targets[-1])]
        if shields := [unit.id for unit in above if unit.id not in self._pinned]:
            raise IllegalOrderError(
                "11.32",
                f"{targets[-1].id} flies beneath {listing(shields)}, not attacked at 1-1 or better",
                f"work down from the top: {' '.join(names(stack))}",
            )


class Dogfight(DiceStep[Board]):
    name = "dogfight"
    number: int
    hex: str
    order: Intercept

    def purpose(self) -> str:
        return f"interception {self.number} over {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        interceptors = board.surviving(self.order.units)
        targets = board.surviving(dict.fromkeys(self.order.targets))
        targets = [unit for unit in targets if board.mission(unit)]  # an ally may have been first
        if not (targets and interceptors):  # 16.42: a violation can catch a unit on its base
            why = "its units are lost" if targets else "its targets have gone"
            event = AttackLapsed(roll=roll.number, number=self.number, hex=self.hex, why=why)
            board.emit(event, "4.3")
            return False
        column = column_for(board, interceptors, targets)
        shift = board.special.column_shift(board, interceptors[0].side)
        result, read = results.read(board, column, roll, shift)
        read["attackers"] = [[u.id, board.air_to_air(u)] for u in interceptors]
        read["defenders"] = [[u.id, board.air_to_air(u)] for u in targets]
        board.emit(Dogfought(number=self.number, hex=self.hex, **read), "11.32")
        if result == "De":
            board.eliminate(targets, "11.52", "combat")
        elif result == "Ae":
            board.eliminate(interceptors, "11.52", "combat")
        elif result == "Ex":
            wishes = results.losses_wished(self.order.clauses)
            results.exchange(board, interceptors, targets, "air-to-air", wishes)
        elif result.startswith("D"):
            airbases.return_to_base(board, targets, "turned-back")  # 11.52
        return column is not board.charts.results.below
