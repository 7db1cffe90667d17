"""The game's book: what is in it, who may read what, and where it may be written."""

import re
import shutil
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import pytest

from pbm.referee.office import open_game
from pbm.reports.book import HEIGHT, charts_of
from pbm.worlds import catalogue
from tests.conftest import SETUPS, Table, pbm

HIDDEN = ("--scenario", "red-star/01-tank-battle", "--option", "hidden")


def book_of(game, *options):
    """Each file's text, by its name."""
    result = pbm("report", game.path, "--book", *options)
    assert result.exit_code == 0, result.output
    index = Path(result.stdout.partition("Open ")[2].strip())
    return {path.name: path.read_text(encoding="utf-8") for path in index.parent.iterdir()}


def words(page):
    return " ".join(unescape(re.sub(r"(?s)<svg.*?</svg>|<.*?>", " ", page)).split())


def figures(index):
    """The rows of the charts' table."""
    rows = re.findall(r'<tr><th scope="row">.*', index)
    return [re.findall("<td>(.*?)</td>", row) for row in rows]


@pytest.fixture(scope="module")
def finished(_eventful, tmp_path_factory):
    game = Table(Path(shutil.copytree(_eventful, tmp_path_factory.mktemp("book") / "korea")))
    return game, book_of(game)


def test_next_leads_through_every_letter_and_nothing_needs_a_network(finished):
    (game, book), visited = finished, ["index.html"]
    while link := re.search(r'rel="next" href="(.*?)"', book[visited[-1]]):
        assert f'rel="prev" href="{visited[-1]}"' in book[link[1]]
        visited.append(link[1])
    assert len(visited) == game.status["letters"] + 2
    for name in visited:
        assert set(re.findall(r'(?:href|src)="([^#].*?)"', book[name])) <= book.keys()
    assert all('<div class="map"><svg' in book[name] for name in visited[1:])


def test_every_roll_is_proved_and_every_act_is_told(finished):
    game, book = finished
    told = " ".join(words(page) for name, page in book.items() if name.endswith(".html"))
    rolls = game.json("audit")["rolls"]
    assert rolls
    for roll in rolls:
        assert f"{roll['symbol']} sold {roll['volume']:,} shares on {roll['day']}" in told
    assert "takes the game back to just before letter 15" in told
    assert "South has won" in words(book["index.html"])


def test_the_charts_end_at_the_losses_that_the_game_shows(finished):
    game, book = finished
    dead = [unit["side"] for unit in game.json("show")["units"] if unit["place"] == "eliminated"]
    rows = figures(book["index.html"])
    assert rows[0] == ["0", "0", "\N{EN DASH}", "\N{EN DASH}"]
    assert dead and rows[-1][:2] == [str(dead.count("north")), str(dead.count("south"))]
    charts = re.findall(r'(?s)<svg class="chart".*?</svg>', book["index.html"])
    assert [len(ElementTree.fromstring(chart).findall("g")) for chart in charts] == [2, 2]


def test_secret_orders_are_for_their_writer_until_the_end_and_keys_for_nobody(tmp_path):
    game = Table(tmp_path / "korea")
    players = [f"--player={side}={side}@example.org" for side in SETUPS]
    pbm("new", game.path, "--scenario", "moscow/korea", *players)
    with open_game(game.path) as office:
        keys = office.referee.log.register("keys")
    game.play("north", f"key {keys['north']}\n# my aside\nstanding no advance\n{SETUPS['north']}")

    def shown(*options):
        text = re.sub("</?span.*?>", "", " ".join(book_of(game, *options).values()))
        assert not [it for it in (*keys.values(), "example.org", "my aside") if it in text]
        return "place NK-I22 0641" in text, "standing no advance" in text

    assert shown("--side", "north") == (True, True)
    assert shown() == shown("--side", "south") == (False, False)
    game.act("resign", "south")
    assert shown() == shown("--side", "south") == (True, True)


