import json
import re

import pytest

from mapkit import DataError, apply_errata, load_map, map_from_json, save_map
from support.maps import changes, errata, errata_text, run, small_map

MAP = small_map(hexes={"0303": {"features": ["port"]}}, hexsides={"0101/0102": {"barriers": ["lake"]}})
SWAMP = """\
items:
  - id: marsh
    cite: Map, 1
    why: Left out.
    changes:
      - {at: 0202, set: {terrain: swamp}}
"""


def faults(*sheets, map=MAP):
    with pytest.raises(DataError) as caught:
        apply_errata(map, *sheets)
    return [finding for finding in caught.value.findings if finding.severity == "error"]


def test_patching_records_each_item_and_leaves_the_first_map_alone():
    before = MAP.to_text()
    (sheet,) = apply_errata(MAP, errata(SWAMP)).map.data["errata"]
    effect = {"at": "0202", "field": "terrain", "before": "clear", "after": "swamp", "change": 1}
    assert sheet["items"] == [{"id": "marsh", "cite": "Map, 1", "why": "Left out.", "changes": [effect]}]
    assert MAP.to_text() == before


def test_one_run_reports_every_fault_at_its_line_and_column():
    sheet = changes(
        "at: 9999, set: {terrain: swamp}",
        "at: 0101/0303, add: {barriers: river}",
        "at: 0101, set: {terrain: swmap}",
        "at: 0101, was: {features: port}, set: {name: A}",
        "where: {barriers: river}, add: {barriers: lake}",
        "at: 0101, add: {barriers: river}",
        "at: 0101/E, add: {barriers: river}",
        "at: 0101..0305, set: {terrain: sea}",
        "path: [0101, 0102, 0104], add: {routes: road}",
        "at: 0101",
    )
    found = faults(sheet)
    assert [(f.line, f.column, f.code) for f in found[:-1]] == [
        (8, 14, "unknown-hex"),
        (9, 14, "not-neighbours"),
        (10, 35, "unknown-class"),
        (11, 36, "failed-guard"),
        (12, 17, "no-match"),
        (13, 36, "wrong-place"),
        (14, 14, "bad-direction"),
        (15, 14, "bad-range"),
        (16, 29, "not-neighbours"),
        (17, 9, "bad-change"),
    ]
    assert "did you mean swamp?" in found[2].message


def test_one_message_lists_all_missing_names_and_the_ways_out():
    sheet = changes("at: 0101, set: {terrain: woods}", "at: 0101, add: {regions: north}")
    summary = faults(sheet)[-1].message
    assert all(part in summary for part in ("woods (terrain), north (region)", "--name woods=", "--skip item"))


def test_names_are_mapped_in_changes_and_in_the_legend():
    sheet = changes("at: 0101, set: {terrain: woods}", head="legend: {terrain: {woods: {name: Wood}}}")
    map = apply_errata(MAP, sheet.using(names={"woods": "rough"})).map
    assert map.hexes["0101"]["terrain"] == "rough"
    assert map.legend["terrain"].keys() == MAP.legend["terrain"].keys()


def test_the_wrong_parity_is_named():
    (fault,) = faults(changes("at: 0302/0401, add: {barriers: river}"), map=small_map(stagger="odd"))
    assert "parity" in fault.message
    assert "parity" not in faults(changes("at: 0101/0103, add: {barriers: river}"))[0].message


def test_what_is_there_is_already_so():
    patched = apply_errata(
        MAP, changes("at: [0303, 0304], add: {features: port}", "at: 0101, remove: {features: city}")
    )
    assert [f.message for f in patched.findings] == ["already so at 0303: port", "already so at 0101: no city"]


def test_a_recorded_sheet_is_not_tried_again_however_it_is_laid_out():
    once = apply_errata(MAP, changes("at: 0202, was: {terrain: clear}, set: {terrain: swamp}")).map
    again = errata(
        "# Retyped\nitems: [{changes: [{set: {terrain: Swamp}, was: {terrain: clear}, at: ['202']}], id: item}]"
    )
    assert apply_errata(once, again).map.to_text() == once.to_text()


@pytest.mark.parametrize("other", [errata(SWAMP.replace("0202", "0203")), errata(SWAMP).using(skip=["marsh"])])
def test_the_same_id_with_other_content_says_to_start_again(other):
    (fault,) = faults(other, map=apply_errata(MAP, errata(SWAMP)).map)
    assert "printed map" in fault.message


def test_refolded_prose_is_only_layout():
    once = apply_errata(MAP, errata(SWAMP)).map
    folded = errata(SWAMP.replace("why: Left out.", "why: >\n      Left\n      out."))
    assert apply_errata(once, folded).map == once == apply_errata(MAP, folded).map


def test_needs_asks_for_a_class_that_define_would_add():
    sheet = changes("needs: {routes: stream}, define: {legend: {routes: {stream: {divides: true}}}}")
    assert [fault.code for fault in faults(sheet)] == ["unknown-class", "missing-names"]
    assert apply_errata(MAP, sheet.using(names={"stream": "road"})).map.legend["routes"]["road"] == {"divides": True}


