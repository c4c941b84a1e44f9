"""Whether a new scan has each id on the same printed hex as the scan before it.

The old image is gone, but its map says what each hex held. If the ids stay, those classes explain how the hexes of
the new image look (by linear regression) better than they do with the map shifted, turned or mirrored.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from mapkit.digitize.lattice import Floats, Indices
from mapkit.digitize.mosaic import Mosaic
from mapkit.digitize.patches import batches
from mapkit.digitize.sheet_layout import SheetLayout
from mapkit.files.findings import MapkitError, listing
from mapkit.geometry.hexes import Axial, distance
from mapkit.geometry.inference import spread
from mapkit.model.confirmations import Confirmations, Position
from mapkit.model.image_grid import ImageGrid
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Recipe, Sheet
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS
from mapkit.patch.relocation import classes_at, positions_on, scan_name, scans_of

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized

_SAMPLE_POINTS = 150
_MAX_SHIFT = 3  # hexes; a map that has moved further fits nowhere, and is refused for that
_MAX_HEXES = 1500
_MIN_HEXES = 25
_MIN_OVERLAP = 0.6
_MIN_FIT = 0.9  # as a share of the best, since a symmetrical map fits as well in a mirror
_MIN_TELLING_FIT = 0.15
_TURN, _MIRROR = np.array([[0, 1], [-1, 1]]), np.array([[0, 1], [1, 0]])  # of axial coordinates as rows

Held = Mapping[str, Counter[tuple[str, str]]]  # for each hex, how often each layer's class is in it or on its sides


def appearance(mosaic: Mosaic) -> Floats:
    """Hexes x 6: the mean of each colour channel, and its spread."""
    index = np.arange(_SAMPLE_POINTS)
    spiral = 0.5 * np.sqrt((index + 0.5) / _SAMPLE_POINTS) * np.exp(1j * index * math.pi * (3 - math.sqrt(5)))
    offsets, lattice = np.stack([spiral.real, spiral.imag], axis=1), mosaic.lattice
    last, found = np.array(mosaic.pixels.shape[1::-1]) - 1, np.empty((len(lattice), 6))
    for some in batches(len(lattice)):
        points = lattice.centers[some, None] + offsets @ lattice.frames[some]
        x, y = np.clip(points.round().astype(int), 0, last).transpose(2, 0, 1)
        colors = np.ascontiguousarray(mosaic.pixels[y, x].swapaxes(1, 2), dtype=np.float64)
        found[some] = np.hstack([colors.mean(axis=2), colors.std(axis=2)])
    return found


def confirmed_cells(sheet_layout: SheetLayout, confirmations: Confirmations) -> frozenset[Axial]:
    """The cells whose terrain is confirmed, which stay on the map whatever outline is found."""
    wanted = {hex_id for hex_id, entry in confirmations.entries["terrain"].items() if entry.unannotated}
    cells = set()
    for sheet, scan, placed in zip(sheet_layout.recipe.sheets, sheet_layout.scans, sheet_layout.cells, strict=True):
        name = scan_name(scan.describe(sheet))
        indices = {(round(x), round(y)): index for index, (x, y) in enumerate(scan.centers.round(1).tolist())}
        for hex_id in wanted & confirmations.positions.keys():
            x, y, its_scan = confirmations.positions[hex_id]
            if its_scan == name:
                cells.add(placed[indices[x, y] if (x, y) in indices else scan.cell_at((x, y))])
                wanted.remove(hex_id)
    if wanted:  # they were confirmed on another scan
        found = {sheet_layout.ids[cell] for cell in sheet_layout.found}
        cells |= {cell for cell, hex_id in sheet_layout.ids.items() if hex_id in wanted and hex_id not in found}
    return frozenset(cells)


def check_new_scans(recipe: Recipe, digitized: Digitized, confirmations: Confirmations, built: Map | None) -> bool:
    """Raises if a new scan moves the ids. Returns whether there are new scans, and each plainly keeps them."""
    scans, verdicts = scans_of(digitized.map), []
    confirmed_on = {position.scan for position in confirmations.positions.values()} if confirmations else set()
    if built is None and confirmed_on - set(scans.values()):
        with suppress(MapkitError):
            built = load_map(recipe.folder / f"{recipe.id}.printed.map.json")
    for sheet in recipe.sheets:
        if built is not None and scans_of(built) and scans[sheet.name] not in scans_of(built).values():
            held, positions = _held_on(built, sheet.name), positions_on(built)
        elif confirmed_on - set(scans.values()) and scans[sheet.name] not in confirmed_on:
            held, positions = _held_as_confirmed(confirmations, set(scans.values())), dict(confirmations.positions)
        else:
            continue
        verdicts.append(_check_sheet(recipe, sheet, digitized, held, positions, bool(confirmations)))
        _check_pixels(recipe, sheet, digitized, confirmations)
    return bool(verdicts) and all(verdicts)


def _held_on(map: Map, sheet: str | None) -> Held:
    return {
        hex_id: Counter(
            (str(layer), name)
            for layer in LAYERS
            for place in ([hex_id] if layer in HEX_LAYERS else map.layout.hexsides_of(hex_id))
            for name in classes_at(map, layer, place)
        )
        for hex_id, record in map.hexes.items()
        if record.get("sheet") == sheet
    }


def _held_as_confirmed(confirmations: Confirmations, scans_now: set[str]) -> Held:
    old = {hex_id for hex_id, position in confirmations.positions.items() if position.scan not in scans_now}
    held: dict[str, Counter[tuple[str, str]]] = {}
    for layer in LAYERS:
        for place, entry in confirmations.entries[layer].items():
            for hex_id in old.intersection(place.split("/")):
                held.setdefault(hex_id, Counter()).update((layer, name) for name in entry.classes)
    return held


def _check_sheet(
    recipe: Recipe,
    sheet: Sheet,
    digitized: Digitized,
    held: Held,
    positions: Mapping[str, Position],
    is_confirmed: bool,
) -> bool:
    axial = digitized.map.layout.axial
    shared = sorted(held.keys() & axial.keys())
    if len(shared) < _MIN_OVERLAP * len(held):
        how = "gives its hexes other ids"
    elif _is_turned(digitized.map, {hex_id: positions[hex_id] for hex_id in shared if hex_id in positions}, sheet.name):
        how = "has its ids the other way round"  # even if they are right, N and S would name other hexsides
    else:
        fits = sorted(_fits(digitized, held, spread(shared, _MAX_HEXES)), reverse=True)
        unmoved = next((fit for fit, how in fits if not how), None)
        if unmoved is None:
            return False
        best, how = fits[0]
        if unmoved >= _MIN_FIT * best or best <= 0:
            return unmoved >= _MIN_TELLING_FIT
        how = f"seems to be {how}" if best >= _MIN_TELLING_FIT else "does not look like the same map"
    fix = (
        "To start the checking over, delete the file of confirmations and build with --fresh"
        if is_confirmed
        else "If that is meant, build with --fresh and check every id in the recipe and the errata"
    )
    message = (
        f"{sheet.image_name} is a new scan that {how}, so the ids would not stay on their printed hexes. "
        f"Turn and crop it like the old one, or put anchors on the hexes that had those ids. {fix}"
    )
    raise recipe.document.error((*sheet.path, "image"), "ids-moved", message)


def _is_turned(map: Map, positions: Mapping[str, Position], sheet: str | None) -> bool:
    records = ((was, map.hexes[hex_id]) for hex_id, was in positions.items())
    pairs = [(complex(*was[:2]), complex(*now["center"])) for was, now in records if now.get("sheet") == sheet]
    if len(pairs) < _MIN_HEXES:
        return False
    old, new = (np.array(pairs) - np.mean(pairs, axis=0)).T
    return bool(np.vdot(old, new).real < _MIN_FIT * np.linalg.norm(old) * np.linalg.norm(new))


def _fits(digitized: Digitized, held: Held, hexes: list[str]) -> Iterator[tuple[float, str]]:
    """The adjusted R-squared of each way to lay the old hexes on the new, with its name; none if too few differ."""
    classes = sorted({name for hex_id in hexes for name in held[hex_id]})
    design = np.array([[1, *(held[hex_id][name] for name in classes)] for hex_id in hexes], dtype=float)
    if len(hexes) < _MIN_HEXES or (rank := np.linalg.matrix_rank(design)) < 2 or rank > len(hexes) / 3:
        return
    axial = digitized.map.layout.axial
    looks = np.array([digitized.appearance[hex_id] for hex_id in axial])
    cells, old = np.array(list(axial.values())), np.array([axial[hex_id] for hex_id in hexes])
    corner = cells.min(axis=0) - 1
    table = np.full(cells.max(axis=0) - corner + 2, -1)
    table[*(cells - corner).T] = np.arange(len(cells))
    for how, moved in _placements(old):
        found = table[*np.clip(moved - corner, 0, np.array(table.shape) - 1).T]
        x, y = design[found >= 0], looks[found[found >= 0]]
        if len(x) >= _MIN_OVERLAP * len(hexes):
            residual = y - x @ np.linalg.solve(x.T @ x + 1e-6 * np.eye(x.shape[1]), x.T @ y)
            unexplained = np.mean((residual.var(axis=0) + 1) / (y.var(axis=0) + 1))
            yield float(1 - unexplained * (len(x) - 1) / (len(x) - rank)), how


def _placements(cells: Indices) -> Iterator[tuple[str, Indices]]:
    span = range(-_MAX_SHIFT, _MAX_SHIFT + 1)
    shifts = [(q, r) for q in span for r in span if distance((0, 0), (q, r)) <= _MAX_SHIFT]
    for is_mirrored in (False, True):
        for turns in range(6):
            moved = (cells @ _MIRROR if is_mirrored else cells) @ np.linalg.matrix_power(_TURN, turns)
            moved = moved + (cells - moved).mean(axis=0).round().astype(int)
            how = "mirrored" if is_mirrored else "upside down" if turns == 3 else "turned" if turns else ""
            for shift in shifts:
                yield how or ("shifted" if any(shift) else ""), moved + shift


def _check_pixels(recipe: Recipe, sheet: Sheet, digitized: Digitized, confirmations: Confirmations) -> None:
    """An example outranks a confirmation, so one whose pixel has slid to another place would undo it."""
    map, grid = digitized.map, ImageGrid(digitized.map)

    def has_slid(place: str) -> bool:
        hex_id = map.layout.hexes_of(place)[0] if is_hexside(place) else place
        was = confirmations.positions.get(hex_id)
        return was is not None and math.dist(was[:2], map.hexes[hex_id]["center"]) > (grid.spacing or math.inf) / 5

    slid = [
        (place, example)
        for place, example in digitized.examples
        if not isinstance(example.spot, str) and (entry := confirmations.entries[example.layer].get(place))
        if entry.unannotated != classes_at(map, example.layer, place) and has_slid(place)
    ]
    if slid:
        message = (
            f"the map lies elsewhere on the new scan {sheet.image_name}, so pixels of examples now fall on other "
            f"places and would change what is confirmed at {listing((place for place, _ in slid), 4)}; "
            "correct the pixels, or crop the scan like the old one"
        )
        raise recipe.document.error(slid[0][1].path, "ids-moved", message)
