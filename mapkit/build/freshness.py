"""Whether the maps that an earlier build left can be kept. Hashes decide, never file times."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

from mapkit.build.targets import Target
from mapkit.files.findings import DataError, Finding, MapkitError, data_error, listing
from mapkit.files.images import is_present
from mapkit.files.text import file_sha256
from mapkit.model.effects import effects_between
from mapkit.model.hashes import is_reading_hash
from mapkit.model.image_grid import ImageGrid
from mapkit.model.layout import natural_order
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Recipe
from mapkit.model.source import is_as_built, reading_of
from mapkit.model.vocabulary import known_spelling
from mapkit.patch.annotations import with_classes_renamed
from mapkit.patch.operations import Renames

_MAX_MOVED_SOUGHT = 20
_EDITED = (
    "this file is not as mapkit wrote it, so it is left alone. Put the change in the recipe or the errata, then "
    "restore the file from version control or delete it; build --fresh overwrites it"
)


@dataclass(frozen=True)
class Earlier:
    """What an earlier build left. `reading` is the printed map without its annotations."""

    printed: Map | None = None
    corrected: Map | None = None
    reading: Map | None = None


def load_earlier(printed_path: Path, corrected_path: Path) -> Earlier:
    """Raises when either file has been edited by hand."""
    printed, corrected = _load(printed_path), _load(corrected_path)
    reading = printed and reading_of(printed)
    if printed and not reading:
        raise data_error("hand-edit", _EDITED, printed_path)
    if corrected and corrected != printed and not is_as_built(corrected):
        raise data_error("hand-edit", _EDITED, corrected_path)
    return Earlier(printed, corrected, reading)


def usable_earlier(printed_path: Path, corrected_path: Path) -> Earlier:
    """As `load_earlier`, for those who write nothing. Files that a build would refuse to keep count as absent."""
    try:
        return load_earlier(printed_path, corrected_path)
    except MapkitError:
        return Earlier()


def _load(path: Path) -> Map | None:
    try:
        return load_map(path) if path.exists() else None
    except DataError as error:
        if error.findings[0].code == "newer-version":
            raise
        raise DataError([*error.findings, *data_error("hand-edit", _EDITED, path).findings]) from None


def why_digitize(target: Target, earlier: Earlier, notes: list[Finding]) -> str | None:
    """Why the image must be digitized; None when the printed map's reading of it still holds."""
    recipe = target.recipe
    if earlier.printed is None:
        return "it has not been built"
    hashes = {image.get("sheet"): image.get("sha256") for image in earlier.printed.data.get("images", ())}
    if not is_reading_hash(earlier.printed.data["source"].get("reading"), recipe) or len(hashes) != len(recipe.sheets):
        return "the recipe's examples, anchors or other reading of the image have changed"
    for sheet in recipe.sheets:
        if not is_present(sheet.image):
            state = "is only a Git LFS pointer" if sheet.image.exists() else "is absent"
            message = f"the scan {sheet.image_name} {state}, so {target.printed_path.name} is taken as its reading"
            notes.append(recipe.document.finding((*sheet.path, "image"), "scan-absent", message, "note"))
        elif file_sha256(sheet.image) != hashes.get(sheet.name):
            return f"the image {sheet.image_name} has changed"
    return None


def kept_reading(target: Target, reading: Map) -> Map:
    """The earlier reading, with the image names and the letter case of classes that the recipe has now."""
    names = {sheet.name: sheet.image_name for sheet in target.recipe.sheets}
    images = [image | {"name": names[image.get("sheet")]} for image in reading.data["images"]]
    renames: Renames = {
        layer: {
            old: new
            for old in reading.legend.get(layer, ())
            if (new := known_spelling(old, set(now.values()))) and new != old
        }
        for layer, now in target.recipe.classes.items()
    }
    return with_classes_renamed(Map(reading.data | {"images": images}), renames)


def check_ids_stay(target: Target, old: Map, new: Map, has_moved_along: bool = False) -> None:
    """Errata, saved games and rules name hexes by id, so a rebuild must not put an id on another hex.

    `has_moved_along` says that the ids are known to have moved with the print, on a new scan.
    """
    fix = "If that is meant, build with --fresh and check every id in the recipe and the errata"
    sizes = [{i.get("sheet"): (i["width"], i["height"]) for i in map.data.get("images", ())} for map in (old, new)]
    for sheet in sizes[0].keys() & sizes[1].keys():
        if sizes[0][sheet] != sizes[1][sheet]:
            before, now = ("{} by {}".format(*size[sheet]) for size in sizes)
            message = f"the image is now {now} pixels, and the printed map was read from one of {before}. {fix}"
            raise target.recipe.document.error(("image",), "image-size", message)
    if not has_moved_along and (moved := moved_ids(old, new)):
        message = f"this would put ids on other hexes than in {target.printed_path.name}: {listing(moved, 4)}. {fix}"
        raise target.recipe.document.error(("anchors",), "ids-moved", message)


def has_pixels(recipe: Recipe) -> bool:
    """Whether it names places by pixel, and so depends on where the map lies on its scan."""
    spots = [example.spot for example in recipe.examples]
    spots += [spot for key in ("include", "exclude") for spot, _ in recipe.playable(key)]
    spots += [example.spot for example in recipe.name_examples]
    return not all(isinstance(spot, str) for spot in spots)


def moved_ids(old: Map, new: Map) -> list[str]:
    placed = {name: record for name, record in old.hexes.items() if "center" in record}
    reach = (ImageGrid(old).spacing or math.inf) / 2
    newcomers = [(name, record) for name, record in new.hexes.items() if name not in old.hexes]
    moved = []
    for name, record in placed.items():
        sheet, center = record.get("sheet"), record["center"]
        if now := new.hexes.get(name):
            if now.get("sheet") == sheet and math.dist(now["center"], center) > reach:
                moved.append(name)
        elif len(moved) < _MAX_MOVED_SOUGHT:
            for other, now in newcomers:
                if now.get("sheet") == sheet and math.dist(now["center"], center) < reach:
                    moved.append(f"{name} (now {other})")
    return sorted(moved, key=natural_order)


def staleness(old: Map | None, new: Map) -> str:
    """Why a file differs from what a build would write."""
    if old is None:
        return "it has not been built"
    if old == new:
        return "its layout or a derived field has been changed by hand"
    before, after = ({errata["id"]: errata for errata in map.data.get("errata", ())} for map in (old, new))
    names = [name for name in before | after if before.get(name) != after.get(name)]
    is_errata = names and old.data.get("source") == new.data.get("source")
    cause = f"the errata {listing(names)} have changed" if is_errata else "the recipe or its base has changed"
    changed = dict.fromkeys(effect["at"] or effect["field"] for effect in effects_between(old.data, new.data))
    return cause + (f", which alters {listing(sorted(changed, key=natural_order), 5)}" if changed else "")
