"""`pbm play` and `pbm serve`, which put the games in a browser."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from pbm.cli import arguments, completion
from pbm.cli.output import complain, say
from pbm.errors import WrongCallError

if TYPE_CHECKING:
    from socket import socket

    from flask import Flask

_Command = TypeVar("_Command", bound=Callable[..., None])

_PORTS = click.IntRange(0, 65535)


no_browser = click.option("--no-browser", is_flag=True, help="Only print the address.")


def any_port(usual: int) -> Callable[[_Command], _Command]:
    return click.option(
        "--port", type=_PORTS, default=usual, help="If it is in use, another is taken."
    )


def announce(*lines: str) -> None:
    for line in lines:
        say(line)
    sys.stdout.flush()


def open_and_run(app: "Flask", listening: "socket", url: str | None) -> None:
    """Until Ctrl-C, or a signal to stop."""
    import threading
    import webbrowser

    from pbm.web import server

    if url:  # a browser in the terminal would not return
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    server.run(app, listening)


@click.command()
@click.argument("folder", metavar="[DIR]", type=arguments.ANY_PATH, required=False)
@click.option(
    "--scenario",
    shell_complete=completion.scenarios,
    metavar="ID",
    help="Or a gamebox, for a new game.",
)
@click.option("--side", metavar="SIDE", help="Yours; or `all`, to share the screen.")
@arguments.options
@any_port(8978)
@no_browser
def play(
    folder: Path | None,
    scenario: str | None,
    side: str | None,
    options: tuple[str, ...],
    port: int,
    no_browser: bool,
) -> None:
    """Play in the browser, against the computer or a friend.

    Without DIR it offers the scenarios, and the games in the present folder. A new game has
    practice dice, and the computer plays every side but yours.
    """
    from pbm.referee import table
    from pbm.web import server
    from pbm.web.play import Play

    side = side and side.casefold()
    home, name, is_game = _game_to_open(folder, scenario, side, options)
    listening = server.listen(port, or_any=True)
    pages = Play(home, listening.getsockname()[1], complain, vacant="" if is_game else name)
    url = pages.url_of(name, None if side == table.EVERYONE else side) if is_game else pages.url
    announce(f"Play at {url}", "Every letter is saved as you play it. Ctrl-C stops.")
    open_and_run(pages.app, listening, None if no_browser else url)
    pages.write_reports()


def _game_to_open(
    folder: Path | None, scenario: str | None, side: str | None, options: tuple[str, ...]
) -> tuple[Path, str, bool]:
    """The folder of games, the name of one in it, and whether that one exists."""
    from pbm.referee import table
    from pbm.referee.folder import Folder
    from pbm.referee.office import open_game
    from pbm.worlds.catalogue import is_gamebox

    if folder is None:
        folder = Path(table.free_name(Path(), scenario)) if scenario else Path()
    folder = folder.resolve()
    if scenario and not Folder(folder).is_game:
        table.start(folder, scenario, side, options)
    elif options:
        raise WrongCallError("--option is for a new game; add --scenario, or leave it out")
    if not Folder(folder).is_game:
        if side or folder.is_file():
            raise WrongCallError(f"{folder} is not a game; to start one, add --scenario")
        is_vacant = not folder.is_dir()
        folder.parent.mkdir(parents=True, exist_ok=True)
        return (folder.parent, folder.name, False) if is_vacant else (folder, "", False)
    with open_game(folder) as office:
        actual = office.referee.status.scenario
        if scenario and scenario != actual and not is_gamebox(scenario):
            raise WrongCallError(f"{folder.name} is a game of {actual}; name another folder")
        if side not in (None, table.EVERYONE, *(people := table.people(office))):
            raise WrongCallError(f"you cannot play {side} here; the seats are: {', '.join(people)}")
    return folder.parent, folder.name, True


@click.command()
@click.argument("home", metavar="[FOLDER]", type=arguments.A_FOLDER, default=".")
@click.option("--port", type=_PORTS, default=8979, show_default=True, help="On 127.0.0.1.")
def serve(home: Path, port: int) -> None:
    """Serve an office's order pads, by private links.

    Put it behind your own HTTPS proxy or tunnel, and give that address as `url` under [web] in
    FOLDER/mail.toml. Every message to a player then has his link. Keep running `pbm mail` too.
    """
    from pbm.web import server
    from pbm.web.serve import Serve

    listening = server.listen(port, or_any=False)
    port = listening.getsockname()[1]
    pages = Serve(home, port, announce, complain)
    announce(f"Serving http://{server.LOOPBACK}:{port}/ for {pages.url}. Ctrl-C stops.")
    pages.start_posting()
    open_and_run(pages.app, listening, None)


COMMANDS = (play, serve)
