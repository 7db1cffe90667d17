"""Combat Results: the roll, disruption, crippling, and retreat, which follows no path."""

from collections.abc import Iterator, Mapping, Sequence

from pbm.engine.events import Json, plain
from pbm.engine.figures import some_of
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Standing, of_type
from pbm.engine.steps import Action, Choice, DiceStep, Orders, Roll
from pbm.games.red_star.model import events
from pbm.games.red_star.model.board import Board, Mark, Piece, foe, ids
from pbm.games.red_star.model.charts import CRIPPLED, NO_EFFECT, TOO_WEAK
from pbm.games.red_star.model.orders import Retreat, StandingRetreat
from pbm.games.red_star.rules import spotting, stacking
from pbm.games.red_star.rules.combat import fire
from pbm.wargame.odds import Term, total
from pbm.wargame.retreat import best_ways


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
    sum_ = None if unseen else total(attack)
    made = events.AttackMade(side=side, how=how, hex=hex_, attackers=seen, attack=sum_, odds=odds)
    board.emit(made, "Combat")
    if unseen:
        terms = [term.facts() for term in unseen]
        in_full = events.UnseenFire(audience=side, attackers=terms, attack=total(attack))
        board.emit(in_full, "Combat")
    for column, defense in zip(odds, defenses, strict=True):
        terms = plain([term.facts() for term in defense])
        shot = Shot(hex=hex_, odds=column, defenders=terms, defense=str(total(defense)))
        if column == TOO_WEAK:
            board.emit(events.TooWeak(**shot.model_dump(exclude={"guests"})), "Combat")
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
        board.emit(events.ShotRolled(roll=roll.number, **facts), "Results")
        board.mark(map(board.piece, self.guests), Mark.GUEST, "attacked")
        for name in (*(term[0] for term in self.defenders), *self.guests):
            suffer(board, board.piece(name), cell.value)
        spotting.then_look(board)
        return True

    def rehearse(self, board: Board) -> None:
        """A move that is written ahead may count on the defenders being gone."""
        board.mark((board.piece(term[0]) for term in self.defenders), Mark.DOUBTFUL)


def suffer(board: Board, piece: Piece, result: str) -> None:
    if result == NO_EFFECT:
        return
    board.unmark([piece], Mark.LEAVING)  # Zones B: only a miss lets it move on
    if piece.is_crippled or (piece.disrupted and result == CRIPPLED):
        board.eliminate([piece], "Results", "combat")
    elif piece.disrupted or result == CRIPPLED:
        board.emit(events.Crippled(unit=piece.id, twice=result != CRIPPLED), "Results")
        board.set_marks([piece], {Mark.CRIPPLED: True, Mark.DISRUPTED: None, Mark.SHAKEN: None})
    else:
        hexes = int(result[1:])
        board.emit(events.Disrupted(unit=piece.id, turns=max(hexes, 1)), "Results")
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
            board.emit(events.Rallied(units=ids(rallied)), "Results")


def retreat_hexes(board: Board, piece: Piece, hexes: int) -> list[str]:
    """The open hexes so far away that are farthest from the nearest enemy.

    The best cover comes first, and then the emptiest, since HE fire strikes each unit in a hex.
    """
    ground, enemies = board.ground, {enemy.place for enemy in board.troops(foe(piece.side))}
    ring = (hex_ for hex_, away in ground.around([piece.place], hexes).items() if away == hexes)

    def danger(hex_: str) -> int:
        return -min((board.map.distance(hex_, enemy) for enemy in enemies), default=0)

    def is_open(hex_: str) -> bool:
        is_land = hex_ not in ground.lakes and ground.is_in_bounds(piece.place, hex_)
        has_room = stacking.room(board, hex_, piece.side) >= piece.counter.points
        return is_land and hex_ not in enemies and has_room

    def liking(hex_: str) -> tuple[int, int, str]:
        return -fire.cover(board, piece, hex_), -stacking.room(board, hex_, piece.side), hex_

    return sorted(best_ways(ring, danger, is_open), key=liking)


class FallBack(Action[Board]):
    name = "fall-back"
    unit: str
    hexes: int

    def run(self, board: Board) -> None:
        piece = board.piece(self.unit)
        if retreat_hexes(board, piece, self.hexes):
            board.then(RetreatChoice(owner=piece.side, unit=self.unit, hexes=self.hexes))
        else:
            board.eliminate([piece], "Results", "no-retreat")


class RetreatChoice(Choice[Board]):
    name = "retreat"
    rule = "Results"
    accepts = (Retreat,)
    private = True
    unit: str
    hexes: int

    def _hexes(self, board: Board) -> list[str]:
        return retreat_hexes(board, board.piece(self.unit), self.hexes)

    def _toward(self, board: Board, goal: str) -> Orders:
        hexes = self._hexes(board)
        return [Retreat(hex=min(hexes, key=lambda h: board.map.distance(h, goal) if goal else 0))]

    def contingency(self, board: Board) -> Orders | None:
        leg = board.leg_agenda(self.owner).peek()
        is_its_move = leg is not None and leg.stage == "announced"
        return self._toward(board, leg.retreat) if leg and is_its_move and leg.retreat else None

    def answers(self, board: Board) -> Iterator[Orders]:
        return ([Retreat(hex=hex_)] for hex_ in self._hexes(board))

    def may_be_forced(self, board: Board) -> bool:
        """Whether a question comes must not show that face-down counters fill a hex."""
        start = board.piece(self.unit).place
        backs = (piece for piece in board.troops(self.owner) if piece.is_face_down)
        return all(board.map.distance(start, piece.place) != self.hexes for piece in backs)

    def standing(self, board: Board, orders: Mapping[str, Standing]) -> Orders | None:
        filed = sorted(of_type(StandingRetreat, orders.values()), key=lambda o: not o.units)
        fitting = (o for o in filed if board.covers(o.units, board.piece(self.unit)))
        return next((self._toward(board, order.hex) for order in fitting), None)

    def carry_out(self, board: Board, answer: Orders) -> None:
        hexes, named = self._hexes(board), [order.hex for order in of_type(Retreat, answer)]
        if len(named) != 1 or named[0] not in hexes:
            message = f"{self.unit} must go {self.hexes} away, as far from the enemy as it can"
            raise IllegalOrderError(self.rule, message, f"write `retreat to` {some_of(hexes)}")
        piece = board.shift(board.piece(self.unit), named, self.rule, "retreat")
        board.mark([piece], Mark.GUEST)

    def question(self, board: Board) -> Mapping[str, object]:
        piece = board.piece(self.unit)
        return {"unit": self.unit, "code": piece.code, "hexes": self.hexes, "hex": piece.place}
