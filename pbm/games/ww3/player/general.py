"""How a simulated player fights on land: toward the enemy's industry, and against what he meets."""

from collections.abc import Sequence
from functools import partial

from pbm.engine.orders import Order
from pbm.engine.paths import spread
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    amphibious,
    combat,
    forces,
    kinds,
    pipelines,
    restrictions,
    stacking,
    strategic,
    strengths,
    strikes,
    supply,
)
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, SUPPLY, TROOPS
from pbm.games.ww3.movement import MOVED, March, Marching
from pbm.games.ww3.orders import Advance, Assault, Attack, Bomb, Move, Nuke, Overrun, Rail, Ship
from pbm.games.ww3.overruns import Overrunning
from pbm.games.ww3.phases import StartOfLandMovement
from pbm.games.ww3.player.draft import Draft

FAR = 99
_REAR = 6


def distances(board: Board, side: str) -> dict[str, int]:
    """To the enemy's industry, or less readily to his troops."""
    foes, exits, neutral = board.foes(side), board.ground.exits.__getitem__, board.neutral_land()
    works = spread(
        [h for h in sorted(board.ground.industry) if board.holder(h) in foes], exits, avoid=neutral
    )
    troops = spread(sorted(board.troop_hexes(*foes)), exits, avoid=neutral)
    return {
        hex_: min(works.get(hex_, FAR), troops.get(hex_, FAR) + 2) for hex_ in board.ground.land
    }


