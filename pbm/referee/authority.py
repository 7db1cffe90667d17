"""The things that a referee does on his own authority. Each is an entry, with its reason."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Literal

from pbm.dice.draws import Draw, as_json, called
from pbm.engine.events import Json
from pbm.errors import PbmError, WrongCallError, did_you_mean
from pbm.log.entries import REFEREE, Act, ActKind, Entry
from pbm.referee import acts, players, postmarks
from pbm.referee.clocks import Clocks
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
        game, position = self._referee.game, self._referee.position
        places = [*game.world.map.hexes, *game.boxes()]
        place = _named("hex", place, places) if verb != "remove" else ""
        unit = game.spelling(unit) or _named("unit", unit, list(game.unit_names(position)))
        return self._act("ruling", verb=verb, unit=unit, place=place)

    def rewind(self, letter: int) -> Entry:
        """To just before an accepted letter."""
        if (entry := self._referee.log.entry_of_letter(letter)) is None:
            raise WrongCallError(f"letter {letter} has not been accepted; name one that has")
        self._check_is_in_force(entry, f"letter {letter}")
        return self._act("rewind", letter=letter, to=entry - 1)

    def void(self, draw: Draw) -> Entry:
        """Throw away a page that was taken, and all that followed it."""
        self._check_is_market()
        if (entry := self._referee.log.entry_of_page(draw)) is None:
            raise WrongCallError(
                f"{called(draw)} has not been taken; if it is due and cannot be had, postpone it"
            )
        self._check_is_in_force(entry, called(draw))
        return self._act("void", day=as_json(draw), to=entry - 1)

    def postpone(self) -> Entry:
        self._check_is_market()
        return self._act("postponement", day=self._referee.status.page_due)

    def resign(self, side: str) -> Entry:
        return self._act("resignation", side=players.check_side(self._world, side))

    def draw(self) -> Entry:
        playing = set(self._world.sides).difference(Clocks(self._referee.log.db).given_up())
        if others := sorted(playing.difference(self._agreed)):
            raise WrongCallError(f"every side must agree to a draw; add --agreed {others[0]}")
        return self._act("draw")

    def replace_player(self, side: str, address: str) -> Entry:
        """He gets a new key too, since the old player knows the old one."""
        players.check_can_play(self._world, address)
        secret = players.registering({side: address}) | self._new_key(side)
        for register in ("players", "computers", "seconds"):
            if side in self._referee.log.register(register) and not secret.get(register):
                secret[register] = {side: ""}
        return self._act("player", secret, side=side)

    def add_address(self, side: str, address: str) -> Entry:
        """A second one from which the side may write, in place of any other; `none` removes it."""
        secret = players.second_address(self._referee.log, side, address)
        return self._act("address", secret, side=side)

    def replace_key(self, side: str) -> Entry:
        return self._act("key", self._new_key(side), side=side)

    def set_terms(self, **changes: Json) -> Entry:
        """Any fields of `Terms`. A clock that is running keeps its deadline."""
        if not changes:
            raise WrongCallError("name what changes: --days, --away or --late")
        return self._act("terms", **asdict(replace(Clocks(self._referee.log.db).terms, **changes)))

    def _new_key(self, side: str) -> dict[str, Json]:
        return {"keys": {players.check_side(self._world, side): players.new_key()}}

    def _check_is_in_force(self, entry: int, what: str) -> None:
        """Going back to an entry that was undone would let the referee pick among known rolls."""
        query = "SELECT entry, json_extract(details, '$.to') FROM acts WHERE kind IN (?, ?)"
        for undone_by, to in self._referee.log.db.execute(query, acts.GOING_BACK):
            if to < entry < undone_by:
                raise PbmError(
                    f"{what} was undone by entry {undone_by}, and cannot be brought back"
                )

    def _check_is_market(self) -> None:
        if self._referee.log.founding.dice == "beacon":
            raise PbmError("a round of the beacon is never wrong, and can always be fetched later")
        if self._referee.log.founding.dice == "practice":
            raise PbmError("practice dice have no pages; `pbm referee rewind` takes a letter back")

    def _act(self, kind: ActKind, secret: Json = None, /, **details: Json) -> Entry:
        times = postmarks.times_of(self._time, now := self._referee.clock())
        act = Act(kind, self._reason, times.accepted, times.declared, self._agreed, details)
        return self._referee.take_act(act, now, {REFEREE: secret} if secret else None)


def _named(what: str, word: str, known: Sequence[str]) -> str:
    for name in known:
        if name.casefold() == word.casefold():
            return name
    raise WrongCallError(f"there is no {what} {word}{did_you_mean(word, known)}")
