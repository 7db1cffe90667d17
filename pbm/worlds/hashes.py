"""Reads scenarios/hashes/: the hash of each part of each world, as released and as it is now."""

import json
import re
from hashlib import sha256
from pathlib import Path

from pbm.files.shipped import shipped
from pbm.worlds.parts import Hashes

CURRENT = "current"
"""The file that only saves loading the shipped worlds. Every other is named for its release."""


def file_for(release: str) -> Path:
    return shipped("scenarios") / "hashes" / f"{release}.json"


def released() -> dict[str, dict[str, Hashes]]:
    """By release, the oldest first, and then by the scenario's id."""
    paths = file_for(CURRENT).parent.glob("[0-9]*.json")
    by_age = sorted(paths, key=lambda path: [int(n) for n in re.findall(r"\d+", path.stem)])
    return {path.stem: json.loads(path.read_bytes()) for path in by_age}


def current() -> dict[str, Hashes]:
    """By the scenario's id. Empty if any file has changed since the hashes were written."""
    path = file_for(CURRENT)
    saved = json.loads(path.read_bytes()) if path.exists() else {}
    return dict(saved["worlds"]) if saved.get("files") == hash_of_files() else {}


def hash_of_files() -> str:
    """Of all that a world can be read from. It costs far less than reading one."""
    folder, whole = shipped("scenarios"), sha256()
    paths = [path for path in folder.rglob("*") if path.suffix in (".csv", ".toml")]
    for name, path in sorted((path.relative_to(folder).as_posix(), path) for path in paths):
        whole.update(f"{name}\0".encode() + sha256(path.read_bytes()).digest())
    return whole.hexdigest()
