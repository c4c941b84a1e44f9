"""The corrected picture, on maps drawn for the test."""

import json
import math
import random
import shutil
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from click.testing import CliRunner
from PIL import Image

import mapkit
from mapkit.cli import main
from support.drawn import CITY, PAPER, RIVER, ROAD, TERRAIN_COLORS, draw_map

ROOT = Path(__file__).parents[2]


class Project:
    """A drawn map with a built recipe, and the places that are no examples."""

    def __init__(self, folder, orientation, seed):
        self.folder, self.chance = folder, random.Random(seed)
        self.drawn = drawn = draw_map(15, 12, orientation=orientation, numbers=True, seed=seed)
        drawn.image.save(folder / "scan.png")
        bare = sorted(set(drawn.hexsides) - drawn.rivers - drawn.roads)
        examples = {
            "terrain": {kind: [at for at in drawn.terrain if drawn.terrain[at] == kind][:4] for kind in TERRAIN_COLORS},
            "features": {"city": sorted(drawn.cities)[::3]},
            "barriers": {"river": sorted(drawn.rivers)[::7], "none": bare[:3]},
            "routes": {"road": sorted(drawn.roads)[::7], "none": bare[:3]},
        }
        anchors = {name: list(drawn.centers[name]) for name in ("0101", "0212", "1506")}
        self.recipe = {"id": "drawn", "image": "scan.png", "anchors": anchors, "examples": examples}
        (folder / "recipe.yaml").write_text(json.dumps(self.recipe))
        self.printed = mapkit.build_maps(folder / "recipe.yaml")[0].printed
        places = [place for layer in examples.values() for places in layer.values() for place in places]
        self.examples = {name for place in places for name in place.split("/")}

    def with_errata(self, changes, **more):
        items = [{"id": f"item-{n}", "cite": f"Sheet, {n}", "changes": [change]} for n, change in enumerate(changes)]
        errata = {"format": "mapkit-errata", "version": 1, "id": "fixes", "map": "drawn", "items": items, **more}
        Path("errata.yaml").write_text(json.dumps(errata))
        Path("recipe.yaml").write_text(json.dumps(self.recipe | {"errata": ["errata.yaml"]}))
        for name in ("scan.png", "drawn.printed.map.json"):
            shutil.copy(self.folder / name, name)

    def reprint(self, *changes, **more):
        self.with_errata(changes, **more)
        self.result = mapkit.reprint_map("recipe.yaml", "reprint.png")
        return Image.open("reprint.png").convert("RGB")

    def bare(self, terrain):
        busy = {name for side in self.drawn.roads | self.drawn.rivers for name in side.split("/")} | self.drawn.cities
        inner = [name for name in self.drawn.terrain if len(self.printed.neighbours(name)) == 6]
        return next(name for name in inner if self.drawn.terrain[name] == terrain and name not in busy)


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("flat"), "flat", 1)


@pytest.fixture(scope="module")
def pointy(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("pointy"), "pointy", 2)


def is_color(image, point, color):
    return math.dist(image.getpixel((round(point[0]), round(point[1]))), color) < 30


def run(*arguments):
    return CliRunner().invoke(main, ["reprint", *arguments])


@pytest.mark.parametrize("name", ["flat", "pointy"])
def test_digitizing_the_reprint_gives_the_corrected_map_and_the_rest_is_untouched(name, request, here):
    project = request.getfixturevalue(name)
    drawn = project.drawn
    taken = project.examples | {at for at in drawn.centers if len(project.printed.neighbours(at)) < 6}

    def pick(places):
        place = project.chance.choice([place for place in sorted(places) if taken.isdisjoint(place.split("/"))])
        taken.update(near for own in place.split("/") for near in (own, *project.printed.neighbours(own).values()))
        return place

    clear = {name for name, terrain in drawn.terrain.items() if terrain == "clear"}
    layout = project.printed.layout
    on_road = {name for side in drawn.roads for name in side.split("/")}
    changes = [
        {"at": pick(drawn.rivers), "remove": {"barriers": "river"}},
        {"at": pick(drawn.roads), "remove": {"routes": "road"}},
        {"at": pick(drawn.cities), "remove": {"features": "city"}},
        {"at": pick(clear & on_road), "set": {"terrain": "forest"}},
        {"at": pick(drawn.terrain.keys() - clear), "set": {"terrain": "clear"}},
        {"at": pick(clear - drawn.cities), "add": {"features": "city"}},
        {
            "at": pick({s for side in drawn.rivers for s in layout.adjoining(side)} & {*drawn.hexsides} - drawn.rivers),
            "add": {"barriers": "river"},
        },
        {
            "at": pick({s for name in on_road for s in layout.hexsides_of(name)} & {*drawn.hexsides} - drawn.roads),
            "add": {"routes": "road"},
        },
    ]
    after = project.reprint(*changes)
    corrected = mapkit.apply_errata(project.printed, mapkit.load_errata("errata.yaml")).map
    Path("again.yaml").write_text(json.dumps(project.recipe | {"id": "again", "image": "reprint.png"}))
    read = mapkit.build_maps("again.yaml")[0].printed
    assert len(project.result.painted) == len(changes)
    for change in changes:
        for layer in ("terrain", "features", "barriers", "routes"):
            assert read.record(change["at"]).get(layer) == corrected.record(change["at"]).get(layer), change
    assert after.size == drawn.image.size
    rows, columns = np.nonzero((np.asarray(after) != np.asarray(drawn.image)).any(axis=2))
    middles = np.array([complex(*drawn.middle(change["at"])) for change in changes])
    assert abs((columns + 1j * rows)[:, None] - middles).min(axis=1).max() <= 1.1 * drawn.spacing


