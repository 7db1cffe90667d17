"""Nations and Factions: their secret chits, who operates before the war, and who takes sides."""

from collections.abc import Iterable, Sequence

from pbm.engine import dealer, events
from pbm.engine.dealer import DEALER
from pbm.engine.position import Unit
from pbm.engine.steps import Action, Roll
from pbm.games.gulf.model import events as told
from pbm.games.gulf.model.board import WAITING, Board, Mark, disruptions_of, names
from pbm.games.gulf.model.charts import ALERT, BLANK
from pbm.games.gulf.model.scenario import NATO, NEUTRAL, PACT, Chit, Scenario, foe
from pbm.games.gulf.rules import morale, movement, new_units
from pbm.games.gulf.rules.advantage import Throw
from pbm.games.gulf.rules.air.interdiction import PROVOKED
from pbm.games.gulf.rules.combat.retreats import Retreating

UNCERTAINTY, ASIDE = "uncertainty", "aside"
REACTION = "Neutral Reaction"


def has_secret_draws(scenario: Scenario, options: frozenset[str]) -> bool:
    return UNCERTAINTY in options or any(nation.chits for nation in scenario.nations.values())


def _chit_key(nation: str) -> str:
    """Of the secret, or the track, that holds its chit's place in its list, counted from 1."""
    return f"chit:{nation}"


def _draw(board: Board, label: str, numbers: Iterable[int]) -> int:
    return int(dealer.shuffled(board, label, map(str, numbers), secretly=True)[0])


def _deal_chit(board: Board, code: str) -> None:
    nation = board.scenario.nations[code]
    number = _draw(board, f"chit {code}", range(1, len(nation.chits) + 1))
    board.change_in_secret(DEALER, events.secret(DEALER, _chit_key(code), number), rule=REACTION)
    if nation.chit_seen_by:
        show_chit(board, code, nation.chit_seen_by)


def _set_card_aside(board: Board, side: str) -> None:
    card = _draw(board, f"card {side}", [*range(1, ALERT), BLANK])
    changes = [events.secret(side, ASIDE, card)]
    board.emit(told.SetAside(audience=side, card=card), "Diplomacy Game Options", changes)


class Deal(Action[Board]):
    name = "deal"

    def run(self, board: Board) -> None:
        board.emit(told.Dealt(), REACTION)
        if not dealer.is_present(board):
            return
        for code, nation in board.scenario.nations.items():
            if nation.chits:
                _deal_chit(board, code)
        if UNCERTAINTY in board.options:
            for side in (PACT, NATO):
                _set_card_aside(board, side)


def chit_known_to(board: Board, owner: str, nation: str) -> Chit | None:
    number = board.track(_chit_key(nation)) or board.secret(owner, _chit_key(nation))
    return board.scenario.nations[nation].chits[number - 1] if number else None


def could_draw(board: Board, nation: str, does: str) -> bool:
    """Whether the nation's set has such a chit, which anyone may know."""
    return any(chit.does == does for chit in board.scenario.nations[nation].chits)


def _tell_chit(board: Board, nation: str, number: int, side: str | None) -> None:
    key, does = _chit_key(nation), board.scenario.nations[nation].chits[number - 1].does
    change = events.secret(side, key, number) if side else events.track(key, number)
    event = told.Chit(audience=side, nation=nation, result=does, is_open=not side)
    board.emit(event, REACTION, [change])


def show_chit(board: Board, nation: str, side: str) -> None:
    if number := board.secret(DEALER, _chit_key(nation)):
        _tell_chit(board, nation, number, side)


def turn_up_chit(board: Board, nation: str, owner: str = DEALER) -> None:
    """For all to see."""
    if not board.track(_chit_key(nation)) and (number := board.secret(owner, _chit_key(nation))):
        _tell_chit(board, nation, number, None)


_ACTIVE = "stirred"
"""The sides that have a reason to operate on this turn, such as new forces or their own wish."""


def activate(board: Board, side: str) -> None:
    board.set_track(_ACTIVE, sorted({*board.track(_ACTIVE, ()), side}))


def is_active(board: Board, side: str) -> bool:
    return side in board.track(_ACTIVE, ())


def _countries(board: Board, side: str) -> set[str]:
    return {board.ground.country.get(hex_, "") for hex_ in board.hexes_of(side)}


def _has_arrivals(board: Board, side: str) -> bool:
    troops = (unit for unit in board.stack(side, WAITING) if not board.is_air(unit))
    return any(new_units.turns_overdue(board, u) == 0 or Mark.AWAY in u.marks for u in troops)


def _has_reason(board: Board, side: str) -> bool:
    enters_iran = board.since(f"invade:{side}") == 0
    if is_active(board, side) or enters_iran or _has_arrivals(board, side):
        return True
    return not board.predates(2) and any(morale.must_go_home(board, u) for u in board.troops(side))


def is_turn_played(board: Board) -> bool:
    """Whether the turn is played out. If one side operates both do, so none is caught idle."""
    is_contested = bool(board.war_turn or _countries(board, PACT) & _countries(board, NATO))
    is_played = is_contested or any(_has_reason(board, side) for side in (PACT, NATO))
    if is_played:
        board.set_track(_ACTIVE, [NATO, PACT])
    return is_played


