"""A first recipe for an image, and a picture of its look-alike hexes to name."""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.digitizer import Digitized, Digitizer
from mapkit.files.atomic import write_files
from mapkit.files.findings import Finding, input_error
from mapkit.files.images import load_image
from mapkit.files.paths import path_from, real_path
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike
from mapkit.files.yaml_writer import to_flow
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import infer_numbering, spread, telling_hexes
from mapkit.geometry.sheet_numbering import by_prefix
from mapkit.model.image_grid import DEFAULT_SPACING, ImageGrid
from mapkit.model.map import Map
from mapkit.model.recipe import DEFAULT_DPI, bare_recipe

_EXAMPLES_PER_GROUP = 3
_CROPS_PER_GROUP = 9
_CROP = 120  # pixels in the picture
_LABEL_WIDTH, _CAPTION, _GAP = 150, 22, 8
_ANCHOR_NOTES = {
    "made-up": "These ids are made up. If the map has its own, replace them all with three or four real ones.",
    "print": "These ids were read from the map. Check one or two.",
}
_REST = """\
  # features:
  #   city: [{hex}]
  #   none: [[{x}, {y}]]
  # barriers:                  # along a hexside
  #   river: [{hexside}]
  # routes:                    # across a hexside
  #   road: [{hexside}]

# What is printed but not recognised, such as names and regions.
# annotations:
#   - at: {hex}
#     set: {{name: Example Town}}

# errata:
#   - errata.yaml
"""


@dataclass(frozen=True)
class Starter:
    text: str
    digitized: Digitized


def init_recipe(
    image: PathLike,
    output: PathLike | None = None,
    *,
    page: int = 1,
    dpi: int = DEFAULT_DPI,
    progress: Progress = no_progress,
    findings: list[Finding] | None = None,
) -> tuple[Path, Path]:
    """Write a starter recipe and a picture of its look-alike groups, by default beside the image. Returns both."""
    image = Path(image)
    recipe = Path(output or image.parent / f"{image.stem}.yaml")
    picture = recipe.parent / f"{recipe.stem}.groups.png"
    if recipe.exists() or real_path(picture) == real_path(image):
        raise input_error("would-overwrite", "this would overwrite a file; delete it, or choose a name with -o", recipe)
    starter = starter_recipe(image, recipe, Digitizer(), progress, page=page, dpi=dpi, with_groups=True)
    if findings is not None:
        findings += [finding for finding in starter.digitized.findings if finding.severity == "warning"]
    write_files({recipe: starter.text, picture: groups_picture(starter.digitized.map, image, page, dpi)})
    return recipe, picture


