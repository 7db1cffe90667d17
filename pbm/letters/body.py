"""Reads the body of a letter into sections of orders."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from pbm import limits
from pbm.engine.game import Game
from pbm.engine.letter import Remark, Section
from pbm.engine.orders import Order, Pass, Standing, of_type
from pbm.errors import did_you_mean
from pbm.letters.grammar import Names, is_hex_like, read_order
from pbm.letters.lines import Line, Word, fault, too_much
from pbm.letters.vocabulary import ENVELOPE, JOINING_WORDS


class Body:
    """Reads every line that it can, so that the rules can find their faults in the same pass."""

    def __init__(
        self, game: Game[Any], names: Names, lines: list[Line], pushed: Collection[int]
    ) -> None:
        """`pushed` are the numbers of the lines that a mail program may have made by wrapping."""
        self.sections = [Section(None)]
        self.standing: list[Standing] = []
        self.faults: list[Remark] = []
        self._names = names
        self._phases = list(game.phases())
        self._kinds = _by_first_word(game)
        self._alone = set(game.order_types().values())
        self._open: type[Order] | None = None
        """The kind of the last order, to which a clause would belong."""
        self._open_was_read = False
        self._written: set[int] = set()
        orders = self._joined([names.made_whole(line) for line in lines], pushed)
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
            if (joined and (self._continues(line[0]) or self._is_keyword(line[0], joined[-1]))) or (
                joined and line[0].line in pushed and self._completes(joined[-1], line)
            ):
                joined[-1] += line
            else:
                joined.append(list(line))
        return [self._names.made_whole(o) if o[0].line != o[-1].line else o for o in joined]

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
        return bool(kinds and read_order(words, kinds, self._names)[1])

    def _continues(self, word: Word) -> bool:
        is_name = self._names.is_known(word)
        misspelt_unit = "-" in word.text[1:] and any(c.isdigit() for c in word.text)
        return is_name or misspelt_unit or is_hex_like(word) or word.folded in JOINING_WORDS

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
        way_out = hint or "start a comment with # and each line of a note with `note`; see the crib"
        self.faults.append(fault(first.line, f"'{first.text}' does not start an order", way_out))
        meant = self._kinds.get(hint.removesuffix("?").rpartition(" ")[2])
        if meant and meant[0].clause_types():
            self._open, self._open_was_read = meant[0], False

    def _read_order(self, words: Line, kinds: list[type[Order]]) -> None:
        kind, order, faults = read_order(words, kinds, self._names)
        self.faults += faults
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


def _by_first_word(game: Game[Any]) -> dict[str, list[type[Order]]]:
    kinds = defaultdict(list)
    orders = game.order_types().values()
    for kind in dict.fromkeys(k for order in orders for k in (order, *order.clause_types())):
        for first in kind.first_words():
            kinds[first].append(kind)
    return dict(kinds)
