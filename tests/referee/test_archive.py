"""Archives: what each kind holds, what a copy can do, and a stranger's file."""

import json
import stat
from hashlib import sha256
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from pbm import limits
from pbm.log import chain, receipts
from pbm.log.receipts import Signer
from pbm.referee.office import open_game
from tests.conftest import SETUPS, Table, pbm, rezip
from tests.referee.test_adjudicate import TWO_ATTACKS

SECRET = "standing retreat toward 0243"
GUIDES = ("README.txt", "verify.py")


@pytest.fixture
def running(tmp_path):
    """With addresses, a comment in a raw letter, a live secret of the South's, and dice."""
    players = ["--player", "north=n@example.org", "--player", "south=s@example.org"]
    pbm("new", tmp_path / "korea", "--scenario", "moscow/korea", *players)
    table = Table(tmp_path / "korea")
    table.play("north", f"# a private remark\n{SETUPS['north']}")
    table.play("south", f"{SECRET}\n{SETUPS['south']}")
    table.play("north", TWO_ATTACKS)
    table.page(4, 4)
    return table


def everything_in(path):
    with ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist()).decode()


def imported(archive, name="copy"):
    result = pbm("import", archive, archive.parent / name)
    assert result.exit_code == 0, result.output
    return Table(archive.parent / name)


def audit(path):
    return json.loads(pbm("audit", path, "--json").stdout)


@pytest.mark.parametrize(
    ("options", "has_secret", "has_all"),
    [
        ((), False, False),
        (("--side", "north"), False, False),
        (("--side", "south"), True, False),
        (("--private",), True, True),
    ],
)
def test_each_archive_holds_only_what_its_reader_may_know(running, options, has_secret, has_all):
    archive = running.export(*options)
    text = everything_in(archive)
    with open_game(running.path) as office:
        keys = office.referee.log.register("keys").values()
    assert ("standing-retreat" in text or SECRET in text) == has_secret
    assert [word in text for word in ("@example.org", "private remark", *keys)] == [has_all] * 4
    assert (running.path / "signing.key").read_text().strip() not in text
    assert not options or stat.S_IMODE(archive.stat().st_mode) == 0o600

    found, original = audit(archive), audit(running.path)
    assert found["ok"] and found["rolls"] == original["rolls"]
    assert any("sealed" in claim for claim in found["trusted"]) != has_all
    assert imported(archive).status == running.status


def test_a_finished_games_public_archive_is_adjudicated_in_full(eventful):
    archive = eventful.export()
    assert audit(archive) == audit(eventful.path)
    assert "heir@example.org" not in everything_in(archive)
    with ZipFile(archive) as opened:
        folders = {name.partition("/")[0] for name in opened.namelist()}
    assert folders == {"manifest.json", "log", "pages", "transcripts", "reports", *GUIDES}


def test_an_archive_tells_each_letters_story_as_its_report_did(played):
    with ZipFile(played.export("--private")) as archive, open_game(played.path) as office:
        for letters in range(1, 20):
            kept = archive.read(f"reports/{letters:03}-south.txt").decode()
            start, _, rest = kept.partition("\nUNITS\n")
            whole = office.reporter.text("south", letters)
            assert whole.startswith(start.partition("\n\n")[0])
            assert start[start.index("WHAT HAPPENED") :] in whole
            assert whole.endswith(rest[rest.index("PROOF") :])


def test_a_player_checks_at_home_with_his_sides_copy_and_cannot_referee(table):
    home = imported(table.export("--side", "north"), "home")
    bad, good = "move NK-I22 to 0144", table.letter("north", TWO_ATTACKS)
    assert pbm("check", home.path, good).exit_code == 0
    assert pbm("check", home.path, table.letter("north", bad)).exit_code == 1
    refused = home.send(table.letter("north", "pass"))
    assert refused.exit_code == 1 and "--private" in refused.stderr
    assert not (home.path / "signing.key").exists()
    assert [path.name for path in (home.path / "reports").glob("*.txt")] == ["002-north.txt"]
    assert "lacks the secrets" in pbm("export", home.path, home.path / "x.zip", "--private").stderr


