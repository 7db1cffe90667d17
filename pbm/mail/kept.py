"""Answers a player whose message has to wait, even if his game's log cannot be opened."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta

from pbm.mail import copies
from pbm.mail.compose import new_message
from pbm.mail.incoming import read_message
from pbm.mail.settings import Settings
from pbm.mail.state import State
from pbm.mail.transport import Carrier, RefusedError
from pbm.reports.templates import Templates

_PATIENCE = timedelta(hours=1)
"""Most that holds a message up is gone by the next run."""


def acknowledge(
    state: State, settings: Settings, carrier: Carrier, players: Collection[str], now: datetime
) -> None:
    """Once for each message that is still pending. Raises TryLaterError."""
    registered = {address.casefold(): address for address in players}
    fresh = [
        (n, time)
        for n, time, raw in state.pending()
        if not (copies.tag_in(raw) or state.may_be_answered(time))
    ]
    for number, time in fresh:
        if now - time < _PATIENCE:
            return
        incoming = read_message(state.raw(number))
        address = None if incoming.automatic else registered.get(incoming.sender)
        if (
            address
            and state.answers(now.date(), incoming.sender, proven=False) < settings.daily_cap
        ):
            name = f"kept.{number}.{time.timestamp():.0f}"
            message = new_message(settings.address, address, "Your message is kept", name, now)
            message["X-PBM-Kind"] = "kept"
            values = {"arrived": f"{time:%Y-%m-%d %H:%M %Z}"}
            message.set_content(Templates().render("mail/kept.txt.j2", values))
            with suppress(RefusedError):
                carrier.send(message, address)
            state.count_answer(now.date(), incoming.sender, proven=False)
        state.note_acknowledged(time)
