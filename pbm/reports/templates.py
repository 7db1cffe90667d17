"""The Jinja templates: those that ship, and a game's own copy, which its referee may edit."""

import json
import re
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from pickle import PickleError
from types import CodeType
from typing import Any, ClassVar

import jinja2
from jinja2 import FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError
from jinja2.bccache import Bucket, BytecodeCache, FileSystemBytecodeCache
from jinja2.environment import TemplateModule
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from pbm import __version__, limits
from pbm.engine.figures import figure, listing
from pbm.errors import PbmError
from pbm.files.atomic import save_text
from pbm.files.shipped import shipped
from pbm.files.text import decode, harmless, read_bytes
from pbm.reports.layout import columns, comment, unbroken, wrap


class _Optional(FileSystemBytecodeCache):
    """A full disk or a spoilt file only costs time."""

    def __init__(self) -> None:
        super().__init__(pattern=f"pbm-{__version__}-{jinja2.__version__}-%s.cache")
        self._loaded: dict[tuple[str, str], CodeType | None] = {}
        """For a run that serves many games."""

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._loaded.get(key := (bucket.key, bucket.checksum))
        if bucket.code is None:
            with suppress(OSError, EOFError, PickleError):
                super().load_bytecode(bucket)
            self._loaded[key] = bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def compiled_templates() -> BytecodeCache | None:
    try:
        return _Optional()
    except (OSError, RuntimeError):  # Jinja found no folder that is safe
        return None


_MANIFEST = ".shipped.json"
"""The hash of each file as it was copied, to tell an edit from an old release's text."""
_HYPHENATED = re.compile(r"\b\w{1,8}(-\w{1,8}){1,2}\b")
_MISSING = object()


class _Undefined(StrictUndefined):
    """It names the file that lacks a macro, since the fault is seldom in the one that calls it."""

    def __init__(self, hint: str | None = None, **details: Any) -> None:
        if isinstance(module := details.get("obj"), TemplateModule):
            hint = f"templates/{module.__name__} has no macro `{details.get('name')}`"
        super().__init__(hint, **details)


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's verdict on an attribute goes by the type alone, and is slow to reach."""

    _verdicts: ClassVar[dict[tuple[type, str], bool]] = {}

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A method, such as `str.format`, may still need wrapping. Plain data never does."""
        if self._verdicts.get((type(obj), attribute)):
            value = getattr(obj, attribute, _MISSING)
            if value is not _MISSING and not callable(value):
                return value
        return super().getattr(obj, attribute)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if (key := (type(obj), attr)) not in self._verdicts:
            self._verdicts[key] = super().is_safe_attribute(obj, attr, value)
        return self._verdicts[key]


class Templates:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._jinja = _Sandbox(
            loader=FunctionLoader(self._source),
            bytecode_cache=compiled_templates(),
            autoescape=lambda name: ".html" in (name or ""),
            undefined=_Undefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        filters = (figure, listing, wrap, comment, unbroken, columns, whole_names)
        self._jinja.filters.update({function.__name__: function for function in filters})

    def render(self, name: str, values: Mapping[str, object]) -> str:
        """Without control codes, since a report or a mail may be read in a terminal."""
        with blaming_templates():
            return harmless(self._jinja.get_template(name).render(values))

    def macros(self, name: str, values: Mapping[str, object]) -> dict[str, Any]:
        with blaming_templates():
            module = self._jinja.get_template(name).make_module(dict(values))
        return {key: macro for key, macro in vars(module).items() if not key.startswith("_")}

    def refresh(self, game: str) -> None:
        """Copy the shipped templates for a game over all that the referee has not edited."""
        assert self._folder
        manifest = self._manifest()
        names = [path.relative_to(shipped("templates")) for path in _shipped_files(game)]
        fresh = dict(manifest)
        for name in (name.as_posix() for name in names):
            text = (shipped("templates") / name).read_text(encoding="utf-8")
            if self._edited(name) is None:
                if manifest.get(name) != _hash(text) or not (self._folder / name).exists():
                    save_text(self._folder / name, text)
                fresh[name] = _hash(text)
        if fresh != manifest:
            save_text(self._folder / _MANIFEST, json.dumps(fresh, indent=1, sort_keys=True))

    def _source(self, name: str) -> tuple[str, str, None]:
        if ".." in Path(name).parts or Path(name).anchor:
            raise TemplateNotFound(name)
        if (text := self._edited(name)) is not None:
            return text, f"templates/{name}", None
        if not (path := shipped("templates") / name).is_file():
            raise TemplateNotFound(name)
        return path.read_text(encoding="utf-8"), f"templates/{name}", None

    def _edited(self, name: str) -> str | None:
        if self._folder is None or not (path := self._folder / name).is_file():
            return None
        text = decode(read_bytes(path, limits.TEMPLATE_BYTES), str(path))
        ours = shipped("templates") / name
        is_ours = ours.is_file() and text == ours.read_text(encoding="utf-8")
        return None if is_ours or _hash(text) == self._manifest().get(name) else text

    def _manifest(self) -> dict[str, str]:
        assert self._folder
        try:
            return dict(json.loads((self._folder / _MANIFEST).read_bytes()))
        except (OSError, TypeError, ValueError):
            return {}  # then every file that differs counts as edited, and is kept


def whole_names(text: str) -> Markup:
    """Any text as HTML in which a style can stop a unit's name or a date breaking at its hyphen."""
    return Markup(_HYPHENATED.sub(r'<span class="whole">\g<0></span>', escape(str(text))))


def _shipped_files(game: str) -> list[Path]:
    root = shipped("templates")
    folders = (root, root / "mail", root / "book", root / game)
    return sorted(path for folder in folders for path in folder.glob("*.j2"))


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()


@contextmanager
def blaming_templates() -> Iterator[None]:
    """Turn whatever an edited template raises into a message with its file and line."""
    way_out = "mend it, or if you have edited it, delete it to get the original back"
    try:
        yield
    except TemplateSyntaxError as error:
        raise PbmError(
            f"{error.filename}, line {error.lineno}: {error.message}; {way_out}"
        ) from None
    except PbmError:
        raise
    except Exception as error:
        if not (places := list(_places_in_templates(error))):
            raise
        cause = f"no template {error}" if isinstance(error, TemplateNotFound) else error
        raise PbmError(f"{places[-1]}: {cause}; {way_out}") from None


def _places_in_templates(error: Exception) -> Iterator[str]:
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (name := frame.f_code.co_filename).startswith("templates/"):
            # Jinja translates the lines itself only for a whole template, and not for one macro.
            template = frame.f_globals.get("__jinja_template__")
            yield f"{name}, line {template.get_corresponding_lineno(line) if template else line}"
