"""23.33: deadlines, reminders, absences, and what lateness costs."""

from datetime import timedelta

import pytest

from pbm.mail import games, transport
from tests.conftest import SETUPS
from tests.referee.test_adjudicate import TWO_ATTACKS
from tests.support.postbag import Postbag, said


@pytest.fixture
def bag(tmp_path, no_pictures):
    return Postbag(tmp_path)


def deadline(bag, side="north"):
    return said(bag.ask(side, "status")).partition("is due from you by ")[2]


def test_a_deadline_is_shown_in_the_players_zone_and_survives_a_change_of_clocks(bag):
    bag.set_up()
    assert deadline(bag) == "Monday 9 March 2026, 23:00 UTC."
    bag.ask("north", "timezone america/new_york")
    assert (
        deadline(bag) == "Monday 9 March 2026, 19:00 EDT (America/New_York)."
    )  # sent at 18:00 EST
    assert "did you mean Europe/Berlin" in said(bag.ask("north", "timezone Europe/Berln"))


def test_by_default_a_late_player_is_reminded_and_the_game_waits(bag):
    game = bag.set_up()
    assert bag.wait(4) == []
    assert bag.wait(1) == [("reminder", "north")]
    assert bag.wait(1) == []
    assert bag.wait(1) == [("overdue", "north"), ("waiting", "south")]
    assert len(bag.trouble) == 1 and "letter 3 from north is late" in bag.trouble[0]
    assert bag.wait(2) == []
    assert sorted(bag.wait(7)) == [("waiting", "north")] * 3 + [("waiting", "south")] * 3
    assert len(bag.trouble) == 4
    assert "is accepted" in said(bag.ask("north", "pass"))
    assert game.json("audit")["ok"]


def test_a_letter_two_days_late_forfeits_if_so_agreed(bag):
    game = bag.set_up("--days", 4, "--late", "forfeit")
    bag.wait(5)
    assert not game.status["finished"]
    assert sorted(bag.wait(1)) == [("report", "north"), ("report", "south")]
    assert game.status["winner"] == "south" and "forfeit by North" in game.report("south")
    assert any("letter 3" in claim for claim in game.json("audit")["trusted"])


@pytest.mark.parametrize(
    ("late", "penalty"), [("pass", "passed for that side"), ("forfeit", "forfeits the game")]
)
def test_the_opponent_hears_at_once_of_a_late_letter_and_of_what_will_follow(bag, late, penalty):
    bag.set_up("--days", 4, "--late", late)
    bag.wait(3)
    bag.now += timedelta(days=1)
    told = {message["To"].partition("@")[0]: said(message) for message in bag.run()}
    assert "letter 3 from North, which is late" in told["south"] and penalty in told["south"]
    assert "Sunday 8 March 2026, 23:00" in told["south"] and "is late" in bag.trouble[0]


def test_a_late_player_is_not_told_that_a_set_up_will_be_passed(bag):
    bag.new("korea", "--days", 1, "--late", "pass")
    bag.run()
    bag.now += timedelta(days=1)
    notices = [said(message) for message in bag.run() if message["X-PBM-Kind"] == "overdue"]
    notices.append(said(bag.ask("north", "status")))
    assert len(notices) == 3 and not any("passed for you" in notice for notice in notices)
    assert all("cannot be passed" in notice for notice in notices)


def test_away_without_a_letter_is_told_how_to_ask(bag):
    bag.set_up()
    bag.post("north", "away until 2026-03-10")
    (reply,) = bag.run()
    assert f"`key {bag.key('north')}`" in said(reply) and "needs your key" in said(reply)


def test_neither_side_forfeits_while_both_are_late(bag):
    game = bag.new("korea", "--days", 1, "--late", "forfeit")
    assert {due["side"] for due in game.status["due"]} == {"north", "south"}
    bag.run()
    bag.wait(3)
    assert not game.status["finished"] and "is late too" in bag.trouble[-1]


def test_a_late_letter_is_passed_and_a_late_question_goes_to_the_doctrine(bag):
    game = bag.set_up("--days", 1, "--late", "pass")
    bag.ask("north", TWO_ATTACKS)
    game.page(1, 6)
    assert game.status["due"][0]["kind"] == "question"
    bag.run()
    bag.wait(3)
    assert game.hex_of("SK-I8") != "0440" and "passes letter 4 for South" in game.report(
        "north", "--at", 3
    )
    assert game.json("audit")["ok"]


def test_a_letter_that_cannot_be_passed_is_left_to_the_referee(bag):
    game = bag.new("korea", "--days", 1, "--late", "pass")
    bag.run()
    bag.wait(3)
    assert game.status["letters"] == 0 and "do not allow it to be passed" in bag.trouble[-1]
    assert not any("penalty falls due" in text for text in bag.trouble)


def test_an_absence_stops_the_clock_within_the_allowance(bag):
    game = bag.set_up("--away", 10, "--late", "forfeit")
    assert "10 days of absence left" in said(bag.ask("north", "away until 2026-03-20"))
    bag.ask("north", "away until 2026-03-10")  # 8 days and an hour from now
    assert deadline(bag).startswith("Wednesday 18 March 2026, 00:00 UTC")
    assert "2 days of absence left" in said(bag.ask("north", "status"))
    assert "North is away until 2026-03-10" in game.report("south")
    assert bag.wait(13) == []


def test_a_day_away_gives_a_late_player_one_more_day_and_no_new_notice(bag):
    bag.now = bag.now.replace(hour=0)
    game = bag.set_up("--days", 1, "--late", "forfeit")
    bag.wait(2)  # he was told yesterday, and has until tomorrow
    bag.ask("north", f"away until {bag.now.date()}")
    assert bag.wait(1) == [] and not game.status["finished"]
    bag.wait(1)
    assert game.status["finished"]


