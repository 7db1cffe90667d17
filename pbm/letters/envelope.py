"""The lines that address a letter: game, side, letter, key and dice."""

from dataclasses import dataclass, field

from pbm.engine.letter import Remark
from pbm.letters.lines import Line, fault, is_number
from pbm.letters.vocabulary import ENVELOPE


@dataclass
class Envelope:
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)

    @property
    def game(self) -> str:
        return self.values.get("game", "")

    @property
    def side(self) -> str:
        return self.values.get("side", "").casefold()

    @property
    def key(self) -> str:
        return self.values.get("key", "").casefold()

    @property
    def number(self) -> int | None:
        return int(self.values["letter"]) if "letter" in self.values else None

    def read(self, line: Line) -> Remark | None:
        name, number = line[0].folded, line[0].line
        value = " ".join(word.text for word in line[1:])
        if name in self.lines:
            return fault(number, f"this is a second `{name}` line", "keep one")
        self.lines[name] = number
        if not value or (name == "letter" and not is_number(value)):
            found = f"'{value}' is not a number" if value else f"`{name}` stands alone"
            return fault(number, found, f"write `{ENVELOPE[name]}`")
        self.values[name] = value
        return None

    def supply(self, **values: str) -> None:
        """What the writer left out, and his message shows in another way."""
        for name in values.keys() - self.lines.keys():
            self.values[name], self.lines[name] = values[name], 0

    def lacking(self, *names: str) -> list[Remark]:
        start = min(self.lines.values(), default=0)
        return [
            fault(start, f"there is no `{name}` line", f"add `{ENVELOPE[name]}`, as on your form")
            for name in names
            if name not in self.lines
        ]
