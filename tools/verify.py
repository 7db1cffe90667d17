"""Check a pbm archive's hash chain and stock rolls without pbm: `python3 -I verify.py GAME.zip`.

It reads that one file, and writes nothing. pbm's docs/archivist/formats.md defines the formats.
"""

import csv
import hashlib
import hmac
import io
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

Row = dict[str, Any]
Entry = dict[str, list[Row]]
Stock = tuple[str, str, int]  # symbol, name, shares

OPEN_EVENTS = ("thrown", "cut", "drawn", "text-sealed", "text-revealed")

NOT_CHECKED = """\
Not checked: signatures, beacon rounds and their rolls, dice days against postmarks, the rules,
withheld rows, the reports, whether the charts are the published ones, and whether a page is the
market's or of its day. Anyone can rebuild a chain, so compare the head with a player's receipt for
that entry; `pbm audit` checks more."""


def read(archive: ZipFile, name: str, limit: int = 20_000_000) -> bytes:
    # Only these two methods can be unpacked a bounded amount at a time.
    if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError(f"{name} is neither stored nor deflated")
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"{name} is over {limit:,} bytes")
    return content


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def hash_of(entry: Entry, party: str | None) -> str:
    """The hash of a party's private rows, or of the public ones."""
    kept = {table: [row for row in rows if owner(row) == party] for table, rows in entry.items()}
    kept = {table: rows for table, rows in kept.items() if rows}
    return sha256(json.dumps(kept, sort_keys=True, separators=(",", ":")).encode())


def owner(row: Row) -> str | None:
    return row.get("owner", row.get("audience"))


def chain_problems(entry: Entry, number: int, before: Row, withheld: list[str]) -> Iterator[str]:
    [link] = entry["entries"]
    rows = [row for table in entry.values() for row in table]
    if any(row["entry"] != number for row in rows):
        yield "it holds a row of another entry"
    if link["previous"] != before["hash"]:
        yield "it does not follow the entry before it"
    unsigned = {column: link[column] for column in link.keys() - {"hash", "signature"}}
    if hash_of({**entry, "entries": [unsigned]}, None) != link["hash"]:
        yield "its public rows do not give its hash"
    commitments = json.loads(link["commitments"])
    present = {party for party in map(owner, rows) if party is not None}
    for party in sorted(present | (commitments.keys() - set(withheld))):
        if hash_of(entry, party) != commitments.get(party):
            yield f"the private rows of {party} do not give their commitment"


def stocks_of(content: bytes) -> list[Stock]:
    """The stocks of a plain page. Any other raises an error."""
    if sum(map(content.count, b",\n\r[{")) > 1_000_000:
        raise ValueError("it has more cells than any listing")
    text = content.decode("utf-8-sig")
    if text.lstrip().startswith("["):
        rows = json.loads(text)
    else:
        table = re.sub(r"\AInvented .*\n", "", text)
        rows = list(csv.DictReader(io.StringIO(table, newline="")))
    if not rows or not all(re.fullmatch("[0-9]+", str(row["volume"])) for row in rows):
        raise ValueError("a volume is not bare digits")
    if not all(row["symbol"] == row["symbol"].upper() for row in rows):
        raise ValueError("a symbol is not in capitals")
    return [(row["symbol"].strip(), row.get("name") or "", int(row["volume"])) for row in rows]


def stocks_for(archive: ZipFile, day: str, content: bytes, dice: Row) -> tuple[list[Stock], bool]:
    """A page's stocks, and whether they come from the page itself instead of its transcript."""
    try:
        stocks = stocks_of(content)
        once_each = len({symbol for symbol, _, _ in stocks}) == len(stocks)
        if once_each and (dice["order"] != "name" or any(name for _, name, _ in stocks)):
            return stocks, True
    except (ValueError, KeyError, TypeError, AttributeError, csv.Error):
        pass
    stocks = stocks_of(read(archive, f"transcripts/{day}.csv"))
    return [(s.removeprefix("'"), name.removeprefix("'"), n) for s, name, n in stocks], False


