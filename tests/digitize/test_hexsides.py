"""Barriers and routes are learnt from a few examples, on maps drawn here."""

import numpy as np
import pytest

from mapkit.digitize.hexsides import HexsideReader
from mapkit.digitize.hexsides.classifier import Verdict, explained_away
from mapkit.digitize.hexsides.continuity import corner_sides
from support.drawn import draw_map, hexside
from support.linework import BLACK, BLUE, FOREST, PAPER, RED, SPACING, WHITE, ZOOM, Sheet

STYLES = {
    "solid": ("solid", RED, 0.07),
    "hairline": ("solid", RED, 0.025),
    "white": ("solid", WHITE, 0.08),
    "dashed": ("dashed", BLACK, 0.05),
    "dotted": ("dotted", BLACK, 0.08),
    "ticked": ("ticked", BLACK, 0.03),
    "double": ("double", BLACK, 0.11),
}


def country(orientation="flat", **options):
    sheet = Sheet(orientation=orientation, **options)
    sheet.barrier("river", sheet.after_column(3) + sheet.after_column(8))
    for row in (1, 5):
        sheet.route("road", sheet.wander(row))
    sheet.label((6, 8), "Stonebridge")
    return sheet


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize(("each", "bare"), [(3, 3), (1, 0)])
def test_a_few_examples_teach_both_layers(orientation, each, bare):
    sheet = country(orientation)
    reader = sheet.reader()
    for layer in ("barriers", "routes"):
        reading = getattr(reader, layer)(sheet.examples(layer, each, bare))
        assert sheet.misread(layer, reading) == []
        assert reading.expected_errors < 2


@pytest.mark.parametrize("style", STYLES)
def test_routes_in_any_style_leave_at_most_one_error_and_ask_about_it(style):
    sheet = Sheet()
    sheet.barrier("river", sheet.after_column(5))
    for row in (1, 5):
        sheet.route("way", sheet.wander(row), *STYLES[style])
    reading = sheet.reader().routes(sheet.examples("routes", 2))
    assert set(sheet.misread("routes", reading)) <= {question.place for question in reading.questions[:1]}


@pytest.mark.parametrize("style", [STYLES["white"], STYLES["dashed"], STYLES["ticked"], ("crosses", BLACK, 0.02)])
def test_barriers_in_any_style(style):
    sheet = country()
    sheet.barrier("ridge", sheet.after_column(1) + sheet.after_column(6), *style)
    assert sheet.misread("barriers", sheet.reader().barriers(sheet.examples("barriers", 2))) == []


def test_routes_of_one_ink_are_told_apart_by_pattern():
    sheet = Sheet(14, 11, paper=WHITE, forest=(200, 200, 200))
    for row, style in ((0, ("solid", BLACK, 0.05)), (3, STYLES["dashed"]), (6, STYLES["ticked"])):
        sheet.route(style[0], sheet.wander(row), *style)
    sheet.label((4, 9), "Littlemoor")
    sheet.label((10, 10), "Hammersmill")
    assert sheet.misread("routes", sheet.reader().routes(sheet.examples("routes"))) == []


def test_a_hexside_can_have_two_routes():
    sheet = Sheet()
    for column in (2, 8):
        sheet.route("road", [sheet.at((column, row), -0.1) for row in (0, 8)])
    for column in (5, 8):
        sheet.route("rail", [sheet.at((column, row), 0.1) for row in (0, 8)], *STYLES["ticked"])
    examples = {
        sheet.side((c, row), (c, row + 1)): frozenset([name])
        for c, name in ((2, "road"), (5, "rail"))
        for row in (1, 5)
    }
    reading = sheet.reader().routes(examples)
    assert reading.classes[sheet.side((8, 3), (8, 4))] == {"road", "rail"}
    assert sheet.misread("routes", reading) == []


