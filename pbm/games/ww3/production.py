"""17.1 to 17.3 A side's plan of production."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import confrontation, control, forces, industry, kinds, reinforcements, supply
from pbm.games.ww3.board import LOST, TRACK, Board, label, told
from pbm.games.ww3.charts import Price
from pbm.games.ww3.kinds import ASW, LAND, NAVAL, SSBN, TROOPS, Mark
from pbm.games.ww3.model.events import PointsGiven, Started
from pbm.games.ww3.neutrals import INDIA
from pbm.games.ww3.orders import Build, Rebuild, Refit, Restore
from pbm.wargame.board import taking_off

INDUSTRY = "industry"
"""Its row of the Production Cost Chart."""


def new_units(
    board: Board, side: str, nation: str, kind: str, places: Sequence[str], **marks: int
) -> list[events.Change]:
    """One in each of the places. Units have numbers that no player sees."""
    last = board.track("numbered", 0)
    changes = []
    for number, place in enumerate(places, start=last + 1):
        name = f"#{number:04}"
        changes.append(events.create(name, side, kinds.counter(nation, kind), place))
        changes += [events.mark(name, mark, value) for mark, value in marks.items()]
    return [*changes, events.track("numbered", last + len(places))]


def _raises(board: Board, nation: str) -> bool:
    """17.1.2, 11.1, 21.7.3: whether it has somewhere for new land points to appear."""
    if nation == INDIA:
        return not control.is_conquered(board, INDIA)
    return bool(board.scenario.nations[nation].builds_in)


def catalogue(board: Board, side: str) -> dict[str, Price]:
    """What a side can build new, by label. Only its leading nation builds more than troops."""
    nations, prices = board.scenario.nations, board.charts.prices
    armies = (code for code in nations if board.side_of(code) == side and _raises(board, code))
    offered = dict.fromkeys(armies, prices[LAND, "build"])
    left_out = (LAND,) if confrontation.OPTION in board.options else (LAND, SSBN)
    for (kind, work), price in prices.items():
        if work == "build" and kind not in left_out:
            offered[f"{board.leader(side)}-{kind}"] = price
    return offered


def _appears_at_home(board: Board, unit: Unit) -> bool:
    """11.1, 11.2: a minor nation's troops, and India's fleet."""
    is_minor = not board.nation(unit).builds_in
    return kinds.nation(unit) == INDIA or (is_minor and kinds.kind(unit) in TROOPS)


def check_can_rebuild(board: Board, unit: Unit) -> None:
    name, nation = forces.name_of(unit), board.nation(unit)
    if unit.place != LOST:
        way_out = f"write {label(unit)}-{LOST}"
        raise IllegalOrderError("17.1.9", f"{name} has not been lost", way_out)
    if not nation.rebuilds or (kinds.kind(unit), "rebuild") not in board.charts.prices:
        rule = "23.3.3" if nation.rebuilds else "21.7.4"
        raise IllegalOrderError(rule, f"{name} is never rebuilt", "leave it out")
    if _appears_at_home(board, unit) and control.is_conquered(board, kinds.nation(unit)):
        rule = "11.1" if kinds.nation(unit) == INDIA else "11.2"
        raise IllegalOrderError(rule, f"{nation.name} has been conquered", f"leave {name} out")


def check_can_refit(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    if Mark.DEPLETED not in unit.marks:
        raise IllegalOrderError("17.3.1", f"{name} is not depleted", "leave it out")
    if kinds.kind(unit) == ASW:
        rule, what, places = "17.3.3", "an industrial hex", supply.sources(board, unit.side)
    else:  # 17.3.4
        rule, what = "17.3.2", "a port with industry"
        ports = board.ports(unit.side).intersection(supply.sources(board, unit.side))
        places = sorted(ports | reinforcements.yards(board, unit.side))
    if unit.place not in places:
        way_out = f"sail it to {some_of(places)}" if places else "leave it out"
        raise IllegalOrderError(rule, f"{name} is not in {what} of yours", way_out)


def rebuildable(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.at(LOST, side) if allows(check_can_rebuild, board, unit)]


def refittable(board: Board, side: str) -> list[Unit]:
    return [unit for unit in board.on_map(side, *NAVAL) if allows(check_can_refit, board, unit)]


def restorable(board: Board, side: str) -> list[str]:
    """23.3.3: its ruined industry on which no work has begun."""
    ruins = (hex_ for hex_ in sorted(board.ground.industry) if board.track(f"ruined:{hex_}") == 0)
    return [hex_ for hex_ in ruins if board.holds(side, hex_)]


class Plan:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._all = self._left = industry.points(board, side)

    def carry_out(self, orders: Sequence[Order]) -> None:
        board = self._board
        board.tell(PointsGiven(side=self._side, points=self._all), "17.0")
        for order in orders:
            with board.judging(order):
                match order:
                    case Build():
                        self._build(order)
                    case Rebuild():
                        self._work("rebuild", order, partial(check_can_rebuild, board))
                    case Refit():
                        self._work("refit", order, partial(check_can_refit, board))
                    case Restore():
                        self._restore(order)
        if self._left:  # 19.3.1
            message = f"{self._left} of your {self._all} Production Points are unspent, and lost"
            board.note(None, message, "17.2.2")

    def _ready(self, price: Price) -> int:
        return self._board.turn + price.turns

    def _pay(self, order: Order, prices: Sequence[Price]) -> None:
        if (cost := sum(price.points for price in prices)) > self._left:
            left = f"{self._left} of {self._all} are left"
            message = f"this costs {cost} Production Points, and {left}"
            raise IllegalOrderError("17.0", message, "build less")
        self._left -= cost
        if (ready := max(map(self._ready, prices))) > self._board.scenario.last_turn:
            message = f"this is not ready until turn {ready}, after the game"
            self._board.warn(order, "17.1.1", message)

    def _start(
        self, work: str, units: list[tuple[int, str]], price: Price, changes: list[events.Change]
    ) -> None:
        cost, ready = price.points * sum(count for count, _ in units), self._ready(price)
        started = Started(side=self._side, work=work, units=units, cost=cost, ready=ready)
        self._board.tell(started, "17.2.2", changes)

    def _build(self, order: Build) -> None:
        board, offered = self._board, catalogue(self._board, self._side)
        nation, _, kind = order.what.upper().partition("-")
        what = forces.read_label(board.scenario.nations, nation, kind)
        if what not in offered or not order.count:
            message = f"you cannot build {order.count} {order.what.upper()}"
            raise IllegalOrderError("17.1.1", message, f"you can build {some_of(offered, most=20)}")
        price = offered[what]
        self._pay(order, [replace(price, points=price.points * order.count)])
        places, marks = [TRACK] * order.count, {Mark.READY: self._ready(price)}
        changes = new_units(board, self._side, nation, kind or LAND, places, **marks)
        self._start("build", [(order.count, what)], price, changes)

    def _work(self, work: str, order: Rebuild | Refit, check: forces.Check) -> None:
        units = forces.pick(self._board, self._side, order.units, check)
        prices = {unit.id: self._board.charts.prices[kinds.kind(unit), work] for unit in units}
        self._pay(order, list(prices.values()))
        for alike in forces.grouped(units).values():
            price, changes = prices[alike[0].id], taking_off(alike, TRACK)
            changes += [events.mark(unit.id, Mark.READY, self._ready(price)) for unit in alike]
            if work == "refit":  # 17.3.2
                changes += [events.mark(unit.id, Mark.YARD, unit.place) for unit in alike]
            self._start(work, told(alike), price, changes)

    def _restore(self, order: Restore) -> None:
        board, hex_ = self._board, order.hex
        if hex_ not in restorable(board, self._side):
            message = f"{hex_} is not a destroyed industrial hex of yours, or work on it has begun"
            raise IllegalOrderError("23.3.3", message, "drop this line")
        price = board.charts.prices[INDUSTRY, "rebuild"]
        self._pay(order, [price])
        change = events.track(f"ruined:{hex_}", self._ready(price))
        self._start("rebuild", [(1, f"industry in {hex_}")], price, [change])
