"""The random player. It proposes orders; the engine drops any that the rules would return."""

from collections.abc import Iterator, Sequence

from pbm.engine.game import Chance
from pbm.engine.orders import Order, Standing
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.gulf.model import orders
from pbm.games.gulf.model.board import WAITING, Board, Mark, disruptions_of, names
from pbm.games.gulf.model.charts import ALERT, BLANK
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import (
    advantage,
    air_transport,
    borders,
    impulses,
    letters,
    movement,
    new_units,
    nuclear,
    stacking,
)
from pbm.games.gulf.rules.air import theaters
from pbm.games.gulf.rules.combat import results
from pbm.games.gulf.rules.combat.attacks import Attacking
from pbm.games.gulf.rules.diplomacy import cards, nations, neutrals
from pbm.wargame.bot.draft import Draft as AnyDraft
from pbm.wargame.bot.draft import until_one_works


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    match phase.name:
        case "diplomacy":
            return list(_diplomacy(board, side, chance))
        case "air":
            return list(_air_orders(board, side, chance))
        case "deep":
            return list(_deep_strikes(board, side, chance))
        case "strikes":
            return list(_strikes(board, side, chance))
        case "operations" | "exploitation":
            draft = Draft(board, side, chance)
            Quartermaster(draft).write()
            General(draft).write()
            return draft.orders
    return []


def standing_orders(board: Board, side: str, chance: Chance) -> list[Standing]:
    """A full set, so that the simulations show what a turn costs in letters with one on file."""
    ours = (unit for unit in board.position.units.values() if not board.is_air(unit))
    favourites = names(unit for unit in ours if board.nation(unit).side == side)[:4]
    filed: list[Standing] = [
        orders.StandingRetreat(hex=board.home(side), when=chance.choice(("", "", "always"))),
        orders.StandingLose(which=chance.choice(("weakest", "weakest", "strongest"))),
        orders.StandingCut(hex=board.home(foe(side))),
        orders.StandingResupply(units=favourites),
        orders.StandingSupport(),
        orders.StandingIntercept(threats=chance.choice(((), ("deep", "transport", "battles")))),
        orders.StandingTarget(which=chance.choice(("strongest", "weakest"))),
    ]
    if not board.scenario.prelude:
        filed.append(orders.StandingMobilize())
    if nuclear.OPTION in board.options:
        filed.append(orders.StandingNaps(count=2, when=chance.choice(("", "reply"))))
        filed.append(orders.StandingNaps(count=0, hex=board.home(side)))
        filed.append(orders.StandingRegroup(units=favourites))
    if advantage.OPTION in board.options:
        filed.append(orders.StandingReroll(whose="my", kind="combat", faces=("1", "2")))
    return filed


_TURNS_OF_PATIENCE = 4


