"""Reads an order as people write it, once the strict reading has failed.

It finds every way to spell the words out, and gives an order only if all of them agree.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pbm import limits
from pbm.engine import stacks
from pbm.engine.figures import listing
from pbm.engine.letter import Remark
from pbm.engine.orders import Order
from pbm.engine.syntax import Slot, field_of
from pbm.errors import did_you_mean
from pbm.letters.grammar import Names, read_order, strict_order
from pbm.letters.lines import Line, Word, fault, is_number
from pbm.letters.short_names import LONGEST_NAME, Meaning
from pbm.letters.vocabulary import AND, IN_OR_AT, SMALL_WORDS

_PATHS = ("path", "paths", "way")
"""The fields that hold a route, where `and` may be a next step or a second choice."""
_TARGETS = ("target", "targets")
_OF_ANY_SIDE = (
    "cut",
    "displace",
    "naps",
    "retreat",
    "retreats",
    "standing-naps",
    "standing-target",
)
"""The orders whose `units` may be the enemy's."""
_FROM_OFF_THE_MAP = ("drop",)
"""The orders that take `to`, and yet `at` cannot say where the unit stands."""
_WHERE = ("on", *IN_OR_AT)
_PREPOSITIONS = (*_WHERE, "from", "near", "toward", "via")
_MOST_KEPT = 3
"""Readings that have reached the same word go on alike, so a few show that there are several."""


class Read(NamedTuple):
    kind: type[Order]
    """The one that the words come closest to."""
    order: Order | None
    faults: list[Remark]
    is_loose: bool = False


class _Spelt(NamedTuple):
    """The first words of an order, in full."""

    taken: int = 0
    full: tuple[Word, ...] = ()
    doubts: tuple[Remark, ...] = ()

    def plus(self, length: int, meaning: Meaning, line: int) -> "_Spelt":
        full = (*self.full, *(Word(text, line) for text in meaning.full))
        doubts = (fault(line, meaning.doubt, meaning.way_out),) if meaning.doubt else ()
        return _Spelt(self.taken + length, full, self.doubts + doubts)

    def skipping(self) -> "_Spelt":
        return self._replace(taken=self.taken + 1)


def read(words: Line, kinds: Sequence[type[Order]], names: Names) -> Read:
    if order := strict_order(words, kinds, names):
        return Read(type(order), order, [])
    found = list(_readings(words, kinds, names))
    if not found:
        return _refusal(words, kinds, names)
    kind, first = found[0]
    if doubts := [doubt for _, spelt in found for doubt in spelt.doubts]:
        return Read(kind, None, list(dict.fromkeys(doubts)))
    if len(first.full) > limits.ORDER_WORDS:
        message = f"in full, this order has more than {limits.ORDER_WORDS} words"
        return Read(kind, None, [fault(words[0].line, message, "split it, or shorten it")])
    spellings = dict.fromkeys(spelt.full for _, spelt in found)
    orders = (strict_order(list(full), kinds, names) for full in spellings)
    by_text = {order.text(): order for order in orders if order}
    if len(by_text) > 1:
        choices = listing((f"`{text}`" for text in list(by_text)[:_MOST_KEPT]), "or")
        message = f"this may be {choices}"
        return Read(kind, None, [fault(words[0].line, message, "write the one you mean")])
    if order := next(iter(by_text.values()), None):
        return Read(type(order), order, [], is_loose=True)
    return _refusal(words, kinds, names)


def fits(words: Line, kinds: Sequence[type[Order]], names: Names) -> bool:
    """Whether the words make a whole order, even if a name in it has two meanings."""
    return bool(strict_order(words, kinds, names)) or any(_readings(words, kinds, names))


def _readings(
    words: Line, kinds: Iterable[type[Order]], names: Names
) -> Iterator[tuple[type[Order], _Spelt]]:
    for kind in kinds:
        speller = _Speller(kind, words, names)
        for spelling in kind.spellings():
            yield from ((kind, spelt) for spelt in speller.spell(spelling))


def _runs(words: Line, start: int) -> Iterator[tuple[int, str]]:
    """Each stretch of words from there that might be one name, the longest first."""
    for length in range(min(LONGEST_NAME, len(words) - start), 0, -1):
        yield length, " ".join(word.text for word in words[start : start + length])


def hexes_at(words: Line, start: int, names: Names) -> Iterator[tuple[int, Meaning]]:
    """Each with the number of words that it takes."""
    found = ((length, names.short.hex(text)) for length, text in _runs(words, start))
    return ((length, meaning) for length, meaning in found if meaning)


