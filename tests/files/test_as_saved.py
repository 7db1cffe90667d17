"""Files and names as people really save them: the clean result, or the cause."""

import os
import shutil
import subprocess
import sys
from functools import cache
from unicodedata import normalize

import pytest

from pbm.errors import PbmError
from pbm.files.shipped import shipped
from pbm.files.spreadsheet import looks_like_a_date
from pbm.referee.simulation import Simulation
from pbm.worlds import catalogue
from pbm.worlds.charts import chart_as_csv, corrected
from pbm.worlds.installed import game_for
from pbm.worlds.joined import read_joined
from pbm.worlds.maps import read_map

KOREA = shipped("scenarios") / "moscow" / "maps" / "korea"
MOSCOW = "\u041c\u043e\u0441\u043a\u0432\u0430"
NAMES = [MOSCOW, "\u671d\u9c9c", normalize("NFD", "Cor\u00e9e-\ud55c\uad6d")]
# What 1-2 or 1/2 becomes in a spreadsheet, by its language and the cell's format.
DATES = [
    *("2-Jan", "Jan-02", "1/2/2027", "01/02/27", "2027-01-02", "01. Feb", "01.02.27", "01.02."),
    *("01-f\u00e9vr", "1 f\u00e9vr.", "01-ene", "01.sty", "01.\u0444\u0435\u0432"),
    *("1\u67082\u65e5", "01\uc6d4 02\uc77c", "2027/1/2", "46389", "01:02", "1:02:00 AM"),
]


@cache
def korea():
    return catalogue.load_world("moscow/korea")


def mended(folder, name, old, new, encoding="utf-8"):
    text = chart_as_csv(korea().chart(name))
    assert old in text
    (folder / f"{name}.csv").write_bytes(text.replace(old, new, 1).encode(encoding))
    return next(chart for chart in corrected(korea().charts, folder) if chart.name == name)


@pytest.mark.parametrize("date", DATES)
def test_a_heading_or_cell_that_became_a_date_says_so(date, tmp_path):
    for name, old in ("combat", "1 to 2"), ("terrain", "0.5 [stand-in]"):
        with pytest.raises(PbmError, match=r"line \d+.*a spreadsheet seems to have made"):
            mended(tmp_path, name, old, date)
        (tmp_path / f"{name}.csv").unlink()


def test_no_cell_of_a_shipped_chart_passes_for_a_date():
    games = {listing.id.partition("/")[0]: listing.id for listing in catalogue.scenarios()}
    charts = [chart for name in games.values() for chart in catalogue.load_world(name).charts]
    values = {cell.value for chart in charts for row in chart.rows for cell in row.cells.values()}
    assert not list(filter(looks_like_a_date, values))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("label", ["1E+00", "1.00E+00", "1.0", '"1,00"', "+1", "\uff11"])
def test_a_label_is_a_number_however_it_is_formatted(label, encoding, tmp_path):
    assert mended(tmp_path, "combat", "\n1,", f"\n{label},", encoding) == korea().chart("combat")


def test_a_figure_with_an_exponent_is_read(tmp_path):
    chart = mended(tmp_path, "terrain", "0.5 [stand-in]", "2.50E-01")
    road = next(row for row in chart.rows if row.name == "road")
    assert road.cells["mechanized"].value == "0.25"


