"""A game's world against the shipped one. The expected figures are from scenarios/."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbm.engine.world import World
from pbm.errors import PbmError
from pbm.files import shipped
from pbm.referee.office import open_game
from pbm.worlds import catalogue, hashes
from pbm.worlds.catalogue import load_world, scenarios
from pbm.worlds.differences import compare
from pbm.worlds.parts import hashes_of, parts_of
from tools import write_hashes

ROOT = Path(__file__).parents[2]
FROZEN = sorted(ROOT.glob("tests/frozen/*/games/*.zip"))
KOREA = "moscow/korea"


def differences(world):
    return compare(world).differences


def corrections(world):
    return compare(world).corrections


def doctored(change, scenario=KOREA):
    """The world as it would come from an archive whose JSON had been edited."""
    stored = json.loads(load_world(scenario).model_dump_json())
    change(stored)
    return World.model_validate_json(json.dumps(stored))


def chart(stored, name="combat"):
    return next(chart for chart in stored["charts"] if chart["name"] == name)


def cell(stored, die, column):
    return chart(stored)["rows"][die - 1]["cells"][column]


def to_the_end(table, key):
    table[key] = table.pop(key)


def assert_one_has(sentences, *words):
    assert len(sentences) == 1, sentences
    assert [word for word in words if word not in sentences[0]] == [], sentences


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of Korea's files that pbm takes for its own, released as 1.9."""
    folder = tmp_path / "shipped" / "scenarios"
    for part in ("charts", "maps/korea"):
        shutil.copytree(ROOT / "scenarios/moscow" / part, folder / "moscow" / part)
    shutil.copy(ROOT / "scenarios/moscow/korea.toml", folder / "moscow")
    shutil.copy(ROOT / "scenarios/records.json", folder)
    monkeypatch.setattr(shipped, "_PACKAGE", tmp_path)
    write_hashes.add_release("1.9")
    return folder / "moscow"


