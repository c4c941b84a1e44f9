"""What holds for every public function."""

import inspect
import re
import shutil
from pathlib import Path

import pytest

import mapkit
from support.maps import errata, map_data, small_map

VERSION_1 = Path(__file__).parent / "frozen" / "version-1"
MAP = small_map(
    words={"facts": {"rain": ""}},
    rules={"mud": {"when": {"fact": "rain"}, "cost": 2}},
    hexsides={"0101/0102": {"routes": ["road"]}},
    spaces={"depot": {"name": "Depot"}},
    links={"0101/depot": {"routes": ["rail"]}},
)
ERRATA = """
    items:
      - {id: bog, changes: [{at: "0101", set: {terrain: swamp}}]}
      - {id: hill, variant: late, changes: [{at: "0102", set: {terrain: rough}}]}
    """


def drawn(**marks):
    mapkit.render_map(MAP, "map.svg", **marks)
    return Path("map.svg").read_text(encoding="utf-8")


def patched(**choices):
    return mapkit.apply_errata(MAP, errata(ERRATA).using(**choices)).map


def confirmed(**choices):
    return mapkit.confirm_places("game", **choices).changed, mapkit.confirm_places("game", undo=True).changed


LISTS = {
    "confirm_places layers": ("terrain", lambda layers: confirmed(layers=layers)),
    "confirm_places at": ("0202", lambda places: confirmed(at=places)),
    "ask facts": ("rain", lambda facts: mapkit.ask(MAP, "move", "0101", "0102", facts=facts)),
    "find_path facts": ("rain", lambda facts: mapkit.find_path(MAP, "0101", "0103", facts=facts)),
    "find_reach facts": ("rain", lambda facts: mapkit.find_reach(MAP, "0101", 2, facts=facts)),
    "export_map facts": ("rain", lambda f: mapkit.export_map(MAP, "graph", "g.json", facts=f).files[0].read_bytes()),
    "render_map highlight": ("0202", lambda places: drawn(highlight=places)),
    "render_map trail": ("0202", lambda places: drawn(trail=places)),
    "render_map crop": ("0202", lambda places: drawn(crop=places)),
    "render_map layers": ("routes", lambda layers: drawn(layers=layers)),
    "render_map names_of": ("regions", lambda groups: drawn(names_of=groups)),
    "Errata.using skip": ("bog", lambda items: patched(skip=items)),
    "Errata.using variants": ("late", lambda names: patched(variants=names)),
    "validate_files paths": ("game", mapkit.validate_files),
    "build_maps paths": ("game", lambda paths: [built.corrected for built in mapkit.build_maps(paths, check=True)]),
}


@pytest.fixture(autouse=True)
def beside_a_map(tmp_path, monkeypatch):
    shutil.copytree(VERSION_1, tmp_path / "game")  # with no dot or slash, so none of its letters names a folder
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("parameter", LISTS)
def test_a_lone_string_or_path_is_a_list_of_one(parameter):
    item, call = LISTS[parameter]
    assert call(item) == call([item])
    if parameter.endswith("paths"):
        assert call(Path(item)) == call([item])


def test_every_parameter_that_takes_a_list_is_tried():
    public = {name: getattr(mapkit, name) for name in mapkit.__all__}
    calls = {name: value for name, value in public.items() if inspect.isfunction(value)}
    calls |= {"Errata.using": mapkit.Errata.using, "Digitizer.read": mapkit.Digitizer.read, "Editor": mapkit.Editor}
    assert set(LISTS) == {
        f"{name} {parameter.name}"
        for name, call in calls.items()
        for parameter in inspect.signature(call).parameters.values()
        if re.search(r"(Iterable|Sequence|Collection|list|tuple)\[(str|Path)", str(parameter.annotation))
    }


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (MAP.place, mapkit.DataError),
        (MAP.record, mapkit.DataError),
        (MAP.neighbours, mapkit.DataError),
        (lambda place: mapkit.describe_place(MAP, place), mapkit.DataError),
        (lambda place: drawn(highlight=[place]), mapkit.DataError),
        (lambda place: drawn(trail=[place]), mapkit.DataError),
        (lambda place: drawn(labels={place: "x"}), mapkit.DataError),
        (lambda place: mapkit.ask(MAP, "defend", place), mapkit.InputError),
        (lambda place: mapkit.ask(MAP, "move", "0101", "0102", came_from=place), mapkit.InputError),
        (lambda place: mapkit.find_path(MAP, "0101", place), mapkit.InputError),
        (lambda place: mapkit.find_reach(MAP, place), mapkit.InputError),
    ],
)
@pytest.mark.parametrize("place", ["9999", "9999/N", "0101/9999"])
def test_one_except_catches_an_unknown_hex_and_each_keeps_its_kind(call, kind, place):
    with pytest.raises(mapkit.UnknownPlaceError) as caught:
        call(place)
    assert [other for other in (mapkit.DataError, mapkit.InputError) if isinstance(caught.value, other)] == [kind]
    assert caught.value.findings[0].code == "unknown-hex"


def test_any_place_has_a_record_under_any_spelling():
    assert MAP.record("101") == MAP.hexes["0101"]
    assert MAP.record("0102/N") == MAP.record("0101/0102") == {"routes": ["road"]}
    assert MAP.record("0202/0203") == MAP.record("0101/N") == {}
    assert MAP.record("depot/0101") == {"routes": ["rail"]}
    assert MAP.record("depot") == {"name": "Depot"}
    with pytest.raises(mapkit.UnknownPlaceError, match="not neighbours"):
        MAP.record("0101/0104")


def test_a_diff_lists_its_changes_with_their_causes():
    [change] = mapkit.diff_maps(MAP, patched()).changes
    assert isinstance(change, mapkit.Change)
    assert (change.at, change.field, change.before, change.after) == ("0101", "terrain", "clear", "swamp")
    assert (change.cause.status, change.cause.item) == ("applied", "bog")


@pytest.mark.parametrize(
    "damage",
    [{"terrain": "lava"}, {"features": "city"}, {"features": {"city"}}, {"axial": [1, 1]}, {"elevation": float("nan")}],
    ids=str,
)
def test_a_map_made_invalid_by_hand_is_not_saved(damage):
    map, before = mapkit.map_from_json(map_data()), Path("game/frozen.map.json").read_bytes()
    map.hexes["0101"].update(damage)
    with pytest.raises(mapkit.DataError):
        mapkit.save_map(map, "game/frozen.map.json")
    assert Path("game/frozen.map.json").read_bytes() == before
