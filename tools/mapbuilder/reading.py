"""Reads a recipe: one TOML file, or a folder of them with its places in CSV files."""

import csv
import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pbm.errors import PbmError

from .recipe import Recipe


def read_recipe(path: Path) -> Recipe:
    settings: dict[str, Any] = {}
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        for key, value in _read(file).items():
            if key not in settings:
                settings[key] = value
            elif isinstance(value, list):
                settings[key] += value
            else:
                raise PbmError(f"{file.name}: another file has already set {key}")
    try:
        return Recipe.model_validate(settings)
    except ValidationError as error:
        raise PbmError(f"{path.name}: {error}") from error


def _read(file: Path) -> dict[str, Any]:
    try:
        text = file.read_text(encoding="utf-8")
        if file.suffix == ".csv":
            return {
                "places": [_place(row) for row in csv.DictReader(text.splitlines(), restval="")]
            }
        return tomllib.loads(text)
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise PbmError(f"{file.name}: {error}") from error
    except KeyError as error:
        raise PbmError(f"{file.name} has no column {error}") from error


def _place(row: dict[str, str]) -> dict[str, Any]:
    return {
        "name": row["name"],
        "town": (row["today"] or row["name"], row["code"]) if row["code"] else None,
        "features": row["features"].split(),
        "hex": row["hex"] or None,
        "why": row["why"],
    }
