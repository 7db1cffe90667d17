"""Early and late positions of simulated games, each kept as a game's folder."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from pbm.engine.due import letters_due
from pbm.referee.folder import Folder
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world


class Game(NamedTuple):
    scenario: str
    letters: int
    options: tuple[str, ...] = ()
    has_questions: bool = False
    """Its players file no standing orders."""
    standing: str = ""
    """But this one, which every side files at the start."""


GAMES = (
    Game("classic/sicily", 25, has_questions=True),
    Game("classic/marengo", 30, has_questions=True),
    Game("moscow/korea", 70, has_questions=True),
    Game("moscow/mideast", 50, ("nuclear",)),
    Game("moscow/china", 25),
    Game("moscow/nato", 30, ("nuclear",)),
    Game("moscow/campaign", 16),
    Game("moscow/1998", 16),
    Game("red-star/01-tank-battle", 70),
    Game("red-star/03-delaying-action", 40, ("nuclear",), has_questions=True),
    Game("red-star/07-meeting-engagement", 30),
    Game("red-star/08-rear-guard", 30),
    Game("red-star/10-airmobile-attack", 40, ("hidden", "observation")),
    Game("ww3/standard", 50, ("armageddon", "free-setup")),
    Game("ww3/land", 30),
    Game("ww3/limited", 40, ("armageddon",), has_questions=True),
    Game("ww3/naval", 20),
    Game("ww3/three-way", 25),
    Game("gulf/gulf", 110, ("random-cards",)),
    Game("gulf/gulf", 2, ("uncertainty",)),
    Game("gulf/war", 70, ("nuclear",), has_questions=True),
    Game("gulf/gulf", 105, has_questions=True, standing="standing ask deep"),
)
_KEPT = (1, 2, 4, 8, 14, 22)
"""Which of a side's letters of one kind."""


def keep(game: Game, seed: int, root: Path) -> None:
    """As root/GAME/KIND/SCENARIO-LETTERS-SIDE/trial, unless an earlier run has."""
    family, _, name = game.scenario.partition("/")
    if (done := root / f"{family}-{name}-{game.letters}.done").exists():
        return
    world = load_world(game.scenario, options=game.options)
    simulation = Simulation(world, 4 * seed - 3 * (not game.has_questions), "trial")
    referee, seen = simulation.referee, Counter[tuple[str, str]]()
    for side in world.sides if game.standing else ():
        filing = f"game trial\nside {side}\n{game.standing}\nend\n"
        assert referee.take_letter(filing.encode(), side).outcome == "accepted"
    for letters in range(game.letters):
        simulation.play(letters=letters)
        if referee.status.finished:
            break
        due, step = letters_due(referee.position)[0], referee.game.next_step(referee.position)
        kind = f"question-{step.name}" if due.kind == "question" else due.kind
        seen[due.side, kind] += 1
        folder = Folder(root / family / kind / f"{name}-{letters:03}-{due.side}" / "trial")
        if seen[due.side, kind] in _KEPT and not folder.is_game:
            folder.create(simulation.log.db, simulation.signer)
    done.touch()


def drawn(folders: Iterable[Path], letters: int, chance: Random) -> Iterator[tuple[Path, int]]:
    """Each kind of letter of each game in turn, with a seed. A game's questions are one kind."""
    kinds = defaultdict(list)
    for folder in sorted(folders):
        kinds[folder.parents[2].name, folder.parents[1].name.partition("-")[0]].append(folder)
    turns = [cycle(chance.sample(some, len(some))) for some in kinds.values()]
    chance.shuffle(turns)
    seeds = count(chance.randrange(10**6))
    return islice(zip(map(next, cycle(turns)), seeds, strict=False), letters)
