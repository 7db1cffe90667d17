"""`pbm serve`: an office's games, each side's through its private link."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from urllib.parse import urlsplit

from flask import Flask, abort, g
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from pbm import limits
from pbm.errors import PbmError
from pbm.log.store import Log
from pbm.mail import by_link, games, links
from pbm.mail.run import run_once
from pbm.mail.settings import FILE_NAME, read_settings
from pbm.referee.folder import Folder
from pbm.referee.office import open_game
from pbm.referee.seat import Seat
from pbm.referee.verdict import Verdict
from pbm.web import seat_pages, server

Say = Callable[[str], None]

_LOST = "This link does not work, or no longer does. Use the one in the referee's latest message."
_PAGES = RateLimitItemPerMinute(limits.REQUESTS_A_MINUTE)
_LETTERS = RateLimitItemPerMinute(limits.LETTERS_A_MINUTE)


class Serve:
    def __init__(self, home: Path, port: int, say: Say, complain: Say) -> None:
        self._home, self._say, self._complain = home, say, complain
        self._settings = read_settings(home)
        if self._settings.web is None:
            raise PbmError(
                f"{home / FILE_NAME} does not say where players will find these pages; "
                'add [web] and url = "https://games.example.org"'
            )
        self.url, public = self._settings.web.url, urlsplit(self._settings.web.url)
        origins = [f"{public.scheme}://{public.netloc}".lower(), *server.own_origins(port)]
        self._limiter, self._has_mail = MovingWindowRateLimiter(MemoryStorage()), Event()
        self.app: Flask = server.guarded_app(origins, _LOST, complain)
        pages = seat_pages.blueprint(seat_pages.House(self._opened, self._take, is_local=False))
        # A proxy may pass the url's path on, or take it off.
        for number, root in enumerate({public.path.rstrip("/"), ""}):
            self.app.register_blueprint(
                pages, url_prefix=f"{root}/<game>/<seat>", name=f"seat{number}"
            )

    def _side_for(self, game: str, token: str) -> str | None:
        if all(path.name != game for path in games.folders_in(self._home)):
            return None
        try:
            with Folder(self._home / game).reading() as db:
                return links.side_of(Log(db), token)
        except PbmError:  # what is wrong with a game is no stranger's business
            return None

    @contextmanager
    def _opened(self, *, write: bool = False) -> Iterator[Seat]:
        game, token = g.address["game"], g.address["seat"]
        side = self._side_for(game, token)
        # Strangers share one allowance, so they cannot use up a player's.
        if not self._limiter.hit(_LETTERS if write else _PAGES, *([game, side] if side else [])):
            abort(429)
        if side is None:
            abort(404)
        if write and Folder(self._home / game).hold.exists():
            raise PbmError("the game is being brought back from a backup; send this again later")
        with open_game(self._home / game, write=write) as office:
            if links.side_of(office.referee.log, token) != side:  # the key has just been changed
                abort(404)
            yield Seat(office, side)
        if write:
            self._has_mail.set()

    def _take(self, seat: Seat, text: str) -> Verdict:
        verdict = by_link.take(seat, self._settings, text)
        self._say(
            f"{seat.office.referee.status.game}: a letter from {seat.side}: {verdict.outcome}"
        )
        return verdict

    def start_posting(self) -> None:
        """Receipts go out at once, by a run of the mail office."""
        Thread(target=self._post, daemon=True).start()

    def _post(self) -> None:
        while self._has_mail.wait():
            self._has_mail.clear()
            try:
                run_once(self._home, self._say, self._complain)
            except Exception as error:  # the mail is kept, and the next run sends it
                self._complain(str(error))
