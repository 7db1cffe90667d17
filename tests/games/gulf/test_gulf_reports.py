"""Persian Gulf as its players get it: the reports, the forms, the mail and the order pad."""

import re
import shutil
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import get_type_hints

import pytest
from playwright.sync_api import sync_playwright

from pbm.engine.events import Facts
from pbm.engine.figures import figure
from pbm.engine.steps import Choice
from pbm.games.gulf.game import Gulf
from pbm.referee.demo import example_named, play_example
from pbm.reports.layout import WIDTH
from pbm.worlds.catalogue import load_world
from tests.conftest import POSTMARK, Table, pbm
from tests.reports.test_offers import offers_by_letter
from tests.support.browser import DESKTOP, Pad, launch
from tests.support.postbag import Postbag, said
from tools.refresh_example import kept_reports

ROOT = Path(__file__).resolve().parents[3]
FINE = (1,) * 20
"""Dice that give clear weather."""


def new(folder, scenario, *options):
    game = Table(folder / "gulf")
    assert pbm("new", game.path, "--scenario", scenario, *options).exit_code == 0
    return game


def roll(game):
    while game.status["page_due"]:
        assert game.page(*FINE).exit_code == 0


@pytest.fixture(scope="module")
def peace(tmp_path_factory):
    """The first diplomacy letters are due."""
    return new(tmp_path_factory.mktemp("peace"), "gulf/gulf")


@pytest.fixture(scope="module")
def dawn(tmp_path_factory):
    """The Pact's first air letter is due."""
    game = new(tmp_path_factory.mktemp("dawn"), "gulf/war")
    game.play("pact", "pass\nstanding auto\nstanding no strikes")
    game.play("nato", "pass\nstanding auto\nstanding no strikes")
    roll(game)
    return game


@pytest.fixture(scope="module")
def front(dawn, tmp_path_factory):
    """The Pact's first operations letter is due."""
    game = Table(shutil.copytree(dawn.path, tmp_path_factory.mktemp("front") / "gulf"))
    game.play("pact", "superiority SU-MiG29a SU-MiG23a")
    game.play("nato", "pass")
    roll(game)
    return game


def macros_in(*templates):
    """Each with the facts that it reads."""
    texts = ((ROOT / "templates" / name).read_text("utf-8") for name in templates)
    macros = (m for text in texts for m in re.findall(r"(?s){% macro (\w+)(.*?)endmacro", text))
    return {name: set(re.findall(r"\be\.(?!get\b)(\w+)", body)) for name, body in macros}


def test_every_kind_of_event_has_a_macro_and_the_facts_that_it_reads():
    macros = macros_in("events.j2", "gulf/events.j2")
    kinds = [kind for kind in Facts.kinds if kind.__module__.startswith("pbm.games.gulf.")]
    assert len(kinds) > 50
    for kind in kinds:
        assert macros[kind.stored_as.replace("-", "_")] <= {*get_type_hints(kind), "rule"}, kind


def test_every_letter_and_question_has_a_form():
    questions = {f"ask_{step.name}" for step in Gulf.steps if issubclass(step, Choice)}
    needed = {name.replace("-", "_") for name in (*Gulf.phases(), *questions)}
    assert needed <= macros_in("gulf/forms.j2").keys()


def test_the_first_report_marks_stand_ins_and_neutrals(peace):
    report = peace.report("pact")
    assert "1 Back the Tudeh*: RG 1 US" in report and "figures are STAND-INS" in report
    assert "0: RG (the Islamic Republic), IA (the Iranian Army)" in report
    assert "SU-75R" in report.partition("Neutral")[2] and "naps" not in report
    sides = {unit["id"]: unit["side"] for unit in peace.json("show")["units"]}
    assert (sides["IQ-3T"], sides["AF-17"]) == ("neutral", "pact")


def test_the_cards_are_listed_within_the_width_of_a_mail(peace):
    text = (peace.path / "reports" / "000-nato.txt").read_text("utf-8")
    cards = text.partition("\nDiplomacy Cards\n")[2].partition("\n\n")[0]
    assert "pact 12  title: Blank" in cards and max(map(len, cards.split("\n"))) <= WIDTH


def test_air_units_are_listed_by_theater_and_box(front):
    report = front.report("nato")
    assert "Western-Asia, superiority: SU-MiG23a 3-1-0 M, SU-MiG29a 4w-1-0 M" in report
    assert "Persian-Gulf, available: US-F14 5w-0-0 L" in report


def test_odds_reads_the_table():
    assert "1.5:1" in pbm("odds", "gulf", 7, 4).output


