"""A first recipe for an image, with the classes that a first look proposes, and a picture of them."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.digitizer import Digitized, Digitizer
from mapkit.digitize.first_look import Proposal, first_look
from mapkit.files.atomic import write_files
from mapkit.files.document import Json
from mapkit.files.findings import Finding, input_error
from mapkit.files.images import image_size, load_image
from mapkit.files.paths import path_from, real_path
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike
from mapkit.files.yaml_writer import to_flow
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import infer_numbering, spread, telling_hexes
from mapkit.geometry.sheet_numbering import by_prefix
from mapkit.model.image_grid import DEFAULT_SPACING, ImageGrid
from mapkit.model.map import Map
from mapkit.model.recipe import DEFAULT_DPI, Recipe, bare_recipe
from mapkit.model.vocabulary import LAYERS

_EXAMPLES_PER_GROUP = 3
_CROPS_PER_GROUP = 9
_MAX_LABEL = 14  # letters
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
    proposals: list[Proposal]


def init_recipe(
    image: PathLike,
    output: PathLike | None = None,
    *,
    page: int = 1,
    dpi: int = DEFAULT_DPI,
    key_box: Sequence[int] | None = None,
    key_image: PathLike | None = None,
    propose: bool = True,
    progress: Progress = no_progress,
    findings: list[Finding] | None = None,
) -> tuple[Path, Path]:
    """Write a starter recipe and a picture of the classes that it proposes, by default beside the image. Returns both.

    `key_box` (left, top, right, bottom) and `key_image` say where the printed key is. Without `propose`, the recipe is
    of format version 1, with only look-alike terrains, as examples.
    """
    image = Path(image)
    recipe = Path(output or image.parent / f"{image.stem}.yaml")
    picture = recipe.parent / f"{recipe.stem}.groups.png"
    if recipe.exists() or real_path(picture) == real_path(image):
        raise input_error("would-overwrite", "this would overwrite a file; delete it, or choose a name with -o", recipe)
    key: Json = {"box": list(key_box)} if key_box else {}
    if key_image:
        image_size(Path(key_image))  # a missing file is reported before the long wait
        key["image"] = path_from(recipe.parent, Path(key_image))
    starter = starter_recipe(image, recipe, Digitizer(), progress, page=page, dpi=dpi, key=key, propose=propose)
    if findings is not None:
        findings += [finding for finding in starter.digitized.findings if finding.severity == "warning"]
    write_files({recipe: starter.text, picture: groups_picture(starter, image, page, dpi)})
    return recipe, picture


def starter_recipe(
    image: Path,
    recipe_path: Path,
    digitizer: Digitizer,
    progress: Progress = no_progress,
    *,
    page: int = 1,
    dpi: int = DEFAULT_DPI,
    key: Json | None = None,
    propose: bool = True,
) -> Starter:
    """A commented recipe that pins the ids and the image's size."""
    bare = bare_recipe(image, page, dpi)
    digitized = digitizer.read(bare, progress)
    map, record = digitized.map, digitized.map.data["images"][0]
    stated: Json = {"id": map.id, "image": path_from(recipe_path.parent, image)}
    stated |= {name: record[name] for name in ("page", "dpi") if name in record}
    stated |= {"size": [record["width"], record["height"]]} | ({"key": key} if key else {})
    recipe = Recipe(replace(bare.document, file=str(recipe_path), data=stated))
    proposals = first_look(digitizer.assembly(), recipe, progress) if propose else _groups(map)
    lines = ["format: mapkit-recipe", f"version: {2 if propose or key else 1}"]
    lines += [*(f"{name}: {to_flow(value)}" for name, value in stated.items()), ""]
    lines += ["# Hex ids, each with a pixel near its centre. " + _ANCHOR_NOTES[digitized.numbering_source], "anchors:"]
    lines += [f"  {to_flow(hex_id)}: {to_flow(pixel)}" for hex_id, pixel in pinning_anchors(map).items()]
    if propose:
        # Made-up ids are there to be replaced, and a pixel stays right when they are.
        lines += _proposed_lines(proposals, as_pixels=digitized.numbering_source == "made-up")
    lines += ["", "# About five examples of each class. A place is an id, or a pixel as [x, y].", "examples:"]
    if propose:
        lines.append("  terrain: {}")
    else:
        lines.append("  terrain:                     # rename each group; join the lists of two that are one terrain")
        lines += [f"    {g.name}: {to_flow(spread(list(g.places), _EXAMPLES_PER_GROUP))}" for g in proposals]
    middle = sorted(map.hexes)[len(map.hexes) // 2]
    x, y = _pixel(map, min(map.hexes))
    rest = _REST.format(hex=middle, hexside=map.layout.hexside(middle, 3), x=x, y=y)
    return Starter("\n".join(lines) + "\n" + rest, digitized, proposals)


def _proposed_lines(proposals: list[Proposal], as_pixels: bool) -> list[str]:
    def section(title: str, remark: str, rows: list[tuple[Proposal, object]]) -> list[str]:
        lines = ["", f"{title}:  # {remark}"]
        for layer in LAYERS:
            if own := [f"    {to_flow(one.name)}: {to_flow(value)}" for one, value in rows if one.layer == layer]:
                lines += [f"  {layer}:", *own]
        return lines

    places: list[tuple[Proposal, object]] = [(p, list(p.places.values() if as_pixels else p.places)) for p in proposals]
    lines = section("proposed", "guesses: to accept a class, name it and move it under examples", places)
    if captions := [one for one in proposals if one.caption]:
        lines += section(
            "legend", "the captions of the printed key", [(one, {"name": one.caption}) for one in captions]
        )
    return lines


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


def _groups(map: Map) -> list[Proposal]:
    """For each terrain, the largest first, some typical hexes: those with the most neighbours like themselves."""
    members: dict[str, list[tuple[int, str]]] = {}
    for hex_id, record in map.hexes.items():
        around = map.layout.neighbours(hex_id).values()
        alike = sum(map.hexes[other]["terrain"] == record["terrain"] for other in around)
        members.setdefault(record["terrain"], []).append((alike + len(around), hex_id))
    groups = []
    for name, scored in sorted(members.items(), key=lambda entry: -len(entry[1])):
        best = sorted(scored, reverse=True)[: max(_CROPS_PER_GROUP, len(scored) // 2)]
        typical = {h: _pixel(map, h) for h in spread(sorted(hex_id for _, hex_id in best), _CROPS_PER_GROUP)}
        groups.append(Proposal("terrain", name, None, typical, frozenset(hex_id for _, hex_id in scored)))
    return groups


def groups_picture(starter: Starter, image: Path, page: int, dpi: int) -> bytes:
    """A PNG with a row of crops for each class."""
    scan, rows = load_image(image, page=page, dpi=dpi), [one for one in starter.proposals if one.places]
    pitch, font = _CROP + _GAP, ImageFont.load_default(15)
    picture = Image.new(
        "RGB", (_LABEL_WIDTH + _CROPS_PER_GROUP * pitch, _GAP + len(rows) * (pitch + _CAPTION)), "white"
    )
    pen = ImageDraw.Draw(picture)
    reach = 0.62 * (ImageGrid(starter.digitized.map).spacing or DEFAULT_SPACING)
    for row, proposal in enumerate(rows):
        top = _GAP + row * (pitch + _CAPTION)
        name = "\n".join(textwrap.wrap(proposal.name, _MAX_LABEL, max_lines=3, placeholder="..."))
        pen.text((_GAP, top), f"{name}\n\n{proposal.layer}", "black", ImageFont.load_default(18))
        for column, (place, (x, y)) in enumerate(proposal.places.items()):
            left = _LABEL_WIDTH + column * pitch
            crop = scan.crop((round(x - reach), round(y - reach), round(x + reach), round(y + reach)))
            picture.paste(crop.resize((_CROP, _CROP), Image.Resampling.LANCZOS), (left, top))
            pen.text((left + _CROP // 2, top + _CROP + 3), place, "black", font, anchor="ma")
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()
