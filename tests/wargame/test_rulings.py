"""The checks before a referee's ruling."""

import pytest

from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError, allows
from pbm.wargame.rulings import check_set_up, check_verb


@pytest.mark.parametrize("verb", ["move", "remove", "restore"])
def test_a_unit_that_is_gone_can_only_be_restored_and_no_other_can(verb):
    def check(is_gone):
        check_verb(Ruling(verb, "A"), "is dead", "is alive", is_gone=is_gone)

    assert allows(check, verb == "restore")
    with pytest.raises(IllegalOrderError, match="A is alive" if verb == "restore" else "A is dead"):
        check(verb != "restore")


def test_no_ruling_is_made_during_the_set_up():
    with pytest.raises(IllegalOrderError, match="the set-up is not over"):
        check_set_up(is_over=False)
