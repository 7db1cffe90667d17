"""The commands that keep a game safe: backup, restore, resume."""

from pathlib import Path

import click

from pbm.cli import arguments
from pbm.cli.letters import close_round
from pbm.cli.output import complain, counted, say
from pbm.errors import WrongCallError


@click.command()
@click.argument("home", metavar="FOLDER", type=arguments.A_FOLDER)
@click.argument("to", type=arguments.ANY_PATH)
def backup(home: Path, to: Path) -> None:
    """Save a game, or a folder of games, with the signing keys.

    TO is a new .zip file, or an existing folder in which to make one with the date in its name.
    Games can go on meanwhile.
    """
    from pbm.backup import back_up

    made = back_up(home, to)
    games = counted(len(made.games), "game")
    say(f"{made.path} holds {games}, with every secret. Show it to nobody.")
    for cause in made.left_out:
        complain(f"left out: {cause}")
    if made.left_out:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("file", metavar="BACKUP", type=arguments.A_FILE)
@click.argument("home", metavar="FOLDER", type=arguments.ANY_PATH)
def restore(file: Path, home: Path) -> None:
    """Mend damaged or lost games from a backup.

    Each is brought up to date from its journal, or by the next `pbm mail` from the mailbox. A sound
    log is left alone, and a damaged one is kept beside the new.
    """
    from pbm import backup

    results = backup.restore(file, home)
    for result in results:
        say(f"{result.path}: {result.told}.")
    if not all(result.is_well for result in results):
        raise click.exceptions.Exit(1)


@click.command()
@arguments.game
@click.option(
    "--receipt",
    "files",
    multiple=True,
    type=arguments.A_FILE,
    metavar="FILE",
    help="A player's report or receipt, as a file or saved mail.",
)
@click.option("--abandon", is_flag=True, help="Go on without the entries that are lost.")
@click.option("--reason", help="For --abandon. Every player is told it.")
def resume(folder: Path, files: tuple[Path, ...], abandon: bool, reason: str | None) -> None:
    """Let a restored game go on, if no player's receipt is against it.

    You vouch that nobody has a later receipt than those given. If they show entries that the log
    lacks, `pbm adjudicate` then takes those letters and pages again, as they were signed.
    """
    from pbm.referee import retaking
    from pbm.referee.audit.cases import read_receipts
    from pbm.referee.office import open_game

    if abandon != (reason is not None) or (abandon and files):
        raise WrongCallError("--abandon needs --reason, and takes no --receipt")
    if reason is not None:
        retaking.abandon(folder, reason)
        say("The game goes on under a new signing key. Back it up, and send out its reports.")
    else:
        retaking.resume(folder, [receipt for file in files for receipt in read_receipts(file)])
    with open_game(folder, write=True) as office:
        close_round(office)


COMMANDS = (backup, restore, resume)
