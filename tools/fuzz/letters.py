"""Letters as text and as JSON, each against the position that it was written for."""

import json
from collections.abc import Iterator
from copy import copy
from functools import partial

from pbm.engine.letter import Letter
from pbm.referee.referee import Referee
from pbm.referee.simulation import Simulation
from pbm.reports.templates import Templates
from tools.fuzz import worlds
from tools.fuzz.target import Seed, Target


def target(thorough: bool) -> Target:
    seeds, examples, templates = list[Seed](), [], Templates()
    for world in worlds.of_the_examples() + (worlds.one_more_of_each(-1) if thorough else []):
        game = Simulation(world, 2, "fuzz")
        for referee, text in played(game, 10 if thorough else 3):
            read, letter = partial(_check, referee, templates), referee.check(text, "").letter
            assert letter
            seeds += Seed(text, read), Seed(as_json(letter), read)
        for kind in game.referee.game.order_types().values():
            examples += [each.example.encode() for each in (kind, *kind.clause_types())]
        examples += [f"phase {name}\npass".encode() for name in game.referee.game.phases()]
    modules = ("pbm.letters", "pbm.files", "pbm.engine.judge", "pbm.engine.stacks", "pbm.games")
    return Target(seeds, modules, [*examples, b"dice 1978-06-07", b"stack 0439", b"> end"])


def played(game: Simulation, count: int) -> Iterator[tuple[Referee, bytes]]:
    """Each of the first letters, with the referee as he was before he took it."""
    for number in range(1, count + 1):
        before = copy(game.referee)
        game.play(number)
        if game.referee.status.letters == number:
            yield before, game.log.entry(game.log.span(number)[0]).raw or b""


def as_json(letter: Letter) -> bytes:
    first, *later = (
        {"phase": section.kind, "orders": [order.to_json() for order in section.orders]}
        for section in letter.sections
    )
    form: dict[str, object] = {"game": letter.game, "side": letter.side, "letter": letter.number}
    standing = [order.to_json() for order in letter.standing]
    form |= {"standing": standing, "orders": first["orders"], "later": later}
    return json.dumps(form).replace("}, ", "},\n").encode()


def _check(referee: Referee, templates: Templates, data: bytes) -> bool:
    verdict = referee.check(data, "letter.txt")
    templates.render("verdict.txt.j2", {"verdict": verdict, "name": "", "in_full": True})
    assert verdict.refused == bool(verdict.faults)
    return not verdict.refused
