"""Replays the example game and rewrites its kept reports: `python -m tools.refresh_example`."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from pbm.files.saving import save_text
from pbm.log import receipts
from pbm.referee.demo import NAME, play_example

REPORTS = Path(__file__).resolve().parents[1] / "examples" / "korea" / "reports"
KEPT = (
    "000-north.txt",
    "returned-03-north-returned.txt",
    "005-south.txt",
    "010-south.txt",
    "013-north.txt",
    "015-south.txt",
    "031-north.txt",
)
_RECEIPT = re.compile(f"{receipts.BEGIN}.*?{receipts.END}", re.DOTALL)


def kept_reports(game: Path) -> dict[str, str]:
    """The reports of a played example, less their receipts, which hold the time and salt."""
    texts = {name: (game / "reports" / name).read_text(encoding="utf-8") for name in KEPT}
    note = "(A signed receipt, which differs from run to run.)"
    return {name: _RECEIPT.sub(note, text) for name, text in texts.items()}


def refresh() -> None:
    with TemporaryDirectory() as scratch:
        game = Path(scratch) / NAME
        play_example(game, lambda _told: None)
        reports = kept_reports(game)
    REPORTS.mkdir(exist_ok=True)
    for path in REPORTS.glob("*.txt"):
        if path.name not in reports:
            path.unlink()
    for name, text in reports.items():
        save_text(REPORTS / name, text)


if __name__ == "__main__":
    refresh()
