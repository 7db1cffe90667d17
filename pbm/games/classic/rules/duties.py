"""Compulsory combat: every unit in contact attacks, and every enemy in contact is attacked."""

from collections import Counter
from collections.abc import Sequence

from pbm.engine.figures import listing
from pbm.engine.letter import IllegalOrderError
from pbm.games.classic.model.board import Board, names
from pbm.games.classic.model.orders import Attack

Contact = tuple[tuple[str, ...], str]
"""Units that attack together, and an enemy hex that they touch."""


def in_contact(board: Board, side: str) -> dict[str, list[str]]:
    """Each unit that touches the enemy, with the hexes."""
    enemies, near = board.enemy_hexes(side), board.ground.contact
    touched = {
        unit.id: sorted(enemies.intersection(near[unit.place])) for unit in board.on_map(side)
    }
    return {name: hexes for name, hexes in touched.items() if hexes}


def _undone(board: Board, side: str, attacks: Sequence[Attack]) -> tuple[list[str], list[str]]:
    owed = in_contact(board, side)
    idle = owed.keys() - {name for attack in attacks for name in attack.units}
    spared = {h for hexes in owed.values() for h in hexes} - {h for a in attacks for h in a.hexes}
    return sorted(idle), sorted(spared)


def check(board: Board, side: str, attacks: Sequence[Attack]) -> None:
    rule, (idle, spared) = board.rules.combat.rule, _undone(board, side, attacks)
    with board.judging(None):
        if idle:
            message = f"{listing(idle)} must attack, being next to the enemy"
            raise IllegalOrderError(rule, message, "add each to an attack")
    with board.judging(None):
        if spared:
            message = f"{listing(spared)} must be attacked, being next to your units"
            raise IllegalOrderError(rule, message, "one attack may take on several hexes")


def contacts(board: Board, side: str) -> list[Contact]:
    def party(name: str) -> tuple[str, ...]:
        stack = board.at(board.unit(name).place, side)
        return names(stack) if board.rules.combat.stacks_fight_as_one else (name,)

    owed = in_contact(board, side).items()
    return list(dict.fromkeys((party(name), hex_) for name, hexes in owed for hex_ in hexes))


def covering(some: Sequence[Contact]) -> list[Attack]:
    """Attacks that meet every duty. The contacts that come first are dropped if they can be."""
    kept, ends = [], Counter(end for contact in some for end in contact)
    for contact in some:
        if all(ends[end] > 1 for end in contact):
            ends.subtract(contact)
        else:
            kept.append(contact)
    attacks: dict[tuple[str, ...], list[str]] = {}
    for party in dict.fromkeys(party for party, _ in kept):
        hexes = tuple(sorted(hex_ for other, hex_ in kept if other == party))
        attacks.setdefault(hexes, []).extend(party)
    return [Attack(hexes=hexes, units=tuple(units)) for hexes, units in sorted(attacks.items())]


def made_good(board: Board, side: str, attacks: list[Attack]) -> list[Attack]:
    """For a list that was written in advance, and that the enemy's orders have since upset."""
    if not any(_undone(board, side, attacks)):
        return attacks
    meant = {(name, hex_) for attack in attacks for name in attack.units for hex_ in attack.hexes}
    return covering(sorted(contacts(board, side), key=lambda c: (c[0][0], c[1]) in meant))
