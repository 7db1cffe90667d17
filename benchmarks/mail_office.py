"""A mail office of 500 running games of Korea, with one new letter in its mailbox.

Every game has had its set-ups by mail. Four in five wait for a letter, with a clock running, and
the rest for a page. The mailbox is a Maildir that still holds all the old mail.

    python -m benchmarks.mail_office FOLDER     builds it, and prints the command to time
"""

import shlex
import sys
from datetime import timedelta
from email.utils import format_datetime
from pathlib import Path

from pbm.dice.pages import Method
from pbm.engine.world import World
from pbm.log import database
from pbm.log.entries import Founding
from pbm.log.receipts import Signer
from pbm.log.store import Log
from pbm.mail import copies, inbox
from pbm.mail.run import run_once
from pbm.mail.transport.local import FolderCarrier, Pigeonhole
from pbm.referee import clocks, postmarks
from pbm.referee.folder import Folder
from pbm.referee.office import Office, open_game
from pbm.referee.outbox import Outbox
from pbm.referee.referee import Referee, found
from pbm.worlds.catalogue import load_world

GAMES = 500
ADDRESS = "referee@example.org"
SETTINGS = f'address = "{ADDRESS}"\n[maildir]\npath = "Maildir"\n[pages]\nfetch = false\n'


def prepare(folder: Path) -> list[str]:
    """Returns pbm's arguments. For each timed run, copy the folder with its files' times."""
    for part in ("new", "cur"):
        (folder / "Maildir" / part).mkdir(parents=True)
    (folder / "mail.toml").write_text(SETTINGS)
    world = load_world("moscow/korea")
    letters = _letters_up_to_a_roll(world)
    for number in range(GAMES):
        _build(folder / f"korea-{number}", world, letters if number % 5 == 4 else letters[:2])
    troubles: list[str] = []
    run_once(folder, lambda _: None, troubles.append)  # as cron's last run would have
    if troubles or (folder / "outbox").exists():
        raise RuntimeError(f"the office is not idle: {troubles}")
    with open_game(folder / "korea-0", write=True) as office:
        office.templates.refresh(world.game)
        _post(folder, office.referee, letters[2])
    return ["mail", str(folder)]


def _begin(name: str, world: World) -> tuple[Referee, Signer]:
    log, signer = Log(database.in_memory()), Signer()
    players = {side: f"{side}.{name}@example.org" for side in world.sides}
    found(log, Founding(name, Method(), world), players, signer)
    return Referee(log, lambda: signer), signer


def _letters_up_to_a_roll(world: World) -> list[str]:
    """A random player's, less their first four lines."""
    referee, letters = _begin("korea", world)[0], []
    office = Office(Folder(Path("nowhere")), referee)
    while not referee.status.page_due:
        letter = office.auto_letter(referee.status.due[0]["side"], seed=1)
        referee.take_letter(letter.encode(), "the letter")
        letters.append(letter.split("\n", 4)[4])
    return letters


def _build(path: Path, world: World, letters: list[str]) -> None:
    """As a mail run would leave it, but without drawing the reports, which would take minutes."""
    (referee, signer), home, now = _begin(path.name, world), path.parent, postmarks.now()
    outbox = Outbox(referee.log.db)
    for orders in letters:
        letter, raw = _post(home, referee, orders)
        referee.take_letter(letter.encode(), "the letter")
        outbox.is_new(inbox.opened(raw, now).digest)
    for due in referee.status.due:
        clock = clocks.Clock(due["side"], due["letter"], "running", now + timedelta(days=7), None)
        clocks.set_clock(referee, clock, "the form has been sent")
    for parcel in outbox.waiting():
        outbox.close(parcel, "sent")
    mailbox = Pigeonhole(home / "Maildir" / "new", FolderCarrier(home / "outbox"))
    copies.send(referee.log, mailbox, ADDRESS, now)
    Folder(path).create(referee.log.db, signer)
    (path / "reports" / ".reported").write_text(str(referee.status.entry))


def _post(home: Path, referee: Referee, orders: str) -> tuple[str, bytes]:
    game, due = referee.status.game, referee.status.due[0]
    side, name = due["side"], f"{game}.{due['letter']}"
    key = referee.log.register("keys")[side]
    letter = f"game {game}\nside {side}\nletter {due['letter']}\nkey {key}\n{orders}"
    raw = (
        f"Received: by mx.example.org; {format_datetime(postmarks.now())}\n"
        f"From: {side}.{game}@example.org\nTo: {ADDRESS}\nSubject: {game}\n"
        f"Message-ID: <{name}@example.org>\n\n{letter}"
    ).encode()
    (home / "Maildir" / "new" / f"z.{name}").write_bytes(raw)
    return letter, raw


if __name__ == "__main__":
    print(shlex.join(["pbm", *prepare(Path(sys.argv[1]))]))
