"""Lines go on: belief propagation over the hexsides that meet at each corner and round each hex."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask

SWEEPS = 8
SCRAP = 4  # hexsides
STEP = 0.7
BARE = -5
# Log weights by the number of hexsides that have the line: none, a dead end, a line going through, junctions.
ROUTE_IN_HEX = (0, -3, 0, -0.8, -0.8, -1.5, -2)
ROUTE_AT_CORNER = (0, 0, -0.5, -2)
BARRIER_AT_CORNER = (0, -2.3, 0, -0.8)


class Junctions:
    """Groups of hexsides that meet. A hexside that is off the map is -1, and may have anything."""

    def __init__(self, members: Indices, by_count: tuple[float, ...]) -> None:
        self.members = members
        size = members.shape[1]
        self._states = (np.arange(2**size)[:, None] >> np.arange(size) & 1).astype(float)
        self._weights = np.array(by_count)[self._states.sum(axis=1).astype(int)]

    def messages(self, incoming: Floats, pull: float) -> Floats:
        """What each group says of each member, in log odds, given what is believed of the others."""
        incoming = np.clip(incoming, -12, 12)
        joint = np.exp(incoming @ self._states.T + pull * self._weights)
        said: Floats = np.log((joint @ self._states) / (joint @ (1 - self._states))) - incoming
        return said


class Continuity:
    def __init__(self, lattice: Lattice, crosses: bool) -> None:
        corners = corner_sides(lattice)
        self.corners = corners
        self._groups = [Junctions(corners, ROUTE_AT_CORNER if crosses else BARRIER_AT_CORNER)]
        if crosses:
            self._groups.append(Junctions(lattice.hex_sides, ROUTE_IN_HEX))

    def pull(self, present: Mask, examples: Mask) -> float:
        """From 0 to 1, how much a class runs on from its examples. A ford or a bridge does not."""
        members = self._groups[-1].members
        ends = members[np.append(examples, False)[members].any(axis=1)]
        going_on = (np.append(present, True)[ends].sum(axis=1) > 1).sum()
        return float(np.interp((going_on + 1) / (len(ends) + 1), (0.3, 0.65), (0, 1)))

    def links(self, present: Mask) -> Indices:
        """Pairs of hexsides that a line passes between, where it neither ends nor forks."""
        members = self._groups[-1].members
        found = np.append(present, False)[members]
        through = found.sum(axis=1) == 2
        pairs: Indices = members[through][found[through]].reshape(-1, 2)
        return pairs

    def scraps(self, present: Mask, anchored: Mask) -> Mask:
        """The hexsides of pieces that are too short to be a line, unless they hold an `anchored` one."""
        members = self._groups[-1].members
        present = np.append(present, False)
        members = members[present[members].any(axis=1)]
        joined = present[members]
        piece = np.where(np.append(anchored, False), -1, np.arange(len(present)))
        for _ in range(SCRAP):
            lowest = np.where(joined, piece[members], len(piece)).min(axis=1, keepdims=True)
            np.minimum.at(piece, members[joined], np.broadcast_to(lowest, members.shape)[joined])
        # A long piece is not yet of one number, and has a group whose members differ.
        numbers = np.where(joined, piece[members], -2)
        unsettled = numbers[(joined & (numbers != numbers.max(axis=1, keepdims=True))).any(axis=1)]
        size = np.bincount(piece[present] + 1, minlength=len(piece) + 1)[piece + 1]
        found: Mask = present & (piece >= 0) & (size <= SCRAP) & ~np.isin(piece, unsettled)
        return found[:-1]

    def touching(self, present: Mask) -> Mask:
        """These hexsides, and those that share a corner with one."""
        near = np.append(present, False)
        near[self.corners[near[self.corners].any(axis=1)]] = True
        return near[:-1]

    def support(self, evidence: Floats, pull: float) -> Floats:
        """For each hexside, the log odds that the rest of the map adds to its own `evidence`."""
        own = np.append(evidence, -1)
        # Where every hexside is plainly bare there is nothing to weigh.
        live = [group.members[(np.append(evidence > BARE, False))[group.members].any(axis=1)] for group in self._groups]
        said = [np.zeros(members.shape) for members in live]
        support = np.zeros(len(own))
        for _ in range(SWEEPS):
            for group, members, before in zip(self._groups, live, said, strict=True):
                change = STEP * (group.messages((own + support)[members] - before, pull) - before) * (members >= 0)
                before += change
                support += np.bincount(members.ravel() % len(own), change.ravel(), len(own))
        return support[:-1]


def corner_sides(lattice: Lattice) -> Indices:
    """Corners x the three hexsides that meet there; -1 for one that is off the map."""
    before, after = lattice.hex_sides, np.roll(lattice.hex_sides, -1, axis=1)
    left, right = lattice.neighbours, np.roll(lattice.neighbours, -1, axis=1)
    turn = np.arange(6)
    outward = np.where(
        left >= 0,
        lattice.hex_sides[left, (turn + 2) % 6],
        np.where(right >= 0, lattice.hex_sides[right, (turn + 5) % 6], -1),
    )
    here = np.arange(len(lattice))[:, None]
    once = (here > left) & (here > right)
    return np.stack([before[once], after[once], outward[once]], axis=1)
