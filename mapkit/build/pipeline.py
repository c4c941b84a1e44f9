"""The one path from a recipe to its maps. `build` writes them, the editor shows them and `validate` checks them.

    reading --confirmations, annotations--> printed map --errata--> corrected map --> checks

The reading is the map as the image alone gives it, or the recipe's base. While an earlier build's reading holds, it
is used and no other: to digitize again, on another processor or with a later mapkit, may tip a doubtful place.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.side_effects import unnamed_changes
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
from mapkit.patch.expectations import expectation_faults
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
        self._scans_keep_ids = False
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
        from mapkit.digitize.rescan import check_new_scans

        # Even a fresh build must not move confirmations to other hexes.
        built = self._built if self.confirmations else self.earlier.printed
        self._scans_keep_ids = check_new_scans(self._recipe, digitized, self.confirmations, built)
        return digitized.map

    @cached_property
    def _built(self) -> Map | None:
        """The printed map on disk, also where a fresh build sets it aside."""
        return self.earlier.printed or freshness.usable_earlier(*self.target.paths).printed

    def printed(self, reading: Map) -> Map:
        self.checklist = Checklist(without_source(reading), self._recipe, self.confirmations, self._findings)
        return kept_if_same(self.checklist.printed, self.earlier.printed, self._recipe)

    def compare_with_built(self, printed: Map) -> None:
        """After a new reading: refuse to move ids, unless the build is fresh, and note what else has changed."""
        has_moved_along = self._scans_keep_ids and not freshness.has_pixels(self._recipe)
        if self.earlier.printed:
            freshness.check_ids_stay(self.target, self.earlier.printed, printed, has_moved_along)
        if self._built and (self._scans_keep_ids or not freshness.moved_ids(self._built, printed)):
            file = str(self.target.printed_path)
            for at, message in unnamed_changes(self._built, self.checklist):
                self._findings.append(Finding(file=file, severity="note", code="also-changed", at=at, message=message))

    def updated_confirmations(self) -> dict[Path, str]:
        """Their file, if it has to follow new ids or a new scan. It could not follow one and then the other."""
        is_outdated = self.checklist.is_outdated
        return {Path(self.confirmations.file): self.checklist.confirm({}).to_text()} if is_outdated else {}

    def corrected(self, printed: Map, errata: Sequence[Errata]) -> Map:
        patched = apply_errata(printed, *errata)
        corrected = kept_if_same(patched.map, self.earlier.corrected, self._recipe, errata)
        self._silence = corrected.data.get("silence", [])
        self._findings += patched.findings
        self.corrected_text = corrected.to_text()
        self._check(corrected)
        return corrected

    def _check(self, corrected: Map) -> None:
        """The check is of the file as it would be read back, not of what is in memory."""
        found = validate_map(parse_json(self.corrected_text, str(self.target.corrected_path)))
        found += expectation_faults(corrected, self._recipe.document)
        if errors := [finding for finding in found if finding.severity == "error"]:
            raise DataError(errors)
        self._findings += [finding for finding in found if finding.code != "unresolved"]  # the errata have said so
