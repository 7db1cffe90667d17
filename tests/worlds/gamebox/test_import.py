"""Gameboxes from VASSAL modules and pictures, and games on an owner's picture."""

import csv
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import pytest
from PIL import Image

from tests.conftest import SETUPS, SHARED, Table, pbm
from tests.support.boxes import GRID, change, module, picture, scan_of_korea, zipped
from tests.support.postbag import Postbag

VASSAL = SHARED / "vassal"


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


REAL = rows(VASSAL / "index.csv") if VASSAL.exists() else []


def imported(file, *options):
    result = pbm("gamebox", "import", file, file.parent / "box", *options)
    assert result.exit_code == 0, result.output
    return file.parent / "box"


def counters(box):
    lines = (box / "charts/counters.csv").read_text("utf-8-sig").splitlines()
    return {row["counter"]: row for row in csv.DictReader(lines[1:])}


@pytest.mark.parametrize("real", REAL, ids=lambda real: real["name"])
def test_a_real_modules_hexes_have_vassals_names(tmp_path, real):
    image = picture((int(real["width"]), int(real["height"])), 1, mode="1")
    xml = (VASSAL / f"{real['name']}.xml").read_bytes()
    (file := tmp_path / "game.vmod").write_bytes(
        zipped({"buildFile.xml": xml, f"images/{real['image']}": image})
    )
    points = rows(VASSAL / f"{real['name']}.csv")
    found = pbm("gamebox", "locate", imported(file), *(p[axis] for p in points for axis in "xy"))
    if real["name"] == "cna":
        assert found.stdout.split() == [point["name"].replace(" ", "") for point in points]
    else:
        assert found.stdout.split() == [re.match(r"[\w.]+", p["name"])[0] for p in points]


def slot(name, image, prototype="", back=""):
    layer = f"emb2{';' * 16},{back};,+ back;;flip\\\t" if back else ""
    traits = f"prototype;{prototype}\t{layer}piece;;;{image};{name}"
    states = "\t" + ("1;\\\t" if back else "") + "null;0;0;1"
    return f"<a.PieceSlot>+/null/{traits}/{states}</a.PieceSlot>"


FACES = {
    "images/guard.gif": picture((40, 40), "blue", "GIF"),
    "images/guard-b.png": picture((40, 40), "cyan"),
    "images/horse.png": picture((40, 40), "red"),
}
ROSTER = (
    "<a.PlayerRoster><entry>French</entry><entry>Allies</entry><entry>Solo</entry></a.PlayerRoster>"
)
GUARD, HORSE = (
    slot("Old Guard", "guard", "French unit", "guard-b.png"),
    slot("=1\\/KGL", "horse.png"),
)
PALETTE = f'<a.PieceWindow><a.List entryName="Allied">{HORSE}</a.List>{GUARD}</a.PieceWindow>'


def test_counters_come_with_names_faces_sides_and_places(tmp_path):
    stacks = (
        f'<a.SetupStack owningBoard="Main" x="95" y="128">{GUARD * 2}</a.SetupStack>'
        f'<a.SetupStack useGridLocation="true" location="0507" x="0" y="0">{HORSE}</a.SetupStack>'
    )
    box = imported(module(tmp_path / "a.vmod", in_map=stacks, more=ROSTER + PALETTE, members=FACES))
    found = counters(box)
    assert {name: (row["side"], row["start"]) for name, row in found.items()} == {
        "FR-Old-Guard": ("french", "0202"),
        "FR-Old-Guard_2": ("french", "0202"),
        "AL-1-KGL": ("allies", "0507"),
    }
    assert found["AL-1-KGL"]["name"] == "'=1/KGL"
    faces = (box / "pictures" / found["FR-Old-Guard"][c] for c in ("picture", "reduced picture"))
    assert [Image.open(face).getpixel((9, 9))[:3] for face in faces] == [(0, 0, 255), (0, 255, 255)]


def test_a_saved_set_up_is_read_from_behind_its_scrambling(tmp_path):
    commands = [
        "MapBoardPicker\tMain\t0\t0",
        "+/7/piece;;;horse.png;Hussars/null;0;0;1",
        "+/8/stack/Map;192;120;7",
        "+/9/piece;;;horse.png;Dead/Graveyard;140;90;1",
    ]
    saved = "begin\x1b" + "\\\x1b".join(commands)
    scrambled = "!VCSK5a" + bytes(byte ^ 0x5A for byte in saved.encode()).hex()
    members = FACES | {"june.vsav": zipped({"savedGame": scrambled})}
    offered = '<a.PredefinedSetup name="June" file="june.vsav"/><a.PredefinedSetup file="lost"/>'
    box = imported(module(tmp_path / "a.vmod", more=offered, members=members))
    assert {name: row["start"] for name, row in counters(box).items()} == {"XX-Hussars": "0201"}


def board(name, grid=GRID):
    return f'<a.Board name="{name}" image="map.png">{grid}</a.Board>'


