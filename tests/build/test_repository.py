"""A repository of maps in its second week: editions, patterns, merges, and what CI must catch."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from mapkit import DataError, apply_errata, build_maps, load_errata, load_map, save_map, validate_files
from support.maps import errata_text, run, small_map

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "pipelines.md").read_text(encoding="utf-8")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def write_errata(name, *items, map="test"):
    """Each item is its changes in flow style, or a pair of its other keys and those."""
    pairs = [item if isinstance(item, tuple) else ("", item) for item in items]
    lines = [f"  - {{id: item-{n}, {keys}changes: [{changes}]}}\n" for n, (keys, changes) in enumerate(pairs, 1)]
    write(name, errata_text("items:\n" + "".join(lines), id=Path(name).stem.lower(), map=map))


def terrain(at, name):
    return f"{{at: {at}, set: {{terrain: {name}}}}}"


def codes(findings):
    return [finding.code for finding in findings if finding.severity != "note"]


def applied(built):
    return [record["id"] for record in built.corrected.to_json().get("errata", [])]


def passes_ci():
    return run("build", "--check").exit_code == 0 and run("validate", ".", "--strict").exit_code == 0


@pytest.fixture
def repo(here):
    save_map(small_map(), "base.json")
    write("test.yaml", "id: test\nbase: base.json\nerrata: [errata/*.yaml]\n")
    write_errata("errata/first.yaml", terrain("0101", "swamp"))
    build_maps(".")
    assert passes_ci()
    return here


def test_editions_share_errata(repo):
    write_errata("second-only.yaml", terrain("0202", "rough"), map="second")
    write("second.yaml", "id: second\nedition_of: test\nbase: base.json\nerrata: [errata/*.yaml, second-only.yaml]\n")
    second, first = build_maps(".")
    assert (second.id, applied(second), applied(first)) == ("second", ["first", "second-only"], ["first"])
    assert second.corrected.to_json()["version"] == 1
    assert passes_ci()
    by_hand = apply_errata(load_map(second.printed_path), *map(load_errata, ["errata/first.yaml", "second-only.yaml"]))
    assert by_hand.map.to_text() == second.corrected_path.read_text(encoding="utf-8")
    with pytest.raises(DataError, match="wrong-map"):
        apply_errata(first.printed, load_errata("second-only.yaml"))


def test_an_edition_of_several_maps(repo):
    write_errata("other.yaml", terrain("0202", "rough"), map="second")
    write("third.yaml", "id: third\nedition_of: [test, second]\nbase: base.json\nerrata: [errata/*, other.yaml]\n")
    assert applied(build_maps("third.yaml")[0]) == ["first", "other"]


@pytest.mark.parametrize(("map_id", "code"), [("second", "wrong-map"), ("test", "duplicate-recipe")])
def test_a_second_edition_is_told_of_edition_of(repo, map_id, code):
    write("second.yaml", f"id: {map_id}\nbase: base.json\nerrata: [errata/first.yaml]\n")
    with pytest.raises(DataError) as raised:
        build_maps(".")
    (finding,) = raised.value.findings
    assert (finding.code, "edition_of: test" in finding.message) == (code, True)


def test_a_pattern_is_in_code_point_order_and_takes_only_errata(repo):
    for name, at in (("Z", "0102"), ("a10", "0103"), ("a9", "0104"), (".hidden", "0105")):
        write_errata(f"errata/{name}.yaml", terrain(at, "rough"))
    write("errata/settings.yaml", "# mapkit: ignore\nx: 1\n")
    write("errata/README.md", "One file for each correction.\n")
    write("test.yaml", "id: test\nbase: base.json\nerrata: ['**/*']\n")
    assert applied(build_maps(".")[0]) == ["z", "a10", "a9", "first"]


def test_a_damaged_file_under_a_pattern_is_an_error(repo):
    write("errata/second.yaml", "itmes: [\n")
    result = run("build")
    assert (result.exit_code, "second.yaml:" in result.stderr) == (1, True)


def test_a_file_of_the_very_name_beats_the_pattern(repo):
    write_errata("e1.yaml", terrain("0202", "rough"))
    shutil.copy("errata/first.yaml", "e[1].yaml")
    write("test.yaml", "id: test\nbase: base.json\nerrata: ['e[1].yaml']\n")
    assert applied(build_maps(".")[0]) == ["first"]


def test_a_folder_with_brackets_is_no_pattern(repo, tmp_path_factory):
    folder = shutil.copytree(repo, tmp_path_factory.mktemp("copy") / "maps [old]")
    assert applied(build_maps(folder)[0]) == ["first"]


def test_a_named_file_keeps_its_place_and_choices_beside_a_pattern(repo):
    write_errata("errata/second.yaml", terrain("0202", "rough"))
    entries = "errata/*.yaml, {file: errata/first.yaml, skip: item-1}, 'errata\\s*.yaml'"
    write("test.yaml", f"id: test\nbase: base.json\nerrata: [{entries}]\n")
    (built,) = build_maps(".")
    assert (applied(built), built.corrected.hexes["0101"]["terrain"]) == (["second", "first"], "clear")
    assert codes(built.findings) == []


def test_a_patterns_choices_go_to_the_files_that_have_them(repo):
    write_errata("errata/second.yaml", ("variant: wet, ", terrain("0202", "swamp")))
    recipe = "id: test\nbase: base.json\nerrata: [{file: errata/*.yaml, skip: first/item-1, variants: wet}]\n"
    write("test.yaml", recipe)
    hexes = build_maps(".")[0].corrected.hexes
    assert (hexes["0101"]["terrain"], hexes["0202"]["terrain"]) == ("clear", "swamp")
    write("test.yaml", recipe.replace("wet", "damp"))
    assert codes(validate_files(".")) == ["unknown-variant"]


def test_a_pattern_that_matches_nothing_warns(repo):
    shutil.rmtree("errata")
    (built,) = build_maps(".")
    assert [(f.code, f.severity, f.line) for f in built.findings] == [("no-match", "warning", 3)]
    assert not passes_ci()
    write("test.yaml", Path("test.yaml").read_text() + "silence: [{code: no-match, reason: None yet.}]\n")
    build_maps(".")
    assert passes_ci()


PORT = "{at: 0303, add: {features: city}}"


@pytest.mark.parametrize(
    ("earlier", "later", "warns"),
    [
        (terrain("0303", "swamp"), terrain("0303", "rough"), True),
        (terrain("0303", "clear"), terrain("0303", "rough"), True),
        (terrain("0303", "swamp"), terrain("0303", "swamp"), False),
        (terrain("0303", "swamp"), "{at: 0303, was: {terrain: Swamp}, set: {terrain: rough}}", False),
        (terrain("0303", "swamp"), "{at: 0303, was: {terrain: swamp}}, " + terrain("0303", "rough"), False),
        (terrain("0303", "swamp"), "{at: 0303, was: {features: none}, set: {terrain: rough}}", True),
        (terrain("0303", "swamp"), "{at: 0303, was: {not: {terrain: sea}}, set: {terrain: rough}}", True),
        (terrain("0303", "swamp"), "{at: 0404, was: {terrain: clear}}, " + terrain("0303", "rough"), True),
        (terrain("0303", "swamp"), "{where: {terrain: swamp}, set: {terrain: rough}}", False),
        (terrain("0303", "swamp"), "{replace: {terrain: {swamp: rough}}}", False),
        (f"{terrain('0303', 'swamp')}, {terrain('0303', 'rough')}", terrain("0404", "rough"), False),
        (PORT, "{at: 0303, remove: {features: city}}", True),
        (PORT, "{at: 0303, was: {features: city}, remove: {features: city}}", False),
        (PORT, "{at: 0303, was: {any: [{features: city}]}, set: {features: none}}", False),
        ("{at: 0303, remove: {features: city}}", PORT, True),
        ("{at: 0303, remove: {features: city}}", "{at: 0303, was: {features: none}, add: {features: city}}", False),
        (
            "{at: 0303, remove: {features: city}}",
            "{at: 0303, was: {not: {features: city}}, add: {features: city}}",
            False,
        ),
        ("{at: 0303, set: {name: Alpha}}", "{at: 0303, set: {name: Beta}}", True),
        ("{at: 0303, set: {name: Alpha}}", "{at: 0303, was: {name: Alpha}, set: {name: Beta}}", False),
        ("{at: 0303, set: {properties: {vp: 1}}}", "{at: 0303, set: {properties: {vp: 2}}}", True),
        ("{at: 0303, set: {properties: {vp: 1}}}", "{at: 0303, set: {properties: {oil: 2}}}", False),
        (
            "{at: 0303, set: {properties: {vp: 1}}}",
            "{at: 0303, was: {properties: {vp: 1}}, set: {properties: {vp: 2}}}",
            False,
        ),
    ],
)
def test_items_that_contradict_each_other(repo, earlier, later, warns):
    write_errata("errata/first.yaml", earlier, later)
    (built,) = build_maps(".")
    assert [(f.code, f.line, f.at) for f in built.findings if f.severity == "warning"] == (
        [("items-contradict", 7, "0303")] if warns else []
    )
    assert passes_ci() != warns


@pytest.mark.parametrize("map_id", ["test", "Test", "tests"])
def test_errata_that_no_recipe_lists(repo, map_id):
    write_errata("stray.yaml", terrain("0202", "rough"), map=map_id)
    assert codes(validate_files(".")) == ["unlisted-errata"]
    assert codes(validate_files(["test.yaml", "stray.yaml"])) == []
    write("stray.yaml", "# mapkit: ignore\n" + Path("stray.yaml").read_text())
    assert passes_ci()


def test_errata_for_a_map_that_is_built_elsewhere_pass(repo):
    write_errata("stray.yaml", terrain("0202", "rough"), map="moscow")
    assert passes_ci()


def test_a_broken_recipe_does_not_disown_its_files(repo):
    write("test.yaml", Path("test.yaml").read_text() + "legend: 3\n")
    assert {finding.file for finding in validate_files(".")} == {"test.yaml"}


def test_maps_left_over_from_a_renamed_recipe(repo):
    write("test.yaml", "id: renamed\nedition_of: test\nbase: base.json\nerrata: [errata/*.yaml]\n")
    build_maps(".")
    found = validate_files(".")
    assert [(f.code, f.file) for f in found] == [("leftover-map", f"test{end}.map.json") for end in ("", ".printed")]
    for finding in found:
        Path(finding.file).unlink()
    assert passes_ci()


def test_maps_left_over_from_a_moved_recipe(repo):
    Path("test.yaml").unlink()
    write("moved/test.yaml", "id: test\ntitle: Moved\nbase: ../base.json\nerrata: [../errata/*.yaml]\n")
    build_maps(".")
    assert codes(validate_files(".")) == ["leftover-map"] * 2


def test_built_maps_alone_are_not_left_over(repo):
    Path("test.yaml").unlink()
    assert codes(validate_files(".")) == []


IDLE_RULE = "items:\n  - id: a\n    rules: {r: {when: {action: move, to: {terrain: lava}}, cost: 2}}\n"


@pytest.mark.parametrize("output", [None, "out"])
@pytest.mark.parametrize(
    ("body", "code"),
    [(f"items: [{{id: a, changes: [{terrain('9999', 'rough')}]}}]", "unknown-hex"), (IDLE_RULE, "idle-rule")],
)
def test_validate_tries_listed_errata_wherever_the_maps_are(here, output, body, code):
    save_map(small_map(), "base.json")
    write("a.yaml", "id: a\nbase: base.json\n")
    write("test.yaml", "id: test\nbase: a.map.json\nerrata: [e.yaml]\n")
    write_errata("e.yaml", terrain("0101", "rough"))
    build_maps(".", output=output)
    assert codes(validate_files(".")) == []
    write("e.yaml", errata_text(body))
    assert codes(validate_files(".")) == [code]


def test_the_hook_sees_any_name_and_leaves_other_yaml_alone(repo):
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    assert all(re.search(hook["files"], name) for name in ("moscow.yaml", "a/moscow-errata.yml", "moscow.map.json"))
    write("compose.yaml", "services: {web: {image: nginx}}\n")
    call = hook["entry"].split()[1:]
    assert run(*call, "compose.yaml").exit_code == 0
    assert run(*call, "compose.yaml", "test.yaml", "errata/first.yaml").exit_code == 0
    write("test.yaml", "id: test\nbase: base.json\nlegend: 3\n")
    assert run(*call, "compose.yaml", "test.yaml").exit_code == 1


def shell(script, **variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    who = {f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
    environment = os.environ | who | variables | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}
    done = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def branch(name, at):
    shell(f"git switch -qc {name} main")
    write_errata(f"errata/{name}.yaml", terrain(at, "rough"))
    build_maps(".")
    shell(f"git add -A && git commit -qm {name}")


def test_two_branches_that_add_errata_merge_as_the_manual_says(repo):
    write(".gitattributes", re.search(r"^\*\.map\.json merge=.*\n", MANUAL, re.M)[0])
    shell("git init -qb main && git add -A && git commit -qm start")
    branch("theirs", "0202")
    branch("ours", "0505")
    steps = re.search(r"```console\n(git merge .*?)```", MANUAL, re.S)[1]
    shell(steps.replace("git merge main", "! git merge theirs"), GIT_EDITOR="true")
    shell('test -z "$(git status --porcelain)" && git rev-parse HEAD^2')
    hexes = load_map("test.map.json").hexes
    assert [hexes[at]["terrain"] for at in ("0101", "0202", "0505")] == ["swamp", "rough", "rough"]
    assert passes_ci()


def test_the_workflow_sums_up_changed_added_and_deleted_maps(repo, tmp_path_factory):
    write("old.yaml", "id: old\nbase: base.json\n")
    build_maps(".")
    shell("git init -qb main && git add -A && git commit -qm start && git rm -q old.*")
    write("my maps/Zoë.yaml", "id: new\nbase: ../base.json\n")
    branch("ours", "0505")
    workflow = yaml.safe_load(re.search(r"```yaml\n(# \.github.*?)```", MANUAL, re.S)[1])
    (step,) = [step for step in workflow["jobs"]["maps"]["steps"] if "STEP_SUMMARY" in step.get("run", "")]
    temporary = tmp_path_factory.mktemp("runner")
    shell(step["run"], GITHUB_STEP_SUMMARY=str(temporary / "summary"), RUNNER_TEMP=str(temporary))
    assert "0505" in (temporary / "summary").read_text(encoding="utf-8")
    pages = sorted(page.name for page in (temporary / "review").iterdir())
    assert pages == ["new.html", "old.html", "test.html"]
