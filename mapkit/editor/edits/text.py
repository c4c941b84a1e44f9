"""A file's text, as typed."""

from __future__ import annotations

from mapkit.editor import snapshot
from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import Json
from mapkit.files.yaml_splice import encoded_like


def write(edit: Transaction, file: str, text: str, fingerprint: str) -> Json:
    """`fingerprint` is that of the content that the author started typing from."""
    path = edit.snapshot.path_named(file)
    content = edit.snapshot.contents[path]
    if snapshot.fingerprint(content) != fingerprint:
        raise snapshot.changed_elsewhere(path)
    edit.write(path, encoded_like(content or b"", text))
    return {"label": f"edit {path.name}"}
