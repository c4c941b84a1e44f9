"""Two versions of an errata file, compared by what they make of a map."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from mapkit.diff.changes import Diff
from mapkit.diff.comparison import diff_maps
from mapkit.files.findings import MapkitError
from mapkit.model.errata import Errata
from mapkit.model.kinds import is_of_kind
from mapkit.model.map import Map
from mapkit.model.recipe import Recipe, load_recipe
from mapkit.patch.choices import item_ids, variant_names
from mapkit.patch.errata import apply_errata


def diff_errata(printed: Map, old: Errata | None, new: Errata | None, *, recipe: Recipe | None = None) -> Diff:
    """Two versions of some errata, compared by what they make of the printed map. None stands for no errata.

    With `recipe`, the errata that it lists before these are applied first, and these get its names, skips and variants.
    """
    listed = recipe.load_errata([]) if recipe else []
    ids = [errata.id for errata in (old, new) if errata]
    index = next((index for index, errata in enumerate(listed) if errata.id in ids), len(listed))
    start = apply_errata(printed, *listed[:index]).map

    def applied(errata: Errata | None, other: Errata | None) -> Map:
        if errata is None:
            return start
        entry = next((it for it in listed if it.id == errata.id), None)
        if index < len(listed):
            errata = _as_listed(errata, entry or listed[index], other or errata)
        return apply_errata(start, errata).map

    return diff_maps(applied(old, new), applied(new, old))


def _as_listed(errata: Errata, entry: Errata, other: Errata) -> Errata:
    """The recipe fits one of the versions, so it may name an item or a variant that only the other has."""
    skip = entry.skip - (set(item_ids(other)) - set(item_ids(errata)))
    variants = entry.variants - (variant_names(other) - variant_names(errata))
    return errata.using(names=entry.names, skip=skip, variants=variants)


def recipe_beside(path: Path, printed: Map, ids: set[str]) -> Recipe | None:
    """The recipe in a printed map's folder that builds the map, if it lists errata with one of these ids."""
    if "errata" in printed.data:
        return None
    for file in sorted(path.parent.glob("*.y*ml")):
        with suppress(MapkitError):
            if is_of_kind(file, ("recipe",), []) and (recipe := load_recipe(file)).id == printed.id:
                return recipe if any(errata.id in ids for errata in recipe.load_errata([])) else None
    return None
