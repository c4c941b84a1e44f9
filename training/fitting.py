"""What the training of both networks shares: the command line, recolouring, the optimiser, and the export to ONNX."""

import argparse
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import torch
from onnxruntime import quantization
from palette import LUMA
from samples import load_samples
from torch import nn

REPORT_EVERY = 1000  # steps


def block(inputs, outputs, size=3, stride=1, padding=None):
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2 if padding is None else padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def recoloring(rng):
    """3 x 3: RGB to another hue, saturation and contrast, and at times to grey or to the negative."""
    mixing = np.eye(3)[rng.permutation(3)] + rng.normal(0, 0.06, (3, 3))
    mixing += rng.choice([0, rng.uniform(-0.2, 0.6), 1], p=[0.5, 0.42, 0.08]) * (LUMA - mixing)
    return mixing * rng.uniform(0.6, 1.1) * rng.choice([1, -1], p=[0.95, 0.05])


class Muon(torch.optim.Optimizer):
    """Momentum orthogonalised by Newton-Schulz steps. Unlike torch's own, it takes the weights of convolutions."""

    def __init__(self, weights, lr):
        super().__init__(weights, {"lr": lr})

    @torch.no_grad()
    def step(self):
        [group] = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight)).lerp_(weight.grad, 0.07)
            step = weight.grad.lerp(momentum, 0.93).flatten(1).bfloat16()
            tall = step.shape[0] > step.shape[1]
            step = (step.T if tall else step) / (step.norm() + 1e-7)
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            step = (step.T if tall else step).reshape(weight.shape)
            weight.mul_(1 - 0.03 * group["lr"]).sub_(step, alpha=group["lr"])


def train(network, samples, steps, save):
    """`network.batch(rng, samples)` gives its input and then the labels that `network.losses` takes."""
    rng, recent = np.random.default_rng(0), []
    hidden = [layer.weight for layer in network.modules() if isinstance(layer, nn.Conv2d) and layer.bias is None]
    others = [weight for weight in network.parameters() if not any(weight is each for each in hidden)]
    optimizers = [Muon(hidden, 0.006), torch.optim.Adam(others, 0.0015, fused=True)]
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 50, 1 - step / steps))
        for each in optimizers
    ]
    network.to(memory_format=torch.channels_last)
    for step in range(1, steps + 1):
        pixels, *labels = network.batch(rng, samples)
        with torch.autocast("cpu"):
            outputs = network.train()(pixels)
        losses = network.losses(outputs, *labels)
        network.zero_grad()
        losses.sum().backward()
        for each in optimizers + schedules:
            each.step()
        recent.append(losses.detach())
        if step % REPORT_EVERY == 0 or step == steps:
            print(step, f"{time.process_time():.0f} s", torch.stack(recent).mean(0).numpy().round(3), flush=True)
            recent.clear()
            save()


def export(network, samples, path):
    """Write the network with 8-bit weights and activations, which run about three times as fast."""
    rng = np.random.default_rng(1)
    feeds = [{"pixels": network.batch(rng, samples)[0].numpy()} for _ in range(12)]
    example = torch.from_numpy(feeds[0]["pixels"])
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, "exact.onnx")
        axes = {"pixels": network.FREE_AXES}
        torch.onnx.export(
            network.eval(), (example,), exact, input_names=["pixels"], dynamic_axes=axes, dynamo=False, opset_version=17
        )
        quantization.quantize_static(
            exact,
            path,
            SimpleNamespace(get_next=lambda: feeds.pop() if feeds else None),
            op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # or else processors without VNNI overflow, and give other results
        )


def main(make_network, description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="what samples.py wrote")
    parser.add_argument("steps", type=int)
    parser.add_argument("output", type=Path, help="the ONNX file; torch's own weights are kept beside it")
    parser.add_argument("--start", type=Path, help="the weights of an earlier run, to go on from")
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    network, samples = make_network(), load_samples(options.folder)
    if options.start:
        network.load_state_dict(torch.load(options.start), strict=False)
    train(network, samples, options.steps, lambda: torch.save(network.state_dict(), options.output.with_suffix(".pt")))
    export(network, samples, options.output)
