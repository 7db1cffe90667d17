"""The computer player. Its reinforcements come on as the random player's do."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pbm.engine.game import Chance
from pbm.engine.letter import allows
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.gulf.bot.appraisal import Appraisal, worth
from pbm.games.gulf.bot.player import Draft, Quartermaster, rating
from pbm.games.gulf.model import orders
from pbm.games.gulf.model.board import Board, Mark, names
from pbm.games.gulf.model.charts import ALERT, BLANK
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import impulses, morale, movement, stacking
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.combat import attacks
from pbm.games.gulf.rules.diplomacy import cards
from pbm.games.gulf.rules.diplomacy.nations import IRG, committed
from pbm.wargame.bot.draft import in_any_order, until_one_works
from pbm.wargame.bot.plan import Piece, Plan, Target, concentrate

_ATTACK = "ground attack"


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    match phase.name:
        case "diplomacy":
            return list(_diplomacy(board, side, chance))
        case "air":
            return list(_air_orders(board, side))
        case "strikes":
            return list(_strikes(board, side))
        case "operations" | "exploitation":
            draft = Draft(board, side, chance)
            _Reinforcements(draft).write()
            General(draft).write()
            return draft.orders
    return []


def standing_orders(board: Board, side: str) -> list[Standing]:
    """To be the only side that has not mobilized costs five points a turn."""
    usual = [orders.StandingRetreat(hex=board.home(side)), orders.StandingLose(which="weakest")]
    return [*usual, *([] if board.scenario.prelude else [orders.StandingMobilize()])]


def _diplomacy(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    if not (held := cards.playable(board, side)):
        return
    able = [n for n in held if n != BLANK and not cards.why_not(board, side, n)]
    values = {n: _value_of_card(board, side, n) + chance.random() for n in able}
    if values and values[best := max(values, key=values.__getitem__)] > 0:
        yield orders.PlayCard(card=best)
    else:
        spare = [n for n in held if n == BLANK or n < ALERT] or held
        yield orders.Discard(card=spare[-1])


def _value_of_card(board: Board, side: str, number: int) -> float:
    face = cards.card(board, side, number)
    if face.does == "invade" and side == NATO:
        # Uninvited, it would drive the Islamic Republic over to the Pact.
        return 20 if committed(board, IRG) == NATO or board.since(f"invade:{PACT}") else -1
    if number >= ALERT:
        return 20
    ours, value = (1 if side == NATO else -1), 3.0 * bool(face.does)
    # The Pact can do nothing without a crisis, for which NATO too must have a friend.
    wants_a_foe = side == PACT and NATO not in (committed(board, m) for m in board.charts.influence)
    for marker, pull in cards.pulls(board, face).items():
        boxes = ours * pull.given(committed(board, IRG))
        box = ours * board.track(f"influence:{marker}", board.charts.influence[marker]) + boxes
        weight = 3 if abs(box) > board.charts.track_ends[marker] else 1
        if side == NATO and boxes < 0 and marker in board.scenario.government.values():
            weight *= 3  # a country that joins the Pact brings its cities as points
        value += weight * (abs(boxes) if wants_a_foe and box < 0 else boxes)
    return value + 2


def _front(board: Board, side: str) -> str:
    """The theater in which the enemy has most."""
    hexes = [unit.place for unit in board.troops(foe(side))] or [board.home(foe(side))]
    return Counter(map(board.ground.theater.__getitem__, hexes)).most_common(1)[0][0]


def _air_orders(board: Board, side: str) -> Iterator[Order]:
    front = _front(board, side)
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        is_long_range = board.aircraft(unit).range in ("long", "intercontinental")
        bombing = max(rating(board, unit, "strike"), rating(board, unit, _ATTACK))
        if rating(board, unit, "superiority") > bombing and (is_long_range or unit.place == front):
            yield orders.Superiority(units=(unit.id,), theater=front)
        elif unit.place != front and not is_long_range:
            yield orders.Transfer(units=(unit.id,), theater=front)


def _strikes(board: Board, side: str) -> Iterator[Order]:
    """Bombers go for the strongest stacks at the front. The others are kept for the battles."""
    near = {there for hex_ in board.hexes_of(side) for there in board.map.neighbours[hex_]}
    hexes = sorted(board.hexes_of(foe(side)))
    hexes.sort(
        key=lambda h: (h not in near, -sum(worth(board, u) for u in board.enemies_at(h, side)))
    )
    available = theaters.in_box(board, side, theaters.AVAILABLE)
    bombers = (u for u in available if rating(board, u, "strike") > rating(board, u, _ATTACK))
    for unit in bombers:
        is_long_range = board.aircraft(unit).range in ("long", "intercontinental")
        for hex_ in [h for h in hexes if is_long_range or board.ground.theater[h] == unit.place][
            :1
        ]:
            hexes.remove(hex_)
            yield orders.Strike(hex=hex_, unit=unit.id)


class _Reinforcements(Quartermaster):
    def _ways_round(self, unit: Unit) -> Iterator[Order]:
        """Whoever is on the map is the general's."""
        return iter(())

    def _assaults(self, unit: Unit) -> Iterator[Order]:
        return iter(())


