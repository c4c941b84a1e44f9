"""Taking hexes on and off the map. They are written as pixels, as a hex that is off the map has no id to follow."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

from mapkit.editor.edits import examples
from mapkit.editor.edits.changes import current_map, record, written
from mapkit.editor.edits.pruning import without_places
from mapkit.editor.edits.refusals import again, refusal
from mapkit.editor.edits.transaction import Transaction, places_label
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import counted, listing
from mapkit.geometry.hexes import Axial, distance, step
from mapkit.model.image_grid import ImageGrid
from mapkit.model.map import Map
from mapkit.model.recipe import Spot
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS

Pixel = list[Any]  # [x, y] or [x, y, sheet]


def pixel_of(map: Map, hex_id: str) -> Pixel:
    record = map.hexes[hex_id]
    return [*(round(part) for part in record["center"]), *as_list(record.get("sheet"))]


def take_off(edit: Transaction, places: list[str], erratum: Json | None = None, anyway: bool = False) -> Json:
    """What is said of these hexes goes with them. A name is lost only `anyway`."""
    map = current_map(edit, erratum)
    places = [map.place(place) for place in places]
    label = f"take {places_label(places)} off the map"
    if len(set(places)) == len(map.hexes):
        raise refusal("a map needs at least one hex")
    hexsides = [side for place in places for side in map.layout.hexsides_of(place)]
    records = {place: map.stored(place) for place in (*places, *hexsides)}
    if not anyway and (named := [f"{place} is {found['name']}" for place, found in records.items() if "name" in found]):
        raise refusal(f"{listing(named)}; a name goes with its hex", again("Take it off, name and all", anyway=True))
    earlier = written(edit, erratum)
    created = {change["create"]["id"] for change in earlier if change.keys() == {"create"}}.intersection(places)
    earlier[:] = [
        c for c in without_places(earlier, {*places, *hexsides}) if c.get("create", {}).get("id") not in created
    ]
    places = [place for place in places if place not in created]
    if erratum or "base" in edit.recipe or not places:
        return record(edit, [{"at": one_or_list(places), "delete": True}] if places else [], erratum, label)
    for layer in LAYERS:
        examples.restate(edit, layer, dict.fromkeys(places if layer in HEX_LAYERS else hexsides, ()))
    _move_anchors(edit, map, set(places))
    _state(edit, map, [pixel_of(map, place) for place in places], "exclude", "include")
    return {"label": label, "places": places}


def take_on(edit: Transaction, pixels: list[Pixel], beyond: list[str], erratum: Json | None = None) -> Json:
    """Errata name no pixels: each new hex lies `beyond` a rim hexside, and copies the terrain on this side of it."""
    map = current_map(edit, erratum)
    if not erratum and "base" not in edit.recipe:
        _state(edit, map, [[round(x), round(y), *sheet] for x, y, *sheet in pixels], "include", "exclude")
        return {"label": f"take {counted(len(pixels), 'hex', 'hexes')} onto the map", "places": []}
    if map.numbering is None:
        raise refusal("this map has no numbering scheme to give a new hex its id; write the `create` change by hand")
    changes, earlier = [], written(edit, erratum)
    for side in beyond:
        hex_id, direction = map.layout.borders(map.place(side))[0]
        new_id = map.numbering.axial_to_id(step(map.layout.axial[hex_id], direction, map.orientation))
        deletions = [
            change for change in earlier if change.keys() == {"at", "delete"} and new_id in as_list(change["at"])
        ]
        for deletion in deletions:
            index = earlier.index(deletion)
            earlier[index : index + 1] = without_places([deletion], [new_id])
        if not deletions:
            changes.append({"create": {"id": new_id, "terrain": map.hexes[hex_id]["terrain"]}})
    return record(edit, changes, erratum, f"add {counted(len(beyond), 'hex', 'hexes')}")


def keep_off(edit: Transaction, pixels: list[Pixel]) -> Json:
    """Cells that are not on the map, and rightly so."""
    _state(edit, edit.printed, [[round(x), round(y), *sheet] for x, y, *sheet in pixels], "exclude", "include")
    return {"label": f"keep {counted(len(pixels), 'cell')} off the map"}


def forget_cells(edit: Transaction, pixels: list[Pixel]) -> Json:
    """Leave it to the digitizer again whether these cells are on the map."""
    playable, cells = edit.recipe.get("playable", {}), Cells(edit.printed)
    chosen = {cells.at(pixel) for pixel in pixels}
    for key in playable.keys() & {"include", "exclude"}:
        playable[key] = [spot for spot in as_list(playable[key]) if cells.at(spot) not in chosen]
    return {"label": f"forget what you said of {counted(len(pixels), 'cell')}"}


def _state(edit: Transaction, map: Map, pixels: list[Pixel], key: str, opposite: str) -> None:
    playable, cells = edit.recipe.setdefault("playable", {}), Cells(map)
    chosen = {cells.at(pixel) for pixel in pixels}
    others = as_list(playable.get(opposite))
    if (kept := [spot for spot in others if cells.at(spot) not in chosen]) != others:
        playable[opposite] = kept
    listed = as_list(playable.get(key))
    playable[key] = listed + [pixel for pixel in pixels if pixel not in listed]


def _move_anchors(edit: Transaction, map: Map, leaving: set[str]) -> None:
    """An anchor keeps its hex on the map, so it moves to the nearest hex that stays."""
    layout = map.layout
    for sheet in [edit.recipe, *edit.recipe.get("sheets", {}).values()]:
        anchors = sheet.get("anchors", {})
        for hex_id in leaving & anchors.keys():
            own = [other for other, r in map.hexes.items() if r.get("sheet") == map.hexes[hex_id].get("sheet")]
            if free := [other for other in own if other not in leaving and other not in anchors]:
                nearest = min(free, key=lambda other: distance(layout.axial[other], layout.axial[hex_id]))
                anchors[nearest] = pixel_of(map, nearest)[:2]
            del anchors[hex_id]


class Cells:
    """The cells of a map's grid, on the map or off it."""

    def __init__(self, map: Map) -> None:
        self._map, self._grid = map, cache(partial(ImageGrid, map))

    def at(self, spot: Spot) -> Axial | None:
        if isinstance(spot, str):
            return self._map.numbering.id_to_axial(spot) if self._map.numbering else None
        grid = self._grid(*spot[2:])
        return (grid if grid.known else self._grid()).pixel_to_axial((spot[0], spot[1]))

    def as_pixel(self, spot: Spot) -> Spot:
        if not isinstance(spot, str) or (cell := self.at(spot)) is None:
            return spot
        sheet = self._grid().nearest_sheet(cell)
        return [*map(round, self._grid(sheet).axial_to_pixel(cell)), *as_list(sheet)]
