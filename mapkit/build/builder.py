"""Building recipes into their printed and corrected maps, all or nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.pipeline import Pipeline
from mapkit.build.targets import Target, find_targets, maker_of_base
from mapkit.build.workers import digitize_all
from mapkit.files.arguments import one_or_many
from mapkit.files.atomic import write_files
from mapkit.files.findings import DataError, Finding, InputError, MapkitError, data_error, input_error
from mapkit.files.images import is_present
from mapkit.files.paths import standard_stream
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike, read_bytes
from mapkit.model.errata import Errata
from mapkit.model.map import Map
from mapkit.model.recipe import Recipe

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized, Digitizer

DigitizeAll = Callable[[list[Recipe]], dict[str, "Digitized | MapkitError"]]


@dataclass(frozen=True)
class Built:
    """One recipe's maps. `written` is the files that changed; `summary` is the digitizer's, if it ran."""

    id: str
    printed_path: Path
    corrected_path: Path
    printed: Map
    corrected: Map
    findings: tuple[Finding, ...]
    written: tuple[Path, ...]
    summary: tuple[str, ...]


@dataclass
class _Job:
    pipeline: Pipeline
    errata: list[Errata]
    texts: dict[Path, str] = field(default_factory=dict)  # of the files that are to change


def build_maps(
    paths: PathLike | Iterable[PathLike],
    *,
    output: PathLike | None = None,
    fresh: bool = False,
    check: bool = False,
    jobs: int = 1,
    progress: Progress = no_progress,
    digitizer: Digitizer | None = None,
) -> list[Built]:
    """Build recipes, and those in folders. With `check`, write nothing and raise if a file is stale.

    With `jobs` above 1, images are read in that many processes, so a script needs its `__main__` guard.
    """
    if fresh and check:
        raise input_error("bad-call", "--check never digitizes, so it cannot go with --fresh")
    if output is not None and standard_stream(output):
        raise input_error(
            "bad-option", "a build makes several files, so it cannot go to standard output; name a folder"
        )
    left_out: list[Finding] = []
    try:
        targets = find_targets(map(Path, one_or_many(paths)), None if output is None else Path(output), left_out)
        results = _build(targets, fresh, check, lambda recipes: digitize_all(recipes, jobs, progress, digitizer))
    except MapkitError as error:
        raise type(error)([*error.findings, *left_out]) from None
    return [replace(first, findings=(*left_out, *first.findings)) for first in results[:1]] + results[1:]


def _build(targets: list[Target], fresh: bool, check: bool, digitize: DigitizeAll) -> list[Built]:
    errors: list[MapkitError] = []
    jobs: dict[Target, _Job] = {}
    for target in targets:
        try:
            jobs[target] = _plan(target, fresh, check)
        except MapkitError as error:
            errors.append(error)
    if errors and not check:
        raise _joined(errors)
    digitized = digitize([target.recipe for target, job in jobs.items() if job.pipeline.why_digitize])
    built: dict[Target, Built] = {}
    for target, job in jobs.items():
        maker = maker_of_base(target, targets)
        try:
            if maker is None or maker in built:
                built[target] = _finish(job, digitized.get(target.recipe.id), built[maker] if maker else None)
                if check:
                    errors += _stale_files(job, built[target])
        except MapkitError as error:
            errors.append(error)
    if errors:
        raise _joined(errors)
    write_files({path: text for job in jobs.values() for path, text in job.texts.items()})
    return list(built.values())


def _joined(errors: list[MapkitError]) -> MapkitError:
    findings = dict.fromkeys(finding for error in errors for finding in error.findings)
    return (InputError if any(isinstance(error, InputError) for error in errors) else DataError)(findings)


def _plan(target: Target, fresh: bool, check: bool) -> _Job:
    """All that can be found wrong before an image is read."""
    errata = target.recipe.load_errata(target.notes)
    pipeline = Pipeline(target, freshness.Earlier() if fresh else freshness.load_earlier(*target.paths))
    if (reason := pipeline.why_digitize) and check:
        raise _stale(target.printed_path, reason)
    absent = [sheet.image_name for sheet in target.recipe.sheets if not is_present(sheet.image)]
    if reason and absent and pipeline.earlier.printed:
        message = f"{reason}, and the scan {absent[0]} is not here to be read again; build where it is"
        raise data_error("stale", message, target.printed_path)
    return _Job(pipeline, errata)


def _finish(job: _Job, digitized: Digitized | MapkitError | None, maker: Built | None) -> Built:
    """`maker` has just made this recipe's base, which is not yet on disk."""
    if isinstance(digitized, MapkitError):
        raise digitized
    pipeline, target = job.pipeline, job.pipeline.target
    if maker and (base := target.recipe.base):
        printed = pipeline.printed(maker.printed if base.name == maker.printed_path.name else maker.corrected)
    else:
        printed = pipeline.printed(pipeline.reading(digitized))
    lines: list[str] = []
    if digitized:
        from mapkit.digitize.review import reviewed
        from mapkit.digitize.summary import summary

        lines = summary(replace(reviewed(digitized, pipeline.checklist), map=printed))
        pipeline.compare_with_built(printed)
    corrected = pipeline.corrected(printed, job.errata)
    texts = {target.printed_path: printed.to_text(), target.corrected_path: pipeline.corrected_text}
    texts |= pipeline.updated_confirmations()
    job.texts = {path: text for path, text in texts.items() if not path.is_file() or not _holds(path, text)}
    findings, written = tuple(pipeline.findings), tuple(job.texts)
    return Built(target.recipe.id, *target.paths, printed, corrected, findings, written, tuple(lines))


def _holds(path: Path, text: str) -> bool:
    return read_bytes(path).replace(b"\r\n", b"\n") == text.encode()  # git may check text out with CRLF


def _stale_files(job: _Job, built: Built) -> list[DataError]:
    pairs = (
        (built.printed_path, job.pipeline.earlier.printed, built.printed),
        (built.corrected_path, job.pipeline.earlier.corrected, built.corrected),
    )
    return [_stale(path, freshness.staleness(old, new)) for path, old, new in pairs if path in job.texts]


def _stale(path: Path, reason: str) -> DataError:
    return data_error("stale", f"this file is stale: {reason}; run mapkit build, and commit the result", path)
