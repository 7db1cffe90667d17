"""An archive: its bytes, its members, and the columns within them, which a forger signs anew."""

import io
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from pbm.engine.events import Json
from pbm.errors import PbmError
from pbm.log import chain, receipts
from pbm.log.receipts import Signer
from pbm.referee.archive import MANIFEST, entry_file
from pbm.referee.archive.importing import import_game
from pbm.referee.archive.writing import export
from pbm.referee.audit.cases import audit_of
from pbm.referee.folder import Folder
from pbm.referee.office import Office
from pbm.referee.simulation import Simulation
from pbm.worlds.catalogue import load_world
from tools.fuzz.target import Seed, Target

Members = dict[str, bytes]

_FREE = ("name", "dice", "terms", "orders", "details", "agreed", "facts", "changes", "content")
"""The columns that hold free text, or JSON of their own."""


def target(thorough: bool) -> Target:
    members = members_of(Simulation(load_world("moscow/korea"), 2, "fuzz"), letters=3)
    judge = partial(_judge, imports=thorough)
    seeds = [Seed(zipped(members, ZIP_DEFLATED), judge)]
    for name in (name for name in members if name != entry_file(0)):
        seeds.append(Seed(members[name], partial(_with_member, judge, members, name)))
    for number, rows in enumerate(_log_in(members)):
        for place, value in _places(rows):
            text = value if isinstance(value, str) else json.dumps(value)
            read = partial(_with_column, judge, members, (number, *place))
            seeds.append(Seed(text.encode(), read))
    return Target(seeds, ("pbm.referee", "pbm.log", "pbm.engine.position", "zipfile"))


def members_of(game: Simulation, letters: int | None) -> Members:
    """Those of a private archive that are ever read."""
    game.play(letters)
    with TemporaryDirectory() as scratch:
        path = Path(scratch) / "game.zip"
        export(Office(Folder(Path(scratch)), game.referee), path, private=True)
        with ZipFile(path) as archive:
            unread = ("reports/", "transcripts/")
            return {n: archive.read(n) for n in archive.namelist() if not n.startswith(unread)}


def _places(rows: chain.Rows) -> list[tuple[tuple[str, int, str], Json]]:
    """The longest value of each column, and each part of the world."""
    longest: dict[tuple[str, str], tuple[int, str]] = {}
    for table, index, row in ((t, i, row) for t in rows for i, row in enumerate(rows[t])):
        for column in (c for c in _FREE if isinstance(row.get(c), str)):
            if len(row[column]) > len(longest.get((table, column), (0, "[]"))[1]):
                longest[table, column] = index, row[column]
    places = [((table, index, column), text) for (table, column), (index, text) in longest.items()]
    world = json.loads(rows["game"][0]["world"]) if "game" in rows else {}
    parts = (key for key in ("sides", "map", "charts", "scenario") if key in world)
    return [*places, *((("game", 0, f"world.{key}"), world[key]) for key in parts)]


def _with_member(judge: Callable[[bytes], bool], members: Members, name: str, data: bytes) -> bool:
    return judge(zipped(members | {name: data}))


def _with_column(
    judge: Callable[[bytes], bool], members: Members, place: tuple[int, str, int, str], data: bytes
) -> bool:
    number, table, index, column = place
    log, text = _log_in(members), data.decode(errors="replace")
    column, _, part = column.partition(".")
    row = log[number][table][index]
    if part:
        row[column] = json.dumps(json.loads(row[column]) | {part: "?"}).replace('"?"', text)
    else:
        row[column] = text
    return judge(zipped(signed_anew(members, log)))


def _log_in(members: Members) -> list[chain.Rows]:
    count = json.loads(members[MANIFEST])["entries"]
    return [json.loads(members[entry_file(number)]) for number in range(count)]


def signed_anew(members: Members, log: list[chain.Rows]) -> Members:
    signer, head = Signer(), chain.NO_ENTRY
    (game,) = log[0]["game"]
    game["signer"] = signer.public
    for rows in log:
        (link,) = rows["entries"]
        link["previous"], link["commitments"] = head, json.dumps(chain.commitments(rows))
        link["hash"] = head = chain.entry_hash(rows)
        statement = receipts.receipt_for(rows, game["name"], signer.public).statement
        link["signature"] = signer.sign(receipts.message(statement))
    entries = {entry_file(number): json.dumps(rows).encode() for number, rows in enumerate(log)}
    manifest = json.loads(members[MANIFEST]) | {"head": head}
    return members | entries | {MANIFEST: json.dumps(manifest).encode()}


def zipped(members: Members, method: int = 0) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def _judge(data: bytes, *, imports: bool) -> bool:
    with TemporaryDirectory() as scratch:
        path, copy = Path(scratch) / "game.zip", Path(scratch) / "copy"
        path.write_bytes(data)
        audit = audit_of(path)
        json.dumps(audit.to_json())
        if imports and all(problem.part == "rules" for problem in audit.problems):
            try:
                import_game(path, copy)
            except PbmError:
                assert not copy.exists()
    return audit.ok
