"""Learning one layer: from the examples, then from what the map is believed to show."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors, Course, Paths
from mapkit.digitize.hexsides.lessons import Tutor
from mapkit.digitize.hexsides.network import Network
from mapkit.digitize.hexsides.sites import COLORS, Singles, Sites
from mapkit.digitize.hexsides.strokes import Strokes
from mapkit.digitize.hexsides.verdict import Judge, Known, Verdict
from mapkit.digitize.lattice import Lattice
from mapkit.digitize.learning.linear import sigmoid

ROUNDS = 3
STEPS = 100
WHITE = 0.5
RS = 0
LIVE = -6


@dataclass(frozen=True)
class Learnt:
    known: Known
    ink: Singles
    paths: list[Paths]
    verdict: Verdict
    has = property(lambda s: np.where(s.known.given, s.known.has, s.verdict.odds > 0))
    names = property(lambda s: s.known.names)
    odds = property(lambda s: s.verdict.odds)
    score = property(lambda s: s.verdict.score)


class LayerLearner:
    def __init__(self, sites: Sites, lattice: Lattice, course: Course) -> None:
        self.sites = sites
        self.corridors = Corridors(sites, lattice, course)
        self.judge = Judge(sites, lattice, self.corridors)
        rng = np.random.default_rng(0)
        sample = sites.describe(rng.choice(self.corridors.sites.ravel(), 6000))
        self.mean = sample.mean(axis=0)
        scale = np.array([1, 2, 2] * COLORS + [0.5] * 3)
        values, vectors = np.linalg.eigh(np.cov((sample * scale).T))
        basis = scale[:, None] * vectors / (values + 0.02 * values.mean() + 1) ** (WHITE / 2)
        self.basis = (basis / ((sample - self.mean) @ basis).std()).astype(np.float32)
        self.strokes = Strokes(sites, self.corridors, self.basis)

    def learn(self, known: Known) -> Learnt:
        rng = np.random.default_rng(RS)
        classes = range(len(known.names))
        network = Network(self.mean, self.basis, len(classes), rng)
        tutor = Tutor(self.sites, self.corridors, known, rng)
        self.seeds = seeds = [self.strokes.shared_by(known.having(c), np.flatnonzero(known.lacks[c])) for c in classes]
        network.train(tutor.from_examples(seeds), STEPS)
        ink = np.zeros((len(classes), len(self.sites.features)), np.float32)
        u = self.corridors.sites[..., known.given].ravel()
        ink[:, u] = sigmoid(network.odds(self.sites.features.take(u, axis=0)))
        network.train(
            tutor.from_examples(
                [self.corridors.best_paths(ink[c], known.having(c)).sites[:, known.has[c]].T for c in classes]
            ),
            STEPS,
        )
        self.history = []
        for r in range(ROUNDS + 1):
            if r == 0:
                o = network.odds(self.sites.features)
                live = np.flatnonzero(o.max(axis=0) > LIVE)
                o = o[:, live]
                F = self.sites.features.take(live, axis=0)
                self.live = len(live) / ink.shape[1]
                ink[:, u] = 0
            else:
                o = network.odds(F)
            p = sigmoid(o)
            if len(ink) > 1:
                p *= p / (p.max(axis=0) + 1e-6)
            ink[:, live] = p
            ink[:, 0] = 0
            paths = [self.corridors.best_paths(i, np.flatnonzero(self.corridors.inked(i) | known.given)) for i in ink]
            verdict = self.judge.weigh(known, ink, paths)
            self.history.append(verdict.odds)
            if r < ROUNDS:
                network.train(tutor.from_verdict(verdict, paths, ink), STEPS)
        return Learnt(known, ink, paths, verdict)
