"""Compares an entry's stored events with those that the rules give, and words the difference."""

from collections.abc import Iterable
from itertools import zip_longest

from pbm.engine.events import Event, Json, canonical
from pbm.log.rows import in_stored_order
from pbm.worlds.value_changes import shown


def first_mismatch(stored: Iterable[Event], replayed: Iterable[Event]) -> str | None:
    for old, new in zip_longest(in_stored_order(stored), in_stored_order(replayed)):
        if old is None or new is None or (old.kind, old.audience) != (new.kind, new.audience):
            found, proper = _brief(old), _brief(new)
            proper = "one of another kind" if proper == found else proper
            return f"the log has {found} where the rules give {proper}"
        if difference := _difference(old, new):
            told = "other details than the rules give" if old.audience else difference
            return f"the log has {_brief(old)}, and it has {told}"
    return None


def _difference(old: Event, new: Event) -> str | None:
    """A later release may reword a reason, or report more facts, without changing a rule."""
    if old.rule != new.rule:
        return f"the rule {shown(old.rule)}, where the rules give {shown(new.rule)}"
    for key, value in old.facts.items():
        if key != "why" and (proper := new.facts.get(key)) != value:
            return f"`{key}` as {shown(value)}, where the rules give {shown(proper)}"
    if _is_spelt_alike(old.changes, new.changes):
        return None
    pairs = zip_longest(old.changes, new.changes)
    found, proper = next((pair for pair in pairs if not _is_spelt_alike(*pair)), (None, None))
    change = f"the change {shown(found)}" if found else "no further change"
    return f"{change}, where the rules give {shown(proper) if proper else 'none'}"


def _is_spelt_alike(old: Json, new: Json) -> bool:
    """Not `==`, for which 1 is true. `repr` is the quicker, and nearly always decides."""
    return repr(old) == repr(new) or canonical(old) == canonical(new)


def _brief(event: Event | None) -> str:
    if event is None:
        return "no more events"
    if event.audience:
        return f"a private event of {event.audience}"
    plain = {k: v for k, v in event.facts.items() if len(canonical(v)) < 40 and k != "why"}
    details = ", ".join(f"{key} {_worded(value)}" for key, value in plain.items())
    return f"`{event.kind}` ({details})" if details else f"`{event.kind}`"


def _worded(value: object) -> str:
    return " ".join(map(_worded, value)) if isinstance(value, list) else str(value)
