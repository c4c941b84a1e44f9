import json
import os
import shutil

import pytest

from mapkit import build_maps, load_map, save_map, validate_files
from support.drawn import draw_map
from support.maps import errata_text, run, small_map
from support.scans import recipe_data, write_recipe

DRAWN = draw_map(8, 7, spacing=48)
RECIPE = recipe_data(DRAWN, errata=["errata.yaml"])
ERRATA = errata_text("items:\n  - id: town\n    changes:\n      - {at: 0303, set: {name: Alpha}}\n")
PRINTED, CORRECTED = "test.printed.map.json", "test.map.json"


@pytest.fixture(scope="module")
def built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    DRAWN.image.save(folder / "scan.png")
    write_recipe(folder, RECIPE)
    (folder / "errata.yaml").write_text(ERRATA)
    assert run("build", folder).exit_code == 0
    return folder


@pytest.fixture
def built(built_once, here):
    shutil.copytree(built_once, here, dirs_exist_ok=True)
    return here


@pytest.fixture
def no_scan(built):
    """As in CI. Whatever builds here has not digitized."""
    (built / "scan.png").unlink()
    return built


def maps(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.glob("*.json")}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_build_is_digitize_then_patch(built):
    run("digitize", "recipe.yaml", "-o", "a.json")
    run("patch", "a.json", "errata.yaml", "-o", "b.json")
    assert [(built / name).read_bytes() for name in ("a.json", "b.json")] == [
        (built / n).read_bytes() for n in (PRINTED, CORRECTED)
    ]


def test_digitize_takes_a_base_too(no_scan):
    (no_scan / "b.yaml").write_text("id: b\nbase: test.map.json\nannotations: [{at: 0101, set: {name: Beta}}]")
    assert [run("digitize", "b.yaml", "-o", "b.json").exit_code, run("build").exit_code] == [0, 0]
    assert load_map("b.json") == load_map("b.printed.map.json")


def test_nothing_is_done_for_comments_order_or_file_times(built):
    before = maps(built)
    write_recipe(built, dict(reversed(RECIPE.items())))
    edit(built / "errata.yaml", "items:", "# A remark\nitems:")
    os.utime("scan.png", (2e9, 2e9))
    assert run("build").stderr.splitlines()[-1] == "test is up to date"
    assert (run("build", "--check").exit_code, maps(built)) == (0, before)


def test_annotations_and_legend_come_and_go_without_digitizing(no_scan):
    before = {name: content for name, (content, _) in maps(no_scan).items()}
    annotations = [
        {"at": "0101", "set": {"name": "Beta"}},
        {"flood": {"from": "0101", "stop": {"barriers": "river"}}, "add": {"regions": "north"}},
        {"at": "0807", "delete": True},
        {"at": "0101/S", "add": {"routes": "road"}},
    ]
    legend = {"terrain": {"clear": {"color": "#fff"}}, "routes": {"road": {"divides": True}}}
    write_recipe(no_scan, RECIPE | {"annotations": annotations, "legend": legend, "x-by": "me", "north": 90})
    assert "recipe or its base has changed" in run("build", "--check").stderr
    assert run("build").exit_code == 0
    assert load_map(PRINTED).hexes["0101"].items() >= {"name": "Beta", "regions": ["north"]}.items()
    assert run("build", "--check").exit_code == 0
    write_recipe(no_scan, RECIPE)
    assert run("build").exit_code == 0
    assert {name: content for name, (content, _) in maps(no_scan).items()} == before


def test_check_passes_without_scans_or_with_a_pointer_and_with_crlf(no_scan):
    assert "is absent" in run("build", "--check").stderr
    (no_scan / "scan.png").write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")
    (no_scan / PRINTED).write_bytes((no_scan / PRINTED).read_bytes().replace(b"\n", b"\r\n"))
    result = run("build", "--check")
    assert (result.exit_code, "LFS pointer" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "told", "is_mended_by_a_build"),
    [
        ("errata.yaml", "Alpha", "Gamma", "the errata sheet have changed, which alters 0303", True),
        ("recipe.yaml", "clear:", "open:", "examples", False),
        (PRINTED, '"terrain": "clear"', '"terrain": "sea"', "not as mapkit wrote it", False),
        (CORRECTED, '"terrain": "clear"', '"terrain": "sea"', "not as mapkit wrote it", False),
        (CORRECTED, '"name": "Alpha"', '"name": "Mine"', "not as mapkit wrote it", False),
        (CORRECTED, '  "hexes"', '<<<<<<< HEAD\n  "hexes"', "merge conflict", False),
    ],
)
def test_check_says_why_a_file_is_stale_and_an_edit_is_never_overwritten(
    no_scan, file, old, new, told, is_mended_by_a_build
):
    edit(no_scan / file, old, new)
    before, result = maps(no_scan), run("build", "--check")
    assert (result.exit_code, told in result.stderr, maps(no_scan)) == (1, True, before)
    assert (run("build").exit_code == 0) == (maps(no_scan) != before) == is_mended_by_a_build


