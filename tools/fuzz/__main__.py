"""Runs atheris on one reader, and saves each kind of finding in FOLDER/findings.

    python -m tools.fuzz READER FOLDER [-max_total_time=SECONDS] [other options of libFuzzer]

An input's first byte names the seed that it stands in for, and so the way to read it.
"""

import gc
import sys
import traceback
from pathlib import Path
from random import Random
from types import FunctionType

import atheris

from tools.fuzz import READERS, target_named
from tools.fuzz.target import Target

_ROOT = tuple(str(Path(__file__).parents[2] / folder) for folder in ("pbm", "tools"))
_OPTIONS = ("-timeout=30", "-rss_limit_mb=1500", "-len_control=0", "-print_final_stats=1")


class Run:
    def __init__(self, target: Target, folder: Path) -> None:
        self._target, self._findings = target, folder / "findings"
        self._findings.mkdir(parents=True, exist_ok=True)

    def mutate(self, data: bytes, most: int, seed: int) -> bytes:
        """Mostly by words and lines, since other edits seldom get past the first check."""
        chance, head, body = Random(seed), data[:1] or b"\0", data[1:]
        if chance.random() < 0.3:  # libFuzzer drops a good file that covers nothing new
            number = chance.randrange(len(self._target.seeds))
            head, body = bytes([number]), self._target.seeds[number].data
        if chance.random() < 0.25:
            return head + bytes(atheris.Mutate(body or b" ", most - 1))
        numbers = (chance.getrandbits(30) for _ in range(3 * chance.choice((1, 1, 2, 4))))
        edits = zip(numbers, numbers, numbers, strict=True)
        return (head + self._target.edited(body, edits))[:most]

    def read(self, data: bytes) -> None:
        seeds = self._target.seeds
        try:
            seeds[int.from_bytes(data[:1]) % len(seeds)].read(data[1:])
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            last = [frame for frame in frames if frame.filename.startswith(_ROOT)][-1]
            name = f"{type(error).__name__}-{Path(last.filename).stem}-{last.name}"
            if not (path := self._findings / name).exists():
                path.write_bytes(data)
                path.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")
                print(f"FINDING: {path}", flush=True)


def main(reader: str, folder: Path, options: list[str]) -> None:
    target, corpus = target_named(reader, thorough=True), folder / "corpus"
    run = Run(target, folder)
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(bytes([number]) + seed.data)
    target.seeds[0].read(target.seeds[0].data)  # which imports what is imported late
    for each in gc.get_objects():
        if type(each) is FunctionType and str(each.__module__).startswith(tuple(target.modules)):
            atheris.instrument_func(each)
    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={folder}/findings/", *_OPTIONS]
    arguments.append(f"-max_len={max(4096, *(2 * len(seed.data) for seed in target.seeds))}")
    atheris.Setup([*arguments, *options], run.read, custom_mutator=run.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in READERS:
        sys.exit(f"{__doc__}\nThe readers are: {', '.join(READERS)}")
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
