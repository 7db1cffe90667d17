"""17.1 to 17.3 A side's plan of production."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.games.ww3 import confrontation, control, forces, industry, kinds, reinforcements, supply
from pbm.games.ww3.board import LOST, TRACK, Board, label, told
from pbm.games.ww3.charts import Price
from pbm.games.ww3.control import YARD
from pbm.games.ww3.kinds import ASW, DEPLETED, LAND, SSBN
from pbm.games.ww3.orders import Build, Rebuild, Refit, Restore
from pbm.games.ww3.reinforcements import READY

INDUSTRY = "industry"
"""Its row of the Production Cost Chart."""


def new_units(
    board: Board, side: str, nation: str, kind: str, places: Sequence[str]
) -> list[events.Change]:
    """Units have numbers that no player sees."""
    first = board.position.tracks.get("numbered", 0) + 1
    counter = kinds.counter(nation, kind)
    units = [
        events.create(f"#{n:04}", side, counter, place) for n, place in enumerate(places, first)
    ]
    return [*units, events.track("numbered", first + len(places) - 1)]


def catalogue(board: Board, side: str) -> dict[str, Price]:
    """What a side can build new, by label. Only its leading nation builds more than troops."""
    leader, prices = board.scenario.blocs[side].nations[0], board.charts.prices
    armies = (
        code
        for code, n in board.scenario.nations.items()
        if n.builds_in and board.side_of(code) == side
    )
    offered = dict.fromkeys(armies, prices[LAND, "build"])
    for (kind, work), price in prices.items():
        if (
            work == "build"
            and kind != LAND
            and (kind != SSBN or confrontation.OPTION in board.options)
        ):
            offered[f"{leader}-{kind}"] = price
    return offered


def check_can_rebuild(board: Board, unit: Unit) -> None:
    name, nation = forces.name_of(unit), board.nation(unit)
    if unit.place != LOST:
        raise IllegalOrderError(
            "17.1.9", f"{name} has not been lost", f"write {label(unit)}-{LOST}"
        )
    if (kinds.kind(unit), "rebuild") not in board.charts.prices or not nation.rebuilds:
        raise IllegalOrderError(
            "23.3.3" if nation.rebuilds else "21.7.4", f"{name} is never rebuilt", "leave it out"
        )
    is_minor = not nation.builds_in and (
        kinds.kind(unit) in kinds.TROOPS or kinds.nation(unit) == "IN"
    )
    if is_minor and control.is_conquered(board, kinds.nation(unit)):
        raise IllegalOrderError("11.1", f"{nation.name} has been conquered", f"leave {name} out")


def check_can_refit(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    if DEPLETED not in unit.marks:
        raise IllegalOrderError("17.3.1", f"{name} is not depleted", "leave it out")
    is_asw = kinds.kind(unit) == ASW
    places = (
        supply.sources(board, unit.side)
        if is_asw
        else sorted(reinforcements.yards(board, unit.side))
    )
    if unit.place not in places:
        what = "an industrial hex" if is_asw else "a port with industry"
        way_out = f"sail it to {some_of(places)}" if places else "leave it out"
        raise IllegalOrderError(
            "17.3.3" if is_asw else "17.3.2", f"{name} is not in {what} of yours", way_out
        )


class Plan:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._all = self._left = industry.points(board, side)

    def carry_out(self, orders: Sequence[Order]) -> None:
        board = self._board
        board.emit("production", "17.0", side=self._side, points=self._all)
        for order in orders:
            with board.judging(order):
                match order:
                    case Build():
                        self._build(order)
                    case Rebuild():
                        self._work("rebuild", order, lambda unit: check_can_rebuild(board, unit))
                    case Refit():
                        self._work("refit", order, lambda unit: check_can_refit(board, unit))
                    case Restore():
                        self._restore(order)
        if self._left:  # 19.3.1
            board.note(
                None,
                f"{self._left} of your {self._all} Production Points are unspent, and lost",
                "17.2.2",
            )

    def _pay(self, order: Order, points: int, turns: int) -> None:
        board = self._board
        if points > self._left:
            message = (
                f"this costs {points} Production Points, and {self._left} of {self._all} are left"
            )
            raise IllegalOrderError("17.0", message, "build less")
        self._left -= points
        if board.turn + turns > board.scenario.last_turn:
            board.warn(
                order,
                "17.1.1",
                f"this is not ready until turn {board.turn + turns}, after the game",
            )

    def _announce(
        self, work: str, units: object, price: Price, count: int, changes: list[events.Change]
    ) -> None:
        facts = {
            "work": work,
            "units": units,
            "cost": price.points * count,
            "ready": self._board.turn + price.turns,
        }
        self._board.emit("started", "17.2.2", changes, audience=None, side=self._side, **facts)

    def _build(self, order: Build) -> None:
        board, (nation, _, face) = self._board, order.what.partition("-")
        what, offered = (
            forces.read_label(board.scenario.nations, nation, face),
            catalogue(board, self._side),
        )
        if what not in offered or not order.count:
            message = f"you cannot build {order.count} {order.what.upper()}"
            raise IllegalOrderError("17.1.1", message, f"you can build {some_of(offered, most=20)}")
        self._pay(order, (price := offered[what]).points * order.count, price.turns)
        changes = new_units(
            board, self._side, nation.upper(), face.upper() or LAND, [TRACK] * order.count
        )
        changes += [
            events.mark(change[1], READY, board.turn + price.turns) for change in changes[:-1]
        ]
        self._announce("build", [(order.count, what)], price, order.count, changes)

    def _work(self, work: str, order: Rebuild | Refit, check: forces.Check) -> None:
        board = self._board
        groups = forces.grouped(forces.pick(board, self._side, order.units, check)).values()
        priced = [(units, board.charts.prices[kinds.kind(units[0]), work]) for units in groups]
        cost = sum(len(units) * price.points for units, price in priced)
        self._pay(order, cost, max(price.turns for _, price in priced))
        for units, price in priced:
            changes = [
                events.mark(unit.id, mark, None) for unit in units for mark in sorted(unit.marks)
            ]
            for unit in units:
                changes += [
                    events.place(unit.id, TRACK),
                    events.mark(unit.id, READY, board.turn + price.turns),
                ]
                changes += [events.mark(unit.id, YARD, unit.place)] if work == "refit" else []
            self._announce(work, told(units), price, len(units), changes)

    def _restore(self, order: Restore) -> None:
        board, track = self._board, f"ruined:{order.hex}"
        if board.position.tracks.get(track) != 0 or not board.holds(self._side, order.hex):
            message = (
                f"{order.hex} is not a destroyed industrial hex of yours, or work on it has begun"
            )
            raise IllegalOrderError("23.3.3", message, "drop this line")
        self._pay(order, (price := board.charts.prices[INDUSTRY, "rebuild"]).points, price.turns)
        change = events.track(track, board.turn + price.turns)
        self._announce("rebuild", [(1, f"industry in {order.hex}")], price, 1, [change])
