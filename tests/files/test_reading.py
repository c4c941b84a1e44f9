"""Files as people type and save them, and files past the limits."""

import codecs
import json
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mapkit import (
    DataError,
    InputError,
    MapkitError,
    apply_errata,
    import_file,
    load_errata,
    load_map,
    load_recipe,
    map_from_json,
)
from mapkit.files.json_reader import parse_json
from mapkit.files.text import resolve_path
from mapkit.files.yaml_reader import parse_yaml
from mapkit.files.yaml_writer import to_yaml
from support.maps import errata_text, map_data, run, small_map

CLEAN = errata_text(
    """
    items:
      - id: first
        why: "Café: it's gone, [see] #2"
        changes:
          - at: ['0101', 0102]
            set: {name: "Saint-Lô"}
    """
)
SAVED = {
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "a tab for two spaces": CLEAN.replace("  ", "\t").encode(),
    "a tab for four spaces": CLEAN.replace("    ", "\t").encode(),
    "a tab for eight spaces": CLEAN.replace(" " * 8, "\t").encode(),
    "no-break indents": CLEAN.replace("  ", "\xa0 ").encode(),
    "no-break separators": CLEAN.replace("at: ", "at:\xa0").replace("- ", "-\xa0").replace("', ", "',\xa0").encode(),
    "curly quotes": CLEAN.replace(' "', " \u201c")
    .replace('"', "\u201d")
    .replace("'0101'", "\u20180101\u2019")
    .encode(),
}


def patched(folder, content, findings=None):
    (folder / "e.yaml").write_bytes(content)
    return apply_errata(small_map(2, 2), load_errata(folder / "e.yaml", findings=findings)).map


def first_hex_after(folder, fields, indent="  "):
    text = errata_text(f"items:\n{indent}- id: a\n    changes:\n    - at: 0101\n      set:\n        {fields}\n")
    return patched(folder, text.encode()).hexes["0101"]


def refusal(path, text):
    path.write_bytes(text.encode())
    with pytest.raises(DataError) as caught:
        (load_map if path.suffix == ".json" else load_recipe)(path)
    return caught.value.findings


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_saved_file_reads_as_the_clean_one_with_a_note(tmp_path, content):
    notes = []
    assert patched(tmp_path, content, notes) == patched(tmp_path, CLEAN.encode())
    assert {note.code for note in notes} - {"not-unicode"} == {"repaired"}


@pytest.mark.parametrize(
    ("title", "encoding", "shown"),
    [
        ("to Łódź, Kraków", "cp1250", "£ódŸ"),
        ("to Białystok", "cp1250", "Bia³ystok"),
        ("to Москва", "cp1251", "Ìîñêâà"),
        ("a \u201c½\u201d Saint-Lô", "cp1252", "Lô"),
        ("it\u2019s 10\xa0km, £5 \u2014 §4", "cp1252", None),
        ("to Łódź", "utf-16", None),
        ("to Łódź", "utf-8", None),
    ],
)
def test_letters_in_a_code_page_get_a_warning_that_shows_the_first_word(tmp_path, title, encoding, shown):
    text = errata_text(f"title: {title}\nitems: []")
    (tmp_path / "e.yaml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    found = []
    load_errata(tmp_path / "e.yaml", findings=found)
    warnings = [finding for finding in found if finding.severity == "warning"]
    assert [warning.code for warning in warnings] == (["not-unicode"] if shown else [])
    if shown:
        line = text.encode(encoding).decode("cp1252").split("\n")[warnings[0].line - 1]
        assert f'"{shown}"' in warnings[0].message
        assert line[warnings[0].column - 1 :].startswith(shown)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["É", "Café", "Cafés", "½ ± °", "§4.2 †", "ÀÉÎÕÜ", "Œuvre™"])
def test_a_tiny_file_is_read_in_its_own_encoding(tmp_path, name, encoding):
    (tmp_path / "t.csv").write_bytes(f"id,terrain,name\n0101,a,{name}".encode(encoding))
    imported = import_file(tmp_path / "t.csv", tmp_path / "m.json", orientation="flat", stagger="even")
    assert imported.map.hexes["0101"]["name"] == name