def test_a_new_terrain_keeps_the_number_the_grid_and_the_road(flat, here):
    drawn = flat.drawn
    side = next(
        side for side in sorted(drawn.roads) if drawn.terrain[side[:4]] == "clear" and side[:4] not in drawn.cities
    )
    after, (x, y) = flat.reprint({"at": side[:4], "set": {"terrain": "sea"}}), drawn.centers[side[:4]]
    assert is_color(after, (x, y + 20), TERRAIN_COLORS["sea"])
    assert is_color(after, np.mean([(x, y), drawn.middle(side)], axis=0), ROAD)
    top = (round(x) - 14, round(y) - 32, round(x) + 14, round(y) - 12)
    old, new = (np.asarray(image.crop(top).convert("L")).ravel() for image in (drawn.image, after))
    assert np.corrcoef(old, new)[0, 1] > 0.85


def test_a_removed_city_leaves_its_ground(flat, here):
    city = next(name for name in sorted(flat.drawn.cities) if not any(name in side for side in flat.drawn.roads))
    after, center = flat.reprint({"at": city, "remove": {"features": "city"}}), flat.drawn.centers[city]
    assert is_color(flat.drawn.image, center, CITY)
    assert is_color(after, center, TERRAIN_COLORS[flat.drawn.terrain[city]])


def test_classes_that_the_print_lacks_have_their_legend_colours(flat, here):
    river, clear, sea = sorted(flat.drawn.rivers)[8], flat.bare("clear"), flat.bare("sea")
    side = flat.printed.place(f"{flat.bare('forest')}/S")
    legend = {
        "terrain": {"lava": {"color": "#ff8000"}},
        "features": {"wreck": {"color": "#800080"}},
        "barriers": {"wall": {"color": "#ff00ff"}},
    }
    after = flat.reprint(
        {"at": clear, "set": {"terrain": "lava"}},
        {"at": sea, "add": {"features": "wreck"}},
        {"at": [side, river], "add": {"barriers": "wall"}},
        legend=legend,
    )
    for place, color in ((clear, (255, 128, 0)), (sea, (128, 0, 128)), (side, (255, 0, 255))):
        assert is_color(after, flat.drawn.middle(place), color)
    assert is_color(after, flat.drawn.middle(river), RIVER)
    assert [finding.code for finding in flat.result.findings].count("legend-color") == 3


def test_a_deleted_hex_becomes_paper(flat, here):
    assert is_color(flat.reprint({"at": "1512", "delete": True}), flat.drawn.centers["1512"], PAPER)


def test_a_created_hex_is_painted(flat, here):
    after = flat.reprint({"create": {"id": "0113", "terrain": "forest", "beyond": "0112/S"}})
    x, y = flat.drawn.centers["0112"]
    assert is_color(after, (x, y + 60), TERRAIN_COLORS["forest"])


def test_what_has_no_picture_is_listed_and_changes_no_pixel(flat, here):
    after = flat.reprint(
        {"at": "0505", "add": {"regions": "north"}}, {"at": "0606", "set": {"name": "Ford"}}, regions={"north": {}}
    )
    assert after.tobytes() == flat.drawn.image.tobytes()
    assert {("0505", "regions"), ("0606", "name")} <= {(change.at, change.field) for change in flat.result.unpainted}
    assert flat.result.painted == ()


