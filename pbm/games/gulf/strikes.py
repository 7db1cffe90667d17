"""Strike Missions: the Pact declares them, then NATO, and then all are flown."""

from pbm.engine.letter import IllegalOrderError
from pbm.engine.orders import of_type
from pbm.engine.steps import Action
from pbm.games.gulf import air_combat, deep_strikes, interdiction, naps, sorties, theaters
from pbm.games.gulf.air_combat import AirDefense, Flight, Landing
from pbm.games.gulf.board import Board
from pbm.games.gulf.orders import DeepStrike, Nukes, Strike
from pbm.games.gulf.scenario import NATO, PACT, foe
from pbm.games.gulf.sorties import Target

DECLARED = "declared"
"""The track that holds this phase's missions until both sides have written."""
_DROP = "drop this line"


def _check_deep(board: Board, side: str, order: DeepStrike) -> Target:
    theaters.check_theater(board, order.theater)
    if not board.war_turn:
        raise IllegalOrderError("Pre-war Turns", "no deep strike is flown before the war", _DROP)
    if side == NATO and board.war_turn == 1:
        raise IllegalOrderError(
            "War Turns", "NATO flies no deep strike on the first war turn", _DROP
        )
    return Target(threat="deep", theater=order.theater)


def _check_hex(board: Board, side: str, order: Strike, segment: str) -> Target:
    country = board.ground.country.get(order.hex)
    if country is None or (
        country in board.neutral_countries() and not board.enemies_at(order.hex, side)
    ):
        raise IllegalOrderError(
            "Neutrals", f"{order.hex} is sea, or in a neutral country", "choose another hex"
        )
    is_pact_land = (
        board.scenario.nations[board.scenario.government[country]].side == PACT
        and country != "Afghanistan"
    )
    if side == NATO and is_pact_land and board.war_turn == 1 and segment == PACT:
        raise IllegalOrderError(
            "War Turns", f"NATO cannot strike {country} until its own segment", _DROP
        )
    alike = (
        m for m in board.track(DECLARED, []) if (m["side"], m["target"]["hex"]) == (side, order.hex)
    )
    if order.unit and any(mission["unit"] for mission in alike):
        raise IllegalOrderError(
            "Missions", f"you have a mission to {order.hex} already", "one unit strikes a hex"
        )
    return sorties.over(board, "strikes", order.hex)


def _arm(board: Board, side: str, order: DeepStrike | Strike, target: Target) -> int:
    least = naps.DEEP_STRIKES_FROM if target.threat == "deep" else naps.INTERDICTION_FROM
    if not order.unit:
        if order.clauses:
            raise IllegalOrderError(
                naps.RULE, "a missile is one NAP, and needs no escort", "add `with` and a unit"
            )
        naps.spend(board, side, "missile", 1, target.hex, least)
        return 1
    if bombs := sum(clause.count for clause in of_type(Nukes, order.clauses)):
        unit = board.unit(order.unit)
        most = sorties.rating(board, unit, "strike", target.theater) * (
            "N" in board.aircraft(unit).letters
        )
        if bombs > most:
            raise IllegalOrderError(naps.RULE, f"{unit.id} can carry {most} NAPs", "use fewer")
        naps.spend(board, side, "air", bombs, target.hex, least)
    return bombs


def declare(board: Board, side: str, order: DeepStrike | Strike, segment: str = "") -> None:
    is_deep = isinstance(order, DeepStrike)
    target = (
        _check_deep(board, side, order)
        if isinstance(order, DeepStrike)
        else _check_hex(board, side, order, segment)
    )
    trial = board.scratch()  # a faulty order must not tie up its units
    if order.unit:
        sorties.task(trial, side, order.unit, target, "strike")
    bombs = _arm(trial, side, order, target)
    escorts = sorties.task_escorts(trial, side, order.clauses, target)
    board.adopt(trial)
    aim = order.target if isinstance(order, DeepStrike) else segment
    mission = Mission(
        side=side, unit=order.unit, escorts=escorts, target=target, aim=aim, bombs=bombs
    )
    board.set_track(DECLARED, [*board.track(DECLARED, []), mission.model_dump(mode="json")])
    facts = {
        "unit": order.unit,
        "escorts": escorts,
        "at": target.theater if is_deep else target.hex,
    }
    board.emit(
        "declared", "Sequencing", (), None, side=side, how=aim if is_deep else "strike", **facts
    )


class FlyMissions(Action[Board]):
    name = "fly-missions"

    def run(self, board: Board) -> None:
        board.then(*map(Mission.model_validate, board.track(DECLARED, [])))
        board.set_track(DECLARED, None)


class _Sortie(Action[Board]):
    side: str
    unit: str
    """Empty for a missile, which nothing stops."""
    target: Target
    aim: str
    """For a deep strike, its target; for any other, the segment whose marker it leaves."""
    bombs: int


class Mission(_Sortie):
    name = "mission"

    escorts: tuple[str, ...]

    def run(self, board: Board) -> None:
        target, delivery = self.target, Delivery(**self.model_dump(exclude={"escorts"}))
        if target.hex:
            interdiction.provoke(board, self.side, target.hex)
        size = theaters.flight_size(board, self.side, target.theater)
        board.mark(map(board.unit, self.escorts[size:]), theaters.TASKED, None)
        ours = Flight(fighters=self.escorts[:size], load=(self.unit,))
        theirs = Flight(
            fighters=sorties.interceptors(board, foe(self.side), target) if self.unit else ()
        )
        facts = {"unit": self.unit, "escorts": ours.fighters, "interceptors": theirs.fighters}
        board.emit(
            "mission",
            "Missions",
            (),
            None,
            side=self.side,
            at=target.hex or target.theater,
            **facts,
        )
        if not self.unit:
            board.then(delivery)
            return
        board.then(*air_combat.steps(target.theater, ours, theirs))
        board.then(
            AirDefense(unit=self.unit, column="interdiction" if target.hex else self.aim), delivery
        )
        board.then(Landing(units=(self.unit,)))


class Delivery(_Sortie):
    name = "delivery"

    def run(self, board: Board) -> None:
        target, rating, bombs = self.target, 0, self.bombs
        if self.unit:
            if not air_combat.gets_through(unit := board.unit(self.unit)):
                return
            is_wooded = bool(target.hex) and "air" in board.ground.terrain(target.hex).halves
            rating = sorties.rating(board, unit, "strike", target.theater, is_wooded)
            bombs = (
                0
                if "SH" in air_combat.hits(unit)
                else sorties.halved(bombs, sorties.halvings(unit))
            )
        if not target.hex:
            deep_strikes.hit(board, self.side, self.aim, target.theater, rating, bombs)
        elif rating or bombs:
            interdiction.hit(board, self.side, target.hex, self.aim, rating, bombs)
