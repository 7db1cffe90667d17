"""The games that are installed, which are found by their entry points."""

from functools import cache
from importlib.metadata import EntryPoints, distributions, entry_points
from typing import Any

from pydantic import ValidationError

from pbm.engine.game import Game
from pbm.engine.world import World
from pbm.errors import PbmError, did_you_mean

_GROUP = "pbm.games"


@cache
def rules_of(game: str) -> type[Game[Any]]:
    for entry in _own_games().select(name=game) or entry_points(group=_GROUP, name=game):
        rules: type[Game[Any]] = entry.load()
        return rules
    way_out = "; install the latest pbm, or the add-on package that this game comes from"
    hint = did_you_mean(game, _own_games().names) or way_out
    raise PbmError(f"the rules of '{game}' are not installed{hint}")


def _own_games() -> EntryPoints:
    """Found without reading the metadata of everything else that is installed."""
    own = next(iter(distributions(name="pbm")), None)
    return own.entry_points.select(group=_GROUP) if own else EntryPoints()


def game_for(world: World) -> Game[Any]:
    rules = rules_of(world.game)
    try:
        return rules(world)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except KeyError as error:
        cause = f"its files use {error}, and do not define it"
    raise PbmError(f"the scenario {world.id} cannot be played: {cause}")
