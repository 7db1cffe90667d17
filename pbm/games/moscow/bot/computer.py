"""The computer player. It plans the front, and leaves the far rear to the random player's staff."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pbm.engine.game import Chance
from pbm.engine.grid.paths import Path
from pbm.engine.letter import allows
from pbm.engine.orders import Order
from pbm.engine.position import Unit
from pbm.engine.steps import Phase
from pbm.games.moscow.bot import air_war, player
from pbm.games.moscow.bot.appraisal import Appraisal
from pbm.games.moscow.bot.combat import Clause
from pbm.games.moscow.bot.manoeuvre import FAR, Manoeuvre, Stacks, close_with_the_enemy
from pbm.games.moscow.model import orders as kinds
from pbm.games.moscow.model.board import Board, names
from pbm.games.moscow.rules import camouflage, doctrine, headquarters, restrictions, setup
from pbm.games.moscow.rules.air import missions
from pbm.games.moscow.rules.combat import battle, compulsion, retreat
from pbm.games.moscow.rules.combat.attack_list import possible_attacks
from pbm.games.moscow.rules.fronts import DIVISIONS_ON_THE_BORDER
from pbm.games.moscow.rules.movement import land_movement
from pbm.wargame.bot.plan import Piece, Plan, Target, concentrate

_FRONT = 5
"""Hexes from the enemy."""


def propose(board: Board, side: str, phase: Phase[Board], chance: Chance) -> list[Order]:
    general = General(board, side, chance)
    match phase.name:
        case "setup":
            return general.set_up()
        case "movement":
            orders = general.movement()
            if board.special.must_close and board.special.must_attack(board, side):
                return close_with_the_enemy(board, side, phase, orders)
            return orders
        case "interception":
            return [*air_war.rebase(board, side), *air_war.interceptions(board, side)]
        case "combat":
            return [*air_war.rebase(board, side), *general.combat()]
        case "reaction":
            return [*air_war.rebase(board, side), *general.reaction()]
    return [*air_war.rebase(board, side), *general.mechanized()]


class General:
    def __init__(self, board: Board, side: str, chance: Chance) -> None:
        self._board, self._side, self._chance = board, side, chance
        self._paths: dict[str, dict[str, Path]] = {}

    @cached_property
    def _appraisal(self) -> Appraisal:
        return Appraisal(self._board, self._side)

    def set_up(self) -> list[Order]:
        """21.1, 21.2: the side that means to attack puts its best divisions on the border."""
        board, side, appraisal = self._board, self._side, self._appraisal
        if not board.scenario.is_for_capitals:
            return player.set_up(board, side, self._chance, appraisal.aims)
        units = setup.free_to_place(board, side)
        self._chance.shuffle(units)
        places = air_war.first_bases(board, side, [unit for unit in units if board.is_air(unit)])
        land = [unit for unit in units if not board.is_air(unit)]
        ranked = doctrine.by_worth(board, land, strongest=not appraisal.keeps_the_peace)
        guards = [u for u in ranked if board.kind(u) == "infantry"][:DIVISIONS_ON_THE_BORDER]
        pieces = []
        for unit in land:
            hexes = (
                setup.border(board, side) if unit in guards else setup.hexes_open_to(board, unit)
            )
            self._chance.shuffle(hexes)
            pieces.append(appraisal.piece(unit, hexes))
        places |= {piece.id: hex_ for piece, hex_ in Plan(pieces, appraisal.values).posts.items()}
        return [
            kinds.PlaceUnits(units=tuple(sorted(n for n in places if places[n] == hex_)), hex=hex_)
            for hex_ in sorted(set(places.values()))
        ]

    def _march(self, *, full: bool) -> Manoeuvre:
        board, appraisal = self._board, self._appraisal
        abroad = board.special.hexes_to_avoid(board, self._side)
        avoid = abroad if appraisal.keeps_the_peace or not full else ()
        return Manoeuvre(board, self._side, self._chance, appraisal.aims, avoid, full=full)

    def _pieces(self, march: Manoeuvre, able: Sequence[Unit]) -> list[Piece]:
        """All on the map. Those at the front that are `able` to move have a choice of hexes."""
        appraisal, pieces = self._appraisal, []
        for unit in self._board.land_units(self._side):
            if unit in able and appraisal.from_enemy.get(unit.place, FAR) <= _FRONT:
                paths = march.marching.destinations(unit, march.avoid)
                self._paths[unit.id] = {
                    h: p for h, p in paths.items() if h in self._board.ground.land
                }
            pieces.append(appraisal.piece(unit, [unit.place, *self._paths.get(unit.id, ())]))
        return pieces

    def _moves(self, march: Manoeuvre, plan: Plan) -> list[Order]:
        orders: list[Order] = []
        for piece, hex_ in plan.moves.items():
            march.send(self._board.unit(piece.id), hex_)
            orders.append(kinds.Move(units=(piece.id,), path=self._paths[piece.id][hex_]))
        march.ordered.update(self._paths)
        return orders

    def movement(self) -> list[Order]:
        board, side, march = self._board, self._side, self._march(full=True)
        land = self._pieces(march, land_movement.free_units(board, side))
        plan = Plan(land, self._appraisal.values)
        attacks = plan.attack(() if self._appraisal.keeps_the_peace else self._targets(land))
        flights = {
            target.hex: [board.unit(each.piece.id) for each in attackers if each.hex == target.hex]
            for target, attackers in attacks.items()
        }
        return [
            *air_war.rebase(board, side),
            *self._moves(march, plan),
            *player.Logistics(board, side, self._chance, march).to_the_front(),
            *march.everyone(),
            *air_war.sorties(board, side, flights, march.stacks, self._appraisal.from_enemy),
        ]

    def _targets(self, land: Sequence[Piece]) -> Iterator[Target]:
        board, posts = self._board, dict[str, dict[Piece, list[str]]]()
        enemies = board.enemy_hexes(self._side)
        for piece in land:
            unit = board.unit(piece.id)
            if board.counter(unit).attack and restrictions.may_attack(board, unit):
                for post in piece.reach:
                    for hex_ in (h for h in board.ground.exits[post] if h in enemies):
                        posts.setdefault(hex_, {}).setdefault(piece, []).append(post)
        for name, hexes in air_war.strikes(board, self._side, sorted(posts)).items():
            piece = self._appraisal.piece(board.unit(name))
            for hex_ in hexes:
                posts[hex_][piece] = [hex_]
        return (self._appraisal.target(hex_, posts[hex_]) for hex_ in sorted(posts))

    def reaction(self) -> list[Order]:
        board, command = self._board, headquarters.Command(self._board, self._side)
        able = filter(command.reaches, land_movement.mechanized_units(board, self._side))
        chosen = doctrine.by_worth(board, able, strongest=True)[: sum(command.ratings.values())]
        if not chosen:
            return []
        march = self._march(full=False)
        return self._moves(march, Plan(self._pieces(march, chosen), self._appraisal.values))

    def mechanized(self) -> list[Order]:
        board, side, march = self._board, self._side, self._march(full=False)
        pieces = self._pieces(march, land_movement.mechanized_units(board, side))
        return [
            *self._moves(march, Plan(pieces, self._appraisal.values)),
            *march.everyone(),
            *player.reinforce(board, side, self._chance, march, share=1),
            *player.replace(board, side, self._chance, march),
        ]

    def combat(self) -> list[Order]:
        board, side, appraisal = self._board, self._side, self._appraisal
        if appraisal.keeps_the_peace:
            return []
        pieces = {unit.id: appraisal.piece(unit) for unit in board.units_of(side)}
        targets = []
        for hex_, able in possible_attacks(board, side).items():
            if defenders := board.enemies_at(hex_, side):
                armed = (u for u in able if board.counter(u).attack)
                posts = {pieces[u.id]: [board.mission(u) or u.place] for u in armed}
                ways = self._retreats(camouflage.seen(board, defenders))
                lost = [0.05 if any(len(p) == n for p in ways) else 1 for n in (1, 2, 3)]
                targets.append(appraisal.target(hex_, posts, lost))
        attacks = {t.hex: [a.piece.id for a in each] for t, each in concentrate(targets).items()}
        self._meet_duties(attacks)
        engaged = {name for units in attacks.values() for name in units}
        idle = tuple(unit.id for unit in missions.flying(board, side) if unit.id not in engaged)
        orders: list[Order] = [kinds.Abort(units=idle)] if idle else []
        for hex_, units in attacks.items():
            clauses = tuple(self._clauses(hex_, [board.unit(name) for name in units]))
            orders.append(kinds.Attack(hex=hex_, units=tuple(units), clauses=clauses))
        return orders

    def _meet_duties(self, attacks: dict[str, list[str]]) -> None:
        """19.16, 20.2: a unit that must attack joins a battle, or else picks the weakest hex."""
        board, engaged = self._board, {name for units in attacks.values() for name in units}

        def drawback(hex_: str) -> tuple[bool, int]:
            defense = sum(board.counter(unit).defense for unit in board.land_at(hex_))
            return hex_ not in attacks, defense

        for name, hexes in compulsion.duties(board, self._side).items():
            if name not in engaged:
                attacks.setdefault(min(hexes, key=drawback), []).append(name)

    def _retreats(self, party: Sequence[Unit]) -> list[Path]:
        """The best path of each length, the longest first."""
        lengths = range(retreat.LONGEST, 0, -1)
        ways = (retreat.withdrawal(self._board, party, n, self._side).paths for n in lengths)
        return [paths[0] for paths in ways if paths]

    def _clauses(self, hex_: str, attackers: list[Unit]) -> Iterator[Clause]:
        board, land = self._board, battle.on_the_ground(self._board, attackers)
        if paths := self._retreats(camouflage.seen(board, board.enemies_at(hex_, self._side))):
            yield kinds.Retreats(who="defender", paths=_unlike(paths))
        for origin in sorted({unit.place for unit in land}):
            party = [unit for unit in land if unit.place == origin]
            if paths := self._retreats(party):
                yield kinds.Retreats(
                    who="attacker", units=tuple(names(party)), paths=_unlike(paths)
                )
        if leaders := self._leaders(hex_, land):
            yield kinds.Advance(units=tuple(names(leaders)), hex=hex_)
        yield kinds.Lose(units=tuple(names(doctrine.by_worth(board, attackers))))

    def _leaders(self, hex_: str, land: list[Unit]) -> list[Unit]:
        """The strongest that fit, of those that are better off there."""
        board, stacks, leaders = self._board, Stacks(self._board, self._side), list[Unit]()
        for unit in doctrine.by_worth(board, land, strongest=True):
            is_welcome = allows(restrictions.check_may_enter, board, unit, hex_)
            is_free = stacks.can_spare(unit) and stacks.fits(hex_, unit)
            if is_welcome and is_free and self._appraisal.is_better(hex_, unit.place, unit):
                stacks.send(unit, hex_)
                leaders.append(unit)
        return leaders


def _unlike(paths: Sequence[Path]) -> tuple[Path, ...]:
    """Without those that a longer one starts with."""
    return tuple(p for n, p in enumerate(paths) if all(q[: len(p)] != p for q in paths[:n]))
