"""Getting one document from the web, within bounds of time, size and patience.

An address may hold a key, so a message names only the host, and quotes nothing that the server
or the library wrote.
"""

import ssl
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead, InvalidURL
from ipaddress import ip_address
from threading import Thread
from urllib import request
from urllib.error import URLError
from urllib.parse import urljoin, urlsplit

from pbm.errors import PbmError

_PASSING_TROUBLE = frozenset({408, 425, 429, 500, 502, 503, 504})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_MOST_REDIRECTS = 3
_CHUNK_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class Limits:
    """`seconds` is for one whole attempt. The pause between attempts doubles each time."""

    size: int = 20_000_000
    seconds: float = 30
    attempts: int = 3
    first_pause: float = 2
    longest_pause: float = 60


USUAL_LIMITS = Limits()


class DownloadError(PbmError):
    """A document could not be had. `status` is the server's HTTP status, if that was the cause."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class _Failure:
    """A value and not an exception, so that no traceback leads back to the library's own."""

    cause: str
    may_pass: bool = False
    status: int | None = None
    retry_after: str = ""


def download(
    url: str,
    *,
    headers: Mapping[str, str] | None = None,
    what: str,
    limits: Limits = USUAL_LIMITS,
    sleep: Callable[[float], object] = time.sleep,
) -> bytes:
    """The body of the reply to a GET. `what` names the document in messages."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    host = _checked_host(url, what)
    # The loop is ours because a pool's retries end with the headers, and a body can break off.
    retry = Retry(
        total=limits.attempts - 1,
        backoff_factor=limits.first_pause,
        backoff_max=limits.longest_pause,
        retry_after_max=sys.maxsize,
    )
    while isinstance(outcome := _attempt_in_time(url, headers or {}, limits), _Failure):
        cause, asked = f"cannot download {what}: {host} {outcome.cause}", 0.0
        with suppress(InvalidHeader, ValueError, OverflowError):
            asked = retry.parse_retry_after(outcome.retry_after)
        if asked > limits.longest_pause:
            wait = f"and asks for a wait of {asked:,.0f} seconds"
            raise DownloadError(f"{cause}, {wait}", outcome.status)
        if not (outcome.may_pass and retry.total):
            tries = f" ({len(retry.history) + 1} attempts)" if retry.history else ""
            raise DownloadError(cause + tries, outcome.status)
        retry = retry.increment()
        # urllib3 would make the first retry at once.
        sleep(max(retry.get_backoff_time(), min(limits.first_pause, limits.longest_pause), asked))
    return outcome


def _checked_host(url: str, what: str) -> str:
    scheme, host, _ = _origin(url)
    if host and (scheme == "https" or (scheme == "http" and _is_loopback(host))):
        return host
    raise DownloadError(
        f"cannot download {what}: the address must be https://HOST/... "
        "(http is for this computer only)"
    )


def _origin(url: str) -> tuple[str, str, int | None]:
    """The scheme, host and port, which are empty if the address is malformed."""
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.scheme, parts.hostname or "", parts.port
    return "", "", None


def is_on_this_computer(url: str) -> bool:
    return _is_loopback(_origin(url)[1])


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


def _attempt_in_time(url: str, headers: Mapping[str, str], limits: Limits) -> bytes | _Failure:
    # A socket's time-out bounds each read, but neither a name look-up nor a reply that drips in.
    # The thread is a daemon, so that one left behind cannot keep the program from ending.
    outcome: Future[bytes | _Failure] = Future()

    def work() -> None:
        try:
            outcome.set_result(_follow(url, headers, limits))
        except Exception as error:
            outcome.set_result(_failure_of(error, limits))

    Thread(target=work, daemon=True).start()
    try:
        return outcome.result(limits.seconds)
    except TimeoutError as error:
        return _failure_of(error, limits)


def _follow(url: str, headers: Mapping[str, str], limits: Limits) -> bytes | _Failure:
    deadline = time.monotonic() + limits.seconds
    opener = _opener(url)
    for _ in range(_MOST_REDIRECTS + 1):
        with opener.open(request.Request(url, headers=dict(headers)), None, limits.seconds) as got:
            if got.status == HTTPStatus.OK:
                return _body(got, limits, deadline)
            if got.status not in _REDIRECTS or "Location" not in got.headers:
                return _refusal(got)
            target = urljoin(url, got.headers["Location"])
        if _origin(target) != _origin(url):
            return _Failure("redirects to another site, which pbm does not follow")
        url = target
    return _Failure("keeps redirecting")


def _opener(url: str) -> request.OpenerDirector:
    """An opener that follows no redirect by itself, and raises for no status."""
    opener = request.OpenerDirector()
    if not is_on_this_computer(url):
        opener.add_handler(request.ProxyHandler())
    opener.add_handler(request.HTTPHandler())
    opener.add_handler(request.HTTPSHandler())
    return opener


def _body(reply: HTTPResponse, limits: Limits, deadline: float) -> bytes | _Failure:
    body = bytearray()
    while chunk := reply.read1(_CHUNK_BYTES):
        body += chunk
        if len(body) > limits.size:
            return _Failure(f"sent more than {limits.size:,} bytes")
        if time.monotonic() > deadline:
            raise TimeoutError
    if reply.length:  # What Content-Length promised, and never came.
        raise IncompleteRead(b"")
    return bytes(body) or _Failure("sent an empty reply", may_pass=True)


def _refusal(reply: HTTPResponse) -> _Failure:
    cause = f"answered {reply.status}"
    with suppress(ValueError):
        cause += f" {HTTPStatus(reply.status).phrase}"
    if reply.status not in _PASSING_TROUBLE:
        return _Failure(cause, status=reply.status)
    return _Failure(cause, True, reply.status, reply.headers.get("Retry-After", ""))


def _failure_of(error: BaseException, limits: Limits) -> _Failure:
    match error:
        case URLError(reason=BaseException() as wrapped):
            return _failure_of(wrapped, limits)
        case TimeoutError():
            return _Failure(f"did not answer in full within {limits.seconds:g} seconds", True)
        case ssl.SSLCertVerificationError():
            return _Failure("has a certificate that this computer does not trust")
        case InvalidURL() | ValueError():
            return _Failure("cannot be asked: the address or a header is malformed")
        case HTTPException() | ConnectionResetError():
            return _Failure("broke off its reply", may_pass=True)
        case OSError(strerror=str(reason)):
            return _Failure(f"cannot be reached: {reason}", may_pass=True)
        case _:
            return _Failure(f"cannot be reached: {type(error).__name__}", may_pass=True)
