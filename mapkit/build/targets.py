"""Which recipes a build covers, where their maps go, and in what order."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from mapkit.files.findings import DataError, Finding, input_error, raise_on_errors
from mapkit.files.paths import real_path
from mapkit.model.kinds import files_in
from mapkit.model.recipe import Recipe, load_recipe


@dataclass(frozen=True, eq=False)
class Target:
    recipe: Recipe
    folder: Path
    notes: list[Finding]

    @property
    def printed_path(self) -> Path:
        return self.folder / f"{self.recipe.id}.printed.map.json"

    @property
    def corrected_path(self) -> Path:
        return self.folder / f"{self.recipe.id}.map.json"

    @property
    def paths(self) -> tuple[Path, Path]:
        return self.printed_path, self.corrected_path

    def provides(self, base: Path | None) -> bool:
        """Whether a base is one of this recipe's maps, in the output folder or where it would be by default."""
        names = [path.name for path in self.paths]
        homes = (real_path(self.folder), real_path(self.recipe.folder))
        return base is not None and base.name in names and real_path(base.parent) in homes


def find_targets(paths: Iterable[Path], output: Path | None, warnings: list[Finding]) -> list[Target]:
    """Every recipe, each after the one that makes its base. Files that are left out are added to `warnings`."""
    files: dict[Path, Path] = {}
    for path in paths:
        found = files_in(path, ("recipe",), warnings) if path.is_dir() else [path]
        if not found:
            raise input_error("nothing-found", "this folder holds no recipe; start one with mapkit init IMAGE", path)
        files |= {real_path(file): file for file in found}
    targets: dict[str, Target] = {}
    faults: list[Finding] = []
    for file in files.values():
        notes: list[Finding] = []
        try:
            recipe = load_recipe(file, findings=notes)
        except DataError as error:
            faults += error.findings
            continue
        target = Target(recipe, output or recipe.folder, notes)
        # Folded, since two ids that differ only in case are one file name on most desktops.
        if (other := targets.setdefault(recipe.id.casefold(), target)) is not target:
            message = (
                f"{other.recipe.document.file} also has the id {recipe.id}; give each recipe its own, "
                f"and if they share errata, add `edition_of: {other.recipe.id}` to the renamed one"
            )
            faults.append(recipe.document.finding(("id",), "duplicate-recipe", message))
        elif recipe.id.casefold().endswith(".printed"):
            message = "an id that ends in .printed would share a file name with another map; choose another"
            faults.append(recipe.document.finding(("id",), "bad-recipe", message))
        elif recipe.base and real_path(recipe.base) in map(real_path, target.paths):
            message = f"building would overwrite the base {recipe.base.name}; rename it, or build elsewhere with -o"
            faults.append(recipe.document.finding(("base",), "bad-recipe", message))
    raise_on_errors(faults)
    return _bases_first(list(targets.values()))


def maker_of_base(target: Target, targets: list[Target]) -> Target | None:
    return next((other for other in targets if other is not target and other.provides(target.recipe.base)), None)


def _bases_first(targets: list[Target]) -> list[Target]:
    ordered: dict[Target, None] = {}
    for target in targets:
        chain = [target]
        while (maker := maker_of_base(chain[-1], targets)) and maker not in ordered:
            if maker in chain:
                circle = " -> ".join(link.recipe.id for link in (*chain, maker))
                raise target.recipe.document.error(("base",), "bad-recipe", f"the bases go in a circle: {circle}")
            chain.append(maker)
        ordered |= dict.fromkeys(reversed(chain))
    return list(ordered)
