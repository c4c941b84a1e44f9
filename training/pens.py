"""Random styles of line, and drawing with them. Lengths are in hex units."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from palette import SPACING, difference, log_uniform

PATTERNS = {
    "solid": 13, "dashed": 3, "dotted": 2, "ticked": 1.5, "chequered": 1.2, "hachured": 1, "toothed": 0.4,
    "bushy": 1.2, "beaded": 0.7, "crosses": 0.5, "soft": 0.8, "shaded": 0.6, "dash-dot": 0.5, "ragged": 1.6,
}  # fmt: skip


@dataclass(frozen=True)
class Pen:
    pattern: str
    color: np.ndarray
    second: np.ndarray  # of the casing, or of the pattern's other part
    width: float
    casing: float  # the share of the width that it takes
    period: float
    opacity: float
    swell: float  # how much the width varies, as a river's does
    stripe: np.ndarray | None  # the colour of a thin line down the middle

    @classmethod
    def random(cls, palette, widths):
        rng, shares = palette.rng, np.array(list(PATTERNS.values()))
        pattern, color = str(rng.choice(list(PATTERNS), p=shares / shares.sum())), palette.ink()
        color = palette.black if pattern != "ragged" and rng.random() < 0.15 else color
        width = log_uniform(rng, *widths) if rng.random() < 0.75 else rng.uniform(0.12, widths[1])
        width = max(width, {"solid": 0, "dashed": 0.025, "dash-dot": 0.025, "dotted": 0.04}.get(pattern, 0.07))
        width *= rng.uniform(1, 2) if pattern == "ragged" else 1
        casings = {"solid": 0.5, "ragged": 0.6, "dashed": 0.25, "dotted": 0.15}
        cased = width > 0.05 and rng.random() < casings.get(pattern, 0)
        second = palette.near(color, 30) if pattern == "bushy" else palette.ink(color)
        second = palette.black if cased and color is not palette.black and rng.random() < 0.4 else second
        if cased and rng.random() < 0.3:
            color = palette.near(palette.paper, 15)
        period = max(rng.uniform(0.08, 0.3), 1.3 * width) if "dash" in pattern else width * rng.uniform(1.1, 2.2)
        opacity = rng.uniform(0.55, 1) if rng.random() < 0.25 else 1
        swell = rng.uniform(0.1, 0.4) if rng.random() < 0.3 else 0
        stripe = palette.near(color, 70) if pattern == "solid" and width > 0.1 and rng.random() < 0.4 else None
        return cls(
            pattern,
            color,
            second,
            width,
            cased * min(rng.uniform(0.025, 0.07) / width, 0.65),
            period,
            opacity,
            swell,
            stripe,
        )

    def sibling(self, palette, widths):
        """Another style that shares most of this one, as a trail does a road's."""
        rng, other = palette.rng, Pen.random(palette, widths)
        change = rng.random()
        if change < 0.25:
            factor = rng.uniform(1.7, 2.4)
            return replace(self, width=self.width * (factor if self.width < 0.07 else 1 / factor), swell=0)
        if change < 0.55:
            return replace(self, color=palette.near(self.color, 45))
        return replace(other, color=self.color)

    def resembles(self, other):
        alike = self.pattern == other.pattern and bool(self.casing) == bool(other.casing)
        same_width = abs(np.log(self.width / other.width)) < 0.5 + self.swell + other.swell
        return alike and same_width and difference(self.color, other.color) < 40

    def draw(self, image, lines, rng):
        """`lines` are arrays of pixels, closely and evenly spaced."""
        canvas = image if self.opacity == 1 else image.copy()
        for line in lines:
            if self.pattern in ("soft", "shaded"):
                self._wash(canvas, line)
            else:
                self._stroke(canvas, line, rng)
        if self.opacity < 1:
            cv2.addWeighted(canvas, self.opacity, image, 1 - self.opacity, 0, image)

    def _wash(self, image, line):
        for share in (1.3, 1, 0.7, 0.4):
            aside = normals(line) * (1 - share) * self.width * SPACING / 2 * (self.pattern == "shaded")
            canvas = image.copy()
            strokes(canvas, [line + aside], self.color, self.width * share)
            cv2.addWeighted(canvas, 0.4, image, 0.6, 0, image)

    def _stroke(self, image, line, rng):
        step = np.linalg.norm(line[1] - line[0]) / SPACING
        period = max(self.period / step, 2)
        marks = np.arange(rng.uniform(0, period), len(line) - 1, period).astype(int)
        half = normals(line)[marks] * self.width * SPACING / 2
        at, ahead = line[marks], half[:, ::-1] * (1, -1)
        thin, dash = max(self.width / 4, 0.018), max(round(period * 0.65 - self.width / step * 0.7), 1)
        dashes, dots = [line[mark : mark + dash + 1] for mark in marks], np.stack([at, at], axis=1)
        match self.pattern:
            case "solid" | "dashed" | "dotted":
                runs = {"solid": [line[k : k + 13] for k in range(0, len(line), 12)], "dashed": dashes, "dotted": dots}
                parts = runs[self.pattern]
                widths = self.width * np.exp(self.swell * np.sin(np.cumsum(rng.normal(0, 0.5, len(parts) + 1))[1:]))
                layers = [(self.second, 1), (self.color, 1 - self.casing)] if self.casing else [(self.color, 1)]
                for color, share in layers:
                    for width in np.unique(rounded := np.round(widths * share * SPACING)):
                        strokes(image, [parts[k] for k in np.flatnonzero(rounded == width)], color, width / SPACING)
                if self.stripe is not None and self.pattern == "solid":
                    strokes(image, dashes if self.period > 0.25 else [line], self.stripe, 0.02)
            case "ragged":
                spots = line[::2] + rng.normal(0, self.width * SPACING / 11, line[::2].shape)
                widths = self.width * np.exp(0.3 * np.sin(rng.normal(0, 0.3, len(spots)).cumsum())) * SPACING
                widths *= np.minimum(np.arange(len(spots)) / 20 + 0.3, 1)  # it rises from a spring
                for color, less in ((self.second, 0), (self.color, 3))[not self.casing :]:
                    for spot, width in zip(spots.astype(int).tolist(), widths - less, strict=True):
                        cv2.circle(image, spot, max(round(width / 2), 1), color.tolist(), -1)
            case "dash-dot":
                strokes(image, [*dashes[::2], *dots[1::2]], self.color, self.width)
            case "chequered":
                strokes(image, [line], self.color, self.width * 0.8)
                strokes(image, dashes, self.second, self.width * 0.45)
            case "ticked":
                strokes(image, [line], self.color, thin)
                strokes(image, np.stack([at - half, at + half], axis=1), self.color, thin)
            case "hachured":
                close = np.arange(0, len(line), max(period / 3, 3)).astype(int)
                reach = normals(line) * self.width * SPACING / 2
                ticks = np.stack([(line - reach)[close], (line + reach)[close]], axis=1)
                strokes(image, [*ticks, line - reach] if self.swell == 0 else ticks, self.color, 0.018)
            case "toothed":
                teeth = np.stack([at - half - ahead, at + half, at - half + ahead], axis=1)
                cv2.fillPoly(image, list(teeth.astype(np.int32)), self.color.tolist())
                strokes(image, [line - normals(line) * self.width * SPACING / 2], self.color, thin)
            case "crosses":
                arms = [np.stack([at - arm, at + arm], axis=1) for arm in (half + ahead, half - ahead)]
                strokes(image, np.concatenate(arms), self.color, thin)
            case "beaded":
                strokes(image, [line], self.color, self.width * 0.4)
                strokes(image, dots, self.second if self.swell else self.color, self.width)
            case "bushy":
                for color, share in ((self.color, 0.75), (self.second, 0.35), (self.color, 0.25)):
                    spots = line[::2] + rng.normal(0, self.width * SPACING / 5.5, line[::2].shape)
                    strokes(image, np.stack([spots, spots], axis=1), color, self.width * share)


def normals(line):
    run = np.gradient(line, axis=0)
    return run[:, ::-1] * (1, -1) / (np.linalg.norm(run, axis=1, keepdims=True) + 1e-9)


def strokes(image, lines, color, width):
    points = (
        list(np.int32(lines * 8 + 0.5))
        if isinstance(lines, np.ndarray)
        else [np.int32(np.multiply(line, 8) + 0.5) for line in lines]
    )
    cv2.polylines(image, points, False, np.asarray(color).tolist(), max(1, round(width * SPACING) - 1), cv2.LINE_8, 3)


def evenly(points, rounding=0.0, step=0.02):
    """The line through some pixels, sampled every `step`, with its corners rounded over about `rounding`."""
    lengths = np.append(0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))
    at = np.arange(0, lengths[-1], step * SPACING)
    line = np.column_stack([np.interp(at, lengths, axis) for axis in points.T])
    if not rounding:
        return line
    return evenly(cv2.GaussianBlur(line, (1, 0), 0, sigmaY=rounding / step, borderType=cv2.BORDER_REPLICATE))
