"""Choose a map's numbering from anchors, from what is stated and from the print."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.numbers.cells import CellSampler
from mapkit.digitize.numbers.default_scheme import made_up
from mapkit.digitize.numbers.findings import NumberingFindings
from mapkit.digitize.numbers.fitting import PrintedNumbering, read_print
from mapkit.digitize.numbers.label_texts import normalized
from mapkit.digitize.numbers.margins import read_margins
from mapkit.digitize.numbers.misprints import find_misprints
from mapkit.digitize.numbers.printed_sheets import find_sheets
from mapkit.digitize.numbers.recognition import ModelMissingError
from mapkit.digitize.numbers.separator import lost_separator
from mapkit.files.findings import DataError, Finding
from mapkit.geometry.candidate_schemes import restated
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import Inference, counting, infer_numbering
from mapkit.geometry.numbering import Naming, Numbering
from mapkit.geometry.sheet_numbering import SheetNumbering, by_prefix, infer_sheets

_Stated = Mapping[str, Any]
_MIN_SPACING = 20  # pixels; a smaller hex has no room for a legible number
_MAX_MISPRINTS = 8  # more than these are not slips, but another scheme


@dataclass(frozen=True)
class Numbered:
    numbering: Numbering
    source: Literal["anchors", "print", "made-up"]
    findings: tuple[Finding, ...] = ()
    sheets: SheetNumbering | None = None  # where the image holds several; `numbering` is then that of the first

    def axial_to_id(self, axial: Axial) -> str:
        return (self.sheets or self.numbering).axial_to_id(axial)


class Numberer:
    """Numbers the hexes of one scan, which it reads once. Pixels in messages are those of `pixels` times `scale`."""

    def __init__(self, pixels: Pixels, lattice: Lattice, scale: float = 1.0) -> None:
        self._pixels = pixels
        self._lattice = lattice
        self._extent: list[Axial] = [(q, r) for q, r in lattice.axial.tolist()]
        self._findings = NumberingFindings(lattice, scale)
        self._model_findings: list[Finding] = []

    def number(self, anchors: Mapping[str, int], stated: _Stated | None = None) -> Numbered:
        """`anchors` gives the index of each id's hex; `stated` has any parts of `Numbering.to_json` but the origin."""
        stated = stated or {}
        if anchors:
            numbered = self._from_anchors({hex_id: self._extent[index] for hex_id, index in anchors.items()}, stated)
        elif self._printed_sheets and "format" not in stated:
            sheets = self._printed_sheets.lettered()
            findings = () if sheets is self._printed_sheets else (self._findings.lettered(sheets),)
            numbered = Numbered(sheets.schemes[0], "print", findings, sheets)
        elif self._print:
            numbered = self._from_print(self._print, stated)
        elif self._margins:
            numbered = self._as_stated(self._margins, self._extent[0], stated)
        else:
            scheme = made_up(self._lattice.orientation, self._extent, stated)
            numbered = Numbered(scheme, "made-up", (self._findings.made_up(scheme),))
        self._require_unique(numbered)
        checks = self._check(numbered, self._print) if self._print else self._model_findings
        return replace(numbered, findings=(*numbered.findings, *checks))

    @cached_property
    def _print(self) -> PrintedNumbering | None:
        if self._lattice.spacing < _MIN_SPACING:
            return None
        try:
            return read_print(CellSampler(self._pixels, self._lattice), self._extent)
        except ModelMissingError:
            self._model_findings.append(self._findings.model_missing())
            return None

    @cached_property
    def _margins(self) -> list[Numbering]:
        if self._lattice.spacing < _MIN_SPACING or self._model_findings:
            return []
        with suppress(ModelMissingError):
            return read_margins(self._pixels, self._lattice, self._extent)
        self._model_findings.append(self._findings.model_missing())
        return []

    @cached_property
    def _misprints(self) -> dict[Axial, str]:
        """The labels that are at odds with the scheme of the print."""
        if not self._print:
            return {}
        found = self._print.outliers if self._print.is_irregular else self._misprints_by(self._print.numbering)
        return {self._extent[index]: text for index, text in found.items()}

    def _misprints_by(self, scheme: Naming) -> dict[int, str]:
        return find_misprints(self._print, lambda index: scheme.axial_to_id(self._extent[index])) if self._print else {}

    @cached_property
    def _printed_sheets(self) -> SheetNumbering | None:
        _ = self._misprints  # the search for these reads the labels of a sheet that is too small to be sampled
        return find_sheets(self._print, self._extent) if self._print else None

    @cached_property
    def _sheet_misprints(self) -> dict[Axial, str]:
        found = self._misprints_by(self._printed_sheets) if self._printed_sheets else {}
        return {self._extent[index]: text for index, text in found.items()}

    def _infer(self, ids: Mapping[str, Axial], stated: _Stated) -> Inference:
        return infer_numbering(self._lattice.orientation, ids, self._extent, stated)

    def _from_anchors(self, ids: Mapping[str, Axial], stated: _Stated) -> Numbered:
        found = self._infer(ids, stated)
        if found.best is None or found.misfits:
            if choices := infer_sheets(self._lattice.orientation, ids, self._extent, stated):
                return self._from_sheets(choices)
            raise DataError(self._misfits(found, ids, stated))
        best, rivals, spellings = found.best, found.rivals, found.spellings
        if (rivals or spellings) and self._print:
            # The print may lack a sheet's letter that the anchors have.
            prefix, _, suffix = best.literals
            read = {prefix + _body(self._print.numbering, axial) + suffix: axial for axial in self._read(self._print)}
            both = self._infer({**read, **ids}, stated)
            if both.best and both.fits and all(read.get(hex_id, axial) == axial for hex_id, axial in ids.items()):
                best, rivals, spellings = both.best, both.rivals, both.spellings
            elif alike := self._counting_as_printed([best, *rivals], self._print):
                best, rivals, spellings = alike[0], tuple(alike[1:]), spellings if alike[0] == best else ()
        if rivals and not self._print:
            for scheme in self._margins[:1]:
                if all(scheme.axial_to_id(axial) == hex_id for hex_id, axial in ids.items()) and not stated:
                    best, rivals, spellings = scheme, (), ()
        if rivals:
            raise DataError([self._findings.ambiguous([best, *rivals])])
        return Numbered(best, "anchors", (self._findings.assumed([best, *spellings]),) if spellings else ())

    def _from_sheets(self, choices: list[SheetNumbering]) -> Numbered:
        if printed := self._printed_sheets:
            choices = [replace(choice, start=min(choice.start, printed.start)) for choice in choices]
            choices = [choice for choice in choices if not self._differing(choice, printed)][:1] or choices
        # Ids that differ only in their padding or letters name the same hexes.
        ways = {tuple((s.origin, s.stagger, s.column_first) for s in c.schemes): c for c in reversed(choices)}
        if len(ways) > 1:
            raise DataError([self._findings.ambiguous(list(ways.values()))])
        findings = (self._findings.assumed(choices),) if len(choices) > 1 else ()
        return Numbered(choices[0].schemes[0], "anchors", findings, choices[0])

    def _differing(self, sheets: SheetNumbering, printed: SheetNumbering) -> list[Axial]:
        return [axial for axial in self._extent if normalized(sheets.body(axial)) != normalized(printed.body(axial))]

    def _counting_as_printed(self, schemes: list[Numbering], printed: PrintedNumbering) -> list[Numbering]:
        """The schemes that count the same way as the print, wherever they start."""
        hexes = self._read(printed)
        way = counting(printed.numbering, hexes[0], hexes)
        return [scheme for scheme in schemes if counting(scheme, hexes[0], hexes) == way]

    def _misfits(self, found: Inference, ids: Mapping[str, Axial], stated: _Stated) -> list[Finding]:
        only_as_stated = bool(stated) and self._infer(ids, {}).fits
        misfits, witness = ({} if only_as_stated else found.misfits), "the other anchors"
        if not misfits and not only_as_stated and self._print:
            printed = {hex_id: self._print.numbering.axial_to_id(axial) for hex_id, axial in ids.items()}
            misfits, witness = {given: text for given, text in printed.items() if given != text}, "the printed numbers"
            if len(misfits) == len(ids):
                misfits = {}
        findings = [self._findings.misfit(hex_id, ids[hex_id], right, witness) for hex_id, right in misfits.items()]
        findings = findings or [self._findings.nothing_fits(list(ids), found.suspects, only_as_stated)]
        if self._printed_sheets and len(by_prefix(ids)) == 1:
            findings.append(self._findings.several_sheets(self._printed_sheets.lettered()))
        return findings

    def _from_print(self, printed: PrintedNumbering, stated: _Stated) -> Numbered:
        schemes, known = [printed.numbering, *printed.unsettled], min(self._read(printed))
        if "format" in stated or not (lost := lost_separator(printed, self._extent)):
            return self._as_stated(schemes, known, stated)
        marked = printed.numbering.format.replace("}{", "}" + lost.mark + "{")
        text = marked if lost.is_seen else printed.numbering.format
        numbered = self._as_stated(schemes, known, {**stated, "format": text})
        return replace(
            numbered, findings=(self._findings.separator(numbered.numbering, marked, known), *numbered.findings)
        )

    def _as_stated(self, printed: list[Numbering], known: Axial, stated: _Stated) -> Numbered:
        """The first of the schemes that the print allows, changed as the recipe says, around a hex that was read."""

        def as_stated(scheme: Numbering) -> Numbering:
            counts, changed = scheme.axial_to_counts(known), restated(scheme, stated)
            return changed.moved(counts if changed.column_first == scheme.column_first else counts[::-1], known)

        best, *rest = map(as_stated, printed)
        others = [other for other in rest if any(other.axial_to_id(a) != best.axial_to_id(a) for a in self._extent)]
        return Numbered(best, "print", (self._findings.assumed([best, *others]),) if others else ())

    def _check(self, numbered: Numbered, printed: PrintedNumbering) -> list[Finding]:
        """Where the print is at odds with the numbering, or with itself."""
        if sheets := self._printed_sheets:
            return self._check_sheets(numbered, sheets)
        scheme, theirs, findings = numbered.numbering, printed.numbering, []
        if numbered.sheets:  # the print was read on one of them
            scheme = numbered.sheets.schemes[numbered.sheets.sheet_at(self._read(printed)[0])]
        differing = [a for a in self._read(printed) if normalized(_body(scheme, a)) != normalized(_body(theirs, a))]
        if differing:
            source = "the anchors" if numbered.source == "anchors" else "`numbering`"
            findings.append(self._findings.print_differs(scheme, theirs, differing, source))
        return findings + self._slips(numbered, theirs, self._misprints, printed.is_irregular)

    def _check_sheets(self, numbered: Numbered, printed: SheetNumbering) -> list[Finding]:
        if not numbered.sheets:
            return [self._findings.several_sheets(printed.lettered())]
        differing = self._differing(numbered.sheets, printed)
        findings = (
            [self._findings.print_differs(numbered.sheets, printed, differing, "the anchors")] if differing else []
        )
        return findings + self._slips(numbered, printed, self._sheet_misprints, False)

    def _slips(self, numbered: Numbered, printed: Naming, texts: dict[Axial, str], irregular: bool) -> list[Finding]:
        if irregular or len(texts) > _MAX_MISPRINTS:
            return [self._findings.irregular(printed, texts)]
        return [self._findings.misprint(a, numbered.axial_to_id(a), printed.axial_to_id(a), texts[a]) for a in texts]

    def _read(self, printed: PrintedNumbering) -> list[Axial]:
        return [self._extent[index] for index in printed.confirmed]

    def _require_unique(self, numbered: Numbered) -> None:
        seen: dict[str, Axial] = {}
        for axial in self._extent:
            hex_id = numbered.axial_to_id(axial)
            if (other := seen.setdefault(hex_id, axial)) != axial:
                raise DataError([self._findings.not_unique(hex_id, other, axial)])


def _body(scheme: Numbering, axial: Axial) -> str:
    """A hex's id without what stands before and after its counts."""
    prefix, _, suffix = scheme.literals
    return scheme.axial_to_id(axial).removeprefix(prefix).removesuffix(suffix)
