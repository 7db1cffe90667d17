"""What can be wrong with an owner's gamebox."""

from collections.abc import Iterator

from pbm.engine.world import Flaw, World
from pbm.games.red_star.model.scenario import Scenario
from pbm.wargame import flaws
from pbm.wargame.movement import links_into


def of(world: World) -> Iterator[Flaw]:
    scenario, hexmap = Scenario.model_validate(world.scenario), world.map
    terrain = [row.name for row in world.chart("terrain").rows]
    yield from flaws.unknown_terrain(hexmap, [*terrain, "lake"])
    zones = scenario.zones.values()
    marks = [name for zone in zones for name in (*zone.near, zone.east_of, zone.west_of)]
    yield from flaws.unknown_towns(hexmap, [*marks, *scenario.victory.towns])
    counters = [*(row.name for row in world.chart("counters").rows), *scenario.formations]
    yield from flaws.unknown_counters((n for f in scenario.forces for n in f.units), counters)
    land = {number for number, place in hexmap.hexes.items() if place.terrain != "lake"}
    rim = (number for number in land if len(hexmap.neighbours[number]) < 6)
    towns = (n for n, place in hexmap.hexes.items() if place.name in scenario.victory.towns)
    yield from flaws.out_of_reach(towns, rim, links_into(hexmap, land, set()))
