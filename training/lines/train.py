"""Trains the network that finds lines in strips and embeds their styles, and writes it as ONNX.

python training/lines/train.py FOLDER STEPS MODEL.onnx [START.pt]

FOLDER holds what scenes.py wrote. This needs torch and onnx, which mapkit itself does not.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

MAPS = 3  # in a batch
CHANNELS, EMBEDDING = 32, 24
LANE = 4 / 48  # hex units
YCC = torch.tensor([[0.3, 0.59, 0.11], [1.0, -0.84, -0.16], [-0.34, -0.66, 1.0]])


def initialised(layer):
    nn.init.kaiming_normal_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class Dense(nn.Sequential):
    def __init__(self, inputs, outputs):
        super().__init__(initialised(nn.Linear(inputs, outputs)), nn.BatchNorm1d(outputs), nn.ReLU())

    def forward(self, lanes):
        return super().forward(lanes.flatten(0, 1)).view(-1, lanes.shape[1], self[0].out_features)


class Head(nn.Module):
    """For each lane: the log odds of a line, its offset, and its style."""

    def __init__(self, length, width):
        super().__init__()
        self.along, self.beside, self.mixed = (
            Dense(length * CHANNELS, width),
            Dense(3 * width, width),
            Dense(width, width),
        )
        self.last = nn.Linear(width, 2 + EMBEDDING)

    def forward(self, cells):
        """`cells` is strips x lanes x length x channels. The outermost lanes are only context."""
        lanes = self.along(cells.flatten(2))
        lanes = lanes[:, 1:-1] + self.beside(torch.cat([lanes[:, :-2], lanes[:, 1:-1], lanes[:, 2:]], dim=2))
        return self.last(lanes + self.mixed(lanes))


class Network(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = initialised(nn.Conv2d(3, CHANNELS, 4))
        self.second = initialised(nn.Conv2d(CHANNELS, CHANNELS, 2, 2))
        self.blocks = nn.ModuleList(nn.Conv2d(CHANNELS, CHANNELS, 3, 1, 1) for _ in range(3))
        self.barriers, self.routes = Head(10, 80), Head(12, 96)
        self.courses = nn.Conv2d(CHANNELS, 8, 1)
        self.place = nn.Parameter(torch.zeros(1, CHANNELS, 10, 12))

    def forward(self, strips):
        """`strips` is strips x rows x columns x RGB, less 128."""
        weights = torch.einsum("oyhw,yc->ochw", self.first.weight, YCC / 64)
        cells = F.conv2d(strips.permute(0, 3, 1, 2), weights, self.first.bias, 2, 1).relu_()
        cells = self.second(cells).relu_()
        cells = cells + self.place.to(cells.dtype)
        for layer in self.blocks:
            cells = cells + layer(cells).relu_()
        rows = cells.permute(0, 2, 3, 1)
        return (
            self.barriers(rows[:, :, 2:-2].transpose(1, 2)),
            self.routes(rows),
            F.pixel_shuffle(self.courses(cells), 2),
        )


class Exported(nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, strips):
        barriers, routes, courses = self.network(strips.float() - 128)
        return barriers, routes, (255 * courses.sigmoid()).to(torch.uint8)


def recoloring(rng):
    """An affine map of RGB to another hue, saturation and contrast, and at times to the negative."""
    angle, gain, saturation = rng.uniform(0, 2 * np.pi), rng.uniform(0.6, 1.1), rng.uniform(0.5, 1.2)
    matrix = np.diag([rng.choice([1.0, -1.0], p=[0.9, 0.1]), 0, 0])
    matrix[1:, 1:] = saturation * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    matrix[2] *= rng.choice([1, -1])
    matrix = gain * np.linalg.inv(YCC.numpy()) @ matrix @ YCC.numpy()
    return np.column_stack(
        [matrix, 128 - 128 * matrix.sum(axis=1) + rng.normal(0, 5, 3) + rng.uniform(-1, 1) * 128 * (1 - gain)]
    )


def augmented(rng, strips, offsets, courses, looks):
    """One map's sample, recoloured and perhaps mirrored."""
    matrix, signs = recoloring(rng), rng.choice([1, -1], 2).astype(np.float32)
    strips = cv2.transform(strips.reshape(-1, *strips.shape[2:]), matrix).reshape(strips.shape)
    if signs[0] < 0:
        strips, courses = cv2.flip(strips.reshape(-1, *strips.shape[2:]), 1).reshape(strips.shape), courses[..., ::-1]
    if signs[1] < 0:
        strips, courses = strips[:, ::-1], courses[..., ::-1, :]
    inks = (cv2.transform(looks[..., :3].copy(), matrix).clip(0, 255) - 128) @ YCC.numpy().T / 48
    return strips, offsets * signs[:, None], courses, np.concatenate([inks, looks[..., 3:]], axis=-1)


def batch(rng, data):
    samples = [augmented(rng, *data[pick]) for pick in rng.integers(len(data), size=MAPS)]
    strips, offsets, courses, looks = (torch.from_numpy(np.stack(part)) for part in zip(*samples, strict=True))
    return strips.flatten(0, 1).bfloat16().sub_(128), offsets, courses.flatten(0, 1) / 255, looks


