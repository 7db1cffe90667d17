"""Holds a log against what did not come from its referee: receipts, and other copies of pages."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from pbm.errors import PbmError
from pbm.log.entries import Entry, Founding, PageTaken
from pbm.log.receipts import Receipt, squeezed
from pbm.referee import pages
from pbm.referee.audit.findings import Audit, Evidence, Problem, ReceiptProof


def check_receipts(
    audit: Audit,
    evidence: Evidence,
    logged: Mapping[int, Receipt],
    proofs: Mapping[int, ReceiptProof],
) -> None:
    """`proofs` say what each entry's receipt would prove, once it has a time of arrival."""
    own = (receipt for receipt in evidence.unsorted if receipt.game == squeezed(str(audit.game)))
    for receipt in sorted(dict.fromkeys([*evidence.receipts, *own]), key=lambda one: one.entry):
        if fault := _contradiction(audit, receipt, logged):
            audit.problems.append(Problem(receipt.entry, "receipt", "", fault))
            continue
        audit.anchored_to = receipt.entry
        if proof := proofs.get(receipt.entry):
            audit.receipts.append(replace(proof, arrived=evidence.arrivals.get(receipt)))


def _contradiction(audit: Audit, receipt: Receipt, logged: Mapping[int, Receipt]) -> str | None:
    if not receipt.is_genuine:
        return "the receipt itself has been altered, so it shows nothing about the log"
    if receipt.game != squeezed(str(audit.game)):
        return f"the receipt is for game {receipt.game}, and this is {audit.game}"
    if receipt.signer not in {own.signer for own in logged.values()}:
        return "the key that signed the receipt is not in this log: it was rebuilt with a new key"
    if (own := logged.get(receipt.entry)) is None:
        return "the referee signed this entry, and the log lacks it: it was shortened"
    if squeezed(own.statement) != squeezed(receipt.statement):
        return "the referee signed another history: the log was rewritten at or before this entry"
    return None


def compare(
    founding: Founding, entry: Entry, folder: Path, *, ran_out: bool
) -> tuple[bool, str | None]:
    """Whether the auditor's copy gives the rolls that were used; and if it gives others, how.

    A page that `ran_out` must end where his does, or it was cut to reach the next day's dice.
    """
    assert isinstance(entry.cause, PageTaken)
    day = entry.cause.day
    if not (files := pages.page_files(folder).get(day)):
        return False, None
    try:
        copy = founding.source.read(pages.the_page(files), str(files[0]), day)
    except PbmError as error:
        return False, f"your copy cannot be compared: {error}"
    if copy.invented and not entry.cause.invented:
        return False, f"{files[0]} says that it is invented, and the stored page does not"
    theirs = list(copy.rolls())
    for roll, stock in zip_longest(entry.rolls, theirs[: len(entry.rolls)]):
        # Vendors spell some symbols their own way, and some drop the odd shares.
        if stock is None or stock.hundreds != founding.method.hundreds(roll.volume):
            yours = f"{stock.symbol}, {stock.volume} shares, die {stock.die}" if stock else "none"
            return False, (
                f"roll {roll.number} is {roll.symbol}, {roll.volume} shares, die {roll.die}; "
                f"{files[0]} gives {yours}. Is it from {founding.method.vendor} too?"
            )
    if ran_out and (rest := theirs[len(entry.rolls) :]):
        return False, (
            f"the stored page ran out after roll {entry.rolls[-1].number}, "
            f"and {files[0]} goes on with {rest[0].symbol}"
        )
    return True, None
