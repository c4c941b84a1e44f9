"""`mapkit confirm` and `mapkit status`."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, print_json, progress, report, say
from mapkit.files.findings import has_errors, printable
from mapkit.model.vocabulary import LAYERS


@click.command()
@click.argument("recipe", type=PATH)
@click.option(
    "--layer", "layers", multiple=True, type=click.Choice([*LAYERS, "names"]), help="Only this layer. May be repeated."
)
@click.option(
    "--at",
    metavar="PLACE",
    multiple=True,
    help="Only this place, run, region or chain; may be repeated. With --layer barriers or routes, a hex is its sides.",
)
@click.option("--undo", is_flag=True, help="Take the confirmations back.")
@click.option("--settle", is_flag=True, help="With --at: never doubt these again, whatever mapkit reads there.")
def confirm(recipe: Path, layers: tuple[str, ...], at: tuple[str, ...], undo: bool, settle: bool) -> None:
    """Record that the printed map is right as it stands, so that no later reading changes it."""
    from mapkit.build.finishing import confirm_places

    with progress() as stage:
        result = confirm_places(recipe, layers=layers or None, at=at or None, undo=undo, settle=settle, progress=stage)
    report(result.findings)
    if counts := ", ".join(f"{layer} {count:,}" for layer, count in result.changed.items() if count):
        say(f"{'took back' if undo else 'confirmed'} in {result.path}: {counts}")
    else:
        say("there was nothing to take back" if undo else "all of that was confirmed already")
    if settle:
        say("mapkit will not doubt it again; --undo takes that back too")


@click.command()
@click.argument("recipe", type=PATH)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="How to print it.")
@click.option("--finished", is_flag=True, help="Exit with 1 while a place is unconfirmed or a warning is open.")
@click.pass_context
def status(ctx: click.Context, recipe: Path, form: str, finished: bool) -> None:
    """Tell how much of a map is confirmed and what is open, and describe its lines, regions and towns."""
    from mapkit.build.finishing import map_status

    with progress() as stage:
        result = map_status(recipe, progress=stage)
    if form == "json":
        print_json(result.to_json())
    else:
        click.echo("\n".join(map(printable, result.lines())))
    if has_errors(result.findings) or (finished and not result.finished):
        ctx.exit(1)
