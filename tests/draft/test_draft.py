"""Prose in the manner of published errata, and what a draft makes of it."""

import random
import re

import pytest
import yaml

from mapkit import MapkitError, apply_errata, draft_errata, load_errata, map_from_json, save_map
from support.maps import map_data, run

HEXES = {
    "0303": {"terrain": "rough"},
    "0505": {"name": "Port Alder", "features": ["city", "port"]},
    "0606": {"name": "Birch", "features": ["city"], "regions": ["westmark"]},
    "0707": {"features": ["port"], "regions": ["gull-island"], "elevation": 4},
}
HEXSIDES = {
    "0202/0203": {"barriers": ["river"]},
    "0404/0405": {"barriers": ["lake"]},
    "0808/0809": {"routes": ["road"]},
}
REGIONS = {"westmark": {"group": "land"}, "eastmark": {"group": "land"}, "gull-island": {"name": "Gull Island"}}


def make(rename=str, **grid):
    """Ten columns, and three more whose ids look like years."""
    data = map_data(20, 45, hexes=HEXES, hexsides=HEXSIDES, regions=REGIONS)
    data["legend"]["routes"]["bridge"] = {}
    data["hexes"] = {k: v for k, v in data["hexes"].items() if k[:2] >= "18" or (k[:2] <= "12" and k[2:] <= "12")}
    data["grid"] |= grid
    if rename is not str:
        data |= {"hexes": {rename(key): record for key, record in data["hexes"].items()}, "hexsides": {}}
        data["grid"].pop("numbering")
    return map_from_json(data)


MAP = make()
SHEETS = make(lambda i: ("A" if i[2:] < "07" else "B") + i)
COLONS = make(lambda i: "15B:" + i)
DOTTED = make(lambda i: f"B{int(i[:2])}.{i[2:]}")
DECIMALS = make(lambda i: f"{int(i[:2])}.{i[2:]}")
LETTERS = make(lambda i: chr(64 + int(i[:2])) * 2 + str(int(i[2:]) + 10))
UNPADDED = make(lambda i: i.lstrip("0"))


