"""Train the network that describes hexes, on random maps alone.

    python training/train_hexes.py FOLDER STEPS network.onnx

The network is never told what a forest is. It learns where a map has a pattern, a symbol, a line or lettering, and to
give each cell vectors that are alike for the same area, pattern, symbol or line of one map, whatever lies under it.
"""

import cv2
import numpy as np
import torch
from fitting import block, main, recoloring
from random_maps import LAYERS, STYLES
from torch import nn
from torch.nn import functional

from mapkit.digitize.hexes.artwork import PITCH
from mapkit.digitize.hexes.network import COARSE, FINE, INKS, WIDTHS, standardiser, with_grid

CROP, MAPS = 256, 4  # the side of a picture, and pictures in a batch
INK_WEIGHTS, HEAD_WEIGHTS = (1.5, 8, 5, 4, 2), (0.3, 0.6, 0.9, 0.8)
MAX_KINDS = 12
SYMBOL_CELLS = 36


def view(rng, sample):
    """A square part of a map as the network gets it, and its kinds cell by cell, for cells of 4 and of 8 pixels."""
    size, lattice = len(sample.pixels), sample.lattice
    step = lattice.spacing / PITCH * rng.uniform(0.88, 1.1)
    axes = step * np.diag(np.where(rng.random(2) < (0.4, 0.12), -1, 1))[:: rng.choice([1, -1], p=[0.9, 0.1])]
    middle = size / 2 + rng.uniform(-0.5, 0.5, 2) * (size - step * CROP)

    def warped(plane, stride, flags):
        zoom, side = len(plane) / size, CROP // stride
        origin = (middle + axes @ np.full(2, stride / 2 - CROP / 2)) * zoom - 0.5
        warp = np.column_stack([axes * stride * zoom, origin])
        return cv2.warpAffine(plane, warp, (side, side), None, flags | cv2.WARP_INVERSE_MAP, cv2.BORDER_REPLICATE)

    colors, mixing = warped(sample.pixels, 1, cv2.INTER_LINEAR), recoloring(rng)
    standard = standardiser(colors[::8, ::8].reshape(-1, 3) @ mixing.T)
    gain = rng.lognormal(0, 0.15)
    offset = 128 + gain * (standard[:, 3] - 128) + rng.normal(0, 5)
    colors = cv2.transform(colors, np.column_stack([gain * standard[:, :3] @ mixing, offset]))
    corners = (lattice.corners + 0.5 - middle) @ np.linalg.inv(axes).T + CROP / 2 - 0.5 + rng.normal(0, 0.7, 2)
    kinds = [
        np.stack([warped(plane, stride, cv2.INTER_NEAREST) for plane in sample.kinds]) for stride in (FINE, COARSE)
    ]
    # A town's dot matters as much as a city, so the cells of small symbols weigh more.
    _, spots, sizes, _ = cv2.connectedComponentsWithStats(kinds[0][LAYERS.index("symbol")])
    return with_grid(colors, corners), *kinds, np.float32(SYMBOL_CELLS / sizes[:, cv2.CC_STAT_AREA]).clip(1, 6)[spots]


