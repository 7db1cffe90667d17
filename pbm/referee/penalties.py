"""What the agreed terms do to a side whose letter has not come."""

from pbm.engine.due import QUESTION
from pbm.errors import PbmError
from pbm.referee.clocks import Clock, Clocks, running
from pbm.referee.referee import Referee


def _others_late(referee: Referee, side: str) -> list[str]:
    clocks = (running(referee, due["side"]) for due in referee.status.due if due["side"] != side)
    return [clock.side for clock in clocks if clock and clock.stage == "overdue"]


def _has_player_in_time(referee: Referee, late: list[str]) -> bool:
    """Of three sides, one may have written. A player of two sides is late if either is."""
    players = referee.log.register("players")
    absent = {players.get(s, s).casefold() for s in (*late, *Clocks(referee.log.db).given_up())}
    return any(players.get(s, s).casefold() not in absent for s in referee.game.world.sides)


def impose(referee: Referee, clock: Clock) -> None:
    """Raises PbmError where the rules do not allow the side to pass, or no side deserves a win."""
    policy, status = Clocks(referee.log.db).terms.late, referee.status
    others = _others_late(referee, clock.side)
    if policy == "forfeit" and others and not _has_player_in_time(referee, [clock.side, *others]):
        raise PbmError(
            f"letter {clock.letter} from {clock.side} is overdue, but {others[0]} is late too; "
            "the game waits for one of them, or for `pbm referee`"
        )
    kind = next(due["kind"] for due in status.due if due["letter"] == clock.letter)
    orders = "answer 1" if kind == QUESTION else "pass"  # the doctrine's answer is listed first
    letter = f"game {status.game}\nside {clock.side}\nletter {clock.letter}\n{orders}\nend\n"
    if policy == "pass" and (faults := referee.check(letter.encode(), "the pass").faults):
        raise PbmError(
            f"letter {clock.letter} from {clock.side} is overdue, and the rules do not allow it to "
            f"be passed: {faults[0].reason}; the game waits for him, or for `pbm referee`"
        )
    details = {"side": clock.side, "letter": clock.letter, "policy": policy}
    with referee.log.db.atomic():
        referee.record("missed", "the letter has not come in time", details)
        if policy == "pass":
            referee.take_letter(letter.encode(), "the pass")