def test_a_private_archive_hands_the_game_to_a_new_referee(running):
    heir = imported(running.export("--private"), "heir")
    side, letter = running.status["due"][0]["side"], running.path.parent / "next.txt"
    letter.write_text(pbm("draft", running.path, "--side", side, "--auto").stdout)
    for table in (running, heir):
        assert table.send(letter, "1978-06-07T18:00-04:00").exit_code == 0
    assert heir.status["fingerprint"] == running.status["fingerprint"]
    receipt = running.path / "receipts" / "003.txt"
    assert "anchored" in heir.json("audit", "--receipt", receipt)["grades"]


def test_nothing_is_overwritten_but_an_older_archive(table, tmp_path):
    archive = table.export()
    assert table.export() == archive
    before = (table.path / "log.db").read_bytes()
    assert "not a pbm archive" in pbm("export", table.path, table.path / "log.db").stderr
    assert "holds a game already" in pbm("import", archive, table.path).stderr
    assert (table.path / "log.db").read_bytes() == before


def test_a_strangers_paths_templates_and_reports_are_never_written(table, tmp_path):
    extras = {
        "../escaped.txt": b"x",
        str(tmp_path / "absolute.txt"): b"x",
        "templates/report.txt.j2": b"{{ 7 * 191 }} planted",
        "reports/002-public.html": b"<script>planted</script>",
    }
    copy = imported(rezip(table.export(), tmp_path, extras), "inner/copy")
    files = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".zip"]
    assert not {"escaped.txt", "absolute.txt"} & {path.name for path in files}
    assert not any(b"planted" in path.read_bytes() for path in files)
    assert (copy.path / "reports" / "002-public.txt").exists()


def edited(archive, name, change):
    with ZipFile(archive) as opened:
        value = json.loads(opened.read(name))
    change(value)
    return {name: json.dumps(value).encode()}


def test_a_side_cannot_be_named_as_a_path(table, tmp_path):
    def rename(rows):
        rows["game"][0]["world"] = rows["game"][0]["world"].replace('"north"', '"../../x"')
        rows["entries"][0]["hash"] = chain.entry_hash(rows)

    archive = table.export()
    forged = rezip(archive, tmp_path, edited(archive, "log/000000.json", rename))
    assert "cannot be read" in " ".join(audit(forged)["problems"])
    assert pbm("import", forged, tmp_path / "copy").exit_code == 1


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("manifest.json", lambda m: m.update(version=99), "upgrade pbm"),
        ("manifest.json", lambda m: m.update(entries=2), "leaves this entry out"),
        ("manifest.json", lambda m: m.update(entries=4), "000003.json is missing"),
        ("manifest.json", lambda m: m.update(head="0" * 64), "status row"),
        ("manifest.json", lambda m: m.update(withheld=[]), "does not match its commitment"),
        ("manifest.json", lambda m: m.pop("files"), "no valid files"),
        ("log/000001.json", lambda r: r.update({"x; DROP TABLE game": [{}]}), "no log has"),
        ("log/000001.json", lambda r: r["letters"][0].update({"a) --": 1}), "no log has"),
        ("log/000001.json", lambda r: r["letters"][0].update(number=[1]), "not an entry's rows"),
        ("log/000001.json", lambda r: r["letters"][0].update(number=10**30), "not an entry's rows"),
        ("log/000001.json", lambda r: r["letters"].append(r["letters"][0]), "not an entry's rows"),
        (
            "log/000001.json",
            lambda r: r.update(pad=[0] * limits.ENTRY_VALUES),
            "more than any game needs",
        ),
    ],
)
def test_a_doctored_archive_is_refused_with_its_cause(table, tmp_path, name, change, cause):
    archive = table.export()
    forged = rezip(archive, tmp_path, edited(archive, name, change))
    assert cause in " ".join(audit(forged)["problems"])
    result = pbm("import", forged, tmp_path / "copy")
    assert result.exit_code == 1 and not (tmp_path / "copy").exists()


def test_a_member_that_unpacks_to_too_much_is_not_read_whole(table, tmp_path):
    bomb = {"log/000001.json": b" " * (limits.ENTRY_JSON_BYTES + 1)}
    assert "unpacks to more" in audit(rezip(table.export(), tmp_path, bomb))["problems"][0]


def test_a_packing_without_a_bound_is_refused(table, tmp_path):
    forged = rezip(table.export(), tmp_path, {}, ZIP_BZIP2)
    assert "a method that pbm does not use" in audit(forged)["problems"][0]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-30], lambda b: b"<html>" * 20])
def test_a_file_that_is_no_archive_says_so(table, tmp_path, damage):
    archive = table.export()
    archive.write_bytes(damage(archive.read_bytes()))
    result = pbm("import", archive, tmp_path / "copy")
    assert result.exit_code == 1 and "not a pbm archive, or was cut off" in result.stderr


