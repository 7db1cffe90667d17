"""What can be wrong with an owner's gamebox."""

from collections.abc import Iterator

from pbm.engine.world import Flaw, World
from pbm.games.ww3.model.board import Ground
from pbm.games.ww3.model.scenario import Scenario
from pbm.wargame import flaws


def of(world: World) -> Iterator[Flaw]:
    scenario, hexmap = Scenario.model_validate(world.scenario), world.map
    terrain = [row.name for row in world.chart("terrain").rows]
    yield from flaws.unknown_terrain(hexmap, [*terrain, "sea"])
    if hyphenated := next((number for number in hexmap.hexes if "-" in number), ""):
        message = (
            "a force is named SU-HEX, so a hex can have no hyphen; change `between` in map.toml"
        )
        yield Flaw(message, hex=hyphenated)
    places = [
        *(bloc.home for bloc in scenario.blocs.values()),
        *(hex_ for force in (*scenario.forces, *scenario.added) for hex_ in force.at.split()),
        *(hex_ for conquest in scenario.conquests for hex_ in conquest.hexes),
    ]
    yield from flaws.off_the_map(hexmap, places)
    ground = Ground(hexmap)
    starts = [*(bloc.home for bloc in scenario.blocs.values()), *(ground.coast & ground.land)]
    yield from flaws.out_of_reach(sorted(ground.industry), starts, ground.exits)
