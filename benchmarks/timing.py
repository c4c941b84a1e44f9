"""Timing whole processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

MAPKIT = [sys.executable, "-m", "mapkit"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(*call: object, repeats: int = 3) -> Cost:
    """The quickest of several runs, which is the one least disturbed by other work."""
    return min((_run([str(word) for word in call]) for _ in range(repeats)), key=lambda cost: cost.seconds)


def _run(call: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(call)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def program(name: str) -> Path:
    return Path(sys.executable).with_name(name)
