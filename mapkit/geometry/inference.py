"""From a few hex ids, or from thousands, to the scheme that numbers the map."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from mapkit.geometry.candidate_schemes import oddness, schemes_naming
from mapkit.geometry.hexes import Axial, Orientation, distance
from mapkit.geometry.numbering import DOUBLED, Naming, Numbering

SAMPLE = 150  # hexes that stand for the map's inside
_SEEDS = 5  # ids that schemes are drawn from when some ids are wrong
_VOTERS = 24  # ids that schemes are first tried on
NEGATIVE_MARGIN = 0.1  # the share of a map that may be margin, and so come before the first row or column
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class Inference:
    """What some ids tell of a map's numbering.

    `best` is the most usual scheme that fits them all. When none does, it is the one that fits most, with the others
    in `misfits`; it is None when no scheme fits most, or when it is not clear which ids are wrong.
    """

    best: Numbering | None
    rivals: tuple[Numbering, ...] = ()  # fit as well, but count another way: a true ambiguity
    spellings: tuple[Numbering, ...] = ()  # count as `best` does, but spell some of the map's ids otherwise
    misfits: Mapping[str, str] = field(default_factory=dict)  # each odd id, and the id that the others give its hex
    suspects: tuple[str, ...] = ()  # with no `best`: leave out any one of these, and the rest fit

    @property
    def fits(self) -> bool:
        """Whether `best` gives every id as it was given."""
        return self.best is not None and not self.misfits


def infer_numbering(
    orientation: Orientation,
    ids: Mapping[str, Axial],
    extent: Sequence[Axial],
    stated: Mapping[str, Any] | None = None,
) -> Inference:
    """Find the schemes that give these ids to these hexes, on a map that has the hexes in `extent`.

    `stated` holds parts of the scheme that are known, in the shape of `Numbering.to_json`.

    >>> found = infer_numbering("flat", {"0101": (0, 0), "1410": (13, 3)}, [(0, 0), (1, 0), (13, 3)])
    >>> found.best.axial_to_id((1, 0)), found.rivals
    ('0201', ())
    """
    if not ids:
        return Inference(None)
    given = list(ids.items())
    extent = extent or list(ids.values())
    shortest = min(given, key=lambda item: len(item[0]))
    trials = [*spread(given, _VOTERS), *given]  # far-flung ids first, as they rule out most
    schemes = [
        scheme
        for scheme in schemes_naming(orientation, *shortest, stated)
        if all(scheme.axial_to_id(axial) == hex_id for hex_id, axial in trials)
    ]
    if schemes:
        return _weigh(_plausible(schemes, extent, stated), shortest[1], extent, {})

    schemes = _plausible(_fitting_most(orientation, given, stated), extent, stated)
    verdicts = {tuple(_misfits(scheme, given)) for scheme in schemes}
    if len(verdicts) == 1:
        return _weigh(schemes, shortest[1], extent, _misfits(schemes[0], given))
    return Inference(None, suspects=tuple(hex_id for hex_id in ids if (hex_id,) in verdicts))


def telling_hexes(schemes: Sequence[Naming], extent: Sequence[Axial]) -> list[Axial]:
    """Hexes on which the schemes disagree: those with the most different ids first, and then the most central."""
    sample = spread(extent, SAMPLE)
    middle = (sum(q for q, _ in sample) // len(sample), sum(r for _, r in sample) // len(sample))
    names = {axial: len({scheme.axial_to_id(axial) for scheme in schemes}) for axial in (*sample, *rim_hexes(extent))}
    return sorted((axial for axial in names if names[axial] > 1), key=lambda a: (-names[a], distance(a, middle), a))


def spread(items: Sequence[_Item], most: int) -> list[_Item]:
    """At most so many items, taken evenly from first to last."""
    if len(items) <= most:
        return list(items)
    return [items[i * (len(items) - 1) // max(most - 1, 1)] for i in range(most)]


def _misfits(scheme: Numbering, given: Iterable[tuple[str, Axial]]) -> dict[str, str]:
    return {hex_id: named for hex_id, axial in given if (named := scheme.axial_to_id(axial)) != hex_id}


def _fitting_most(
    orientation: Orientation, given: list[tuple[str, Axial]], stated: Mapping[str, Any] | None
) -> list[Numbering]:
    """The schemes that fit the most ids, if that is more than half of them."""
    drawn = (scheme for seed in spread(given, _SEEDS) for scheme in schemes_naming(orientation, *seed, stated))
    schemes = list(dict.fromkeys(drawn))
    for voters in (spread(given, _VOTERS), given):
        wrong = [len(_misfits(scheme, voters)) for scheme in schemes]
        fewest = min(wrong, default=len(voters))
        if 2 * fewest >= len(voters):
            return []
        schemes = [scheme for scheme, count in zip(schemes, wrong, strict=True) if count == fewest]
    return sorted(schemes, key=oddness)


def _plausible(schemes: list[Numbering], extent: Sequence[Axial], stated: Mapping[str, Any] | None) -> list[Numbering]:
    """Leave out schemes that no publisher would choose, or that the author would have stated, if others remain."""
    for name in ("column", "row"):
        if stated and name in stated:
            schemes = [scheme for scheme in schemes if not getattr(scheme, name).descending] or schemes
    sample = spread(extent, SAMPLE)
    negative = [sum(map(scheme.is_negative, sample)) / len(sample) for scheme in schemes]
    limit = min(negative, default=0) + NEGATIVE_MARGIN
    schemes = [scheme for scheme, share in zip(schemes, negative, strict=True) if share <= limit]
    return [scheme for scheme in schemes if scheme.stagger not in DOUBLED] or schemes


def _weigh(schemes: list[Numbering], known: Axial, extent: Sequence[Axial], misfits: dict[str, str]) -> Inference:
    """Sort schemes that fit equally, the most usual first, into the best, its rivals and its other spellings."""
    rim = rim_hexes(extent)
    by_names: dict[tuple[str, ...], Numbering] = {}
    for scheme in schemes:
        by_names.setdefault(tuple(map(scheme.axial_to_id, rim)), scheme)
    by_counting: dict[Hashable, list[Numbering]] = {}
    for scheme in by_names.values():
        by_counting.setdefault(counting(scheme, known, rim), []).append(scheme)
    (best, *spellings), *others = by_counting.values()
    rivals = [group[0] for group in others]
    return Inference(best, tuple(rivals), tuple(spellings), misfits)


def counting(scheme: Numbering, known: Axial, hexes: list[Axial]) -> Hashable:
    """How the first and second counts move from a known hex to the others: a scheme with its spelling left out."""
    column, row = scheme.axial_to_counts(known)
    moves = ((c - column, r - row) for c, r in map(scheme.axial_to_counts, hexes))
    return tuple(move if scheme.column_first else move[::-1] for move in moves)


def rim_hexes(extent: Sequence[Axial]) -> list[Axial]:
    """The two ends of every straight line of hexes. Schemes that agree on these agree on the rest."""
    first: dict[tuple[int, int], Axial] = {}
    last: dict[tuple[int, int], Axial] = {}
    for axial in sorted(extent):
        for line in enumerate((*axial, sum(axial))):
            first.setdefault(line, axial)
            last[line] = axial
    return sorted({*first.values(), *last.values()})
