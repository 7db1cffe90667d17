"""The files that `limits.py` reads: of the usual size, ten times it, at the limit, and past it."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from pathlib import Path
from textwrap import indent
from zipfile import ZIP_DEFLATED

from pbm import limits
from pbm.dice.reader import read_page
from pbm.engine.letter import Section
from pbm.engine.world import Cell, Chart, Row
from pbm.errors import PbmError
from pbm.files.text import read_bytes
from pbm.mail.incoming import read_message
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.archive.reader import unpacked
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from pbm.worlds.charts import chart_as_csv, corrected
from pbm.worlds.maps import read_map
from tools.fuzz import archives, letters, messages

Files = dict[str, Callable[[], bytes]]
"""What makes each, by its size."""


@dataclass(frozen=True)
class Kind:
    file_name: str
    read: Callable[[Path], object]
    files: Files


def _sizes(make: Callable[[int], bytes], usual: int, most: int) -> Files:
    counts = {"usual": usual, "ten times": 10 * usual, "at the limit": most}
    return {size: partial(make, count) for size, count in counts.items()}


def _letter(scenario: str, *, in_json: bool = False) -> Kind:
    """An early letter of many units, with its orders over and over, through to the verdict."""
    played = letters.played(Simulation(load_world(scenario), 2, "game"), 10)
    referee, text = max(played, key=lambda each: each[1].count(b"-"))
    letter = referee.check(text, "").letter
    assert letter
    first = max(letter.sections, key=lambda section: len(section.orders))
    bare = [order.model_copy(update={"clauses": ()}) for order in first.orders]
    own = [Section(section.kind) for section in letter.sections[: letter.sections.index(first)]]

    def make(orders: int) -> bytes:
        section = Section(first.kind, 0, (bare * orders)[:orders])
        long = replace(letter, sections=[*own, section], standing=[])
        return letters.as_json(long) if in_json else "\n".join(long.lines()).encode()

    def read(path: Path) -> None:
        verdict = referee.check(read_bytes(path, limits.LETTER_BYTES), path.name)
        if verdict.letter is None:
            raise PbmError(verdict.faults[0].message)

    words = len(make(1000).split())
    most = min(limits.ORDERS - 20, 990 * limits.LETTER_WORDS // words)
    past: Files = {"past: orders": partial(make, limits.ORDERS + 1)}
    past["past: nesting"] = lambda: b'{"a":' * 190_000
    return Kind("letter.txt", read, _sizes(make, 200, most) | past)


def _message() -> Kind:
    """A reply in plain text and HTML, which quotes a report."""

    def make(lines: int) -> bytes:
        letter = "game yalu\nside south\nletter 4\npass\nend\n"
        report = "  SU-12R moves from NW2209 by NW2110 NW2109 to NW2108 (Mielec).\n" * lines
        mail = messages.message(letter + indent(report, "> "))
        quoted = escape(report).replace("\n", "<br>\n")
        mail.add_alternative(f"<pre>{letter}</pre><blockquote>{quoted}</blockquote>", "html")
        return mail.as_bytes()

    def read(path: Path) -> None:
        if fault := read_message(read_bytes(path, limits.MESSAGE_BYTES)).own.fault:
            raise PbmError(fault)

    part = b"Content-Type: multipart/mixed; boundary=x\n\n--x\n"
    past: Files = {"past: text": partial(make, 180_000), "past: nesting": lambda: part * 100_000}
    return Kind("reply.eml", read, _sizes(make, 600, 7_500) | past)


def _page() -> Kind:
    def make(stocks: int) -> bytes:
        head = "Symbol,Name,Last Sale,Net Change,% Change,Market Cap,Country,Volume,Sector\n"
        row = "Z{0},Company{0},$12.50,-0.25,-1.96%,1234567890.00,Utopia,{1},Alchemy\n"
        return (head + "".join(row.format(n, 10_007 + n) for n in range(stocks))).encode()

    def read(path: Path) -> None:
        read_page(read_bytes(path, limits.PAGE_BYTES), path.name)

    past: Files = {
        "past: cells": partial(make, 190_000),
        "past: nesting": lambda: b'{"a":' * 190_000,
    }
    return Kind("page.csv", read, _sizes(make, 3_000, limits.TABLE_CELLS // 9 - 2) | past)


def _chart() -> Kind:
    """One of counters, whose rows the owner has all corrected."""

    def chart(rows: int, value: str) -> Chart:
        columns = tuple(f"column {n}" for n in range(10))
        cells = dict.fromkeys(columns, Cell(value=value, source="stand-in"))
        table = tuple(Row(name=f"unit {n}", cells=cells) for n in range(rows))
        return Chart(name="units", title="Units", corner="unit", columns=columns, rows=table)

    def make(rows: int) -> bytes:
        return chart_as_csv(chart(rows, "2")).encode()

    ours = {rows: chart(rows, "1") for rows in (200, 2_000, 7_000)}

    def read(path: Path) -> None:
        corrected([ours.get(path.read_bytes().count(b"\nunit "), ours[200])], path.parent)

    past: Files = {"past: bytes": partial(make, 8_000), "past: lines": lambda: b"a\n" * 499_000}
    return Kind("units.csv", read, _sizes(make, 200, 7_000) | past)


def _map() -> Kind:
    """A sheet with a coastline, which is the largest file of a real one."""

    def make(points: int) -> bytes:
        rows = (f"{n // 50},{n % 53 / 1.7:.2f},{n % 41 / 1.3:.2f}\n" for n in range(points))
        return ("shape,x,y\n" + "".join(rows)).encode()

    def read(path: Path) -> None:
        folder, hexes = path.parent, min(path.stat().st_size // 80, 9_900)
        header = 'title = "T"\nsource = "owner"\nnumbering = "rows-up-even-right"\n'
        rows = "".join(f"{100 + n:04},clear,Utopia,,\n" for n in range(hexes))
        (folder / "map.toml").write_text(header)
        (folder / "hexes.csv").write_text(f"hex,terrain,country,name,features\n{rows}")
        (folder / "hexsides.csv").write_text("hex,neighbour,features\n")
        read_map(folder)

    past: Files = {"past: lines": partial(make, 280_000)}
    return Kind("coastline.csv", read, _sizes(make, 5_000, limits.TABLE_LINES - 2) | past)


def _archive() -> Kind:
    """Unpacked into a log, and not audited. An entry has about the events of a campaign's."""
    members = archives.members_of(Simulation(load_world("moscow/korea"), 2, "game"), letters=2)
    last = json.loads(members[entry_file(2)])
    facts = json.dumps({"unit": "NK-I1", "path": ["0439", "0440", "0341"], "cost": 3})
    move = {"part": 0, "kind": "moved", "rule": "6.1", "facts": facts}
    move["changes"] = '[["place","NK-I1","0439"]]'
    last["events"] = [{"entry": 2, "seq": seq, **move} for seq in range(100)]

    def make(entries: int) -> bytes:
        text = json.dumps(last)
        more = {
            entry_file(n): text.replace('"entry": 2', f'"entry": {n}').encode()
            for n in range(3, entries)
        }
        more[MANIFEST] = json.dumps(json.loads(members[MANIFEST]) | {"entries": entries}).encode()
        return archives.zipped(members | more, ZIP_DEFLATED)

    def with_entry(piece: bytes, times: int) -> bytes:
        return archives.zipped(members | {entry_file(1): piece * times}, ZIP_DEFLATED)

    def read(path: Path) -> None:
        with unpacked(path):
            pass

    past: Files = {
        "past: bytes": partial(with_entry, b" ", 500_000_000),
        "past: nesting": partial(with_entry, b"[", 900_000),
    }
    return Kind("game.zip", read, _sizes(make, 250, 8_500) | past)


KINDS: dict[str, Callable[[], Kind]] = {
    "moscow": partial(_letter, "moscow/nato"),
    "json": partial(_letter, "moscow/nato", in_json=True),
    "red-star": partial(_letter, "red-star/05-extended-assault"),
    "ww3": partial(_letter, "ww3/standard"),
    "gulf": partial(_letter, "gulf/war"),
    "message": _message,
    "page": _page,
    "chart": _chart,
    "map": _map,
    "archive": _archive,
}
