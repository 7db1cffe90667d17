"""A simulated player's letter in the making."""

from random import Random

from pbm.engine import events
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.play import Play
from pbm.engine.position import Position
from pbm.wargame.bot.draft import Draft, until_one_works


class Digging(OrderStep[Play]):
    name = "digging"

    def do(self, play):
        if play.track("dug"):
            raise IllegalOrderError("", "it is dug already")
        play.change(events.track("dug", True))


def test_an_order_is_tried_after_those_that_were_kept_and_on_a_copy():
    play, digging = Play(Position()), Digging(side="red")
    draft = Draft(play, "red", Random(1))
    assert draft.after(digging)
    draft.keep(None, draft.after(digging))
    assert draft.after(digging) is None
    assert not play.track("dug")


def test_no_choice_is_tried_after_one_has_worked():
    choices = iter([1, 2, 3])
    assert until_one_works(lambda choice: choice == 2, choices)
    assert list(choices) == [3]
