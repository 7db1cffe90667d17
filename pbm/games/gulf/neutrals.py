"""Neutrals: the Neutral Activation Phase."""

from pbm.engine import events
from pbm.engine.dealer import DEALER
from pbm.engine.deeds import Deed
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.engine.steps import Action
from pbm.games.gulf import allegiance, chits
from pbm.games.gulf.board import WAITING, Board, names
from pbm.games.gulf.borders import EXPEDITION
from pbm.games.gulf.orders import Expedition, Invade, Reveal
from pbm.games.gulf.scenario import NATO, NEUTRAL, PACT

EXPEDITIONARY_POINTS = 10
LOAN = "loan"
"""The track that names a neutral, and the side that may choose its expeditionary force."""


def invadable(board: Board) -> list[str]:
    """Not a nation whose expeditionary force the Pact has."""
    lent = board.track("lent", {})
    neutrals = (
        code
        for code, n in board.scenario.nations.items()
        if n.is_invadable and board.side_of(code) == NEUTRAL
    )
    return [code for code in neutrals if lent.get(code) != PACT] if board.war_turn else []


class Invading(Deed[Board]):
    name = "invading"

    order: Invade

    def do(self, board: Board) -> None:
        code, able = self.order.nation.upper(), invadable(board)
        if self.side != PACT or not board.war_turn:
            raise IllegalOrderError(
                "Pre-war Turns",
                "only the Pact invades neutrals, and not before War Turn 1",
                "drop this line",
            )
        if code not in able:
            raise IllegalOrderError(
                "Invasion",
                f"{code} is not a neutral that you may invade",
                f"you may invade {listing(able, 'or') or 'none'}",
            )
        country = board.scenario.nations[code].country
        others = [other for other in board.track("passage", ()) if other != country]
        if self.order.extent and board.ground.within(country).isdisjoint(
            board.ground.having("arctic")
        ):
            raise IllegalOrderError(
                "Invasion", f"{country} has no Arctic hexes", "leave out `arctic`"
            )
        changes = [
            events.track("passage", [*others, country] if self.order.extent else others or None)
        ]
        board.emit("invaded", "Invasion", changes, nation=code, is_arctic=bool(self.order.extent))
        chit = chits.known_to(board, DEALER, code)
        if not (self.order.extent and chit and chit.does == "allows-passage"):
            board.set_track("invaded", sorted({*board.track("invaded", ()), code}))
            allegiance.join(board, code, NATO, "Invasion")


class Revealing(Deed[Board]):
    name = "revealing"

    order: Reveal

    def do(self, board: Board) -> None:
        code = self.order.nation.upper()
        chit = chits.known_to(board, self.side, code) if code in board.scenario.nations else None
        if self.side != NATO or not chit or chit.does != "hosts-us":
            raise IllegalOrderError(
                self.order.rule, f"you have seen no pro-US chit for {code}", "drop this line"
            )
        chits.turn_up(board, code, self.side)
        board.set_track(
            "hosts", sorted({*board.track("hosts", ()), board.scenario.nations[code].country})
        )


class Activation(Action[Board]):
    """The nations that the war itself brings in."""

    name = "activation"

    def run(self, board: Board) -> None:
        if "TK" in board.scenario.nations and (board.war_turn or board.since("mobilization:nato")):
            allegiance.join(board, "TK", NATO)
        for code, nation in board.scenario.nations.items():
            if board.war_turn and board.side_of(code) == NEUTRAL and nation.chits:
                self._react(board, code)

    def _react(self, board: Board, code: str) -> None:
        if board.war_turn == 1 and any(
            chit.does == "expedition" for chit in board.scenario.nations[code].chits
        ):
            chits.turn_up(board, code)
        if not (chit := chits.known_to(board, DEALER, code)) or chit.turn != board.war_turn:
            return
        if chit.does == "joins":
            allegiance.join(board, code, chit.side, chits.RULE)
        elif chit.does == "expedition" and (invader := board.track("invader")):
            changes = [events.track(LOAN, [code, invader]), events.track("lent", {code: invader})]
            board.emit(
                "expedition-offered",
                "Iraq Neutral Reaction Chits",
                changes,
                nation=code,
                side=invader,
            )


class Borrowing(Deed[Board]):
    name = "borrowing"

    order: Expedition

    def do(self, board: Board) -> None:
        (code, side), rule = board.track(LOAN, ["", ""]), self.order.rule
        if side != self.side or board.side_of(code) != NEUTRAL:
            raise IllegalOrderError(
                rule, "no expeditionary force is yours to choose", "drop this line"
            )
        units = board.surviving(dict.fromkeys(self.order.units))
        if strays := [
            u.id
            for u in units
            if board.code(u) != code or u.place == WAITING or "T" in board.piece(u).letters
        ]:
            raise IllegalOrderError(
                rule, f"{strays[0]} is not a regular unit of that nation, in play", "leave it out"
            )
        ground = [unit for unit in units if not board.is_air(unit)]
        if board.points(ground) > EXPEDITIONARY_POINTS or len(units) - len(ground) > 1:
            raise IllegalOrderError(
                rule, "the force is ten stacking points and one air unit at most", "name fewer"
            )
        board.emit("expedition", rule, [events.track(LOAN, None)], side=side, units=names(units))
        board.mark(ground, EXPEDITION, False)
        allegiance.hand_over(board, units, side)
