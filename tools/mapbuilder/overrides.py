"""The recipe's corrections to what the geography gave."""

from collections.abc import Iterable

from pbm.errors import PbmError

from .draft import SEA, Draft
from .grid import Grid, side
from .recipe import Override


def override_hexes(draft: Draft, grid: Grid, overrides: Iterable[Override]) -> None:
    for override in overrides:
        for number in override.hexes:
            cell = draft.cells[grid.find(number)]
            is_of_land = override.terrain or override.country or "coast" in override.add
            if cell.terrain == SEA and is_of_land:
                raise PbmError(f"an override names {number}, which is sea; it needs a landfill")
            if override.terrain is not None:
                cell.terrain = override.terrain
            if override.country is not None:
                cell.country = override.country
            if override.name is not None:
                cell.name = override.name
            _change(cell.features, override, number)


def override_hexsides(draft: Draft, grid: Grid, overrides: Iterable[Override]) -> None:
    for override in overrides:
        for pair in override.hexsides:
            a, _, b = pair.partition(" ")
            features = draft.sides.get(side(grid.find(a), grid.find(b)))
            if features is None:
                raise PbmError(f"an override names {pair}, which is not a hexside in the window")
            _change(features, override, pair)


def _change(features: set[str], override: Override, where: str) -> None:
    for feature in override.remove:
        # A stale override means that the data has moved, and the map needs another look.
        if feature not in features:
            raise PbmError(f"an override removes {feature} from {where}, which has none")
        features.remove(feature)
    features.update(override.add)
