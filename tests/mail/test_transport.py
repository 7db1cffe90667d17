"""Mail in and out: through real servers on loopback, and through files."""

import os
import socket
import sys
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path

import pytest

from pbm.mail.settings import read_settings
from pbm.mail.transport import (
    MailboxError,
    RefusedError,
    TryLaterError,
    access,
    arrivals,
    carrier,
    local,
)
from tests.support.mailservers import (
    HOST,
    PASSWORD,
    PASSWORD_ENV,
    REFEREE,
    toml_table,
    write_settings,
)

pytest_plugins = ["tests.support.mailservers"]

NOON = datetime(2020, 6, 5, 12, tzinfo=UTC)
ANN, BOB = "ann@north.example", "bob@south.example"
PADDING = b"x" * 70 + b"\r\n"


def hour(number):
    return NOON + timedelta(hours=number)


def letter(number):
    """A message that arrived so many hours after noon, whatever its sender says."""
    return (
        f"Received: by mx.pbm.example;\r\n\t{format_datetime(hour(number))}\r\n"
        "Received: by forged.example; Mon, 1 Jan 2001 00:00:00 +0000\r\n"
        f"Date: Mon, 1 Jan 2001 00:00:00 +0000\r\nFrom: Ann <{ANN}>\r\n\r\nletter {number}\r\n"
    ).encode()


def reply(identity="<1@pbm.example>"):
    message = EmailMessage()
    message["From"], message["To"], message["Message-ID"] = REFEREE, ANN, identity
    message.set_content("Gr\u00fc\u00dfe\n.\nFrom the front\n")
    return message


def printing(text):
    return [sys.executable, "-c", f"print({text!r})"]


def raws(found):
    return [arrived.raw for arrived in found]


def until_failure(stream, match):
    found = []
    with pytest.raises(MailboxError, match=match):
        for arrived in stream:
            found.append(arrived)
    return found


@pytest.fixture
def using(tmp_path):
    """Settings with these tables."""

    def settings(*tables):
        write_settings(tmp_path, *tables)
        return read_settings(tmp_path)

    return settings


@pytest.fixture
def sending(using, tmp_path):
    return lambda *tables: carrier(using(toml_table("files", path="in"), *tables), tmp_path)


class OnDisk:
    """A mailbox on disk, filled as Dovecot's is."""

    def __init__(self, kind, path):
        self.kind, self.path = kind, path
        self.folder = {"maildir": path / "new", "files": path, "mbox": path.parent}[kind]
        self.folder.mkdir(parents=True, exist_ok=True)
        if kind == "maildir":
            (path / "cur").mkdir()
        if kind == "mbox":
            path.touch()
            os.utime(path, (0, 0))

    def table(self):
        return toml_table(self.kind, path=self.path)

    def deliver(self, raw, arrived):
        file = self.path if self.kind == "mbox" else self.folder / f"{arrived:%H}.eml"
        if self.kind == "mbox":
            raw = f"From {ANN} {arrived:%a %b %d %H:%M:%S %Y %z}\n".encode() + raw + b"\n"
        with file.open("ab") as output:
            output.write(raw)
        os.utime(file, (arrived.timestamp(), arrived.timestamp()))
        return file


@pytest.fixture(params=["imap", "maildir", "mbox", "files"])
def mailbox(request, tmp_path):
    if request.param == "imap":
        return request.getfixturevalue("dovecot")
    return OnDisk(request.param, tmp_path / "box")


