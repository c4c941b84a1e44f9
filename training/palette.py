"""Random colours and noise, from which everything on a random map is drawn."""

import cv2
import numpy as np

SPACING = 96  # pixels from one hex to the next, as drawn
LUMA = np.array([0.3, 0.59, 0.11])


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def pick(rng, options):
    return options[rng.integers(len(options))]


def noise(rng, size, grain, stretch=1.0):
    """A square of smooth noise of about unit variance, with blots `grain` high and `stretch` times as wide."""
    coarse = rng.standard_normal((int(size / grain) + 3, int(size / grain / stretch) + 3), np.float32)
    return cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC)


def difference(a, b):
    """Between two colours, with hue counting for more than it does in RGB."""
    luma = (a - b) @ LUMA
    return float(np.hypot(luma, 1.2 * np.linalg.norm(a - b - luma)))


class Palette:
    def __init__(self, rng, plain):
        self.rng = rng
        self.saturation = rng.choice([0, 0.3, 0.6, 1], p=[0.1, 0.15, 0.3, 0.45])
        self.paper = self.color(
            rng.uniform(195, 270) if rng.random() < 0.6 + 0.3 * plain else rng.uniform(70, 220), 0.5
        )
        self.black = self.color(rng.uniform(0, 50), 0.2)
        self.used = []  # inks of lines; anything else that is drawn in one is a decoy

    def color(self, luma=None, vividness=1.0):
        rng = self.rng
        luma = np.clip(rng.uniform(-25, 270), 10, 255) if luma is None else luma
        tint = rng.normal(0, 75, 3) * self.saturation * vividness * pick(rng, [0.1, 0.5, 1, 1])
        return np.clip(luma + tint - tint @ LUMA, 0, 255)

    def near(self, color, spread):
        return np.clip(color - 128 + self.color(128 + self.rng.normal(0, spread), spread / 60), 0, 255)

    def ink(self, *unlike, contrast=40):
        """A colour that shows on the paper, and on each of `unlike`."""
        while True:
            color = self.near(self.paper, 45) if self.rng.random() < 0.2 else self.color()
            if all(difference(color, other) > contrast for other in (self.paper, *unlike)):
                return color
            contrast *= 0.97

    def common_ink(self):
        """Often one that other things on the map have too."""
        draw = self.rng.random()
        return self.black if draw < 0.42 else pick(self.rng, self.used) if draw < 0.6 and self.used else self.ink()
