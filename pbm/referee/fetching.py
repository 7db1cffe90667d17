"""Gets the page or round that a game is waiting for, from the source that its players agreed."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from pbm.dice import beacon, history_check, vendors
from pbm.dice.calendar import closing_time, new_york_date, next_trading_day, opening_time
from pbm.dice.draws import Draw, called
from pbm.dice.history_check import Histories
from pbm.dice.pages import LARGEST_PAGE, Page
from pbm.dice.vendors import Vendor
from pbm.errors import PbmError
from pbm.files.atomic import save_bytes, save_text, set_aside
from pbm.files.text import read_bytes
from pbm.referee import page_checks, pages
from pbm.referee.office import Office
from pbm.referee.referee import Referee

KEPT_FOR = timedelta(days=14)

_STAMP = "%Y-%m-%dT%H%M%S%z"


@dataclass(frozen=True)
class Downloads:
    """One vendor's, in a folder that any number of games may share."""

    folder: Path
    vendor: str

    def keep(self, content: bytes, now: datetime) -> Path:
        for time, path in list(self._kept()):
            if time < now - KEPT_FOR:
                path.unlink()
            elif path.stat().st_size == len(content) and path.read_bytes() == content:
                return path
        path = self.folder / f"{self.vendor}-{now.astimezone(UTC):%Y-%m-%dT%H%M%SZ}.json"
        save_bytes(path, content)
        return path

    def since(self, start: datetime) -> list[Path]:
        """The newest first."""
        return [path for time, path in sorted(self._kept(), reverse=True) if time >= start]

    def _kept(self) -> Iterator[tuple[datetime, Path]]:
        for path in self.folder.glob(f"{self.vendor}-*.json"):
            with suppress(ValueError):
                yield datetime.strptime(path.name, f"{self.vendor}-{_STAMP}.json"), path  # noqa: DTZ007


T = TypeVar("T")


class NotYetError(PbmError):
    """Nothing is wrong: the vendor is behind, as it often is."""


class DayLostError(PbmError):
    """The day's page can no longer be had, so the dice must move."""


class _UndatedError(PbmError):
    """There are listings, and no histories to date them by."""


def fetch_due(office: Office, base_url: str | None = None) -> Path:
    """Save it in the game's pages/, with what dates it, where adjudicating finds it."""
    urls = {source_name(*office.referee.log.dice_source()): base_url}
    return Fetcher(office.folder.pages / "downloads", urls).fetch(office)


def source_name(dice: str, agreed: str) -> str:
    """`beacon`, `practice`, a vendor's short name, or `other` for one that pbm cannot fetch."""
    vendor = vendors.vendor_named(agreed)
    return dice if dice != "stock" else vendor.name if vendor else "other"


def move_lost_dice(referee: Referee) -> None:
    details = {"day": referee.status.page_due, "automatic": True}
    referee.record("postponement", "no listing could be shown to be that day's", details)


