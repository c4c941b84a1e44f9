"""A recipe's sheets on one grid: where each lies on it, and the id of every cell."""

from __future__ import annotations

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from mapkit.digitize.grid.anchor_spacing import implied_spacings
from mapkit.digitize.grid.seeds import same_size
from mapkit.digitize.numbers import Numbered
from mapkit.digitize.scan import Scan
from mapkit.files.document import Json
from mapkit.files.findings import DataError, Finding, raise_on_errors
from mapkit.geometry.hexes import Axial
from mapkit.geometry.numbering import Numbering
from mapkit.model.recipe import Recipe, Sheet


class SheetLayout:
    """Cells are in the first sheet's axial coordinates. Ids are worked out in the background, and waited for."""

    def __init__(self, recipe: Recipe, scans: list[Scan]) -> None:
        self.recipe, self.scans = recipe, scans
        self.orientation = scans[0].lattice.orientation
        faults = [fault for pair in zip(recipe.sheets, scans, strict=True) for fault in self._sheet_faults(*pair)]
        raise_on_errors(faults)
        self.anchors = [
            {hex_id: scan.cell_at(pixel[:2]) for hex_id, pixel in sheet.stated.get("anchors", {}).items()}
            for sheet, scan in zip(recipe.sheets, scans, strict=True)
        ]
        worker = ThreadPoolExecutor(1)
        self._numbered = worker.submit(self._number_all)
        worker.shutdown(wait=False)

    def _sheet_faults(self, sheet: Sheet, scan: Scan) -> list[Finding]:
        document, faults, seen = self.recipe.document, [], dict[int, str]()
        if scan.lattice.orientation != self.orientation:
            message = f"its hexes have {scan.lattice.orientation} tops, unlike the first sheet's; turn the image"
            faults.append(document.finding(sheet.path, "sheets-apart", message, key=True))
        for hex_id, pixel in sheet.stated.get("anchors", {}).items():
            path = (*sheet.path, "anchors", hex_id)
            if not scan.holds(pixel[:2]):
                faults.append(document.finding(path, "off-map", outside_image(pixel, scan), at=hex_id))
            elif (other := seen.setdefault(scan.cell_at(pixel[:2]), hex_id)) != hex_id:
                message = f"the anchors {other} and {hex_id} are in the same hex; correct one of their pixels"
                faults.append(document.finding(path, "anchor-twice", message, at=hex_id))
        return faults

    def _number_all(self) -> list[Numbered | DataError]:
        results: list[Numbered | DataError] = []
        for sheet, scan, anchors in zip(self.recipe.sheets, self.scans, self.anchors, strict=True):
            stated = _without_origin(sheet.stated.get("numbering", {}))
            try:
                results.append(scan.number(anchors, stated))
            except DataError as error:
                results.append(error)
                if isinstance(first := results[0], Numbered):
                    # A later sheet that is numbered like the first needs only one anchor.
                    with suppress(DataError):
                        results[-1] = scan.number(anchors, _without_origin(first.numbering.to_json()) | stated)
        return results

    def numbering_findings(self) -> list[Finding]:
        """At their places in the recipe as it now stands."""
        document, findings = self.recipe.document, []
        for sheet, scan, result in zip(self.recipe.sheets, self.scans, self._numbered.result(), strict=True):
            anchors = sheet.stated.get("anchors", {})
            for finding in _with_grid_findings(scan, anchors, result):
                path = ("anchors", finding.at) if finding.at in anchors else ("anchors",) if anchors else ("image",)
                line, column = document.position((*sheet.path, *map(str, path)), key=True)
                findings.append(replace(finding, file=document.file, line=line, column=column))
        return findings

    @property
    def numbered(self) -> list[Numbered]:
        results = self._numbered.result()
        if any(isinstance(result, DataError) for result in results):
            raise DataError(self.numbering_findings())
        return [result for result in results if isinstance(result, Numbered)]

    @cached_property
    def cells(self) -> list[list[Axial]]:
        """For each sheet, its cells on the common grid."""
        placed = [self.scans[0].cells]
        for index, scan in enumerate(self.scans[1:], 1):
            dq, dr = self._offset(index, placed)
            placed.append([(q + dq, r + dr) for q, r in scan.cells])
        return placed

    def _offset(self, index: int, placed: list[list[Axial]]) -> Axial:
        sheet, scan, numbered = self.recipe.sheets[index], self.scans[index], self.numbered[index]
        known = {self._id(s, i): cells[i] for s, cells in enumerate(placed) for i in self.scans[s].inside}
        own = {self._id(index, i): scan.cells[i] for i in scan.inside}
        same = sheet.stated.get("same") or {hex_id: hex_id for hex_id in own if hex_id in known}
        for ours, theirs in same.items():
            if ours not in own or theirs not in known:
                message = f"{ours} must be a hex of this sheet, and {theirs} a hex of an earlier one"
                raise self.recipe.document.error((*sheet.path, "same", ours), "unknown-hex", message)
        offsets = Counter(_minus(known[theirs], own[ours]) for ours, theirs in same.items())
        first = self.numbered[0].numbering
        if not offsets and replace(numbered.numbering, origin=first.origin) == first:
            offsets[_minus(first.origin, numbered.numbering.origin)] = 1
        if numbered.source == "made-up" and "same" not in sheet.stated:
            fix = "its numbers cannot be read; give it an anchor, with the id that the hex has on the whole map"
        elif len(offsets) > 1:
            fix = "the ids that it shares with earlier sheets lie differently; check its anchors and which way is up"
        elif not offsets:
            fix = "it shares no id with an earlier sheet; name a hex of the overlap, as in same: {B0105: A2805}"
        else:
            return next(iter(offsets))
        raise self.recipe.document.error(sheet.path, "sheets-apart", f"cannot join the sheet {sheet.name}: {fix}")

    def _id(self, sheet: int, cell: int) -> str:
        return self.numbered[sheet].axial_to_id(self.scans[sheet].cells[cell])

    @cached_property
    def found(self) -> frozenset[Axial]:
        """The cells inside the outlines that were found."""
        return frozenset(cells[i] for scan, cells in zip(self.scans, self.cells, strict=True) for i in scan.inside)

    @cached_property
    def owners(self) -> dict[Axial, tuple[int, int]]:
        """For every cell, the first sheet that has it inside its outline, else at all, and its index there."""
        copies = [
            (not scan.grid.on_map[index], sheet, index)
            for sheet, scan in enumerate(self.scans)
            for index in range(len(scan.cells))
        ]
        return {self.cells[sheet][index]: (sheet, index) for _, sheet, index in sorted(copies, reverse=True)}

    @cached_property
    def ids(self) -> dict[Axial, str]:
        return {cell: self._id(*home) for cell, home in self.owners.items()}

    @cached_property
    def numbering(self) -> Numbering | None:
        """The scheme, if one names the whole map."""
        first = self.numbered[0].numbering
        is_one = len(self.scans) == 1 and not self.numbered[0].sheets
        whole = is_one or all(first.axial_to_id(cell) == self.ids[cell] for cell in self.found)
        return first if whole else None


