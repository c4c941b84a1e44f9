"""Turn the scan of a hex wargame map into validated JSON, and apply its errata.

The names in `__all__` are the public API; the modules inside the package are private. Each name is imported when it
is first used, so that `import mapkit` loads no image library.
"""

import ast
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mapkit.build.builder import Built, build_maps
    from mapkit.build.examples import copy_example
    from mapkit.build.finishing import Confirmed, LayerStatus, Status, confirm_places, map_status
    from mapkit.build.reprinting import Reprinted, reprint_map
    from mapkit.build.validation import validate_files
    from mapkit.diff.changes import Cause, Change, Diff
    from mapkit.diff.comparison import diff_maps
    from mapkit.diff.errata_versions import diff_errata
    from mapkit.diff.reports import format_diff
    from mapkit.digitize.assembly import Doubt
    from mapkit.digitize.digitizer import Digitized, Digitizer
    from mapkit.digitize.first_recipe import init_recipe
    from mapkit.digitize.grid.report import GridReport, measure_grid
    from mapkit.draft.drafter import Draft, draft_errata
    from mapkit.editor.server import Editor
    from mapkit.files.findings import DataError, Finding, InputError, MapkitError
    from mapkit.files.schema import schema_text
    from mapkit.formats.exports import Exported, export_map
    from mapkit.formats.imports import Imported, import_file
    from mapkit.model.errata import Errata, load_errata
    from mapkit.model.map import Map
    from mapkit.model.map_files import load_map, map_from_json, save_map
    from mapkit.model.places import UnknownPlaceError
    from mapkit.model.recipe import Recipe, load_recipe
    from mapkit.patch.errata import Patched, apply_errata
    from mapkit.patch.provenance import describe_place
    from mapkit.render.pictures import render_map
    from mapkit.rules.answers import Answer, ask
    from mapkit.rules.paths import Arrival, find_path, find_reach

__all__ = [
    "Answer",
    "Arrival",
    "Built",
    "Cause",
    "Change",
    "Confirmed",
    "DataError",
    "Diff",
    "Digitized",
    "Digitizer",
    "Doubt",
    "Draft",
    "Editor",
    "Errata",
    "Exported",
    "Finding",
    "GridReport",
    "Imported",
    "InputError",
    "LayerStatus",
    "Map",
    "MapkitError",
    "Patched",
    "Recipe",
    "Reprinted",
    "Status",
    "UnknownPlaceError",
    "apply_errata",
    "ask",
    "build_maps",
    "confirm_places",
    "copy_example",
    "describe_place",
    "diff_errata",
    "diff_maps",
    "draft_errata",
    "export_map",
    "find_path",
    "find_reach",
    "format_diff",
    "import_file",
    "init_recipe",
    "load_errata",
    "load_map",
    "load_recipe",
    "map_from_json",
    "map_status",
    "measure_grid",
    "render_map",
    "reprint_map",
    "save_map",
    "schema_text",
    "validate_files",
]

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name: str) -> object:
        # The imports above are the only record of where each name lives.
        if name in __all__:
            for node in ast.walk(ast.parse(__spec__.loader.get_source(__name__))):
                if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
                    return globals().setdefault(name, getattr(import_module(node.module), name))
        raise AttributeError(f"module 'mapkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
