"""What `pbm check` says of a letter, and what `pbm draft` adds to one."""

import re

import pytest

from tests.conftest import POSTMARK, Table, pbm

MOVE = "move NK-A1 NK-A2 to 0439\nmove NK-I1 NK-I2 to 0539\nfly NK-F1 0440"
ATTACK = "attack 0440 with NK-A1 NK-A2 NK-I4 NK-F1"


@pytest.fixture
def at_war(table):
    """The North's combat letter is due."""
    table.play("north", MOVE)
    table.play("south", "pass")
    return table


def check(game, file):
    return pbm("check", game.path, file, "--postmark", POSTMARK)


def fill(game, body):
    result = pbm("draft", game.path, "--side", "north", "--fill", game.letter("north", body))
    assert result.exit_code == 0, result.output
    (game.path.parent / "filled.txt").write_text(result.stdout)
    return result.stdout, check(game, game.path.parent / "filled.txt")


def test_check_gives_the_sum_the_column_the_chances_and_what_is_not_provided_for(at_war):
    said = check(at_war, at_war.letter("north", "attack 0440 with NK-A2 NK-I4")).output
    assert "2.5 to 2 is 1-1; die 1-6: D1 Ex A1* A1* A2* A3*" in said
    assert "chances: D1 17%, Ex 17%, A1* 33%, A2* 17%, A3* 17% (* stand-in)" in said
    assert (
        "NK-A2 3 x0.5 (river) + NK-I4 2 x0.5 (river) = 2.5, against SK-I8 1 + SK-I9 1 = 2" in said
    )
    for gap in (
        "covers D1 for SK-I8 and SK-I9",
        "covers A1, A2 or A3 for NK-A2",
        "no `lose` line for Ex",
    ):
        assert gap in said


def test_check_names_the_units_that_a_move_leaves_out_of_supply(tmp_path):
    assert pbm("new", tmp_path / "nato", "--scenario", "moscow/nato").exit_code == 0
    game = Table(tmp_path / "nato")
    said = check(game, game.letter("us", "pass")).output
    assert re.findall(r"left out of supply.*: (\S+) at \d{4} \(6.3\)", said) == ["NATO-BerlinI"]


def test_fill_leaves_nothing_to_warn_of_and_keeps_the_writer_s_words(at_war):
    text, verdict = fill(at_war, "attack 0440 with NK-A1  # the big push\n  NK-I4\n\nstanding auto")
    assert "# the big push\n\nattack 0440 with NK-A1\n  NK-I4\n  defender retreats " in text
    assert "attacker retreats" in text and "advance NK-A1 NK-I4 to 0440" in text
    assert "  lose NK-I4 NK-A1\n\nstanding auto\nend" in text
    assert verdict.exit_code == 0 and not re.search("warning: line", verdict.output)


def test_fill_adds_only_what_is_lacking(at_war):
    text, verdict = fill(at_war, f"{ATTACK}\n  on De advance NK-I4 to 0440\n  lose NK-F1")
    assert (text.count("advance"), text.count("lose"), verdict.exit_code) == (1, 1, 0)
    assert fill(at_war, text.split("\n", 3)[3].removesuffix("\nend\n"))[0].strip() == text.strip()


def test_the_suggested_retreat_is_the_one_that_is_made(at_war):
    text, _ = fill(at_war, "attack 0440 with NK-A2 NK-I4")
    assert at_war.send(at_war.path.parent / "filled.txt").exit_code == 0
    at_war.page(1)  # D1
    assert at_war.hex_of("SK-I8") == re.search(r"defender retreats (\d+)", text)[1]


def test_fill_completes_a_later_phase_and_a_stack(table):
    text, verdict = fill(table, f"{MOVE}\nphase combat\nattack 0440 with stack 0439 NK-F1")
    assert "advance NK-A1 NK-A2 to 0440" in text and verdict.exit_code == 0


def test_fill_wants_a_sound_letter(at_war):
    letter = at_war.letter("north", "attack 0144 with NK-A1")
    result = pbm("draft", at_war.path, "--side", "north", "--fill", letter)
    assert result.exit_code == 1 and "mend the letter first" in result.output


def test_each_attack_in_the_draft_is_legal_once_its_marks_are_removed(at_war):
    draft = pbm("draft", at_war.path, "--side", "north").stdout
    attacks = re.findall(r"^# attack \d{4} .*\n(?:#   .*\n)+", draft, re.MULTILINE)
    assert len(attacks) >= 3
    for attack in attacks:
        verdict = check(at_war, at_war.letter("north", attack.replace("# ", "")))
        assert verdict.exit_code == 0, verdict.output