@pytest.fixture
def draft(tmp_path):
    def items(text, map=MAP):
        (sheet := tmp_path / "sheet.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        (drafted := tmp_path / "draft.yaml").write_bytes(draft_errata(sheet, map).text.encode())
        apply_errata(map, load_errata(drafted))
        return yaml.safe_load(drafted.read_bytes())["items"]

    return items


def plain(items):
    return [change for item in items if "unresolved" not in item for change in item["changes"]]


def suggested(items):
    return [change for item in items if "unresolved" in item for change in item.get("changes", ())]


def questions(items):
    return " ".join(item.get("unresolved", "") for item in items)


def places(items):
    found = [place for item in items for place in item.get("properties", {}).get("places", ())]
    for change in plain(items) + suggested(items):
        found += [change["at"]] if isinstance(change.get("at"), str) else change.get("at", [])
    return sorted(set(found))


def terrain(at, name, **more):
    return {"at": at, **more, "set": {"terrain": name}}


def add(at, **classes):
    return {"at": at, "add": classes}


def remove(at, **classes):
    return {"at": at, "remove": classes}


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("Hex 0102 is swamp.", [terrain("0102", "swamp")]),
        ("HEX 0102 SHOULD BE A SWAMP HEX", [terrain("0102", "swamp")]),
        ("Hexes 0102, 0304 and 0506 are rough terrain.", [terrain(["0102", "0304", "0506"], "rough")]),
        ("Hex 0303 should be clear, not rough.", [terrain("0303", "clear")]),
        ("0303 is not rough but swamp.", [terrain("0303", "swamp")]),
        ("Hex 0303 (not rough) is a swamp, we think.", []),
        ("0303 and 0304 show traces of rough but count as clear.", [terrain(["0303", "0304"], "clear")]),
        ("Change hex 0303 from rough to swamp.", [terrain("0303", "swamp", was={"terrain": "rough"})]),
        ("Hex 0303 is wrongly shown as rough; it should be clear.", [terrain("0303", "clear")]),
        ("The terrain in hex 0303 is clear, not rough as printed.", [terrain("0303", "clear")]),
        ("The hexside between 0202 and 0203 is not a river hexside.", [remove("0202/0203", barriers="river")]),
        ("The road does not connect 0808 and 0809.", [remove("0808/0809", routes="road")]),
        ("There is a bridge across the river between 0202 and 0203.", [add("0202/0203", routes="bridge")]),
        ("Play well. Gull\nIsland does not reach 0707.", [remove("0707", regions="gull-island")]),
        ("Treat 0102 as swamp.", [terrain("0102", "swamp")]),
        ("0102: swamp", [terrain("0102", "swamp")]),
        ("In hex 0102, add a port.", [add("0102", features="port")]),
        ("Map (correction): hex 0102 is rough.", [terrain("0102", "rough")]),
        ("0102 is swamp; 0104 is rough.", [terrain("0102", "swamp"), terrain("0104", "rough")]),
        ("0102 is swamp and 0104 is rough.", [terrain("0102", "swamp"), terrain("0104", "rough")]),
        ("0102 is swamp\n0104 is rough\n", [terrain("0102", "swamp"), terrain("0104", "rough")]),
        ("Hexes 0102 and\n0104 are\nswamp.", [terrain(["0102", "0104"], "swamp")]),
        ("The following hexes are sea: 0101, 0102.", [terrain(["0101", "0102"], "sea")]),
        ("These hexes are sea:\n  - 0101\n  - 0102\n", [terrain(["0101", "0102"], "sea")]),
        ("Hexes 0101 thru 0103 are sea.", [terrain(["0101", "0102", "0103"], "sea")]),
        ("The hexes from 0101 to 0103 inclusive are sea.", [terrain(["0101", "0102", "0103"], "sea")]),
        ("Hexes from 0101 to 0104 (exclusive) are sea.", [terrain(["0102", "0103"], "sea")]),
        ("Hex 0707 goes from level 4 to level 2.", [{"at": "0707", "was": {"elevation": 4}, "set": {"elevation": 2}}]),
        ("Hex 0102 gains a port.", [add("0102", features="port")]),
        ("Cities go in 0102 and 0104.", [add(["0102", "0104"], features="city")]),
        ("The city was left off hex 0102.", [add("0102", features="city")]),
        ("There is no port in hex 0707.", [remove("0707", features="port")]),
        ("Hex 0707 isn't a port.", [remove("0707", features="port")]),
        ("Hex 0707 does not have a port.", [remove("0707", features="port")]),
        ("Ignore the port symbol in 0707.", [remove("0707", features="port")]),
        ("The port is in 0708, not 0707.", [remove("0707", features="port"), add("0708", features="port")]),
        ("Move the port from 0707 to 0708.", [remove("0707", features="port"), add("0708", features="port")]),
        ("Birch lies in hex 0607.", [{"at": "0606", "move": {"to": "0607"}}]),
        ("Port Alder is 0505.", [{"at": "0505", "was": {"name": "Port Alder"}}]),
        ("Hex 0102 should be named Tom's Bridge.", [{"at": "0102", "set": {"name": "Tom's Bridge"}}]),
        ("Add a river on hexside 0102/0101.", [add("0101/0102", barriers="river")]),
        ("There should be a river along 0101-0102.", [add("0101/0102", barriers="river")]),
        ("There is a bridge between hex nr. 0202 and hex nr. 0203.", [add("0202/0203", routes="bridge")]),
        ("There is no river between 0203 and 0202.", [remove("0202/0203", barriers="river")]),
        ("Add a bridge for 0202 and 0203.", [add("0202/0203", routes="bridge")]),
        ("There is a river on the north side of hex 0102.", [add("0101/0102", barriers="river")]),
        ("Add a river to 0102's S hexside.", [add("0102/0103", barriers="river")]),
        ("The NE and south-east sides of 0303 are lake.", [add(["0303/0402", "0303/0403"], barriers="lake")]),
        ("The sides of Birch that face 0605 and 0607 are river.", [add(["0605/0606", "0606/0607"], barriers="river")]),
        ("Add a railroad on the N side of 0101.", [add("0101/N", routes="rail")]),
        (
            "Hexside 0202/0203 changes from river to lake.",
            [
                {
                    "at": "0202/0203",
                    "was": {"barriers": "river"},
                    "remove": {"barriers": "river"},
                    "add": {"barriers": "lake"},
                }
            ],
        ),
        ("A river runs between hexes 0101 and 0102.", [add("0101/0102", barriers="river")]),
        ("A river flows along 0101/0102 and 0102/0103.", [add(["0101/0102", "0102/0103"], barriers="river")]),
        ("A river separates 0101 and 0102.", [add("0101/0102", barriers="river")]),
        ("Hexes 0101 and 0102 are separated by a river.", [add("0101/0102", barriers="river")]),
        ("Hexes 0101 and 0102 are connected by a road.", [add("0101/0102", routes="road")]),
        ("Hexes 0101 and 0102 are connected by a river.", []),
        ("Hexes 0101 and 0102 are separated by a road.", []),
        ("Hexes 0101 and 0102 are separated by a swamp.", []),
        ("Hexes 0101 and 0102 are connected by a port.", []),
        ("A road runs 0101, 0102, 0202.", [add(["0101/0102", "0102/0202"], routes="road")]),
        ("The railway goes from 0101 through 0102 to 0103.", [add(["0101/0102", "0102/0103"], routes="rail")]),
        ("Add a road from 0101 to 0102.", [add("0101/0102", routes="road")]),
        ("Add a road 0101-0102-0103.", [add(["0101/0102", "0102/0103"], routes="road")]),
        ("Gull Island does not extend into hex 0707.", [remove("0707", regions="gull-island")]),
        ("Hex 0102 is part of Eastmark.", [add("0102", regions="eastmark")]),
        (
            "0606 passes from Westmark to Eastmark.",
            [
                {
                    "at": "0606",
                    "was": {"regions": "westmark"},
                    "remove": {"regions": "westmark"},
                    "add": {"regions": "eastmark"},
                }
            ],
        ),
        ("All ports count as cities.", [{"where": {"features": "port"}, "add": {"features": "city"}}]),
        ("0202/0203 remains a river.", [{"at": "0202/0203", "was": {"barriers": "river"}}]),
        ("Hexes 0102 and 0104 lack port symbols.", [add(["0102", "0104"], features="port")]),
        ("> 0102 is swamp\n> 0104 is rough\n", [terrain("0102", "swamp"), terrain("0104", "rough")]),
        (">> Hexes 0102 and\n>> 0104 are swamp.", [terrain(["0102", "0104"], "swamp")]),
        ("Map Errata, March 1977\n\nRivers and Roads\n\nHex 0102 is swamp.", [terrain("0102", "swamp")]),
        ("# Winter\n\nPlay on.\n\n# The Map\n\nHex 0102 is swamp.", [terrain("0102", "swamp")]),
        ("Hex 0505 is a city.", [add("0505", features="city")]),
        ("Hex 708 is swamp.", [terrain("0708", "swamp")]),
        ("Hex 1944 is swamp.", [terrain("1944", "swamp")]),
        ("1944 is swamp.", [terrain("1944", "swamp")]),
        ("Add a river on 1943/1944.", [add("1943/1944", barriers="river")]),
    ],
)
def test_plain_sentences(draft, text, changes):
    assert plain(draft(text)) == changes


