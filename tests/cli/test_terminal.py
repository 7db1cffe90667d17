"""What the terminal shows: the next command, tables, progress, help and completion."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from pbm import __version__
from pbm.cli import main
from pbm.worlds.catalogue import load_world
from tests.conftest import SETUPS, Table, pbm

COLOUR = re.compile(r"\x1b\[[\d;]*3\d[\d;]*m")


def on_a_terminal(*words, **settings):
    """All that pbm writes to a real terminal."""
    ours, its = pytest.importorskip("pty").openpty()
    usual = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    environment = {**usual, "TERM": "xterm", "COLUMNS": "100", "PYTHONUTF8": "1", **settings}
    call, shown = [sys.executable, "-m", "pbm", *map(str, words)], b""
    with subprocess.Popen(call, stdout=its, stderr=its, env=environment):
        os.close(its)
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(ours, 65536):
                shown += more
    os.close(ours)
    return shown.decode()


def commands_in(text):
    return [shlex.split(line) for line in re.findall(r"`pbm (.*?)`", text)]


def test_status_says_who_owes_what_and_its_commands_work(tmp_path):
    game = Table(tmp_path / "it's on")
    pbm("new", game.path, "--scenario", "moscow/korea")
    said = pbm("status", game.path).stdout
    assert "north owes letter 1 (setup) and south owes letter 2 (setup)" in said
    game.play("north", SETUPS["north"])
    said = pbm("status", game.path).stdout
    draft, adjudicate = commands_in(said)
    assert "Now south owes letter 2 (setup)" in said and "letter 2" in pbm(*draft).stdout
    assert pbm(*adjudicate[:-1], game.letter("south", SETUPS["south"])).exit_code == 0


def test_status_names_the_page_that_is_due(table):
    while not (day := table.status["page_due"]):
        table.play_on(letters=1)
    said, path = pbm("status", table.path).stdout, str(table.path)
    assert f"the page of {day}" in said
    assert commands_in(said) == [["pages", "fetch", path], ["adjudicate", path]]


def test_status_offers_the_book_at_the_end(fresh):
    fresh.act("resign", "north")
    said = pbm("status", fresh.path).stdout
    assert "south has won" in said and commands_in(said) == [["report", str(fresh.path), "--book"]]


def test_status_and_help_load_neither_rich_nor_the_rules(fresh):
    for words in (["status", fresh.path], ["--help"]):
        imported = on_a_terminal(*words, PYTHONPROFILEIMPORTTIME="1")
        assert "click" in imported
        assert not re.search(r"\| +(rich|jinja2|pydantic|pbm\.games)\b", imported)


def test_piped_tables_are_plain(played, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    for words in (["scenarios"], ["show", played.path], ["audit", played.path]):
        assert re.fullmatch(r"[ -~\n]+", pbm(*words).output)
    assert re.search(r"(?m)^north +NK-I1 +\S.* infantry +\d", pbm("show", played.path).stdout)
    lines = pbm("odds", "moscow", 13, 4).stdout.splitlines()
    assert lines[:2] == ["13 to 4 is column 3-1", "die  result  source"]
    assert lines[2].startswith("  1  De      ") and len(lines) == 8


def test_a_terminal_gets_drawn_tables_in_colour_unless_it_declines():
    drawn = on_a_terminal("odds", "moscow", 13, 4)
    assert "─" in drawn and COLOUR.search(drawn)
    assert not COLOUR.search(on_a_terminal("odds", "moscow", 13, 4, NO_COLOR="1"))
    assert "\x1b" not in on_a_terminal("odds", "moscow", 13, 4, TERM="dumb")


def test_progress_is_shown_on_a_terminal_alone():
    words = ("simulate", "--scenario", "moscow/korea", "--games", 2, "--letters", 3)
    assert "game 2 of 2, letter 3" in on_a_terminal(*words)
    assert pbm(*words).stderr == ""


def test_scenarios_can_be_narrowed():
    listed = pbm("scenarios", "moscow/nato").stdout
    assert "reliability" in listed and "korea" not in listed and "hidden" not in listed
    assert "did you mean moscow/korea?" in pbm("scenarios", "moscow/corea").stderr


def test_the_pad_is_printed_and_explained(tmp_path):
    game = Table(tmp_path / "korea")
    assert "-pad.html is that side's" in pbm("new", game.path, "--scenario", "moscow/korea").stdout
    written = (game.path / "reports" / "000-north-pad.html").read_text(encoding="utf-8")
    assert pbm("report", game.path, "--pad", "--side", "north").stdout == written
    assert "-pad.html is that side's" in game.play("north", SETUPS["north"]).stdout
    refused = pbm("report", game.path, "--pad", "--side", "north")
    assert refused.exit_code == 1 and "no letter is due from north" in refused.stderr
    assert pbm("report", game.path, "--pad", "--side", "north", "--at", 0).stdout == written
    assert pbm("report", game.path, "--pad").exit_code == 2


def every_command(command=main, path=()):
    yield path
    for name, part in getattr(command, "commands", {}).items():
        yield from every_command(part, (*path, name))


@pytest.mark.parametrize("path", list(every_command()), ids=" ".join)
def test_each_command_has_examples_that_parse(path, monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda _, value, *__: Path(value))
    block = pbm(*path, "--help").stdout.partition("Examples:\n")[2].split("\n\n")[0]
    assert max(map(len, block.splitlines())) <= 80
    examples = [shlex.split(line.split(">")[0]) for line in block.replace("\\\n", "").splitlines()]
    assert any(tuple(words[1 : len(path) + 1]) == path for words in examples)
    for program, *words in examples:
        assert program == "pbm"
        command = main
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        if words != ["--help"]:
            given = command.make_context("pbm", words).params
            if "/" in (given.get("scenario") or ""):  # not `open`, or a gamebox's folder
                load_world(given["scenario"], options=given.get("options", ()))


def test_help_lists_every_command_once_and_in_full():
    listed = pbm("--help").stdout.partition("Examples:")[0].partition("Start:")[2]
    assert sorted(re.findall(r"(?m)^  (\w+)  ", listed)) == sorted(main.commands)
    assert "..." not in listed and "Referee:" in listed
    assert __version__ in pbm("--version").stdout


def completions(line):
    asked = {"_PBM_COMPLETE": "bash_complete", "COMP_WORDS": line}
    asked["COMP_CWORD"] = str(line.count(" "))
    answer = CliRunner().invoke(main, prog_name="pbm", env=asked, catch_exceptions=False)
    return [item.partition(",")[2] for item in answer.stdout.split()]


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pbm adj", ["adjudicate"]),
        ("pbm new g --scenario moscow/k", ["moscow/korea"]),
        ("pbm charts red-star/10", ["red-star/10-airmobile-attack"]),
        ("pbm new g --scenario moscow/nato --option ", ["fog", "nuclear", "reliability"]),
        ("pbm new g --option hid", ["hidden"]),
        ("pbm demo --example ", ["horloff", "korea", "ruhr", "tabriz"]),
        ("pbm odds r", ["red-star"]),
        ("pbm show GAME --side ", ["north", "south"]),
        ("pbm referee resign GAME ", ["north", "south"]),
        ("pbm draft no-such-game --side u", ["us", "ussr"]),
    ],
)
def test_completion(line, offered, request):
    if "GAME" in line:
        line = line.replace("GAME", str(request.getfixturevalue("fresh").path))
    assert completions(line) == offered


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shell_has_a_script(shell):
    assert f"_PBM_COMPLETE={shell}_complete" in pbm("completion", shell).stdout


def test_bash_completes_a_scenario():
    program = shutil.which("pbm", path=Path(sys.executable).parent)
    if not (program and shutil.which("bash")):
        pytest.skip("needs bash, and pbm installed")
    script = f"""{pbm("completion", "bash").stdout}
        COMP_WORDS=(pbm new g --scenario moscow/ko) COMP_CWORD=4
        _pbm_completion "$0"; echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script, program], text=True) == "moscow/korea\n"
