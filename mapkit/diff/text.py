"""A diff for the terminal, and for a pull request."""

from __future__ import annotations

import re
import textwrap
from itertools import groupby

import click

from mapkit.diff.changes import Diff
from mapkit.diff.phrases import Phrase
from mapkit.diff.wording import heading, headline, reason, remark_text, rows
from mapkit.files.findings import counted, listing, printable

_WIDTH = 110
_COLORS = {"unexplained": "red", "applied": "green", "amended": "yellow", "withdrawn": "yellow"}
_TEXT_MARKS = {"deleted": "[-{}-]", "inserted": "{{+{}+}}"}  # as git diff --word-diff has them
_MARKDOWN_MARKS = {"deleted": "<del>{}</del>", "inserted": "<ins>{}</ins>"}
_MAX_COMMENT_LENGTH = 60_000  # forges refuse a comment of much more
_MAX_PLACES = 40
_MAX_ROWS = 100


def to_text(diff: Diff, *, color: bool = False) -> str:
    lines = []
    for cause, changes in diff.by_cause().items():
        if diff.old and diff.new:
            title = printable(heading(cause))
            lines.append(click.style(title, fg=_COLORS[cause.status], bold=True) if color else title)
        lines += _wrapped(reason(cause), 2)
        for places, phrase in rows(diff, changes):
            label = places[0] if len(places) == 1 else counted(len(places), "place") if places else "map"
            first, *rest = _wrapped(_as_text(phrase), 15)
            lines += [f"    {label:<10} {first.lstrip()}", *rest]
            if len(places) > 1:
                lines += _wrapped(" ".join(places), 15)
        lines.append("")
    if diff.remarks:
        lines += ["Also", *(printable(f"  {remark_text(remark)}") for remark in diff.remarks), ""]
    return "\n".join([*lines, headline(diff), ""])


def _as_text(phrase: Phrase) -> str:
    return "".join(_TEXT_MARKS.get(kind, "{}").format(text) for kind, text in phrase)


def _as_markdown(phrase: Phrase) -> str:
    runs = groupby(phrase, key=lambda piece: _MARKDOWN_MARKS.get(piece[0], "{}"))
    return "".join(mark.format(_literal("".join(text for _, text in pieces))) for mark, pieces in runs)


def _wrapped(text: str, indent: int) -> list[str]:
    lines = textwrap.wrap(printable(text), _WIDTH - indent, break_long_words=False, break_on_hyphens=False)
    return [" " * indent + line for line in lines]


def to_markdown(diff: Diff) -> str:
    """Cut short where it would be too long for a comment."""
    sections = []
    for cause, changes in diff.by_cause().items():
        lines = [f"### {_literal(heading(cause))}", ""] if diff.old and diff.new else []
        if why := reason(cause):
            lines += [f"> {_literal(why)}", ""]
        lines += ["| where | change |", "|---|---|"]
        found = rows(diff, changes)
        for places, phrase in found[:_MAX_ROWS]:
            lines.append(f"| {_literal(listing(places, _MAX_PLACES)) or 'map'} | {_as_markdown(phrase)} |")
        if len(found) > _MAX_ROWS:
            lines.append(f"| | and {len(found) - _MAX_ROWS:,} more |")
        sections.append("\n".join(lines))
    if diff.remarks:
        sections.append("\n".join(["### Also", "", *(f"- {_literal(remark_text(it))}" for it in diff.remarks)]))
    text = "\n\n".join([f"**{headline(diff)}**", *sections]) + "\n"
    if len(text) > _MAX_COMMENT_LENGTH:
        end = text.rindex("\n", 0, _MAX_COMMENT_LENGTH)
        return text[:end] + "\n\nCut short here. The other formats list it all.\n"
    return text


def _literal(text: str) -> str:
    """Text that Markdown shows as it is. A mention or a bare address is broken by a character of no width."""
    text = printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = re.sub(r"[\\`*_\[\]|~#$!]", r"\\\g<0>", text)
    text = re.sub(r"@|:(?=//)|(?<=www)\.", r"\g<0>&#8203;", text)
    return re.sub(r"^(\d*)([-+]|[.)](?= ))", r"\1\\\2", text)
