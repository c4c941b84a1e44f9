"""`mapkit patch` and `mapkit show`."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, open_map, print_json, refuse_to_overwrite, refuse_yaml_output, report, say
from mapkit.files.findings import Finding, printable


def _pairs(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(theirs and ours for theirs, _, ours in pairs):
        raise click.BadParameter("write the sheet's name, = and this map's name, as in --name woods=forest")
    return {theirs: ours for theirs, _, ours in pairs}


@click.command()
@click.argument("map_path", metavar="MAP", type=PATH)
@click.argument("errata", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The corrected map. It may be MAP itself.")
@click.option("--name", "names", multiple=True, metavar="THEIRS=OURS", callback=_pairs, help="Map a sheet's name.")
@click.option("--skip", multiple=True, metavar="ITEM", help="Leave out an item; SHEET/ITEM for one sheet's.")
@click.option("--variant", "variants", multiple=True, metavar="NAME", help="Also apply the items of this variant.")
def patch(
    map_path: Path,
    errata: tuple[Path, ...],
    output: Path,
    names: dict[str, str],
    skip: tuple[str, ...],
    variants: tuple[str, ...],
) -> None:
    """Apply errata to a map, in order, and all or nothing."""
    from mapkit.files.atomic import write_file
    from mapkit.model.errata import load_all_errata
    from mapkit.model.silence import unsilenced
    from mapkit.patch.choices import share_out
    from mapkit.patch.errata import apply_errata
    from mapkit.patch.provenance import errata_summary

    refuse_to_overwrite(output, *errata)
    refuse_yaml_output(output)
    printed = open_map(map_path)
    findings: list[Finding] = []
    chosen = share_out(load_all_errata(errata, findings), names, skip, variants, findings)
    report(finding for finding in findings if finding.code != "not-unicode" or unsilenced([finding], printed))
    patched = apply_errata(printed, *chosen)
    report(patched.findings)
    write_file(output, patched.map.to_text())
    for line in errata_summary(patched.map, first=len(printed.data.get("errata", ()))):
        say(line)
    say(f"wrote {output}")


@click.command()
@click.argument("map_path", metavar="MAP", type=PATH)
@click.argument("place")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
def show(map_path: Path, place: str, form: str) -> None:
    """Say what is at a place, and which errata changed it.

    PLACE is the id or the name of a hex, a hexside, a region or a chain. A chain is listed from end to end.
    """
    from mapkit.patch.provenance import describe_place, place_text

    found = describe_place(open_map(map_path), place)
    if form == "json":
        print_json(found)
    else:
        click.echo("\n".join(map(printable, place_text(found))))