class TestEveryMailbox:
    def test_gives_exact_bytes_oldest_first(self, mailbox, using):
        settings = using(mailbox.table())
        assert not list(arrivals(settings, ""))
        odd = letter(1) + b"caf\xe9 \xff  \r\n.\r\n" + b"long " * 400 + b"\r\n"
        mailbox.deliver(letter(2), hour(2))
        mailbox.deliver(odd, hour(1))
        found = [(arrived.raw, arrived.time) for arrived in arrivals(settings, "")]
        assert found == [(odd, hour(1)), (letter(2), hour(2))]

    def test_goes_on_from_any_cursor(self, mailbox, using):
        settings = using(mailbox.table())
        for number in (2, 3, 1):
            mailbox.deliver(letter(number), hour(number))
        found = list(arrivals(settings, ""))
        mailbox.deliver(letter(4), hour(4))
        for number, arrived in enumerate(found, start=1):
            rest = [letter(later) for later in range(number + 1, 5)]
            assert raws(arrivals(settings, arrived.cursor)) == rest
        *_, last = arrivals(settings, found[-1].cursor)
        assert not list(arrivals(settings, last.cursor))

    def test_finds_an_old_message_that_is_put_in_late(self, mailbox, using):
        settings = using(mailbox.table())
        mailbox.deliver(letter(2), hour(2))
        [first] = arrivals(settings, "")
        mailbox.deliver(letter(1), hour(1))
        assert letter(1) in raws(arrivals(settings, first.cursor))

    @pytest.mark.parametrize("cursor", ["nonsense", "0123456789abcdef-7 99", "a b c"])
    def test_starts_again_at_the_cursor_of_another(self, mailbox, using, cursor):
        mailbox.deliver(letter(1), hour(1))
        assert raws(arrivals(using(mailbox.table()), cursor)) == [letter(1)]

    def test_only_describes_what_is_too_large(self, mailbox, using):
        large = letter(1) + PADDING * 600_000
        mailbox.deliver(large, hour(1))
        mailbox.deliver(letter(2), hour(2))
        first, second = arrivals(using(mailbox.table()), "")
        assert (second.raw, second.oversize) == (letter(2), None) and ANN.encode() in first.raw
        assert ANN in first.oversize and "43,200," in first.oversize

    def test_never_takes_the_senders_time(self, mailbox, using):
        mailbox.deliver(letter(1).replace(b"Jun 2020", b"garbled"), hour(5))
        [arrived] = arrivals(using(mailbox.table()), "")
        assert arrived.time == hour(5)


class TestImap:
    def test_takes_internaldate_and_marks_nothing(self, dovecot, using):
        file = dovecot.deliver(letter(1), hour(7))
        [arrived] = arrivals(using(dovecot.table()), "")
        assert arrived.time == hour(7)
        assert file.exists()

    def test_rescans_when_uidvalidity_changes(self, dovecot, using):
        settings = using(dovecot.table())
        gone = dovecot.deliver(letter(1), hour(1))
        dovecot.deliver(letter(2), hour(2))
        *_, last = arrivals(settings, "")
        gone.unlink()
        dovecot.deliver(letter(3), hour(3))
        dovecot.change_uidvalidity()
        assert raws(arrivals(settings, last.cursor)) == [letter(2), letter(3)]

    def test_comes_back_to_a_message_that_the_server_could_not_read(self, dovecot, using):
        settings = using(dovecot.table())
        files = [dovecot.deliver(letter(number), hour(number)) for number in (1, 2, 3)]
        files[1].chmod(0)
        found = until_failure(arrivals(settings, ""), "message 2")
        assert raws(found) == [letter(1), letter(3)]
        files[1].chmod(0o600)
        assert raws(arrivals(settings, found[-1].cursor)) == [letter(2)]

    def test_passes_over_a_message_deleted_meanwhile(self, dovecot, using):
        files = [dovecot.deliver(letter(number), hour(number)) for number in (1, 2, 3)]
        settings = using(dovecot.table())
        first = next(arrivals(settings, ""))
        files[1].unlink()
        assert raws(arrivals(settings, first.cursor)) == [letter(3)]

    def test_goes_on_after_a_dropped_connection(self, dovecot, using):
        for number in (1, 2, 3):
            dovecot.deliver(letter(number), hour(number))
        stream = arrivals(using(dovecot.table()), "")
        next(stream)
        dovecot.restart()
        assert raws(stream) == [letter(2), letter(3)]

    def test_loses_nothing_when_the_server_goes_down(self, dovecot, using):
        settings = using(dovecot.table())
        for number in (1, 2):
            dovecot.deliver(letter(number), hour(number))
        stream = arrivals(settings, "")
        first = next(stream)
        dovecot.stop()
        assert not until_failure(stream, "the server is down")
        dovecot.start()
        assert raws(arrivals(settings, first.cursor)) == [letter(2)]

    @pytest.mark.parametrize(
        ("changes", "cause"),
        [
            ({"ca_file": None}, "certificate does not verify"),
            ({"host": "localhost"}, "certificate does not verify"),
            ({"ca_file": "absent.pem"}, "absent.pem cannot be used"),
            ({"folder": "Br\u00e9ves"}, "check folder"),
            ({"password_env": "PBM_UNSET"}, "PBM_UNSET is not set"),
        ],
    )
    def test_names_the_cause(self, dovecot, using, changes, cause):
        until_failure(arrivals(using(dovecot.table(**changes)), ""), cause)

    def test_does_not_show_a_wrong_password(self, dovecot, using, monkeypatch):
        monkeypatch.setenv(PASSWORD_ENV, "hunter2")
        with pytest.raises(MailboxError, match=r"login of .* was refused") as refusal:
            list(arrivals(using(dovecot.table()), ""))
        assert "hunter2" not in str(refusal.value)

    def test_logs_in_with_a_token(self, dovecot, using):
        if not dovecot.is_2_3:
            pytest.skip("Dovecot 2.4 takes tokens only from an OAuth provider")
        dovecot.deliver(letter(1), hour(1))
        good = using(dovecot.table(password_env=None, token_command=printing(PASSWORD)))
        assert raws(arrivals(good, "")) == [letter(1)]
        stale = using(dovecot.table(password_env=None, token_command=printing("stale")))
        until_failure(arrivals(stale, ""), "check user and token_command")


