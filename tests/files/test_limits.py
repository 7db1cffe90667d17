"""Each stated limit, and what is said past it."""

import json
import re
import sys
import time
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbm import limits
from pbm.dice.reader import read_page
from pbm.errors import PbmError
from pbm.files.spreadsheet import read_rows
from pbm.files.structured import check_json_nesting, parse_toml
from pbm.files.text import read_bytes
from pbm.mail.incoming import read_message
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.archive.allowance import allowance
from pbm.referee.audit.cases import audit_of
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from tools.fuzz import archives

DEEP = limits.NESTING + 1


def test_the_documented_limits_are_those_in_force():
    page = (Path(__file__).parents[2] / "docs/developer/limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*\| ([\d,]+) \|[^|]*\| `([A-Z_]+)` \|$", page, re.MULTILINE)
    stated = {name: int(figure.replace(",", "")) for figure, name in rows}
    assert stated == {name: value for name, value in vars(limits).items() if name.isupper()}


@cache
def referee():
    """The North's first move is due."""
    game = Simulation(load_world("moscow/korea"), 2, "k")
    game.play(2)
    return game.referee


def faults_of(body):
    text = body if body.startswith("{") else f"game k\nside north\nletter 3\n{body}\nend\n"
    return [str(fault) for fault in referee().check(text.encode(), "it").faults]


LETTERS = {
    "more than 1,000,000 characters": lambda: "#" * limits.TEXT_CHARACTERS,
    "more than 40,000 lines": lambda: "\n" * limits.TEXT_LINES,
    "more than 50,000 words": lambda: "a " * limits.LETTER_WORDS,
    "line 4 has a word of more than 300": lambda: "a" + "\u0301\u0323" * 100_000,
    "more than 5,000 orders": lambda: "pass\n" * (limits.ORDERS + 1),
    "line 4: this order has more than 500": lambda: "move NK-I1" + " 0439" * limits.ORDER_WORDS,
    "nested more than 32": lambda: '{"orders":' + "[" * DEEP + "]" * DEEP + "}",
    "5,000 orders": lambda: json.dumps({"orders": [{}] * limits.ORDERS}),
    "more than 50,000 values": lambda: json.dumps({"orders": [0] * (limits.LETTER_WORDS + 2)}),
    "an enormous number": lambda: '{"letter":' + "9" * 5000 + "}",
}


@pytest.mark.parametrize("cause", LETTERS)
def test_a_letter_past_a_limit(cause):
    assert cause in faults_of(LETTERS[cause]())[0]


@pytest.mark.parametrize("order", ["march NK-I1", "move NK-X{0} 0439", "move NK-I1 to 0144"])
def test_only_the_first_faults_are_listed(order):
    faults = faults_of("\n".join(order.format(n) for n in range(2 * limits.FAULTS)))
    assert len(faults) == limits.FAULTS + 1
    assert any("after 200 faults" in fault for fault in faults[-2:])


def test_only_the_first_faults_of_json_are_listed():
    form = {"game": "k", "side": "north", "letter": 3, "orders": [{"order": "?"}] * 300}
    (fault,) = faults_of(json.dumps(form))
    assert fault.count("there is no order") == limits.FAULTS and "after 200 faults" in fault


def parts(count):
    return b"Content-Type: multipart/mixed; boundary=x\n\n" + b"--x\n\na\n" * count


MESSAGES = {
    "over 40,000,000 bytes": lambda: b"\n" + bytes(limits.MESSAGE_BYTES),
    "over 700,000 lines": lambda: b"\na" + b"\r" * (limits.MESSAGE_LINES + 1),
    "over 200 in all": lambda: parts(limits.MESSAGE_PARTS + 1),
    "over 20 levels deep": lambda: b"Content-Type: message/rfc822\n\n" * 22,
    "over 3,000,000 bytes of text": lambda: b"\n" + b"a" * (limits.BODY_BYTES + 1),
    "over 1,000,000 characters": lambda: b"\n" + b"a" * (limits.TEXT_CHARACTERS + 1),
    "over 40,000 lines": lambda: b"\n" + b"a\n" * (limits.TEXT_LINES + 1),
}


@pytest.mark.parametrize("cause", MESSAGES)
def test_a_message_past_a_limit(cause):
    assert cause in read_message(b"From: a@example.org\n" + MESSAGES[cause]()).own.fault


def test_html_past_its_nesting_still_keeps_a_quotation_apart():
    letter = "game k<br>side north<br>letter 3<br>pass<br>end"
    start = "Content-Type: text/html\n\n" + "<div>" * (limits.HTML_NESTING + 1)
    assert read_message(f"{start}{letter}".encode()).own.letters
    assert not read_message(f"{start}<blockquote>{letter}".encode()).own.letters


