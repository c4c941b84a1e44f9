"""An outcome as the JSON that the page draws."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mapkit.editor.edits.errata import default_file, writable_files
from mapkit.editor.edits.numbering import MADE_UP_NOTE
from mapkit.editor.edits.proposals import cards
from mapkit.editor.edits.regions import flood_stops
from mapkit.editor.edits.repairs import clashing_errata
from mapkit.editor.looks import Looks, lasting_looks
from mapkit.editor.names_data import names_data
from mapkit.editor.outcome import Outcome, Shown
from mapkit.editor.snapshot import Snapshot, fingerprint
from mapkit.editor.tiles import TILE_SIZE
from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding, MapkitError
from mapkit.geometry.hexes import axial_to_point
from mapkit.model.effects import Effect, applied_items
from mapkit.model.image_grid import ImageGrid
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS, NONE, Layer, definitions
from mapkit.patch.checklist import Checklist
from mapkit.render.web_data import grid_shape

_SURE = 0.995  # a place this sure to be empty is not sent, which on a large map is most of them
_DRAWN_SPACING = 80  # pixels between the centres of a map that has no scan


def page_data(outcome: Outcome, looks: Looks) -> Json:
    map = outcome.shown and _map_data(outcome, outcome.shown, looks)
    files = {str(path) for path, content in outcome.snapshot.contents.items() if content is not None}
    findings = [found | {"editable": found["file"] in files} for found in findings_data(outcome.findings)]
    return {"findings": findings, "errata": list(_errata(outcome)), "map": map}


def findings_data(findings: Iterable[Finding]) -> list[Json]:
    return [
        asdict(finding) | {"name": finding.file and Path(finding.file).name, "clashesWith": clashing_errata(finding)}
        for finding in dict.fromkeys(findings)
    ]


def _map_data(outcome: Outcome, shown: Shown, looks: Looks) -> Json:
    printed, corrected = shown.printed, outcome.corrected or shown.printed
    data: Json = {
        "id": printed.id,
        "shape": grid_shape(printed.orientation),
        "spacing": (shown.digitized and ImageGrid(printed).spacing) or _DRAWN_SPACING,
        "sheets": _sheets(shown, outcome.snapshot),
        "printed": _records(printed, shown),
        "corrected": None if corrected is printed else _records(corrected, shown),
        "classes": {layer: _classes(layer, shown, corrected, outcome.snapshot, looks) for layer in LAYERS},
        "examples": {layer: {} for layer in LAYERS},
        "proposals": cards(shown),
        "stops": flood_stops(shown.recipe.data.get("annotations", [])),
        "madeUpIds": _has_made_up_ids(outcome),
        "doubts": [],
        "confidence": {},
        "expectedErrors": {},
        "offMap": [],
    }
    data |= _progress(outcome, shown.checklist)
    if digitized := shown.digitized:
        for place, example in digitized.examples:
            names = data["examples"][example.layer].setdefault(place, [])
            if example.name not in (NONE, *names):
                names.append(example.name)
        data["names"] = names_data(digitized.names)
        data["doubts"] = [{"layer": doubt.layer, "at": doubt.at} for doubt in digitized.doubts]
        data["confidence"] = {
            layer: {
                place: round(chance, 5)
                for place, chance in chances.items()
                if chance < _SURE or layer in printed.hexes.get(place, printed.hexsides.get(place, ()))
            }
            for layer, chances in digitized.confidence.items()
        }
        data |= {"expectedErrors": digitized.expected_errors, "offMap": _on_scan(digitized.off_map, data["sheets"])}
    return data


def _progress(outcome: Outcome, checklist: Checklist) -> Json:
    layers = checklist.layers
    is_clean = all(finding.severity == "note" for finding in outcome.findings)
    return {
        "checked": {layer: list(checklist.confirmed[layer]) for layer in layers},
        "progress": {
            layer: {"places": len(checklist.places(layer)), "confirmed": len(checklist.confirmed[layer])}
            for layer in layers
        },
        "finished": checklist.is_complete and is_clean,
    }


def _has_made_up_ids(outcome: Outcome) -> bool:
    """Anchors that pin made-up ids look like any others, but for the comment that is written above them."""
    return MADE_UP_NOTE.encode() in (outcome.snapshot.contents[outcome.snapshot.recipe_path] or b"")


def _on_scan(pixels: list[list[Any]], sheets: list[Json]) -> list[list[Any]]:
    """A recipe cannot name a pixel beyond its image."""
    sizes = {tuple(as_list(sheet["name"])): (sheet["width"], sheet["height"]) for sheet in sheets}
    return [pixel for pixel in pixels if all(0 <= pixel[axis] < sizes[tuple(pixel[2:])][axis] for axis in (0, 1))]


def _sheets(shown: Shown, snapshot: Snapshot) -> list[Json]:
    images = shown.printed.data.get("images", []) if shown.digitized else []
    return [
        {"name": image.get("sheet"), "width": image["width"], "height": image["height"], "tileSize": TILE_SIZE}
        | {"stamp": fingerprint(repr([image, snapshot.stamps]).encode())}
        for image in images
    ]


def _records(map: Map, shown: Shown) -> Json:
    hexes = dict(map.hexes)
    if not shown.digitized:
        for hex_id, record in hexes.items():
            center = [_DRAWN_SPACING * part for part in axial_to_point(map.layout.axial[hex_id], map.orientation)]
            hexes[hex_id] = {**record, "center": center, "sheet": None}
    return {"hexes": hexes, "hexsides": dict(map.hexsides), "regions": dict(map.regions)}


def _classes(layer: Layer, shown: Shown, corrected: Map, snapshot: Snapshot, looks: Looks) -> list[Json]:
    """In the recipe's order, so that a class keeps its key. `origin` is recipe, errata or groups."""
    recipe = shown.recipe
    with suppress(MapkitError):
        recipe = snapshot.recipe()
    taught = recipe.taught_classes(layer)
    origins = dict.fromkeys([*taught, *definitions(recipe.data, layer)], "recipe")
    grouped = (
        layer == "terrain"
        and shown.digitized
        and all(e.layer != layer for e in (*shown.recipe.examples, *shown.recipe.proposals))
    )
    for name in shown.printed.legend.get(layer, {}):
        origins.setdefault(name, "groups" if grouped else "recipe")
    for name in corrected.legend.get(layer, {}):
        origins.setdefault(name, "errata")
    origins.pop(NONE, None)
    # Colours learnt from the scan would not show against it, so only the author's own are used.
    stated = definitions(recipe.data, layer) if shown.digitized else corrected.legend.get(layer, {})
    colors = {name: stated.get(name, {}).get("color") for name in origins}
    styles = lasting_looks(layer, colors, {} if grouped and set(origins.values()) == {"groups"} else looks)
    kept = corrected.legend.get(layer, {})
    return [
        {"name": name, "origin": origin, "dropped": name in shown.printed.legend.get(layer, {}) and name not in kept}
        | styles[name]
        for name, origin in origins.items()
    ]


def _errata(outcome: Outcome) -> Iterator[Json]:
    snapshot = outcome.snapshot
    applied = applied_items(outcome.corrected.data) if outcome.corrected else ()
    effects = {(errata["id"], item["id"]): changes for errata, item, changes in applied if item}
    for path in snapshot.errata_paths:
        with suppress(MapkitError):
            document = snapshot.checked(path)
            items = [
                {key: item.get(key) for key in ("id", "why", "cite")}
                | {"line": document.position(("items", index))[0]}
                | {"places": _places(effects.get((document.data["id"], item["id"]), []))}
                for index, item in enumerate(document.data["items"])
            ]
            uses = {"writable": path in writable_files(snapshot), "isDefault": path == default_file(snapshot)}
            yield {"file": str(path), "name": path.name, "items": items} | uses


def _places(effects: list[Effect]) -> list[str]:
    return list(dict.fromkeys(effect["at"] for effect in effects if effect["at"] and not effect.get("implied")))
