"""8.0 Stacking."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Choice, Orders
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.orders import Lose
from pbm.games.moscow.rules import camouflage, doctrine, special_units
from pbm.wargame.stacking import breaches, over_limit, stack_with

LAND_LIMIT_WITH_HQ, COMBINED_LIMIT = 5, 5
BASE_CAPACITY = {"major-airbase": 5, "minor-airbase": 2}  # 6.42
_UNCOUNTED = ("cruise missile", "naval")  # 13.62


def capacity(board: Board, hex_: str) -> int:
    if hex_ in board.ground.sea:
        return len(special_units.ships_at(board, hex_))  # 13.12
    features = board.map.hexes[hex_].features
    return max([0, *(room for kind, room in BASE_CAPACITY.items() if kind in features)])


def is_counted(board: Board, unit: Unit) -> bool:
    return board.kind(unit) not in _UNCOUNTED


def breach(board: Board, hex_: str, stack: Sequence[Unit]) -> IllegalOrderError | None:
    """The limit that these units would break by standing in the hex together."""
    if hex_ not in board.map.hexes:  # 9.24
        return None
    stack = [unit for unit in stack if is_counted(board, unit)]
    air = [unit for unit in stack if board.is_air(unit)]
    land = [unit for unit in stack if not board.is_air(unit)]
    hqs = [unit for unit in land if board.counter(unit).is_hq]
    if len(hqs) > 1:
        return _too_many("8.11", hex_, hqs, "HQs", "1")
    if hqs and len(land) > LAND_LIMIT_WITH_HQ:
        return _too_many("8.11", hex_, land, "land units", "4 and the HQ")
    if not hqs and len(land) > (limit := board.scenario.stacking):
        if board.scenario.quotas:
            return _too_many("22.6", hex_, land, "land units", str(limit))
        return _too_many("8.0", hex_, land, "land units", f"{limit}, or 4 with an HQ")
    if air and len(air) > capacity(board, hex_):
        return _too_many("6.42", hex_, air, "air units", str(capacity(board, hex_)))
    if len(stack) > COMBINED_LIMIT and hex_ not in board.ground.sea:
        return _too_many("8.13", hex_, stack, "land and air units", "5")
    return None


def _too_many(
    rule: str, hex_: str, units: Sequence[Unit], what: str, limit: str
) -> IllegalOrderError:
    return over_limit(rule, hex_, f"{len(units)} {what}", f"the limit there is {limit}", units)


def has_room(board: Board, hex_: str, arrivals: Sequence[Unit]) -> bool:
    return breach(board, hex_, stack_with(board, hex_, arrivals)) is None


def check_room(board: Board, hex_: str, arrivals: Sequence[Unit]) -> None:
    if error := breach(board, hex_, stack_with(board, hex_, arrivals)):
        raise error


def check_left_behind(board: Board, hex_: str, leavers: Sequence[Unit] = ()) -> None:
    """8.11: an HQ that leaves a hex takes the room for a fourth unit with it."""
    staying = [unit for unit in board.land_at(hex_) if unit not in leavers]
    if error := breach(board, hex_, staying):
        raise error


def overstacked_hexes(board: Board, side: str) -> list[str]:
    hexes = sorted({unit.place for unit in board.land_units(side)})
    return list(breaches(board, breach, side, hexes))


def eliminate_excess(board: Board, side: str) -> None:
    """8.0, for a stack that was over the limit before the phase, and still is at its end."""
    for hex_ in overstacked_hexes(board, side):
        if not board.faults:
            message = f"{hex_} is still overstacked, and you will have to give up the excess"
            board.alert(None, "8.0", message)
        thin_out(board, side, hex_)


def thin_out(board: Board, side: str, hex_: str) -> None:
    land = [unit for unit in board.land_at(hex_) if unit.side == side]
    camouflage.show(board, land)
    board.then(Overstack(owner=side, hex=hex_, units=tuple(names(land))))


class Overstack(Choice[Board]):
    """The owner picks the units that go."""

    name = "overstack"
    rule = "8.0"
    accepts = (Lose,)
    hex: str
    units: tuple[str, ...]
    """The land units there when movement ended. A reinforcement comes after that (15.0)."""

    def answers(self, board: Board, *, strongest: bool = False) -> Iterator[Orders]:
        land = doctrine.by_worth(board, board.surviving(self.units), strongest=strongest)
        for count in range(len(land) + 1):
            enough = [gone for gone in combinations(names(land), count) if self._mends(board, gone)]
            if enough:
                yield from ([Lose(units=gone)] for gone in enough if gone)
                return

    def _mends(self, board: Board, gone: Sequence[str]) -> bool:
        left = board.surviving(name for name in self.units if name not in gone)
        air = [unit for unit in board.air_at(self.hex) if unit.side == self.owner]
        return breach(board, self.hex, [*left, *air]) is None

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        strongest = doctrine.loses_strongest(orders)
        return None if strongest is None else next(self.answers(board, strongest=strongest))

    def carry_out(self, board: Board, answer: Orders) -> None:
        gone = sorted({name for order in of_type(Lose, answer) for name in order.units})
        legal = [of_type(Lose, other)[0].units for other in self.answers(board)]
        if gone not in [sorted(units) for units in legal]:
            message = f"you must give up just enough of the land units in {self.hex}"
            raise IllegalOrderError(self.rule, message, f"for instance `lose {' '.join(legal[0])}`")
        board.eliminate(board.surviving(gone), self.rule, "overstacked")

    def question(self, board: Board) -> Mapping[str, object]:
        return {"hex": self.hex}
