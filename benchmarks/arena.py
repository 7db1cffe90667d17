"""Plays games on the rules alone, without letters or a log, for when thousands are wanted."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random
from time import process_time
from typing import Any

from pbm.engine import loop
from pbm.engine.autoplay import Computer, Habits, Passer, RandomPlayer
from pbm.engine.dealer import Seal
from pbm.engine.due import letters_due
from pbm.engine.game import Game
from pbm.engine.judge import judge
from pbm.engine.play import winners_of
from pbm.engine.position import Position
from pbm.engine.steps import Roll
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for


@dataclass(frozen=True)
class Result:
    winners: list[str]
    turns: int
    letters: int
    slowest: float
    """Processor seconds for one of the computer's letters."""
    position: Position


@cache
def game_of(scenario: str) -> Game[Any]:
    return game_for(load_world(scenario))


def play(scenario: str, styles: Mapping[str, str], seed: int, turns: int = 99) -> Result:
    """To the end, or for so many turns. A side that `styles` does not name is the computer's."""
    game, dice = game_of(scenario), Random(seed)
    players: dict[str, RandomPlayer[Any] | Computer[Any]] = {
        "computer": Computer(game, f"game-{seed}", Random),
        "pass": Passer(game, f"game-{seed}", Random),
        "random": RandomPlayer(game, f"game-{seed}", Random(-seed), Habits(True, seed % 2 == 1)),
    }
    seal = Seal.of(f"secret {seed}") if game.has_secret_draws else None
    position = loop.conclude(game, Position(), loop.begin(game, seal)).position
    rolls = (Roll(n, (sold := dice.randrange(100, 1000)) % 6 or 6, sold) for n in count(1))
    letters, slowest = 0, 0.0
    first = max(position.tracks.get("turn", 1), game.world.scenario.get("first_turn", 1))
    while not loop.is_over(position) and position.tracks.get("turn", 0) < first + turns:
        wanted, started = next(iter(letters_due(position)), None), process_time()
        if wanted is None:
            board = game.play(position.copy())
        else:
            letter = players[style := styles.get(wanted.side, "computer")].write(position, wanted)
            letters += 1
            slowest = max(slowest, (process_time() - started) * (style == "computer"))
            judgment = judge(game, position, wanted, letter, advice=False)
            if judgment.faults:
                raise RuntimeError(f"{scenario}, seed {seed}, {style}: {judgment.faults[0]}")
            board = judgment.play
        loop.run(game, board, rolls)
        position = loop.conclude(game, position, board).position
    return Result(
        winners_of(position), position.tracks["turn"] - first + 1, letters, slowest, position
    )
