import json
import shutil
import subprocess

import pytest
from PIL import Image, ImageChops, ImageEnhance

from mapkit import Digitizer, build_maps, confirm_places, load_map, map_status, save_map, validate_files
from support.drawn import draw_map
from support.maps import run, small_map
from support.scans import pixel, recipe_data, write_recipe

DRAWN = draw_map(10, 8, spacing=48)
RECIPE = recipe_data(DRAWN)
EXAMPLES = RECIPE["examples"]
PRINTED, FILE = "test.printed.map.json", "recipe.confirmed.txt"
FIRST, SECOND = sorted(EXAMPLES["terrain"])[:2]
PLAIN = sorted(DRAWN.terrain.keys() - {hex_id for some in EXAMPLES["terrain"].values() for hex_id in some})
DIGITIZER = Digitizer()


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    DRAWN.image.save(folder / "scan.png")
    build_maps(write_recipe(folder, RECIPE))
    return folder


@pytest.fixture
def built(built_once, here):
    shutil.copytree(built_once, here, dirs_exist_ok=True)
    return here


@pytest.fixture
def based(here):
    """A recipe with a base, which needs no scan."""
    save_map(small_map(hexsides={"0101/0102": {"barriers": ["river"]}}), "base.json")
    write_recipe(here, {"id": "test", "base": "base.json"})
    return here


def build(**options):
    return build_maps(".", digitizer=DIGITIZER, **options)[0]


def values(map):
    hexes = {name: (record["terrain"], record.get("features")) for name, record in map.hexes.items()}
    return hexes | dict(map.hexsides)


def with_examples(folder, **layers):
    write_recipe(folder, RECIPE | {"examples": EXAMPLES | layers})


def swapped(folder):
    """Each of two classes now has the other's examples."""
    terrain = EXAMPLES["terrain"]
    with_examples(folder, terrain=terrain | {FIRST: terrain[SECOND], SECOND: terrain[FIRST]})
    return {*terrain[FIRST], *terrain[SECOND]}


def confirmed(layer):
    return map_status(".").layers[layer].confirmed


def test_confirming_needs_no_scan_and_changes_no_map(built):
    (built / "scan.png").unlink()
    assert run("status", "recipe.yaml", "--finished").exit_code == 1
    assert confirmed("terrain") == 80 - len(PLAIN)
    assert run("confirm", "recipe.yaml").exit_code == 0
    assert run("build", "--check").exit_code == 0
    status = json.loads(run("status", "recipe.yaml", "--format", "json").stdout)
    assert status["layers"]["terrain"] == {"places": 80, "confirmed": 80, "doubts": 0}
    assert all(layer["places"] == layer["confirmed"] for layer in status["layers"].values())


def test_only_the_named_places_change_and_the_rest_become_doubts(built):
    before = values(load_map(PRINTED))
    confirm_places("recipe.yaml")
    named = swapped(built)
    read = DIGITIZER.read("recipe.yaml")
    for map in (build().printed, build(fresh=True).printed, read.map):
        assert {place for place, value in values(map).items() if value != before[place]} == named
    disputed = {doubt.at for doubt in read.doubts if doubt.layer == "terrain" and doubt.confidence <= 0.1}
    assert disputed & {hex_id for hex_id in PLAIN if DRAWN.terrain[hex_id] == FIRST}
    assert not [finding for finding in validate_files(".") if finding.severity == "error"]


def test_a_settled_place_is_not_doubted_until_it_is_taken_back(built):
    def doubted():
        return [doubt.at for doubt in DIGITIZER.read("recipe.yaml").doubts if doubt.layer == "terrain"]

    confirm_places("recipe.yaml")
    swapped(built)
    place, other, *_ = (hex_id for hex_id in doubted() if hex_id in PLAIN)
    assert run("confirm", "recipe.yaml", "--settle").exit_code == 2
    assert run("confirm", "recipe.yaml", "--at", place, "--settle").exit_code == 0
    confirm_places("recipe.yaml")
    assert (place in doubted(), other in doubted()) == (False, True)
    confirm_places("recipe.yaml", at=place, undo=True)
    assert "settled" not in (built / FILE).read_text()


