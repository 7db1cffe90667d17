"""Lettering and badges. They keep to the tips of a hex, since counters fill its middle."""

from collections import defaultdict
from collections.abc import Iterator

from pbm.reports.map import symbols
from pbm.reports.map.sheet import Sheet, safe

_BADGE_SPOTS = ((-30, -50), (30, -50), (-52, -39), (52, -39), (-58, -16), (58, -16))


def draw(sheet: Sheet) -> str:
    names = "".join(
        f'<text x="{x}" y="{y + 57}">{safe(name)}</text>'
        for number, (x, y) in sheet.at.items()
        if (name := sheet.map.hexes[number].name)
    )
    return (
        f'<g font-size="15" font-weight="bold" opacity=".7">{"".join(_countries(sheet))}</g>\n'
        '<g font-size="15.5" stroke="#fff" stroke-opacity=".6" stroke-width="3"'
        f' paint-order="stroke">{_numbers(sheet)}</g>\n'
        f"{''.join(_badges(sheet))}\n"
        '<g font-size="14.5" font-weight="bold" stroke="#fff" stroke-width="3.5"'
        f' paint-order="stroke">{names}</g>'
    )


def _numbers(sheet: Sheet) -> str:
    rows: defaultdict[int, list[str]] = defaultdict(list)
    for number, (x, y) in sheet.at.items():
        rows[y - 49].append(f'<text x="{x}">{safe(number)}</text>')
    return "".join(f'<g transform="translate(0 {y})">{"".join(r)}</g>' for y, r in rows.items())


def _badges(sheet: Sheet) -> Iterator[str]:
    styles = {name: style for name, style in sheet.styles("features").items() if "symbol" in style}
    for number, (x, y) in sheet.at.items():
        shown = (styles[name] for name in sheet.map.hexes[number].features if name in styles)
        for style, (dx, dy) in zip(shown, _BADGE_SPOTS, strict=False):
            yield symbols.badge(style, x + dx, y + dy)


def _countries(sheet: Sheet) -> Iterator[str]:
    """Each country's name, in the hex nearest its middle that has no name of its own."""
    members: defaultdict[str, list[str]] = defaultdict(list)
    for number, place in sheet.map.hexes.items():
        if place.country:
            members[place.country].append(number)
    for country, numbers in members.items():
        x, y = sheet.middle(numbers)
        yield f'<text x="{x}" y="{y + 8}">{safe(country.upper())}</text>'