@pytest.mark.parametrize("share", [0.03, 0.5])
def test_a_barrier_may_be_scattered_or_nearly_everywhere(share):
    sheet = Sheet()
    inland = np.flatnonzero(sheet.lattice.sides[:, 2] >= 0).tolist()
    sheet.barrier("hedge", sheet.chance.sample(inland, round(share * len(inland))), color=(20, 70, 30))
    assert sheet.misread("barriers", sheet.reader().barriers(sheet.examples("barriers", 2, 0))) == []


def test_a_short_mark_across_a_hexside_is_a_route():
    sheet = Sheet()
    for side in sheet.chance.sample(np.flatnonzero(sheet.lattice.sides[:, 2] >= 0).tolist(), 10):
        centres = sheet.lattice.centers[sheet.lattice.sides[side, [0, 2]]]
        sheet.route("ford", centres.mean(axis=0) + 0.28 * (centres - centres.mean(axis=0)), width=0.09)
    assert sheet.misread("routes", sheet.reader().routes(sheet.examples("routes"))) == []


def test_a_road_is_followed_under_a_name():
    sheet = Sheet()
    sheet.route("road", [sheet.at((4, 0)), sheet.at((4, 8))])
    hidden = sheet.side((4, 3), (4, 4))
    sheet.stroke([sheet.at((4, 3), -0.5, 0.5), sheet.at((4, 3), 0.5, 0.5)], WHITE, 0.26)
    examples = {sheet.side((4, row), (4, row + 1)): frozenset(["road"]) for row in (0, 6)}
    assert sheet.reader().routes(examples).classes[hidden] == {"road"}


def test_a_road_leaves_the_map_over_the_rim():
    sheet = Sheet()
    sheet.route("road", [sheet.at((4, 0), 0, -0.52), sheet.at((4, 8), 0, 0.52)])
    sheet.route("road", [sheet.at((8, 0)), sheet.at((8, 8))])
    reading = sheet.reader().routes(sheet.examples("routes"))
    assert reading.classes[sheet.lattice.hex_sides[sheet.hex((4, 0)), 0]] == {"road"}
    assert sheet.misread("routes", reading) == []


def test_the_frame_is_no_barrier_but_a_river_on_the_rim_is():
    sheet = Sheet()
    rim = np.flatnonzero(sheet.lattice.sides[:, 2] < 0).tolist()
    sheet.barrier(None, rim, color=BLACK)
    sheet.barrier("border", sheet.after_column(3), color=BLACK)
    top = [side for side in rim if sheet.names[sheet.lattice.sides[side, 0]] in ((7, 0), (8, 0), (9, 0))]
    sheet.barrier("river", sheet.after_column(6) + top)
    assert sheet.misread("barriers", sheet.reader().barriers(sheet.examples("barriers"))) == []


def test_hexes_cut_by_the_edge_of_the_image():
    sheet = country()
    cut = sheet.pixels()[: round(sheet.at((1, 8))[1]), : round(sheet.at((11, 0))[0])]
    reader = HexsideReader(cut, sheet.lattice)
    seen = (sheet.lattice.side_middles < cut.shape[1::-1]).all(axis=1)
    for layer in ("barriers", "routes"):
        examples = {side: classes for side, classes in sheet.examples(layer).items() if seen[side]}
        assert [side for side in sheet.misread(layer, getattr(reader, layer)(examples)) if seen[side]] == []


def test_a_grey_scan_is_read():
    sheet = country()
    sheet.image = sheet.image.convert("L").convert("RGB")
    reader = sheet.reader()
    for layer in ("barriers", "routes"):
        assert sheet.misread(layer, getattr(reader, layer)(sheet.examples(layer, 4))) == []


def test_one_example_on_the_wrong_kind_of_barrier_teaches_nothing():
    sheet = country()
    border = sheet.after_column(6)
    sheet.barrier(None, border, color=BLACK)
    reading = sheet.reader().barriers(sheet.examples("barriers", 4, 0) | {border[8]: frozenset(["river"])})
    assert sheet.misread("barriers", reading) == [border[8]]
    assert border[8] in [question.place for question in reading.questions]


