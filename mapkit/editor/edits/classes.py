"""Naming, recolouring and removing classes."""

from __future__ import annotations

from mapkit.editor.edits.changes import current_map, target
from mapkit.editor.edits.errata import sheet_for, writable_sheets
from mapkit.editor.edits.renames import with_class_renamed
from mapkit.editor.edits.transaction import Draft, refusal
from mapkit.files.document import Json
from mapkit.model.vocabulary import NONE, Layer, definitions, known_spelling


def add(draft: Draft, layer: Layer, name: str, erratum: Json | None = None) -> Json:
    name = _new_name(draft, layer, name, *(current_map(draft, erratum).legend.get(layer, {}) if erratum else ()))
    if erratum or "base" in draft.recipe:
        target(draft, erratum).setdefault("legend", {}).setdefault(layer, {})[name] = {}
    else:
        draft.recipe.setdefault("examples", {}).setdefault(layer, {})[name] = []
    return {"label": f"add the class {name}", "name": name} | (
        {"file": str(sheet_for(draft, erratum))} if erratum else {}
    )


def change(draft: Draft, layer: Layer, name: str, new_name: str, color: str | None = None) -> Json:
    if new_name.strip() != name:
        new_name = _new_name(draft, layer, new_name, renaming=name)
        if "base" in draft.recipe:
            raise refusal(f"{name} is a class of the base map; rename it there")
        for path in (draft.snapshot.recipe_path, *writable_sheets(draft.snapshot)):
            data = draft.data(path)
            if path.parent == draft.snapshot.recipe_path.parent:  # errata kept elsewhere may serve other maps
                data.update(with_class_renamed(data, layer, name, new_name))
    if color:
        draft.recipe.setdefault("legend", {}).setdefault(layer, {}).setdefault(new_name.strip(), {})["color"] = color
    return {"label": f"change the class {name}", "name": new_name.strip()}


def remove(draft: Draft, layer: Layer, name: str) -> Json:
    """Its examples go with it."""
    for typed, known in draft.snapshot.recipe().classes[layer].items():
        if known == name:
            del draft.recipe["examples"][layer][typed]
    draft.recipe.get("legend", {}).get(layer, {}).pop(name, None)
    return {"label": f"delete the class {name}"}


def _new_name(draft: Draft, layer: Layer, name: str, *others: str, renaming: str | None = None) -> str:
    recipe, name = draft.snapshot.recipe(), name.strip()
    if not name or name.lower() == NONE:
        raise refusal(f"a class needs a name, and {NONE} is taken: it means no class at all")
    known = {*recipe.classes[layer].values(), *definitions(recipe.data, layer), *others} - {renaming or NONE}
    if twin := known_spelling(name, known):
        raise refusal(f"there is already a class {twin} in {layer}")
    return name