def corrected(tmp_path, chart, old, new):
    assert pbm("charts", "gulf", tmp_path / "mine").exit_code == 0
    path = tmp_path / "mine" / f"{chart}.csv"
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
    return tmp_path / "mine"


def test_an_owner_may_write_the_odds_as_his_chart_does(tmp_path):
    folder = corrected(tmp_path, "combat", "1 to 1,1.5 to 1", "1:1,1.5:1")
    assert Gulf(load_world("gulf/war", folder)).column(Fraction(3), Fraction(2)).label == "1.5:1"


def test_a_reinforcement_cannot_be_given_a_gate_that_does_not_exist(tmp_path):
    folder = corrected(tmp_path, "units", "rdf [stand-in]", "Bushehr")
    result = pbm("new", tmp_path / "gulf", "--scenario", "gulf/gulf", "--charts", folder)
    assert result.exit_code == 1 and "'Bushehr' is not a gate" in result.output


def test_a_card_is_sealed_by_mail_until_both_have_written(tmp_path, no_pictures):
    bag = Postbag(tmp_path / "club")
    bag.new("gulf", scenario="gulf/gulf", sides=("pact", "nato"))
    bag.post("pact", bag.letter("pact", "play 4", "gulf"))
    told = [said(message) for message in bag.run() if message["To"].startswith("nato")]
    assert told and "plays card" not in " ".join(told) and bag.trouble == []


def check_unit_order(unit_order, verdict, chance):
    hex_ = chance.choice(unit_order.places) if unit_order.places else ""
    line = unit_order.line.format(units=unit_order.unit, hex=hex_)
    excused = "would hold|rivals|must attack"  # the pad's limits count these
    assert [f for f in verdict(line).faults if not re.search(excused, str(f))] == [], line


def check_target(target, offers, verdict, chance):
    """With one unit, which is first brought up if it is not there."""
    (sum_,) = target.sums
    name = chance.choice(list(sum_.attackers))
    unit, _, hex_ = name.partition("@")
    ways = [e for e in offers.unit_orders if e.unit == unit and hex_ in e.places and not e.spends]
    lines = [way.line.format(units=unit, hex=hex_) for way in ways[:1]]
    judgment = verdict("\n".join([*lines, target.line.format(units=unit)]))
    if re.search("stacking points|rivals", str(judgment.faults)):
        return False
    assert judgment.faults == [], lines
    shifts, odds = target.shifts, sum_.attackers[name] / (sum_.defenses[0][1] or Fraction(1, 99))
    theirs = figure(next(least for least, by in shifts.bands if by == 0))
    if hex_ and f"proficiency {shifts.ratings[name]} to {theirs}" not in str(judgment.remarks):
        return False  # the move has changed who is isolated
    earned = [by for least, by in shifts.bands if shifts.ratings[name] >= least][-1]
    reached = sum(odds >= least for least, _ in target.table.columns) - 1
    at = max(reached + earned + sum(shifts.fixed.values()), 0)
    column = target.table.columns[min(at, len(target.table.columns) - 1)][1]
    chances = re.search(r"chances: (.*?)\\n", repr(judgment.remarks))[1]
    assert all(cell.value in chances for cell in column.cells), lines
    return True


@pytest.mark.parametrize(
    ("scenario", "letters", "expected"),
    [
        ("gulf/gulf", 3, "play discard operate"),
        ("gulf/war", 8, "superiority transfer move enter airlift drop ship land Attack"),
    ],
)
def test_what_the_pad_offers_is_legal_and_adds_up_as_check_says(scenario, letters, expected):
    chance, offered = Random(1), set()
    for offers, verdict in offers_by_letter(scenario, (), letters):
        for pick in offers.picks:
            assert verdict(pick.line).faults == []
            offered.add(pick.line.split()[0])
        for verb in sorted({unit_order.verb for unit_order in offers.unit_orders} - {"escort"}):
            alike = [unit_order for unit_order in offers.unit_orders if unit_order.verb == verb]
            for unit_order in chance.sample(alike, min(3, len(alike))):
                check_unit_order(unit_order, verdict, chance)
            offered.add(verb)
        for target in chance.sample(offers.targets, min(8, len(offers.targets))):
            offered |= {"Attack"} if check_target(target, offers, verdict, chance) else set()
    assert offered >= set(expected.split())


@pytest.fixture(scope="module")
def open_pad():
    with sync_playwright() as playwright:
        browser = launch(playwright)

        def opened(game, side):
            path = game.path / "reports" / f"{game.status['letters']:03}-{side}-pad.html"
            return Pad(browser.new_context(**DESKTOP, offline=True), path)

        yield opened
        browser.close()


