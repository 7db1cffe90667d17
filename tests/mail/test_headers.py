"""What a message's headers say: who sent it, when, and whether a program did."""

from datetime import UTC, datetime

import pytest

from pbm.mail.incoming import read_message
from pbm.mail.incoming.authentication import sender_verdict
from tests.mail.test_incoming import LETTER, outcome


def headed(headers):
    return outcome(f"{headers}\n\n{LETTER}".encode())


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-generated (nightly)",
        "Return-Path: <>",
        "Return-Path: <wargames-bounces@example.org>",
        "From: MAILER-DAEMON",
        "From: MAILER-DAEMON <>",
        "From: Mail Delivery System <bounce@example.org>",
        "From: Post <postmaster@example.org>",
        "Content-Type: multipart/report; boundary=x",
        "X-Apple-Action: VACATION",
        "Subject: Automatic reply: yalu",
        "Precedence: list",
        "List-Id: <wargames.example.org>",
    ],
)
def test_automatic_mail_has_no_letter(header):
    message = headed(header)
    assert message.automatic
    assert (message.letter, message.fault) == (None, None)


@pytest.mark.parametrize(
    "header",
    [
        "List-Unsubscribe: <mailto:a@example.org>",
        "Auto-Submitted: No (typed)",
        "X-Auto-Response-Suppress: OOF",
        "Subject: Out of office soon",
    ],
)
def test_a_person_is_not_taken_for_a_program(header):
    assert headed(header).letter == LETTER


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ('From: "north@example.org" <south@example.org>', "south@example.org"),
        ("From: Army, South <south@example.org>", "south@example.org"),
        ("From: Süd\n <SOUTH@example.org>", "south@example.org"),
        ("From: south@example.org, north@example.org", ""),
        ("From: south@example.org\nFrom: north@example.org", ""),
        ("From: " + "(" * 5000, ""),
        ("Sender: south@example.org", ""),
    ],
    ids=range(7),
)
def test_there_is_one_sender_or_none(header, sender):
    assert headed(header).sender == sender


def test_subject_and_id_are_safe_to_send_back():
    message = headed(
        "Subject: Re: =?x-odd?q?S=C3=BCd=0ABcc:?= ü\nMessage-ID:\n <1@example.org> (a)"
    )
    assert (message.subject, message.message_id) == ("Re: Süd Bcc: ü", "<1@example.org>")
    for unsafe in ("<a b@example.org>", "<=?utf-8?q?=0A?=@example.org>", "<ü@example.org>", "1"):
        assert headed(f"Message-ID: {unsafe}").message_id == ""


def test_the_time_is_that_of_the_topmost_received_header():
    lower = "Received: by b; 1 Jan 2027 00:00 +0000\nDate: 1 Jan 2027 00:00 +0000"
    top = "Received: from a (x; y) by b;\n Fri, 8 Jan 2027 07:40:00 -0500 (EST; winter)"
    assert headed(f"{top}\n{lower}").received == datetime(2027, 1, 8, 12, 40, tzinfo=UTC)
    assert headed(f"Received: by b; some day\n{lower}").received is None


RESULTS = "Authentication-Results: mx.example.org"


@pytest.mark.parametrize(
    ("headers", "verdict"),
    [
        (f"{RESULTS};\n dmarc=pass (p=none) header.from=example.org", "pass"),
        (f"{RESULTS} 1; spf=fail; DKIM = pass header.i=@example.org", "pass"),
        (f"{RESULTS}; dkim=pass header.d=other.example.org", "fail"),
        (f"{RESULTS}; dmarc=pass header.from=example.net", "fail"),
        (f'{RESULTS}; dmarc=fail (a; dmarc=pass ) reason="; dmarc=pass "', "fail"),
        (f"{RESULTS}; dmarc=fail\n{RESULTS}; dmarc=pass", "fail"),
        (f"{RESULTS}; dmarc=pass\nDKIM-Signature: v=1; d=example.org; l=10", "fail"),
        (f"{RESULTS}; spf=pass; dkim=none", "none"),
        (f"{RESULTS}.example.net; dmarc=pass", "none"),
        ("Authentication-Results: spf=pass; dmarc=pass", "none"),
        (f"Subject: yalu\n\n{RESULTS}; dmarc=pass", "none"),
    ],
)
def test_the_verdict_is_the_providers_own(headers, verdict):
    raw = f"From: south@example.org\n{headers}\n\n".encode()
    assert sender_verdict(raw, "MX.example.org") == verdict


@pytest.mark.parametrize(
    ("results", "verdict"),
    [
        (["mx3.example.org; x-ptr=pass", "mx3.example.org; dmarc=pass"], "pass"),
        (["mx3.example.org; dmarc=fail", "mx3.example.org; dmarc=pass"], "fail"),
        (["mx3.example.org; x-ptr=pass", "mx4.example.org; dmarc=pass"], "none"),
        (["notexample.org; dmarc=pass"], "none"),
    ],
)
def test_a_provider_with_many_servers_and_several_headers(results, verdict):
    headers = "".join(f"Authentication-Results: {result}\n" for result in results)
    raw = f"{headers}From: north@example.net\n\npass\n".encode()
    assert sender_verdict(raw, "example.org") == verdict


@pytest.mark.parametrize(
    ("written", "subject"),
    [
        ("Re:=?utf-8?q?K=C3?= =?utf-8?q?=B6ln?=", "Re:Köln"),
        ("=?ISO-8859-1?Q?1=962?=", "1\u20132"),
        ("=?windows-874?q?=A1?=", "\u0e01"),
        ("=?utf-7?q?+2AA-?=", "=?utf-7?q?+2AA-?="),
    ],
)
def test_a_subject_is_read_as_its_mail_program_meant_it(written, subject):
    assert read_message(f"Subject: {written}\n\nHello\n".encode()).subject == subject


def test_addresses_that_the_default_policy_misreads():
    incoming = read_message(b"From: a@x.org <b@x.org>\nTo: c@x.org; d@x.org\n\nHello\n")
    assert incoming.sender == ""
    assert {"c@x.org", "d@x.org"} <= incoming.recipients
