"""Naming, recolouring and removing classes."""

from __future__ import annotations

from mapkit.editor.edits.changes import current_map, target
from mapkit.editor.edits.errata import file_for, writable_files
from mapkit.editor.edits.renames import with_class_renamed
from mapkit.editor.edits.transaction import Transaction, refusal
from mapkit.files.document import Json
from mapkit.model.vocabulary import NONE, Layer, definitions, known_spelling


def add(edit: Transaction, layer: Layer, name: str, erratum: Json | None = None) -> Json:
    taken = current_map(edit, erratum).legend.get(layer, {}) if erratum else {}
    name = _new_name(edit, layer, name, *taken)
    if erratum or "base" in edit.recipe:
        target(edit, erratum).setdefault("legend", {}).setdefault(layer, {})[name] = {}
    else:
        edit.recipe.setdefault("examples", {}).setdefault(layer, {})[name] = []
    reply = {"label": f"add the class {name}", "name": name}
    return reply | {"file": str(file_for(edit, erratum))} if erratum else reply


def change(edit: Transaction, layer: Layer, name: str, new_name: str, color: str | None = None) -> Json:
    if (new_name := new_name.strip()) != name:
        new_name = _new_name(edit, layer, new_name, renaming=name)
        if "base" in edit.recipe:
            raise refusal(f"{name} is a class of the base map; rename it there")
        for path in (edit.snapshot.recipe_path, *writable_files(edit.snapshot)):
            data = edit.data(path)
            if path.parent == edit.snapshot.recipe_path.parent:  # errata kept elsewhere may serve other maps
                data.update(with_class_renamed(data, edit.snapshot.kind(path), layer, name, new_name))
    if color:
        edit.recipe.setdefault("legend", {}).setdefault(layer, {}).setdefault(new_name, {})["color"] = color
    return {"label": f"change the class {name}", "name": new_name}


def remove(edit: Transaction, layer: Layer, name: str) -> Json:
    """Its examples go with it."""
    for typed, known in edit.snapshot.recipe().classes[layer].items():
        if known == name:
            del edit.recipe["examples"][layer][typed]
    edit.recipe.get("legend", {}).get(layer, {}).pop(name, None)
    return {"label": f"delete the class {name}"}


def _new_name(edit: Transaction, layer: Layer, name: str, *others: str, renaming: str | None = None) -> str:
    recipe, name = edit.snapshot.recipe(), name.strip()
    if not name or name.lower() == NONE:
        raise refusal(f"a class needs a name, and {NONE} is taken: it means no class at all")
    known = {*recipe.classes[layer].values(), *definitions(recipe.data, layer), *others} - {renaming or NONE}
    if existing := known_spelling(name, known):
        raise refusal(f"there is already a class {existing} in {layer}")
    return name