@pytest.mark.parametrize(
    ("map", "text", "at"),
    [
        (SHEETS, "Add a river on A0102-0103.", "A0102/A0103"),
        (SHEETS, "Add a river on 0108/0109 of map B.", "B0108/B0109"),
        (SHEETS, "Map B\n\nAdd a river on 0108/0109.", "B0108/B0109"),
        (SHEETS, "Hexes B0108, 0109 and A0101 are swamp.", ["B0108", "B0109", "A0101"]),
        (COLONS, "Add a river on 15B:0610/0711.", "15B:0610/15B:0711"),
        (DOTTED, "B6.10 is swamp.", "B6.10"),
        (DECIMALS, "6.10 is swamp. See rule 5.11.", "6.10"),
        (LETTERS, "Hexes HH16 and hh15 are swamp.", ["HH16", "HH15"]),
        (UNPADDED, "Hexes 207 and 1209 are swamp.", ["207", "1209"]),
    ],
)
def test_spellings_of_ids(draft, map, text, at):
    items = draft(text, map)
    assert [change["at"] for change in plain(items)] == [at]
    assert places(items) == sorted([at] if isinstance(at, str) else at)


@pytest.mark.parametrize(
    ("text", "asks", "found"),
    [
        ("Hex 0303 is not rough.", "if it is not rough", ["0303"]),
        ("Hex 0102 is shown as rough.", "no one change plain", ["0102"]),
        ("Hex 0102 is rough on the map. It should be sea.", "limit it", ["0102"]),
        ("There is a port in 0707. Ignore it.", "limit it", ["0707"]),
        ("Hex 0102 is never swamp.", "no one change plain", ["0102"]),
        ("It is not true that 0102 is swamp.", "no one change plain", ["0102"]),
        ("Do not add a port to hex 0102.", "no one change plain", ["0102"]),
        ("Is hex 0102 swamp?", "no one change plain", ["0102"]),
        ("Hex 0102 is swamp?", "", ["0102"]),
        ("Hex 0102 is swamp in winter.", "says more", ["0102"]),
        ("Hex 0102 is swamp, except for supply.", "says more", ["0102"]),
        ("Hex 0102 is swamp. This applies only in the short game.", "limit it", ["0102"]),
        ("Optional Rules\n\nHex 0102 is swamp.", "variant", ["0102"]),
        ("For scenario 2 make these changes:\n1. Hex 0102 is swamp.", "limit it", ["0102"]),
        ("Hex 0102 is swamp because the dyke was cut, but only in spring.", "says more", ["0102"]),
        ("0202/0203 is a river across which none may move in scenario 2.", "says more", ["0202/0203"]),
        ("> Hex 0102 is swamp\n> in the short game.", "says more", ["0102"]),
        ("The Thaw\n\nHex 0102 is swamp.", "The Thaw", ["0102"]),
        ("The Thaw\n\nMap Changes\n\nHex 0102 is swamp.", "The Thaw", ["0102"]),
        ("# The Thaw\n\nPlay on.\n\n## Map\n\nHex 0102 is swamp.", "The Thaw", ["0102"]),
        ("Scenario 2\n\nPlay on.\n\nMap Changes\n\nHex 0102 is swamp.", "Scenario 2", ["0102"]),
        ("Map C\n\nPlay on.\n\nTerrain\n\nHex 0102 is swamp.", "the sheet C", ["0102"]),
        ("Map 7\n\nHex 0102 is swamp.", "the sheet 7", ["0102"]),
        ("Maps 7 and 8\n\nHex 0102 is swamp.", "Maps 7 and 8", ["0102"]),
        ("Once the dam has been blown up\n\nHex 0102 is swamp.", "the dam", ["0102"]),
        ("Once the dam has been blown up:\n- Play on.\n- Hex 0102 is swamp.", "the dam", ["0102"]),
        ("The changes below are for the first printing.\n\n1. Hex 0102 is swamp.", "first printing", ["0102"]),
        ("1. Hex 0102 is swamp.\n2. Play on.\n\nAll of the above is optional.", "is optional", ["0102"]),
        ("Hex 0102 is swamp. (After the thaw.)", "the thaw", ["0102"]),
        ("Hex 0102 is swamp. Play on. Short game only.", "Short game", ["0102"]),
        ("1. Hex 0102 is swamp.\n   a. Only after the thaw.", "the thaw", ["0102"]),
        ("Hex 0102 is swamp*.\n\n* After the thaw.", "footnote", ["0102"]),
        ("Birch (0606) should be a port.", "replace city", ["0606"]),
        ("Hexside 0202/0203 should be a lake.", "replace river", ["0202/0203"]),
        ("Hex 0606 should be clear.", "replace city", ["0606"]),
        ("All rivers should be lakes.", "replace river", []),
        ("If 0102 is swamp, units stop.", "no one change plain", ["0102"]),
        ("Hex 0102 is a minor port.", "no one change plain", ["0102"]),
        ("Change hex 0102 from rough to swamp.", "no rough at 0102", ["0102"]),
        ("Remove the river from 0101/0102.", "no river at 0101/0102", ["0101/0102"]),
        ("Change 0202/0203 to a lake.", "replace river", ["0202/0203"]),
        ("The city in 0606 is a port.", "replace the other", ["0606"]),
        ("Add a road from 0101 to 0105.", "not neighbours", ["0101", "0105"]),
        ("There is no road in 0808.", "on hexsides", ["0808"]),
        ("There is a river from 0101 to 0102.", "on hexsides", ["0101", "0102"]),
        ("Add a river on 0101/0303.", "not neighbours", []),
        ("Hexes 0101-0105 are sea.", "0101..0105", []),
        ("Add a river on the east side of 0303.", "a corner to the E", []),
        ("Hex 9999 is swamp.", "no hex 9999", []),
        ("Hex O1O2 is swamp.", "is it 0102, misread", ["0102"]),
        ("Hex l102 is swamp.", "is it 1102, misread", ["1102"]),
        ("Ports go in 0101, 0102. 0104, 0106.", "full stop", ["0101", "0102", "0104", "0106"]),
        ("Hex C0102 is swamp.", "names a sheet", ["0102"]),
        ("On map C, hex 0102 is swamp.", "the sheet C", ["0102"]),
        ("There is a port in 1944.", "or a year", ["1944"]),
        ("0202/0203 remains a lake.", "lake", ["0202/0203"]),
        ("The airbase at 0102 rates 10.", "no one change plain", ["0102"]),
        ("North runs from 0102 to 0302.", "no one change plain", ["0102", "0302"]),
        ("The 5th sets up at 0605/1.", "no one change plain", ["0605"]),
        ("There is no rough west of the great river.", "No hex was found", []),
    ],
)
def test_what_is_not_plain_changes_nothing(draft, text, asks, found):
    items = draft(text)
    assert plain(items) == []
    assert asks in questions(items)
    assert places(items) == found


