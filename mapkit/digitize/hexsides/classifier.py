"""Which strokes are of a class.

The nearest neighbours in the space of styles give a first guess. A support vector machine then moves the boundary
into the gap between styles, learning from the guesses that the continuity of lines bears out. Each fit is convex and
nothing is random, so one more example moves little but what resembles it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from mapkit.digitize.hexsides.continuity import Continuity
from mapkit.digitize.hexsides.strokes import CHANNEL_WEIGHTS, Strokes
from mapkit.digitize.hexsides.styles import Styles, squared_distances
from mapkit.digitize.hexsides.variants import unproven
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, Singles
from mapkit.digitize.learning.activations import sigmoid

REACH = 1.1  # in the space of styles: a stroke this far from the examples is as likely as not, at first
CORE = 12  # an example is atypical if the nearest strokes, this many, lie further from it than from the others
SAME_INK = 40  # levels of colour
GRAZING = 0.2  # hex units from a hexside's middle; a route further out may only pass by its corner

# Log odds.
DISTANCE_SLOPE, MARGIN_SLOPE = 6.0, 5.5  # for a unit of log distance, and of the machine's margin
STYLE_ODDS = (-5.0, 6.0)  # the most that style can say: a town may hide a line, and a letter may have its ink
PLAIN, BARE = 2.5, -3.0  # the network's odds for a stroke that is plainly a line, and for one that is none
CERTAIN = 12.0
UNSEEN_COST = 5.0  # against taking bare ground for what an example of a barrier shows
CORNER = 1.0  # against a route that grazes
RIM = 2.5  # against a line on the rim, where only half of it is seen

ROUNDS = 4  # of learning from the guesses
RIDGE = 0.03  # more gives a broader class
BALANCE = 0.65  # at 1, a class weighs as much as all else, however rare it is
TRUST = 5.0  # of an example that lacks the class against a guess, and of a guess against one that style disputes
FRAME_SHARE = 0.3  # a line along this much of the rim, and twice as often as elsewhere, is the map's frame
ONE_LINE = 0.4  # two routes share a line if this share of the examples of either show them so
MAX_COMPARED = 100  # examples that every stroke is compared with


@dataclass(frozen=True)
class Verdict:
    """On one class, for every hexside."""

    has: Mask
    strokes: Indices  # the one that is most likely of the class
    odds: Floats  # log odds; for an example, as if it were none
    first_odds: Singles  # for that stroke's style, by the nearest examples alone
    novelty: Singles  # how far that stroke is from the class's examples, in the space of styles
    suspect: Mask  # an example of the class that shows no line, or none like the others
    disputed: list[Indices]  # for each style that too few examples claim: its hexsides, the most typical first


class Classifier:
    """Holds what does not depend on the examples."""

    def __init__(self, strokes: Strokes, lattice: Lattice, crossing: bool) -> None:
        self.strokes, self._crossing, self._rim = strokes, crossing, lattice.sides[:, 2] < 0
        self._continuity = Continuity(lattice, crossing)
        self.styles = Styles(strokes, self._continuity.junctions, crossing)
        self._inks = strokes.inks * (CHANNEL_WEIGHTS / SAME_INK)
        self._starts = np.searchsorted(strokes.sides, np.arange(len(self._rim)))
        self._grazing = crossing * np.clip((np.abs(strokes.offsets) - GRAZING) / 0.05, 0, 1)
        self._passing = crossing & ((self._grazing > 0) | (strokes.odds < 1))
        # Two routes side by side tint each other's flanks, so each may lie further from its own examples.
        plain = crossing & (strokes.odds > 1)
        paired = plain & (np.bincount(strokes.sides, plain)[strokes.sides] > 1)
        self._reach = np.where(paired, 1.3 * REACH, REACH).astype(np.float32)
        self.junctions = self._continuity.junctions
        self.plainest = np.maximum.reduceat(strokes.odds, self._starts)  # for each hexside: the odds of any line
        self._weights = ((0.1 + sigmoid(strokes.odds + 1)) / (1 + 100 * self._rim[strokes.sides])).astype(np.float32)
        bare = np.flatnonzero(strokes.odds <= np.maximum(BARE, np.median(strokes.odds)))
        bare = self._some(bare[:: 1 + len(bare) // MAX_COMPARED])
        # By their mean density, so that a faint line which is among them does not count as bare ground for that.
        self._from_bare = self.distances(bare) * len(bare) ** 0.25

    def learn(self, has: Mask, lacks: Mask, shared: Mask) -> Verdict:
        """`has` and `lacks` are the examples with the class and without it; `shared` ones have several classes."""
        sides, features, shown = self.strokes.sides, self.styles.features, self._shown(has, lacks)
        usual = float(np.median(_core_distances(self._apart(shown))))
        # The network knows some styles less well than others, so a stroke's odds are taken against the examples'.
        odds = self.strokes.odds + max(0, PLAIN - float(np.quantile(self.strokes.odds[shown], 0.75)))
        presence = -np.logaddexp(0, -odds) - CORNER * self._grazing
        # A road may graze a bare hexside or end at it. That is no reason to give up all the roads like it.
        passing = self._passing & lacks[sides] & (self.distances(shown, usual) < 1.5 * REACH)
        lacking = self.distances(np.flatnonzero(lacks[sides] & (odds > -1) & ~passing), usual)
        withheld, disputed = self._unproven(shown[~shared[sides[shown]] & (odds[shown] > 0)], odds > 0, lacking)
        rest = np.setdiff1d(shown, withheld)
        taught, suspect = self._sound(rest, odds[rest], lacking[rest], shared[sides[rest]])
        suspect[sides[withheld]] = True
        novelty = self.distances(taught, usual)
        # Where few other lines come near the class, they are more likely to be of it than a style of their own.
        within, near = (((novelty < radius) & (odds > 0)).sum() for radius in (REACH, 2 * REACH))
        reach = self._reach * (1.35 if near < 1.3 * within + 20 else 1)
        style = DISTANCE_SLOPE * np.log(np.minimum(np.minimum(lacking, self._from_bare / 2), reach) / novelty)
        # The ink is one measure among many, yet a line in an ink that no example has is seldom of the class.
        style -= np.log(
            squared_distances(self._inks, self._inks[self._some(taught)]).min(axis=1, initial=100).clip(2) / 2
        )
        first_odds, (strokes, believed) = style, self._weigh(style + presence, has, lacks)
        weights = self._weights * np.where(lacks[sides], TRUST * ~passing, ~has[sides])
        weights[taught], plane = self._weights[taught], np.zeros(features.shape[1], np.float32)
        for _ in range(ROUNDS if len(taught) else 0):
            beliefs = sigmoid(believed) * ~lacks
            chances = sigmoid(style + presence) * beliefs[sides]
            chances[strokes], chances[taught] = beliefs, 1
            sure = weights * (2 * chances - 1) ** 2 / np.where((chances > 0.5) == (style > 0), 1, TRUST)
            plane = _support_vector_machine(features, chances > 0.5, sure.astype(np.float32), plane)
            margins = features @ plane
            style = np.clip(MARGIN_SLOPE * margins, *STYLE_ODDS) + np.minimum(margins + 1, 0)
            # No number of guesses outweighs an example of the very same style that lacks the class.
            style = np.minimum(style, DISTANCE_SLOPE * np.log(lacking / np.minimum(novelty, REACH / 1.5)) + PLAIN)
            strokes, believed = self._weigh(style + presence, has, lacks)
        strokes[sides[shown]] = shown
        found = has | (believed > 0) & ~lacks
        return Verdict(found, strokes, believed, first_odds[strokes], novelty[strokes], suspect, disputed)

    def distances(self, strokes: Indices, usual: float | None = None) -> Singles:
        """From every stroke to the nearest of these, softly: several near ones count for more than one.

        One whose core distance is above the `usual` lies between styles, and must not speak for all of them.
        """
        apart = self._apart(strokes)
        if usual is not None:
            apart += 2 * np.maximum(_core_distances(apart) - usual, 0)
        apart += 0.1
        np.reciprocal(apart, out=apart)
        distances: Singles = (np.vecdot(apart, apart) + 1e-9) ** -0.25
        return distances

    def _apart(self, strokes: Indices) -> Singles:
        """All strokes x some of these: squared distances in the space of styles."""
        return squared_distances(self.styles.points[self._some(strokes)], self.styles.points).T

    def _some(self, strokes: Indices) -> Indices:
        """Few enough to compare quickly, with every style among them."""
        _, firsts = np.unique(self.styles.groups[strokes], return_index=True)
        return np.union1d(strokes[:: 1 + len(strokes) // (MAX_COMPARED + 1)], strokes[firsts])

    def _shown(self, has: Mask, lacks: Mask) -> Indices:
        """In each example, the plainest stroke that is like one in each other example, and like none that lacks it."""
        sides, points, doubt = self.strokes.sides, self.styles.points, np.logaddexp(0, -self.strokes.odds) / 2
        own = np.flatnonzero(has[sides])
        some, others = self._some(own), self._some(np.flatnonzero(lacks[sides]))
        costs = np.log1p(squared_distances(points[own], points[some])) + doubt[some]
        costs += np.log1p(squared_distances(self._inks[own], self._inks[some]))
        nearest = np.minimum.reduceat(costs, np.unique(sides[some], return_index=True)[1], axis=1)
        unlike = np.log1p(squared_distances(points[own], points[others])).min(axis=1, initial=2)
        if not self._crossing:
            # Where the examples show several lines, bare ground is all that they have in common.
            doubt += UNSEEN_COST * (self.strokes.odds < BARE / 2)
        order = np.lexsort((doubt[own] + np.median(nearest, axis=1) + nearest.mean(axis=1) - unlike / 2, sides[own]))
        return own[order[np.unique(sides[own], return_index=True)[1]]]

    def _unproven(self, shown: Indices, plain: Mask, lacking: Singles) -> tuple[Indices, list[Indices]]:
        """The examples' strokes that would bring in a whole other barrier, and the hexsides of those still in doubt."""
        # Routes seldom hide each other for long, and a great many examples speak for themselves.
        if self._crossing or len(shown) > MAX_COMPARED:
            return shown[:0], []
        points, lines = self.styles.points, np.flatnonzero(plain & ~self._rim[self.strokes.sides])
        withheld, claims = unproven(points[shown], points[lines], lacking[lines], self._usual_ink(shown))
        unanswered = [lines[claim] for claim in claims if np.median(lacking[lines[claim]]) > REACH]
        return shown[withheld], [self.strokes.sides[claim] for claim in unanswered]

    def _usual_ink(self, shown: Indices) -> Mask:
        """The strokes that have the very ink of most of these. They are the same line, if on another ground."""
        same: Mask = np.median(squared_distances(self._inks[shown], self._inks[self._some(shown)]), axis=1) < 0.25**2
        return same

    def _sound(self, shown: Indices, odds: Singles, lacking: Singles, shared: Mask) -> tuple[Indices, Mask]:
        """The examples' strokes that are fit to learn from, and the hexsides that may be slips of the hand.

        An example teaches if it is a plain line or is like another, unless it is much more like one without the class.
        """
        points, some, from_bare = self.styles.points, self._some(shown), self._from_bare[shown]
        apart = np.sqrt(squared_distances(points[shown], points[some]))
        fellow = np.where(shown[:, None] == some, np.inf, apart).min(axis=1)
        sound = (odds > PLAIN - 0.01) | (fellow < 0.8 * from_bare) & (odds >= -PLAIN)
        sound &= (from_bare > REACH / 2) & (lacking > np.minimum(fellow * np.where(shared, 1, 0.55), 0.8 * REACH))
        same_ink = (squared_distances(self._inks[shown], self._inks[some]) < 2**2).sum(axis=1)
        odd_ink = same_ink < min(3, same_ink.max())
        if not self._crossing:  # the ink of a thin line varies, and three of one style outweigh that
            odd_ink &= (apart < REACH).sum(axis=1) < 3
        alone, backed = np.zeros_like(sound), sound & (fellow <= REACH) & ~odd_ink
        if backed.sum() >= 2:
            # Were a lone example's style of the class and common, other examples would have fallen on it too.
            lone, plain = np.flatnonzero(~backed & ~shared)[:MAX_COMPARED], self.strokes.odds > 0
            covered = self.distances(shown[backed])[plain] < REACH
            brought = (squared_distances(points[shown[lone]], points[plain][~covered]) < REACH**2).sum(axis=1)
            alone[lone] = brought > covered.sum() / 3 + 5
            alone &= ~self._usual_ink(shown)
            alone[lone] |= odd_ink[lone] & (not self._crossing)
        suspect = np.isin(np.arange(len(self._rim)), self.strokes.sides[shown[alone | ~sound]])
        # Barriers lie on top of each other, so an odd one is more likely to hide the class than to be another guise.
        return shown[sound & (self._crossing | ~alone)], suspect

    def _weigh(self, scores: Singles, has: Mask, lacks: Mask) -> tuple[Indices, Floats]:
        """For each hexside: its best stroke, and the log odds from that and from the hexsides round about."""
        best, rim = np.maximum.reduceat(scores, self._starts), self._rim
        winners = np.flatnonzero(scores == best[self.strokes.sides])
        seen = best.astype(float) - RIM * rim
        if (seen[rim] > 0).mean() > max(FRAME_SHARE, 2 * ((seen > 0) & ~rim).mean()) and not has[rim].any():
            seen[rim] = -CERTAIN
        support = self._continuity.support(np.where(has, CERTAIN, np.where(lacks, -CERTAIN, seen)), has)
        return winners[np.searchsorted(winners, self._starts)], seen + support


