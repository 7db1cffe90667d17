"""Whatever users write is shown as they wrote it, and is never obeyed."""

import csv
import io
import os
import re
from html import unescape
from html.parser import HTMLParser
from zipfile import ZipFile

import pytest

from pbm.dice.pages import Method, transcript
from pbm.dice.reader import read_page
from pbm.engine.world import Cell
from pbm.mail.compose import new_message
from pbm.referee.office import new_game
from pbm.worlds.catalogue import load_world
from pbm.worlds.charts import chart_as_csv
from tests.cli.test_terminal import on_a_terminal
from tests.conftest import POSTMARK, SETUPS, Table, pbm
from tests.support.postbag import MONDAY, Postbag, said

MARKUP = "</script><script>evil()</script>\"'><evil evil=1>{{ 7*7 }}[red]:smile:&lt;"
CODES = "\x1b[2J\x1b]0;title\x1b\\\x9b1m\u202e"
HOSTILE = f"=1+1{MARKUP}{CODES}"
RICH = ("[red]", ":smile:")
NAME = "=1+1<evil>{{7*7}}[red]"
"""A folder's name can hold no slash, and a game's no control code."""
CONTROL_CODE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


class Page(HTMLParser):
    """Fails if a browser would make an element, an attribute or a script of users' text."""

    def __init__(self, html):
        super().__init__()
        self._script = False
        assert not CONTROL_CODE.search(html) and "49[red]" not in html
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        assert "evil" not in (tag, *dict(attributes))
        self._script = tag == "script" and dict(attributes).get("type") != "application/json"

    def handle_data(self, data):
        assert not (self._script and "evil" in data)

    def handle_endtag(self, tag):
        self._script = False


def cells_of(text):
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
    return cells


def hostile_world(scenario):
    """As it might come in a stranger's archive."""
    world = load_world(scenario)
    hexes = {
        number: hex_.model_copy(update={"name": HOSTILE}) if hex_.name else hex_
        for number, hex_ in world.map.hexes.items()
    }
    words = {"hexes": hexes, "title": HOSTILE, "credits": HOSTILE, "note": HOSTILE}
    changes = {"title": HOSTILE, "briefing": HOSTILE, "map": world.map.model_copy(update=words)}
    changes["names"] = dict.fromkeys(world.sides, HOSTILE)
    changes["charts"] = tuple(c.model_copy(update={"notes": (HOSTILE,)}) for c in world.charts)
    return world.model_copy(update=changes)


def hostile_page(day):
    text = io.StringIO()
    rows = [(f"ZZ{n}", start + HOSTILE, 12_345 + 100 * n) for n, start in enumerate("=+-@" * 15)]
    csv.writer(text).writerows([[f"Invented for {day}"], ("symbol", "name", "volume"), *rows])
    return text.getvalue()


@pytest.fixture(scope="module", params=["moscow/korea", "red-star/01-tank-battle"])
def game(request, tmp_path_factory):
    """Played up to its first rolls, with hostile text wherever a user can put any."""
    game = Table(tmp_path_factory.mktemp("hostile") / NAME)
    world = hostile_world(request.param)
    new_game(game.path, world, {world.sides[0]: "{{7*7}}[red]&lt@example.org"}, Method(HOSTILE))
    while not (day := game.status["page_due"]):
        game.play_on(letters=1)
    (game.path / "pages" / f"{day}.csv").write_text(hostile_page(day), encoding="utf-8")
    result = pbm("adjudicate", game.path)
    assert result.exit_code == 0, result.output
    result = pbm("referee", "terms", game.path, "--days", 9, "--reason", MARKUP)
    assert result.exit_code == 0, result.output
    game.side = world.sides[0]
    return game


