"""Train the network that describes hexes, on random maps alone.

    python training/train_hexes.py mapkit/digitize/hexes/embedding.onnx --fonts /usr/share/fonts

It needs torch and onnx beside mapkit. The network is never told what a forest is. It learns that, within one map, hexes
that show the same area, pattern, symbol or line have a large inner product in that head, and others none.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from random_maps import INKS, random_map
from torch import nn
from torch.nn import functional

from mapkit.digitize.hexes.tiles import PITCH, SIZE, cut_tiles, reach
from mapkit.digitize.lattice import Lattice
from mapkit.digitize.patches import cut_patches

HEADS = {"area": 0.0, "pattern": 0.15, "symbol": 0.25, "line": 0.15}  # how alike two different kinds of each are
WIDTH = 32  # of each head
MAX_KINDS = 9
MAPS_PER_STEP = 3
CELLS = SIZE // 4
MIN_CONTRAST = 20.0


def draw_samples(seeds, fonts):
    """Arrays by map and hex: tiles, the reach of their pixels, what each head should see, and the inks cell by cell."""
    samples = []
    for seed in seeds:
        drawn, rng = random_map(seed, fonts=fonts), np.random.default_rng(seed)
        exact = drawn.lattice
        found = Lattice(exact.orientation, exact.axial, exact.centers + rng.normal(0, 0.5, exact.centers.shape))
        shows = [np.pad(drawn.shows[head], ((0, 0), (0, MAX_KINDS - drawn.shows[head].shape[1]))) for head in HEADS]
        inks = cut_patches(
            drawn.inks, found.centers, found.frames / PITCH, (SIZE, SIZE), interpolation=cv2.INTER_NEAREST
        )
        inks = np.bitwise_or.reduce(inks.reshape(-1, CELLS, 4, CELLS, 4)[:, :, 1:3, :, 1:3], axis=(2, 4))
        tiles = cut_tiles(drawn.pixels, found, slice(None))
        samples.append((tiles, reach(exact.orientation), np.float32(shows), inks))
    return samples


def augmented(sample, rng):
    """The same map mirrored, with its colours changed, and standardised as `mapkit` does."""
    tiles, outward, shows, inks = sample
    mixing = np.eye(3)[rng.permutation(3)] + rng.normal(0, 0.08, (3, 3))
    mixing += rng.choice([0, 0, 0, rng.random(), 1]) * (rng.dirichlet((6, 6, 6)) - mixing)
    mixing *= rng.uniform(0.5, 1.1)
    glimpse = tiles[:, ::5, ::5].reshape(-1, 3) @ mixing.T
    middle = glimpse.mean(axis=0)
    scale = np.hypot((glimpse - middle).std(), MIN_CONTRAST) * rng.lognormal(0, 0.15)
    affine = np.column_stack([mixing, rng.normal(0, 0.15 * scale) - middle]) / scale
    colors = cv2.transform(tiles.reshape(-1, SIZE, 3).astype(np.float32), affine)
    planes = torch.from_numpy(cv2.merge([colors, np.tile(outward, (len(tiles), 1))])).view(-1, SIZE, SIZE, 4)
    planes, inks = planes.bfloat16(), torch.from_numpy(inks)
    if axes := [axis for axis, chance in ((1, 0.2), (2, 0.5)) if rng.random() < chance]:
        planes, inks = planes.flip(axes), inks.flip(axes)
    return planes, torch.from_numpy(shows), inks


def block(inputs, outputs, size=3, stride=1):
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Network(nn.Module):
    """Tiles x (R, G, B, reach) x SIZE x SIZE, to tiles x heads x WIDTH and the log odds of tiles x INKS x cells."""

    def __init__(self):
        super().__init__()
        self.fine = nn.Sequential(nn.Conv2d(4, 16, 4, 2, 1), nn.ReLU(inplace=True), block(16, 48, 4, 2), block(48, 48))
        self.coarse = nn.Sequential(block(48, 96, 4, 2), block(96, 64, 1), block(64, 96))
        self.wide = nn.Sequential(nn.Conv2d(96, 192, 1), nn.ReLU(inplace=True))
        self.inks = nn.Conv2d(96, 4 * len(INKS), 1)
        self.heads = nn.Sequential(
            nn.BatchNorm1d(384), nn.Linear(384, 256), nn.ReLU(), nn.Linear(256, len(HEADS) * WIDTH)
        )
        self.heads[-1].weight.data *= 0.3

    def forward(self, tiles):
        first = self.coarse[0](self.fine(tiles))
        cells = first + self.coarse[1:](first)
        wide = self.wide(cells)
        mean, most = (pool(wide, SIZE // 8).flatten(1) for pool in (functional.avg_pool2d, functional.max_pool2d))
        pooled = torch.cat([(mean + 0.01).sqrt(), most], 1)
        return self.heads(pooled).view(-1, len(HEADS), WIDTH), functional.pixel_shuffle(self.inks(cells), 2)


def losses(embedded, shows):
    """For each head: the misfit of inner products, and the leave-one-out error of ridge regression.

    Both arguments are maps x heads x hexes x any.
    """
    alike, any_kind = torch.tensor(list(HEADS.values()))[:, None, None], shows.amax(-1, keepdim=True)
    wanted = (1 - alike) * shows @ shows.mT + alike * any_kind @ any_kind.mT
    gram = embedded @ embedded.mT
    energy = wanted.square().mean((0, 2, 3)).sqrt().clamp(0.1)
    inverse = torch.linalg.inv(gram + 0.3 * torch.eye(gram.shape[-1]))
    residuals = inverse @ shows / inverse.diagonal(dim1=-2, dim2=-1)[..., None]
    return (gram - wanted).square().mean((0, 2, 3)) / energy / 0.25, residuals.square().sum(-1).mean((0, 2)) / 0.4


class Muon(torch.optim.Optimizer):
    """Momentum orthogonalised by Newton-Schulz steps. Unlike torch's own, it takes the weights of convolutions."""

    def __init__(self, weights, lr):
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self):
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.1)
            step = weight.grad.lerp(momentum, 0.9).flatten(1).bfloat16()
            tall = step.shape[0] > step.shape[1]
            step = (step.T if tall else step) / (step.norm() + 1e-7)
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            weight.mul_(1 - 0.03 * group["lr"]).sub_(
                (step.T if tall else step).reshape(weight.shape), alpha=group["lr"]
            )


