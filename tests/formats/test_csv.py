import csv
import io

import pytest

from mapkit import DataError, InputError, export_map, import_file, load_map, map_from_json
from mapkit.formats.spreadsheet.ids import recovered_ids
from support.foreign import imported, rich_map
from support.maps import map_data, run

CLEAN = """\
id,terrain,features,name,elevation,barriers
0101,clear,city|port,"Caf\xe9, Le",1.5,
0102,forest,,,,
0201,forest,city,,,
0202,clear,,,,
0102/0201,,,,,river
"""


def rewritten(text, change=str, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([map(change, row) for row in csv.reader(io.StringIO(text))])
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (CLEAN.encode("utf-8-sig"), "byte order mark"),
        (CLEAN.encode("cp1252"), "Windows-1252"),
        (rewritten(CLEAN, delimiter="\t").encode("utf-16"), "tabs"),
        ("sep=;\n" + rewritten(CLEAN, lambda cell: cell.replace("1.5", "1,5"), delimiter=";"), "decimal comma"),
        ("Hexes of the north,,\n\n" + CLEAN, "1 row above the header"),
        (CLEAN.replace("\n", "\n,,,\n\n"), "empty rows"),
        (CLEAN.replace("0202,", CLEAN.splitlines()[0] + "\n# the last hex\n0202,"), "1 comment"),
        (CLEAN.replace("id,terrain,features", "Hex ID, Terrain ,FEATURE"), ""),
        (CLEAN.replace("0102,forest", "0102 ,\xa0Forest").replace("city|port", "CITY; port"), "Forest as forest"),
        (CLEAN.replace("\n0", "\n").replace("/0", "/"), "101 as 0101"),
        (rewritten(CLEAN, lambda cell: f'="{cell}"' if cell.isdigit() else cell), ""),
        (CLEAN.replace("\n0101", "\n'0101"), ""),
        (CLEAN.replace("0102/0201", "0201 - 0102"), "as 0102/0201"),
        (CLEAN.replace('"Caf\xe9, Le"', "\u201cCaf\xe9, Le\u201d"), "curly quotes"),
        (CLEAN.replace("0102/0201,,,,,river", "\nfrom,to,barrier\n102,201,river"), ""),
        (CLEAN.replace("0202,clear,", "0202,clear,none"), "read as nothing"),
    ],
    ids=range(16),
)
def test_csv_as_people_save_it(tmp_path, content, note):
    clean, said = imported(tmp_path / "m.csv", CLEAN)
    assert "repaired" not in said
    assert clean.hexes["0101"] == {
        "axial": [1, 0],
        "terrain": "clear",
        "features": ["city", "port"],
        "name": "Caf\xe9, Le",
        "elevation": 1.5,
    }
    map, said = imported(tmp_path / "m.csv", content)
    assert map == clean
    assert note in said


@pytest.mark.parametrize(
    ("typed", "recovered"),
    [
        ("101 1010 0", {"101": "0101", "0": "0000"}),
        ("101.0 102.0", {"101.0": "0101", "102.0": "0102"}),
        ("001001 1002", {"1002": "001002"}),
        ("1 2 17", {}),
        ("61.19 61.2 61.21 62", {"61.2": "61.20", "62": "62.00"}),
        ("1.1 1.2 1.10", {}),
        ("1D3 1.00E+03 1F3 2D3 2000 2F3", {"1.00E+03": "1E3", "2000": "2E3"}),
        ("A1 A2 7", {}),
        ("901 1,001", {"901": "0901", "1,001": "1001"}),
        ("901 1.001", {"901": "0901", "1.001": "1001"}),
        ("3,629 3'630", {"3,629": "3629", "3'630": "3630"}),
        ("1.001 1.002", {}),
    ],
)
def test_ids_that_were_taken_for_numbers(typed, recovered):
    assert recovered_ids(typed.split()) == recovered


