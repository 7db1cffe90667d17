"""The pad says what an order will cost, when it is clicked and beside the letter."""

from random import Random

import pytest

from pbm.games.gulf.model.charts import MOBILIZE
from pbm.reports.reporter import Reporter
from tests.conftest import Table, pbm
from tests.reports import test_pad
from tests.reports.test_case_reports import TEMPLATES, log_of
from tests.reports.test_offers import offers_by_letter
from tests.reports.test_pad import check
from tests.reports.test_rare_reports import played
from tests.support.browser import DESKTOP, PHONE, Pad

chromium, open_pad, at_war = test_pad.chromium, test_pad.open_pad, test_pad.at_war

WAR = "this starts the war: the South will get its US reinforcements (21.3)"


def new(folder, scenario, *options):
    game = Table(folder / "game")
    assert pbm("new", game.path, "--scenario", scenario, *options).exit_code == 0
    return game


def says(pad, words):
    """In both places."""
    clicked, beside = pad.alerts("work"), pad.alerts("post")
    return any(words in text for text in clicked) and sum(words in text for text in beside) == 1


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_flight_over_the_border_starts_the_war(table, open_pad, device):
    pad = open_pad(table, "north", device)
    pad.counter("NK-I22", "0641")
    pad.hex("0740")
    assert pad.alerts("work") == pad.alerts("post") == []
    pad.counter("NK-F1", "0539")
    assert "0440" in pad.marked("grave")
    pad.hex("0440")
    pad.counter("NK-F2", "0539")
    pad.hex("0441")
    assert pad.alerts("post") == [f"Take note: fly NK-F1 to 0440: {WAR}."] and says(pad, WAR)
    box = pad.page.locator("#work .alert").last.bounding_box()
    assert box["y"] + box["height"] <= device["viewport"]["height"] + 1
    assert "this starts the war" in check(table, pad)
    pad.press("Undo", "Undo")
    assert pad.alerts("work") == pad.alerts("post") == []


def test_a_war_that_has_begun_is_not_started_again(at_war, open_pad):
    pad = open_pad(at_war, "north")
    pad.hex("0440")
    pad.chip("NK-A1")
    assert pad.alerts("work") == pad.alerts("post") == []


def test_tripled_fire_costs_the_unit(tmp_path, open_pad):
    """Weapons G"""
    game = new(tmp_path, "red-star/10-airmobile-attack")
    soviets = "place SU-210 1635\nplace SU-111 SU-112 1637\nplace SU-011 SU-301 SU-302 2529"
    game.play("ussr", f"{soviets}\nplace SU-511 SU-512 2429\nstanding auto")
    game.play(
        "us", "place US-031 1548\nplace US-110 1545\nplace US-220 US-230 1646\nplace US-210 1445"
    )
    pad = open_pad(game, "us")
    pad.hex("1637")
    pad.chip("US-031")
    pad.press("Triple")
    assert pad.alerts("work") == []
    pad.page.click(".clause.editing .chip")
    assert says(pad, "you lose US-031") and "you lose US-031" in check(game, pad)


def test_an_attack_on_a_neutral_invades_it(tmp_path, open_pad):
    """21.5"""
    game = new(tmp_path, "ww3/standard")
    game.play("east", "pass")
    game.play("west", "pass")
    pad = open_pad(game, "east")
    attacks = (t for t in pad.data["targets"] if t["hex"] in pad.marked("target") and t["alerts"])
    pad.page.fill("#find", hex_ := next(attacks)["hex"])
    pad.hex(hex_)
    pad.page.click("[data-attack] .chip")
    assert says(pad, "which joins the enemy (21.5)")


def test_an_attack_at_less_than_one_to_four_costs_the_attackers(at_war, open_pad):
    """11.53: it is Ae, whatever the die."""
    pad = open_pad(at_war, "north")
    pad.hex("0340")
    pad.chip("NK-I3")
    assert says(pad, "NK-I3 will be lost") and "NK-I3 will be lost" in check(at_war, pad)
    pad.chip("NK-A1", "NK-A2")
    assert pad.alerts("work") == []


def test_the_pact_s_general_mobilization_starts_the_war(chromium, tmp_path):
    table = played("gulf", "diplomacy", "track conflict = true", "expect due both diplomacy")
    reporter = Reporter(log_of(table, table.position, [], table.position), table.game, TEMPLATES)
    for side, is_war in (("pact", True), ("nato", False)):
        file = tmp_path / f"{side}.html"
        file.write_text(reporter.pad(table.position.seen_by(side), side), encoding="utf-8")
        pad = Pad(chromium.new_context(**DESKTOP, offline=True), file)
        pad.page.click(f"[data-pick='play {MOBILIZE}']")
        assert says(pad, "starts the Third World War") == is_war


def test_an_invasion_in_the_gulf_violates_a_neutral():
    table = played("gulf", "neutrals", "expect due both diplomacy")
    offers = table.game.offers(table.board, "pact", table.game.next_step(table.position))
    told = {pick.line: pick.alerts for pick in offers.picks}
    assert "violates the neutrality of Iraq" in told["invade IQ"][0].message


GRAVE = ("starts the war", "violates", "invades", "leaves the game")


def agrees(line, alerts, cause, verdict):
    """Whether there was an alert to agree on. A faulty order proves nothing."""
    judgment = verdict(line)
    if any(fault.line for fault in judgment.faults):
        return False
    raised = (r for r in judgment.remarks if r.level == "alert" and r.line)
    told = {f"{r.message} ({r.rule})" for r in raised if any(g in r.message for g in GRAVE)}
    held = (a for a in alerts if not a.results and (cause in a.only or not a.only))
    shown = {alert.message.format(units=cause) for alert in held}
    assert shown == told, line
    return bool(told)


@pytest.mark.parametrize(
    ("scenario", "letters", "expected"),
    [
        ("moscow/korea", 3, "fly"),
        ("moscow/mideast", 5, "move"),
        ("moscow/nato", 5, "move"),
        ("ww3/standard", 4, "move"),
        ("red-star/01-tank-battle", 12, ""),
    ],
)
def test_the_alerts_on_offer_are_those_that_check_gives(scenario, letters, expected):
    chance, met = Random(1), set()
    for offers, verdict in offers_by_letter(scenario, (), letters):
        unit_orders = [e for e in offers.unit_orders if e.places and e.line] if offers else []
        grave = [(e, hex_) for e in unit_orders for alert in e.alerts for hex_ in alert.only]
        anywhere = [(e, hex_) for e in unit_orders for hex_ in e.places]
        for some in (grave, anywhere):
            for unit_order, hex_ in chance.sample(some, min(15, len(some))):
                way = f"{unit_order.via.get(hex_, '')} {hex_}"
                if unit_order.unit not in {spare.id for spare in offers.spares}:
                    line = unit_order.line.format(units=unit_order.unit, hex=way)
                    met |= (
                        {unit_order.verb}
                        if agrees(line, unit_order.alerts, hex_, verdict)
                        else set()
                    )
        for target in offers.targets[:6] if offers and scenario.split("/")[0] != "ww3" else ():
            for unit in list(target.sums[-1].attackers)[:3] if "[" not in target.line else ():
                agrees(target.line.format(units=unit), target.alerts, unit, verdict)
    assert met >= set(expected.split())