def test_a_broken_link_to_the_confirmations_is_not_taken_for_none(based):
    (based / FILE).symlink_to("elsewhere.txt")
    assert run("build").exit_code == 2


def test_a_wrong_call_writes_nothing(based):
    assert run("confirm", "recipe.yaml", "--at", "9999").exit_code == 2
    assert run("export", "base.json", "--to", "lean", "-o", "recipe.yaml").exit_code == 2
    assert build().id == "test"
    assert (run("build", "-o", "-").exit_code, (based / "-").exists()) == (2, False)


def test_undo_gives_the_reading_back_without_the_scan(built):
    confirm_places("recipe.yaml", layers="terrain")
    swapped(built)
    build()
    (built / "scan.png").unlink()
    place = next(hex_id for hex_id in PLAIN if DRAWN.terrain[hex_id] == FIRST)
    assert confirm_places("recipe.yaml", layers="terrain", at=place, undo=True).changed == {"terrain": 1}
    assert build().printed.hexes[place]["terrain"] == SECOND


def test_a_build_lists_what_else_changed(built):
    before = values(load_map(PRINTED))
    named = swapped(built)
    result = build()
    listed = " ".join(finding.message for finding in result.findings if finding.code == "also-changed")
    changed = {place for place, value in values(result.printed).items() if value != before[place]}
    assert {hex_id for hex_id in DRAWN.terrain if hex_id in listed} == changed - named != set()


def test_confirmed_routes_bring_their_lines(built):
    before = load_map(PRINTED)
    confirm_places("recipe.yaml", layers="routes")
    with_examples(built, routes={})
    result = build()
    assert result.printed.hexsides == before.hexsides
    assert [f.code for f in result.findings if f.code in ("line-mismatch", "confirmed-class")] == ["confirmed-class"]


def test_a_renamed_class_keeps_its_confirmations(built):
    confirm_places("recipe.yaml")
    with_examples(built, terrain={("a new name" if k == FIRST else k): v for k, v in EXAMPLES["terrain"].items()})
    result = build()
    assert FIRST not in result.printed.legend["terrain"]
    assert [finding for finding in result.findings if finding.code in ("also-changed", "confirmed-class")] == []
    assert confirmed("terrain") == 80


def test_confirmations_follow_new_ids(built):
    def on(hex_id):
        return f"{hex_id[:2]}{int(hex_id[2:]) + 1:02}"

    before = load_map(PRINTED)
    confirm_places("recipe.yaml")
    write_recipe(built, RECIPE | {"anchors": {on(k): v for k, v in RECIPE["anchors"].items()}, "examples": {}})
    for map in (DIGITIZER.read("recipe.yaml").map, build(fresh=True).printed):
        assert {k: v.get("features") for k, v in map.hexes.items()} == {
            on(k): v.get("features") for k, v in before.hexes.items()
        }
        assert len(map.hexsides) == len(before.hexsides)
    assert ("\n0101 " in (built / FILE).read_text(), run("build", "--check").exit_code) == (False, 0)


def test_a_hex_that_leaves_and_comes_back_is_still_confirmed(built):
    river = next(
        side for side in sorted(DRAWN.rivers) if side not in EXAMPLES["barriers"]["river"] and side[-1].isdigit()
    )
    gone, stays = river.split("/")
    confirm_places("recipe.yaml")
    write_recipe(built, RECIPE | {"playable": {"exclude": [pixel(DRAWN, gone)]}})
    assert gone not in build().printed.hexes
    assert not any(map_status(".").unconfirmed.values())
    confirm_places("recipe.yaml", at=stays)
    write_recipe(built, RECIPE)
    assert build().printed.hexsides[river]["barriers"] == ["river"]
    assert not any(map_status(".").unconfirmed.values())


def test_a_confirmed_hex_stays_in_the_outline(built):
    x, y = pixel(DRAWN, "0104")
    write_recipe(built, RECIPE | {"playable": {"include": [[x - 41, y + 24]]}})
    hexes = build().printed.hexes.keys()
    confirm_places("recipe.yaml")
    write_recipe(built, RECIPE)
    assert (len(hexes), build().printed.hexes.keys()) == (81, hexes)


