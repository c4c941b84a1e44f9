"""Why an action was not done, with the ways out that the page offers as buttons."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mapkit.files.document import Json
from mapkit.files.findings import DataError, Finding


class RefusalError(DataError):
    """`moved` is what the action would have changed elsewhere, for the page to show."""

    def __init__(self, findings: Iterable[Finding], remedies: Iterable[Json] = (), moved: Iterable[Json] = ()) -> None:
        super().__init__(findings)
        self.remedies, self.moved = list(remedies), list(moved)


def refusal(message: str, *remedies: Json) -> RefusalError:
    return RefusalError([Finding(code="refused", message=message)], remedies)


def again(label: str, **details: Any) -> Json:
    """A remedy: the same action, with these details changed."""
    return {"label": label, "details": details}


def opening(finding: Finding) -> Json:
    """A remedy: the text of a file, at a line."""
    return {"label": "Show that line", "file": finding.file, "line": finding.line}
