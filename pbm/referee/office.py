"""A referee with his folder: the game's log, and the reports that are made from it."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from random import Random
from unicodedata import normalize

from sqlite_utils import Database

from pbm.dice.beacon import DELAY_BY_HAND
from pbm.dice.pages import Method
from pbm.dice.sources import SourceName
from pbm.engine.autoplay import RandomPlayer
from pbm.engine.due import Due, letters_due
from pbm.engine.open_game import OpenGame
from pbm.engine.position import Position
from pbm.engine.world import World
from pbm.errors import PbmError, WrongCallError
from pbm.files.atomic import make_folder, save_bytes, save_text
from pbm.letters.line_breaks import folded
from pbm.letters.lines import words_in
from pbm.log import database, soundness
from pbm.log.entries import Founding, Terms
from pbm.log.receipts import Signer
from pbm.log.store import Log
from pbm.referee import postmarks
from pbm.referee.clocks import deadline_in_a_report
from pbm.referee.drafting import Drafter
from pbm.referee.folder import Folder
from pbm.referee.players import check_side
from pbm.referee.referee import Clock, Referee, found
from pbm.referee.verdict import Verdict
from pbm.referee.workers import in_workers
from pbm.reports.reporter import Report, Reporter
from pbm.reports.templates import Templates

FEWEST_LETTERS_TO_SHARE = 8
"""With fewer, each worker would spend its time on what is the same in all reports."""

_REPORTED = ".reported"
"""Holds the last entry whose reports were written, so that a run that was cut off is finished."""


def name_for(path: Path) -> str:
    """The name that a game takes from its folder."""
    name = normalize("NFC", path.resolve().name)  # as mail has it; a Mac keeps accents apart
    if not name.isprintable() or "#" in name or not words_in(name):
        raise WrongCallError(
            f"a letter could not name the game {name!r}; choose a folder name of letters and digits"
        )
    return name


def new_game(
    path: Path,
    world: World,
    players: Mapping[str, str] | None = None,
    method: Method | None = None,
    name: str | None = None,
    dice: SourceName = "stock",
    terms: Terms | None = None,
    delay: timedelta = DELAY_BY_HAND,
    *,
    reports: bool = True,
    art: Mapping[str, bytes] | None = None,
) -> list[Path]:
    """Create a game, and return its first reports. `art` is from `load_art`."""
    folder, log = Folder(path), Log(database.in_memory())
    folder.check_is_free()
    for side in players or {}:
        check_side(world, side)
    founding = Founding(
        name or name_for(path), method or Method(), world, dice, terms=terms or Terms(), delay=delay
    )
    signer = Signer()
    found(log, founding, players or {}, signer, art=art)
    is_new = not path.exists()
    folder.create(log.db, signer)
    try:
        with open_game(path, write=True) as office:
            return office.write_reports() if reports else []
    except Exception:
        if is_new:  # nobody has been sent anything, and the name is free for another try
            shutil.rmtree(path, ignore_errors=True)
        raise


@contextmanager
def open_game(
    path: Path, *, write: bool = False, clock: Clock = postmarks.now
) -> Iterator["Office"]:
    """With `write`, the game is locked against other referees until the block ends."""
    folder = Folder(path)
    with folder.writing() if write else folder.reading() as db:
        try:
            referee = _referee_for(folder, Log(db), clock, write=write)
        except PbmError:  # such as a complaint about a chart, which was sound when it went in
            soundness.check(db, folder.log)
            raise
        yield Office(folder, referee)


def _referee_for(folder: Folder, log: Log, clock: Clock, *, write: bool) -> Referee:
    if write and folder.hold.exists():
        from pbm.referee.retaking import Retaker

        return Retaker(folder, log, clock)
    if folder.own_side.exists():
        from pbm.referee.friends.own_copy import OwnCopy

        return OwnCopy(folder, log, clock)
    return Referee(log, folder.signer, clock)


def has_unreported_news(folder: Folder, db: Database) -> bool:
    return (_number_in(folder.reports / _REPORTED) or 0) < last_news(db)


def last_news(db: Database) -> int:
    """The last entry that changes what a report says."""
    quiet = "SELECT 1 FROM acts WHERE acts.entry = entries.entry AND kind IN ('clock', 'zone')"
    last = f"SELECT entry FROM entries WHERE NOT EXISTS ({quiet}) ORDER BY entry DESC LIMIT 1"
    return int(db.execute(last).fetchone()[0])


class Office:
    """`side` None is the public. `at` is a number of accepted letters; None is the present."""

    def __init__(self, folder: Folder, referee: Referee) -> None:
        self.folder, self.referee = folder, referee
        self.templates = Templates(folder.templates)
        self.reporter = Reporter(
            referee.log, referee.game, self.templates, partial(deadline_in_a_report, referee.log)
        )

    def view(self, side: str | None = None, at: int | None = None) -> Position:
        return self.reporter.view(side, self.referee.log.span(self._letters(side, at))[-1])

    def report(self, side: str | None = None, at: int | None = None) -> Report:
        return self.reporter.report(side, self._letters(side, at))

    def form(self, side: str) -> str:
        self._due_from(side)
        return self.reporter.form(self.view(side), side)

    def draft(self, side: str) -> str:
        """The form, with each possible attack written out in its comments."""
        if self.referee.status.is_open:
            return self.form(side)
        head, end, _ = self.form(side).rpartition("\n\nend\n")
        attacks = self._drafter(side).suggestions()
        advice = "# Each possible attack, with all who can join. Edit, and drop the #:\n"
        blocks = ("".join(f"# {line}\n" for line in lines) for lines in attacks)
        return "\n".join([head, advice, *blocks]) + end if attacks else head + end

    def fill(self, side: str, letter: str) -> str:
        """A letter, with sensible contingencies added under each attack that lacks them."""
        return self._drafter(side).fill(letter)

    def _drafter(self, side: str) -> Drafter:
        self._check_has_rules()
        return Drafter(self.referee.game, self.referee.position, self._due_from(side))

    def pad(self, side: str | None, at: int | None = None, address: str = "") -> str:
        """The order pad, as a web page; empty if the side had no letter due."""
        return self.reporter.pad(self.view(side, at), side, address) if side else ""

    def auto_letter(self, side: str, seed: int | None = None) -> str:
        """Legal orders for the letter that is due."""
        self._check_has_rules()
        referee, wanted = self.referee, self._due_from(side)
        chance = Random(None if seed is None else f"{seed} {wanted.letter}")
        player = RandomPlayer(referee.game, referee.status.game, chance)
        lines, key = player.write(referee.position, wanted).lines(), self.reporter.key_of(side)
        keyed = [*lines[:3], *([f"key {key}"] if key else []), *folded(lines[3:])]
        return "\n".join(keyed) + "\n"

    def _check_has_rules(self) -> None:
        if self.referee.status.is_open:
            raise WrongCallError("an open game has no rules by which pbm could write your orders")

    def tell(self, verdict: Verdict, name: str, *, in_full: bool = False) -> str:
        """With `in_full`, a returned letter is quoted with its line numbers."""
        values = {"verdict": verdict, "name": name, "in_full": in_full}
        return self.templates.render("verdict.txt.j2", values)

    def write_reports(self, *, again: bool = False, last_only: bool = False) -> list[Path]:
        """Each side's reports on what is new since the last ones; with `again`, all of them."""
        referee, marker = self.referee, self.folder.reports / _REPORTED
        status, world = referee.status, referee.game.world
        self.templates.refresh(world.game)
        done = _number_in(marker)
        if again:
            first = 0
        elif done is None or done >= last_news(referee.log.db):
            there = (path.exists() for s in self.readers for path in self.paths(s, status.letters))
            first = status.letters + (done is not None and done <= status.entry and all(there))
        else:
            first = referee.log.letters_up_to(done + 1)
        first = max(first, status.letters) if last_only else first
        written: list[Path] = []
        numbers, texts = range(first, status.letters + 1), self._texts
        with in_workers(referee.log, texts, numbers, FEWEST_LETTERS_TO_SHARE) as drawn:
            for letters in numbers:
                if letters:
                    receipt = referee.log.receipt(referee.log.span(letters)[0])
                    save_text(self.receipt_path(letters), f"{receipt.text()}\n")
                make_folder(self.folder.reports, private=True)
                written += self._write_attachments(letters)
                for path, text in (drawn(letters) or texts(letters)).items():
                    if text is None:  # an act may have called off the letter that was due
                        path.unlink(missing_ok=True)
                    else:
                        save_text(path, text, private=True)
                        written.append(path)
        if written:
            save_text(marker, str(status.entry), private=True)
        return written

    def _write_attachments(self, letters: int) -> Iterator[Path]:
        """A name may come from a stranger's archive."""
        log = self.referee.log
        entry = log.span(letters)[0]
        for name in log.file_names(entry) if letters else ():
            plain = re.sub(r"[^\w.-]", "_", name)[-80:]
            path = self.folder.reports / f"{letters:03}-attached-{plain}"
            save_bytes(path, log.file(entry, name), private=True)
            yield path

    def _texts(self, letters: int) -> dict[Path, str | None]:
        """Each reader's reports on a letter, and his pad if he has one."""
        texts: dict[Path, str | None] = {}
        for side in self.readers:
            report, (text, html) = self.report(side, letters), self.paths(side, letters)
            texts |= {text: report.text, html: report.html}
            texts[text.with_name(f"{text.stem}-pad.html")] = self.pad(side, letters) or None
        return texts

    @property
    def readers(self) -> list[str | None]:
        """The people whose secrets this copy of the game holds, or else the public."""
        others = {*self.referee.log.withheld(), *self.referee.log.register("computers")}
        return [side for side in self.referee.game.world.sides if side not in others] or [None]

    def receipt_path(self, letters: int) -> Path:
        return self.folder.receipts / f"{letters:03}.txt"

    def paths(self, side: str | None, letters: int) -> tuple[Path, Path]:
        stem = self.folder.reports / f"{letters:03}-{side or 'public'}"
        return stem.with_suffix(".txt"), stem.with_suffix(".html")

    def _letters(self, side: str | None, at: int | None) -> int:
        accepted = self.referee.status.letters
        if side is not None:
            check_side(self.referee.game.world, side)
        if at is not None and not 0 <= at <= accepted:
            raise WrongCallError(f"{accepted} letters have been accepted; name 0 to {accepted}")
        return accepted if at is None else at

    def _due_from(self, side: str) -> Due:
        check_side(self.referee.game.world, side)
        if isinstance(game := self.referee.game, OpenGame) and not self.referee.status.finished:
            return game.due_for(self.referee.position, side)
        for due in letters_due(self.referee.position):
            if due.side == side:
                return due
        raise PbmError(f"no letter is due from {side}: {self.referee.status.waiting_for}")


def _number_in(path: Path) -> int | None:
    try:
        return int(path.read_bytes())
    except (OSError, ValueError):
        return None
