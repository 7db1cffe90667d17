"""11.6 Retreats and 11.7 displacement: which paths are legal, and who chooses one (23.12)."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, pairwise

from pbm.engine import events
from pbm.engine.figures import listing
from pbm.engine.grid.paths import Links, Path, spread
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.model.events import DisplacementOpen, RetreatIllegal, RetreatMissing
from pbm.games.moscow.model.orders import Attack, Displace, Retreat, Retreats, StandingRetreat
from pbm.games.moscow.rules import camouflage, doctrine, restrictions, special_units, zones
from pbm.games.moscow.rules.air import airbases
from pbm.games.moscow.rules.combat import results
from pbm.games.moscow.rules.movement import arrival
from pbm.wargame.retreat import Party, Plan, Ranking, Rear, Wish, Withdrawal, parties

LONGEST = 3
TRAILS = "trails"
"""The track that holds the paths of retreat of the battle in hand, for the advance (11.81)."""


def check_shape(board: Board, origin: str, path: Sequence[str], exits: Links) -> None:
    """What no turn of the battle could make legal."""
    for length, (here, there) in enumerate(pairwise((origin, *path)), start=1):
        board.ground.check_step(here, there, "11.62", exits)
        if board.map.distance(origin, there) != length:
            away = [t for t in exits[here] if board.map.distance(origin, t) == length]
            way_out = f"after {here} it can go to {' '.join(away)}" if away else f"stop at {here}"
            raise IllegalOrderError("11.64", f"{there} leads no further from {origin}", way_out)


def rear_of(board: Board, side: str, ranking: Ranking, *, cornered: bool = False) -> Rear:
    """If a side's units are `cornered`, neutrals are part of the ground behind them."""
    return Rear(
        board.map,
        ways_out=cache(partial(_ways_out, board, side, cornered)),
        stack_at=cache(lambda hex_: tuple(names(board.land_at(hex_)))),
        ranking=cache(ranking),
        has_air=cache(lambda hex_: any(unit.side == side for unit in board.grounded_at(hex_))),
        air_can_leave=partial(_air_can_leave, board),
    )


def withdrawal(board: Board, party: Sequence[Unit], length: int, chooser: str) -> Withdrawal:
    """A retreat that might be called for, with its paths as the chooser's doctrine ranks them."""
    side, origin = party[0].side, party[0].place
    ranking = doctrine.falling_back(board, board.home(chooser), own_units=side == chooser)
    rear = rear_of(board, side, ranking)
    return Withdrawal(rear, origin, tuple(names(party)), length, mates=rear.stack_at(origin))


@cached
def _air_can_leave(board: Board, bases: tuple[str, ...]) -> bool:
    """11.72"""
    air = [unit for base in bases for unit in board.grounded_at(base)]
    return airbases.can_all_rebase(board, air, bases)


def _ways_out(board: Board, side: str, cornered: bool, hex_: str, party: Party) -> list[str]:
    """11.61, 11.62, 7.2: no enemy unit, no enemy zone, no closed hexside or border."""
    units = [board.unit(name) for name in party]
    if any(Mark.MOBILIZING in unit.marks for unit in units):  # 15.32
        return []
    closed = {c for u in units for c in restrictions.closed_to_retreat(board, u, cornered=cornered)}
    held, controlled = _held_against(board, side), zones.enemy_zones(board, side)
    return [
        there
        for there in special_units.hovercraft_exits(board, *units)[hex_]
        if not (there in held or there in controlled or board.ground.country[there] in closed)
        and not special_units.barred_to_hovercraft(board, units, there)
    ]


@cached
def _held_against(board: Board, side: str) -> frozenset[str]:
    return board.closed_hexes(side) | board.allied_hexes(side)


def check_path(board: Board, ways: Withdrawal, path: Path, *, cornered: bool) -> None:
    if path in ways.paths:
        return
    way_out = f"a legal path is {' '.join(ways.paths[0])}" if ways.paths else "there is none"
    if len(path) != ways.length:
        hexes = "hex" if ways.length == 1 else "hexes"
        message = f"the retreat is of {ways.length} {hexes}, and the path has {len(path)}"
        raise IllegalOrderError("11.64", message, way_out)
    units = [board.unit(name) for name in ways.party]
    check_shape(board, ways.origin, path, special_units.hovercraft_exits(board, *units))
    for hex_ in path:
        if hex_ in _held_against(board, units[0].side):
            raise IllegalOrderError("5.12", f"{hex_} holds units that are not yours", way_out)
        if hex_ in zones.enemy_zones(board, units[0].side):
            raise IllegalOrderError("11.61", f"{hex_} is in an enemy zone of control", way_out)
    restrictions.check_may_retreat(board, units, path, way_out, cornered=cornered)
    if not any(ways.plans(path)):
        raise IllegalOrderError("11.72", "the units in its way cannot be displaced", way_out)
    raise IllegalOrderError("11.63", "another path displaces fewer stacks, or none", way_out)


