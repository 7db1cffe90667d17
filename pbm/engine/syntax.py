"""The notation in which an order declares its syntax: `move <units> [to <goal>]`."""

import re
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal


@dataclass(frozen=True)
class Slot:
    """What a field of an order is filled with."""

    kind: Literal["unit", "hex", "place", "number", "word"]
    many: bool = False
    words: tuple[str, ...] = ()
    """For a word: the choices. Left empty, any word will do."""
    separator: str = ""
    """The word between alternative lists."""

    def label(self, field: str) -> str:
        """How a crib shows it. A long list of choices goes by the field's name."""
        if len(self.words) > 4:
            return field.upper()
        one = "|".join(self.words) or self.kind.upper()
        some = f"{one}..." if self.many else one
        return f"{some} [{self.separator} {some}]" if self.separator else some


UnitName = Annotated[str, Slot("unit")]
Units = Annotated[tuple[str, ...], Slot("unit", many=True)]
Hex = Annotated[str, Slot("hex")]
Hexes = Annotated[tuple[str, ...], Slot("hex", many=True)]
Paths = Annotated[tuple[tuple[str, ...], ...], Slot("hex", many=True, separator="else")]
Place = Annotated[str, Slot("place")]
Places = Annotated[tuple[str, ...], Slot("place", many=True)]
Number = Annotated[int, Slot("number")]
Word = Annotated[str, Slot("word")]


def field_of(element: str) -> str | None:
    """The field that an element such as `<units>` stands for; None for a plain word."""
    return element[1:-1] if element.startswith("<") else None


def spellings(syntax: str) -> list[tuple[str, ...]]:
    """Every way to write an order, with and without each optional part, the fullest first."""
    parts = [
        (optional.split(), []) if optional else ([required],)
        for optional, required in re.findall(r"\[(.*?)\]|(\S+)", syntax)
    ]
    return [tuple(word for part in chosen for word in part) for chosen in product(*parts)]
