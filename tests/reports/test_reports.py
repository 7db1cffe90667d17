"""Reports and forms, and the templates that a referee may edit."""

import json
import re

import pytest

from pbm.files.shipped import shipped
from pbm.reports import templates
from tests.conftest import SETUPS, Table, pbm
from tests.referee.test_adjudicate import TWO_ATTACKS


def test_the_first_report_has_all_that_a_new_player_needs(fresh):
    for text in (fresh.report("north"), fresh.report("north", "--html")):
        for part in ("Combat Results Table", "Personnel Points", "standing auto", "dice day"):
            assert part in text
        assert "not match the map in the box" in text
        assert "game korea side north letter 1" in text


def test_a_battle_is_shown_from_strengths_to_stock_to_result(table):
    table.play("north", "pass\nphase combat\nattack 0340 with NK-I1 NK-I2 NK-I3")
    table.page(3)
    report = table.report("south")
    # Three 2-2-4s, halved by the river, against three 3-3-4s: worse than 1-2 whatever the ground.
    assert re.search(r"NK-I1 2 x0\.5 \(river\) .* = 3 Defense: SK-I1 3", report)
    assert "ZZA sold 12,300 shares" in report
    assert "INVENTED" in report


def test_a_result_that_rests_on_a_stand_in_cell_is_marked(table):
    table.play("north", TWO_ATTACKS)
    table.page(6, 1)  # the first row is printed, and the sixth is not
    first, second = re.findall(r"Result \w\w[^:]*:", table.report("north"))
    assert "stand-in" in first.lower() and "stand-in" not in second.lower()


def test_every_report_lists_every_unit(played):
    units = [unit["id"] for unit in played.json("show")["units"]]
    for report in (played.report("north"), played.report("south", "--html")):
        assert all(re.search(rf"\b{unit}\b", report) for unit in units)


def test_standing_orders_and_orders_in_advance_reach_only_their_writer(table):
    orders = "standing retreat toward 1141\nfly NK-F1 0440\nphase combat\nattack 0542 with NK-I22"
    table.play("north", orders)
    assert "standing retreat toward 1141" in table.report("north")
    theirs = [path.read_text() for path in (table.path / "reports").glob("003-south.*")]
    for text in (*theirs, pbm("report", table.path).stdout):
        assert "toward 1141" not in text and "attack 0542" not in text


def test_a_form_filled_in_as_it_stands_is_a_letter(played):
    (due,) = played.status["due"]
    form = pbm("draft", played.path, "--side", due["side"]).stdout
    assert max(map(len, form.splitlines())) <= 72
    order = "answer 1" if due["kind"] == "question" else "pass"
    file = played.path.parent / "reply.txt"
    report = pbm("report", played.path, "--side", due["side"]).stdout
    file.write_text(report.replace("\nend\n", f"\n{order}\nend\n"))
    assert pbm("check", played.path, file).exit_code == 0


def test_a_users_text_stays_text_in_html(tmp_path):
    table = Table(tmp_path / "<b>{{7}}")
    pbm("new", table.path, "--scenario", "moscow/korea", "--vendor", "<script>x</script> & Co")
    table.play("north", SETUPS["north"])
    page = table.report("north", "--html", "--at", 0)
    assert "<script>" not in page and "<b>{{" not in page
    assert "&lt;script&gt;x&lt;/script&gt; &amp; Co" in page and "&lt;b&gt;{{7}}" in page


def test_an_edited_template_is_used_and_kept_while_the_others_follow_upgrades(fresh, monkeypatch):
    ours, release = fresh.path / "templates", fresh.path.parent / "release"
    (ours / "waiting.j2").write_text("Make haste!")
    for path in shipped("templates").rglob("*.j2"):
        copy = release / path.relative_to(shipped("templates"))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(path.read_text() + ("Upgraded" if path.name != "form.txt.j2" else ""))
    monkeypatch.setattr(templates, "shipped", lambda _: release)
    fresh.play("north", SETUPS["north"])
    report = (fresh.path / "reports" / "001-south.txt").read_text()
    assert "Make haste!" in report and report.endswith("Upgraded")
    assert (ours / "waiting.j2").read_text() == "Make haste!"
    assert (ours / "report.txt.j2").read_text().endswith("Upgraded")


@pytest.mark.parametrize(
    "text",
    [
        *("\n{% if %}", "\n{{ nothing.here }}", "\n{{ game.__class__.__mro__ }}", "\n{{ 1 / 0 }}"),
        "\n{{ '{0}'.format(game) }}{{ '{0.__class__}'.format(game) }}",
        "\n{{ game.__class__ is defined }}{{ game.__class__ }}",
    ],
)
def test_a_broken_template_is_named_and_the_reports_follow_once_it_is_mended(fresh, text):
    template = fresh.path / "templates" / "report.txt.j2"
    template.write_text(text)
    result = fresh.send(fresh.letter("north", SETUPS["north"]))
    assert result.exit_code == 1 and "templates/report.txt.j2, line 2" in result.stderr
    assert fresh.status["letters"] == 1
    template.unlink()
    fresh.play("south", SETUPS["south"])
    assert (fresh.path / "reports" / "001-north.txt").exists()


def test_a_fault_in_the_macro_of_an_event_is_placed_on_its_line(fresh):
    path = fresh.path / "templates" / "events.j2"
    path.write_text(
        f"{path.read_text()}\n{{% macro letter(e) %}}\n{{{{ e.no.such }}}}{{% endmacro %}}"
    )
    line = len(path.read_text().split("\n"))
    result = fresh.send(fresh.letter("north", SETUPS["north"]))
    assert f"templates/events.j2, line {line}:" in result.stderr


def test_every_report_of_a_whole_game_can_be_written(tmp_path):
    game = tmp_path / "whole"
    pbm("simulate", "--scenario", "moscow/korea", "--seed", 4, "--out", game)
    assert len(list((game / "reports").glob("*.txt"))) == 2
    assert pbm("report", game, "--all").exit_code == 0
    letters = json.loads(pbm("status", game, "--json").stdout)["letters"]
    pages = [path for path in (game / "reports").glob("*.html") if "-pad" not in path.name]
    assert len(pages) == 2 * (letters + 1)
