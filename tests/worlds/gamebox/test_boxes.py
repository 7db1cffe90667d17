"""An owner copies a scenario, changes it, checks it and plays it."""

import re

import pytest

from pbm.errors import PbmError
from pbm.worlds.catalogue import load_world, scenarios
from tests.conftest import SETUPS, Table, pbm
from tests.support.boxes import change, copied, lettered

EVERY = [listing.id for listing in scenarios()]


def faults(box):
    result = pbm("gamebox", "check", box)
    assert result.exit_code == 1
    return result.stdout.replace(f"{box}/", "").splitlines()


@pytest.mark.parametrize("scenario", EVERY)
def test_a_copy_is_the_same_world(tmp_path, scenario):
    assert load_world(copied(tmp_path, scenario)) == load_world(scenario)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", EVERY)
def test_a_copy_gives_the_same_game_from_the_same_seed(tmp_path, scenario):
    for name, source in (("ours", scenario), ("his", copied(tmp_path, scenario))):
        call = "--scenario", source, "--letters", 6, "--out", tmp_path / name / "game"
        assert pbm("simulate", *call).exit_code == 0
    ours, his = (Table(tmp_path / name / "game").status for name in ("ours", "his"))
    assert ours["fingerprint"] == his["fingerprint"] and ours["letters"] == 6


def test_what_he_changed_is_his_and_everyone_is_told(tmp_path):
    box = copied(tmp_path)
    change(box / "charts/korea-counters.csv", "armor [printed],4 [", "armor [printed],9 [")
    change(box / "maps/korea/hexes.csv", ",Sokcho,", ",Yangyang,")
    change(box / "korea.toml", "turns = 10", "turns = 8")
    world = load_world(box)
    cells = world.chart("counters").rows[0].cells
    assert (cells["attack"].source, cells["defense"].source) == ("owner", "printed")
    assert (world.source, world.map.source) == ("owner", "owner")
    assert pbm("new", tmp_path / "korea", "--scenario", box).exit_code == 0
    box.rename(tmp_path / "gone")
    game = Table(tmp_path / "korea")
    game.play("north", SETUPS["north"])
    assert next(u for u in game.json("show")["units"] if u["id"] == "NK-A1")["attack"] == 9
    first = " ".join((game.path / "reports/000-south.txt").read_text().split())
    told = game.json("audit")["differences"]
    assert all(any(word in line for line in told) for word in ("Yangyang", "turns", "attack"))
    assert all(line in first for line in told)


def test_every_fault_is_listed_with_its_file_and_line(tmp_path):
    box, counters = copied(tmp_path), "charts/korea-counters.csv"
    hexes, sides = "maps/korea/hexes.csv", "maps/korea/hexsides.csv"
    made = [
        (hexes, "0440,", "0440,frest,,,\n0499,", "'frest' is not in"),
        (sides, "0141,", "0941,", "are not neighbours"),
        (sides, "0341,", "7777,", "hex 7777 is not on the map"),
        ("korea.toml", '"NK-A2"', '"NK-A1"', "NK-A1 is listed twice"),
        ("korea.toml", '"0539", "0640"', '"0539", "8888"', "hex 8888 is not on the map"),
        (counters, "armor [printed],4 [", "armor [printed],four [", "column attack: 'four'"),
        (counters, "infantry [printed],2 [", "infantry [printed],two [", "column attack: 'two'"),
    ]
    wanted = [(f"{file}, line {change(box / file, a, b)}: ", words) for file, a, b, words in made]
    found = faults(box)
    for where, words in wanted:
        assert any(line.startswith(where) and words in line for line in found), (where, found)
    refused = pbm("new", tmp_path / "game", "--scenario", box)
    assert refused.exit_code == 1 and "NK-A1 is listed twice" in refused.output


def test_settings_that_do_not_fit_are_each_found_on_their_line(tmp_path):
    box = copied(tmp_path)
    lines = [
        change(box / "korea.toml", "turns = 10", 'turns = "many"'),
        change(box / "korea.toml", 'units = "US-2I", turn', 'units = "US-2I", trun'),
        change(box / "korea.toml", "distance = 3", "distance = 3.5"),
    ]
    assert [int(re.match(r"korea.toml, line (\d+): ", f)[1]) for f in faults(box)] == lines


