"""Terrain and features on drawn maps, from a few examples."""

import random
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw

from mapkit.digitize.hexes import HexReader
from mapkit.digitize.lattice import Lattice
from support.drawn import PAPER, TERRAIN_COLORS, draw_map

NOTHING = frozenset()


class Scene:
    """A drawn map's image, with the true classes of its hexes by index."""

    def __init__(self, columns=12, rows=9, **options):
        self.drawn = drawn = draw_map(columns, rows, numbers=True, **options)
        self.image, self.lattice = drawn.image, drawn.lattice()
        self.terrain = [frozenset([drawn.terrain[name]]) for name in drawn.centers]
        self.features = [frozenset(["city"] if name in drawn.cities else []) for name in drawn.centers]

    def reader(self):
        return HexReader(np.asarray(self.image.convert("RGB")), self.lattice)

    def on_each_terrain(self, truth):
        """Two examples of each set of features on each terrain."""
        kinds = [terrain | features for terrain, features in zip(self.terrain, truth, strict=True)]
        return {place: truth[place] for place in examples(kinds, 2)}

    def stamp(self, name, places):
        """A ring or a dot in one black ink, each at its own spot near the foot of the hex."""
        chance, pen = random.Random(name), ImageDraw.Draw(self.image)
        for place in places:
            x, y = self.lattice.centers[place] + ((-14, 12)[name == "port"], 12)
            at = (round(x + chance.uniform(-3, 3)), round(y + chance.uniform(-3, 3)))
            pen.circle(at, *((6, None, "black", 2) if name == "port" else (4, "black")))
            self.features[place] |= {name}


@cache
def plain(orientation="flat"):
    scene = Scene(orientation=orientation)
    return scene, scene.reader()


def examples(truth, count=3, seed=0, without=None):
    """`count` places for each set of classes."""
    chance, chosen = random.Random(seed), {}
    for classes in sorted(set(truth) - {without, None}, key=sorted):
        places = [place for place, true in enumerate(truth) if true == classes]
        chosen |= dict.fromkeys(chance.sample(places, min(count, len(places))), classes)
    return chosen


def wrong(reading, truth):
    return [place for place, (read, true) in enumerate(zip(reading.classes, truth, strict=True)) if read != true]


def first(truth, name, but=()):
    return next(place for place, classes in enumerate(truth) if name in classes and place not in but)


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("count", [1, 3])
def test_terrain_is_read_from_few_examples(orientation, count):
    scene, reader = plain(orientation)
    assert wrong(reader.terrain(examples(scene.terrain, count)), scene.terrain) == []


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("without", [None, NOTHING], ids=["with none", "without none"])
def test_a_feature_is_found_on_any_terrain(orientation, without):
    scene, reader = plain(orientation)
    assert wrong(reader.features(examples(scene.features, without=without)), scene.features) == []


def test_a_feature_on_ground_that_no_example_shows_is_found_or_questioned():
    scene, reader = plain()
    on_clear = [
        classes if "clear" in ground else None for classes, ground in zip(scene.features, scene.terrain, strict=True)
    ]
    given = examples(on_clear)
    reading = reader.features(given)
    assert set(wrong(reading, scene.features)) <= {question.place for question in reading.questions}
    given |= {question.place: scene.features[question.place] for question in reading.questions[:2]}
    assert wrong(reader.features(given), scene.features) == []


def test_a_line_through_hexes_is_a_feature():
    scene, reader = plain()
    on_road = {name for side in scene.drawn.roads for name in side.split("/")}
    truth = [frozenset(["road"] if name in on_road else []) for name in scene.drawn.centers]
    assert wrong(reader.features(scene.on_each_terrain(truth)), truth) == []


def test_a_road_in_every_example_of_one_terrain_does_not_define_it():
    scene, reader = plain()
    on_road = {name for side in scene.drawn.roads for name in side.split("/")}
    shown = [
        classes if ("clear" in classes) == (name in on_road) else None
        for name, classes in zip(scene.drawn.centers, scene.terrain, strict=True)
    ]
    assert wrong(reader.terrain(examples(shown, 5)), scene.terrain) == []


@cache
def stamped():
    scene = Scene(16, 12, seed=2)
    free = [place for place, classes in enumerate(scene.features) if not classes]
    places = random.Random(1).sample(free, 32)
    scene.stamp("port", places[:18])
    scene.stamp("fort", places[14:])
    return scene, scene.reader()


def test_symbols_in_one_ink_are_told_apart_by_shape():
    scene, reader = stamped()
    assert wrong(reader.features(examples(scene.features)), scene.features) == []


