"""Marks on units, for a game in which none is a secret."""

from collections.abc import Iterable

from pbm.engine import events
from pbm.engine.play import Play
from pbm.engine.position import Unit


class OpenlyMarked(Play):
    def mark(self, units: Iterable[Unit], mark: str, value: object = True) -> None:
        """None takes the mark off."""
        now = (self.unit(unit.id) for unit in units)
        if changes := [events.mark(u.id, mark, value) for u in now if u.marks.get(mark) != value]:
            self.emit("step", "", changes)

    def unmark(self, *marks: str, side: str | None = None) -> None:
        """Take marks off every unit, or off one side's."""
        units = (u for u in self.position.units.values() if u.marks and side in (None, u.side))
        if changes := [events.mark(u.id, m, None) for u in units for m in marks if m in u.marks]:
            self.emit("step", "", changes)
