"""What the referee's own provider found out about a sender (Authentication-Results, RFC 8601).

The sender can write such headers too. His lie beneath the provider's, with nothing to mark where
they begin, so a header counts only if the provider is sure to have written one that far down.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pbm.mail.incoming.headers import Headers, without_comments
from pbm.mail.saved import as_sent

_CHECKS = frozenset({"dmarc", "dkim", "spf"})
_FAILURES = ("pass", "fail", "policy", "permerror")
"""A pass that is left over vouches for some other domain than the sender's."""
_NAMED_FOR_A_CHECK = re.compile(r"(arc|bimi|dkim|dmarc|spf)(?:-verifier)?\.")
"""As iCloud's servers are. Each writes a header of its own on every message."""
_HEADER_FOR_EACH_CHECK = ("mail.protonmail.ch",)
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,252}")
_END_OF_HEADERS = re.compile(rb"\n\r?\n|\Z")
_TRACE = re.compile(rb"^(received|authentication-results):", re.IGNORECASE | re.MULTILINE)


class _Result(NamedTuple):
    method: str
    outcome: str
    properties: dict[str, str]


class _Header(NamedTuple):
    server: str
    results: list[_Result]
    hop: int
    """How many Received headers lie above it."""

    @property
    def methods(self) -> set[str]:
        return {result.method for result in self.results}


def sender_verdict(raw: bytes, authserv_id: str) -> str:
    """One of "pass", "fail" and "none", from the topmost headers of the server `authserv_id`.

    A pass is DMARC's, or that of DKIM or SPF for the domain in From. It vouches for the domain,
    not the person. "none" means that the server said nothing, or found nothing to check.
    """
    headers, results = Headers(as_sent(raw)), _results(raw, authserv_id)
    domain = headers.sender.rpartition("@")[2]
    if _fails_dmarc(results):  # the domain's own policy says that SPF will not do
        results = [result for result in results if result.method != "spf"]
    if any(_vouches(r, domain) for r in results) and not _is_partly_signed(headers, domain):
        return "pass"
    return "fail" if any(r.outcome in _FAILURES and r.method != "spf" for r in results) else "none"


def outcomes(raw: bytes, authserv_id: str) -> list[str]:
    """What the verdict rests on, such as "dkim=pass"."""
    return list(dict.fromkeys(f"{r.method}={r.outcome[:20]}" for r in _results(raw, authserv_id)))


def provider_name(raw: bytes) -> str | None:
    """The `authserv_id` that fits the topmost header: "" if it has no name, None if there is none.

    A server with a number, or named for a check, is one of many, so its domain is given.
    """
    if (top := next(_headers(raw), None)) is None:
        return None
    if not _NAME.fullmatch(top.server):
        return ""
    labels = top.server.split(".")
    own = 3 if len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3 else 2  # co.uk
    hosts = range(len(labels) - own)
    many = [n for n in hosts if re.search(r"\d", labels[n]) or _check_named(f"{labels[n]}.")]
    return ".".join(labels[max(many, default=-1) + 1 :])


def _headers(raw: bytes) -> Iterator[_Header]:
    raw, hop = as_sent(raw), 0
    values = iter(Headers(raw).all("authentication-results"))
    for name in _TRACE.findall(raw, 0, next(_END_OF_HEADERS.finditer(raw)).start()):
        if name.lower() == b"received":
            hop += 1
        elif (value := next(values, None)) is not None:
            words, *clauses = without_comments(value).lower().split(";")
            results = [result for clause in clauses if (result := _result(clause))]
            yield _Header(next(iter(words.split()), ""), results, hop)


def _results(raw: bytes, authserv_id: str) -> list[_Result]:
    wanted, run = authserv_id.strip().lower(), list[_Header]()
    for header in _headers(raw):
        is_wanted = header.server == wanted or header.server.endswith(f".{wanted}")
        if run and not (is_wanted and _goes_on(run[0], header)):
            break
        run += [header] if is_wanted else []
    is_split = run and (_check_named(run[0].server) or run[0].server in _HEADER_FOR_EACH_CHECK)
    results = _of_each_check(run) if is_split else _of_the_first_verdict(run)
    return [result for result in results if result.method in _CHECKS]


def _check_named(server: str) -> str | None:
    found = _NAMED_FOR_A_CHECK.match(server)
    return found[1] if found else None


def _goes_on(first: _Header, header: _Header) -> bool:
    """Whether it can be part of what the provider wrote at one time."""
    if header.hop != first.hop:
        return False
    if _check_named(first.server):
        return header.methods == {_check_named(header.server)}
    return header.server == first.server


def _of_the_first_verdict(run: list[_Header]) -> list[_Result]:
    """Fastmail puts headers on other matters above it. Gmail's may speak of SPF alone."""
    return next((header.results for header in run if header.methods & {*_CHECKS, "none"}), [])


def _of_each_check(run: list[_Header]) -> list[_Result]:
    """The topmost header on each check is the provider's, and so is any that lies above one."""
    results, between, seen = list[_Result](), list[_Result](), set[str]()
    for header in run:
        if checks := header.methods & _CHECKS - seen:
            results += [*between, *(r for r in header.results if r.method in checks)]
            between, seen = [], seen | checks
        elif header.methods == {"dkim"}:  # one for each signature
            between += header.results
        elif header.methods & _CHECKS:
            break
        if _fails_dmarc(results):
            break
    return results


def _result(clause: str) -> _Result | None:
    words = re.sub(" ?= ?", "=", " ".join(clause.split())).split()
    pairs = [(name, value) for name, _, value in (word.partition("=") for word in words)]
    if not pairs:
        return None
    method, outcome = pairs[0]
    return _Result(method.partition("/")[0], outcome, dict(pairs[1:]))


def _fails_dmarc(results: list[_Result]) -> bool:
    return any((result.method, result.outcome) == ("dmarc", "fail") for result in results)


def _vouches(result: _Result, domain: str) -> bool:
    if result.outcome != "pass" or not domain:
        return False
    said = result.properties
    if result.method == "dmarc":
        return _is_aligned(said.get("header.from", domain), domain)
    if result.method == "spf":  # not smtp.helo, which names a server and no sender
        checked = said.get("smtp.mailfrom") or said.get("smtp.mail", "")
    else:
        checked = said.get("header.d") or said.get("header.i", "")
    return _is_aligned(checked.rpartition("@")[2], domain)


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
