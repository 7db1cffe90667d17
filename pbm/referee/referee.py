"""Takes letters and pages into one game's log."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from secrets import token_hex
from typing import Any

from pbm.dice.draws import Draw, as_json
from pbm.dice.sources import DiceSupply
from pbm.engine import loop
from pbm.engine.dealer import Seal
from pbm.engine.due import Due, letters_due
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.judge import judge
from pbm.engine.letter import Letter, Remark
from pbm.engine.open_game import OpenGame, deferred_to
from pbm.engine.position import Position
from pbm.errors import PbmError, WrongCallError
from pbm.files.text import decode
from pbm.letters.reader import read_letter
from pbm.letters.written import Written, find_letter
from pbm.log.entries import (
    REFEREE,
    Act,
    ActKind,
    Entry,
    Founding,
    LetterTaken,
    LoggedRoll,
    Overruling,
    PageTaken,
)
from pbm.log.receipts import Signer
from pbm.log.store import Log
from pbm.referee import acts, open_letters, page_checks, pages, players, postmarks, stored_letters
from pbm.referee.outbox import append_and_announce
from pbm.referee.page_checks import DoubtfulPageError
from pbm.referee.postmarks import Arrival
from pbm.referee.verdict import (
    Verdict,
    already_final,
    in_order,
    is_for,
    needs_replace,
    not_due,
    wrong_game,
)
from pbm.worlds.installed import game_for

Clock = Callable[[], datetime]
Outcome = tuple[Entry, Position]
"""What would be stored."""

_LONGEST_REASON = 1000


def found(
    log: Log,
    founding: Founding,
    addresses: Mapping[str, str],
    signer: Signer,
    clock: Clock = postmarks.now,
    secret: str | None = None,
    art: Mapping[str, bytes] | None = None,
) -> None:
    """Write a game's first entry into an empty log. Only a simulation chooses its `secret`."""
    game, time = game_for(founding.world), clock()
    for who in addresses.values():
        players.check_can_play(founding.world, who)
    seal = Seal.of(secret or token_hex(32)) if game.has_secret_draws else None
    first = loop.conclude(game, Position(), loop.begin(game, seal))
    day = founding.source.bind(None, time, time, None)
    keys = {side: players.new_key() for side in founding.world.sides}
    secrets = {REFEREE: {**players.registering(addresses), "keys": keys}}
    cause = replace(founding, signer=signer.public, commitment=seal.commitment if seal else None)
    entry = Entry(
        0, time, game.revision(), day, cause, first.events, secrets=secrets, files=art or {}
    )
    append_and_announce(log, entry, first.position, signer)


def stated(reason: str) -> str:
    """A reason that is fit to show to the players, on one line."""
    words = " ".join(reason.split())
    if not words.isprintable() or not 0 < len(words) <= _LONGEST_REASON:
        raise WrongCallError(f"give the players a reason, of at most {_LONGEST_REASON} characters")
    return words


