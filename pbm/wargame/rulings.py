"""What is checked before a referee moves, removes or restores a unit."""

from pbm.engine.interventions import Ruling
from pbm.engine.letter import IllegalOrderError


def check_set_up(*, is_over: bool) -> None:
    if not is_over:
        raise IllegalOrderError("", "the set-up is not over", "wait until it is, or rewind")


def check_verb(ruling: Ruling, gone: str, present: str, *, is_gone: bool) -> None:
    """Only a unit that is gone is restored, and it can only be that. A game words both states."""
    if is_gone != (ruling.verb == "restore"):
        state, way_out = (gone, "restore it") if is_gone else (present, "move it")
        raise IllegalOrderError("", f"{ruling.unit} {state}", way_out)