class General:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._board, self._side = draft, draft.board, draft.side
        has_air = bool(self._support(_front(draft.board, draft.side)))
        self._appraisal = Appraisal(draft.board, draft.side, air=has_air)

    def write(self) -> None:
        board, appraisal = self._board, self._appraisal
        able = [u for u in impulses.operating(board, self._side) if movement.is_where_it_began(u)]
        free = (unit for unit in able if not morale.of(board, unit))  # the referee takes those home
        paths = {unit.id: movement.March(board, unit).destinations() for unit in free}
        pieces = [
            appraisal.piece(u, [u.place, *paths.get(u.id, ())]) for u in board.troops(self._side)
        ]
        plan = Plan(pieces, appraisal.values)
        plan.attack(self._targets({piece: piece.reach for piece in pieces}))
        moves = (orders.Move(units=(p.id,), path=paths[p.id][h]) for p, h in plan.moves.items())
        in_any_order(self._draft.attempt, moves)
        arrived = {appraisal.piece(u): [u.place] for u in impulses.operating(board, self._side)}
        for target, attackers in concentrate(self._targets(arrived)).items():
            self._attack(target.hex, [board.unit(each.piece.id) for each in attackers])

    def _targets(self, reaches: Mapping[Piece, Sequence[str]]) -> Iterator[Target]:
        board, posts = self._board, dict[str, dict[Piece, list[str]]]()
        enemies = board.hexes_of(foe(self._side))
        for piece, reach in reaches.items():
            for post in reach:
                for hex_ in (h for h in board.map.neighbours[post] if h in enemies):
                    posted = replace(board.unit(piece.id), place=post)
                    if allows(attacks.check_may_attack, board, posted, hex_):
                        posts.setdefault(hex_, {}).setdefault(piece, []).append(post)
        return (self._appraisal.target(hex_, posts[hex_]) for hex_ in sorted(posts))

    def _support(self, theater: str) -> list[Unit]:
        """The best first."""
        board = self._board
        available = theaters.in_box(board, self._side, theaters.AVAILABLE, theater)
        idle = (u for u in available if Mark.TASKED not in u.marks and rating(board, u, _ATTACK))
        return sorted(idle, key=lambda unit: -rating(board, unit, _ATTACK))

    def _attack(self, hex_: str, attackers: list[Unit]) -> None:
        """Rivalry, and the limit for one hex, may keep the weakest out."""
        until_one_works(
            self._draft.attempt,
            (
                orders.Attack(
                    hex=hex_, units=names(some), clauses=(*air, *self._advance(hex_, some))
                )
                for some in (attackers[:n] for n in range(len(attackers), len(attackers) // 2, -1))
                for air in self._flights(hex_)
            ),
        )

    def _flights(self, hex_: str) -> Iterator[tuple[orders.Support | orders.Escort, ...]]:
        theater = self._board.ground.theater[hex_]
        for unit in self._support(theater)[:1]:
            for escort in theaters.patrols(self._board, self._side, theater)[:1]:
                yield orders.Support(unit=unit.id), orders.Escort(units=(escort.id,))
            yield (orders.Support(unit=unit.id),)
        yield ()

    def _advance(self, hex_: str, attackers: Sequence[Unit]) -> tuple[orders.Advance, ...]:
        leaders: list[Unit] = []
        for unit in attackers:
            fits = not stacking.breach(self._board, hex_, [*leaders, unit])
            leaders += [unit] * (fits and self._appraisal.is_better(hex_, unit.place, unit))
        return (orders.Advance(units=names(leaders)),) if leaders else ()
