"""Reads the TOML files of scenarios and maps, which a person may have edited."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import isfinite
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pbm import limits
from pbm.errors import PbmError
from pbm.files.structured import parse_toml
from pbm.files.text import decode, read_bytes
from pbm.worlds.faults import Fault, FaultyFilesError

_KEY = re.compile(r"(?!(str|int|bool|float)$)[^\[\]]+")
_MARK = "pbm-looks-here"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        table = parse_toml(text_of(path), str(path))
    except tomllib.TOMLDecodeError as error:
        raise PbmError(f"{path}: {error}") from None
    _check_plain(table, "", path)
    return table


def _check_plain(value: object, key: str, path: Path) -> None:
    """A game keeps its world as JSON, which has no dates and no infinity."""
    if isinstance(value, dict):
        for name, inner in value.items():
            _check_plain(inner, name, path)
    elif isinstance(value, list):
        for inner in value:
            _check_plain(inner, key, path)
    elif not isinstance(value, str | int) and not (isinstance(value, float) and isfinite(value)):
        raise PbmError(f"{path}: {key} cannot be {value}; if it is text, put it in quotes")


@contextmanager
def blaming(*paths: Path) -> Iterator[None]:
    """Names each setting that does not fit its model, with its line in one of these files."""
    try:
        yield
    except ValidationError as error:
        raise FaultyFilesError(misfits(error, paths)) from None


def misfits(error: ValidationError, paths: Sequence[Path]) -> Iterator[Fault]:
    for each in error.errors():
        # The choices of a union, and a validator, are in `loc` too.
        keys = [key for key in each["loc"] if isinstance(key, int) or _KEY.fullmatch(key)]
        name = ".".join(str(key + 1 if isinstance(key, int) else key) for key in keys)
        told = {
            "extra_forbidden": f"{name} is not a setting; mend its spelling, or delete it",
            "missing": f"{name} is missing; add it",
        }
        reason = each["msg"].removeprefix("Value error, ").replace("Input should", "it must")
        message = told.get(each["type"]) or f"{name}: {reason}".removeprefix(": ")
        yield Fault(f"{where_is(keys, paths)}: {message}")


def where_is(keys: Sequence[str | int], paths: Sequence[Path]) -> str:
    """The file and line of a setting, or of as much of its name as there is.

    Of files that have it, the first counts. It may stand in a table `scenario`.
    """
    found = []
    for path in paths:
        with suppress(PbmError, OSError):
            table = read_toml(path)
            for lead in ((), ("scenario",)):
                if held := _as_far_as(table, (*lead, *keys)):
                    found.append((len(held) - len(lead), path, held))
    _, path, held = max(found, key=lambda each: each[0], default=(0, paths[0], []))
    return f"{path}, line {_line_of(path, held)}" if path.is_file() else str(path)


def _as_far_as(value: Any, keys: Sequence[str | int]) -> list[str | int]:
    try:
        return [keys[0], *_as_far_as(value[keys[0]], keys[1:])]
    except (LookupError, TypeError):
        return []


def _line_of(path: Path, keys: Sequence[str | int]) -> int:
    """tomllib tells no positions, so the value is changed, and the two texts are compared."""
    import tomlkit

    text = text_of(path)
    document: Any = tomlkit.parse(text)
    table = document
    for key in keys[:-1]:
        table = table[key]
    if not keys:
        return 1
    key = keys[-1]
    while isinstance(table[key], dict | list) and table[key]:  # a table is where its first key is
        table, key = table[key], 0 if isinstance(table[key], list) else next(iter(table[key]))
    table[key] = _MARK
    changed = tomlkit.dumps(document)
    return changed.count("\n", 0, changed.find(_MARK)) + 1


def where_said(word: str, paths: Sequence[Path], *, last: bool = False) -> str:
    """The first line, or the last, that has a word outside comments."""
    whole = re.compile(rf"(?<![\w.-]){re.escape(word)}(?![\w-])")
    places = [
        f"{path}, line {number}"
        for path in paths
        for number, line in enumerate(text_of(path).split("\n"), start=1)
        if "=" in line and whole.search(line.partition("#")[0])
    ]
    return places[-1 if last else 0] if places else f"{paths[0]}, line 1"


def text_of(path: Path) -> str:
    return decode(read_bytes(path, limits.TOML_BYTES), str(path))
