"""The order language: as people type it, as JSON, and as the forms and schemas describe it."""

import json
from contextlib import suppress

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbm.engine import loop
from pbm.errors import PbmError
from pbm.files.text import decode
from pbm.letters.json_form import as_text, json_schema
from pbm.letters.reader import read_letter
from pbm.worlds.catalogue import load_world
from pbm.worlds.installed import game_for
from tools import write_orders

GAME = game_for(load_world("moscow/korea"))
START = loop.begin(GAME).position

CLEAN = """game korea-1
side north
letter 7
dice 2027-01-12
standing lose weakest
abort NK-F3
attack 0440 with NK-A1 NK-I3 NK-F1
  defender retreats 0341 0241 0142 else 0441 0342 0242
  attacker retreats 0539 0638 0738
  advance NK-A1 to 0440
  on D2 D3 advance NK-A1 to 0341
  lose NK-I3 NK-A1
phase mechanized
move NK-A1 to 0340
end"""


def read(text):
    return read_letter(text, GAME, START)


def in_json(letter):
    first, *later = letter.sections
    return {
        "game": letter.game,
        "side": letter.side,
        "letter": letter.number,
        "dice": letter.dice,
        "standing": [order.to_json() for order in letter.standing],
        "orders": [order.to_json() for order in first.orders],
        "later": [{"phase": s.kind, "orders": [o.to_json() for o in s.orders]} for s in later],
    }


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        CLEAN.replace("NK-", "nk\N{EN DASH}").encode("cp1252"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}\t").encode(),
        CLEAN.replace("\n", "  # and so on\n\n").encode(),
        CLEAN.replace(" with ", "\nwith\n").replace(" else", "\nelse").encode(),
        CLEAN.replace("NK-A1 NK-I3", "NK-A1, NK-I3,").replace("attack ", "Attack ").encode(),
        f"Game on!\n\n{CLEAN}\nBest wishes\n> game korea-1\n> side north\n> pass\n> end".encode(),
        CLEAN.replace("letter 7", "letter 7\nkey plum-otter-41").encode(),
    ],
)
def test_a_letter_as_people_save_it_reads_like_the_clean_one(saved):
    reading = read(decode(saved, "letter"))
    assert reading.faults == []
    assert reading.letter.lines() == CLEAN.split("\n")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (
            "attack 0440",
            "atack 0440",
            "line 7: 'atack' does not start an order; did you mean attack?",
        ),
        ("0440 with", "9940 with", "line 7: there is no hex 9940 on the map"),
        ("lose NK-I3", "lose NK-13", "line 12: there is no unit NK-13; did you mean"),
        ("on D2", "on D5", "line 11: expected"),
        (
            "phase mechanized",
            "phase mechanised",
            "line 13: there is no phase 'mechanised'; did you",
        ),
        ("side north", "side nort", "line 2: there is no side 'nort'; did you mean north?"),
        ("letter 7", "letter seven", "line 3: 'seven' is not a number"),
        ("abort NK-F3", "abort", "line 6: the order stops where a unit should follow"),
        ("abort NK-F3", "defender retreats 0341", "line 6: `defender` stands alone"),
        ("abort NK-F3", "pass", "line 6: `pass` stands beside other orders"),
    ],
)
def test_a_slip_gives_one_fault_with_its_line(old, new, fault):
    (found,) = read(CLEAN.replace(old, new)).faults
    assert str(found).startswith(fault)


def test_two_different_letters_in_one_file_are_not_chosen_between():
    with pytest.raises(PbmError, match="one at a time"):
        read(f"{CLEAN}\n{CLEAN.replace('abort NK-F3', '')}")


@given(st.lists(st.sampled_from([*CLEAN.split(), "\n", "\n", "\n", "#", "²", "-1"]), max_size=40))
def test_no_jumble_of_words_crashes_the_reader(words):
    with suppress(PbmError):
        reading = read(f"game g\nside north\nletter 1\n{' '.join(words)}\nend")
        assert reading.letter or reading.faults


def test_the_json_form_fits_its_schema_and_spells_the_same_letter():
    form = in_json(read(CLEAN).letter)
    jsonschema.validate(form, json_schema(type(GAME), "combat"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(form, json_schema(type(GAME), "movement"))
    assert as_text(json.dumps(form), GAME) == CLEAN


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"abort"', '"abrt"', r"orders\[0\].order: .* did you mean abort"),
        ('"order": "lose", ', "", r"orders\[1\].clauses\[4\].order"),
        ('["NK-F3"]', '"NK-F3"', r"orders\[0\].units"),
        ('["NK-F3"]', '["NK-F3\\nend"]', "not one plain word"),
        ('"letter": 7', '"letter": 7, "letter": 8', "twice"),
        ('"letter": 7', '"leter": 7', "letter: field required"),
        ("}]}]}", "", "not valid JSON"),
    ],
)
def test_bad_json_is_refused_with_the_place(old, new, cause):
    text = json.dumps(in_json(read(CLEAN).letter))
    assert old in text
    with pytest.raises(PbmError, match=cause):
        as_text(text.replace(old, new), GAME)


def test_the_shipped_forms_and_schemas_are_up_to_date():
    files = write_orders.files()
    assert set(write_orders.ORDERS.glob("*/*")) == set(files)
    for path, text in files.items():
        assert path.read_text() == text, "run `python -m tools.write_orders`"
        if path.suffix == ".json":
            jsonschema.Draft202012Validator.check_schema(json.loads(text))
