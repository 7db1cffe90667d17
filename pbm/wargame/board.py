"""What any board does with its units: marking them, and taking them off the map."""

from collections.abc import Container, Iterable, Sequence

from pbm.engine import events
from pbm.engine.events import Change
from pbm.engine.play import Play
from pbm.engine.position import Unit


class OpenlyMarked(Play):
    """For a game in which no mark is a secret."""

    def mark(self, units: Iterable[Unit], mark: str, value: object = True) -> None:
        """None takes the mark off."""
        now = (self.unit(unit.id) for unit in units)
        if changes := [events.mark(u.id, mark, value) for u in now if u.marks.get(mark) != value]:
            self.change(*changes)

    def unmark(self, *marks: str, side: str | None = None) -> None:
        """Take marks off every unit, or off one side's."""
        units = (u for u in self.position.units.values() if u.marks and side in (None, u.side))
        if changes := [events.mark(u.id, m, None) for u in units for m in marks if m in u.marks]:
            self.change(*changes)


def unmarking(units: Iterable[Unit], lasting: Container[str] = ()) -> list[Change]:
    return [events.mark(u.id, m, None) for u in units for m in sorted(u.marks) if m not in lasting]


def taking_off(units: Sequence[Unit], box: str, lasting: Container[str] = ()) -> list[Change]:
    """A unit that leaves the map loses its marks, all but the lasting ones."""
    return [*unmarking(units, lasting), *(events.place(unit.id, box) for unit in units)]
