"""Gathers what one side may know of a game, and hands it to the templates."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from pbm.engine import due, loop, standing
from pbm.engine.events import Json, plain
from pbm.engine.figures import listing
from pbm.engine.game import Game
from pbm.engine.open_game import OpenGame
from pbm.engine.orders import lines_of
from pbm.engine.play import winners_of
from pbm.engine.position import Position
from pbm.engine.steps import Choice, Phase
from pbm.engine.view import Trace, UnitView
from pbm.log.entries import Entry, LetterTaken, LoggedRoll, PageTaken
from pbm.log.store import Log
from pbm.reports import story
from pbm.reports.crib import crib, help_for
from pbm.reports.outcome import Outcome
from pbm.reports.templates import Templates

if TYPE_CHECKING:
    from pbm.reports.map.art import Art

_NEAR = 12
"""Entries. Folding so many is quicker than reading a snapshot."""
_LARGE = 5000
"""Hexes. Such a map has several fronts."""


@dataclass(frozen=True)
class Stack:
    place: str
    name: str
    """Of the town, if there is one."""
    units: list[UnitView]


@dataclass(frozen=True)
class Report:
    text: str
    html: str
    map: str
    """As SVG, for a mail."""
    values: Mapping[str, object]
    """What the templates were given."""


class Reporter:
    """`side` None is the public. `letters` is how many letters had been accepted."""

    def __init__(
        self,
        log: Log,
        game: Game[Any],
        templates: Templates,
        deadline: Callable[[str, int, Entry], str] = lambda *_: "",
        *,
        shows_keys: bool = True,
        shows_art: bool = True,
    ) -> None:
        """`deadline` words that of a side's letter, given the entry that asked for it."""
        self._log, self._game, self._templates = log, game, templates
        self._world, self._deadline, self._shows_keys = game.world, deadline, shows_keys
        self._shows_art, hexmap = shows_art, game.world.map
        self._is_large = bool(hexmap.sheets or hexmap.girth or len(hexmap.hexes) > _LARGE)
        self._positions: dict[tuple[str, int], Position] = {}
        self._crib = cache(lambda side: crib(type(game), partial(game.in_use, side)))
        self._described: tuple[Position, list[UnitView]] | None = None

    @cached_property
    def art(self) -> "Art":
        from pbm.reports.map.art import Art

        return Art(self._log.file_names(0) if self._shows_art else (), partial(self._log.file, 0))

    def view(self, side: str | None, entry: int) -> Position:
        return self.position(entry).seen_by(side)

    def position(self, entry: int) -> Position:
        """Every side's report wants the same two, and the next letter's follow from them."""
        head = self._log.status().head  # an entry may be rolled back, and made anew
        known = [number for at, number in self._positions if at == head]
        nearest = max((number for number in known if 0 <= entry - number <= _NEAR), default=None)
        if nearest is None:
            position = self._log.position(entry)
        else:
            position = self._positions[head, nearest].copy()
            self._log.fold(position, nearest, entry)
        self._positions.pop((head, entry), None)
        self._positions = dict([*self._positions.items(), ((head, entry), position)][-3:])
        return position.copy()

    def report(self, side: str | None, letters: int) -> Report:
        entries = self._entries(letters)
        view, values = self.view(side, entries[-1].number), self.values(side, letters)
        picture = self._picture(side, letters, entries, view)
        text = self._templates.render("report.txt.j2", values)
        html = self._html(values, picture, self.question_map(side, letters))
        if parts := self._parts_for_mail(letters, view):
            picture = self._picture(side, letters, entries, view, parts)
        return Report(text, html, picture, values)

    def page(self, side: str, letters: int, since: int | None, shown: str, **given: object) -> str:
        """The HTML report for a mail, less the map that is `shown` there."""
        entries = self._entries(letters, since)
        picture = self._picture(side, letters, entries, self.view(side, entries[-1].number))
        values = self.values(side, letters, since) | given
        return self._html(values, "" if picture == shown else picture, "")

    def _html(self, values: Mapping[str, object], picture: str, question: str) -> str:
        maps = {"map": Markup(picture), "question_map": Markup(question)}
        return self._templates.render("report.html.j2", {**values, **maps})

    def _entries(self, letters: int, since: int | None = None) -> list[Entry]:
        """Those of a letter, or all from the entry `since` to its last. There is always one."""
        span = self._log.span(letters)
        first = span.start if since is None else min(since, span[-1])
        return [self._log.entry(number) for number in range(first, span.stop)]

    def mail_map(self, side: str | None, letters: int, since: int | None = None) -> str:
        """`Report.map` alone."""
        entries = self._entries(letters, since)
        view = self.view(side, entries[-1].number)
        return self._picture(side, letters, entries, view, self._parts_for_mail(letters, view))

    def question_map(self, side: str | None, letters: int) -> str:
        """The few hexes that a question to the side is about; empty if there is none."""
        from pbm.reports.map import crop

        entries = self._entries(letters)
        view = self.view(side, entries[-1].number)
        asked = (d for d in due.letters_due(view) if (d.side, d.kind) == (side, due.QUESTION))
        if (question := next(asked, None)) is None:
            return ""
        places = {unit.id: unit.hex for unit in self.units(view)}
        step = self._game.next_step(view)
        assert isinstance(step, Choice)
        words = _words_in([plain(dict(step.question(self._game.play(view)))), question.answers])
        hexes = [h for word in words if (h := places.get(word) or word) in self._world.map.hexes]
        part = crop.to_question(self._world.map, hexes)
        return self._picture(side, letters, entries, view, [part]) if part else ""

    def _parts_for_mail(self, letters: int, view: Position) -> list[set[str]]:
        """Where the page has the whole map: a large one is slow to draw, and lost in a mail."""
        is_set_up = bool(self._game.play(view).turn)
        if (is_set_up and not letters) or (not is_set_up and self._is_large):
            return self._action(self.units(view), [])
        return []

    def map(
        self,
        side: str | None,
        letters: int,
        *,
        whole: bool = False,
        shown: Collection[str] | None = None,
    ) -> str:
        """The report's map as SVG: cropped to the action, unless `whole` or some hexes `shown`."""
        entries = self._entries(letters)
        view = self.view(side, entries[-1].number)
        shown = self._world.map.hexes if whole else shown
        return self._picture(side, letters, entries, view, [] if shown is None else [shown])

    def _picture(
        self,
        side: str | None,
        letters: int,
        entries: Sequence[Entry],
        view: Position,
        parts: Sequence[Collection[str]] = (),
    ) -> str:
        from pbm.reports.map import areas, draw_parts  # a check or a form draws nothing

        if not self._world.map.hexes:
            return ""
        world, units, turn = self._world, self.units(view), self._game.play(view).turn
        traces = self._traces(side, entries)
        if (
            not parts and letters and (turn or (world.is_open and traces))
        ):  # whoever sets up needs the whole map
            parts = self._action(units, traces)
        when = f"after letter {letters}" if letters else "at the start"
        stage = f"Turn {turn}" if turn else "The position" if world.is_open else "Setting up"
        return draw_parts(
            world.map,
            units,
            world.sides,
            traces,
            parts or [world.map.hexes],
            names=world.names,
            caption=f"{stage}, {when}.",
            notes=areas.area_notes(self._game, view),
            art=self.art,
        )

    def _action(self, units: Sequence[UnitView], traces: Sequence[Trace]) -> list[set[str]]:
        from pbm.reports.map import crop

        hexmap, sides = self._world.map, self._world.sides
        if self._is_large:
            return crop.to_fronts(hexmap, [unit for unit in units if unit.side in sides], traces)
        return [crop.to_action(hexmap, units, traces)]

    def _traces(self, side: str | None, entries: Sequence[Entry]) -> list[Trace]:
        if not (entries := [entry for entry in entries if entry.number]):
            return []
        before = self.view(side, entries[0].number - 1)
        told = [e for entry in entries for e in entry.events if e.audience in (None, side)]
        return list(self._game.traces(self._game.play(before), told))

    def text(self, side: str | None, letters: int) -> str:
        """The report's text alone, which needs no map."""
        return self._templates.render("report.txt.j2", self.values(side, letters))

    def values(self, side: str | None, letters: int, since: int | None = None) -> dict[str, object]:
        """What a report's templates are given. The story starts at the entry `since`."""
        entries = self._entries(letters, since)
        last = entries[-1]
        view = self.view(side, last.number)
        values, page_due = self._values(view, side), loop.needs_roll(view)
        receipts = [self._log.receipt(n) for n in sorted({entries[0].number, last.number})]
        before = partial(self.view, side, max(entries[0].number - 1, 0))
        values |= {
            "number": letters,
            "rolls": {roll.number: roll for entry in entries for roll in entry.rolls},
            "pages": [entry.cause for entry in entries if isinstance(entry.cause, PageTaken)],
            "writers": list(
                dict.fromkeys(e.cause.side for e in entries if isinstance(e.cause, LetterTaken))
            ),
            "links": list(self._links(entries)),
            "page_due": last.dice_day if page_due else None,
            "entry": last.number,
            "head": receipts[-1].head,
            "receipts": [receipt.text() for receipt in receipts],
            "form": self.form(view, side) if side else "",
            "crib": self._crib(side),
            "summary": self._game.summary(self._game.play(view)),
            "outcome": Outcome(
                self._game, view, entries, before, partial(self._traces, side, entries)
            ),
            "deadline": self._deadline_for(side, view),
            "differences": [] if letters else self._differences,
        }
        values["story"] = story.tell(
            self._templates, self._game, entries, side, values, page_due=page_due
        )
        return values

    @cached_property
    def _differences(self) -> list[str]:
        from pbm.worlds.differences import compare

        return compare(self._world).differences

    def _deadline_for(self, side: str | None, view: Position) -> str:
        owed = next((d.letter for d in due.letters_due(view) if d.side == side), None)
        if not (side and owed):
            return ""
        return self._deadline(side, owed, self._log.entry(self._log.entry_asking_for(owed)))

    def _links(self, entries: Sequence[Entry]) -> Iterator[tuple[LoggedRoll, str]]:
        """For each real page: one of its rolls, and where a player can check it."""
        for entry in entries:
            if isinstance(page := entry.cause, PageTaken) and entry.rolls and not page.invented:
                from pbm.dice.vendors import where_to_check  # it brings the vendors' clients

                symbols = [roll.symbol for roll in entry.rolls]
                index, url = where_to_check(page.day, self._log.founding.method.vendor, symbols)
                yield entry.rolls[index], url

    def units(self, view: Position) -> list[UnitView]:
        """A report, its form, its map and its pad all ask, and supply is slow to trace."""
        if self._described is None or self._described[0] != view:
            self._described = view.copy(), self._game.describe(self._game.play(view))
        return list(self._described[1])

    def form(self, view: Position, side: str) -> str:
        """The form for the side's next letter; empty if none is due."""
        values = self._form_values(view, side)
        return self._templates.render("form.txt.j2", values) if values else ""

    def pad(self, view: Position, side: str, address: str = "", live: Json = None) -> str:
        """The order pad for that letter. `address` is the referee's, if it is known.

        `live` is for one that pbm serves. An edited template may not know of that, and is not used.
        """
        from pbm.reports.pad import make_pad

        if not (self._world.map.hexes and (values := self._form_values(view, side))):
            return ""
        form = self._templates.render("form.txt.j2", values)
        comments = re.split(r"\n# (?:Write|Suggested|  answer 1:)", form)[0].split("\n")
        advice = "\n".join(line[2:] for line in comments if line.startswith("#"))
        values |= {"address": address, "advice": advice, "form": form, "crib": self._crib(side)}
        if live:
            values |= {"key": None, "live": live | {"entry": self._log.status().entry}}
            values["form"] = self._templates.render("form.txt.j2", values)
        return make_pad(
            Templates() if live else self._templates, self._game, view, values, self.art
        )

    def _form_values(self, view: Position, side: str) -> dict[str, object]:
        if isinstance(self._game, OpenGame) and not loop.is_over(view):
            helps = help_for(self._game.in_use(side, self._game.orders)[1:])
            own = {"letter": self._game.due_for(view, side), "key": self.key_of(side)}
            return (
                self._values(view, side) | own | {"orders": helps, "answers": [], "suggested": ()}
            )
        wanted = next((d for d in due.letters_due(view) if d.side == side), None)
        if wanted is None:
            return {}
        play, step = self._game.play(view), self._game.next_step(view)
        assert isinstance(step, Phase | Choice)
        in_use = partial(self._game.in_use, side)
        has_filed = play.secret(side, standing.STANDING)
        is_new = not (has_filed or self._has_written(side, wanted.letter))
        return self._values(view, side) | {
            "letter": wanted,
            "key": self.key_of(side),
            "step": step.name,
            "facts": step.form(play, side) if isinstance(step, Phase) else step.question(play),
            "orders": help_for(in_use(step.accepts), in_use),
            "answers": [list(lines_of(self._game.load_orders(a))) for a in wanted.answers],
            "suggested": self._game.suggested_standing(play, side) if is_new else (),
        }

    def _has_written(self, side: str, before: int) -> bool:
        found = filter(None, map(self._log.entry_of_letter, range(1, before)))
        return any(getattr(self._log.entry(n).cause, "side", "") == side for n in found)

    def key_of(self, side: str) -> str | None:
        """For a side that plays by mail."""
        is_shown = self._shows_keys and side in self._log.register("players")
        return self._log.register("keys")[side] if is_shown else None

    def _values(self, view: Position, side: str | None) -> dict[str, object]:
        play, units = self._game.play(view), self.units(view)
        owners = dict.fromkeys([*self._world.sides, *(unit.side for unit in units)])
        filed = standing.on_file(self._game, play, side) if side else {}
        return {
            "game": self._log.founding.name,
            "world": self._world,
            "dice": self._log.founding.method,
            "beacon": self._log.founding.dice != "stock",
            "practice": self._log.founding.dice == "practice",
            "computers": list(self._log.register("computers")),
            "delay": self._log.founding.delay // timedelta(minutes=1),
            "side": side,
            "turn": play.turn,
            "finished": loop.is_over(view),
            "winner": view.tracks.get("verdict", {}).get("winner"),
            "winners": winners_of(view),
            "due": due.letters_due(view),
            "units": {unit.id: unit for unit in units},
            "unit_notes": {note for unit in units for note in unit.notes},
            "unit_places": {unit.place for unit in units},
            "stacks": {
                owner: self._stacks(units, owner)
                for owner in owners
                if units or not self._world.is_open
            },
            "standing": list(lines_of(filed.values())),
            "held": [
                p for p in self._game.phases() if side and due.held(play, side, p) is not None
            ],
            "fingerprint": view.fingerprint(),
            "named": self._named,
            "called": self._called,
        }

    def _called(self, *owners: str) -> str:
        return listing(self._world.names.get(owner, owner.capitalize()) for owner in owners)

    def _town(self, place: str) -> str:
        hexes = self._world.map.hexes
        return hexes[place].name if place in hexes else ""

    def _named(self, place: str) -> str:
        return f"{place} ({town})" if (town := self._town(place)) else place

    def _stacks(self, units: Sequence[UnitView], side: str) -> list[Stack]:
        """The hexes by number, and then the boxes."""
        places: dict[str, list[UnitView]] = {}
        for unit in sorted(units, key=lambda unit: (unit.hex is None, unit.place)):
            if unit.side == side:
                places.setdefault(unit.place, []).append(unit)
        return [Stack(place, self._town(place), stack) for place, stack in places.items()]


