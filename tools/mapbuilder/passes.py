"""Mountain passes, for a map that shows no roads."""

from .draft import MOUNTAIN, Draft

PASS = "pass"
_VALLEY = "rough"


def open_passes(draft: Draft) -> None:
    """Keeps, of the routes laid as pass hexsides, only the stretches through mountains.

    A named place lies in a valley, so its hex is neither mountain nor pass.
    """
    crossed = {n for side, features in draft.sides.items() if PASS in features for n in side}
    for number, cell in draft.cells.items():
        if cell.terrain == MOUNTAIN and cell.name:
            cell.terrain = _VALLEY
        elif cell.terrain == MOUNTAIN and number in crossed:
            cell.terrain = PASS
    for side, features in draft.sides.items():
        if all(draft.cells[number].terrain != PASS for number in side):
            features.discard(PASS)
