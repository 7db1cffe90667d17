"""A real IMAP server and a real SMTP server on loopback, with TLS and a login.

For the fixtures `dovecot`, `smtpd` and `mailservers` (both together), a test module sets
`pytest_plugins = ["tests.support.mailservers"]`.
PYTEST_DONT_REWRITE lets it import from here too.
"""

import asyncio
import os
import shutil
import signal
import smtplib
import socket
import ssl
import subprocess
import tempfile
import time
from base64 import b64decode
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.utils import format_datetime
from itertools import count
from pathlib import Path

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

HOST = "127.0.0.1"
REFEREE = "referee@pbm.example"
PASSWORD = "correct-horse-battery"
"""Both servers take it as a password, and as an XOAUTH2 token."""
PASSWORD_ENV = "PBM_TEST_PASSWORD"

_PATIENCE_SECONDS = 30

_DOVECOT_CONFIG = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = {host}
ssl = required
auth_failure_delay = 0
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
mail_uid = {uid}
mail_gid = {gid}
mail_home = {root}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = 0
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""
_DOVECOT_2_3 = """
auth_mechanisms = plain xoauth2
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
mail_location = maildir:{root}/Maildir
passdb {{
  driver = passwd-file
  args = {root}/passwd
}}
userdb {{
  driver = static
}}
"""
_DOVECOT_2_4 = """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {root}/server.pem
ssl_server_key_file = {root}/server.pem
mail_driver = maildir
mail_path = {root}/Maildir
mail_inbox_path = {root}/Maildir
passdb passwd-file {{
  passwd_file_path = {root}/passwd
}}
userdb static {{
}}
"""


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def toml_table(name, **keys):
    """A table of mail.toml, without the keys that are None."""

    def spelt(value):
        return str(value) if isinstance(value, int | list) else f"'{value}'"

    lines = [f"{key} = {spelt(value)}\n" for key, value in keys.items() if value is not None]
    return f"[{name}]\n" + "".join(lines)


def write_settings(home, *tables):
    """Write home/mail.toml for the referee's address. Plain keys go before the tables."""
    home.mkdir(parents=True, exist_ok=True)
    text = "\n".join([f'address = "{REFEREE}"', *tables])
    (home / "mail.toml").write_text(text, encoding="utf-8")


class _Server:
    """What both servers have: a port, a password, and a certificate from a throw-away authority."""

    def __init__(self, root):
        self.port = free_port()
        self.password = PASSWORD
        self.ca_file = root / "ca.pem"
        self._key_file = root / "server.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(self._key_file)

    def restart(self):
        self.stop()
        self.start()

    def _keys(self):
        return {
            "host": HOST,
            "port": self.port,
            "ca_file": self.ca_file,
            "password_env": PASSWORD_ENV,
        }


class Dovecot(_Server):
    """Dovecot, serving the referee's Maildir over IMAP."""

    def __init__(self, program, root):
        super().__init__(root)
        self.maildir = root / "Maildir"
        self._program = program
        self._root = root
        self._account = _unprivileged_account()
        self._process = None
        self._serial = count(1)
        self._validity = count(1_000)
        self.is_2_3 = subprocess.check_output([program, "--version"]).startswith(b"2.3")
        for name in ("tmp", "new", "cur"):
            (self.maildir / name).mkdir(parents=True)

    def table(self, **changes):
        return toml_table("imap", **self._keys() | changes)

    def start(self):
        self._configure()
        account = {"user": self._account.pw_uid, "group": self._account.pw_gid, "extra_groups": []}
        with (self._root / "output").open("wb") as output:
            self._process = subprocess.Popen(
                [self._program, "-F", "-c", self._root / "dovecot.conf"],
                stdout=output,
                stderr=output,
                cwd=self._root,
                process_group=0,
                **(account if os.geteuid() == 0 else {}),
            )
        self._wait_until_listening()

    def stop(self):
        """Kill the process group that `start` made, as a crash would: open connections drop."""
        if process := self._process:
            self._process = None
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            _wait_for(lambda: not _listening(self.port), "Dovecot did not stop")
            shutil.rmtree(self._root / "run", ignore_errors=True)

    def deliver(self, raw, arrived=None):
        """Put these very bytes in the mailbox, with `arrived` (or now) as their INTERNALDATE."""
        draft = self.maildir / "tmp" / f"{1_000_000_000 + next(self._serial)}.test"
        draft.write_bytes(raw)
        if arrived:
            os.utime(draft, (arrived.timestamp(), arrived.timestamp()))
        self._hand_over(draft)
        return draft.rename(self.maildir / "new" / draft.name)

    def change_uidvalidity(self):
        """Have the messages numbered afresh, as after a restore from a backup."""
        self.stop()
        for index in self.maildir.glob("dovecot*"):
            index.unlink()
        (self.maildir / "dovecot-uidlist").write_text(f"3 V{next(self._validity)} N1\n")
        self.start()

    def _configure(self):
        import grp

        config = ((_DOVECOT_2_3 if self.is_2_3 else _DOVECOT_2_4) + _DOVECOT_CONFIG).format(
            root=self._root,
            host=HOST,
            port=self.port,
            user=self._account.pw_name,
            group=grp.getgrgid(self._account.pw_gid).gr_name,
            uid=self._account.pw_uid,
            gid=self._account.pw_gid,
        )
        (self._root / "dovecot.conf").write_text(config.lstrip())
        (self._root / "passwd").write_bytes(f"{REFEREE}:{{PLAIN}}{self.password}\n".encode())
        for path in (self._root, *self._root.rglob("*")):
            self._hand_over(path)

    def _hand_over(self, path):
        os.lchown(path, self._account.pw_uid, self._account.pw_gid)

    def _wait_until_listening(self):
        def settled():
            return self._process.poll() is not None or _listening(self.port)

        _wait_for(settled, "Dovecot did not start")
        assert self._process.poll() is None, (self._root / "output").read_text()