@pytest.mark.parametrize(
    ("map", "text", "hex_id"),
    [(LETTERS, "HHI5 is swamp.", "HH15"), (SHEETS, "BI008 is swamp.", "B1008"), (SHEETS, "0108 is swamp.", "B0108")],
)
def test_a_damaged_id_is_suggested(draft, map, text, hex_id):
    items = draft(text, map)
    assert (plain(items), suggested(items)) == ([], [terrain(hex_id, "swamp")])


def test_a_sheet_that_is_only_a_number(draft):
    assert plain(draft("Map 7\n\nHex 0102 is swamp.", COLONS)) == []
    assert "no hex 7:0102" in questions(draft("Hex 7:0102 is swamp.", COLONS))
    assert plain(draft("Hex 0102 on map 7 is swamp.", make(lambda i: "7:" + i))) == [terrain("7:0102", "swamp")]


@pytest.mark.parametrize(
    "text",
    [
        "Errata as of March 1944.",
        "The game (Example Games, 1942) covers 1941-1942 and 1943/44.",
        "Rule 1203. See case 1104 and rules 1105, 1106.",
        "A port is worth 1010 points, and holds 1,200 men or 1100 tons.",
        "The attack starts at 0605 hours.",
        "In the 1944 scenario, the port is closed; see page 102.",
        "[10.10] Units within 5 hexes of a city attack at 3-1.",
    ],
)
@pytest.mark.parametrize("map", [MAP, UNPADDED, DECIMALS])
def test_numbers_that_are_not_hexes(draft, map, text):
    items = draft(text, map)
    assert (places(items), plain(items)) == ([], [])