def rolls_of(stocks: list[Stock], dice: Row) -> Iterator[tuple[str, int, int]]:
    stocks = sorted(stocks)
    if dice["order"] == "name":
        stocks.sort(key=lambda stock: " ".join(stock[1].upper().split()))
    for symbol, _, shares in stocks:
        hundreds = figure_of(shares, dice)
        if 100 <= hundreds <= 999:
            yield symbol, shares, hundreds % 6 or 6


def figure_of(volume: int, dice: Row) -> int:
    is_rounded = dice["source"] == "stock"
    return (volume + 50 * (dice["rounding"] == "nearest")) // 100 if is_rounded else volume


def thrown(throw: str, rolled: list[tuple[int, int]]) -> tuple[list[int], int]:
    """The dice and the total of a throw such as 3d10+1, from its rolls' figures and dice."""
    [(count, faces, modifier)] = re.findall(r"^(\d{1,3})d(\d+)([-+]\d+)?$", throw)
    figures = " ".join(str(figure) for figure, _ in rolled)
    hashes = (sha256(f"{figures}/{n}".encode()) for n in range(1, int(count) + 1))
    dice = (
        [die for _, die in rolled]
        if faces == "6"
        else [int(h, 16) % int(faces) + 1 for h in hashes]
    )
    return dice, sum(dice) + int(modifier or 0)


def lots(cut: list[int], label: str, items: list[str]) -> list[str]:
    def lot(numbered: tuple[int, str]) -> bytes:
        seed = f"{' '.join(map(str, cut))}/{label}/{numbered[0]}"
        return hmac.digest(b"", seed.encode(), "sha256")

    return [item for _, item in sorted(enumerate(sorted(items)), key=lot)]


