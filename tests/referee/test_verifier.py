"""tools/verify.py, run as a stranger would run it: with Python and nothing else."""

import ast
import json
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from pbm.log import chain
from tests.conftest import SETUPS, Table, pbm, rezip
from tests.dice.test_beacon import AN_HOUR_BEFORE, reply
from tests.referee.test_adjudicate import TWO_ATTACKS

VERIFIER = Path(__file__).resolve().parents[2] / "tools" / "verify.py"
PLAIN = "symbol,name,volume\nZZA,zinc  Works,12160\nZZB,Zinc Mines,9950\nZZC,@Home,12551\n"
DAY = "1978-06-06"
PAGE = 4
"""The entry that takes the page, after the creation and three letters."""


def verify(*arguments):
    command = [sys.executable, "-I", "-S", VERIFIER, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "Traceback" not in result.stderr
    return result.returncode, result.stdout


def rolled(folder, page, *options, file=f"{DAY}.csv", postmark=()):
    pbm("new", folder / "korea", "--scenario", "moscow/korea", *options)
    table = Table(folder / "korea")
    for side, orders in [*SETUPS.items(), ("north", TWO_ATTACKS)]:
        table.play(side, orders, *postmark)
    (table.path / "pages" / file).write_bytes(page)
    assert pbm("adjudicate", table.path).exit_code == 0
    return table


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return rolled(tmp_path_factory.mktemp("verified"), PLAIN.encode())


@pytest.fixture(scope="module")
def archive(game):
    return game.export("--private", name="private.zip")


def doctored(archive, folder, change, *, rebuilt=False):
    with ZipFile(archive) as opened:
        manifest = json.loads(opened.read("manifest.json"))
        log = [json.loads(opened.read(f"log/{n:06}.json")) for n in range(manifest["entries"])]
    change(log)
    if rebuilt:
        manifest["head"] = chain.NO_ENTRY
        for rows in log:
            (link,) = rows["entries"]
            link["previous"] = manifest["head"]
            link["hash"] = manifest["head"] = chain.entry_hash(rows)
    members = {f"log/{number:06}.json": json.dumps(rows) for number, rows in enumerate(log)}
    return rezip(archive, folder, {**members, "manifest.json": json.dumps(manifest)})


def setting(entry, table, **values):
    return lambda log: log[entry][table][0].update(values)


def swap(log):
    log[1], log[2] = log[2], log[1]


@pytest.mark.parametrize("options", [(), ("--side", "north"), ("--private",)])
def test_each_kind_of_archive_passes(game, options):
    status, said = verify(game.export(*options))
    assert status == 0 and f"Head of entry {PAGE}: {game.status['head']}" in said
    assert f"Page {DAY}: read here" in said and "Not checked: signatures" in said


def test_a_game_with_the_referees_acts_passes(eventful):
    status, said = verify(eventful.export())
    assert status == 0 and f"{len(eventful.json('audit')['rolls'])} stock rolls" in said


def test_a_beacon_game_has_only_its_chain_checked(tmp_path):
    table = rolled(
        tmp_path, reply(), "--dice", "beacon", file="1000.json", postmark=[AN_HOUR_BEFORE]
    )
    status, said = verify(table.export())
    assert status == 0 and "No problem in the chain." in said and "beacon rounds" in said


@pytest.mark.parametrize(
    ("page", "reading"),
    [
        (PLAIN.encode(), "read here"),
        (
            b'[{"symbol": "ZZA", "name": "zinc  Works", "volume": 12160},'
            b' {"symbol": "ZZB", "name": "Zinc Mines", "volume": "9950"},'
            b' {"symbol": "ZZC", "name": "@Home", "volume": 12551}]',
            "read here",
        ),
        (PLAIN.replace(",", ";").encode("utf-16"), "relied on the transcript"),
        (PLAIN.replace("name", "Name").encode(), "relied on the transcript"),
        (PLAIN.replace("12160", "12.160").encode(), "relied on the transcript"),
    ],
)
def test_order_by_name_and_rounding_to_nearest_in_any_layout(tmp_path, page, reading):
    table = rolled(tmp_path, page, "--order", "name", "--rounding", "nearest")
    assert [roll["symbol"] for roll in table.json("audit")["rolls"]][:2] == ["ZZC", "ZZB"]
    status, said = verify(table.export())
    assert status == 0 and f"Page {DAY}: {reading}" in said


@pytest.mark.parametrize(
    ("change", "entry"),
    [
        (setting(PAGE, "rolls", die=6), PAGE),
        (setting(3, "events", facts="{ }"), 3),
        (setting(2, "secrets", salt="0"), 2),
        (lambda log: log[2].pop("secrets"), 2),
        (lambda log: log[2].pop("entries"), 2),
        (swap, 1),
    ],
)
def test_a_change_is_named_by_its_entry(archive, tmp_path, change, entry):
    status, said = verify(doctored(archive, tmp_path, change))
    assert status == 1 and said.startswith(f"PROBLEM entry {entry}:") and "No problem" not in said


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (setting(PAGE, "rolls", die=6), "entry 4: roll 1 is not what the page"),
        (setting(PAGE, "rolls", number=2), "entry 4: its rolls are not numbered"),
        (lambda log: log[PAGE].pop("pages"), "entry 4: it has rolls but no page"),
        (setting(3, "entries", dice_day="1978-06-07"), f"entry 4: the page of {DAY} was not"),
        (swap, "entry 1: it holds a row of another entry"),
    ],
)
def test_a_rebuilt_chain_does_not_hide_it(archive, tmp_path, change, problem):
    status, said = verify(doctored(archive, tmp_path, change, rebuilt=True))
    assert status == 1 and problem in said