class Referee:
    """Opening a game applies its stored events, and runs no rule.

    `signer` gives the game's signing key, and is called only when there is an entry to sign.
    """

    def __init__(
        self,
        log: Log,
        signer: Callable[[], Signer],
        clock: Clock = postmarks.now,
        watch: loop.Watcher | None = None,
    ) -> None:
        self.log, self.clock, self._signer, self._watch = log, clock, signer, watch
        self.game: Game[Any] = game_for(log.founding.world)
        self.status = log.status()
        self.position = log.position(self.status.entry)
        self.source, self._last = log.founding.source, log.entry(self.status.entry)

    def check(
        self,
        data: bytes,
        name: str,
        postmark: datetime | None = None,
        *,
        arrival: Arrival | None = None,
        found: Written | None = None,
    ) -> Verdict:
        """The verdict that `take_letter` would give. It changes nothing."""
        return self._consider(data, name, postmark, arrival, found)[0]

    def take_letter(
        self,
        data: bytes,
        name: str,
        postmark: datetime | None = None,
        *,
        arrival: Arrival | None = None,
        found: Written | None = None,
    ) -> Verdict:
        """Take a letter whole, or return it whole (23.32). One that says `check` is only judged.

        `name` is for messages. `found` is the letter in `data`, if that has been read already.
        """
        verdict, outcome = self._consider(data, name, postmark, arrival, found)
        if outcome is None:
            return verdict
        self._append(*outcome)
        awaited = verdict.dice_day if self.status.page_due else None
        receipt = self.log.receipt(self.status.entry).text()
        return replace(verdict, outcome="accepted", dice_day=awaited, receipt=receipt)

    def turn_of(self, letter: int) -> int:
        """For sorting letters that are at hand together."""
        return letter

    def check_page(self, data: bytes, name: str, evidence: str | None = None) -> None:
        """Raises PbmError if `take_page` would. It changes nothing."""
        draw = self._draw_due()
        *_, doubts = page_checks.examine(self.log, draw, data, name, evidence, self.clock())
        if doubts:
            raise DoubtfulPageError(name, draw, doubts)

    def take_page(
        self, data: bytes, name: str, overrule: str | None = None, evidence: str | None = None
    ) -> list[LoggedRoll]:
        """Roll with the page that is due. Raises PbmError if this is not shown to be that page.

        `overrule` is the referee's reason for taking it in spite of doubts. `evidence` is the
        dated histories that fetching saved beside it.
        """
        day, time = self._draw_due(), self.clock()
        sheet, taken, doubts = page_checks.examine(self.log, day, data, name, evidence, time)
        if doubts:
            if overrule is None:
                raise DoubtfulPageError(name, day, doubts)
            taken = replace(taken, overruled=Overruling(doubts, stated(overrule)))
        return self._roll(sheet, taken, time)

    def _roll(self, sheet: DiceSupply, taken: PageTaken, time: datetime) -> list[LoggedRoll]:
        day, first = taken.day, self.status.rolls + 1
        play, rolls = pages.roll_on(
            self.game, self.position, day, sheet.rolls(), first, self._watch
        )
        revision, next_day = self.game.revision(), pages.day_after(self.source, day, play.events)
        kept = loop.conclude(self.game, self.position, play)
        self._append(Entry(0, time, revision, next_day, taken, kept.events, rolls), kept.position)
        return rolls

    def _draw_due(self) -> Draw:
        if (draw := self.status.draw_due) is None:
            raise PbmError(f"no page is due: {self.status.waiting_for}")
        return draw

    def record(
        self,
        kind: ActKind,
        reason: str,
        details: dict[str, Json],
        secrets: dict[str, Json] | None = None,
        raw: bytes | None = None,
    ) -> Entry:
        """An act that a player's request or the agreed terms call for, done now."""
        now = self.clock()
        return self.take_act(Act(kind, reason, now, False, [], details), now, secrets, raw)

    def take_act(
        self,
        act: Act,
        time: datetime,
        secrets: dict[str, Json] | None = None,
        raw: bytes | None = None,
    ) -> Entry:
        """`secrets` holds, by owner, what not everyone may know, such as an address."""
        self._append(*self._entry_for(act, time, secrets or {}, raw))
        return self._last

    def _entry_for(
        self, act: Act, time: datetime, secrets: dict[str, Json], raw: bytes | None
    ) -> Outcome:
        play = acts.carry_out(self.game, self.log, self.position, act, secrets)
        kept, day = loop.conclude(self.game, self.position, play), self._last.dice_day
        if acts.binds_dice(act, self.status):
            day = acts.dice_day(self.source, act, day, self.status.last_draw)
        entry = Entry(0, time, self.game.revision(), day, act, kept.events, [], secrets, raw)
        return entry, kept.position

    def _append(self, entry: Entry, position: Position) -> None:
        """The entry gets its number here, since the news of a new signing key may come first."""
        if self.log.withheld():
            raise PbmError(
                "this copy came from an archive without all of the game's secrets, so it can check "
                "letters but not take them; a referee needs `pbm export --private`"
            )
        if entry.revision < self._last.revision:
            raise PbmError(
                f"this game has been played under revision {self._last.revision} of its rules, "
                f"and this pbm has only revision {entry.revision}; upgrade pbm"
            )
        signer = self._signer()
        if signer.public != self.status.signer:
            reason = "the referee does not hold the key that signed the entries before this one"
            self.hand_over(reason, entry.time)
        self._store(entry, position, signer)

    def hand_over(self, reason: str, time: datetime) -> None:
        """Tell the players that the referee's present key signs from here on."""
        signer, revision = self._signer(), max(self.game.revision(), self._last.revision)
        act = Act("signer", reason, time, False, [], {"signer": signer.public})
        self._store(Entry(0, time, revision, self._last.dice_day, act, []), self.position, signer)

    def _store(self, entry: Entry, position: Position, signer: Signer) -> None:
        entry = replace(entry, number=self.status.entry + 1)
        self.status = append_and_announce(self.log, entry, position, signer)
        self.position, self._last = position, entry

    def _consider(
        self,
        data: bytes,
        name: str,
        postmark: datetime | None,
        arrival: Arrival | None,
        found: Written | None,
    ) -> tuple[Verdict, Outcome | None]:
        time = postmarks.accepted_at(arrival, self.clock())
        times, text = postmarks.times_of(postmark, time, arrival), found.text if found else ""
        try:
            found = found or find_letter(text := decode(data, name))
            found = open_letters.as_written_for(self.game, self.log, found)
            reading = read_letter(found, self.game, self.position)
        except PbmError as error:
            return Verdict("returned", [Remark("fault", 0, str(error))], text=text), None
        verdict = Verdict("returned", in_order(reading.faults), reading.letter, reading.text)
        verdict = verdict if found.is_json else replace(verdict, span=found.span)
        if (letter := reading.letter) is None:
            return verdict, None
        if not is_for(letter, self.status.game):
            return _with(verdict, wrong_game(letter, self.status.game)), None
        if isinstance(self.game, OpenGame):
            if refusal := open_letters.refusal(self.log, self.game, verdict, letter):
                return refusal, None
            unasked = self.game.due_for(self.position, letter.side)
            verdict, outcome = self._judge(verdict, letter, unasked, time, times, arrival, data)
            outcome = outcome and (replace(outcome[0], files=found.files), outcome[1])
        elif letter.number is None:
            verdict, outcome = self._file_standing(verdict, letter, time, data)
        elif wanted := self._due_for(letter):
            verdict, outcome = self._judge(verdict, letter, wanted, time, times, arrival, data)
        elif self._is_repeat(found, letter.number):
            return Verdict("seen", [], letter, verdict.text), None
        elif "replace" in found.requests.asks and (wanted := self._sealed(letter)):
            verdict, outcome = self._judge(verdict, letter, wanted, time, times, arrival, data)
        else:
            return self._out_of_turn(verdict, letter, letter.number), None
        return verdict, None if "check" in found.requests.asks else outcome

    def _file_standing(
        self, verdict: Verdict, letter: Letter, time: datetime, raw: bytes
    ) -> tuple[Verdict, Outcome | None]:
        try:
            play = acts.file_standing(self.game, self.position, letter.side, letter.standing)
            remarks = [fault.remark for fault in play.faults]
        except PbmError as error:
            remarks = [Remark("fault", 0, str(error))]
        if (verdict := replace(_with(verdict, *remarks), kind="standing")).faults:
            return verdict, None
        act = Act("standing", "he has sent them", time, False, [], {"side": letter.side})
        secrets = {letter.side: {"standing": [order.to_json() for order in letter.standing]}}
        return replace(verdict, outcome="good"), self._entry_for(act, time, secrets, raw)

    def _judge(
        self,
        verdict: Verdict,
        letter: Letter,
        wanted: Due,
        time: datetime,
        times: postmarks.Times,
        arrival: Arrival | None,
        data: bytes,
    ) -> tuple[Verdict, Outcome | None]:
        standing, is_open = None, self.game.world.is_open
        if wanted not in letters_due(self.position) and not is_open:
            standing = stored_letters.standing_without(
                self.game, self.log, wanted, self._last.number + 1
            )
        day, doubts = postmarks.bind(self.source, letter, times, self.status.last_draw, time)
        later = as_json(day) if day and self.status.page_due else None
        judgment = judge(
            self.game, self.position, wanted, letter, replacing=standing, deferred_to=later
        )
        remarks = in_order([*verdict.remarks, *doubts, *judgment.remarks])
        verdict = replace(verdict, remarks=remarks, kind=wanted.kind)
        if verdict.faults or day is None:
            return verdict, None

        play = judgment.play
        if self._watch and not judgment.sealed:
            self._watch(play, self.game.next_step(self.position))
        loop.run(self.game, play, (), self._watch)
        taken = LetterTaken(
            *(wanted.letter, letter.side, wanted.kind),
            *(times.postmark, times.accepted, times.declared),
            named_day=postmarks.named_day(letter),
            orders=stored_letters.public_part(letter, sealed=judgment.secret),
        )
        secrets = {letter.side: stored_letters.secret_part(letter, sealed=judgment.secret)}
        secrets[REFEREE] = {"mail": dict(arrival.about)} if arrival else {}
        raw = arrival.raw if arrival else data
        kept = loop.conclude(self.game, self.position, play)
        bound = self._last.dice_day if later else day
        entry = Entry(0, time, self.game.revision(), bound, taken, kept.events, [], secrets, raw)
        # A check must not say whether a roll would follow: that can hang on the enemy's secrets.
        awaited = None if self.log.founding.dice == "practice" else day
        if is_open and not (deferred_to(kept.events) if later else loop.needs_roll(kept.position)):
            awaited = None
        return replace(verdict, outcome="good", dice_day=awaited), (entry, kept.position)

    def _due_for(self, letter: Letter) -> Due | None:
        own = (due for due in letters_due(self.position) if due.side == letter.side)
        return next((due for due in own if due.letter == letter.number), None)

    def _sealed(self, letter: Letter) -> Due | None:
        return stored_letters.still_sealed(self.log, self.position, letter.side, letter.number or 0)

    def _out_of_turn(self, verdict: Verdict, letter: Letter, number: int) -> Verdict:
        if self.log.entry_of_letter(number) is None:
            is_early = number > self.position.tracks.get("asked", 0) and not self.status.finished
            verdict = replace(verdict, outcome="early") if is_early else verdict
            verdict = replace(verdict, is_too_late=self.status.finished)
            return _with(verdict, not_due(letter, self.status))
        if self._sealed(letter):
            return _with(verdict, needs_replace(letter))
        verdict = replace(verdict, is_too_late=True)
        return _with(verdict, already_final(letter, self.status))

    def _is_repeat(self, found: Written, number: int) -> bool:
        if (entry := self.log.entry_of_letter(number, latest=True)) is None:
            return False
        # Read against the position of its day, when it named only units that there were.
        reading = read_letter(found, self.game, self.log.position(entry - 1))
        accepted = stored_letters.letter_in(self.log.entry(entry), self.game, self.status.game)
        return bool(
            accepted
            and reading.letter
            and not reading.faults
            and stored_letters.is_same(reading.letter, accepted)
        )


def _with(verdict: Verdict, *remarks: Remark) -> Verdict:
    return replace(verdict, remarks=in_order([*remarks, *verdict.remarks]))
