"""Offers of a draw. One stands until dice are taken, or another side plays on instead."""

from pbm.log.entries import Act
from pbm.log.store import Log
from pbm.referee.clocks import Clocks
from pbm.referee.referee import Referee

_SINCE_THE_POSITION_WAS_UPSET = """
    SELECT entry, json_extract(details, '$.side') FROM acts WHERE kind = 'offer' AND entry > max(
        (SELECT coalesce(max(entry), 0) FROM pages),
        (SELECT coalesce(max(entry), 0) FROM acts WHERE kind IN
            ('ruling', 'rewind', 'void', 'resignation', 'player'))
    ) ORDER BY entry
"""


def offered_by(log: Log) -> list[str]:
    """The sides whose offers still stand."""
    offers = log.db.execute(_SINCE_THE_POSITION_WAS_UPSET).fetchall()
    if not offers:
        return []
    letters = log.db.execute("SELECT entry, side FROM letters WHERE entry > ?", offers[0][:1])
    happenings = [(entry, side, True) for entry, side in offers]
    happenings += [(entry, side, False) for entry, side in letters]
    sides: list[str] = []
    for _, side, is_offer in sorted(happenings):
        if side not in sides:
            sides = [*sides, side] if is_offer else []
    return sides


def offer_or_accept(referee: Referee, side: str, raw: bytes) -> None:
    """`raw` is the message that asks for it."""
    log, now = referee.log, referee.clock()
    willing = sorted({*offered_by(log), side})
    if set(referee.game.world.sides) <= {*willing, *Clocks(log.db).given_up()}:
        act = Act("draw", "each side has written so", now, False, willing, {})
        referee.take_act(act, now, raw=raw)
    elif side not in offered_by(log):
        referee.record("offer", "he has written so", {"side": side}, raw=raw)
