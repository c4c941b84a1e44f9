"""Files that are damaged, or made to expand without end."""

import base64
import json
import random
import re
import subprocess
import sys
import zipfile
import zlib
from contextlib import suppress

import pytest
import zstandard

from mapkit import MapkitError, export_map, import_file, load_map, load_recipe
from support.foreign import archive, build_file, element, hexwright_files, rich_map, tmx, write_hexwright

ROUNDS = 80
MEMORY_CAP = 400 * 2**20
WORDS = [
    "",
    "0",
    "-1",
    "1e999",
    "999999999",
    "0.5",
    "nan",
    "true",
    "null",
    "x",
    "[]",
    "{}",
    "../x",
    "N",
    "0101/0909",
    "\xb2",
]
VALUES = [None, True, -1, 0.5, 10**9, 10**30, "", "x", "0101", [], [[]], [1], {}, {"x": 1}, [{}]]


def with_words_changed(text, chance):
    for _ in range(chance.randint(1, 2)):
        found = chance.choice(list(re.finditer(r"[\w.-]+", text)))
        text = text[: found.start()] + chance.choice([*WORDS, *re.findall(r"\w+", text)[:40]]) + text[found.end() :]
    return text


def with_values_changed(value, chance):
    """One value at any depth, in JSON that stands inside a string too."""
    if isinstance(value, str) and value.startswith('{"'):
        return json.dumps(with_values_changed(json.loads(value), chance))
    if not isinstance(value, dict | list) or not value or chance.random() < 0.1:
        return chance.choice(VALUES)
    copy = value.copy()
    keys = list(value) if isinstance(value, dict) else list(range(len(value)))
    key = chance.choices(keys, [len(str(value[key])) ** 0.5 for key in keys])[0]
    copy[key] = with_values_changed(value[key], chance)
    return copy


def with_bytes_changed(content, chance):
    at = chance.randrange(len(content))
    return content[:at] + chance.randbytes(chance.randint(0, 2)) + content[at + chance.choice([0, 1, 2, 10**6]) :]


def imports_or_refuses(path):
    with suppress(MapkitError):
        result = import_file(path, path.parent / "result.out")
        try:
            (load_map if result.map else load_recipe)(result.files[0])
        except MapkitError as error:
            pytest.fail(f"the import wrote an invalid file: {error}")
        return True
    return False


def sample_build_file():
    numbering = element("HexGridNumbering", hType="A", hOff=1, vLeading=1, sep="-", first="H", vDescend="false")
    grid = element("HexGrid", numbering, dx=52, dy=60, x0=20, y0=30, sideways="false")
    zone = element("Zone", grid, name="B", path="0,0;300,0;300,300", locationFormat="B$gridLocation$")
    return build_file(element("Board", element("ZonedGrid", grid + zone), name="Main", image="main.png")).replace(
        "VASSAL.build.module.", ""
    )


@pytest.mark.parametrize(
    "name", ["m.tmx", "m.tmj", "m.csv", "m.geojson", "buildFile", "m.vmod", "project.json", "typed.csv"]
)
def test_only_our_own_errors_come_out(tmp_path, name):
    path, chance = tmp_path / name, random.Random(name)
    if name == "project.json":
        path.write_text(json.dumps(hexwright_files()))
    elif name == "typed.csv":
        path.write_text("id,terrain,barriers,vp\n101,clear,,1\n102,sea\n201,sea\n202,sea\n102/201,,river\n")
    elif name in ("buildFile", "m.vmod"):
        text = sample_build_file()
        path.write_bytes(archive({"buildFile": text, "images/main.png": "x"}) if name == "m.vmod" else text.encode())
    else:
        export_map(rich_map(), {"m.csv": "csv", "m.geojson": "geojson"}.get(name, "tiled"), path)
    original, outcomes = path.read_bytes(), set()
    assert imports_or_refuses(path)
    for _ in range(ROUNDS):
        if name == "m.vmod" or chance.random() < 0.15:
            path.write_bytes(with_bytes_changed(original, chance))
        elif original.startswith(b"{"):
            path.write_text(json.dumps(with_values_changed(json.loads(original), chance)))
        else:
            path.write_bytes(with_words_changed(original.decode(), chance).encode())
        outcomes.add(imports_or_refuses(path))
    assert outcomes == {True, False}


def zeros_packed(packer):
    """More empty cells than the cap has room for."""
    chunks = [packer.compress(bytes(2**24)) for _ in range(MEMORY_CAP // 2**24 + 1)]
    return base64.b64encode(b"".join([*chunks, packer.flush()])).decode()


def layer(compression, data, **size):
    return tmx(f'<layer><data encoding="base64" compression="{compression}">{data}</data></layer>', **size)


def swollen_module(path, name):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        packed.writestr("buildFile", sample_build_file())
        with packed.open(name, "w") as stream:
            for _ in range(17):
                stream.write(bytes(2**24))


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
BOMBS = {
    "entities": (lambda: f'<!DOCTYPE map [<!ENTITY e0 "ha">{LAUGHS}]><map a="&e12;"/>', "xml-entities"),
    "another file": (lambda: '<!DOCTYPE map [<!ENTITY e SYSTEM "other.txt">]><map>&e;</map>', "xml-entities"),
    "nesting": (lambda: "<map>" * 100_000, "over-limit"),
    "tags": (lambda: "<map>" + "<a/>" * 3_000_000, "over-limit"),
    "zlib": (lambda: layer("zlib", zeros_packed(zlib.compressobj(1))), "bad-layer"),
    "zstd": (lambda: layer("zstd", zeros_packed(zstandard.ZstdCompressor().compressobj())), "bad-layer"),
    "cells": (lambda: layer("", "", width=10**6, height=10**6), "over-limit"),
    "hexes": (
        lambda: layer("zlib", base64.b64encode(zlib.compress(b"\1\0\0\0" * 1500**2)).decode(), width=1500, height=1500),
        "over-limit",
    ),
    "rows": (lambda: "id,terrain\n" + "1,a\n" * 3_000_000, "over-limit"),
    "grid": (lambda: sample_build_file().replace("300", "900000000"), "over-limit"),
    "buildFile.xml": (None, "over-limit"),
    "images/main.png": (None, "over-limit"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
@pytest.mark.parametrize("name", BOMBS)
def test_limits_hold_under_a_cap_on_memory(tmp_path, name):
    make, code = BOMBS[name]
    path = tmp_path / "input"
    path.write_text(make()) if make else swollen_module(path, name)
    capped = f"import resource as r; r.setrlimit(r.RLIMIT_DATA, ({MEMORY_CAP},) * 2); import mapkit.cli as c; c.main()"
    command = [sys.executable, "-c", capped, "import", path, "-o", tmp_path / "out"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr.splitlines()[-1].rpartition(" ")[2]) == (1, f"[{code}]")
    assert not (tmp_path / "out").exists()


def test_a_huge_unpainted_project_is_refused(tmp_path):
    files = hexwright_files(terrain={})
    files["hexgrid"] |= {"n_cols": 99, "n_rows": 10**8}
    with pytest.raises(MapkitError, match="over-limit"):
        import_file(write_hexwright(tmp_path / "demo", files), tmp_path / "out")
