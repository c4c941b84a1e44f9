"""The terrains of a map: clusters of hexes that look alike, joined where only a line or a name tells them apart."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.first_look.clustering import (
    agglomerate,
    members_of,
    moments,
    representatives,
    small_clusters,
)
from mapkit.digitize.first_look.found import Found, is_blue, is_green
from mapkit.digitize.hexes import HexReader
from mapkit.digitize.hexes.description import Description
from mapkit.digitize.lattice import Floats, Indices

MAX_CLUSTERS, MAX_TERRAINS = 14, 11
MIN_HEXES = 2
MIN_APART = 0.43
HEAD_WEIGHT = 0.75
SIZE_POWER = 0.25  # 0.5 would be Ward's method, which splits a large terrain before it finds a small one
SAME_COLORS, SAME_PATTERN = 0.28, 0.3  # 1.4 is nothing in common
SHARED = 0.5  # the length of a head's mean, from which a terrain's hexes have a pattern or a symbol in common


def find_terrains(reader: HexReader) -> list[Found]:
    """The commonest first."""
    description = reader.description
    heads, colors = description.heads, description.ground_colors
    points = np.hstack([description.looks, *(HEAD_WEIGHT * heads[head] for head in ("area", "pattern", "symbol"))])

    def costs(clusters: Indices) -> Floats:
        sizes, _, apart = moments(points, clusters)
        return apart * (sizes[:, None] * sizes / (sizes[:, None] + sizes) / len(points)) ** SIZE_POWER

    def differences(clusters: Indices) -> Floats:
        """Over 1 where the ground itself differs, and not just what is drawn on it."""
        by_color, by_pattern = (moments(view, clusters)[2] for view in (colors, heads["pattern"]))
        return np.maximum(by_color / SAME_COLORS, by_pattern / SAME_PATTERN)

    clusters = agglomerate(small_clusters(points), costs, MIN_APART, MAX_CLUSTERS)
    largest, *others = members_of(agglomerate(clusters, differences, 1, MAX_TERRAINS))
    groups = [largest, *(members for members in others if len(members) >= MIN_HEXES)]
    means = [np.median(reader.colors[members], axis=0) for members in groups]
    return [
        Found("terrain", members, representatives(points, members), color, likely)
        for members, color, likely in zip(groups, means, _likely_names(groups, means, description), strict=True)
    ]


def _likely_names(groups: list[Indices], colors: list[Floats], description: Description) -> list[str]:
    patterns, symbols = (
        [float(np.linalg.norm(description.heads[head][members].mean(axis=0))) for members in groups]
        for head in ("pattern", "symbol")
    )
    land = [index for index, color in enumerate(colors) if not is_blue(color)]
    # Clear terrain is common and plain.
    clear = max(land, key=lambda index: len(groups[index]) / max(patterns[index], SHARED) ** 2, default=None)
    names = []
    for index, (color, pattern, symbol) in enumerate(zip(colors, patterns, symbols, strict=True)):
        if index == clear:
            names.append("clear")
        elif symbol > SHARED * max(1, 1.3 * pattern):
            names.append("town")
        elif is_blue(color):
            names.append("water")
        else:
            is_darker = clear is None or color.mean() < 0.9 * colors[clear].mean()
            names.append("woods" if is_green(color) and is_darker else "")
    return names