def test_a_changed_image_is_stale_and_another_size_is_refused(built):
    DRAWN.image.crop((0, 0, DRAWN.image.width - 5, DRAWN.image.height)).save("scan.png")
    assert "scan.png has changed" in run("build", "--check").stderr
    assert "[image-size]" in run("build").stderr


def test_ids_move_only_with_fresh(built):
    shifted = {f"{name[:2]}{int(name[2:]) + 1:02}": spot for name, spot in RECIPE["anchors"].items()}
    write_recipe(built, RECIPE | {"anchors": shifted, "examples": {}})
    before = maps(built)
    assert ("[ids-moved]" in run("build").stderr, maps(built)) == (True, before)
    assert run("build", "--fresh").exit_code == 0
    assert min(load_map(PRINTED).hexes) == "0102"


def test_a_folder_is_built_in_parallel_with_bases_first(built):
    (built / "a" / "deep").mkdir(parents=True)
    (built / "a" / "deep" / "winter.yml").write_text(
        "id: winter\nbase: ../../test.map.json\nannotations: [{at: 0101, delete: true}]"
    )
    write_recipe(built / "a", RECIPE | {"id": "twin", "image": "..\\scan.png", "errata": []})
    assert run("build", "-o", "out", "--jobs", "2").exit_code == 0
    assert (built / "out" / CORRECTED).read_bytes() == (built / CORRECTED).read_bytes()
    assert load_map("out/twin.map.json").hexes == load_map(PRINTED).hexes
    winter = load_map("out/winter.map.json")
    assert (winter.id, winter.hexes["0303"]["name"], "0101" in winter.hexes) == ("winter", "Alpha", False)
    assert run("build", "-o", "out", "--check").exit_code == 0


def test_one_failing_recipe_leaves_every_file_as_it_was(no_scan):
    edit(no_scan / "errata.yaml", "Alpha", "Gamma")
    (no_scan / "z.yaml").write_text("id: z\nbase: test.map.json\nannotations: [{at: 9999, delete: true}]")
    before = maps(no_scan)
    assert (run("build").exit_code, maps(no_scan)) == (1, before)


@pytest.mark.parametrize(
    ("recipes", "told"),
    [
        (["id: a\nbase: b.json", "id: a\nbase: b.json"], "also has the id a"),
        (["id: a\nbase: c.map.json", "id: c\nbase: a.map.json"], "circle: a -> c -> a"),
        (["id: a\nbase: a.map.json"], "would overwrite the base"),
        (["id: ../a\nbase: b.json"], "id cannot be"),
    ],
)
def test_recipes_that_cannot_be_built_together(here, recipes, told):
    for number, text in enumerate(recipes):
        (here / f"{number}.yaml").write_text(text)
    result = run("build")
    assert (result.exit_code, told in result.stderr) == (1, True)


def test_the_written_file_is_validated_and_the_recipe_can_silence_a_warning(here):
    save_map(small_map(hexes={"0303": {"features": ["port"]}}), "base.json")
    (here / "r.yaml").write_text("id: test\nbase: base.json\n")
    warning = run("build").stderr.splitlines()[0]
    assert warning == run("validate", CORRECTED).stderr.splitlines()[0]
    assert warning.endswith("[no-water]")
    (here / "r.yaml").write_text("id: test\nbase: base.json\nsilence: [{code: no-water, at: 303, reason: A canal.}]")
    assert "no-water" not in run("build").stderr
    assert run("validate", CORRECTED, "--strict").exit_code == 0


@pytest.mark.parametrize(
    "content",
    [
        b"id: b\nbase: base.json\nanotations: []",
        b"id: b\nbase: base.json\nerrata: []\nauthor: me",
        b"format: mapkit-recipe\nid: b\nimgae: b.png",
        b'"id": b\n"base": base.json',
        b"{id: b, base: base.json}",
        b"  id: b\n  base: base.json",
        b"id: b\nbase: base.json # \x81",
        b"id: b\nbase: [base.json",
        b"# see format: mapkit-errata\nid: b\nbase: base.json",
    ],
)
def test_no_recipe_in_a_folder_is_passed_over(no_scan, content):
    save_map(small_map(), "base.json")
    (no_scan / "b.yaml").write_bytes(content)
    result = run("build", "--check")
    assert (result.exit_code > 0, result.stderr.startswith("b.")) == (True, True)


