"""A message that the referee has saved as a file, for `pbm check` and `pbm adjudicate`."""

from datetime import datetime
from typing import TYPE_CHECKING

from pbm.engine.letter import Remark
from pbm.mail.saved import is_message
from pbm.referee.postmarks import Arrival
from pbm.referee.referee import Referee
from pbm.referee.verdict import Verdict

if TYPE_CHECKING:
    from pbm.mail.incoming import Incoming
    from pbm.mail.requests import Request


def judge_file(
    referee: Referee, data: bytes, name: str, postmark: datetime | None, *, commit: bool = True
) -> Verdict:
    """A plain letter, or the one in a message. Its postmark is its topmost `Received` line."""
    judge = referee.take_letter if commit else referee.check
    if not is_message(data, name):
        return judge(data, name, postmark)
    from pbm.mail.incoming import read_message  # a plain letter does without these
    from pbm.mail.requests import read_request

    incoming = read_message(data)
    request = read_request(incoming.letter or "")
    if fault := _fault(referee, incoming, request):
        return Verdict("returned", [Remark("fault", 0, fault)], text=incoming.letter or "")
    now = referee.clock()
    arrival = Arrival(min(incoming.received or now, now), data, {"from": incoming.sender})
    judge = referee.check if "check" in request.asks else judge
    return judge(request.text.encode(errors="replace"), name, postmark, arrival=arrival)


def _fault(referee: Referee, incoming: "Incoming", request: "Request") -> str | None:
    from pbm.mail.desk import has_key

    if incoming.automatic:
        return f"this is automatic mail: {incoming.automatic}"
    if not incoming.letter:
        where = ", except in a quotation" if incoming.quoted else ""
        return incoming.fault or f"the message holds no letter{where}"
    if request.asks - {"check"} or request.notes or request.away or request.zone or request.faults:
        return "it holds a request that only `pbm mail` can meet; ask for the orders alone"
    if (address := referee.log.register("players").get(request.side)) is None:
        return None
    if incoming.sender != address.casefold():
        return f"it is from {incoming.sender or 'nobody'}, who does not play {request.side}"
    if not has_key(referee.log.register("keys"), request.side, request.key):
        return f"it lacks {request.side}'s key; copy the `key` line from the form"
    return None