BOMB = '<!DOCTYPE a [<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]><a>&b;</a>'


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"boards": board("East") + board("West")}, "--board:\n  East\n  West"),
        ({"boards": board("Main", "<a.SquareGrid/>")}, "has a hex grid"),
        ({"boards": board("Main", "<a.HexGrid/>")}, "no numbered hexes"),
        ({"boards": board("Main", GRID.replace("a.HexGridN", "b.ObliqueHexGridN"))}, "Oblique"),
        ({"boards": board("Main", GRID.replace('"52"', '"0.001"'))}, "under 8 pixels"),
        ({"boards": board("Main", GRID.replace('"52"', '"NaN"'))}, "damaged"),
        ({"members": {"buildFile.xml": BOMB}}, "not plain XML"),
        ({"members": {"buildFile.xml": "<a><b>"}}, "damaged"),
        ({"members": {"images/map.png": picture((560, 640))[:200]}}, "cut off"),
        ({"members": {"images/map.png": picture((11000, 10000), 1, mode="1")}}, "scale it down"),
    ],
)
def test_a_module_that_cannot_be_used_is_refused_and_leaves_nothing(tmp_path, changes, words):
    result = pbm("gamebox", "import", module(tmp_path / "a.vmod", **changes), tmp_path / "box")
    assert result.exit_code == 1 and words in result.output and not (tmp_path / "box").exists()


def test_a_pixel_off_the_map_has_no_name(tmp_path):
    box = imported(module(tmp_path / "a.vmod", boards=board("A") + board("B")), "--board", "b")
    result = pbm("gamebox", "locate", box, 92, 70, -500, 9)
    assert (result.exit_code, result.stdout.split()) == (1, ["0201", "-"])


@pytest.fixture(scope="module")
def korea_box(tmp_path_factory):
    """His scan has the printed numbers, so the shipped map's terrain stays."""
    scan = tmp_path_factory.mktemp("scan") / "scan.jpg"
    _, pixels = scan_of_korea(scan)
    pins = [f"--hex={n}={pixels[n][0]},{pixels[n][1]}" for n in ("0140", "0244", "0739")]
    box = imported(scan, "--rules", "moscow/korea", *pins)
    (box / "pictures").mkdir()
    (box / "pictures/tank.png").write_bytes(picture((80, 80), "#ff00ff"))
    change(box / "charts/korea-counters.csv", "reduced personnel\n", "reduced personnel,picture\n")
    change(box / "charts/korea-counters.csv", "2 [stand-in]\n", "2 [stand-in],,,,tank.png\n")
    return box


def jpegs(html):
    found = re.findall(r"data:image/jpeg;base64,([^\"]+)", html)
    return [Image.open(BytesIO(b64decode(data))) for data in found]


def has_tank(html):
    return any(image.size == (96, 96) for image in jpegs(html))


@pytest.fixture
def game(korea_box, tmp_path):
    assert pbm("new", tmp_path / "korea", "--scenario", korea_box).exit_code == 0
    for side, orders in SETUPS.items():
        Table(tmp_path / "korea").play(side, orders)
    return Table(tmp_path / "korea")


def test_reports_pads_and_the_book_draw_on_his_picture(game):
    assert pbm("report", game.path, "--book").exit_code == 0
    pages = [*game.path.glob("reports/002-north*.html"), *game.path.glob("book/*2.html")]
    assert len(pages) == 3
    for html in (page.read_text() for page in pages):
        assert has_tank(html) and max(image.width for image in jpegs(html)) > 500
    assert game.json("audit")["differences"] == [
        'The game adds the map\'s drawing of "numbers": false.'
    ]


def test_a_public_archive_holds_only_the_hash_of_the_art(game, tmp_path):
    public, his = game.export(), game.export("--side", "north", name="his.zip")
    with ZipFile(public) as archive:
        assert not any(
            b"JFIF" in (d := archive.read(n)) or b"image/jpeg" in d for n in archive.namelist()
        )
    for archive, has_art in ((public, False), (his, True)):
        assert pbm("audit", archive).exit_code == 0
        assert pbm("import", archive, tmp_path / archive.stem).exit_code == 0
        assert has_tank(pbm("report", tmp_path / archive.stem, "--html").stdout) == has_art
    game.act("resign", "south")
    assert pbm("audit", game.export()).exit_code == 0


def test_a_backup_keeps_the_art(game, tmp_path):
    assert pbm("backup", game.path, tmp_path / "kept.zip").exit_code == 0
    assert "restored to entry 2" in pbm("restore", tmp_path / "kept.zip", tmp_path / "back").output
    (log,) = (tmp_path / "back").rglob("log.db")
    assert has_tank(pbm("report", log.parent, "--html").stdout)


def test_mail_on_his_picture_stays_small(korea_box, tmp_path):
    bag = Postbag(tmp_path / "office")
    bag.new("korea", scenario=korea_box)
    welcome = bag.run()[0]
    assert "image/jpeg" in [part.get_content_type() for part in welcome.walk()]
    assert len(bytes(welcome)) < 1_000_000
