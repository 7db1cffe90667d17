"""Whether [sender_check] fits what the provider writes on mail."""

from collections.abc import Callable

from pbm.mail.checkup.finding import Finding
from pbm.mail.incoming.authentication import outcomes, provider_name, sender_verdict
from pbm.mail.settings import SenderCheck


def check_verdict(
    check: SenderCheck | None, test: bytes | None, other_mail: Callable[[], bytes | None]
) -> Finding:
    """A provider may not judge mail from an account to itself; other mail then shows its name."""
    is_test = test is not None and provider_name(test) is not None
    raw = test if is_test else other_mail()
    name = provider_name(raw) if raw else None
    if raw is None or not name:
        return _without_a_name(check, has_verdict=raw is not None)
    is_right = bool(check and outcomes(raw, check.authserv_id))
    used = check.authserv_id if check and is_right else name
    verdict, grounds = sender_verdict(raw, used), ", ".join(outcomes(raw, used)) or "no checks"
    what = "the test message" if is_test else "other mail in the mailbox"
    said = f"the provider's verdict on {what}: {verdict} ({grounds})"
    if check is None:
        use = f'add [sender_check] with authserv_id = "{name}"'
        return Finding("note", f"{said}; to refuse forged senders, {use}")
    if not is_right and check.authserv_id.lower() != name:
        use = f'set authserv_id = "{name}" in [sender_check]'
        return Finding("mend", f"{said}, but not from {check.authserv_id}; {use}")
    if is_test and verdict != "pass":
        risk = "the office's mail may be taken for spam; set up SPF and DKIM for its domain"
        return Finding("mend" if verdict == "fail" else "note", f"{said}; {risk}")
    return Finding("ok", said)


def _without_a_name(check: SenderCheck | None, *, has_verdict: bool) -> Finding:
    if has_verdict:
        said, way_out = "the provider's verdicts bear no name, so pbm cannot trust them", ""
    else:
        said = "the provider has put no verdict on any message in the mailbox"
        way_out = "write to the office from another provider and check again, or "
    if check and check.require:
        return Finding("mend", f"{said}; no letter would pass, so {way_out}remove [sender_check]")
    return Finding("note", f"{said}; a letter rests on its sender's address and key")
