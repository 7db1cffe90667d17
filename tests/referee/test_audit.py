"""The audit: what it catches, and what becomes of a game whose rules change."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from pbm.engine.events import Event
from pbm.engine.game import Revision
from pbm.games.moscow.game import Moscow
from pbm.games.moscow.rules.combat import results
from pbm.log import chain, database, receipts
from pbm.log.receipts import Signer
from pbm.log.rows import rows_of
from pbm.log.store import Log
from pbm.referee.audit import audit
from pbm.referee.office import open_game
from tests.conftest import pbm
from tests.referee.test_adjudicate import TWO_ATTACKS


def sql(table, statement):
    with closing(sqlite3.connect(table.path / "log.db")) as db, db:
        return db.execute(statement).fetchall()


def problems(table):
    result = pbm("audit", table.path, "--json")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["ok"]) == ((1, False) if found["problems"] else (0, True))
    return found["problems"]


def rebuild_chain(table):
    """What a dishonest referee would do after an edit."""
    signer = Signer.load(table.path / "signing.key")
    with database.opened(table.path / "log.db") as db:
        log, previous = Log(db), chain.NO_ENTRY
        for number in log.entry_numbers():
            db["entries"].update(number, {"previous": previous})
            previous = chain.entry_hash(log.rows(number))
            db["entries"].update(number, {"hash": previous})
            signature = signer.sign(receipts.message(log.receipt(number).statement))
            db["entries"].update(number, {"signature": signature})
        db.execute("UPDATE status SET summary = json_set(summary, '$.head', ?)", [previous])


def test_an_honest_game_passes_with_every_roll_worked_out(played):
    result = played.json("audit")
    assert result["ok"] and result["orders"] > 100
    assert len(result["rolls"]) == sql(played, "SELECT count(*) FROM rolls")[0][0] > 0
    for roll in result["rolls"]:
        assert roll["die"] == (roll["volume"] // 100 - 1) % 6 + 1
    assert any("invented" in claim for claim in result["trusted"])
    rebuild_chain(played)
    assert not problems(played)


FIRST_PAGE = "(SELECT min(entry) FROM pages)"


@pytest.mark.parametrize(
    ("entry", "edit"),
    [
        (FIRST_PAGE, "UPDATE rolls SET die = die % 6 + 1 WHERE number = 1"),
        (FIRST_PAGE, "DELETE FROM rolls WHERE number = 1"),
        (FIRST_PAGE, f"DELETE FROM pages WHERE entry = {FIRST_PAGE}"),
        (FIRST_PAGE, f"UPDATE pages SET content = x'00' WHERE entry = {FIRST_PAGE}"),
        ("3", "DELETE FROM letters WHERE entry = 3"),
        ("3", "DELETE FROM events WHERE entry = 3 AND seq = 2"),
        ("3", "DELETE FROM entries WHERE entry = 3"),
        ("1", "DELETE FROM events WHERE entry = 1 AND audience IS NOT NULL"),
        ("1", "UPDATE secrets SET content = '{}' WHERE entry = 1"),
        ("0", "UPDATE game SET name = 'other'"),
        ("16", "UPDATE snapshots SET position = '{}' WHERE entry = 16"),
        ("(SELECT max(entry) FROM entries)", "DELETE FROM status"),
        ("(SELECT max(entry) FROM letters)", "DELETE FROM letters WHERE entry = {entry}"),
    ],
)
def test_an_edit_fails_the_audit_which_names_the_entry(played, entry, edit):
    number = sql(played, f"SELECT {entry}")[0][0]
    sql(played, edit.replace("{entry}", entry))
    assert problems(played)[0].split()[1].rstrip(",") == str(number)


def test_an_entry_removed_whole_is_missed_even_at_the_end(played):
    last = played.status["entry"]
    for table in (*chain.CHAINED_TABLES, "snapshots"):
        sql(played, f"DELETE FROM {table} WHERE entry = {last}")
    assert problems(played)[0].startswith(f"entry {last}, chain: the entry is missing")


@pytest.mark.parametrize(
    ("edit", "part"),
    [
        ("UPDATE rolls SET die = die % 6 + 1 WHERE number = 1", "dice"),
        ("UPDATE rolls SET symbol = 'IBM' WHERE number = 1", "dice"),
        (f"UPDATE pages SET invented = 0 WHERE entry = {FIRST_PAGE}", "dice"),
        (f"UPDATE entries SET time = '1970-01-01T00:00Z' WHERE entry = {FIRST_PAGE}", "dice"),
        ("UPDATE letters SET accepted = '1979-01-01T00:00Z'", "dice"),
        (
            "UPDATE events SET facts = json_set(facts, '$.result', 'Dx') WHERE kind = 'battle'",
            "rules",
        ),
        ("UPDATE letters SET orders = '[]' WHERE entry = 3", "rules"),
        ("UPDATE entries SET revision = 999 WHERE entry = 3", "rules"),
    ],
)
def test_a_rebuilt_chain_does_not_hide_an_edit(played, edit, part):
    sql(played, edit)
    rebuild_chain(played)
    assert f", {part}: " in problems(played)[0]


@pytest.mark.parametrize("which", ["min", "max"])
def test_a_lost_roll_is_blamed_on_its_own_entry_alone(played, which):
    ((entry, roll),) = sql(
        played, f"SELECT entry, {which}(number) FROM rolls WHERE entry = {FIRST_PAGE}"
    )
    sql(played, f"DELETE FROM rolls WHERE number = {roll}")
    assert {problem.split()[1] for problem in problems(played)} == {str(entry)}


def test_a_gap_in_the_rolls_numbers_is_found_in_a_rebuilt_chain(played):
    ((last_page,),) = sql(played, "SELECT max(entry) FROM rolls")
    sql(played, f"UPDATE rolls SET number = number + 1000 WHERE entry = {last_page}")
    rebuild_chain(played)
    assert problems(played)[0].startswith(f"entry {last_page} (page")


@pytest.mark.parametrize("number", [0, 5])
def test_a_missing_entry_says_that_replay_stops_and_accuses_no_later_signature(played, number):
    for table in (*chain.CHAINED_TABLES, "snapshots"):
        sql(played, f"DELETE FROM {table} WHERE entry = {number}")
    missing, unlinked = problems(played)
    assert missing.endswith("the entry is missing, so nothing from here on can be replayed")
    assert unlinked.endswith("it does not hold the hash of the entry before it")


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        ("changes = json_set(changes, '$[#-1][2]', '0101')", 'it has the change ["place", "NK-'),
        ("changes = '[]'", 'it has no further change, where the rules give ["place", "NK-'),
        (
            "facts = json_set(facts, '$.how', 'flew')",
            'it has `how` as "flew", where the rules give',
        ),
        ("rule = '99'", 'it has the rule "99", where the rules give "5.0"'),
    ],
)
def test_an_altered_event_is_told_by_what_differs(played, edit, said):
    first = "SELECT min(rowid) FROM events WHERE kind = 'moved' AND rule = '5.0'"
    sql(played, f"UPDATE events SET {edit} WHERE rowid = ({first})")
    rebuild_chain(played)
    assert said in problems(played)[0]


def test_an_altered_private_event_is_not_quoted(played):
    sql(played, "UPDATE events SET rule = 'hush' WHERE entry = 1 AND audience IS NOT NULL")
    (told,) = (problem for problem in problems(played) if ", rules: " in problem)
    assert "a private event of" in told and "hush" not in told


def test_orders_of_no_known_kind_are_named_as_the_fault(played):
    sql(played, """UPDATE letters SET orders = '[{"order": "dance"}]' WHERE entry = 3""")
    rebuild_chain(played)
    assert problems(played)[0].endswith("rules: its stored orders are not orders of this game")


def test_a_rule_that_raises_fails_its_own_entries_and_the_rest_are_replayed(played, monkeypatch):
    honest = played.json("audit")
    monkeypatch.setattr(results, "retreat_length", lambda _: 1 / 0)
    found = json.loads(pbm("audit", played.path, "--json").stdout)
    assert found["problems"] and found["pages"] == honest["pages"]
    assert all(p.endswith("rules: the rules cannot be applied to it") for p in found["problems"])


def test_steps_put_out_of_order_fail_the_audit_without_a_crash(played):
    for (row,) in sql(played, "SELECT rowid FROM events WHERE kind = 'step' AND entry < 6"):
        db = database.in_memory()
        with closing(sqlite3.connect(played.path / "log.db")) as original:
            original.backup(db.conn)
        db.execute("UPDATE events SET seq = 9999 WHERE rowid = ?", [row])
        assert not audit(Log(db)).ok


def mend_a_rule(monkeypatch):
    """A later release, in which every retreat is one hex longer."""
    later = Revision(Moscow.revision() + 1, "9.9.9", "Retreats are one hex longer.")
    monkeypatch.setattr(Moscow, "revisions", (*Moscow.revisions, later))
    length = results.retreat_length
    monkeypatch.setattr(results, "retreat_length", lambda result: length(result) + 1)


def test_a_game_stopped_at_a_question_plays_on_after_a_rule_changes(table, monkeypatch):
    table.play("north", TWO_ATTACKS)
    table.page(4)
    before = table.status
    assert before["due"][0]["kind"] == "question"
    mend_a_rule(monkeypatch)

    assert table.json("show")["fingerprint"] == before["fingerprint"]
    table.play("south", "answer 1", "1978-06-06T19:00-04:00")
    table.play_on(letters=6)

    (problem,) = problems(table)
    assert problem.startswith("entry 4 (page of 1978-06-06), rules:")
    assert "Retreats are one hex longer." in problem
    assert f"pbm {Moscow.revisions[-2].release} can confirm" in problem


def test_older_rules_take_nothing_more_into_a_game_that_newer_ones_have_judged(table, monkeypatch):
    with monkeypatch.context() as patch:
        mend_a_rule(patch)
        table.play("north", "pass")
    result = table.send(table.letter("north", "pass"))
    assert result.exit_code == 1 and "upgrade pbm" in result.output


def test_several_games_give_a_list(played, tmp_path):
    pbm("new", tmp_path / "other", "--scenario", "moscow/korea")
    sql(played, "DELETE FROM rolls")
    result = pbm("audit", played.path, tmp_path / "other", "--json")
    assert result.exit_code == 1
    assert [game["ok"] for game in json.loads(result.stdout)] == [False, True]


def test_the_public_rows_do_not_show_who_has_secrets(table):
    with open_game(table.path, write=True) as office:
        log = office.referee.log
        entry = log.entry(2)
        plain = replace(entry, events=[e for e in entry.events if not e.audience], secrets={})
        shapes = [shape(rows_of(e, ["north", "south"], "")) for e in (entry, plain)]
    assert any(event.audience for event in entry.events)
    assert shapes[0] == shapes[1]


def test_a_sides_rows_do_not_count_the_private_events_of_another(table):
    with open_game(table.path) as office:
        entry = office.referee.log.entry(2)

    def rows_of_the_south(*audiences):
        events = [Event("step", audience=audience) for audience in (None, *audiences)]
        rows = rows_of(replace(entry, events=events), ["north", "south"], "")["events"]
        return [row for row in rows if row["audience"] == "south"]

    crowded = rows_of_the_south("north", "south", "north", "south")
    assert crowded == rows_of_the_south("south", "south")


def shape(rows):
    public = [row for row in rows["events"] if not row["audience"]]
    return public, list(json.loads(rows["entries"][0]["commitments"]))