def _diplomacy(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    if held := cards.playable(board, side):
        yield _card(board, side, held, chance)
    if not board.war_turn and chance.random() < 0.1:
        yield orders.Operate()
    if board.war_turn and nuclear.OPTION in board.options and chance.random() < 0.15:
        yield orders.Restrain()
    if side == PACT and (able := neutrals.invadable(board)) and chance.random() < 0.3:
        yield orders.Invade(nation=chance.choice(able))
    for code, nation in board.scenario.nations.items() if side == NATO else ():
        chit = nations.chit_known_to(board, side, code)
        if chit and chit.does == "hosts-us" and nation.country not in board.track("hosts", ()):
            yield orders.Reveal(nation=code)


def _card(board: Board, side: str, held: list[int], chance: Chance) -> Order:
    able = [n for n in held if n != BLANK and not cards.why_not(board, side, n)]
    words, acts = [n for n in able if n < ALERT], [n for n in able if n >= ALERT]
    if acts and (not words or chance.random() < board.turn / (2 * _TURNS_OF_PATIENCE)):
        return orders.PlayCard(card=acts[0])
    if words:
        return orders.PlayCard(card=chance.choice(words))
    return orders.Discard(card=BLANK if BLANK in held else held[0])


_Clauses = tuple[orders.Escort | orders.Nukes, ...]


def rating(board: Board, unit: Unit, mission: str) -> int:
    return board.aircraft(unit).ratings[mission].value


def _front(board: Board, side: str, chance: Chance) -> str:
    """The theater of some enemy unit."""
    hexes = sorted(board.hexes_of(foe(side))) or [board.home(foe(side))]
    return board.ground.theater[chance.choice(hexes)]


def _bombs(board: Board, unit: Unit, least_level: int) -> list[orders.Nukes]:
    is_armed = "N" in board.aircraft(unit).letters and nuclear.level(board) >= least_level
    return [orders.Nukes(count=1)] * is_armed


def _air_orders(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    escorts: dict[str, list[orders.Escort]] = {theater: [] for theater in board.scenario.theaters}
    units = theaters.in_box(board, side, theaters.AVAILABLE)
    for unit in sorted(units, key=lambda unit: rating(board, unit, "strike")):
        front = _front(board, side, chance)
        is_long_range = board.aircraft(unit).range in ("long", "intercontinental")
        theater = front if is_long_range else unit.place
        is_fighter = rating(board, unit, "superiority") > rating(board, unit, "strike") + 1
        if is_fighter and chance.random() < 0.85:
            yield orders.Superiority(units=(unit.id,), theater=theater)
            escorts[theater] += [orders.Escort(units=(unit.id,))] * (chance.random() < 0.3)
        elif board.war_turn and rating(board, unit, "strike") > 1 and chance.random() < 0.4:
            bombs = _bombs(board, unit, nuclear.DEEP_STRIKES_FROM)
            clauses: _Clauses = (*escorts[theater][:1], *bombs)
            del escorts[theater][:1]
            target = chance.choice(("logistics", "runways"))
            yield orders.DeepStrike(target=target, theater=theater, unit=unit.id, clauses=clauses)
        if theater != front and chance.random() < 0.6:
            yield orders.Transfer(units=(unit.id,), theater=front)
    if nuclear.level(board) >= nuclear.DEEP_STRIKES_FROM:
        yield orders.DeepStrike(target="runways", theater=_front(board, side, chance))


def _deep_strikes(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    """For a player who has asked for a letter of deep strikes."""
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        if rating(board, unit, "strike") > 1 and chance.random() < 0.4:
            target = chance.choice(("logistics", "runways"))
            bombs = tuple(_bombs(board, unit, nuclear.DEEP_STRIKES_FROM))
            yield orders.DeepStrike(target=target, theater=unit.place, unit=unit.id, clauses=bombs)


def _strikes(board: Board, side: str, chance: Chance) -> Iterator[Order]:
    hexes = sorted(board.hexes_of(foe(side)))
    for unit in theaters.in_box(board, side, theaters.AVAILABLE):
        is_bomber = rating(board, unit, "strike") >= rating(board, unit, "ground attack")
        if is_bomber and chance.random() < 0.4:
            hex_ = chance.choice(hexes)
            patrols = theaters.patrols(board, side, board.ground.theater[hex_])
            escorts = patrols[:1] if chance.random() < 0.3 else []
            bombs = _bombs(board, unit, nuclear.INTERDICTION_FROM)
            clauses: _Clauses = (*(orders.Escort(units=(u.id,)) for u in escorts), *bombs)
            yield orders.Strike(hex=hex_, unit=unit.id, clauses=clauses)
    if nuclear.level(board) >= nuclear.INTERDICTION_FROM:
        yield orders.Strike(hex=chance.choice(hexes))


class Draft(AnyDraft[Board]):
    def _try(self, order: Order) -> Board | None:
        if isinstance(order, orders.Attack):
            return self.after(Attacking(side=self.side, number=1, order=order))
        return self.after(*letters.moves_of(self.side, order))

    def is_legal(self, order: Order) -> bool:
        return self._try(order) is not None

    def attempt(self, order: Order) -> bool:
        """Keep the order if it can be done, and leaves no hex overstacked."""
        if not (trial := self._try(order)) or self._overstacks(trial, order):
            return False
        self.keep(order, trial)
        return True

    def _overstacks(self, trial: Board, order: Order) -> bool:
        hexes = {trial.unit(name).place for name in getattr(order, "units", ())} & trial.ground.land
        return any(stacking.breach(trial, hex_, trial.stack(self.side, hex_)) for hex_ in hexes)

    def prizes(self) -> list[str]:
        """The objectives that the enemy holds."""
        board = self.board
        return sorted(h for h in board.ground.prizes if board.holder(h) == foe(self.side))


_TRIES = 3


class Quartermaster:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._board, self._side = draft, draft.board, draft.side
        enemies = sorted(draft.board.hexes_of(foe(draft.side)))
        self._front = draft.chance.choice(enemies or [draft.board.home(foe(draft.side))])

    def write(self) -> None:
        draft, board = self._draft, self._board
        self._borrow()
        arriving = new_units.arriving(board, self._side)
        for unit in (*arriving, *impulses.operating(board, self._side)):
            if new_units.can_organize(board, unit) and draft.whim(0.4):
                draft.attempt(orders.Organize(units=(unit.id,)))
            is_off_the_map = unit.place not in board.map.hexes
            ways = self._ways_on(unit) if is_off_the_map else self._ways_round(unit)
            until_one_works(draft.attempt, ways)

    def _borrow(self) -> None:
        code, side = self._board.track(neutrals.LOAN, ["", ""])
        if side == self._side:
            units = names(self._board.of_nation(code))
            self._draft.attempt(orders.Expedition(units=(*units[:3], units[-1])))

    def _nearest(self, hexes: list[str] | frozenset[str]) -> list[str]:
        return self._board.map.nearest(hexes, self._front)[:_TRIES]

    def _ways_on(self, unit: Unit) -> Iterator[Order]:
        board, units = self._board, (unit.id,)
        gate = new_units.gate_of(board, unit)
        if unit.place == WAITING and self._draft.whim(0.3):
            yield from self._assaults(unit)
        if gate.by_air and board.counter(unit).points == 1:
            airfields = self._nearest(air_transport.destinations(board, self._side))
            yield from (orders.Airlift(units=units, hex=hex_) for hex_ in airfields)
        places = self._nearest(list(new_units.entry_places(board, unit)))
        yield from (orders.Enter(units=units, hex=hex_) for hex_ in places)
        if gate.by_sea:
            ports = self._nearest(borders.source_ports(board, self._side))
            yield from (orders.Ship(units=units, hex=port) for port in ports)
            yield from self._assaults(unit)

    def _ways_round(self, unit: Unit) -> Iterator[Order]:
        board, draft, units = self._board, self._draft, (unit.id,)
        if draft.whim(0.3):
            yield from self._assaults(unit)
        if unit.place in board.ground.ports and draft.whim(0.1):
            ports = self._nearest(borders.source_ports(board, self._side))
            yield from (orders.Ship(units=units, hex=port) for port in ports)
        if self._side == PACT and unit.place in board.ground.having("edge") and draft.whim(0.2):
            yield orders.Exit(units=units)

    def _assaults(self, unit: Unit) -> Iterator[Order]:
        """On objectives that the enemy has left empty."""
        board, units = self._board, (unit.id,)
        if not board.counter(unit).can("airborne", "amphibious"):
            return
        empty = [hex_ for hex_ in self._draft.prizes() if not board.enemies_at(hex_, self._side)]
        if board.counter(unit).can("airborne"):
            yield from (orders.Drop(units=units, hex=hex_) for hex_ in self._nearest(empty))
        else:
            beaches = [hex_ for hex_ in empty if borders.sea_at(board, self._side, hex_)]
            yield from (orders.Land(units=units, hex=hex_) for hex_ in self._nearest(beaches))


_FAIR_ODDS = (1, 2, 3, 4)
"""Levels, of which 1 is 1.5:1."""


class General:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._board, self._side = draft, draft.board, draft.side
        self._enemies = sorted(draft.board.hexes_of(foe(draft.side)))
        self._goals = sorted({*self._enemies, *draft.prizes()})

    def write(self) -> None:
        for unit in impulses.operating(self._board, self._side):
            if Mark.MOVED not in unit.marks and not self._stays(unit):
                self._march(unit)
        for hex_ in self._enemies:
            self._attack(hex_)

    def _stays(self, unit: Unit) -> bool:
        """To fight, to regroup, or as a garrison."""
        board, draft = self._board, self._draft
        is_engaged = any(board.enemies_at(h, self._side) for h in board.map.neighbours[unit.place])
        is_garrison = board.nation(unit).is_limited and unit.place in board.ground.cities
        if is_engaged or disruptions_of(unit) > 1:
            return draft.whim(0.85)
        return draft.whim(0.75 if is_garrison else 0.25)

    def _march(self, unit: Unit) -> None:
        board = self._board
        closed = borders.closed_to(board, unit)
        goals = [hex_ for hex_ in self._goals if hex_ not in closed and hex_ != unit.place]
        if not goals:
            return
        goal = self._draft.chance.choice(board.map.nearest(goals, unit.place)[:2])
        ways = movement.March(board, unit).destinations()
        for hex_ in board.map.nearest(list(ways), goal)[:6]:
            if stacking.has_room(board, hex_, [unit]):
                is_listed = self._draft.whim(0.5)
                path, end = (ways[hex_], "") if is_listed else ((), hex_)
                self._draft.attempt(orders.Move(units=(unit.id,), path=path, goal=end))
                return

    def _attack(self, hex_: str) -> None:
        board, draft = self._board, self._draft
        if not (attackers := self._able(hex_)):
            return
        level = results.add_up(board, attackers, board.enemies_at(hex_, self._side)).level
        if level >= draft.chance.choice(_FAIR_ODDS) or draft.whim(0.1):
            plain = orders.Attack(hex=hex_, units=names(attackers))
            clauses = tuple(self._clauses(hex_, attackers))
            until_one_works(draft.attempt, (plain.model_copy(update={"clauses": clauses}), plain))

    def _able(self, hex_: str) -> list[Unit]:
        board = self._board
        able: list[Unit] = []
        for place in board.map.neighbours[hex_]:
            for unit in board.stack(self._side, place):
                alone = orders.Attack(hex=hex_, units=(unit.id,))
                if not stacking.rivals_among(board, [*able, unit]) and self._draft.is_legal(alone):
                    able.append(unit)
        return able

    def _clauses(self, hex_: str, attackers: Sequence[Unit]) -> Iterator[Order]:
        board, draft, theater = self._board, self._draft, self._board.ground.theater[hex_]
        available = theaters.in_box(board, self._side, theaters.AVAILABLE, theater)
        able = (unit for unit in available if rating(board, unit, "ground attack"))
        idle = [unit for unit in able if Mark.TASKED not in unit.marks]
        if idle and draft.whim(0.7):
            yield orders.Support(unit=draft.chance.choice(idle).id)
            for unit in theaters.patrols(board, self._side, theater)[:1]:
                yield orders.Escort(units=(unit.id,))
        if nuclear.level(board) and any("N" in board.counter(unit).letters for unit in attackers):
            yield orders.Nukes(count=1)
        if draft.whim(0.5):
            onward = draft.chance.choice(("", *board.map.neighbours[hex_]))
            yield orders.Advance(units=names(attackers[:2]), hex=onward)
        if draft.whim(0.3):
            yield orders.Lose(units=names(attackers[::-1]))