@pytest.mark.parametrize(
    "rename", [lambda i: i.lstrip("0"), lambda i: f"{i[1]}E{i[3]}", lambda i: f"{i[1]}.{i[3]}0", str]
)
def test_an_export_that_went_through_a_spreadsheet_keeps_its_exact_ids(tmp_path, rename):
    def as_spreadsheet(cell):
        try:
            return f"{float(cell):.2E}" if "E" in cell else f"{float(cell):g}".replace(".", ",")
        except ValueError:
            return cell

    data = map_data(3, 3)
    data |= {"hexes": {rename(key): record for key, record in data["hexes"].items()}, "grid": {"orientation": "flat"}}
    export_map(map_from_json(data), "csv", path := tmp_path / "m.csv")
    map, _ = imported(path, rewritten(path.read_text(), as_spreadsheet, delimiter=";"))
    assert map.hexes == data["hexes"]


def test_a_likely_slip_in_a_class_is_pointed_out(tmp_path):
    map, said = imported(tmp_path / "m.csv", CLEAN.replace("0102,forest", "0102,forrest"))
    assert map.hexes["0102"]["terrain"] == "forrest"
    assert "m.csv:3:1: warning: kept forrest, which is used once, apart from forest" in said


def test_a_flood_of_one_error_is_cut_short(tmp_path):
    with pytest.raises(DataError, match="499 more of this kind") as raised:
        imported(tmp_path / "m.csv", "id,terrain\n" + "0101,sea\n" * 1500)
    assert len(raised.value.findings) == 1001


def test_parity_is_asked_for_and_never_guessed(tmp_path):
    (table := tmp_path / "m.csv").write_text("id,terrain\nA1,clear\nA2,clear\nB1,sea\nB2,sea\n")
    refused = run("import", table, "-o", output := tmp_path / "m.json")
    assert (refused.exit_code, output.exists()) == (2, False)
    assert "--stagger odd or --stagger even" in refused.stderr
    for options, neighbours in (
        (["--stagger", "even"], {"SE": "B1", "S": "A2"}),
        (["--stagger", "odd"], {"NE": "B1", "SE": "B2", "S": "A2"}),
        (["--stagger", "even", "--orientation", "pointy"], {"E": "B1", "SE": "A2"}),
    ):
        assert run("import", table, "-o", output, *options).exit_code == 0
        assert load_map(output).neighbours("A1") == neighbours


@pytest.mark.parametrize(("hexside", "stagger"), [("0102/0201", "even"), ("0101/0202", "odd")])
def test_one_hexside_can_prove_the_parity(tmp_path, hexside, stagger):
    map, said = imported(tmp_path / "m.csv", CLEAN.replace("0102/0201", hexside))
    assert map.numbering.stagger == stagger
    assert "as the hexsides show" in said


