"""The computer against a player who passes and the random one, on both sides of a scenario."""

from collections import Counter
from multiprocessing import Pool

from benchmarks import arena

GAMES = {"moscow/korea": 100, "red-star/01-tank-battle": 25, "ww3/standard": 10, "gulf/gulf": 8}
"""On each side, against each opponent."""


def outcome(scenario: str, side: str, opponent: str, seed: int) -> tuple[str, float]:
    others = (other for other in arena.game_of(scenario).world.sides if other != side)
    result = arena.play(scenario, dict.fromkeys(others, opponent), seed)
    return (
        "won" if side in result.winners else "lost" if result.winners else "drawn",
        result.slowest,
    )


def main() -> None:
    print("| Scenario | Against | As | Won | Drawn | Lost | Slowest letter |")
    print("|---|---|---|--:|--:|--:|--:|")
    with Pool() as pool:
        for scenario, games in GAMES.items():
            for opponent in ("pass", "random"):
                for side in arena.game_of(scenario).world.sides:
                    jobs = [(scenario, side, opponent, seed) for seed in range(1, games + 1)]
                    outcomes, times = zip(*pool.starmap(outcome, jobs, 1), strict=True)
                    counts = (str(Counter(outcomes)[word]) for word in ("won", "drawn", "lost"))
                    cells = f"`{scenario}`", opponent, side, *counts, f"{max(times):.1f} s"
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
