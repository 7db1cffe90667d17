"""17.0 and 19.0 Production: the industry that works, what it builds, and where that appears."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from pbm.engine import events
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.orders import Order
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import DUE, LOST, STOCK, TRACK, Board, HexSet, label, label_counts
from pbm.games.ww3.model.charts import Price
from pbm.games.ww3.model.counters import ASW, CD, LAND, NAVAL, PORT, SSBN, SUPPLY, TROOPS, Mark
from pbm.games.ww3.model.events import Appeared, PointsGiven, PortOpened, Restored, Started
from pbm.games.ww3.model.orders import Build, Enter, Rebuild, Refit, Restore
from pbm.games.ww3.model.scenario import WEST
from pbm.games.ww3.rules import (
    armageddon,
    control,
    neutrals,
    pipelines,
    restrictions,
    stacking,
    supply,
    waters,
    zones,
)
from pbm.games.ww3.rules.neutrals import INDIA
from pbm.wargame.arrivals import Arrivals
from pbm.wargame.board import taking_off


def _output(board: Board, side: str, hex_: str) -> Fraction:
    """Oil apart."""
    if (taken := board.track(f"taken:{hex_}")) is None:
        return Fraction(1)
    has_garrison = board.owner(hex_) == side or board.at(hex_, side, *TROOPS)  # 19.1.1, 19.2
    return Fraction(1, 2) if has_garrison and taken < board.turn else Fraction(0)


def _customers(board: Board, market: str) -> HexSet:
    """A market's industrial hexes, if they are the West's own. The East has oil (19.1.1)."""
    hexes = board.ground.industry & board.ground.within(*board.scenario.markets[market])
    return frozenset(hex_ for hex_ in hexes if board.owner(hex_) == WEST)


def oil_shortfalls(board: Board) -> dict[str, int]:
    """By pipeline, for those whose market is the West's."""
    return {
        name: pipelines.shortfall(board, line)
        for name, line in board.scenario.pipelines.items()
        if line.oil and _customers(board, line.market)
    }


def _without_oil(board: Board, output: Mapping[str, Fraction]) -> Iterator[str]:
    """18.1.6 lets the West say which, so those go first that give it least or nothing."""
    idle: Counter[str] = Counter()
    for name, shortfall in oil_shortfalls(board).items():
        idle[board.scenario.pipelines[name].market] += shortfall
    for market, count in idle.items():
        yield from sorted(_customers(board, market), key=lambda h: (output.get(h, 0), h))[:count]


@cached
def working_industry(board: Board, side: str) -> dict[str, Fraction]:
    """With what each counts for."""
    output = {hex_: _output(board, side, hex_) for hex_ in supply.sources(board, side)}
    idle = set(_without_oil(board, output)) if side == WEST else set()
    return {hex_: share for hex_, share in output.items() if share and hex_ not in idle}


def points_of(board: Board, side: str) -> int:
    """17.0: fractions are dropped."""
    return int(sum(working_industry(board, side).values()) * board.charts.multiple[board.turn])


def linked_industry(board: Board, side: str) -> list[str]:
    """24.1.4: the largest group of its working hexes that supply lines tie together."""
    waiting, groups = list(working_industry(board, side)), []
    while waiting:
        reached = supply.reached_from(board, side, waiting[:1]) | {waiting[0]}
        groups.append([hex_ for hex_ in waiting if hex_ in reached])
        waiting = [hex_ for hex_ in waiting if hex_ not in reached]
    return max(groups, key=len, default=[])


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
        changes.append(events.create(name, side, counters.counter(nation, kind), place))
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
    left_out = (LAND,) if armageddon.OPTION in board.options else (LAND, SSBN)
    for (kind, work), price in prices.items():
        if work == "build" and kind not in left_out:
            offered[f"{board.leader(side)}-{kind}"] = price
    return offered


def _appears_at_home(board: Board, unit: Unit) -> bool:
    """11.1, 11.2: a minor nation's troops, and India's fleet."""
    is_minor = not board.nation(unit).builds_in
    return counters.nation(unit) == INDIA or (is_minor and counters.kind(unit) in TROOPS)