def test_rows_and_columns_added_to_an_export(tmp_path):
    export_map(rich_map(), "csv", tmp_path / "out")
    header, *rows = (tmp_path / "out/hexes.csv").read_text(encoding="utf-8-sig").splitlines()
    added = "105,Rough" + "," * header.count(",") + "12"
    map, _ = imported(tmp_path / "out/hexes.csv", "\n".join([header + ",Supply", added, *reversed(rows)]))
    assert map.hexes["0105"] == {"axial": [1, 4], "terrain": "rough", "properties": {"Supply": 12}}
    assert map.hexsides == rich_map().hexsides


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,terain\n0101,clear", 'For "terain", did you mean terrain'),
        (CLEAN + "101,sea", ":7:1: error: 0101 is given twice, first on line 2"),
        (CLEAN + "0301", ":7:1: .*has no terrain"),
        (CLEAN + "0101/0909,,,,,river", ":7:1: error: no hex 0909"),
        (CLEAN + "0301,sea,,,,river", "barriers belongs on the row of a hexside"),
        (CLEAN + "0301,sea,,a,1,,b", "beyond the last column"),
        (CLEAN + '0301,sea,,"Open\n0302,sea', ":7:1: .*never closed"),
        (CLEAN.replace("1.5", '"1,500"'), "could be 1500 or 1.5"),
        (CLEAN.replace("1.5", "1.500"), "could be 1500 or 1.5"),
        (CLEAN + "1.00E+33,sea", "format the column as text"),
        ("id,terrain,q,r\na,sea,0,0\nb,sea,0,0", ":3:1: .*same axial"),
        ("id,terrain\nnorth pole,sea", "cannot be a hex id"),
        ("id,terrain\n0101,sea\n0102,sea\nbox,sea", 'cannot find a column and a row in the id "box"'),
    ],
    ids=range(13),
)
def test_refusals_name_the_line_and_the_cause(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        imported(tmp_path / "m.csv", text)


def test_ids_of_the_usual_kind_need_no_second_column(tmp_path):
    export_map(map := map_from_json(map_data(11, 2)), "csv", path := tmp_path / "m.csv")
    text = path.read_text(encoding="utf-8-sig")
    assert "exact_id" not in text
    back, _ = imported(path, rewritten(text, lambda cell: f"{int(cell):,}" if cell.isdigit() else cell))
    assert back.hexes == map.hexes


@pytest.mark.parametrize(
    "text", ["id,terrain\n0101,sea\n0102,sea", "id,terrain,Axial q,axial_r\n0101,sea,0,0\n0102,sea,0,1"]
)
def test_parity_is_not_asked_for_when_the_neighbours_are_plain(tmp_path, text):
    map, _ = imported(tmp_path / "m.csv", text)
    assert map.neighbours("0101") == {"S": "0102"}


@pytest.mark.parametrize(("to", "name"), [("csv", "book.xlsx"), ("tiled", "scan.PNG"), ("geojson", "scan.pdf")])
def test_an_export_does_not_replace_a_workbook_or_a_scan(tmp_path, to, name):
    (path := tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match="end it with"):
        export_map(rich_map(), to, path)
    assert path.read_bytes() == b"mine"


IN_TWOS = [f"{letter}{row}" for lane, letter in enumerate("ABCDE") for row in range(1 + lane % 2, 11, 2)]


def table_of(ids):
    return "id,terrain\n" + "".join(f"{hex_id},plain\n" for hex_id in ids)


@pytest.mark.parametrize("options", [{}, {"stagger": "even"}, {"orientation": "pointy"}])
def test_ids_that_count_in_twos(tmp_path, options):
    (tmp_path / "twos.csv").write_text(table_of(hex_id for hex_id in IN_TWOS if hex_id != "C7"))
    import_file(tmp_path / "twos.csv", tmp_path / "twos.map.json", **options)
    map = load_map(tmp_path / "twos.map.json")
    assert sorted(map.layout.neighbours("C3").values()) == ["B2", "B4", "C1", "C5", "D2", "D4"]
    assert "C7 is missing inside the map" in run("validate", tmp_path / "twos.map.json").output


def test_one_id_out_of_step_with_the_twos(tmp_path):
    (tmp_path / "twos.csv").write_text(table_of(hex_id.replace("C7", "C8") for hex_id in IN_TWOS))
    with pytest.raises(DataError, match=r"count in twos.* but .?C8"):
        import_file(tmp_path / "twos.csv", tmp_path / "twos.map.json", stagger="even")


def test_no_cell_is_one_that_a_spreadsheet_would_change(tmp_path):
    names = ["007", "1/2", "1e3", "5%", "TRUE", "12:30", "Jan 5", "1.50", "(5)", "1,000"]
    data = map_data(1, 10)
    data["hexes"] = {str(n): hex | {"name": names[n - 1]} for n, hex in enumerate(data["hexes"].values(), 1)}
    data |= {"grid": {"orientation": "flat"}, "hexsides": {"10/9": {"barriers": ["river"]}}}
    export_map(map := map_from_json(data), "csv", tmp_path / "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert {row["name"] for row in rows[:-1]} == {f'"{name}"' for name in names}
    assert rows[-1]["id"] == '"10/9"'
    back, _ = imported(tmp_path / "a.csv")
    assert (back.hexes, back.hexsides) == (map.hexes, map.hexsides)


@pytest.mark.parametrize(
    ("columns", "rows", "warns"), [("FGH", (1, 2, 3), False), ("GHJ", (1, 2, 3), True), ("FGH", (10, 20, 30), True)]
)
def test_ids_that_skip_a_column_or_a_row_are_a_warning(tmp_path, columns, rows, warns):
    table = tmp_path / "hexes.csv"
    table.write_text("id,terrain\n" + "".join(f"{column}{row},clear\n" for column in columns for row in rows))
    findings = import_file(table, tmp_path / "map.json", orientation="flat", stagger="even").findings
    assert any(finding.severity == "warning" and "do not touch" in finding.message for finding in findings) == warns
