"""Sequence of Play. By mail a player-turn is three letters, each judged whole and then played."""

from collections.abc import Mapping, Sequence

from pbm.engine import events, stacks
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import Order, Standing, of_type
from pbm.engine.steps import Action, DiceStep, Orders, Phase, Roll
from pbm.games.red_star.model import orders as kinds
from pbm.games.red_star.model.board import Board, Mark, first_place, foe
from pbm.games.red_star.model.events import InitiativeRolled, PlayerTurnBegun
from pbm.games.red_star.model.scenario import US, USSR
from pbm.games.red_star.rules import arrivals, entrenchment, helicopters, nuclear, spotting, zones
from pbm.games.red_star.rules.combat import fire, results
from pbm.games.red_star.rules.combat.assault import CloseAssaults, Repulse
from pbm.games.red_star.rules.combat.attacks import AttackList, FireSegment, Volleys
from pbm.games.red_star.rules.combat.fire import Gunnery, unready
from pbm.games.red_star.rules.combat.results import DisruptionRecord, Shot
from pbm.games.red_star.rules.helicopters import Flak, FlakAtHovering, Flights
from pbm.games.red_star.rules.move_list import MoveList
from pbm.games.red_star.rules.movement import March
from pbm.games.red_star.rules.setup import Setup
from pbm.games.red_star.rules.victory import Verdict
from pbm.games.red_star.views import forms


class _FirePhase(Phase[Board]):
    rule = "Sequence"
    private = True

    def has_business(self, board: Board, side: str) -> bool:
        """Under hidden movement a skipped letter would show what the face-down counters are not."""
        if not board.troops(foe(side)):
            return False
        if fire.strikes_left(board, side) or (board.is_hidden and board.on_map(side)):
            return True
        return any(Gunnery(board, side).chances())

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        if isinstance(order, kinds.Fire | kinds.Bombard) and order.clauses:
            return fire.tripling(board, side, order.units, hex_)
        if isinstance(order, kinds.Fire) and order.targets:
            return [piece.id for piece in board.at(hex_, foe(side))]
        here = [piece for piece in board.on_map(side) if piece.place == hex_]
        if isinstance(order, kinds.Fire | kinds.Bombard):
            is_he = isinstance(order, kinds.Bombard)
            return [p.code for p in here if not unready(p) and p.counter.is_he == is_he]
        if isinstance(order, kinds.Resupply):
            return [piece.code for piece in helicopters.empties(board, side) if piece.place == hex_]
        if isinstance(order, kinds.Observe):
            return [piece.code for piece in here if piece.counter.kind == "observer"]
        return [piece.code for piece in here if piece.counter.is_helicopter]


class Offensive(_FirePhase):
    """Phase A. Its orders are played segment by segment, however the letter arranges them."""

    name = "offensive"
    accepts = (
        *(kinds.Support, kinds.Resupply, kinds.Drop, kinds.Fly, kinds.Observe),
        *(kinds.Fire, kinds.Bombard, kinds.Relocate),
    )

    def has_business(self, board: Board, side: str) -> bool:
        aloft = side == US and (board.helicopters() or helicopters.on_call(board))
        by_air = helicopters.droppable(board, side) or helicopters.empties(board, side)
        has_more = aloft or by_air or helicopters.can_call_support(board, side)
        return bool(has_more) or super().has_business(board, side)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        for order in of_type(kinds.Support, orders):
            with board.judging(order):
                helicopters.call_support(board, side)
        helicopters.resupply(board, side, of_type(kinds.Resupply, orders))
        with board.dry_run() as trial:
            initial = helicopters.plan_initial(trial, side, orders)
            attacks = AttackList(trial, side, orders)
            final = helicopters.plan_final(trial, side, orders, attacks.firers)
        board.flight_agenda(side, final=False).write(initial)
        attacks.file(board)
        board.flight_agenda(side, final=True).write(final)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.offensive(board, side)


class Movement(Phase[Board]):
    """Phase B, with the close assaults of phase C."""

    name = "movement"
    rule = "Movement"
    private = True
    accepts = (
        *(kinds.Move, kinds.Assault, kinds.Exit, kinds.Split, kinds.Combine),
        *(kinds.Entrench, kinds.Unentrench, kinds.Lose),
    )

    def has_business(self, board: Board, side: str) -> bool:
        return bool(board.troops(side) or arrivals.waiting(board, side, "entry", "column"))

    def stack(self, board: Board, side: str, order: Order, hex_: str) -> Sequence[str]:
        stack = board.at(hex_, side)
        if isinstance(order, kinds.Assault) and order.clauses:
            return fire.tripling(board, side, order.units, hex_)
        if isinstance(order, kinds.Move | kinds.Assault | kinds.Exit):
            stack = [p for p in stack if p.is_free_to_move]
            stack.sort(key=lambda piece: not piece.counter.is_infantry)  # Combat S
        elif isinstance(order, kinds.Split):
            stack = [piece for piece in stack if piece.counter.points > 1]
        elif isinstance(order, kinds.Entrench):
            stack = [piece for piece in stack if piece.code in entrenchment.diggers(board, side)]
        elif isinstance(order, kinds.Unentrench):
            stack = [piece for piece in stack if Mark.ENTRENCHED in piece.marks]
        return [piece.code for piece in stack]

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        with board.dry_run() as trial:
            moves = MoveList(trial, side)
            moves.judge(orders)
        board.leg_agenda(side).write(moves.legs)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.movement(board, side)


