"""Prints text, tables and progress. A letter's control codes must not reach a terminal."""

import json
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

import click

from pbm.files.text import harmless


def say(text: str = "") -> None:
    click.echo(harmless(text.removesuffix("\n")))


def say_aside(text: str) -> None:
    """On standard error, to keep standard output for the result."""
    click.echo(harmless(text), err=True)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def say_page(html: str) -> None:
    """In UTF-8 whatever the locale, since that is what the page declares."""
    click.echo(harmless(html).encode(errors="replace"), nl=False)


def complain(message: str) -> None:
    say_aside(f"pbm: {message}")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def command_line(*words: object) -> str:
    """A command that can be pasted into a shell, whatever the game's folder is called."""
    return f"`pbm {shlex.join(map(str, words))}`"


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


Show = Callable[[int, str], None]
"""Takes how many are done, and a few words on what is in hand."""


@contextmanager
def progress(total: int | None) -> Iterator[Show]:
    """Without a total, the bar only pulses."""
    if not is_terminal(sys.stderr):
        yield lambda _done, _doing: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    parts = BarColumn(24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Progress(*parts, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, doing: bar.update(task, completed=done, description=harmless(doing))


_MOST_DRAWN = 1000
"""Rich measures every cell before it shows one, so a longer table is printed plain."""


@dataclass(frozen=True)
class Column:
    heading: str = ""
    figures: bool = False
    """Set to the right."""
    key: bool = False
    """What the reader looks for: it stands out, and is not wrapped."""


def say_table(columns: Sequence[Column], rows: Iterable[Sequence[object]], title: str = "") -> None:
    cells = [[harmless(str(cell)).replace("\n", " ") for cell in row] for row in rows]
    if is_terminal(sys.stdout) and len(cells) <= _MOST_DRAWN:
        _draw(columns, cells, harmless(title))
        return
    if title:
        say(title)
    if any(column.heading for column in columns):
        cells.insert(0, [column.heading for column in columns])
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        laid = zip(columns, row, widths, strict=True)
        say("  ".join(c.rjust(w) if col.figures else c.ljust(w) for col, c, w in laid).rstrip())


def _draw(columns: Sequence[Column], cells: list[list[str]], title: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    # Cells hold users' text, in which [red] and :smile: mean nothing.
    console = Console(markup=False, emoji=False, highlight=False)
    has_headings = any(column.heading for column in columns)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=has_headings)
    for column in columns:
        table.add_column(
            column.heading,
            style="cyan" if column.key else "",
            justify="right" if column.figures else "left",
            no_wrap=column.key or column.figures,
            overflow="fold",
        )
    for row in cells:
        table.add_row(*row)
    if title:
        console.print(title, style="bold")
    console.print(table)
