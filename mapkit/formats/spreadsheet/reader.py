"""From the rows of one or more tables to a map."""

from __future__ import annotations

import re
from typing import Any

from mapkit.files.document import Json
from mapkit.files.findings import DataError, counted, did_you_mean, listing, raise_on_errors
from mapkit.files.versions import lowest_version
from mapkit.files.yaml_reader import free_value
from mapkit.formats.assembly import Assembly, add_name, check_hex_count, embedded_json, numbering_of
from mapkit.formats.nodes import shown
from mapkit.formats.spreadsheet.cells import cell_to_names, cell_to_text, means_nothing
from mapkit.formats.spreadsheet.coordinates import counts_in_ids, layout_from_counts
from mapkit.formats.spreadsheet.ids import EXACT_MARK, is_beyond_repair, is_same_number, recovered_ids
from mapkit.formats.spreadsheet.numbers import Numbers
from mapkit.formats.spreadsheet.spellings import unify_spellings
from mapkit.formats.spreadsheet.table import COLUMNS, Row
from mapkit.geometry.hexes import Axial, Orientation
from mapkit.geometry.numbering import Numbering, Stagger
from mapkit.model.layout import Layout, is_hexside, loosely
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.recipe import slug
from mapkit.model.vocabulary import FIELDS, NAME_FIELDS, SET_FIELDS, PlaceKind

_HEXSIDE_COLUMNS = frozenset(FIELDS["hexside"]) - frozenset(FIELDS["hex"])
_HEX_COLUMNS = frozenset(FIELDS["hex"]) - frozenset(FIELDS["hexside"])
_JSON_COLUMNS = ("faces", "lines", "properties")
_JOINT = re.compile(r"\s*[/\u2010-\u2015\u2212-]\s*")
_HEX_ID = re.compile(r"(?!.*\.\.)[!-.0-~]+")


def _is_hexside_row(row: Row) -> bool:
    if "terrain" in row.cells:
        return is_hexside(row.cells.get("id", ""))
    return is_hexside(row.cells.get("id", "")) or "b" in row.cells or not _HEXSIDE_COLUMNS.isdisjoint(row.cells)


