"""Digitizing the recipes of a build, several at a time."""

from __future__ import annotations

import gc
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from threading import Thread
from typing import TYPE_CHECKING

from mapkit.files.findings import MapkitError, input_error, listing
from mapkit.files.progress import Progress, no_progress
from mapkit.model.recipe import Recipe, load_recipe

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized, Digitizer


def digitize_all(
    recipes: list[Recipe], jobs: int, progress: Progress, digitizer: Digitizer | None
) -> dict[str, Digitized | MapkitError]:
    """For each recipe's id, the reading of its images, or what went wrong."""
    if jobs < 2 or len(recipes) < 2:
        return {recipe.id: _read(recipe, progress, digitizer) for recipe in recipes}
    progress(f"digitizing {listing(recipe.id for recipe in recipes)}")
    context = get_context("spawn")
    workers_end, own_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(min(jobs, len(recipes)), context, _exit_when_closed, (workers_end,))
    try:
        with pool, workers_end, own_end:
            readings = pool.map(_read_file, [recipe.document.file for recipe in recipes])
            return {recipe.id: reading for recipe, reading in zip(recipes, readings, strict=True)}
    except BrokenProcessPool:
        raise input_error("worker-lost", "a worker was stopped, perhaps for lack of memory; try --jobs 1") from None


def _exit_when_closed(pipe: Connection) -> None:
    """The system closes the build's end of the pipe however the build stops, even when it is killed."""

    def watch() -> None:
        wait([pipe])
        os._exit(0)

    Thread(target=watch, daemon=True).start()


def _read_file(path: str) -> Digitized | MapkitError:
    return _read(load_recipe(path), no_progress, None)


def _read(recipe: Recipe, progress: Progress, digitizer: Digitizer | None) -> Digitized | MapkitError:
    from mapkit.digitize.digitizer import Digitizer

    gc.collect()  # the previous scan, which the command line's paused collector would keep
    try:
        return (digitizer or Digitizer()).read_images(recipe, progress)
    except MapkitError as error:
        return error