def units_at(
    words: Line, start: int, names: Names, *, many: bool = True, of_any_side: bool = False
) -> Iterator[tuple[int, Meaning]]:
    text = words[start].text
    if name := names.units.get(text.casefold()) or names.spelling(text):
        yield 1, Meaning((name,))
    elif many and stacks.hex_of(text) is not None:
        yield from _stacks_at(words, start, names)
    elif many and (meaning := names.short.range(text, of_any_side=of_any_side)):
        yield 1, meaning
    else:
        for length, run in _runs(words, start):
            if meaning := names.short.unit(run, of_any_side=of_any_side):
                yield length, meaning


def _stacks_at(words: Line, start: int, names: Names) -> Iterator[tuple[int, Meaning]]:
    """`stack in Seoul`, or `stack-641`."""
    rest, before = words[start + 1 : start + 2 + LONGEST_NAME], 1
    if attached := stacks.hex_of(words[start].text):
        rest, before = [Word(attached, words[start].line), *rest], 0
    elif rest and rest[0].folded in IN_OR_AT:
        rest, before = rest[1:], 2
    for length, meaning in hexes_at(rest, 0, names):
        yield before + length, meaning._replace(full=(stacks.name_of(meaning.full[0]),))


@dataclass
class _Speller:
    """Follows all the readings of some words as one kind of order at once."""

    kind: type[Order]
    words: Line
    names: Names

    def spell(self, spelling: tuple[str, ...]) -> list[_Spelt]:
        found = [_Spelt()]
        for element, following in zip(spelling, [*spelling[1:], ""], strict=True):
            if name := field_of(element):
                found = self._field(found, name)
            else:
                found = [done for spelt in found for done in self._word(spelt, element, following)]
        return [spelt for spelt in found if spelt.taken == len(self.words)]

    def _next(self, spelt: _Spelt) -> str:
        return self.words[spelt.taken].folded if spelt.taken < len(self.words) else ""

    def _word(self, spelt: _Spelt, word: str, following: str) -> Iterator[_Spelt]:
        """Before a place, `in` and `at` will do for each other, and for `on`."""
        slot = self.kind.slots().get(field_of(following) or "")
        says_where = word in _WHERE and slot is not None and slot.kind in ("hex", "place")
        if self._next(spelt) in (word.casefold(), *(IN_OR_AT if says_where else ())):
            yield spelt.plus(1, Meaning((word,)), self.words[spelt.taken].line)

    def _field(self, found: list[_Spelt], name: str) -> list[_Spelt]:
        slot = self.kind.slots()[name]
        starts = [s.skipping() if self._is_idle_preposition(s, name) else s for s in found]
        firsts = [done for spelt in starts for done in self._values(spelt, name)]
        if not slot.many:
            return firsts
        waiting: dict[int, list[_Spelt]] = defaultdict(list)
        for spelt in firsts:
            waiting[spelt.taken].append(spelt)
        lists: list[_Spelt] = []
        while waiting:
            for spelt in waiting.pop(min(waiting))[:_MOST_KEPT]:
                lists.append(spelt)
                for longer in self._values(self._past_a_joint(spelt, name, slot), name):
                    waiting[longer.taken].append(longer)
        return lists

    def _is_idle_preposition(self, spelt: _Spelt, name: str) -> bool:
        """An `in` or `at` that the syntax lacks. In an order to go, it may be where from."""
        if self._next(spelt) not in IN_OR_AT or not spelt.full or name in _PATHS:
            return False
        goes = "to" in self.kind.keywords() and self.kind.name() not in _FROM_OFF_THE_MAP
        is_a_place = self.kind.slots()[name].kind in ("hex", "place")
        return is_a_place and not goes and spelt.full[-1].folded not in (*_PREPOSITIONS, "to")

    def _past_a_joint(self, spelt: _Spelt, name: str, slot: Slot) -> _Spelt:
        word = self._next(spelt)
        if word and word == slot.separator:
            return spelt.plus(1, Meaning((word,)), self.words[spelt.taken].line)
        return spelt.skipping() if word == AND and name not in _PATHS else spelt

    def _values(self, spelt: _Spelt, name: str) -> Iterator[_Spelt]:
        if spelt.taken < len(self.words):
            # Ranges must not grow without end. `read` refuses such an order.
            is_too_long = len(spelt.full) > limits.ORDER_WORDS
            for length, meaning in self._meanings(spelt.taken, name):
                kept = meaning._replace(full=()) if is_too_long else meaning
                yield spelt.plus(length, kept, self.words[spelt.taken].line)

    def _meanings(self, at: int, name: str) -> Iterable[tuple[int, Meaning]]:
        slot, word = self.kind.slots()[name], self.words[at]
        as_it_is = [(1, Meaning((word.text,)))]
        match slot.kind:
            case "word":
                choices = [choice.casefold() for choice in slot.words]
                return as_it_is if word.folded in choices or not choices else []
            case "number":
                return as_it_is if is_number(word.text) else []
            case "unit":
                of_any_side = name in _TARGETS or self.kind.name() in _OF_ANY_SIDE
                return units_at(self.words, at, self.names, many=slot.many, of_any_side=of_any_side)
            case "place" if word.folded in self.names.boxes:
                return as_it_is
            case _:
                return hexes_at(self.words, at, self.names)


