"""Words the changes from one JSON value to another. The game's value may be a stranger's."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from pbm.worlds.parts import as_json

NOTHING: Any = object()
"""In place of a value that one side lacks, since null is a value."""

_LONGEST = 160
_MOST_PAIRS = 4_000_000
"""Lining up two lists takes time in proportion to both their lengths."""


def shown(value: object, most: int = _LONGEST) -> str:
    """On one short line, with nothing that a terminal would obey."""
    if value is NOTHING:
        return "nothing"
    text = json.dumps(value, ensure_ascii=False)
    safe = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text[: most + 1])
    return safe if len(safe) <= most else f"{safe[:most]}..."


def contrast(where: str, theirs: str, ours: str) -> str:
    return f"{where}: the game has {theirs}, where pbm ships {ours}."


def value_changes(where: str, theirs: Any, ours: Any) -> Iterator[str]:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in ours | theirs:
            pair = theirs.get(key, NOTHING), ours.get(key, NOTHING)
            if not _is_same(*pair):
                yield from value_changes(f"{where}, {shown(key)}", *pair)
        common = [shown(k) for k in theirs if k in ours], [shown(k) for k in ours if k in theirs]
        yield from reordering(where, *common)
    elif isinstance(theirs, list) and isinstance(ours, list):
        yield from _list_changes(where, theirs, ours)
    elif not _is_same(theirs, ours):
        if isinstance(theirs, str) and isinstance(ours, str):
            theirs, ours = _from_the_change(theirs, ours)
        yield contrast(where, shown(theirs), shown(ours))


def reordering(where: str, theirs: Sequence[str], ours: Sequence[str]) -> Iterator[str]:
    """Of the same things, as they are shown, the first that is out of its place."""
    for one, other in zip(theirs, ours, strict=True):
        if one != other:
            yield f"{where}: the order differs, and the game has {one} where pbm ships {other}."
            return


def _is_same(theirs: object, ours: object) -> bool:
    """Python's own test takes true for 1, and passes over the order of keys."""
    return theirs == ours and as_json(theirs) == as_json(ours)


def _from_the_change(theirs: str, ours: str) -> tuple[str, str]:
    """Long texts are cut short, and the change must be in what is left."""
    change = next(i for i, (a, b) in enumerate(zip_longest(theirs, ours)) if a != b)
    start = change - _LONGEST // 4
    return (f"...{theirs[start:]}", f"...{ours[start:]}") if start > 0 else (theirs, ours)


def _list_changes(where: str, theirs: list[Any], ours: list[Any]) -> Iterator[str]:
    their_texts, our_texts = [as_json(item) for item in theirs], [as_json(item) for item in ours]
    if sorted(their_texts) == sorted(our_texts):
        yield from reordering(where, [shown(i) for i in theirs], [shown(i) for i in ours])
        return
    for their_run, our_run in _unlike_runs(their_texts, our_texts):
        for i, j in zip_longest(their_run, our_run):
            if j is None:
                yield f"{where}: the game adds {shown(theirs[i])}, as item {i + 1}."
            elif i is None:
                yield f"{where}: the game lacks pbm's item {j + 1}, {shown(ours[j])}."
            else:
                hint = f" ({shown(ours[j], 80)})" if isinstance(ours[j], dict) else ""
                yield from value_changes(f"{where}, item {j + 1}{hint}", theirs[i], ours[j])


def _unlike_runs(theirs: list[str], ours: list[str]) -> list[tuple[range, range]]:
    """Lined up, so that one item put in does not make all that follow it differ."""
    if len(theirs) * len(ours) > _MOST_PAIRS:
        return [(range(len(theirs)), range(len(ours)))]
    steps = SequenceMatcher(None, theirs, ours, autojunk=False).get_opcodes()
    return [(range(a, b), range(c, d)) for step, a, b, c, d in steps if step != "equal"]
