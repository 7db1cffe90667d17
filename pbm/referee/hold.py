"""Keeps a restored game from signing anything while it may lack entries that were signed before."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Literal

from pbm.errors import PbmError
from pbm.files.atomic import save_text, set_aside
from pbm.log.changes import Mark, holds
from pbm.log.receipts import Receipt, squeezed
from pbm.log.store import Log
from pbm.referee.folder import Folder


@dataclass(frozen=True)
class Hold:
    is_sure: bool = True
    """Nothing was signed beyond what is known here."""
    reached: int = 0
    """An entry that is known to have been made."""
    receipts: list[Receipt] = field(default_factory=list)
    """Those that the log does not bear out."""
    mailbox: Literal["unread", "queued", "read"] = "read"
    """How far `pbm mail` has got with reading it again."""

    @classmethod
    def on(cls, folder: Folder) -> "Hold":
        try:
            values = json.loads(folder.hold.read_bytes())
            return cls(**{**values, "receipts": [Receipt(**r) for r in values["receipts"]]})
        except FileNotFoundError:
            return cls()
        except (LookupError, TypeError, ValueError):
            return cls(is_sure=False, mailbox="unread")

    def knowing(
        self, log: Log, receipts: Iterable[Receipt | None] = (), marks: Iterable[Mark] = ()
    ) -> "Hold":
        """With more evidence of how far the game had got. What is not the game's is passed over."""
        last = log.status().entry
        own = [r for r in receipts if r and is_of(log, r)]
        unmet = [r for r in dict.fromkeys([*self.receipts, *own]) if not _bears_out(log, r)]
        beyond = [mark.entry for mark in marks if mark.entry > last]
        reached = max([self.reached, *beyond, *(receipt.entry for receipt in unmet)])
        return replace(self, reached=reached if reached > last else 0, receipts=unmet)

    def keep(self, folder: Folder, log: Log) -> None:
        """Or lift it, if nothing is left of it."""
        _retire_old_key(folder, log)
        if self == Hold():
            folder.hold.unlink(missing_ok=True)
        else:
            save_text(folder.hold, json.dumps(asdict(self), indent=1))

    @property
    def stops_play(self) -> bool:
        return not self.is_sure or bool(self.reached or self.receipts)

    def receipt_of(self, entry: int) -> Receipt | None:
        return next((receipt for receipt in self.receipts if receipt.entry == entry), None)

    def error(self, last: int) -> PbmError:
        """Why a game whose log ends with entry `last` cannot go on, and what to do."""
        giving_up = "If it cannot be had, `pbm resume --abandon` goes on without it"
        if other := [receipt.entry for receipt in self.receipts if receipt.entry <= last]:
            return PbmError(
                f"a receipt for entry {min(other)} is of another history than this log's; restore "
                f"the log that it came from. {giving_up}"
            )
        if not self.reached:
            return PbmError(
                f"its log ends at entry {last}, and it may have gone further; ask the players "
                "for their latest reports, and give them to `pbm resume --receipt`"
            )
        lacking = f"its log ends at entry {last}, and it had reached entry {self.reached}"
        if receipt := self.receipt_of(last + 1):
            return PbmError(
                f"{lacking}; the next was {receipt.subject}, and must be given again exactly as it "
                f"was: a letter or page to `pbm adjudicate`, an act to `pbm referee`. {giving_up}"
            )
        return PbmError(
            f"{lacking}; entry {last + 1} can come only from the game's journal or its copy in the "
            f"mailbox, or with its receipt (`pbm resume --receipt`). {giving_up}"
        )


def is_of(log: Log, receipt: Receipt) -> bool:
    """Whether it is signed with the key that this log has at that point."""
    status = log.status()
    if receipt.game != squeezed(status.game) or not receipt.is_genuine:
        return False
    return receipt.signer == log.receipt(min(receipt.entry, status.entry)).signer


def _bears_out(log: Log, receipt: Receipt) -> bool:
    return holds(log.db, receipt.entry, receipt.head)


def _retire_old_key(folder: Folder, log: Log) -> None:
    """A backup's key may have been replaced since, because it had leaked."""
    if folder.signing_key.exists() and (public := folder.signer().public) != log.status().signer:
        handovers = log.db.execute("SELECT entry FROM acts WHERE kind = 'signer'").fetchall()
        if any(log.receipt(entry - 1).signer == public for (entry,) in handovers):
            set_aside(folder.signing_key, "old")
