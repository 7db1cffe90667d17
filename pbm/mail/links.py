"""A side's private link to `pbm serve`. Nothing is stored, and a change of key ends it."""

import hmac
from urllib.parse import quote

from pbm.log.store import Log

_LENGTH = 32


def token_for(log: Log, side: str) -> str:
    # With the game's secret, or whoever saw a link could search for the key.
    secret = f"pbm-link-1:{log.secret}:{side}:{log.register('keys')[side]}"
    return hmac.new(secret.encode(), b"link", "sha256").hexdigest()[:_LENGTH]


def link_for(url: str, folder: str, log: Log, side: str) -> str:
    return f"{url.rstrip('/')}/{quote(folder, safe='')}/{token_for(log, side)}/"


def side_of(log: Log, token: str) -> str | None:
    offered = token.encode(errors="replace")
    own = (
        s
        for s in log.register("players")
        if hmac.compare_digest(token_for(log, s).encode(), offered)
    )
    return next(own, None)