def test_a_misspelt_sheet_to_withdraw_is_a_warning():
    (finding,) = apply_errata(MAP, errata(SWAMP), errata("withdraws: shet\nitems: []", id="b")).findings
    assert (finding.severity, finding.message.endswith("did you mean sheet?")) == ("warning", True)


def test_errata_for_another_map_are_refused():
    assert [fault.code for fault in faults(errata(SWAMP, map="other"))] == ["wrong-map"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("at: 0202, set: {terrain: swamp}", "at: 0202, set: {terrain: rough}"),
        ("at: 0202, set: {terrain: clear}", "at: 0202, set: {terrain: rough}"),
        ("at: 0202, set: {terrain: swamp}", "at: 0202, set: {terrain: clear}"),
        ("at: 0303, add: {features: port}", "at: 0303, remove: {features: port}"),
        ("at: 0202/N, add: {routes: road}", "path: [0201, 0202], remove: {routes: road}"),
        ("at: 0202, set: {properties: {a: 1}}", "at: 0202, set: {properties: {a: 2}}"),
        ("link: [0101, 0606], add: {routes: road}", "link: [0606, 0101], remove: {routes: road}"),
        ("at: 0202, set: {properties: {a: 1}}", "at: 0202, set: {properties: {a: true}}"),
        ("define: {north: 0}", "define: {north: 90}"),
    ],
)
def test_sheets_that_disagree_conflict_unless_one_supersedes(first, second):
    (fault,) = faults(changes(first, id="a"), changes(second, id="b"))
    assert (fault.code, fault.file, fault.line) == ("conflict", "b.yaml", 8)
    assert "a.yaml:8:9" in fault.message
    apply_errata(MAP, changes(first, id="a"), changes(second, id="b", head="supersedes: a"))


def test_sheets_that_touch_one_field_without_disagreeing_do_not_conflict():
    sheets = (
        changes("at: 0202, add: {features: city}, set: {terrain: sea, properties: {a: 1}}", id="a"),
        changes("at: 0202, add: {features: port}, set: {terrain: sea, properties: {b: 2}}", id="b"),
    )
    assert apply_errata(MAP, *sheets).map.hexes["0202"]["properties"] == {"a": 1, "b": 2}


def test_a_superseded_sheet_cannot_come_after():
    assert faults(errata("supersedes: a\nitems: []", id="b"), errata(SWAMP, id="a"))[0].code == "superseded"


def test_withdrawing_a_sheet_puts_everything_back_except_what_another_confirms():
    first = changes(
        "at: 0101, delete: true",
        "create: {id: 0701, terrain: sea}",
        "at: [0303, 0304], add: {features: city}, set: {name: X}",
        "define: {regions: {north: {}}}, at: 0202, add: {regions: north}",
        id="a",
    )
    map = apply_errata(MAP, first, errata("withdraws: a\nitems: []", id="c")).map
    assert {key: value for key, value in map.data.items() if key != "errata"} == MAP.data
    confirming = changes("at: 0304, was: {features: city}", id="b")
    map = apply_errata(MAP, first, confirming, errata("withdraws: a\nitems: []", id="c")).map
    assert (map.hexes["0303"]["features"], map.hexes["0304"]["features"]) == (["port"], ["city"])


def test_a_hexside_keeps_its_classes_when_a_hex_beside_it_comes_or_goes():
    gone = apply_errata(MAP, changes("at: 0101, delete: true")).map
    assert dict(gone.hexsides) == {"0102/N": {"barriers": ["lake"]}}
    back = apply_errata(gone, changes("create: {id: 0101, terrain: clear}", id="b", head="supersedes: sheet")).map
    assert (back.hexsides, back.hexes["0101"]["axial"]) == (MAP.hexsides, MAP.hexes["0101"]["axial"])
    assert back.hexes["0101"]["center"] == pytest.approx(MAP.hexes["0101"]["center"], abs=0.2)


@pytest.mark.parametrize("turn", range(6))
@pytest.mark.parametrize(("orientation", "mirror"), [("flat", False), ("flat", True), ("pointy", False)])
def test_a_frame_gives_the_same_hexsides_however_the_scan_is_turned(orientation, mirror, turn):
    data = MAP.to_json() | {"grid": {"orientation": orientation}}
    for record in data["hexes"].values():
        q, r = record["axial"][:: -1 if mirror else 1]
        for _ in range(turn):
            q, r = -r, q + r
        record["axial"] = [q, r]
    sheet = changes(
        "at: 0303/NW, add: {barriers: river}",
        "at: 0404, set: {lines: {road: [[[0, -0.5], [0, 0], [0.433, 0.25]]]}}",
        head="frame: {0101/S: 0102, 0101/SE: 0201}",
    )
    assert list(apply_errata(map_from_json(data), sheet).map.hexsides) == [
        "0101/0102",
        "0202/0303",
        "0403/0404",
        "0404/0505",
    ]


def test_a_frame_that_does_not_settle_the_mirror_is_refused():
    assert faults(errata("frame: {0102/S: 0103, 0102/N: 0101}\nitems: []"))[0].code == "bad-frame"


