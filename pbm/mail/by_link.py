"""Takes a letter that came through a side's link, as if he had mailed it."""

from email.message import EmailMessage
from hashlib import sha256

from pbm.engine.letter import Remark
from pbm.mail import inbox, state
from pbm.mail.desk import Desk
from pbm.mail.office import MailOffice
from pbm.mail.settings import Settings
from pbm.mail.trouble import Troubles
from pbm.referee import unattended
from pbm.referee.seat import Seat
from pbm.referee.verdict import Verdict

_REFUSED = "the office could not take this letter, and will tell you why by mail"


def take(seat: Seat, settings: Settings, text: str) -> Verdict:
    """A letter with faults is only shown to its writer.

    Its receipts wait in the outbox. So a beacon's round is as far off as for one sent by hand.
    """
    referee = seat.office.referee
    if (verdict := seat.check(text, takes_requests=True)).outcome != "good":
        return verdict
    message = EmailMessage()
    message["From"], message["To"] = referee.log.register("players")[seat.side], settings.address
    message["Subject"] = "Sent through the private link"
    message["Message-ID"] = f"<{sha256(text.encode(errors='replace')).hexdigest()}@link.invalid>"
    message.set_content(text.encode(errors="replace").decode(), cte="base64")
    mail = MailOffice(seat.office, settings, outage=None)
    desk = Desk(mail, seat.side, inbox.opened(bytes(message), referee.clock()), by_link=True)
    with referee.log.db.atomic():
        desk.deal(answered_today=0)
    if desk.reply.for_referee:
        with state.opened(settings.home) as kept:
            troubles = Troubles(kept, lambda _: None, referee.clock)
            for news in desk.reply.for_referee:
                troubles.inform(f"{referee.status.game}: {news}")
    list(unattended.play_on(referee))
    faults = [Remark("fault", 0, fault) for fault in desk.reply.faults or [_REFUSED]]
    return desk.reply.verdict or Verdict("returned", faults)
