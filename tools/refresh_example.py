"""Replays the example games and rewrites their kept reports: `python -m tools.refresh_example`."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pbm.files.atomic import save_text
from pbm.log import receipts
from pbm.referee.demo import Example, example_named, examples, play_example
from pbm.reports.layout import wrap

_RECEIPT = re.compile(f"{receipts.BEGIN}.*?{receipts.END}", re.DOTALL)
_DUE = re.compile(r"^Your (move|answer): .*?(?=\n\n)", re.DOTALL | re.MULTILINE)


def kept_reports(example: Example, game: Path) -> dict[str, str]:
    """The reports of a played example, less their receipts, which hold the time and salt."""
    texts = {name: (game / "reports" / name).read_text(encoding="utf-8") for name in example.kept}
    note = "(A signed receipt, which differs from run to run.)"
    return {name: _DUE.sub(_undated, _RECEIPT.sub(note, text)) for name, text in texts.items()}


def _undated(paragraph: re.Match[str]) -> str:
    """A first letter's deadline goes by the day on which the example is played."""
    joined = " ".join(paragraph[0].split())
    return wrap(re.sub(r"by \w+ \d+ \w+ 2\d{3}, [\d:]+ UTC", "within seven days", joined))


def refresh(example: Example) -> None:
    with TemporaryDirectory() as scratch:
        game = Path(scratch) / example.game
        play_example(example, game, lambda _told: None)
        reports = kept_reports(example, game)
    for path in (example.folder / "reports").glob("*.txt"):
        if path.name not in reports:
            path.unlink()
    for name, text in reports.items():
        save_text(example.folder / "reports" / name, text)


if __name__ == "__main__":
    for name in sys.argv[1:] or examples():
        refresh(example_named(name))
