"""What can be wrong with an owner's gamebox."""

from collections.abc import Iterator

from pbm.engine.world import Flaw, World
from pbm.games.moscow.model.board import COUNTERMIX
from pbm.games.moscow.model.ground import BARRIERS
from pbm.games.moscow.model.scenario import Scenario
from pbm.wargame import flaws
from pbm.wargame.movement import links_into


def of(world: World) -> Iterator[Flaw]:
    written, hexmap = Scenario.model_validate(world.scenario), world.map
    scenario = written.under(world.options)
    terrain = [row.name for row in world.chart("terrain").rows]
    yield from flaws.unknown_terrain(hexmap, [*terrain, "sea"])
    yield from flaws.off_the_map(
        hexmap, _places(scenario), [*scenario.bases, *scenario.grid, COUNTERMIX]
    )
    names = [name for force in scenario.forces for name in force.units.split()]
    yield from flaws.listed_twice(names)
    yield from flaws.named_like_hexes(hexmap, names)
    counters = [row.name for row in world.chart("counters").rows]
    yield from flaws.unknown_counters((force.counter for force in scenario.forces), counters)
    land = {number for number, place in hexmap.hexes.items() if place.terrain != "sea"}
    links, homes = links_into(hexmap, land, BARRIERS), [s.home for s in scenario.sides.values()]
    if scenario.is_for_capitals and hexmap.hexes.keys() >= set(homes):  # 21.4
        for home, other in zip(homes, reversed(homes), strict=True):
            yield from flaws.out_of_reach([home], [other], links)
    else:
        cities = (number for number in sorted(land) if hexmap.hexes[number].terrain == "urban")
        landings = hexmap.having("major-port", "minor-port", "major-airbase", "minor-airbase")
        yield from flaws.out_of_reach(cities, [*homes, *landings], links)


def _places(scenario: Scenario) -> Iterator[str]:
    yield from (side.home for side in scenario.sides.values())
    yield from (place for force in scenario.forces for place in force.at.split())
    yield from (hex_ for cities in scenario.supply.values() for hex_ in cities)
    yield from (base.beyond for base in scenario.bases.values())
    yield from (hex_ for box in scenario.grid.values() for hex_ in (*box.gateway, box.beyond))
