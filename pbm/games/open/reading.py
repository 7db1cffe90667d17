"""Tells a letter's orders from its writer's own words. Whatever is nearly an order comes back."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from pbm import limits
from pbm.engine.dice import THROW, Throw
from pbm.engine.letter import IllegalOrderError, Remark, allows
from pbm.engine.open_game import LIKE_A_SEAL, SEAL, NumberedLine
from pbm.engine.orders import Order
from pbm.errors import did_you_mean
from pbm.games.open import orders as o
from pbm.letters.lines import may_be_wrapped, plain
from pbm.letters.vocabulary import slips

_LONGEST_PURPOSE, _LONGEST_ITEM = 300, 100
_QUOTES = '"', "\u201c", "\u201d", "\u201e"
"""A line that starts with one is words, whatever it looks like."""
_DICE = r"\d{0,3}d(?:\d{1,5}|%)(?![a-z\d])"
_COUNT = r"(?:\d+|an?|one|two|three|four|five|six)\b"
_NAME = r"(\w[\w' -]{0,40}?)"
_NO_SLIPS = ("removed", "revealed", "shuffled", "moved", "slip")
_SEA = r"sea (?:combat|move|movement|moves|phase|supply|transport|zone)\b"

_Patterns = dict[type[Order], str]

_AFTER_A_SLIP: _Patterns = {
    o.Roll: rf"(?:an? )?(?:{_DICE}|\d+ ?d ?\d|(?:\w+ )?(?:die|dice)\b)",
    o.Draw: rf"{_COUNT} (?:\w+ )?(?:of|from)\b",
    o.Seal: r"[^:]{0,45}:",
    o.Sealed: r"(?:letter|orders?|moves?)?\W*$",
    o.Deck: r"[^:]{1,45}:.*(?:,|\.\.)",
    o.Deal: rf"{_COUNT} (?:\w+ )?from\b",
    o.Move: r"(?:\S*\d\S* )+to \S+$",
    **dict.fromkeys((o.Reveal, o.Shuffle, o.Remove, o.Flip), r"\S+$"),
}
"""What makes a line nearly an order, after a word that is one slip from the order's own."""
_AFTER_THE_WORD: _Patterns = {
    o.Roll: r"$|for\b|.*(?:\d|\bdie\b|\bdice\b|\btable\b| for )",
    o.Seal: r"(?!off\b)",
    o.Sealed: r"(?!(?:the|off|in)\b)",
    o.Draw: _COUNT,
    o.Deal: _COUNT,
    o.Deck: r"[^:]{0,45}:",
}
"""The same, after a word that starts many sentences. Any other order's word is enough by itself."""
_OUT_OF_PLACE: _Patterns = {
    o.Roll: rf"\broll(?:s|ing)?:? (?:an? )?{_DICE}|^\W*(?:d\d+\S* for|\d+d(?:[468]|10|12|20)\b)",
    o.Draw: r"\bdraw \d+ of [^,]{1,100},",
    o.Deal: r"\bdeal \d+ from ",
    o.Sealed: r"(?:, |\b(?:this|letter|orders?|moves?|plot) (?:is|are) )sealed\b",
    o.Seal: r"^\W*(?:secret(?:ly)?|hidden|hide|private)\b[^:]{0,45}:",
}
_FOR_ONE_READER = (
    r"\W*(?:(?:private(?:ly)?|secret(?:ly)?|confidential) (?:to|for) (?:the )?(?:{0})\b"
    r"|(?:(?:to|for) )?(?:the )?(?:{0}) (?:only|alone)\W*:)"
)


def _tidy(text: str) -> str:
    return " ".join(plain(text.replace("#", "\0")).replace("\0", "#").split())


def _illegal(message: str, way_out: str) -> IllegalOrderError:
    return IllegalOrderError("", message, way_out)


def _nearly(kind: type[Order]) -> IllegalOrderError:
    message = "this is nearly an order, so it has not been passed on"
    needs = ", and say what it is `for`" if kind is o.Roll else ""
    return _illegal(message, f"write `{kind.syntax}` on a line of its own{needs}; {o.AS_WORDS}")