class Smtpd(_Server):
    """aiosmtpd. Mail for the referee goes into `mailbox`, if there is one; the rest is kept."""

    def __init__(self, root):
        super().__init__(root)
        self.security = "tls"
        """Or "starttls", from the next restart."""
        self.mailbox = None
        self.clock = lambda: datetime(2026, 3, 2, 23, tzinfo=UTC)
        """Gives the time of arrival."""
        self.kept = defaultdict(list)
        """The bytes of each recipient's messages."""
        self.logins = []
        """The mechanism of each login that succeeded."""
        self.refuses_attachments = False
        self._replies = {}
        self._controller = None

    def table(self, **changes):
        return toml_table("smtp", **self._keys() | {"security": self.security} | changes)

    def start(self):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(self._key_file)
        # aiosmtpd counts only STARTTLS as TLS when it decides whether to offer a login.
        tls = {"ssl_context": context, "auth_require_tls": False}
        starttls = {"tls_context": context, "require_starttls": True}
        self._controller = _Controller(
            self,
            hostname=HOST,
            port=self.port,
            server_hostname="mx.pbm.example",
            ready_timeout=_PATIENCE_SECONDS,
            authenticator=self._authenticate,
            data_size_limit=None,
            **(tls if self.security == "tls" else starttls),
        )
        self._controller.start()

    def stop(self):
        if controller := self._controller:
            self._controller = None
            controller.stop()

    def answer(self, reply, to=None, at="RCPT"):
        """Give this reply, such as "451 busy", to MAIL, RCPT or DATA, for one recipient or all."""
        self._replies[at, to] = reply

    def accept(self):
        """Undo every `answer`."""
        self._replies.clear()

    def messages(self, recipient):
        return [message_from_bytes(raw, policy=policy.default) for raw in self.kept[recipient]]

    def post(self, raw, sender):
        """Hand in a message for the referee by SMTP, as a player's provider would."""
        context = ssl.create_default_context(cafile=self.ca_file)
        with smtplib.SMTP_SSL(HOST, self.port, "[127.0.0.1]", context=context) as client:
            client.login(REFEREE, self.password)
            client.sendmail(sender, [REFEREE], b"\r\n".join([*raw.splitlines(), b""]))

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if not session.authenticated:
            return "530 5.7.0 Log in first"
        if reply := self._reply("MAIL", None):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if reply := self._reply("RCPT", address):
            return reply
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if reply := self._reply("DATA", envelope.rcpt_tos[0]):
            return reply
        if self.refuses_attachments and b'.html"' in envelope.content:
            return "552 5.7.0 This message was blocked because of its attachment"
        for recipient in envelope.rcpt_tos:
            if recipient == REFEREE and self.mailbox:
                self._deliver(envelope)
            else:
                self.kept[recipient].append(envelope.content)
        return "250 OK"

    async def auth_XOAUTH2(self, server, words):  # noqa: N802
        if b64decode(words[1]).decode() == f"user={REFEREE}\1auth=Bearer {self.password}\1\1":
            self.logins.append("XOAUTH2")
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    def _authenticate(self, server, session, envelope, mechanism, given):
        success = (given.login, given.password) == (REFEREE.encode(), self.password.encode())
        if success:
            self.logins.append(mechanism)
        return AuthResult(success=success, handled=False)

    def _reply(self, command, recipient):
        return self._replies.get((command, recipient)) or self._replies.get((command, None))

    def _deliver(self, envelope):
        now = self.clock()
        trace = (
            f"Return-Path: <{envelope.mail_from.strip('<>')}>\r\n"
            f"Received: from [{HOST}] by mx.pbm.example with ESMTPS;\r\n"
            f"\t{format_datetime(now)}\r\n"
        )
        self.mailbox.deliver(trace.encode() + envelope.content, now)


class _Controller(Controller):
    """Drops its connections when it stops, as a server that goes down does."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._connections = []

    def factory(self):
        self._connections.append(super().factory())
        return self._connections[-1]

    def stop(self):
        asyncio.run_coroutine_threadsafe(self._hang_up(), self.loop).result(_PATIENCE_SECONDS)
        super().stop()

    async def _hang_up(self):
        for connection in self._connections:
            if connection.transport:
                connection.transport.abort()


@dataclass
class MailServers:
    imap: Dovecot
    smtp: Smtpd

    def write_settings(self, home, *more):
        """Write home/mail.toml for both servers, after any further keys and tables."""
        write_settings(home, *more, self.imap.table(), self.smtp.table())


def _unprivileged_account():
    """Dovecot will not read mail as root."""
    import pwd

    return pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _wait_for(condition, complaint):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.02)


def _find_dovecot():
    places = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/usr/local/sbin"])
    if program := shutil.which("dovecot", path=places):
        return program
    give_up = pytest.fail if os.environ.get("PBM_REQUIRE_DOVECOT") == "1" else pytest.skip
    return give_up("Dovecot is not installed (on Debian: apt-get install dovecot-imapd)")


@pytest.fixture
def dovecot(monkeypatch):
    program = _find_dovecot()
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    # Not tmp_path: that is closed to other users, and too long for the name of a socket.
    with tempfile.TemporaryDirectory(prefix="pbm-", dir="/tmp") as root:
        server = Dovecot(program, Path(root))
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture
def smtpd(monkeypatch, tmp_path_factory):
    monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
    server = Smtpd(tmp_path_factory.mktemp("smtpd"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def mailservers(dovecot, smtpd):
    smtpd.mailbox = dovecot
    return MailServers(dovecot, smtpd)
