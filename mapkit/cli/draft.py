"""mapkit draft."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, open_map, refuse_to_overwrite, report, say


@click.command("draft")
@click.argument("sheet", type=PATH)
@click.option("--map", "map_path", required=True, type=PATH, help="The printed map that the sheet corrects.")
@click.option("-o", "--output", type=PATH, help="The errata file to write; standard output when left out.")
def draft(sheet: Path, map_path: Path, output: Path | None) -> None:
    """Draft an errata file from a publisher's sheet in plain text.

    Plain corrections become changes. Everything else is quoted in items that are left for you to resolve.
    """
    from mapkit.draft.drafter import draft_errata
    from mapkit.files.atomic import write_file

    refuse_to_overwrite(output, sheet, map_path)
    drafted = draft_errata(sheet, open_map(map_path))
    report(drafted.findings)
    if output:
        write_file(output, drafted.text)
        say(f"wrote {output}")
    else:
        click.echo(drafted.text.encode(), nl=False)
