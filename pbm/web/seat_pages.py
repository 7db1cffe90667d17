"""One side's pages: the pad, the results and the report. Each links to the others by name alone."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from flask import Blueprint, Response, abort, g, jsonify, redirect, render_template, request
from flask.typing import ResponseReturnValue

from pbm.referee.seat import Seat
from pbm.referee.verdict import Verdict
from pbm.reports.story import Passage


class Opener(Protocol):
    def __call__(self, *, write: bool = False) -> AbstractContextManager[Seat]:
        """The seat that the request's address names, which is in `g.address`. Or a 404."""


@dataclass(frozen=True)
class House:
    """How `pbm play` and `pbm serve` differ."""

    opened: Opener
    take: Callable[[Seat, str], Verdict]
    is_local: bool


def _posted(name: str) -> str:
    data = request.get_json()
    value = data.get(name, "") if isinstance(data, dict) else None
    return value if isinstance(value, str) else abort(400)


def _told(seat: Seat, verdict: Verdict) -> dict[str, object]:
    faults = [str(fault) for fault in verdict.faults]
    return {"faults": faults, "text": seat.office.tell(verdict, ""), "outcome": verdict.outcome}


def blueprint(house: House) -> Blueprint:
    pages = Blueprint("seat", __name__)

    @pages.url_value_preprocessor
    def note_address(_endpoint: str | None, values: dict[str, str] | None) -> None:
        g.address = {name: values.pop(name) for name in ("game", "seat") if values}

    for rule, view in (("/", _pad), ("/results", _results), ("/report", _report)):
        pages.get(rule, endpoint=view.__name__, defaults={"house": house})(view)
    pages.get("/step/<int:entry>/<int:first>/<int:last>", defaults={"house": house})(_step)
    pages.post("/check", defaults={"house": house})(_check)
    pages.post("/letter", defaults={"house": house})(_letter)
    return pages


def _pad(house: House) -> ResponseReturnValue:
    with house.opened() as seat:
        if seat.letter_due is None:
            return redirect("results")
        if not seat.office.referee.game.world.map.hexes:
            game = seat.office.referee.status.game
            envelope = f"game {game}\nside {seat.side}"
            return render_template(
                "write.html",
                game=game,
                side=seat.side,
                envelope=envelope,
                draft=seat.draft(),
                number=seat.letter_due,
            )
        live = {
            "draft": seat.draft(),
            "letter": seat.letter_due,
            "isLocal": house.is_local,
            "canTakeBack": house.is_local and seat.can_take_back,
        }
        return seat.office.reporter.pad(seat.office.view(seat.side), seat.side, live=live)


def _results(house: House) -> ResponseReturnValue:
    with house.opened() as seat:
        values = seat.news()
        story = values["story"]
        assert isinstance(story, list) and all(isinstance(each, Passage) for each in story)
        lead = seat.office.templates.macros("lead.j2", values)
        return render_template(
            "results.html",
            **values,
            steps=seat.replay.steps(story),
            lead=[lead["result"](), lead["standing"]()],
            waiting=seat.office.templates.render("waiting.j2", values | {"deadline": ""}),
            is_due=seat.letter_due is not None,
            is_local=house.is_local,
            can_take_back=house.is_local and seat.can_take_back,
            folder=seat.office.folder.path if house.is_local else "",
        )


def _step(house: House, entry: int, first: int, last: int) -> ResponseReturnValue:
    with house.opened() as seat:
        referee = seat.office.referee
        if not (0 < entry <= referee.status.entry and referee.game.world.map.hexes):
            abort(404)
        return Response(seat.replay.picture(entry, first, last), mimetype="image/svg+xml")


def _report(house: House) -> ResponseReturnValue:
    """The latest, or with `?first` the one that has the charts and the orders."""
    with house.opened() as seat:
        letters = 0 if "first" in request.args else seat.office.referee.status.letters
        return seat.office.reporter.page(seat.side, letters, None, "", form="")


def _check(house: House) -> ResponseReturnValue:
    text, draft, number = _posted("letter"), _posted("draft"), _posted("number")
    with house.opened() as seat:
        if draft and number == str(seat.letter_due):
            seat.keep_draft(draft)
        return jsonify(_told(seat, seat.check(text, takes_requests=not house.is_local)))


def _letter(house: House) -> ResponseReturnValue:
    """A letter that comes twice is `seen` the second time, and changes nothing."""
    text = _posted("letter")
    with house.opened(write=True) as seat:
        verdict = house.take(seat, text)
        return jsonify(_told(seat, verdict)), 422 if verdict.refused else 200
