"""What each unit adds to an attack on each hex, and the lines that can go under that attack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from pbm.engine.figures import listing
from pbm.engine.game import Column
from pbm.engine.offers import Alert, AttackClause, Sum, Table, Target, gathered
from pbm.engine.position import Unit
from pbm.games.moscow import (
    alerts,
    attack_list,
    battle,
    camouflage,
    carriers,
    contingencies,
    doctrine,
    interception,
    missiles,
    naval_combat,
    nuclear,
    restrictions,
    untried,
    warheads,
    zero_strength,
)
from pbm.games.moscow.board import Board, names
from pbm.games.moscow.scenario import NEUTRAL
from pbm.games.moscow.supply import Supply, for_combat

_WINS = ("Ex", "D1", "D2", "D3", "De")
_HOPELESS = Alert("{units} will be lost on any die, as things stand (11.52)", results=["Ae"])


def _table(board: Board, side: str) -> Table:
    results, shift = board.charts.results, board.special.column_shift(board, side)
    return Table([(Fraction(odds), results.column(odds, shift)) for odds in (0, *results.least)])


def _losses(board: Board, units: Sequence[Unit]) -> AttackClause:
    cheapest = names(doctrine.by_worth(board, units))
    return AttackClause("Losses, in order", "lose {units}", cheapest, suggested=len(cheapest))


def interceptions(board: Board, side: str) -> Iterator[Target]:
    stacks, table = interception.raids(board, side), _table(board, side)
    for hex_, able in interception.able_to_intercept(board, side).items():
        ours = {unit.id: Fraction(board.air_to_air(unit)) for unit in able}
        stack = stacks[hex_]
        overflights = gathered({u.id: alerts.for_interception(board, u, hex_) for u in able})
        for group in [[unit] for unit in stack] + [stack] * (len(stack) > 1):
            defense = Fraction(interception.air_strength(board, group))
            yield Target(
                hex_,
                f"Intercept {listing(names(group))}",
                f"intercept {' '.join(names(group))} with {{units}}",
                [Sum(ours, [("", defense)])],
                table,
                [_losses(board, able)],
                estimate="" if group == stack[:1] else "All above the lowest must be met at 1-1.",
                alerts=[*overflights, _HOPELESS],
            )


def attacks(board: Board, side: str) -> Iterator[Target]:
    supply = {**for_combat(board), NEUTRAL: Supply(board, NEUTRAL, "combat")}
    table = _table(board, side)
    for hex_, able in attack_list.possible_attacks(board, side).items():
        if not (defenders := board.targets_at(hex_, side)):
            yield from _strikes(board, hex_, able)
            continue
        costs = [Alert(message) for message in alerts.for_attack(board, side, hex_)]
        if attackers := [unit for unit in able if board.counter(unit).attack]:
            air = [unit for unit in attackers if board.is_air(unit)]
            sums = [battle.add_up(board, us, defenders, supply) for us in (air, attackers) if us]
            is_guess = any(untried.is_untried(board, unit) for unit in (*attackers, *defenders))
            yield Target(
                hex_,
                f"Attack {hex_}",
                f"attack {hex_} with {{units}}",
                [Sum({t.unit: t.strength for t in s.attackers}, [("", s.defense)]) for s in sums],
                table,
                list(_clauses(board, hex_, attackers, defenders)),
                estimate=_doubt(board, side, able, defenders),
                alerts=costs if is_guess else [*costs, _HOPELESS],
            )
        if armed := [unit for unit in able if warheads.is_armed(board, unit)]:
            yield replace(_nuclear(board, hex_, armed), alerts=costs)


def _doubt(board: Board, side: str, able: Sequence[Unit], defenders: Sequence[Unit]) -> str:
    if not board.enemies_at(defenders[0].place, side):
        return "This attacks a neutral, whose supply will change."
    if zero_strength.is_helpless(board, defenders):
        return "It falls to any land unit without a roll."
    doubts = [attack_list.guesswork(board, [*able, *defenders])]
    if brigades := [unit.id for unit in able if missiles.is_brigade(board, unit)]:
        doubts.append(f"type {listing(brigades, 'or')} into the line for a shift of one column")
    return " ".join(f"{doubt[0].upper()}{doubt[1:]}." for doubt in doubts if doubt)


def _strikes(board: Board, hex_: str, air: Sequence[Unit]) -> Iterator[Target]:
    ships = carriers.at(board, hex_)
    for group in [[ship] for ship in ships] + [ships] * (len(ships) > 1):
        sum_ = naval_combat.add_up(board, air, group)
        yield Target(
            hex_,
            f"Strike {listing(names(group))}",
            f"strike {' '.join(names(group))} with {{units}}",
            [Sum({t.unit: t.strength for t in sum_.attackers}, [("", sum_.defense)])],
            _table(board, air[0].side),
            [_losses(board, air)],
            alerts=[_HOPELESS],
        )


def _nuclear(board: Board, hex_: str, armed: Sequence[Unit]) -> Target:
    most = max(board.charts.nuclear)
    found = ((points, *nuclear.column_for(board, points, hex_)) for points in range(most + 1))
    columns = [(Fraction(p), Column(f"column {n}", tuple(cells))) for p, n, cells in found]
    points = {unit.id: Fraction(warheads.points_of(board, unit)) for unit in armed}
    doubt = "Supply, release and your stock of points are not counted here. It risks Armageddon."
    line = f"nuke {hex_} with {{units}}"
    return Target(hex_, f"Nuke {hex_}", line, [Sum(points, ())], Table(columns), estimate=doubt)


def _clauses(
    board: Board, hex_: str, attackers: Sequence[Unit], defenders: Sequence[Unit]
) -> Iterator[AttackClause]:
    land, theirs = battle.on_the_ground(board, attackers), "Defender retreats"
    side = attackers[0].side
    defenders = camouflage.seen(board, defenders)
    paths = contingencies.ways_back(board, defenders, side)
    if paths:
        covers = [["D1"], ["D2"], ["D3"]]
        yield AttackClause(theirs, "defender retreats {path}", (), paths, (), covers, suggested=1)
        in_the_way = (
            {} if board.is_veiled else contingencies.making_way(board, defenders, paths[0], side)
        )
        for units, hexes in in_the_way.items():
            line, ways = f"displace {' '.join(units)} to {{path}}", [(h,) for h in hexes]
            start = board.unit(units[0]).place
            yield AttackClause(
                f"Displace {listing(units)}", line, paths=ways, suggested=1, start=start
            )
    for origin in sorted({unit.place for unit in land}):
        party = [unit for unit in land if unit.place == origin]
        if backs := contingencies.ways_back(board, party, side):
            label, line = f"Retreat from {origin}", "attacker retreats {party} {path}"
            covers = [["A1"], ["A2"], ["A3"]]
            yield AttackClause(
                label, line, names(party), backs, (), covers, suggested=1, start=origin
            )
    country = board.ground.country[hex_]
    welcome = (u for u in land if country not in restrictions.closed_countries(board, u))
    leaders = doctrine.by_worth(board, welcome, strongest=True)
    fast = [unit.id for unit in leaders if board.counter(unit).is_mechanized]
    # The farthest comes first, since a unit takes the first line that is open to it.
    for depth, results in ((1, "D3"), (0, "D2 D3")) if fast else ():
        if trail := sorted({(path[depth],) for path in paths if len(path) > depth + 1}):
            label = f"Pursue on {listing(results.split(), 'or')}"
            line = f"on {results} advance {{units}} to {{path}}"
            yield AttackClause(label, line, fast, trail, along=theirs)
    if leaders:
        line = f"[on {{results}}] advance {{units}} to {hex_}"
        yield AttackClause(f"Advance into {hex_}", line, names(leaders), results=_WINS, suggested=2)
    yield _losses(board, attackers)
