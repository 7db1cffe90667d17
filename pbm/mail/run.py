"""One run of `pbm mail`: read the mailbox, deal with each message, and send what is owed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from filelock import FileLock, Timeout

from pbm.errors import PbmError
from pbm.mail import chores, delivery, games, sorting, state, transport
from pbm.mail.compose import new_message
from pbm.mail.desk import Desk, Message
from pbm.mail.games import Game
from pbm.mail.office import MailOffice
from pbm.mail.settings import Settings, read_settings
from pbm.mail.trouble import worded
from pbm.referee import postmarks
from pbm.referee.office import open_game
from pbm.referee.referee import Clock

Say = Callable[[str], None]


def run_once(home: Path, say: Say, complain: Say, clock: Clock = postmarks.now) -> bool:
    """False if there was trouble. `complain` hears of each trouble once a day, as `tell` does."""
    settings = read_settings(home)
    try:
        lock = FileLock(home / ".mail.lock", timeout=0).acquire()
    except Timeout:
        say("Another run is at work on this mailbox, and will take what has come.")
        return True
    with lock, state.opened(home) as kept, transport.carrier(settings, home) as carrier:
        return _Run(home, settings, kept, carrier, say, complain, clock).go()


class _Run:
    def __init__(
        self,
        home: Path,
        settings: Settings,
        kept: state.State,
        carrier: transport.Carrier,
        say: Say,
        complain: Say,
        clock: Clock,
    ) -> None:
        self._home, self._settings, self._state, self._carrier = home, settings, kept, carrier
        self._say, self._complain, self._clock = say, complain, clock
        self._troubled = self._cannot_send = False
        self._read_at: datetime | None = None  # None unless the whole mailbox was read
        self._kept: dict[Path, dict[int, str]] = {}  # the messages that failed, and their sides
        self._broken: set[Path] = set()

    def go(self) -> bool:
        self._read_mailbox()
        served = games.survey(self._home, self._clock(), self._state.outage, self._break)
        written_to = self._sort(served)
        for game in served:
            if (game.has_work or game.path in written_to) and game.path not in self._broken:
                with self._guarding(game.path), self._opened(game) as mail:
                    self._serve(game, mail)
        self._send_notices()
        return not self._troubled

    def _tell(self, text: str) -> None:
        self._troubled = True
        if self._state.add_notice(self._clock().date(), text):
            self._complain(text)

    def _break(self, path: Path, error: Exception) -> None:
        self._broken.add(path)
        self._tell(f"{path.name} is held up, and its mail is kept: {worded(error)}")

    @contextmanager
    def _guarding(self, path: Path) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # one broken game must hold up no other
            self._break(path, error)

    @contextmanager
    def _opened(self, game: Game) -> Iterator[MailOffice]:
        with open_game(game.path, write=True, clock=self._clock) as office:
            yield MailOffice(office, self._settings, self._state.outage)

    def _read_mailbox(self) -> None:
        now = self._clock()
        try:
            for arrived in transport.arrivals(self._settings, self._state.cursor):
                if arrived.oversize:
                    self._tell(f"a message is too large, and was not read: {arrived.oversize}")
                self._state.store(arrived)
        except transport.MailboxError as error:
            self._tell(f"the mailbox cannot be read: {error}")
        else:
            self._state.note_reading(now)
            self._read_at = now

    def _sort(self, served: list[Game]) -> set[Path]:
        written_to = set()
        for number, time, raw in self._state.pending():
            try:
                message = sorting.opened(raw, time)
            except Exception as error:  # one bad message must hold up no other
                self._tell(f"the message of {time.isoformat()} cannot be read: {worded(error)}")
                self._state.settle(number)
                continue
            if self._may_be_for_a_broken_game(message, served):
                continue
            if (seat := self._seat_for(message, served)) is None:
                self._state.settle(number)
            elif seat[0].path not in self._broken:
                written_to.add(seat[0].path)
                with self._guarding(seat[0].path):
                    self._take(*seat, number, message)
        return written_to

    def _may_be_for_a_broken_game(self, message: Message, served: list[Game]) -> bool:
        """A game whose log cannot be read does not even show its name."""
        is_unreadable = bool(self._broken - {game.path for game in served})
        return (
            is_unreadable and bool(message.incoming.letter) and not sorting.named(message, served)
        )

    def _seat_for(self, message: Message, served: list[Game]) -> tuple[Game, str] | None:
        """None for a message that gets no answer."""
        incoming = message.incoming
        if incoming.sender == self._settings.address.casefold():
            return None
        if incoming.automatic:
            self._say(f"Not answered, from {incoming.sender or 'nobody'}: {incoming.automatic}")
            return None
        seat, meant = sorting.seat_for(message, served), sorting.named(message, served)
        if len([game for game in meant if game.sides_of(incoming.sender)]) > 1:
            self._break(
                meant[0].path, PbmError(f"{meant[1].path.name} holds a game of its name too")
            )
            self._broken.update(game.path for game in meant)
        if seat is None and meant:
            self._tell(
                f"{meant[0].name}: a letter from {incoming.sender}, who is no player, is ignored"
            )
        elif seat is None:
            self._say(f"Not answered, from {incoming.sender or 'nobody'}: he is no player")
        return seat

    def _take(self, game: Game, side: str, number: int, message: Message) -> None:
        """One that fails is tried at every run, until it works or its writer has played on."""
        kept = self._kept.setdefault(game.path, {})
        with self._opened(game) as mail:
            letters = mail.referee.status.letters
            try:
                self._deal(mail, side, message)
            except Exception as error:  # one bad message must hold up no other
                kept[number] = side
                what = f"the message of {message.time.isoformat()} from {side}"
                self._tell(f"{game.name} is held up for {what}, which is kept: {worded(error)}")
                return
            has_played = mail.referee.status.letters > letters
        for earlier in [n for n, writer in kept.items() if has_played and writer == side]:
            self._state.settle(earlier)
            del kept[earlier]
        self._state.settle(number)

    def _deal(self, mail: MailOffice, side: str, message: Message) -> None:
        """The entry, the reply and the mark that the message is answered are stored together."""
        desk, day, sender = Desk(mail, side, message), self._clock().date(), message.incoming.sender
        proven = desk.reply.proven
        with mail.referee.log.db.atomic():
            if desk.is_from_before_the_game() or not mail.outbox.is_new(message.digest):
                return
            answers = self._state.answers(day, sender, proven=proven)
            desk.deal(may_answer=answers < self._settings.daily_cap)
            self._state.count_answer(day, sender, proven=proven)
        verdict = desk.reply.verdict
        outcome = desk.reply.refusal or (verdict.outcome if verdict else "answered")
        self._say(f"{mail.referee.status.game}: a message from {side}: {outcome}")

    def _serve(self, game: Game, mail: MailOffice) -> None:
        def tell(text: str) -> None:
            self._tell(f"{game.name}: {text}")

        before = mail.referee.status.entry
        self._send(game, mail, tell)  # the receipts go before the dice are taken
        chores.take_pages(mail, lambda text: self._say(f"{game.name}: {text}"), tell)
        if self._read_at:
            chores.watch_clocks(mail, self._read_at, self._kept.get(game.path, {}).values(), tell)
        self._send(game, mail, tell)
        if game.status.entry != before or mail.referee.status.entry != before:
            mail.office.write_reports()

    def _send(self, game: Game, mail: MailOffice, tell: Say) -> None:
        try:
            if not self._cannot_send and (sent := delivery.deliver(mail, self._carrier, tell)):
                self._say(f"{game.name}: {sent} sent")
        except transport.TryLaterError as error:
            self._cannot_send = True
            self._tell(f"mail cannot be sent, and is kept: {error}")

    def _send_notices(self) -> None:
        settings, notices = self._settings, self._state.unsent_notices()
        if notices and settings.tell:
            subject = "pbm needs the referee"
            message = new_message(
                settings.address, settings.tell, subject, token_hex(8), self._clock()
            )
            message.set_content("".join(f"- {notice}\n" for notice in notices))
            try:
                self._carrier.send(message, settings.tell)
            except (transport.TryLaterError, transport.RefusedError) as error:
                self._say(f"The notice to {settings.tell} is kept: {error}")
                return
        self._state.notices_are_sent()