def _words_in(value: Json) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [word for item in value for word in _words_in(item)]
    return [value] if isinstance(value, str) else []


class _Units(Mapping[str, UnitView]):
    """Described only if a template looks at them, since that traces every line of supply."""

    def __init__(self, describe: Callable[[], list[UnitView]]) -> None:
        self._all = cache(lambda: {unit.id: unit for unit in describe()})

    def __getitem__(self, name: str) -> UnitView:
        return self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())


class Chronicler(Reporter):
    def stories(
        self, sides: Sequence[str | None], letters: range
    ) -> Iterator[tuple[str | None, int, str]]:
        """For each of a run of letters and each side: the side, the number and the text."""
        position = self._log.position(self._log.span(letters[0])[0] - 1) if letters else Position()
        for number in letters:
            entries = [self._log.entry(entry) for entry in self._log.span(number)]
            position.fold(event for entry in entries for event in entry.events)
            shared = self._shared_values(number, entries, position)
            for side in sides:
                view = position.seen_by(side)
                values = shared | {"side": side, "units": _Units(partial(self.units, view))}
                page_due = bool(shared["page_due"])
                values["story"] = story.tell(
                    self._templates, self._game, entries, side, values, page_due=page_due
                )
                yield side, number, self._templates.render("story.txt.j2", values)

    def _shared_values(
        self, number: int, entries: list[Entry], position: Position
    ) -> dict[str, object]:
        founding, ends = self._log.founding, sorted({entries[0].number, entries[-1].number})
        return {
            "game": founding.name,
            "world": founding.world,
            "dice": founding.method,
            "beacon": founding.dice != "stock",
            "practice": founding.dice == "practice",
            "named": self._named,
            "called": self._called,
            "number": number,
            "turn": position.tracks.get("turn", 0),
            "finished": loop.is_over(position),
            "winner": position.tracks.get("verdict", {}).get("winner"),
            "winners": winners_of(position),
            "rolls": {roll.number: roll for entry in entries for roll in entry.rolls},
            "pages": [entry.cause for entry in entries if isinstance(entry.cause, PageTaken)],
            "page_due": entries[-1].dice_day if loop.needs_roll(position) else None,
            "fingerprint": position.fingerprint(),
            "receipts": [self._log.receipt(entry).text() for entry in ends],
        }
