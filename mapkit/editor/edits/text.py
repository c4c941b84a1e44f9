"""Changes that concern no place: a file's text as typed, and a warning that is no fault."""

from __future__ import annotations

from mapkit.editor import snapshot
from mapkit.editor.edits.transaction import Draft
from mapkit.files.document import Json
from mapkit.files.yaml_splice import encoded_like


def write(draft: Draft, file: str, text: str, fingerprint: str) -> Json:
    """`fingerprint` is that of the content that the author started typing from."""
    path = draft.snapshot.path_named(file)
    content = draft.snapshot.contents[path]
    if snapshot.fingerprint(content) != fingerprint:
        raise snapshot.changed_elsewhere(path)
    draft.write(path, encoded_like(content or b"", text))
    return {"label": f"edit {path.name}"}


def silence(draft: Draft, code: str, at: str, reason: str) -> Json:
    draft.recipe.setdefault("silence", []).append({"code": code, "at": at, "reason": reason.strip()})
    return {"label": f"silence {code} at {at}"}
