"""A game in a few plain sentences, for the head of its audit and of its archive."""

from dataclasses import dataclass

from pbm.engine.figures import listing
from pbm.engine.world import World
from pbm.log.entries import REFEREE, ROUTINE, Act, Entry
from pbm.log.status import Status
from pbm.log.store import Log

_CANNOT_END_A_GAME = (*ROUTINE, "player", "key", "signer", "terms", "away", "offer")


@dataclass(frozen=True)
class Seat:
    name: str
    """The side, as prose writes it."""
    addresses: list[str]
    """Its players' in turn. They are secret, so only the referee's own rows have any."""
    changes: list[int]
    """The entries that gave it a new player or address."""

    def player(self, *, with_addresses: bool) -> str:
        if with_addresses and self.addresses:
            return f"{self.name} was played by {', then '.join(self.addresses)}."
        if not self.changes:
            return ""
        entries = f"{'entries' if self.changes[1:] else 'entry'} {listing(map(str, self.changes))}"
        return f"{self.name}'s player or address changed at {entries}."


@dataclass(frozen=True)
class Outline:
    title: str
    seats: list[Seat]
    period: str
    ending: str
    hides_addresses: bool
    """This copy lacks the referee's rows."""

    def sentences(self, *, with_addresses: bool = False) -> list[str]:
        sides = f"The sides are {listing(seat.name for seat in self.seats)}."
        is_named = any(seat.addresses for seat in self.seats)
        if self.hides_addresses or not with_addresses:
            sides += " Players are known only by their mail addresses, which are secret."
        elif not is_named:
            sides += " No player's address was recorded."
        players = (seat.player(with_addresses=with_addresses) for seat in self.seats)
        return [line for line in (sides, *players, self.period, self.ending) if line]


def outline_of(log: Log, status: Status | None) -> Outline:
    """Without a `status`, the log is broken, and only its first entry is believed."""
    world = log.founding.world
    query = "SELECT entry FROM acts WHERE kind = 'player' ORDER BY entry"
    handovers = [log.entry(number) for (number,) in log.db.execute(query)] if status else []
    entries = [log.entry(0), *handovers]
    seats = [_seat(world, side, entries) for side in world.sides]
    period = _period(log) if status else ""
    ending = _ending(log, status) if status else "How it ended cannot be told from this log."
    return Outline(world.title, seats, period, ending, REFEREE in log.withheld())


def _called(world: World, side: str) -> str:
    return world.names.get(side, side.capitalize())


def _seat(world: World, side: str, entries: list[Entry]) -> Seat:
    registers = (entry.secrets.get(REFEREE, {}).get("players", {}) for entry in entries)
    addresses = [str(register[side]) for register in registers if side in register]
    changes = [
        entry.number
        for entry in entries
        if isinstance(entry.cause, Act) and entry.cause.details["side"] == side
    ]
    return Seat(_called(world, side), addresses, changes)


def _period(log: Log) -> str:
    days = sorted(str(time)[:10] for (time,) in log.db.execute("SELECT postmark FROM letters"))
    if not days:
        return ""
    count, first, last = len(days), days[0], days[-1]
    when = f"on {first}" if first == last else f"from {first} to {last}"
    return f"{count:,} {'letters of orders were' if count > 1 else 'letter was'} postmarked {when}."


def _ending(log: Log, status: Status) -> str:
    world, when = log.founding.world, status.stage.replace("set-up", "the set-up")
    if not status.finished:
        return f"It is not over: in {when}, {status.waiting_for}."
    winners = listing(_called(world, side) for side in status.winners)
    outcome = f"{winners} won" if winners else "It was a draw"
    return f"{outcome}, in {when}{_concession(log, status.entry)}."


def _concession(log: Log, last: int) -> str:
    causes = (log.entry(number).cause for number in range(last, -1, -1))
    act = next(c for c in causes if not (isinstance(c, Act) and c.kind in _CANNOT_END_A_GAME))
    if isinstance(act, Act) and act.kind == "draw":
        return ", by agreement"
    if not isinstance(act, Act) or "side" not in act.details:
        return ""
    side = _called(log.founding.world, act.details["side"])
    if act.details.get("policy") == "forfeit":
        return f", when {side} forfeited for a late letter"
    return f", when {side} resigned" if act.kind == "resignation" else ""
