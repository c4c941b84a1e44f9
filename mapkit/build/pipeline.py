"""The one path from a recipe to its maps. `build` writes them, the editor shows them and `validate` checks them.

    reading --confirmations, annotations--> printed map --errata--> corrected map --> checks

The reading is the map as the image alone gives it, or the recipe's base. While an earlier build's reading holds, it
is used and no other: to digitize again, on another processor or with a later mapkit, may tip a doubtful place.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.targets import Target
from mapkit.files.findings import DataError, Finding
from mapkit.files.json_reader import parse_json
from mapkit.model.confirmations import Confirmations, load_confirmations, orphans
from mapkit.model.errata import Errata
from mapkit.model.hashes import kept_if_same
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.silence import without_silenced
from mapkit.model.source import without_source
from mapkit.patch.checklist import Checklist
from mapkit.patch.errata import apply_errata
from mapkit.validate.codes import silence_faults
from mapkit.validate.maps import validate_map

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized


class Pipeline:
    """One recipe's run. Each stage raises its errors, and leaves its warnings and notes in `findings`."""

    checklist: Checklist  # once there is a printed map

    def __init__(self, target: Target, earlier: freshness.Earlier, confirmations: Confirmations | None = None) -> None:
        """Without `confirmations`, they are read from the file beside the recipe."""
        self.confirmations = load_confirmations(target.recipe) if confirmations is None else confirmations
        self.target, self.earlier, self._recipe = target, earlier, target.recipe
        self._findings = [*silence_faults(self._recipe.document), *orphans(self._recipe)]
        self._silence = self._recipe.data.get("silence", [])
        self.corrected_text = ""
        self.why_digitize = freshness.why_digitize(target, earlier, self._findings) if self._recipe.sheets else None

    @property
    def findings(self) -> list[Finding]:
        return without_silenced([*self.target.notes, *self._findings], self._silence)

    def reading(self, digitized: Digitized | None = None) -> Map:
        """`digitized` is needed only when there is a `why_digitize`. Otherwise only its findings are used."""
        if digitized:
            self._findings += digitized.findings
        if self._recipe.base:
            return load_map(self._recipe.base, findings=self._findings)
        if self.earlier.reading and not self.why_digitize:
            return freshness.kept_reading(self.target, self.earlier.reading)
        if digitized is None:
            raise ValueError(f"the image must be digitized first, as {self.why_digitize}")
        return digitized.map

    def printed(self, reading: Map) -> Map:
        self.checklist = Checklist(without_source(reading), self._recipe, self.confirmations, self._findings)
        return kept_if_same(self.checklist.printed, self.earlier.printed, self._recipe)

    def corrected(self, printed: Map, errata: Sequence[Errata]) -> Map:
        patched = apply_errata(printed, *errata)
        corrected = kept_if_same(patched.map, self.earlier.corrected, self._recipe, errata)
        self._silence = corrected.data.get("silence", [])
        self._findings += patched.findings
        self.corrected_text = corrected.to_text()
        self._check()
        return corrected

    def _check(self) -> None:
        """The check is of the file as it would be read back, not of what is in memory."""
        found = validate_map(parse_json(self.corrected_text, str(self.target.corrected_path)))
        if errors := [finding for finding in found if finding.severity == "error"]:
            raise DataError(errors)
        self._findings += [finding for finding in found if finding.code != "unresolved"]  # the errata have said so
