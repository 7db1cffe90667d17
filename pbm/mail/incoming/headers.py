"""The headers of a message, and whether they show that a program sent it (RFC 3834)."""

import re
from datetime import UTC, datetime
from email import policy
from email.parser import BytesHeaderParser
from email.utils import getaddresses, parsedate_to_datetime

from pbm.files.text import codec_for, to_text

_LONGEST_BLOCK = 500_000
_LONGEST_VALUE = 8_000
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ADDRESS = re.compile(r"[^\s@<>,;]{1,64}@[^\s@<>,;]{1,255}")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,250}>")
_CHARSET_LABEL = re.compile(r"(?<==\?)[\w-]+(?=\?[bBqQ]\?)")
_CONTROL_CODES = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Headers:
    def __init__(self, raw: bytes) -> None:
        block = _BLANK_LINE.split(raw[:_LONGEST_BLOCK], maxsplit=1)[0]
        self._values: dict[str, list[str]] = {}
        for name, value in BytesHeaderParser().parsebytes(block).raw_items():
            text = to_text(value[:_LONGEST_VALUE].encode("ascii", "surrogateescape"), None)
            self._values.setdefault(name.lower(), []).append(_one_line(text))

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def all(self, name: str) -> list[str]:
        """From the top down, each on one line. `name` is in lower case."""
        return self._values.get(name, [])

    def first(self, name: str) -> str:
        return next(iter(self.all(name)), "")

    @property
    def sender(self) -> str:
        addresses = set(filter(_ADDRESS.fullmatch, self._addresses("from")))
        return addresses.pop() if len(addresses) == len(self.all("from")) == 1 else ""

    @property
    def recipients(self) -> frozenset[str]:
        return self._addresses("to", "cc", "bcc")

    def _addresses(self, *names: str) -> frozenset[str]:
        # Not policy.default, which drops all after the first of "a@x.org; b@x.org", as Outlook's
        # users write them, and takes the name for the address in "a@x.org <b@x.org>".
        try:
            pairs = getaddresses([value for name in names for value in self.all(name)])
        except RecursionError:
            return frozenset()
        return frozenset(address.lower() for _, address in pairs)

    @property
    def subject(self) -> str:
        subject = _CHARSET_LABEL.sub(lambda label: codec_for(label[0]), self.first("subject"))
        try:
            return _one_line(policy.default.header_factory("subject", subject))
        except ValueError:  # an encoded word that holds half a surrogate pair
            return self.first("subject")

    @property
    def message_id(self) -> str:
        found = _MESSAGE_ID.match(self.first("message-id"))
        # A mail library would decode an encoded word, which can hold a line break.
        return found[0] if found and "=?" not in found[0] else ""

    @property
    def references(self) -> tuple[str, ...]:
        """The Message-IDs of its thread. The last is that of the message that it answers."""
        # Unfolding may leave a blank inside one.
        found = (self.first(name).replace(" ", "") for name in ("references", "in-reply-to"))
        return tuple(_MESSAGE_ID.findall("".join(found)))

    @property
    def received(self) -> datetime | None:
        stamp = without_comments(self.first("received")).rpartition(";")[2]
        try:
            time = parsedate_to_datetime(stamp)
            # The zone -0000 means UTC, and is parsed as no zone.
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
        except (ValueError, OverflowError, IndexError):
            return None


def without_comments(value: str) -> str:
    """Drops (comments), and blanks the inside of "strings": the sender can choose their text."""
    kept, depth, in_string = [], 0, False
    for token in re.findall(r'\\.|[()"]|[^\\()"]+', value):
        if token == '"' and not depth:
            in_string = not in_string
        elif in_string:
            kept.append(re.sub(r"[^\w.@-]", "_", token))
        elif token in "()":
            depth = max(0, depth + (1 if token == "(" else -1))
            kept.append(" ")
        elif not depth:
            kept.append(token)
    return "".join(kept)


def _one_line(text: str) -> str:
    return " ".join(_CONTROL_CODES.sub(" ", text).split())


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