class Defensive(_FirePhase):
    """Phase E, for the side that is not phasing."""

    name = "defensive"
    accepts = (kinds.Fire, kinds.Bombard)

    def carry_out(self, board: Board, side: str, orders: Orders) -> None:
        with board.dry_run() as trial:
            attacks = AttackList(trial, side, orders)
        attacks.file(board)

    def form(self, board: Board, side: str) -> Mapping[str, object]:
        return forms.defensive(board, side)


def check_standing(board: Board, side: str, order: Standing) -> None:
    for name in getattr(order, "units", ()):
        if not stacks.hex_of(name) and board.unit(name).side != side:
            raise IllegalOrderError("", f"{name} is the enemy's", "name your own units")
    if isinstance(order, kinds.StandingFlak) and side != USSR:
        raise IllegalOrderError(order.rule, "only Soviet units have air defense", "leave it out")
    if isinstance(order, kinds.StandingFire) and order.odds[0] > order.odds[1]:
        message = f"{order.least} is more than {order.most}"
        raise IllegalOrderError("", message, "write the lower odds first")
    if isinstance(order, kinds.StandingFire):
        zones.advise_on(board, side, order)


def start(board: Board, sides: tuple[str, ...]) -> None:
    scenario, recruits = board.scenario, board.recruits.values()
    units = (events.create(r.code, r.force.side, r.counter.name, first_place(r)) for r in recruits)
    board.change(*units, rule="Deployment")
    board.then(*[Setup(sides=(side,)) for side in scenario.deploy] or [Setup(sides=sides)])
    board.then(Opening(first=scenario.first) if scenario.first else Initiative())


class Initiative(DiceStep[Board]):
    """Scenario One: the US rolls, then the USSR. The higher moves first; a tie is rolled again."""

    name = "initiative"
    to_beat: int = 0

    def purpose(self) -> str:
        return f"initiative of {USSR if self.to_beat else US}"

    def resolve(self, board: Board, roll: Roll) -> bool:
        side = USSR if self.to_beat else US
        board.emit(InitiativeRolled(side=side, roll=roll.number), "Scenario One")
        if self.to_beat in (0, roll.die):
            board.then(Initiative(to_beat=0 if self.to_beat else roll.die))
        else:
            board.then(Opening(first=USSR if roll.die > self.to_beat else US))
        return True


class Opening(Action[Board]):
    name = "opening"
    first: str

    def run(self, board: Board) -> None:
        armed = [s for s in (self.first, foe(self.first)) if nuclear.is_armed(board.options, s)]
        for side in armed:
            board.then(nuclear.NuclearExchange(sides=(side,), is_reply=side != armed[0]))
        board.then(GameTurn(first=self.first))


class GameTurn(Action[Board]):
    name = "game-turn"
    first: str

    def run(self, board: Board) -> None:
        board.change(events.track("turn", board.turn + 1), rule="Sequence")
        if board.track("support") == board.turn - spotting.SUPPORT_TURNS:
            spotting.lose_contact(board, US)  # what only air superiority kept spotted
        board.then(PlayerTurn(side=self.first), PlayerTurn(side=foe(self.first)), EndOfTurn())
        board.then(self if board.turn < board.scenario.turns else Verdict())


class EndOfTurn(Action[Board]):
    name = "end-of-turn"

    def run(self, board: Board) -> None:
        helicopters.end_support(board)


class PlayerTurn(Action[Board]):
    name = "player-turn"
    side: str

    def run(self, board: Board) -> None:
        side, other = self.side, foe(self.side)
        board.emit(PlayerTurnBegun(side=side, turn=board.turn), "Sequence")
        pieces = [*board.on_map(US), *board.on_map(USSR)]
        board.unmark(pieces, Mark.FIRED, Mark.SHAKEN, Mark.GUEST, Mark.BURST)
        if side == US:
            board.unmark(board.helicopters(), Mark.FLOWN, Mark.FLEW)
            spotting.end_observation(board)
        spotting.look(board)
        board.then(Offensive(sides=(side,)), Flights(side=side) if side == US else FlakAtHovering())
        board.then(*_fire(side), Flights(side=side, final=True))
        board.then(StartOfMovement(side=side), Movement(sides=(side,)), March(side=side))
        board.then(EndOfMovement(side=side), CloseAssaults(side=side), DisruptionRecord(side=side))
        board.then(Defensive(sides=(other,)), *_fire(other))


def _fire(side: str) -> list[FireSegment]:
    return [FireSegment(side=side, segment="fire"), FireSegment(side=side, segment="bombard")]


class StartOfMovement(Action[Board]):
    """Last turn's marks are kept until now, because resupply asks who moved."""

    name = "start-of-movement"
    side: str

    def run(self, board: Board) -> None:
        board.unmark(board.troops(self.side), Mark.SPENT, Mark.HALTED)


class EndOfMovement(Action[Board]):
    name = "end-of-movement"
    side: str

    def run(self, board: Board) -> None:
        board.unmark(board.troops(foe(self.side)), Mark.BRUSHED)
        spotting.lose_contact(board, self.side)
        spotting.look(board)


# Every kind of step that can wait on a game's stack, by chapter. Cribs follow this order.
STEPS = (
    *(Setup, nuclear.NuclearExchange),
    *(Offensive, Movement, Defensive),
    *(Initiative, Opening, GameTurn, PlayerTurn),
    *(StartOfMovement, EndOfMovement, EndOfTurn, Verdict),
    *(nuclear.Detonation, nuclear.Blast),
    *(Flights, Flak, FlakAtHovering),
    *(FireSegment, Volleys, Shot, DisruptionRecord),
    *(March, zones.OpportunityFire, entrenchment.DigIn, spotting.Look),
    *(CloseAssaults, Repulse),
    *(results.FallBack, results.RetreatChoice),
)
