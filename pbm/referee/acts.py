"""What each of the referee's acts does to the game. The referee and the audit share this."""

from collections.abc import Mapping, Sequence
from typing import Any

from pbm.dice.draws import Draw
from pbm.dice.sources import Source
from pbm.engine import interventions, loop, standing
from pbm.engine.due import letters_due
from pbm.engine.event_kinds import DrawOffered
from pbm.engine.events import Json
from pbm.engine.game import Game
from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.engine.steps import Phase
from pbm.errors import PbmError
from pbm.log.entries import Act
from pbm.log.status import Status
from pbm.log.store import Log

GOING_BACK = ("rewind", "void")
"""Their `details` name the entry `to` whose position they return."""

ABOUT_A_DRAW = "offer", "draw"
_FORFEIT = "missed", "forfeit"


def carry_out(
    game: Game[Any],
    log: Log,
    position: Position,
    act: Act,
    secrets: Mapping[str, Json] | None = None,
) -> Play:
    """Raises PbmError if the act is not possible in this position."""
    play: Play = game.play(position.copy())
    if act.kind in ("ruling", "postponement", "resignation", *ABOUT_A_DRAW) and loop.is_over(
        position
    ):
        raise PbmError("the game is over; only a rewind can reopen it")
    if act.kind == "ruling":
        _rule(game, play, Ruling(**act.details))
    elif act.kind in GOING_BACK:
        _check_secret_is_kept(log, position, act)
        interventions.go_back(play, game.play(log.position(act.details["to"])).position)
        loop.run(game, play)
    elif act.kind == "standing":
        side = act.details["side"]
        orders = game.load_orders((secrets or {}).get(side, {}).get("standing", []))
        return file_standing(game, position, side, of_type(Standing, orders))
    elif act.kind == "offer":
        play.emit(DrawOffered(side=act.details["side"]))
    elif act.kind == "draw":
        interventions.agree_draw(play)
    elif _gives_up(act):
        _resign(game, play, act.details["side"])
    elif act.kind == "postponement" and not loop.needs_roll(position):
        raise PbmError("no page is due, so there are no dice to move")
    return play


def _gives_up(act: Act) -> bool:
    return act.kind == "resignation" or (act.kind, act.details.get("policy")) == _FORFEIT


def _resign(game: Game[Any], play: Play, side: str) -> None:
    try:
        game.resign(play, side)
    except IllegalOrderError as error:
        raise PbmError(str(error.as_fault(0))) from None
    loop.run(game, play)


def _check_secret_is_kept(log: Log, position: Position, act: Act) -> None:
    founding = log.founding
    if founding.commitment and loop.is_over(position) and set(founding.world.sides) - {*act.agreed}:
        raise PbmError(
            "the game is over, and the secret of its draws has been revealed; "
            "it can be reopened only if every side agrees"
        )


def file_standing(
    game: Game[Any], position: Position, side: str, orders: Sequence[Standing]
) -> Play:
    if loop.is_over(position):
        raise PbmError("the game is over")
    if loop.needs_roll(position):
        raise PbmError(
            "standing orders are frozen while dice are awaited; send them after the roll"
        )
    play: Play = game.play(position.copy())
    standing.file_orders(game, play, side, orders)
    return play


def _rule(game: Game[Any], play: Play, ruling: Ruling) -> None:
    position = play.position
    is_at_a_phase = letters_due(position) and isinstance(game.next_step(position), Phase)
    if not (is_at_a_phase or game.world.is_open):
        raise PbmError(
            "a ruling cannot be made while a roll or an answer is awaited; "
            "wait until a phase's letter is due, or rewind"
        )
    try:
        game.rule(play, ruling)
    except IllegalOrderError as error:
        raise PbmError(str(error.as_fault(0))) from None


def binds_dice(act: Act, before: Status | None) -> bool:
    """Where the others play on without a side, its going may lead to a roll, as a letter does."""
    is_waiting = before is not None and before.page_due is not None
    return act.kind in (*GOING_BACK, "postponement") or (_gives_up(act) and not is_waiting)


def dice_day(source: Source[Any], act: Act, bound: Draw, last: Draw | None) -> Draw:
    """For an act that binds the dice: a draw still to come, in place of the one `bound`."""
    day: Draw = source.bind(None, act.at, act.at, bound if act.kind == "postponement" else last)
    return day
