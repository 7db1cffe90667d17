"""The world of an open game that has no gamebox: its sides, and any tables to roll on."""

import re
from collections.abc import Sequence
from pathlib import Path

from pbm.engine import OPEN
from pbm.engine.world import SIDE_NAME, Chart, World
from pbm.errors import PbmError, WrongCallError
from pbm.worlds.charts import read_chart
from pbm.worlds.faults import Faults
from pbm.worlds.installed import rules_of
from pbm.worlds.scenario_files import map_in


def open_world(sides: Sequence[str], tables: Path | None = None) -> World:
    """`tables` is a folder of CSV files."""
    if not sides:
        raise WrongCallError(
            "start an open game with `pbm new`, and name the sides with --player or --side"
        )
    for side in (side for side in sides if not re.fullmatch(SIDE_NAME, side)):
        raise WrongCallError(f"'{side}' cannot name a side; use one short word, such as axis")
    world = World(
        id=OPEN,
        title="An open game",
        source="owner",
        briefing="",
        sides=tuple(sides),
        map=map_in(Path(), None, Faults()),
        charts=_tables_in(tables) if tables else (),
        scenario={},
    )
    for flaw in rules_of(OPEN).flaws(world):
        if flaw.row and tables:
            raise PbmError(f"{tables / flaw.row[0]}.csv: {flaw.message}")
        raise WrongCallError(flaw.message)
    return world


def _tables_in(folder: Path) -> tuple[Chart, ...]:
    # Office programs leave lock files such as ~$combat.csv beside an open one.
    if not (paths := sorted(folder.glob("[!.~]*.[cC][sS][vV]"))):
        raise PbmError(f"{folder} holds no table; save each as CSV, with its totals in column A")
    return tuple(read_chart(path, path.stem.casefold()) for path in paths)
