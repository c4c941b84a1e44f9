"""Errata files and their items. An `erratum` from the page is {file, item, why, cite}, any of which may be missing."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from mapkit.editor.edits.transaction import Transaction, refusal
from mapkit.editor.snapshot import Snapshot
from mapkit.files.document import Json
from mapkit.files.findings import MapkitError
from mapkit.files.yaml_writer import to_yaml
from mapkit.model.recipe import slug, unused_name

_WORDS_IN_AN_ID = 6
_HEADING = "# Mistakes in the printed map, each with its reason. A misreading of the scan belongs in the recipe.\n"


def writable_files(snapshot: Snapshot) -> list[Path]:
    """The errata files that use this map's own names and directions."""
    found = []
    with suppress(MapkitError):
        for path, choices, _ in snapshot.recipe().errata_entries():
            if path in snapshot.contents and "names" not in choices and "frame" not in snapshot.checked(path).data:
                found.append(path)
    return found


def file_for(edit: Transaction, erratum: Json) -> Path:
    """The file that the erratum names, else a new one."""
    writable = {str(path): path for path in writable_files(edit.snapshot)}
    if erratum.get("file") in writable:
        return writable[erratum["file"]]
    edit.new_errata = edit.new_errata or _start_file(edit)
    return edit.new_errata


def _start_file(edit: Transaction) -> Path:
    folder, map_id = edit.snapshot.recipe_path.parent, edit.recipe["id"]
    name = unused_name(f"{map_id}-errata", {path.stem for path in (*folder.iterdir(), *edit.snapshot.contents)})
    taken = {errata.id for errata in edit.snapshot.errata()}
    data = {"format": "mapkit-errata", "version": 1, "id": unused_name(name, taken), "map": map_id, "items": []}
    path = folder / f"{name}.yaml"
    edit.write(path, (_HEADING + to_yaml(data)).encode())
    edit.recipe.setdefault("errata", []).append(path.name)
    return path


def item_for(edit: Transaction, erratum: Json) -> Json:
    """The item that the erratum names, else a new one."""
    items: list[Json] = edit.data(file_for(edit, erratum))["items"]
    if found := next((item for item in items if item["id"] == erratum.get("item")), None):
        return found
    why, cite = erratum.get("why", "").strip(), erratum.get("cite", "").strip()
    if not why:
        raise refusal("an erratum needs its reason")
    name = unused_name(slug(" ".join(why.split()[:_WORDS_IN_AN_ID])), {item["id"] for item in items})
    items.append({"id": name, **({"cite": cite} if cite else {}), "why": why})
    return items[-1]


def reword(edit: Transaction, file: str, item: str, why: str, cite: str) -> Json:
    found = _find(edit, file, item)
    for key, text in (("cite", cite.strip()), ("why", why.strip())):
        if text and text != found.get(key, "").strip():
            found[key] = text
        elif not text:
            found.pop(key, None)
    return {"label": f"reword {item}"}


def remove(edit: Transaction, file: str, item: str) -> Json:
    found = _find(edit, file, item)
    edit.data(edit.snapshot.path_named(file))["items"].remove(found)
    return {"label": f"delete the erratum {item}"}


def _find(edit: Transaction, file: str, item_id: str) -> Json:
    items: list[Json] = edit.data(edit.snapshot.path_named(file)).get("items", [])
    for item in items:
        if item["id"] == item_id:
            return item
    raise refusal(f"there is no item {item_id} any more")
