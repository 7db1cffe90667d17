"""Tables in plain text."""

import pytest

from pbm.reports.layout import WIDTH, columns
from pbm.worlds.catalogue import load_world


def test_a_part_has_folded_headings_and_no_blank_rows():
    long = "x" * 62
    rows = [["unit", "name", "reduced attack"], ["A", long, ""], ["B", "b", "4"], ["C", "", ""]]
    assert columns(rows).split("\n") == [
        *("unit  name", f"A     {long}", "B     b", "C", ""),
        *("      reduced", "unit  attack", "B     4"),
    ]


@pytest.mark.parametrize("scenario", ["moscow/nato", "gulf/gulf", "ww3/standard"])
def test_every_chart_fits_a_mail_and_keeps_its_cells(scenario):
    for chart in load_world(scenario).charts:
        cells = [
            [row.name, *(row.cells[c].value if c in row.cells else "" for c in chart.columns)]
            for row in chart.rows
        ]
        text = columns([[chart.corner, *chart.columns], *cells])
        assert max(map(len, text.split("\n"))) <= WIDTH, chart.name
        words = " ".join(cell for row in cells for cell in row).split()
        assert all(text.count(word) >= words.count(word) for word in set(words)), chart.name
