"""An owner's corrected charts. Those that are accepted must be fit to play with."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pbm.engine.world import World
from pbm.errors import PbmError
from pbm.referee.simulation import Simulation
from pbm.worlds.charts import chart_as_csv, corrected
from pbm.worlds.installed import game_for
from tools.fuzz import worlds
from tools.fuzz.target import Seed, Target


def target(thorough: bool) -> Target:
    seeds = []
    for world in worlds.of_the_examples() + (worlds.one_more_of_each(0) if thorough else []):
        letters = 3 if thorough and not world.map.sheets else 0  # a joined map is too slow
        for chart in world.charts:
            read = partial(_read, world, chart.name, letters)
            seeds.append(Seed(chart_as_csv(chart).encode(), read))
    return Target(seeds, ("pbm.worlds", "pbm.files", "pbm.engine.world", "pbm.engine.figures"))


def _read(world: World, name: str, letters: int, data: bytes) -> bool:
    with TemporaryDirectory() as folder:
        (Path(folder) / f"{name}.csv").write_bytes(data)
        try:
            mended = world.model_copy(update={"charts": corrected(world.charts, Path(folder))})
            game_for(mended)
        except PbmError:
            return False
    if letters and mended.charts != world.charts:
        # Figures that make the set-up impossible are the owner's right, and are told him.
        with suppress(PbmError):
            Simulation(mended, 1, "fuzz").play(letters)
    return True
