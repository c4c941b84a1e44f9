"""Labels that one scheme does not explain may be those of further sheets, each counting from its own corner."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, islice

from mapkit.digitize.numbers.fitting import AGREES, MIN_AGREEING, PrintedNumbering
from mapkit.geometry.hexes import Axial
from mapkit.geometry.sheet_numbering import MAX_SHEETS, SheetNumbering, joined, schemes_like


def find_sheets(printed: PrintedNumbering, extent: Sequence[Axial]) -> SheetNumbering | None:
    """Add sheets greedily while each explains enough further labels. None if the image is of one sheet."""
    sheets = SheetNumbering((printed.numbering,))
    while len(sheets.schemes) < MAX_SHEETS:
        more, gain = _with_one_more(sheets, printed, extent)
        if gain < 2:
            break
        _read_further(more, printed, extent)
        more, gain = _with_one_more(sheets, printed, extent)
        if gain < MIN_AGREEING:
            break
        sheets = more
    return sheets if len(sheets.schemes) > 1 else None


def _with_one_more(
    sheets: SheetNumbering, printed: PrintedNumbering, extent: Sequence[Axial]
) -> tuple[SheetNumbering, int]:
    """The best numbering with another sheet, and how many more labels it explains."""
    texts = printed.texts

    def agreeing(numbering: SheetNumbering) -> set[int]:
        return {index for index in texts if texts[index].chance(numbering.axial_to_id(extent[index])) >= AGREES}

    before = agreeing(sheets)
    known = [(label.text, extent[index]) for index, label in texts.items()]
    strays = [(texts[index].text, extent[index]) for index in texts if index not in before and texts[index].text]
    schemes = dict.fromkeys(scheme for stray in strays for scheme in schemes_like(printed.numbering, *stray))
    choices = [sheets, *(joined((*sheets.schemes, scheme), known) for scheme in schemes)]
    best = max(choices, key=lambda choice: len(agreeing(choice)))
    return best, len(agreeing(best)) - len(before)


def _read_further(sheets: SheetNumbering, printed: PrintedNumbering, extent: Sequence[Axial]) -> None:
    """Read labels that tell most of the last sheet: in lanes of each parity, and where a count from 0 would begin."""
    last, order = len(sheets.schemes) - 1, printed.labels.reading_order
    counts = {index: sheets.schemes[last].axial_to_counts(extent[index]) for index in order}
    own = [index for index in order if sheets.sheet_at(extent[index]) == last]
    lane = sheets.schemes[last].orientation == "pointy"
    kinds = [(index for index in own if counts[index][lane] % 2), (i for i in own if not counts[i][lane] % 2)]
    kinds.append(index for index in order if min(counts[index]) == 0)
    for index in chain.from_iterable(islice(kind, MIN_AGREEING) for kind in kinds):
        printed.texts[index]
