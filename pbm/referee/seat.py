"""One side's place at a game, for a player who has a screen in place of letters and reports."""

from dataclasses import dataclass
from functools import cached_property
from threading import get_ident

from pbm.engine.letter import Remark
from pbm.errors import PbmError
from pbm.files.atomic import make_folder, saving
from pbm.letters.written import Written, find_letter
from pbm.log.entries import Act, LetterTaken
from pbm.referee.acts import GOING_BACK
from pbm.referee.authority import Authority
from pbm.referee.office import Office
from pbm.referee.open_letters import as_written_for
from pbm.referee.verdict import Verdict
from pbm.reports.replay import Replay


@dataclass(frozen=True)
class Seat:
    office: Office
    side: str

    @property
    def letter_due(self) -> int | None:
        """In an open game, a number that stays the same until he writes."""
        status = self.office.referee.status
        if status.is_open and not status.finished:
            return (self._last_letter[0] or 0) + 1
        return next((each["letter"] for each in status.due if each["side"] == self.side), None)

    @property
    def replay(self) -> Replay:
        referee = self.office.referee
        return Replay(referee.log, referee.game, self.office.reporter, self.side)

    @cached_property
    def _last_letter(self) -> tuple[int | None, int]:
        """His last letter that is still in force, and the first entry that is news to him."""
        log, number, since = self.office.referee.log, self.office.referee.status.entry, None
        while number:
            cause = log.entry(number).cause
            if isinstance(cause, LetterTaken) and cause.side == self.side:
                return cause.number, since or number
            if isinstance(cause, Act) and cause.kind in GOING_BACK:
                since, number = since or number, cause.details["to"]
            else:
                number -= 1
        return None, since or 1

    def news(self) -> dict[str, object]:
        """A report's values, with all that has happened since he last wrote."""
        letters, since = self.office.referee.status.letters, self._last_letter[1]
        return self.office.reporter.values(self.side, letters, since)

    @property
    def can_take_back(self) -> bool:
        return self.office.referee.log.founding.dice == "practice" and bool(self._last_letter[0])

    def take_back(self) -> None:
        referee = self.office.referee
        if not self.can_take_back or (letter := self._last_letter[0]) is None:
            raise PbmError("only a letter in a game with practice dice can be taken back")
        Authority(referee, f"{self.side} takes it back", referee.game.world.sides).rewind(letter)

    def read(self, text: str) -> Written:
        """Raises PbmError unless it is one letter, and his own: a verdict tells of its side."""
        found = find_letter(text)
        if found.is_json or found.envelope.side != self.side:
            raise PbmError(f"this page takes only letters from {self.side}, as the pad writes them")
        return found

    def check(self, text: str, *, takes_requests: bool = False) -> Verdict:
        """`takes_requests` is for a page whose notes and the like go on to the mail office."""
        try:
            referee = self.office.referee
            found = as_written_for(referee.game, referee.log, self.read(text))
        except PbmError as error:
            return Verdict("returned", [Remark("fault", 0, str(error))])
        found = found.for_the_referee() if takes_requests else found
        return self.office.referee.check(text.encode(errors="replace"), "your letter", found=found)

    def take(self, text: str) -> Verdict:
        if (verdict := self.check(text)).outcome != "good":
            return verdict
        return self.office.referee.take_letter(text.encode(errors="replace"), "your letter")

    def draft(self) -> str:
        """What the pad last had for the letter due, in its own form."""
        path = self.office.folder.draft(self.side)
        letter, _, kept = path.read_text("utf-8").partition("\n") if path.is_file() else ("",) * 3
        return kept if letter == str(self.letter_due) else ""

    def keep_draft(self, draft: str) -> None:
        folder, text = self.office.folder, f"{self.letter_due}\n{draft}"
        make_folder(folder.reports, private=True)
        with saving(folder.draft(self.side), private=True, writer=str(get_ident())) as file:
            file.write(text.encode(errors="replace"))
