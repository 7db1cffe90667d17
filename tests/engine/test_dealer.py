"""Secret draws: their sums, their seal while a game runs, and their audit once it is over."""

import hashlib
import hmac
import json
from collections import defaultdict
from datetime import datetime
from functools import cache
from zipfile import ZipFile

import pytest

from pbm.dice.pages import Method
from pbm.engine import dealer, events
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Roll
from pbm.errors import PbmError
from pbm.games.moscow.rules.weather import WeatherRoll
from pbm.log import chain, database
from pbm.log.entries import Founding
from pbm.log.receipts import Signer
from pbm.log.store import Log
from pbm.referee.audit import audit
from pbm.referee.authority import Authority
from pbm.referee.clocks import Clock, impose
from pbm.referee.folder import Folder
from pbm.referee.referee import Referee, found
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for
from tests.conftest import POSTMARK, Table, pbm
from tests.referee.test_audit import problems, rebuild_chain, sql
from tests.referee.test_verifier import verify

SECRET, SIGNER = "5ec2e7" * 8, Signer()
COMMITMENT = hashlib.sha256(SECRET.encode()).hexdigest()
FIGURES = (411, 693, 335, 277, 277, 820)
THEN = datetime.fromisoformat(POSTMARK)


def test_a_cut_cites_its_own_rolls_though_some_between_them_were_thrown_away():
    play = Play(Position())
    play.then(dealer.Cut())
    for number, figure in zip((1, 2, 9, 10, 11, 12), FIGURES, strict=True):
        play.next_steps.pop().resolve(play, Roll(number, 1, figure))
    assert play.events[-1].facts == {"figures": list(FIGURES), "rolls": [1, 2, 9, 10, 11, 12]}


def test_the_weather_does_the_same():
    game = game_for(load_world("moscow/campaign", options=("no-fog",)))
    board = game.play(Position(tracks={"turn": 10}))
    board.then(WeatherRoll())
    for number in (3, 8):
        board.next_steps.pop().resolve(board, Roll(number, 1))
    assert board.events[-1].facts["rolls"] == [3, 8]


@cache
def mideast(turns=None):
    world = load_world("moscow/mideast", options=("fog", "nuclear"))
    return (
        world.model_copy(update={"scenario": world.scenario | {"turns": turns}}) if turns else world
    )


def send(referee, side, orders):
    number = next(due["letter"] for due in referee.status.due if due["side"] == side)
    letter = f"game twin\nside {side}\nletter {number}\n{orders}\nend\n"
    verdict = referee.take_letter(letter.encode(), "a letter", THEN)
    assert verdict.outcome == "accepted", verdict.faults


def roll(referee, *figures):
    day = referee.status.page_due
    rows = [f"ZZ{chr(65 + n)},{figure * 100}" for n, figure in enumerate(figures)]
    lines = [f"Invented for {day}", "symbol,volume", *rows, f"ZZZ,{day.replace('-', '')}"]
    referee.take_page("\n".join(lines).encode(), "a page")


def dealt(secret=SECRET, figures=FIGURES, turns=None):
    """A game in memory whose counters have been dealt. The US is next to Basra, and may attack."""
    log = Log(database.in_memory())
    found(log, Founding("twin", Method(), mideast(turns)), {}, SIGNER, secret=secret)
    referee = Referee(log, lambda: SIGNER)
    send(referee, "us", "standing auto\npass")
    send(referee, "ussr", "standing auto\npass")
    send(referee, "us", "move IR-2T 1402")
    roll(referee, *figures)
    return referee


def kept(referee, folder):
    Folder(folder / "twin").create(referee.log.db, SIGNER)
    return Table(folder / "twin")


def faces(referee):
    return {lot: face for lot, face in referee.position.secrets["dealer"].items() if ":" in lot}


def drawn(key, label, items):
    """The sum as docs/archivist/formats.md gives it."""
    prefix, items = f"{' '.join(map(str, FIGURES))}/{label}/", sorted(items)
    lots = [
        hmac.new(key.encode(), f"{prefix}{n}".encode(), hashlib.sha256).hexdigest()
        for n in range(len(items))
    ]
    return [items[lots.index(lot)] for lot in sorted(lots)]


@pytest.mark.parametrize(("secretly", "key"), [(True, SECRET), (False, "")])
def test_a_draw_is_the_documented_sum(secretly, key):
    play = Play(Position())
    dealer.commit(play, dealer.Seal.of(SECRET))
    play.change(events.track("cut", FIGURES))
    order = dealer.shuffled(play, "a label", "jihgfedcbaa", secretly=secretly)
    assert order == drawn(key, "a label", "aabcdefghij") != sorted(order)


def test_so_is_the_whole_deal():
    referee, pools = dealt(), defaultdict(list)
    board, lots = referee.game.play(referee.position), faces(referee)
    for lot in sorted(lots):
        kind, name = lot.split(":")
        pools[f"{kind} {board.unit(name).counter}"].append(lot)
    assert referee.log.founding.commitment == COMMITMENT and len(pools) > 10
    for label, pool in pools.items():
        counters = [board.scenario.force_of[lot.split(":")[1]].counter for lot in pool]
        assert [lots[lot] for lot in pool] == drawn(SECRET, label, counters)


def test_neither_the_secret_nor_the_page_alone_settles_the_deal():
    deals = [dealt(), dealt(secret="another"), dealt(figures=(*FIGURES[:5], 821))]
    assert faces(deals[0]) not in map(faces, deals[1:])


