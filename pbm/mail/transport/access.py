"""What IMAP and SMTP both need to reach a server: verified TLS, a secret, and words for failure."""

import os
import socket
import ssl
import subprocess
from collections.abc import Sequence
from pathlib import Path

from pbm.errors import PbmError
from pbm.mail.settings import Server

NETWORK_SECONDS = 60.0
COMMAND_SECONDS = 60.0

_LONGEST_REPLY = 300


class AccessError(PbmError):
    """What is needed to reach a server is not to be had on this machine."""


def tls_context(server: Server) -> ssl.SSLContext:
    """Left to themselves, imaplib and smtplib would check no certificate."""
    try:
        return ssl.create_default_context(cafile=server.ca_file)
    except OSError as error:
        raise AccessError(
            f"ca_file {server.ca_file} cannot be used ({error.strerror}); "
            "name a file of PEM certificates"
        ) from None


def fetch_secret(server: Server, home: Path) -> str:
    """The password or token, afresh for each login, since a token soon expires."""
    if command := server.password_command or server.token_command:
        return _from_command(command, home, f"{server.secret_source} ({command[0]})")
    return _from_environment(server.password_env or "")


def explain(error: Exception, secret: str = "") -> str:
    """Why talking to a server failed."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate does not verify ({error.verify_message}); check host, "
            "and if the server has a private authority, name its certificate with ca_file"
        )
    if isinstance(error, ssl.SSLEOFError):
        return "it hung up"
    if isinstance(error, ssl.SSLError):
        return f"TLS could not be set up ({error.reason}); check that the port is one for TLS"
    if isinstance(error, socket.gaierror):
        return "its name is not known; check host, and the network"
    if isinstance(error, TimeoutError):
        return "it did not answer in time; check host and port, and the network"
    if isinstance(error, ConnectionRefusedError):
        return "the connection was refused; the server is down, or host or port is wrong"
    return quoted(str(error), secret)


def quoted(reply: str | bytes, secret: str) -> str:
    """A server's words on one line, and without the secret, which a server might repeat."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    if secret:
        text = text.replace(secret, "...")
    return " ".join(text.split())[:_LONGEST_REPLY]


def login_advice(server: Server) -> str:
    needs = "" if server.token_command else " (many providers need an app password)"
    return f"check user and {server.secret_source}{needs}"


def _from_environment(name: str) -> str:
    if secret := os.environ.get(name, "").strip("\r\n"):
        return _checked(secret, "password_env")
    # What does not look like a variable's name may be the password, put there by mistake.
    shown = name if name.isupper() else "that password_env names"
    raise AccessError(f"the environment variable {shown} is not set; set it to the password")


def _from_command(command: Sequence[str], home: Path, name: str) -> str:
    """The first line that a command prints. All else that it says may be secret too."""
    try:
        done = subprocess.run(
            command,
            cwd=home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=COMMAND_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise AccessError(
            f"{name} did not finish in {COMMAND_SECONDS:g} seconds; it must not wait for an answer"
        ) from None
    except OSError as error:
        raise AccessError(f"{name} cannot be run: {error.strerror}; give its full path") from None
    if done.returncode:
        raise AccessError(f"{name} failed with status {done.returncode}; run it by hand to see why")
    lines = done.stdout.decode("utf-8-sig", "surrogateescape").splitlines()
    if not lines or not lines[0]:
        raise AccessError(f"{name} printed nothing; it must print the secret on its first line")
    return _checked(lines[0], name)


def _checked(secret: str, name: str) -> str:
    if not secret.isprintable():
        raise AccessError(f"the secret from {name} is not one line of plain UTF-8; type it again")
    return secret
