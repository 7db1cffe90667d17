"""How evenly dice of 10, 20 and 100 faces fall: `python -m benchmarks.dice FOLDER`.

FOLDER holds market pages, named YYYY-MM-DD.csv. Each six stocks of each give one die of each kind.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import NormalDist

from pbm.dice.pages import Method
from pbm.dice.sources import Market
from pbm.engine.dealer import FIGURES_IN_A_CUT
from pbm.engine.dice import dice_from
from pbm.referee.pages import page_files

FACES = 10, 20, 100


def dice_of(figures: Sequence[int], faces: int) -> list[int]:
    starts = range(0, len(figures) - FIGURES_IN_A_CUT + 1, FIGURES_IN_A_CUT)
    return [dice_from(figures[at : at + FIGURES_IN_A_CUT], 1, faces)[0] for at in starts]


def chance_of(dice: Iterable[int], faces: int) -> float:
    """That fair dice are at least this uneven: chi-squared, by Wilson and Hilferty's formula."""
    counts, freedom = Counter(dice), faces - 1
    due = counts.total() / faces
    chi_squared = sum((counts[face] - due) ** 2 / due for face in range(1, faces + 1))
    spread = 2 / (9 * freedom)
    return 1 - NormalDist(1 - spread, spread**0.5).cdf((chi_squared / freedom) ** (1 / 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    days = []
    for day, (path, *_) in page_files(parser.parse_args().folder).items():
        assert not isinstance(day, int)
        stocks = Market(Method()).read(path.read_bytes(), path.name, day).rolls()
        days.append([stock.hundreds for stock in stocks])
    print(f"{len(days)} days\ndie  throws  rarest  commonest  chance  of plain remainders")
    for faces in FACES:
        dice = [die for figures in days for die in dice_of(figures, faces)]
        plain = chance_of((figure % faces + 1 for figures in days for figure in figures), faces)
        counts = [dice.count(face) for face in range(1, faces + 1)]
        row = f"{len(dice):6}  {min(counts):6}  {max(counts):9}  {chance_of(dice, faces):6.2f}"
        print(f"d{faces:<3} {row}  {plain:.2g}")


if __name__ == "__main__":
    main()
