"""Rewrites scenarios/hashes/current.json: `python -m tools.write_hashes [--release]`.

With --release it also adds the file for this version, as `python -m tests.frozen.freeze` does.
"""

import argparse
import json

from pbm import __version__
from pbm.errors import PbmError
from pbm.files.atomic import save_text
from pbm.worlds.catalogue import load_world, scenarios
from pbm.worlds.hashes import CURRENT, file_for, hash_of_files
from pbm.worlds.parts import Hashes, hashes_of, parts_of


def shipped_hashes() -> dict[str, Hashes]:
    return {listing.id: hashes_of(parts_of(load_world(listing.id))) for listing in scenarios()}


def write_current() -> None:
    _save(CURRENT, {"files": hash_of_files(), "worlds": shipped_hashes()})


def add_release(version: str) -> None:
    if file_for(version).exists():
        raise PbmError(f"{file_for(version)} exists, and is never made again")
    _save(version, shipped_hashes())
    write_current()


def _save(release: str, value: object) -> None:
    file_for(release).parent.mkdir(exist_ok=True)
    save_text(file_for(release), json.dumps(value, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", action="store_true")
    try:
        if parser.parse_args().release:
            add_release(__version__)
        else:
            write_current()
    except PbmError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