def check_can_rebuild(board: Board, unit: Unit) -> None:
    name, nation = forces.name_of(unit), board.nation(unit)
    if unit.place != LOST:
        way_out = f"write {label(unit)}-{LOST}"
        raise IllegalOrderError("17.1.9", f"{name} has not been lost", way_out)
    if not nation.rebuilds or (counters.kind(unit), "rebuild") not in board.charts.prices:
        rule = "23.3.3" if nation.rebuilds else "21.7.4"
        raise IllegalOrderError(rule, f"{name} is never rebuilt", "leave it out")
    if _appears_at_home(board, unit) and control.is_conquered(board, counters.nation(unit)):
        rule = "11.1" if counters.nation(unit) == INDIA else "11.2"
        raise IllegalOrderError(rule, f"{nation.name} has been conquered", f"leave {name} out")


def check_can_refit(board: Board, unit: Unit) -> None:
    name = forces.name_of(unit)
    if Mark.DEPLETED not in unit.marks:
        raise IllegalOrderError("17.3.1", f"{name} is not depleted", "leave it out")
    if counters.kind(unit) == ASW:
        rule, what, places = "17.3.3", "an industrial hex", supply.sources(board, unit.side)
    else:  # 17.3.4
        rule, what = "17.3.2", "a port with industry"
        ports = board.ports(unit.side).intersection(supply.sources(board, unit.side))
        places = sorted(ports | yards(board, unit.side))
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
        self._all = self._left = points_of(board, side)

    def carry_out(self, orders: Sequence[Order]) -> None:
        board = self._board
        board.emit(PointsGiven(side=self._side, points=self._all), "17.0")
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
        self._board.emit(started, "17.2.2", changes)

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
        prices = {unit.id: self._board.charts.prices[counters.kind(unit), work] for unit in units}
        self._pay(order, list(prices.values()))
        for alike in forces.grouped(units).values():
            price, changes = prices[alike[0].id], taking_off(alike, TRACK)
            changes += [events.mark(unit.id, Mark.READY, self._ready(price)) for unit in alike]
            if work == "refit":  # 17.3.2
                changes += [events.mark(unit.id, Mark.YARD, unit.place) for unit in alike]
            self._start(work, label_counts(alike), price, changes)

    def _restore(self, order: Restore) -> None:
        board, hex_ = self._board, order.hex
        if hex_ not in restorable(board, self._side):
            message = f"{hex_} is not a destroyed industrial hex of yours, or work on it has begun"
            raise IllegalOrderError("23.3.3", message, "drop this line")
        price = board.charts.prices[INDUSTRY, "rebuild"]
        self._pay(order, [price])
        change = events.track(f"ruined:{hex_}", self._ready(price))
        self._start("rebuild", [(1, f"industry in {hex_}")], price, [change])


ARRIVALS = Arrivals(DUE, rule="17.1.2", verb="appear", when_shut_out="it has nowhere to appear")
TURNS_UNTIL_CHINESE_PORTS = 5  # 17.1.6


def come_due(board: Board) -> None:
    """As the Reinforcement Phase begins."""
    for unit in board.position.at(TRACK):
        if unit.marks[Mark.READY] <= board.turn:
            _leave_the_track(board, unit)
    tracks = board.position.tracks
    for name in sorted(name for name in tracks if name.startswith("ruined:")):
        if 0 < tracks[name] <= board.turn:
            board.emit(Restored(hex=name.partition(":")[2]), "23.3.3", [events.track(name, None)])


def _leave_the_track(board: Board, unit: Unit) -> None:
    yard = unit.marks.get(Mark.YARD)
    box = STOCK if counters.kind(unit) == PORT else DUE  # 19.3.3
    board.change(*taking_off([unit], box), rule="17.2.1")
    if yard and yard not in waters.blocked(board, unit.side):  # 17.3.2
        appear(board, [board.unit(unit.id)], yard)


def yards(board: Board, side: str) -> HexSet:
    """17.1.4 to 17.1.6, 19.1.2: the ports at which a side's ships appear."""
    nations, works = board.scenario.nations, frozenset(supply.sources(board, side))
    if own := nations[board.leader(side)].yards:
        works = frozenset(hex_ for hex_ in works if board.owner(hex_) != side).union(own)
    if board.leader(side) != neutrals.CHINA and board.side_of(neutrals.CHINA) == side:
        china = nations[neutrals.CHINA]
        works -= board.ground.within(*china.countries)
        if neutrals.turns_at_war(board, neutrals.CHINA) >= TURNS_UNTIL_CHINESE_PORTS:
            works = works.union(china.yards)
    return works & board.ports(side)


