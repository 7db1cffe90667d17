"""Tells what happened: each event is worded by the template macro that bears its name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pbm.dice.history_check import Histories, read_evidence
from pbm.engine.events import Event
from pbm.engine.game import Game
from pbm.engine.orders import lines_of
from pbm.log.entries import ROUTINE, Act, Entry, LetterTaken, PageTaken
from pbm.reports.templates import Templates, blaming_templates

_DEEP = " " * 4
_TOLD_BY_THEIR_EVENTS = "offer", "draw"


@dataclass(frozen=True)
class Passage:
    kind: str
    text: str
    entry: int = 0
    event: int = 0
    """Its place among the entry's events."""

    @property
    def working(self) -> list[str]:
        """The sums, rolls or orders behind it: the lines indented by four or more."""
        return [line for line in self.text.split("\n")[1:] if line.startswith(_DEEP)]

    @property
    def results(self) -> list[str]:
        first, *rest = self.text.split("\n")
        return [first, *(line for line in rest if not line.startswith(_DEEP))]


def tell(
    templates: Templates,
    game: Game[Any],
    entries: Sequence[Entry],
    side: str | None,
    values: Mapping[str, object],
    *,
    page_due: bool,
) -> list[Passage]:
    """What a side may know of these entries."""
    macros = {
        **templates.macros("events.j2", values),
        **templates.macros(f"{game.world.game}/events.j2", values),
    }
    passages = []
    rolled = page_due or any(isinstance(entry.cause, PageTaken) for entry in entries)
    for entry in entries:
        causes = ((0, cause) for cause in _cause(game, entry, rolled=rolled))
        for number, event in (*causes, *enumerate(entry.events)):
            if event.audience in (None, side) and (text := _worded(macros, event)):
                passages.append(Passage(event.kind, text, entry.number, number))
    return passages


def _cause(game: Game[Any], entry: Entry, *, rolled: bool) -> list[Event]:
    cause = entry.cause
    if isinstance(cause, PageTaken):
        page = {"day": cause.day, "invented": cause.invented, "overruled": cause.overruled}
        stocks = sorted({s for day in _histories(cause).values() for s in day})
        return [Event("page", facts={**page, "dated_by": cause.dated_by, "stocks": stocks})]
    if isinstance(cause, Act) and cause.kind not in (*ROUTINE, *_TOLD_BY_THEIR_EVENTS):
        act = {"act": cause.kind, "reason": cause.reason, "agreed": cause.agreed}
        return [Event("act", facts={**cause.details, **act, "dice_day": entry.dice_day})]
    if not isinstance(cause, LetterTaken):
        return []
    facts = {
        "number": cause.number,
        "side": cause.side,
        "phase": cause.kind,
        "postmark": cause.postmark.isoformat(" ", "minutes"),
        "sealed": any(e.facts["sealed"] for e in entry.events if e.kind == "letter-taken"),
        "secret": cause.orders is None,
        "orders": list(lines_of(game.load_orders(cause.orders or []))),
        "dice_day": entry.dice_day if rolled else None,
    }
    return [Event("letter", facts=facts)]


def _histories(page: PageTaken) -> Histories:
    return read_evidence(page.evidence) if page.evidence else {}


def _worded(macros: Mapping[str, Any], event: Event) -> str:
    macro = macros.get(event.kind.replace("-", "_"), macros["any_other"])
    with blaming_templates():
        text = str(macro({"kind": event.kind, "rule": event.rule, **event.facts}))
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    if event.facts.keys() & {"roll", "rolls"}:  # the result first, and how it came about beneath
        lines.sort(key=lambda line: line.startswith(_DEEP))
    return "\n".join(lines)
