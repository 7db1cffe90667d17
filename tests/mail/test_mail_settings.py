"""mail.toml, as people write it and get it wrong."""

from pathlib import Path

import pytest

from pbm.errors import PbmError
from pbm.mail.settings import read_settings

ADDRESS = 'address = "referee@pbm.example"\n'
IMAP = ADDRESS + '[imap]\nhost = "imap.pbm.example"\npassword_env = "PBM_PASSWORD"\n'
SMTP = '[smtp]\nhost = "smtp.pbm.example"\n'
FILES = '[files]\npath = "in"\n'


@pytest.fixture
def read(tmp_path):
    def settings(text, encoding="utf-8"):
        (tmp_path / "mail.toml").write_bytes(text.encode(encoding))
        return read_settings(tmp_path)

    return settings


def test_defaults(read):
    settings = read(IMAP)
    assert (settings.tell, settings.timezone, settings.daily_cap) == (None, "UTC", 20)
    imap = settings.imap
    assert (imap.port, imap.user, imap.folder) == (993, "referee@pbm.example", "INBOX")
    assert (settings.smtp, settings.sender_check) == (None, None)
    assert (settings.pages.fetch, settings.pages.url) == (True, None)
    assert read(IMAP + '[sender_check]\nauthserv_id = "mx.pbm.example"').sender_check.require


def test_smtp_logs_in_as_imap_does_unless_told_otherwise(read, tmp_path):
    imap = IMAP + 'user = "ref"\nca_file = "ca.pem"\n'
    same = read(imap + SMTP).smtp
    assert (same.user, same.ca_file) == ("ref", tmp_path / "ca.pem")
    assert same.password_env == "PBM_PASSWORD"
    own = read(imap + SMTP + 'user = "out"\ntoken_command = "token \'my account\'"').smtp
    assert (own.user, own.password_env, own.token_command) == ("out", None, ("token", "my account"))


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("", (465, "tls")),
        ("port = 587", (587, "starttls")),
        ('port = "587"', (587, "starttls")),
        ('security = "STARTTLS"', (587, "starttls")),
        ('port = 2465\nsecurity = "tls"', (2465, "tls")),
    ],
)
def test_port_and_security_follow_each_other(read, keys, expected):
    smtp = read(IMAP + SMTP + keys).smtp
    assert (smtp.port, smtp.security) == expected


def test_paths_start_at_home(read, tmp_path):
    assert read(ADDRESS + FILES).files.path == tmp_path / "in"
    assert read(ADDRESS + '[maildir]\npath = "~/Maildir"').maildir.path == Path.home() / "Maildir"


def test_a_folder_is_spelt_as_servers_spell_it(read):
    assert read(IMAP + 'folder = "Zu\u0308ge"').imap.folder == "Z\u00fcge"


def test_a_zone_is_spelt_properly(read):
    assert read('timezone = "europe/london"\n' + IMAP).timezone == "Europe/London"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (IMAP.replace("\n", "\r\n"), "utf-8-sig"),
        (IMAP, "utf-16"),
        (f"```toml\n{IMAP}```\n", "utf-8"),
        (IMAP.replace('"imap', '"\u200bimap'), "utf-8"),
        ("# f\u00fcr Korea\n" + IMAP, "cp1252"),
        (IMAP.replace(' "', "\u00a0\u201c").replace('"', "\u201d"), "utf-8"),
        (IMAP.replace('example"', 'example "'), "utf-8"),
    ],
)
def test_it_is_read_however_it_was_saved(read, text, encoding):
    assert read(text, encoding) == read(IMAP)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILES, "address is missing"),
        (ADDRESS, "no mailbox is named"),
        (IMAP + FILES, "[imap] and [files] each name a mailbox"),
        (IMAP + "prot = 993", "prot in [imap] is not a setting; did you mean port?"),
        (IMAP + "[smpt]", "did you mean smtp?"),
        (IMAP + "daily_cap = 5", "daily_cap in [imap] belongs at the top"),
        ('path = "in"\n' + IMAP, "belongs under [maildir] or [mbox] or [files]"),
        (ADDRESS + 'maildir = "in"', "maildir must be a table"),
        (IMAP + "port = 0", "port in [imap] must be greater than or equal to 1"),
        (IMAP + "port = true", "port in [imap] must be a whole number"),
        (IMAP + 'token_command = "token"', "[imap] has password_env and token_command"),
        (ADDRESS + '[imap]\nhost = "h"', "[imap] needs one of password_env"),
        (IMAP + SMTP + 'security = "none"', "security in [smtp] must be 'tls' or 'starttls'"),
        (IMAP + SMTP + 'password_command = "a | b"', "is run without a shell"),
        (IMAP.replace("imap.pbm.example", "imap.pbm.example:993"), "the port has its own key"),
        ('timezone = "Europe/Lundon"\n' + IMAP, "did you mean Europe/London?"),
        ('tell = "Ann <ann@north.example>"\n' + IMAP, "tell must be one bare address"),
        (ADDRESS + '[files]\npath = "C:\\temp"', "'single quotes' if it has a backslash"),
        (ADDRESS + '[files]\npath = "C:\\Users"', "line 3"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(PbmError) as refusal:
        read(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (IMAP + 'password = "hunter2"', "password in [imap] would keep a secret"),
        ('app_password = "hunter2"\n' + IMAP, "password_env"),
        (IMAP + "password = hunter2", "line 5"),
        (IMAP.replace("PBM_PASSWORD", "hunter2!"), "name of an environment variable"),
    ],
)
def test_a_password_is_refused_and_not_shown(read, text, message):
    with pytest.raises(PbmError) as refusal:
        read(text)
    assert message in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_a_missing_file_says_what_to_do(tmp_path):
    with pytest.raises(PbmError, match="write one with address"):
        read_settings(tmp_path)
    (tmp_path / "mail.toml.txt").touch()
    with pytest.raises(PbmError, match=r"but mail\.toml\.txt does"):
        read_settings(tmp_path)
