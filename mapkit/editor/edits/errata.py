"""Errata files and their items. An `erratum` from the page is {file, item, why, cite}, any of which may be missing."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.editor.snapshot import Snapshot
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import MapkitError
from mapkit.files.yaml_writer import to_yaml
from mapkit.model.recipe import slug, unused_name
from mapkit.patch.parsing import SELECTORS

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
    edit.errata_file = edit.errata_file or writable.get(erratum.get("file", "")) or _start_file(edit)
    data = edit.data(edit.errata_file)
    if new := [name for name in edit.superseded if name not in as_list(data.get("supersedes"))]:
        data["supersedes"] = one_or_list([*as_list(data.get("supersedes")), *new])
    return edit.errata_file


def default_file(snapshot: Snapshot) -> Path | None:
    """The last file beside the recipe that corrects places, which a terrain chart does not."""
    for path in reversed(writable_files(snapshot)):
        data = snapshot.checked(path).data
        is_chart = any("rules" in item for item in data["items"]) and not any(map(_names_places, data["items"]))
        if path.parent == snapshot.recipe_path.parent and not is_chart and (data["items"] or "legend" not in data):
            return path
    return None


def _names_places(item: Json) -> bool:
    return any(change.keys() & {*SELECTORS, "create"} for change in item.get("changes", ()))


def _start_file(edit: Transaction) -> Path:
    folder, map_id = edit.snapshot.recipe_path.parent, edit.recipe["id"]
    name = unused_name(f"{map_id}-errata", {path.stem for path in (*folder.iterdir(), *edit.snapshot.contents)})
    taken = {errata.id for errata in edit.snapshot.errata()}
    data = {"format": "mapkit-errata", "version": 1, "id": unused_name(name, taken), "map": map_id, "items": []}
    path = folder / f"{name}.yaml"
    edit.write(path, (_HEADING + to_yaml(data)).encode())
    edit.recipe.setdefault("errata", []).append(path.name)
    return path


def open_item(edit: Transaction, erratum: Json) -> Json:
    """The item that the erratum names; empty if there is none yet."""
    for path in writable_files(edit.snapshot):
        if str(path) == erratum.get("file"):
            data = edit.data(path)
            item: Json = next((item for item in data["items"] if item["id"] == erratum.get("item")), {})
            return {} if _is_left_out(edit, data["id"], item.get("id")) else item
    return {}


def _is_left_out(edit: Transaction, errata_id: str, item_id: str | None) -> bool:
    """A skipped or unresolved item, or a variant that is not chosen, would swallow a correction."""
    applied = edit.before.corrected.data.get("errata", ()) if edit.before.corrected else ()
    items = (item for errata in applied if errata["id"] == errata_id for item in errata.get("items", ()))
    return any(item["id"] == item_id and "status" in item for item in items)


def remove_if_empty(edit: Transaction, erratum: Json) -> None:
    if open_item(edit, erratum):
        drop_empty_items(edit.data(file_for(edit, erratum)))


def drop_empty_items(data: Json) -> None:
    """An item whose every change was taken back has nothing left to give a reason for."""
    for item in [item for item in data["items"] if item.get("changes") == []]:
        del item["changes"]
        if item.keys() <= {"id", "why", "cite"}:
            data["items"].remove(item)


def item_for(edit: Transaction, erratum: Json) -> Json:
    """The item that the erratum names, else a new one."""
    items: list[Json] = edit.data(file_for(edit, erratum))["items"]
    if found := open_item(edit, erratum):
        return found
    why, cite = ((erratum.get(key) or "").strip() for key in ("why", "cite"))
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