def shore_sites(board: Board, unit: Unit) -> HexSet:
    """17.1.8, 5.5.5: for a CD, an ASW or a port."""
    coast = board.territory(unit.side) & board.ground.coast
    return coast - board.ports(unit.side) if counters.kind(unit) == PORT else coast


def _places_for_ship(board: Board, unit: Unit) -> HexSet:
    ports = yards(board, unit.side)
    if counters.nation(unit) == neutrals.INDIA:  # 11.1
        ports = board.ports(unit.side) & board.ground.within(*board.nation(unit).countries)
    return ports - zones.enemy_zones(board, unit.side)  # 17.1.4


def _places_for_troops(board: Board, unit: Unit) -> HexSet:
    nation, places = board.nation(unit), frozenset(supply.sources(board, unit.side))  # 9.2.3
    if counters.kind(unit) == LAND and nation.builds_in:  # 17.1.2
        places &= board.ground.within(*nation.builds_in)
    elif counters.kind(unit) in TROOPS:  # 11.1, 11.2
        places = board.territory(unit.side) & board.ground.within(*nation.countries)
    return places - zones.unopposed_zones(board, unit.side)


def places_for(board: Board, unit: Unit) -> list[str]:
    kind = counters.kind(unit)
    if kind in (*TROOPS, SUPPLY):
        return sorted(_places_for_troops(board, unit) - restrictions.defended(board, unit))
    places = shore_sites(board, unit) if kind in (CD, ASW, PORT) else _places_for_ship(board, unit)
    if kind == CD:  # 17.1.7
        places &= supply.network(board, unit.side)
    return sorted(places - waters.blocked(board, unit.side))


def appear(board: Board, units: Sequence[Unit], hex_: str) -> None:
    changes = [events.place(unit.id, hex_) for unit in units]
    board.emit(Appeared(side=units[0].side, units=label_counts(units), hex=hex_), "17.2.1", changes)
    if counters.of(units, *TROOPS):
        control.occupy(board, units[0].side, hex_)


def open_port(board: Board, unit: Unit, hex_: str) -> None:
    """From now on it belongs to the hex, and can be captured."""
    change = events.track("ports", sorted({*board.track("ports", ()), hex_}))
    board.emit(PortOpened(side=unit.side, hex=hex_), "19.3.3", [change, events.remove(unit.id)])


def waiting(board: Board, side: str) -> list[Unit]:
    return [*ARRIVALS.waiting(board, side), *board.at(STOCK, side)]


def _check_may_appear(board: Board, unit: Unit, hex_: str) -> None:
    name = forces.name_of(unit)
    if unit.place not in (DUE, STOCK):
        raise IllegalOrderError("17.2.1", f"{name} is not due", "see your form")
    ARRIVALS.check_place(name, hex_, places_for(board, unit))


def enter(board: Board, side: str, order: Enter) -> None:
    units = forces.pick(board, side, order.units, lambda u: _check_may_appear(board, u, order.hex))
    units = stacking.fitting(board, units, order.hex)  # 17.1.3
    for port in counters.of(units, PORT)[:1]:
        open_port(board, port, order.hex)
    if others := [unit for unit in units if counters.kind(unit) != PORT]:
        appear(board, others, order.hex)


def place_the_rest(board: Board, side: str) -> None:
    """17.2.1, 19.3.2: a unit that cannot appear on its turn is lost."""
    for name, units in forces.grouped(ARRIVALS.waiting(board, side)).items():
        for hex_ in board.map.nearest(places_for(board, units[0]), board.home(side)):
            if going := stacking.with_room(board, units, hex_):
                message = f"no line enters {len(going)} of {name}, which go to {hex_}"
                board.warn(None, "17.2.1", message)
                appear(board, going, hex_)
                del units[: len(going)]
        if units:
            message = f"{len(units)} of {name} have nowhere to appear, and are lost"
            board.alert(None, "17.2.1", message)
            board.eliminate(units, "17.2.1", "homeless")
