"""Neutrals: the Neutral Activation Phase."""

from collections.abc import Sequence

from pbm.engine import events
from pbm.engine.dealer import DEALER
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.order_steps import OrderStep
from pbm.engine.position import Unit
from pbm.engine.steps import Action
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import WAITING, Board, Mark, names
from pbm.games.gulf.model.charts import ALERT
from pbm.games.gulf.model.orders import Expedition, Invade, Reveal
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT
from pbm.games.gulf.rules.diplomacy import cards, nations

EXPEDITIONARY_POINTS = 10
LOAN = "loan"
"""The track that names a neutral, and the side that may choose its expeditionary force."""
_DROP = "drop this line"


def _note(board: Board, track: str, name: str) -> None:
    board.set_track(track, sorted({*board.track(track, ()), name}))


def _is_invadable(board: Board, code: str) -> bool:
    nation = board.scenario.nations[code]
    if nation.country in board.track("passage", ()):
        return True  # outright, even if the demand for passage has brought it into the war
    has_lent_troops = board.track("lent", {}).get(code) == PACT
    return nation.is_invadable and board.side_of(code) == NEUTRAL and not has_lent_troops


def invadable(board: Board) -> list[str]:
    codes = board.scenario.nations if board.war_turn else ()
    return [code for code in codes if _is_invadable(board, code)]


class Invading(OrderStep[Board]):
    name = "invading"

    order: Invade

    def _check(self, board: Board, code: str) -> None:
        if self.side != PACT or not board.war_turn:
            message = "only the Pact invades neutrals, and not before War Turn 1"
            raise IllegalOrderError("Pre-war Turns", message, _DROP)
        if code not in (able := invadable(board)):
            message = f"{code} is not a neutral that you may invade"
            way_out = f"you may invade {listing(able, 'or') or 'none'}"
            raise IllegalOrderError("Invasion", message, way_out)
        country, ground = board.scenario.nations[code].country, board.ground
        if self.order.extent and ground.within(country).isdisjoint(ground.having("arctic")):
            message = f"{country} has no Arctic hexes"
            raise IllegalOrderError("Invasion", message, "leave out `arctic`")

    def do(self, board: Board) -> None:
        code, is_arctic = self.order.nation.upper(), bool(self.order.extent)
        self._check(board, code)
        country, passage = board.scenario.nations[code].country, set(board.track("passage", ()))
        passage = passage | {country} if is_arctic else passage - {country}
        changes = [events.track("passage", sorted(passage) or None)]
        board.emit(told.Invaded(nation=code, is_arctic=is_arctic), "Invasion", changes)
        chit = nations.chit_known_to(board, DEALER, code)
        if not (is_arctic and chit and chit.does == "allows-passage"):
            _note(board, "invaded", code)
            nations.join(board, code, NATO, "Invasion")


def revealable(board: Board, side: str) -> list[str]:
    """The nations whose pro-US chit NATO has seen, and not yet shown."""
    secrets = (
        (code, nations.chit_known_to(board, side, code))
        for code, nation in board.scenario.nations.items()
        if nation.chits and side == NATO and not board.track(f"chit:{code}")
    )
    return [code for code, chit in secrets if chit and chit.does == "hosts-us"]


def _could_host(board: Board, side: str, code: str) -> bool:
    is_known = side == NATO and code in board.scenario.nations
    return is_known and nations.could_draw(board, code, "hosts-us")


class Revealing(OrderStep[Board]):
    name = "revealing"

    order: Reveal

    def foresee(self, board: Board) -> None:
        """The letter that alerts the RDF is written before its writer has seen the chit."""
        code = self.order.nation.upper()
        if _could_host(board, self.side, code) and cards.is_playing(board, self.side, ALERT):
            message = "if the chit is not pro-US this lapses, and the Pact will know why"
            board.warn(self.order, self.order.rule, message, "or reveal it on a later turn")
        else:
            self.do(board)

    def do(self, board: Board) -> None:
        code = self.order.nation.upper()
        chit = _could_host(board, self.side, code) and nations.chit_known_to(board, self.side, code)
        if not chit or chit.does != "hosts-us":
            message = f"you have seen no pro-US chit for {code}"
            raise IllegalOrderError(self.order.rule, message, _DROP)
        nations.turn_up_chit(board, code, self.side)
        _note(board, "hosts", board.scenario.nations[code].country)


class Activation(Action[Board]):
    """The nations that the war itself brings in."""

    name = "activation"

    def run(self, board: Board) -> None:
        is_called_up = board.war_turn or board.since("mobilization:nato")
        for code, nation in board.scenario.nations.items():
            if nation.is_inactive_ally and is_called_up:
                nations.join(board, code, NATO)
            elif nation.chits and board.war_turn and board.side_of(code) == NEUTRAL:
                _react(board, code)


def _react(board: Board, code: str) -> None:
    if board.war_turn == board.scenario.nations[code].commits_by:
        nations.turn_up_chit(board, code)
    if not (chit := nations.chit_known_to(board, DEALER, code)) or chit.turn != board.war_turn:
        return
    if chit.does == "joins":
        nations.join(board, code, chit.side, nations.REACTION)
    elif chit.does == "expedition" and (invader := board.track("invader")):
        changes = [events.track(LOAN, [code, invader]), events.track("lent", {code: invader})]
        rule = "Iraq Neutral Reaction Chits"
        board.emit(told.ExpeditionOffered(nation=code, side=invader), rule, changes)


class Borrowing(OrderStep[Board]):
    name = "borrowing"

    order: Expedition

    def _check_force(self, board: Board, code: str, units: Sequence[Unit]) -> None:
        for unit in units:
            is_regular = board.code(unit) == code and not board.piece(unit).is_territorial
            if not is_regular or unit.place == WAITING:
                message = f"{unit.id} is not a regular unit of that nation, in play"
                raise IllegalOrderError(self.order.rule, message, "leave it out")
        aircraft = sum(map(board.is_air, units))
        if aircraft > 1 or board.points(units) - aircraft > EXPEDITIONARY_POINTS:
            message = "the force is ten stacking points and one air unit at most"
            raise IllegalOrderError(self.order.rule, message, "name fewer")

    def do(self, board: Board) -> None:
        (code, side), rule = board.track(LOAN, ["", ""]), self.order.rule
        if side != self.side or board.side_of(code) != NEUTRAL:
            raise IllegalOrderError(rule, "no expeditionary force is yours to choose", _DROP)
        units = board.surviving(dict.fromkeys(self.order.units))
        self._check_force(board, code, units)
        board.emit(told.Expedition(side=side, units=names(units)), rule, [events.track(LOAN, None)])
        board.mark((unit for unit in units if not board.is_air(unit)), Mark.EXPEDITION, False)
        nations.hand_over(board, units, side)
