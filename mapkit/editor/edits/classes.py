"""Naming and recolouring classes."""

from __future__ import annotations

from pathlib import Path

from mapkit.editor.edits import confirming
from mapkit.editor.edits.changes import current_map, target
from mapkit.editor.edits.errata import file_for, writable_files
from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.renames import with_class_renamed
from mapkit.editor.edits.repairs import errata_entry
from mapkit.editor.edits.transaction import Transaction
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
        taken = edit.before.corrected.legend.get(layer, {}) if edit.before.corrected else {}
        # Errata may describe a class that the recipe is only now to give their name.
        own = name in edit.printed.legend.get(layer, {})
        proposed = edit.snapshot.recipe().proposed_classes[layer].values()
        new_name = _new_name(edit, layer, new_name, *proposed, *(() if own else taken), renaming=name)
        if "base" in edit.recipe and own and name not in definitions(edit.recipe, layer):
            raise refusal(f"{name} is a class of the base map; rename it there")
        rename(edit, layer, name, new_name)
    if color:
        edit.recipe.setdefault("legend", {}).setdefault(layer, {}).setdefault(new_name, {})["color"] = color
    return {"label": f"change the class {name}", "name": new_name}


def rename(edit: Transaction, layer: Layer, name: str, new_name: str) -> None:
    edit.recipe.update(with_class_renamed(edit.recipe, "recipe", layer, name, new_name))
    confirming.follow(edit, lambda confirmed: confirmed.with_class_renamed(layer, name, new_name))
    for path in edit.snapshot.errata_paths:
        _rename_in_errata(edit, path, layer, name, new_name)


def _rename_in_errata(edit: Transaction, path: Path, layer: Layer, name: str, new_name: str) -> None:
    """Errata that are kept elsewhere may serve other maps, so the recipe translates their name instead."""
    data = edit.data(path)
    renamed = with_class_renamed(data, "errata", layer, name, new_name)
    if renamed == data:
        return
    if path in writable_files(edit.snapshot) and path.parent == edit.snapshot.recipe_path.parent:
        data.update(renamed)
    else:
        errata_entry(edit, path).setdefault("names", {}).setdefault(name, new_name)


def _new_name(edit: Transaction, layer: Layer, name: str, *others: str, renaming: str | None = None) -> str:
    recipe, name = edit.snapshot.recipe(), name.strip()
    if not name or name.lower() == NONE:
        raise refusal(f"a class needs a name, and {NONE} is taken: it means no class at all")
    known = {*recipe.classes[layer].values(), *definitions(recipe.data, layer), *others} - {renaming or NONE}
    if existing := known_spelling(name, known):
        raise refusal(f"there is already a class {existing} in {layer}")
    return name
