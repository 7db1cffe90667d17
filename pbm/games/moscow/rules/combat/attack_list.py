"""11.1, 11.2 and 23.23 Judges an attack list before any of it is fought."""

from collections.abc import Sequence
from functools import cached_property

from pbm.engine import standing
from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError, allows
from pbm.engine.orders import of_type
from pbm.engine.position import Unit
from pbm.games.moscow.model import orders
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.model.charts import RESULTS
from pbm.games.moscow.model.counters import Mark
from pbm.games.moscow.rules import camouflage, neutrals, restrictions, special_units, supply
from pbm.games.moscow.rules.air import missions
from pbm.games.moscow.rules.combat import advice, battle, compulsion, nuclear, results, retreat
from pbm.games.moscow.rules.combat.retreat import check_shape
from pbm.games.moscow.rules.combat.untried import is_helpless, is_untried

_LONGEST_ADVANCE = 2
"""Hexes beyond the target: the longest retreat leaves that many vacant behind it."""


Listed = orders.Attack | orders.Nuke | orders.Strike


def possible_attacks(board: Board, side: str) -> dict[str, list[Unit]]:
    """Each hex that the side could attack, with the units that could join in."""
    targets = board.target_hexes(side)
    able: dict[str, list[Unit]] = {}
    for unit in board.land_units(side):
        near = targets.intersection(special_units.hovercraft_exits(board, unit)[unit.place])
        for hex_ in near if near and _could_attack(board, unit) else ():
            able.setdefault(hex_, []).append(unit)
    for hex_, stack in missions.stacks(board, side).items():
        if hex_ in targets or hex_ in special_units.hostile_ships(board, side):
            able.setdefault(hex_, []).extend(stack)
    return dict(sorted(able.items()))


def _could_attack(board: Board, unit: Unit) -> bool:
    can_join = board.counter(unit).attack or special_units.is_missile_brigade(board, unit)
    return bool(can_join or nuclear.is_armed(board, unit)) and restrictions.may_attack(board, unit)


def is_in_contact(board: Board, side: str) -> bool:
    """Whether anyone who cannot see into the side's stacks must allow that it could attack."""
    targets, around = board.target_hexes(side), board.map.neighbours
    is_near = any(not targets.isdisjoint(around[unit.place]) for unit in board.land_units(side))
    return is_near or bool(missions.flying(board, side))


def declare(board: Board, side: str, attacks: Sequence[Listed]) -> None:
    """16.12, 16.42: a nation takes offence as soon as an attack on it is ordered."""
    for attack in (attack for attack in attacks if not isinstance(attack, orders.Strike)):
        is_possible = any(_is_in_position(board, side, name, attack.hex) for name in attack.units)
        if is_possible and board.targets_at(attack.hex, side):
            neutrals.strike(board, side, attack.hex, attack)


def launch(board: Board, side: str, attacks: Sequence[Listed]) -> None:
    """The list is public, and so a unit that it names has shown itself (14.0)."""
    named = (board.unit(name) for attack in attacks for name in attack.units)
    camouflage.show(board, (unit for unit in named if unit.side == side))
    for number, attack in enumerate(attacks, start=1):
        if isinstance(attack, orders.Strike):
            hex_ = board.unit(attack.targets[0]).place
            board.then(battle.NavalStrike(side=side, number=number, hex=hex_, order=attack))
        elif isinstance(attack, orders.Nuke):
            board.then(nuclear.NuclearAttack(side=side, number=number, attack=attack))
        else:
            board.then(battle.Battle(side=side, number=number, attack=attack))


def _is_in_position(board: Board, side: str, name: str, hex_: str) -> bool:
    return allows(lambda: battle.check_in_position(board, board.in_play(side, name, "11.11"), hex_))


def guesswork(board: Board, fighting: Sequence[Unit]) -> str:
    """Why the odds of a battle cannot be known beforehand; empty if they can."""
    hidden = len(fighting) - len(camouflage.seen(board, fighting))
    doubts = [f"leave out {hidden} that you cannot see (14.0)"] * bool(hidden)
    if any(is_untried(board, unit) for unit in fighting):
        doubts.append("take each untried unit as the middle one of its kind (11.91)")
    return f"these odds are a guess: they {listing(doubts)}" if doubts else ""