def test_a_barrier_that_the_legend_lacks_is_suggested_with_its_definition(draft):
    text = (
        "These hexsides are closed hexsides across which nobody moves, except units: 0102/0101, and all red lake sides."
    )
    items = draft(text)
    definition = {"define": {"legend": {"barriers": {"closed": {}}}}}
    assert plain(items) == []
    assert items[0]["changes"] == [definition, add("0101/0102", barriers="closed")]
    assert items[1]["changes"] == [definition, {"where": {"barriers": "lake"}, "add": {"barriers": "closed"}}]
    assert "write it under rules" in items[2]["unresolved"]


def test_suggestions_apply_once_their_questions_are_taken_out(tmp_path):
    (sheet := tmp_path / "sheet.txt").write_text(
        "0101/0102 is a closed hexside. Hex O303 is sea. Gull port is in 0708."
    )
    settled = re.sub(r" +unresolved: .*\n", "", draft_errata(sheet, MAP).text)
    (drafted := tmp_path / "draft.yaml").write_text(settled)
    patched = apply_errata(MAP, load_errata(drafted)).map
    assert (patched.hexsides["0101/0102"], patched.hexes["0303"]["terrain"]) == ({"barriers": ["closed"]}, "sea")
    assert [patched.hexes[hex_id].get("features") for hex_id in ("0707", "0708")] == [None, ["port"]]


@pytest.mark.parametrize(
    "text",
    [
        "Variant.\n\n0204 is swamp.",
        "Barbarossa. 0204 is swamp.",
        "The map is different in the second scenario.\n\n0204 is swamp.",
        "[1941] 0204 is swamp.",
        "0204 is swamp.\n\nThis applies only in the campaign game.",
        "0204 is swamp.\n\nIgnore the above.",
        "> 0204 is swamp.\n\nNo, it is not.",
    ],
)
def test_a_label_with_a_full_stop_or_a_remark_in_the_next_paragraph_may_limit_a_sentence(draft, text):
    assert plain(draft(text)) == []


@pytest.mark.parametrize("text", ["Gull port is in 0708.", "The port should be in 0708."])
def test_a_port_next_door_is_asked_about(draft, text):
    items = draft(text)
    assert (plain(items), suggested(items)) == ([add("0708", features="port")], [remove("0707", features="port")])