def two_kinds_of_barrier(seed):
    """A reader, four examples of the blue river, and the hexsides of the river and of a black line, shuffled."""
    sheet = Sheet(16, 10, seed=seed)
    blue, black = (sheet.after_column(first) + sheet.after_column(first + 7) for first in (2, 5))
    sheet.barrier("river", blue)
    sheet.barrier(None, black, color=BLACK)
    return sheet.reader(), sheet.examples("barriers", 4, 0), set(blue), sheet.chance.sample(black, len(black))


def with_a_class(reading):
    return {side for side, classes in enumerate(reading.classes) if classes}


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("also_river", [False, True])
def test_a_line_that_one_example_claims_is_asked_about_and_learnt_only_if_confirmed(seed, also_river):
    reader, examples, blue, black = two_kinds_of_barrier(seed)
    examples[black[0]] = frozenset(["river"])
    reading = reader.barriers(examples)
    assert with_a_class(reading) == blue | {black[0]}
    asked = next(question for question in reading.questions if question.place not in examples)
    assert asked.place in black
    assert asked.worth > 5
    if also_river:
        examples |= dict.fromkeys([asked.place, *black[1:3]], frozenset(["river"]))
    else:
        examples[asked.place] = frozenset()
    reading = reader.barriers(examples)
    assert with_a_class(reading) == blue | set(black if also_river else black[:1])
    assert all(question.worth < 5 for question in reading.questions if question.place not in examples)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_rivers_under_a_border_do_not_turn_the_border_into_river(seed):
    sheet = Sheet(20, 12, seed=seed)
    border = [side for column in (5, 11, 16) for side in sheet.after_column(column)]
    sheet.barrier("river", sheet.after_column(2) + sheet.after_column(8) + sheet.after_column(14))
    examples, hidden = sheet.examples("barriers", 4, 0), border[4:10]
    sheet.barrier("river", hidden, "solid", BLUE, 0.12)
    sheet.barrier(None, border, "solid", BLACK, 0.1)
    examples |= dict.fromkeys(hidden[1:4], frozenset(["river"]))
    assert set(sheet.misread("barriers", sheet.reader().barriers(examples))) <= set(border[2:12])


def test_uneven_light_changes_nothing():
    sheet = country()
    pixels = sheet.pixels()
    dimmed = (pixels * np.linspace(1, 0.55, pixels.shape[1])[:, None]).astype(np.uint8)
    bright = {side: frozenset(["river"]) for side in sheet.after_column(3)[:9:4]}
    assert sheet.misread("barriers", HexsideReader(dimmed, sheet.lattice).barriers(bright)) == []


@pytest.mark.parametrize("layer", ["barriers", "routes"])
@pytest.mark.parametrize("slip", ["nothing there", "class left out"])
def test_a_mistaken_example_stands_does_no_harm_and_is_queried(layer, slip):
    sheet = country()
    examples, truth = sheet.examples(layer, 4), sheet.classes(layer)
    if slip == "nothing there":
        wrong, classes = sheet.side((6, 3), (6, 4)), max(truth, key=len)
    else:
        wrong, classes = [side for side, true in enumerate(truth) if true and side not in examples][8], frozenset()
    reading = getattr(sheet.reader(), layer)(examples | {wrong: classes})
    assert (reading.classes[wrong], reading.confidence[wrong]) == (classes, 1)
    assert sheet.misread(layer, reading) == [wrong]
    assert [question.place for question in reading.questions if question.place in {wrong, *examples}] == [wrong]


@pytest.mark.parametrize("answer", [frozenset(), frozenset(["road"])])
def test_a_line_that_resembles_a_class_is_asked_about_and_one_answer_settles_it(answer):
    sheet = Sheet()
    sheet.route("road", sheet.wander(1), "solid", RED, 0.06)
    examples = sheet.examples("routes")
    sheet.route("broad", sheet.wander(5), "solid", (170, 45, 60), 0.13)
    reader, truth = sheet.reader(), sheet.classes("routes")
    asked = reader.routes(examples).questions[0].place
    assert truth[asked] == {"broad"}
    assert reader.routes(examples | {asked: answer}).classes == [answer if "broad" in true else true for true in truth]