class TestOnDisk:
    @pytest.mark.parametrize("kind", ["maildir", "mbox", "files"])
    def test_a_missing_mailbox_is_named(self, using, kind):
        until_failure(arrivals(using(toml_table(kind, path="none")), ""), rf"path in \[{kind}\]")

    def test_a_maildir_message_is_not_new_for_being_read(self, using, tmp_path):
        box = OnDisk("maildir", tmp_path / "box")
        file = box.deliver(letter(1), hour(9))
        [arrived] = arrivals(using(box.table()), "")
        assert arrived.time == hour(1)
        file.rename(box.path / "cur" / f"{file.name}:2,S")
        assert not list(arrivals(using(box.table()), arrived.cursor))

    def test_a_growing_file_is_left_for_next_time(self, using, tmp_path, monkeypatch):
        box = OnDisk("files", tmp_path / "box")
        box.deliver(letter(1)[:-5], hour(1))
        (box.path / "empty.eml").touch()
        (box.path / "notes.txt").write_text("not mail")
        with monkeypatch.context() as patch:
            patch.setattr(local, "wait_for_quiet", lambda _: box.deliver(letter(1)[-5:], hour(1)))
            assert not list(arrivals(using(box.table()), ""))
        (box.path / "empty.eml").unlink()
        assert raws(arrivals(using(box.table()), "")) == [letter(1)]

    def test_an_unreadable_file_holds_up_no_other(self, using, tmp_path, monkeypatch):
        box = OnDisk("files", tmp_path / "box")
        closed, _ = (box.deliver(letter(number), hour(number)) for number in (1, 2))
        settings, really_open = using(box.table()), Path.open

        # Permissions would not stop root.
        def guarded(path, *mode):
            if path == closed:
                raise PermissionError(13, "Permission denied")
            return really_open(path, *mode)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "open", guarded)
            [arrived] = until_failure(arrivals(settings, ""), closed.name)
        assert letter(1) in raws(arrivals(settings, arrived.cursor))

    @pytest.mark.parametrize("sign", ["cut short", "locked"])
    def test_an_unfinished_mbox_entry_is_left(self, using, tmp_path, monkeypatch, sign):
        box = OnDisk("mbox", tmp_path / "box")
        box.deliver(letter(1), hour(1))
        box.deliver(letter(2), hour(2))
        if sign == "locked":
            (tmp_path / "box.lock").touch()
        else:
            os.truncate(box.path, box.path.stat().st_size - 5)
        monkeypatch.setattr("time.time", lambda: box.path.stat().st_mtime + 10)
        assert raws(arrivals(using(box.table()), "")) == [letter(1)]

    def test_an_mbox_gives_the_same_bytes_once_rewritten(self, using, tmp_path):
        box = OnDisk("mbox", tmp_path / "box")
        box.deliver(letter(1), hour(1))
        box.deliver(letter(2) + b">From here\r\nStatus: fine\r\n", hour(2))
        _, before = arrivals(using(box.table()), "")
        assert before.raw == letter(2) + b"From here\r\nStatus: fine\r\n"
        box.path.unlink()
        box.deliver(b"Status: RO\n" + letter(2) + b">From here\r\nStatus: fine\r\n", hour(2))
        box.deliver(letter(3), hour(3))
        assert raws(arrivals(using(box.table()), before.cursor)) == [before.raw, letter(3)]

    def test_an_mbox_that_grows_meanwhile_is_read_again(self, using, tmp_path, monkeypatch):
        box = OnDisk("mbox", tmp_path / "box")
        late = [letter(1)]
        monkeypatch.setattr(
            local, "wait_for_quiet", lambda _: late and box.deliver(late.pop(), NOON)
        )
        assert raws(arrivals(using(box.table()), "")) == [letter(1)]

    def test_another_file_is_no_mbox(self, using, tmp_path):
        file = OnDisk("files", tmp_path / "box").deliver(letter(1), hour(1))
        until_failure(arrivals(using(toml_table("mbox", path=file)), ""), "is not an mbox")

    def test_the_outbox_holds_each_message_once(self, sending, tmp_path):
        with sending() as out:
            for identity in ("<../a.b@x>", "<../a.b@x>", "<../a-b@x>"):
                out.send(reply(identity), ANN)
        files = list((tmp_path / "outbox").iterdir())
        assert [file.suffix for file in files] == [".eml", ".eml"]
        saved = message_from_bytes(files[0].read_bytes(), policy=policy.default)
        assert saved.get_content().splitlines() == reply().get_content().splitlines()

    def test_an_outbox_that_cannot_be_written_is_tried_later(self, sending, tmp_path):
        (tmp_path / "outbox").touch()
        assert failure(sending(), "cannot be written").everyone