def test_the_later_of_two_contradicting_sentences_is_left_to_a_person(draft):
    items = draft("Hex 0102 is swamp. Hex 0102 is rough.")
    assert (plain(items), suggested(items)) == ([terrain("0102", "swamp")], [terrain("0102", "rough")])
    assert "says otherwise" in questions(items)


def test_compass_sides_follow_the_maps_north(draft):
    items = draft("Add a river on the north side of 0102.", make(north=180))
    assert (plain(items), suggested(items)) == ([], [add("0102/0103", barriers="river")])


SHEET = """\
CORRECTIONS

Rule 7. Supply is traced by road. Rivers block it.

The Map
1. Hex 0102 is \u201cswamp\u201d. Add a river on 0101\u20130102.
2. The caf\xe9 at 0303 is closed.
"""


def test_items_cite_and_quote_every_sentence(draft):
    assert [(item["cite"], item["why"]) for item in draft(SHEET)] == [
        ("Rule 7", "Supply is traced by road. Rivers block it."),
        ("The Map, 1", "Hex 0102 is \u201cswamp\u201d."),
        ("The Map, 1", "Add a river on 0101\u20130102."),
        ("The Map, 2", "The caf\xe9 at 0303 is closed."),
    ]


def test_a_sheet_on_one_line_keeps_its_headings(draft):
    items = draft("Rule 3. Stacks are free. The Map Apply these: 1. Hex 0102 is swamp. 2. Hex 0104 is sea.")
    assert [item["cite"] for item in items if "changes" in item] == ["The Map, 1", "The Map, 2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_line_ends_and_pasted_spaces(draft, encoding):
    assert draft(SHEET.replace("\n", "\r\n").replace("x 0", "x\xa00").encode(encoding)) == draft(SHEET)


def test_the_command_prints_a_file_that_patch_applies(tmp_path):
    sheet, printed, errata = tmp_path / "sheet.txt", tmp_path / "map.json", tmp_path / "errata.yaml"
    sheet.write_text(SHEET + "3. Hex O303 is sea.\n", encoding="utf-8")
    save_map(MAP, printed)
    result = run("draft", sheet, "--map", printed)
    assert f"{sheet}:8:8: warning: O303 is no hex; is it 0303" in result.stderr
    assert run("draft", sheet, "--map", printed, "-o", errata).exit_code == 0
    assert errata.read_text(encoding="utf-8") == result.stdout
    assert run("patch", printed, errata, "-o", tmp_path / "out.json").exit_code == 0
    assert '"terrain": "swamp"' in (tmp_path / "out.json").read_text()
    assert run("draft", sheet, "--map", printed, "-o", sheet).exit_code == 2


@pytest.mark.parametrize(
    ("text", "code"), [(" \n", "empty-sheet"), ("%PDF-1.4", "not-text"), ("a " * 2**20, "over-limit")], ids=range(3)
)
def test_refusals(draft, text, code):
    with pytest.raises(MapkitError, match=code):
        draft(text)


def test_a_long_list_that_says_nothing_plain_is_read_without_backtracking(draft):
    assert plain(draft("0101 thru 0103 inclusive, " * 60 + "perhaps.")) == []


def test_any_words_give_a_draft_that_applies(draft):
    words = """hex 0101 0102 0202/0203 0303 1944 O101 708 9999 is is are not no swamp rough port river road Birch
        Westmark the , , . . : ; - / ( ) and from to thru between of side north NE add remove change in level 2 all
        following map B named 's across which \xb2 \u0663 1. #"""
    words = [*re.findall(r"\S+", words), "\n", "\n\n"]
    chance = random.Random(1)
    for _ in range(4):
        text = ". ".join(" ".join(chance.choices(words, k=chance.randint(2, 7))) for _ in range(250))
        assert draft(text)


def test_a_route_that_uses_another_hex_is_suggested_from_its_old_ends(draft):
    rail = {"routes": ["rail"]}
    map = map_from_json(map_data(5, 5, hexsides={"0202/0302": rail, "0302/0402": rail}))
    items = draft("The railway uses 0303, not 0302.", map)
    assert not plain(items)
    assert suggested(items) == [
        {"path": ["0402", "0302", "0202"], "remove": {"routes": "rail"}},
        {"path": ["0402", "0303", "0202"], "add": {"routes": "rail"}},
    ]
    far = draft("The railway uses 0505, not 0302.", map)
    assert not suggested(far)
    assert "which two hexes" in questions(far)
