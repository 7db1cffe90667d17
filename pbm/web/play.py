"""`pbm play`: the games in a folder, for whoever is at this computer and has the token."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_urlsafe
from threading import Lock
from urllib.parse import quote

from flask import Flask, abort, g, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue

from pbm.errors import PbmError
from pbm.referee import table
from pbm.referee.folder import Folder
from pbm.referee.office import open_game
from pbm.referee.seat import Seat
from pbm.referee.verdict import Verdict
from pbm.web import seat_pages, server
from pbm.worlds import catalogue

_FIRST = "classic/sicily"
"""It has lessons. The others are listed from the shortest."""
_LOST = (
    "There is no such page. If pbm play has been started again, use the address that it printed."
)


class Play:
    """`vacant` is a folder in `home` that the first new game is to have."""

    def __init__(
        self, home: Path, port: int, complain: Callable[[str], None], vacant: str = ""
    ) -> None:
        self._home, self._vacant, self._token = home, vacant, token_urlsafe(18)
        self._starting, self._played = Lock(), set[Path]()
        self._started: dict[str, str] = {}
        """The game that each form has started, so that a double click starts one."""
        self.url = f"http://{server.LOOPBACK}:{port}/{self._token}/"
        self.app = self._routed(server.guarded_app(server.own_origins(port), _LOST, complain))

    def _routed(self, app: Flask) -> Flask:
        server.require_token(app, self._token)
        root = f"/{self._token}"
        app.get(f"{root}/")(self._choose)
        app.post(f"{root}/")(self._start)
        app.get(f"{root}/pictures/<path:scenario>")(self._picture)
        app.get(f"{root}/games/<game>/")(self._whose_turn)
        app.post(f"{root}/games/<game>/<side>/take-back")(self._take_back)
        house = seat_pages.House(self._opened, self._take, is_local=True)
        app.register_blueprint(
            seat_pages.blueprint(house), url_prefix=f"{root}/games/<game>/<seat>"
        )
        return app

    def url_of(self, game: str, side: str | None = None) -> str:
        return f"{self.url}games/{quote(game, safe='')}/{f'{side}/' if side else ''}"

    def _path(self, game: str) -> Path:
        is_listed = any(path.name == game for path in self._home.iterdir())
        return self._home / game if is_listed and Folder(self._home / game).is_game else abort(404)

    def _choose(self) -> ResponseReturnValue:
        listings = catalogue.scenarios()
        letters = {it.id: it.record.letters if it.record else 0 for it in listings}
        return render_template(
            "home.html",
            scenarios=sorted(listings, key=lambda it: (it.id != _FIRST, letters[it.id])),
            first=_FIRST,
            picture_of=catalogue.picture_of,
            titles={listing.id: listing for listing in listings},
            games=table.under_way(self._home),
            home=self._home.resolve(),
            everyone=table.EVERYONE,
            nonce=token_urlsafe(8),
        )

    def _picture(self, scenario: str) -> ResponseReturnValue:
        return send_file(catalogue.picture_of(scenario) or abort(404))

    def _start(self) -> ResponseReturnValue:
        form = request.form
        scenario, side, options = form["scenario"], form["side"], form.getlist("option")
        with self._starting:
            if (key := f"{form.get('nonce')} {scenario} {side} {options}") not in self._started:
                name = self._vacant or table.free_name(self._home, scenario)
                table.start(self._home / name, scenario, side, options)
                self._started[key], self._vacant = name, ""
        return redirect(f"games/{quote(self._started[key], safe='')}/", 303)

    def _whose_turn(self, game: str) -> ResponseReturnValue:
        """One person goes straight to his seat. Several get a cover, which shows no secret."""
        with open_game(self._caught_up(game)) as office:
            people, status, world = (
                table.people(office),
                office.referee.status,
                office.referee.game.world,
            )
            if len(people) == 1:
                return redirect(f"{people[0]}/{'' if status.due else 'results'}")
            due = [side for side in people if any(each["side"] == side for each in status.due)]
            names = {side: world.names.get(side, side.capitalize()) for side in due[:1] or people}
            return render_template("cover.html", status=status, names=names)

    def _caught_up(self, game: str) -> Path:
        with open_game(path := self._path(game)) as office:
            is_stalled = table.is_stalled(office)
        if is_stalled:
            with open_game(path, write=True) as office:
                table.go_on(office)
        self._played.add(path)
        return path

    @contextmanager
    def _opened(self, *, write: bool = False) -> Iterator[Seat]:
        with open_game(self._caught_up(g.address["game"]), write=write) as office:
            side = g.address["seat"]
            yield Seat(office, side if side in table.people(office) else abort(404))

    def _take(self, seat: Seat, text: str) -> Verdict:
        verdict = seat.take(text)
        table.go_on(seat.office)
        return verdict

    def _take_back(self, game: str, side: str) -> ResponseReturnValue:
        """The form names the entry that its page showed, so a second click takes back no more."""
        g.address = {"game": game, "seat": side}
        with self._opened(write=True) as seat:
            if request.form["entry"] == str(seat.office.referee.status.entry):
                seat.take_back()
        return redirect(".", 303)

    def write_reports(self) -> None:
        """The last ones of each game that was opened. Play would be slower with them all."""
        for path in self._played:
            with suppress(PbmError, OSError), open_game(path, write=True) as office:
                office.write_reports(last_only=True)
