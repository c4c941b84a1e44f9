"""Uneven light, measured where neighbouring hexes are printed in the same colour."""

from __future__ import annotations

import numpy as np
from numpy.polynomial.legendre import legvander2d

from mapkit.digitize.lattice import Floats, Lattice, Pixels

DEGREE = 3  # of the smooth field, along each axis
SAME_INK = (0.12, 0.08, 0.05, 0.04)  # the step in log brightness that light alone may explain, pass by pass
FLOOR = 4  # added before the logarithm, so that noise in black does not count
MAX_GAIN = 0.7  # in log brightness
# How hard the field is held flat, per unit of unexplained variance: a painted ground wanders without any shadow.
BRIGHTNESS_STIFFNESS = 250.0
TINT_STIFFNESS = 3000.0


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
    brightness = steps.mean(axis=1, keepdims=True)
    for tolerance in SAME_INK:
        misfit = ((steps - slopes @ field) ** 2).mean(axis=1)
        trust = np.exp(-misfit / tolerance**2)
        noise = trust @ misfit / (trust.sum() + 1e-9) + 1e-5
        trusted, flat = slopes.T * trust, noise * np.eye(len(field))
        field = np.linalg.solve(trusted @ slopes + TINT_STIFFNESS * flat, trusted @ (steps - brightness))
        field += np.linalg.solve(trusted @ slopes + BRIGHTNESS_STIFFNESS * flat, trusted @ brightness)
    light = basis @ field
    gains: Floats = np.exp(np.clip(np.median(light, axis=0) - light, -MAX_GAIN, MAX_GAIN))
    return gains