def mirrored(image):
    return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize(
    "rescan", [lambda image: image.rotate(180), mirrored, lambda image: ImageChops.offset(image, 0, 48)]
)
def test_a_new_scan_that_moves_the_ids_is_refused(built, rescan, fresh):
    if fresh:
        confirm_places("recipe.yaml", at="0505")
    before = (built / PRINTED).read_bytes()
    rescan(DRAWN.image).save("scan.png")
    result = run("build", *(["--fresh"] if fresh else []))
    assert (result.exit_code, (built / PRINTED).read_bytes()) == (1, before)


def test_a_turned_scan_is_refused_on_the_confirmations_alone(built):
    confirm_places("recipe.yaml")
    (built / PRINTED).unlink()
    DRAWN.image.rotate(180).save("scan.png")
    assert "upside down" in run("digitize", "recipe.yaml", "-o", "out.json").stderr


def test_a_new_scan_of_the_same_hexes_keeps_the_confirmations(built):
    before = values(load_map(PRINTED))
    confirm_places("recipe.yaml")
    ImageEnhance.Brightness(ImageChops.offset(DRAWN.image, 5, -4)).enhance(0.8).save("scan.png")
    assert values(build().printed) == before
    assert not any(map_status(".").unconfirmed.values())


def test_a_base_cannot_change_a_confirmed_value(based):
    confirm_places(".", at=["0101..0103", "0102/N", "0202/0203"])
    rough = {"terrain": "rough"}
    save_map(small_map(hexes={"0101": rough, "0303": rough}, hexsides={"0202/0203": {"routes": ["road"]}}), "base.json")
    map = build().printed
    assert (map.hexes["0101"]["terrain"], map.hexes["0303"]["terrain"]) == ("clear", "rough")
    assert map.hexsides == {"0101/0102": {"barriers": ["river"]}}


def test_an_annotation_that_names_a_place_opens_it_again(based):
    confirm_places(".")
    recipe = {"id": "test", "base": "base.json"}
    write_recipe(
        based, recipe | {"annotations": [{"at": "0101", "was": {"terrain": "clear"}, "set": {"terrain": "sea"}}]}
    )
    assert (build().printed.hexes["0101"]["terrain"], map_status(".").unconfirmed["terrain"]) == ("sea", ["0101"])
    confirm_places(".")
    assert (build().printed.hexes["0101"]["terrain"], confirmed("terrain")) == ("sea", 36)
    write_recipe(based, recipe)
    assert build().printed.hexes["0101"]["terrain"] == "clear"


def test_an_annotation_that_searches_changes_no_confirmed_value(based):
    confirm_places(".", at="0101")
    change = {"where": {"terrain": "clear"}, "set": {"terrain": "sea"}}
    write_recipe(based, {"id": "test", "base": "base.json", "annotations": [change]})
    result = build()
    assert [name for name, record in result.printed.hexes.items() if record["terrain"] == "clear"] == ["0101"]
    assert "confirmed-kept" in [finding.code for finding in result.findings]


def test_an_open_warning_is_not_finished(based):
    confirm_places(".")
    assert "not finished: 1 warning" in run("status", ".").stdout
    assert run("status", ".", "--finished").exit_code == 1
    silence = [{"code": "lone-hexside", "reason": "A pond."}]
    write_recipe(based, {"id": "test", "base": "base.json", "silence": silence})
    assert run("status", ".", "--finished").exit_code == 0


