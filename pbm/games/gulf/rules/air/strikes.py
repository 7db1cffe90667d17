"""Strike Missions, declared by each side and then flown, and what the deep ones do."""

from pbm.engine import events
from pbm.engine.events import Json
from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import Board, Mark
from pbm.games.gulf.model.orders import DeepStrike, Nukes, Strike
from pbm.games.gulf.model.scenario import NATO, PACT, foe
from pbm.games.gulf.rules import nuclear
from pbm.games.gulf.rules.advantage import DiceTotal, Throw
from pbm.games.gulf.rules.air import interdiction, missions, theaters
from pbm.games.gulf.rules.air.missions import AirDefense, Flight, Landing, Target

DECLARED = "declared"
"""The track that holds this phase's missions until both sides have written."""
_DROP = "drop this line"


def _declared(board: Board) -> list["Mission"]:
    return [Mission.model_validate(fields) for fields in board.track(DECLARED, [])]


def _aim_deep(board: Board, side: str, order: DeepStrike) -> Target:
    theaters.check_theater(board, order.theater)
    if not board.war_turn:
        raise IllegalOrderError("Pre-war Turns", "no deep strike is flown before the war", _DROP)
    if side == NATO and board.war_turn == 1:
        message = "NATO flies no deep strike on the first war turn"
        raise IllegalOrderError("War Turns", message, _DROP)
    return Target(threat="deep", theater=order.theater)


def _is_off_limits(board: Board, side: str, hex_: str) -> bool:
    """A neutral is left alone, but for enemy factions in it and enemy troops passing through."""
    if (country := board.ground.country.get(hex_)) not in board.neutral_countries():
        return False
    is_crossed = country in board.track("passage", ())
    return not any(is_crossed or board.nation(u).is_faction for u in board.enemies_at(hex_, side))


def _aim_at_hex(board: Board, side: str, hex_: str, segment: str) -> Target:
    if _is_off_limits(board, side, hex_):
        message = f"{hex_} is in a neutral country"
        raise IllegalOrderError("Neutrals", message, "choose another hex")
    country, is_outbreak = board.ground.country.get(hex_), board.war_turn == 1 and segment == PACT
    if side == NATO and is_outbreak and country in board.scenario.pact_homelands:
        message = f"NATO cannot strike {country} until its own segment"
        raise IllegalOrderError("War Turns", message, _DROP)
    if any((other.side, other.target.hex) == (side, hex_) for other in _declared(board)):
        message = f"you have a mission to {hex_} already"
        raise IllegalOrderError("Missions", message, "one unit, or one missile, strikes a hex")
    return missions.over(board, "strikes", hex_)


def _bomb_load(board: Board, unit: Unit, theater: str) -> int:
    is_nuclear = "N" in board.aircraft(unit).letters
    return missions.rating(board, unit, "strike", theater) if is_nuclear else 0


def _victims(board: Board, side: str, clauses: list[Nukes], target: Target) -> tuple[str, ...]:
    if board.predates(2):
        return ()
    named = tuple(dict.fromkeys(name for clause in clauses for name in clause.units))
    present = [unit.id for unit in board.position.at(target.hex) if unit.side != side]
    # Orders that were written in advance go ahead, and their bombs fall on whoever is there.
    if board.strict and (strays := [name for name in named if name not in present]):
        where = target.hex or "the sights of a deep strike"
        message = f"{strays[0]} is not an enemy unit in {where}"
        raise IllegalOrderError(nuclear.RULE, message, "leave it out")
    return named


