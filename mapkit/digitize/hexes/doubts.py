"""From chances to a reading with its questions."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.activations import Reals
from mapkit.digitize.learning.questions import MIN_DOUBT, choose_questions
from mapkit.digitize.reading import Examples, LayerReading, Question

LIKENESS = 2.0  # scales looks so that an answer says little about a hex further than 1 away
TEACHING = 0.8
AUTHOR_ODDS = 6.0  # how much more an example is believed than the reader
OMISSION_ODDS = 1.5  # the same, when it only leaves out a second class
READER_SLIPS = 0.03  # the chance that the reader is sure and wrong
MIN_WITNESSES = 2
MIN_RECOGNISED = 0.6


def second_opinion(chances: Reals, has: Mask, partial: Mask | bool = False) -> Reals:
    """For each example, the chance that it rightly has or lacks one class, which the reader gives these `chances`.

    The reader may object only to a class that it can see, which is to say one whose other examples it recognises.
    `partial` marks the examples that may have more classes than they are listed under.
    """
    agreement = np.where(has, chances, 1 - chances)
    recognised = has & (chances > 0.5)
    witnesses = recognised.sum() - recognised
    heard = (witnesses >= MIN_WITNESSES) & (witnesses >= MIN_RECOGNISED * (has.sum() - has))
    for_author = np.where(partial & ~has, OMISSION_ODDS, AUTHOR_ODDS) * (agreement + READER_SLIPS)
    return np.where(heard, for_author / (for_author + 1 - agreement), 1)


def conclude(
    classes: list[frozenset[str]], confidence: Reals, examples: Examples, rightness: Reals, looks: Singles
) -> LayerReading:
    """The reading, with the examples put in as facts. `rightness` is the second opinion on each, in order of place."""
    places: Indices = np.array(sorted(examples), dtype=np.intp)
    sure = confidence.astype(np.float64)
    sure[places] = 1
    questions = choose_questions(sure, LIKENESS * looks, TEACHING)
    questions += [
        Question(place, right, 1 - right)
        for place, right in zip(places.tolist(), rightness.tolist(), strict=True)
        if right < 0.5
    ]
    return LayerReading(
        [examples.get(place, read) for place, read in enumerate(classes)],
        sure,
        sorted((question for question in questions if question.worth >= MIN_DOUBT), key=lambda q: -q.worth),
    )