def test_one_class_may_be_drawn_in_two_ways():
    scene, reader = stamped()
    truth = [frozenset(["site"] if classes & {"port", "fort"} else []) for classes in scene.features]
    given = {place: truth[place] for place in examples(scene.features, 4)}
    assert wrong(reader.features(given), truth) == []


def test_a_small_symbol_can_be_a_terrain():
    scene, reader = stamped()
    truth = [
        frozenset(["port"]) if "port" in features and "clear" in terrain else terrain
        for terrain, features in zip(scene.terrain, scene.features, strict=True)
    ]
    assert len(wrong(reader.terrain(examples(truth, 4)), truth)) <= 2


def test_an_example_that_plainly_has_another_class_is_questioned():
    scene = Scene(16, 12, seed=2)
    place, both = first(scene.features, "city"), frozenset(["city", "port"])
    scene.stamp("port", [place, *[other for other in range(3, 190, 17) if not scene.features[other]]])
    reading = scene.reader().features(examples(scene.features, 4, without=both) | {place: frozenset(["port"])})
    assert wrong(reading, scene.features) == [place]
    assert reading.questions[0].place == place


def test_a_mistaken_terrain_example_is_kept_questioned_and_harmless():
    scene, reader = plain()
    given = examples(scene.terrain)
    place = first(scene.terrain, "clear", but=given)
    reading = reader.terrain(given | {place: frozenset(["forest"])})
    assert wrong(reading, scene.terrain) == [place]
    assert reading.confidence[place] == 1
    assert reading.questions[0].place == place
    assert reading.questions[0].confidence < 0.5


def test_a_mistaken_feature_example_is_questioned_and_harmless():
    scene, reader = plain()
    given = examples(scene.features, 4)
    place = next(place for place, classes in enumerate(scene.features) if not classes and place not in given)
    reading = reader.features(given | {place: frozenset(["city"])})
    assert wrong(reading, scene.features) == [place]
    assert place in [question.place for question in reading.questions[:3]]


def test_a_clean_reading_expects_no_errors_and_asks_little():
    scene, reader = plain()
    for reading in (reader.terrain(examples(scene.terrain, 5)), reader.features(examples(scene.features, 5))):
        assert reading.expected_errors < 1
        assert len(reading.questions) <= 2


@pytest.mark.parametrize("shown", [{"clear"}, {"clear", "forest"}])
def test_terrain_that_no_example_shows_is_doubted(shown):
    scene, reader = plain()
    given = {place: classes for place, classes in examples(scene.terrain).items() if classes <= shown}
    reading = reader.terrain(given)
    missed = wrong(reading, scene.terrain)
    assert missed == [place for place, classes in enumerate(scene.terrain) if not classes <= shown]
    assert len(missed) / 2 < reading.expected_errors < 2 * len(missed)
    assert reading.questions[0].place in missed
    assert {question.place for question in reading.questions} == set(missed)


def test_a_reading_does_not_depend_on_what_was_asked_before():
    scene, used = stamped()
    given = examples(scene.features, seed=5)
    used.features(dict(list(given.items())[::2]))
    again, fresh = used.features(dict(reversed(given.items()))), scene.reader().features(given)
    assert (again.classes, again.questions) == (fresh.classes, fresh.questions)
    assert np.array_equal(again.confidence, fresh.confidence)


def shaded(image):
    x, y = np.linspace(0, 1, image.width), np.linspace(0, 1, image.height)[:, None]
    light = (1 - 0.45 * x) * (1 - 0.5 * (y - 0.3) ** 2)
    return Image.fromarray((np.asarray(image) * light[..., None]).astype(np.uint8))


def halftoned(image):
    y, x = np.indices((image.height, image.width))
    screen = 28 * np.sin(1.9 * x + 0.6 * y) * np.sin(1.9 * y - 0.6 * x)
    return Image.fromarray((np.asarray(image) + screen[..., None]).clip(0, 255).astype(np.uint8))


@pytest.mark.parametrize(
    "spoil",
    [lambda image: image.convert("L"), lambda image: shaded(image.convert("L").convert("RGB")), halftoned],
    ids=["grey", "grey in uneven light", "halftone"],
)
def test_poor_images_are_read(spoil):
    scene = Scene(spacing=90)
    scene.image = spoil(scene.image)
    reader = scene.reader()
    assert wrong(reader.terrain(examples(scene.terrain)), scene.terrain) == []
    assert wrong(reader.features(scene.on_each_terrain(scene.features)), scene.features) == []


