"""The recipe's corrections to what the geography gave."""

from collections.abc import Iterable

from pbm.errors import PbmError

from .draft import Draft
from .recipe import Override


def override_hexes(draft: Draft, overrides: Iterable[Override]) -> None:
    for override in overrides:
        for number in override.hexes:
            if number not in draft.cells:
                raise PbmError(f"an override names {number}, which is not in the window")
            cell = draft.cells[number]
            if override.terrain is not None:
                cell.terrain = override.terrain
            if override.country is not None:
                cell.country = override.country
            _change(cell.features, override, number)


def override_hexsides(draft: Draft, overrides: Iterable[Override]) -> None:
    sides = {" ".join(side): features for side, features in draft.sides.items()}
    for override in overrides:
        for pair in override.hexsides:
            features = sides.get(" ".join(sorted(pair.split())))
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
