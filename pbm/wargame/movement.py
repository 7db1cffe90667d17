"""Movement: what a step costs, the path that an order means, and how far a unit can go."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import pairwise

from pbm.engine.grid.hexmap import HexMap
from pbm.engine.grid.paths import Links, Path, Reach
from pbm.engine.letter import IllegalOrderError

Ways = Callable[[str], Mapping[str, int]]
"""From a hex: each hex that one unit can step into, with the cost."""


def links_into(hexmap: HexMap, hexes: Container[str], barriers: Set[str]) -> Links:
    """From each hex, those neighbours among `hexes` that no hexside with a barrier cuts off."""
    links = {h: tuple(filter(hexes.__contains__, near)) for h, near in hexmap.neighbours.items()}
    for here, there in hexmap.sides_having(barriers):
        links[here] = tuple(other for other in links[here] if other != there)
    return links


@dataclass(frozen=True)
class TerrainCosts:
    """The column of a terrain chart for one class of unit."""

    enter: Mapping[str, int]
    cross: Mapping[str, int] = field(default_factory=dict)
    """What a hexside's feature adds. Of several, only the first that is listed here counts."""

    def of(self, terrain: str, hexside: Set[str]) -> int:
        for feature, extra in self.cross.items() if hexside else ():
            if feature in hexside:
                return self.enter[terrain] + extra
        return self.enter[terrain]

    def ways(self, hexmap: HexMap, links: Links, closed: Container[str] = ()) -> Ways:
        """A hexside's feature that `enter` lists, such as a road, stands for the hex's terrain."""

        def steps(here: str) -> Iterable[tuple[str, int]]:
            for there in (there for there in links[here] if there not in closed):
                hexside = hexmap.between(here, there)
                if kinds := self.enter.keys() & {hexmap.hexes[there].terrain, *hexside}:
                    yield there, min(self.of(kind, hexside) for kind in kinds)

        return lambda here: dict(steps(here))


def cost_of(ways: Ways, start: str, path: Sequence[str]) -> int:
    return sum(ways(here)[there] for here, there in pairwise((start, *path)))


def cheapest_path(
    ways: Ways, start: str, goal: str, limit: int | None = None, avoid: Container[str] = ()
) -> Path | None:
    return Reach(start, lambda here: ways(here).items(), limit, goal, avoid=avoid).found()


def destinations(
    ways: Ways, start: str, allowance: int, avoid: Container[str] = ()
) -> dict[str, Path]:
    """Every hex in reach, with the cheapest path to it. One hex is always possible."""
    next_door: dict[str, Path] = {there: (there,) for there in ways(start) if there not in avoid}
    return next_door | Reach(start, lambda here: ways(here).items(), allowance, avoid=avoid).paths()


def path_meant(
    start: str,
    listed: Path,
    goal: str,
    check_steps: Callable[[Path], None],
    extend: Callable[[Path, str], Path],
) -> Path:
    """The hexes that an order lists, with or without its start, and then the way on to its goal."""
    path = listed[1:] if listed[:1] == (start,) else listed
    check_steps(path)
    return extend(path, goal) if goal and goal != (start, *path)[-1] else path


def longest_part(path: Path, can_end: Callable[[Path], bool]) -> Path:
    return next(filter(can_end, (path[:length] for length in range(len(path), 0, -1))), ())


def how_far(part: Path) -> str:
    """The way out of a move that is too long."""
    return f"it can get as far as {part[-1]}" if part else "it cannot start"


def route_to(ways: Ways, name: str, start: str, goal: str, allowance: int, rule: str) -> Path:
    """The whole check of a move, for a game that has nothing to add to its ways."""
    if path := destinations(ways, start, allowance).get(goal):
        return path
    if not (path := cheapest_path(ways, start, goal)):
        message = f"no way takes {name} from {start} to {goal}"
        raise IllegalOrderError(rule, message, "choose another hex")
    part = longest_part(path, lambda p: len(p) == 1 or cost_of(ways, start, p) <= allowance)
    message = f"{name} needs {cost_of(ways, start, path)} movement points, and has {allowance}"
    raise IllegalOrderError(rule, message, how_far(part))
