"""Active learning: which doubts to put to the author, chosen greedily for uncertainty and diversity."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.learning.activations import Reals
from mapkit.digitize.reading import Question

MIN_DOUBT = 0.05  # a place less likely than this to be wrong is not worth a look
MAX_QUESTIONS = 300
MAX_TEACHERS = 60  # questions chosen for what they teach; the rest follow by their own doubt
MAX_COMPARED = 1000  # only the most doubtful places are compared, so that the cost is bounded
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
    waiting = np.ones(len(places), dtype=bool)
    ranked = []
    for _ in range(min(MAX_TEACHERS, len(places))):
        worth = np.where(waiting, doubt + surprise * (settles @ doubt - doubt), -1)
        best = int(worth.argmax())
        ranked.append((best, worth[best]))
        doubt *= 1 - surprise[best] * settles[best]
        doubt[best], waiting[best] = 0, False
    ranked += [(index, doubt[index]) for index in np.argsort(-doubt, kind="stable") if waiting[index]]
    return [Question(int(places[i]), float(confidence[places[i]]), float(worth)) for i, worth in ranked[:MAX_QUESTIONS]]
