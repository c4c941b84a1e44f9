"""The manual's examples run, its links lead somewhere, and it explains every code."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT

import pytest

import mapkit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
FILE_NAME = re.compile(r"# ([\w./-]+\.(?:yaml|csv|txt))\n")


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def is_excerpt(shown, printed):
    """In what is shown, ... stands for any text. Long lines may be wrapped."""
    parts = (re.escape(" ".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(".*".join(parts), " ".join(printed.split())) is not None


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name in ("burma", "boston"):
        mapkit.copy_example(name, folder / name)
    return folder


RUNNABLE = [page for page in PAGES if any(language in ("sh", "python") for language, _ in blocks(page))]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run(page, examples, here):
    """In order, beside the two example maps.

    A YAML block that starts with a file's name is written to that file. An `output` block is what the last commands
    printed, on both streams.
    """
    shutil.copytree(examples, here, dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, text in blocks(page):
        if language in ("sh", "python"):
            call = ["bash", "-e", "-c", text] if language == "sh" else [sys.executable, "-c", text]
            done = subprocess.run(call, env=os.environ | {"PATH": path}, stdout=PIPE, stderr=STDOUT, text=True)
            assert done.returncode == 0, f"{text}\n{done.stdout}"
        elif language == "output":
            assert is_excerpt(text, done.stdout), f"the page shows\n{text}\nbut this was printed\n{done.stdout}"
        elif named := FILE_NAME.match(text):
            (here / named[1]).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", page.read_text(encoding="utf-8"))):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


NOT_CODES = ("warning", "note")
REPORTERS = re.compile(
    r"(^|_)(error|finding|finding_at_offset|report|warning|warn|note|fault)$|^(Finding|Suspect|PlaceError)$"
)


def codes_in_source():
    """The first word in kebab case that is given to anything that makes a finding."""
    for file in (ROOT / "mapkit").rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and REPORTERS.search(
                getattr(call.func, "attr", getattr(call.func, "id", ""))
            ):
                given = [*(keyword.value for keyword in call.keywords if keyword.arg == "code"), *call.args]
                texts = [node.value for node in given if isinstance(node, ast.Constant) and isinstance(node.value, str)]
                yield from [text for text in texts if re.fullmatch("[a-z]+(-[a-z]+)*", text) and text not in NOT_CODES][
                    :1
                ]


def test_every_code_is_explained():
    tables = "\n".join(
        line for page in PAGES for line in page.read_text(encoding="utf-8").split("\n") if line[:1] == "|"
    )
    codes = set(codes_in_source())
    assert {"hole", "conflict", "no-grid", "stale"} <= codes
    assert sorted(code for code in codes if f"`{code}`" not in tables) == []
