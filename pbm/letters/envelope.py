"""The lines that address a letter: game, side, letter, key and dice."""

from dataclasses import dataclass, field

from pbm.engine.letter import Remark
from pbm.letters.grammar import fault, is_number
from pbm.letters.lines import Line

USAGE = {
    "game": "game NAME",
    "side": "side SIDE",
    "letter": "letter NUMBER",
    "key": "key YOUR-KEY",
    "dice": "dice YYYY-MM-DD",
}
_REQUIRED = ("game", "side", "letter")


@dataclass
class Envelope:
    values: dict[str, str] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    faults: list[Remark] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)

    @property
    def is_addressed(self) -> bool:
        return all(name in self.values for name in _REQUIRED)


def open_envelope(lines: list[Line]) -> Envelope:
    envelope = Envelope()
    for line in lines:
        if line[0].folded in USAGE:
            _read(envelope, line)
        else:
            envelope.body.append(line)
    for name in _REQUIRED:
        if name not in envelope.lines:
            way_out = f"add `{USAGE[name]}`, as on the form in your report"
            envelope.faults.append(fault(lines[0][0].line, f"there is no `{name}` line", way_out))
    return envelope


def _read(envelope: Envelope, line: Line) -> None:
    name, number = line[0].folded, line[0].line
    value = " ".join(word.text for word in line[1:])
    if name in envelope.lines:
        envelope.faults.append(fault(number, f"this is a second `{name}` line", "keep one"))
        return
    envelope.lines[name] = number
    if not value or (name == "letter" and not is_number(value)):
        found = f"'{value}' is not a number" if value else f"`{name}` stands alone"
        envelope.faults.append(fault(number, found, f"write `{USAGE[name]}`"))
    else:
        envelope.values[name] = value
