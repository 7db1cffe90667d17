"""Prints an audit: first in plain words, then the details."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from pbm.cli.output import counted, say
from pbm.cli.tables import Column, say_table

if TYPE_CHECKING:
    from pbm.referee.audit import Audit

_DIFFERENCES_UP_FRONT = 5


def tell_audit(game: Path, result: "Audit") -> None:
    _tell_game(result)
    if not result.ok:
        say(f"{game}: the audit FAILS, with {counted(len(result.problems), 'problem')}.")
        for problem in result.problems:
            say(f"  {problem}")
    else:
        _tell_verdict(game, result)
        _tell_details(result)
    if result.differences[_DIFFERENCES_UP_FRONT:]:
        _tell_list("Every difference from the shipped scenario:", result.differences)
    _tell_list("Corrected by pbm since this game began:", result.corrections)


def _tell_list(heading: str, items: Iterable[str]) -> None:
    if lines := [f"  - {item}" for item in items]:
        say("\n".join((heading, *lines)))


def _tell_game(result: "Audit") -> None:
    from pbm.referee.audit import wording

    if not (outline := result.outline):
        return
    say(f"{result.game} is a wargame played by mail: {outline.title}.")
    for sentence in outline.sentences(with_addresses=True):
        say(sentence)
    say(wording.world(result))
    for difference in result.differences[:_DIFFERENCES_UP_FRONT]:
        say(f"  - {difference}")
    if more := result.differences[_DIFFERENCES_UP_FRONT:]:
        say(f"  - and {len(more):,} more, listed below")
    say()


def _tell_verdict(game: Path, result: "Audit") -> None:
    from pbm.engine.figures import listing
    from pbm.referee.audit import wording

    proviso = ", for the game as it was altered" if result.differences else ""
    _tell_list(
        f"{game}: the audit passes{proviso}. The log is {listing(result.grades)}:",
        (f"{grade}: {meaning}" for grade, meaning in wording.grades(result)),
    )
    _tell_list("It rests on the referee's word that:", result.trusted)
    _tell_list("Still sealed, until the game is over:", result.sealed)


def _tell_details(result: "Audit") -> None:
    from pbm.referee.audit import wording

    entries = counted(result.entries, "signed entry", "signed entries")
    rolls, pages = counted(len(result.rolls), "roll"), counted(len(result.pages), "page")
    say("\nDetails:")
    say(f"  chain  {entries}, up to {result.head}")
    say(f"  dice   {rolls} from {pages}: {result.dice}")
    for dated in wording.dating(result):
        say(f"  dated  {dated}")
    say(f"  faces  {' '.join(map(str, result.spread.counts))} of 1 to 6; {result.spread.verdict}")
    say(f"  rules  {counted(result.orders, 'order line')} adjudicated again")
    if result.commitment and not result.sealed:
        say("  draws  made again from the referee's secret, which is the one he committed to")
    for arrival in wording.arrivals(result):
        say(f"  kept   {arrival}")


def tell_rolls(result: "Audit") -> None:
    rows = []
    for roll in result.rolls:
        is_void = roll.number in result.thrown_away
        purpose = f"{roll.purpose}{' (spent)' * bool(roll.spent)}{' (thrown away)' * is_void}"
        when = ("" if number is None else number for number in result.when(roll))
        rows.append((roll.number, *when, roll.day, roll.symbol, roll.volume, roll.die, purpose))
    numbers = (Column(heading, figures=True) for heading in ("roll", "turn", "letter"))
    stock = Column("day"), Column("symbol"), Column("figure", figures=True)
    say()
    say_table([*numbers, *stock, Column("die", figures=True, key=True), Column("purpose")], rows)
