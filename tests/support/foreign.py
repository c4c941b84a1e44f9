"""Maps that use every field, and small files of other programs."""

import io
import json
import zipfile

from hypothesis import strategies as st

from mapkit import import_file, load_map, map_from_json
from mapkit.geometry.numbering import STAGGERS, Counter, Numbering
from mapkit.model.layout import Layout
from support.maps import map_data


def rich_map(orientation="flat", stagger="even", **parts):
    hexes = {
        "0101": {"terrain": "sea"},
        "0202": {"features": ["city", "port"], "name": "Z\xfcrich, <am> See", "regions": ["north", "coast"]},
        "0203": {
            "terrain": "swamp",
            "elevation": -2.5,
            "properties": {"vp": 3, "tags": ["a"], "mapkit": 1},
            "x-a": [1],
        },
        "0303": {"terrain": "rough", "lines": [{"route": "road", "points": [[-0.1, -0.2], [0.2, 0.1]]}]},
    }
    data = map_data(5, 4, orientation=orientation, stagger=stagger, hexes=hexes)
    data["hexsides"] = {
        "0202/0203": {"barriers": ["lake", "river"], "faces": {"lake": "0203"}, "name": "The Narrows"},
        "0303/0304": {"routes": ["rail", "road"], "chains": ["high-road"], "properties": {"toll": 1.5}},
        "0101/NW": {"barriers": ["river"], "routes": ["road"]},
    }
    data |= {"title": "A & B", "regions": {"north": {"name": "The North"}, "coast": {}}, "chains": {"high-road": {}}}
    data |= {"links": {"0101/0504": {"routes": ["rail"]}}, "properties": {"scale": "5 km"}, "x-note": None}
    return map_from_json(data | parts)


_TEXT = st.text(st.sampled_from("ab1 =+-@'\",;|\t\n\r<&>[\xe9\u4e2d\\\x01\xa0"), max_size=6)
_CLASSES = ["clear", "=1+1", "a, b|c", " x ", "none", "\xe9t\xe9", "1E3"]
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**40), 2**40) | st.floats(-1e12, 1e12) | _TEXT, st.lists, max_leaves=3
)
_FORMATS = ["{column}{row}", "{column}.{row}", "{row}E{column}", "B:{column}-{row}", "={column},{row}"]


@st.composite
def any_map(draw):
    """Any shape, numbering and text."""
    orientation = draw(st.sampled_from(["flat", "pointy"]))
    first = Counter(digits=draw(st.sampled_from([1, 2])))
    numbering = Numbering(orientation, draw(st.sampled_from(_FORMATS)), first, stagger=draw(st.sampled_from(STAGGERS)))
    cells = draw(st.sets(st.tuples(st.integers(8, 12), st.integers(8, 11)), min_size=1, max_size=12))
    axial = {numbering.axial_to_id(at): at for at in (numbering.counts_to_axial(*cell) for cell in sorted(cells))}
    names = st.lists(st.sampled_from(_CLASSES), unique=True, max_size=3)
    shared = {"name": _TEXT, "properties": st.dictionaries(_TEXT, _VALUES, max_size=2), "x-own": _VALUES}
    on_hex = {"features": names, "regions": names, "elevation": st.integers(-9, 9) | st.floats(-1e4, 1e4)}
    a_hex = st.fixed_dictionaries({"terrain": st.sampled_from(_CLASSES)}, optional=shared | on_hex)
    a_side = st.fixed_dictionaries({}, optional=shared | {"barriers": names, "routes": names, "chains": names})
    sides = st.sampled_from(list(Layout(orientation, axial).all_hexsides()))
    classes = {name: {} for name in _CLASSES}
    return map_from_json(
        {
            "format": "mapkit-map",
            "version": 1,
            "id": "any",
            "grid": {"orientation": orientation},
            "legend": dict.fromkeys(("terrain", "features", "barriers", "routes"), classes),
            "regions": classes,
            "chains": classes,
            "hexes": {hex_id: draw(a_hex) | {"axial": at} for hex_id, at in axial.items()},
            "hexsides": draw(st.dictionaries(sides, a_side, max_size=6)),
        }
    )


def imported(path, content=None, **options):
    """The map that a file becomes, as read back from its own file, and all that was said."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    result = import_file(path, path.parent / "imported.map.json", **options)
    return load_map(result.files[0]), "\n".join(map(str, result.findings))


def tmx(body, width=3, height=2, axis="x", index="odd", tileset="", more=""):
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="hexagonal" width="{width}" height="{height}" '
        f'tilewidth="60" tileheight="52" hexsidelength="30" staggeraxis="{axis}" staggerindex="{index}" {more}>\n'
        f'<tileset firstgid="1" name="land">{tileset}</tileset>\n{body}\n</map>\n'
    )


def element(name, body="", /, **attributes):
    """A part of a VASSAL build file."""
    stated = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<VASSAL.build.module.{name}{stated}>{body}</VASSAL.build.module.{name}>\n"


def build_file(*boards):
    maps = element("Map", element("map.BoardPicker", "".join(boards)))
    return f'<VASSAL.build.GameModule name="Demo">\n{maps}</VASSAL.build.GameModule>\n'


def archive(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def hexwright_files(**changed):
    """The files of a project, by key."""
    grid = {"x_intercept_col0": 50, "col_pitch_x": 100, "y_intercept_row0": 60, "row_pitch_y": 116}
    return {
        "hexgrid": grid | {"grid_version": 1, "even_col_y_offset": 58, "n_cols": 2, "n_rows": 2},
        "terrain": {"_comment": "", "terrain": {"0000": "woods", "0001": "clear", "0100": "clear", "0101": "water"}},
        "hexsides": {"rivers": [{"a": "0000", "b": "0101"}], "roads": [{"a": "0000", "b": "0001"}]},
        "features": {"features": [{"code": "0001", "type": "city", "name": "Ash", "attrs": {"vp": 2}}]},
        "names": {"names": {"0101": "The Mere"}},
        "elevation": {"elevation": {"0000": 3}},
    } | changed


def write_hexwright(folder, files, served="demo"):
    folder.mkdir(exist_ok=True)
    for key, data in files.items():
        (folder / f"{key}.json").write_text(json.dumps(data))
    (folder / "project.json").write_text(json.dumps({"name": "Demo", **{key: f"{served}/{key}.json" for key in files}}))
    return folder / "project.json"
