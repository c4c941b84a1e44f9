"""`mapkit validate` and `mapkit schema`."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, say
from mapkit.files.schema import KINDS, Kind, schema_text


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--map", "printed", metavar="PRINTED", type=PATH, help="Also try recipes and errata on this map.")
@click.option("--format", "form", type=click.Choice(["text", "json", "github"]), default="text")
@click.option("--strict", is_flag=True, help="Exit with 1 on warnings too.")
@click.option("--skip-others", is_flag=True, help="Pass over named YAML files that are not mapkit's, as in a folder.")
@click.pass_context
def validate(
    ctx: click.Context, files: tuple[Path, ...], printed: Path | None, form: str, strict: bool, skip_others: bool
) -> None:
    """Check maps, recipes and errata, or folders of them."""
    from mapkit.build.validation import UNREADABLE, validate_files
    from mapkit.validate.reports import report_lines, verdict

    findings = validate_files(files, map=printed, skip_others=skip_others)
    for line in report_lines(findings, form):
        click.echo(line, err=form == "text")
    if form != "json":
        say(verdict(findings))
    if any(finding.code in UNREADABLE for finding in findings):
        ctx.exit(2)
    ctx.exit(any(finding.severity == "error" or (strict and finding.severity == "warning") for finding in findings))


@click.command()
@click.argument("name", type=click.Choice(KINDS))
def schema(name: Kind) -> None:
    """Print the JSON Schema of maps, recipes or errata."""
    click.echo(schema_text(name), nl=False)
