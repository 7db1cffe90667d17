"""The facts from which the templates make each letter's form."""

from pbm.engine.position import Unit
from pbm.games.ww3.model import counters, forces
from pbm.games.ww3.model.board import Board
from pbm.games.ww3.model.counters import LAND, MS, NAVAL, SUPPLY
from pbm.games.ww3.rules import (
    armageddon,
    naval_combat,
    naval_supply,
    production,
    stacking,
    supply,
    surprise,
    transport,
    weather,
)


def _by_hex(units: list[Unit]) -> dict[str, tuple[str, ...]]:
    return {hex_: forces.names(here) for hex_, here in forces.by_place(units).items()}


def of_naval(board: Board, side: str) -> dict[str, object]:
    found, adrift = naval_supply.allot(board, side)
    ships = board.on_map(side, *(kind for kind in NAVAL if kind != MS))
    return {
        "ships": _by_hex(ships),
        "stations": [{"units": forces.names(each.units), "port": each.port} for each in found],
        "adrift": forces.names(adrift),
        "escorts": forces.names(unit for unit in ships if naval_combat.escorted_area(board, unit)),
        "merchants": forces.names(board.on_map(side, MS)),
        "multiple": surprise.attack_multiple(board, side),
        "first_strike": surprise.is_first_strike(board, side),
    }


def of_land(board: Board, side: str) -> dict[str, object]:
    units = board.on_map(side, LAND, SUPPLY)
    boats = (b for port in sorted(board.ports(side)) for b in transport.boats_at(board, side, port))
    unsupplied = (unit for unit in counters.of(units, LAND) if not supply.is_supplied(board, unit))
    return {
        "season": board.season,
        "stacks": [
            {"hex": hex_, "units": names, "points": weather.allowance(board, hex_)}
            for hex_, names in _by_hex(units).items()
        ],
        "unsupplied": forces.names(unsupplied),
        "overstacked": stacking.overstacked(board, side),
        "boats": forces.names(boats),
        "weapons": forces.names(armageddon.arsenal(board, side)),
        "multiple": surprise.attack_multiple(board, side),
    }


def of_production(board: Board, side: str) -> dict[str, object]:
    due = [
        {"name": forces.names(force)[0], "places": production.places_for(board, force[0])}
        for force in forces.grouped(production.waiting(board, side)).values()
    ]
    return {"due": due, **(_on_offer(board, side) if board.scenario.has_production else {})}


def _on_offer(board: Board, side: str) -> dict[str, object]:
    def row(name: str, kind: str, work: str) -> list[object]:
        price = board.charts.prices[kind, work]
        return [name, price.points, price.turns, price.is_stand_in]

    def rows(units: list[Unit], work: str) -> list[list[object]]:
        groups = forces.grouped(units).values()
        return [row(forces.names(group)[0], counters.kind(group[0]), work) for group in groups]

    new = production.catalogue(board, side)
    return {
        "points": production.points_of(board, side),
        "build": [row(what, what.partition("-")[2] or LAND, "build") for what in new],
        "rebuild": rows(production.rebuildable(board, side), "rebuild"),
        "refit": rows(production.refittable(board, side), "refit"),
        "restore": production.restorable(board, side),
    }
