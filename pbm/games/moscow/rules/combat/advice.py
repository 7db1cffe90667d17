"""Warns of lines under an attack that can never be met (23.13), and of losses that are certain."""

from collections.abc import Collection, Sequence

from pbm.engine.figures import listing
from pbm.engine.orders import Order, of_type
from pbm.engine.position import Unit
from pbm.engine.world import Column
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.orders import Advance, Attack, Displace, Retreats
from pbm.games.moscow.rules import special_units, weather, zones
from pbm.games.moscow.rules.combat import results, retreat, untried


def warn_of_advances(
    board: Board, attack: Attack, defenders: Sequence[Unit], possible: Collection[str]
) -> None:
    """`possible` holds the results that the attack could have."""
    lines = sorted(of_type(Advance, attack.clauses), key=lambda line: not line.results)
    wins = [result for result in possible if not result.startswith("A")]
    for number, line in enumerate(lines):
        met_by = [result for result in wins if result in (line.results or wins)]
        if not met_by:
            what = f"gives {listing(line.results, 'or')}" if wins else "lets you advance"
            board.warn(line, "23.13", f"at these odds no die {what}, so this line is never used")
        elif taken := _sent_already(line, lines[:number], attack.hex, met_by):
            message = f"an earlier line always takes {listing(taken)} first"
            board.warn(line, "23.13", message, "put the farthest advance first")
        elif line.hex != attack.hex:
            _warn_of_pursuit(board, attack, line, defenders, met_by)


def _sent_already(
    line: Advance, earlier: Sequence[Advance], target: str, met_by: Sequence[str]
) -> list[str]:
    """The units that earlier lines stop in the target hex, which every victory opens."""
    stops = [other for other in earlier if other.hex == target != line.hex]
    return [
        name
        for name in line.units
        if all(any(name in s.units and r in (s.results or met_by) for s in stops) for r in met_by)
    ]


def _warn_of_pursuit(
    board: Board, attack: Attack, line: Advance, defenders: Sequence[Unit], met_by: Sequence[str]
) -> None:
    beyond = board.map.distance(attack.hex, line.hex)
    ordered = [retreat.paths_ordered(board, attack, "defender", unit) for unit in defenders]
    trails = [(attack.hex, *path[:-1]) for paths in ordered for path in paths]
    if beyond >= max(map(results.retreat_length, met_by)):
        rule, why = "11.83", f"at these odds no result allows an advance as far as {line.hex}"
    elif beyond >= weather.advance_within(board, (attack.hex, *[line.hex] * beyond)):
        rule, why = "17.21", f"in rain no advance gets as far as {line.hex}"
    elif all(ordered) and not any(line.hex in trail for trail in trails):
        rule, why = "11.84", f"{line.hex} is on none of the defender's paths, short of its end"
    else:
        return
    board.warn(line, rule, f"{why}, so the advance will stop short")


def warn_of_closed_paths(board: Board, line: Retreats, enemies: Sequence[Unit]) -> None:
    """`enemies` are those that no earlier battle of the list can take away."""
    sources = {unit.place for unit in enemies if zones.exerts_zone(board, unit)}
    held = {unit.place for unit in enemies}
    closed = held.union(*(zones.zone_around(board, source) for source in sources))
    for path in line.paths:
        if hex_ := next((hex_ for hex_ in path if hex_ in closed), None):
            what = "holds an opposing unit" if hex_ in held else "is in an opposing zone of control"
            message = f"{hex_} {what}, so the {line.who} can never retreat through it"
            board.warn(line, "11.61", message, "choose another path")


def warn_of_shared_paths(board: Board, line: Retreats, units: Sequence[Unit]) -> None:
    origins = sorted({unit.place for unit in units})
    for path in () if line.units else line.paths:
        if (served := [hex_ for hex_ in origins if retreat.leads_away(board, hex_, path)])[1:]:
            message = f"the path {' '.join(path)} serves the attackers in {listing(served)} alike"
            board.warn(line, "23.12", message, "name its units after `retreats`")


def warn_of_displacements(board: Board, attack: Attack, side: str, *, is_first: bool) -> None:
    """After the first battle, a unit may have been pushed anywhere."""
    lines = of_type(Displace, attack.clauses)
    for line in lines:
        for unit in map(board.unit, line.units):
            starts = [unit.place, *(other.hex for other in lines if unit.id in other.units)]
            if board.has_fog and unit.side != side:
                message = f"in fog the defender displaces his own units, {unit.id} among them"
                board.warn(line, "14.0", message, "drop this line")
            elif is_first and set(starts).isdisjoint(board.map.neighbours[line.hex]):
                message = f"{unit.id} is not next to {line.hex}, and is displaced one hex only"
                board.warn(line, "11.71", message, "name a hex next to it")


def alert_if_hopeless(board: Board, order: Order, units: Sequence[Unit], column: Column) -> None:
    """For air units alone, whom only Ae is sure to cost."""
    if all(cell.value == "Ae" for cell in column.cells):
        _alert(board, order, units, "11.52", "on any die, as things stand")


def alert_of_hollow(board: Board, order: Order, attackers: Sequence[Unit]) -> None:
    hollow = [unit for unit in attackers if untried.is_hollow(board, unit)]
    _alert(board, order, hollow, "11.91", "by attacking without any strength")


def alert_of_attack(
    board: Board, order: Order, attackers: Sequence[Unit], defenders: Sequence[Unit], column: Column
) -> None:
    """Untried units make the odds a guess. Unseen defenders can only make them worse."""
    if any(untried.is_untried(board, unit) for unit in (*attackers, *defenders)):
        return
    fighting = [unit for unit in attackers if not untried.is_hollow(board, unit)]
    possible = {cell.value for cell in column.cells}
    if "De" not in possible:
        fallen = [unit for unit in fighting if special_units.is_samurai(unit)]
        _alert(board, order, fallen, "13.4", "since only De spares a Samurai, and no die gives it")
    ours, theirs = (results.total_by(board, units, "personnel") for units in (fighting, defenders))
    fatal = {"Ae", "Ex"} if 0 < ours <= theirs else {"Ae"}
    others = (unit for unit in fighting if "De" in possible or not special_units.is_samurai(unit))
    lost = [unit for unit in others if _dies_on_all(board, unit, possible - fatal)]
    _alert(board, order, lost, "11.52", "on any die, as things stand")


def _dies_on_all(board: Board, unit: Unit, outcomes: Collection[str]) -> bool:
    if not all(result.startswith("A") for result in outcomes):
        return False
    if not outcomes or board.is_dropping(unit):  # 13.22
        return True
    shortest = min(map(results.retreat_length, outcomes))
    return not board.is_air(unit) and not retreat.is_possible(board, unit, shortest)  # 11.64


def _alert(board: Board, order: Order, units: Sequence[Unit], rule: str, why: str) -> None:
    if units:
        board.alert(order, rule, f"{listing(names(units))} will be lost {why}")