WIDE = json.dumps([{f"k{n}": 1 for n in range(200)}, *[{}] * 5000]).encode()


@pytest.mark.parametrize(
    ("read", "make", "cause"),
    [
        (read_page, lambda: bytes(limits.PAGE_BYTES + 1), "more than 20,000,000 bytes"),
        (read_page, lambda: b'{"a":' * DEEP, "nested more than 32"),
        (read_page, lambda: WIDE, "more than 1,000,000 cells"),
        (read_rows, lambda: b"\n" * (limits.TABLE_LINES + 1), "more than 200,000 lines"),
        (read_rows, lambda: b"," * (limits.TABLE_CELLS + 1), "more than 1,000,000 cells"),
        (read_rows, lambda: b"a," * 201, "line 1, has more than 200 columns"),
        (read_rows, lambda: b"a\n" + b"a" * 20_001, "line 2, has more than 20,000 characters"),
    ],
)
def test_a_table_past_a_limit(read, make, cause):
    with pytest.raises(PbmError, match=cause):
        read(make(), "it")


def test_a_file_is_read_up_to_its_limit(tmp_path):
    (path := tmp_path / "file").write_bytes(b"abc")
    assert read_bytes(path, 3) == b"abc"
    with pytest.raises(PbmError, match="larger than 2 bytes"):
        read_bytes(path, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = " + "[" * 50_000, "nested more than 32"),
        ("a = " + "[" * 32 + "]" * 32, "nested more than 32"),
        ("a" + ' . "a"' * 10_000 + " = 1", "nested more than 32"),
        ("a = " + "9" * 5000, "thousands of digits"),
    ],
    ids=["open", "closed", "dotted", "number"],
)
def test_toml_past_a_limit(text, cause):
    with pytest.raises(PbmError, match=cause):
        parse_toml(text, "it")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(28, 36), st.text('[]{}"\\a', max_size=40))
def test_brackets_in_strings_are_no_nesting(depth, word):
    value = word
    for level in range(depth):
        value = [word, value] if level % 2 else {word: value}
    if depth <= limits.NESTING:
        check_json_nesting(json.dumps(value), "it")
    else:
        with pytest.raises(PbmError, match="nested"):
            check_json_nesting(json.dumps(value), "it")


@cache
def members():
    return archives.members_of(Simulation(load_world("moscow/korea"), 2, "k"), letters=1)


def problem_with(changes, folder):
    (path := folder / "game.zip").write_bytes(archives.zipped(members() | changes))
    return str(audit_of(path).problems[0])


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("ARCHIVE_ENTRIES", "entries"),
        ("HEXES", "hexes"),
        ("UNITS", "units"),
        ("POSITION_BYTES", "bytes"),
    ],
)
def test_an_archive_past_a_limit(limit, unit, tmp_path, monkeypatch):
    assert MANIFEST in members()
    monkeypatch.setattr(limits, limit, 1)
    assert f"more than any game needs (over 1 {unit})" in problem_with({}, tmp_path)


def test_json_within_an_archives_json_has_its_nesting_bounded(tmp_path):
    rows = json.loads(members()[entry_file(1)])
    rows["events"][0]["facts"] = "[" * DEEP + "]" * DEEP
    assert "nested more than 32" in problem_with({entry_file(1): json.dumps(rows)}, tmp_path)


def test_a_forged_scenario_cannot_keep_the_audit_busy(tmp_path, monkeypatch):
    def endless(*_):
        while time.process_time() < start + 10:
            sum(range(1000))

    assert MANIFEST in members()
    start = time.process_time()
    monkeypatch.setattr("pbm.engine.loop.begin", endless)
    monkeypatch.setattr(limits, "AUDIT_SECONDS", 0.3)
    monkeypatch.setattr(limits, "AUDIT_SECONDS_A_MEGABYTE", 0)
    assert "seconds of processor time, which is more" in problem_with({}, tmp_path)


def test_an_audit_is_stopped_when_its_memory_grows(monkeypatch):
    peaks = iter(range(0, 10**12, limits.AUDIT_BYTES // 2 + 1))
    monkeypatch.setattr("pbm.referee.archive.allowance._peak_bytes", lambda: next(peaks))
    end = time.process_time() + 10
    with pytest.raises(PbmError, match="over 1,000 MB of memory"), allowance(Path("it"), 1):
        while time.process_time() < end:
            sum(range(1000))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps a process's memory")
def test_one_huge_allocation_is_refused_and_the_cap_is_then_lifted():
    with pytest.raises(PbmError, match="over 1,000 MB of memory"), allowance(Path("it"), 1):
        bytes(2 * limits.AUDIT_BYTES)
    assert len(bytes(2 * limits.AUDIT_BYTES)) == 2 * limits.AUDIT_BYTES  # never touched
