"""What the referee's own provider found out about a sender (Authentication-Results, RFC 8601)."""

import re
from typing import NamedTuple

from pbm.mail.incoming.headers import Headers, without_comments
from pbm.mail.saved import as_sent

_FAILURES = ("pass", "fail", "policy", "permerror")
"""A pass that is left over vouches for some other domain than the sender's."""


class _Result(NamedTuple):
    method: str
    outcome: str
    properties: dict[str, str]


def sender_verdict(raw: bytes, authserv_id: str) -> str:
    """One of "pass", "fail" and "none", from the topmost header of the server `authserv_id`.

    A pass is DMARC's, or that of a DKIM signature aligned with From. It vouches for the domain,
    not the person. "none" means that the server said nothing, or found nothing to check.
    """
    headers = Headers(as_sent(raw))
    results = [r for r in _results(headers, authserv_id) if r.method in ("dmarc", "dkim")]
    domain = headers.sender.rpartition("@")[2]
    if any(_vouches(r, domain) for r in results) and not _is_partly_signed(headers, domain):
        return "pass"
    return "fail" if any(result.outcome in _FAILURES for result in results) else "none"


def _results(headers: Headers, authserv_id: str) -> list[_Result]:
    """Fastmail has many servers in one domain, and spreads its results over several headers."""
    wanted, results, first = authserv_id.strip().lower(), list[_Result](), ""
    for value in headers.all("authentication-results"):
        words, *clauses = without_comments(value).lower().split(";")
        server = next(iter(words.split()), "")
        if first and (server != first or any(r.method in ("dmarc", "dkim") for r in results)):
            break  # what lies beneath the verdict could be the sender's own writing
        if server == wanted or server.endswith(f".{wanted}"):
            first = server
            results += [result for clause in clauses if (result := _result(clause))]
    return results


def _result(clause: str) -> _Result | None:
    words = re.sub(" ?= ?", "=", " ".join(clause.split())).split()
    pairs = [(name, value) for name, _, value in (word.partition("=") for word in words)]
    if not pairs:
        return None
    method, outcome = pairs[0]
    return _Result(method.partition("/")[0], outcome, dict(pairs[1:]))


def _vouches(result: _Result, domain: str) -> bool:
    if result.outcome != "pass" or not domain:
        return False
    if result.method == "dmarc":
        return _is_aligned(result.properties.get("header.from", domain), domain)
    signer = result.properties.get("header.d") or result.properties.get("header.i", "")
    return _is_aligned(signer.rpartition("@")[2], domain)


def _is_aligned(signer: str, domain: str) -> bool:
    return signer == domain or ("." in signer and domain.endswith(f".{signer}"))


def _is_partly_signed(headers: Headers, domain: str) -> bool:
    """A signature with `l=` covers only the start of the body, so anyone can add a letter."""
    for signature in headers.all("dkim-signature"):
        pairs = (tag.partition("=") for tag in signature.lower().replace(" ", "").split(";"))
        tags = {name: value for name, _, value in pairs}
        signer = tags.get("d", "")
        if "l" in tags and (_is_aligned(signer, domain) or _is_aligned(domain, signer)):
            return True
    return False
