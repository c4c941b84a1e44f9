"""From a Tiled map to a mapkit map, whether mapkit wrote it or not."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from mapkit.files.document import Json
from mapkit.files.findings import Severity, counted, listing, raise_on_errors
from mapkit.formats.assembly import CARRIED, Assembly, add_name, check_hex_count, numbering_of
from mapkit.formats.nodes import TAG, Node, shown
from mapkit.formats.tiled.edits import mend_after_edits
from mapkit.formats.tiled.grid import TiledGrid
from mapkit.formats.tiled.layers import TILE_BITS, Block, blocks_of, layers_of
from mapkit.formats.tiled.objects import Drawn, ObjectReader, drawn_objects
from mapkit.formats.tiled.properties import HEXES, HOLDS, read_marks, read_record
from mapkit.formats.tiled.tilesets import Tile, Tilesets
from mapkit.geometry.hexes import Axial, axial_to_point, point_to_axial
from mapkit.geometry.numbering import Counter as Count
from mapkit.geometry.numbering import Numbering
from mapkit.model.layout import Layout, natural_order
from mapkit.model.vocabulary import known_spelling

_MAX_OFF_CENTRE = 0.4  # in hex units


def read_tiled(root: Node, assembly: Assembly) -> None:
    if root.values.get(TAG) == "tileset" or root.values.get("type") == "tileset":
        raise root.error("unknown-format", "this is a Tiled tileset; import the map that uses it")
    if (shape := root.text("orientation").strip().lower()) != "hexagonal":
        message = f"this Tiled map is {shown(shape)}, and only hexagonal ones have hexes; see Map Properties in Tiled"
        raise root.error("not-hexagonal", message, "orientation")
    _Reader(root, assembly).read()


class _Reader:
    """Until the last step, hexes have the grid's coordinates."""

    def __init__(self, root: Node, assembly: Assembly) -> None:
        self._root, self._assembly = root, assembly
        self._layers = list(layers_of(root))
        self._tilesets = Tilesets(root, assembly.findings)
        self._blocks = blocks_of([layer for layer in self._layers if layer.kind == "tilelayer"], root)
        self._terrain_blocks = [block for block in self._blocks if block.layer.is_named_terrain]
        ground = self._terrain_blocks or self._blocks
        self._grid = replace(TiledGrid.of(root), corner=ground[0].layer.offset if ground else (0, 0))
        self._records: dict[Axial, Json] = {}
        self._is_ours = CARRIED in read_marks(root)

    def read(self) -> None:
        assembly, orientation = self._assembly, self._grid.orientation
        assembly.head |= read_record(self._root, is_hex=False)
        assembly.part("grid")["orientation"] = orientation
        check_hex_count(max((block.tile_count for block in self._blocks), default=0), assembly.file)
        self._read_tiles()
        if not self._records:
            return
        object_layers = [layer for layer in self._layers if layer.kind == "objectgroup"]
        objects = list(drawn_objects(object_layers, self._grid, self._tilesets))
        ids, (dq, dr) = self._read_hex_objects([drawn for drawn in objects if drawn.holds.get(HOLDS) == HEXES])
        raise_on_errors(assembly.findings)
        ids = self._named(ids, (dq, dr)) if ids else self._made_up_ids()
        for hex_id, (q, r) in ids.items():
            assembly.hexes[hex_id] = self._records[q, r] | {"axial": [q + dq, r + dr]}
        layout = Layout(orientation, ids)
        reader = ObjectReader(layout, self._tilesets, assembly)
        for drawn in objects:
            reader.read(drawn)
        mend_after_edits(assembly, layout)

    def _remark(self, code: str, message: str, severity: Severity = "note") -> None:
        self._assembly.findings.append(self._root.finding(code, message, severity))

    def _read_tiles(self) -> None:
        named = (placed for block in self._terrain_blocks for placed in self._tiles(block))
        in_terrain_layer = {axial for axial, tile in named if tile.field in (None, "terrain")}
        for block in self._blocks:
            self._read_block(block, set() if block.layer.is_named_terrain else in_terrain_layer)
            check_hex_count(len(self._records), self._assembly.file)
        self._remark_on_layers()
        turned = sum(gid > TILE_BITS and gid & TILE_BITS > 0 for block in self._blocks for gid in block.gids)
        bare = [axial for axial, record in self._records.items() if "terrain" not in record]
        for axial in bare:
            del self._records[axial]
        if bare:
            self._remark("off-map", f"left out {counted(len(bare), 'cell')} with tiles but no terrain", "warning")
        if turned:
            self._remark("not-carried", f"read {counted(turned, 'flipped or turned tile')} as the plain ones")
        if unnamed := sorted(tile.name for tile in self._tilesets.used.values() if not tile.is_named):
            fix = "to name a tile, give it a class or a terrain property in Tiled"
            self._remark("assumed", f"tiles with no name became {listing(unnamed, most=4)}; {fix}")

    def _tiles(self, block: Block) -> Iterator[tuple[Axial, Tile]]:
        """Each in the hex where Tiled draws it."""
        dq, dr = self._grid.step_to(block.layer.offset)
        for cell, gid in block.tiles():
            if gid & TILE_BITS:
                q, r = self._grid.cell_to_axial(cell)
                yield (q + dq, r + dr), self._tilesets.tile(gid & TILE_BITS)

    def _read_block(self, block: Block, has_terrain_elsewhere: set[Axial]) -> None:
        """A tile that does not say what it is, is terrain if its hex has no other, and else a feature."""
        classes: dict[tuple[int, str], str] = {}
        for axial, tile in self._tiles(block):
            record = self._records.setdefault(axial, {})
            field = tile.field or ("features" if "terrain" in record or axial in has_terrain_elsewhere else "terrain")
            if (id(tile), field) not in classes:
                classes[id(tile), field] = self._class(field, tile.name, tile.properties)
            if field == "terrain":
                record[field] = classes[id(tile), field]
            else:
                add_name(record, field, classes[id(tile), field])

    def _remark_on_layers(self) -> None:
        offsets = {block.layer.name: block.layer.offset for block in self._blocks if block.tile_count}
        if moved := [shown(name) for name, offset in offsets.items() if self._grid.step_to(offset) != (0, 0)]:
            self._remark("assumed", f"tiles of {listing(moved)} are read in the hexes where the offset draws them")
        is_guessed = any(tile.field is None for tile in self._tilesets.used.values())
        if len(offsets) > 1 and is_guessed and not self._terrain_blocks:
            message = f"took the lowest layer, {shown(next(iter(offsets)))}, for the terrain; if not, name one terrain"
            self._remark("assumed", message)

    def _class(self, field: str, typed: str, properties: Json) -> str:
        defined = self._assembly.definitions(field)
        name = known_spelling(typed, defined) or typed
        if name != typed:
            self._remark("repaired", f"read {typed} as {name}")
        entry = defined.setdefault(name, {})
        if properties and isinstance(entry, dict) and isinstance(entry.setdefault("properties", {}), dict):
            entry["properties"] |= properties
        return name

    def _read_hex_objects(self, objects: list[Drawn]) -> tuple[dict[str, Axial], Axial]:
        """The ids of the hexes that have one, and the step from the grid's coordinates to those of the exported map."""
        ids: dict[str, Axial] = {}
        taken: dict[Axial, str] = {}
        shifts: Counter[Axial] = Counter()
        for drawn in objects:
            axial, hex_id = point_to_axial(drawn.middle, self._grid.orientation), drawn.node.text("name", "").strip()
            if axial not in self._records or not hex_id:
                continue  # its terrain was erased, which takes the hex off the map
            if problem := self._clash(drawn, hex_id, axial, ids, taken):
                self._assembly.findings.append(drawn.node.finding(*problem))
                continue
            ids[hex_id], taken[axial] = axial, hex_id
            stated = read_record(drawn.node, is_hex=True)
            match stated.pop("axial", None):
                case [int(q), int(r)]:
                    shifts[q - axial[0], r - axial[1]] += 1
            self._records[axial] = stated | self._records[axial]
            self._assembly.sources[hex_id] = drawn.node.finding
        if erased := len(objects) - len(ids):
            self._remark("off-map", f"left out {counted(erased, 'hex', 'hexes')} with no terrain tile or no id")
        return ids, shifts.most_common(1)[0][0] if shifts else (0, 0)

    def _clash(
        self, drawn: Drawn, hex_id: str, axial: Axial, ids: dict[str, Axial], taken: dict[Axial, str]
    ) -> tuple[str, str] | None:
        if math.dist(drawn.middle, axial_to_point(axial, self._grid.orientation)) > _MAX_OFF_CENTRE:
            fix = "move it back, or undo a change of tile size or stagger, or a shift by an odd number of cells"
            return "ambiguous", f"the id {hex_id} is not near the middle of a hex; {fix}"
        if hex_id in ids:
            return "duplicate-key", f"two hexes have the id {hex_id}; rename one in the layer {HEXES}"
        if axial in taken:
            return "duplicate-axial", f"one hex has the ids {taken[axial]} and {hex_id}; move or delete one"
        return None

    def _named(self, ids: dict[str, Axial], shift: Axial) -> dict[str, Axial]:
        """A hex that was painted in Tiled takes its id from the numbering of the others."""
        new = sorted(self._records.keys() - set(ids.values()))
        scheme = numbering_of(self._grid.orientation, ids) if new else None
        added = []
        for axial in new:
            hex_id = scheme.axial_to_id(axial) if scheme else f"{axial[0] + shift[0]},{axial[1] + shift[1]}"
            while hex_id in ids:
                hex_id += "+"
            ids[hex_id] = axial
            added.append(hex_id)
        if added:
            added.sort(key=natural_order)
            self._remark("assumed", f"hexes that had no id in the layer {HEXES} became {listing(added)}")
        return ids

    def _made_up_ids(self) -> dict[str, Axial]:
        """Column and row from 0101, at Tiled's first cell or at the first tile before it."""
        grid = self._grid
        columns, rows = zip(*map(grid.axial_to_cell, self._records), strict=True)
        first = (min(0, *columns), min(0, *rows))
        digits = Count(digits=min(9, max(2, len(str(max(max(columns) - first[0], max(rows) - first[1]) + 1)))))
        is_odd = (grid.shifted == "odd") == bool(first[grid.orientation != "flat"] % 2)
        scheme = Numbering(grid.orientation, column=digits, row=digits, stagger="odd" if is_odd else "even")
        scheme = scheme.moved((1, 1), grid.cell_to_axial(first))
        self._assembly.part("grid")["numbering"] = scheme.to_json()
        for axial, record in self._records.items():
            record["center"] = [float(value) for value in grid.pixel_in(axial)]
        start = scheme.axial_to_id(grid.cell_to_axial(first))
        message = f"the file has no hex ids, so they are column and row from {start} at the top left"
        self._remark("assumed", message, "warning" if self._is_ours else "note")
        return {scheme.axial_to_id(axial): axial for axial in self._records}
