"""Combat Results: the roll, disruption and crippling."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.steps import Action, DiceStep, Roll
from pbm.games.red_star import hidden, tray
from pbm.games.red_star.board import Board, Mark, Piece, ids
from pbm.games.red_star.charts import CRIPPLED, NO_EFFECT, TOO_WEAK
from pbm.games.red_star.events import (
    AttackMade,
    Crippled,
    Disrupted,
    Rallied,
    ShotRolled,
    TooWeak,
    UnseenFire,
)
from pbm.games.red_star.retreats import FallBack
from pbm.wargame.odds import Term, total


def declare(
    board: Board,
    side: str,
    how: str,
    attack: Sequence[Term],
    defenses: Sequence[Sequence[Term]],
    guests: Sequence[Piece] = (),
) -> None:
    """State one attack, and call for a roll against each group of defenders."""
    hex_ = board.piece(defenses[0][0].unit).place
    unseen = [t for t in attack if (firer := board.find(t.unit)) and firer.is_face_down]
    odds = [board.charts.column(total(attack), total(defense)).label for defense in defenses]
    seen = [term.facts() for term in attack if term not in unseen]
    known = None if unseen else total(attack)
    made = AttackMade(side=side, how=how, hex=hex_, attackers=seen, attack=known, odds=odds)
    board.tell(made, "Combat")
    if unseen:
        terms = [term.facts() for term in unseen]
        board.tell(UnseenFire(audience=side, attackers=terms, attack=total(attack)), "Combat")
    for column, defense in zip(odds, defenses, strict=True):
        terms = events.plain([term.facts() for term in defense])
        shot = Shot(hex=hex_, odds=column, defenders=terms, defense=str(total(defense)))
        if column == TOO_WEAK:
            board.tell(TooWeak(**shot.model_dump(exclude={"guests"})), "Combat")
        else:
            board.then(shot.model_copy(update={"guests": tuple(ids(guests))}))
            guests = ()


class Shot(DiceStep[Board]):
    name = "shot"
    hex: str
    odds: str
    defenders: list[Json]
    """The terms of their defense."""
    defense: str
    guests: tuple[str, ...] = ()
    """Units that have retreated into the hex in this segment. They share the result."""

    def purpose(self) -> str:
        return f"attack on {' '.join(term[0] for term in self.defenders)} in {self.hex}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        cell = board.charts.columns[self.odds].cells[roll.die - 1]
        facts = self.model_dump() | {"result": cell.value, "source": cell.source}
        board.tell(ShotRolled(roll=roll.number, **facts), "Results")
        board.mark(map(board.piece, self.guests), Mark.GUEST, "attacked")
        for name in (*(term[0] for term in self.defenders), *self.guests):
            suffer(board, board.piece(name), cell.value)
        hidden.then_look(board)
        return True

    def rehearse(self, board: Board) -> None:
        """A move that is written ahead may count on the defenders being gone."""
        board.mark((board.piece(term[0]) for term in self.defenders), Mark.DOUBTFUL)


def suffer(board: Board, piece: Piece, result: str) -> None:
    if result == NO_EFFECT:
        return
    board.unmark([piece], Mark.LEAVING)  # Zones B: only a miss lets it move on
    if piece.is_crippled or (piece.disrupted and result == CRIPPLED):
        tray.eliminate(board, [piece], "Results", "combat")
    elif piece.disrupted or result == CRIPPLED:
        board.tell(Crippled(unit=piece.id, twice=result != CRIPPLED), "Results")
        board.set_marks([piece], {Mark.CRIPPLED: True, Mark.DISRUPTED: None, Mark.SHAKEN: None})
    else:
        hexes = int(result[1:])
        board.tell(Disrupted(unit=piece.id, turns=max(hexes, 1)), "Results")
        board.set_marks([piece], {Mark.DISRUPTED: max(hexes, 1), Mark.SHAKEN: True})
        if hexes:
            board.then(FallBack(unit=piece.id, hexes=hexes))


def drives_out(piece: Piece, result: str) -> bool:
    """Whether a result eliminates a unit, or makes it retreat."""
    if result == NO_EFFECT or piece.is_crippled:
        return result != NO_EFFECT
    return result == CRIPPLED if piece.disrupted else result not in (CRIPPLED, "D0")


class DisruptionRecord(Action[Board]):
    """Phase D. A unit that was disrupted in this player-turn is passed over."""

    name = "disruption-record"
    side: str

    def run(self, board: Board) -> None:
        due = [p for p in board.troops(self.side) if p.disrupted and Mark.SHAKEN not in p.marks]
        for piece in due:
            board.mark([piece], Mark.DISRUPTED, piece.disrupted - 1 or None)
        if rallied := [piece for piece in due if piece.disrupted == 1]:
            board.tell(Rallied(units=ids(rallied)), "Results")
