"""One round of the post: take the letters and each page that falls due, as far as they go."""

import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from pathlib import Path

from pbm import limits
from pbm.dice.draws import called
from pbm.engine.letter import Remark
from pbm.errors import PbmError
from pbm.files.atomic import make_folder, save_bytes, save_text, unused
from pbm.files.text import decode, read_bytes
from pbm.letters.written import letters_in
from pbm.referee import unattended
from pbm.referee.friends import parcels
from pbm.referee.friends.own_copy import MOVED, OwnCopy
from pbm.referee.office import Office
from pbm.referee.page_checks import DoubtfulPageError
from pbm.referee.pages import evidence_in, page_files, the_page
from pbm.referee.referee import Referee
from pbm.referee.verdict import Verdict

LARGEST_LETTER = limits.LETTER_BYTES
_LEFT_BY_PROGRAMS = re.compile(r"[.~#].*|.*~|thumbs\.db|desktop\.ini", re.I)

_WAYS_OUT = (
    "  `pbm pages fetch` dates it, or gets another. "
    "If you know that it is right, use `pbm referee overrule`."
)

Take = Callable[[Referee, bytes, str, datetime | None], Verdict]
"""How a file becomes a letter. The command line's way also finds one in a mail message."""

_FROM_ANOTHER_COPY = (
    "it comes with a receipt from another copy of the game. If you play without a referee, "
    "name your own side with `pbm adjudicate --as SIDE`; if not, take the receipt out"
)


def read_plain(path: Path) -> bytes:
    return read_bytes(path, LARGEST_LETTER)


class Round:
    """`say` is told of each step as it is taken. `refused` is set if anything was turned away."""

    def __init__(
        self,
        office: Office,
        say: Callable[[str], None],
        pages: Path | None = None,
        take: Take = Referee.take_letter,
        read: Callable[[Path], bytes] = read_plain,
    ) -> None:
        self._office, self._referee, self._say = office, office.referee, say
        self._pages = pages or office.folder.pages
        self._take, self._read, self._stuck = take, read, False
        self.refused = False

    def take(self, files: Sequence[Path] = (), postmark: datetime | None = None) -> None:
        """The files, or else the inbox's, in the order of their letter numbers."""
        self.go_on(postmark)
        paths = files or self._inbox()
        for path in sorted(paths, key=self._turn) if paths[1:] else paths:
            verdict = self._take_letter(path, postmark)
            if verdict.outcome == "early" and not files and self._referee.status.page_due:
                self._say(f"{path.name} stays in the inbox until its number is due.")
                continue
            self.refused |= verdict.refused
            self._answer(path, verdict)
            if not files:  # last, so that a run that is cut off finds it again
                self._clear_away(path, verdict)
            self.go_on(postmark)

    def go_on(self, postmark: datetime | None = None) -> None:
        """As far as the pages at hand and the computer can take the game."""
        entry = None
        while entry != self._referee.status.entry:
            entry = self._referee.status.entry
            for sentence in unattended.play_on(self._referee, postmark):
                self._say(sentence)
            self.take_pages()

    def _turn(self, path: Path) -> tuple[int, date]:
        """For sorting alone. A file that hides its number gets its verdict first."""
        try:
            data = self._read(path)
            if isinstance(self._referee, OwnCopy):
                if move := (parcel := parcels.unpack(data, path.name)).move:
                    return move
                if parcel.numbers:  # even of a mail whose letter is encoded
                    return parcel.numbers[0], date.min
            letters = letters_in(decode(data, path.name))
        except PbmError:
            letters = []
        number = next((letter.envelope.number or 0 for letter in letters), 0)
        return self._referee.turn_of(number), date.min

    def take_pages(self, overrule: str | None = None) -> None:
        """`overrule` is a reason for taking the first in spite of doubts."""
        referee = self._referee
        while not self._stuck and (day := referee.status.draw_due):
            if not (files := page_files(self._pages).get(day)):
                return
            if early := referee.source.why_early(day, referee.clock()):
                self._say(f"{files[0].name} is not taken yet: {early}.")
                self._stuck = True
                return
            try:
                evidence = evidence_in(self._pages, day)
                rolls = referee.take_page(the_page(files), str(files[0]), overrule, evidence)
            except PbmError as error:
                self._say(f"The page is refused: {error}")
                if isinstance(error, DoubtfulPageError):
                    self._say(_WAYS_OUT)
                self._stuck = self.refused = True
            else:
                dice = " ".join("spent" if roll.spent else str(roll.die) for roll in rolls)
                self._say(f"{files[0].name}: {called(day)} is taken. Dice: {dice}.")
            overrule = None

    def _inbox(self) -> list[Path]:
        inbox = self._office.folder.inbox
        files = sorted(inbox.iterdir()) if inbox.is_dir() else []
        return [f for f in files if f.is_file() and not _LEFT_BY_PROGRAMS.fullmatch(f.name)]

    def _take_letter(self, path: Path, postmark: datetime | None) -> Verdict:
        try:
            data, referee = self._read(path), self._referee
            if isinstance(referee, OwnCopy):
                if (parcel := parcels.unpack(data, path.name)).move:
                    return referee.follow_move(parcel)
            # A restored game that is held takes again the letters that it has receipts for.
            elif not self._office.folder.hold.exists() and parcels.is_from_another_copy(
                referee.log, data
            ):
                raise PbmError(_FROM_ANOTHER_COPY)
        except PbmError as error:
            return Verdict("returned", [Remark("fault", 0, str(error))])
        return self._take(self._referee, data, path.name, postmark)

    def _answer(self, path: Path, verdict: Verdict) -> None:
        if verdict.kind == MOVED:
            news, *alerts = verdict.remarks
            self._say("\n  TAKE NOTE: ".join([f"{path.name}: {news}.", *map(str, alerts)]))
            return
        self._say(self._office.tell(verdict, path.name).rstrip("\n"))
        if verdict.outcome == "good":
            self._say("  It asks only for a check, and has not been played.")
        if verdict.outcome == "accepted" and verdict.kind != "standing":
            receipt = self._office.receipt_path(self._referee.status.letters)
            save_text(receipt, f"{verdict.receipt}\n")
            if not isinstance(self._referee, OwnCopy):
                self._say(f"  Send each side its report now, or the signed receipt {receipt}")
        if verdict.outcome == "returned":
            text = self._office.tell(verdict, path.name, in_full=True).encode(errors="replace")
            reply = unused(self._office.folder.reports / f"returned-{path.stem[:80]}.txt", text)
            make_folder(reply.parent, private=True)
            save_bytes(reply, text, private=True)
            self._say(f"  Send its writer {reply}")

    def _clear_away(self, path: Path, verdict: Verdict) -> None:
        if verdict.outcome != "early":
            folder_names = {"returned": "returned", "good": "checked"}
            folder = path.parent / folder_names.get(verdict.outcome, "taken")
            make_folder(folder, private=True)
            path.rename(unused(folder / path.name))
