"""The referee of one friend's copy: his own letters go by the clock, the other's by receipt."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime, timedelta

from pbm.dice.draws import Draw, read_draw
from pbm.engine import loop
from pbm.engine.due import Due, letters_due
from pbm.engine.events import Json
from pbm.engine.letter import Letter, Remark
from pbm.errors import PbmError, WrongCallError
from pbm.files.atomic import save_text
from pbm.letters.line_breaks import folded
from pbm.log.entries import Act, ActKind, Entry
from pbm.log.receipts import Receipt
from pbm.log.store import Log
from pbm.referee import postmarks
from pbm.referee.folder import Folder
from pbm.referee.friends import parcels
from pbm.referee.friends.notes import KEY, Note
from pbm.referee.friends.parcels import about_dice, about_order, about_receipt
from pbm.referee.players import check_side
from pbm.referee.postmarks import Arrival, Times
from pbm.referee.referee import Clock, Outcome, Referee
from pbm.referee.verdict import Outcome as Said
from pbm.referee.verdict import Verdict, in_order

MOVED = "moved dice"
"""The `kind` of the verdict on a file that moves the dice, and holds no letter."""


def keep_for(folder: Folder, side: str) -> None:
    """Make the game a player's own copy."""
    with folder.writing() as db:
        check_side(world := Log(db).founding.world, side)
        if world.is_open:
            raise WrongCallError("an open game needs a referee, who keeps its seals and decks")
        theirs = "SELECT 1 FROM secrets WHERE owner = ? AND json_extract(content, ?) != ''"
        if db.execute(theirs, [side, f"$.{KEY}.receipt"]).fetchone():
            raise WrongCallError(f"this copy has taken {side}'s letters as your friend's")
        save_text(folder.own_side, f"{side}\n")


