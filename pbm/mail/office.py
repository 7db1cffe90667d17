"""What the parts of a mail run share about one open game."""

from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from pbm.mail.settings import Settings
from pbm.referee.clocks import Clock, Clocks, Outage, running, why_not_passed
from pbm.referee.office import Office, last_news
from pbm.referee.outbox import Outbox
from pbm.referee.referee import Referee
from pbm.reports.reporter import Report


@dataclass(frozen=True)
class MailOffice:
    office: Office
    settings: Settings
    outage: Outage | None
    """The last one."""
    _drawn: dict[str | None, tuple[tuple[int, int], Report]] = field(default_factory=dict)

    @property
    def referee(self) -> Referee:
        return self.office.referee

    @property
    def outbox(self) -> Outbox:
        return Outbox(self.referee.log.db)

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.referee.log.db)

    def report(self, side: str | None, letters: int) -> Report:
        """The one that has just been mailed is not drawn again for reports/."""
        wanted = letters, last_news(self.referee.log.db)
        if side not in self._drawn or self._drawn[side][0] != wanted:
            self._drawn[side] = wanted, self.office.report(side, letters)
        return self._drawn[side][1]

    def zone(self, side: str) -> ZoneInfo:
        return ZoneInfo(self.referee.log.register("zones").get(side, self.settings.timezone))

    def local(self, side: str, moment: datetime) -> str:
        zone = self.zone(side)
        there = moment.astimezone(zone)
        name = f" ({zone.key})" if zone.key != there.tzname() else ""
        return f"{there:%A} {there.day} {there:%B %Y, %H:%M %Z}{name}"

    def letter_owed(self, side: str) -> int | None:
        return next((d["letter"] for d in self.referee.status.due if d["side"] == side), None)

    def values(self, side: str) -> dict[str, object]:
        """What every message's template is given."""
        referee, owed = self.referee, self.letter_owed(side)
        clock = self.clocks.of(owed) if owed else None
        deadline = self.clocks.deadline(side, owed, referee.clock()) if owed else None
        return {
            "game": referee.status.game,
            "world": referee.game.world,
            "side": side,
            "key": referee.log.register("keys")[side],
            "status": referee.status,
            "address": self.settings.address,
            "terms": self.clocks.terms,
            "days_away_left": self.clocks.days_away_left(side),
            "owed": owed,
            "deadline": deadline and self.local(side, deadline),
            "overdue": bool(clock and clock.stage == "overdue"),
            "penalty": self.penalty(clock),
            "penalty_time": lambda late: self._penalty_time(late, side),
        }

    def penalty(self, clock: Clock | None) -> str:
        """What lateness will really cost: `wait`, `pass`, `forfeit`, or `no-pass`."""
        policy = self.clocks.terms.late
        is_late = clock and (clock.stage == "overdue" or clock.until <= self.referee.clock())
        if policy == "pass" and clock and is_late and why_not_passed(self.referee, clock):
            return "no-pass"
        return policy

    def _penalty_time(self, late: str, reader: str) -> str:
        """Nothing, if it has gone by."""
        clock = running(self.referee, late)
        is_ahead = clock and self.referee.clock() < clock.until
        return self.local(reader, clock.until) if clock and is_ahead else ""