def test_a_turned_scan_is_read():
    scene = Scene(margin=90)
    middle, turn = (np.array(scene.image.size) - 1) / 2, np.radians(7)
    scene.image = scene.image.rotate(7, Image.Resampling.BICUBIC, fillcolor=PAPER)
    turned = (scene.lattice.centers - middle) @ np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    scene.lattice = Lattice("flat", scene.lattice.axial, turned + middle)
    reader = scene.reader()
    assert wrong(reader.terrain(examples(scene.terrain)), scene.terrain) == []
    assert wrong(reader.features(scene.on_each_terrain(scene.features)), scene.features) == []


@pytest.mark.parametrize("frame", [None, PAPER, (20, 20, 20), (200, 220, 235)], ids=["image", "paper", "black", "blue"])
def test_half_hexes_at_the_edge_are_read(frame):
    scene = Scene()
    low, high = scene.lattice.centers.min(axis=0).astype(int), scene.lattice.centers.max(axis=0).astype(int)
    inside = scene.image.crop((*low, *high))
    inner = ((scene.lattice.centers > low + 40) & (scene.lattice.centers < high - 40)).all(axis=1)
    if frame:
        scene.image = Image.new("RGB", scene.image.size, frame)
        scene.image.paste(inside, tuple(low))
    else:
        scene.image, scene.lattice = inside, Lattice("flat", scene.lattice.axial, scene.lattice.centers - low)
    given = examples([classes if keep else None for classes, keep in zip(scene.terrain, inner, strict=True)])
    reading = scene.reader().terrain(given)
    assert wrong(reading, scene.terrain) == []
    assert reading.expected_errors < 2


def test_a_scarce_symbol_is_found_on_a_large_map():
    scene = Scene(32, 24)
    scene.features = [NOTHING] * len(scene.features)
    pen = ImageDraw.Draw(scene.image)
    for place in range(5, len(scene.features), 97):
        pen.regular_polygon((*scene.lattice.centers[place] + (-14, 10), 7), 3, fill=(250, 130, 0))
        scene.features[place] = frozenset(["mine"])
    reader, given = scene.reader(), examples(scene.features, 2)
    # Both examples lie on clear ground, which leaves the mines in the forest open until one is answered.
    reading = reader.features(given)
    assert (reading.confidence[wrong(reading, scene.features)] < 0.8).all()
    asked = reading.questions[0].place
    assert wrong(reader.features(given | {asked: scene.features[asked]}), scene.features) == []


@pytest.mark.parametrize(("columns", "rows"), [(45, 22), (40, 1)], ids=["several blocks", "one row"])
def test_a_long_map_is_read_alike_everywhere(columns, rows):
    scene = Scene(columns, rows)
    reader = scene.reader()
    assert wrong(reader.terrain(examples(scene.terrain)), scene.terrain) == []
    assert wrong(reader.features(scene.on_each_terrain(scene.features)), scene.features) == []


def test_groups_are_the_terrains_largest_first():
    scene, reader = plain()
    groups = reader.groups()
    assert len(set(zip(groups, scene.terrain, strict=True))) == len(set(groups)) == len(TERRAIN_COLORS)
    sizes = np.bincount(groups).tolist()
    assert sizes == sorted(sizes, reverse=True)


def test_colors_are_those_of_the_terrain():
    scene, reader = plain()
    for name, color in TERRAIN_COLORS.items():
        seen = np.median(reader.colors[[name in classes for classes in scene.terrain]], axis=0)
        assert np.abs(seen - color).max() < 15


def test_no_examples_of_any_class_give_an_empty_layer():
    _, reader = plain()
    for reading in (reader.terrain({}), reader.features({}), reader.features({3: NOTHING})):
        assert (set(reading.classes), reading.questions, reading.expected_errors) == ({NOTHING}, [], 0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("hexes", [1, 2, 30])
@pytest.mark.parametrize("blank", [False, True])
def test_tiny_and_blank_maps_keep_their_examples(hexes, blank):
    scene, _ = plain()
    pixels = np.asarray(scene.image) * (not blank)
    reader = HexReader(pixels, scene.lattice.subset(np.arange(len(scene.lattice)) < hexes))
    given = {hexes - 1: frozenset("b"), 0: frozenset("a")}
    for reading in (reader.terrain(given), reader.features(given)):
        assert all(reading.classes[place] == classes for place, classes in given.items())
        assert ((reading.confidence >= 0) & (reading.confidence <= 1)).all()
    assert len(reader.groups()) == hexes
