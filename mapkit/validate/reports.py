"""Findings as text, JSON or GitHub annotations."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict

from mapkit.files.findings import Finding, counted

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def report_lines(findings: list[Finding], form: str) -> list[str]:
    if form == "json":
        return [json.dumps({"findings": [asdict(finding) for finding in findings]}, indent=2)]
    return [_annotation(finding) if form == "github" else str(finding) for finding in findings]


def _annotation(finding: Finding) -> str:
    fields = {"file": finding.file or "", "line": finding.line, "col": finding.column, "title": finding.code}
    stated = ",".join(f"{key}={str(value).translate(_GITHUB_PROPERTY)}" for key, value in fields.items())
    return f"::{_GITHUB_LEVELS[finding.severity]} {stated}::{finding.message.translate(_GITHUB_MESSAGE)}"


def verdict(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    told = [counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
    return ", ".join(told if counts["error"] else ["valid", *told])