def test_stickers_are_at_print_size_with_their_ids_and_citations_and_the_same_each_time(flat, here):
    flat.with_errata([{"at": flat.bare("clear"), "set": {"terrain": "sea"}}])
    for name in ("one", "two"):
        assert run("recipe.yaml", "-o", f"{name}.png", "--stickers", f"{name}.pdf", "--hex-size", "25.4").exit_code == 0
    assert all(Path(f"one.{kind}").read_bytes() == Path(f"two.{kind}").read_bytes() for kind in ("png", "pdf"))
    (page,) = pypdfium2.PdfDocument("one.pdf")
    text = page.get_textpage().get_text_range()
    assert flat.bare("clear") in text
    assert "item-0: Sheet, 0" in text
    (image,) = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    left, _, right, _ = image.get_bounds()
    assert (right - left) / image.get_px_size()[0] * flat.drawn.spacing == pytest.approx(72, rel=0.01)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-o", "scan.png"], "this is the scan"),
        (["-o", "link.png"], "this is the scan"),
        (["-o", "recipe.yaml"], "[picture-format]"),
        (["-o", "out.png", "--stickers", "errata.yaml"], "must end in .pdf"),
        (["-o", "out.png", "--hex-size", "0.6"], "millimetres"),
        (["-o", "out.png", "--sheet", "east"], "[unknown-sheet]"),
    ],
)
def test_a_wrong_call_changes_no_file(flat, here, arguments, said):
    flat.with_errata([{"at": flat.bare("clear"), "set": {"terrain": "sea"}}])
    Path("link.png").symlink_to("scan.png")
    before = {path: path.read_bytes() for path in here.iterdir()}
    result = run("recipe.yaml", *arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_a_recipe_with_a_base_paints_its_own_errata_and_those_of_the_base(flat, here):
    first, second = flat.bare("clear"), flat.bare("sea")
    flat.with_errata([{"at": first, "set": {"terrain": "forest"}}])
    mapkit.build_maps("recipe.yaml")
    item = {"id": "later", "changes": [{"at": second, "set": {"terrain": "forest"}}]}
    Path("more.yaml").write_text(
        json.dumps({"format": "mapkit-errata", "version": 1, "id": "more", "map": "based", "items": [item]})
    )
    Path("based.yaml").write_text("id: based\nbase: drawn.map.json\nerrata: [more.yaml]\n")
    mapkit.reprint_map("based.yaml", "out.png")
    assert all(
        is_color(Image.open("out.png"), flat.drawn.centers[at], TERRAIN_COLORS["forest"]) for at in (first, second)
    )
    Path("scan.png").unlink()
    assert "[image-missing]" in run("based.yaml", "-o", "out.png").stderr


def test_a_pdf_gives_an_image_and_the_size_of_the_stickers(flat, here):
    flat.with_errata([{"at": flat.bare("clear"), "set": {"terrain": "sea"}}])
    flat.drawn.image.save("scan.pdf", resolution=72, quality=95)
    Path("recipe.yaml").write_text(
        json.dumps(flat.recipe | {"image": "scan.pdf", "dpi": 72, "errata": ["errata.yaml"]})
    )
    mapkit.reprint_map("recipe.yaml", "out.png", stickers="out.pdf")
    assert is_color(Image.open("out.png"), flat.drawn.centers[flat.bare("clear")], TERRAIN_COLORS["sea"])
    assert "21.2 mm" in pypdfium2.PdfDocument("out.pdf")[0].get_textpage().get_text_range()
    assert "this is the scan" in run("recipe.yaml", "-o", "out.png", "--stickers", "scan.pdf").stderr


def test_each_sheet_is_painted_by_itself(flat, here):
    data = flat.printed.to_json()
    del data["source"]
    data["images"] = [
        {"name": "scan.png", "sheet": name, "width": data["images"][0]["width"], "height": data["images"][0]["height"]}
        for name in ("east", "west")
    ]
    for name, record in data["hexes"].items():
        record["sheet"] = "west" if name < "09" else "east"
    flat.with_errata(
        [{"at": ["0303", "1203"], "set": {"terrain": "lava"}}], legend={"terrain": {"lava": {"color": "#f80"}}}
    )
    Path("base.json").write_text(json.dumps(data))
    Path("recipe.yaml").write_text("id: drawn\nbase: base.json\nerrata: [errata.yaml]\n")
    Path("drawn.printed.map.json").unlink()
    assert "east, west" in run("recipe.yaml", "-o", "out.png").stderr
    result = mapkit.reprint_map("recipe.yaml", "out.png", sheet="east")
    assert result.painted[0].places == ("1203",)
    assert [(change.at, change.reason) for change in result.unpainted] == [("0303", "is on the sheet west")]


def test_ramrees_port_moves(here):
    mapkit.reprint_map(ROOT / "maps" / "burma" / "recipe.yaml", "out.png")
    hexes = mapkit.load_map(ROOT / "maps" / "burma" / "burma.map.json").hexes

    def port_pixels(path, name):
        x, y = hexes[name]["center"]
        red, green, _ = np.asarray(Image.open(path).convert("RGB").crop((x - 28, y - 28, x + 28, y + 28)), int).T
        return int(((red < 40) & (abs(green - 130) < 25)).sum())

    def city_pixels(name):
        x, y = hexes[name]["center"]
        red, green, blue = np.asarray(Image.open("out.png").crop((x - 28, y - 28, x + 28, y + 28)), int).T
        return int(((red > 220) & (green > 100) & (blue < 100)).sum())

    assert city_pixels("3630") == 0 < city_pixels("4721")  # most ports have a city and an airfield, which stay behind
    printed = port_pixels(ROOT / "maps" / "burma" / "burma.png", "3629")
    assert printed > 50
    assert port_pixels("out.png", "3629") == 0
    assert port_pixels("out.png", "3630") == pytest.approx(printed, rel=0.25)
