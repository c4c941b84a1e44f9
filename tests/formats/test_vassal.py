import io
import math
from itertools import product

import pytest
from PIL import Image

from mapkit import MapkitError, import_file, load_map, load_recipe
from mapkit.geometry.hexes import point_to_axial
from mapkit.geometry.numbering import Numbering
from support.drawn import draw_map
from support.foreign import archive, build_file, element
from support.maps import run

GRID = {"dx": 52, "dy": 60, "x0": 20, "y0": -10}
SIZE = (640, 530)


def png(image=None):
    (image or Image.new("L", SIZE)).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def grid(numbering="HexGridNumbering", attributes=GRID, **stated):
    return element("HexGrid", element(numbering, **stated) if numbering else "", **attributes)


def board(body, name="Main", image="main.png"):
    return element("Board", body, name=name, image=image)


def module(tmp_path, *boards, **files):
    (path := tmp_path / "demo.vmod").write_bytes(
        archive({"buildFile.xml": build_file(*boards), "images/main.png": png()} | files)
    )
    return path


def recipe(source, **options):
    result = import_file(source, source.parent / "out/recipe.yaml", **options)
    return load_recipe(result.files[0]), "\n".join(map(str, result.findings))


def ids_by_raw_hex(data, sideways=False):
    """The id that the recipe gives each of VASSAL's hexes, from its numbering and any one of its anchors."""

    def axial(u, v):
        point = ((u - GRID["x0"]) / GRID["dx"] * math.sqrt(3) / 2, (v - GRID["y0"]) / GRID["dy"])
        return point_to_axial(point, "flat")[:: -1 if sideways else 1]

    stated = Numbering.from_json("pointy" if sideways else "flat", data["numbering"])
    (scheme,) = {stated.pinned(i, axial(*pixel[:: -1 if sideways else 1])) for i, pixel in data["anchors"].items()}
    pixels = {(i, j): (20 + 52 * i, -10 + 60 * j + 30 * (i % 2)) for i, j in product(range(9), repeat=2)}
    return {raw: scheme.axial_to_id(axial(*pixel)) for raw, pixel in pixels.items()}


@pytest.mark.parametrize(
    ("stated", "ids"),
    [
        ({}, ["0304", "0405"]),
        ({"stagger": "false"}, ["0304", "0404"]),
        ({"first": "V", "sep": ".", "hLeading": 0, "vLeading": 2, "hOff": -1}, ["004.1", "005.2"]),
        ({"hType": "A", "hOff": 23, "vLeading": 0}, ["Z4", "AA5"]),
        ({"hDescend": "true", "vDescend": "true"}, ["1008", "0907"]),
        ({"locationFormat": "B$gridLocation$"}, ["B0304", "B0405"]),
        ({"locationFormat": "$row$:$column$"}, ["04:03", "05:04"]),
        ({"locationFormat": "Hex $gridLocation$"}, ["0304", "0405"]),
    ],
)
def test_ids_are_vassals(tmp_path, stated, ids):
    found = ids_by_raw_hex(recipe(module(tmp_path, board(grid(**stated))))[0].data)
    assert [found[2, 3], found[3, 3]] == ids


@pytest.mark.parametrize(
    ("stated", "ids"),
    [({}, ["0304", "0405"]), ({"vDescend": "true"}, ["0904", "0805"]), ({"hDescend": "true"}, ["0309", "0408"])],
)
def test_sideways_ids_are_vassals(tmp_path, stated, ids):
    source = module(tmp_path, board(grid(attributes=GRID | {"sideways": "true"}, **stated)))
    found = ids_by_raw_hex(recipe(source)[0].data, sideways=True)
    assert [found[2, 3], found[3, 3]] == ids


@pytest.mark.parametrize(("stagger", "ids"), [("true", ["A4", "B5", "C5", "D6"]), ("false", ["A5", "B5", "C4", "D4"])])
def test_slanted_rows_with_letters(tmp_path, stagger, ids):
    numbering = grid("ObliqueHexGridNumbering", stagger=stagger, hType="A", hOff=0, vLeading=0)
    found = ids_by_raw_hex(recipe(module(tmp_path, board(numbering)))[0].data)
    assert [found[column, 3] for column in range(4)] == ids


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_a_module_becomes_a_recipe_that_digitizes(tmp_path, orientation):
    drawn = draw_map(8, 7, orientation=orientation)
    flat = orientation == "flat"
    x0, y0 = map(round, drawn.centers["0101"][:: 1 if flat else -1])
    attributes = {"x0": x0, "y0": y0, "dy": 60, "sideways": str(not flat).lower()}
    numbering = grid(attributes=attributes, stagger="false", first="H" if flat else "V")
    source = module(tmp_path, board(numbering, image="drawn.png"), **{"images/drawn.png": png(drawn.image)})
    assert run("import", source, "-o", path := tmp_path / "out/recipe.yaml").exit_code == 0
    assert run("validate", path).exit_code == 0
    assert run("digitize", path, "-o", tmp_path / "map.json").exit_code == 0
    hexes = load_map(tmp_path / "map.json").hexes
    assert hexes.keys() == drawn.centers.keys()
    assert max(math.dist(hexes[hex_id]["center"], centre) for hex_id, centre in drawn.centers.items()) < 3


