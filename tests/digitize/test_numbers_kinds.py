"""Ids that count in twos, sheets in one image, ids in the margins, and tiny separators."""

from dataclasses import replace
from string import ascii_uppercase

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import mapkit
from mapkit.geometry.numbering import Counter, Numbering
from support.drawn import draw_map
from support.scans import write_recipe

LETTERS = Counter(letters="repeated")


def in_twos(drawn, first=1):
    """Each hex's id in a rail game: a letter for its lane, and a number that counts half hexes along it."""
    turn = 1 if drawn.orientation == "flat" else -1
    counts = {name: (int(name[:2]), int(name[2:]))[::turn] for name in drawn.centers}
    return {name: f"{LETTERS.spell(lane)}{2 * n - 2 + first + (lane + 1) % 2}" for name, (lane, n) in counts.items()}


def on_sheets(drawn, columns=99, rows=99, start=1):
    """Each hex's id where a new sheet begins after so many columns or rows."""
    ids = {}
    for name in drawn.centers:
        (across, column), (down, row) = divmod(int(name[:2]) - 1, columns), divmod(int(name[2:]) - 1, rows)
        ids[name] = f"{'AB'[across + down]}{column + start:02}{row + start:02}"
    return ids


def print_ids(drawn, texts):
    pen = ImageDraw.Draw(drawn.image)
    for name, (x, y) in drawn.centers.items():
        pen.text((x, y - 0.3 * drawn.spacing), texts[name], fill=(30, 30, 30), font_size=12, anchor="mm")


def read(folder, drawn, ids=None, anchors=(), **parts):
    drawn.image.save(folder / "scan.png", compress_level=1)
    parts["anchors"] = {ids[name]: [round(v) for v in drawn.centers[name]] for name in anchors}
    return mapkit.Digitizer().read(write_recipe(folder, {"id": "test", "image": "scan.png", **parts}))


def assert_named(result, drawn, ids):
    assert result.map.hexes.keys() == set(ids.values())
    for name, hex_id in ids.items():
        assert result.map.hexes[hex_id]["center"] == pytest.approx(drawn.centers[name], abs=3)


def warnings(result):
    return [finding.code for finding in result.findings if finding.severity == "warning"]


@pytest.mark.parametrize("first", [1, 2])
@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_anchors_that_count_in_twos(tmp_path, orientation, first):
    drawn = draw_map(8, 6, orientation=orientation)
    ids = in_twos(drawn, first)
    result = read(tmp_path, drawn, ids, ("0101", "0202", "0705", "0806"))
    assert_named(result, drawn, ids)
    assert result.map.to_json()["version"] == 2
    assert result.map.numbering.stagger == ("doubled-even", "doubled-odd")[first - 1]
    assert result.map.numbering.id_to_axial(f"A{first + 1}") is None


def test_printed_ids_that_count_in_twos(tmp_path):
    drawn = draw_map(8, 6)
    print_ids(drawn, ids := in_twos(drawn))
    result = read(tmp_path, drawn, examples={"terrain": {"west": ["A1..A11"], "east": ["H2"]}})
    assert_named(result, drawn, ids)
    assert (warnings(result), len(result.examples)) == ([], 7)
    with pytest.raises(mapkit.DataError, match="not in one straight line"):
        read(tmp_path, drawn, examples={"terrain": {"north": ["A3..E3"]}})


@pytest.mark.parametrize(("stagger", "first"), [("doubled-even", 1), ("doubled-odd", 2)])
def test_made_up_ids_in_twos(tmp_path, stagger, first):
    drawn = draw_map(8, 6)
    numbering = {"stagger": stagger, "column": {"letters": "repeated"}, "row": {"digits": 1}}
    assert_named(read(tmp_path, drawn, numbering=numbering), drawn, in_twos(drawn, first))


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("stagger", ["doubled-even", "doubled-odd"])
@pytest.mark.parametrize("descending", [False, True])
def test_doubled_ids_lead_back_to_their_hexes(orientation, stagger, descending):
    scheme = replace(Numbering(orientation, "{column}.{row}", stagger=stagger), row=Counter(descending=descending))
    cells = [(q, r) for q in range(-3, 4) for r in range(-3, 4)]
    assert [scheme.id_to_axial(scheme.axial_to_id(cell)) for cell in cells] == cells


SEAMS = {
    "beside": {"columns": 8},
    "other parity": {"columns": 7},
    "below": {"rows": 5},
    "from 0": {"columns": 8, "start": 0},
}


@pytest.mark.parametrize("seam", SEAMS)
def test_two_printed_sheets_in_one_image(tmp_path, seam):
    drawn = draw_map(13, 9)
    ids = on_sheets(drawn, **SEAMS[seam])
    print_ids(drawn, {name: hex_id[1:] for name, hex_id in ids.items()})
    result = read(tmp_path, drawn)
    assert_named(result, drawn, ids)
    assert (warnings(result), result.map.numbering) == (["numbering-assumed"], None)

    recipe, _ = mapkit.init_recipe(tmp_path / "scan.png")
    pinned = mapkit.Digitizer().read(recipe)
    assert_named(pinned, drawn, ids)
    assert warnings(pinned) == []