@pytest.mark.parametrize("name", ["none", "over", 'the "Wood"', "Forêt noire", "#1", "a\\b"])
def test_any_class_name_can_be_confirmed(based, name):
    legend = {"terrain": {"clear": {}}, "features": {name: {}}}
    save_map(small_map(hexes={"0101": {"features": [name]}}, legend=legend), "base.json")
    confirm_places(".")
    save_map(small_map(legend=legend), "base.json")
    assert build().printed.hexes["0101"]["features"] == [name]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["--at", "9999"], "unknown-hex"), (["--at", "0101/0102", "--layer", "terrain"], "wrong-place")],
)
def test_a_wrong_place_confirms_nothing(based, arguments, code):
    assert f"[{code}]" in run("confirm", ".", "--at", "0202", *arguments).stderr
    assert not (based / FILE).exists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0101 terrain clear\n<<<<<<< HEAD\n", ":2:1: error: git has left a merge conflict"),
        ("0101 terrain clear\n0101 terrain sea\n", "as sea here and as clear on line 1"),
        ("0101 terain clear\n", "did you mean terrain?"),
        ("0101 routes road\n", "routes takes a hexside"),
        ("0101 terrain deep sea\n", "double quotes"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(based, text, expected):
    (based / FILE).write_text(text)
    for command in ("build", "validate", "confirm", "status"):
        result = run(command, "recipe.yaml")
        assert (result.exit_code, expected in result.output) == (1, True)
    assert (based / FILE).read_text() == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_be_saved_on_windows(based, encoding):
    confirm_places(".")
    (based / FILE).write_text((based / FILE).read_text(), encoding=encoding, newline="\r\n")
    assert confirmed("terrain") == 36


def test_a_renamed_recipe_is_told_of_its_confirmations(based):
    confirm_places(".")
    (based / "recipe.yaml").rename("other.yaml")
    assert "rename them other.confirmed.txt" in run("build").stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_merges_two_branches_that_both_start_the_file(based):
    def git(*arguments):
        subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments], check=True)

    git("init", "-b", "main")
    for branch, places in (("main", None), ("north", ["0101..0103", "0201"]), ("south", ["0103..0106", "0202"])):
        if places:
            git("checkout", "-b", branch, "main")
            confirm_places(".", layers=["terrain", "barriers"], at=places)
        git("add", "--all")
        git("commit", "-m", branch)
    git("merge", "north", "-m", "both")
    assert confirmed("terrain") == 8


def test_each_of_several_sheets_holds_its_confirmations(here):
    drawn = draw_map(16, 9, spacing=48)
    cut = round(drawn.centers["0701"][0] - 30)
    drawn.image.crop((0, 0, round(drawn.centers["0901"][0] + 30), drawn.image.height)).save("west.png")
    (east := drawn.image.crop((cut, 0, *drawn.image.size))).save("east.png")
    x, y = pixel(drawn, "1205")
    sheets = {
        "west": {"image": "west.png", "anchors": {h: pixel(drawn, h) for h in ("0101", "0102", "0201", "0809")}},
        "east": {"image": "east.png", "anchors": {"1205": [x - cut, y]}},
    }
    examples = recipe_data(drawn)["examples"]
    write_recipe(here, {"id": "test", "sheets": sheets, "examples": examples})
    before = values(build().printed)
    confirm_places(".")
    write_recipe(here, {"id": "test", "sheets": sheets, "examples": examples | {"features": {}, "routes": {}}})
    ImageEnhance.Brightness(east).enhance(0.9).save("east.png")
    assert values(build().printed) == before
    mirrored(east).save("east.png")
    assert "east.png is a new scan" in run("build", "--fresh").stderr


def test_status_notes_a_place_that_is_not_on_the_map(based):
    (based / FILE).write_text("9999 terrain clear\n")
    assert "confirmed at 9999 is not used" in run("status", ".").stdout


def test_a_map_edited_by_hand_is_not_confirmed(based):
    build()
    (based / PRINTED).write_text((based / PRINTED).read_text().replace('"terrain": "clear"', '"terrain": "sea"', 1))
    assert "[hand-edit]" in run("confirm", ".").stderr


def test_names_can_be_confirmed(based):
    save_map(small_map(hexes={"0101": {"name": "Le Havre"}}), "base.json")
    confirm_places(".", layers="names")
    save_map(small_map(hexes={"0101": {"name": "Le Harve"}, "0202": {"name": "Smudge"}}), "base.json")
    assert {k: v["name"] for k, v in build().printed.hexes.items() if "name" in v} == {"0101": "Le Havre"}
