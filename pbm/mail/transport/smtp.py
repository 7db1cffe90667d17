"""Sending through an SMTP server, over verified TLS."""

import re
import smtplib
from base64 import b64encode
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

from pbm.errors import PbmError
from pbm.mail.settings import Smtp
from pbm.mail.transport import access
from pbm.mail.transport.base import RefusedError, TryLaterError, on_the_wire

# The machine's own name would cost a look-up, and be shown to every player.
_GREETING_NAME = "[127.0.0.1]"
_LOGGED_IN, _CHALLENGE, _CLOSING, _LOGIN_NEEDED, _TOO_LARGE = 235, 334, 421, 530, 552
# Providers give a 5xx for their own sending limits too: Gmail 550 5.4.5, Microsoft 554 5.2.0.
_OUR_LIMIT = re.compile(
    rb"5\.4\.5|5\.1\.(8|90)\b|quota|(send\w*|daily|hourly|rate)[ -]?limit|too many (mess|mail|em)",
    re.I,
)
_THEIR_LIMIT = re.compile(rb"5\.2\.[1-3]|5\.3\.4|mailbox|over ?quota|size", re.IGNORECASE)
_SURELY_OURS = re.compile(rb"submission|sender|sending", re.IGNORECASE)


class SmtpCarrier:
    """One connection, made at the first message and kept for the rest."""

    def __init__(self, server: Smtp, sender: str, home: Path) -> None:
        self._server = server
        self._sender = sender
        self._home = home
        self._client: smtplib.SMTP | None = None
        self._secret = ""

    def send(self, message: EmailMessage, recipient: str) -> None:
        for may_retry in (True, False):
            try:
                return self._transmit(message, recipient)
            except OSError as error:
                reply = _reply(error, recipient)
                if not reply or reply[0] == _CLOSING:
                    self.close()
                    if may_retry:
                        continue
                raise self._failure(error, reply, recipient) from None
        return None

    def close(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(OSError):
                client.quit()
            client.close()

    def _transmit(self, message: EmailMessage, recipient: str) -> None:
        client = self._client or self._open()
        international = not (self._sender + recipient).isascii()
        options = ["BODY=8BITMIME"] if client.has_extn("8bitmime") else []
        if international:
            if not client.has_extn("smtputf8"):
                raise RefusedError(self._about(f"it takes only ASCII addresses, not {recipient}"))
            options.append("SMTPUTF8")
        # Not send_message, which would turn a line's "From " into ">From ".
        client.sendmail(self._sender, [recipient], on_the_wire(message, international), options)

    def _open(self) -> smtplib.SMTP:
        try:
            if self._server.secret_source:
                self._secret = access.fetch_secret(self._server, self._home)
            client = self._connect()
            if self._secret:
                self._log_in(client)
        except (OSError, access.AccessError) as error:
            self.close()
            raise TryLaterError(self._about(self._why_not_open(error)), everyone=True) from None
        return client

    def _connect(self) -> smtplib.SMTP:
        context = access.tls_context(self._server)
        where = self._server.host, self._server.port, _GREETING_NAME
        if self._server.security == "tls":
            self._client = smtplib.SMTP_SSL(*where, timeout=access.NETWORK_SECONDS, context=context)
        else:
            self._client = smtplib.SMTP(*where, timeout=access.NETWORK_SECONDS)
            self._client.starttls(context=context)
        self._client.ehlo_or_helo_if_needed()
        return self._client

    def _log_in(self, client: smtplib.SMTP) -> None:
        user, secret = self._server.user, self._secret
        if self._server.token_command:
            _authenticate(client, "XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1")
        elif (user + secret).isascii():
            client.login(user, secret)
        else:
            _authenticate(client, "PLAIN", f"\0{user}\0{secret}")

    def _why_not_open(self, error: Exception) -> str:
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return (
                f"the login of {self._server.user} was refused "
                f"({error.smtp_code} {access.quoted(error.smtp_error, self._secret)}); "
                + access.login_advice(self._server)
            )
        # smtplib wraps a time-out in an error of its own.
        if isinstance(error.__context__, TimeoutError):
            error = error.__context__
        if isinstance(error, smtplib.SMTPException):
            return f"{access.explain(error, self._secret)}; check port and security in [smtp]"
        return access.explain(error, self._secret)

    def _failure(self, error: OSError, reply: tuple[int, bytes] | None, recipient: str) -> PbmError:
        """Whose trouble it is, and whether it will pass."""
        start = self._about(f"the message to {recipient} was not taken")
        if not reply:
            # The server has just let us in again, so the fault may lie with this message.
            return TryLaterError(f"{start}: {access.explain(error, self._secret)}")
        code, words = reply
        text = f"{start}: {code} {access.quoted(words, self._secret)}"
        sender_refused = isinstance(error, smtplib.SMTPSenderRefused) and code != _TOO_LARGE
        if sender_refused or code in (_CLOSING, _LOGIN_NEEDED) or _is_our_limit(words):
            return TryLaterError(text, everyone=True)
        of_the_content = not isinstance(error, smtplib.SMTPRecipientsRefused)
        return RefusedError(text, of_the_content) if code >= 500 else TryLaterError(text)

    def _about(self, cause: str) -> str:
        return f"SMTP server {self._server.host}, port {self._server.port}: {cause}"


def _is_our_limit(words: bytes) -> bool:
    may_be_theirs = _THEIR_LIMIT.search(words) and not _SURELY_OURS.search(words)
    return bool(_OUR_LIMIT.search(words) and not may_be_theirs)


def _authenticate(client: smtplib.SMTP, mechanism: str, response: str) -> None:
    """smtplib's own login knows neither XOAUTH2 nor any letter outside ASCII."""
    code, words = client.docmd("AUTH", f"{mechanism} {b64encode(response.encode()).decode()}")
    if code == _CHALLENGE:
        # XOAUTH2 puts its refusal as a challenge, and wants an empty line in answer.
        code, words = client.docmd("")
    if code != _LOGGED_IN:
        raise smtplib.SMTPAuthenticationError(code, words)


def _reply(error: OSError, recipient: str) -> tuple[int, bytes] | None:
    """The server's answer, if it gave one."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return error.recipients[recipient]
    if isinstance(error, smtplib.SMTPResponseException):
        words = error.smtp_error
        return error.smtp_code, words if isinstance(words, bytes) else words.encode()
    return None
