"""The game's book: a static site with a page for each letter, and an index with charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from markupsafe import Markup

from pbm.engine.game import Game
from pbm.engine.letter import Letter
from pbm.engine.orders import lines_of
from pbm.log.entries import Entry, LetterTaken
from pbm.log.store import Log
from pbm.reports.map.counters import in_paint_order
from pbm.reports.reporter import Reporter
from pbm.reports.templates import Templates

Scores = Mapping[str, Mapping[str, int]]
"""By the name of the figure, and then by side."""

WIDTH, HEIGHT = 360, 170
"""Of the area inside the axes: small, so that the lettering can be read on a phone."""


@dataclass(frozen=True)
class Line:
    side: str
    figures: list[int | None]
    """After each number of letters; None where there is none, or it is a secret."""
    path: str
    end: tuple[float, float]


@dataclass(frozen=True)
class Chart:
    name: str
    lines: list[Line]
    across: list[tuple[int, float]]
    up: list[tuple[int, float]]
    """The ticks of each axis: a value, and where it falls."""
    step: float
    """The width of one letter."""
    width: int = WIDTH
    height: int = HEIGHT


def charts_of(history: Sequence[Scores], sides: Sequence[str]) -> list[Chart]:
    """`history` has the scores after 0 letters, after 1, and so on."""
    charts = []
    for name in dict.fromkeys(name for scores in history for name in scores):
        series = {side: [scores.get(name, {}).get(side) for scores in history] for side in sides}
        known = {side: row for side, row in series.items() if row.count(None) < len(row)}
        if known:
            charts.append(_chart(name, known, len(history) - 1))
    return charts


def _chart(name: str, series: Mapping[str, list[int | None]], letters: int) -> Chart:
    every = [figure for row in series.values() for figure in row if figure is not None]
    least, most = min(0, *every), max(1, *every)
    rise = _round_step(most - least, 5)
    bottom, top = least // rise * rise, -(-most // rise) * rise
    step = WIDTH / max(letters, 1)

    def x(letter: int) -> float:
        return round(letter * step, 1)

    def y(figure: int) -> float:
        return round(HEIGHT * (top - figure) / (top - bottom), 1)

    lines = []
    for side, row in series.items():
        points = [(n, figure) for n, figure in enumerate(row) if figure is not None]
        # In steps: a figure stands until the letter that changes it.
        path = "".join(
            f"H{x(n)}V{y(figure)}" if n and row[n - 1] is not None else f"M{x(n)} {y(figure)}"
            for n, figure in points
        )
        lines.append(Line(side, row, path, (x(points[-1][0]), y(points[-1][1]))))
    across = [(n, x(n)) for n in range(0, letters + 1, _round_step(letters, 8))]
    return Chart(name, lines, across, [(n, y(n)) for n in range(bottom, top + 1, rise)], step)


def _round_step(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that covers the span in so many steps."""
    steps = (int(digit * 10**power) for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step * most >= span)


INDEX = "index.html"

_FROM_THE_REPORT = (
    *(
        "game",
        "world",
        "dice",
        "beacon",
        "practice",
        "side",
        "named",
        "called",
        "turn",
        "finished",
        "winner",
    ),
    *("due", "page_due", "number", "story", "rolls", "pages", "summary", "fingerprint", "receipts"),
    "winners",
)
"""Not the form, which may hold a key."""


@dataclass(frozen=True)
class Reader:
    side: str | None
    """Whose story and map he sees; None is the public's."""
    known: frozenset[str]
    """The sides whose secret orders he may read."""
    letter_in: Callable[[Entry], Letter | None]
    """As much of an entry's letter as he may read."""


@dataclass(frozen=True)
class Chapter:
    """One letter and what came of it; or, as number 0, the start."""

    number: int
    letter: LetterTaken | None
    turn: int
    """The one in which the letter was written."""
    battles: list[str]
    """Their hexes."""
    rolls: int
    scores: Scores
    page: str = ""

    @property
    def file(self) -> str:
        return _file(self.number)


class Book:
    def __init__(self, log: Log, game: Game[Any], templates: Templates, reader: Reader) -> None:
        self._log, self._game, self._templates, self._reader = log, game, templates, reader
        self._reporter = Reporter(log, game, templates, shows_keys=False)
        units = self._reporter.units(self._reporter.view(reader.side, 0))
        self._painted = in_paint_order(game.world.sides, units)  # the charts match the counters

    def files(self, chapters: Sequence[Chapter]) -> Iterator[tuple[str, str]]:
        """Each file's name and text, given every chapter."""
        yield from ((chapter.file, chapter.page) for chapter in chapters)
        yield INDEX, self._index(chapters, self._values(len(chapters) - 1))
        for name in ("book.css", "book.js"):
            yield name, self._templates.render(f"book/{name}.j2", {})

    def chapter(self, number: int) -> Chapter:
        entries = [self._log.entry(entry) for entry in self._log.span(number)]
        before = self._reporter.view(self._reader.side, entries[0].number - 1) if number else None
        chapter = self._chapter(number, entries, self._game.play(before).turn if before else 0)
        values = self._values(number)
        page = {
            "chapter": chapter,
            "before": _file(number - 1) if number else INDEX,
            "after": _file(number + 1) if number < values["last"] else None,
            "orders": self._orders(entries[0]) if number else None,
            "known": self._reader.known,
            "map": Markup(self._reporter.mail_map(self._reader.side, number)),
        }
        return replace(chapter, page=self._templates.render("book/letter.html.j2", values | page))

    def _values(self, number: int) -> dict[str, Any]:
        told = self._reporter.values(self._reader.side, number)
        own = {"last": self._log.status().letters, "painted": self._painted}
        return {name: told[name] for name in _FROM_THE_REPORT} | own

    def _chapter(self, number: int, entries: list[Entry], turn: int) -> Chapter:
        cause, position = entries[0].cause, self._reporter.position(entries[-1].number)
        position.secrets = {s: v for s, v in position.secrets.items() if s in self._reader.known}
        battles = [
            event.facts.get("hex") or event.facts["hexes"][0]
            for entry in entries
            for event in entry.events
            if event.audience in (None, self._reader.side)
            and "roll" in event.facts
            and (event.facts.get("hex") or event.facts.get("hexes"))
        ]
        return Chapter(
            number,
            cause if isinstance(cause, LetterTaken) else None,
            turn,
            battles,
            sum(len(entry.rolls) for entry in entries),
            self._game.scores(self._game.play(position)),
        )

    def _orders(self, entry: Entry) -> list[str] | None:
        """Spelt anew from the log, so that no key, comment or signature comes with them."""
        if (letter := self._reader.letter_in(entry)) is None:
            return None
        sections = (line for section in letter.sections for line in section.lines())
        return [*lines_of(letter.standing), *sections]

    def _index(self, chapters: Sequence[Chapter], values: Mapping[str, Any]) -> str:
        world = self._game.world
        charts = charts_of([chapter.scores for chapter in chapters], world.sides)
        words = self._templates.macros(f"{world.game}/scores.j2", values) if charts else {}
        index = {"chapters": chapters, "charts": charts, "titles": words.get("scores", {})}
        links = {"before": None, "after": _file(0)}
        return self._templates.render("book/index.html.j2", {**values, **index, **links})


def _file(number: int) -> str:
    return f"{number:03}.html"
