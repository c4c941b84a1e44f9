"""Mending what a finding complains of, without a look at the YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import Document, Json, KeyPath, as_list, one_or_list
from mapkit.files.findings import Finding
from mapkit.model.vocabulary import Layer

_MAX_LEFT_OUT = 12
_ENTRIES = {
    "annotations": "the annotation",
    "silence": "the silenced warning",
    "control_points": "the control point",
    "expect": "the expectation",
}


def clashing_errata(finding: Finding) -> str | None:
    """The id of the earlier errata in a conflict."""
    found = re.search(r"`supersedes: ([^`]+)`", finding.message)
    return found and found[1]


def supersede(edit: Transaction, file: str, earlier: str) -> Json:
    path = edit.snapshot.path_named(file)
    data = edit.data(path)
    data["supersedes"] = one_or_list(list(dict.fromkeys([*as_list(data.get("supersedes")), earlier])))
    return {"label": f"let {path.name} supersede {earlier}"}


def allow_pieces(edit: Transaction, layer: Layer, name: str) -> Json:
    edit.recipe.setdefault("legend", {}).setdefault(layer, {}).setdefault(name, {})["continuous"] = False
    return {"label": f"let {name} come in short pieces"}


def silence(edit: Transaction, code: str, at: str | None, reason: str) -> Json:
    if not reason.strip():
        raise refusal("say why this is no fault")
    edit.recipe.setdefault("silence", []).append({"code": code, **({"at": at} if at else {}), "reason": reason.strip()})
    return {"label": f"silence {code}" + (f" at {at}" if at else "")}


def errata_entry(edit: Transaction, path: Path) -> Json:
    """The recipe's entry for an errata file, as a mapping that can take choices."""
    index = int(next(where for file, _, where in edit.snapshot.recipe().errata_entries() if file == path)[1])
    entries = edit.recipe["errata"]
    if isinstance(entries[index], str):
        entries[index] = {"file": entries[index]}
    entry: Json = entries[index]
    return entry


def leave_out_faults(edit: Transaction, own_item: str | None) -> list[str]:
    """Take out annotations and skip errata items until the project builds. Returns them, or none if it never does."""
    left_out: list[str] = []
    while (errors := edit.outcome().errors) and len(left_out) < _MAX_LEFT_OUT:
        what = _leave_out(edit, errors[0], own_item)
        if what is None:
            break
        left_out.append(what)
    return [] if errors else left_out


def _leave_out(edit: Transaction, fault: Finding, own_item: str | None) -> str | None:
    snapshot = edit.outcome().snapshot
    path = next((path for path in edit.before.snapshot.contents if str(path) == fault.file), None)
    if path is None:
        return None
    document = snapshot.document(path)
    key, *rest = max((start, entry) for start, entry in _starts(document) if start <= (fault.line, fault.column))[1]
    if not rest:
        return None
    entry = document.data[key][rest[0]]
    if key == "items" and entry["id"] != own_item:
        choices = errata_entry(edit, path)
        choices["skip"] = [*as_list(choices.get("skip")), entry["id"]]
        return f"the erratum {entry['id']}"
    earlier = edit.before.snapshot.document(path).data.get(key, ())
    if path == snapshot.recipe_path and key in _ENTRIES and (entry in earlier or rest[0] in earlier):
        del edit.recipe[key][rest[0]]
        return f"{_ENTRIES[str(key)]} {_summary(entry, rest[0])}"
    return None


def _starts(document: Document) -> Iterator[tuple[tuple[int, int], KeyPath]]:
    """Where each top-level key, and each entry under it, starts."""
    yield (0, 0), ("",)
    for key, value in document.data.items():
        yield document.position((key,), key=True), (key,)
        if isinstance(value, list):
            yield from ((document.position((key, index)), (key, index)) for index in range(len(value)))
        elif isinstance(value, dict):
            yield from ((document.position((key, name), key=True), (key, name)) for name in value)


def _summary(entry: object, key: str | int) -> str:
    if not isinstance(entry, dict):
        return f"of {key}"
    if "flood" in entry:
        return f"that floods from {', '.join(as_list(entry['flood']['from']))}"
    return f"at {', '.join(as_list(entry['at'])[:3])}" if "at" in entry else f"number {int(key) + 1}"