def _arm(board: Board, side: str, order: DeepStrike | Strike, target: Target) -> nuclear.Load:
    """What the enemy sees of the mission's NAPs: a missile, but no aircraft's bombs."""
    least = nuclear.DEEP_STRIKES_FROM if target.threat == "deep" else nuclear.INTERDICTION_FROM
    clauses = of_type(Nukes, order.clauses)
    bombs, victims = sum(c.count for c in clauses), _victims(board, side, clauses, target)
    if not order.unit:
        if bombs > 1 or len(clauses) < len(order.clauses):
            message = "a missile is one NAP, and needs no escort"
            raise IllegalOrderError(nuclear.RULE, message, "add `with` and a unit")
        nuclear.spend(board, side, "missile", 1, target.hex, least)
        return 1, victims
    if bombs:
        if bombs > (most := _bomb_load(board, board.unit(order.unit), target.theater)):
            message = f"{order.unit} can carry {most} NAPs"
            raise IllegalOrderError(nuclear.RULE, message, "use fewer")
        take = nuclear.spend if board.predates(2) else nuclear.check
        take(board, side, "air", bombs, target.hex, least)
    if not nuclear.hides_bombs(board):
        return bombs, ()
    nuclear.stow(board, side, order.unit, (bombs, victims))
    return 0, ()


def declare(board: Board, side: str, order: DeepStrike | Strike, segment: str = "") -> None:
    if isinstance(order, DeepStrike):
        target, aim = _aim_deep(board, side, order), order.target
    else:
        target, aim = _aim_at_hex(board, side, order.hex, segment), segment
    trial = board.scratch()  # a faulty order must not tie up its units
    if order.unit:
        missions.task(trial, side, order.unit, target, "strike")
    load = _arm(trial, side, order, target)
    escorts = missions.task_escorts(trial, side, order.clauses, target)
    board.adopt(trial)
    mission = Mission(side=side, unit=order.unit, escorts=escorts, target=target, aim=aim, bombs=0)
    board.set_track(DECLARED, [*board.track(DECLARED, []), mission.carrying(load).stored()])
    at, how = (target.hex, "strike") if target.hex else (target.theater, aim)
    event = told.Declared(side=side, how=how, unit=order.unit, escorts=escorts, at=at)
    board.emit(event, "Sequencing")


class FlyMissions(Action[Board]):
    name = "fly-missions"

    def run(self, board: Board) -> None:
        loads = nuclear.show_bombs(board, PACT) | nuclear.show_bombs(board, NATO)
        board.then(*(m.carrying(loads[m.unit]) if m.unit in loads else m for m in _declared(board)))
        board.set_track(DECLARED, None)


class _Sortie(Action[Board]):
    side: str
    unit: str
    """Empty for a missile, which nothing stops."""
    target: Target
    aim: str
    """For a deep strike, its target; for any other, the segment whose marker it leaves."""
    bombs: int
    victims: tuple[str, ...] = ()
    """The units that its NAPs fall on first."""

    def stored(self) -> Json:
        """Without victims, as revision 1 stored it."""
        return self.model_dump(mode="json", exclude=set() if self.victims else {"victims"})

    def to_json(self) -> Json:
        return {"step": self.name, **self.stored()}


class Mission(_Sortie):
    name = "mission"

    escorts: tuple[str, ...]

    def carrying(self, load: nuclear.Load) -> "Mission":
        return self.model_copy(update={"bombs": load[0], "victims": load[1]})

    def _take_off(self, board: Board) -> Flight:
        """A second escort stays in its box if its side did not win air superiority."""
        size = theaters.flight_size(board, self.side, self.target.theater)
        board.mark(map(board.unit, self.escorts[size:]), Mark.TASKED, None)
        return Flight(fighters=self.escorts[:size], load=(self.unit,))

    def run(self, board: Board) -> None:
        target, ours = self.target, self._take_off(board)
        interceptors = missions.interceptors(board, foe(self.side), target) if self.unit else ()
        at, cover = target.hex or target.theater, ours.fighters
        event = told.Mission(
            side=self.side, at=at, unit=self.unit, escorts=cover, interceptors=interceptors
        )
        board.emit(event, "Missions")
        if target.hex:
            interdiction.provoke(board, self.side, target.hex)
        delivery = Delivery(**self.model_dump(exclude={"escorts"}))
        if not self.unit:
            board.then(delivery)
            return
        flak = AirDefense(unit=self.unit, column="interdiction" if target.hex else self.aim)
        board.then(*missions.air_combat(target.theater, ours, Flight(fighters=interceptors)))
        board.then(flak, delivery, Landing(units=(self.unit,)))