@pytest.mark.parametrize(
    "text",
    [
        "He said \u201cno\u201d",
        "a, \u201cb\u201d",
        "\u201ca\u201d \u201cb\u201d",
        "10\xa0km",
        "Note:\xa0this",
        "it\u2019s \u2018so\u2019",
        "a\tb",
    ],
)
@pytest.mark.parametrize("quote", ["", '"'])
def test_text_inside_a_value_is_kept_as_typed(tmp_path, text, quote):
    assert first_hex_after(tmp_path, f"name: {quote}{text}{quote}", "\xa0\xa0")["name"] == text


@pytest.mark.parametrize("hex_id", ["0101", "0708", "1E3", "NO", "61.20", "15B:0610", "1_000", "0x1F", "null", "1:30"])
def test_ids_stay_text(tmp_path, hex_id):
    data = map_data(1, 1, grid={"orientation": "flat"})
    map = map_from_json(data | {"hexes": {hex_id: data["hexes"]["0101"]}})
    text = errata_text(f"items:\n- id: a\n  changes:\n  - at: {hex_id}\n    set: {{terrain: sea}}\n")
    (tmp_path / "e.yaml").write_text(text)
    assert apply_errata(map, load_errata(tmp_path / "e.yaml")).map.hexes[hex_id]["terrain"] == "sea"


def test_a_free_value_is_a_number_only_as_json_spells_it(tmp_path):
    record = first_hex_after(tmp_path, "properties: {a: [0101, 61.20, 1E3, NO, 10, -2.5, true, null, '7']}")
    assert record["properties"]["a"] == ["0101", "61.20", "1E3", "NO", 10, -2.5, True, None, "7"]


@pytest.mark.parametrize("silence", [[], [{"code": "not-unicode", "reason": "It is French."}]])
def test_the_code_page_warning_never_fails_a_build_and_can_be_silenced(tmp_path, silence):
    (tmp_path / "base.json").write_text(small_map().to_text())
    (tmp_path / "e.yaml").write_bytes(CLEAN.encode("cp1252"))
    recipe = f"id: test\ntitle: Été\nbase: base.json\nerrata: [e.yaml]\nsilence: {json.dumps(silence)}\n"
    (tmp_path / "recipe.yaml").write_bytes(recipe.encode("cp1252"))
    built, checked = run("build", tmp_path), run("validate", "--strict", tmp_path)
    assert (built.exit_code, checked.exit_code) == (0, 0 if silence else 1)
    assert built.output.count("[not-unicode]") == checked.output.count("[not-unicode]") == (0 if silence else 2)


def test_a_map_with_a_mark_and_pasted_quotes_is_the_same_map(tmp_path):
    map = small_map(2, 2, title="a\xa0\u201cb\u201d")
    (tmp_path / "m.json").write_text(
        map.to_text().replace('"id": "test"', "\u201cid\u201d:\xa0\u201ctest\u201d"), "utf-16"
    )
    assert load_map(tmp_path / "m.json") == map


def test_paths_with_backslashes_and_decomposed_accents_are_found(tmp_path):
    (tmp_path / "my scans").mkdir()
    (tmp_path / "my scans" / "carte\u0301.png").touch()
    assert resolve_path("my scans\\cart\xe9.png", tmp_path).is_file()


