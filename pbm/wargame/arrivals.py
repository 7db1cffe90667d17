"""Arrivals: units that wait in a box until their turn, and then enter at certain places."""

from collections.abc import Collection
from dataclasses import dataclass

from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.play import Play
from pbm.engine.position import Unit


@dataclass(frozen=True)
class Arrivals:
    box: str
    rule: str
    verb: str = "enter"
    """The rulebook's word for coming on."""
    when_shut_out: str = "it must wait"

    def waiting(self, play: Play, *sides: str) -> list[Unit]:
        return [unit for unit in play.position.at(self.box) if unit.side in sides]

    def check_turn(self, play: Play, name: str, turn: int) -> None:
        if turn > play.turn:
            raise IllegalOrderError(self.rule, f"{name} is not due yet", f"it comes on turn {turn}")

    def check_place(self, name: str, place: str, places: Collection[str]) -> None:
        if place not in places:
            raise self.refusal(name, place, some_of(places) if places else "")

    def refusal(self, name: str, place: str, instead: str) -> IllegalOrderError:
        """`instead` says where it can come on. It is empty if there is no such place."""
        way_out = f"it can {self.verb} at {instead}" if instead else self.when_shut_out
        return IllegalOrderError(self.rule, f"{name} cannot {self.verb} at {place}", way_out)