class AttackList:
    def __init__(self, board: Board, side: str) -> None:
        self._board, self._side = board, side
        self._targets: dict[str, orders.Attack | orders.Nuke] = {}
        self._committed: set[str] = set()
        self._struck: set[str] = set()
        self._warheads = 0
        self._duties = compulsion.duties(board, side)

    @cached_property
    def _supply(self) -> dict[str, supply.Supply]:
        """Not judged sooner: aborts, and the attack that starts a war (21.4), can change it."""
        return supply.for_combat(self._board)

    def check_all(self, attacks: Sequence[Listed]) -> None:
        board = self._board
        for attack in attacks:
            if isinstance(attack, orders.Strike):
                self._check_strike(attack)
            else:
                self._check(attack)
        named = {name for attack in attacks for name in attack.units}
        bombed = {attack.hex for attack in attacks if isinstance(attack, orders.Nuke)}
        compulsion.check_attacking(board, self._duties, named, bombed)
        self._warn_of_idle_air()

    def _check(self, attack: orders.Attack | orders.Nuke) -> None:
        board = self._board
        with board.judging(attack):
            if isinstance(attack, orders.Nuke):
                nuclear.check_option(board)
            defenders = self._defenders(attack.hex)
            with board.judging(attack):
                self._claim_target(attack)
            attackers = []
            for name in attack.units:
                with board.judging(attack):
                    attackers.append(self._commit(name, attack))
            complete = len(attackers) == len(attack.units)
            self._check_clauses(attack, attackers if complete else None, defenders)
            if complete and isinstance(attack, orders.Nuke):
                self._check_warheads(attack, attackers)
            elif complete and isinstance(attack, orders.Attack):
                for unit in attackers:
                    special_units.check_supports(board, unit, attackers)
                board.special.hostile_act(board, self._side, attack)
                if board.advises:
                    self._advise(attack, attackers, defenders)
                    self._warn_of_idle_paths(attack, attackers, defenders)

    def _check_strike(self, strike: orders.Strike) -> None:
        board, side = self._board, self._side
        with board.judging(strike):
            ships = battle.ships_attacked(board, side, strike)
            if again := self._struck.intersection(strike.targets):
                message = f"{min(again)} is attacked twice"
                raise IllegalOrderError("11.14", message, "join the two strikes")
            self._struck.update(strike.targets)
            air = [battle.striker(board, side, n, ships[0].place) for n in strike.units]
            for unit in air:
                self._engage(unit.id)
            results.check_losses(board, strike.clauses, strike.units)
            sum_ = battle.add_up_at_sea(board, air, ships)
            board.note(strike, results.prospects(sum_.attackers, sum_.defenders, sum_.column))
            advice.alert_if_hopeless(board, strike, air, sum_.column)

    def _claim_target(self, attack: orders.Attack | orders.Nuke) -> None:
        earlier = self._targets.get(attack.hex)
        self._targets[attack.hex] = attack
        if earlier:
            alike = earlier.order == attack.order  # 12.0: the two kinds cannot be joined
            way_out = "join the two attacks" if alike else "attack it in one way only"
            raise IllegalOrderError("11.14", f"{attack.hex} is attacked twice", way_out)

    def _defenders(self, hex_: str) -> list[Unit]:
        """Neutrals stay neutral only where no unit named can attack them, which is the fault."""
        strangers = self._board.targets_at(hex_, self._side)
        if strangers and not self._board.enemies_at(hex_, self._side):
            return strangers
        return battle.defenders_of(self._board, self._side, hex_)

    def _check_warheads(self, attack: orders.Nuke, attackers: list[Unit]) -> None:
        board = self._board
        points = sum(nuclear.points_of(board, unit) for unit in attackers)
        nuclear.check_stock(board, self._side, self._warheads + points)
        self._warheads += points
        nuclear.advise(board, attack, points)

    def _warn_of_idle_air(self) -> None:
        idle = [
            u.id for u in missions.flying(self._board, self._side) if u.id not in self._committed
        ]
        if idle:
            message = f"no attack names {listing(idle)}, which will fly home"
            self._board.warn(None, "11.12", message, "list air units after `with`, like any other")

    def _commit(self, name: str, attack: orders.Attack | orders.Nuke) -> Unit:
        board, side = self._board, self._side
        if isinstance(attack, orders.Nuke):
            unit = nuclear.striker(board, side, name, attack.hex, self._supply[side])
        else:
            unit = battle.attacker(board, side, name, attack.hex)
        self._engage(name)
        return unit

    def _engage(self, name: str) -> None:
        if name in self._committed:  # 11.24: nor can its strength be split
            raise IllegalOrderError("11.14", f"{name} attacks twice", "give it one attack")
        self._committed.add(name)

    def _check_clauses(
        self,
        attack: orders.Attack | orders.Nuke,
        attackers: list[Unit] | None,
        defenders: list[Unit],
    ) -> None:
        """Slips that no result could make legal. With `attackers` None, theirs cannot be judged."""
        board = self._board
        results.check_losses(board, attack.clauses, attack.units)
        land = battle.on_the_ground(board, attackers or ())
        for clause in attack.clauses:
            with board.judging(clause):
                if isinstance(clause, orders.Retreats) and clause.who == "defender":
                    self._check_retreats(clause, defenders)
                elif isinstance(clause, orders.Retreats) and attackers:
                    self._check_retreats(clause, land)
                elif isinstance(clause, orders.Advance) and attackers:
                    if isinstance(attack, orders.Nuke):
                        nuclear.check_advance(clause, attack.hex)
                    self._check_advance(clause, attack.hex, land)
                elif isinstance(clause, orders.Displace):
                    board.ground.check_land(clause.hex, "11.62")

    def _check_retreats(self, clause: orders.Retreats, units: Sequence[Unit]) -> None:
        board = self._board
        in_sight = names(camouflage.seen(board, units))
        results.check_named(clause.units, in_sight, "11.12", f"a land unit of the {clause.who}")
        meant = [unit for unit in units if unit.id in clause.units or not clause.units]
        origins = sorted({unit.place for unit in meant})
        if not origins:
            message = "air units fly home, and need no path"
            raise IllegalOrderError("11.6", message, "drop this line")
        for path in clause.paths:
            refusals = []
            for origin in [o for o in origins if path[0] in board.map.neighbours[o]] or origins[:1]:
                try:
                    check_shape(board, origin, path, special_units.hovercraft_exits(board, *meant))
                except IllegalOrderError as error:
                    refusals.append(error)
                else:
                    break
            else:
                raise refusals[0]
            self._warn_of_borders(clause, meant, path)

    def _warn_of_borders(
        self, clause: orders.Retreats, units: list[Unit], path: Sequence[str]
    ) -> None:
        """Not a fault, since a border may yet open, and a short retreat may stop before it."""
        if not (board := self._board).advises:
            return
        beside = [unit for unit in units if path[0] in board.map.neighbours[unit.place]]
        try:
            restrictions.check_may_retreat(board, beside, path)
        except IllegalOrderError as error:
            board.warn(clause, error.rule, error.message, "add another path after `else`")

    def _check_advance(self, clause: orders.Advance, target: str, land: Sequence[Unit]) -> None:
        board = self._board
        results.check_named(clause.units, names(land), "11.81", "a land unit in this attack")
        if lost := [result for result in clause.results if result.startswith("A")]:
            message = f"the attacker does not advance on {lost[0]}"
            raise IllegalOrderError("11.81", message, "name D1, D2, D3, De or Ex")
        board.ground.check_land(clause.hex, "11.84")
        beyond = board.map.distance(target, clause.hex)
        lengths = [max(results.retreat_length(result) - 1, 0) for result in clause.results]
        if beyond > max(lengths, default=_LONGEST_ADVANCE):
            message = f"no such result leaves {clause.hex} on the path of retreat from {target}"
            raise IllegalOrderError("11.84", message, f"advance to {target}")
        for unit in board.surviving(clause.units):
            restrictions.check_may_enter(board, unit, clause.hex)
            if beyond and not board.counter(unit).is_mechanized:
                message = f"{unit.id} is infantry, and advances one hex"
                raise IllegalOrderError("11.83", message, f"advance it to {target}")

    def _advise(self, attack: orders.Attack, attackers: list[Unit], defenders: list[Unit]) -> None:
        board = self._board
        by_land = battle.has_land_support(board, attackers)
        if by_land and is_helpless(board, defenders):
            board.note(attack, f"{attack.hex} has no defense, and falls without a roll")
            advice.alert_of_hollow(board, attack, attackers)
            self._warn_of_advances(attack, defenders, ["De"])
            return
        sum_ = battle.add_up(board, attackers, defenders, self._supply)
        board.note(attack, results.prospects(sum_.attackers, sum_.defenders, sum_.column))
        advice.alert_of_hollow(board, attack, attackers)
        advice.alert_of_attack(board, attack, attackers, defenders, sum_.column)
        possible = sorted({cell.value for cell in sum_.column.cells})
        if doubt := guesswork(board, [*attackers, *defenders]):
            board.note(attack, doubt)
            possible = sorted(RESULTS)
        land = battle.on_the_ground(board, attackers)
        mobile = [u for u in camouflage.seen(board, defenders) if Mark.MOBILIZING not in u.marks]
        for who, units in (("defender", mobile), ("attacker", land)):
            self._warn_of_open_retreats(attack, who, units, possible)
        on_file = standing.answers_for(board, self._side, orders.StandingLose)
        losses_known = on_file or len(attackers) == 1 or results.losses_wished(attack.clauses)
        if "Ex" in possible and not losses_known:
            message = "there is no `lose` line for Ex, so you may be asked a question"
            board.warn(attack, "23.23", message, "list your units in the order you would lose them")
        may_win = any(not result.startswith("A") for result in possible)
        if land and may_win and not of_type(orders.Advance, attack.clauses):
            board.warn(attack, "23.13", "there is no `advance` line, so no unit will advance")
        self._warn_of_advances(attack, defenders, possible)

    def _is_faulty(self, attack: orders.Attack) -> bool:
        """A fault says all that there is to say of a line."""
        return any(fault.order in attack.clauses for fault in self._board.faults)

    def _warn_of_advances(
        self, attack: orders.Attack, defenders: list[Unit], possible: list[str]
    ) -> None:
        if not self._is_faulty(attack):
            seen = camouflage.seen(self._board, defenders)
            advice.warn_of_advances(self._board, attack, seen, possible)

    def _warn_of_idle_paths(
        self, attack: orders.Attack, attackers: list[Unit], defenders: list[Unit]
    ) -> None:
        if self._is_faulty(attack):
            return
        board, is_first = self._board, len(self._targets) == 1
        land = battle.on_the_ground(board, attackers)
        sides = {"attacker": (land, defenders), "defender": (defenders, land)}
        for line in of_type(orders.Retreats, attack.clauses):
            units, enemies = sides[line.who]
            if is_first:
                enemies = [u for foe in board.opposed(units[0].side) for u in board.land_units(foe)]
            advice.warn_of_closed_paths(board, line, enemies)
            advice.warn_of_shared_paths(board, line, units)
        advice.warn_of_displacements(board, attack, self._side, is_first=is_first)

    def _warn_of_open_retreats(
        self, attack: orders.Attack, who: str, units: Sequence[Unit], possible: Sequence[str]
    ) -> None:
        longest = {
            u.id: max(map(len, retreat.paths_ordered(self._board, attack, who, u)), default=0)
            for u in units
        }
        theirs = {r: results.retreat_length(r) for r in possible if r[0] == who[0].upper()}
        pathless = [name for name, n in longest.items() if n < max(theirs.values(), default=0)]
        if pathless:
            uncovered = listing((r for r, n in theirs.items() if n > min(longest.values())), "or")
            whom = listing(pathless)
            is_asked = who == "attacker" and self._board.has_fog
            outcome = "you would be asked" if is_asked else "the defender would choose"
            message = f"no retreat covers {uncovered} for {whom}, so {outcome}"
            self._board.warn(attack, "23.12", message, f"add `{who} retreats` and a path")
