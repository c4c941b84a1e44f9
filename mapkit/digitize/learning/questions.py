"""Active learning: which doubts to put to the author, chosen greedily for uncertainty and diversity."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.learning.activations import Reals
from mapkit.digitize.reading import Question

MIN_DOUBT = 0.05  # a place less likely than this to be wrong is not worth a look
MAX_QUESTIONS = 300
MAX_COMPARED = 1500  # only the most doubtful places are compared, so that the cost is bounded
TEACHING = 0.5  # the share of an identical place's doubt that an answer settles


def choose_questions(confidence: Reals, looks: Reals, teaching: float = TEACHING) -> list[Question]:
    """Doubtful places by falling worth, each discounted for the look-alikes that come before it.

    `looks` is places x measures, scaled so that an answer says little about a place further than 1 away.
    An answer mends its own place, and `teaching` of the doubt of the places that look like it.
    """
    places = np.argsort(confidence, kind="stable")[:MAX_COMPARED]
    places = places[1 - confidence[places] >= MIN_DOUBT]
    if not len(places):
        return []
    points = (looks[places] - looks[places].mean(axis=0)).astype(np.float32)
    lengths = (points**2).sum(axis=1)
    settles = teaching * np.exp(np.minimum(2 * points @ points.T - lengths - lengths[:, None], 0))
    np.fill_diagonal(settles, 1)
    doubt = (1 - confidence[places]).astype(np.float32)
    # The answer at a place that is nearly sure seldom surprises, and so teaches little.
    surprise = np.minimum(2 * doubt, 1)
    asked = np.zeros(len(places), dtype=bool)
    questions = []
    for _ in range(min(MAX_QUESTIONS, len(places))):
        worth = np.where(asked, -1, doubt + surprise * (settles @ doubt - doubt))
        best = int(worth.argmax())
        questions.append(Question(int(places[best]), float(confidence[places[best]]), float(worth[best])))
        doubt *= 1 - surprise[best] * settles[best]
        doubt[best], asked[best] = 0, True
    return questions
