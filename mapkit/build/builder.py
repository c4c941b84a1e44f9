"""Building recipes into their printed and corrected maps, all or nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.targets import Target, find_targets, maker_of_base
from mapkit.build.workers import Reading, read_images
from mapkit.files.atomic import write_files
from mapkit.files.findings import DataError, Finding, InputError, MapkitError, data_error, input_error
from mapkit.files.images import is_present
from mapkit.files.json_reader import parse_json
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike, read_bytes
from mapkit.model.errata import Errata
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.silence import unsilenced
from mapkit.model.source import without_source
from mapkit.patch.annotations import printed_map
from mapkit.patch.errata import apply_errata
from mapkit.validate.codes import silence_faults
from mapkit.validate.maps import validate_map

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitizer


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
    target: Target
    earlier: freshness.Earlier
    errata: list[Errata]
    findings: list[Finding]
    must_read: bool
    texts: dict[Path, str] = field(default_factory=dict)


def build_maps(
    paths: Iterable[PathLike],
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
    targets = find_targets([Path(path) for path in paths], None if output is None else Path(output))
    errors: list[MapkitError] = []
    todo: list[_Job] = []
    for target in targets:
        try:
            todo.append(_plan(target, fresh, check))
        except MapkitError as error:
            errors.append(error)
    if errors and not check:
        raise _joined(errors)
    readings = read_images([job.target.recipe for job in todo if job.must_read], jobs, progress, digitizer)
    built: dict[Target, Built] = {}
    for job in todo:
        maker = maker_of_base(job.target, targets)
        try:
            if maker is None or maker in built:
                built[job.target] = _finish(job, readings.get(job.target.recipe.id), built[maker] if maker else None)
                errors += _stale_files(job, built[job.target]) if check else []
        except MapkitError as error:
            errors.append(error)
    if errors:
        raise _joined(errors)
    write_files({path: text for job in todo for path, text in job.texts.items()})
    return list(built.values())


def _joined(errors: list[MapkitError]) -> MapkitError:
    findings = dict.fromkeys(finding for error in errors for finding in error.findings)
    return (InputError if any(isinstance(error, InputError) for error in errors) else DataError)(findings)


def _plan(target: Target, fresh: bool, check: bool) -> _Job:
    """All that can be found wrong before an image is read."""
    recipe, findings = target.recipe, [*target.notes, *silence_faults(target.recipe.document)]
    errata = recipe.load_errata(findings)
    earlier = freshness.Earlier() if fresh else freshness.load_earlier(target)
    reason = freshness.why_read_again(target, earlier, findings) if recipe.sheets else None
    if reason and check:
        raise _stale(target.printed_path, reason)
    for sheet in recipe.sheets if reason and earlier.printed else ():
        if not is_present(sheet.image):
            message = f"{reason}, and the scan {sheet.image_name} is not here to be read again; build where it is"
            raise data_error("stale", message, target.printed_path)
    return _Job(target, earlier, errata, findings, must_read=reason is not None)


def _finish(job: _Job, reading: Reading | MapkitError | None, maker: Built | None) -> Built:
    target, recipe, earlier = job.target, job.target.recipe, job.earlier
    if isinstance(reading, MapkitError):
        raise reading
    if reading is not None:
        printed = reading.map
        job.findings += reading.findings
        if earlier.printed is not None:
            freshness.check_ids_stay(target, earlier.printed, printed)
    elif recipe.base is None and earlier.reading is not None:
        printed = printed_map(freshness.kept_reading(target, earlier.reading), recipe, job.findings)
    else:
        printed = printed_map(without_source(_base(recipe.base, maker, job.findings)), recipe, job.findings)
    patched = apply_errata(printed, *job.errata)
    texts = {target.printed_path: printed.to_text(), target.corrected_path: patched.map.to_text()}
    job.texts = {path: text for path, text in texts.items() if not path.is_file() or not _holds(path, text)}
    # The check is of the file as it will be read back, not of what is in memory.
    written = parse_json(texts[target.corrected_path], str(target.corrected_path))
    checked = [finding for finding in validate_map(written) if finding.code != "unresolved"]
    if errors := [finding for finding in checked if finding.severity == "error"]:
        raise DataError(errors)
    findings = unsilenced([*job.findings, *patched.findings, *checked], patched.map)
    paths, summary = (target.printed_path, target.corrected_path), reading.summary if reading else ()
    return Built(recipe.id, *paths, printed, patched.map, tuple(findings), tuple(job.texts), summary)


def _holds(path: Path, text: str) -> bool:
    return read_bytes(path).replace(b"\r\n", b"\n") == text.encode()  # git may check text out with CRLF


def _base(path: Path | None, maker: Built | None, findings: list[Finding]) -> Map:
    if maker is None or path is None:
        return load_map(str(path), findings=findings)
    return maker.printed if path.name == maker.printed_path.name else maker.corrected


def _stale_files(job: _Job, built: Built) -> list[DataError]:
    pairs = (
        (built.printed_path, job.earlier.printed, built.printed),
        (built.corrected_path, job.earlier.corrected, built.corrected),
    )
    return [_stale(path, freshness.staleness(old, new)) for path, old, new in pairs if path in job.texts]


def _stale(path: Path, reason: str) -> DataError:
    return data_error("stale", f"this file is stale: {reason}; run mapkit build, and commit the result", path)