class OwnCopy(Referee):
    def __init__(self, folder: Folder, log: Log, clock: Clock) -> None:
        super().__init__(log, folder.signer, clock)
        self.side = folder.own_side.read_text("utf-8", errors="replace").strip()

    def _judge(
        self,
        verdict: Verdict,
        letter: Letter,
        wanted: Due,
        time: datetime,
        times: Times,
        arrival: Arrival | None,
        data: bytes,
    ) -> tuple[Verdict, Outcome | None]:
        side, receipt, alerts = letter.side, None, list[Remark]()
        arrived = arrival.time if arrival else time
        before, is_together = self._letter_before(wanted)
        try:
            if wanted not in letters_due(self.position):
                raise PbmError("between friends a letter cannot be replaced: his may be on its way")
            note = Note(side, text="\n".join(folded(letter.lines())))
            if side != self.side:
                receipt = self._receipt_in(data, side, wanted.letter)
                with _reading_receipt():
                    times = self._times_on(receipt, letter, time)
                    alerts += about_receipt(self.log, side, receipt, arrived)
                    if before and not is_together:
                        alerts += about_order(side, receipt, before)
                note = Note(side, receipt=receipt.text(), arrived=arrived.isoformat())
        except PbmError as error:
            return _returned(verdict, str(error)), None
        if before and is_together and (later := self._put_off(letter, times, before.dice_day)):
            times, note = later, replace(note, is_put_off=True)
        verdict, outcome = super()._judge(verdict, letter, wanted, time, times, arrival, data)
        if outcome is None:
            return verdict, None
        entry, position = outcome
        if receipt and loop.needs_roll(position):
            alerts += about_dice(side, entry.dice_day, arrived, "wrote")
        secrets = {**entry.secrets, side: {**entry.secrets[side], **note.stored()}}
        verdict = replace(verdict, remarks=in_order([*alerts, *verdict.remarks]))
        return verdict, (replace(entry, secrets=secrets), position)

    def _file_standing(
        self, verdict: Verdict, letter: Letter, time: datetime, raw: bytes
    ) -> tuple[Verdict, Outcome | None]:
        """They could cross a letter in the post, and so be in force in one copy alone."""
        return _returned(verdict, "between friends, put standing orders in your next letter"), None

    def _receipt_in(self, data: bytes, side: str, number: int) -> Receipt:
        subject = f"letter {number} from {side}"
        if receipt := parcels.unpack(data, "it").receipt_of(self.status.game, subject):
            return receipt
        raise PbmError(
            f"it lacks the whole receipt from {side}'s copy, which fixes its dice; "
            f"ask him for for-friend/letter-{number:03}.txt"
        )

    def _times_on(self, receipt: Receipt, letter: Letter, now: datetime) -> Times:
        accepted = postmarks.times_of(receipt.time("accepted"), now).accepted
        times = Times(min(receipt.time("postmark"), accepted), accepted, declared=True)
        day = self._dice_for(letter, times)
        if day and day != read_draw(receipt.next_dice):
            raise PbmError(
                f"its receipt binds the dice of {receipt.next_dice}, and its times give {day} "
                "here; the two copies differ, so compare their `pbm status`"
            )
        return times

    def _dice_for(self, letter: Letter, times: Times) -> Draw | None:
        return postmarks.bind(self.source, letter, times, self.status.last_draw, times.accepted)[0]

    def _letter_before(self, wanted: Due) -> tuple[Entry | None, bool]:
        """The last letter, and whether this one was due together with it, as set-ups are."""
        (number,) = self.log.db.execute("SELECT max(entry) FROM letters").fetchone()
        if number is None:
            return None, False
        were_due = letters_due(self.log.position(number - 1))
        return self.log.entry(number), any(due.letter == wanted.letter for due in were_due)

    def _put_off(self, letter: Letter, times: Times, bound: Draw) -> Times | None:
        """Letters that are due together come in either order, so the later dice must count."""
        day = self._dice_for(letter, times)
        if day is None or self.source.begins(day) >= self.source.begins(bound):
            return None
        return Times(times.postmark, self._last_moment_for(bound), declared=True)

    def _last_moment_for(self, draw: Draw) -> datetime:
        """At which a letter or an act binds that draw."""
        wait = self.log.founding.delay if isinstance(draw, int) else timedelta(seconds=1)
        return self.source.begins(draw) - wait

    def _mover(self) -> str:
        """The one side that may move the dice, or two moves could cross in the post."""
        last = self.log.db.execute("SELECT side FROM letters ORDER BY number DESC").fetchone()
        return str(last[0]) if last else self.game.world.sides[0]

    def record(
        self,
        kind: ActKind,
        reason: str,
        details: dict[str, Json],
        secrets: dict[str, Json] | None = None,
        raw: bytes | None = None,
    ) -> Entry:
        if kind != "postponement":
            return super().record(kind, reason, details, secrets, raw)
        # A day that is lost here may have been rolled with in the other copy.
        mover = self._mover()
        friend, who = ("your friend", "you") if mover == self.side else (mover, "he")
        raise PbmError(
            f"the page of {self.status.page_due} can no longer be fetched. Ask {friend} for it, "
            f"with its histories; if neither of you has it, {who} must run `pbm referee postpone`"
        )

    def take_act(
        self,
        act: Act,
        time: datetime,
        secrets: dict[str, Json] | None = None,
        raw: bytes | None = None,
    ) -> Entry:
        if act.kind == "postponement" and self.status.page_due:
            if (mover := self._mover()) != self.side:
                raise PbmError(
                    f"Only {mover}, who wrote the last letter, can move its dice; "
                    "adjudicate the file that he then sends"
                )
            act = replace(act, details={**act.details, **Note(self.side).stored()})
        return super().take_act(act, time, secrets, raw)

    def follow_move(self, parcel: parcels.Parcel) -> Verdict:
        """Move the dice as the other copy has."""
        assert parcel.move
        lost, mover, now = parcel.move[1], self._mover(), self.clock()
        done = "SELECT 1 FROM acts WHERE kind = 'postponement' AND details LIKE ?"
        if self.log.db.execute(done, [f'%"day":"{lost}"%']).fetchone():
            return _told("seen", f"the dice of {lost} were moved before. Nothing has changed")
        if self.log.entry_of_page(lost):
            raise PbmError(
                f"it moves the dice of {lost}, with which this copy has rolled; "
                "the copies have parted, and both must go back with `pbm referee rewind`"
            )
        if self.status.draw_due != lost:
            return _told("early", f"it moves the dice of {lost}, which are not due here yet")
        if mover == self.side:
            raise PbmError(f"only you, who wrote the last letter, can move the dice of {lost}")
        receipt = parcel.receipt_of(self.status.game, "the referee's act, postponement")
        if receipt is None:
            raise PbmError(f"it lacks its receipt; ask {mover} for for-friend/moved-{lost}.txt")
        arrived = min(parcel.arrived or now, now)
        with _reading_receipt():
            day, at = date.fromisoformat(receipt.next_dice), receipt.time("signed")
            if self.source.bind(None, at, at, lost) != day:  # he declared its time
                at = self._last_moment_for(day)
            if self.source.bind(None, at, postmarks.times_of(at, now).accepted, lost) != day:
                raise PbmError(f"the dice of {lost} cannot move to {day}")
            alerts = [*about_receipt(self.log, mover, receipt, arrived)]
        alerts += about_dice(mover, lost, arrived, "gave them up")
        alerts += about_dice(mover, day, arrived, "chose them")
        note = Note(mover, receipt=receipt.text(), arrived=arrived.isoformat())
        reason, details = f"{mover} moved them in his copy", {"day": str(lost), **note.stored()}
        super().take_act(Act("postponement", reason, at, True, [], details), now)
        return _told("accepted", f"the dice move from {lost} to {day}", *alerts)


@contextmanager
def _reading_receipt() -> Iterator[None]:
    """Whoever holds a key can sign anything."""
    try:
        yield
    except (LookupError, OverflowError, TypeError, ValueError):
        raise PbmError("its receipt is not one that pbm wrote; ask for the file again") from None


def _returned(verdict: Verdict, fault: str) -> Verdict:
    return replace(verdict, remarks=in_order([Remark("fault", 0, fault), *verdict.remarks]))


def _told(outcome: Said, news: str, *alerts: Remark) -> Verdict:
    return Verdict(outcome, [Remark("note", 0, news), *alerts], kind=MOVED)
