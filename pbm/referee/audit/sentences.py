"""An audit's findings in plain sentences, which the terminal and the proof sheet share."""

from collections import Counter
from collections.abc import Iterator

from pbm.referee.audit.findings import Audit, ReceiptProof
from pbm.referee.audit.trust import runs
from pbm.worlds import catalogue

_DATED_BY = {
    "history": "by the dated histories of a few stocks, which are stored with each",
    "itself": "by the day that each states",
    "declared": "only by the referee's word, in a game whose times he declared",
    "overruled": "only by the referee's word, against pbm's doubts",
    "invented": "invented, and so of no real day",
    "beacon": "by the beacon's signature",
    "practice": "not at all: they are practice dice, which prove nothing",
    "unknown": "not at all: an earlier pbm took them without dating them",
}


def grades(audit: Audit) -> Iterator[tuple[str, str]]:
    meanings = {
        "consistent": "the record is whole and signed, each die follows from its page of figures, "
        "and the game's own rules and charts give the recorded results",
        "anchored": f"the receipts that were given agree with it, up to entry {audit.anchored_to}",
        "witnessed": "every page is confirmed by the beacon's signature, or by a copy that the "
        "auditor says he got himself",
    }
    return ((grade, meanings[grade]) for grade in audit.grades)


def world(audit: Audit) -> str:
    """Whether the game was played with what its scenario's id stands for."""
    shipped = f"the scenario, map and charts that pbm ships as {audit.scenario}"
    if count := len(audit.differences):
        return f"It was NOT played with {shipped}. It has {count:,} difference{'s' * (count > 1)}:"
    if not catalogue.is_shipped(audit.scenario):
        return "Its scenario is the players' own, and not one that pbm ships."
    if audit.corrections:
        return f"It was played with an earlier release of {shipped}; pbm has since corrected them."
    return f"It was played with {shipped}."


def dating(audit: Audit) -> Iterator[str]:
    for dated_by, count in Counter(page.dated_by for page in audit.pages).items():
        yield f"{count:,} of {len(audit.pages):,} {_DATED_BY.get(dated_by, dated_by)}"


def arrivals(audit: Audit) -> Iterator[str]:
    yield from (_arrival(receipt) for receipt in audit.receipts if receipt.arrived)
    if untimed := [receipt.entry for receipt in audit.receipts if not receipt.arrived]:
        subject = "receipts of entries" if untimed[1:] else "receipt of entry"
        yield f"the {subject} {runs(untimed)} came with no time of arrival"


def _arrival(receipt: ReceiptProof) -> str:
    subject = f"the receipt of entry {receipt.entry} ({receipt.label})"
    came = f"{subject} arrived at {receipt.arrived:%Y-%m-%d %H:%M:%S} UTC"
    dice = f"the dice of {'round ' * isinstance(receipt.dice, int)}{receipt.dice}"
    unused = "" if receipt.awaited else "; no roll was waiting for them"
    if receipt.in_time:
        return f"{came}, before {dice} existed{unused}"
    if unused:
        return f"{came}, after {dice} could be known{unused}"
    return f"{came}, AFTER {dice} could be known, so it does not show the referee bound in time"
