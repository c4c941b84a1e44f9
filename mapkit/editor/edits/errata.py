"""Errata files and their items. An `erratum` from the page is {file, item, why, cite}, any of which may be missing."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from mapkit.editor.edits.transaction import Draft, refusal
from mapkit.editor.snapshot import Snapshot
from mapkit.files.document import Json
from mapkit.files.findings import MapkitError
from mapkit.files.yaml_writer import to_yaml
from mapkit.model.recipe import slug, unused_name

_WORDS_IN_AN_ID = 6
_HEADING = "# Mistakes in the printed map, each with its reason. A misreading of the scan belongs in the recipe.\n"


def writable_sheets(snapshot: Snapshot) -> list[Path]:
    """The errata files that use this map's own names and directions."""
    found = []
    with suppress(MapkitError):
        for path, choices, _ in snapshot.recipe().errata_entries():
            if path in snapshot.contents and "names" not in choices and "frame" not in snapshot.checked(path).data:
                found.append(path)
    return found


def sheet_for(draft: Draft, erratum: Json) -> Path:
    """The file that the erratum names, else a new one."""
    writable = {str(path): path for path in writable_sheets(draft.snapshot)}
    if erratum.get("file") in writable:
        return writable[erratum["file"]]
    draft.new_sheet = draft.new_sheet or _start_sheet(draft)
    return draft.new_sheet


def _start_sheet(draft: Draft) -> Path:
    folder, map_id = draft.snapshot.recipe_path.parent, draft.recipe["id"]
    name = unused_name(f"{map_id}-errata", {path.stem for path in (*folder.iterdir(), *draft.snapshot.contents)})
    taken = {sheet.id for sheet in draft.snapshot.errata()}
    data = {"format": "mapkit-errata", "version": 1, "id": unused_name(name, taken), "map": map_id, "items": []}
    path = folder / f"{name}.yaml"
    draft.write(path, (_HEADING + to_yaml(data)).encode())
    draft.recipe.setdefault("errata", []).append(path.name)
    return path


def item_for(draft: Draft, erratum: Json) -> Json:
    """The item that the erratum names, else a new one."""
    items: list[Json] = draft.data(sheet_for(draft, erratum))["items"]
    if found := next((item for item in items if item["id"] == erratum.get("item")), None):
        return found
    why, cite = erratum.get("why", "").strip(), erratum.get("cite", "").strip()
    if not why:
        raise refusal("an erratum needs its reason")
    name = unused_name(slug(" ".join(why.split()[:_WORDS_IN_AN_ID])), {item["id"] for item in items})
    items.append({"id": name, **({"cite": cite} if cite else {}), "why": why})
    return items[-1]


def reword(draft: Draft, file: str, item: str, why: str, cite: str) -> Json:
    found = _find(draft, file, item)
    for key, text in (("cite", cite.strip()), ("why", why.strip())):
        if text and text != found.get(key, "").strip():
            found[key] = text
        elif not text:
            found.pop(key, None)
    return {"label": f"reword {item}"}


def remove(draft: Draft, file: str, item: str) -> Json:
    found = _find(draft, file, item)
    draft.data(draft.snapshot.path_named(file))["items"].remove(found)
    return {"label": f"delete the erratum {item}"}


def _find(draft: Draft, file: str, item_id: str) -> Json:
    items: list[Json] = draft.data(draft.snapshot.path_named(file)).get("items", [])
    for item in items:
        if item["id"] == item_id:
            return item
    raise refusal(f"there is no item {item_id} any more")
