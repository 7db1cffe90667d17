"""In a copy that a player keeps himself, what rests on his friend's word and not on his own."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from datetime import datetime

from pbm.dice.draws import Draw
from pbm.log.entries import Entry, LetterTaken
from pbm.log.receipts import Receipt, receipts_in
from pbm.referee.audit.timeliness import knowable_from
from pbm.referee.friends.notes import note_of


class FriendsWord:
    """Give it a game's entries in order."""

    def __init__(self) -> None:
        self._is_own_copy, self._bound = False, ""
        self._letters: dict[str, list[int]] = defaultdict(list)
        self._late: dict[str, list[int]] = defaultdict(list)
        self._keys: dict[str, dict[str, None]] = defaultdict(dict)

    def vouches_for(self, entry: Entry, awaits: Draw | None) -> str | None:
        """The friend whose stored receipt gives this entry its dice, if there is one."""
        bound, self._bound = self._bound, str(entry.dice_day)
        if (note := note_of(entry)) is None:
            return None
        self._is_own_copy = True
        receipt = next(filter(None, receipts_in(note.receipt)), None)
        if receipt is None or not receipt.is_genuine:
            return None
        if (bound if note.is_put_off else receipt.next_dice) != str(entry.dice_day):
            return None
        if isinstance(letter := entry.cause, LetterTaken):
            if not _is_for(receipt, letter):
                return None
            self._letters[note.side].append(letter.number)
            self._keys[note.side][receipt.signer[:16]] = None
            if awaits and knowable_from(awaits) <= datetime.fromisoformat(note.arrived):
                self._late[note.side].append(letter.number)
        return note.side

    def claims(
        self, numbered: Callable[[str, Collection[int]], str], *, has_secret: bool
    ) -> Iterator[str]:
        if self._is_own_copy:
            yield (
                "two friends played without a referee, so `the referee` and `he` mean the player "
                "who keeps this copy, and either may have supplied a page; compare the other copy"
            )
        if self._is_own_copy and has_secret:
            yield "neither friend looked at the secret draws, which both copies hold"
        for side, letters in self._letters.items():
            yield (
                f"{side} took {numbered('letter', letters)} at the times on his receipts: that is "
                f"{side}'s word, and the keeper's only that they came from him "
                f"(key {', '.join(self._keys[side])})"
            )
        for side, letters in self._late.items():
            yield (
                f"{side} had not seen the dice of {numbered('letter', letters)} when he wrote: "
                f"that is {side}'s word, since nothing shows that his receipt came before them"
            )


def _is_for(receipt: Receipt, letter: LetterTaken) -> bool:
    return receipt.subject == f"letter {letter.number} from {letter.side}"
