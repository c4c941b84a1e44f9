"""Choose a map's numbering from anchors, from what is stated and from the print."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.files.findings import DataError, Finding, data_error, listing
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import Inference, infer_numbering, telling_hexes
from mapkit.geometry.numbering import STAGGERS, Counter, Numbering
from mapkit.geometry.spellings import restated

Stated = Mapping[str, Any]


@dataclass(frozen=True)
class Numbered:
    numbering: Numbering
    source: Literal["anchors", "print", "made-up"]
    findings: tuple[Finding, ...] = ()


class Numberer:
    """Numbers the hexes of one scan. Pixels in messages are those of `pixels` times `scale`."""

    def __init__(self, pixels: Pixels, lattice: Lattice, scale: float = 1.0) -> None:
        self._lattice = lattice
        self._scale = scale
        self._extent: list[Axial] = [(q, r) for q, r in lattice.axial.tolist()]

    def number(self, anchors: Mapping[str, int], stated: Stated | None = None) -> Numbered:
        """`anchors` gives the index of each id's hex; `stated` holds any parts of `Numbering.to_json` but the origin."""
        numbered = self._from_anchors(anchors, stated) if anchors else self._made_up(stated)
        self._require_unique(numbered.numbering)
        return numbered

    def _from_anchors(self, anchors: Mapping[str, int], stated: Stated | None) -> Numbered:
        ids = {hex_id: self._extent[index] for hex_id, index in anchors.items()}
        found = infer_numbering(self._lattice.orientation, ids, self._extent, stated)
        if found.best is None or found.misfits:
            raise DataError(self._misfits(found, ids, stated))
        if found.rivals:
            advice = self._further_anchor([found.best, *found.rivals])
            raise data_error("anchors-ambiguous", f"the anchors fit more than one way of numbering the map; {advice}")
        return Numbered(found.best, "anchors", self._spelling_doubt(found.best, found.spellings))

    def _misfits(self, found: Inference, ids: Mapping[str, Axial], stated: Stated | None) -> list[Finding]:
        if found.misfits:
            return [
                Finding(
                    code="anchor-misfit",
                    at=hex_id,
                    message=f"anchor {hex_id} is the odd one out: by the other anchors, the hex at "
                    f"{self._pixel(ids[hex_id])} is {expected}; correct its id or its pixel",
                )
                for hex_id, expected in found.misfits.items()
            ]
        if stated and infer_numbering(self._lattice.orientation, ids, self._extent).fits:
            cause = "the anchors agree with each other but not with `numbering`; correct that, or leave it out"
        elif found.suspects:
            cause = f"one of {listing(found.suspects)} is wrong; check them, or add an anchor to show which"
        else:
            cause = f"check that each of {listing(ids)} has a column and a row, and a pixel inside that hex"
        return [Finding(code="anchors-fit-nothing", message=f"no numbering scheme fits the anchors: {cause}")]

    def _spelling_doubt(self, best: Numbering, spellings: Sequence[Numbering]) -> tuple[Finding, ...]:
        if not spellings:
            return ()
        advice = self._further_anchor([best, *spellings])
        message = f"nothing shows how some ids are spelled, so the commonest way is used; to be sure, {advice}"
        return (Finding(severity="warning", code="spelling-assumed", message=message),)

    def _further_anchor(self, schemes: Sequence[Numbering]) -> str:
        axial = telling_hexes(schemes, self._extent)[0]
        first, *others = dict.fromkeys(scheme.axial_to_id(axial) for scheme in schemes)
        return f"add an anchor for the hex at {self._pixel(axial)}, which may be {first} or else {listing(others)}"

    def _made_up(self, stated: Stated | None) -> Numbered:
        """Count from 1 at the map's edges, staggered so that the first row is as full as it can be."""
        plain = Numbering(self._lattice.orientation)
        if (digits := len(str(self._counts(self._from_one(plain)).max()))) > plain.row.digits:
            plain = replace(plain, column=Counter(digits), row=Counter(digits))
        schemes = [self._from_one(restated(replace(plain, stagger=s), stated or {})) for s in STAGGERS[:2]]
        scheme = min(schemes, key=self._raggedness)
        first = min(self._extent, key=lambda axial: sum(scheme.axial_to_counts(axial)))
        message = (
            f"no hex numbers could be read, so ids are made up: the hex at {self._pixel(first)} is "
            f"{scheme.axial_to_id(first)}; if the map has its own, give two or three as anchors"
        )
        return Numbered(scheme, "made-up", (Finding(severity="warning", code="numbers-made-up", message=message),))

    def _from_one(self, scheme: Numbering) -> Numbering:
        for _ in range(2):  # moving by an odd number of lanes changes the count along them
            column, row = self._counts(scheme).min(axis=0).tolist()
            across, down = scheme.counts_to_axial(column, row), scheme.counts_to_axial(1, 1)
            q, r = np.add(scheme.origin, across) - down
            scheme = replace(scheme, origin=(int(q), int(r)))
        return scheme

    def _raggedness(self, scheme: Numbering) -> tuple[int, int]:
        counts = self._counts(scheme)
        return int(counts.sum(axis=1).min()), int(counts.sum())

    def _counts(self, scheme: Numbering) -> np.ndarray:
        return np.array([scheme.axial_to_counts(axial) for axial in self._extent])

    def _require_unique(self, scheme: Numbering) -> None:
        seen: dict[str, Axial] = {}
        for axial in self._extent:
            hex_id = scheme.axial_to_id(axial)
            if (other := seen.setdefault(hex_id, axial)) != axial:
                raise data_error(
                    "ids-not-unique",
                    f"the hexes at {self._pixel(other)} and {self._pixel(axial)} would both be {hex_id}; "
                    "give the ids more digits, or a separator between column and row",
                )

    @cached_property
    def _indices(self) -> dict[Axial, int]:
        return {axial: index for index, axial in enumerate(self._extent)}

    def _pixel(self, axial: Axial) -> str:
        x, y = self._lattice.centers[self._indices[axial]] * self._scale
        return f"[{x:.0f}, {y:.0f}]"
