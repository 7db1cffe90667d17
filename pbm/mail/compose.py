"""Words a side's parcels from the outbox as one mail message."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime
from hashlib import sha256
from html import escape
from io import BytesIO
from typing import NamedTuple, get_args
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markupsafe import Markup

from pbm.files.text import harmless
from pbm.log.entries import LetterTaken, PageTaken
from pbm.mail import message_ids
from pbm.mail.news import News, news_for
from pbm.mail.office import MailOffice
from pbm.referee.outbox import Kind, Parcel, Told
from pbm.referee.pages import evidence_name, file_name
from pbm.reports.map.png import to_jpeg, to_png

_POLICY = SMTP.clone(cte_type="7bit", refold_source="none")
_LONGEST_LINK = 1800
"""Longer `mailto:` links fail in some mail programs."""
_CLIPPED_AT = 90_000
"""Gmail hides what follows about 100 kB of HTML."""
_ZIPPED_FROM = 50_000
"""Bytes of pages. Nasdaq's listing is a megabyte, and shrinks to a sixth."""
_CAPTION = re.compile(r", (after letter \d+|at the start)\.")
_PRE = "white-space:pre-wrap;overflow-wrap:anywhere;font:13px/18px Consolas,Menlo,monospace"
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


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(buffer := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _attach_page(message: EmailMessage, html: str, name: str) -> None:
    message.add_attachment(
        html.encode(), "text", "html", filename=name, params={"charset": "utf-8"}
    )


class Draft(NamedTuple):
    message: EmailMessage
    has_form: bool = False
    """It shows the game as it stands, with any form that is due."""
    told_before: Told | None = None
    told_after: Told | None = None


class Composer:
    def __init__(self, mail: MailOffice, parcels: Sequence[Parcel]) -> None:
        self._mail, self._parcels, self._side = mail, parcels, parcels[0].side
        self._log, self._render = mail.referee.log, mail.office.templates.render
        self._kinds = [kind for kind in get_args(Kind) if any(p.kind == kind for p in parcels)]
        self._values = mail.values(self._side) | {"kinds": self._kinds}

    def draft(self) -> Draft | None:
        """None if there is nothing that cannot wait."""
        if news := news_for(self._mail, self._parcels):
            draft = self._with_news(news)
        elif "report" in self._kinds:
            return None
        else:
            draft = Draft(self._headed(None, {}))
            draft.message.set_content(self._with_link(self._words_of(self._parcels)))
        if any(parcel.details.get("text_only") for parcel in self._parcels):
            return draft._replace(message=text_alone(draft.message))
        return draft

    def _with_link(self, text: str) -> str:
        if (link := str(self._values["private_link"])) in text:
            return text
        return f"{text}\nYour private page, which is as secret as your key:\n{link}\n"

    def _words_of(self, parcels: Sequence[Parcel]) -> str:
        texts = (self._words(parcel) for parcel in parcels if not parcel.is_report)
        return "\n".join(f"{text.rstrip()}\n" for text in texts)

    def _words(self, parcel: Parcel) -> str:
        if parcel.kind == "reply":
            return str(parcel.details["text"])
        name = parcel.kind if parcel.kind in ("delay", "waiting") else "notice"
        values = self._values | {"kind": parcel.kind, **parcel.details}
        return self._render(f"mail/{name}.txt.j2", values)

    def _headed(self, news: News | None, report: Mapping[str, object]) -> EmailMessage:
        mail, side, address = self._mail, self._side, self._mail.settings.address
        replies = [parcel.details for parcel in self._parcels if parcel.kind == "reply"]
        about = {"outcomes": [reply.get("outcome") for reply in replies], "report": report}
        subject = self._render("mail/subject.txt.j2", self._values | about)
        letter = mail.letter_owed(side) if news is None or news.is_latest else None
        entry = news.last if news else 0
        token = self._parcels[0].token
        is_private = any(parcel.details.get("is_private") for parcel in self._parcels)
        name = message_ids.name_for(self._log, side, token, entry, letter, is_private=is_private)
        recipient = self._log.register("players")[side]
        message = new_message(address, recipient, subject, name, mail.referee.clock())
        message["X-PBM-Kind"] = self._kinds[0]
        if replies:
            message.replace_header("Auto-Submitted", "auto-replied")
        # Mail programs that thread by references keep a game together under this root.
        root = _id(f"{self._log.receipt(0).head[:16]}.{side}", address)
        thread = [root, *(reply["to"] for reply in replies if reply.get("to"))]
        # Raw, or a long one such as Outlook's is folded into encoded words, and matches none.
        message.set_raw("In-Reply-To", thread[-1])
        message.set_raw("References", "\n ".join(thread))
        return message

    def _with_news(self, news: News) -> Draft:
        if news.extent != "receipt":
            return self._with_report(news)
        message, words = self._headed(news, {}), self._words_of(self._parcels)
        values = {"notices": words, "receipts": self._receipts(news, words)}
        message.set_content(
            self._with_link(self._render("mail/receipt.txt.j2", self._values | values))
        )
        return Draft(message, False, news.told, news.once_sent(""))

    def _receipts(self, news: News, words: str) -> list[str]:
        """Each letter's and the last, but for those that an answer holds already."""
        entries = map(self._log.entry, range(news.told.receipts + 1, news.last))
        letters = [entry.number for entry in entries if isinstance(entry.cause, LetterTaken)]
        receipts = (self._log.receipt(number).text() for number in (*letters, news.last))
        return [receipt for receipt in receipts if receipt not in words]

    def _with_report(self, news: News) -> Draft:
        values = self._report_values(news)
        message = self._headed(news, values)
        svg, seen = self._map(news)
        values |= {"link": self._link(str(values["form"])), "shows_map": bool(svg)}
        values["text"] = self._render("report.txt.j2", values)
        notices, answer = str(values["notices"]), str(values["answer"])
        text = self._render("mail/report.txt.j2", values)
        # A template that the referee has edited may know of neither.
        text = "".join(f"{t}\n" for t in (notices, answer) if t not in text) + text
        message.set_content(self._with_link(text))
        html, in_full = self._html(values, [notices, answer])
        message.add_alternative(html, subtype="html")
        if str(values["picture"])[1:-1] in html:
            svg = svg or self._mail.office.reporter.mail_map(self._side, news.letters)
            self._show(message, svg, str(values["picture"]), news)
        for number in news.attached or [news.letters] * (not in_full):
            self._attach_report(message, number, news, svg)
        if news.extent == "report":
            self._attach_pad_and_pages(message, news)
        self._attach_files(message, news)
        if not news.is_latest:
            return Draft(message)
        return Draft(message, news.extent == "report", news.told, news.once_sent(seen))

    def _report_values(self, news: News) -> dict[str, object]:
        is_whole = news.extent == "report"
        accepted = [p for p in self._parcels if p.details.get("outcome") == "accepted"]
        answer = self._words_of(accepted)
        own = {
            "kind": "welcome" if "welcome" in self._kinds else "report",
            "is_latest": news.is_latest,
            "notices": self._words_of([p for p in self._parcels if p not in accepted]),
            "answer": answer,
            "receipts": self._receipts(news, answer),
            "picture": _id(f"map.{self._parcels[0].token}", self._mail.settings.address),
        }
        report = self._mail.office.reporter.values(self._side, news.letters, news.told.story + 1)
        left_out: dict[str, object] = {} if is_whole else {"stacks": {}}
        if not (is_whole and news.is_latest):
            left_out["form"] = ""
        if not news.is_latest:
            left_out["deadline"] = ""
        return report | self._values | own | left_out

    def _map(self, news: News) -> tuple[str, str]:
        """The picture, unless the side has it; and its hash, if it is more than a question's."""
        if news.extent != "report" or not self._mail.referee.game.world.map.hexes:
            return "", ""
        reporter = self._mail.office.reporter
        if news.is_latest and (svg := reporter.question_map(self._side, news.letters)):
            return svg, ""
        svg = reporter.mail_map(self._side, news.letters, news.told.map + 1)
        seen = sha256(_CAPTION.sub("", svg).encode()).hexdigest()[:16]
        return "" if seen == news.told.picture else svg, seen

    def _html(self, values: Mapping[str, object], texts: Sequence[str]) -> tuple[str, bool]:
        """And whether it is in full."""
        blocks = [Markup(t and f'<div style="{_PRE}">{escape(t)}</div>') for t in texts]
        values = {**values, **dict(zip(("notices", "answer"), blocks, strict=True))}
        html = self._render("mail/report.html.j2", {**values, "in_full": True})
        if not (in_full := len(html.encode()) < _CLIPPED_AT):
            html = self._render("mail/report.html.j2", {**values, "in_full": False})
        body = re.search(r"<body[^>]*>", html)
        at = body.end() if body else 0
        missing = "".join(block for block in blocks if block not in html)
        return html[:at] + missing + html[at:], in_full

    def _show(self, message: EmailMessage, svg: str, cid: str, news: News) -> None:
        html, jpeg = message.get_body(("html",)), to_jpeg(svg)
        picture, kind = (jpeg, "jpeg") if jpeg else (to_png(svg, for_mail=True), "png")
        name = f"{news.letters:03}-{self._side}.{kind}"
        assert isinstance(html, EmailMessage)
        html.add_related(picture, "image", kind, cid=cid, filename=name, disposition="inline")

    def _attach_report(self, message: EmailMessage, number: int, news: News, svg: str) -> None:
        """With the whole story, and without its map if the message shows the same."""
        reporter, side = self._mail.office.reporter, self._side
        is_this = number == news.letters and news.is_latest
        given = {"deadline": self._values["deadline"] or ""} if is_this else {}
        since = news.told.story + 1 if is_this else None
        html = reporter.page(side, number, since, shown=svg, **given)
        _attach_page(message, html, f"{number:03}-{side}.html")

    def _attach_pad_and_pages(self, message: EmailMessage, news: News) -> None:
        side, address = self._side, self._mail.settings.address
        may_wait = self._mail.referee.status.due and not self._mail.letter_owed(side)
        if (
            news.is_latest
            and not may_wait
            and (pad := self._mail.office.pad(side, news.letters, address))
        ):
            _attach_page(message, pad, f"{news.letters:03}-{side}-pad.html")
        entries = map(self._log.entry, range(news.told.pages + 1, news.last + 1))
        files = {}
        pages = (entry.cause for entry in entries if isinstance(entry.cause, PageTaken))
        for page in (page for page in pages if page.dated_by != "practice"):
            files[file_name(page.day, page.content)] = page.content  # 23.31: the page is the proof
            if page.evidence:
                files[evidence_name(page.day)] = page.evidence.encode()
        if sum(map(len, files.values())) >= _ZIPPED_FROM:
            files = {f"{news.letters:03}-pages.zip": _zipped(files)}
        for name, content in files.items():
            message.add_attachment(content, "application", "octet-stream", filename=name)

    def _attach_files(self, message: EmailMessage, news: News) -> None:
        """Those that came with the others' letters. None is given a type that would open it."""
        for number in range(max(news.told.story, 0) + 1, news.last + 1):
            names = self._log.file_names(number)
            if names and getattr(self._log.entry(number).cause, "side", "") != self._side:
                for name in names:
                    content = self._log.file(number, name)
                    message.add_attachment(content, "application", "octet-stream", filename=name)

    def _link(self, form: str) -> str:
        """Opens a new message with the form in it, less its comments if they make it too long."""
        bare = "\n".join(line for line in form.split("\n") if not line.startswith("#"))
        subject = f"{self._values['game']}: letter {self._values['owed'] or ''}".rstrip()
        start = f"mailto:{quote(self._mail.settings.address, '@')}?subject={quote(subject, '')}"
        links = [f"{start}&body={quote(text.replace(chr(10), _CRLF), '')}" for text in (form, bare)]
        return "" if not form else links[0] if len(links[0]) <= _LONGEST_LINK else links[1]


_CRLF = "\r\n"
