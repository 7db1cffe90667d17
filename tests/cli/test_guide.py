"""The player's guide and the README show what pbm really does."""

import re
import shlex
from pathlib import Path

from tests.conftest import pbm

ROOT = Path(__file__).parents[2]


def run(command):
    command, _, target = command.partition(" > ")
    program, *arguments = shlex.split(command)
    if program == "cat":
        return Path(*arguments).read_text()
    if program == "printf":
        return Path(target).write_text(arguments[0].replace(r"\n", "\n"))
    result = pbm(*arguments)
    assert result.exit_code == ("is returned" in result.output), result.output
    if target:
        Path(target).write_text(result.stdout)
    return result.output


def test_each_command_of_the_guide_prints_what_the_guide_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide, commands = (ROOT / "docs/player/guide.md").read_text(encoding="utf-8"), 0
    for name, text in re.findall(r"```(?:text (\S+)|console)\n(.*?)```", guide, re.DOTALL):
        if name:
            Path(name).write_text(text)
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            printed, commands = iter(run(command).splitlines()), commands + 1
            for line in shown.splitlines():  # in this order, and `...` stands for the rest
                pattern = re.escape(line).replace(r"\ \.\.\.", ".*")
                assert any(re.fullmatch(pattern, each) for each in printed), (command, line)
    assert commands == guide.count("\n$ ")
    assert Path("korea.png").read_bytes().startswith(b"\x89PNG")
    assert Path("korea-1/book/index.html").is_file()


def test_the_trial_game_gets_its_dice(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide = (ROOT / "docs/player/guide.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"```text (\S+)\n(.*?)```", guide, re.DOTALL):
        Path(name).write_text(text)
    manual = (ROOT / "docs/referee/by-hand.md").read_text(encoding="utf-8")
    script = re.search(r"## A trial game.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    printed = [run(command) for command in script.splitlines()]
    assert "is taken. Dice: 1." in printed[-1]  # 121 hundreds is 20 x 6 + 1


def test_the_readme_s_letter_is_one_of_the_example_game():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (letter,) = re.findall(r"```\n(game .*?end\n)```", readme, re.DOTALL)
    letters = (path.read_text() for path in (ROOT / "examples/korea/letters").iterdir())
    assert any(letter in text for text in letters)
