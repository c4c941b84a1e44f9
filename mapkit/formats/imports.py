"""A map or a recipe from another program's file. The content tells the format; the suffix is only a hint."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from mapkit.files.findings import DataError, Finding, InputError, input_error, listing
from mapkit.files.json_reader import collector_paused
from mapkit.files.schema import matches_schema
from mapkit.files.text import PathLike, read_bytes, read_text
from mapkit.formats.assembly import Assembly, shortened
from mapkit.formats.exports import names_a_folder, write_sparing
from mapkit.formats.hexwright import HexwrightReader
from mapkit.formats.nodes import TAG, Node
from mapkit.formats.spreadsheet.reader import TableReader
from mapkit.formats.spreadsheet.table import has_header, read_rows
from mapkit.formats.tiled.reader import read_tiled
from mapkit.formats.tiled.tmx import from_tmx
from mapkit.formats.vassal.module import BUILD_FILES, Archive, Folder
from mapkit.formats.xml_reader import decode_markup, is_xml, parse_xml, parse_xml_or_json
from mapkit.geometry.hexes import DIRECTIONS, Orientation
from mapkit.geometry.numbering import STAGGERS, Stagger
from mapkit.model.map import Map

_TABLE_SUFFIXES = (".csv", ".tsv")
_ZIP_STARTS = (b"PK\3\4", b"PK\5\6")
# What a folder is searched for, in this order.
_IN_A_FOLDER = (
    "project.json",
    *BUILD_FILES,
    "*.tmx",
    "*.tmj",
    "*.vmod",
    "hexes.csv",
    "*.csv",
    "*.tsv",
    "*.geojson",
    "*.json",
)
_PASSED_OVER = re.compile(r"^[.~]|\.map\.json$")
_TABLE_NAME = re.compile(r"hex(?:es|sides)(?=\.[ct]sv$)")
_KNOWN = "mapkit imports Tiled maps, VASSAL modules, hexwright projects and CSV"


@dataclass(frozen=True)
class Imported:
    """The files that were written, the main one first. `map` is None for a VASSAL module, which becomes a recipe."""

    files: tuple[Path, ...]
    map: Map | None
    findings: tuple[Finding, ...]


def import_file(
    path: PathLike,
    output: PathLike,
    *,
    id: str | None = None,
    orientation: Orientation | None = None,
    stagger: Stagger | None = None,
    board: str | None = None,
    image: PathLike | None = None,
) -> Imported:
    """Turn a Tiled map, a hexwright project or CSV into a map file, or a VASSAL module into a recipe.

    `path` and `output` are each a file or a folder. `orientation` and `stagger` are for CSV that does not show
    them; `board` and `image` choose a module's board and give its image.
    """
    if id is not None and not matches_schema(id, "map", "id"):
        raise input_error("bad-option", f"{id} cannot be an id; use letters, digits, dots, hyphens and underscores")
    if orientation not in (None, *DIRECTIONS) or stagger not in (None, *STAGGERS):
        raise input_error("bad-option", f"orientation is {listing(DIRECTIONS)}, and stagger is {listing(STAGGERS)}")
    job = _Import(Path(output), names_a_folder(output), id, orientation, stagger, board, Path(image) if image else None)
    try:
        with collector_paused():
            inputs = _inputs(Path(path))
            if inputs != [Path(path)]:
                message = f"read {listing(file.name for file in inputs)}"
                job.findings.append(Finding(file=str(path), severity="note", code="assumed", message=message))
            return job.run(inputs)
    except (DataError, InputError) as error:
        raise type(error)(shortened([*job.findings, *error.findings])) from None


def _inputs(path: Path) -> list[Path]:
    """One file, or all the tables of one map."""
    if not os.path.isdir(path):  # noqa: PTH112 (a long name must not raise)
        pair = [path.parent / _TABLE_NAME.sub(word, path.name) for word in ("hexes", "hexsides")]
        return pair if len(set(pair)) == 2 and path in pair and all(map(os.path.isfile, pair)) else [path]
    files = [file for file in sorted(path.glob("*")) if file.is_file() and not _PASSED_OVER.search(file.name)]
    for pattern in _IN_A_FOLDER:
        found = [file for file in files if fnmatchcase(file.name.lower(), pattern.lower())]
        if len(found) > 1 and found[0].suffix.lower() not in _TABLE_SUFFIXES:
            message = f"the folder holds {listing(file.name for file in found)}; name the one to import"
            raise input_error("ambiguous", message, path)
        if found:
            return _inputs(found[0]) if len(found) == 1 else found
    raise input_error("unknown-format", f"nothing in the folder can be imported; {_KNOWN}", path)


@dataclass
class _Import:
    output: Path
    is_folder: bool
    id: str | None
    orientation: Orientation | None
    stagger: Stagger | None
    board: str | None
    image: Path | None
    findings: list[Finding] = field(default_factory=list)

    def run(self, inputs: list[Path]) -> Imported:
        path, file = inputs[0], str(inputs[0])
        content = read_bytes(path)
        if content.startswith(_ZIP_STARTS) or path.suffix.lower() == ".vmod":
            archive = Archive(content, file)
            inner = f"{file}/{archive.build_name}"
            root = Node.root(parse_xml(decode_markup(archive.build_file(), inner)[0], inner), self.findings)
            return self._recipes(root, archive, path)
        text, notes = decode_markup(content, file)
        self.findings += notes
        assembly = Assembly(file, self.findings)
        is_structured = text.lstrip().startswith(("<", "{", "["))
        if path.suffix.lower() in _TABLE_SUFFIXES or (not is_structured and has_header(text)):
            self._read_tables(text, inputs, assembly)
            return self._map(assembly, inputs)
        if not is_structured and path.suffix.lower() not in (".tmx", ".tmj", ".json", ".xml"):
            raise input_error("unknown-format", f"cannot tell what this file is; {_KNOWN}", file)
        root = Node.root(parse_xml_or_json(text, file), self.findings)
        if is_xml(text) and root.text(TAG) not in ("map", "tileset"):
            return self._recipes(root, Folder(path.parent), path)
        self._ignore("orientation", "stagger", "board", "image")
        self._read_structured(Node(root.document, from_tmx(root.values)) if is_xml(text) else root, assembly)
        return self._map(assembly, inputs)

    def _ignore(self, *options: str) -> None:
        for option in options:
            if getattr(self, option) is not None:
                message = f"--{option} does not apply to this kind of file, and is ignored"
                self.findings.append(Finding(severity="warning", code="bad-option", message=message))

    def _read_tables(self, text: str, inputs: list[Path], assembly: Assembly) -> None:
        self._ignore("board", "image")
        rows = read_rows(text, assembly.file, self.findings)
        for other in inputs[1:]:
            text, notes = read_text(other)
            self.findings += notes
            rows += read_rows(text, str(other), self.findings)
        TableReader(rows, assembly).read(self.orientation, self.stagger)

    def _read_structured(self, root: Node, assembly: Assembly) -> None:
        if "hexgrid" in root:
            HexwrightReader(root, assembly).read()
        elif root.values.get("type") == "FeatureCollection":
            from mapkit.formats.geojson import read_geojson

            read_geojson(root, assembly)
        elif TAG in root or "layers" in root or "tilewidth" in root:
            read_tiled(root, assembly)
        elif str(root.values.get("format")).startswith("mapkit-"):
            raise input_error("unknown-format", "this is one of mapkit's own files, and needs no import", assembly.file)
        else:
            hint = "of a hexwright project, give its project.json"
            raise input_error("unknown-format", f"cannot tell what this file is; {_KNOWN}; {hint}", assembly.file)

    def _map(self, assembly: Assembly, inputs: list[Path]) -> Imported:
        assembly.head |= {"id": self.id} if self.id else {}
        map = assembly.finish()
        target = self.output / f"{map.id}.map.json" if self.is_folder else self.output
        write_sparing({target: map.to_text()}, inputs)
        return Imported((target,), map, tuple(shortened(self.findings)))

    def _recipes(self, root: Node, module: Archive | Folder, path: Path) -> Imported:
        from mapkit.formats.vassal.reader import Request, recipe_files

        if not root.text(TAG).startswith("VASSAL") and not root.text(TAG).endswith(("Module", "Extension")):
            message = f"this XML is neither a Tiled map nor a VASSAL build file; {_KNOWN}"
            raise input_error("unknown-format", message, path)
        self._ignore("orientation", "stagger")
        request = Request(self.output, self.is_folder, self.id, self.board, self.image)
        contents = recipe_files(root, module, request, self.findings)
        write_sparing(contents, [path, *([self.image] if self.image else [])])
        return Imported(tuple(contents), None, tuple(shortened(self.findings)))