def test_anchors_with_a_prefix_for_each_sheet(tmp_path):
    drawn = draw_map(13, 9)
    ids = on_sheets(drawn, columns=7)
    assert_named(read(tmp_path, drawn, ids, ("0101", "0609", "0202", "0903", "1209")), drawn, ids)
    with pytest.raises(mapkit.DataError, match="add an anchor"):
        read(tmp_path, drawn, ids, ("0101", "0609", "0202", "0903"))


def test_a_slip_in_a_prefix_is_no_second_sheet(tmp_path):
    drawn = draw_map()
    ids = on_sheets(drawn) | {"0605": "B0605"}
    with pytest.raises(mapkit.DataError, match="B0605 is the odd one out"):
        read(tmp_path, drawn, ids, ("0101", "0202", "1209", "0605", "0109"))


def test_anchors_on_one_of_two_sheets_are_told_of_the_other(tmp_path):
    drawn = draw_map(13, 9)
    print_ids(drawn, ids := {name: hex_id[1:] for name, hex_id in on_sheets(drawn, columns=8).items()})
    result = read(tmp_path, drawn, ids, ("0101", "0202", "0709"))
    assert warnings(result) == ["numbers-irregular"]
    assert "2 sheets" in result.findings[0].message


def label_margins(drawn, ids, ink=(90, 90, 90)):
    """A letter beyond the start of each lane, and beside the map a number level with the first hexes that have it."""
    pen, turn = ImageDraw.Draw(drawn.image), 1 if drawn.orientation == "flat" else -1
    letters, numbers = {}, {}
    for name, hex_id in ids.items():
        across, along = drawn.centers[name][::turn]
        letters.setdefault(hex_id.rstrip("0123456789"), (across, 25))
        numbers.setdefault(hex_id.lstrip(ascii_uppercase), (22, along))
    for text, place in (letters | numbers).items():
        pen.text(place[::turn], text, fill=ink, font_size=15, anchor="mm")


def lettered(drawn, counter=LETTERS, falling=False):
    turn = 1 if drawn.orientation == "flat" else -1
    counts = {name: (int(name[:2]), int(name[2:]))[::turn] for name in drawn.centers}
    last = max(lane for lane, _ in counts.values()) + 1
    return {name: f"{counter.spell(last - lane if falling else lane)}{n}" for name, (lane, n) in counts.items()}


MARGINS = {
    "plain": ("flat", lettered),
    "rows": ("pointy", lettered),
    "from the right, without I": ("flat", lambda drawn: lettered(drawn, replace(LETTERS, skip="I"), falling=True)),
    "in twos": ("pointy", in_twos),
    "in twos from 2": ("flat", lambda drawn: in_twos(drawn, 2)),
}


@pytest.mark.parametrize("style", MARGINS)
def test_ids_that_are_only_in_the_margins(tmp_path, style):
    orientation, naming = MARGINS[style]
    drawn = draw_map(12, 8, orientation=orientation, margin=50)
    label_margins(drawn, ids := naming(drawn))
    result = read(tmp_path, drawn)
    assert_named(result, drawn, ids)
    assert warnings(result) == []


def test_the_margins_settle_what_one_anchor_leaves_open(tmp_path):
    drawn = draw_map(12, 8, margin=50)
    label_margins(drawn, ids := lettered(drawn))
    assert_named(read(tmp_path, drawn, ids, ["0504"]), drawn, ids)


def test_a_turn_track_is_no_numbering(tmp_path):
    drawn = draw_map(12, 8, margin=50)
    for turn in range(12):
        ImageDraw.Draw(drawn.image).text((85 + 52 * turn, 25), str(turn + 1), fill="black", font_size=15, anchor="mm")
    assert warnings(read(tmp_path, drawn)) == ["numbers-made-up"]


def print_parts(drawn, mark, size=12):
    """Ids with a mark between column and row that is far smaller than the type's own."""
    large = Image.new("L", (4 * drawn.image.width, 4 * drawn.image.height))
    pen, gap = ImageDraw.Draw(large), 0.5 * size * bool(mark)
    for name, (x, y) in drawn.centers.items():
        x, y = 4 * x, 4 * (y - 0.22 * drawn.spacing)
        pen.text((x - gap, y), name[:2], fill=255, font_size=4 * size, anchor="rs")
        pen.text((x + gap, y), name[2:], fill=255, font_size=4 * size, anchor="ls")
        if mark.strip():
            pen.rectangle(
                (x - 1, y - 3, x + 1, y - 1) if mark == "." else (x - 3, y - 1.5 * size, x + 3, y - 1.5 * size + 1),
                fill=255,
            )
    drawn.image.paste((30, 30, 30), mask=large.reduce(4))


@pytest.mark.parametrize(("mark", "blur"), [("", 0.9), ("-", 0.6), ("-", 0.9), (".", 0.9)])
def test_a_tiny_separator_is_never_dropped_in_silence(tmp_path, mark, blur):
    drawn = draw_map()
    print_parts(drawn, mark)
    noise = np.random.default_rng(1).normal(0, 12, (*drawn.image.size[::-1], 1))
    scanned = cv2.GaussianBlur(np.asarray(drawn.image), (0, 0), blur) + noise
    drawn.image = Image.fromarray(scanned.clip(0, 255).astype(np.uint8))
    result = read(tmp_path, drawn)
    if mark == ".":  # so faint that only its room may show
        assert "01.01" in result.map.hexes or "tiny dot" in result.findings[0].message
    else:
        assert f"01{mark}01" in result.map.hexes
        assert mark or not warnings(result)
