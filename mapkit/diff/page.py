"""A diff as one web page that needs no other file. The scripts in `web/` draw it."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from pathlib import Path

import jinja2

from mapkit.diff.changes import Diff
from mapkit.diff.page_data import page_data
from mapkit.diff.text import to_text
from mapkit.diff.wording import headline
from mapkit.files.findings import input_error
from mapkit.files.json_reader import collector_paused
from mapkit.files.paths import real_path
from mapkit.files.text import PathLike
from mapkit.render.web_data import WEB_FOLDER

_FOLDER = Path(__file__).parent / "web"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|class|(?:async )?function) (\w+))", re.MULTILINE)
_MAX_PAGE_BYTES = 14_500_000
_MIN_SCAN_BYTES = 3_000_000  # however much the rest of the page takes


def to_html(
    diff: Diff, *, image: PathLike | None = None, sheet: str | None = None, after_image: PathLike | None = None
) -> str:
    """The page shows `image`, the new map's scan, under the maps; without it, the maps on their own."""
    if after_image is not None and image is None:
        raise input_error("wrong-image", "--after-image is shown in turn with the scan; give --image too", after_image)
    map, leaflet = diff.new or diff.old, WEB_FOLDER / "leaflet"
    script = f"/* {_read(leaflet / 'LICENSE')} */\n{_read(leaflet / 'leaflet.js')}\n{_linked(_FOLDER / 'main.js')}"
    with collector_paused():
        texts = {
            "title": map.data.get("title", map.id) if map else "No map",
            "headline": headline(diff),
            "style": _read(leaflet / "leaflet.css") + _read(_FOLDER / "page.css"),
            "script": script,
            "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            "data": _in_script(page_data(diff)),
            "text": to_text(diff),
        }
    scan = None
    if image is not None and diff.old and diff.new:
        from mapkit.diff.page_scan import scan_data

        room = max(_MIN_SCAN_BYTES, _MAX_PAGE_BYTES - sum(len(text) for text in texts.values()))
        scan = scan_data(diff.old, diff.new, [image, *filter(None, [after_image])], sheet, room)
    template = jinja2.Environment(autoescape=True, keep_trailing_newline=True).from_string(_read(_FOLDER / "page.html"))
    return template.render(texts, scan=_in_script(scan))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _in_script(data: object) -> str:
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _linked(main: Path) -> str:
    """A module and all that it imports as one script, since a page opened from a file can load no modules."""
    modules: dict[Path, tuple[str, str]] = {}

    def link(path: Path) -> str:
        if path not in modules:
            text = _IMPORT.sub(lambda it: f"const {it[1]} = {link(real_path(path.parent / it[2]))};", _read(path))
            exported = ", ".join(name for _, name in _EXPORT.findall(text))
            name, body = f"module{len(modules)}", _EXPORT.sub(r"\1", text)
            modules[path] = name, f"const {name} = (() => {{\n'use strict';\n{body}return {{ {exported} }};\n}})();\n"
        return modules[path][0]

    link(main)
    return "".join(text for _, text in modules.values())