class Delivery(_Sortie):
    name = "delivery"

    def _what_arrives(self, board: Board) -> tuple[int, int]:
        """The strike rating, and the NAPs."""
        if not self.unit:
            return 0, self.bombs
        unit, hex_ = board.unit(self.unit), self.target.hex
        if not missions.gets_through(unit):
            return 0, 0
        is_wooded = bool(hex_) and "air" in board.ground.terrain(hex_).halves
        rating = missions.rating(board, unit, "strike", self.target.theater, is_wooded)
        if theaters.is_shot_down(unit):
            return rating, 0
        # Whatever halves the rating halves the NAPs.
        halvings = missions.halvings(unit) + (is_wooded and not board.predates(2))
        return rating, missions.halved(self.bombs, halvings)

    def run(self, board: Board) -> None:
        rating, bombs = self._what_arrives(board)
        if bombs:
            nuclear.note_use(board, self.side)
        if not self.target.hex:
            _hit_deep(board, self.side, self.aim, self.target.theater, rating, bombs)
        elif rating or bombs:
            load = bombs, self.victims
            interdiction.hit(board, self.side, self.target.hex, self.aim, rating, load)


CRATERS, WRECKS, SHORTAGE = "craters", "wrecks", "shortage"

_BY_BOMBS = ("nil", "nil", "nil", CRATERS, CRATERS, WRECKS)
_BY_NUKES = (CRATERS, CRATERS, CRATERS, CRATERS, WRECKS, WRECKS)
"""What each face of the die does to runways."""


def damage(board: Board, what: str, side: str, theater: str) -> int:
    return int(board.track(f"{what}:{side}:{theater}", 0))


def add_damage(board: Board, what: str, side: str, theater: str, count: int) -> events.Change:
    total = max(damage(board, what, side, theater) + count, 0)
    return events.track(f"{what}:{side}:{theater}", total or None)


def _hit_deep(board: Board, side: str, target: str, theater: str, rating: int, bombs: int) -> None:
    """A nuclear strike comes on top of the conventional one."""
    if target == "runways":
        board.then(*[RunwayRoll(side=side, theater=theater)] * rating)
        board.then(*[RunwayBlast(side=side, theater=theater)] * bombs)
        return
    for dice, is_nuclear in ((rating, False), (bombs, True)):
        if dice:
            board.then(LogisticsRoll(side=side, theater=theater, dice=dice, is_nuclear=is_nuclear))


class LogisticsRoll(DiceTotal):
    name, topic = "logistics-roll", "strike"
    label = "logistical strike in {theater}"

    is_nuclear: bool

    def count(self, board: Board, total: int, rolls: tuple[int, ...]) -> None:
        # Half, rounded down; or one and a half times, rounded up.
        points = (3 * total + 1) // 2 if self.is_nuclear else total // 2
        theater, is_nuclear = self.theater, self.is_nuclear
        hit = told.LogisticsHit(theater=theater, rolls=rolls, points=points, is_nuclear=is_nuclear)
        board.emit(hit, "Missions", [add_damage(board, SHORTAGE, foe(self.side), theater, points)])


class RunwayRoll(Throw):
    name, topic = "runway-roll", "strike"
    label = "runway cratering in {theater}"

    theater: str
    is_nuclear: bool = False

    def settle(self, board: Board, roll: Roll) -> None:
        theater, what = self.theater, (_BY_NUKES if self.is_nuclear else _BY_BOMBS)[roll.die - 1]
        damage = [] if what == "nil" else [add_damage(board, what, foe(self.side), theater, 1)]
        event = told.RunwayHit(theater=theater, roll=roll.number, result=what)
        board.emit(event, "Missions", damage)


class RunwayBlast(Throw):
    name, topic = "runway-blast", "strike"
    label = "hits of a nuclear strike on runways in {theater}"

    theater: str

    def settle(self, board: Board, roll: Roll) -> None:
        board.emit(told.RunwayBlast(theater=self.theater, roll=roll.number), nuclear.RULE)
        board.then(*[RunwayRoll(side=self.side, theater=self.theater, is_nuclear=True)] * roll.die)