def mend(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_hashes_of_todays_files_are_up_to_date():
    """`python -m tools.write_hashes` mends this."""
    assert hashes.current() == write_hashes.shipped_hashes()


@pytest.mark.parametrize("listing", scenarios(), ids=lambda listing: listing.id)
def test_an_untouched_game_has_no_differences_whatever_its_options(listing):
    world = load_world(listing.id, options=tuple(listing.options))
    assert parts_of(world) == parts_of(load_world(listing.id))
    stored = World.model_validate_json(world.model_dump_json())
    assert differences(stored) == corrections(stored) == []


@pytest.mark.parametrize("path", FROZEN, ids=lambda path: f"{path.parts[-3]}/{path.stem}")
def test_a_frozen_game_has_its_releases_hashes_and_no_differences(path, tmp_path):
    shutil.unpack_archive(path, tmp_path / "game")
    with open_game(tmp_path / "game") as office:
        world = office.referee.game.world
    assert hashes_of(parts_of(world)) == hashes.released()[path.parts[-3]][world.id]
    assert differences(world) == []


@pytest.mark.parametrize(
    ("die", "column", "ours", "label"),
    [(1, "1 to 4", "A2", "printed"), (6, "1 to 1", "A3", "stand-in")],
)
def test_a_cell_that_keeps_its_label_is_named(die, column, ours, label):
    world = doctored(lambda w: cell(w, die, column).update(value="De"))
    assert differences(world) == [
        f'The chart "combat", row "{die}", column "{column}": '
        f'the game has "De" ({label}), where pbm ships "{ours}" ({label}).'
    ]


CHANGES = {
    "label": (lambda w: cell(w, 6, "1 to 1").update(source="printed"), "marks it printed"),
    "case": (lambda w: cell(w, 6, "1 to 1").update(case="11.5"), 'stand-in "11.5"'),
    "cell gone": (lambda w: chart(w)["rows"][0]["cells"].pop("1 to 4"), 'has nothing|"A2"'),
    "cell under no column": (
        lambda w: chart(w)["rows"][0]["cells"].update(x=cell(w, 1, "1 to 4")),
        'column "x"|ships nothing',
    ),
    "row gone": (lambda w: chart(w)["rows"].pop(), 'lacks the row "6"'),
    "row twice": (lambda w: chart(w)["rows"].append(chart(w)["rows"][0]), 'adds|"1"|again|A2'),
    "rows' order": (lambda w: chart(w)["rows"].reverse(), 'order|"6"|"1"'),
    "columns' order": (lambda w: chart(w)["columns"].reverse(), 'order|"10 to 1"|"1 to 4"'),
    "chart's note": (lambda w: chart(w)["notes"].append("Roll twice."), "combat|Roll twice."),
    "chart gone": (lambda w: w["charts"].remove(chart(w, "radius")), 'lacks the chart "radius"'),
    "chart added": (lambda w: w["charts"].append({**chart(w), "name": "x"}), 'adds the chart "x"'),
    "chart twice": (lambda w: w["charts"].insert(0, {**chart(w), "rows": []}), "once|combat"),
    "counter": (
        lambda w: chart(w, "counters")["rows"][0]["cells"]["attack"].update(value="9"),
        'NK armor 4-5-5|"attack"|has "9"|ships "4"',
    ),
    "hex": (lambda w: w["map"]["hexes"]["0341"].update(terrain="sea"), '0341|"sea"|"urban"'),
    "hex gone": (lambda w: w["map"]["hexes"].pop("0539"), "0539|has nothing|Pyongyang"),
    "hexes' order": (lambda w: to_the_end(w["map"]["hexes"], "0341"), "order|0341"),
    "hexside": (lambda w: w["map"]["hexsides"]["0539 0638"].pop(), '0539 0638|lacks|"road"'),
    "girth": (lambda w: w["map"].update(girth=7), "girth|7"),
    "colour": (lambda w: w["map"]["drawing"]["terrain"]["sea"].update(colour="red"), "#a9cde3"),
    "coast": (lambda w: w["map"]["drawing"]["coastline"].reverse(), "coastline"),
    "set-up": (lambda w: w["scenario"]["forces"][-1].update(turn=9), "US-25I|has 9|ships 4"),
    "force gone": (lambda w: w["scenario"]["forces"].pop(0), "lacks|NK-A1"),
    "forces' order": (lambda w: w["scenario"]["forces"].reverse(), "forces|order"),
    "keys' order": (lambda w: to_the_end(w["scenario"]["nations"], "NK"), "nations|order"),
    "turns": (lambda w: w["scenario"].update(turns=11), "turns|has 11|ships 10"),
    "true for 1": (lambda w: w["scenario"]["forces"][19].update(turn=True), "true|ships 1"),
    "setting added": (lambda w: w["scenario"].update(fog=None), "adds|fog|null"),
    "setting gone": (lambda w: w["scenario"].pop("bases"), "lacks|bases"),
    "sides": (lambda w: w["sides"].reverse(), "sides|order"),
    "names": (lambda w: w["names"].update(north="Reds"), "names|Reds"),
    "title": (lambda w: w.update(title="Chess"), "title|Chess|Korea Minigame"),
    "briefing": (
        lambda w: w.update(briefing=w["briefing"].replace("turn 4", "turn 9")),
        "briefing|turn 9|turn 4",
    ),
    "option": (lambda w: w.update(options=["fog", "../x"]), 'option "../x"'),
}


@pytest.mark.parametrize(("change", "words"), CHANGES.values(), ids=CHANGES)
def test_one_change_is_one_sentence(change, words):
    assert_one_has(differences(doctored(change)), *words.split("|"))


def test_order_that_no_rule_reads_is_no_difference():
    def shuffle(stored):
        stored["charts"].reverse()
        to_the_end(stored["scenario"], "turns")
        to_the_end(chart(stored)["rows"][0]["cells"], "1 to 4")

    assert differences(doctored(shuffle)) == []


@pytest.mark.parametrize("typed", ["Ae", "AE"])
def test_an_owner_who_confirms_a_value_has_not_changed_it(typed, tmp_path):
    shutil.copy(ROOT / "scenarios/moscow/charts/combat.csv", tmp_path)
    mend(tmp_path / "combat.csv", "3,Ae [stand-in]", f"3,{typed}")
    said = differences(load_world(KOREA, tmp_path))
    assert_one_has(said, "pbm's value", "owner", 'row "3", column "1 to 4"')
    assert "the game has" not in said[0]


def test_every_cell_of_a_combat_table_is_named():
    def blank(stored):
        for row in chart(stored)["rows"]:
            for each in row["cells"].values():
                each["value"] = "x"

    assert len(set(differences(doctored(blank)))) == 6 * 11


def test_a_flood_of_differences_is_counted_and_hides_no_other_part():
    def flood(stored):
        for hex_ in stored["map"]["hexes"].values():
            hex_["terrain"] = "lava"
        stored["scenario"]["turns"] = 3

    said = differences(doctored(flood))
    assert len(said) < 20
    assert_one_has([s for s in said if "in all" in s], "hexes", "130")
    assert_one_has([s for s in said if "turns" in s], "has 3")


@pytest.mark.parametrize("name", ["moscow/x", "moscow/../moscow/korea", "/etc/passwd", "", "a\0b"])
def test_an_id_that_does_not_ship_is_named(name):
    world = doctored(lambda w: w.update(id=name))
    assert_one_has(differences(world), "ships no scenario", json.dumps(name))
    assert corrections(world) == []


def test_a_strangers_text_cannot_forge_a_line_or_fill_the_screen():
    text = "\x1b[2J\nVerdict: sound\u202e\u2028" + "x" * 10_000
    said = differences(doctored(lambda w: w["scenario"].update({text: text})))
    assert said and all(sentence.isprintable() and len(sentence) < 600 for sentence in said)


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["NK", "units", ""]), inner),
    max_leaves=8,
)


