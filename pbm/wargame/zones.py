"""Zones of control: which hexes they cover, and how they hold up a move."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from pbm.engine.grid.paths import Links
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import Play
from pbm.wargame.movement import Ways

_Holder = TypeVar("_Holder")
_NOWHERE: frozenset[str] = frozenset()


def covered(holders: Iterable[_Holder], zone: Callable[[_Holder], Iterable[str]]) -> frozenset[str]:
    """The hexes in the zone of any holder, be that a unit or its hex."""
    return _NOWHERE.union(*map(zone, holders))


def enemy_zones(play: Play, side: str, links: Links) -> frozenset[str]:
    """For a game in which every unit of another side has a zone, along the same links."""
    return covered(play.position.held_against(side, links), links.__getitem__)


@dataclass(frozen=True)
class Stopping:
    """Zones that end a move. Each field is the rule that says so, or empty if the game has none."""

    on_entering: str
    zone_to_zone: str = ""
    """No step leads from one controlled hex straight into another."""
    locking: str = ""
    """A unit that starts in a zone cannot leave it."""

    def breach(
        self, name: str, zones: Container[str], here: str, there: str, *, is_first: bool
    ) -> IllegalOrderError | None:
        """What forbids one step of a move."""
        if here not in zones:
            return None
        if not is_first:
            message = f"{name} enters an enemy zone of control at {here}"
            return IllegalOrderError(self.on_entering, message, "it must stop there")
        if self.locking:
            message = f"{name} starts in an enemy zone of control at {here}"
            return IllegalOrderError(self.locking, message, "it cannot move")
        if self.zone_to_zone and there in zones:
            message = f"{here} and {there} are both in enemy zones of control"
            return IllegalOrderError(self.zone_to_zone, message, "leave all such zones first")
        return None

    def limit(self, ways: Ways, start: str, zones: Container[str]) -> Ways:
        """The ways that are left to a unit that moves from `start`."""

        def left(here: str) -> Mapping[str, int]:
            if here not in zones:
                return ways(here)
            steps = ways(here).items() if here == start else ()
            return {t: c for t, c in steps if not self.breach("", zones, here, t, is_first=True)}

        return left
