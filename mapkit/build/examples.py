"""The example maps that come with mapkit."""

from __future__ import annotations

from pathlib import Path

from mapkit.files.atomic import write_files
from mapkit.files.bundled import bundled
from mapkit.files.findings import did_you_mean, input_error
from mapkit.files.text import PathLike
from mapkit.model.recipe import load_recipe

_RECIPE = "recipe.yaml"


def example_names() -> list[str]:
    return sorted(recipe.parent.name for recipe in bundled("maps").glob(f"*/{_RECIPE}"))


def copy_example(name: str, folder: PathLike) -> Path:
    """Copy an example's image, recipe, errata and built maps into a folder. Returns the recipe's path."""
    if name not in example_names():
        raise input_error("unknown-example", f"no example called {name}; {did_you_mean(name, example_names())}")
    home = bundled("maps") / name
    recipe = load_recipe(home / _RECIPE)
    text = recipe.document.text
    contents = {file.name: file.read_bytes() for file in (*home.glob("*.map.json"), *(s.image for s in recipe.sheets))}
    for file, choices, _ in recipe.errata_entries():
        # In the checkout the publisher's errata have a folder of their own; a copy has all in one.
        copy = file.name if file.parent == home else f"errata/{file.name}"
        contents[copy], text = file.read_bytes(), text.replace(choices["file"], copy)
    files = {Path(folder, copy): content for copy, content in (contents | {_RECIPE: text.encode()}).items()}
    for path, content in files.items():
        if path.is_file() and path.read_bytes() != content:
            raise input_error("would-overwrite", "this file is in the way; choose an empty folder", path)
    write_files(files)
    return Path(folder, _RECIPE)
