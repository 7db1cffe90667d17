"""Tells mail that a program sent, which must get no answer (RFC 3834). No one sign is enough."""

import re

from pbm.mail.incoming.headers import Headers, without_comments

_ROBOT = re.compile(
    r"(?:^|<)(?:mailer-daemon|postmaster|no-?reply|do-?not-?reply|owner-[^@]*"
    r"|[^@<]*-(?:request|bounces))(?:[@>]|$)",
    re.IGNORECASE,
)
_AWAY_SUBJECT = re.compile(
    r"(?:auto(?:matic)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto-?reply)?"
    r"|automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática"
    r"|risposta automatica|automatisch antwoord) ?:",
    re.IGNORECASE,
)
_NO_ADDRESS = re.compile(
    r"<\s*>|^\W*(?:mailer.daemon|mail delivery (?:sub)?system)\b", re.IGNORECASE
)
_DAEMON = re.compile(r"\b(?:mailer-daemon|postmaster)\b", re.IGNORECASE)
_LIST_HEADERS = ("list-id", "list-post", "mailing-list")
"""Not List-Unsubscribe or List-Help, which a relay adds to a person's mail too."""
_AWAY_HEADERS = ("x-autoreply", "x-autorespond", "x-autoresponder", "x-vacation")


def why_automatic(headers: Headers) -> str | None:
    """What the message is, as a phrase that can follow 'it is'; None if a person wrote it."""
    submitted = _keyword(headers, "auto-submitted")
    precedence = _keyword(headers, "precedence") or _keyword(headers, "x-precedence")
    return_path = headers.first("return-path").replace(" ", "")
    if _keyword(headers, "content-type") == "multipart/report" or "x-failed-recipients" in headers:
        return "a bounce or a delivery report"
    if submitted not in ("", "no"):
        return f"marked Auto-Submitted: {submitted[:40]}"
    if precedence == "auto_reply" or _is_vacation_reply(headers):
        return "a vacation reply"
    if "return-path" in headers and return_path in ("", "<>"):
        return "sent with a null return path"
    if precedence in ("bulk", "list", "junk") or any(name in headers for name in _LIST_HEADERS):
        return "list or bulk mail"
    sender = headers.first("from")
    if _NO_ADDRESS.search(sender) or any(
        map(_ROBOT.search, (return_path, headers.sender or sender))
    ):
        return "from a mail system's own address"
    return None


def may_be_a_players_own(headers: Headers) -> bool:
    """It is marked as automatic only in a way that a player's own program or relay may mark it."""
    marks = _keyword(headers, "auto-submitted"), _keyword(headers, "precedence")
    return marks in (("auto-generated", ""), ("", "bulk")) and not is_bounce(headers)


def is_bounce(headers: Headers) -> bool:
    """Word that a message has not been delivered, or not yet. A vacation reply is none."""
    sender, kind = headers.first("from"), headers.first("content-type").lower()
    if _keyword(headers, "content-type") == "multipart/report":
        return "disposition-notification" not in kind
    is_from_a_daemon = _NO_ADDRESS.search(sender) or _DAEMON.search(sender)
    return "x-failed-recipients" in headers or bool(is_from_a_daemon)


def _is_vacation_reply(headers: Headers) -> bool:
    return (
        any(name in headers for name in _AWAY_HEADERS)
        or _keyword(headers, "x-apple-action") == "vacation"
        or bool(_AWAY_SUBJECT.match(headers.subject))
    )


def _keyword(headers: Headers, name: str) -> str:
    return without_comments(headers.first(name)).partition(";")[0].strip().lower()
