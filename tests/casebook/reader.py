"""Cuts a file into cases, and each case into lines."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from tests.casebook.directives import CaseError


@dataclass(frozen=True)
class Line:
    where: str
    text: str
    """With the indented lines that follow it."""


@dataclass(frozen=True)
class Case:
    id: str
    where: str
    lines: list[Line]


def read_cases(path: Path) -> list[Case]:
    """What stands above the first `case` line is part of every case in the file."""
    shared: list[Line] = []
    cases: list[Case] = []
    for line in _lines(path):
        if line.text.split()[0] != "case":
            (cases[-1].lines if cases else shared).append(line)
        elif heading := re.fullmatch(r"case [^:]+: (.+)", line.text):
            claim = "-".join(re.findall(r"[a-z0-9]+", heading[1].lower().replace("'", "")))
            cases.append(Case(f"{path.stem}:{claim}", line.where, list(shared)))
        else:
            raise CaseError(f"{line.where}: write `case RULES: CLAIM`")
    if not cases:
        raise CaseError(f"{path} holds no case")
    return cases


def _lines(path: Path) -> list[Line]:
    lines: list[Line] = []
    for number, raw in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if not (text := " ".join(raw.partition("#")[0].split())):
            continue
        if raw[0].isspace() and lines:
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text}\n{text}")
        elif text.startswith("use "):
            lines += _lines(path.with_name(f"{text.removeprefix('use ')}.setting"))
        else:
            lines.append(Line(f"{path}:{number}", text))
    return lines