def test_hidden_units_and_the_score_are_secrets_until_the_end(tmp_path):
    game = Table(tmp_path / "tanks")
    pbm("simulate", *HIDDEN, "--letters", 4, "--out", game.path)
    for side in ((), ("--side", "us")):
        book = book_of(game, *side)
        assert {len(row) for row in figures(book["index.html"])} == {2}
        assert "They are not public." in "".join(book.values())
        # A copy that lacks the others' secrets cannot show them, so it is the measure.
        copy = Table(tmp_path / f"copy{len(side)}")
        assert pbm("import", game.export(*side), copy.path).exit_code == 0
        assert book_of(copy, *side) == book
    refused = pbm("report", copy.path, "--book", "--side", "ussr")
    assert refused.exit_code == 1 and "lacks the secrets of ussr" in refused.stderr
    pbm("referee", "resign", game.path, "us", "--reason", "Enough")
    book = book_of(game)
    assert "Victory Points" in book["index.html"] and len(figures(book["index.html"])[-1]) == 4
    assert "They are not public." not in "".join(book.values())


@pytest.mark.slow
@pytest.mark.parametrize("scenario", [listing.id for listing in catalogue.scenarios()])
def test_every_scenario_keeps_losses_and_what_decides_it_and_names_them(scenario, tmp_path):
    pbm("simulate", "--scenario", scenario, "--letters", 3, "--out", tmp_path / "g")
    with open_game(tmp_path / "g") as office:
        game, values = office.referee.game, office.report().values
        scores = game.scores(game.play(office.referee.position))
        titles = office.templates.macros(f"{game.world.game}/scores.j2", values)["scores"]
    assert len(scores) == 2 and scores.keys() <= titles.keys()
    assert all(scores.values()) and scores["losses"].keys() == set(game.world.sides)


def test_only_an_earlier_book_is_written_over(fresh, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    (mine / "index.html").write_text("mine")
    for place in (mine, mine / "index.html", fresh.path):
        result = pbm("report", fresh.path, "--book", place)
        assert result.exit_code == 1 and "is not an earlier book" in result.stderr
    assert [path.read_text() for path in mine.iterdir()] == ["mine"]
    book_of(fresh, tmp_path / "site")
    for name in ("099.html", "notes.txt"):
        (tmp_path / "site" / name).write_text("left")
    book = book_of(fresh, tmp_path / "site")
    assert "099.html" not in book and book["notes.txt"] == "left"


def test_a_broken_template_is_named_and_leaves_the_earlier_book(fresh):
    index = book_of(fresh)["index.html"]
    (fresh.path / "templates" / "book" / "index.html.j2").write_text("{{ nothing.here }}")
    assert "templates/book/index.html.j2, line 1" in pbm("report", fresh.path, "--book").stderr
    assert (fresh.path / "book" / "index.html").read_text(encoding="utf-8") == index


@pytest.mark.parametrize("more", ["--html", "--all", "--at 0", "--side west"])
def test_a_wrong_call_writes_no_book(fresh, more):
    assert pbm("report", fresh.path, "--book", *more.split()).exit_code == 2
    assert not (fresh.path / "book").exists()


def test_a_chart_spans_its_figures_and_breaks_where_they_are_unknown():
    history = [{"p": {"a": -3}}, {"p": {"a": 17}}, {}, {"p": {"a": 20}, "empty": {}}]
    (chart,) = charts_of(history, ["a", "b"])
    (line,) = chart.lines
    assert (chart.up[0], chart.up[-1]) == ((-5, HEIGHT), (20, 0))
    assert line.figures == [-3, 17, None, 20] and line.path.count("M") == 2


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_on_a_phone_it_fits_the_map_zooms_and_the_keys_turn_the_pages(finished):
    playwright = pytest.importorskip("playwright.sync_api")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=[*quiet, "--no-first-run"]
        )
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.goto((finished[0].path / "book" / "index.html").as_uri())
        for key, name in (("Right", "000"), ("Right", "001"), ("Left", "000")):
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            page.keyboard.press(f"Arrow{key}")
            page.wait_for_url(f"**/{name}.html")
        page.click(".map")
        assert page.locator(".map > svg").bounding_box()["width"] > 600
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        browser.close()
