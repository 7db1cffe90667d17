"""A module's ZIP file, and the boards that its XML describes."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from pbm import limits
from pbm.errors import PbmError

_DAMAGED = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)


def kind(element: Element) -> str:
    """The last part of its Java class."""
    return element.tag.rpartition(".")[2]


def children(element: Element, *kinds: str) -> list[Element]:
    return [child for child in element if kind(child) in kinds]


def all_of(element: Element, *kinds: str) -> list[Element]:
    return [inner for inner in element.iter() if kind(inner) in kinds]


def split(text: str, delimiter: str) -> list[str]:
    """One level of a list. A delimiter after a backslash is part of a token."""
    tokens = re.split(rf"(?<!\\){re.escape(delimiter)}", text)
    tokens = [token.replace(f"\\{delimiter}", delimiter) for token in tokens]
    return [t[1:-1] if len(t) > 1 and t[0] == t[-1] == "'" else t for t in tokens]


def number(element: Element, name: str, default: float = 0) -> float:
    text = element.get(name) or str(default)
    if not re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]*)?(E-[0-9]+)?", text):
        raise PbmError(f"the module is damaged: a {kind(element)} has '{text[:20]}' for {name}")
    return float(text)


@dataclass(frozen=True)
class Board:
    element: Element
    window: Element
    """The module's Map that shows it."""

    @property
    def name(self) -> str:
        return self.element.get("name") or self.element.get("image") or "unnamed"

    @property
    def has_hexes(self) -> bool:
        return any("HexGrid" in kind(inner) for inner in self.element.iter())


class Packed:
    """A ZIP file that is read within limits."""

    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self.name, self._unpacked = archive, name, 0

    def __contains__(self, member: str) -> bool:
        return member in self._archive.NameToInfo

    def read(self, member: str, limit: int) -> bytes:
        entry = self._archive.getinfo(member)
        self._unpacked += entry.file_size
        if entry.file_size > limit:
            raise PbmError(f"{member} in {self.name} is over {limit:,} bytes, and is not read")
        if self._unpacked > limits.MODULE_BYTES:
            raise PbmError(f"{self.name} unpacks to over {limits.MODULE_BYTES:,} bytes")
        try:
            if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError(entry.compress_type)
            with self._archive.open(entry) as file:
                return file.read(entry.file_size + 1)
        except _DAMAGED:
            raise PbmError(f"{member} in {self.name} is damaged; get the module again") from None


@contextmanager
def unzipped(source: Path | bytes, name: str) -> Iterator[Packed]:
    try:
        archive = ZipFile(BytesIO(source) if isinstance(source, bytes) else source)
    except _DAMAGED:
        raise PbmError(f"{name} is damaged, or was cut off; get the module again") from None
    with archive:
        yield Packed(archive, name)


class Module:
    def __init__(self, files: Packed) -> None:
        self.files, name = files, files.name
        if not (member := next((m for m in ("buildFile.xml", "buildFile") if m in files), "")):
            raise PbmError(f"{name} has no buildFile, so it is not a VASSAL module")
        xml = files.read(member, limits.BUILD_FILE_BYTES)
        if xml.count(b"<") > limits.BUILD_FILE_TAGS:
            raise PbmError(f"{member} in {name} has over {limits.BUILD_FILE_TAGS:,} tags")
        try:
            self.root: Element = fromstring(xml)
        except (ParseError, DefusedXmlException, ValueError, LookupError) as error:
            raise PbmError(f"{member} in {name} is damaged, or is not plain XML: {error}") from None

    @property
    def boards(self) -> list[Board]:
        pickers = ((m, picker) for m in self.root.iter() for picker in children(m, "BoardPicker"))
        return [Board(board, m) for m, picker in pickers for board in children(picker, "Board")]

    @property
    def sides(self) -> list[str]:
        rosters = all_of(self.root, "PlayerRoster")
        return [entry.text.strip() for roster in rosters for entry in roster if entry.text]

    def image(self, name: str, limit: int) -> bytes | None:
        """An old module leaves `.gif` off its names."""
        members = (f"images/{name}{ending}" for ending in ("", ".gif"))
        member = next((member for member in members if name and member in self.files), None)
        return self.files.read(member, limit) if member else None
