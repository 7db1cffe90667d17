"""One run of `pbm mail`: read the mailbox, deal with each message, and send what is owed."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from secrets import token_hex

from pbm.log.status import Status
from pbm.mail import bounces, deadlines, delivery, games, inbox, recovery, state, transport
from pbm.mail.bounces import Bounce
from pbm.mail.compose import new_message
from pbm.mail.desk import Desk, Message
from pbm.mail.dice import PageTaker
from pbm.mail.games import ServedGame
from pbm.mail.inbox import Sorted, Sorter
from pbm.mail.incoming.headers import Headers
from pbm.mail.incoming.parts import headers_alone, slimmed
from pbm.mail.office import MailOffice
from pbm.mail.settings import FILE_NAME, Settings, read_settings
from pbm.mail.trouble import Troubles, worded
from pbm.referee import postmarks, unattended
from pbm.referee.folder import Folder, make_office_private
from pbm.referee.office import has_unreported_news, open_game
from pbm.referee.outbox import Kind, Parcel
from pbm.referee.referee import Clock

Say = Callable[[str], None]


def run_once(home: Path, say: Say, complain: Say, clock: Clock = postmarks.now) -> bool:
    """False if there was trouble. `complain` hears of each trouble once a day, as `tell` does."""
    settings = read_settings(home)
    try:
        with (
            state.locked(home, patience=0),
            state.opened(home) as kept,
            transport.carrier(settings, home) as carrier,
        ):
            return _Run(home, settings, kept, carrier, say, complain, clock).go()
    except state.BusyError:
        say("Another run is at work on this mailbox, and will take what has come.")
        return True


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
        self._say, self._clock, self._troubles = say, clock, Troubles(kept, complain, clock)
        self._carrier_to_self = transport.carrier_to_self(settings, carrier)
        self._cannot_send = False
        self._read_at: datetime | None = None  # None unless the whole mailbox was read
        self._needs_copies = False  # a restored game is still waiting

    def go(self) -> bool:
        self._work()
        self._send_notices()
        return not self._troubles.were_any

    def _work(self) -> None:
        make_office_private(self._home)
        paths = games.folders_in(self._home)
        self._read_mailbox([path for path in paths if Folder(path).hold.exists()])
        served = self._survey(paths)
        broken = len(self._troubles.broken)
        behind = recovery.hold_those_behind(served, self._state, self._troubles)
        self._needs_copies |= len(self._troubles.broken) > broken
        if behind:
            self._read_mailbox(behind)
            served = self._survey(paths)
        # Only now, since a mail.db that was put back would show an outage that there never was.
        if self._read_at and self._state.note_reading(self._read_at):
            served = self._survey(paths)
        if self._may_be_put_back():
            self._troubles.tell(
                "the office may have been copied, and waits until all of the mailbox is read"
            )
            return
        sorter = Sorter(served, self._settings.address, self._say, self._troubles)
        messages_of = sorter.sort(self._state, keeps_copies=self._needs_copies)
        pages = PageTaker(self._settings, self._state, {game.glance.source for game in served})
        for game in sorted(served, key=lambda game: game.path not in messages_of):
            if (
                game.has_work or game.path in messages_of
            ) and game.path not in self._troubles.broken:
                with self._troubles.guarding(game.path):
                    self._attend(game, messages_of.get(game.path, []), pages)
        if self._read_at:
            recovery.tell_of_missing_copies(served, self._state, self._troubles, self._read_at)
        self._acknowledge_kept()

    def _survey(self, paths: list[Path]) -> list[ServedGame]:
        served = games.survey(paths, self._clock(), self._state, self._troubles.hold_up)
        return recovery.less_twins(served, self._troubles)

    def _place(self) -> str:
        """A file that is copied back gets a new time of change, whatever else is kept."""
        status = (self._home / FILE_NAME).stat()
        return f"{status.st_ino} {status.st_ctime_ns}"

    def _may_be_put_back(self) -> bool:
        """From a plain copy. Only the mailbox can show whether its games are behind."""
        return self._state.place not in ("", self._place())

    def _acknowledge_kept(self) -> None:
        if not self._cannot_send and next(self._state.pending(), None):
            from pbm.mail.delivery import acknowledge

            players = games.players_ever_seen(self._state)
            with self._sending():
                acknowledge(self._state, self._settings, self._carrier, players, self._clock())

    @contextmanager
    def _opened(self, game: ServedGame) -> Iterator[MailOffice]:
        with open_game(game.path, write=True, clock=self._clock) as office:
            office.referee.source = office.referee.log.founding.source_by_mail
            yield MailOffice(office, self._settings, self._state.outage)

    def _slimmed(self, raw: bytes) -> bytes:
        """Only an open game has a use for large attachments."""
        if (slim := slimmed(raw)) is raw:
            return raw
        served, sender = self._survey(games.folders_in(self._home)), Headers(raw).sender
        return raw if any(g.glance.is_open and g.sides_of(sender) for g in served) else slim

    def _read_mailbox(self, restored: list[Path]) -> None:
        for path in restored:
            with self._troubles.guarding(path):
                recovery.queue_again(path, self._state, self._clock())
        now = self._clock()
        try:
            for arrived in transport.arrivals(self._settings, self._state.cursor):
                if arrived.oversize:
                    self._troubles.tell(
                        f"a message is too large, and was not read: {arrived.oversize}"
                    )
                kept = (headers_alone if arrived.oversize else self._slimmed)(arrived.raw)
                self._state.store(replace(arrived, raw=kept))
        except transport.MailboxError as error:
            self._troubles.tell(f"the mailbox cannot be read: {error}")
            self._read_at, is_open = None, isinstance(error, transport.UnreadError)
        else:
            self._read_at, is_open = now, True
        if is_open:
            self._state.note_place(self._place())
        if restored:
            self._catch_up(restored)

    def _catch_up(self, restored: list[Path]) -> None:
        evidence = recovery.Evidence(self._home, self._state)
        for path in (path for path in restored if path not in self._troubles.broken):
            with self._troubles.guarding(path):
                gained = evidence.catch_up(path, is_all=self._read_at is not None)
                self._say(f"{path.name}: restored; entries taken again from the mailbox: {gained}")
        self._needs_copies |= any(path in self._troubles.broken for path in restored)

    def _attend(self, game: ServedGame, messages: list[Sorted], pages: PageTaker) -> None:
        """A message that fails is tried at every run, until it works or its writer plays on."""
        kept, waiting = list[Sorted](), deque(messages)
        while True:
            with self._opened(game) as mail:  # afresh after a failure, which undoes its entries
                if self._take(mail, waiting, kept):
                    self._serve(game, mail, {message.side for message in kept}, pages)
                    return

    def _take(self, mail: MailOffice, waiting: deque[Sorted], kept: list[Sorted]) -> bool:
        """False as soon as one fails."""
        while waiting:
            one, before = waiting.popleft(), mail.referee.status
            try:
                if one.bounced:
                    self._take_bounce(mail, one.bounced, one)
                else:
                    raw = self._state.raw(one.number)
                    self._deal(mail, one.side, inbox.opened(raw, one.time))
            except Exception as error:  # one bad message must hold up no other
                kept.append(one)
                what = f"the message of {one.time.isoformat()} from {one.side}"
                self._troubles.tell(
                    f"{before.game} is held up for {what}, which is kept: {worded(error)}"
                )
                return False
            has_played = mail.referee.status.letters > before.letters
            outdated = [earlier for earlier in kept if has_played and earlier.side == one.side]
            kept[:] = [earlier for earlier in kept if earlier not in outdated]
            self._state.settle(*(message.number for message in (*outdated, one)))
        return True

    def _take_bounce(self, mail: MailOffice, parcel: Parcel, one: Sorted) -> None:
        bounce = Bounce.read(self._state.raw(one.number))
        if news := bounces.take(mail, bounce, parcel, one.time):
            self._troubles.tell(f"{mail.referee.status.game}: {news}")

    def _deal(self, mail: MailOffice, side: str, message: Message) -> None:
        """The entry, the reply and the mark that the message is answered are stored together."""
        desk, day, sender = Desk(mail, side, message), self._clock().date(), message.incoming.sender
        proven = desk.reply.proven
        if not proven:  # so that no forger gets more answers sent by changing his address
            sender = mail.referee.log.register("players")[side].casefold()
        with mail.referee.log.db.atomic():
            if desk.is_from_before_the_game() or not mail.outbox.is_new(message.digest):
                return
            answers = self._state.answers(day, sender, proven=proven)
            desk.deal(answered_today=answers)
            self._state.count_answer(day, sender, proven=proven)
        for news in desk.reply.for_referee:
            self._troubles.inform(f"{mail.referee.status.game}: {news}")
        verdict = desk.reply.verdict
        outcome = desk.reply.refusal or (verdict.outcome if verdict else "answered")
        self._say(f"{mail.referee.status.game}: a message from {side}: {outcome}")

    def _serve(
        self, game: ServedGame, mail: MailOffice, unheard: set[str], pages: PageTaker
    ) -> None:
        def tell(text: str) -> None:
            self._troubles.tell(f"{game.name}: {text}")

        tag = game.glance.tag

        def note_copy(status: Status) -> None:
            self._state.note_copy_sent(tag, status.entry, status.signer, self._clock())

        copier = delivery.Copier(mail, self._carrier_to_self, tell, note_copy)
        courier = delivery.Courier(mail, self._carrier, tell, copier.copy_entries)
        self._play_on(game, mail, pages, tell)
        if self._read_at:
            deadlines.watch_clocks(mail, self._read_at, unheard, tell)
            self._send(courier, only="overdue")  # a late player hears of it before the others
            deadlines.tell_of_late_letters(
                mail, lambda t: self._troubles.inform(f"{game.name}: {t}")
            )
        self._send(courier)
        self._send(courier)  # word that another's mail was refused
        if courier.sent:
            self._say(f"{game.name}: {courier.sent} sent")
        with self._sending():
            copier.copy_all()
        if has_unreported_news(mail.office.folder, mail.referee.log.db):
            mail.office.write_reports()

    def _play_on(self, game: ServedGame, mail: MailOffice, pages: PageTaker, tell: Say) -> None:
        def say(text: str) -> None:
            self._say(f"{game.name}: {text}")

        is_real = game.glance.source != "practice"
        # A page that has only now fallen due must wait until its receipts have gone.
        if is_real and str(mail.referee.status.page_due) == game.glance.page_due:
            pages.take_pages(mail, say, tell)
        for sentence in unattended.play_on(mail.referee):
            say(sentence)

    def _send(self, courier: delivery.Courier, only: Kind | None = None) -> None:
        if not self._cannot_send:
            with self._sending():
                courier.deliver(only=only)

    @contextmanager
    def _sending(self) -> Iterator[None]:
        try:
            yield
        except transport.TryLaterError as error:
            self._cannot_send = True
            self._troubles.tell(f"mail cannot be sent, and is kept: {error}")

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