def layer_losses(output, offsets, looks, decoder, scale):
    """`offsets` is maps x strips x styles, and `looks` is maps x styles x measures."""
    output = output.float().unflatten(0, (MAPS, -1))
    odds, shift, styles = output[..., 0], output[..., 1], F.normalize(output[..., 2:], dim=-1)
    lanes = torch.arange(odds.shape[-1]) - (odds.shape[-1] - 1) / 2
    apart = (offsets[:, :, None] / LANE).clamp(lanes[0] - 0.45, lanes[-1] + 0.45) - lanes[:, None]
    gap, style = apart.abs().nan_to_num(9).min(dim=-1)
    on, off = gap < 0.7, gap > 1.3
    found = F.binary_cross_entropy_with_logits(odds, on.float(), (on | off).float(), reduction="sum") / on.sum().clamp(
        1
    )
    placed = F.smooth_l1_loss(shift[on], apart.gather(-1, style[..., None])[..., 0][on], beta=0.2)
    # As in use: a few examples of a style make a prototype, to which its other lines, and only they, should be near.
    member = F.one_hot(style, offsets.shape[-1]) * on[..., None]
    shown = (torch.rand(*on.shape[:2], 1, offsets.shape[-1]) < 0.35) * member
    prototypes = F.normalize(torch.einsum("mslk,msle->mke", shown.float(), styles), dim=-1)
    same = scale[0] * 10 * (torch.einsum("msle,nke->mslnk", styles, prototypes) - scale[1])
    own = torch.eye(MAPS)[:, None, None, :, None]
    decoy = (off * odds.detach().sigmoid())[..., None, None]
    unclear = (apart.abs() < 1.3) & (member == 0)
    weights = (
        own * ((on[..., None] & ~unclear & (shown == 0))[..., None, :] + decoy) + (1 - own) * 0.1 * on[..., None, None]
    )
    weights = weights * (shown.sum(dim=(1, 2)) > 0)
    matched = F.binary_cross_entropy_with_logits(
        same, own * member[..., None, :], weights, reduction="sum"
    ) / on.sum().clamp(1)
    described = F.smooth_l1_loss(decoder(styles[on]), looks[torch.nonzero(on)[:, 0], style[on]], beta=0.3)
    return torch.stack([found, placed, matched, described])


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised by Newton-Schulz steps. It needs far fewer batches than Adam does."""

    def __init__(self, parameters, lr):
        super().__init__(parameters, {"lr": lr})

    @torch.no_grad()
    def step(self):
        (group,) = self.param_groups
        for weights in group["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights)).lerp_(weights.grad, 0.08)
            x = weights.grad.lerp(momentum, 0.92).flatten(1)
            x = (x / (x.norm() + 1e-9)).bfloat16()
            for _ in range(4):
                gram = x @ x.T
                x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
            weights.mul_(1 - 0.03 * group["lr"]).sub_(group["lr"] * x.float().view(weights.shape))


def main(folder, steps, path, start=None):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    files = [np.load(file) for file in sorted(Path(folder).glob("*.npz"))]
    data = [sample for file in files for sample in zip(*file.values(), strict=True)]
    rng = np.random.default_rng(0)
    network = Network().to(memory_format=torch.channels_last)
    if start:
        network.load_state_dict(torch.load(start), strict=False)
    decoder = nn.Sequential(nn.Linear(EMBEDDING, 64), nn.ReLU(), nn.Linear(64, 6))
    scale = nn.Parameter(torch.tensor([0.65, 0.85]))
    hidden = [
        p
        for name, p in network.named_parameters()
        if p.ndim > 1 and name.endswith("weight") and "last" not in name and "courses" not in name
    ]
    others = [p for p in (*network.parameters(), *decoder.parameters(), scale) if all(p is not h for h in hidden)]
    optimizers = Muon(hidden, 0.012), torch.optim.Adam(others, 0.003, fused=True)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(o, lambda k: min((k + 1) / 30, 1, 1.5 * (1 - k / steps))) for o in optimizers
    ]
    recent = []
    for step in range(1, steps + 1):
        colors, offsets, courses, looks = batch(rng, data)
        with torch.autocast("cpu", torch.bfloat16):
            *layers, traced = network(colors)
        losses = torch.stack([layer_losses(layers[k], offsets[:, :, k], looks[:, k], decoder, scale) for k in (0, 1)])
        tracing = F.binary_cross_entropy_with_logits(traced.float(), courses)
        ((losses @ torch.tensor([1, 1, 0.6, 0.3])) @ torch.tensor([0.7, 1]) + 10 * tracing).backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
        recent.append([*losses.flatten().tolist(), tracing.item()])
        if step % 250 == 0 or step == steps:
            print(step, np.mean(recent[-250:], axis=0).round(3), scale.detach().numpy().round(2), flush=True)
            export(network, torch.from_numpy(data[0][0]), path)


def export(network, strips, path):
    torch.save(network.state_dict(), Path(path).with_suffix(".pt"))
    names = ["barriers", "routes", "courses"]
    axes = {name: {0: "strips"} for name in ("strips", *names)}
    torch.onnx.export(
        Exported(network).eval(),
        (strips,),
        path,
        input_names=["strips"],
        output_names=names,
        dynamic_axes=axes,
        dynamo=False,
    )
    network.train()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), *sys.argv[3:])
