"""Settles a choice: by contingency, by necessity, by standing orders, or by a question."""

from itertools import islice

from pbm.engine import due, standing
from pbm.engine.game import Game
from pbm.engine.orders import lines_of
from pbm.engine.steps import Choice, Orders, PlayT

MOST_ANSWERS_LISTED = 12


def settle(game: Game[PlayT], play: PlayT, choice: Choice[PlayT], *, may_ask: bool) -> bool:
    """False if the game must stop for a question. Where none may be asked, the doctrine answers."""
    with play.seen_by(choice.viewer(play, choice.owner)) as seen:
        return _settle(game, seen, choice, may_ask=may_ask)


def _settle(game: Game[PlayT], play: PlayT, choice: Choice[PlayT], *, may_ask: bool) -> bool:
    if (answer := choice.contingency(play)) is not None:
        return decide(play, choice, answer, "letter")
    answers = choice.answers(play)
    listed = list(islice(answers, 2))
    if not listed:
        return True
    if len(listed) == 1 and choice.may_be_forced(play):
        return decide(play, choice, listed[0], "necessity")
    on_file = standing.on_file(game, play, choice.owner)
    if (answer := choice.standing(play, on_file)) is not None:
        return decide(play, choice, answer, "standing")
    if "auto" in on_file or not may_ask:
        return decide(play, choice, listed[0], "doctrine")
    if choice.postpone(play):
        return True
    listed += islice(answers, MOST_ANSWERS_LISTED - len(listed))
    viewer = choice.viewer(play, choice.owner)
    play.emit(
        "question",
        choice.rule,
        audience=viewer,
        side=choice.owner,
        choice=choice.name,
        about=dict(choice.question(play)),
        answers=[list(lines_of(answer)) for answer in listed],
        more=next(answers, None) is not None,
    )
    due.ask(play, choice.owner, due.QUESTION, listed, private=viewer is not None)
    return False


def decide(play: PlayT, choice: Choice[PlayT], answer: Orders, by: str) -> bool:
    """Apply an answer, and say on the record what gave it."""
    side, viewer = choice.owner, choice.viewer(play, choice.owner)
    play.emit("decided", choice.rule, audience=viewer, side=side, choice=choice.name, by=by)
    choice.carry_out(play, answer)
    return True
