"""The verdicts of real providers, in the shapes that they write them, and forgeries beneath."""

import pytest

from pbm.mail.incoming import authentication
from pbm.mail.incoming.authentication import sender_verdict

RECEIVED = "Received: from a by b; Mon, 2 Mar 2026 23:00:00 +0000"
BIMI, ARC = "bimi.icloud.com; bimi=none", "arc.icloud.com; arc=none"
GOOGLE, PROTON = "mx.google.com", "mail.protonmail.ch"
WORKSPACE = "dkim=pass header.i=@club-example.20230601.gappssmtp.com header.s=20230601"
OWN_SPF = "spf=pass (a designates b as permitted sender) smtp.mailfrom=north@club.example"


def message(*results):
    lines = [line if line == RECEIVED else f"Authentication-Results: {line}" for line in results]
    return "\n".join([RECEIVED, *lines, "From: north@club.example", "", "pass", ""]).encode()


def dmarc(outcome):
    return f"dmarc.icloud.com; dmarc={outcome} header.from=club.example"


def dkim(outcome, signer="club.example"):
    return f"dkim-verifier.icloud.com; dkim={outcome} header.d={signer}"


def spf(outcome):
    return f"spf.icloud.com; spf={outcome} smtp.mailfrom=north@club.example"


@pytest.mark.parametrize(
    ("provider", "results"),
    [
        ("icloud.com", [BIMI, ARC, dmarc("pass"), dkim("pass"), spf("pass")]),
        ("icloud.com", [dkim("pass", "relay.example"), spf("none"), dmarc("pass")]),
        ("icloud.com", [BIMI, dmarc("none"), dkim("pass", "b.example"), dkim("pass"), spf("none")]),
        ("icloud.com", [BIMI, dmarc("none"), dkim("none"), spf("pass")]),
        (GOOGLE, [f"{GOOGLE}; {WORKSPACE}; {OWN_SPF}"]),
        (GOOGLE, [f"{GOOGLE}; dkim=pass header.i=@club.onmicrosoft.com; arc=pass; {OWN_SPF}"]),
        (GOOGLE, [f"{GOOGLE}; {OWN_SPF}"]),
        (
            "yahoo.com",
            ["atlas1.mail.yahoo.com; spf=pass smtp.mailfrom=club.example; dmarc=unknown"],
        ),
        (
            PROTON,
            [
                f"{PROTON}; {r}"
                for r in ("dmarc=none", "spf=none", "dkim=pass header.d=club.example")
            ],
        ),
    ],
)
def test_an_honest_sender_passes(provider, results):
    assert sender_verdict(message(*results), provider) == "pass"


@pytest.mark.parametrize(
    ("provider", "results"),
    [
        ("icloud.com", [BIMI, dmarc("fail"), dkim("none"), spf("fail"), dmarc("pass")]),
        ("icloud.com", [BIMI, dmarc("fail"), dkim("pass")]),
        ("icloud.com", [dmarc("none"), dkim("none"), spf("none"), dkim("pass")]),
        ("icloud.com", [dmarc("none"), spf("none"), dkim("none"), dkim("pass")]),
        ("icloud.com", [dmarc("none"), spf("none"), spf("pass"), dkim("none")]),
        ("icloud.com", [BIMI, ARC, RECEIVED, dmarc("pass")]),
        ("icloud.com", [BIMI, "bimi.icloud.com; dmarc=pass"]),
        ("icloud.com", [BIMI, "dmarc.icloud.com.example.net; dmarc=pass"]),
        ("google.com", [f"{GOOGLE}; spf=none", "dmarc.google.com; dmarc=pass"]),
        (GOOGLE, [f"{GOOGLE}; spf=softfail smtp.mailfrom=club.example", f"{GOOGLE}; dmarc=pass"]),
        (GOOGLE, [f"{GOOGLE}; none", f"{GOOGLE}; dmarc=pass"]),
        (GOOGLE, [f"{GOOGLE}; arc=none", RECEIVED, f"{GOOGLE}; dmarc=pass"]),
        (GOOGLE, [f"{GOOGLE}; {WORKSPACE}", f"{GOOGLE}; {OWN_SPF}"]),
        (GOOGLE, [f"{GOOGLE}; {WORKSPACE}; spf=pass smtp.mailfrom=north@other.example"]),
        (GOOGLE, [f'{GOOGLE}; spf=pass smtp.mailfrom="north@club.example "@other.example']),
        (GOOGLE, [f"{GOOGLE}; spf=pass smtp.helo=club.example"]),
        (GOOGLE, [f"{GOOGLE}; {OWN_SPF}; dmarc=fail header.from=club.example"]),
    ],
)
def test_what_the_sender_could_have_written_never_counts(provider, results):
    assert sender_verdict(message(*results), provider) != "pass"


@pytest.mark.parametrize(
    ("result", "name"),
    [
        (BIMI, "icloud.com"),
        (f"{GOOGLE}; spf=none", GOOGLE),
        ("phl-mx-01.messagingengine.com; x-ptr=pass", "messagingengine.com"),
        ("atlas110.free.mail.ne1.yahoo.com; spf=none", "yahoo.com"),
        ("mx1.club24.co.uk; spf=none", "club24.co.uk"),
        ("spf=pass smtp.mailfrom=club.example; dkim=none", ""),
    ],
)
def test_the_name_to_set_covers_all_of_a_providers_servers(result, name):
    assert authentication.provider_name(message(result, "other.example; dmarc=pass")) == name
