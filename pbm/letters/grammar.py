"""Matches the words of one order against the syntax that its class declares."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pbm import limits
from pbm.engine import stacks
from pbm.engine.figures import listing
from pbm.engine.game import Game
from pbm.engine.grid.hexes import HEX_NUMBER
from pbm.engine.grid.hexmap import HexMap
from pbm.engine.letter import Remark
from pbm.engine.orders import Order
from pbm.engine.position import Position
from pbm.engine.syntax import Slot, field_of
from pbm.errors import did_you_mean
from pbm.letters.lines import Line, Word, fault, is_number
from pbm.letters.short_names import ShortNames

_COUNT = re.compile(r"([0-9]{1,2})[xX*\N{MULTIPLICATION SIGN}]?")
_EXPECTED = {"unit": "a unit", "hex": "a hex", "place": "a hex", "number": "a number"}


def kinds_by_first_word(game: Game[Any]) -> dict[str, list[type[Order]]]:
    kinds = defaultdict(list)
    orders = game.order_types().values()
    for kind in dict.fromkeys(k for order in orders for k in (order, *order.clause_types())):
        for first in kind.first_words():
            kinds[first].append(kind)
    return dict(kinds)


class Names:
    """What a letter may speak of: the units that its writer knows, the hexes and the boxes."""

    def __init__(self, game: Game[Any], view: Position, side: str) -> None:
        self.short = ShortNames(game, view, side)
        self.units = {name.casefold(): name for name in game.unit_names(view)}
        self.spelling = game.spelling
        self.map = game.world.map
        self.boxes = {name.casefold(): name for name in game.boxes()}
        self.verbs = kinds_by_first_word(game)
        self._hints: dict[str, str] = {}

    def hint_for_unit(self, word: str) -> str:
        """Each costs a comparison with every unit, so there are no more than can be listed."""
        if word not in self._hints and len(self._hints) < limits.FAULTS:
            self._hints[word] = did_you_mean(word, self.units.values())
        return self._hints.get(word) or "the report lists the units"

    def is_hex_like(self, word: Word) -> bool:
        """A unit's full name never is, whatever the numbering."""
        text = word.text.upper()
        is_shaped = is_number(text) or HEX_NUMBER.fullmatch(text) or self.map.read(text)
        return bool(is_shaped) and word.folded not in self.units

    def is_known(self, word: Word) -> bool:
        return word.folded in self.units or word.folded in self.boxes

    def made_whole(self, words: Line) -> Line:
        """`NW 1221` or `NW-1221`, `Eastern USA`, and `3 x SU-2325`, each as one word."""
        whole, start = [], 0
        while start < len(words):
            runs = (words[start : start + length] for length in (3, 2, 1))
            found = ((len(r), name) for r in runs if (name := self._place(r) or self._part(r)))
            length, text = next(found, (1, words[start].text))
            whole.append(Word(text, words[start].line))
            start += length
        return whole

    def _part(self, words: Line) -> str:
        """Of a force, with its count written apart."""
        count = _COUNT.fullmatch("".join(word.text for word in words[:-1]))
        return (count and self.spelling(f"{count[1]}x{words[-1].text}")) or ""

    def _place(self, words: Line) -> str:
        name = "-".join(word.text for word in words)
        if name.casefold() in self.units:
            return ""
        if self.map.sheets and "-" in name and words[-1].text[-1].isdecimal():
            sheet, _, number = name.upper().partition("-")
            if sheet in self.map.sheets and is_number(number):
                return sheet + number
            if (whole := self.map.respelt(name.replace("-", ""))) and whole in self.map.hexes:
                return whole
        return name if name.casefold() in self.boxes else ""