@pytest.fixture
def repository(here):
    save_map(small_map(), "base.json")
    (here / "recipe.yaml").write_text("id: test\nbase: base.json\n")
    return here


@pytest.mark.parametrize(
    "text",
    [
        'id: r12\ncase: "12.3"',
        "id: r12\nbased: 1944\nimages: 3\nsheet: A",
        "name: Opening\nhexes: [0101, 0102]",
        "name: tool\nimage: python.slim\nsteps: []",
        "id: tank\nimage: tank.png  # mapkit: ignore",
        "- id: a\n  image: a.png",
        "",
    ],
)
def test_a_projects_own_yaml_is_left_alone(repository, text):
    (repository / "own.yaml").write_text(text)
    built = run("build")
    assert (built.exit_code, "own.yaml" in built.stderr) == (0, False)
    assert run("validate", ".", "--strict").exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        "id: b\nimgae: b.png",
        "id: b\nbsae: base.json",
        "id: b\nBase: base.json",
        "id: b\nsheet: {west: {image: w.png}}",
        "id: b\nscan: b.png\nexamples: {}",
        "ID: b\nimage: b.png",
        "di: b\nbase: base.json",
        "base: base.json",
        "format: mapkit-recipie\nname: b",
        "id: b\nimgae: [b.png",
        "id: tank\nimage: tank.png\nattack: 4",
        "id: tank\nimage: tank.png\nformat: png",
    ],
)
def test_a_file_that_only_looks_like_a_recipe_is_not_built_and_fails_a_strict_run(repository, text):
    (repository / "b.yaml").write_text(text)
    for result in (run("build"), run("build", "--check")):
        assert (result.exit_code, result.stderr.count("[unrecognised-file]")) == (0, 1)
    assert {path.name for path in repository.glob("*.map.json")} == {PRINTED, CORRECTED}
    assert [run("validate", ".", *flags).exit_code for flags in ([], ["--strict"])] == [0, 1]
    assert run("validate", "b.yaml").exit_code == 1
    (repository / "recipe.yaml").unlink()
    assert "[unrecognised-file]" in run("build").stderr


@pytest.mark.parametrize(
    ("text", "code"),
    [("map: cave\nitems: [sword]", "unrecognised-file"), ("id: a\nmap: test\nitems: []", "missing-key")],
)
def test_errata_are_told_by_their_exact_keys(repository, text, code):
    (repository / "e.yaml").write_text(text)
    assert {finding.code for finding in validate_files(".")} == {code}


def test_a_lone_string_is_one_path(repository):
    assert [built.id for built in build_maps("recipe.yaml")] == ["test"]
    assert validate_files("recipe.yaml") == []


def test_a_number_restated_in_another_spelling_is_no_hand_edit(here):
    save_map(small_map(hexes={"0303": {"elevation": 2, "properties": {"a": 1}}}), "base.json")
    (here / "e.yaml").write_text(ERRATA.replace("name: Alpha", "elevation: 2.0, properties: {a: true}"))
    (here / "r.yaml").write_text("id: test\nbase: base.json\nerrata: [e.yaml]")
    assert [run("build").exit_code, run("build", "--check").exit_code] == [0, 0]


def test_a_class_changes_its_letter_case_without_digitizing(no_scan):
    write_recipe(no_scan, RECIPE | {"legend": {"routes": {"Road": {}}, "terrain": {"Sea": {}}}})
    assert run("build").exit_code == 0
    text = (no_scan / PRINTED).read_text()
    assert ['"Road"' in text, '"road"' in text, '"Sea"' in text, '"sea"' in text] == [True, False, True, False]


def test_a_reformatted_map_is_stale(no_scan):
    edit(no_scan / CORRECTED, '  "hexes"', '"hexes"')
    assert [run("build", *flags).exit_code for flags in (["--check"], [], ["--check"])] == [1, 0, 0]


def test_a_hole_and_an_open_item_can_be_silenced_for_a_strict_run_over_the_folder(here):
    data = small_map().to_json()
    del data["hexes"]["0303"]
    (here / "base.json").write_text(json.dumps(data))
    (here / "e.yaml").write_text(errata_text("items: [{id: a, unresolved: Which bay}]"))
    silence = "[{code: hole, at: 0303, reason: A chart.}, {code: unresolved, reason: Nobody knows.}]"
    (here / "r.yaml").write_text(f"id: test\nbase: base.json\nerrata: [e.yaml]\nsilence: {silence}")
    assert [run("build").exit_code, run("validate", ".", "--strict").exit_code] == [0, 0]
