"""How the help is laid out: the commands in groups, and each command's examples."""

import tomllib
from collections.abc import Mapping
from typing import Any

import click

from pbm.files.shipped import shipped

_GROUPS = {
    "Start": ("play", "demo", "scenarios", "new", "gamebox", "charts"),
    "Play": ("status", "draft", "check", "show", "report", "map"),
    "Referee": ("adjudicate", "pages", "mail", "serve", "read", "referee"),
    "Prove and keep": ("audit", "dice", "odds", "export", "import", "backup", "restore", "resume"),
}
_THE_REST = "Tools"


def list_in_groups(commands: Mapping[str, click.Command], formatter: click.HelpFormatter) -> None:
    grouped = {name for names in _GROUPS.values() for name in names}
    rest = tuple(name for name in commands if name not in grouped)
    width = max(map(len, commands))
    for title, names in {**_GROUPS, _THE_REST: rest}.items():
        list_whole(title, {n.ljust(width): commands[n] for n in names if n in commands}, formatter)


def list_whole(
    title: str, commands: Mapping[str, click.Command], formatter: click.HelpFormatter
) -> None:
    """Click would cut each command's purpose short at the end of the line."""
    with formatter.section(title):
        formatter.write_dl([(name, c.get_short_help_str(200)) for name, c in commands.items()])


class Group(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        list_whole("Commands", self.commands, formatter)


def add_examples(main: click.Group) -> None:
    """Real examples name scenarios and units, so they are data and not code."""
    _add(main, tomllib.loads((shipped("examples") / "commands.toml").read_text("utf-8")))


def _add(command: click.Command, table: Mapping[str, Any]) -> None:
    if lines := table.get("examples"):
        command.epilog = "\n  ".join(["\b\nExamples:", *lines])
    if isinstance(command, click.Group):
        for name, part in command.commands.items():
            _add(part, table.get(name, {}))