def test_each_new_game_has_a_secret_of_its_own():
    logs = [Log(database.in_memory()) for _ in range(2)]
    for log in logs:
        found(log, Founding("twin", Method(), mideast()), {}, SIGNER)
    assert logs[0].founding.commitment != logs[1].founding.commitment


def text_in(archive):
    with ZipFile(archive) as zipped:
        return b"".join(map(zipped.read, zipped.namelist())).decode()


def test_the_audit_of_a_running_game_says_what_is_sealed(tmp_path):
    game = kept(dealt(), tmp_path)
    result = pbm("audit", game.path)
    assert result.exit_code == 0 and SECRET not in result.output
    assert "Still sealed" in result.output and COMMITMENT in result.output
    archive, sheet = game.export(), tmp_path / "proof.html"
    found = json.loads(pbm("audit", archive, "--json", "--sheet", sheet).stdout)
    assert found["ok"] and len(found["sealed"]) == 3 and COMMITMENT in found["sealed"][-1]
    assert any("need secrets that stay sealed" in claim for claim in found["trusted"])
    assert COMMITMENT in sheet.read_text(encoding="utf-8")
    assert SECRET not in text_in(archive) and verify(archive)[0] == 0


def by_verdict(referee):
    while not referee.status.finished:
        if referee.status.page_due:
            roll(referee, *range(101, 121))
        else:
            send(referee, referee.status.due[0]["side"], "pass")


def by_armageddon(referee):
    Authority(referee, "a test", time=THEN).rule("move", "SU-TcA", "2909")
    while referee.status.due[0]["side"] != "ussr" or referee.status.due[0]["kind"] != "combat":
        send(referee, referee.status.due[0]["side"], "pass")
        if referee.status.page_due:
            roll(referee, *range(101, 121))
    send(referee, "ussr", "nuke 2908 with SU-TcA")
    roll(referee, 121, 127, 133)


def by_resignation(referee):
    Authority(referee, "a test").resign("us")


def by_forfeit(referee):
    Authority(referee, "a test").set_terms(late="forfeit")
    impose(referee, Clock("us", referee.status.due[0]["letter"], "overdue", THEN, None))


@pytest.mark.parametrize("end", [by_verdict, by_armageddon, by_resignation, by_forfeit])
def test_however_the_game_ends_the_secret_is_revealed_and_all_is_checked(end):
    referee = dealt(turns=1)
    end(referee)
    told = {
        e.kind: e.facts for e in referee.log.entry(referee.status.entry).events if not e.audience
    }
    assert referee.status.finished and told["secret-revealed"] == {"secret": SECRET}
    assert ("escalation" in told) == (end is by_armageddon)
    result = audit(referee.log)
    assert result.ok and not result.sealed


def test_the_public_archive_of_a_finished_game_leaves_nothing_unconfirmed(tmp_path):
    by_resignation(referee := dealt())
    archive = kept(referee, tmp_path).export()
    result = pbm("audit", archive)
    assert result.exit_code == 0 and "made again from the referee's secret" in result.output
    assert "sealed" not in result.output and verify(archive)[0] == 0


def test_a_campaign_keeps_its_secret_while_two_of_three_play_on():
    game = Simulation(load_world("moscow/1998"), 1, "twin")
    for side, is_over in (("china", False), ("us", True)):
        entry = Authority(game.referee, "a test").resign(side)
        assert ("secret-revealed" in (event.kind for event in entry.events)) == is_over
    assert audit(game.log).ok


def forge(game, edit):
    """What a dishonest referee would do: edit his rows, and commit to them afresh."""
    sql(game, edit)
    with database.opened(game.path / "log.db") as db:
        for number in Log(db).entry_numbers():
            commitments = events.canonical(chain.commitments(Log(db).rows(number)))
            db["entries"].update(number, {"commitments": commitments})
    sql(game, "DELETE FROM snapshots")
    rebuild_chain(game)


@pytest.mark.parametrize(
    ("change", "where", "complaint"),
    [
        (f"changes = replace(changes, '{SECRET}', 'forged')", "entry = 0", "he committed to"),
        (
            "changes = replace(changes, 'IQ armor 4-5-5', 'IQ armor 2-2-5')",
            "audience = 'dealer'",
            "entry 4 (page of 1978-06-06), rules",
        ),
        ('facts = \'{"secret":"forged"}\'', "kind = 'secret-revealed'", "`secret-revealed`"),
    ],
)
def test_a_forged_secret_or_deal_fails_the_audit(tmp_path, change, where, complaint):
    by_resignation(referee := dealt())
    game = kept(referee, tmp_path)
    forge(game, f"UPDATE events SET {change} WHERE {where}")
    assert complaint in problems(game)[0]


@pytest.mark.parametrize("act", [lambda a, _: a.rewind(3), lambda a, day: a.void(day)])
def test_a_deal_cannot_be_thrown_away_in_silence(act):
    referee = dealt()
    act(Authority(referee, "a test", time=THEN), referee.status.last_draw)
    assert not faces(referee)
    result = audit(referee.log)
    assert result.ok and "it undid secret draws that the referee could see" in result.trusted[-1]


def test_a_finished_game_is_reopened_only_if_all_agree_and_its_secret_is_then_no_secret():
    by_resignation(referee := dealt())
    with pytest.raises(PbmError, match="only if every side agrees"):
        Authority(referee, "a test", ["us"]).rewind(3)
    Authority(referee, "a test", ["us", "ussr"]).rewind(3)
    result = audit(referee.log)
    assert result.ok and not result.sealed and "the secret had been revealed" in result.trusted[-1]
