"""What can be wrong with an owner's gamebox."""

from collections.abc import Iterator

from pbm.engine.world import Flaw, World
from pbm.games.gulf.model.board import CITIES
from pbm.games.gulf.model.scenario import Scenario
from pbm.wargame import flaws
from pbm.wargame.movement import links_into


def of(world: World) -> Iterator[Flaw]:
    scenario, hexmap = Scenario.model_validate(world.scenario), world.map
    yield from flaws.unknown_terrain(hexmap, [row.name for row in world.chart("terrain").rows])
    moved = scenario.prelude.places.values() if scenario.prelude else ()
    needed = (town for zone in scenario.zones for town in (*zone.needs, *zone.denied_by))
    places = [*scenario.homes.values(), *scenario.havens, *moved, *needed]
    yield from flaws.unknown_towns(hexmap, (p for p in places if not hexmap.read(p)))
    yield from flaws.off_the_map(hexmap, filter(hexmap.read, places))
    yield from flaws.named_like_hexes(hexmap, (r.name for r in world.chart("units").rows), "units")
    land = {number for number, place in hexmap.hexes.items() if place.terrain != "sea"}
    homes = (n for n, place in hexmap.hexes.items() if place.name in scenario.homes.values())
    starts = [*homes, *hexmap.having("port", "island", "airfield")]
    prizes = hexmap.having(*CITIES, "oilfield")
    yield from flaws.out_of_reach(prizes, starts, links_into(hexmap, land, {"sea"}))
