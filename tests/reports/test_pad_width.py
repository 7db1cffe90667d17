"""The pad and `pbm draft` write nothing that a mail program's wrap would make doubtful."""

import re
from itertools import pairwise

import pytest

from pbm.referee.letter_layout import tidied
from tests.conftest import pbm
from tests.referee.test_advice import fill
from tests.reports import test_pad
from tests.reports.test_pad import check

chromium, open_pad, at_war = test_pad.chromium, test_pad.open_pad, test_pad.at_war

CROWD = "NK-A1 NK-A2 NK-I3 NK-I4 NK-I5 NK-I6 NK-F1"
ADVANCE = "on Ex D1 D2 D3 De advance NK-A1 NK-A2 NK-I3 NK-I4 NK-I5 NK-I6 to 0440"
REMARK = "the main blow, on the road to Seoul, and if it should fail I shall move NK-A1 to 0440"


def check_shape(text):
    lines = text.splitlines()
    assert max(map(len, lines)) <= 68, text
    for above, line in pairwise(lines):
        assert "#" not in line or line.startswith("#"), text
        assert not above.startswith("#") or line[:1] in ("", "#"), text


def typed(pad, text):
    pad.press("Type")
    pad.page.fill("#typed", text)
    check_shape(pad.letter)
    assert pad.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    return pad.orders


def test_a_long_attack_is_folded(at_war, open_pad):
    pad = open_pad(at_war, "north")
    pad.hex("0440")
    pad.press("Attack with all", "Advance into 0440", "Ex", "D1", "D2", "D3", "De")
    pad.press("NK-I3", "NK-I4", "NK-I5", "NK-I6", "Fill in the rest")
    check_shape(pad.letter)
    assert pad.orders[1] == "    NK-I9 NK-F1"
    # The pad names no more units than the hex has room for.
    assert "  on Ex D1 D2 D3 De advance NK-A1 NK-A2 NK-I3 to 0440" in pad.orders
    assert "17.5 to 2" in check(at_war, pad)  # the river halves all but the air unit's 5


def test_a_long_list_of_units_is_folded(table, open_pad):
    units = " ".join(f"NK-I{number}" for number in range(1, 15))
    orders = typed(open_pad(table, "north"), f"move {units} to 0539")
    assert len(orders) == 2 and re.match(r"  +NK-\S+ .*0539$", orders[1])


def test_a_typed_comment_goes_above_its_order(at_war, open_pad):
    pad = open_pad(at_war, "north")
    orders = typed(
        pad, f"attack 0440 with NK-A1 NK-A2 # {REMARK}\n  NK-I4 #too\n# so\n  lose NK-I4"
    )
    assert orders == [
        "# the main blow, on the road to Seoul, and if it should fail I shall",
        "# move NK-A1 to 0440",
        "# too",
        "",
        "attack 0440 with NK-A1 NK-A2",
        "  NK-I4",
        "# so",
        "",
        "  lose NK-I4",
    ]
    assert "4.5 to 2" in check(at_war, pad)


def test_a_long_typed_path_is_folded(table, open_pad):
    pad = open_pad(table, "north")
    path = "0740 0641 0740 0641 0740 0641 0740 0641 0740 0641 0740 0641 0740 0641 0740"
    orders = typed(pad, f"move NK-I22 {path}")
    assert len(orders) == 2 and " ".join(orders).split() == ["move", "NK-I22", *path.split()]
    assert orders[1].startswith("  ")


@pytest.mark.parametrize(
    ("name", "whole"),
    [
        ("stack 0539", "stack 0539"),
        ("3 x SU-2325", "3xSU-2325"),
        ("US-1 2 SU-2325", "US-1 2 SU-2325"),
        ("NW 1221", "NW1221"),
    ],
)
def test_a_name_of_several_words_is_never_broken(table, open_pad, name, whole):
    pad = open_pad(table, "north")
    for spaces in range(12):
        line = f"ship NK-{'1' * spaces}1 {f'{name} ' * 12}to Eastern USA"
        orders = typed(pad, line)
        assert sum(order.count(whole) for order in orders) == 12
        assert orders[-1].endswith("to Eastern USA")
        assert " ".join(orders).split() == line.replace(name, whole).split()


def test_each_line_of_a_long_note_names_its_reader(table, open_pad):
    orders = typed(open_pad(table, "north"), f"note to south: {REMARK}\nstanding auto")
    notes = [line.removeprefix("note to south: ") for line in orders if line.startswith("note")]
    assert " ".join(notes) == REMARK and orders[-2:] == ["", "standing auto"]
    assert orders[2] == ""  # or the second would seem the wrapped end of the first


def test_a_folded_note_does_not_seem_to_change_its_reader(at_war, open_pad):
    note = f"note {'a' * 30} {'b' * 30} to Seoul: soon"
    expected = [f"note {'a' * 30}", "", f"note {'b' * 30} to Seoul: soon", ""]
    assert typed(open_pad(at_war, "north"), note) == ["pass", *expected]
    assert tidied(f"game korea\n{note}\nend").split("\n")[1:-1] == expected


def test_a_comment_of_one_long_word_is_cut(table, open_pad):
    assert "".join(typed(open_pad(table, "north"), "# " + "x" * 200)).count("x") == 200


def test_what_cannot_be_folded_is_named(table, open_pad):
    pad = open_pad(table, "north")
    pad.press("Type")
    pad.page.fill("#typed", "Dear Ann, " * 9)
    assert "Dear Ann" in pad.alerts("post")[0] and "too long" in pad.alerts("post")[0]


def test_fill_folds_what_it_adds_and_what_it_was_given(at_war):
    text, verdict = fill(at_war, f"attack 0440 with {CROWD} # {REMARK}\n  {ADVANCE}")
    check_shape(text)
    assert verdict.exit_code == 0 and "12.5 to 2" in verdict.output


def test_a_drafted_letter_is_narrow(at_war):
    check_shape(pbm("draft", at_war.path, "--side", "north", "--auto", "--seed", 1).stdout)


def test_the_attacks_that_a_draft_suggests_are_narrow(at_war):
    draft = pbm("draft", at_war.path, "--side", "north").stdout
    check_shape(draft[draft.index("# attack 0340") :])
