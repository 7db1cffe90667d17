"""What a friend's copy stores with an entry, to show on whose word its time rests."""

from dataclasses import asdict, dataclass

from pbm.engine.events import Json
from pbm.log.entries import Act, Entry, LetterTaken

KEY = "friends"
"""In the writer's secrets for a letter, and in the details of a postponement."""


@dataclass(frozen=True)
class Note:
    side: str
    """Who wrote the letter, or moved the dice."""
    text: str = ""
    """The keeper's own letter, as it is to be sent."""
    receipt: str = ""
    """From the other copy, if the entry was made there first."""
    arrived: str = ""
    """When that receipt came."""
    is_put_off: bool = False
    """It takes the later dice of a letter that was due together with it."""

    def stored(self) -> dict[str, Json]:
        return {KEY: asdict(self)}


def note_of(entry: Entry) -> Note | None:
    holder: Json = {}
    if isinstance(entry.cause, LetterTaken):
        holder = entry.secrets.get(entry.cause.side, {})
    elif isinstance(entry.cause, Act):
        holder = entry.cause.details
    return Note(**holder[KEY]) if KEY in holder else None


def has_borrowed_time(entry: Entry) -> bool:
    """Its time is stored as declared, though it is no old game's and nobody here declared it."""
    note = note_of(entry)
    return bool(note and (note.receipt or note.is_put_off))
