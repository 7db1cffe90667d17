"""Counters, the key, the crop, what a report's map shows of the action, and `pbm map`."""

import re
from dataclasses import replace
from itertools import combinations
from math import dist
from typing import get_args
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from pbm.cli import main
from pbm.engine.view import Marker, Symbol, Trace, UnitView
from pbm.referee.office import open_game
from pbm.reports.map import counters, crop, draw_board, draw_map
from pbm.reports.map.arrows import RED
from pbm.worlds.catalogue import load_world

SVG = "{http://www.w3.org/2000/svg}"
SIDES = ["us", "ussr"]


def pbm(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def unit(name, side, number, **more):
    return UnitView(name, side, side, "infantry", number, number, 2, 2, "2-2-4", **more)


def texts(svg):
    return [element.text or "" for element in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def hexes_in(svg):
    return {text for text in texts(svg) if re.fullmatch(r"\d{4}", text)}


def drawn(svg, kind):
    """How many marks of a kind lie on the map itself, which ends where the key begins."""
    return svg.partition('<g text-anchor="start"')[0].count(f'class="{kind}"')


@pytest.fixture(scope="module")
def europe():
    return load_world("moscow/nato").map


@pytest.fixture(scope="module")
def korea(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "korea"
    assert pbm("demo", path).exit_code == 0
    return path


@pytest.fixture(scope="module")
def horloff(tmp_path_factory):
    path = tmp_path_factory.mktemp("maps") / "horloff"
    assert pbm("demo", path, "--example", "horloff").exit_code == 0
    return path


def test_every_symbol_is_its_own_picture_and_the_board_defines_it():
    board = draw_board(load_world("moscow/korea").map).svg
    defined = {g.get("id"): g for g in ElementTree.fromstring(board).iter("g")}
    pictures = set()
    for symbol in get_args(Symbol):
        assert f'"#pbm-{symbol}"' in counters.face(unit("A", "us", "0101", symbol=symbol), SIDES)
        pictures.add(b"".join(map(ElementTree.tostring, defined[f"pbm-{symbol}"])))
    assert len(pictures) == len(get_args(Symbol))


@pytest.mark.parametrize(
    ("state", "label"),
    [
        ({"is_aloft": True}, "in the air"),
        ({"is_reduced": True}, "reduced"),
        ({"is_concealed": True}, "hidden from the enemy"),
        ({"markers": (Marker("E", "dug in"),)}, "dug in"),
    ],
)
def test_a_state_shows_on_the_counter_and_in_the_key(europe, state, label):
    plain = unit("A", "us", "3303")
    marked, shown = replace(plain, **state), crop.around(europe, "3303", 1)
    assert counters.face(plain, SIDES) != counters.face(marked, SIDES)
    assert label in texts(draw_map(europe, [marked], SIDES, shown=shown))
    assert label not in texts(draw_map(europe, [plain], SIDES, shown=shown))


def test_the_blue_force_is_blue_whichever_side_it_is(europe):
    blue, piece = counters.paint("b", ["a", "b"]).face, unit("A", "us", "3303", force="blue")
    assert blue in counters.face(piece, SIDES)
    svg = draw_map(europe, [piece], SIDES, shown={"3303"}, names={"us": "US"})
    assert ElementTree.fromstring(svg).find(f".//{SVG}g[{SVG}title]/{SVG}rect").get("fill") == blue
    assert "US" in texts(svg)


@pytest.mark.parametrize(("count", "times"), [(6, 1), (7, 2), (30, 2)])
def test_a_crowded_hex_is_laid_out_again(europe, count, times):
    units = [unit(f"U{n}", "us", "3303") for n in range(count)]
    shown = texts(draw_map(europe, units, SIDES, shown={"3303"}))
    assert {shown.count(piece.id) for piece in units} == {times}


# Machado, Oliveira and Fernandes's matrices for linear RGB, at full severity.
EYES = {
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)),
    "tritanopia": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}


@pytest.mark.parametrize("eye", EYES)
def test_the_colour_blind_can_tell_the_sides_and_an_attack_apart(eye):
    def seen(colour):
        digits = colour[1:] if len(colour) == 7 else "".join(2 * c for c in colour[1:])
        linear = [(value / 255) ** 2.2 for value in bytes.fromhex(digits)]
        mixed = (sum(a * b for a, b in zip(row, linear, strict=True)) for row in EYES[eye])
        return [255 * min(max(value, 0), 1) ** (1 / 2.2) for value in mixed]

    colours = [RED, *(counters.paint(side, SIDES).face for side in (*SIDES, "neutral"))]
    assert min(dist(seen(a), seen(b)) for a, b in combinations(colours, 2)) > 90


def test_a_crop_has_the_fight_with_a_margin_and_nothing_far_off(europe):
    units = [unit("NEAR", "us", "3303"), unit("FAR", "us", "1221")]
    traces = [Trace("attack", "ussr", ("3203", "3303")), Trace("move", "us", ("1220", "1221"))]
    shown = crop.to_action(europe, units, traces)
    assert {n for n in europe.hexes if europe.distance(n, "3303") <= 2} <= shown
    svg = draw_map(europe, units, SIDES, traces, shown=shown)
    assert hexes_in(svg) == shown and len(shown) < 100
    assert "FAR" not in svg and "More happened outside" in svg and 'class="locator"' in svg
    assert len(svg) < 50_000


def test_no_fight_is_ever_cropped_away(europe):
    traces = [Trace("attack", "us", (number,)) for number in ("3303", "1221")]
    assert {"3303", "1221"} <= crop.to_action(europe, [], traces)


def test_a_quiet_report_shows_the_front_and_without_one_the_whole_map(europe):
    units = [unit("A", "us", "3303"), unit("B", "ussr", "3104"), unit("C", "ussr", "1221")]
    shown = crop.to_action(europe, units, [])
    assert {"3303", "3104"} <= shown and "1221" not in shown
    assert crop.to_action(europe, units[:1], []) == set(europe.hexes)


@pytest.mark.parametrize("kind", get_args(Trace.__annotations__["kind"]))
def test_each_kind_of_trace_is_drawn_and_explained(europe, kind):
    shown, route = crop.around(europe, "3303", 2), ("3305", "3304", "3303")
    trace = Trace(kind, "us", route[-1:] if kind in ("loss", "elimination") else route)
    svg = draw_map(europe, [], SIDES, [trace], shown=shown)
    assert 0 < drawn(svg, kind) < svg.count(f'class="{kind}"')


def test_a_route_may_double_back_or_go_nowhere(europe):
    routes = [("3303", "3303"), ("3303", "3304", "3303"), ("3303",), ()]
    traces = [Trace("move", "us", route) for route in routes]
    assert drawn(draw_map(europe, [], SIDES, traces, shown={"3303", "3304"}), "move") == 2


def traces_of(office, side, letters):
    log, game = office.referee.log, office.referee.game
    events = [event for number in log.span(letters) for event in log.entry(number).events]
    told = [event for event in events if event.audience in (None, side)]
    return told, list(game.traces(game.play(office.view(side, letters - 1)), told))


def test_koreas_traces_agree_with_its_events(korea):
    kinds = set()
    with open_game(korea) as office:
        for letters in range(1, office.referee.status.letters + 1):
            told, traces = traces_of(office, None, letters)
            kinds |= {trace.kind for trace in traces}
            fought = {e.facts["hex"] for e in told if e.kind in ("battle", "walkover", "dogfight")}
            assert {t.hexes[-1] for t in traces if t.kind == "attack"} == fought
            fallen = sum(len(e.facts["units"]) for e in told if e.kind == "eliminated")
            assert sum(t.kind == "elimination" for t in traces) == fallen
            assert fought <= hexes_in(office.reporter.map(None, letters))
    assert {"move", "flight", "retreat", "attack", "elimination"} <= kinds


def test_a_first_report_has_the_whole_map_and_a_later_one_the_action(korea):
    with open_game(korea) as office:
        everything, reporter = set(office.referee.game.world.map.hexes), office.reporter
        assert hexes_in(reporter.map("north", 0)) == everything
        assert hexes_in(reporter.map("north", 5)) < everything
        assert hexes_in(reporter.map("north", 5, whole=True)) == everything
        page = office.report("north", 5).html
        assert page.index("What happened</h2>") < page.index(reporter.map("north", 5))
    assert "000-north-pad.html" in (korea / "reports" / "000-north.html").read_text("utf-8")


def test_a_hidden_games_map_shows_no_enemy_face_that_is_down(horloff):
    backs = 0
    with open_game(horloff) as office:
        for letters in range(1, 13):
            for side, enemy in (SIDES, SIDES[::-1]):
                theirs = office.reporter.units(office.view(enemy, letters))
                svg = office.reporter.map(side, letters, whole=True)
                for piece in (u for u in theirs if u.side == enemy and u.is_concealed and u.hex):
                    backs += 1
                    face = re.search(f"<title>{piece.id} .*?<use [^>]*>", svg)[0]
                    assert '"#pbm-back"' in face and piece.model not in face
                    assert piece.notes[0] not in svg  # its code
    assert backs


def test_only_its_owner_sees_where_unseen_fire_came_from(horloff):
    checked = 0
    with open_game(horloff) as office:
        for letters in range(1, office.referee.status.letters + 1):
            public = traces_of(office, None, letters)[1]
            for side in SIDES:
                told, traces = traces_of(office, side, letters)
                more = set(traces) - set(public)
                assert {(trace.kind, trace.side) for trace in more} <= {("attack", side)}
                assert not more or any(event.kind == "unseen-fire" for event in told)
                for_public = office.reporter.map(None, letters, whole=True) if more else ""
                assert not more or drawn(for_public, "attack") < drawn(
                    office.reporter.map(side, letters, whole=True), "attack"
                )
                checked += bool(more)
    assert checked


def test_the_command_writes_svg_and_png(korea, tmp_path):
    svg, png = tmp_path / "a.svg", tmp_path / "a.PNG"
    assert pbm("map", korea, "--at", 5, "--side", "North", "-o", svg).exit_code == 0
    assert drawn(svg.read_text("utf-8"), "attack") and "Liberation Sans" in svg.read_text("utf-8")
    assert pbm("map", korea, "--around", 341, "--radius", 1, "-o", png).exit_code == 0
    assert png.read_bytes().startswith(b"\x89PNG")


def test_the_command_draws_a_scenario_around_a_town(tmp_path):
    out = tmp_path / "a.svg"
    assert pbm("map", "moscow/korea", "--around", "seoul", "--radius", 1, "-o", out).exit_code == 0
    shown = hexes_in(out.read_text("utf-8"))
    assert {"0341", *load_world("moscow/korea").map.neighbours["0341"]} <= shown
    assert len(shown) <= 9


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("GAME -o map.gif", "ends in .svg or .png"),
        ("GAME --around 9999", "no hex or town '9999'"),
        ("GAME --around Seol", "did you mean Seoul"),
        ("GAME --radius 2", "needs --around"),
        ("GAME --whole --around 0341", "not both"),
        ("GAME --at 999", "letters have been accepted"),
        ("GAME --side east", "east"),
        ("moscow/koera", "did you mean moscow/korea"),
        ("moscow/korea --at 1", "need a game"),
    ],
)
def test_the_command_says_what_is_wrong(korea, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    result = pbm("map", *(korea if word == "GAME" else word for word in words.split()))
    assert result.exit_code == 2 and message in result.output
    assert not list(tmp_path.iterdir())
