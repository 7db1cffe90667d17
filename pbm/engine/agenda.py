"""Orders that are accepted and not yet played. They stay secret until each one's turn comes."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from pydantic import BaseModel

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.play import Play

ItemT = TypeVar("ItemT", bound=BaseModel)


class Agenda(Generic[ItemT]):
    """One side's queue. The list is stored once, and only the place in it changes."""

    def __init__(self, play: Play, side: str, name: str, kind: type[ItemT]) -> None:
        self._play, self._side, self._kind = play, side, kind
        self._list, self._place = f"agenda:{name}", f"agenda:{name}:at"

    def write(self, items: Iterable[ItemT]) -> None:
        self._store({self._list: [_stored(item) for item in items] or None, self._place: None})

    def rest(self) -> list[ItemT]:
        return [self._kind.model_validate(item) for item in self._rest()]

    def peek(self) -> ItemT | None:
        return next((self._kind.model_validate(item) for item in self._rest()), None)

    def take(self) -> ItemT | None:
        item, (taken, front) = self.peek(), self._state()
        if item is None:
            self.write(())
        else:
            self._store({self._place: [taken, front[1:]] if front else [taken + 1, []]})
        return item

    def put_back(self, *items: ItemT) -> None:
        """What is left of an order that has been interrupted. It is the next to be taken."""
        taken, front = self._state()
        self._store({self._place: [taken, [*map(_stored, items), *front]]})

    def _state(self) -> tuple[int, list[Json]]:
        taken, front = self._play.secret(self._side, self._place) or (0, [])
        return taken, front

    def _rest(self) -> list[Json]:
        taken, front = self._state()
        return [*front, *(self._play.secret(self._side, self._list) or [])[taken:]]

    def _store(self, values: dict[str, Json]) -> None:
        play, side = self._play, self._side
        changed = {name: v for name, v in values.items() if play.secret(side, name) != v}
        if changes := [events.secret(side, name, value) for name, value in changed.items()]:
            play.change_in_secret(side, *changes)


def _stored(item: BaseModel) -> Json:
    return item.model_dump(mode="json", exclude_defaults=True)
