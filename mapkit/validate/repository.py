"""What is wrong in a folder of maps as a whole, though each file in it is right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from filecmp import cmp
from pathlib import Path

from mapkit.files.findings import Finding
from mapkit.files.paths import real_path
from mapkit.model.errata import Errata
from mapkit.model.recipe import Recipe

_MIN_LIKENESS = 0.8  # of a mistyped map id to the right one


def unlisted_errata(unlisted: Iterable[Errata], recipes: list[Recipe]) -> Iterator[Finding]:
    """Errata that no recipe lists, though one of them builds their map."""
    makers = {map_id: recipe for recipe in recipes for map_id in recipe.edition_of}
    makers |= {recipe.id: recipe for recipe in recipes}
    for errata in unlisted:
        wanted = errata.document.data["map"]
        if wanted in makers:
            fix = f"add it under errata in {makers[wanted].document.file}"
        elif meant := get_close_matches(wanted.casefold(), makers, 1, _MIN_LIKENESS):
            fix = f"if {wanted} is meant to be {meant[0]}, correct it and list it in {makers[meant[0]].document.file}"
        else:
            continue
        message = (
            f"no recipe lists this file, so no map gets its corrections; {fix}. "
            "To keep it aside, put the comment `# mapkit: ignore` in it"
        )
        yield errata.document.finding(("map",), "unlisted-errata", message, "warning")


def leftover_maps(built: dict[Path, str], recipes: list[Recipe]) -> Iterator[Finding]:
    """`built` holds the maps that came from a recipe, with their ids. Without any recipe, they are only in use here."""
    folders = {recipe.id: recipe.folder for recipe in recipes}
    bases = {real_path(recipe.base) for recipe in recipes if recipe.base}
    for path, map_id in built.items():
        is_named_by_build = path.name in (f"{map_id}.map.json", f"{map_id}.printed.map.json")
        if not recipes or not is_named_by_build or real_path(path) in bases:
            continue
        if map_id not in folders:
            cause = f"no recipe here has the id {map_id}"
        elif (current := folders[map_id] / path.name).is_file() and not cmp(path, current, shallow=False):
            cause = f"it differs from {current}, which is beside the recipe"
        else:
            continue
        message = f"{cause}, so this map is no longer kept up to date; if its recipe was renamed or moved, delete it"
        yield Finding(file=str(path), severity="warning", code="leftover-map", message=message)
