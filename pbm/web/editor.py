"""`pbm gamebox edit`: one scenario's map and counters, for whoever has the token."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from secrets import token_urlsafe
from threading import Lock
from typing import TypeVar

from flask import Response, abort, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ValidationError

from pbm.errors import PbmError
from pbm.web import server
from pbm.worlds.gamebox import colours, fitting
from pbm.worlds.gamebox.editing import Edit, Workbench
from pbm.worlds.gamebox.overview import grid_lines, overview, picture_of
from pbm.worlds.gamebox.palette import UNPAINTED
from pbm.worlds.gamebox.picture import Point, decoded, picture_file
from pbm.worlds.scenario_files import inside, stays_inside

_Body = TypeVar("_Body", bound=BaseModel)

_LOST = "There is no such page. Use the address that `pbm gamebox edit` printed."
_BOARD, _FACE = 6000, 96
"""The longest side of each, as the page gets it."""


class _Edits(BaseModel):
    edits: list[Edit]


class _Pins(BaseModel):
    pins: dict[str, Point]
    choice: int | None = None
    """Which of the grids that fit to keep. Without one, they are only shown."""


class _Word(BaseModel):
    table: str
    word: str
    across: bool = False


def _body(model: type[_Body]) -> _Body:
    try:
        return model.model_validate(request.get_json())
    except ValidationError:
        abort(400)


@lru_cache(maxsize=2000)
def _as_jpeg(path: Path, _changed: int, longest: int) -> tuple[bytes, tuple[int, int]]:
    """With the size that it had. Only pbm's own encoding reaches the browser."""
    image = decoded(path)
    size = image.size
    image.thumbnail((longest, longest))
    image.save(file := BytesIO(), "JPEG", quality=85)
    return file.getvalue(), size


class Editor:
    def __init__(self, scenario: Path, port: int, complain: Callable[[str], None]) -> None:
        self._scenario, self._busy, token = scenario, Lock(), token_urlsafe(18)
        self.url = f"http://{server.LOOPBACK}:{port}/{token}/"
        self.app = app = server.guarded_app(server.own_origins(port), _LOST, complain)
        server.require_token(app, token)
        app.get(f"/{token}/")(self._page)
        app.get(f"/{token}/board")(self._board)
        app.get(f"/{token}/faces/<path:name>")(self._face)
        for view in (self._state, self._edit, self._fit, self._guess, self._word):
            app.post(f"/{token}/{view.__name__[1:]}")(view)

    def _page(self) -> ResponseReturnValue:
        return render_template("editor.html", title=Workbench(self._scenario).header.title)

    def _picture(self) -> tuple[bytes, tuple[int, int]] | None:
        path = picture_file(Workbench(self._scenario).folder)
        return _as_jpeg(path, path.stat().st_mtime_ns, _BOARD) if path else None

    def _board(self) -> ResponseReturnValue:
        return Response((self._picture() or abort(404))[0], mimetype="image/jpeg")

    def _face(self, name: str) -> ResponseReturnValue:
        box = self._scenario.parent
        with suppress(ValueError, PbmError):
            path = inside(box, box / "pictures" / stays_inside(name))
            return Response(
                _as_jpeg(path, path.stat().st_mtime_ns, _FACE)[0], mimetype="image/jpeg"
            )
        return abort(404)

    def _state(self) -> ResponseReturnValue:
        with self._busy:
            picture = self._picture()
            return jsonify(overview(Workbench(self._scenario), picture[1] if picture else None))

    def _edit(self) -> ResponseReturnValue:
        with self._busy:
            undoing = Workbench(self._scenario).apply(_body(_Edits).edits)
        return jsonify(undo=[edit.model_dump() for edit in undoing])

    def _fit(self) -> ResponseReturnValue:
        body, size = _body(_Pins), (self._picture() or abort(404))[1]
        grids = fitting.fit(body.pins)[:4]
        if body.choice is None:
            return jsonify(grids=[grid_lines(grid, size) for grid in grids])
        with self._busy:
            aside = Workbench(self._scenario).lay_out(grids[body.choice % len(grids)])
        return jsonify(aside=[path.name for path in aside])

    def _guess(self) -> ResponseReturnValue:
        with self._busy:
            picture = picture_of(Workbench(self._scenario)) or abort(404)
        terrain = {number: place.terrain for number, place in picture.map.hexes.items()}
        painted = {number: word for number, word in terrain.items() if word not in (UNPAINTED, "")}
        if len(set(painted.values())) < 2:
            raise PbmError("first paint a few hexes of each terrain")
        return jsonify(
            terrain=colours.guess(picture, painted, sorted(terrain.keys() - painted.keys()))
        )

    def _word(self) -> ResponseReturnValue:
        with self._busy:
            body = _body(_Word)
            Workbench(self._scenario).add_word(body.table, body.word, across=body.across)
        return jsonify({})
