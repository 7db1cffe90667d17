"""The things that a referee does on his own authority. Each is an entry, with its reason."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from pbm.dice.draws import Draw, as_json, called
from pbm.engine.events import Json
from pbm.errors import PbmError, WrongCallError, did_you_mean
from pbm.log.entries import Act, ActKind, Entry
from pbm.referee import players, postmarks
from pbm.referee.referee import Referee, stated


class Authority:
    """`agreed` are the sides that consent. `time` declares when the act was done."""

    def __init__(
        self,
        referee: Referee,
        reason: str,
        agreed: Sequence[str] = (),
        time: datetime | None = None,
    ) -> None:
        self._referee, self._world, self._time = referee, referee.game.world, time
        self._reason = stated(reason)
        self._agreed = sorted({players.check_side(self._world, side) for side in agreed})

    def rule(self, verb: Literal["move", "remove", "restore"], unit: str, place: str = "") -> Entry:
        game, units = self._referee.game, self._referee.position.units
        places = [*game.world.map.hexes, *game.boxes()]
        place = _named("hex", place, places) if verb != "remove" else ""
        return self._act("ruling", verb=verb, unit=_named("unit", unit, list(units)), place=place)

    def rewind(self, letter: int) -> Entry:
        """To just before an accepted letter."""
        if (entry := self._referee.log.entry_of_letter(letter)) is None:
            raise WrongCallError(f"letter {letter} has not been accepted; name one that has")
        return self._act("rewind", letter=letter, to=entry - 1)

    def void(self, draw: Draw) -> Entry:
        """Throw away a page that was taken, and all that followed it."""
        self._check_is_market()
        if (entry := self._referee.log.entry_of_page(draw)) is None:
            raise WrongCallError(
                f"{called(draw)} has not been taken; if it is due and cannot be had, postpone it"
            )
        return self._act("void", day=as_json(draw), to=entry - 1)

    def postpone(self) -> Entry:
        self._check_is_market()
        return self._act("postponement", day=self._referee.status.page_due)

    def resign(self, side: str) -> Entry:
        return self._act("resignation", side=players.check_side(self._world, side))

    def replace_player(self, side: str, address: str) -> Entry:
        """He gets a new key too, since the old player knows the old one."""
        secret = {"players": {side: players.check_address(address)}, **self._new_key(side)}
        return self._act("player", secret, side=side)

    def replace_key(self, side: str) -> Entry:
        return self._act("key", self._new_key(side), side=side)

    def _new_key(self, side: str) -> dict[str, Json]:
        return {"keys": {players.check_side(self._world, side): players.new_key()}}

    def _check_is_market(self) -> None:
        if self._referee.log.founding.dice == "beacon":
            raise PbmError("a round of the beacon is never wrong, and can always be fetched later")

    def _act(self, kind: ActKind, secret: Json = None, /, **details: Json) -> Entry:
        times = postmarks.times_of(self._time, now := self._referee.clock())
        act = Act(kind, self._reason, times.accepted, times.declared, self._agreed, details)
        return self._referee.take_act(act, now, secret)


def _named(what: str, word: str, known: Sequence[str]) -> str:
    for name in known:
        if name.casefold() == word.casefold():
            return name
    raise WrongCallError(f"there is no {what} {word}{did_you_mean(word, known)}")
