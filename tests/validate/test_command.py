import json

import pytest

from mapkit import save_map
from support.maps import errata_text, run, small_map

RECIPE = "id: test\nimage: scan.png\nexamples:\n  terrain:\n    clear: [0101]\n"


@pytest.fixture(autouse=True)
def files(here):
    save_map(small_map(), "good.map.json")
    save_map(small_map(hexes={"0303": {"features": ["port"]}}), "dry, port.map.json")
    (here / "e.yaml").write_text(errata_text("items:\n  - id: a\n    changes: [{at: 0909, set: {name: X}}]"))
    (here / "scan.png").touch()


def codes(*arguments):
    result = run("validate", *arguments, "--format", "json")
    return result.exit_code, [finding["code"] for finding in json.loads(result.stdout)["findings"]]


def test_warnings_fail_only_when_strict():
    assert codes("good.map.json", "--strict") == (0, [])
    assert codes("dry, port.map.json") == (0, ["no-water"])
    assert codes("dry, port.map.json", "--strict") == (1, ["no-water"])


def test_json_has_the_fixed_fields():
    (finding,) = json.loads(run("validate", "dry, port.map.json", "--format", "json").stdout)["findings"]
    assert list(finding) == ["file", "line", "column", "severity", "code", "at", "message"]


def test_github_annotations_escape_their_fields():
    assert run("validate", "dry, port.map.json", "--format", "github").stdout.startswith(
        "::warning file=dry%2C port.map.json,line=41,col=77,title=no-water::the port in 0303"
    )


def test_one_unreadable_file_does_not_hide_the_others():
    assert codes("gone.json", "dry, port.map.json") == (2, ["unreadable", "no-water"])


def test_a_folder_stands_for_the_files_in_it(here):
    (here / "compose.yaml").write_text("services:\n  a:\n    image: b\n")
    assert codes(".") == (0, ["no-water"])


def test_errata_alone_and_against_a_map():
    assert codes("e.yaml") == (0, [])
    assert codes("e.yaml", "--map", "good.map.json") == (1, ["unknown-hex"])


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("items: [{id: a, unresolved: x}, {id: a, unresolved: x}]", "duplicate-item"),
        ("items: [{id: a, changes: [{set: {name: X}}]}]", "bad-change"),
        ("items: [{id: a, changes: [{at: 0101, sett: {name: X}}]}]", "unknown-key"),
        ("items: [{id: a}]", "empty-item"),
        ("items: [{id: a, unresolved: Which bay}]", "unresolved"),
    ],
)
def test_faults_of_errata_alone(here, body, code):
    (here / "e.yaml").write_text(errata_text(body))
    assert codes("e.yaml", "--strict") == (1, [code])


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ("    sea: [0101]", "example-conflict"),
        ("    sea: [101, [3, 4]]", "example-conflict"),
        ("    sea: [0101/0102]", "wrong-place"),
        ("    sea: [0909]", "unknown-hex"),
        ("    sea: [410, 308]", "ambiguous"),
        ("    none: [0102]", "bad-recipe"),
        ("    sea: [[1, 2, west]]", "unknown-sheet"),
        ("base: good.map.json", "bad-recipe"),
        ("annotations: [{at: 0101, add: {features: fort}}]", "unknown-class"),
        ("errata: [e.yaml]", "unknown-hex"),
        ("errata: [{file: e.yaml, skip: [a, b]}]", "unknown-item"),
        ("errata: [{file: e.yaml, skip: a, variants: b}]", "unknown-variant"),
        ("silence: [{code: hloe, reason: x}]", "unknown-code"),
    ],
)
def test_faults_of_a_recipe(here, more, code):
    (here / "r.yaml").write_text(RECIPE + more)
    status, found = codes("r.yaml", "--map", "good.map.json", "--strict")
    assert (status, found[-1]) == (1, code)


def test_schema_prints_a_schema():
    assert json.loads(run("schema", "recipe").stdout)["title"] == "mapkit recipe"


def test_a_bad_map_to_check_against_is_a_finding_too():
    assert codes("e.yaml", "--map", "gone.json") == (2, ["unreadable"])


@pytest.mark.parametrize(
    ("more", "code"), [("    sea: [410, 308]", "ambiguous"), ("  routes: {road: [0101]}", "wrong-place")]
)
def test_faults_of_a_recipe_alone(here, more, code):
    (here / "r.yaml").write_text(RECIPE + more)
    assert codes("r.yaml", "--strict") == (1, [code])


@pytest.mark.parametrize(("error", "code"), [(KeyError("x"), "internal-error"), (MemoryError(), "out-of-memory")])
def test_a_failure_of_mapkit_itself_is_a_message_too(monkeypatch, error, code):
    def fail(*arguments, **options):
        raise error

    monkeypatch.delenv("MAPKIT_TRACEBACK")
    monkeypatch.setattr("mapkit.build.validation.validate_files", fail)
    result = run("validate", "good.map.json")
    assert (result.exit_code, result.stderr.endswith(f"[{code}]\n")) == (2, True)