class TableReader:
    def __init__(self, rows: list[Row], assembly: Assembly) -> None:
        self._assembly, self._findings = assembly, assembly.findings
        self._rows, self._numbers = rows, Numbers(rows, assembly.findings)
        self._side_rows = [row for row in rows if _is_hexside_row(row)]
        self._hex_rows: dict[str, Row] = {}
        self._recovered: dict[str, str] = {}
        self._repairs: dict[str, list[tuple[Row, str]]] = {}

    def read(self, orientation: Orientation | None, stagger: Stagger | None) -> None:
        assembly = self._assembly
        self._identify([row for row in self._rows if not _is_hexside_row(row)])
        for hex_id, row in self._hex_rows.items():
            assembly.hexes[hex_id], assembly.sources[hex_id] = self._record(row, "hex"), row.finding
        raise_on_errors(self._findings)
        if not assembly.hexes:
            return
        layout = self._layout(orientation or self._stated_orientation(), stagger)
        for hex_id, axial in layout.axial.items():
            assembly.hexes[hex_id]["axial"] = list(axial)
        numbering = numbering_of(layout.orientation, layout.axial)
        assembly.head["grid"] = {"orientation": layout.orientation}
        assembly.head["grid"] |= {"numbering": numbering.to_json()} if numbering else {}
        assembly.head["version"] = lowest_version(assembly.head["grid"], "map", ("grid",))
        self._read_map_id()
        for row in self._side_rows:
            self._read_hexside(row, PlaceParser(layout))
        for field in NAME_FIELDS:
            unify_spellings(assembly, field)
        self._note_repairs()

    def _repaired(self, kind: str, row: Row, what: str) -> None:
        self._repairs.setdefault(kind, []).append((row, what))

    def _note_repairs(self) -> None:
        for kind, repairs in self._repairs.items():
            message = f"{kind}: {listing(dict.fromkeys(what for _, what in repairs), most=4)}"
            self._findings.append(repairs[0][0].finding("repaired", message, "note"))
        own = {column: row for row in reversed(self._rows) for column in row.cells if column not in COLUMNS}
        for column, row in own.items():
            if not column.startswith("x-"):
                hint = did_you_mean(column[:40], (*FIELDS["hex"], *FIELDS["hexside"]))
                message = f"kept the column {shown(column)} as a property" + (f"; {hint}" if hint.endswith("?") else "")
                self._findings.append(row.finding("assumed", message, "warning" if hint.endswith("?") else "note"))

    def _identify(self, rows: list[Row]) -> None:
        check_hex_count(len(rows), self._assembly.file)
        typed = [row.cells.get("id") or self._id_from_counts(row) for row in rows]
        exact = [row.cells.get("exact_id", "").removeprefix(EXACT_MARK) for row in rows]
        known = [sure if is_same_number(text, sure) else None for text, sure in zip(typed, exact, strict=True)]
        witnessed = set(filter(None, known))
        likely = recovered_ids({sure or text for text, sure in zip(typed, known, strict=True) if text})
        if not witnessed.isdisjoint(likely):
            likely = {}  # the map's own ids show that they are not all of one width
        for row, text, sure in zip(rows, typed, known, strict=True):
            hex_id = sure or likely.get(text, text)
            if hex_id != text:
                self._recovered[text] = hex_id
                self._repaired("recovered ids that had been taken for numbers", row, f"{text} as {hex_id}")
            if not hex_id:
                self._findings.append(row.finding("bad-row", "this row has no id; give it one, or take it out"))
            elif is_beyond_repair(hex_id) and not sure:
                message = (
                    f"a spreadsheet made the number {text} of this id; format the column as text and type it again"
                )
                self._findings.append(row.finding("ambiguous", message))
            elif "terrain" not in row.cells:
                message = f"{shown(text)} has no terrain; give it one, or take the row out if it is no hex"
                self._findings.append(row.finding("bad-row", message))
            elif not _HEX_ID.fullmatch(hex_id):
                message = f"{shown(text)} cannot be a hex id, which is plain ASCII with no space, slash or two dots"
                self._findings.append(row.finding("bad-row", message))
            elif (first := self._hex_rows.setdefault(hex_id, row)) is not row:
                message = f"{hex_id} is given twice, first on line {first.line}; rename one, or join the two"
                self._findings.append(row.finding("duplicate-key", message))

    def _id_from_counts(self, row: Row) -> str:
        if counts := self._numbers.whole_pair(row, "column", "row"):
            return Numbering("flat").axial_to_id(Numbering("flat").counts_to_axial(*counts))
        axial = self._numbers.whole_pair(row, "q", "r")
        return f"{axial[0]},{axial[1]}" if axial else ""

    def _record(self, row: Row, kind: PlaceKind) -> Json:
        record: Json = {"center": center} if kind == "hex" and (center := self._numbers.pair(row, "x", "y")) else {}
        own: Json = {}
        for column, cell in row.cells.items():
            if column in (_HEXSIDE_COLUMNS if kind == "hex" else _HEX_COLUMNS):
                other = "a hexside, such as 0101/0102" if kind == "hex" else "a hex"
                self._findings.append(row.finding("bad-row", f"{column} belongs on the row of {other}; move it there"))
            elif column in SET_FIELDS:
                record[column] = list(dict.fromkeys(self._names(row, cell)))
            elif column in ("terrain", "name", "sheet"):
                record[column] = cell_to_text(cell)
            elif column == "elevation":
                record[column] = self._numbers.number(row, column)
            elif column in _JSON_COLUMNS or column.startswith("x-"):
                record[column] = self._json(row, column)
            elif column not in COLUMNS:
                own[column] = free_value(cell)
        if own and isinstance(record.setdefault("properties", {}), dict):
            record["properties"] |= own
        return record

    def _names(self, row: Row, cell: str) -> list[str]:
        if means_nothing(cell):
            self._repaired("read as nothing", row, cell)
            return []
        return cell_to_names(cell)

    def _json(self, row: Row, column: str) -> Any:
        if row.cells[column] in ("TRUE", "FALSE"):  # as a spreadsheet saves JSON's true and false
            return row.cells[column] == "TRUE"
        try:
            return embedded_json(row.cells[column], row.finding, column)
        except DataError as error:
            if column in _JSON_COLUMNS:
                self._findings += error.findings
            return row.cells[column]

    def _stated_orientation(self) -> Orientation | None:
        stated = {row.cells["orientation"].lower(): row for row in self._rows if "orientation" in row.cells}
        if len(stated) > 1 or stated.keys() - {"flat", "pointy"}:
            row = next((row for word, row in stated.items() if word not in ("flat", "pointy")), [*stated.values()][-1])
            raise DataError([row.finding("bad-value", "orientation must be flat on every row, or pointy on every row")])
        return "flat" if "flat" in stated else "pointy" if stated else None

    def _read_map_id(self) -> None:
        stated = {row.cells["map"]: row for row in self._hex_rows.values() if "map" in row.cells}
        if len({name.casefold() for name in stated}) > 1:
            message = f"the column map names {counted(len(stated), 'map')}; the first is taken for the id"
            self._findings.append([*stated.values()][1].finding("assumed", message, "warning"))
        if name := next(iter(stated), None):
            self._assembly.head["id"] = name if re.fullmatch(r"[^\W_][\w.-]{0,99}", name) else slug(name)

    def _layout(self, orientation: Orientation | None, stagger: Stagger | None) -> Layout:
        if given := self._whole_pairs("q", "r"):
            if not orientation:
                message = "took the hexes to have flat tops; if not, give --orientation pointy"
                self._findings.append(self._rows[0].finding("assumed", message, "note"))
            return Layout(orientation or "flat", self._completed(given, orientation or "flat"))
        counts = self._whole_pairs("column", "row")
        raise_on_errors(self._findings)
        if from_ids := len(counts) < len(self._hex_rows):
            counts = counts_in_ids([*self._hex_rows], self._assembly.file)
        ids = {loosely(hex_id): hex_id for hex_id in counts}
        ends = (_JOINT.split(self._typed_hexside(row), maxsplit=1) for row in self._side_rows)
        pairs = [(ids.get(loosely(e[0]), ""), ids.get(loosely(e[1]), e[1].upper())) for e in ends if len(e) == 2]
        layout, note = layout_from_counts(counts, pairs, orientation, stagger, self._assembly.file, from_ids)
        self._findings.append(note)
        return layout

    def _whole_pairs(self, first: str, second: str) -> dict[str, tuple[int, int]]:
        """The numbers in two columns, for each hex that has them."""
        pairs = {hex_id: self._numbers.whole_pair(row, first, second) for hex_id, row in self._hex_rows.items()}
        return {hex_id: pair for hex_id, pair in pairs.items() if pair}

    def _completed(self, given: dict[str, Axial], orientation: Orientation) -> dict[str, Axial]:
        """A row that was added without coordinates goes where the numbering of the others puts it."""
        missing = [hex_id for hex_id in self._hex_rows if hex_id not in given]
        numbering = numbering_of(orientation, given) if missing else None
        for hex_id in missing:
            if axial := numbering.id_to_axial(hex_id) if numbering else None:
                given[hex_id] = axial
                self._repaired("placed by its id", self._hex_rows[hex_id], hex_id)
            else:
                message = f"{shown(hex_id)} has no q and r, and the other ids do not show where it lies; fill them in"
                self._findings.append(self._hex_rows[hex_id].finding("no-coordinates", message))
        raise_on_errors(self._findings)
        return given

    def _typed_hexside(self, row: Row) -> str:
        first = row.cells.get("a") or row.cells.get("id", "")
        return f"{first}/{row.cells['b']}" if "b" in row.cells and not is_hexside(first) else first

    def _read_hexside(self, row: Row, parser: PlaceParser) -> None:
        typed = self._typed_hexside(row)
        try:
            hexside = parser.place("/".join(self._as_on_hex_row(end) for end in typed.split("/")))
        except PlaceError as error:
            self._findings.append(row.finding(error.code, error.message))
            return
        if not is_hexside(hexside):
            self._findings.append(row.finding("bad-row", f"{typed} is a hex; write a hexside as two hexes, 0101/0102"))
            return
        if parser.repairs:
            self._repaired("respelled hexsides", row, f"{typed} as {hexside}")
        self._assembly.sources.setdefault(hexside, row.finding)
        record = self._assembly.hexsides.setdefault(hexside, {})
        for field, value in self._record(row, "hexside").items():  # a hexside may have a row for each class
            if field in SET_FIELDS:
                for name in value:
                    add_name(record, field, name)
            elif record.setdefault(field, value) != value:
                message = f"{hexside} is given twice, and the rows differ in {field}; join the two"
                self._findings.append(row.finding("duplicate-key", message))

    def _as_on_hex_row(self, typed: str) -> str:
        """An id in a column of its own is damaged as it was on the hex's own row."""
        return typed if typed in self._hex_rows else self._recovered.get(typed, typed)
