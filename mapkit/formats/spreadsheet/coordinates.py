"""Where hexes lie when a table gives no coordinates. Which lanes are shifted is proved or asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from mapkit.files.findings import Finding, data_error, input_error
from mapkit.formats.nodes import shown
from mapkit.geometry.candidate_schemes import schemes_naming
from mapkit.geometry.hexes import DIRECTION_NAMES, DIRECTIONS, Orientation, distance
from mapkit.geometry.numbering import DOUBLED, STAGGERS, Numbering, Stagger
from mapkit.model.layout import Layout

Counts = dict[str, tuple[int, int]]  # the column and row of each hex
_Pair = tuple[tuple[int, int], tuple[int, int]]  # those of two neighbours

_MAX_ID_LENGTH = 40
_MIN_DOUBLED_SHARE = 0.85  # of the hexes; ordinary ids have each parity about equally often


def counts_in_ids(ids: Sequence[str], file: str) -> Counts:
    """Each id read as a column and then a row, in the most usual way that fits them all."""
    usual = sorted(ids, key=len)[len(ids) // 2]
    schemes = schemes_naming("flat", usual, (0, 0)) if len(usual) <= _MAX_ID_LENGTH else []
    plain = [s for s in schemes if s.column_first and s.stagger == "even" and not any(c.descending for c in s.counters)]
    misfit = usual
    for scheme in plain:
        stranger = next((hex_id for hex_id in ids if scheme.id_to_counts(hex_id) is None), None)
        if stranger is None:
            return {hex_id: counts for hex_id in ids if (counts := scheme.id_to_counts(hex_id))}
        misfit = stranger if scheme is plain[0] else misfit
    message = f"cannot find a column and a row in the id {shown(misfit)}; correct it, or add columns q and r"
    raise data_error("no-coordinates", message, file)


def layout_from_counts(
    counts: Counts,
    hexsides: Sequence[tuple[str, str]],
    orientation: Orientation | None,
    stagger: Stagger | None,
    file: str,
    from_ids: bool,
) -> tuple[Layout, Finding]:
    """The layout, and a note of how it was chosen. `hexsides` are pairs of hex ids, or a hex id and a direction."""
    directions = {second for _, second in hexsides if second in DIRECTION_NAMES}
    pairs = [(counts[a], counts[b]) for a, b in hexsides if a in counts and b in counts and b not in DIRECTION_NAMES]
    orientations = [orientation] if orientation else [o for o in DIRECTIONS if directions <= set(DIRECTIONS[o])]
    if doubled := _doubling(counts, pairs, file):
        return _doubled_layout(counts, pairs, orientations or ["flat"], doubled, file, from_ids)
    schemes = [
        Numbering(each, stagger=shift)
        for each in orientations or ["flat"]
        for shift in ([stagger] if stagger else STAGGERS)
    ]
    fits = [sum(distance(s.counts_to_axial(*a), s.counts_to_axial(*b)) == 1 for a, b in pairs) for s in schemes]
    best = [scheme for scheme, fit in zip(schemes, fits, strict=True) if fit == max(fits)]
    scheme = best[0]
    lanes, shifted = ("columns", "low") if scheme.orientation == "flat" else ("rows", "to the right")
    is_one_lane = len({both[scheme.orientation == "pointy"] for both in counts.values()}) == 1
    fits_both = {replace(scheme, stagger="odd"), replace(scheme, stagger="even")} <= set(best)
    if fits_both and not stagger and not is_one_lane:
        message = (
            f"nothing here tells whether the odd or the even {lanes} sit half a hex {shifted}, and so which hexes are "
            "neighbours; look at the map and give --stagger odd or --stagger even"
        )
        pointy = "" if orientation else " (with --orientation pointy if its hexes have pointy tops)"
        raise input_error("parity-unknown", message + pointy, file)
    tops = f"{scheme.orientation} tops" + ("" if orientation else " (see --orientation)")
    why = "as asked" if stagger else "which makes no difference" if is_one_lane else "as the hexsides show"
    message = f"laid the hexes out by column and then row, with {tops} and the stagger {scheme.stagger}, {why}"
    axial = {hex_id: scheme.counts_to_axial(*both) for hex_id, both in counts.items()}
    note = Finding(file=file, severity="note", code="assumed", message=message)
    if gap := _skipped_lane(counts):
        advice = "so the map is in parts that do not touch. If the numbering only skips there, add columns q and r"
        note = replace(note, severity="warning", message=f"{message}; {gap}, {advice}")
    return Layout(scheme.orientation, axial), note


def _skipped_lane(counts: Counts) -> str | None:
    """Some maps have no column I, and some count their rows in tens."""
    for axis, noun in enumerate(("column", "row")):
        lanes = {both[axis]: hex_id for hex_id, both in reversed(counts.items())}
        for one, other in pairwise(sorted(lanes)):
            if other > one + 1:
                return f"no hex lies between the {noun}s of {shown(lanes[one])} and {shown(lanes[other])}"
    return None


def _doubling(counts: Counts, pairs: list[_Pair], file: str) -> Stagger | None:
    """Whether the ids count in twos. Counted in ones, hardly a hex of such a table would touch the next in its lane."""
    odd = [hex_id for hex_id, both in counts.items() if sum(both) % 2]
    even = [hex_id for hex_id, both in counts.items() if not sum(both) % 2]
    strays, most = sorted((odd, even), key=len)
    cells = {counts[hex_id] for hex_id in most}
    is_block = all(any((c + dc, r + dr) in cells for c, r in cells) for dc, dr in ((1, 1), (1, -1)))
    if not is_block or len(most) < _MIN_DOUBLED_SHARE * len(counts) or any(sum(a + b) % 2 for a, b in pairs):
        return None
    if strays:
        message = (
            f"the ids count in twos, as in A1 A3, but {shown(strays[0])} does not; correct it, or add columns q and r"
        )
        raise data_error("no-coordinates", message, file)
    return DOUBLED[most is odd]


def _doubled_layout(
    counts: Counts, pairs: list[_Pair], orientations: list[Orientation], stagger: Stagger, file: str, from_ids: bool
) -> tuple[Layout, Finding]:
    """An id is taken to name its lane first, whichever way lanes run, unless the hexsides show otherwise."""

    def scheme(choice: tuple[Orientation, int]) -> Numbering:
        return Numbering(choice[0], stagger=stagger)

    def fit(choice: tuple[Orientation, int]) -> int:
        return sum(distance(*(scheme(choice).counts_to_axial(*c[:: choice[1]]) for c in pair)) == 1 for pair in pairs)

    orders: dict[Orientation, tuple[int, ...]] = {"flat": (1, -1), "pointy": (-1, 1)}
    choices = [(each, order) for each in orientations for order in (orders[each] if from_ids else (1,))]
    orientation, order = best = max(choices, key=fit)
    layout = Layout(orientation, {i: scheme(best).counts_to_axial(*both[::order]) for i, both in counts.items()})
    example = max(layout.axial, key=lambda hex_id: len(layout.neighbours(hex_id)))
    message = (
        f"the ids count in twos, so no stagger is needed; with {orientation} tops (see --orientation), {example} "
        f"borders {', '.join(sorted(layout.neighbours(example).values()))}. If it does not, add columns q and r"
    )
    return layout, Finding(file=file, severity="note", code="assumed", message=message)