def explained_away(verdicts: list[Verdict], given: Mask) -> list[Verdict]:
    """One stroke is one route. Where two classes take it, the likelier keeps it, unless examples show it as both."""
    odds = [verdict.odds.copy() for verdict in verdicts]
    for (index, own), (_, other) in permutations(enumerate(verdicts), 2):
        both = own.has & other.has & (own.strokes == other.strokes)
        if both[given].sum() <= ONE_LINE * min(own.has[given].sum(), other.has[given].sum()):
            odds[index][both] = np.minimum(odds[index], own.odds - other.odds)[both]
    return [
        replace(each, has=each.has & (given | (new > 0)), odds=new) for each, new in zip(verdicts, odds, strict=True)
    ]


def _core_distances(apart: Singles) -> Singles:
    """For each column, the distance to its CORE-th nearest row, as in HDBSCAN."""
    rank = min(CORE, len(apart) - 1)
    cores: Singles = np.partition(apart, rank, axis=0)[rank]
    return cores


def _support_vector_machine(features: Singles, has: Mask, weights: Singles, plane: Singles) -> Singles:
    """Three Newton steps on the weighted squared hinge loss, from `plane`."""
    signs = np.where(has, 1, -1).astype(np.float32)
    weights = np.where(has, weights * ((weights[~has].sum() + 1) / weights[has].sum()) ** BALANCE, weights)
    for _ in range(3):
        active = np.flatnonzero((signs * (features @ plane) < 1) & (weights > 0.01))
        root = np.sqrt(weights[active])
        rows = features[active] * root[:, None]
        gram = (rows.T @ rows).astype(float) + RIDGE * weights[has].sum() * np.eye(len(plane))
        plane = np.linalg.solve(gram, (root * signs[active]) @ rows).astype(np.float32)
    return plane