def test_a_path_can_follow_a_route_between_its_ends():
    roads = changes("path: [0101, 0102, 0202, 0303], add: {routes: road}", "path: [0202, 0203], add: {routes: road}")
    named = changes("path: [0101, 0303], following: {routes: road}, set: {name: Highway}", id="b")
    map = apply_errata(MAP, roads, named).map
    assert [side for side, record in map.hexsides.items() if "name" in record] == [
        "0101/0102",
        "0102/0202",
        "0202/0303",
    ]


def test_keys_of_the_authors_own_are_kept():
    map = small_map(hexes={"0202": {"x-note": []}}, **{"x-tool": {"b": 1}})
    data = apply_errata(map, errata("x-by: me\n" + SWAMP + "    x-seen: 0101")).map.data
    assert (data["x-tool"], data["hexes"]["0202"]["x-note"]) == ({"b": 1}, [])
    assert (data["errata"][0]["x-by"], data["errata"][0]["items"][0]["x-seen"]) == ("me", "0101")


def test_a_failed_expect_lists_ids_by_their_numbers():
    made = [f"create: {{id: a{number}, axial: [{number}, 20], terrain: sea}}" for number in (9, 10)]
    (fault,) = faults(changes(*made, "where: {terrain: sea}, expect: 0101"))
    assert "also has a9, a10 and lacks 0101" in fault.message


class TestCommands:
    @pytest.fixture(autouse=True)
    def files(self, here):
        save_map(MAP, "m.json")
        (here / "a.yaml").write_text(errata_text(SWAMP, id="a"))
        (here / "b.yaml").write_text(errata_text(SWAMP.replace("0202", "0404"), id="b"))
        (here / "c.yaml").write_text(errata_text(SWAMP.replace("swamp", "rough"), id="c"))

    def test_one_run_or_several_give_the_same_bytes_and_conflicts(self, here):
        run("patch", "m.json", "a.yaml", "b.yaml", "-o", "one.json")
        run("patch", "m.json", "a.yaml", "-o", "two.json")
        run("patch", "two.json", "b.yaml", "-o", "two.json")
        assert (here / "one.json").read_bytes() == (here / "two.json").read_bytes()
        together = run("patch", "m.json", "a.yaml", "c.yaml", "-o", "two.json")
        apart = run("patch", "two.json", "c.yaml", "-o", "two.json")
        assert (together.exit_code, together.stderr) == (1, apart.stderr)
        assert together.stderr.startswith(
            "c.yaml:10:9: error: 0202 gets terrain rough here, but terrain swamp from a.yaml:10:9"
        )
        assert (here / "one.json").read_bytes() == (here / "two.json").read_bytes()

    def test_faults_of_the_schema_and_of_the_map_come_in_one_run(self, here):
        three = "{at: 0101, set: {terain: sea}}, {where: , delete: true}, {at: 9, delete: true}"
        body = f"items: [{{id: a, changes: [{three}]}}]"
        (here / "a.yaml").write_text(errata_text(body))
        for call in (["patch", "m.json", "a.yaml", "-o", "o.json"], ["validate", "a.yaml", "--map", "m.json"]):
            assert re.findall(r"\[(.*)\]$", run(*call).stderr, re.M) == ["unknown-key", "schema", "unknown-hex"]

    def test_skip_and_name(self):
        assert (
            run(
                "patch", "m.json", "a.yaml", "b.yaml", "--skip", "a/marsh", "--name", "swamp=sea", "-o", "o.json"
            ).exit_code
            == 0
        )
        assert [load_map("o.json").hexes[name]["terrain"] for name in ("0202", "0404")] == ["clear", "sea"]

    @pytest.mark.parametrize(
        ("arguments", "told"),
        [
            (["m.json", "a.yaml", "--skip", "mars"], "did you mean marsh?"),
            (["m.json", "a.yaml", "--name", "swamp"], "woods=forest"),
            (["m.json", "aa.yaml"], "aa.yaml:1:1: error: no such file; did you mean a.yaml?"),
        ],
    )
    def test_a_wrong_call_exits_with_2(self, here, arguments, told):
        result = run("patch", *arguments, "-o", "o.json")
        assert (result.exit_code, told in result.stderr, (here / "o.json").exists()) == (2, True, False)

    def test_the_errata_file_is_never_the_output(self, here):
        assert run("patch", "m.json", "a.yaml", "-o", "a.yaml").exit_code == 2
        assert (here / "a.yaml").read_text() == errata_text(SWAMP, id="a")

    def test_show_tells_what_changed_a_place_and_why(self):
        run("patch", "m.json", "a.yaml", "-o", "o.json")
        text = run("show", "o.json", "202").stdout
        assert all(
            part in text for part in ("a/marsh (Map, 1)", "Left out.", "clear -> swamp", "SE  0303  clear, port")
        )
        side = json.loads(run("show", "o.json", "0102/N", "--format", "json").stdout)
        assert (side["at"], side["barriers"], side["errata"]) == ("0101/0102", ["lake"], [])
        assert run("show", "o.json", "0909").exit_code == 1
