"""Which labels are place names, and of which hexes, by expectation-maximization from a few examples.

A label is a place name if it is lettered like other place names and stands beside a settlement. A hex is a settlement
if hexes of its class, or symbols that look like its own, tend to have a place name beside them. Each estimate
improves the other, so a kind of town of which there is no example is still found.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.digitize.words.labels import Label
from mapkit.digitize.words.symbols import Blobs

Class = tuple[str, str]  # a layer and a name

MAX_GAP = 1.5  # from a label to the centre of the hex that it names; this and the next three are in hex units
_MAX_SYMBOL_GAP = 0.7
_SYMBOL_GAP = 0.16  # the usual gap between a label and the edge of its symbol
_CLOSE = 0.25  # a blob this far from a label still partly stands by it
_ROUNDS = 8
_EXAMPLE_WEIGHT = 2.0
_STYLE_BANDWIDTH = 0.9
_ALIKE_BLOBS = 16
_BLOB_BANDWIDTH = 28.0
_SYMBOL_RATE = 0.55  # blobs that stand by names less often than this mostly do so by chance
_ANY_LABEL = 0.55  # how far a label counts for a blob beside it, even if it is not thought to be a name
_MAX_SYMBOL_RATIO = 10
_MIN_WITHOUT_SYMBOL = 0.25  # the share of names whose symbol is not found
_MIN_CLASS_RATE = 0.15  # the share of a class's hexes that have names, if it is one of settlements
_MIN_ORDINARY_SHARE = 0.08  # of names, on other classes; a settlement's class may be misread
_MISREAD_RATE = 0.5  # the chance that a misread hex is a settlement with a name
_RARE = 0.6  # names that every class is credited with
_USUAL_GAP = 0.4  # from a label to its hex's centre, until the examples tell
_OFFSET_BANDWIDTH = 0.12
_HABIT = 0.3  # the weight of where other names stand, against mere nearness


@dataclass(frozen=True, eq=False)
class Matches:
    """Pairs of a label and a hex near it, and what was learnt about settlements."""

    labels: Indices
    hexes: Indices
    chances: Floats  # that the label is this hex's name
    settled: Floats  # for every hex, the chance that one of its class or with its symbol has a name
    classes: frozenset[Class]  # those that are settlements


class Matcher:
    """Holds what does not depend on the examples."""

    def __init__(self, labels: Sequence[Label], blobs: Blobs, lattice: Lattice, on_map: Mask) -> None:
        self.labels, self._lattice, self._on_map = labels, lattice, on_map
        spacing = lattice.spacing
        gaps = np.array([label.box.gaps(lattice.centers) for label in labels]).reshape(-1, len(lattice)) / spacing
        self.pair_label, self.pair_hex = np.nonzero((gaps < MAX_GAP) & on_map)
        self._gaps = gaps[self.pair_label, self.pair_hex]
        centers = np.array([label.box.center for label in labels]).reshape(-1, 2)
        self._offsets = (centers[self.pair_label] - lattice.centers[self.pair_hex]) / spacing
        self._link_blobs(blobs)
        vectors = np.array([label.lettering.vector() for label in labels]).reshape(-1, 9)
        scripts = np.array([label.lettering.script for label in labels])
        self._style_parts = (vectors[:, None] - vectors) ** 2
        self._same_script = scripts[:, None] == scripts
        self._alike = np.exp(-self._style_parts.sum(axis=2) / (2 * _STYLE_BANDWIDTH**2)) * self._same_script
        np.fill_diagonal(self._alike, 0)

    def _link_blobs(self, blobs: Blobs) -> None:
        """Links join a pair to each blob of its hex that is near its label."""
        spacing = self._lattice.spacing
        pairs = {pair: n for n, pair in enumerate(zip(self.pair_label.tolist(), self.pair_hex.tolist(), strict=True))}
        self._blob_hex = self._lattice_cells(blobs.points)
        links = []
        for index, label in enumerate(self.labels):
            gaps = (label.box.gaps(blobs.points) - blobs.radii).clip(0) / spacing
            perimeter = 2 * (label.box.width + label.box.height) / spacing
            for blob in np.flatnonzero(gaps < _MAX_SYMBOL_GAP).tolist():
                if (pair := pairs.get((index, self._blob_hex[blob]))) is not None:
                    band = (perimeter + 2 * np.pi * _SYMBOL_GAP) * (_SYMBOL_GAP + blobs.radii[blob] / spacing)
                    links.append((pair, blob, np.exp(-gaps[blob] / _SYMBOL_GAP) / band, gaps[blob]))
        table = np.array(links).reshape(-1, 4)
        self._link_pair, self._link_blob = table[:, :2].T.astype(np.intp)
        self._link_density, self._link_closeness = table[:, 2], np.exp(-((table[:, 3] / _CLOSE) ** 2))
        self._linked = np.unique(self._link_blob)
        self._look_alikes, distances = blobs.nearest_alike(self._linked, _ALIKE_BLOBS)
        apart = np.linalg.norm(blobs.points[self._look_alikes] - blobs.points[self._linked, None], axis=2) > spacing
        self._likeness = np.exp(-((distances / _BLOB_BANDWIDTH) ** 2) / 2) * apart

    def _lattice_cells(self, points: Floats) -> Indices:
        centers = self._lattice.centers
        chunks = np.array_split(points, len(points) // 1000 + 1)
        return np.concatenate([((centers**2).sum(axis=1) - 2 * chunk @ centers.T).argmin(axis=1) for chunk in chunks])

    def match(
        self,
        classes: Sequence[Collection[Class]],
        unsure: Mapping[str, Floats],
        shown: Mapping[int, int],
        known: Mapping[int, bool],
        plausible: Floats,
    ) -> Matches:
        """`classes` is by hex, and `unsure` has, for each layer, the chance that each hex is misread.

        `shown` has the hex of each example's label, and `known` whether each hex that is an example has a name.
        `plausible` is by label: how far its text alone could be a name, from 0 to 1.
        """
        label, hexes, count = self.pair_label, self.pair_hex, len(self.labels)
        is_shown = np.isin(np.arange(count), list(shown))
        is_given = np.array(
            [shown.get(one) == at for one, at in zip(label.tolist(), hexes.tolist(), strict=True)], bool
        )
        is_open = ~is_shown[label] & ~np.isin(hexes, list(known))
        table = _ClassTable(classes, self._on_map)
        first_prior = self._first_prior(list(shown))
        prior, nearness = first_prior, self._nearness(is_given.astype(float))
        class_ratio, symbol = np.ones(len(self._lattice)), nearness
        for _ in range(_ROUNDS):
            odds = (prior / (1 - prior) * plausible)[label] * class_ratio[hexes] * symbol * is_open
            chances = np.where(is_given, 1.0, _shared_out(odds, label, hexes))
            named = np.bincount(hexes, chances, len(self._lattice)).astype(float)
            named[list(known)] = list(known.values())
            density = max(named.sum(), 1) / self._on_map.sum()
            class_rates = table.rates(named)
            class_ratio = self._class_ratios(class_rates, named, [cell for cell in known if known[cell]])
            settlements = table.settlements(class_rates)
            for layer in sorted({layer for layer, _ in settlements} & unsure.keys()):
                class_ratio = np.maximum(class_ratio, unsure[layer] * _MISREAD_RATE / density)
            nearness = self._nearness(chances * np.where(is_given, _EXAMPLE_WEIGHT, 1))
            is_name = np.bincount(label, chances, count) / np.where(is_shown, 1, plausible.clip(0.05))
            # A symbol that has words beside it wherever it stands is a town's, however those are lettered.
            blob_rates = self._blob_rates(np.maximum(is_name.clip(0, 1), _ANY_LABEL) * plausible)
            telling, beside = _telling(blob_rates), np.zeros(len(label))
            np.maximum.at(beside, self._link_pair, telling[self._link_blob] * self._link_density)
            beside = (beside / density).clip(0, _MAX_SYMBOL_RATIO)
            without = max(_MIN_WITHOUT_SYMBOL, (chances @ (beside < 1) + 1) / (chances.sum() + 2))
            symbol = without * nearness + beside * nearness**0.3
            weights = self._alike * np.where(is_shown, _EXAMPLE_WEIGHT, plausible)
            learnt = (weights @ is_name.clip(0, 1) + first_prior) / (weights.sum(axis=1) + 1)
            prior = np.sqrt(learnt * np.maximum(first_prior, 0.3 * learnt)).clip(0.002, 0.9)
        with_symbol = np.zeros(len(self._lattice))
        np.maximum.at(with_symbol, self._blob_hex, blob_rates - 0.2)
        return Matches(label, hexes, chances, np.maximum(class_rates, with_symbol), settlements)

    def _class_ratios(self, rates: Floats, named: Floats, examples: list[int]) -> Floats:
        """For each hex, how much likelier than the average one it is to have a name, going by its class.

        Ordinary classes are pooled, or forests would become settlements by the names of forests. Their share of the
        names is kept to what the examples suggest, as any label could otherwise be taken for one of them.
        """
        density = max(named.sum(), 1) / self._on_map.sum()
        is_ordinary = (rates < max(_MIN_CLASS_RATE, 2.5 * density)) & self._on_map
        share = named[is_ordinary].sum() / max(named.sum(), 1)
        share = min(max(share, _MIN_ORDINARY_SHARE), (is_ordinary[examples].sum() + 0.7) / (len(examples) + 0.7))
        return np.asarray(
            np.where(is_ordinary, share * self._on_map.sum() / max(is_ordinary.sum(), 1), rates / density)
        )

    def _first_prior(self, shown: list[int]) -> Floats:
        """From the examples alone. Towns of different ranks may differ in size and colour, but seldom in slant."""
        if not shown:
            return np.full(len(self.labels), 0.3)
        tolerance = np.array([2, 2, 2, 1.5, 2.2, 1, 1.3, 1, 1])
        parts = self._style_parts[:, shown] / tolerance**2
        squares = parts[..., :4].sum(axis=2).clip(0, 3) + parts[..., 4:].sum(axis=2)
        likeness = (np.exp(-squares / 2) * self._same_script[:, shown]).max(axis=1)
        return np.asarray(0.003 + 0.8 * likeness)

    def _nearness(self, weights: Floats) -> Floats:
        """For each pair, the chance by position alone that the label means this hex, given the weights of pairs."""
        usual = (weights @ self._gaps**2 + 2 * _USUAL_GAP**2) / (weights.sum() + 2)
        score = (1 + self._gaps**2 / (5 * usual)) ** -4 / (1 + (self._offsets**2).sum(axis=1))
        score /= np.maximum(np.bincount(self.pair_label, score)[self.pair_label], 0.5)
        # Some maps always set a name at the same spot of its hex, which a kernel density of the offsets shows.
        sure = np.flatnonzero(weights > 0.5)
        squares = ((self._offsets[:, None] - self._offsets[sure]) ** 2).sum(axis=2)
        kernel = np.exp(-squares / (2 * _OFFSET_BANDWIDTH**2)) * (self.pair_label[:, None] != self.pair_label[sure])
        habit = kernel @ weights[sure] / (weights[sure].sum() + 1) / (2 * np.pi * _OFFSET_BANDWIDTH**2)
        return np.asarray((1 - _HABIT) * score + _HABIT * habit.clip(0, 4))

    def _blob_rates(self, is_name: Floats) -> Floats:
        """For each blob, the share of its look-alikes elsewhere that stand close by a name."""
        close = np.zeros(len(self._blob_hex))
        np.maximum.at(close, self._link_blob, is_name[self.pair_label[self._link_pair]] * self._link_closeness)
        rates = np.zeros(len(close))
        rates[self._linked] = (self._likeness * close[self._look_alikes]).sum(axis=1) / (self._likeness.sum(axis=1) + 1)
        return rates


def _telling(rates: Floats) -> Floats:
    """Blobs that seldom stand by names do so by chance."""
    return np.asarray(rates**5 / (rates**5 + _SYMBOL_RATE**5))


class _ClassTable:
    def __init__(self, classes: Sequence[Collection[Class]], on_map: Mask) -> None:
        self._names = sorted({name for names in classes for name in names}, key=str)
        self._has = np.array([[name in names for name in self._names] for names in classes]) & on_map[:, None]
        self._best = np.zeros(len(classes), np.intp)

    def rates(self, named: Floats) -> Floats:
        """For each hex, the share of its class that has a name. A hex counts for its class with the highest share.

        A rare class is taken for one of settlements until its hexes show otherwise.
        """
        shares = (named @ self._has + _RARE) / (self._has.sum(axis=0) + 1)
        self._best = (self._has * shares).argmax(axis=1)
        counts = self._has.any(axis=1)
        totals, sizes = (np.bincount(self._best, values, len(shares)) for values in (named * counts, counts))
        return np.asarray((totals[self._best] + _RARE) / (sizes[self._best] + 1) * counts)

    def settlements(self, rates: Floats) -> frozenset[Class]:
        return frozenset(self._names[index] for index in np.unique(self._best[rates > 0.3]))


def _shared_out(odds: Floats, labels: Indices, hexes: Indices) -> Floats:
    """The chance of each pair, given that a label names one hex at most and a hex has one name: belief propagation."""
    from_hexes = np.ones(len(odds))
    for _ in range(6):
        claims = odds * from_hexes
        from_labels = odds / (1 + (np.bincount(labels, claims)[labels] - claims).clip(0))
        from_hexes = 1 / (1 + (np.bincount(hexes, from_labels)[hexes] - from_labels).clip(0))
    claims = odds * from_hexes
    return np.asarray(claims / (1 + np.bincount(labels, claims)[labels]))
