"""Lines go on: belief propagation over the hexsides that meet at each corner and round each hex."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask

SWEEPS = 6
STEP = 0.7
BARE = -3  # these are log odds
OPEN_END = -1.0  # what a line pays to leave the map unseen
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
    def __init__(self, lattice: Lattice, crossing: bool) -> None:
        self._groups = [Junctions(corner_sides(lattice), ROUTE_AT_CORNER if crossing else BARRIER_AT_CORNER)]
        if crossing:
            self._groups.append(Junctions(lattice.hex_sides, ROUTE_IN_HEX))
        self.junctions = self._groups[-1].members  # groups x the hexsides between which a line may pass
        self._exits = (lattice.sides[:, 2] < 0) & crossing

    def support(self, evidence: Floats, examples: Mask) -> Floats:
        """For each hexside, the log odds that the rest of the map adds to its own `evidence`."""
        pull = self._pull(evidence > -1, examples)
        own = np.append(np.where(self._exits, np.maximum(evidence, OPEN_END), evidence), OPEN_END)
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

    def _pull(self, present: Mask, examples: Mask) -> float:
        """From 0 to 1, how much a class runs on from its examples. A ford or a bridge does not."""
        ends = self.junctions[np.append(examples, False)[self.junctions].any(axis=1)]
        going_on = (np.append(present, True)[ends].sum(axis=1) > 1).sum()
        stopping = (1 - present.mean()) ** (ends.shape[1] - 1)  # were the class scattered at random
        return float(np.interp((len(ends) - going_on) / (len(ends) + 1) / (stopping + 0.01), (0.35, 0.7), (1, 0)))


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
