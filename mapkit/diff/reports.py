"""A diff in each of its formats."""

from __future__ import annotations

import json
from typing import Literal, get_args

from mapkit.diff.changes import Diff
from mapkit.diff.text import to_markdown, to_text
from mapkit.files.findings import did_you_mean, input_error
from mapkit.files.text import PathLike

DiffFormat = Literal["text", "markdown", "json", "errata", "html"]


def format_diff(
    diff: Diff,
    format: DiffFormat = "text",
    *,
    image: PathLike | None = None,
    sheet: str | None = None,
    after_image: PathLike | None = None,
) -> str:
    """The report on a diff. `errata` raises `DataError` for what it cannot say.

    Only `html` shows the scan `image`, and under the new map `after_image`, which is the same scan with the changes in.
    """
    if format == "text":
        return to_text(diff)
    if format == "markdown":
        return to_markdown(diff)
    if format == "json":
        return _json_text(diff)
    if format == "errata":
        from mapkit.diff.errata import to_errata

        return to_errata(diff)
    if format == "html":
        from mapkit.diff.page import to_html

        return to_html(diff, image=image, sheet=sheet, after_image=after_image)
    raise input_error("diff-format", f"no format {format}; {did_you_mean(format, get_args(DiffFormat))}")


def _json_text(diff: Diff) -> str:
    """One change a line."""

    def value(item: object) -> str:
        if isinstance(item, list) and item:
            return "[\n    " + ",\n    ".join(map(json.dumps, item)) + "\n  ]"
        return json.dumps(item)

    return "{\n" + ",\n".join(f'  "{key}": {value(item)}' for key, item in diff.to_json().items()) + "\n}\n"