def test_thousands_of_examples_are_kept_and_raise_no_doubt():
    sheet = country(columns=30, rows=24)
    truth = sheet.classes("routes")
    reading = sheet.reader().routes(dict(enumerate(truth[:-200])))
    assert (reading.classes, reading.questions) == (truth, [])


@pytest.mark.parametrize("seed", [1, 2])
def test_the_shore_of_a_lake_is_no_river(seed):
    sheet = Sheet(seed=seed)
    for name in ((6, 2), (6, 3), (7, 2), (1, 6), (10, 6), (10, 7)):
        sheet.pen.polygon([tuple(ZOOM * corner) for corner in sheet.lattice.corners[sheet.hex(name)]], BLUE)
    sheet.barrier("river", sheet.after_column(3) + sheet.after_column(8))
    assert sheet.misread("barriers", sheet.reader().barriers(sheet.examples("barriers", 3, 0))) == []


def test_a_road_is_followed_through_woods_that_no_example_shows():
    sheet = Sheet(forest=PAPER)
    for _ in range(900):
        spot = sheet.at(
            (sheet.chance.randrange(6, 12), sheet.chance.randrange(9)), *[sheet.chance.uniform(-0.5, 0.5) for _ in "xy"]
        )
        sheet.pen.circle(tuple(ZOOM * spot), 12, sheet.chance.choice([FOREST, (70, 120, 60)]))
    for row in (1, 5):
        sheet.route("road", sheet.wander(row))
    in_the_open = sorted(sheet.truth["routes"], key=lambda side: sheet.lattice.side_middles[side, 0])[:3]
    assert sheet.misread("routes", sheet.reader().routes(dict.fromkeys(in_the_open, frozenset(["road"])))) == []


@pytest.mark.parametrize("ground", ["clear", "forest"])
def test_examples_on_one_terrain_teach_the_line_on_all(ground):
    drawn = draw_map(36, 8, spacing=50, seed=2, numbers=True)
    lattice, ids = drawn.lattice(), list(drawn.centers)
    pairs = {side: (ids[a], ids[b]) for side, (a, _, b) in enumerate(lattice.sides) if b >= 0}
    river = [side for side, pair in pairs.items() if hexside(*pair) in drawn.rivers]
    shown = [side for side in river if {drawn.terrain[at] for at in pairs[side]} == {ground}][:4]
    reading = HexsideReader(np.asarray(drawn.image), lattice).barriers(dict.fromkeys(shown, frozenset(["river"])))
    assert [side for side, classes in enumerate(reading.classes) if classes] == river


def test_a_lone_example_on_another_ground_is_no_slip():
    sheet = Sheet(24, 12, forest=PAPER)
    left, top = sheet.at((11, 0), -0.2, -1) * ZOOM
    sheet.pen.rectangle((left, top, *sheet.image.size), (40, 90, 40))
    for column in (2, 6, 14, 18, 21):
        sheet.barrier("river", sheet.after_column(column))
    given = dict.fromkeys([*sheet.after_column(2)[3:15:3], sheet.after_column(18)[9]], frozenset(["river"]))
    reading = sheet.reader().barriers(given)
    assert sheet.misread("barriers", reading) == []
    assert given.keys().isdisjoint(question.place for question in reading.questions)


def test_a_road_is_followed_over_a_bridge_in_another_style():
    sheet = Sheet()
    points = [sheet.at((4, row)) for row in range(9)]
    sheet.route("road", points[:4])
    sheet.route("road", points[3:5], *STYLES["double"])
    sheet.route("road", points[4:])
    given = dict.fromkeys((sheet.side((4, row), (4, row + 1)) for row in (0, 1, 6)), frozenset(["road"]))
    assert sheet.misread("routes", sheet.reader().routes(given)) == []


