"""mapkit's own small networks, which the scripts in `training/` fit to random maps."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


@cache
def load_network(path: Path) -> Any:
    """An onnxruntime session on one thread: the readers run side by side, and want the other cores."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    options.enable_cpu_mem_arena = False  # it would keep the memory of the largest block for good
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def run_network(path: Path, pixels: NDArray[Any]) -> list[NDArray[np.float32]]:
    """The outputs for a batch of pictures."""
    network = load_network(path)
    return list(network.run(None, {network.get_inputs()[0].name: pixels}))
