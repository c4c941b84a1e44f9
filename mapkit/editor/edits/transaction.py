"""The files' data while one action changes it."""

from __future__ import annotations

from copy import deepcopy
from functools import cached_property
from pathlib import Path

from mapkit.editor.edits.refusals import refusal
from mapkit.editor.outcome import Outcome, Read, Shown, numbering_key, work_out
from mapkit.editor.snapshot import Contents
from mapkit.files.document import Json
from mapkit.files.findings import MapkitError, counted
from mapkit.files.yaml_splice import splice_bytes
from mapkit.model.map import Map
from mapkit.patch.errata import apply_errata


def places_label(places: list[str]) -> str:
    return places[0] if len(places) == 1 else counted(len(places), "place")


class Transaction:
    def __init__(self, before: Outcome, read: Read) -> None:
        self.before, self.snapshot, self.read = before, before.snapshot, read
        self._data: dict[Path, Json] = {}
        self._written: Contents = {}
        self._outcome = before
        self.errata_file: Path | None = None  # the one that this action's corrections go into
        self.superseded: list[str] = []  # the errata that it is to outrank

    @property
    def recipe(self) -> Json:
        return self.data(self.snapshot.recipe_path)

    def data(self, path: Path) -> Json:
        """A file's data, to be changed in place."""
        if path not in self._data:
            self._data[path] = deepcopy(self.snapshot.checked(path).data)
        return self._data[path]

    def write(self, path: Path, content: bytes) -> None:
        """Give a file new content, whatever it says."""
        self._written[path] = content
        self.snapshot = self.snapshot.overlaid({path: content})

    def settle(self) -> None:
        """Let `snapshot` catch up with the data, for an action of several steps. Data taken before is then stale."""
        for path, content in self.changed().items():
            self.write(path, content or b"")
        self._data.clear()

    @property
    def shown(self) -> Shown:
        if self.before.shown is None:
            raise refusal("there is no map yet")
        return self.before.shown

    @property
    def ids_hold(self) -> bool:
        """Whether the ids of the map on the page are those of the recipe."""
        return numbering_key(self.shown.recipe) == numbering_key(self.snapshot.recipe())

    @cached_property
    def printed(self) -> Map:
        if not self.ids_hold:
            raise refusal("the ids shown are not those of the recipe; wait for the new ones, or mend the numbering")
        return self.shown.printed

    def outcome(self) -> Outcome:
        """What the files would come to, were the action to end here."""
        snapshot = self.before.snapshot.overlaid(self.changed())
        if snapshot.contents != self._outcome.snapshot.contents:
            self._outcome = work_out(snapshot, self.read, self.before.shown)
        return self._outcome

    def annotated(self) -> Map:
        """The printed map as it is in this edit."""
        printed = self.printed
        return self.outcome().printed or printed

    def corrected(self) -> Map:
        """The map with the errata as they are in this edit."""
        if self.before.corrected and not self.changed():
            return self.before.corrected
        return apply_errata(self.printed, *self.snapshot.overlaid(self.changed()).errata()).map

    def changed(self) -> Contents:
        """The new content of each file that differs."""
        spliced: Contents = {
            path: splice_bytes(self.snapshot.contents[path] or b"", str(path), self.snapshot.kind(path), data)
            for path, data in self._data.items()
            if data != self.snapshot.checked(path).data
        }
        for path in spliced:
            try:
                self.snapshot.overlaid(spliced).checked(path)
            except MapkitError as error:
                raise refusal(error.findings[0].message) from None
        old = self.before.snapshot.contents
        return {path: content for path, content in (self._written | spliced).items() if content != old.get(path)}