class General(Draft):
    def write(self) -> list[Order]:
        self._away = distances(self.board, self.side)
        self.attempt(StartOfLandMovement(side=self.side))
        self._overrun()
        self._assault()
        self._redeploy()
        self._march()
        self._attack()
        self._strike()
        return self.orders

    def is_sound(self, trial: Board) -> bool:
        before = stacking.overstacked(self.board, self.side)
        return set(stacking.overstacked(trial, self.side)) <= set(before)

    def _free(self, *kinds_: str) -> list[list[Unit]]:
        """Less the garrison of a captured industrial hex."""
        board, parties = self.board, []
        units = (unit for unit in board.on_map(self.side, *kinds_) if MOVED not in unit.marks)
        for party in forces.grouped(units).values():
            hex_ = party[0].place
            is_prize = hex_ in board.ground.industry and (
                board.owner(hex_) != self.side or self._away[hex_] < 5
            )
            parties.append(
                party[is_prize and len(board.at(hex_, self.side, *TROOPS)) == len(party) :]
            )
        return sorted(filter(None, parties), key=lambda party: self._away[party[0].place])

    def _overrun(self) -> None:
        for party in self._free(LAND):
            near = self.board.ground.exits[party[0].place]
            for hex_ in (h for h in near if len(self.board.enemies_at(h, self.side, *TROOPS)) == 1):
                order = Overrun(path=(hex_,), units=forces.names(party))
                if self.whim(0.5) and self.attempt(
                    Overrunning(side=self.side, order=order, victims=(hex_,))
                ):
                    break

    def _assault(self) -> None:
        board, side = self.board, self.side
        for party in self._free(LAND):
            port = party[0].place
            if (boats := amphibious.boats_at(board, side, port)) and self._away[port] > 3:
                reach = board.ground.by_sea(
                    port, amphibious.RANGE, amphibious.closed_waters(board, side)
                )
                beaches = [
                    h
                    for h in reach
                    if h in board.ground.land and board.holder(h) in board.foes(side)
                ]
                beaches.sort(
                    key=lambda h: (
                        self._away[h] - 3 * (h in board.ground.ports) + 2 * self.chance.random()
                    )
                )
                orders = (
                    Assault(hex=hex_, units=forces.names(party[: len(boats)]))
                    for hex_ in beaches[:4]
                )
                any(self.attempt(amphibious.Assaulting(side=side, order=order)) for order in orders)

    def _redeploy(self) -> None:
        board, side = self.board, self.side
        ports = sorted(
            board.ports(side) | strategic.beachheads(board, side), key=lambda h: (self._away[h], h)
        )
        for party in reversed(self._free(LAND)):
            here = party[0].place
            if self._away[here] < _REAR or amphibious.boats_at(board, side, here):
                continue
            lines = strategic.stations(board, party[0], strategic.HEXES_TO_A_PORT)
            docks = [here] if here in ports else [port for port in ports if port in lines][:2]
            fronts = (
                [p for p in ports if self._away[p] + 3 < self._away[here]][:4]
                if pipelines.areas(board, side)
                else []
            )
            orders: list[Rail | Ship] = [
                Ship(units=forces.names(party[:1]), port="" if dock == here else dock, hex=front)
                for dock in docks
                for front in fronts
            ]
            goal = min(lines, key=lambda h: (self._away[h], h), default=here)
            if self._away[goal] + 4 < self._away[here]:
                orders.append(Rail(units=forces.names(party[:2]), hex=goal))
            any(self._shift(order, party) for order in orders)

    def _shift(self, order: Rail | Ship, party: Sequence[Unit]) -> bool:
        number, side = len(self.orders) + 1, self.side
        steps = (
            strategic.TurningDown(side=side, number=number, order=order),
            strategic.Redeploying(side=side, number=number, order=order),
        )
        if is_kept := self.attempt(*steps):
            self.board.mark(
                (
                    u
                    for u in self.board.on_map(side, LAND)
                    if u.marks.get(combat.FACE_DOWN) == number
                ),
                MOVED,
                0,
            )
        return is_kept

    def _march(self) -> None:
        board, side = self.board, self.side
        is_rash = restrictions.may_invade(board, side) and self.whim(0.1)
        docks = sorted(
            port for port in board.ports(side) if board.at(port, side, kinds.AMPH)
        ) or sorted(board.ports(side))
        for party in self._free(LAND, SUPPLY):
            here, supplied = party[0].place, supply.network(board, side)
            paths = March(board, party[0]).destinations(() if is_rash else board.neutral_land())

            def dislike(hex_: str, here: str = here, supplied: frozenset[str] = supplied) -> float:
                if self._away[here] >= FAR and docks:  # overseas: make for a port
                    return min(board.map.distance(hex_, dock) for dock in docks)
                lure = 3 * (hex_ in board.neutral_land())
                return (
                    min(self._away[hex_], self._away[here] + 1)
                    - lure
                    + 4 * (hex_ not in supplied)
                    + self.chance.random()
                )

            for goal in sorted([here, *paths], key=dislike)[:3]:
                going = party[: max(stacking.room(board, side, goal), 0)]
                if goal == here or (going and self._move(going, paths[goal])):
                    break

    def _move(self, party: Sequence[Unit], path: tuple[str, ...]) -> bool:
        units = forces.names(party)
        order = Move(units=units, goal=path[-1]) if self.whim(0.5) else Move(units=units, path=path)
        return self.attempt(Marching(side=self.side, order=order))

    def _attack(self) -> None:
        board, side = self.board, self.side
        for hex_ in sorted(board.troop_hexes(*board.foes(side)), key=lambda h: (self._away[h], h)):
            near = [
                unit for there in board.ground.exits[hex_] for unit in board.at(there, side, LAND)
            ]
            able = [
                u
                for u in near
                if forces.passes(partial(combat.check_may_attack, board, hexes=[hex_]), u)
            ]
            defenders = board.enemies_at(hex_, side, *TROOPS)
            if able and defenders and strengths.add_up(board, able, defenders).differential >= 0:
                welcome = [unit for unit in able if hex_ not in restrictions.closed_to(board, unit)]
                leaders = welcome[: min(max(len(welcome) - 1, 1), stacking.LIMIT)]
                clauses = (Advance(units=forces.names(leaders)),) if leaders else ()
                order = Attack(hexes=(hex_,), units=forces.names(able), clauses=clauses)
                self.attempt(combat.Attacking(side=side, number=0, order=order))

    def _strike(self) -> None:
        """Seldom, or Armageddon would cut most games short."""
        board, side = self.board, self.side
        targets = [
            hex_ for hex_ in sorted(board.ground.industry) if board.holder(hex_) in board.foes(side)
        ]
        if targets and (weapons := strikes.arsenal(board, side)):
            hex_, weapon = self.chance.choice(targets), forces.name_of(self.chance.choice(weapons))
            if self.whim(0.08):
                self.attempt(strikes.Nuking(side=side, order=Nuke(hex=hex_, unit=weapon)))
            elif self.whim(0.2):
                self.attempt(strikes.Bombing(side=side, order=Bomb(hex=hex_, unit=weapon)))
