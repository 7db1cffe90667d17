"""What must hold between stages. Simulations check it; the limits are restated, not imported."""

from collections.abc import Iterator

from pbm.engine.steps import Step
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.scenario import NEUTRAL
from pbm.games.ww3.rules.sequence import EndOfLandStage, EndOfNavalCombat, StartOfLandCombat


def broken(board: Board, done: Step[Board]) -> Iterator[str]:
    if not isinstance(done, EndOfLandStage | EndOfNavalCombat | StartOfLandCombat):
        return
    on_map = (unit for unit in board.position.units.values() if unit.place in board.map.hexes)
    for hex_, units in forces.by_place(on_map).items():
        troops, names = counters.of(units, "LAND", "SD"), forces.names(units)
        ships = counters.of(units, "SA", "SB", "SS", "SSN", "SSBN", "AM")
        solid = [*troops, *ships, *counters.of(units, "CD", "ASW")]
        if len({unit.side for unit in solid} - {NEUTRAL}) > 1 and not board.next_steps:
            yield f"{hex_} holds enemies: {names}"
        if (troops and hex_ not in board.ground.land) or (ships and hex_ not in board.ground.water):
            yield f"{hex_} is no place for {names}"
        if troops and hex_ in board.ground.land and board.holder(hex_) != troops[0].side:
            yield f"{hex_} is not held by the side of {names}"
        if isinstance(done, StartOfLandCombat) and len(troops) > 10 and troops[0].side == done.side:
            yield f"{hex_} is overstacked: {names}"
        if any(not board.is_at_home(unit) for unit in counters.of(units, "SD")):
            yield f"self-defense units are abroad in {hex_}"
