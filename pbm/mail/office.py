"""What the parts of a mail run share about one open game."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from pbm.mail import links
from pbm.mail.settings import Settings
from pbm.referee.clocks import Clock, Clocks, Outage, in_words, running, why_not_passed
from pbm.referee.draw_offers import offered_by
from pbm.referee.office import Office
from pbm.referee.outbox import Outbox
from pbm.referee.referee import Referee


@dataclass(frozen=True)
class MailOffice:
    office: Office
    settings: Settings
    outage: Outage | None
    """The last one."""

    @property
    def referee(self) -> Referee:
        return self.office.referee

    @property
    def outbox(self) -> Outbox:
        return Outbox(self.referee.log.db)

    @property
    def clocks(self) -> Clocks:
        return Clocks(self.referee.log.db)

    def zone(self, side: str) -> ZoneInfo:
        return ZoneInfo(self.referee.log.register("zones").get(side, self.settings.timezone))

    def local(self, side: str, moment: datetime) -> str:
        return in_words(moment, self.zone(side))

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
            "private_link": self._link(side),
            "terms": self.clocks.terms,
            "days_away_left": self.clocks.days_away_left(side),
            "owed": owed,
            "deadline": deadline and self.local(side, deadline),
            "due_day": deadline and _briefly(deadline.astimezone(self.zone(side))),
            "offers": offered_by(referee.log),
            "overdue": bool(clock and clock.stage == "overdue"),
            "penalty": self.penalty(clock),
            "penalty_time": lambda late: self._penalty_time(late, side),
        }

    def _link(self, side: str) -> str:
        web, folder = self.settings.web, self.office.folder.path.resolve().name
        return links.link_for(web.url, folder, self.referee.log, side) if web else ""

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


def _briefly(moment: datetime) -> str:
    return f"{moment:%a} {moment.day} {moment:%b}"