def checked(game, pad):
    file = game.path.parent / "clicked.txt"
    file.write_text(pad.letter, encoding="utf-8")
    result = pbm("check", game.path, file, "--postmark", POSTMARK)
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())


def test_one_card_is_clicked(peace, open_pad):
    pad = open_pad(peace, "pact")
    for line in ("play 1", "operate", "play 4"):
        pad.page.click(f"[data-pick='{line}']")
    assert pad.orders == ["play 4", "operate"] and "play 9" not in pad.panel
    checked(peace, pad)


def test_air_orders_are_clicked(dawn, open_pad):
    pad = open_pad(dawn, "pact")
    pad.chip("SU-Su24a")
    pad.press("deep runways", "to Persian-Gulf", "Put down")
    pad.chip("SU-MiG29a")
    pad.press("superiority", "to Western-Asia")
    assert pad.orders == [
        "deep runways Persian-Gulf with SU-Su24a",
        "superiority SU-MiG29a in Western-Asia",
    ]
    checked(dawn, pad)


def test_units_move_up_and_attack_at_the_odds_that_check_gives(front, open_pad):
    pad = open_pad(front, "pact")
    for unit in ("SU-75R", "SU-23R"):
        pad.counter(unit, front.hex_of(unit))
        pad.hex("4819")
    pad.hex("4820")
    pad.chip("SU-75R", "SU-23R")
    column = re.search(r"shifted by .*? to (\S+)", checked(front, pad))[1]
    assert f"for proficiency, is {column}" in pad.panel
    worst = re.search(r"Air can make it (\S+) to", pad.panel)
    pad.press("Support: SU-Su25a (3)", "Escort: SU-MiG29a", "Fill in the rest")
    # Three columns up from 1.5:1, and NATO's aircraft can only take columns off.
    assert column == "1.5:1" and "Support:" not in pad.panel
    assert (
        f"is 1.5:1 before air. Air can make it {worst[1] if worst else column} to 4:1" in pad.panel
    )
    assert pad.orders == [
        "move SU-75R SU-23R to 4819",
        "attack 4820 with SU-75R SU-23R",
        "  support SU-Su25a",
        "  escort SU-MiG29a",
        "  advance SU-23R",
    ]
    checked(front, pad)


def test_a_drop_and_a_voyage_are_clicked_and_a_unit_sent_away_leaves_its_attack(front, open_pad):
    pad = open_pad(front, "pact")
    pad.counter("SU-104a", "5520")
    pad.press("drop")
    pad.hex("4821", "4820")
    pad.chip("SU-104a")
    assert pad.orders == ["drop SU-104a on 4821", "attack 4820 with SU-104a"]
    checked(front, pad)
    pad.press("drop SU-104a on 4821", "Cancel order", "Put down")
    pad.counter("SU-810M", "5527")
    pad.press("ship")
    pad.hex("5024")
    assert pad.orders == ["ship SU-810M to 5024"]
    checked(front, pad)


def test_a_strike_is_clicked_with_its_escort(dawn, open_pad, tmp_path):
    game = Table(shutil.copytree(dawn.path, tmp_path / "gulf"))
    game.play("pact", "superiority SU-MiG29a\nstanding cancel strikes")
    game.play("nato", "pass")
    pad = open_pad(game, "pact")
    pad.chip("SU-Su24a")
    pad.hex("4820")
    pad.press("Put down")
    pad.chip("SU-MiG29a")
    assert pad.marked() == {"4820"}
    pad.hex("4820")
    assert pad.orders == ["strike 4820 with SU-Su24a", "  escort SU-MiG29a"]
    checked(game, pad)


def test_the_kept_reports_of_the_example_are_what_the_game_gives(tmp_path):
    example = example_named("tabriz")
    play_example(example, tmp_path / "tabriz", lambda _told: None)
    kept = {path.name: path.read_text("utf-8") for path in (example.folder / "reports").iterdir()}
    played = kept_reports(example, tmp_path / "tabriz")
    assert kept == played, "run `python -m tools.refresh_example tabriz`"
    game = Table(tmp_path / "tabriz")
    assert game.status["letters"] == 8 and game.json("audit")["ok"]


def test_the_letters_in_the_manual_are_those_of_the_example():
    letters = [path.read_text("utf-8") for path in (ROOT / "examples/tabriz/letters").iterdir()]
    manual = (ROOT / "docs" / "games" / "gulf.md").read_text("utf-8")
    shown = re.findall(r"```(?:pact|nato)\n(.*?)```", manual, re.DOTALL)
    assert shown and all(any(body in letter for letter in letters) for body in shown)
