"""What lies on the table in an open game."""

from typing import TypedDict

from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.world import World

COUNTERS = "counters"
"""The chart that lists them, if there is one."""


class Pile(TypedDict):
    """What everyone knows of a deck, once all that has been ordered is done."""

    left: int
    discards: list[str]
    held: dict[str, int]


class Table(Play):
    def __init__(self, position: Position, world: World) -> None:
        super().__init__(position)
        self.world = world

    @property
    def playing(self) -> list[str]:
        return [side for side in self.world.sides if side not in self.track("gone", [])]

    @property
    def on_turn(self) -> list[str]:
        return [side for side in self.playing if side in self.track("on-turn", [])]

    @property
    def decks(self) -> dict[str, Pile]:
        return dict(self.track("decks", {}))

    def hand(self, side: str) -> list[list[str]]:
        """Each card's deck and name."""
        return list(self.secret(side, "hand") or [])

    def seals(self, side: str) -> dict[str, str]:
        """The commitments of the texts that are still sealed, by name."""
        return dict(self.track("seals", {}).get(side, {}))

    @property
    def sealed_letters(self) -> dict[str, str | int]:
        """The sides whose letters wait, each with the first dice that it may have, if any."""
        return dict(self.track("sealed-letters", {}))
