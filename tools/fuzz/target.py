"""A reader with good files for it, and the edits that make bad files of them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

Edit = tuple[int, int, int]
"""What to do, where, and with which word or line. Any three numbers are an edit."""

_TOKEN = re.compile(rb"[A-Za-z0-9\x80-\xff]+(?:-[A-Za-z0-9]+)*|.", re.DOTALL)
_AWKWARD = [
    *(b"", b"\0", b"\r", b"\n", b"\t", b"\xff", b"\xff\xfe", b"\x1b"),
    *(bytes([mark]) for mark in b" \"'\\,;:.#=/*<>()[]{}-+%&|"),
    *(b"0", b"-1", b"1/0", b"0.0", b"1e999", b"1E+00", b"nan", b"99", b"999999999", b"9" * 5000),
    *(b"1979-05-27", b"null", b"true", b"[]", b"{}", b'""', b"[[]]"),
    *(b'"\\ud800"', b"\\ud800", b"\\u0000"),
    *(word.encode() for word in ("\u00b2", "\u0663", "\u0130", "\u00df", "\u2028", "\ufdfa")),
]


@dataclass(frozen=True)
class Seed:
    data: bytes
    read: Callable[[bytes], bool]
    """Whether it is accepted. Whatever this raises is a finding."""


@dataclass(frozen=True)
class Target:
    seeds: Sequence[Seed]
    modules: Sequence[str]
    """Those whose coverage guides the fuzzer."""
    extras: Sequence[bytes] = ()
    """Lines that are worth trying, besides those of the seeds."""

    @cached_property
    def lines(self) -> list[bytes]:
        texts = [*self.extras, *(seed.data for seed in self.seeds)]
        return list(dict.fromkeys(line for text in texts for line in text.splitlines()[:200]))

    @cached_property
    def words(self) -> list[bytes]:
        return list(dict.fromkeys(word for line in self.lines for word in _TOKEN.findall(line)))

    def edited(self, data: bytes, edits: Iterable[Edit]) -> bytes:
        for what, where, which in edits:
            if what % 3:
                data = self._with_word(data, what // 3, where, which)
            else:
                data = self._with_line(data, what // 3, where, which)
        return data

    def _with_word(self, data: bytes, what: int, where: int, which: int) -> bytes:
        tokens = _TOKEN.findall(data) or [b""]
        words = [at for at, token in enumerate(tokens) if token[:1].isalnum()]
        at = words[where % len(words)] if words and what % 4 else where % len(tokens)
        old, awkward = tokens[at], _AWKWARD[which % len(_AWKWARD)]
        own = tokens[words[which % len(words)]] if words else b""
        other = self.words[which % len(self.words)]
        choices = (awkward, old + awkward, own, own, other, b"", old + b" " + other)
        tokens[at] = choices[what % len(choices)]
        return b"".join(tokens)

    def _with_line(self, data: bytes, what: int, where: int, which: int) -> bytes:
        lines = data.split(b"\n")
        at = where % len(lines)
        old, other = lines[at], self.lines[which % len(self.lines)]
        own, cut = lines[which % len(lines)], old[: which % (len(old) + 1)]
        choices = ((), (old, old), (old, own), (old, other), (other,), (cut,))
        lines[at : at + 1] = choices[what % len(choices)]
        return b"\n".join(lines)