def _refusal(words: Line, kinds: Sequence[type[Order]], names: Names) -> Read:
    """The faults that are left once all that is merely short has been spelt out."""
    keywords = {word for kind in kinds for word in kind.keywords()}
    spelt = _Spelt()
    small: list[int] = []
    while spelt.taken < len(words):
        at, word = spelt.taken, words[spelt.taken]
        if word.folded in SMALL_WORDS and word.folded not in keywords:
            spelt, small = spelt.skipping(), [*small, at]
        elif word.folded in keywords or names.is_known(word):
            spelt = spelt.plus(1, Meaning((word.text,)), word.line)
        else:
            # A range in full may be the enemy's, and here its place in the order is not known.
            units = units_at(words, at, names, of_any_side="-" in word.text)
            meanings = (*units, *hexes_at(words, at, names))
            spelt = spelt.plus(*next(iter(meanings), (1, Meaning((word.text,)))), word.line)
    kind, _, faults = read_order(list(spelt.full[: limits.ORDER_WORDS]), kinds, names)
    about_small = (_fault_of_small_word(words, at, kind, names) for at in small)
    own = list(spelt.doubts) or list(filter(None, about_small))[:1]
    return Read(kind, None, own or faults or read_order(words, kinds, names)[2])


def _fault_of_small_word(words: Line, at: int, kind: type[Order], names: Names) -> Remark | None:
    word, after = words[at], words[at + 1 : at + 1 + LONGEST_NAME]
    if not after:
        return fault(word.line, f"the order stops at `{word.folded}`", "finish it, or drop that")
    place = next(hexes_at(after, 0, names), None)
    if word.folded == AND:
        return _fault_of_and(word, after[0], kind, names, is_before_a_hex=bool(place))
    if not (where := place[1].full[0] if place else names.boxes.get(after[0].folded)):
        return _unknown_town(after[0], names)
    if words[at - 1].folded not in kind.keywords() and _may_say_where_from(kind):
        message = f"`{word.folded} {where}` may be where the units stand, or where they are to go"
        return fault(word.line, message, f"leave out where they stand, and write `{kind.usage()}`")
    return None


def _may_say_where_from(kind: type[Order]) -> bool:
    has_route = any(name in _PATHS for name in kind.slots())
    has_two_parts = not {"to", "with"}.isdisjoint(kind.keywords())
    return kind.name() not in _FROM_OFF_THE_MAP and (has_route or has_two_parts)


def _fault_of_and(
    word: Word, after: Word, kind: type[Order], names: Names, *, is_before_a_hex: bool
) -> Remark | None:
    if after.folded in names.verbs:
        return fault(word.line, "`and` joins two orders", "start each on a line of its own")
    routes = [slot for name, slot in kind.slots().items() if name in _PATHS]
    if not (is_before_a_hex and routes):
        return None
    other = f"`{routes[0].separator}` before a second choice" if routes[0].separator else ""
    message = f"`and {after.text}` may be the next hex of the path, or another path"
    return fault(
        word.line, message, f"write a path without `and`, and {other or 'one to an order'}"
    )


def _unknown_town(word: Word, names: Names) -> Remark | None:
    if not word.text.isalpha() or names.is_known(word):
        return None
    hint = did_you_mean(word.text, [*names.short.towns, *names.boxes.values()])
    return fault(word.line, f"there is no town {word.text} on the map", hint or "give its hex")