def leads_away(board: Board, origin: str, path: Path) -> bool:
    """11.64: whether the whole path is a retreat from this hex, and so could be meant for it."""
    steps = path[:1] if board.predates(2) else path
    return all(board.map.distance(origin, hex_) == n for n, hex_ in enumerate(steps, start=1))


def paths_ordered(board: Board, attack: Attack, who: str, unit: Unit) -> tuple[Path, ...]:
    """The letter's paths for one unit: those that name it, then those for anyone in its hex."""
    lines = [line for line in of_type(Retreats, attack.clauses) if line.who == who]
    named = [line for line in lines if unit.id in line.units]
    paths = [path for line in named + [x for x in lines if not x.units] for path in line.paths]
    return tuple(path for path in paths if leads_away(board, unit.place, path))


def fall_back(
    board: Board, units: Sequence[Unit], length: int, attack: Attack, who: str, chooser: str
) -> None:
    """Retreat land units stack by stack, each split by the letter's paths and by the borders."""
    board.eliminate([u for u in units if Mark.MOBILIZING in u.marks], "15.32", "mobilizing")
    ordered = partial(paths_ordered, board, attack, who)

    def terms(unit: Unit) -> Hashable:
        hovers = special_units.is_hovercraft(board, unit)
        return ordered(unit), _closed_near(board, unit, length), hovers

    # In fog the attacker cannot know whom the defender's retreat would displace.
    wishes = () if board.has_fog and who == "defender" else _wishes(attack.clauses)
    for party in parties(board.surviving(names(units)), terms):
        origin, paths = party[0].place, ordered(party[0])
        camouflage.show(board, board.land_at(origin))
        going, mates = tuple(names(party)), tuple(names(board.land_at(origin)))
        board.then(
            RetreatChoice(
                owner=chooser, units=going, mates=mates, length=length, paths=paths, wishes=wishes
            )
        )


def _closed_near(board: Board, unit: Unit, length: int) -> frozenset[str]:
    """Units part company where a border is closed to some of them (16.21)."""
    near = spread([unit.place], board.ground.exits.__getitem__, length)
    closed = restrictions.closed_to_retreat(board, unit, cornered=not board.predates(2))
    return closed & {board.ground.country[hex_] for hex_ in near}


@cached
def _ways_back(
    board: Board, party: Party, mates: Party, length: int, rally: str, own_units: bool
) -> tuple[Withdrawal, bool]:
    """11.6, 16.12: neutral ground is the last resort, as the path is often the enemy's choice.

    It says also whether the party is so cornered.
    """
    first, ranking = board.unit(party[0]), doctrine.falling_back(board, rally, own_units=own_units)
    ways = Withdrawal(rear_of(board, first.side, ranking), first.place, party, length, mates)
    if board.predates(2) or not board.inviolate_countries() or ways.paths:
        return ways, False
    return replace(ways, rear=rear_of(board, first.side, ranking, cornered=True)), True


def is_possible(board: Board, unit: Unit, length: int) -> bool:
    mates = tuple(names(board.land_at(unit.place)))
    ways, _ = _ways_back(board, (unit.id,), mates, length, board.home(unit.side), own_units=True)
    return bool(ways.paths)


def _wishes(orders: Orders) -> tuple[Wish, ...]:
    return tuple((unit, order.hex) for order in of_type(Displace, orders) for unit in order.units)


