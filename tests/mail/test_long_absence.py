"""An office of 20 games is left alone for 90 days, while all that can go wrong does."""

import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from datetime import UTC, date, timedelta
from email import message_from_bytes, policy
from random import Random
from types import SimpleNamespace

import pytest

from pbm.dice.calendar import is_trading_day, previous_trading_day
from pbm.log.receipts import receipts_in
from pbm.log.status import read_status
from pbm.mail import transport
from pbm.mail.transport.base import Fallback, on_the_wire
from pbm.referee.folder import Folder
from pbm.referee.office import Office, open_game
from pbm.reports.reporter import Reporter
from tests.conftest import Table, pbm
from tests.support.nasdaq import Nasdaq, at, invented_evenings, rolls_in
from tests.support.postbag import REFEREE, Postbag, bounce_of, mail_from, said

GAMES, DAYS, START = 20, 90, date(2026, 3, 2)
SIDES = ("north", "south")
RESTORED, PUT_BACK = 40, 65
LATE = ("wait", "pass", "forfeit")


class World:
    """The players, the mail provider and the vendor, each with bad days."""

    def __init__(self, folder, seed):
        self.chance, self.folder, self.day = Random(seed), folder, 0
        self.bag = Postbag(folder / "home", 'tell = "me@example.org"')
        self.bag.now = at(START, 8)
        self.names = [f"k{number:02}" for number in range(GAMES)]
        players = [self.address(name, side) for name in self.names for side in SIDES]
        self.full = {each: self.spell(0.3, 12) for each in players}
        self.silent = {each: self.spell(0.3, 20) for each in players}
        self.quota = {*self.spell(1, 2), *self.spell(1, 2), RESTORED - 1}
        self.outage = {*self.spell(1, 3), *self.spell(1, 1)} - {RESTORED, PUT_BACK}
        self.lag = {*self.spell(1, 8), *self.spell(1, 8), 7, 21, 42}  # most dice fall on Mondays
        self.inbox, self.written, self.heads = defaultdict(list), {}, defaultdict(set)
        self.news, self.progress, self.answered = defaultdict(set), {}, set()
        self.asked = defaultdict(int)

    def spell(self, likelihood, longest):
        start, length = self.chance.randrange(2, DAYS - 25), self.chance.randint(1, longest)
        return range(start, start + length) if self.chance.random() < likelihood else range(0)

    def address(self, name, side):
        return f"{side}.{name}@example.org"

    def evenings(self):
        days = [START + timedelta(number) for number in range(DAYS + 5)]
        return invented_evenings(
            *(
                (day, previous_trading_day(day) if number in self.lag else day)
                for number, day in enumerate(days)
                if is_trading_day(day)
            )
        )

    def send(self, message, recipient):
        """In place of the provider."""
        if self.day in self.quota:
            raise transport.TryLaterError("554 5.2.0 the quota is spent", everyone=True)
        if recipient == REFEREE:
            self.bag.deliver(on_the_wire(message))
            return
        message = message_from_bytes(on_the_wire(message), policy=policy.default)
        for receipt in receipts_in(said(message)):
            self.heads[receipt.game, receipt.entry].add(receipt.head)
        if self.day in self.full.get(recipient, ()):
            self.bag.deliver(bounce_of(message))
            return
        self.inbox[recipient].append((self.bag.now, message))
        self.answered.update((message["References"] or "").split())
        for name in (name for name in self.names if name in message["Subject"] + said(message)):
            self.news[name].add(self.day)
            if f"game {name}\nside " in said(message):
                self.asked[name] = self.day

    def append(self, message, _):
        """In place of the mailbox's own server."""
        if self.day in self.outage:
            raise transport.TryLaterError("the server is down", everyone=True)
        self.bag.deliver(on_the_wire(message))

    def status(self, name):
        with Folder(self.bag.home / name).reading() as db:
            return read_status(db)

    def write(self):
        for name in self.names:
            for due in self.status(name).due:
                sender = self.address(name, due["side"])
                is_asked = any(
                    f"letter {due['letter']} key" in said(m) for _, m in self.inbox[sender][-4:]
                )
                is_ready = is_asked and self.day not in self.silent[sender]
                is_new = (sender, due["letter"]) not in self.written
                if is_ready and is_new and self.chance.random() < 0.25:
                    with open_game(self.bag.home / name) as office:
                        text = office.auto_letter(due["side"], seed=1)
                    message = mail_from(sender, text, f"{name}.{due['letter']}")
                    self.written[sender, due["letter"]] = message["Message-ID"]
                    self.bag.deliver(message.as_bytes())

    def run(self, hour):
        self.bag.now = at(START + timedelta(self.day), hour).astimezone(UTC)
        self.bag.run()
        for name in self.names:
            with closing(sqlite3.connect(self.bag.home / name / "log.db")) as db:
                for entry, head in db.execute("SELECT entry, hash FROM entries"):
                    self.heads[name, entry].add(head)

    def lose_the_disk(self, put_back):
        """The mailbox is elsewhere, and stays."""
        home = self.bag.home
        mailbox = shutil.move(home / "in", self.folder / "mailbox")
        shutil.rmtree(home)
        put_back(home)
        shutil.move(mailbox, home / "in")

    def back_up_or_restore(self):
        backup, copy = self.folder / "backup.zip", self.folder / "copy"
        if self.day == RESTORED - 9:
            assert pbm("backup", self.bag.home, backup).exit_code == 0
        elif self.day == RESTORED:
            self.lose_the_disk(lambda home: pbm("restore", backup, home))
        elif self.day == PUT_BACK - 6:
            shutil.copytree(self.bag.home, copy, ignore=shutil.ignore_patterns("in"))
        elif self.day == PUT_BACK:
            self.lose_the_disk(lambda home: shutil.copytree(copy, home))

    def is_stuck(self, name):
        """It waits for something other than a player who has been asked and has time left."""
        status, last = self.status(name), self.progress.get(name)
        if not last or last[0] != (status.letters, status.rolls):
            self.progress[name] = last = (status.letters, status.rolls), self.day
        if status.page_due:
            return self.day - last[1] > 3  # a weekend
        # The time for a letter starts afresh when a form that had bounced gets through.
        return not status.finished and self.day - max(last[1], self.asked[name]) > 7


