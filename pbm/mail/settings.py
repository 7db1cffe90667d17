"""mail.toml: where the referee's mail arrives, and how it leaves."""

import os
import re
import shlex
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from unicodedata import normalize
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from pbm import limits
from pbm.dice.download import is_on_this_computer
from pbm.errors import PbmError, did_you_mean
from pbm.files.structured import parse_toml
from pbm.files.text import decode, read_bytes

FILE_NAME = "mail.toml"

_MAILBOXES = ("imap", "maildir", "mbox", "files")
_SECRET_SOURCES = ("password_env", "password_command", "token_command")
_SECRET_KEY = re.compile(r"(pass(word|wd|phrase)?|pwd|token|secret)$", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*")
_HOST = re.compile(r"([\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:]*")
_TLS_PORT, _STARTTLS_PORT = 465, 587
# What word processors and web pages put in place of quotes and spaces.
_PLAIN_SPACES = str.maketrans("\u00a0", " ", "\u200b")
_PLAIN_MARKS = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"' * 3 + "'" * 2)
_CODE_FENCE = re.compile(r"^```\w*[ \t]*$", re.MULTILINE)
_CONTROL_CODE = re.compile(r"[\x00-\x1f]")


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError("must be some text in quotes")
    if _CONTROL_CODE.search(value):
        raise ValueError(
            "holds an invisible character; type it again, in 'single quotes' if it has a backslash"
        )
    return value.translate(_PLAIN_SPACES).strip()


def _number(value: object) -> int:
    """Quotes around it do no harm, but true is not 1."""
    if not re.fullmatch(r"\s*-?\d{1,9}\s*", str(value)):
        raise ValueError("must be a whole number")
    return int(str(value))


def _address(text: str) -> str:
    if not _ADDRESS.fullmatch(text):
        raise ValueError("must be one bare address, such as referee@example.org")
    return text


def _host(text: str) -> str:
    if not _HOST.fullmatch(text):
        raise ValueError("must be a bare name, such as mail.example.org; the port has its own key")
    return text


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://\S+", text):
        raise ValueError("must be a web address that starts with https://")
    return text


def _zone(text: str) -> str:
    zones = {zone.casefold(): zone for zone in available_timezones()}
    if text.casefold() not in zones:
        hint = did_you_mean(text, zones.values())
        raise ValueError(f"must name a time zone, such as Europe/London{hint}")
    return zones[text.casefold()]


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", text):
        raise ValueError("must be the name of an environment variable, such as PBM_PASSWORD")
    return text


def _path(value: object, info: ValidationInfo) -> Path:
    home: Path = info.context or Path()
    return home / _expanded(_text(value))


def _expanded(word: str) -> str:
    return str(Path(word).expanduser()) if word.startswith(("~/", "~\\")) else word


def _command(value: object) -> tuple[str, ...]:
    """A command's words, from a list of them or from one line."""
    words = value if isinstance(value, list) else _split_command(_text(value))
    if not words or not all(isinstance(word, str) and "\0" not in word for word in words):
        raise ValueError('must be a command, such as "pass show pbm", or a list of its words')
    return tuple(map(_expanded, words))


def _split_command(line: str) -> list[str]:
    try:
        # On Windows a backslash is part of a path, and escapes nothing.
        words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError:
        raise ValueError("has a quotation mark that is never closed") from None
    if {"|", "||", "&&", ";", "<", ">"} & set(words):
        raise ValueError("is run without a shell; put the pipe or redirection in a script")
    return words


_Text = Annotated[str, BeforeValidator(_text)]
_Address = Annotated[_Text, AfterValidator(_address)]
_Path = Annotated[Path, BeforeValidator(_path)]
_Command = Annotated[tuple[str, ...], BeforeValidator(_command)]
_Port = Annotated[int, Field(ge=1, le=65535), BeforeValidator(_number)]
_Security = Annotated[Literal["tls", "starttls"], BeforeValidator(lambda word: _text(word).lower())]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


class Server(_Table):
    """A mail server, and where the secret for it is to be had."""

    host: Annotated[_Text, AfterValidator(_host)]
    port: _Port
    user: _Text = ""
    ca_file: _Path | None = None
    password_env: Annotated[_Text, AfterValidator(_variable)] | None = None
    password_command: _Command | None = Field(default=None, repr=False)
    token_command: _Command | None = Field(default=None, repr=False)

    @property
    def secret_source(self) -> str | None:
        """The key that says where the secret comes from."""
        return next((key for key in _SECRET_SOURCES if getattr(self, key)), None)

    @model_validator(mode="after")
    def _has_one_secret_at_most(self) -> Self:
        if len(given := [key for key in _SECRET_SOURCES if getattr(self, key)]) > 1:
            raise ValueError(f"has {' and '.join(given)}; keep one")
        return self


class Imap(Server):
    port: _Port = 993
    # A Mac may save an accent apart from its letter; servers keep the two as one.
    folder: Annotated[_Text, AfterValidator(lambda name: normalize("NFC", name))] = "INBOX"

    @model_validator(mode="after")
    def _has_a_secret(self) -> Self:
        if not self.secret_source:
            raise ValueError(f"needs one of {', '.join(_SECRET_SOURCES)}")
        return self


class Smtp(Server):
    """With no secret of its own and none to take from [imap], it is used without a login."""

    port: _Port = _TLS_PORT
    security: _Security = "tls"


class LocalMailbox(_Table):
    path: _Path


class SenderCheck(_Table):
    authserv_id: _Text
    require: bool = True


_Url = Annotated[_Text, AfterValidator(_url)] | None


class Pages(_Table):
    fetch: bool = True
    url: _Url = None
    nasdaq_url: _Url = None
    eoddata_url: _Url = None
    beacon_url: _Url = None

    def url_for(self, source: str, sources: Collection[str]) -> str | None:
        """`url` may have been meant for any of the office's `sources`, so it gets no key.

        The exception is an address on this computer, in an office with no other source.
        """
        own = {"nasdaq": self.nasdaq_url, "eoddata": self.eoddata_url, "beacon": self.beacon_url}
        may_have_key = len(sources) == 1 and is_on_this_computer(self.url or "")
        return own.get(source) or (self.url if source != "eoddata" or may_have_key else None)


def _public_url(url: str) -> str:
    """A link holds a side's secret, so it must not cross a network in the clear."""
    parts = urlsplit(url)
    if not (parts.scheme == "https" or is_on_this_computer(url)) or parts.query or parts.fragment:
        raise ValueError("must be like https://games.example.org")
    return url


class Web(_Table):
    url: Annotated[_Text, AfterValidator(_url), AfterValidator(_public_url)]


class Settings(_Table):
    address: _Address
    tell: _Address | None = None
    timezone: Annotated[_Text, AfterValidator(_zone)] = "UTC"
    daily_cap: Annotated[int, Field(ge=1), BeforeValidator(_number)] = 20
    imap: Imap | None = None
    maildir: LocalMailbox | None = None
    mbox: LocalMailbox | None = None
    files: LocalMailbox | None = None
    smtp: Smtp | None = None
    sender_check: SenderCheck | None = None
    pages: Pages = Pages()
    web: Web | None = None

    _home: Path = Path()

    @property
    def home(self) -> Path:
        """The folder of mail.toml, in which its commands are run."""
        return self._home

    @model_validator(mode="after")
    def _has_one_mailbox(self) -> Self:
        given = [f"[{name}]" for name in _MAILBOXES if getattr(self, name)]
        if len(given) > 1:
            raise ValueError(f"{' and '.join(given)} each name a mailbox; keep one")
        if not given:
            raise ValueError("no mailbox is named; add [imap], [maildir], [mbox] or [files]")
        return self


_KEYS = {
    "": Settings.model_fields,
    "imap": Imap.model_fields,
    "smtp": Smtp.model_fields,
    "sender_check": SenderCheck.model_fields,
    "pages": Pages.model_fields,
    "web": Web.model_fields,
} | dict.fromkeys(("maildir", "mbox", "files"), LocalMailbox.model_fields)


def read_settings(home: Path) -> Settings:
    """The settings in home/mail.toml, with every default filled in. No secret is fetched."""
    path = home / FILE_NAME
    try:
        settings = Settings.model_validate(_read_toml(path), context=home.absolute())
    except ValidationError as error:
        faults = (f"{path}: {_explain(fault)}" for fault in error.errors())
        raise PbmError("\n".join(faults)) from None
    imap = settings.imap and _completed_imap(settings.imap, settings.address)
    smtp = settings.smtp and _completed_smtp(settings.smtp, imap, settings.address)
    settings._home = home.absolute()
    return settings.model_copy(update={"imap": imap, "smtp": smtp})


def _completed_imap(imap: Imap, address: str) -> Imap:
    return imap.model_copy(update={"user": imap.user or address})


def _completed_smtp(smtp: Smtp, imap: Imap | None, address: str) -> Smtp:
    defaults: dict[str, object] = {
        "user": address,
        "port": _STARTTLS_PORT if smtp.security == "starttls" else _TLS_PORT,
        "security": "tls" if smtp.port == _TLS_PORT else "starttls",
    }
    if imap:
        shared = ("user", "ca_file", *(() if smtp.secret_source else _SECRET_SOURCES))
        defaults |= {key: getattr(imap, key) for key in shared}
    unset = defaults.keys() - smtp.model_fields_set
    return smtp.model_copy(update={key: defaults[key] for key in unset})


def _read_toml(path: Path) -> dict[str, Any]:
    if not os.path.lexists(path):
        raise PbmError(_missing(path))
    text = decode(read_bytes(path, limits.TOML_BYTES), str(path))
    try:
        return parse_toml(text, str(path))
    except tomllib.TOMLDecodeError:
        # Only now, since a curly quote inside a path is meant as it stands.
        text = _CODE_FENCE.sub("", text.translate(_PLAIN_MARKS).translate(_PLAIN_SPACES))
    try:
        return parse_toml(text, str(path))
    except tomllib.TOMLDecodeError as error:
        raise PbmError(
            f'{path}: {error}; write each key once, as key = "text" or key = 20, '
            "with 'single quotes' around text that has a backslash"
        ) from None


def _missing(path: Path) -> str:
    # Notepad and TextEdit add an ending of their own, and then hide it.
    for ending in (".txt", ".rtf"):
        if os.path.lexists(saved := path.with_name(path.name + ending)):
            return f"{path} does not exist, but {saved.name} does; save that as {path.name}"
    return (
        f'{path} does not exist; write one with address = "referee@example.org" '
        "and a table for the mailbox: [imap], [maildir], [mbox] or [files]"
    )


def _explain(fault: Mapping[str, Any]) -> str:
    """A fault in the file's own terms. The value is never shown, since it may be a secret."""
    *tables, key = map(str, fault["loc"] or [""])
    table = ".".join(tables)
    name = f"{key} in [{table}]" if table else f"[{key}]" if key and key in _KEYS else key
    match fault["type"]:
        case "extra_forbidden":
            return f"{name} {_explain_unknown(key, table)}"
        case "missing":
            return f'{name} is missing; add a line {key} = "..."'
        case "model_type":
            return f"{key} must be a table; write {name} on a line, and its keys below it"
        case "value_error":
            return f"{name} {fault['ctx']['error']}".strip()
    return f"{name} {fault['msg'].replace('Input should', 'must').partition(', unable')[0]}"


def _explain_unknown(key: str, table: str) -> str:
    if _SECRET_KEY.search(key):
        return (
            "would keep a secret in this file; remove it, and name an environment variable "
            "with password_env, or a command with password_command or token_command"
        )
    if key in _KEYS[""]:
        return "belongs at the top; move it above the first table"
    if homes := [f"[{name}]" for name, keys in _KEYS.items() if key in keys]:
        return f"is in the wrong place; it belongs under {' or '.join(homes)}"
    known = _KEYS[table]
    return "is not a setting" + (did_you_mean(key, known) or f"; choose from {', '.join(known)}")