@pytest.mark.parametrize(
    ("name", "text", "position"),
    [
        ("f.yaml", "a:\n  é: 1\n  b: é\n  é: 3\n", (4, 3)),
        ("f.json", '{"a": [{"é": 1,\n  "b": "{", "é": 3}]}', (2, 13)),
    ],
)
def test_a_duplicate_key_is_found_where_it_stands(tmp_path, name, text, position):
    assert [(f.line, f.column) for f in refusal(tmp_path / name, text) if f.code == "duplicate-key"] == [position]


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("a: 1\nwhy: see: this\n", 2, "put quotes"),
        ("a: [1, 2\nb: 3\n", 1, "close the bracket"),
        ('a: 1\nimage: "scans\\map.png"\n', 2, "backslash"),
        ("a: 1\n---\nb: 2\n", 3, "second YAML document"),
        ("a: 1\nb: \x07\n", 2, "U+0007"),
        ("a: &a [*a]\n", 1, "no anchor"),
    ],
)
def test_broken_yaml_says_where_and_how_to_mend_it(tmp_path, text, line, told):
    (finding,) = refusal(tmp_path / "f.yaml", text)
    assert finding.line == line
    assert told in finding.message


@pytest.mark.parametrize(
    "text", ["", '{"a": NaN}', '{"a": 1e999}', '{"a": "\\ud800"}', '{"a": 1,}', "[" + "9" * 5000 + "]"]
)
def test_json_that_cannot_be_written_back_is_refused(tmp_path, text):
    assert [(f.code, f.line) for f in refusal(tmp_path / "f.json", text)] == [("syntax", 1)]


def test_one_stray_byte_does_not_garble_the_rest(tmp_path):
    (tmp_path / "e.yaml").write_bytes(CLEAN.encode() + b"# it\x92s")
    with pytest.raises(DataError, match=":11:5: error: this character is not UTF-8"):
        load_errata(tmp_path / "e.yaml")


def test_a_binary_file_cannot_be_read(tmp_path):
    (tmp_path / "m.json").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(InputError, match="not a text file"):
        load_map(tmp_path / "m.json")


LAUGHS = "x-0: &a0 [1, 1]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))
PAST_A_LIMIT = {
    "aliases.yaml": errata_text(LAUGHS),
    "aliases-of-text.yaml": errata_text(f"x-0: &a {'x' * 1000}\nx-1: &b [{'*a,' * 500}]\nx-2: [{'*b,' * 500}]"),
    "aliases-of-keys.yaml": errata_text(f"x-0: &a {{{'x' * 1000}: 1}}\nx-1: &b [{'*a,' * 200}]\nx-2: [{'*b,' * 200}]"),
    "deep.yaml": errata_text("x-a: " + "[" * 100_000),
    "deep-by-alias.yaml": errata_text("x-0: &a0 []\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(99))),
    "large.yaml": errata_text("#" * 17 * 2**20),
    "deep.json": "[" * 100 + "]" * 100,
    "deep-and-cut-off.json": "[" * 100_000,
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_files_past_a_limit_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    for name, text in PAST_A_LIMIT.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(2**31)
    names = [*PAST_A_LIMIT, "huge.json"]
    call = [sys.executable, "-m", "mapkit", "validate", "--format", "json", *names]
    done = subprocess.run(call, cwd=tmp_path, preexec_fn=cap, capture_output=True, text=True)
    assert [(f["file"], f["code"]) for f in json.loads(done.stdout)["findings"]] == [(n, "over-limit") for n in names]


texts = st.text(st.characters(codec="utf-8"), max_size=6) | st.sampled_from(["0708", "NO", "1E3", "0101/0102", "~"])
values = st.recursive(
    texts | st.integers(-9, 9) | st.booleans() | st.none(),
    lambda inner: st.lists(inner) | st.dictionaries(texts, inner),
)


@given(st.dictionaries(texts, values, min_size=1))
def test_written_yaml_reads_back_in_mapkit_and_in_a_plain_parser(data):
    text = to_yaml(data)
    assert parse_yaml(text, "", None).data == yaml.safe_load(text) == data


@given(st.lists(st.sampled_from([*"-:[]{},&*!|>'\"#\t\n\xa0\u201c\u201d a1\\", "<<", ": ", "\n  ", "id"]), max_size=25))
def test_any_text_is_read_or_refused_with_an_error_of_ours(parts):
    text = "".join(parts)
    for parse in (lambda: parse_yaml(text, "f", "recipe"), lambda: parse_json(text, "f")):
        with suppress(MapkitError):
            assert parse().position(("id", 0)) >= (1, 1)
