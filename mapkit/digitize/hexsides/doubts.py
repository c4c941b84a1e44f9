"""How sure the verdicts are, and what to ask about them."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.classifier import Classifier, Verdict
from mapkit.digitize.hexsides.styles import squared_distances
from mapkit.digitize.lattice import Floats, Lattice, Mask
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Question

TEMPERATURE = 1.3  # the verdicts' log odds overstate by this factor
NOVEL = (0.9, 1.8)  # over this range of distances, a style stops being one that the author has seen
AKIN = 3.0  # a line much further than this from a class is not asked about
NOVEL_DOUBT = 0.15  # the chance that a plain line of such a style is misread
GAP_DOUBT = 0.25  # the same, for a sure line of any style that would join two parts of a class
STYLE_REACH, PLACE_REACH = 1.5, 0.9  # an answer bears on styles this near, or else on hexsides this many hexes away
MIN_WORTH = 0.1
SAME_STYLE = 0.35  # in the space of styles
MIN_STAKE = 2.0  # a style is asked about if the examples alone would leave this many errors in it
NEGLIGIBLE = 0.04  # such small doubts, summed over a map, far overstate the errors
DISPUTED_DOUBT, DISPUTED_WORTH = 0.4, 10.0  # of the hexside that stands for a style which too few examples claim
SLIP_WORTH = 20.0  # a wrong example misleads for good, and only the author can mend it


def assess(
    classifier: Classifier, verdicts: list[Verdict], given: Mask, lattice: Lattice
) -> tuple[Floats, list[Question]]:
    """The chance that each hexside is read right, and the questions by falling worth."""
    strokes, points = classifier.strokes, classifier.styles.points
    inland = lattice.sides[:, 2] >= 0
    odds, has = np.array([verdict.odds for verdict in verdicts]), np.array([verdict.has for verdict in verdicts])
    unsure = 1 - sigmoid(np.abs(odds) / TEMPERATURE).prod(axis=0)
    # However sure the verdict, a line that is like no example may be a class in another guise, or only resemble one.
    novelty = np.array([verdict.novelty for verdict in verdicts])
    nearest = np.array([verdict.strokes for verdict in verdicts])[
        np.where(has, 0, novelty).argmin(axis=0), np.arange(len(given))
    ]
    unseen = np.interp(classifier.distances(np.flatnonzero(given[strokes.sides]))[nearest], NOVEL, (0, 1))
    akin = np.where(has.any(axis=0), 1, sigmoid(4 * np.log(AKIN / novelty.min(axis=0))))
    novel = NOVEL_DOUBT * unseen * akin * sigmoid(strokes.odds[nearest] - 1) * inland
    doubt = np.maximum(np.maximum(unsure, novel), GAP_DOUBT * _gaps(classifier, verdicts)) * ~given
    # One typical hexside settles whether a whole style is of the class.
    typical = {side for verdict in verdicts for sides in verdict.disputed for side in sides[~given[sides]][:1].tolist()}
    typical |= {side for verdict in verdicts for side in _contested(classifier, verdict, inland & ~given)}
    doubt[list(typical)] = DISPUTED_DOUBT
    confidence: Floats = np.where(doubt < NEGLIGIBLE, 1, 1 - doubt)
    by_style = (novel > unsure)[:, None]
    places = (lattice.side_middles - lattice.centers.mean(axis=0)) / (lattice.spacing * PLACE_REACH)
    kinship = np.hstack([places * ~by_style, (points[nearest] / STYLE_REACH + 1) * by_style])
    questions = [question for question in choose_questions(confidence, kinship) if question.worth >= MIN_WORTH]
    questions = [question for question in questions if question.place not in typical]
    questions += [Question(side, 1 - DISPUTED_DOUBT, DISPUTED_WORTH) for side in sorted(typical)]
    right = sigmoid(np.where(has, odds, -odds) / TEMPERATURE + 1).min(axis=0)
    right = np.minimum(right, np.where(np.any([verdict.suspect for verdict in verdicts], axis=0), 0.45, 1))
    slips = np.flatnonzero(given & (right < 0.5)).tolist()
    questions += [Question(side, float(right[side]), SLIP_WORTH * float(1 - right[side])) for side in slips]
    return confidence, sorted(questions, key=lambda question: -question.worth)


def _contested(classifier: Classifier, verdict: Verdict, open_: Mask) -> list[int]:
    """The most typical hexside of the common style that the examples leave most in doubt, if there is one."""
    risks = open_ * sigmoid(classifier.strokes.odds[verdict.strokes] - 1) * sigmoid(-np.abs(verdict.first_odds))
    sides = np.argsort(-risks, kind="stable")[:300]
    points = classifier.styles.points[verdict.strokes[sides]]
    stakes = np.exp(-squared_distances(points, points) / SAME_STYLE**2) @ risks[sides] * (risks[sides] > 0.2)
    return [int(sides[stakes.argmax()])] if stakes.max() > MIN_STAKE else []


def _gaps(classifier: Classifier, verdicts: list[Verdict]) -> Floats:
    """For each hexside, the chance that it has a line where it lacks a class that both of its ends have."""
    junctions, count = classifier.junctions, len(verdicts[0].has)
    between = np.zeros(count, bool)
    for verdict in verdicts:
        reached = junctions[np.append(verdict.has, False)[junctions].any(axis=1)]
        between |= np.bincount(reached[reached >= 0], minlength=count) == 2
    gaps: Floats = between * ~np.any([verdict.has for verdict in verdicts], axis=0) * sigmoid(classifier.plainest)
    return gaps
