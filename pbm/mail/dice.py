"""Gets and takes the pages that an office's games wait for, and says so when they are late."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from pbm.dice import beacon, vendors
from pbm.dice.calendar import closing_time, next_trading_day, opening_time
from pbm.dice.draws import Draw, as_json, called
from pbm.errors import PbmError
from pbm.mail.games import time_to_fetch
from pbm.mail.office import MailOffice
from pbm.mail.settings import Settings
from pbm.mail.state import State
from pbm.referee import fetching
from pbm.referee.fetching import DayLostError, Fetcher, NotYetError
from pbm.referee.pages import file_name, page_files
from pbm.referee.post import Round

Say = Callable[[str], None]

_TRIES, _WITHIN = 3, timedelta(hours=1)
"""A vendor blocks those who keep asking, and cron may run every minute."""
_USUAL_LAG = timedelta(hours=6)
"""After the next day's close. Until then, a vendor that is behind is no news to the referee."""


class PageTaker:
    """For one run. `sources` are those of all the office's games."""

    def __init__(self, settings: Settings, state: State, sources: Collection[str]) -> None:
        self._settings, self._state = settings, state
        urls = {source: settings.pages.url_for(source, sources) for source in sources}
        self._fetcher = Fetcher(settings.home / "downloads", urls)
        self._asked_in_vain = set[str]()

    def take_pages(self, mail: MailOffice, say: Say, tell: Say) -> None:
        while draw := mail.referee.status.draw_due:
            self._fetch(mail, draw, say, tell)
            said = list[str]()
            post = Round(mail.office, said.append)
            post.take_pages()
            if post.refused:
                tell(" ".join(line.strip() for line in said))
            elif said and mail.referee.status.draw_due != draw:
                say(" ".join(said))
            if mail.referee.status.draw_due == draw:
                _tell_players_if_late(mail, draw)
                return

    def _fetch(self, mail: MailOffice, draw: Draw, say: Say, tell: Say) -> None:
        office, now = mail.office, mail.referee.clock()
        source = fetching.source_name(*mail.referee.log.dice_source())
        if now < time_to_fetch(draw):
            return
        if not self._settings.pages.fetch or source == "other":
            is_saved = draw in page_files(office.folder.pages)
            if not is_saved and (isinstance(draw, int) or now >= vendors.usually_settled(draw)):
                tell(f"{called(draw)} is due; save it as {office.folder.pages / file_name(draw)}")
        elif self._may_ask(source, now):
            try:
                self._ask(mail, source, draw)
            except DayLostError as error:
                fetching.move_lost_dice(mail.referee)
                tell(f"the dice move to {mail.referee.status.page_due}, for there is {error}")
            except PbmError as error:
                self._note_failure(source, now)
                is_usual = isinstance(error, NotYetError) and now < _worth_telling(draw)
                (say if is_usual else tell)(f"{error}. pbm will try again by itself")

    def _ask(self, mail: MailOffice, source: str, draw: Draw) -> None:
        now, vendor = mail.referee.clock(), vendors.VENDORS.get(source)
        if isinstance(draw, int) or vendor is None or now >= vendor.settled(draw):
            self._fetcher.fetch(mail.office)
        elif not vendor.dated:
            # In case no later run comes before the listing has moved on.
            self._fetcher.download(vendor, draw, now)
            raise NotYetError(f"the listing is kept, but the figures of {draw} may still change")

    def _may_ask(self, source: str, now: datetime) -> bool:
        recent = [time for time in self._state.failures(source) if now - _WITHIN < time <= now]
        return source == "beacon" or source in self._asked_in_vain or len(recent) < _TRIES

    def _note_failure(self, source: str, now: datetime) -> None:
        if source not in self._asked_in_vain:
            self._asked_in_vain.add(source)
            self._state.keep_failures(source, [*self._state.failures(source), now][-_TRIES:])


def _worth_telling(draw: Draw) -> datetime:
    if isinstance(draw, int):
        return beacon.time_of(draw)
    return closing_time(next_trading_day(draw)) + _USUAL_LAG


def _tell_players_if_late(mail: MailOffice, draw: Draw) -> None:
    if isinstance(draw, int):
        expected = beacon.time_of(draw) + timedelta(days=1)
    else:
        expected = opening_time(next_trading_day(draw))
    if mail.referee.clock() >= expected:
        weeks = (mail.referee.clock() - expected) // timedelta(weeks=1)
        with mail.referee.log.db.atomic():
            for side in mail.referee.log.register("players"):
                mail.outbox.add_once(side, "delay", draw=as_json(draw), week=weeks)