IRG, ARMY, CENTRISTS, KURDS = "RG", "IA", "CEN", "KU"
RULE = "Nations and Factions"
_REBELLION = "rebellion"
"""The track that says `first` while the Centrists might yet cause a second, and then `done`."""


def committed(board: Board, marker: str) -> str | None:
    side: str | None = board.track(f"committed:{marker}")
    return side


def has_joined(board: Board, nation: str) -> bool:
    return board.since(f"joining:{nation}") is not None


def hand_over(board: Board, units: Sequence[Unit], side: str) -> None:
    board.change(*[events.side(unit.id, side) for unit in units], rule=RULE)
    activate(board, side)


def join(board: Board, nation: str, side: str, rule: str = RULE) -> None:
    """Its side takes control of its forces."""
    if has_joined(board, nation):
        return
    when = events.track(f"when:joining:{nation}", board.turn)
    changes = [events.track(f"side:{nation}", side), when]
    board.emit(told.Joined(nation=nation, side=side), rule, changes)
    hand_over(board, [unit for unit in board.of_nation(nation) if unit.side == NEUTRAL], side)
    turn_up_chit(board, nation)
    if nation == IRG:
        join(board, ARMY, side)


def commit(board: Board, marker: str, side: str) -> None:
    """The Iranian Army's marker only says which way it would rebel."""
    if committed(board, marker):
        return
    changes = [events.track(f"committed:{marker}", side)]
    board.emit(told.Committed(marker=marker, side=side), RULE, changes)
    nation = board.scenario.nations.get(marker)
    if nation and marker != ARMY and not nation.needs_intervention:
        join(board, marker, side)


class Upheaval(Action[Board]):
    """At the end of a phase: those who have been provoked commit, and shared hexes are cleared."""

    name = "upheaval"

    is_diplomacy: bool = False
    """Only in that phase does the Iranian Army rebel."""

    def run(self, board: Board) -> None:
        for code, side in sorted(board.track(PROVOKED, {}).items()):
            commit(board, IRG if code == ARMY else code, side)
        board.set_track(PROVOKED, None)
        if self.is_diplomacy:
            _rebel(board)
        board.then(Untangling())


def _rebel(board: Board) -> None:
    side, before = committed(board, ARMY), board.track(_REBELLION)
    if not side or committed(board, IRG) != foe(side):
        return
    has_centrists, is_second = committed(board, CENTRISTS) == side, before is not None
    if is_second and not (before == "first" and has_centrists):
        return
    change = events.track(_REBELLION, "done" if committed(board, CENTRISTS) else "first")
    board.emit(told.Rebellion(side=side, is_second=is_second), RULE, [change])
    # The Centrists take 1 from the die; a second rebellion needs less than the proficiency.
    margin = -1 if is_second else int(has_centrists)
    for unit in board.troops(foe(side)):
        if board.code(unit) == ARMY:
            needs = board.counter(unit).proficiency + margin
            board.then(RebellionRoll(side=side, unit=unit.id, needs=needs))


class RebellionRoll(Throw):
    name = "rebellion-roll"
    label = "loyalty of {unit}"

    unit: str
    needs: int

    def settle(self, board: Board, roll: Roll) -> None:
        unit, rebels = board.unit(self.unit), roll.die <= self.needs
        result = "rebels" if rebels else "loyal"
        event = told.Loyalty(unit=unit.id, needs=self.needs, roll=roll.number, result=result)
        board.emit(event, RULE)
        if rebels:
            board.mark([unit], Mark.REBEL)
            hand_over(board, [unit], self.side)


def _weight(board: Board, unit: Unit) -> int:
    """Isolation lowers proficiency only in a combat phase, so it does not count here."""
    counter = board.counter(unit)
    worn = disruptions_of(unit) + (morale.of(board, unit) == morale.DEMORALIZED)
    return counter.attack + counter.defense + counter.proficiency - worn


def _drive_out(board: Board, side: str, hex_: str) -> None:
    units = names(board.stack(side, hex_))
    board.then(Retreating(owner=side, units=units, hex=hex_, is_clash=True))


def _clash(board: Board, hex_: str) -> None:
    weights = {s: sum(_weight(board, u) for u in board.stack(s, hex_)) for s in (PACT, NATO)}
    board.emit(told.Clash(hex=hex_, weights=weights), RULE)
    if weights[PACT] == weights[NATO]:
        board.then(Deadlock(hex=hex_))
    else:
        _drive_out(board, min(weights, key=weights.__getitem__), hex_)


class Untangling(Action[Board]):
    """Where enemies share a hex, the weaker retreat. Then each side holds what it stands on."""

    name = "untangling"

    def run(self, board: Board) -> None:
        if shared := board.hexes_of(PACT) & board.hexes_of(NATO):
            _clash(board, min(shared))
            board.then(self)
            return
        for side in (PACT, NATO):
            for hex_ in sorted(board.hexes_of(side) & board.ground.prizes):
                movement.capture(board, side, hex_)


class Deadlock(Throw):
    name = "deadlock"
    label = "who leaves {hex}"

    hex: str

    def settle(self, board: Board, roll: Roll) -> None:
        loser = PACT if roll.die <= 3 else NATO
        board.emit(told.Deadlock(side=loser, roll=roll.number), RULE)
        _drive_out(board, loser, self.hex)