def starter_recipe(
    image: Path,
    recipe_path: Path,
    digitizer: Digitizer,
    progress: Progress = no_progress,
    *,
    page: int = 1,
    dpi: int = DEFAULT_DPI,
    with_groups: bool = False,
) -> Starter:
    """A commented recipe that pins the ids and the image's size. `with_groups` lists look-alikes as examples."""
    digitized = digitizer.read(bare_recipe(image, page, dpi), progress)
    map, record = digitized.map, digitized.map.data["images"][0]
    relative = path_from(recipe_path.parent, image)
    lines = ["format: mapkit-recipe", "version: 1", f"id: {to_flow(map.id)}", f"image: {to_flow(relative)}"]
    lines += [f"{key}: {record[key]}" for key in ("page", "dpi") if key in record]
    lines += [f"size: [{record['width']}, {record['height']}]", ""]
    lines += ["# Hex ids, each with a pixel near its centre. " + _ANCHOR_NOTES[digitized.numbering_source], "anchors:"]
    lines += [f"  {to_flow(hex_id)}: {to_flow(pixel)}" for hex_id, pixel in pinning_anchors(map).items()]
    lines += ["", "# About five examples of each class. A place is an id, or a pixel as [x, y].", "examples:"]
    if with_groups:
        lines.append("  terrain:                     # rename each group; join the lists of two that are one terrain")
        lines += [f"    {name}: {to_flow(spread(ids, _EXAMPLES_PER_GROUP))}" for name, ids in groups(map).items()]
    middle = sorted(map.hexes)[len(map.hexes) // 2]
    x, y = _pixel(map, min(map.hexes))
    rest = _REST.format(hex=middle, hexside=map.layout.hexside(middle, 3), x=x, y=y)
    return Starter("\n".join(lines) + "\n" + rest, digitized)


def pinning_anchors(map: Map) -> dict[str, list[int]]:
    """Anchors that give this map's ids and no others."""
    sheets = [map.layout.axial] if map.numbering else by_prefix(map.layout.axial)
    return {hex_id: pixel for hexes in sheets for hex_id, pixel in _sheet_anchors(map, hexes).items()}


def _sheet_anchors(map: Map, hexes: Mapping[str, Axial]) -> dict[str, list[int]]:
    ids, cells = map.layout.ids, sorted(hexes.values())
    corners = [
        max(hexes, key=lambda h: float(np.dot(way, _pixel(map, h)))) for way in ((-1, -1), (1, -1), (-1, 1), (1, 1))
    ]
    chosen = {hex_id: map.layout.axial[hex_id] for hex_id in corners}
    while True:
        found = infer_numbering(map.orientation, chosen, cells)
        schemes = [scheme for scheme in (map.numbering, found.best, *found.rivals, *found.spellings) if scheme]
        further = [cell for cell in telling_hexes(list(dict.fromkeys(schemes)), cells) if ids[cell] not in chosen]
        if not further or not (found.rivals or found.spellings):
            return {hex_id: _pixel(map, hex_id) for hex_id in sorted(chosen)}
        chosen[ids[further[0]]] = further[0]


def _pixel(map: Map, hex_id: str) -> list[int]:
    return [round(value) for value in map.hexes[hex_id]["center"]]


def groups(map: Map) -> dict[str, list[str]]:
    """For each terrain, the largest first, some typical hexes: those with the most neighbours like themselves."""
    members: dict[str, list[tuple[int, str]]] = {}
    for hex_id, record in map.hexes.items():
        around = map.layout.neighbours(hex_id).values()
        alike = sum(map.hexes[other]["terrain"] == record["terrain"] for other in around)
        members.setdefault(record["terrain"], []).append((alike + len(around), hex_id))
    typical = {}
    for name, scored in sorted(members.items(), key=lambda entry: -len(entry[1])):
        best = sorted(scored, reverse=True)[: max(_CROPS_PER_GROUP, len(scored) // 2)]
        typical[name] = spread(sorted(hex_id for _, hex_id in best), _CROPS_PER_GROUP)
    return typical


def groups_picture(map: Map, image: Path, page: int, dpi: int) -> bytes:
    """A PNG with a row of crops for each group."""
    scan, rows = load_image(image, page=page, dpi=dpi), groups(map)
    pitch, font = _CROP + _GAP, ImageFont.load_default(15)
    picture = Image.new(
        "RGB", (_LABEL_WIDTH + _CROPS_PER_GROUP * pitch, _GAP + len(rows) * (pitch + _CAPTION)), "white"
    )
    pen = ImageDraw.Draw(picture)
    reach = 0.62 * (ImageGrid(map).spacing or DEFAULT_SPACING)
    for row, (name, ids) in enumerate(rows.items()):
        top = _GAP + row * (pitch + _CAPTION)
        count = sum(record["terrain"] == name for record in map.hexes.values())
        pen.text((_GAP, top + _CROP // 3), f"{name}\n{count:,} hexes", "black", ImageFont.load_default(20))
        for column, hex_id in enumerate(ids):
            left, (x, y) = _LABEL_WIDTH + column * pitch, map.hexes[hex_id]["center"]
            crop = scan.crop((round(x - reach), round(y - reach), round(x + reach), round(y + reach)))
            picture.paste(crop.resize((_CROP, _CROP), Image.Resampling.LANCZOS), (left, top))
            pen.text((left + _CROP // 2, top + _CROP + 3), hex_id, "black", font, anchor="ma")
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()