@settings(deadline=None, max_examples=50)
@given(st.sampled_from(["forces", "nations", "turns", "sheet", "new:"]), ANY_JSON)
def test_any_value_in_a_setting_is_named(key, value):
    world = doctored(lambda w: w["scenario"].update({key: [value]}))
    said = differences(world)
    assert said and all(key in sentence for sentence in said)


def test_a_field_with_a_default_changes_no_hash_until_it_is_set():
    class Later(World):
        weather: str = "fair"

    fields = dict(load_world(KOREA))
    assert differences(Later(**fields)) == []
    assert_one_has(differences(Later(**fields, weather="foul")), "weather", "foul")


def test_an_untouched_game_is_told_without_loading_the_shipped_one(installed, monkeypatch):
    old = load_world(KOREA)
    mend(installed / "korea.toml", "turns = 10", "turns = 12")
    write_hashes.write_current()
    new = load_world(KOREA)
    monkeypatch.delattr(catalogue, "load_world")
    assert differences(old) == differences(new) == corrections(new) == []
    assert_one_has(corrections(old), "turns", "1.9")


@pytest.mark.parametrize("are_hashes_fresh", [True, False])
def test_our_correction_is_told_from_a_referees(installed, are_hashes_fresh):
    old, edited = load_world(KOREA), doctored(lambda w: w["scenario"].update(turns=11))
    mend(installed / "charts/combat.csv", "3,Ae [stand-in]", "3,A3 [printed]")
    if are_hashes_fresh:
        write_hashes.write_current()
    assert differences(old) == differences(load_world(KOREA)) == []
    assert corrections(load_world(KOREA)) == []
    for world in (old, edited):
        assert_one_has(corrections(world), 'chart "combat"', "pbm 1.9", "corrected")
    assert_one_has(differences(edited), "turns")


def test_a_part_that_both_changed_is_not_all_laid_to_the_referee(installed):
    world = doctored(lambda w: cell(w, 1, "1 to 4").update(value="De"))
    mend(installed / "charts/combat.csv", "3,Ae [stand-in]", "3,A3 [stand-in]")
    his, ours = differences(world)
    assert 'row "1"' in his and 'row "3"' in ours
    assert_one_has(corrections(world), "combat", "1.9", "may be pbm's own")


def test_a_confirmed_cell_does_not_turn_our_correction_into_a_difference(installed):
    world = doctored(lambda w: cell(w, 6, "1 to 1").update(source="owner"))
    mend(installed / "charts/combat.csv", "3,Ae [stand-in]", "3,A3 [stand-in]")
    assert_one_has(differences(world), "owner", 'row "6"')
    assert_one_has(corrections(world), "combat")


def test_a_source_that_we_corrected_is_no_difference_beside_a_changed_value(installed):
    world = doctored(lambda w: cell(w, 1, "1 to 4").update(value="De"))
    mend(installed / "charts/combat.csv", "3,Ae [stand-in]", "3,Ae [printed]")
    assert_one_has(differences(world), 'row "1"')
    assert_one_has(corrections(world), "sources", "combat")


def test_a_chart_that_we_added_or_dropped_is_a_correction(installed):
    old = load_world(KOREA)
    mend(installed / "korea.toml", 'radius = "radius"', 'nuclear = "nuclear"')
    added, dropped = sorted(corrections(old), key=lambda sentence: "dropped" in sentence)
    assert_one_has([added], "nuclear", "added")
    assert_one_has([dropped], "radius", "dropped")
    assert differences(old) == []


def test_a_correction_names_the_last_release_that_shipped_the_part(installed):
    old = load_world(KOREA)
    write_hashes.add_release("1.10")
    mend(installed / "korea.toml", "turns = 10", "turns = 12")
    write_hashes.add_release("1.11")
    assert_one_has(corrections(old), "pbm 1.10")


def test_a_releases_hashes_are_never_written_again(installed):
    mend(installed / "korea.toml", "turns = 10", "turns = 12")
    with pytest.raises(PbmError, match="never"):
        write_hashes.add_release("1.9")
