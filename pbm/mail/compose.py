"""Words a parcel from the outbox as a mail message."""

from collections.abc import Mapping
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from urllib.parse import quote

from pbm.files.text import harmless
from pbm.log.entries import PageTaken
from pbm.mail.office import MailOffice
from pbm.referee.outbox import Parcel
from pbm.referee.pages import evidence_name, file_name
from pbm.reports.map.png import to_png

_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")
_LONGEST_LINK = 1800
"""Longer `mailto:` links fail in some mail programs."""
_CLIPPED_AT = 90_000
"""Gmail hides what follows about 100 kB of HTML."""
_NO_ATTACHMENTS = (
    "(A mail server refused the map and the attachments, so this is the text\nalone.)\n\n"
)


def new_message(
    sender: str, recipient: str, subject: str, name: str, now: datetime
) -> EmailMessage:
    """`name` makes its Message-ID. It is marked as automatic, so that no robot answers it."""
    message = EmailMessage(_POLICY)
    message["From"], message["To"], message["Subject"] = (
        sender,
        recipient,
        # An encoded word can hold a line break.
        harmless(" ".join(subject.split())).replace("=?", "= ?"),
    )
    message["Date"], message["Message-ID"] = format_datetime(now), _id(name, sender)
    message["Auto-Submitted"], message["X-Auto-Response-Suppress"] = "auto-generated", "All"
    return message


def text_alone(message: EmailMessage) -> EmailMessage:
    """For a server that refuses its attachments. The text has the form and the receipts."""
    if not message.is_multipart():
        return message
    body, plain = message.get_body(("plain",)), EmailMessage(_POLICY)
    assert isinstance(body, EmailMessage)
    for name, value in message.raw_items():
        if not name.lower().startswith(("content-", "mime-")):
            plain.set_raw(name, value)
    plain.set_content(_NO_ATTACHMENTS + body.get_content())
    return plain


def _id(name: str, address: str) -> str:
    domain = address.rpartition("@")[2]
    return f"<pbm.{name}@{domain if domain.isascii() else 'pbm.invalid'}>"


class Composer:
    def __init__(self, mail: MailOffice, parcel: Parcel, recipient: str) -> None:
        self._mail, self._parcel, self._recipient = mail, parcel, recipient
        self._log, self._render = mail.referee.log, mail.office.templates.render
        self._subject = f"{mail.referee.status.game}: {mail.referee.game.world.title}"
        self._values = mail.values(parcel.side) | {"kind": parcel.kind, **parcel.details}

    def message(self) -> EmailMessage:
        message = self._whole()
        return text_alone(message) if self._parcel.details.get("text_only") else message

    def _whole(self) -> EmailMessage:
        parcel = self._parcel
        if parcel.kind in ("welcome", "report"):
            return self._report(parcel.details.get("letters", self._mail.referee.status.letters))
        message = self._in_thread(parcel.token)
        if parcel.kind == "reply":
            message.replace_header("Auto-Submitted", "auto-replied")
            message.set_content(parcel.details["text"])
        else:
            name = parcel.kind if parcel.kind in ("delay", "waiting") else "notice"
            message.set_content(self._render(f"mail/{name}.txt.j2", self._values))
        return message

    def _in_thread(self, name: str) -> EmailMessage:
        """Mail programs thread by subject or by references, so a game keeps to one of each."""
        parcel, address = self._parcel, self._mail.settings.address
        root = f"{self._log.receipt(0).head[:16]}.{parcel.side}"
        is_root = bool(parcel.details.get("first"))
        subject = self._subject if is_root else f"Re: {self._subject}"
        now = self._mail.referee.clock()
        message = new_message(address, self._recipient, subject, root if is_root else name, now)
        message["X-PBM-Kind"] = parcel.kind
        if not is_root:
            answered = parcel.details.get("to")
            # Raw, or a long one such as Outlook's is folded into encoded words, and matches none.
            message.set_raw("In-Reply-To", answered or _id(root, address))
            message.set_raw("References", " ".join(filter(None, [_id(root, address), answered])))
        return message

    def _report(self, letters: int) -> EmailMessage:
        side, span = self._parcel.side, self._log.span(letters)
        # A report grows as its pages come in, and then must not be taken for one already seen.
        message = self._in_thread(f"{self._parcel.token}.{span[-1]}")
        report = self._mail.report(side, letters)
        values = {**report.values, **self._values, "text": report.text}
        values["is_latest"] = letters == self._mail.referee.status.letters
        values["link"] = self._link(str(values["form"])) if values["is_latest"] else ""
        values["picture"] = picture = _id(f"map.{self._parcel.token}", self._mail.settings.address)
        message.set_content(self._render("mail/report.txt.j2", values))
        message.add_alternative(self._html(values), subtype="html")
        html = message.get_body(("html",))
        assert isinstance(html, EmailMessage)
        name = f"{letters:03}-{side}"
        image = to_png(report.map)
        html.add_related(
            image, "image", "png", cid=picture, filename=f"{name}.png", disposition="inline"
        )
        message.add_attachment(report.html.encode(), "text", "html", filename=f"{name}.html")
        address = self._mail.settings.address
        if values["is_latest"] and (pad := self._mail.office.pad(side, letters, address)):
            message.add_attachment(pad.encode(), "text", "html", filename=f"{name}-pad.html")
        for entry in map(self._log.entry, span):
            if isinstance(page := entry.cause, PageTaken):  # 23.31: the page is the proof
                name = file_name(page.day, page.content)
                message.add_attachment(page.content, "application", "octet-stream", filename=name)
                if page.evidence:
                    name = evidence_name(page.day)
                    message.add_attachment(page.evidence.encode(), "text", "csv", filename=name)
        return message

    def _html(self, values: Mapping[str, object]) -> str:
        html = self._render("mail/report.html.j2", {**values, "in_full": True})
        if len(html.encode()) < _CLIPPED_AT:
            return html
        return self._render("mail/report.html.j2", {**values, "in_full": False})

    def _link(self, form: str) -> str:
        """Opens a new message with the form in it, less its comments if they make it too long."""
        bare = "\n".join(line for line in form.split("\n") if not line.startswith("#"))
        start = (
            f"mailto:{quote(self._mail.settings.address, '@')}?subject={quote(self._subject, '')}"
        )
        links = [f"{start}&body={quote(text.replace(chr(10), _CRLF), '')}" for text in (form, bare)]
        return "" if not form else links[0] if len(links[0]) <= _LONGEST_LINK else links[1]


_CRLF = "\r\n"
