"""What both servers share: the guards on every request, the pages for errors, and the socket."""

import errno
import hmac
import logging
import socket
from collections.abc import Callable, Collection
from urllib.parse import urlsplit

import waitress
from flask import Flask, Response, abort, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from pbm import limits
from pbm.errors import PbmError
from pbm.reports.templates import whole_names

LOOPBACK = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline';"
        " img-src 'self' data:; connect-src 'self'; form-action 'self';"
        " base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_WORDS = {
    403: "This request did not come from one of pbm's own pages.",
    413: "That is too long for a letter.",
    429: "That is too many requests. Wait a minute, and try again: nothing is lost.",
}


def own_origins(port: int) -> list[str]:
    return [f"http://{host}:{port}" for host in (LOOPBACK, "localhost")]


def guarded_app(origins: Collection[str], lost: str, complain: Callable[[str], None]) -> Flask:
    """`lost` is told to whoever lacks a good token, whatever is wrong with it."""
    app = Flask(__package__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = limits.REQUEST_BYTES
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["whole_names"] = whole_names
    hosts = {urlsplit(origin).netloc for origin in origins}

    @app.before_request
    def check_host_and_origin() -> None:
        origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
        # A form on a page that sends no referrer has the origin `null`.
        is_ours = origin in (None, *origins) or (origin, site) == ("null", "same-origin")
        if request.host.lower() not in hosts or not is_ours:
            abort(403)

    @app.before_request
    def have_no_icon() -> ResponseReturnValue | None:
        return ("", 204) if request.path == "/favicon.ico" else None

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(Exception)
    def explain(error: Exception) -> ResponseReturnValue:
        """Flask's own handler would log the path, and so the token."""
        if isinstance(error, HTTPException):
            status = error.code or 500
            text = {404: lost, **_WORDS}.get(status, error.name)
        elif isinstance(error, PbmError):
            status, text = 409, f"{str(error)[:1].upper()}{str(error)[1:]}."
        else:
            status, text = 500, "pbm has met a fault. Nothing is lost, and its terminal says more."
            complain(f"this is a fault in pbm ({type(error).__name__}: {error})")
        page = jsonify(text=text) if request.is_json else render_template("error.html", text=text)
        return page, status

    return app


def require_token(app: Flask, token: str) -> None:
    """As the first part of every path."""

    @app.before_request
    def check_token() -> None:
        offered = request.path.split("/")[1].encode(errors="replace")
        if not hmac.compare_digest(offered, token.encode()):
            abort(404)


def listen(port: int, *, or_any: bool) -> socket.socket:
    """On this computer alone. With `or_any`, a port that is in use gives way to a free one."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        if or_any and error.errno in (errno.EADDRINUSE, errno.EACCES):
            return socket.create_server((LOOPBACK, 0))
        raise PbmError(f"port {port} cannot be used: {error.strerror}; name another") from None


def run(app: Flask, listening: socket.socket) -> None:
    """Until Ctrl-C."""
    logging.getLogger("waitress").setLevel(logging.CRITICAL + 1)  # its messages quote paths
    waitress.serve(
        app,
        sockets=[listening],
        threads=8,
        connection_limit=500,
        max_request_body_size=limits.REQUEST_BYTES,
        ident="",
    )
