"""The referee of a restored game that may lack entries: he signs only what he has signed before."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from pbm.dice.draws import read_draw
from pbm.engine.position import Position
from pbm.errors import PbmError
from pbm.files.atomic import set_aside
from pbm.letters.written import Written
from pbm.log import changes
from pbm.log.entries import Entry, LoggedRoll, PageTaken
from pbm.log.receipts import Receipt, Signer, squeezed
from pbm.log.store import Log
from pbm.referee import page_checks, postmarks
from pbm.referee.folder import Folder
from pbm.referee.hold import Hold, is_of
from pbm.referee.outbox import Outbox, append_and_announce
from pbm.referee.postmarks import Arrival
from pbm.referee.referee import Clock, Referee, stated
from pbm.referee.verdict import Verdict


class Retaker(Referee):
    """Each entry is made at the time on its receipt, and kept only if it has the same hash."""

    def __init__(self, folder: Folder, log: Log, clock: Clock) -> None:
        super().__init__(log, folder.signer, lambda: self._then() or clock())
        self._folder, self._hold = folder, Hold.on(folder).knowing(log)

    def _then(self) -> datetime | None:
        receipt = self._hold.receipt_of(self.status.entry + 1)
        return receipt.time("signed") if receipt else None

    def _awaited(self) -> Receipt | None:
        receipt = self._hold.receipt_of(self.status.entry + 1)
        if self._hold.stops_play and not receipt:
            raise PbmError(f"{self.status.game} is held: {self._hold.error(self.status.entry)}")
        return receipt

    def turn_of(self, letter: int) -> int:
        """Sealed letters may have come in any order."""
        signed = sorted(self._hold.receipts, key=lambda receipt: receipt.entry)
        letters = [receipt.letter for receipt in signed if receipt.letter]
        return sorted(letters)[letters.index(letter)] if letter in letters else letter

    def take_letter(
        self,
        data: bytes,
        name: str,
        postmark: datetime | None = None,
        *,
        arrival: Arrival | None = None,
        found: Written | None = None,
    ) -> Verdict:
        receipt = self._awaited()
        if receipt and receipt.letter and receipt.time("accepted") != receipt.time("signed"):
            postmark = receipt.time("postmark")  # it was declared
        return super().take_letter(data, name, postmark, arrival=arrival, found=found)

    def _store(self, entry: Entry, position: Position, signer: Signer) -> None:
        if (receipt := self._awaited()) is None:
            super()._store(entry, position, signer)
            return
        outbox = Outbox(self.log.db)
        with self.log.db.atomic():
            owed, entry = outbox.waiting(), self._as_signed(entry, receipt, signer)
            status = append_and_announce(self.log, entry, position, signer)
            if status.head != receipt.head:
                raise PbmError(
                    f"{status.game} is held, and this does not give the entry that was signed: "
                    f"{self._hold.error(self.status.entry)}"
                )
            for parcel in outbox.waiting()[len(owed) :]:  # the players have had its reports
                outbox.close(parcel, "dropped")
        self.status, self.position, self._last = status, position, entry
        self._hold = self._hold.knowing(self.log)
        self._hold.keep(self._folder, self.log)

    def _as_signed(self, entry: Entry, receipt: Receipt, signer: Signer) -> Entry:
        """It may have been made by mail, with a sooner round, or before pages were dated."""
        entry = replace(entry, number=receipt.entry)
        if isinstance(entry.dice_day, int):
            return replace(entry, dice_day=read_draw(receipt.next_dice))
        if isinstance(entry.cause, PageTaken):
            undated = replace(entry, cause=replace(entry.cause, dating=None, evidence=None))
            if self.log.rows_for(undated, signer)["entries"][0]["hash"] == receipt.head:
                return undated
        return entry

    def take_page(
        self, data: bytes, name: str, overrule: str | None = None, evidence: str | None = None
    ) -> list[LoggedRoll]:
        receipt = self._awaited()
        if receipt and overrule is None and evidence is None:
            # Its receipt vouches for a page that was taken before pages had to be dated.
            day, time = self._draw_due(), self.clock()
            sheet, taken, _ = page_checks.examine(self.log, day, data, name, None, time)
            return self._roll(sheet, taken, time)
        return super().take_page(data, name, overrule, evidence)


def resume(path: Path, receipts: Sequence[Receipt] = ()) -> None:
    """On the referee's word that no player has a later receipt than these.

    Raises PbmError, having noted the receipts, if the game still lacks entries.
    """
    folder = Folder(path)
    with folder.writing() as db:
        log = Log(db)
        own = [receipt for receipt in receipts if receipt.game == squeezed(log.status().game)]
        if receipts and not (own and all(is_of(log, receipt) for receipt in own)):
            raise PbmError(
                f"a receipt is not one of {log.status().game} as this log has it: it is another "
                "game's, or was altered, or is signed with a later key; nothing was changed"
            )
        hold = replace(Hold.on(folder), is_sure=True).knowing(log, own)
        hold.keep(folder, log)
        if hold.stops_play:
            raise PbmError(f"{log.status().game} is held: {hold.error(log.status().entry)}")


def abandon(path: Path, reason: str, clock: Clock = postmarks.now) -> None:
    """Go on without the lost entries. A new key signs from here, so none signs two pasts."""
    folder = Folder(path)
    with folder.writing() as db:
        log, last = Log(db), changes.mark_of(db).entry
        if not Hold.on(folder).knowing(log).stops_play:
            raise PbmError(f"{log.status().game} lacks no entry, so there is nothing to abandon")
        lost = f"the entries after {last} are lost, and their receipts no longer hold"
        why = f"{lost}: {stated(reason)}"
        set_aside(folder.signing_key, "old")
        Referee(log, folder.signer, clock).hand_over(why, clock())
        Hold().keep(folder, log)
