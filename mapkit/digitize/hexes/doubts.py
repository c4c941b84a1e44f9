"""From chances to a reading with its questions."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.lattice import Mask, Singles
from mapkit.digitize.learning.activations import Reals
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Examples, LayerReading, Question

LIKENESS = 2.0  # scales looks so that an answer says little about a hex further than 1 away
MIN_DOUBT = 0.08  # a hex less likely than this to be wrong is not asked about
AUTHOR_ODDS = 6.0  # how much more an example is believed than the reader
OMISSION_ODDS = 1.5  # the same, when it only leaves out a second class
MIN_WITNESSES = 2


def second_opinion(chances: Reals, has: Mask, partial: Mask | bool = False) -> Reals:
    """For each example, the chance that it rightly has or lacks one class, which the reader gives these `chances`.

    The reader may object only to a class that it can see, that is, one whose other examples it mostly recognises.
    `partial` marks the examples that may have more classes than they are listed under.
    """
    agreement = np.where(has, chances, 1 - chances)
    recognised = has & (chances > 0.5)
    heard = recognised.sum() - recognised >= np.maximum(MIN_WITNESSES, (has.sum() - has) / 2)
    for_author = np.where(partial & ~has, OMISSION_ODDS, AUTHOR_ODDS) * agreement
    return np.where(heard, for_author / (for_author + 1 - agreement), 1)


def conclude(
    classes: list[frozenset[str]], confidence: Reals, examples: Examples, rightness: Reals, looks: Singles
) -> LayerReading:
    """The reading, with the examples put in as facts. `rightness` is the second opinion on each, in order of place."""
    places, sure = sorted(examples), confidence.astype(np.float64)
    sure[places] = 1
    questions = choose_questions(np.where(sure > 1 - MIN_DOUBT, 1, sure), LIKENESS * looks, teaching=0.8)
    # A mistaken example misleads every later reading, so it outranks any other doubt.
    questions += [
        Question(place, right, len(classes) * (1 - right))
        for place, right in zip(places, rightness.tolist(), strict=True)
        if right < 0.5
    ]
    given = [examples.get(place, read) for place, read in enumerate(classes)]
    return LayerReading(given, sure, sorted(questions, key=lambda question: -question.worth))
