"""Learning one layer: from the examples, and then from what the map is believed to show."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors, Course
from mapkit.digitize.hexsides.cross_sections import Singles
from mapkit.digitize.hexsides.network import Network
from mapkit.digitize.hexsides.sampling import TrainingSampler
from mapkit.digitize.hexsides.sites import Sites
from mapkit.digitize.hexsides.strokes import Seeds, Strokes
from mapkit.digitize.hexsides.verdict import Judge, Known, Verdict
from mapkit.digitize.lattice import Indices, Lattice, Mask
from mapkit.digitize.learning.activations import sigmoid

ROUNDS = 3  # of learning from the verdicts
SETTLED = 0.03  # a round that changes less than this share of every class's hexsides is the last
HOPELESS = -6.0  # a site with lower log odds at first, for every class, is not looked at again


@dataclass(frozen=True)
class Learnt:
    known: Known
    ink: Singles  # classes x sites: the chance that the site is on the class's line
    verdicts: list[Verdict]
    near_matches: list[Indices]  # for each class; see `Seeds`

    @property
    def has(self) -> Mask:
        """Classes x hexsides."""
        return np.where(self.known.given, self.known.has, [verdict.odds > 0 for verdict in self.verdicts])


class LayerLearner:
    """Holds what does not depend on the examples."""

    def __init__(self, sites: Sites, lattice: Lattice, course: Course) -> None:
        self._sites = sites
        self._corridors = Corridors(sites, lattice, course)
        self._judge = Judge(sites, lattice, self._corridors)
        self._mean, self._basis = sites.principal_axes(self._corridors.sites)
        self._strokes = Strokes(sites, self._corridors, self._basis)

    def learn(self, known: Known) -> Learnt:
        rng, classes = np.random.default_rng(0), range(len(known.names))
        network = Network(self._mean, self._basis, len(classes), rng)
        sampler = TrainingSampler(self._sites, self._corridors, known, rng)
        seeds = self._start(network, sampler, known)
        sound = [np.isin(np.arange(len(known.given)), known.having(index)[seeds[index].sound]) for index in classes]
        blank = np.array([seed.blank for seed in seeds])
        odds = network.odds(self._sites.features)
        hopeful = np.flatnonzero(odds.max(axis=0) > HOPELESS)
        features, ink = self._sites.features.take(hopeful, axis=0), np.zeros_like(odds)
        _paint(ink, hopeful, odds[:, hopeful], blank)
        verdicts = self._judge.weigh(known, sound, ink)
        for _ in range(ROUNDS):
            sure, bare = np.stack([self._judge.teachable(known, index, verdicts[index]) for index in classes], axis=1)
            network.train(sampler.from_verdicts(verdicts, sure, bare, ink))
            _paint(ink, hopeful, network.odds(features), blank)
            before, verdicts = verdicts, self._judge.weigh(known, sound, ink)
            if all(map(_settled, before, verdicts)):
                break
        return Learnt(known, ink, verdicts, [seed.near_matches for seed in seeds])

    def _start(self, network: Network, sampler: TrainingSampler, known: Known) -> list[Seeds]:
        """Train on the examples alone."""
        having = [known.having(index) for index in range(len(known.names))]
        seeds = [
            self._strokes.seeds(sides, np.flatnonzero(lacks)) for sides, lacks in zip(having, known.lacks, strict=True)
        ]
        network.train(sampler.from_examples(seeds, self._strokes.reference))
        # The strokes were straight; what has been learnt from them finds each line's true course.
        near = self._corridors.sites[..., known.given].ravel()
        ink = np.zeros((len(having), len(self._sites.features)), np.float32)
        ink[:, near] = sigmoid(network.odds(self._sites.features.take(near, axis=0)))
        seeds = [self._followed(*parts) for parts in zip(seeds, having, ink, strict=True)]
        network.train(sampler.from_examples(seeds, self._strokes.reference))
        return seeds

    def _followed(self, seeds: Seeds, sides: Indices, ink: Singles) -> Seeds:
        return replace(seeds, lines=self._corridors.best_paths(ink, sides).sites[:, sides].T)


def _settled(before: Verdict, after: Verdict) -> bool:
    return bool(np.abs(sigmoid(before.odds) - sigmoid(after.odds)).sum() < SETTLED * (after.odds > 0).sum())


def _paint(ink: Singles, sites: Indices, odds: Singles, blank: Mask) -> None:
    """A site that two classes claim goes mostly to the likelier."""
    chances = sigmoid(odds) * ~blank[:, None]
    ink[:, sites] = chances * chances / (chances.max(axis=0) + 1e-6)
    ink[:, 0] = 0