def _with_grid_findings(scan: Scan, anchors: Json, result: Numbered | DataError) -> list[Finding]:
    """Anchors that agree with each other on another size of hex are not to blame, and those that fit prove the size."""
    if isinstance(result, DataError) and len(anchors) > 2:
        spacings = implied_spacings(anchors)
        if spacings and not any(same_size(scan.spacing, spacing) for spacing in spacings):
            message = (
                f"by the anchors, hexes are {spacings[0]:.0f} pixels across, but the only grid found has hexes of "
                f"{scan.spacing:.0f}; if the anchors are for this image, look at the grid with `mapkit grid -o`, "
                "and try a sharper scan"
            )
            return [Finding(code="grid-misfit", message=message)]
    if scan.grid.too_fine and (len(anchors) < 2 or isinstance(result, DataError)):
        message = f"{scan.grid.too_fine}; give two or three anchors far apart, which settle the size"
        return [Finding(severity="warning", code="grid-too-fine", message=message), *result.findings]
    return list(result.findings)


def outside_image(pixel: list[float], scan: Scan) -> str:
    size = f"{scan.size[0]} by {scan.size[1]}"
    return f"the pixel [{pixel[0]}, {pixel[1]}] is outside the image, which is {size}; it is [x, y] from the top left"


def _without_origin(numbering: Json) -> Json:
    return {key: value for key, value in numbering.items() if key != "origin"}


def _minus(a: Axial, b: Axial) -> Axial:
    return a[0] - b[0], a[1] - b[1]
