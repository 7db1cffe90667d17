"""Reads the body of a letter into sections of orders."""

from bisect import bisect
from collections.abc import Collection, Iterator
from typing import Any

from pbm import limits
from pbm.engine.game import Game
from pbm.engine.grid.numbering import USUAL
from pbm.engine.letter import Remark, Section
from pbm.engine.orders import Order, Pass, Standing, of_type
from pbm.errors import did_you_mean
from pbm.letters import loose
from pbm.letters.grammar import Names
from pbm.letters.lines import Line, Word, fault, too_much
from pbm.letters.vocabulary import ENVELOPE, JOINING_WORDS, SMALL_WORDS, continues_an_order

_MOST_WORDS_ABOVE = 60
"""Of an order that is read again for each line that may go on with it."""
_MOST_WORDS_OF_A_HEADING = 3


class Body:
    """Reads every line that it can, so that the rules can find their faults in the same pass."""

    def __init__(
        self, game: Game[Any], names: Names, lines: list[Line], pushed: Collection[int]
    ) -> None:
        """`pushed` are the numbers of the lines that a mail program may have made by wrapping."""
        self.sections = [Section(None)]
        self.standing: list[Standing] = []
        self.faults: list[Remark] = []
        self.notes: list[Remark] = []
        """The full form of each order that was not written so."""
        self._names = names
        self._phases = list(game.phases())
        self._kinds = names.verbs
        self._alone = set(game.order_types().values())
        self._open: type[Order] | None = None
        """The kind of the last order, to which a clause would belong."""
        self._open_was_read = False
        self._written: set[int] = set()
        self._words_in_full = 0
        self._orders = orders = self._joined([names.made_whole(line) for line in lines], pushed)
        if len(orders) > limits.ORDERS:
            raise too_much(limits.ORDERS, "orders")
        for words in orders:
            if len(self.faults) >= limits.FAULTS:
                message = f"after {limits.FAULTS} faults, the rest of the letter is not read"
                self.faults.append(fault(words[0].line, message, "mend those above"))
                return
            self._read(words)
        self._check_sections()

    def _joined(self, lines: list[Line], pushed: Collection[int]) -> list[Line]:
        joined: list[Line] = []
        for line in lines:
            is_pushed = line[0].line in pushed
            if joined and self._may_be_a_heading(joined[-1], line, is_pushed=is_pushed):
                message = f"'{line[0].text}' may start a heading, or go on with the order above"
                way_out = "put # before it, or join it to the line above"
                self.faults.append(fault(line[0].line, message, way_out))
            elif joined and self._goes_on(joined[-1], line, is_pushed=is_pushed):
                joined[-1] += line
            else:
                joined.append(list(line))
        return [self._names.made_whole(o) if o[0].line != o[-1].line else o for o in joined]

    def _goes_on(self, above: Line, line: Line, *, is_pushed: bool) -> bool:
        if self._continues(line[0]) or self._is_keyword(line[0], above):
            return True
        if self._starts_with_a_plain_name(above, line):
            return True
        return is_pushed and self._completes(above, line)

    def _starts_with_a_plain_name(self, above: Line, line: Line) -> bool:
        """A town, or a short name without a figure, under an order."""
        first = line[0]
        if above[0].folded not in self._kinds or first.folded in (*self._kinds, "phase"):
            return False
        is_sure = self._continues(first) or self._is_keyword(first, above)
        return not is_sure and bool(self._name_at(line, 0))

    def _name_at(self, line: Line, at: int) -> int:
        """How many words the name there takes, if there is one."""
        found = (*loose.hexes_at(line, at, self._names), *loose.units_at(line, at, self._names))
        return max((length for length, _ in found), default=0)

    def _may_be_a_heading(self, above: Line, line: Line, *, is_pushed: bool) -> bool:
        """As `Seoul:` may be, under an order that is whole without it."""
        if not self._starts_with_a_plain_name(above, line):
            return False
        if is_pushed and self._name_at(line, 0) < len(line):
            return False
        return len(above) > _MOST_WORDS_ABOVE or self._is_order(above)

    def _completes(self, above: Line, line: Line) -> bool:
        """Whether the two read only as one order. If they also read as two, that is a fault."""
        kinds, word = self._kinds.get(above[0].folded, ()), line[0].folded
        could_follow = word not in self._kinds or any(word in kind.keywords() for kind in kinds)
        if not (could_follow and self._is_order(above + line)):
            return False
        if self._is_order(above) and self._is_order(line):
            message = "this may be an order of its own, or the wrapped end of the one above"
            way_out = "leave a blank line between the two, or break the long order before a name"
            self.faults.append(fault(line[0].line, message, way_out))
        return True

    def _is_order(self, words: Line) -> bool:
        kinds = self._kinds.get(words[0].folded) if len(words) <= limits.ORDER_WORDS else None
        return bool(kinds and loose.fits(words, kinds, self._names))

    def _continues(self, word: Word) -> bool:
        is_name = self._names.is_known(word)
        misspelt_unit = "-" in word.text[1:] and any(c.isdigit() for c in word.text)
        return (
            is_name
            or misspelt_unit
            or self._names.is_hex_like(word)
            or continues_an_order(word.text)
        )

    def may_go_on(self, tails: list[Line]) -> Iterator[Line]:
        """Those of some comments' tails that could as well belong to the order above."""
        starts, tried = [order[0].line for order in self._orders], 0
        for tail in map(self._names.made_whole, tails):
            if not (index := bisect(starts, tail[0].line)):
                continue
            order = self._orders[index - 1]
            if self._has_only_words_of(order, tail):
                tried += 1
                is_long = len(tail) > _MOST_WORDS_OF_A_HEADING or tried > limits.FAULTS
                if is_long or self._is_order(sorted(order + tail, key=lambda word: word.line)):
                    yield tail

    def _has_only_words_of(self, order: Line, tail: Line) -> bool:
        kinds = self._kinds.get(order[0].folded, ())
        set_words = {*JOINING_WORDS, *SMALL_WORDS, *(w for k in kinds for w in k.keywords())}
        at, has_name = 0, False
        while at < len(tail):
            length = self._name_at(tail, at)
            if not (length or tail[at].folded in set_words or self._continues(tail[at])):
                return False
            at, has_name = at + (length or 1), has_name or tail[at].folded not in set_words
        return has_name

    def _is_keyword(self, word: Word, above: Line) -> bool:
        """A set word of the order above, such as `via`, that starts no order of its own."""
        kinds = () if word.folded in self._kinds else self._kinds.get(above[0].folded, ())
        return any(word.folded in kind.keywords() for kind in kinds)

    def _read(self, words: Line) -> None:
        first = words[0]
        if first.folded == "phase":
            self._start_section(words)
            return
        if first.folded != "standing":
            self._written.add(len(self.sections) - 1)
        if len(words) > limits.ORDER_WORDS:
            message = f"this order has more than {limits.ORDER_WORDS} words"
            self.faults.append(fault(first.line, message, "split it, or shorten it"))
            return
        if first.folded in self._kinds:
            self._read_order(words, self._kinds[first.folded])
            return
        hint = did_you_mean(first.text, [*self._kinds, *ENVELOPE, "phase"])
        way_out = hint or "start a comment with # and each line of a note with `note`"
        self.faults.append(fault(first.line, f"'{first.text}' does not start an order", way_out))
        meant = self._kinds.get(hint.removesuffix("?").rpartition(" ")[2])
        if meant and meant[0].clause_types():
            self._open, self._open_was_read = meant[0], False

    def _read_order(self, words: Line, kinds: list[type[Order]]) -> None:
        kind, order, faults, is_loose = loose.read(words, kinds, self._names)
        self.faults += faults
        if order and is_loose:
            self._note_full_form(order)
        elif order:
            self._warn_of_namesakes(order)
        orders = self.sections[-1].orders
        if self._open and kind in self._open.clause_types():
            if order and self._open_was_read:
                clauses = (*getattr(orders[-1], "clauses", ()), order)
                orders[-1] = orders[-1].model_copy(update={"clauses": clauses})
        elif kind not in self._alone:
            parents = sorted(k.name() for k in self._alone if kind in k.clause_types())
            way_out = f"write it under the `{'` or `'.join(parents)}` that it belongs to"
            self.faults.append(fault(words[0].line, f"`{words[0].folded}` stands alone", way_out))
        elif isinstance(order, Standing):
            self.standing.append(order)
        elif not issubclass(kind, Standing):
            self._open, self._open_was_read = kind, order is not None
            orders += [order] if order else []

    def _warn_of_namesakes(self, order: Order) -> None:
        """On a lettered map. In an order that has short names, two readings return the letter."""
        for hex_ in order.written("hex", "place") if self._names.map.numbering != USUAL else ():
            if unit := self._names.short.unit(hex_, of_any_side=False):
                message = f"{hex_} is read as the hex, and not as {unit.full[0]}"
                self.notes.append(Remark("note", order.line, message))

    def _note_full_form(self, order: Order) -> None:
        self.notes.append(Remark("note", order.line, f"read as `{order.text()}`"))
        self._words_in_full += len(order.text().split())
        if self._words_in_full > limits.LETTER_WORDS:  # ranges make a short text long
            raise too_much(limits.LETTER_WORDS, "words")

    def _start_section(self, words: Line) -> None:
        kind, line = " ".join(word.folded for word in words[1:]), words[0].line
        if kind not in self._phases:
            hint = did_you_mean(kind, self._phases)
            way_out = hint or f"the phases are: {', '.join(self._phases)}"
            self.faults.append(fault(line, f"there is no phase '{kind}'", way_out))
            kind = hint.removesuffix("?").rpartition(" ")[2] or kind
        elif any(section.kind == kind for section in self.sections):
            self.faults.append(fault(line, f"this is a second phase {kind}", "join the two"))
        if self.sections[-1].kind is None and not self._written:
            self.sections.clear()
        self.sections.append(Section(kind, line))
        self._open = None

    def _check_sections(self) -> None:
        for index, section in enumerate(self.sections):
            only_standing = self.standing and section.kind is None
            if index not in self._written and not only_standing:
                what = f"phase {section.kind}" if section.kind else "the letter"
                way_out = "write `pass` if you mean to do nothing"
                self.faults.append(fault(section.line, f"{what} has no orders", way_out))
            if (passes := of_type(Pass, section.orders)) and len(section.orders) > len(passes):
                message = "`pass` stands beside other orders"
                self.faults.append(fault(passes[0].line, message, "delete one or the others"))
