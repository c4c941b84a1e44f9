"""The editor's command."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, say


@click.command()
@click.argument("source", metavar="IMAGE_OR_RECIPE", type=PATH)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The port to listen on; a free one by default.")
@click.option("--no-browser", is_flag=True, help="Print the address, and leave it to you to open.")
def edit(source: Path, port: int, no_browser: bool) -> None:
    """Digitize and correct a map in the browser.

    An image gets a recipe beside it, which is resumed the next time. Every change is saved at once.
    """
    import threading
    import webbrowser

    from mapkit.editor.server import Editor

    editor = Editor(source, port)
    click.echo(editor.address)
    say(f"Editing {editor.recipe_path}. Every change is saved at once; Ctrl+C stops the editor.")
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[editor.address], daemon=True).start()
    editor.serve()
