import math
from statistics import fmean
from xml.etree import ElementTree

import pytest
from PIL import Image

from mapkit import MapkitError, map_from_json, render_map, save_map
from mapkit.render.png import dashed
from mapkit.render.projection import scan_projection
from mapkit.render.scene import between
from mapkit.render.style import class_styles, rgb
from support.maps import map_data, run, small_map

MARKUP = '</text><script>alert("x")</script>&'
MAP_BOX = (0, 0, 380, 450)  # of the picture, above the key
SCAN_SIZE, SCAN_COLOR = (460, 660), (250, 120, 120)
COLORS = {"sea": (0, 90, 200), "clear": (240, 240, 200), "city": (90, 0, 0), "river": (0, 0, 150), "road": (99, 60, 0)}

pytestmark = pytest.mark.usefixtures("here")


def full_data(orientation="flat"):
    hexes = {
        "0202": {"terrain": "sea"},
        "0303": {"features": ["city"], "name": "Tula", "regions": ["east"], "elevation": 2},
        "0505": {"lines": [{"route": "rail", "points": [[0, -0.3], [0.2, 0], [0, 0.3]]}]},
    }
    hexsides = {"0303/0304": {"routes": ["road"]}, "0402/0403": {"barriers": ["river"], "faces": {"river": "0403"}}}
    parts = {"regions": {"east": {}}, "spaces": {"box": {}}, "links": {"0101/0606": {}, "0601/box": {}}}
    data = map_data(orientation=orientation, hexes=hexes, hexsides=hexsides, title="Trial", **parts)
    for classes in data["legend"].values():
        classes |= {
            name: classes[name] | {"color": "#" + bytes(COLORS[name]).hex()} for name in classes.keys() & COLORS
        }
    return data


def picture_of(map, **options):
    render_map(map, "map.png", **options)
    return Image.open("map.png").convert("RGB")


def middle(map, *hexes):
    return [fmean(map.hexes[name]["center"][axis] for name in hexes) for axis in (0, 1)]