def _items(text: str) -> tuple[str, ...]:
    """`3x Dummy` and `1..40` stand for several."""
    items: list[str] = []
    for item in filter(None, map(str.strip, text.split(","))):
        several = re.fullmatch(r"(\d{1,4}) ?[x\u00d7] (.+)", item)
        run = re.fullmatch(r"(\d{1,4}) ?\.{2,3} ?(\d{1,4})", item)
        if run and int(run[1]) <= int(run[2]):
            items += map(str, range(int(run[1]), int(run[2]) + 1))
        else:
            items += [several[2]] * int(several[1]) if several else [item]
        if len(items) > limits.CARDS or len(item) > _LONGEST_ITEM:
            message = f"a list has at most {limits.CARDS:,} items, of {_LONGEST_ITEM} characters"
            raise _illegal(message, "put commas between them")
    return tuple(items)


def _roll(dice: str, table: str, column: str, purpose: str) -> Order:
    if len(purpose) > _LONGEST_PURPOSE:
        message = f"a roll's purpose has at most {_LONGEST_PURPOSE} characters"
        raise _illegal(message, "put the rest on a line above it")
    if re.search(_OUT_OF_PLACE[o.Roll], f"for {purpose}", re.IGNORECASE):
        raise _illegal("this line holds two rolls", "give each a line of its own")
    try:
        return o.Roll(throw=str(Throw.read(dice)), purpose=purpose, table=table, column=column)
    except ValueError as error:
        raise _illegal(str(error), "mend it") from None


def _names(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.split(r"[\s,]+", text) if word.casefold() not in ("", "and"))


