"""Undo and redo. They are noted in the user's cache folder, with the state of the page, to outlive the server."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from itertools import accumulate
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from mapkit.editor.snapshot import Contents, content_of, fingerprint, replace_files
from mapkit.files.atomic import write_file
from mapkit.files.document import Json
from mapkit.files.findings import MapkitError, data_error
from mapkit.files.paths import real_path

_MAX_STEPS = 1000
_MAX_NOTED = 2_000_000  # characters of steps each way, as the note is written anew at every action
_BYTES_AS_TEXT = "latin-1"


class _Delta(NamedTuple):
    """From the file with this fingerprint to its other state: what stands between a shared head and tail."""

    path: str
    fingerprint: str
    head: int
    tail: int
    middle: str | None  # None when the file is not there in the other state

    @classmethod
    def between(cls, path: Path, now: bytes | None, other: bytes | None) -> _Delta:
        one, two = ((content or b"").decode(_BYTES_AS_TEXT) for content in (now, other))
        head = len(commonprefix([one, two]))
        tail = len(commonprefix([one[head:][::-1], two[head:][::-1]]))
        middle = None if other is None else two[head : len(two) - tail]
        return cls(str(path.absolute()), fingerprint(now), head, tail, middle)

    def applied(self, content: bytes | None) -> bytes | None:
        if self.middle is None:
            return None
        content = content or b""
        return content[: self.head] + self.middle.encode(_BYTES_AS_TEXT) + content[len(content) - self.tail :]


class _Step(NamedTuple):
    label: str
    deltas: list[_Delta]

    @classmethod
    def between(cls, label: str, now: Contents, other: Contents) -> _Step:
        return cls(label, [_Delta.between(path, now[path], other[path]) for path in now])


class History:
    def __init__(self, recipe_path: Path) -> None:
        cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
        self._file = Path(cache, "mapkit", "editor", f"{fingerprint(bytes(real_path(recipe_path)))}.json")
        self._steps: dict[str, list[_Step]] = {"undo": [], "redo": []}
        self.page: Json = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            noted = json.loads(self._file.read_bytes())
            self._steps = {
                way: [_Step(label, [_Delta(*delta) for delta in deltas]) for label, deltas in noted[way]]
                for way in self._steps
            }
            self.page = dict(noted["page"])

    def next_label(self, way: str) -> str | None:
        return self._steps[way][-1].label if self._steps[way] else None

    def record(self, label: str, before: Contents, after: Contents) -> None:
        self._steps = {"undo": [*self._steps["undo"], _Step.between(label, after, before)][-_MAX_STEPS:], "redo": []}
        self._note()

    def forget(self) -> None:
        self._steps, self.page = {"undo": [], "redo": []}, {}

    def travel(self, way: str) -> str:
        """Undo or redo one step, and give its label."""
        if not self._steps[way]:
            raise data_error("no-step", f"there is nothing to {way}")
        step = self._steps[way][-1]
        now: Contents = {}
        other: Contents = {}
        for delta in step.deltas:
            path = Path(delta.path)
            now[path] = content_of(path)
            if fingerprint(now[path]) != delta.fingerprint:
                message = f"{path.name} was edited by hand since then, and to {way} would lose that edit"
                raise data_error("changed-elsewhere", message)
            other[path] = delta.applied(now[path])
        replace_files(now, other)
        self._steps[way].pop()
        self._steps["redo" if way == "undo" else "undo"].append(_Step.between(step.label, other, now))
        self._note()
        return step.label

    def _note(self) -> None:
        with suppress(MapkitError):  # the work itself is saved; only undo after a restart is lost
            write_file(
                self._file,
                json.dumps({way: _latest(steps) for way, steps in self._steps.items()} | {"page": self.page}),
            )


def _latest(steps: list[_Step]) -> list[_Step]:
    sizes = accumulate(sum(len(delta.middle or "") for delta in step.deltas) for step in reversed(steps))
    return steps[len(steps) - sum(size <= _MAX_NOTED for size in sizes) :]