def failure(way_out, match):
    with way_out as out, pytest.raises(TryLaterError, match=match) as caught:
        out.send(reply(), ANN)
    return caught.value


class TestSmtp:
    @pytest.mark.parametrize("security", ["tls", "starttls"])
    def test_sends_only_under_verified_tls(self, smtpd, sending, security):
        smtpd.security = security
        smtpd.restart()
        assert failure(sending(smtpd.table(ca_file=None)), "does not verify").everyone
        with sending(smtpd.table()) as out:
            assert not smtpd.logins
            out.send(reply(), BOB)
            out.send(reply(), BOB)
        assert smtpd.kept == {BOB: [reply().as_bytes(policy=policy.SMTP)] * 2}
        assert len(smtpd.logins) == 1

    def test_a_message_comes_back_by_imap(self, mailservers, tmp_path, monkeypatch):
        mailservers.write_settings(tmp_path)
        mailservers.smtp.clock = lambda: NOON
        mailservers.smtp.post(letter(1), ANN)
        monkeypatch.setenv(PASSWORD_ENV, 'gr\u00fcn "\u00df"')
        for server in (mailservers.imap, mailservers.smtp):
            server.password = os.environ[PASSWORD_ENV]
            server.restart()
        with carrier(read_settings(tmp_path), tmp_path) as out:
            out.send(reply(), REFEREE)
        posted, sent = arrivals(read_settings(tmp_path), "")
        assert posted.time == NOON and posted.raw.endswith(letter(1))
        assert sent.raw.startswith(f"Return-Path: <{REFEREE}>".encode())

    def test_logs_in_with_a_token(self, smtpd, sending):
        stale = smtpd.table(password_env=None, token_command=printing("stale"))
        assert failure(sending(stale), "check user and token_command").everyone
        with sending(smtpd.table(password_env=None, token_command=printing(PASSWORD))) as out:
            out.send(reply(), ANN)
        assert smtpd.logins == ["XOAUTH2"] and smtpd.messages(ANN)

    def test_sends_to_an_address_that_is_not_ascii(self, smtpd, sending):
        with sending(smtpd.table()) as out:
            out.send(reply(), "j\u00f6rg@north.example")
        assert list(smtpd.kept) == ["j\u00f6rg@north.example"]

    def test_a_wrong_password_stops_everyone(self, smtpd, sending):
        smtpd.password = "another"
        assert failure(sending(smtpd.table()), "login of .* was refused").everyone

    def test_reconnects_unless_the_server_stays_down(self, smtpd, sending):
        with sending(smtpd.table()) as out:
            out.send(reply(), ANN)
            smtpd.restart()
            out.send(reply(), ANN)
            smtpd.stop()
            with pytest.raises(TryLaterError, match="the server is down") as caught:
                out.send(reply(), ANN)
        assert caught.value.everyone and len(smtpd.kept[ANN]) == 2

    @pytest.mark.parametrize(
        ("at", "answer", "everyone"),
        [
            ("RCPT", "450 greylisted", False),
            ("DATA", f"451 trouble with {PASSWORD}", False),
            ("RCPT", "421 closing", True),
            ("MAIL", "451 slow down", True),
            ("MAIL", "553 not your address", True),
            ("DATA", "550 5.4.5 daily limit", True),
            ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceeded", True),
            ("RCPT", "550 5.7.1 Sending limit exceeded", True),
        ],
    )
    def test_tries_later(self, smtpd, sending, at, answer, everyone):
        smtpd.answer(answer, at=at)
        error = failure(sending(smtpd.table()), answer[:3])
        assert error.everyone == everyone and PASSWORD not in str(error)

    @pytest.mark.parametrize("at", ["RCPT", "DATA"])
    def test_a_refusal_holds_up_no_other(self, smtpd, sending, at):
        smtpd.answer("550 no such user", to=ANN, at=at)
        with sending(smtpd.table()) as out:
            with pytest.raises(RefusedError, match="550 no such user"):
                out.send(reply(), ANN)
            out.send(reply(), BOB)
        assert list(smtpd.kept) == [BOB]


