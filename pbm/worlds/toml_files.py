"""Reads the TOML files of scenarios and maps, which a person may have edited."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from math import isfinite
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pbm import limits
from pbm.errors import PbmError
from pbm.files.structured import parse_toml
from pbm.files.text import decode, read_bytes


def read_toml(path: Path) -> dict[str, Any]:
    try:
        table = parse_toml(decode(read_bytes(path, limits.TOML_BYTES), str(path)), str(path))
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
def blaming(where: object) -> Iterator[None]:
    """Names the file, and the first setting in it that does not fit its model."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        raise PbmError(f"{where}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None
