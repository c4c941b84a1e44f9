"""The styles of line along and across hexsides: clusters of the strokes that join up into lines."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from mapkit.digitize.first_look.clustering import agglomerate, members_of, moments, representatives, small_clusters
from mapkit.digitize.first_look.found import Found, is_blue, is_green
from mapkit.digitize.hexes import HexReader
from mapkit.digitize.hexsides import HexsideReader
from mapkit.digitize.hexsides.strokes import Strokes
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, Singles
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.reading import Examples, LayerReading
from mapkit.model.vocabulary import Layer

MAX_STYLES = 5
# Strokes count by the chance that they are part of a line.
MIN_CHAIN = 2.0  # in a row
MIN_STROKES, MIN_SHARE = 5, 0.02  # of one style
MIN_APART = 0.85  # between two styles, in their own standard deviations
MIN_VARIANCE = 0.3
HUE_WEIGHT = 0.05  # from levels of chroma to the units of a style
JOIN_WEIGHT = 1
OTHER_GROUND = 30  # levels of colour between the grounds of two clusters that halve their distance
MIN_TAKEN = 0.5  # the share of one style that the reader finds from another alone, if they are alike
MIN_KEPT = 0.8  # the share of their hexsides that like styles must keep, to stay apart
ECHO = 2.5  # how much commoner a line is in its own layer than in the other
SAME_INK, DARK = 60, 70  # in RGB steps
BROKEN = 0.4  # how much a dashed line's lightness changes along it, as a share of its contrast


def find_lines(reader: HexsideReader, lattice: Lattice, layer: Layer) -> list[Found]:
    """The commonest first."""
    classifier = reader.classifier(layer)
    strokes = classifier.strokes
    points = np.hstack([classifier.styles.points, HUE_WEIGHT * strokes.inks[:, 1:]])
    chances = sigmoid(strokes.odds) * (lattice.sides[strokes.sides, 2] >= 0)  # the frame is no line of the map
    styles = _styles(strokes, points, classifier.styles.links, np.asarray(chances, float))
    styles = _joined(styles, strokes.sides, points, getattr(reader, layer))
    lines_on_side = np.sum([np.isin(strokes.sides, strokes.sides[style]) for style in styles], axis=0)
    found: list[Found] = []
    for style in styles:
        # A hexside with two lines, or a faint one, would not show what is meant.
        plain = alone if len(alone := style[lines_on_side[style] == 1]) >= MIN_STROKES else style
        plain = plain[strokes.odds[plain] >= np.quantile(strokes.odds[plain], 0.25)]
        examples = np.array(list(dict.fromkeys(strokes.sides[representatives(points, plain)])))
        ink = np.median(strokes.inks[style], axis=0).clip(0, 255).astype(np.uint8)
        color = cv2.cvtColor(ink[None, None], cv2.COLOR_YCrCb2RGB).ravel().astype(float)
        contrast = np.median(np.abs(strokes.inks[style, 0] - strokes.grounds[style, 0]))
        likely = _likely_name(layer, color, bool(np.median(strokes.swings[style, 0, 0]) > BROKEN * contrast), found)
        found.append(Found(layer, np.unique(strokes.sides[style]), examples, color, likely, is_line=True))
    return found


def _styles(strokes: Strokes, points: Singles, links: Indices, chances: Floats) -> list[Indices]:
    """The strokes of each style. `links` is 2 x the pairs of strokes that follow each other."""
    chains = _components(len(chances), links)
    chained = np.flatnonzero((np.bincount(chains, chances)[chains] >= MIN_CHAIN) & (chances > 0.5))
    if len(chained) < MIN_STROKES:
        return []
    inner, points = np.searchsorted(chained, links[:, np.isin(links, chained).all(axis=0)]), points[chained]

    def costs(clusters: Indices) -> Floats:
        """Clusters are nearer than they look if they run into each other, or are one ink on different grounds."""
        sizes, variances, apart = moments(points, clusters)
        joins = np.zeros_like(apart)
        np.add.at(joins, tuple(clusters[inner]), 1)
        shared = (joins + joins.T) / (np.minimum(sizes[:, None], sizes) + 2)
        by_ink, by_ground = (moments(colors[chained], clusters)[2] for colors in (strokes.inks, strokes.grounds))
        apart /= 1 + np.maximum(by_ground - 2 * by_ink, 0) / OTHER_GROUND
        return np.asarray(apart / np.sqrt(variances[:, None] + variances + MIN_VARIANCE) / (1 + JOIN_WEIGHT * shared))

    first = small_clusters(points, min(32, 1 + len(chained) // 4))
    styles = (chained[members] for members in members_of(agglomerate(first, costs, MIN_APART, len(chained))))
    return [style for style in styles if chances[style].sum() >= max(MIN_STROKES, MIN_SHARE * len(chained))][
        :MAX_STYLES
    ]


def _joined(
    styles: list[Indices], sides: Indices, points: Singles, read: Callable[[Examples], LayerReading]
) -> list[Indices]:
    """Like styles are joined if the reader finds less of them apart, as each then teaches against the other."""
    if len(styles) < 2:
        return styles
    examples = [sides[representatives(points, style)].tolist() for style in styles]

    def found_from(names: dict[int, str]) -> Mask:
        reading = read({side: frozenset([name]) for index, name in names.items() for side in examples[index]})
        return np.array([bool(classes) for classes in reading.classes])

    alone = [found_from({index: "line"}) for index in range(len(styles))]
    taken = np.array([[found[sides[other]].mean() for other in styles] for found in alone])
    groups = _components(len(styles), np.array(np.nonzero(np.minimum(taken, taken.T) > MIN_TAKEN)))
    joined = []
    for group in (np.flatnonzero(groups == label).tolist() for label in np.unique(groups)):
        together = np.median([alone[index].sum() for index in group])
        if len(group) > 1 and found_from({index: str(index) for index in group}).sum() < MIN_KEPT * together:
            joined.append(np.sort(np.concatenate([styles[index] for index in group])))
        else:
            joined += [styles[index] for index in group]
    return sorted(joined, key=len, reverse=True)


def _components(count: int, links: Indices) -> Indices:
    """For each of `count` nodes, the lowest one that `links` (2 x pairs) connect it to."""
    labels = np.arange(count)
    while (labels[links[0]] != labels[links[1]]).any():
        np.minimum.at(labels, labels[links.ravel()], labels[links[::-1].ravel()])
        labels = labels[labels]
    return labels


def _likely_name(layer: Layer, color: Floats, is_broken: bool, earlier: list[Found]) -> str:
    if is_blue(color):
        return "river"
    if layer == "barriers":
        return "hedge" if is_green(color) else ""
    if all(other.likely == "river" for other in earlier):
        return "road"
    return "trail" if is_broken else "rail" if color.mean() < DARK else "road"


def without_echoes(styles: list[Found], others: list[Found]) -> list[Found]:
    """A road that follows a hexside for a while, or a border that strays across some, shows in the other layer too."""

    def is_echo(style: Found, other: Found) -> bool:
        is_alike = bool(np.linalg.norm(other.color - style.color) < SAME_INK)
        return is_alike and len(other.members) > ECHO * len(style.members)

    return [style for style in styles if not any(is_echo(style, other) for other in others)]


def rivers_in_hexes(reader: HexReader, lattice: Lattice, rivers: list[Found]) -> list[Found]:
    """Blue lines that cross hexsides are no routes. Together they are a feature of the hexes that they run through."""
    crossed = [side for river in rivers for side in river.members.tolist()]
    members = np.flatnonzero(np.isin(lattice.hex_sides, crossed).sum(axis=1) > 1)
    if len(members) < MIN_STROKES:
        return []
    examples = representatives(reader.description.looks, members)
    return [Found("features", members, examples, rivers[0].color, "river", is_line=True)]
