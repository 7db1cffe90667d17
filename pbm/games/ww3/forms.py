"""The facts from which the templates make each letter's form, and each report's summary."""

from pbm.engine.letter import allows
from pbm.engine.position import Unit
from pbm.games.ww3 import (
    amphibious,
    escorts,
    forces,
    industry,
    kinds,
    neutrals,
    pipelines,
    reinforcements,
    stacking,
    stations,
    strikes,
    supply,
    surprise,
    victory,
    weather,
)
from pbm.games.ww3 import production as plans
from pbm.games.ww3.board import LOST, TRACK, Board, label
from pbm.games.ww3.kinds import LAND, MS, NAVAL, SUPPLY
from pbm.games.ww3.scenario import NEUTRAL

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
    def row(name: str, kind: str, work: str) -> list[object]:
        price = board.charts.prices[kind, work]
        return [name, price.points, price.turns, price.is_stand_in]

    def priced(units: list[Unit], work: str, check: forces.Check) -> list[list[object]]:
        groups = forces.grouped(unit for unit in units if allows(check, unit)).values()
        return [row(forces.names(group)[0], kinds.kind(group[0]), work) for group in groups]

    waiting = forces.grouped(reinforcements.waiting(board, side)).values()
    facts: Facts = {
        "due": [
            {"name": forces.names(u)[0], "places": reinforcements.places_for(board, u[0])}
            for u in waiting
        ]
    }
    if not board.scenario.has_production:
        return facts
    ruins = (h for h in sorted(board.ground.industry) if board.track(f"ruined:{h}") == 0)
    return facts | {
        "points": industry.points(board, side),
        "build": [
            row(what, what.partition("-")[2] or LAND, "build")
            for what in plans.catalogue(board, side)
        ],
        "rebuild": priced(
            board.at(LOST, side), "rebuild", lambda u: plans.check_can_rebuild(board, u)
        ),
        "refit": priced(
            board.on_map(side, *NAVAL), "refit", lambda u: plans.check_can_refit(board, u)
        ),
        "restore": [hex_ for hex_ in ruins if board.holder(hex_) == side],
    }


def _track(board: Board, side: str) -> dict[int, list[str]]:
    """17.2.2: it is open to all."""
    turns: dict[int, list[str]] = {}
    for unit in board.at(TRACK, side):
        turns.setdefault(unit.marks[reinforcements.READY], []).append(label(unit))
    return {
        t: [f"{due.count(n)} {n}" for n in sorted(set(due))] for t, due in sorted(turns.items())
    }


def summary(board: Board) -> Facts:
    tracks, nations = board.position.tracks, board.scenario.nations
    facts: Facts = {
        "season": board.season,
        "standing": victory.standing(board),
        "neutrals": [n.name for code, n in nations.items() if board.side_of(code) == NEUTRAL],
        "joined": {
            side: [
                neutrals.title(board, n[7:])
                for n in tracks
                if n.startswith("joined:") and tracks[n][0] == side
            ]
            for side in board.sides
        },
        "cut_off": sorted(pipelines.cut_off_countries(board))
        if board.scenario.has_land_stage
        else [],
        "damage": sorted(
            name.split(":")[::-1] for name in tracks if name.startswith(("struck:", "ruined:"))
        ),
        "ports": tracks.get("ports", []),
        "captured": {
            side: [
                h
                for h in sorted(board.ground.industry | board.ground.ports)
                if board.holder(h) == side != board.owner(h)
            ]
            for side in board.sides
        },
    }
    if board.scenario.has_production:
        facts["industry"] = {
            side: str(sum(industry.working(board, side).values())) for side in board.sides
        }
        facts["oil"] = {name: n for name, n in industry.oil_shortfalls(board).items() if n}
        facts["track"] = {side: _track(board, side) for side in board.sides}
    return facts
