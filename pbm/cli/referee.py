"""`pbm referee` and `pbm pages`: what a referee does besides taking letters."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbm.cli import arguments, completion, help_text
from pbm.cli.letters import close_round
from pbm.cli.output import say
from pbm.errors import PbmError

if TYPE_CHECKING:
    from pbm.referee.authority import Authority

_reason = click.option("--reason", required=True, help="Every player is told it.")


@click.group(cls=help_text.Group)
def referee() -> None:
    """Rule, rewind, postpone, or change a player.

    You act on your own authority. Each act is an entry that all players see.
    """


def _act(work: Callable[..., object]) -> click.Command:
    """A command that opens the game, does one act, and writes the reports."""

    @wraps(work)
    def command(
        folder: Path, reason: str, agreed: tuple[str, ...], time: datetime | None, **own: Any
    ) -> None:
        from pbm.referee import unattended
        from pbm.referee.authority import Authority
        from pbm.referee.office import open_game

        with open_game(folder, write=True) as office:
            sides = [side.casefold() for side in agreed]
            work(Authority(office.referee, reason, sides, time), **own)
            say(f"That is entry {office.referee.status.entry}. Send each side its report.")
            for sentence in unattended.play_on(office.referee, time):
                say(sentence)
            close_round(office)

    agreed = click.option(
        "--agreed",
        multiple=True,
        shell_complete=completion.sides,
        metavar="SIDE",
        help="A side that consents.",
    )
    return referee.command()(arguments.game(_reason(agreed(arguments.time(command)))))


@_act
@click.argument("unit")
@click.argument("hex_", metavar="HEX")
def move(authority: "Authority", unit: str, hex_: str) -> None:
    """Rule that a unit stands in another hex."""
    authority.rule("move", unit, hex_)


@_act
@click.argument("unit")
def remove(authority: "Authority", unit: str) -> None:
    """Rule that a unit is eliminated."""
    authority.rule("remove", unit)


@_act
@click.argument("unit")
@click.argument("hex_", metavar="HEX")
def restore(authority: "Authority", unit: str, hex_: str) -> None:
    """Put an eliminated unit back."""
    authority.rule("restore", unit, hex_)


@_act
@click.argument("letter", type=click.IntRange(1, 10**9))
def rewind(authority: "Authority", letter: int) -> None:
    """Go back to just before a letter. It is asked for again, under a new number."""
    authority.rewind(letter)


@_act
@click.argument("day", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD")
def void(authority: "Authority", day: datetime) -> None:
    """Throw away a wrong page that was taken, and roll again on a day still to come."""
    authority.void(day.date())


@_act
def postpone(authority: "Authority") -> None:
    """Move the dice that are due to a trading day still to come."""
    authority.postpone()


@_act
@arguments.a_side
def resign(authority: "Authority", side: str) -> None:
    """Record that a side gives up."""
    authority.resign(side.casefold())


@_act
def draw(authority: "Authority") -> None:
    """End the game in a draw, to which every side has agreed."""
    authority.draw()


@_act
@arguments.a_side
@click.argument("address")
def player(authority: "Authority", side: str, address: str) -> None:
    """Give a side to a new address, with a new key, or to `computer`."""
    _say_key(authority.replace_player(side.casefold(), address).secrets)


@_act
@arguments.a_side
@click.argument("second", metavar="ADDRESS")
def address(authority: "Authority", side: str, second: str) -> None:
    """Let a side write from a second address too, or from `none`."""
    authority.add_address(side.casefold(), second)


@_act
@arguments.a_side
def key(authority: "Authority", side: str) -> None:
    """Give a side a new key."""
    _say_key(authority.replace_key(side.casefold()).secrets)


@_act
@arguments.days
@arguments.away
@arguments.late
def terms(authority: "Authority", **changes: Any) -> None:
    """Change the time limit, the days of absence, or what lateness costs."""
    authority.set_terms(**{name: value for name, value in changes.items() if value is not None})


def _say_key(secrets: dict[str, Any]) -> None:
    for side, new_key in secrets["referee"]["keys"].items():
        say(f"Tell only {side} its new key: {new_key}")


@referee.command()
@arguments.game
@_reason
@arguments.pages
def overrule(folder: Path, reason: str, pages: Path | None) -> None:
    """Take the page that is due, in spite of the doubts about it."""
    from pbm.referee.office import open_game
    from pbm.referee.post import Round
    from pbm.referee.referee import stated

    with open_game(folder, write=True) as office:
        post, before = Round(office, say, pages), office.referee.status
        post.take_pages(overrule=stated(reason))
        if office.referee.status == before and not post.refused:
            raise PbmError(
                f"there is no page to take in {pages or office.folder.pages}: {before.waiting_for}"
            )
        close_round(office, pages)
    if post.refused:
        raise click.exceptions.Exit(1)


@click.group("pages")
def pages_() -> None:
    """Download the page of stock sales that gives the dice."""


@pages_.command()
@arguments.game
@click.option("--url", metavar="URL", help="Another address for the agreed source, as a relay.")
def fetch(folder: Path, url: str | None) -> None:
    """Download the page or beacon round that is due, into DIR/pages.

    A listing that states no day is dated by a few stocks' histories, as is one that you have saved
    there by hand. If the day can no longer be had, the dice move to a day still to come.
    """
    from pbm.referee.fetching import DayLostError, fetch_due, move_lost_dice
    from pbm.referee.office import open_game

    with open_game(folder, write=True) as office:
        if office.referee.status.page_due is None:
            say(f"No page is due. {office.referee.status.as_sentence()}")
            return
        before = set(office.folder.pages.glob("refused-*"))
        try:
            say(f"It is in {fetch_due(office, url)}. `pbm adjudicate` takes it.")
            for path in sorted(set(office.folder.pages.glob("refused-*")) - before):
                say(f"The file that was there could not be taken, and is now {path.name}.")
        except DayLostError as error:
            move_lost_dice(office.referee)
            say(f"There is {error}.")
            say(f"The dice move to {office.referee.status.page_due}. Send each side its report.")
            close_round(office)


COMMANDS = (pages_, referee)
