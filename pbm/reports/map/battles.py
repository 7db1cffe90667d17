"""What a fight leaves on the map: a ring round the hex attacked, and a tally of the losses."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pbm.engine.view import Trace
from pbm.reports.map import counters
from pbm.reports.map.arrows import RED
from pbm.reports.map.sheet import Sheet

_SIGNS = {
    "elimination": '<path d="M-15-6l12 12m0-12-12 12" stroke-width="3.5"/>',
    "loss": '<path d="M-15-5h12l-6 11z" stroke-width="1"/>',
}
LOSSES = tuple(_SIGNS)
_RING = "M-63-36l63-37 63 37v72l-63 37-63-37z"
"""Inside the hexsides, where the rivers are."""


def ring(x: int, y: int, scale: float = 1, *, flat: bool = False) -> str:
    place = f"translate({x} {y})scale({scale:g}){'rotate(30)' * flat}"
    return (
        f'<path d="{_RING}" transform="{place}" fill="{RED}"'
        f' fill-opacity=".2" stroke="{RED}" stroke-width="{6 if scale == 1 else 14}"/>'
    )


def draw_rings(sheet: Sheet, traces: Sequence[Trace]) -> str:
    targets = {trace.hexes[-1] for trace in traces if trace.kind == "attack"}
    shown = sorted(targets & sheet.at.keys())
    rings = "".join(ring(*sheet.at[number], flat=sheet.atlas.is_flat) for number in shown)
    return rings and f'<g class="battles">{rings}</g>'


def tally(kind: str, colours: counters.Paint, count: int) -> str:
    ink = colours.lettering
    return (
        f'<g class="{kind}" fill="{ink}">'
        '<path d="M-12-12h24a12 12 0 0 1 0 24h-24a12 12 0 0 1 0-24z"'
        f' fill="{colours.face}" stroke="#fff" stroke-width="2.5"/>'
        f'<g stroke="{ink}">{_SIGNS[kind]}</g><text x="10" y="6.5" font-size="18"'
        f' font-weight="bold" text-anchor="middle">{count}</text></g>'
    )


def tallies(traces: Sequence[Trace], sides: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A hex, and a drawing of one side's losses of one kind there."""
    counts = Counter((t.hexes[0], t.side, t.kind) for t in traces if t.kind in LOSSES)
    for (number, side, kind), count in sorted(counts.items()):
        yield number, tally(kind, counters.paint(side, sides), count)
