"""How large the NATO pad is, and how its frames keep up while the map is dragged.
Also how long it takes to answer a click.

Run `python benchmarks/pad_panning.py`. It needs Chromium on the path.
"""

import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from pbm.engine.due import letters_due
from pbm.referee.office import Office, open_game
from pbm.referee.simulation import Series
from pbm.worlds.catalogue import load_world

FRAMES = 240
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
# One step of a drag in each frame, round a circle that is wider than the screen.
DRAG = """frames => new Promise(done => {
  const frame = document.getElementById("frame"), gaps = [];
  frame.setPointerCapture = () => {};
  const send = (type, turn) => frame.dispatchEvent(new PointerEvent(type,
    {pointerId: 1, clientX: 700 * Math.sin(turn), clientY: 700 * Math.cos(turn)}));
  send("pointerdown", 0);
  const step = last => requestAnimationFrame(now => {
    if (last) gaps.push(now - last);
    send("pointermove", 2 * Math.PI * gaps.length / frames);
    gaps.length < frames ? step(now) : done(gaps);
  });
  step(0);
})"""
# From a click to the end of the frame that shows it. Each unit is taken up, and then sent.
CLICKS = """async count => {
  const frame = document.getElementById("frame"), times = [];
  const timed = async action => {
    await new Promise(done => setTimeout(done, 200));
    const start = performance.now();
    action();
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  };
  const tap = mark => {
    const box = mark.getBoundingClientRect();
    const at = {pointerId: 2, clientX: box.x + box.width / 2, clientY: box.y + box.height / 2};
    for (const way of ["down", "up"]) frame.dispatchEvent(new PointerEvent(`pointer${way}`, at));
  };
  while (times.length < count) {
    await timed(() => document.querySelector("[aria-label='Next unit']").click());
    const mark = document.querySelector("#marks .open");
    if (mark) await timed(() => tap(mark));
  }
  return times;
}"""


def soviet_first_move(office: Office) -> int:
    """How many letters come before it."""
    views = (office.view("ussr", at) for at in range(office.referee.status.letters + 1))
    dues = ([(due.side, due.kind) for due in letters_due(view)] for view in views)
    return list(dues).index([("ussr", "movement")])


def main() -> None:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        game, file = Path(scratch) / "nato", Path(scratch) / "pad.html"
        Series(load_world("moscow/nato"), letters=10).play(1, game)
        with open_game(game) as office:
            at, start = soviet_first_move(office), time.perf_counter()
            file.write_text(office.pad("ussr", at), encoding="utf-8")
        print(f"{file.stat().st_size:,} bytes, made in {time.perf_counter() - start:.1f} s")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1366, "height": 820})
        page.goto(file.as_uri())
        page.wait_for_timeout(1000)
        gaps = sorted(page.evaluate(DRAG, FRAMES))
        late = sum(gap > 25 for gap in gaps)
        print(f"median frame {statistics.median(gaps):.1f} ms; {late} of {FRAMES} over 25 ms")
        clicks = page.evaluate(CLICKS, 60)
        print(f"median click {statistics.median(clicks):.0f} ms; the slowest {max(clicks):.0f} ms")


if __name__ == "__main__":
    main()