class Reader:
    """Some words start an order only in a game that has `kinds` of thing for them to act on.

    `names` are those of the things that the writer could mean.
    """

    def __init__(
        self, sides: Sequence[str], kinds: Collection[type[Order]], names: Sequence[str] = ()
    ) -> None:
        side = "|".join(map(re.escape, sides))
        some = rf"((?:{side})(?:,? (?:and )?(?:{side}))*)"
        throw = re.sub(r"\((?!\?)", "(?:", THROW)
        self._sides, self._known = sides, names
        every: dict[type[Order], tuple[str, Callable[..., Order]]] = {
            o.Roll: (rf"({throw})(?: on (.+?)(?: column (.+?))?)? for (.+)", _roll),
            o.Draw: (r"(\d{1,4}) of:? (.+?)\.?", lambda n, s: o.Draw(count=n, items=_items(s))),
            o.Reveal: (rf"{_NAME}\.?", lambda label: o.Reveal(label=label.casefold())),
            o.Sealed: (r"[.:]?", o.Sealed),
            o.Deck: (
                rf"{_NAME} ?: ?(.+?)\.?",
                lambda deck, cards: o.Deck(deck=deck.casefold(), cards=_items(cards)),
            ),
            o.Deal: (
                rf"(\d{{1,4}}) (?:cards? )?from {_NAME}(?: (?:to )?({side}|each|face up))?\.?",
                lambda n, deck, to: o.Deal(count=n, deck=deck.casefold(), to=to.casefold()),
            ),
            o.PlayCard: (r"(.+)", lambda card: o.PlayCard(card=card)),
            o.Shuffle: (rf"{_NAME}\.?", lambda deck: o.Shuffle(deck=deck.casefold())),
            o.Move: (r"(.+?) to (.+?)\.?", lambda u, to: o.Move(units=_names(u), place=to)),
            o.Remove: (r"(.+?)\.?", lambda units: o.Remove(units=_names(units))),
            o.Flip: (r"(.+?)\.?", lambda units: o.Flip(units=_names(units))),
            o.Turn: (
                rf":? ?(?:to )?(?:{some}|nobody)[.!]?",
                lambda named: o.Turn(sides=self._in_order(named)),
            ),
            o.Result: (
                rf"(?:{some} wins?|draw)[.!]?",
                lambda named: o.Result(winners=self._in_order(named)),
            ),
        }
        self._forms = {kind.name(): (kind, *form) for kind, form in every.items() if kind in kinds}

    def _in_order(self, text: str) -> tuple[str, ...]:
        return tuple(side for side in self._sides if side in _names(text.casefold()))

    def order_in(self, text: str) -> Order | None:
        """Raises IllegalOrderError for one that is out of bounds."""
        word, rest = _first_word(_tidy(text))
        if word in self._forms and not self._is_a_sentence(word, rest):
            _, pattern, make = self._forms[word]
            if found := re.fullmatch(pattern, rest, re.IGNORECASE):
                return make(*found.groups(""))
        return None

    def _is_a_sentence(self, word: str, rest: str) -> bool:
        """Such as `Play continues with the Allies`, which names nothing that could be played."""
        if word not in ("reveal", "play", "shuffle", "remove", "flip"):
            return False
        words = f" {' '.join(_names(rest.casefold().rstrip('.')))} "
        is_named = any(f" {name.casefold()} " in words for name in self._known)
        is_long = len(words.split()) > 2 or rest.endswith(("?", "!"))
        return is_long and not (is_named or did_you_mean(rest, self._known))

    def _check_is_prose(self, text: str) -> None:
        side = "|".join(map(re.escape, (*self._sides, "referee")))
        if re.match(_FOR_ONE_READER.format(side), text.strip(), re.IGNORECASE):
            message = "this may be meant for one reader, and all would see it"
            raise _illegal(message, f"write `note to SIDE: TEXT`; {o.AS_WORDS}")
        text = _tidy(text)
        word, rest = _first_word(re.sub(r"^(?:\d{1,2}[.)]|[^\w\s]+) ?", "", text))
        if self._is_nearly_about_sides(word, rest):
            raise _nearly(o.Result if slips(word).isdisjoint(slips("turn")) else o.Turn)
        kinds: list[type[Order]] = [o.Seal, *(kind for kind, _, _ in self._forms.values())]
        for kind in kinds:
            if kind not in (o.Turn, o.Result) and self._is_nearly(kind, word, rest, text):
                raise _nearly(kind)

    def _is_nearly(self, kind: type[Order], word: str, rest: str, text: str) -> bool:
        def fits(patterns: _Patterns, otherwise: str) -> bool:
            return bool(re.match(patterns.get(kind, otherwise), rest, re.IGNORECASE))

        if re.search(_OUT_OF_PLACE.get(kind, "(?!)"), text, re.IGNORECASE):
            return True
        if word == kind.name():
            return fits(_AFTER_THE_WORD, "") and not self._is_a_sentence(word, rest)
        is_a_slip = not slips(word).isdisjoint(slips(kind.name())) and word not in _NO_SLIPS
        return is_a_slip and fits(_AFTER_A_SLIP, "(?!)") and not re.match(_SEA, text, re.I)

    def _is_nearly_about_sides(self, word: str, rest: str) -> bool:
        """`Turn 3` and `Result: DR` are words."""
        words = re.findall(r"[\w-]+", rest.casefold())
        if not slips(word).isdisjoint(slips("turn")):
            return len(words) == 1 and bool(did_you_mean(words[0], (*self._sides, o.NOBODY)))
        is_a_result = len(words) <= 4 and words[-1:] in (["win"], ["wins"], ["won"], ["draw"])
        return is_a_result and not slips(word).isdisjoint(slips("result"))

    def read(self, lines: Sequence[NumberedLine]) -> tuple[list[Order], list[Remark]]:
        start = next((n for n, line in enumerate(lines) if SEAL.match(_tidy(line[0]))), len(lines))
        orders: list[Order] = []
        faults = list(_stray_seals(lines[:start]))
        said: list[NumberedLine] = []
        for (text, number), below in self._statements(lines[:start]):
            try:
                if order := self.order_in(text):
                    self._check_is_whole(order, text, below)
                    orders += [*_said(said), order.model_copy(update={"line": number})]
                    said = []
                    continue
                if not text.lstrip().startswith(_QUOTES):
                    self._check_is_prose(text)
                said.append((text, number))
            except IllegalOrderError as error:
                faults += [error.as_fault(number)] * all(f.line != number for f in faults)
        return [*orders, *_said(said), *self._seals(lines[start:], faults)], faults

    def _statements(self, lines: Sequence[NumberedLine]) -> Iterator[tuple[NumberedLine, str]]:
        """Each with the line under it. A list goes on after a comma, and a purpose if wrapped."""
        rest = list(reversed(lines))
        while rest:
            text, number = rest.pop()
            is_list = text.rstrip().endswith(",") and self._is_list(text)
            while is_list and rest and text.rstrip().endswith(","):
                text = f"{text.rstrip()}\n{rest.pop()[0]}"
            last = text
            while rest and self._is_rest_of_a_roll(text, last, rest[-1][0]):
                text = f"{text} {(last := rest.pop()[0])}"
            yield (text, number), rest[-1][0] if rest else ""

    def _is_rest_of_a_roll(self, text: str, last: str, below: str) -> bool:
        is_a_roll = _first_word(_tidy(text))[0] == "roll" and self.is_order(text, ())
        is_cut = may_be_wrapped(last, below) and not last.endswith(".")
        return (
            is_a_roll
            and is_cut
            and not self.is_order(below, ())
            and allows(self._check_is_prose, below)
        )

    def _is_list(self, text: str) -> bool:
        word = _first_word(_tidy(text))[0]
        return word in ("draw", "deck", "remove", "flip", "move") and (
            self.is_order(text, ()) or (word == "move" and word in self._forms)
        )

    def _check_is_whole(self, order: Order, text: str, below: str) -> None:
        is_open_ended = not isinstance(order, o.Roll | o.Turn | o.Result | o.Sealed)
        is_wrapped = may_be_wrapped(text.rpartition("\n")[2], below)
        if is_open_ended and is_wrapped and not self.is_order(below, ()):
            message = "the line under this order may be only its wrapped end"
            raise _illegal(message, "leave a blank line under it, or break a list after a comma")

    def is_order(self, text: str, less: Collection[type[Order]]) -> bool:
        try:
            order = self.order_in(text)
        except IllegalOrderError:
            return True
        return bool(order and type(order) not in less)

    def _seals(self, lines: Sequence[NumberedLine], faults: list[Remark]) -> Iterator[Order]:
        blocks: list[tuple[str, int, list[str]]] = []
        for text, number in lines:
            if found := SEAL.match(_tidy(text)):
                first = re.split("[:\uff1a]", text, maxsplit=1)[-1].strip()
                blocks.append((found[1].casefold(), number, [first]))
            elif self.is_order(text, PLOTTED):
                message = "this order stands inside a sealed text, which runs to `end`"
                way_out = f"move it above the first `seal`; {o.AS_WORDS}"
                faults.append(Remark("fault", number, message, "", way_out))
            else:
                blocks[-1][2].append(text)
        for label, number, texts in blocks:
            yield o.Seal(label=label, words="\n".join(texts).strip(), line=number)


PLOTTED = (*o.WITH_COUNTERS, o.PlayCard)
"""In a secret text these are a plan, and no slip."""


def _first_word(text: str) -> tuple[str, str]:
    found = re.match(r"([^\W\d]*)(.*)", text)
    assert found
    return found[1].casefold(), found[2].strip()


def _stray_seals(lines: Sequence[NumberedLine]) -> Iterator[Remark]:
    """Wherever a mail program has joined or broken the lines. No quotation mark excuses one."""
    text = "\n".join(_tidy(text) for text, _ in lines)
    for found in LIKE_A_SEAL.finditer(text):
        message = "this may be a sealed text, so it has not been passed on"
        way_out = f"write `{o.Seal.syntax}` at the start of a line, or put it in other words"
        yield Remark("fault", lines[text.count("\n", 0, found.start())][1], message, "", way_out)


def _said(lines: Sequence[NumberedLine]) -> list[Order]:
    filled = [number for text, number in lines if text.strip()]
    words = "\n".join(text for text, _ in lines).strip("\n")
    return [o.Say(words=words, line=filled[0])] if filled else []
