"""The files' data while one action changes it."""

from __future__ import annotations

from copy import deepcopy
from functools import cached_property
from pathlib import Path

from mapkit.editor.outcome import Outcome, Read, Shown, numbering_key
from mapkit.editor.snapshot import Contents, Snapshot
from mapkit.files.document import Json
from mapkit.files.findings import DataError, MapkitError, counted, data_error
from mapkit.files.yaml_splice import splice_bytes
from mapkit.model.map import Map
from mapkit.patch.errata import apply_errata


def refusal(message: str) -> DataError:
    return data_error("refused", message)


def places_label(places: list[str]) -> str:
    return places[0] if len(places) == 1 else counted(len(places), "place")


class Transaction:
    def __init__(self, snapshot: Snapshot, outcome: Outcome, read: Read) -> None:
        self.snapshot, self.read, self._outcome = snapshot, read, outcome
        self._data: dict[Path, Json] = {}
        self._written: Contents = {}
        self.new_errata: Path | None = None  # an errata file that this action starts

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

    @property
    def shown(self) -> Shown:
        if self._outcome.shown is None:
            raise refusal("there is no map yet")
        return self._outcome.shown

    @property
    def ids_hold(self) -> bool:
        """Whether the ids of the map on the page are those of the recipe."""
        return numbering_key(self.shown.recipe) == numbering_key(self.snapshot.recipe())

    @cached_property
    def printed(self) -> Map:
        if not self.ids_hold:
            raise refusal("the ids shown are not those of the recipe; wait for the new ones, or mend the numbering")
        return self.shown.printed

    def corrected(self) -> Map:
        """The map with the errata as they are in this edit, which the page may not have seen yet."""
        return apply_errata(self.printed, *self.snapshot.overlaid(self.contents()).errata()).map

    def contents(self) -> Contents:
        """The new content of each file that was touched."""
        spliced: Contents = {
            path: splice_bytes(self.snapshot.contents[path] or b"", str(path), self.snapshot.kind(path), data)
            for path, data in self._data.items()
        }
        for path in spliced:
            try:
                self.snapshot.overlaid(spliced).checked(path)
            except MapkitError as error:
                raise refusal(error.findings[0].message) from None
        return self._written | spliced