@dataclass
class Match:
    """An attempt to read some words as one spelling of one order."""

    kind: type[Order]
    words: Line
    names: Names
    gives_hints: bool = True
    taken: int = 0
    values: dict[str, Any] = field(default_factory=dict)
    faults: list[Remark] = field(default_factory=list)
    """Unknown names, in an order that is otherwise well formed."""
    missing: str = ""
    """What the syntax called for where the words stopped fitting it."""
    choices: tuple[str, ...] = ()

    @property
    def next_word(self) -> Word | None:
        return self.words[self.taken] if self.taken < len(self.words) else None

    def read(self, spelling: tuple[str, ...]) -> "Match":
        for element in spelling:
            name = field_of(element)
            slot = self.kind.slots()[name] if name else Slot("word", words=(element,))
            value = self._alternatives(slot) if slot.separator else self._values(slot)
            if not value:
                quoted = " or ".join(f"`{word}`" for word in slot.words)
                self.missing = quoted or _EXPECTED.get(slot.kind, "a word")
                self.choices = slot.words
                return self
            if name:
                self.values[name] = value if slot.many else value[0]
        if self.next_word:
            self.missing = "the end of the order"
        return self

    def _alternatives(self, slot: Slot) -> list[Any]:
        lists = [self._values(slot)]
        while lists[-1] and self._values(Slot("word", words=(slot.separator,))):
            lists.append(self._values(slot))
        return lists if lists[-1] else []

    def _values(self, slot: Slot) -> list[Any]:
        values: list[Any] = []
        while (word := self.next_word) and (slot.many or not values):
            if (value := self._value(slot, word)) is None:
                break
            values.append(value)
            self.taken += 1
        return values

    def _value(self, slot: Slot, word: Word) -> str | int | None:
        match slot.kind:
            case "word" if slot.words:
                return next((w for w in slot.words if w.casefold() == word.folded), None)
            case "word":
                return word.folded
            case "number":
                return int(word.text) if is_number(word.text) else None
            case "unit" if slot.many and stacks.hex_of(word.text) is not None:
                return self._stack(word)
            case "unit":
                return self._unit(word)
            case "place" if word.folded in self.names.boxes:
                return self.names.boxes[word.folded]
            case _:
                return self._hex(word)

    def _unit(self, word: Word) -> str | None:
        if name := self.names.units.get(word.folded) or self.names.spelling(word.text):
            return name
        keywords = self.kind.keywords()
        if self.names.is_hex_like(word) or word.folded in (*keywords, *self.names.boxes):
            return None
        if word.text.isalpha() and did_you_mean(word.text, [*keywords, *self.names.boxes]):
            return None
        hint = self.names.hint_for_unit(word.text) if self.gives_hints else ""
        self.faults.append(fault(word.line, f"there is no unit {word.text}", hint))
        return word.text

    def _stack(self, word: Word) -> str:
        """`stack 3108`, or `stack-3108`."""
        number = stacks.hex_of(word.text) or ""
        following = self.words[self.taken + 1 : self.taken + 2]
        if not number and following and self.names.is_hex_like(following[0]):
            self.taken += 1
            number = following[0].text
        if (hex_ := self._hex(Word(number, word.line))) is None:
            way_out = f"write `{stacks.WORD}` and the hex that the units are in"
            self.faults.append(fault(word.line, f"'{word.text}' names no hex", way_out))
        return stacks.name_of(hex_ or "")

    def _hex(self, word: Word) -> str | None:
        hexmap, written = self.names.map, word.text.upper()
        if written in hexmap.hexes:
            return written
        if not self.names.is_hex_like(word):
            return None
        if (printed := hexmap.respelt(written)) and printed.upper() == written:
            written = printed
        if (number := hexmap.aliases.get(written, written)) not in hexmap.hexes:
            message = f"there is no hex {number} on the map"
            self.faults.append(fault(word.line, message, _hint_for_hex(hexmap, number)))
        return number


def _hint_for_hex(hexmap: HexMap, number: str) -> str:
    padded = hexmap.respelt(number) or number.zfill(4)
    if hexmap.sheets and number.isdigit():
        return f"put its sheet first: {listing((sheet + padded for sheet in hexmap.sheets), 'or')}"
    return f"did you mean {padded}?" if padded in hexmap.hexes else "see the map"


def strict_order(words: Line, kinds: Iterable[type[Order]], names: Names) -> Order | None:
    """What `read_order` would give, without the cost of wording its faults."""
    for kind in kinds:
        for spelling in kind.spellings():
            match = Match(kind, words, names, gives_hints=False).read(spelling)
            if not (match.missing or match.faults):
                return kind.model_validate({**match.values, "line": words[0].line})
    return None


def read_order(
    words: Line, kinds: Iterable[type[Order]], names: Names
) -> tuple[type[Order], Order | None, list[Remark]]:
    """The kind of order that the words come closest to, and either the order or its faults."""
    matches = [Match(k, words, names).read(spelling) for k in kinds for spelling in k.spellings()]
    best = min(matches, key=lambda m: (bool(m.missing), -m.taken, len(m.faults)))
    if best.missing:
        rivals = [m for m in matches if m.taken == best.taken]
        return best.kind, None, [*best.faults, _misfit(rivals)]
    if best.faults:
        return best.kind, None, best.faults
    return best.kind, best.kind.model_validate({**best.values, "line": words[0].line}), []


def _misfit(rivals: list[Match]) -> Remark:
    first = rivals[0]
    expected = " or ".join(dict.fromkeys(match.missing for match in rivals))
    usages = " or ".join(dict.fromkeys(f"`{match.kind.usage()}`" for match in rivals))
    if (word := first.next_word) is None:
        message = f"the order stops where {expected} should follow"
        return fault(first.words[-1].line, message, f"write {usages}")
    choices = [
        *(choice for match in rivals for choice in match.choices),
        *first.names.boxes.values(),
    ]
    towns = first.names.short.towns if _EXPECTED["hex"] in expected else ()
    hint = did_you_mean(word.text, choices) or did_you_mean(word.text, towns) or f"write {usages}"
    return fault(word.line, f"expected {expected}, but found '{word.text}'", hint)
