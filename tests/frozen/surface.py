"""Lists pbm's public names, so that a later release can be held to them."""

import dataclasses
import inspect
import json
import pkgutil
import tempfile
from pathlib import Path
from typing import get_args

import click

from pbm.cli import main
from pbm.dice.invented import invent_page
from pbm.engine.orders import COMMON_ORDERS
from pbm.log import database
from pbm.mail.settings import Settings
from pbm.referee.simulation import FIRST_INVENTED_DAY
from pbm.worlds import catalogue
from pbm.worlds.installed import rules_of
from tests.conftest import pbm

API = {
    "pbm.worlds.catalogue": "load_world scenarios Listing",
    "pbm.referee.office": (
        "new_game open_game Office.view Office.report Office.form Office.auto_letter Office.pad "
        "Office.fill Office.write_reports"
    ),
    "pbm.referee.referee": "Referee.check Referee.take_letter Referee.take_page",
    "pbm.referee.verdict": "Verdict",
    "pbm.referee.authority": (
        "Authority Authority.rule Authority.rewind Authority.void Authority.postpone "
        "Authority.resign Authority.replace_player Authority.replace_key Authority.set_terms"
    ),
    "pbm.referee.fetching": "fetch_due",
    "pbm.referee.post": "Round Round.take",
    "pbm.referee.audit": "audit Audit Evidence",
    "pbm.referee.audit.cases": "audit_of read_receipts",
    "pbm.referee.archive.writing": "export",
    "pbm.referee.archive.importing": "import_game",
    "pbm.reports.reporter": "Reporter.units Report",
    "pbm.log.status": "Status",
    "pbm.mail.run": "run_once",
    "pbm.backup": "back_up restore Backup Restored",
    "pbm.referee.retaking": "resume abandon",
    "pbm.errors": "PbmError",
}

NEEDS = " needs "
"""Marks a line that may go, but may not come: a new demand breaks whoever did not meet it."""
_NEVER_DOCUMENTED = ("pbm.referee.office:Office.write_reports takes draw",)


def promises():
    parts = _commands(main, "pbm"), _json(), _games(), _api(), _tables(), _settings()
    return sorted({line for part in parts for line in part})


def broken(old, new):
    """The promises that are gone, and the new demands on what was already there."""
    kept = {*new, *_NEVER_DOCUMENTED}
    gone = [line for line in old if NEEDS not in line and line not in kept]
    demands = (line for line in new if NEEDS in line and line not in old)
    return gone + [line for line in demands if line.partition(NEEDS)[0] in old]


def _commands(command, name):
    yield name
    arguments = (p for p in command.params if isinstance(p, click.Argument))
    for number, argument in enumerate(arguments, start=1):
        yield f"{name} takes argument {number}"
        yield from [f"{name}{NEEDS}argument {number}"] * argument.required
    for option in (p for p in command.params if isinstance(p, click.Option)):
        values = getattr(option.type, "choices", ["" if option.is_flag else "VALUE"])
        yield from (f"{name} takes {flag} {v}".strip() for flag in option.opts for v in values)
        yield from [f"{name}{NEEDS}{option.opts[-1]}"] * option.required
    for word, part in getattr(command, "commands", {}).items():
        yield from _commands(part, f"{name} {word}")


def _json():
    """The commands that need no game. The frozen games hold the others' JSON."""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.csv")
        page.write_bytes(invent_page(FIRST_INVENTED_DAY, 1))
        for depth, *words in [1, "scenarios"], [1, "odds", "moscow", 7, 2], [2, "dice", page]:
            yield from _keys(json.loads(pbm(*words, "--json").stdout), f"json {words[0]}", depth)


def _keys(value, path, depth):
    if isinstance(value, list):
        yield from _keys(value[0], path, depth) if value else ()
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield f"{path} {key}"
            yield from _keys(inner, f"{path} {key}", depth - 1)


def _games():
    for listing in catalogue.scenarios():
        yield from (f"scenario {listing.id} side {side}" for side in listing.sides)
        yield from (f"scenario {listing.id} option {option}" for option in listing.options)
    for name in {listing.id.partition("/")[0] for listing in catalogue.scenarios()}:
        rules = rules_of(name)
        yield from (f"order {name} standing no {waiver}" for waiver in rules.waivers)
        for order in (*COMMON_ORDERS, *rules.orders):
            yield from _order(order, f"order {name}")
        for step in rules.steps:
            yield from _model(step, f"step {name} {step.name}")


def _order(order, prefix):
    yield from _model(order, name := f"{prefix} {order.name()}")
    yield from (f"{name} is written {' '.join(words)}" for words in order.spellings())
    yield from (f"{name} {n} may be {w}" for n, slot in order.slots().items() for w in slot.words)
    for clause in order.clause_types():
        yield from _order(clause, name)


def _model(model, name):
    yield name
    for key, field in model.model_fields.items():
        yield from [f"{name} has {field.alias or key}"] * (key not in ("order", "line"))
        yield from [f"{name}{NEEDS}{field.alias or key}"] * field.is_required()


def _api():
    for module, names in API.items():
        for name in (f"{module}:{name}" for name in names.split()):
            yield name
            if dataclasses.is_dataclass(thing := pkgutil.resolve_name(name)):
                fields = [field.name for field in dataclasses.fields(thing)]
                sums = [key for key, value in vars(thing).items() if isinstance(value, property)]
                yield from (f"{name} has {key}" for key in (*fields, *sums))
            elif not (inspect.isclass(thing) and issubclass(thing, Exception)):
                yield from _parameters(thing, name)


def _parameters(function, name):
    for number, parameter in enumerate(inspect.signature(function).parameters.values(), start=1):
        yield f"{name} takes {parameter.name}"
        if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} as argument {number}"
        if parameter.default is parameter.empty and parameter.kind != parameter.VAR_KEYWORD:
            yield f"{name}{NEEDS}{parameter.name}"


def _tables():
    for table in database.in_memory().tables:
        yield from (f"table {table.name} has {column}" for column in table.columns_dict)


def _settings(model=Settings, name="mail.toml"):
    yield from _model(model, name)
    for key, field in model.model_fields.items():
        for kind in get_args(field.annotation) or [field.annotation]:
            if hasattr(kind, "model_fields"):
                yield from _settings(kind, f"{name} {key}")
