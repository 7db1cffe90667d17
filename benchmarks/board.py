"""Times an owner's board of 10,000 by 7,000 pixels: `python -m benchmarks.board`."""

import os
import subprocess
import sys
import time
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from PIL import Image

SIZE = 10_000, 7_000
_FLOOR = "import click, jinja2, sqlite_utils; from pydantic import BaseModel"
_MODULE = """<a.GameModule name="An Invented Board"><a.Map mapName="Map"><a.BoardPicker>
<a.Board name="Main" image="map.jpg"><a.HexGrid dx="104" dy="120" x0="80" y0="80">
<a.HexGridNumbering stagger="false"/></a.HexGrid></a.Board></a.BoardPicker></a.Map>
</a.GameModule>"""


def write_module(path: Path) -> None:
    """Its picture is mottled, as a scan is, so that it does not shrink to nothing."""
    small = SIZE[0] // 8, SIZE[1] // 8
    bands = [Image.effect_noise(small, 30).resize(SIZE, Image.Resampling.BILINEAR) for _ in "RGB"]
    Image.merge("RGB", bands).save(picture := BytesIO(), "JPEG", quality=85)
    with ZipFile(path, "w") as module:
        module.writestr("buildFile.xml", _MODULE)
        module.writestr("images/map.jpg", picture.getvalue())


def timed(*words: object) -> tuple[float, int]:
    """Seconds, and megabytes at the peak."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_maxrss // 1000


def main(home: Path) -> None:
    module, box, game, letter = (home / name for name in ("m.vmod", "box", "game", "letter.txt"))
    floor = median(timed("-c", _FLOOR)[0] for _ in range(5))

    def show(work: str, *words: object) -> None:
        seconds, megabytes = timed("-m", "pbm", *words)
        print(f"{work:12} {seconds:6.2f} s {seconds / floor:6.1f} floors {megabytes:5} MB")

    # In a process of its own, since a child's peak starts from its parent's.
    making = f"import pathlib, benchmarks.board as b; b.write_module(pathlib.Path({str(module)!r}))"
    timed("-c", making)
    show("import", "gamebox", "import", module, box)
    hexes = {f"U-{n}": f"{30 + n % 10}{10 + n // 10}" for n in range(200)}
    rows = (f"{unit},{('red', 'blue')[at > '35']},3,4,{at}\n" for unit, at in hexes.items())
    (box / "charts/counters.csv").write_text(f"counter,side,attack,movement,start\n{''.join(rows)}")
    show("new", "new", game, "--scenario", box)
    moves = "".join(f"move {unit} to {int(at) + 100}\n" for unit, at in list(hexes.items())[:50])
    letter.write_text(f"game game\nside red\n{moves}end\n")
    show("check", "check", game, letter)
    show("adjudicate", "adjudicate", game, letter)
    for path in (module, *sorted((game / "reports").glob("001-red*.html"))):
        print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