def test_a_letter_asked_for_during_an_absence_gets_its_full_time_afterwards(bag):
    bag.set_up()
    bag.ask("south", "away until 2026-03-10")
    bag.ask("north", "pass\nphase combat\npass\nphase mechanized\npass")
    assert deadline(bag, "south").startswith("Wednesday 18 March 2026, 00:00 UTC")


def test_a_returned_letter_gets_two_days_grace_once(bag):
    bag.set_up()
    bag.wait(6)
    assert "by Tuesday 10 March 2026, 23:00" in said(bag.ask("north", "move NK-I22 to 0144"))
    bag.wait(1)
    assert "by Tuesday 10 March 2026, 23:00" in said(bag.ask("north", "move NK-I22 to 0243"))


def test_no_clock_runs_while_a_page_is_awaited(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    bag.ask("north", TWO_ATTACKS)
    assert bag.wait(6) == [("delay", "north"), ("delay", "south")] and not game.status["finished"]


def test_no_clock_runs_until_the_form_has_been_sent(bag, monkeypatch):
    def down(*_):
        raise transport.TryLaterError("the server is down", everyone=True)

    game = bag.new("korea", "--days", 1, "--late", "forfeit")
    with monkeypatch.context() as patch:
        patch.setattr("pbm.mail.transport.FolderCarrier.send", down)
        assert bag.wait(6) == []
    assert len(bag.run()) == 2 and not game.status["finished"]
    assert deadline(bag).startswith("Monday 9 March 2026, 23:00")


def test_a_letter_that_came_in_time_counts_however_late_it_is_fetched(bag):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    bag.wait(2)
    bag.post("north", bag.letter("north", TWO_ATTACKS))
    (bag.home / "in").rename(bag.home / "out-of-reach")
    assert bag.wait(5) == [] and "cannot be read" in bag.trouble[-1]
    (bag.home / "out-of-reach").rename(bag.home / "in")
    bag.run()
    assert (game.status["finished"], game.status["page_due"]) == (False, "2026-03-10")


@pytest.mark.parametrize("days_before", [0, 6])
@pytest.mark.parametrize("jump", [timedelta(hours=47), timedelta(days=3), timedelta(days=300)])
def test_a_jump_of_the_clock_forfeits_nobody_before_his_time(bag, days_before, jump):
    game = bag.set_up("--late", "forfeit")
    bag.wait(days_before)
    bag.now += jump
    bag.run()
    bag.run()
    bag.wait(6 - days_before)  # a day of his true seven is left
    assert not game.status["finished"]


def test_a_clock_that_is_put_back_takes_no_letter_with_dice_already_known(bag):
    game = bag.set_up()
    bag.post("north", bag.letter("north", TWO_ATTACKS))
    true_time, bag.now = bag.now, bag.now - timedelta(days=30)
    bag.run()
    assert game.status["letters"] == 2 and "put the clock right" in bag.trouble[0]
    bag.now = true_time
    bag.run()
    assert game.status["page_due"] == "2026-03-03"


def test_the_terms_can_be_changed_on_the_record(bag):
    game = bag.new("korea")
    game.act("terms", "--days", 3)
    bag.post("north", bag.letter("north", SETUPS["north"]))
    bag.run()
    assert deadline(bag, "south").startswith("Thursday 5 March 2026")
    assert "3 days for a letter, 28 of absence" in game.report("north", "--at", 0)


def test_absences_of_a_day_at_a_time_end_with_the_allowance(bag):
    bag.set_up("--away", 2)
    replies = [said(bag.ask("north", f"away until 2026-03-0{day}")) for day in (2, 4, 3, 4)]
    assert ["You are away" in reply for reply in replies] == [True, False, True, False]


@pytest.mark.parametrize("act", [("player", "north", "heir@example.org"), ("key", "north")])
def test_a_new_player_or_key_gets_the_full_time(bag, act):
    game = bag.set_up("--days", 3, "--late", "forfeit")
    bag.wait(4)
    game.act(*act)
    (welcome,) = (message for message in bag.run() if message["X-PBM-Kind"] == "welcome")
    assert "due from you by Monday 9 March" in said(welcome)
    bag.wait(4)
    assert not game.status["finished"]


def test_a_player_who_was_told_that_the_game_waits_is_warned_of_harder_terms(bag):
    game = bag.set_up("--days", 1)
    bag.wait(4)
    game.act("terms", "--late", "forfeit")
    assert ("overdue", "north") in bag.wait(2) and not game.status["finished"]
    bag.wait(2)
    assert game.status["finished"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("key ", "key x"),
        lambda text: text.replace("game korea", "game corea"),
        lambda text: text.replace("pass", "pass\naway until soon"),
        lambda text: "".join(f"> {line}\n" for line in text.split("\n")),
    ],
)
def test_a_letter_that_is_turned_away_unjudged_has_the_same_grace(bag, change):
    game = bag.set_up("--days", 1, "--late", "forfeit")
    bag.wait(2)
    bag.post("north", change(bag.letter("north", "pass")))
    bag.run()
    bag.wait(1)
    assert not game.status["finished"]


def test_a_letter_that_comes_in_time_during_a_run_counts(bag, monkeypatch):
    game, survey = bag.set_up("--days", 1, "--late", "forfeit"), games.survey
    bag.wait(2)
    bag.now += timedelta(hours=23, minutes=59)

    def slowly(home, _, *rest):
        bag.post("north", bag.letter("north", "pass"))
        bag.now += timedelta(minutes=2)
        return survey(home, bag.now, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(games, "survey", slowly)
        bag.run()
    bag.run()
    assert (game.status["finished"], game.status["letters"]) == (False, 3)