class Network(nn.Module):
    """A small U-Net, from pictures x rows x columns x (R, G, B, grid) to cells of 4 pixels and cells of 8."""

    FREE_AXES = {0: "pictures", 1: "rows", 2: "columns"}  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self.down4 = nn.Sequential(nn.Conv2d(4, 16, 4, 2, 1), nn.ReLU(inplace=True), block(16, 64, 4, 2), block(64, 64))
        self.down8 = nn.Sequential(block(64, 112, 4, 2), block(112, 112))
        self.down16 = nn.Sequential(block(112, 160, 3, 2), block(160, 160), block(160, 112, 1), nn.Upsample(None, 2))
        self.up8 = nn.ModuleList([block(112, 112), block(112, 112)])
        self.up4 = nn.Sequential(block(112, 64, 1), nn.Upsample(None, 2))
        self.fine = block(64, 64)
        self.inks = nn.Conv2d(64, len(INKS), 1)
        self.drawn = nn.Sequential(block(64, 96, 1), nn.Conv2d(96, WIDTHS["symbol"] + WIDTHS["line"], 1))
        self.coarse = nn.Sequential(block(112, 192, 1), nn.Conv2d(192, WIDTHS["area"] + WIDTHS["pattern"], 1))
        self.sameness = nn.Parameter(torch.tensor([[1.0, 0.7]] * len(WIDTHS)))  # each head's slope and threshold

    def forward(self, pixels):
        fine = self.down4((pixels.float().permute(0, 3, 1, 2) - 128) / 32)
        coarse = self.down8(fine)
        coarse = coarse + self.down16(coarse)
        for layer in self.up8:
            coarse = coarse + layer(coarse)
        fine = self.fine(fine + self.up4(coarse))
        return tuple(part.permute(0, 2, 3, 1) for part in (self.inks(fine), self.drawn(fine), self.coarse(coarse)))

    def batch(self, rng, samples):
        views = [view(rng, samples[index]) for index in rng.integers(len(samples), size=MAPS)]
        return [torch.from_numpy(np.stack(part)) for part in zip(*views, strict=True)]

    def losses(self, outputs, fine, coarse, emphasis):
        odds, drawn, ground = outputs
        _, pattern, symbol, line, text = fine.unbind(1)
        inks = torch.stack([pattern > 0, symbol > 0, (line > 0) & (line <= STYLES), line > STYLES, text > 0], -1)
        weights = torch.tensor(INK_WEIGHTS).repeat(*symbol.shape, 1)
        weights[..., 1] *= emphasis
        found = functional.binary_cross_entropy_with_logits(odds.float(), inks.float(), weights, reduction="none")
        chances = odds.detach().float().sigmoid()
        seen = [0, chances[:, ::2, ::2, 0], chances[..., 1] / 2, chances[..., 2:4].sum(-1)]
        heads = (*ground.split([WIDTHS["area"], WIDTHS["pattern"]], -1), *drawn.split(WIDTHS["symbol"], -1))
        matched = map(matching_loss, heads, (coarse[:, 0], coarse[:, 1], symbol, line), seen, self.sameness)
        return torch.cat([found.mean((0, 1, 2)), torch.stack(list(matched)) * torch.tensor(HEAD_WEIGHTS)])


def matching_loss(vectors, kinds, seen, sameness):
    """As in use: a kind's cells in one half of a map make a prototype, which only its cells in the other half match.

    `vectors` is maps x rows x columns x any. A cell of no kind counts as far as it is `seen` to have one.
    """
    weights = torch.where(kinds > 0, 1, seen)
    maps, rows, columns = torch.nonzero(weights > 0.2, as_tuple=True)
    vectors = functional.normalize(vectors[maps, rows, columns].float(), dim=1)
    kind, half = kinds[maps, rows, columns].long(), (torch.where(maps % 2 == 0, rows, columns) >= kinds.shape[1] // 2)
    groups, group, sizes = torch.unique((maps * MAX_KINDS + kind) * 2 + half, return_inverse=True, return_counts=True)
    prototypes = functional.normalize(torch.zeros(len(groups), vectors.shape[1]).index_add(0, group, vectors), dim=1)
    same_map, same_kind = (groups[:, None] // step == groups // step for step in (2 * MAX_KINDS, 2))
    pairs = torch.where(same_map, groups[:, None] != groups, 0.12) * (sizes > 2) * (groups // 2 % MAX_KINDS > 0)
    # Large areas and small ones should count more alike than their cells would make them.
    shares = weights[maps, rows, columns] / sizes[group] ** 0.5
    odds = 10 * sameness[0] * (vectors @ prototypes.T - sameness[1])
    weighted = pairs[group] * shares[:, None]
    total = functional.binary_cross_entropy_with_logits(odds, same_kind[group].float(), weighted, reduction="sum")
    return total / (shares.sum() + 1)


if __name__ == "__main__":
    main(Network, __doc__)