def test_an_objective_that_cannot_be_reached_is_a_fault(tmp_path):
    box = copied(tmp_path)
    near = load_world("moscow/korea").map.neighbours["0341"]
    rows = "".join(f"0341,{hex_},blocked\n" for hex_ in near)
    (box / "maps/korea/hexsides.csv").write_text(f"hex,neighbour,features\n{rows}")
    assert "the objective 0341 cannot be reached" in " ".join(faults(box))


def test_files_as_a_spreadsheet_saves_them_give_the_same_world(tmp_path):
    box = copied(tmp_path)
    for path in (box / "maps/korea/hexes.csv", box / "maps/korea/hexsides.csv"):
        text = re.sub(r"\b0(\d{3})\b", r"\1", path.read_text()).replace(",", ";")
        path.write_text(f"# mine, and; only mine\n{text}", "utf-16", newline="\r\n")
    chart = box / "charts/korea-counters.csv"
    chart.write_text(chart.read_text().replace("\n", ",,,\n"), "utf-8-sig")
    assert load_world(box) == load_world("moscow/korea")


@pytest.mark.parametrize("name", ["../secret", "/etc/secret", "charts/../../secret", "link"])
def test_no_name_leads_outside_the_folder(tmp_path, name):
    box = copied(tmp_path)
    (tmp_path / "secret.toml").write_text("password = 1")
    (box / "parts").mkdir()
    (box / "parts/link.toml").symlink_to(tmp_path / "secret.toml")
    name = name.replace("link", "parts/link")
    change(box / "korea.toml", 'map = "korea"', f'map = "korea"\ninclude = ["{name}"]')
    with pytest.raises(PbmError, match=r"(inside|outside) the gamebox"):
        load_world(box)


def test_a_box_takes_a_second_scenario_and_loses_no_change(tmp_path):
    box = copied(tmp_path)
    change(box / "charts/combat.csv", "\n", " of mine\n")
    assert pbm("gamebox", "copy", "moscow/korea", box).exit_code == 1
    assert pbm("gamebox", "copy", "gulf/war", box).exit_code == 1
    assert pbm("gamebox", "copy", "moscow/china", box).exit_code == 0
    assert load_world(box / "china.toml").chart("combat").title.endswith("of mine")
    assert "several scenarios" in pbm("new", tmp_path / "game", "--scenario", box).output


@pytest.fixture
def lettered_korea(tmp_path):
    box = copied(tmp_path)
    for path in (box / "korea.toml", box / "maps/korea/hexes.csv", box / "maps/korea/hexsides.csv"):
        path.write_text(re.sub(r"\b[01]\d[34]\d\b", lambda m: lettered(m[0]), path.read_text()))
    numbering = '{ tops = "pointed", first = "row", rows = "A", columns = "1", stagger = "even" }'
    change(box / "maps/korea/map.toml", '"rows-up-even-right"', numbering)
    (box / "maps/korea/coastline.csv").unlink()
    return box


def test_a_lettered_map_is_played_and_audited(lettered_korea):
    ours, world = load_world("moscow/korea").map, load_world(lettered_korea)
    for number, near in ours.neighbours.items():
        assert set(world.map.neighbours[lettered(number)]) == set(map(lettered, near))
    call = "--scenario", lettered_korea, "--letters", 20, "--audit"
    assert pbm("simulate", *call).exit_code == 0


def test_a_units_name_is_not_read_as_a_hex(lettered_korea, tmp_path):
    """I5 is a hex, and short for NK-I5."""
    assert pbm("new", tmp_path / "korea", "--scenario", lettered_korea).exit_code == 0
    game = Table(tmp_path / "korea")
    for side, orders in SETUPS.items():
        game.play(side, re.sub(r"\d{4}", lambda found: lettered(found[0]).lower(), orders))
    start, goal = lettered("0540"), lettered("0640")
    assert game.hex_of("NK-I5") == start
    said = pbm("check", game.path, game.letter("north", f"move I4 I5 to {goal}")).output
    assert f"`move NK-I4 NK-I5 to {goal}`" in " ".join(said.split()) and "this may be" in said
    said = pbm("check", game.path, game.letter("north", f"move I5 to {lettered('0641')}")).output
    assert "would be accepted" in said and f"NK-I5: {start} " in said
    change(lettered_korea / "korea.toml", '"NK-A1"', f'"{start}"')
    assert "could be taken for a hex" in faults(lettered_korea)[0]
