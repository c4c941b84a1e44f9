"""What there is to say about a map's numbering."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from mapkit.digitize.lattice import Lattice
from mapkit.files.findings import Finding, counted, listing
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import telling_hexes
from mapkit.geometry.numbering import Naming, Numbering
from mapkit.geometry.sheet_numbering import SheetNumbering

_MAX_LISTED = 3


def _warning(code: str, message: str, at: str | None = None) -> Finding:
    return Finding(severity="warning", code=code, message=message, at=at)


class NumberingFindings:
    """Findings that name hexes by their pixel in the author's image, since their ids are what is in doubt."""

    def __init__(self, lattice: Lattice, scale: float) -> None:
        self._centers = dict(zip(map(tuple, lattice.axial.tolist()), (lattice.centers * scale).tolist(), strict=True))

    def _hex(self, axial: Axial) -> str:
        x, y = self._centers[axial]
        return f"the hex at [{x:.0f}, {y:.0f}]"

    def _further_anchor(self, schemes: Sequence[Naming]) -> str:
        axial = telling_hexes(schemes, list(self._centers))[0]
        *names, last = dict.fromkeys(scheme.axial_to_id(axial) for scheme in schemes)
        return f"add an anchor for {self._hex(axial)}, which may be {listing(names)} or {last}"

    def misfit(self, hex_id: str, axial: Axial, expected: str, witness: str) -> Finding:
        message = f"anchor {hex_id} is the odd one out: by {witness}, {self._hex(axial)} is {expected}"
        return Finding(code="anchor-misfit", at=hex_id, message=f"{message}; correct its id or its pixel")

    def nothing_fits(self, anchors: Sequence[str], suspects: Sequence[str], only_as_stated: bool) -> Finding:
        if only_as_stated:
            cause = "they agree with each other but not with `numbering`; correct that, or leave it out"
        elif suspects:
            cause = f"one of {listing(suspects)} is wrong; check them, or add an anchor to show which"
        else:
            cause = f"check that each of {listing(anchors)} has a column and a row, and a pixel inside that hex"
        return Finding(code="anchors-fit-nothing", message=f"no numbering scheme fits the anchors: {cause}")

    def ambiguous(self, schemes: Sequence[Naming]) -> Finding:
        message = f"the anchors fit more than one way of numbering the map; {self._further_anchor(schemes)}"
        return Finding(code="anchors-ambiguous", message=message)

    def not_unique(self, hex_id: str, one: Axial, other: Axial) -> Finding:
        message = f"{self._hex(one)} and {self._hex(other)} would both be {hex_id}"
        advice = "under `numbering`, give the counts more digits, or a separator"
        return Finding(code="ids-not-unique", message=f"{message}; {advice}")

    def assumed(self, schemes: Sequence[Naming]) -> Finding:
        message = "nothing shows how part of the map is numbered, so the commonest way is used"
        return _warning("numbering-assumed", f"{message}; to be sure, {self._further_anchor(schemes)}")

    def made_up(self, scheme: Numbering) -> Finding:
        first = min(self._centers, key=lambda axial: sum(scheme.axial_to_counts(axial)))
        return _warning(
            "numbers-made-up",
            f"no hex numbers could be read, so ids are made up: {self._hex(first)} is {scheme.axial_to_id(first)}; "
            "if the map has its own, give two or three as anchors",
        )

    def _one_of_each(self, sheets: SheetNumbering) -> str:
        cells: dict[int, list[Axial]] = {}
        for axial in self._centers:
            cells.setdefault(sheets.sheet_at(axial), []).append(axial)
        middles = (own[len(own) // 2] for _, own in sorted(cells.items()))
        return " and ".join(f"{self._hex(axial)} is {sheets.axial_to_id(axial)}" for axial in middles)

    def lettered(self, sheets: SheetNumbering) -> Finding:
        message = f"the image holds {len(sheets.schemes)} sheets that print the same numbers, so each gets a letter"
        advice = "for other prefixes, give anchors on each sheet"
        return _warning("numbering-assumed", f"{message}: {self._one_of_each(sheets)}; {advice}")

    def several_sheets(self, sheets: SheetNumbering) -> Finding:
        message = f"the image holds {len(sheets.schemes)} sheets that each count from their own corner"
        advice = f"give anchors on each, with a prefix for the sheet, so that {self._one_of_each(sheets)}"
        return _warning("numbers-irregular", f"{message}, but all are numbered as one; {advice}")

    def separator(self, scheme: Numbering, marked: str, axial: Axial) -> Finding:
        other = marked if scheme.format != marked else re.sub(r"\}.\{", "}{", marked)
        message = (
            f"the printed numbers seem to have a tiny dot or hyphen in them, and {self._hex(axial)} is taken to be "
            f"{scheme.axial_to_id(axial)}, not {replace(scheme, format=other).axial_to_id(axial)}; "
            "look at it, and give it as an anchor"
        )
        return _warning("numbering-assumed", message)

    def model_missing(self) -> Finding:
        message = "printed numbers cannot be read or checked: the rapidocr package has no model; reinstall mapkit"
        return _warning("number-model-missing", message)

    def print_differs(self, scheme: Naming, printed: Naming, hexes: Sequence[Axial], source: str) -> Finding:
        """`hexes` are those whose labels were read and are not as in `scheme`."""
        axial = min(hexes, key=lambda axial: sum(self._centers[axial]))
        message = (
            f"the printed numbers disagree with {source}{_offset(scheme, printed, list(self._centers))}: "
            f"{self._hex(axial)} is printed {printed.axial_to_id(axial)} but gets the id {scheme.axial_to_id(axial)}; "
            f"correct {source} if the print is right"
        )
        return _warning("print-disagrees", message)

    def misprint(self, axial: Axial, hex_id: str, expected: str, text: str) -> Finding:
        message = f"{self._hex(axial)} seems misprinted: it reads {text} where its neighbours call for {expected}"
        return _warning("number-misprinted", f"{message}; its id is {hex_id}", at=hex_id)

    def irregular(self, scheme: Naming, texts: Mapping[Axial, str]) -> Finding:
        cases = [f"{self._hex(axial)} reads {text}, not {scheme.axial_to_id(axial)}" for axial, text in texts.items()]
        return _warning(
            "numbers-irregular",
            f"the printed numbers do not follow one scheme ({'; '.join(cases[:_MAX_LISTED])}); if the image holds "
            "several sheets, give anchors on each, with a letter for the sheet, and otherwise check the grid there "
            "with `mapkit grid`",
        )


def _offset(scheme: Naming, printed: Naming, extent: list[Axial]) -> str:
    """The words for a scheme that is the printed one moved along one count, if it is."""
    if not (isinstance(scheme, Numbering) and isinstance(printed, Numbering)):
        return ""
    pairs = zip(map(scheme.axial_to_counts, extent), map(printed.axial_to_counts, extent), strict=True)
    offsets = {(abs(own[0] - theirs[0]), abs(own[1] - theirs[1])) for own, theirs in pairs}
    columns, rows = offsets.pop()
    if offsets or bool(columns) == bool(rows):
        return ""
    return f" by {counted(columns, 'column') if columns else counted(rows, 'row')} all over the map"