def edited_map(folder, file, old, new):
    shutil.copytree(KOREA, folder / "sw")
    (folder / "all").mkdir()
    (folder / "all" / "sheets.toml").write_text('title = "One"\n[sheets]\nSW = [0, 0]\n')
    (folder / "joins.csv").write_text("hex,neighbour,features\n")
    text = (folder / file).read_text(encoding="utf-8")
    assert old in text
    (folder / file).write_text(text.replace(old, new, 1), encoding="utf-16", newline="\r\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n0539,", "\n539,"),
        ("\n0539,", "\n539.00,"),
        ("hex,", "Korea, as corrected\nMarch 2027\n\nhex,"),
    ],
)
def test_a_map_from_a_spreadsheet(old, new, tmp_path):
    edited_map(tmp_path, "sw/hexes.csv", old, new)
    assert read_map(tmp_path / "sw") == read_map(KOREA)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("sw/hexes.csv", "hex,", "0101,sea\nhex,", "the first row must name"),
        ("sw/hexes.csv", "\n0539,", "\nSW0539,", "without its sheet"),
        ("sw/coastline.csv", "y\n", "y\n1,1e300,0\n", "line 2: x and y must be numbers"),
        ("sw/map.toml", "width = 5", "width = nan", "width cannot be nan"),
        ("sw/map.toml", "width = 5", "label = 2027-01-02", "put it in quotes"),
        ("sw/map.toml", 'water = "sea"', 'water = "Sea"', "did you mean sea"),
        ("sw/map.toml", "title", "girth = -1\ntitle", "girth must be"),
        ("all/sheets.toml", "title", "titel", "sheets.toml, line 1: title is missing"),
        ("all/sheets.toml", "[sheets]", "[sheets", "sheets.toml: Expected"),
        ("all/sheets.toml", "SW = [0, 0]", "", "sheets.toml, line 2: sheets"),
        ("all/sheets.toml", "[0, 0]", "[0]", "sheets.toml, line 3: sheets.SW"),
    ],
)
def test_a_bad_map_names_its_cause(file, old, new, cause, tmp_path):
    edited_map(tmp_path, file, old, new)
    with pytest.raises(PbmError, match=cause):
        read_joined(tmp_path / "all")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("title =", "titel =", "korea.toml, line 1: titel is not a setting"),
        ("title =", "title", "korea.toml: Expected '='"),
        ('map = "korea"', "map = 1", "korea.toml, line 6: map"),
        ('map = "korea"', 'map = "corea"', "corea is missing"),
        ("[scenario]\n", "[scenario]\nturnz = 1\n", "cannot be played: turnz"),
    ],
)
def test_a_bad_scenario_names_its_cause(old, new, cause, tmp_path, monkeypatch):
    ours, copy = shipped("scenarios") / "moscow", tmp_path / "moscow"
    for part in ("charts", "maps/korea"):
        shutil.copytree(ours / part, copy / part)
    text = (ours / "korea.toml").read_text(encoding="utf-8")
    assert old in text
    (copy / "korea.toml").write_text(text.replace(old, new, 1), encoding="utf-8-sig")
    monkeypatch.setattr(catalogue, "shipped", lambda _: tmp_path)
    with pytest.raises(PbmError, match=cause):
        game_for(catalogue.load_world("moscow/korea"))


def faults_of(name, data):
    verdict = Simulation(korea(), 1, name).referee.check(data, "it")
    return " ".join(map(str, verdict.faults))


@pytest.mark.parametrize("name", NAMES, ids=["Cyrillic", "Chinese", "decomposed"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_letter_names_its_game_in_any_script(name, encoding):
    text = f"game {normalize('NFC', name)}\r\nside north\r\nletter 1\r\npass\r\nend\r\n"
    assert "no line places NK-A1" in faults_of(name, text.encode(encoding))


def test_a_letter_in_a_windows_code_page_is_told_the_way_out():
    text = f"game {MOSCOW}\nside north\nletter 1\npass\nend\n"
    assert "save the letter as UTF-8" in faults_of(MOSCOW, text.encode("cp1251"))


def test_a_json_letter_in_a_code_fence_is_found():
    assert "side: field required" in faults_of("k", b'```\n{"game": "k", "orders": []}\n```')


@pytest.mark.slow
def test_other_scripts_in_every_path_under_the_c_locale(tmp_path):
    home = tmp_path / NAMES[0]
    game, letter = home / NAMES[2], home / f"{NAMES[1]}.txt"
    home.mkdir()
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("LC_", "PYTHONUTF8"))}
    env = plain | {"LC_ALL": "C", "HOME": str(home), "TMPDIR": str(home)}

    def run(*words):
        command = [sys.executable, "-m", "pbm", *map(str, words)]
        return subprocess.run(command, env=env, capture_output=True, check=True).stdout

    run("new", game, "--scenario", "moscow/korea", "--player", f"north={MOSCOW}@example.org")
    letter.write_bytes(run("draft", game, "--side", "north", "--auto"))
    assert f"{letter.name}: letter 1 from north" in run("adjudicate", game, letter).decode()
    run("export", game, home / f"{MOSCOW}.zip")
    receipt = game / "receipts" / "001.txt"
    assert b"anchored" in run("audit", home / f"{MOSCOW}.zip", "--receipt", receipt)