class Fetcher:
    """Serves any number of games at one moment, and asks a source nothing twice.

    `urls` holds other base addresses, by `source_name`.
    """

    def __init__(self, downloads: Path, urls: Mapping[str, str | None]) -> None:
        self._downloads, self._urls = downloads, urls
        self._answers: dict[Hashable, Any] = {}

    def fetch(self, office: Office) -> Path:
        """A file in pages/ that cannot be taken is set aside, once there is one that can."""
        referee = office.referee
        if (draw := referee.status.draw_due) is None:
            raise PbmError(f"no page is due: {referee.status.waiting_for}")
        if early := referee.source.why_early(draw, referee.clock()):
            raise PbmError(f"{called(draw)} cannot be had yet: {early}")
        if saved := pages.page_files(office.folder.pages).get(draw, []):
            with suppress(PbmError):
                evidence = pages.evidence_in(office.folder.pages, draw)
                referee.check_page(pages.the_page(saved), str(saved[0]), evidence)
                return saved[0]
        if referee.log.founding.dice == "practice":
            raise PbmError("this game has practice dice, which `pbm adjudicate` rolls")
        if isinstance(draw, int):
            return _put(office, draw, beacon.fetch_round(draw, self._urls.get("beacon")))
        agreed = referee.log.founding.method.vendor
        if (vendor := vendors.vendor_named(agreed)) is None:
            raise PbmError(
                f"this game's pages come from {agreed}, which pbm cannot fetch or date; "
                f"save the page by hand as {office.folder.pages / pages.file_name(draw)}"
            )
        return self._fetch_page(office, vendor, draw, saved)

    def download(self, vendor: Vendor, day: date, now: datetime) -> Path:
        """Keep the vendor's listing, for whichever day it proves to hold."""

        def ask() -> Path:
            content = vendors.fetch_listing(vendor, day, now, self._urls.get(vendor.name))
            return Downloads(self._downloads, vendor.name).keep(content, now)

        return self._once((vendor.name, day if vendor.dated else None), ask)

    def _fetch_page(self, office: Office, vendor: Vendor, day: date, saved: list[Path]) -> Path:
        now, log = office.referee.clock(), office.referee.log
        try:
            if vendor.dated:
                return _put_checked(office, day, self.download(vendor, day, now))
            return self._choose(office, vendor, day, saved)
        except PbmError as error:
            is_too_late = now >= closing_time(day) + KEPT_FOR
            cause = f"no page for {day} from {vendor.title}: {error}"
            path = office.folder.pages / pages.file_name(day)
            if not (is_too_late or isinstance(error, DayLostError)):
                if isinstance(error, _UndatedError):
                    cause += (
                        f". The listings are kept in {self._downloads}; if you know one to be "
                        f"that day's, you can save it as {path} and use `pbm referee overrule`"
                    )
                raise (NotYetError if isinstance(error, NotYetError) else PbmError)(cause) from None
            if page_checks.is_declared(log):  # an old game's dice must not move to the present
                raise PbmError(f"{cause}; save the page by hand as {path}") from None
            raise DayLostError(cause) from None

    def _choose(self, office: Office, vendor: Vendor, day: date, saved: list[Path]) -> Path:
        """Among the listings that state no day, the first that the histories date to this one."""
        now, failure = office.referee.clock(), None
        kept = Downloads(self._downloads, vendor.name).since(closing_time(day))
        is_over = now >= vendor.last_chance(day)
        try:
            fresh = [] if is_over and kept else [self.download(vendor, day, now)]
        except PbmError as error:
            fresh, failure = [], error
        if not (candidates := self._readable([*saved, *fresh, *kept])):
            raise (DayLostError if is_over else PbmError)(failure or "no listing can be read")
        try:
            histories = self._histories(vendor, day, now, [*candidates.values()][::-1])
        except PbmError as error:
            raise _UndatedError(error) from None
        for path, page in candidates.items():
            if history_check.why_not_of(day, page, histories) is None:
                try:
                    return _put_checked(
                        office, day, path, history_check.evidence_for(day, histories)
                    )
                except PbmError as error:
                    failure = error
        if any(history_check.days_held(candidates[p], histories) for p in saved if p in candidates):
            # So that whoever overrules knows, and the players are told, which day it really holds.
            evidence = history_check.evidence_for(day, histories)
            save_text(office.folder.pages / pages.evidence_name(day), evidence)
        raise _why_none(day, candidates, histories, failure, now, is_over=is_over)

    def _readable(self, paths: list[Path]) -> dict[Path, Page]:
        def read(path: Path) -> Page:
            from pbm.dice.reader import read_page

            return read_page(read_bytes(path, LARGEST_PAGE), str(path))

        found = {}
        for path in paths:
            with suppress(PbmError):
                found[path] = self._once(path, partial(read, path))
        return found

    def _histories(
        self, vendor: Vendor, day: date, now: datetime, listings: list[Page]
    ) -> Histories:
        span, url = vendors.span_for(day, new_york_date(now)), self._urls.get(vendor.name)
        symbols = history_check.busiest(max(listings, key=lambda page: len(page.listings)))
        ask = partial(vendors.fetch_histories, vendor, symbols, span, url)
        return self._once((vendor.name, span), ask)

    def _once(self, question: Hashable, ask: Callable[[], T]) -> T:
        """A failure is remembered too, so that 500 games do not each wait for one dead server."""
        if question not in self._answers:
            try:
                self._answers[question] = ask()
            except PbmError as error:
                self._answers[question] = error
        answer: T = self._answers[question]
        if isinstance(answer, PbmError):
            raise answer
        return answer


def _why_none(
    day: date,
    candidates: Mapping[Path, Page],
    histories: Histories,
    failure: PbmError | None,
    now: datetime,
    *,
    is_over: bool,
) -> PbmError:
    held = {path: history_check.days_held(page, histories) for path, page in candidates.items()}
    if not history_check.has_day(histories, day):
        if any(later > day and history_check.has_day(histories, later) for later in histories):
            return DayLostError("the dated histories show no trading on that day")
        return NotYetError("the dated histories do not have that day yet; the listing is kept")
    if later := [days[0] for days in held.values() if days and days[0] > day]:
        return DayLostError(failure or f"its listing has gone on to {min(later)}")
    path, page = next(iter(candidates.items()))
    cause = failure or f"{path} is not that day's: {history_check.why_not_of(day, page, histories)}"
    if is_over:
        return DayLostError(cause)
    is_behind = held[path] and held[path][-1] < day
    may_be_later = not held[path] and now >= opening_time(next_trading_day(day))
    is_usual = not failure and (is_behind or may_be_later)
    return (NotYetError if is_usual else PbmError)(f"{cause}; a later download may be")


def _put_checked(office: Office, day: date, path: Path, evidence: str | None = None) -> Path:
    content = read_bytes(path, LARGEST_PAGE)
    try:
        office.referee.check_page(content, str(path), evidence)
    except page_checks.DoubtfulPageError as error:
        raise PbmError(
            f"{error} If it is right, save it as {office.folder.pages / pages.file_name(day)}, "
            "and use `pbm referee overrule`"
        ) from None
    return _put(office, day, content, evidence)


def _put(office: Office, draw: Draw, content: bytes, evidence: str | None = None) -> Path:
    folder, kept = office.folder.pages, None
    if evidence is None:
        (folder / pages.evidence_name(draw)).unlink(missing_ok=True)
    else:
        save_text(folder / pages.evidence_name(draw), evidence)
    for path in pages.page_files(folder).get(draw, []):
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            kept = path
        else:
            set_aside(path, "refused")
    if kept is None:
        save_bytes(kept := folder / pages.file_name(draw, content), content)
    return kept