def resigned(archive, folder, change, files=()):
    """As a stranger would forge it: changed, chained again, and signed with his own key."""
    with ZipFile(archive) as opened:
        manifest = json.loads(opened.read("manifest.json"))
        log = [json.loads(opened.read(f"log/{n:06}.json")) for n in range(manifest["entries"])]
    change(log)
    signer, head = Signer(), chain.NO_ENTRY
    log[0]["game"][0]["signer"] = signer.public
    for rows in log:
        (link,) = rows["entries"]
        link["previous"] = head
        link["hash"] = head = chain.entry_hash(rows)
        statement = receipts.receipt_for(rows, "korea", signer.public).statement
        link["signature"] = signer.sign(receipts.message(statement))
    extra = {sha256(content).hexdigest(): content for content in files}
    manifest |= {"head": head, "files": manifest["files"] | {name: name for name in extra}}
    entries = {f"log/{number:06}.json": json.dumps(rows) for number, rows in enumerate(log)}
    return rezip(archive, folder, {**entries, **extra, "manifest.json": json.dumps(manifest)})


def test_a_forged_scenarios_words_are_shown_and_never_run(table, tmp_path):
    def plant(log):
        world = json.loads(log[0]["game"][0]["world"])
        world["title"] = world["map"]["credits"] = "<script>{{ 7 * 191 }}</script>"
        log[0]["game"][0]["world"] = json.dumps(world)

    copy = imported(resigned(table.export(), tmp_path, plant))
    html = (copy.path / "reports" / "002-public.html").read_text()
    assert "&lt;script&gt;{{ 7 * 191 }}" in html and "<script>{{" not in html


def test_a_log_that_cannot_be_reported_leaves_no_folder(running, tmp_path):
    def hollow(log):
        for event in log[-1]["events"]:
            event["facts"] = "{}"

    result = pbm("import", resigned(running.export(), tmp_path, hollow), tmp_path / "copy")
    assert result.exit_code == 1 and "no report can be made" in result.stderr
    assert not (tmp_path / "copy").exists()


def test_a_file_stands_only_where_the_log_keeps_files(running, tmp_path):
    def point(log):
        log[-1]["rolls"][0]["purpose"] = log[-1]["pages"][0]["content"]

    assert (
        "not an entry's rows" in audit(resigned(running.export(), tmp_path, point))["problems"][0]
    )


def test_one_entry_cannot_name_a_large_file_again_and_again(table, tmp_path):
    content = bytes(15_000_000)
    row = {"entry": 1, "salt": "", "content": "{}", "raw": {"sha256": sha256(content).hexdigest()}}

    def repeat(log):
        log[1]["secrets"] = [{**row, "owner": owner} for owner in "abc"]

    forged = resigned(table.export(), tmp_path, repeat, [content])
    assert "more than any game needs" in audit(forged)["problems"][0]


@pytest.mark.parametrize(
    "page", [b"symbol,volume\n" + b"A,1\n" * 200_001, b"[" + b"{}," * 600_000 + b"{}]"], ids=len
)
def test_a_page_of_countless_cells_is_not_parsed(running, tmp_path, page):
    def replace(log):
        log[-1]["pages"][0]["content"] = {"sha256": sha256(page).hexdigest()}

    forged = resigned(running.export(), tmp_path, replace, [page])
    assert "has more than 200,000" in audit(forged)["problems"][0]


def test_the_whole_log_is_bounded_in_memory_and_on_disk(table, monkeypatch):
    archive = table.export()
    totals = ("ARCHIVE_BYTES", "ARCHIVE_JSON_BYTES", "LOG_BYTES")
    for name, limit in {**dict.fromkeys(totals, 50_000), "ARCHIVE_VALUES": 1000}.items():
        with monkeypatch.context() as patch:
            patch.setattr(limits, name, limit)
            assert "more than any game needs" in audit(archive)["problems"][0], name


def test_withheld_secrets_do_not_excuse_a_rewind_to_the_wrong_place(running, tmp_path):
    def misname(log):
        log[-1]["acts"][0]["details"] = json.dumps({"letter": 3, "to": 1})

    running.act("rewind", 3)
    (problem,) = audit(resigned(running.export(), tmp_path, misname))["problems"]
    assert "goes back to another place than it says" in problem