def test_an_event_in_a_rebuilt_chain_shows_only_in_the_head(game, archive, tmp_path):
    change = setting(3, "events", facts="{ }")
    status, said = verify(doctored(archive, tmp_path, change, rebuilt=True))
    assert status == 0 and game.status["head"] not in said


def test_a_changed_page_fails_even_with_its_hash_mended(archive, tmp_path):
    page, name = PLAIN.replace("12160", "12260").encode(), f"pages/{DAY}.csv"
    status, said = verify(rezip(archive, tmp_path, {name: page}))
    assert status == 1 and f"entry 4: the page of {DAY} has been changed" in said

    digest = sha256(page).hexdigest()
    change = setting(PAGE, "pages", sha256=digest, content={"sha256": digest})
    forged = doctored(archive, tmp_path, change, rebuilt=True).rename(tmp_path / "rebuilt.zip")
    with ZipFile(forged) as opened:
        manifest = json.loads(opened.read("manifest.json")) | {"files": {digest: name}}
    status, said = verify(
        rezip(forged, tmp_path, {name: page, "manifest.json": json.dumps(manifest)})
    )
    assert status == 1 and "entry 4: roll 1 is not" in said and "changed" not in said


def test_a_transcript_must_give_the_figures_in_the_chain(tmp_path):
    archive = rolled(tmp_path, PLAIN.replace(",", ";").encode()).export()
    forged = rezip(archive, tmp_path, {f"transcripts/{DAY}.csv": PLAIN.replace("9950", "1")})
    status, said = verify(forged)
    assert status == 1 and "do not give the page's figures" in said


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"manifest.json": "[]"}, "cannot be read as an archive"),
        ({"log/000001.json": " " * 9_000_000}, "over 8,000,000 bytes"),
        ({"log/000001.json": "[" * 100_000}, "entry 1: it cannot be read"),
        ({"log/000009.json": "{}"}, "entry 5: it cannot be read"),
    ],
    ids=["manifest", "large", "deep", "extra"],
)
def test_a_broken_member_gets_a_message(archive, tmp_path, members, cause):
    status, said = verify(rezip(archive, tmp_path, members))
    assert status == 1 and cause in said


def test_what_is_no_archive_and_a_wrong_call(archive, tmp_path):
    assert "neither stored nor deflated" in verify(rezip(archive, tmp_path, {}, ZIP_BZIP2))[1]
    assert [verify(path)[0] for path in (VERIFIER, tmp_path, tmp_path / "none")] == [1, 1, 1]
    assert [verify(*call)[0] for call in ([], ["--help"], [archive, archive])] == [2, 2, 2]


def test_it_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(VERIFIER.read_text())))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {module.partition(".")[0] for module in modules} <= sys.stdlib_module_names
