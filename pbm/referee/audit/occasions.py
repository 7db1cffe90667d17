"""The turn and the letter of each roll, since two rolls can have the same purpose."""

from dataclasses import dataclass

from pbm.log.entries import Entry


@dataclass(frozen=True)
class Occasion:
    turn: int
    letter: int | None
    """The last one in force when the die was rolled."""


def occasions_of(entry: Entry, turn: int, letter: int | None) -> dict[int, Occasion]:
    """`turn` is the one before the entry. One page can serve the end of a turn and the next."""
    turns: dict[int, int] = {}
    present = turn
    for event in entry.events if entry.rolls else ():
        several = event.facts.get("rolls")
        for number in (event.facts.get("roll"), *(several if isinstance(several, list) else ())):
            if isinstance(number, int):
                turns.setdefault(number, present)
        for change in event.changes:
            if change[:2] == ["track", "turn"]:
                present = change[2]
    occasions = {}
    for roll in entry.rolls:
        turn = turns.get(roll.number, turn)  # one that no event names goes with the one before
        occasions[roll.number] = Occasion(turn, letter)
    return occasions