def test_a_bare_build_file_with_and_without_its_image(tmp_path):
    (source := tmp_path / "buildFile").write_text(build_file(board(grid(vDescend="true"))))
    without, said = recipe(source)
    assert ("anchors" in without.data, without.data["image"]) == (False, "main.png")
    assert "image-missing" in said
    assert "give --image" in said
    assert run("validate", without.document.file).exit_code == 0
    (tmp_path / "images").mkdir()
    (tmp_path / "images/main.png").write_bytes(png())
    beside = recipe(source)[0]
    assert (beside.data["image"], beside.data["size"]) == ("../images/main.png", list(SIZE))
    assert ids_by_raw_hex(beside.data)[2, 3] == "0308"


def test_several_boards(tmp_path):
    source = module(tmp_path, board("", "Tracks"), board(grid(None), "Inset"), board(grid()))
    main, said = recipe(source)
    assert (main.id, 'for "Inset", give --board' in said) == ("demo-main", True)
    assert recipe(source, board="inset")[0].id == "demo-inset"
    files = import_file(source, tmp_path / "all").files
    assert [file.name for file in files] == ["demo-main.yaml", "demo-inset.yaml", "main.png"]
    with pytest.raises(MapkitError, match="did you mean Inset"):
        recipe(source, board="Insett")


def test_zones_with_prefixes_each_get_their_part_of_the_board(tmp_path):
    def zone(name, left, right):
        path = f"{left},0;{right},0;{right},530;{left},530"
        return element("Zone", name=name, path=path, locationFormat="$name$$gridLocation$", useParentGrid="true")

    source = module(tmp_path, board(element("ZonedGrid", zone("A", 0, 300) + zone("B", 300, 640) + grid())))
    east = recipe(source, board="Main/B")[0].data
    assert ids_by_raw_hex(east)[6, 3] == "B0704"
    assert max(x for x, _ in east["playable"]["exclude"]) < 300 < min(x for x, _ in east["anchors"].values())
    assert recipe(source)[0].id == "demo-main-a"


def test_one_zone_of_a_board_digitizes_without_the_other(tmp_path):
    drawn = draw_map(8, 7, margin=150)
    (x0, y0), (width, height) = drawn.centers["0101"], drawn.image.size
    numbered = grid(attributes={"x0": round(x0), "y0": round(y0), "dy": 60}, stagger="false")
    left = drawn.middle("0401/0501")[0]
    zone = element(
        "Zone",
        numbered,
        name="E",
        path=f"{left},0;{width},0;{width},{height};{left},{height}",
        locationFormat="E$gridLocation$",
    )
    source = module(
        tmp_path, board(element("ZonedGrid", zone + numbered), image="a.png"), **{"images/a.png": png(drawn.image)}
    )
    assert run("digitize", recipe(source, board="Main/E")[0].document.file, "-o", tmp_path / "map.json").exit_code == 0
    assert load_map(tmp_path / "map.json").hexes.keys() == {f"E{hex_id}" for hex_id in drawn.centers if hex_id > "05"}


def test_images_stay_in_the_output_folder_and_replace_nothing(tmp_path):
    source = module(tmp_path, board(grid(), image="../../up.png"), **{"images/../../up.png": png()})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/up.png").write_text("the author's own")
    assert recipe(source)[0].data["image"] == "up-2.png"
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert written == {"demo.vmod", "out/recipe.yaml", "out/up.png", "out/up-2.png"}
    assert (tmp_path / "out/up.png").read_text() == "the author's own"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (archive({"buildFile": build_file(board(""))}), "no-hexes"),
        (archive({"readme.txt": ""}), "no VASSAL buildFile"),
        (archive({"xl/workbook.xml": ""}), "save it as CSV"),
        (archive({"buildFile": build_file(board(grid()))})[:-30], "bad-archive"),
    ],
    ids=range(4),
)
def test_refusals(tmp_path, content, code):
    (source := tmp_path / "demo.vmod").write_bytes(content)
    with pytest.raises(MapkitError, match=code):
        recipe(source)


@pytest.mark.parametrize("name", ["Demo.HexGridNumbering", "Demo.ObliqueHexGridNumbering", "Demo.Ids"])
def test_a_modules_own_numbering_class_is_named(tmp_path, name):
    _, said = recipe(module(tmp_path, board(element("HexGrid", f"<{name}/>", **GRID))))
    assert f"warning: Main: {name} is the module's own code" in said