@pytest.mark.parametrize(("given", "kept"), [([0], [True, False]), ([0, 1], [True, True])])
def test_one_stroke_is_one_route_unless_examples_show_it_as_two(given, kept):
    def verdict(has, strokes, odds):
        return Verdict(np.array(has), np.array(strokes), np.array(odds), None, None, None, [])

    # Hexside 0 is a road alone. On 1 and 2 both classes take one stroke, and on 3 each has its own.
    road = verdict([True, True, True, True], [0, 1, 2, 3], [5.0, 5.0, 2.0, 5.0])
    rail = verdict([False, True, True, True], [0, 1, 2, 4], [-5.0, 2.0, 5.0, 2.0])
    road, rail = explained_away([road, rail], np.isin(range(4), given))
    assert [rail.has[2], road.has[2]] == kept
    assert [rail.has[3], road.has[3]] == [True, True]


def test_a_right_answer_spoils_nothing():
    sheet = country()
    sheet.route("rail", sheet.wander(3), *STYLES["ticked"])
    reader, truth, examples = sheet.reader(), sheet.classes("routes"), sheet.examples("routes", 2)
    wrong = set(sheet.misread("routes", reader.routes(examples)))
    for side in sheet.chance.sample(sorted(sheet.truth["routes"]), 8):
        examples[side] = truth[side]
        before, wrong = wrong, set(sheet.misread("routes", reader.routes(examples)))
        assert wrong <= before


def test_a_reading_does_not_depend_on_what_was_asked_before():
    sheet = country()
    used, examples = sheet.reader(), sheet.examples("routes")
    earlier = used.routes(sheet.examples("routes", 1))
    used.barriers(sheet.examples("barriers"))
    used.trace(earlier)
    fresh = sheet.reader()
    again, first = used.routes(examples), fresh.routes(dict(reversed(examples.items())))
    assert (again.classes, again.questions) == (first.classes, first.questions)
    assert np.array_equal(again.confidence, first.confidence)
    assert used.trace(again) == fresh.trace(first)


@pytest.mark.parametrize("examples", [{}, {3: frozenset()}])
def test_a_layer_with_no_class_stays_empty(examples):
    reader = Sheet(3, 3).reader()
    reading = reader.routes(examples)
    assert not any(reading.classes)
    assert (reading.questions, reading.expected_errors, reader.trace(reading), reader.colors("routes")) == (
        [],
        0,
        {},
        {},
    )


@pytest.mark.parametrize("layer", ["barriers", "routes"])
def test_an_example_on_a_blank_image_teaches_nothing(layer):
    sheet = Sheet(6, 5)
    side = sheet.side((2, 2), (2, 3))
    reading = getattr(HexsideReader(np.full_like(sheet.pixels(), 255), sheet.lattice), layer)(
        {side: frozenset(["line"])}
    )
    assert [place for place, classes in enumerate(reading.classes) if classes] == [side]
    assert reading.questions[0].place == side


def test_colors_are_the_ink_even_of_dashes():
    sheet = Sheet()
    sheet.barrier("river", sheet.after_column(3))
    sheet.route("road", sheet.wander(4), "dashed", RED, 0.08)
    reader = sheet.reader()
    reader.barriers(sheet.examples("barriers"))
    reader.routes(sheet.examples("routes"))
    assert reader.colors("barriers")["river"] == pytest.approx(BLUE, abs=20)
    assert reader.colors("routes")["road"] == pytest.approx(RED, abs=20)


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_each_corner_stands_once_with_the_hexsides_that_meet_there(orientation):
    lattice = Sheet(4, 3, orientation).lattice
    corners = corner_sides(lattice)
    assert np.bincount(corners[corners >= 0]).tolist() == [2] * len(lattice.sides)
    for sides in corners:
        middles = lattice.side_middles[sides[sides >= 0]]
        assert np.hypot(*(middles[1:] - middles[0]).T) == pytest.approx(SPACING / 2, abs=0.01)
