"""What each game offers the order pad agrees with what its rules then say."""

import re
from random import Random

import pytest

from pbm.engine.due import letters_due
from pbm.engine.figures import figure
from pbm.engine.judge import judge
from pbm.engine.offers import unposted
from pbm.engine.steps import Phase
from pbm.letters.reader import read_letter
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world

# With the letters to play, and the orders that must have been on offer by then.
GAMES = {
    ("moscow/korea",): (24, "place move fly ferry enter abort Attack Intercept"),
    ("moscow/mideast", "nuclear"): (12, "move rail drop mobilize Attack Nuke"),
    ("red-star/01-tank-battle",): (14, "enter move break assault Fire"),
    ("red-star/10-airmobile-attack", "hidden", "observation"): (
        12,
        "place drop fly relocate observe entrench unentrench Fire Bombard",
    ),
}
SEEDS = {"red-star/10-airmobile-attack": 3}
"""For a game in which the usual seed does not lead to all of those."""
COUNTED = "would hold|within 5 hexes|send infantry in first|would have spent|no open path|11.32"
"""The faults that the limits keep a letter from, by some of their words."""
WHOLE_LETTER = 0
"""The line of a fault such as 'no line places NK-A1', which one order cannot avoid."""


def offers_by_letter(scenario, options, letters, seed=9):
    """Each position of a game that has no question in it, with a way to judge a letter there."""
    simulation = Simulation(load_world(scenario, options=tuple(options)), seed, "trial")
    referee = simulation.referee
    for number in range(letters):
        simulation.play(letters=number)
        position, game = referee.position, referee.game
        wanted, phase = letters_due(position)[0], game.next_step(position)

        def verdict(body, position=position, wanted=wanted, game=game):
            text = f"game trial\nside {wanted.side}\nletter {wanted.letter}\n{body}\nend"
            reading = read_letter(text, game, position)
            assert reading.faults == [], body
            return judge(game, position, wanted, reading.letter)

        if isinstance(phase, Phase):
            yield game.offers(game.play(position.seen_by(wanted.side)), wanted.side, phase), verdict


def check_unit_order(unit_order, offers, verdict, chance):
    hex_ = chance.choice(unit_order.places) if unit_order.places else ""
    if unit_order.verb == "enter" and unit_order.route:  # the script finds a way on from a gate
        hex_ = chance.choice(list(unit_order.route.network[unit_order.route.start]))
    line = unit_order.line.format(
        units=unit_order.unit, hex=f"{unit_order.via.get(hex_, '')} {hex_}"
    )
    before = (
        e.line.format(units=e.unit) for e in offers.unit_orders if unit_order.unit in e.becomes
    )
    faults = [
        f for f in verdict("\n".join([*before, line or "pass"])).faults if f.line != WHOLE_LETTER
    ]
    assert [fault for fault in faults if not re.search(COUNTED, str(fault))] == [], line


def check_target(target, verdict, chance):
    able = [name for name in target.sums[-1].attackers if name == unposted(name)]
    if not (able or target.boost):
        return
    units = chance.sample(able, chance.randint(1, len(able))) if able else []
    line = re.sub(r"\[(with.*?)\]", r"\1" * bool(units), target.line)
    line = re.sub(r"\[(.*?)\]", r"\1" * bool(target.boost), line)
    judgment = verdict(line.format(units=" ".join(units), boost=1))
    if target.doubt or re.search(COUNTED, str(judgment.faults)):
        return
    assert [fault for fault in judgment.faults if fault.line] == []
    sum_ = next(s for s in target.sums if s.attackers.keys() >= set(units))
    attack = sum(sum_.attackers[u] for u in units) + (target.boost.strength if target.boost else 0)
    for _, defense in sum_.defenses:
        column = [c for odds, c in target.table.columns if attack >= odds * defense][-1]
        told = f"{figure(attack)} to {figure(defense)} is (the column )?{re.escape(column.label)}"
        assert any(re.search(told, remark.message) for remark in judgment.remarks), told


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game[0])
def test_what_is_offered_is_legal_and_its_odds_are_those_that_check_gives(game):
    (letters, expected), chance, offered = GAMES[game], Random(1), set()
    for offers, verdict in offers_by_letter(game[0], game[1:], letters, SEEDS.get(game[0], 9)):
        for verb in sorted({unit_order.verb for unit_order in offers.unit_orders}):
            alike = [unit_order for unit_order in offers.unit_orders if unit_order.verb == verb]
            for unit_order in chance.sample(alike, min(3, len(alike))):
                check_unit_order(unit_order, offers, verdict, chance)
            offered.add(verb.split()[0])
        for target in offers.targets[:8]:
            check_target(target, verdict, chance)
            offered.add(target.label.split()[0])
    assert offered >= set(expected.split())