def test_in_reports_pads_the_book_and_the_proof_sheet(game):
    assert pbm("report", game.path, "--book", "--side", game.side).exit_code == 0
    assert pbm("audit", game.path, "--sheet", game.path / "proof.html").exit_code == 0
    pages = {path: path.read_text(encoding="utf-8") for path in game.path.rglob("*.html")}
    for html in pages.values():
        Page(html)
        assert NAME in unescape(html)
    for kind in ("reports/*-pad.html", "reports/*[!d].html", "book/0*.html", "book/index.html"):
        assert any(MARKUP in unescape(pages[path]) for path in game.path.glob(kind))
    assert MARKUP in unescape(pages[game.path / "proof.html"])
    for path in (game.path / "reports").glob("*.txt"):
        assert not CONTROL_CODE.search(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("call", ["status", "show", "report", "report --html", "audit"])
def test_in_what_is_printed(game, call):
    command, *options = call.split()
    printed = on_a_terminal(command, game.path, *options, COLUMNS="400", NO_COLOR="1")
    assert not [code for code in ("\x1b[2J", "\x1b]", "\x9b", "\u202e") if code in printed]
    piped = pbm(command, game.path, *options).output
    assert not CONTROL_CODE.search(piped)
    assert all(printed.count(it) >= piped.count(it) for it in RICH)


def test_in_an_archives_transcripts_and_reports(game):
    with ZipFile(game.export()) as archive:
        texts = {name: archive.read(name).decode() for name in archive.namelist()}
    (page,) = (text for name, text in texts.items() if name.startswith("transcripts/"))
    assert any(cell.startswith(f"'+=1+1{MARKUP}") for cell in cells_of(page))
    assert [Page(text) for name, text in texts.items() if name.endswith(".html")]


def test_a_transcript_holds_no_control_code():
    page = read_page(hostile_page("1978-06-06").encode(), "the page")
    assert not CONTROL_CODE.search(transcript(page))


def test_a_subject_holds_no_control_code():
    message = new_message("a@example.org", "b@example.org", HOSTILE, "name", MONDAY)
    assert not CONTROL_CODE.search(message["Subject"])


def test_in_the_name_of_a_file_and_the_lines_of_a_letter(fresh, tmp_path):
    file = fresh.letter("north", f"{HOSTILE}\nplace {CODES} 0439").rename(tmp_path / f"{CODES}.txt")
    calls = [
        ("check", fresh.path, file),
        ("adjudicate", fresh.path, file, "--postmark", POSTMARK),
        ("read", file),
        ("read", file, file),
        ("dice", file),
        ("status", file),
        ("audit", file, fresh.path),
        ("audit", fresh.path, "--sheet", file.with_suffix(".html")),
        ("report", fresh.path, "--book", file),
    ]
    for call in calls:
        output = pbm(*call).output
        assert "\\x1b" in output and not CONTROL_CODE.search(output), call
    (returned,) = (fresh.path / "reports").glob("returned-*")
    assert MARKUP in (text := returned.read_text(encoding="utf-8"))
    assert not CONTROL_CODE.search(text)


@pytest.mark.parametrize("symbol", ["=1+1", "<script>", "[red]", "\x1b[2J"])
def test_such_text_is_no_stock_symbol(symbol, tmp_path):
    (tmp_path / "page.csv").write_text(f"symbol,volume\nZZA,11200\n{symbol},12000\nZZC,500\n")
    result = pbm("dice", tmp_path / "page.csv")
    assert result.exit_code == 1 and f"{symbol!r} is not a stock symbol" in result.stderr


@pytest.mark.parametrize("value", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_in_a_chart_written_as_csv(value):
    chart = load_world("moscow/korea").charts[0]
    cells = dict.fromkeys(chart.columns, Cell(value=value, source="owner"))
    changed = chart.model_copy(
        update={"rows": (chart.rows[0].model_copy(update={"cells": cells}),)}
    )
    assert f"'{value} [owner]" in cells_of(chart_as_csv(changed))


@pytest.mark.parametrize("scenario", ["moscow/nato", "red-star/01-tank-battle"])
def test_in_an_owners_charts(scenario, tmp_path):
    """A cell that the rules read refuses such text; one that they only show must stay text."""
    pbm("charts", scenario, tmp_path / "charts")
    for number, path in enumerate(sorted((tmp_path / "charts").iterdir())):
        ours = path.read_text(encoding="utf-8")
        cells_of(ours)
        *rows, last = csv.reader(io.StringIO(ours))
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([*rows, [*last[:-1], HOSTILE]])
        folder = tmp_path / f"game-{number}"
        result = pbm("new", folder, "--scenario", scenario, "--charts", path.parent)
        assert not CONTROL_CODE.search(result.output)
        pages = [Page(page.read_text(encoding="utf-8")) for page in folder.rglob("*.html")]
        assert pages or (result.exit_code == 1 and path.name in result.stderr)
        path.write_text(ours, encoding="utf-8")


@pytest.mark.usefixtures("no_pictures")
def test_in_mail(tmp_path, monkeypatch):
    world = hostile_world("moscow/korea").model_copy(update={"title": MARKUP})
    monkeypatch.setattr("pbm.worlds.catalogue.load_world", lambda *_: world)
    post = Postbag(tmp_path)
    post.new(NAME, "--vendor", f"{HOSTILE}\nBcc: evil@example.org")
    sent = post.run()
    subject = "=?utf-8?q?orders=0ABcc:_evil@example.org?="
    post.post("north", post.letter("north", f"note {HOSTILE}\n{SETUPS['north']}", NAME))
    post.post("south", post.letter("south", HOSTILE, NAME))
    stranger = post.post("stranger@example.org", f"game {HOSTILE}\nside north\npass\nend")
    stranger.write_bytes(stranger.read_bytes().replace(b"orders", subject.encode()))
    os.utime(stranger, (0, 0))
    sent += post.run()
    assert {"welcome", "reply"} <= {message["X-PBM-Kind"] for message in sent}
    for message in sent:
        assert "Bcc" not in message and not CONTROL_CODE.search("".join(message.values()))
        for part in message.walk():
            if part.get_content_type() == "text/html":
                Page(part.get_payload(decode=True).decode())
            elif part.get_content_type() == "text/plain":
                assert not CONTROL_CODE.search(part.get_content())
    (note,) = (message for message in sent if "A note from" in said(message))
    assert MARKUP in said(note).replace("| ", "") and NAME in note["Subject"]