def texts_in(path):
    return [element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def scanned(here):
    Image.new("RGB", SCAN_SIZE, SCAN_COLOR).save("scan.png")
    return map_from_json(full_data() | {"images": [{"name": "scan.png", "width": 460, "height": 660}]})


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_each_layer_has_its_colour_in_its_place(orientation):
    map = map_from_json(full_data(orientation))
    picture = picture_of(map)
    left, top = (min(record["center"][axis] for record in map.hexes.values()) for axis in (0, 1))

    def color_at(x, y):  # the map's hexes are 60 pixels apart; the picture's are 64, inside a margin of 0.8 hexes
        return picture.getpixel((int(64 * ((x - left) / 60 + 0.8)), int(64 * ((y - top) / 60 + 0.8))))

    x, y = middle(map, "0303")
    assert color_at(x - 6, y - 2) == COLORS["city"]
    for name, hexes in {"sea": "0202", "clear": "0105", "river": "0402 0403", "road": "0303 0304"}.items():
        assert color_at(*middle(map, *hexes.split())) == COLORS[name]


@pytest.mark.parametrize(
    "path",
    [
        *(("hexes", "0303", field) for field in ("features", "name", "regions", "elevation")),
        ("hexes", "0505", "lines"),
        ("hexsides", "0402/0403", "faces"),
        ("links", "0101/0606"),
        ("links", "0601/box"),
    ],
)
def test_everything_on_a_map_shows(path):
    data = parent = full_data()
    whole = picture_of(map_from_json(data))
    for key in path[:-1]:
        parent = parent[key]
    del parent[path[-1]]
    assert picture_of(map_from_json(data)).crop(MAP_BOX) != whole.crop(MAP_BOX)


@pytest.mark.parametrize(
    "marks", [{"highlight": ["0202"]}, {"highlight": "0101/N"}, {"trail": "0202"}, {"labels": {"0202": "3"}}]
)
def test_a_callers_marks_show(marks):
    assert picture_of(small_map(), **marks) != picture_of(small_map())


def test_svg_has_ids_names_and_a_key_and_keeps_markup_as_text(here):
    data = full_data() | {"description": MARKUP}
    data["hexes"]["0101"]["name"] = MARKUP + "\x01"
    data["legend"]["terrain"]["rough"] = {"name": MARKUP}
    render_map(map_from_json(data), "map.svg", labels={"0102": MARKUP})
    texts = texts_in("map.svg")
    assert {"0606", "Tula", "Trial", "swamp", "river", "to box"} <= set(texts)
    assert sum(text.startswith(MARKUP) for text in texts) == 4


def test_classes_differ_in_more_than_colour():
    legend = {layer: {f"kind {n}": {} for n in range(10)} for layer in ("features", "barriers", "routes")}
    legend["terrain"] = {name: {} for name in ("clear", "cliff", "c", "woods", "forest", "jungle", "森", "?")}
    for layer, styles in class_styles(small_map(legend=legend)).items():
        looks = [s.code if layer in ("terrain", "features") else (s.dashes, s.cored) for s in styles.values()]
        assert len(set(looks)) == len(looks)
        colors = [rgb(style.color) for style in styles.values()]
        assert min(math.dist(a, b) for index, a in enumerate(colors) for b in colors[:index]) >= 30


def test_a_colour_comes_from_the_legend_or_else_from_the_name_alone():
    terrain = {"clear": {"color": "#ABC"}, "karst": {}}
    few = class_styles(small_map(legend={"terrain": terrain}))["terrain"]
    more = class_styles(small_map(legend={"terrain": terrain | {"ash": {"color": "#000"}}}))["terrain"]
    assert few["clear"].color == "#aabbcc"
    assert few["karst"].color == more["karst"].color


def test_dashes_run_on_round_a_corner():
    assert list(dashed([(0, 0), (4, 0), (4, 4)], [2, 1])) == [
        [(0, 0), (2, 0)],
        [(3, 0), (4, 0), (4, 1)],
        [(4, 2), (4, 4)],
    ]


def in_ring(map):
    """A pixel just inside the top of the sea hex."""
    x, y = middle(map, "0202")
    return int(x), int(y - 26.4)


def test_over_a_scan_the_print_stays_in_view_inside_a_ring_of_terrain(scanned):
    picture = picture_of(scanned, image="scan.png")
    assert math.dist(picture.getpixel(tuple(middle(scanned, "0202"))), SCAN_COLOR) < 45
    assert picture.getpixel(in_ring(scanned)) == COLORS["sea"]


def test_a_smaller_copy_of_the_scan_will_do_but_not_another_image(scanned):
    Image.new("RGB", (230, 330)).save("half.png")
    assert picture_of(scanned, image="half.png").getpixel(in_ring(scanned)) == COLORS["sea"]  # enlarged twice
    Image.new("RGB", (460, 460)).save("other.png")
    with pytest.raises(MapkitError, match=r"give scan\.png \[wrong-image\]"):
        render_map(scanned, "map.png", image="other.png")


def test_outlines_follow_warp_and_neighbours_share_their_corners():
    data = map_data()
    for record in data["hexes"].values():
        x, y = record["center"]
        record["center"] = [x + y * y / 3000, y + x / 20]
    expected = data["hexes"]["0303"].pop("center")
    map = map_from_json(data)
    outlines = {name: scan_projection(map).outline(name) for name in map.hexes}
    assert outlines["0303"][3] == pytest.approx(outlines["0304"][1])
    assert math.dist(scan_projection(map).center("0303"), expected) < 2
    assert math.dist(between(outlines["0606"][0], outlines["0606"][3]), map.hexes["0606"]["center"]) < 2


def test_a_map_without_centres_is_drawn_on_its_own_only(scanned):
    data = scanned.to_json()
    for record in data["hexes"].values():
        del record["center"]
    render_map(map_from_json(data), "map.svg")
    assert "0606" in texts_in("map.svg")
    with pytest.raises(MapkitError, match="no-centers"):
        render_map(map_from_json(data), "map.svg", image="scan.png")


def test_one_sheet_of_several(scanned):
    data = scanned.to_json()
    data["images"] = [data["images"][0] | {"sheet": sheet, "name": f"{sheet}.png"} for sheet in ("east", "west")]
    for name, record in data["hexes"].items():
        record["sheet"] = "west" if name < "04" else "east"
    save_map(map_from_json(data), "map.json")
    assert "--sheet: east, west" in run("render", "map.json", "--image", "scan.png", "-o", "a.svg").stderr
    assert (
        "did you mean east"
        in run("render", "map.json", "--image", "scan.png", "--sheet", "easte", "-o", "a.svg").stderr
    )
    assert run("render", "map.json", "--image", "scan.png", "--sheet", "west", "-o", "a.svg").exit_code == 0
    assert "0101 Cl" in texts_in("a.svg")
    assert "0606 Cl" not in texts_in("a.svg")


@pytest.mark.parametrize("far", [[0, 1], [300, 200], [10**9, -(10**9)]])
def test_any_map_gives_a_picture_of_a_size_that_viewers_open(far):
    hexes = {"a": {"axial": [0, 0], "terrain": "clear"}, "b": {"axial": far, "terrain": "sea"}}
    render_map(map_from_json(map_data(grid={"orientation": "flat"}) | {"hexes": hexes}), "map.svg")
    svg = ElementTree.parse("map.svg").getroot()
    assert 0 < float(svg.get("width")) * float(svg.get("height")) < 36_000_000  # with the key


def test_the_command_writes_a_png_and_refuses_bad_calls(scanned, here):
    save_map(scanned, "map.json")
    assert run("render", "map.json", "--image", "scan.png", "--highlight", "0202/N", "-o", "out.PNG").exit_code == 0
    assert Image.open("out.PNG").height > SCAN_SIZE[1]
    assert run("render", "map.json", "-o", "out.gif").exit_code == 2
    assert run("render", "map.json", "--image", "scan.png", "-o", "scan.png").exit_code == 2
    assert run("render", "map.json", "--image", "none.png", "-o", "new.png").exit_code == 2
    assert "9999" in run("render", "map.json", "--highlight", "9999", "-o", "new.png").stderr
    assert not (here / "new.png").exists()


def test_absurd_coordinates_are_drawn_or_refused_at_once(scanned):
    data = scanned.to_json()
    data["hexes"]["0101"]["center"] = [1e9, -1e9]
    data["hexes"]["0102"]["lines"] = [{"route": "rail", "points": [[0, 0], [1e9, 1e9]]}]
    render_map(map_from_json(data), "map.png", image="scan.png")
    assert Image.open("map.png").width < 1000
    for record in data["hexes"].values():
        record["center"] = [count * 1e7 for count in record["axial"]]
    with pytest.raises(MapkitError, match="wrong-image"):
        render_map(map_from_json(data), "map.png", image="scan.png")
