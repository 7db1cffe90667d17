"""The worlds that the targets play in."""

from pbm.engine.world import World
from pbm.referee.demo import examples
from pbm.worlds.catalogue import load_world, scenarios


def of_the_examples() -> list[World]:
    """One for each game."""
    return [load_world(each.scenario, options=tuple(each.options)) for each in examples().values()]


def one_more_of_each(index: int) -> list[World]:
    """Of each game's other scenarios, in the order of their names."""
    taken, games = {each.scenario for each in examples().values()}, dict[str, list[str]]()
    for scenario in (each.id for each in scenarios() if each.id not in taken):
        games.setdefault(scenario.partition("/")[0], []).append(scenario)
    return [load_world(ids[index]) for ids in games.values()]
