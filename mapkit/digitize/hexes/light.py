"""Uneven light, measured where neighbouring hexes are printed in the same colour."""

from __future__ import annotations

import numpy as np
from numpy.polynomial.legendre import legvander2d

from mapkit.digitize.lattice import Floats, Lattice, Pixels

DEGREE = 4  # of the smooth field, along each axis
SAME_INK = (0.08, 0.04, 0.02, 0.02)  # the step in log brightness that light alone may explain, pass by pass
STIFFNESS = 0.3
FLOOR = 20  # added before the logarithm, so that noise in black does not count
STRONGEST = 0.7  # in log brightness


def light_gains(colors: Pixels, lattice: Lattice) -> Floats:
    """Hexes x RGB: the factors that would give every hex the same light. `colors` is each hex's ground colour."""
    owner, _, other = lattice.sides[lattice.sides[:, 2] >= 0].T
    shade = np.log(colors + float(FLOOR))
    steps = shade[other] - shade[owner]
    span = np.maximum(np.ptp(lattice.centers, axis=0), 1)
    x, y = (2 * (lattice.centers - lattice.centers.min(axis=0)) / span - 1).T
    basis = legvander2d(x, y, [DEGREE, DEGREE])[:, 1:]
    slopes = basis[other] - basis[owner]
    field = np.zeros((basis.shape[1], 3))
    for tolerance in SAME_INK:
        trusted = slopes.T * np.exp(-((steps - slopes @ field) ** 2).mean(axis=1) / tolerance**2)
        field = np.linalg.solve(trusted @ slopes + STIFFNESS * np.eye(len(field)), trusted @ steps)
    light = basis @ field
    gains: Floats = np.exp(np.clip(np.median(light, axis=0) - light, -STRONGEST, STRONGEST))
    return gains
