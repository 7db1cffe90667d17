"""12.1, 12.2 and 16.0 Naval supply: each fleet's home port, and the ships kept in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.play import cached
from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board, HexSet
from pbm.games.ww3.model.counters import ASW, CD, FLEETS, SS, SUBS, SURF_A, SURFACE, Mark
from pbm.games.ww3.model.orders import Base, Run
from pbm.games.ww3.rules import supply, waters

LONGEST_ROUTE = 30  # 12.1


@dataclass(frozen=True)
class Station:
    """Fleets of one class in one hex, and the port that keeps them there."""

    units: tuple[Unit, ...]
    port: str
    most: int
    """The longest route that needs no more ships in port than the shortest does."""


def mode(unit: Unit) -> str:
    return str(unit.marks.get(Mark.MODE, "silent"))


def ship_class(unit: Unit) -> str:
    """Only ships of the same class relieve one on station."""
    return "surface" if counters.kind(unit) in SURFACE else counters.kind(unit)


def column(unit: Unit) -> str:
    """Of the Range Attenuation Table, and the row of the Transit Attack Table."""
    return f"{counters.kind(unit)} {mode(unit)}" if counters.kind(unit) in SUBS else "surface"


def bases(board: Board, unit: Unit) -> HexSet:
    """16.2. A nation that supplies itself at home does so from its ports too (11.3)."""
    nation, supplied = board.nation(unit), supply.network(board, unit.side)
    own = board.ground.within(*nation.countries) if nation.home_supply else frozenset()
    return board.ports(unit.side) & (supplied | own)


def is_in_port(board: Board, unit: Unit) -> bool:
    return unit.place in bases(board, unit)


def _groups(units: Sequence[Unit]) -> list[list[Unit]]:
    groups: dict[tuple[object, ...], list[Unit]] = {}
    for unit in units:
        is_carrier, home = counters.kind(unit) == SURF_A, unit.marks.get(Mark.HOME_PORT, "")
        key = unit.place, column(unit), is_carrier, home
        groups.setdefault((*key, counters.nation(unit)), []).append(unit)
    return [groups[key] for key in sorted(groups)]


def _ports_in_range(board: Board, group: Sequence[Unit]) -> dict[str, int]:
    """12.1.2: with the distance to each. Their home port comes first, and then the nearest."""
    first, ports = group[0], bases(board, group[0])
    far = board.ground.by_sea(first.place, LONGEST_ROUTE, waters.closed_to(board, group) - ports)
    ratios, home = board.charts.ratios[column(first)], first.marks.get(Mark.HOME_PORT)
    in_range = (port for port in ports & far.keys() if ratios[far[port]])
    ranked = sorted(in_range, key=lambda port: (port != home, far[port], port))
    return {port: far[port] for port in ranked}


class _Reserves:
    """The ships in each port that no group has claimed yet (12.1.3)."""

    def __init__(self, board: Board, in_port: Sequence[Unit]) -> None:
        self._board = board
        self._free = Counter((unit.place, ship_class(unit)) for unit in in_port)
        self._spare: Counter[tuple[str, str, str, tuple[int, int]]] = Counter()
        """Places at sea that a group has paid for and not filled."""

    def stations(self, group: list[Unit]) -> Iterator[Station]:
        board, first = self._board, group[0]
        ratios = board.charts.ratios[column(first)]
        for port, distance in _ports_in_range(board, group).items():
            ratio = ratios[distance]
            if group and ratio and (count := self._claim(group, port, ratio)):
                most = max(n for n, other in enumerate(ratios) if other == ratio)
                yield Station(tuple(group[:count]), port, most)
                group = group[count:]

    def _claim(self, group: Sequence[Unit], port: str, ratio: tuple[int, int]) -> int:
        (at_sea, in_port), pool = ratio, (port, ship_class(group[0]))
        if not in_port:
            return len(group)
        key = group[0].place, *pool, ratio
        count = min(len(group), self._spare[key] + self._free[pool] * at_sea // in_port)
        needed = ceil(max(count - self._spare[key], 0) * Fraction(in_port, at_sea))
        self._free[pool] -= needed
        self._spare[key] += needed * at_sea // in_port - count
        return count


@cached
def allot(board: Board, side: str) -> tuple[list[Station], list[Unit]]:
    """The fleets at sea that can be kept there, and the naval units that are out of supply."""
    fleets = board.on_map(side, *FLEETS)
    at_sea = [unit for unit in fleets if not is_in_port(board, unit)]
    reserves = _Reserves(board, [unit for unit in fleets if unit not in at_sea])
    found = [station for group in _groups(at_sea) for station in reserves.stations(group)]
    on_station = {unit.id for station in found for unit in station.units}
    ashore = [unit for unit in board.on_map(side, CD, ASW) if not supply.is_supplied(board, unit)]
    return found, [*(unit for unit in at_sea if unit.id not in on_station), *ashore]


def why_unsupported(board: Board, units: Sequence[Unit]) -> IllegalOrderError:
    names = listing(forces.names(units))
    if not (ports := _ports_in_range(board, units)):
        message = f"{names} would be out of range of your ports"
        return IllegalOrderError("12.1", message, "stay nearer")
    port, distance = next(iter(ports.items()))
    at_sea, in_port = board.charts.ratios[column(units[0])][distance] or (0, 0)
    message = f"too few ships are in port to keep {names} on station"
    way_out = f"at {distance} hexes from {port}, {in_port} must stay there for each {at_sea} at sea"
    return IllegalOrderError("12.1", message, way_out)


def due_to_sink(board: Board, side: str) -> list[Unit]:
    """16.1.2: those in their second turn without supply, which have not regained it."""
    return [unit for unit in allot(board, side)[1] if unit.marks.get(Mark.ADRIFT, 0) >= 2]


class Running(OrderStep[Board]):
    name = "running"

    order: Run

    def do(self, board: Board) -> None:
        wanted = self.order.mode
        able, what = ((SS,), "a conventional sub") if wanted == "snort" else (SUBS, "a sub")
        check = forces.only("12.2", what, *able)
        units = forces.pick(board, self.side, self.order.units, check, able)
        board.mark(units, Mark.MODE, None if wanted == "silent" else wanted)


class Basing(OrderStep[Board]):
    name = "basing"

    order: Base

    def do(self, board: Board) -> None:
        check = forces.only("12.1.4", "a fleet that needs a home port", *FLEETS)
        units = forces.pick(board, self.side, self.order.units, check, FLEETS)
        if any(self.order.hex not in bases(board, unit) for unit in units):
            message = f"{self.order.hex} is not a friendly port that is in supply"
            raise IllegalOrderError("16.2", message, "choose another")
        board.mark(units, Mark.HOME_PORT, self.order.hex)