class TestAccess:
    def test_a_silent_server_is_given_up(self, using, sending, monkeypatch):
        monkeypatch.setattr(access, "NETWORK_SECONDS", 0.05)
        monkeypatch.setenv(PASSWORD_ENV, PASSWORD)
        with socket.create_server((HOST, 0)) as silent:
            keys = {"host": HOST, "port": silent.getsockname()[1], "password_env": PASSWORD_ENV}
            until_failure(arrivals(using(toml_table("imap", **keys)), ""), "did not answer")
            for security in ("tls", "starttls"):
                failure(sending(toml_table("smtp", security=security, **keys)), "did not answer")

    @pytest.mark.parametrize(
        ("command", "cause"),
        [
            ([sys.executable, "-c", "print('hunter2'); exit('hunter2')"], "failed with status 1"),
            ([sys.executable, "-c", "pass"], "printed nothing"),
            (["./absent", "hunter2"], "cannot be run"),
        ],
    )
    def test_a_failing_command_gives_nothing_away(self, smtpd, sending, command, cause):
        table = smtpd.table(password_env=None, password_command=command)
        assert "hunter2" not in str(failure(sending(table), cause))

    def test_a_command_that_hangs_is_given_up(self, smtpd, sending, monkeypatch):
        monkeypatch.setattr(access, "COMMAND_SECONDS", 0.05)
        command = [sys.executable, "-c", "import time; time.sleep(600)"]
        failure(sending(smtpd.table(password_env=None, password_command=command)), "not finish")

    def test_a_command_runs_at_home_and_only_when_needed(self, smtpd, sending, tmp_path):
        command = [sys.executable, "-c", "print(open('secret').read())"]
        with sending(smtpd.table(password_env=None, password_command=command)) as out:
            (tmp_path / "secret").write_text(f"{PASSWORD}\nuser: referee\n")
            out.send(reply(), ANN)