def train(network, samples, steps):
    rng, recent = np.random.default_rng(steps), []
    hidden = [layer.weight for layer in network.modules() if isinstance(layer, nn.Conv2d | nn.Linear)][:-1]
    others = [weight for weight in network.parameters() if not any(weight is each for each in hidden)]
    optimizers = [Muon(hidden, 0.015), torch.optim.AdamW(others, 0.002, fused=True)]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 50, 1, 1.5 * (1 - step / steps)))
        for each in optimizers
    ]
    network.train().to(memory_format=torch.channels_last)
    for step in range(1, steps + 1):
        batch = [augmented(samples[index], rng) for index in rng.integers(len(samples), size=MAPS_PER_STEP)]
        tiles, shows, inks = (torch.stack(part) for part in zip(*batch, strict=True))
        with torch.autocast("cpu"):
            embedded, cells = network(tiles.flatten(0, 1).permute(0, 3, 1, 2))
        bits = inks.flatten(0, 1)[:, None] >> torch.arange(len(INKS), dtype=torch.uint8)[:, None, None] & 1
        guide = 4 * functional.binary_cross_entropy_with_logits(cells.float(), bits.float())
        by_map = embedded.float().unflatten(0, (MAPS_PER_STEP, -1)).transpose(1, 2)
        parts = torch.cat([*losses(by_map, shows), guide[None]])
        network.zero_grad()
        parts.sum().backward()
        for each in optimizers + schedules:
            each.step()
        recent.append(parts.detach())
        if step % 250 == 0:
            print(step, f"{time.process_time():.0f} s", torch.stack(recent[-250:]).mean(0).numpy().round(3), flush=True)


def export(network, path):
    network.eval().to(memory_format=torch.contiguous_format)
    names = {"input_names": ["tiles"], "output_names": ["heads", "inks"], "dynamic_axes": {"tiles": {0: "count"}}}
    torch.onnx.export(network, (torch.zeros(2, 4, SIZE, SIZE),), path, dynamo=False, opset_version=17, **names)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("output", type=Path)
    parser.add_argument("--fonts", type=Path, required=True, help="a folder with TrueType fonts, for the lettering")
    parser.add_argument("--maps", type=int, default=2800)
    parser.add_argument("--steps", type=int, default=7500)
    options = parser.parse_args()
    torch.manual_seed(0)
    network = Network()
    train(network, draw_samples(range(options.maps), sorted(map(str, options.fonts.rglob("*.ttf")))), options.steps)
    export(network, options.output)


if __name__ == "__main__":
    main()
