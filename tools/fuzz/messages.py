"""Mail in the shapes that mail programs give it."""

import json
import struct
from email.message import EmailMessage
from html import escape
from textwrap import indent

from pbm.letters.requests import bare_request
from pbm.mail.incoming import read_message, tnef
from pbm.mail.incoming.authentication import sender_verdict
from pbm.mail.saved import is_message
from tools.fuzz.target import Seed, Target

_LETTER = """game yalu
side south
letter 4
key fig-heron-12
# The river line cannot be held for more than another turn, so I may well retreat
move SK-I4 0341 0340
attack 0439 with SK-I8 SK-1C SK-I1 SK-I2 SK-I3 SK-I4 SK-I5 SK-I6 SK-I7 SK-F1
SK-F2 SK-F3
note Good luck, Zo\u00eb
away until 2027-01-20
timezone Europe/London
end
"""
_WROTE = "On Fri, 8 Jan 2027 at 07:40, Referee <pbm@example.org> wrote:\n"
_OLD = "game yalu\nside south\nletter 3\npass\nend\n"
_EXTRAS = b"""Auto-Submitted: auto-replied
Precedence: bulk
Return-Path: <>
Content-Type: multipart/report; report-type=delivery-status; boundary=x
Content-Type: message/delivery-status
Content-Type: multipart/digest; boundary*0*=utf-8''%41; boundary*1=x
Content-Type: text/plain; charset*=x''y; format=flowed; delsp=yes; name*0*=utf-16''%ff
Content-Type: text/html; charset=utf-7
Content-Transfer-Encoding: x-uuencode
begin 644 letter.txt
Subject: Fwd: =?iso-2022-jp?b?GyRCJCIbKEI=?= =?x?q?=ff?=
DKIM-Signature: v=1; d=example.org; l=10
-----Original Message-----
From: Referee <pbm@example.org>
Begin forwarded message:
<![if !x]><![CDATA[ <!-- <pre style="display:none"> &#xD800; &#1114112; <div id=divRplyFwdMsg>
report 3
resign"""


def target(_: bool) -> Target:
    seeds = [Seed(message.as_bytes(), _read) for message in _messages()]
    return Target(seeds, ("pbm.mail", "pbm.files", "pbm.letters", "email", "html"), [_EXTRAS])


def _messages() -> list[EmailMessage]:
    flowed = message(_LETTER.replace("SK-F1\n", "SK-F1 \n"))
    flowed.set_param("format", "flowed")
    both, files, forward, outlook = (message(text) for text in (_LETTER, "Here", "See", "Here"))
    lines = "".join(f"<div>{escape(line)}</div>\n" for line in _LETTER.splitlines())
    quotation = f'<div class="gmail_quote"><blockquote><pre>{_OLD}</pre></blockquote></div>'
    both.add_alternative(lines + quotation, subtype="html", cte="8bit")
    files.add_attachment(_LETTER.encode("utf-16"), "application", "octet-stream", filename="l.txt")
    forward.add_attachment(message(_OLD))
    forward.add_attachment(_LETTER, filename="Zo\u00eb.txt", cte="quoted-printable")
    outlook.add_attachment(
        _winmail(_OLD.encode()), "application", "ms-tnef", cte="quoted-printable"
    )
    for each in both, files, forward, outlook:
        each.set_boundary("rule")  # the default is random
    form = {"game": "yalu", "side": "south", "letter": 4, "key": "fig", "orders": []}
    texts = f"{_LETTER}\n{_WROTE}{indent(_OLD, '> ')}", json.dumps(form, indent=1)
    return [*map(message, (*texts, _OLD.replace("\n", " "))), flowed, both, files, forward, outlook]


def message(text: str) -> EmailMessage:
    mail = EmailMessage()
    mail["Received"] = "from mx.example.org (by hand); Fri, 8 Jan 2027 09:00:00 +0100"
    mail["Authentication-Results"] = "mx.example.org; dkim=pass header.d=example.org; dmarc=pass"
    mail["From"], mail["Subject"] = "Zo\u00eb <south@example.org>", "Re: yalu \u2014 letter 4"
    mail["Message-ID"] = "<4@example.org>"
    mail.set_content(text, cte="8bit")
    return mail


def _winmail(content: bytes) -> bytes:
    attributes = ((0x8010, b"letter.txt\0"), (0x800F, content))
    return (
        tnef.SIGNATURE
        + b"\0\0"
        + b"".join(
            struct.pack(f"<BHHI{len(value)}sH", 2, name, 6, len(value), value, sum(value) % 0x10000)
            for name, value in attributes
        )
    )


def _read(data: bytes) -> bool:
    is_message(data, "letter.eml")
    sender_verdict(data, "mx.example.org")
    mail = read_message(data)
    bare_request(mail.own.words)
    for letter in mail.own.letters:
        letter.spelt()
    assert not (mail.own.letters and mail.own.fault)
    assert not {"\r", "\n"} & {*mail.sender, *mail.subject, *mail.message_id}, "they go in headers"
    for text in (mail.sender, mail.subject, mail.own.fault, mail.own.words):
        (text or "").encode()  # SQLite and SMTP must be able to hold it
    return bool(mail.own.letters)
