"""From a module to the files of its recipes."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from mapkit.files.document import Json
from mapkit.files.findings import Finding, did_you_mean, input_error, listing
from mapkit.files.images import image_size
from mapkit.files.paths import path_from, real_path
from mapkit.files.yaml_writer import to_yaml
from mapkit.formats.nodes import Node, shown
from mapkit.formats.vassal.boards import Area, hex_areas
from mapkit.formats.vassal.module import Archive, BoardImage, Folder
from mapkit.formats.vassal.recipes import AreaReader
from mapkit.model.recipe import slug, unused_name
from mapkit.model.vocabulary import known_spelling

_MAX_AREAS = 500
_EXAMPLES = """\
# A module holds no terrain. Show mapkit a few hexes with `mapkit edit`, or list them here:
# examples:
#   terrain:
#     clear: [0203, 0405]
"""


@dataclass(frozen=True)
class Request:
    output: Path
    is_folder: bool
    id: str | None
    board: str | None
    image: Path | None


def recipe_files(
    root: Node, module: Archive | Folder, request: Request, findings: list[Finding]
) -> dict[Path, str | bytes]:
    """A recipe for each board in a folder, or for the main one in a file. The main one comes first."""
    areas = _by_name(root)
    names = _chosen(root, areas, request, findings)
    folder = request.output if request.is_folder else request.output.parent
    files: dict[Path, str | bytes] = {}
    images: dict[Path, bytes] = {}
    ids: list[str] = []
    for name in names:
        area = areas[name]
        title = root.text("name", name) if len(areas) == 1 else f"{root.text('name', 'Module')}: {name}"
        ids.append(request.id or unused_name(slug(title), ids))
        image = _image(area, module, request, findings)
        shares_board = sum(other.board is area.board for other in areas.values()) > 1
        recipe: Json = {"format": "mapkit-recipe", "version": 1, "id": ids[-1], "title": title}
        recipe["image"] = _placed(image, folder, images)
        recipe |= AreaReader(area, image.size, findings).recipe_keys(shares_board=shares_board)
        path = folder / f"{ids[-1]}.yaml" if request.is_folder else request.output
        files[path] = json.dumps(recipe, indent=2) + "\n" if path.suffix == ".json" else _recipe_text(recipe, area)
    return files | images


def _by_name(root: Node) -> dict[str, Area]:
    areas: dict[str, Area] = {}
    for area in hex_areas(root):
        if len(areas) == _MAX_AREAS:
            raise root.error("over-limit", f"the module is over the limit of {_MAX_AREAS} hex grids")
        areas[unused_name(area.name, areas)] = area
    if not areas:
        raise root.error("no-hexes", "no board of this module has a hex grid; give its image to `mapkit init` instead")
    return areas


def _chosen(root: Node, areas: dict[str, Area], request: Request, findings: list[Finding]) -> list[str]:
    if request.board is not None:
        if name := known_spelling(request.board, areas):
            return [name]
        message = f"no board with hexes is called {shown(request.board)}; {did_you_mean(request.board, areas)}"
        raise input_error("unknown-board", message, root.document.file)

    def is_hidden(area: Area) -> bool:
        """A grid that only lends itself to zones with prefixes."""
        return area.is_background and any(o.grid_node is area.grid_node and o is not area for o in areas.values())

    def rank(name: str) -> tuple[bool, ...]:
        return "image" not in areas[name].board, areas[name].numbering is None, is_hidden(areas[name])

    main, *others = sorted(areas, key=rank)
    if request.is_folder and not (request.id or request.image):
        return [main, *others]
    if others:
        rest = listing(map(shown, others), most=12)
        message = f"took the board {shown(main)}; for {rest}, give --board, or a folder as the output for them all"
        findings.append(root.finding("assumed", message, "warning"))
    return [main]


def _image(area: Area, module: Archive | Folder, request: Request, findings: list[Finding]) -> BoardImage:
    if request.image:
        return BoardImage(request.image.name, image_size(request.image), request.image)
    image = module.image(area.board.text("image", "board.png"), findings)
    if not image.path and not image.content:
        message = f"{area.name}: the image {shown(image.name)} is not here; give --image, or put it beside the recipe"
        findings.append(area.board.finding("image-missing", message, "warning"))
    elif area.grid_node.flag("visible", False):
        message = f"{area.name}: VASSAL draws this grid itself; mapkit needs one printed on the image"
        findings.append(area.grid_node.finding("assumed", message, "note"))
    return image


def _placed(image: BoardImage, folder: Path, images: dict[Path, bytes]) -> str:
    """The image's path from the recipe. One that is unpacked never replaces another file."""
    if image.path:
        return path_from(real_path(folder), real_path(image.path))
    if image.content is None:
        return image.name

    def is_free(path: Path) -> bool:
        if path in images or not os.path.lexists(path):
            return images.get(path, image.content) == image.content
        return path.is_file() and not path.is_symlink() and path.read_bytes() == image.content

    first = folder / image.name
    path = next(filter(is_free, (first if n == 1 else first.with_stem(f"{first.stem}-{n}") for n in count(1))))
    images[path] = image.content
    return path.name


def _recipe_text(recipe: Json, area: Area) -> str:
    grid = area.grid
    lanes = "rows" if grid.sideways else "columns"
    remark = f"# From a VASSAL grid: {grid.orientation} tops, hexes {grid.dy:g} and {lanes} {grid.dx:g} pixels apart.\n"
    return remark + to_yaml(recipe) + _EXAMPLES
