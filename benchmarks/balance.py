"""Plays each scenario with the computer on every side, and writes scenarios/records.json.

Arguments name the starts of the ids to play; the other records stay.
"""

import json
import sys
from dataclasses import asdict
from multiprocessing import Pool
from statistics import median_low

from benchmarks import arena
from pbm.worlds import catalogue

GAMES = {
    "classic": 200,
    "moscow/campaign": 2,
    "moscow/1998": 2,
    "moscow/korea": 40,
    "red-star": 20,
    "": 8,
}
"""By the first start that an id has."""


def outcome(scenario: str, seed: int) -> tuple[list[str], int, int, float]:
    result = arena.play(scenario, {}, seed)
    return result.winners, result.turns, result.letters, result.slowest


def main(starts: tuple[str, ...]) -> None:
    path = catalogue.records_file()
    with Pool() as pool:
        for listing in (it for it in catalogue.scenarios() if it.id.startswith(starts)):
            games = next(n for start, n in GAMES.items() if listing.id.startswith(start))
            jobs = [(listing.id, seed) for seed in range(1, games + 1)]
            winners, turns, letters, times = zip(*pool.starmap(outcome, jobs, 1), strict=True)
            wins = {side: sum(side in each for each in winners) for side in listing.sides}
            record = catalogue.Record(
                median_low(turns), median_low(letters), wins, winners.count([])
            )
            records = json.loads(path.read_bytes()) | {listing.id: asdict(record)}
            lines = (
                f" {json.dumps(name)}: {json.dumps(records[name])}" for name in sorted(records)
            )
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n")
            print(f"{listing.id}: {record.length}; {record.lean}; {max(times):.1f} s", flush=True)


if __name__ == "__main__":
    main(tuple(sys.argv[1:]) or ("",))
