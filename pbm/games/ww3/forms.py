"""The facts from which the templates make each letter's form."""

from pbm.engine.position import Unit
from pbm.games.ww3 import (
    amphibious,
    escorts,
    forces,
    industry,
    kinds,
    reinforcements,
    stacking,
    stations,
    strikes,
    supply,
    surprise,
    weather,
)
from pbm.games.ww3 import production as plans
from pbm.games.ww3.board import Board
from pbm.games.ww3.kinds import LAND, MS, NAVAL, SUPPLY

Facts = dict[str, object]


def _by_hex(units: list[Unit]) -> dict[str, tuple[str, ...]]:
    return {hex_: forces.names(here) for hex_, here in forces.by_place(units).items()}


def naval(board: Board, side: str) -> Facts:
    found, adrift = stations.allot(board, side)
    ships = board.on_map(side, *(kind for kind in NAVAL if kind != MS))
    return {
        "ships": _by_hex(ships),
        "stations": [{"units": forces.names(each.units), "port": each.port} for each in found],
        "adrift": forces.names(adrift),
        "escorts": forces.names(unit for unit in ships if escorts.charge_of(board, unit)),
        "merchants": forces.names(board.on_map(side, MS)),
        "multiple": surprise.attack_multiple(board, side),
        "first_strike": surprise.is_first_strike(board, side),
    }


def land(board: Board, side: str) -> Facts:
    units = board.on_map(side, LAND, SUPPLY)
    boats = [
        boat
        for port in sorted(board.ports(side))
        for boat in amphibious.boats_at(board, side, port)
    ]
    return {
        "season": board.season,
        "stacks": [
            {"hex": hex_, "units": names, "points": weather.allowance(board, hex_)}
            for hex_, names in _by_hex(units).items()
        ],
        "unsupplied": forces.names(
            u for u in kinds.of(units, LAND) if not supply.is_supplied(board, u)
        ),
        "overstacked": stacking.overstacked(board, side),
        "boats": forces.names(boats),
        "weapons": forces.names(strikes.arsenal(board, side)),
        "multiple": surprise.attack_multiple(board, side),
    }


def production(board: Board, side: str) -> Facts:
    due = [
        {"name": forces.names(force)[0], "places": reinforcements.places_for(board, force[0])}
        for force in forces.grouped(reinforcements.waiting(board, side)).values()
    ]
    return {"due": due, **(_on_offer(board, side) if board.scenario.has_production else {})}


def _on_offer(board: Board, side: str) -> Facts:
    def row(name: str, kind: str, work: str) -> list[object]:
        price = board.charts.prices[kind, work]
        return [name, price.points, price.turns, price.is_stand_in]

    def rows(units: list[Unit], work: str) -> list[list[object]]:
        groups = forces.grouped(units).values()
        return [row(forces.names(group)[0], kinds.kind(group[0]), work) for group in groups]

    new = plans.catalogue(board, side)
    return {
        "points": industry.points(board, side),
        "build": [row(what, what.partition("-")[2] or LAND, "build") for what in new],
        "rebuild": rows(plans.rebuildable(board, side), "rebuild"),
        "refit": rows(plans.refittable(board, side), "refit"),
        "restore": plans.restorable(board, side),
    }
