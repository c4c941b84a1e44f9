"""Train the network that finds lines in the strips round hexsides and embeds their styles, on random maps alone.

python training/train_lines.py FOLDER STEPS strokes.onnx
"""

import cv2
import numpy as np
import torch
from fitting import block, main, recoloring
from torch import nn
from torch.nn import functional

from mapkit.digitize.hexsides.strips import HEIGHT, WIDTH, strip_frames
from mapkit.digitize.hexsides.strokes import LANE
from mapkit.digitize.patches import cut_patches

MAPS, STRIPS = 3, 48  # in a batch, and of each map
CHANNELS, EMBEDDING = 48, 24


def view(rng, sample):
    """Some strips of a map, their `offsets`, where in them any route runs, and the looks of the map's styles."""
    size, (middles, frames) = len(sample.pixels), strip_frames(sample.lattice)
    spacing = np.linalg.norm(frames[0, 0])
    inside = np.flatnonzero((np.abs(middles - size / 2) < size / 2 - 0.25 * spacing).all(axis=1))
    shares = 1 + (~np.isnan(sample.offsets[inside])).any(axis=2) @ np.array([1.5, 3])
    sides = rng.choice(inside, STRIPS, replace=False, p=shares / shares.sum())
    # The print is seldom just where the grid was found.
    error, signs = rng.normal(0, rng.uniform(0, 0.03), 2) * spacing, rng.choice([1, -1], (STRIPS, 2, 1))
    middles, frames = middles[sides] + error, frames[sides] * signs
    offsets = sample.offsets[sides] * signs - (frames @ error)[..., None] / spacing**2
    mixing = recoloring(rng)
    slack = max(1 - abs(mixing.sum() / 3), 0) * rng.uniform(-128, 128)
    affine = np.column_stack([mixing, 128 - 128 * mixing.sum(axis=1) + rng.normal(slack, 5, 3)])
    strips = cut_patches(cv2.transform(sample.pixels, affine), middles, frames / WIDTH, (WIDTH, HEIGHT))
    lines = [np.int32(8 * line) for line, _ in sample.routes]
    mask = cv2.polylines(np.zeros((size, size), np.uint8), lines, False, 255, shift=3)
    mask = cv2.convertScaleAbs(cv2.GaussianBlur(mask, (7, 7), spacing / 44), alpha=2.7 * spacing / 48)
    courses = cut_patches(mask, middles, frames * 2 / WIDTH, (WIDTH // 2, HEIGHT // 2))
    inks = (cv2.transform(sample.looks[..., :3].copy(), affine).clip(0, 255) - 128) / 48
    return strips, np.float32(offsets), courses, np.dstack([inks, sample.looks[..., 3:]])


class Head(nn.Module):
    """From cells to lanes x (the log odds of a line, its offset, its style...). The outermost are only context."""

    def __init__(self, lane, beside, width):
        super().__init__()
        self.layers = nn.Sequential(block(CHANNELS, width, lane, padding=0), block(width, width, beside, padding=0))
        self.mixed = block(width, width, 1)
        self.parts = nn.ModuleList(nn.Conv2d(width, count, 1) for count in (1, 1, EMBEDDING))  # each has its own scale

    def forward(self, cells):
        lanes = self.layers(cells)
        lanes = lanes + self.mixed(lanes)
        return torch.cat([part(lanes) for part in self.parts], 1).flatten(2).transpose(1, 2)


class Network(nn.Module):
    """From strips x rows x columns x RGB to the lanes of barriers and of routes, and the log odds of a route there."""

    FREE_AXES = {0: "strips"}  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self.cells = nn.Sequential(nn.Conv2d(3, 32, 4, 2, 1), nn.ReLU(inplace=True), block(32, CHANNELS, 2, 2))
        self.place = nn.Parameter(torch.zeros(1, CHANNELS, HEIGHT // LANE, WIDTH // LANE))
        self.blocks = nn.ModuleList(block(CHANNELS, CHANNELS) for _ in range(3))
        self.barriers, self.routes = Head((HEIGHT // LANE, 1), (1, 3), 96), Head((1, WIDTH // LANE), (3, 1), 128)
        self.courses = nn.Sequential(nn.Conv2d(CHANNELS, 4, 1), nn.PixelShuffle(2))
        self.decoder = nn.Sequential(nn.Linear(EMBEDDING, 64), nn.ReLU(), nn.Linear(64, 6))  # from a style to its looks
        self.sameness = nn.Parameter(torch.tensor([0.8, 0.8]))  # the slope and the threshold

    def forward(self, pixels):
        cells = self.cells((pixels.float().permute(0, 3, 1, 2) - 128) / 48)
        cells = cells + self.place.to(cells.dtype)
        for layer in self.blocks:
            cells = cells + layer(cells)
        return self.barriers(cells[..., 2:-2]), self.routes(cells), self.courses(cells)[:, 0]

    def batch(self, rng, samples):
        views = [view(rng, samples[index]) for index in rng.integers(len(samples), size=MAPS)]
        strips, offsets, courses, looks = (torch.from_numpy(np.stack(part)) for part in zip(*views, strict=True))
        return strips.flatten(0, 1), offsets, courses.flatten(0, 1) / 255, looks

    def losses(self, outputs, offsets, courses, looks):
        barriers, routes = (self.layer_losses(outputs[k], offsets[:, :, k], looks[:, k]) for k in (0, 1))
        traced = functional.binary_cross_entropy_with_logits(outputs[2].float(), courses)
        return torch.cat([0.7 * barriers, routes, 10 * traced[None]])

    def layer_losses(self, output, offsets, looks):
        """`offsets` is maps x strips x styles, and `looks` is maps x styles x measures."""
        output = output.float().unflatten(0, (MAPS, -1))
        odds, shift, styles = output[..., 0], output[..., 1], functional.normalize(output[..., 2:], dim=-1)
        lanes = torch.arange(odds.shape[-1]) - (odds.shape[-1] - 1) / 2
        apart = (offsets[:, :, None] * WIDTH / LANE).clamp(lanes[0] - 0.45, lanes[-1] + 0.45) - lanes[:, None]
        gap, style = apart.abs().nan_to_num(9).min(dim=-1)
        on, off = gap < 0.7, gap > 1.3
        found = functional.binary_cross_entropy_with_logits(odds, on.float(), (on | off).float(), reduction="sum")
        wanted = apart.gather(-1, style[..., None])[..., 0]
        placed = functional.smooth_l1_loss(shift[on], wanted[on], beta=0.2, reduction="sum")
        # As in use: a few examples of a style make a prototype, which its other lines, and only they, should match.
        member = functional.one_hot(style, offsets.shape[-1]) * on[..., None]
        shown = (torch.rand(*on.shape[:2], 1, offsets.shape[-1]) < 0.35) * member
        prototypes = functional.normalize(torch.einsum("mslk,msle->mke", shown.float(), styles), dim=-1)
        same = 10 * self.sameness[0] * (torch.einsum("msle,nke->mslnk", styles, prototypes) - self.sameness[1])
        own, decoy = torch.eye(MAPS)[:, None, None, :, None], (off * odds.detach().sigmoid())[..., None, None]
        clear = on[..., None] & ((apart.abs() >= 1.3) | apart.isnan() | (member > 0)) & (shown == 0)
        weights = own * (clear[..., None, :] + decoy) + (1 - own) * 0.1 * on[..., None, None]
        weights = weights * (shown.sum(dim=(1, 2)) > 0)
        matched = functional.binary_cross_entropy_with_logits(
            same, own * member[..., None, :], weights, reduction="sum"
        )
        described = functional.smooth_l1_loss(
            self.decoder(styles[on]), looks[torch.nonzero(on)[:, 0], style[on]], beta=0.3, reduction="sum"
        )
        return torch.stack([found, placed, 0.7 * matched, 0.05 * described]) / (on.sum() + 1)


if __name__ == "__main__":
    main(Network, __doc__)
