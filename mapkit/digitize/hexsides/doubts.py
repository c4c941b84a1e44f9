"""How sure a verdict is, and what to ask about it."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.verdict import Known, Verdict
from mapkit.digitize.lattice import Floats, Lattice
from mapkit.digitize.learning.linear import sigmoid
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Question

TEMP = 1.0
LOOKSCALE = 2.0
NOV0, NOV1, NOVP = 1.2, 2.2, 0.2
STRP = 0.25
TEACH = 0.5


def doubts(verdict: Verdict, known: Known, lattice: Lattice):
    v = verdict
    plain = sigmoid(-TEMP * np.abs(v.odds)) * (v.score > 0.05)
    plain = np.maximum(plain, 0.1 * ((v.support > 1.5) & (v.odds < 0)))
    nov = np.zeros_like(plain)
    for c, (sides, looks) in enumerate(v.looks):
        from mapkit.digitize.hexsides.looks import distances

        d = distances(looks, looks[known.given[sides]]).min(axis=1)
        inked = np.clip(v.seen[c, sides] / 2, 0, 1)
        nov[c, sides] = (
            np.clip((d - NOV0) / (NOV1 - NOV0), 0, 1)
            * inked
            * np.where(v.odds[c, sides] > 0, NOVP, STRP)
            * (d > 0.9 * v.strange[c, sides])
        )
    doubt = np.maximum(plain, nov)
    doubt[:, known.given] = 0
    conf = (1 - doubt).prod(axis=0)
    which = doubt.argmax(axis=0)
    L = np.zeros((len(conf), v.looks[0][1].shape[1] + 3), np.float32)
    L[:, :2] = lattice.side_middles / lattice.spacing / 0.9
    for c, (sides, looks) in enumerate(v.looks):
        k = (which[sides] == c) & (nov[c, sides] > 0.05)
        L[sides[k], :2] = 0
        L[sides[k], 2] = 5 * (c + 1)
        L[sides[k], 3:] = (looks[k] - looks.mean(0)) / LOOKSCALE
    return conf, choose_questions(conf, L, TEACH)