@pytest.mark.slow
@pytest.mark.usefixtures("no_pictures")
def test_an_office_is_left_alone_for_ninety_days(tmp_path, monkeypatch):
    world = World(tmp_path, seed=1)
    bag, arrivals = world.bag, transport.arrivals

    def arrivals_unless_down(*arguments):
        if world.day in world.outage:
            raise transport.MailboxError("the server is down")
        return arrivals(*arguments)

    monkeypatch.setattr(transport, "arrivals", arrivals_unless_down)
    monkeypatch.setattr(transport.FolderCarrier, "send", lambda _, *message: world.send(*message))
    direct = SimpleNamespace(send=world.append)
    monkeypatch.setattr(transport, "carrier_to_self", lambda _, usual: Fallback(usual, direct))
    # Nobody here looks at a map, a pad or the referee's own copy of a report.
    monkeypatch.setattr(Reporter, "_picture", lambda *_: "")
    monkeypatch.setattr(Office, "pad", lambda *_, **__: "")
    with Nasdaq(world.evenings(), lambda: bag.now) as nasdaq:
        settings = bag.home / "mail.toml"
        settings.write_text(settings.read_text().replace("fetch = false", f'url = "{nasdaq.url}"'))
        for number, name in enumerate(world.names):
            players = [f"--player={side}={world.address(name, side)}" for side in SIDES]
            bag.new(name, "--late", LATE[number % 3], *players, sides=())
        for world.day in range(DAYS):
            world.back_up_or_restore()
            complaints = len(bag.trouble)
            world.run(hour=8)
            if world.day < DAYS - 2:
                world.write()
            world.run(hour=21)
            is_office_down = any("cannot be" in text for text in bag.trouble[complaints:])
            for name in filter(world.is_stuck, world.names):
                recent = range(world.day - 3, world.day + 1)
                assert is_office_down or world.news[name].intersection(recent), (name, world.day)
    assert not [sent for sent in world.written.values() if sent not in world.answered]
    assert not [place for place, heads in world.heads.items() if len(heads) > 1]
    penalties = [each for name in world.names for each in checked(world, name, nasdaq)]
    assert len(world.written) > 200 and penalties
    for words in ("bounced", "quota", "server is down", "dice move", "is late"):
        assert any(words in text for text in bag.trouble), words


def checked(world, name, nasdaq):
    """The game's penalties. Each fell on a player who had had the form and the warning."""
    found = Table(world.bag.home / name).json("audit")
    assert found["ok"]
    for roll in found["rolls"]:
        assert (roll["symbol"], roll["die"]) in rolls_in(
            nasdaq.days[date.fromisoformat(roll["day"])]
        )
    with open_game(world.bag.home / name) as office:
        log = office.referee.log
        missed = log.db.execute("SELECT entry FROM acts WHERE kind = 'missed'").fetchall()
        acts = [log.entry(number).cause for (number,) in missed]
    for act in acts:
        sender, letter = world.address(name, act.details["side"]), act.details["letter"]
        for words, days in ((f"letter {letter} key", 9), (f"Letter {letter} was due", 2)):
            times = [time for time, message in world.inbox[sender] if words in said(message)]
            assert times and times[0] <= act.at - timedelta(days), (name, act)
        assert (sender, letter) not in world.written
    return acts
