"""A module's counters: their names and pictures, whose they seem to be, and where they start."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

from pbm import limits
from pbm.errors import PbmError
from pbm.worlds.gamebox.picture import Point
from pbm.worlds.gamebox.vassal.module import Board, Module, all_of, kind, number, split, unzipped

_MOST_TRAITS = 500


@dataclass(frozen=True)
class Layer:
    images: tuple[str, ...]
    level: int
    """The index of the one that shows, or -1."""

    @property
    def shown(self) -> str:
        return self.images[self.level] if 0 <= self.level < len(self.images) else ""

    @property
    def turned(self) -> "Layer":
        """At its next level. One of a single level is switched on or off."""
        if len(self.images) == 1:
            return Layer(self.images, -1 - max(self.level, -1))
        return Layer(self.images, (max(self.level, 0) + 1) % len(self.images))


@dataclass(frozen=True)
class Piece:
    name: str
    image: str
    layers: tuple[Layer, ...]
    """The lowest first."""
    hints: tuple[str, ...]
    """Words that may tell its side."""
    pixel: Point | None = None
    location: str = ""


class Pieces:
    def __init__(self, module: Module) -> None:
        self._module = module
        prototypes = all_of(module.root, "PrototypeDefinition")
        self._prototypes = {each.get("name", ""): each.text or "" for each in prototypes}

    def in_palettes(self) -> list[Piece]:
        windows = reversed(all_of(self._module.root, "PieceWindow"))
        waiting: list[tuple[Element, tuple[str, ...]]] = [(window, ()) for window in windows]
        found = []
        while waiting:
            element, tabs = waiting.pop()
            if kind(element) == "PieceSlot":
                found += self._read(element.text or "", tabs)
            else:
                inner = (*tabs[-9:], element.get("entryName", ""))
                waiting += [(child, inner) for child in reversed(element)]
        return found

    def at_start(self, board: Board) -> list[Piece]:
        return [
            _placed(piece, stack)
            for stack in all_of(board.window, "SetupStack")
            if stack.get("owningBoard", "") in ("", board.name)
            for slot in all_of(stack, "PieceSlot")
            for piece in self._read(slot.text or "", (stack.get("name", ""),))
        ]

    @property
    def setups(self) -> dict[str, str]:
        """The saved games that the module offers and holds, by name."""
        offered = all_of(self._module.root, "PredefinedSetup")
        files = {each.get("name", ""): each.get("file", "") for each in offered}
        return {name: file for name, file in files.items() if file in self._module.files}

    def in_setup(self, name: str, board: Board, size: Point) -> list[Piece]:
        """None if that game is on another board, or on several."""
        window = board.window.get("mapName", "")
        commands = list(_commands(self._saved_game(self.setups[name])))
        chosen = [split(c, "\t")[1:] for c in commands if c.startswith(f"{window}BoardPicker\t")]
        if chosen and (len(chosen[0]) > 3 or split(chosen[0][0], "/")[0] != board.name):
            return []
        edge = number(board.window, "edgeWidth"), number(board.window, "edgeHeight")
        added = [fields for c in commands if len(fields := split(c, "/")) == 4 and fields[0] == "+"]
        stacks = (split(state, ";") for _, _, type_, state in added if type_ == "stack")
        stacked = {member: stack[:3] for stack in stacks for member in stack[3:]}
        found = []
        for _, id_, type_, state in added:
            traits = list(_traits(type_, state))
            on, *pixel = stacked.get(id_) or traits[-1][1][:3]
            if on == window and len(pixel) == 2 and all(n.lstrip("-").isdecimal() for n in pixel):
                x, y = int(pixel[0]) - edge[0], int(pixel[1]) - edge[1]
                is_reversed = chosen and chosen[0][0].endswith("/rev")
                place = (size[0] - x, size[1] - y) if is_reversed else (x, y)
                found += [replace(piece, pixel=place) for piece in _piece(traits, ())]
        return found

    def _saved_game(self, file: str) -> str:
        with unzipped(self._module.files.read(file, limits.BUILD_FILE_BYTES), file) as saved:
            data = saved.read("savedGame", limits.BUILD_FILE_BYTES) if "savedGame" in saved else b""
        if data.startswith(b"!VCSK"):
            try:
                scrambled = bytes.fromhex(data[5:].decode())
                data = scrambled[1:].translate(bytes(n ^ scrambled[0] for n in range(256)))
            except (ValueError, IndexError):
                raise PbmError(f"the set-up {file} is damaged; name another with --setup") from None
        return data.decode(errors="replace")

    def _read(self, text: str, hints: tuple[str, ...]) -> list[Piece]:
        waiting, traits, used = _decoded(text)[::-1], list[Trait](), set[str]()
        while waiting and len(traits) < _MOST_TRAITS:
            traits.append(trait := waiting.pop())
            if trait[0][0] == "prototype" and (name := _field(trait[0], 1)) not in used:
                used.add(name)
                waiting += _decoded(self._prototypes.get(name, ""))[-2::-1]
        return _piece(traits, hints)


Trait = tuple[list[str], list[str]]
"""The fields of its type, and of its state."""


def _field(fields: list[str], index: int) -> str:
    return fields[index] if index < len(fields) else ""


def _decoded(text: str) -> list[Trait]:
    fields = split(text.strip(" \n"), "/")
    return list(_traits(fields[2], fields[3])) if len(fields) > 3 else []


def _traits(type_: str, state: str) -> Iterator[Trait]:
    """The outermost first."""
    for _ in range(_MOST_TRAITS):
        (own, *inner), (now, *later) = split(type_, "\t"), split(state, "\t")
        yield split(own, ";"), split(now, ";")
        if not inner:
            return
        type_, state = "\t".join(inner), "\t".join(later)


def _piece(traits: list[Trait], hints: tuple[str, ...]) -> list[Piece]:
    """None if they make no piece."""
    if not traits or traits[-1][0][0] != "piece":
        return []
    name, layers = _field(traits[-1][0], 4), []
    for fields, state in reversed(traits):
        if fields[0] == "emb2":
            level = int(state[0]) - 1 if state[0].isdecimal() and len(state[0]) < 5 else -1
            layers.append(Layer(tuple(split(_field(fields, 16), ",")), level))
            names = dict(enumerate(split(_field(fields, 17), ",")))
            name = name or names.get(level, "").strip("+")
        elif fields[0] == "mark":
            hints += tuple(split(state[0], ","))
        elif fields[0] == "prototype":
            hints += (_field(fields, 1),)
    return [Piece(name, _field(traits[-1][0], 3), tuple(layers), tuple(filter(None, hints)))]


def _placed(piece: Piece, stack: Element) -> Piece:
    if stack.get("useGridLocation") == "true" and (location := stack.get("location")):
        return replace(piece, location=location)  # its pixels may be stale
    return replace(piece, pixel=(number(stack, "x"), number(stack, "y")))


def _commands(text: str) -> Iterator[str]:
    waiting = [(text, 0)]
    while waiting:
        command, depth = waiting.pop()
        if "\x1b" in command and depth < limits.NESTING:
            waiting += [(part, depth + 1) for part in reversed(split(command, "\x1b"))]
        else:
            yield command
