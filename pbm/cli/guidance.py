"""Tells whoever runs a game what to do next. It needs the status row and nothing else."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pbm.cli.output import command_line, say
from pbm.engine.figures import listing

if TYPE_CHECKING:
    from pbm.log.status import Status


def what_next(status: "Status", folder: Path) -> str:
    """Who owes what, and which command comes next."""
    adjudicate = command_line("adjudicate", folder)
    if status.finished:
        return f"{status.as_sentence()} {command_line('report', folder, '--book')} makes its book."
    if draw := status.draw_due:
        when = "once it is out" if isinstance(draw, int) else "after that day's close"
        fetch = command_line("pages", "fetch", folder)
        return f"No letter is owed: {status.waiting_for}; {when}, run {fetch}, then {adjudicate}."
    owed = listing(f"{d['side']} owes letter {d['letter']} ({d['kind']})" for d in status.due)
    owed = owed or "any side may write"
    side = status.due[0]["side"] if len(status.due) == 1 else "SIDE"
    draft = command_line("draft", folder, "--side", side)
    return (
        f"Now {owed}: {draft} prints the form, "
        f"and {command_line('adjudicate', folder, 'FILE')} takes the letter."
    )


def say_written(reports: Sequence[Path]) -> None:
    attached = [path for path in reports if re.match(r"\d+-attached-", path.name)]
    names = [path.stem for path in reports if path.suffix == ".txt" and path not in attached]
    if names:
        shown = ", ".join(names) if len(names) <= 6 else f"{names[0]} to {names[-1]}"
        say(f"Reports in {reports[0].parent}, as .txt and .html: {shown}")
    for path in attached:
        say(f"Send the others {path} too.")
    explain_pads(reports)


def explain_pads(reports: Sequence[Path]) -> None:
    if any(path.name.endswith("-pad.html") for path in reports):
        say("Each -pad.html is that side's order pad: it writes the letter from clicks on the map.")
