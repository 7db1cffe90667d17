"""A game of the `diplomacy` package, for comparison. It is under the AGPL, and only used here.

python -m benchmarks.yardstick play|replay FILE
"""

import json
import random
import sys
from pathlib import Path

from diplomacy import Game
from diplomacy.utils.export import to_saved_game_format

PHASES = 100


def play(path: Path) -> None:
    """With random legal orders."""
    game, chance = Game(), random.Random(1)
    for _ in range(PHASES):
        legal = game.get_all_possible_orders()
        for power in game.powers:
            places = (place for place in game.get_orderable_locations(power) if legal[place])
            game.set_orders(power, [chance.choice(sorted(legal[place])) for place in places])
        game.process()
    path.write_text(json.dumps(to_saved_game_format(game)))


def replay(path: Path) -> None:
    """Adjudicates each phase again, checks that it comes out the same, and counts the orders."""
    game, count = Game(), 0
    *phases, last = json.loads(path.read_text())["phases"]
    for phase, after in zip(phases, [*phases[1:], last], strict=True):
        for power, orders in phase["orders"].items():
            game.set_orders(power, orders or [])
            count += len(orders or [])
        game.process()
        if game.get_hash() != after["state"]["zobrist_hash"]:
            raise SystemExit(f"{phase['name']} comes out differently")
    print(count)


if __name__ == "__main__":
    {"play": play, "replay": replay}[sys.argv[1]](Path(sys.argv[2]))
