"""Shell completion: `pbm completion`, and what a shell is offered for each kind of name."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import click
from click.shell_completion import CompletionItem, get_completion_class

from pbm.errors import PbmError

_Complete = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


def _offering(find: Callable[[click.Context], Mapping[str, str]]) -> _Complete:
    """`find` gives each name with its meaning, which zsh and fish show."""

    def complete(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        found = find(context).items()
        return [CompletionItem(name, help=says) for name, says in found if name.startswith(typed)]

    return complete


@_offering
def scenarios(_: click.Context) -> dict[str, str]:
    from pbm.worlds import catalogue

    shipped = {listing.id: listing.title for listing in catalogue.scenarios()}
    return shipped | {"open": "Any title, with no rules"}


@_offering
def games(_: click.Context) -> dict[str, str]:
    from pbm.worlds import catalogue

    return _bare(listing.id.partition("/")[0] for listing in catalogue.scenarios())


@_offering
def options(context: click.Context) -> dict[str, str]:
    """Those of the scenario that the line names, or else of any."""
    from pbm.worlds import catalogue

    chosen = context.params.get("scenario")
    listings = (listing for listing in catalogue.scenarios() if chosen in (None, listing.id))
    return {name: meaning for listing in listings for name, meaning in listing.options.items()}


@_offering
def sides(context: click.Context) -> dict[str, str]:
    """Those of the game that the line names, or else of any."""
    from pbm.worlds import catalogue

    chosen = _scenario_played(context)
    listings = (listing for listing in catalogue.scenarios() if chosen in (None, listing.id))
    return _bare(side for listing in listings for side in listing.sides)


@_offering
def examples(_: click.Context) -> dict[str, str]:
    from pbm.referee import demo

    return {name: example.scenario for name, example in demo.examples().items()}


def _bare(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "")


def _scenario_played(context: click.Context) -> str | None:
    from pbm.log.status import read_status
    from pbm.referee.folder import Folder

    # While an option still lacks its value, click leaves the arguments unparsed.
    if named := context.params.get("folder") or next(iter(context.args), None):
        unreadable = suppress(PbmError, OSError, RuntimeError)
        with unreadable, Folder(Path(named).expanduser()).reading() as db:
            return read_status(db).scenario
    return None


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete pbm's commands.

    It completes scenarios, their options, sides and examples too.
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(context.find_root().command, {}, "pbm", "_PBM_COMPLETE").source())


COMMANDS = (completion,)