class Walk:
    """One pass through an archive, holding one entry at a time."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.manifest = json.loads(read(archive, "manifest.json", 8_000_000))
        self.last: Row = {"hash": "0" * 64}
        self.dice: Row = {}
        self.rolls = 0
        self.has_throws = False
        self.days: set[str] = set()
        self.read_directly: dict[str, bool] = {}
        self.figures: dict[int, tuple[int, int]] = {}
        """Each roll's figure and die."""
        self.cut: list[int] = []
        self.seals: set[str] = set()

    def problems(self) -> Iterator[str]:
        if self.manifest["format"] != "pbm-archive":
            raise ValueError("its manifest is of another format")
        count = sum(name.startswith("log/") for name in self.archive.namelist())
        for number in range(count):
            try:
                yield from (f"entry {number}: {problem}" for problem in self.step(number))
            except Exception as error:  # A stranger's file can be wrong in any way.
                yield f"entry {number}: it cannot be read, so the check stops here ({error!r})"
                return
        promised = self.manifest["entries"], self.manifest["head"]
        if not count or (count, self.last["hash"]) != promised:
            yield f"entry {count}: the log stops before it, which is not what the manifest says"

    def step(self, number: int) -> Iterator[str]:
        entry = json.loads(read(self.archive, f"log/{number:06}.json", 8_000_000))
        yield from chain_problems(entry, number, self.last, self.manifest["withheld"])
        if number == 0:
            self.dice = json.loads(entry["game"][0]["dice"])
            self.has_throws = json.loads(entry["game"][0]["world"])["id"].startswith(
                ("open", "classic")
            )
        rolls = entry.get("rolls", [])
        if any(roll["number"] != n for n, roll in enumerate(rolls, self.rolls + 1)):
            yield "its rolls are not numbered without a gap"
        if "pages" in entry:
            [page] = entry["pages"]
            yield from self.page_problems(page, rolls)
        elif rolls:
            yield "it has rolls but no page"
        yield from self.file_problems(entry.get("files", []))
        for roll in rolls:
            self.figures[roll["number"]] = figure_of(roll["volume"], self.dice), roll["die"]
        for event in entry.get("events", []) if self.has_throws else ():
            if event["kind"] in OPEN_EVENTS and not self.holds(
                event["kind"], json.loads(event["facts"])
            ):
                yield f"its event `{event['kind']}` is not what the figures or the seal give"
        self.rolls += len(rolls)
        self.last = entry["entries"][0]

    def file_problems(self, files: list[Row]) -> Iterator[str]:
        for row in files:
            digest = row["content"]["sha256"]
            if sha256(read(self.archive, self.manifest["files"][digest])) != digest:
                yield f"the file {row['name']} has been changed"

    def holds(self, kind: str, facts: Row) -> bool:
        """For a throw of any dice, a draw from a list, and a sealed text."""
        if kind == "text-sealed":
            self.seals.add(facts["commitment"])
            return True
        if kind == "text-revealed":
            digest = sha256(f"{facts['salt']}\n{facts['text']}".encode())
            return digest in self.seals & {facts["commitment"]}
        if kind == "drawn":
            drawn = list(facts["drawn"])
            return drawn == lots(self.cut, facts["label"], facts["items"])[: len(drawn)]
        rolled = [self.figures[number] for number in facts["rolls"]]
        if kind == "cut":
            self.cut = [figure for figure, _ in rolled]
            return self.cut == list(facts["figures"])
        return (facts["dice"], facts["total"]) == thrown(facts["throw"], rolled)

    def page_problems(self, page: Row, rolls: list[Row]) -> Iterator[str]:
        day, digest = page["day"], page["content"]["sha256"]
        if not re.fullmatch("[0-9-]{1,20}", day):
            raise ValueError("its page has no day or round")
        if day != self.last.get("dice_day") or day in self.days:
            yield f"the page of {day} was not the one due"
        self.days.add(day)
        content = read(self.archive, self.manifest["files"][digest])
        if not sha256(content) == digest == page["sha256"]:
            yield f"the page of {day} has been changed"
        name = f"evidence/{day}.csv"
        if "evidence" in page and read(self.archive, name) != page["evidence"].encode():
            yield f"{name} is not the evidence that the log holds"
        if self.dice["source"] != "stock":
            return
        stocks, self.read_directly[day] = stocks_for(self.archive, day, content, self.dice)
        lines = "".join(f"{symbol},{shares}\n" for symbol, _, shares in sorted(stocks) if shares)
        if sha256(lines.encode()) != page["figures"]:
            yield f"the stocks of {day} do not give the page's figures"
        due = rolls_of(stocks, self.dice)
        for roll in rolls:
            stored = roll["symbol"], roll["volume"], roll["die"]
            if roll["day"] != day or stored != next(due, None):
                yield f"roll {roll['number']} is not what the page of {day} gives"


def say(line: str) -> None:
    """Print a line that may quote the archive, without letting it drive the terminal."""
    print(line[:2000].encode("unicode_escape").decode())


def verify(archive: ZipFile) -> bool:
    walk, sound = Walk(archive), True
    for problem in walk.problems():
        say(f"PROBLEM {problem}")
        sound = False
    say(f"Head of entry {walk.last.get('entry')}: {walk.last['hash']}")
    for day, directly in walk.read_directly.items():
        say(f"Page {day}: {'read here' if directly else 'relied on the transcript'}")
    print(NOT_CHECKED)
    if sound:
        rolls = "" if walk.dice["source"] != "stock" else f", or in {walk.rolls} stock rolls"
        print(f"No problem in the chain{rolls}.")
    return sound


def main(arguments: list[str]) -> int:
    if len(arguments) != 1 or arguments[0].startswith("-"):
        print("Usage: python verify.py ARCHIVE", file=sys.stderr)
        return 2
    if Path(arguments[0]).is_dir():
        say(f"PROBLEM {arguments[0]} is a folder; give the ZIP file itself")
        return 1
    try:
        with ZipFile(arguments[0]) as archive:
            return 0 if verify(archive) else 1
    except Exception as error:  # A stranger's file can be wrong in any way.
        say(f"PROBLEM {arguments[0]} cannot be read as an archive ({error!r})")
        return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