class RetreatChoice(Choice[Board]):
    name = "retreat"
    rule = "23.12"
    accepts = (Retreat, Displace)
    units: Party
    mates: Party
    length: int
    paths: tuple[Path, ...]
    wishes: tuple[Wish, ...]

    def _ways(self, board: Board, party: Party, rally: str = "") -> tuple[Withdrawal, bool]:
        rally, is_own = rally or board.home(self.owner), board.unit(party[0]).side == self.owner
        return _ways_back(board, party, self.mates, self.length, rally, own_units=is_own)

    def _withdrawal(self, board: Board, rally: str = "") -> Withdrawal:
        return self._ways(board, self.units, rally)[0]

    def _checked(self, board: Board, party: Party, path: Path) -> Withdrawal:
        withdrawal, cornered = self._ways(board, party)
        check_path(board, withdrawal, path, cornered=cornered)
        return withdrawal

    def _ordered(self, withdrawal: Withdrawal) -> Path | None:
        """The first of the letter's paths that is legal now."""
        cut = (path[: self.length] for path in self.paths)
        return next((path for path in cut if path in withdrawal.paths), None)

    def contingency(self, board: Board) -> Orders | None:
        withdrawal = self._withdrawal(board)
        if path := self._ordered(withdrawal):
            answers = list(islice(self._answers(withdrawal), 2))
            if len(answers) == 1:
                return answers[0]
            board.emit(DisplacementOpen(units=self.units, path=path), "11.71")
        elif withdrawal.paths:
            self._report_refusals(board)
        return None

    def _report_refusals(self, board: Board) -> None:
        if not self.paths:
            board.emit(RetreatMissing(units=self.units, own=board.has_fog), self.rule)
        for path in dict.fromkeys(path[: self.length] for path in self.paths):
            try:
                self._checked(board, self.units, path)
            except IllegalOrderError as error:
                event = RetreatIllegal(units=self.units, path=path, why=error.message)
                board.emit(event, error.rule)

    def answers(self, board: Board) -> Iterator[Orders]:
        withdrawal = self._withdrawal(board)
        if board.predates(3) or len(withdrawal.paths) < 2 or self._ordered(withdrawal):
            return self._answers(withdrawal)
        # One way of making room for each path, since there can be hundreds.
        return (_as_orders(path, next(withdrawal.plans(path))) for path in withdrawal.paths)

    def _answers(self, withdrawal: Withdrawal) -> Iterator[Orders]:
        if not withdrawal.paths:
            yield []
        ordered = self._ordered(withdrawal)
        for path in [ordered] if ordered else withdrawal.paths:
            wished = withdrawal.plans(path, self.wishes)
            for plan in wished if self._wishes_hold(withdrawal, path) else withdrawal.plans(path):
                yield _as_orders(path, plan)

    def _wishes_hold(self, withdrawal: Withdrawal, path: Path) -> bool:
        """The letter's displacements stand only with its path, and only if they work out."""
        return path == self._ordered(withdrawal) and any(withdrawal.plans(path, self.wishes))

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        order = orders.get("retreat")
        if not isinstance(order, StandingRetreat):
            return None
        return next(self._answers(self._withdrawal(board, rally=order.hex)))

    def carry_out(self, board: Board, answer: Orders) -> None:
        whole = self._withdrawal(board)
        if not whole.paths:
            board.eliminate(board.surviving(self.units), "11.64", "no-retreat")
            return
        ordered, wishes, waiting = self._ordered(whole), _wishes(answer), list(self.units)
        for order in sorted(of_type(Retreat, answer), key=lambda order: not order.units):
            party = tuple(dict.fromkeys(order.units or waiting))
            results.check_named(party, waiting, "11.6", "waiting to retreat")
            if not party:
                raise IllegalOrderError("11.6", "every unit has a path already", "drop a line")
            if ordered and order.path != ordered:
                message = "the attacker's path is legal, and only the displacements are yours"
                raise IllegalOrderError(self.rule, message, f"write `retreat {' '.join(ordered)}`")
            wishes = self._retreat(board, party, order.path, wishes)
            waiting = [name for name in waiting if name not in party]
        if waiting:
            way_out = f"write `retreat {' '.join(ordered or whole.paths[0])}`, or another path"
            raise IllegalOrderError("11.6", f"there is no path for {listing(waiting)}", way_out)
        if wishes:
            message = f"this retreat cannot displace {wishes[0][0]} to {wishes[0][1]}"
            raise IllegalOrderError("11.72", message, "drop that line, or take a listed answer")

    def _retreat(
        self, board: Board, party: Party, path: Path, wishes: tuple[Wish, ...]
    ) -> tuple[Wish, ...]:
        """Move one party, and hand back the wishes that it did not use."""
        withdrawal = self._checked(board, party, path)
        plans = list(islice(withdrawal.plans(path, wishes), 2))
        if len(plans) != 1:
            shoves = next(withdrawal.plans(path)).shoves
            lines = [f"`{Displace(units=s.units, hex=s.to).text()}`" for s in shoves]
            message = "this path displaces units, and the answer does not settle where they go"
            raise IllegalOrderError("11.71", message, f"for instance, add {listing(lines)}")
        if self._wishes_hold(withdrawal, path) and not any(
            plan.stacks == plans[0].stacks for plan in withdrawal.plans(path, self.wishes)
        ):
            message = "the attacker's letter has a legal displacement here, and that stands"
            raise IllegalOrderError(self.rule, message, "take one of the listed answers")
        _execute(board, withdrawal, path, plans[0])
        return plans[0].wishes

    def question(self, board: Board) -> Mapping[str, object]:
        facts = {"units": self.units, "hex": board.unit(self.units[0]).place, "length": self.length}
        return facts if board.predates(3) else {**facts, "why": self._why_asked(board)}

    def _why_asked(self, board: Board) -> str:
        if self._ordered(self._withdrawal(board)):
            return "displacement"
        return "illegal" if self.paths else "missing"


def _as_orders(path: Path, plan: Plan) -> Orders:
    return [Retreat(path=path), *(Displace(units=s.units, hex=s.to) for s in plan.shoves)]


def _execute(board: Board, withdrawal: Withdrawal, path: Path, plan: Plan) -> None:
    for base in plan.air_evicted:
        airbases.drive_off(board, board.grounded_at(base), "11.71", "displaced")
    for shove in plan.shoves:
        if units := board.surviving(shove.units):  # 16.42: a violation on the way may cost lives
            arrival.go(board, units, (shove.to,), "displaced", "11.71")
    if units := board.surviving(withdrawal.party):
        arrival.go(board, units, path, "retreated", "11.6")
    trails = [*board.track(TRAILS, []), [withdrawal.origin, *path[:-1]]]
    board.change(events.track(TRAILS, trails), rule="11.81")
