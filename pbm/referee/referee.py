"""Takes letters and pages into one game's log."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from pbm.dice.binding import dice_day
from pbm.dice.calendar import next_trading_day
from pbm.dice.pages import read_page
from pbm.dice.stocks import rolls_of
from pbm.engine import loop
from pbm.engine.due import Due, letters_due
from pbm.engine.game import Game
from pbm.engine.judge import judge
from pbm.engine.letter import Letter, Remark
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.files.text import decode
from pbm.letters import json_form
from pbm.letters.reader import Reading, read_letter
from pbm.log.entries import REFEREE, Entry, Founding, LetterTaken, LoggedRoll, PageTaken
from pbm.log.store import Log
from pbm.referee import addressing, filing, pages, postmarks
from pbm.referee.verdict import Verdict
from pbm.worlds.catalogue import game_for

Clock = Callable[[], datetime]


def found(
    log: Log, founding: Founding, players: Mapping[str, str], clock: Clock = postmarks.now
) -> None:
    """Write a game's first entry into an empty log."""
    game, time = game_for(founding.world), clock()
    play, day = loop.begin(game), dice_day(None, time, time, None)
    secrets = {REFEREE: {"players": dict(players)}}
    entry = Entry(0, time, game.revision(), day, founding, play.events, secrets=secrets)
    log.append(entry, play.position)


class Referee:
    """Opening a game applies its stored events, and runs no rule."""

    def __init__(
        self, log: Log, clock: Clock = postmarks.now, watch: loop.Watcher | None = None
    ) -> None:
        self.log, self.clock, self._watch = log, clock, watch
        self.game: Game[Any] = game_for(log.founding.world)
        self.status = log.status()
        self.position = log.position(self.status.entry)
        self._revision = log.entry(self.status.entry).revision

    def check(self, data: bytes, name: str, postmark: datetime | None = None) -> Verdict:
        """The verdict that `take_letter` would give. It changes nothing."""
        return self._consider(data, name, postmark)[0]

    def take_letter(self, data: bytes, name: str, postmark: datetime | None = None) -> Verdict:
        """Take a letter whole, or return it whole (23.32). `name` is for messages."""
        verdict, outcome = self._consider(data, name, postmark)
        if outcome is None:
            return verdict
        self._append(*outcome)
        awaited = verdict.dice_day if self.status.page_due else None
        return replace(verdict, outcome="accepted", dice_day=awaited)

    def take_page(self, data: bytes, name: str) -> list[LoggedRoll]:
        """Roll with the page that is due. Raises PbmError if this is not that page."""
        if self.status.page_due is None:
            raise PbmError(f"no page is due: {self.status.waiting_for}")
        day, time = date.fromisoformat(self.status.page_due), self.clock()
        page = read_page(data, name)
        pages.check_page(page, name, day, time)
        taken = PageTaken(day, page.invented, data)
        if used := self.log.day_of_page(taken.sha256):
            raise PbmError(f"{name} is the page that was used for {used}; get the one for {day}")
        stocks = rolls_of(page, self.log.founding.method)
        if not stocks:
            raise PbmError(
                f"{name} has no stock with 100 to 999 hundreds of shares sold (23.23); "
                "check that it is the whole listing, and that its volumes are in shares"
            )
        first = self.status.rolls + 1
        play, rolls = pages.roll_on(self.game, self.position, day, stocks, first, self._watch)
        number, revision = self.status.entry + 1, self.game.revision()
        entry = Entry(number, time, revision, next_trading_day(day), taken, play.events, rolls)
        self._append(entry, play.position)
        return rolls

    def _append(self, entry: Entry, position: Position) -> None:
        if entry.revision < self._revision:
            raise PbmError(
                f"this game has been played under revision {self._revision} of its rules, and "
                f"this pbm has only revision {entry.revision}; upgrade pbm"
            )
        self.status, self.position = self.log.append(entry, position), position

    def _consider(
        self, data: bytes, name: str, postmark: datetime | None
    ) -> tuple[Verdict, tuple[Entry, Position] | None]:
        time = self.clock()
        times = postmarks.times_of(postmark, time)
        text, reading = self._read(data, name)
        letter = reading.letter
        verdict = Verdict("returned", reading.faults, letter, text)
        if letter is None:
            return verdict, None
        wanted = self._due_for(letter)
        if wanted is None:
            return self._out_of_turn(verdict, letter), None

        last_page = date.fromisoformat(self.status.last_page) if self.status.last_page else None
        day, doubts = postmarks.bind(letter, times, last_page, time)
        judgment = judge(self.game, self.position, wanted, letter)
        remarks = _in_order([*reading.faults, *doubts, *judgment.remarks])
        verdict = replace(verdict, remarks=remarks, kind=wanted.kind)
        if verdict.faults or day is None:
            return verdict, None

        play, sealed = judgment.play, judgment.sealed
        if self._watch and not sealed:
            self._watch(play, self.game.next_step(self.position))
        loop.run(self.game, play, (), self._watch)
        taken = LetterTaken(
            *(letter.number, letter.side, wanted.kind),
            *(times.postmark, times.accepted, times.declared),
            named_day=postmarks.named_day(letter),
            orders=filing.public_part(letter, sealed=sealed),
        )
        secrets = {letter.side: filing.secret_part(letter, sealed=sealed)}
        number, revision = self.status.entry + 1, self.game.revision()
        entry = Entry(number, time, revision, day, taken, play.events, [], secrets, data)
        # A check must not say whether a roll would follow: that can hang on the enemy's secrets.
        return replace(verdict, outcome="good", dice_day=day), (entry, play.position)

    def _read(self, data: bytes, name: str) -> tuple[str, Reading]:
        text = ""
        try:
            text = decode(data, name)
            if json_form.is_json(text):
                text = json_form.as_text(text, self.game)
            return text, read_letter(text, self.game, self.position)
        except PbmError as error:
            return text, Reading(None, [Remark("fault", 0, str(error))])

    def _due_for(self, letter: Letter) -> Due | None:
        if addressing.is_for(letter, self.status.game):
            for due in letters_due(self.position):
                if (due.side, due.letter) == (letter.side, letter.number):
                    return due
        return None

    def _out_of_turn(self, verdict: Verdict, letter: Letter) -> Verdict:
        if not addressing.is_for(letter, self.status.game):
            fault = addressing.wrong_game(letter, self.status.game)
        elif (number := self.log.entry_of_letter(letter.number)) is None:
            fault = addressing.not_due(letter, self.status)
            if letter.number > self.position.tracks.get("asked", 0) and not self.status.finished:
                verdict = replace(verdict, outcome="early")
        elif self._is_repeat(verdict.text, number):
            return Verdict("seen", [], letter, verdict.text)
        else:
            fault = addressing.already_final(letter, self.status)
        return replace(verdict, remarks=_in_order([fault, *verdict.remarks]))

    def _is_repeat(self, text: str, number: int) -> bool:
        # Read against the position of its day, when it named only units that there were.
        reading = read_letter(text, self.game, self.log.position(number - 1))
        accepted = filing.letter_in(self.log.entry(number), self.game, self.status.game)
        return bool(
            reading.letter and not reading.faults and filing.is_same(reading.letter, accepted)
        )


def _in_order(remarks: list[Remark]) -> list[Remark]:
    """By line, with what concerns the whole letter last."""
    return sorted(dict.fromkeys(remarks), key=lambda remark: (not remark.line, remark.line))
