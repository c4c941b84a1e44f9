"""The command line. Each command is the function of its own name in a module here."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from mapkit.cli.common import report
from mapkit.files.findings import DataError, Finding, MapkitError
from mapkit.files.json_reader import collector_paused

# In the order of the work: each command, and its module.
_COMMANDS = {
    "example": "build",
    "edit": "edit",
    "init": "digitize",
    "grid": "grid",
    "digitize": "digitize",
    "draft": "draft",
    "patch": "patch",
    "build": "build",
    "confirm": "finish",
    "status": "finish",
    "validate": "validate",
    "schema": "validate",
    "show": "patch",
    "render": "render",
    "diff": "diff",
    "reprint": "reprint",
    "ask": "rules",
    "path": "rules",
    "reach": "rules",
    "distance": "rules",
    "export": "formats",
    "import": "formats",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"mapkit.cli.{_COMMANDS[cmd_name]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BrokenPipeError:  # from --help
            _stop_writing(ctx)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except MapkitError as error:
            report(error.findings)
            ctx.exit(1 if isinstance(error, DataError) else 2)
        except BrokenPipeError:
            _stop_writing(ctx)
        except (click.ClickException, click.Abort, click.exceptions.Exit):
            raise
        except Exception as error:
            if os.environ.get("MAPKIT_TRACEBACK"):
                raise
            report([_unexpected(error)])
            ctx.exit(2)


def _stop_writing(ctx: click.Context) -> NoReturn:
    """The reader has gone, as `head` does. click would exit with 1, which here means that the data is wrong."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python's last flush would fail too
    ctx.exit(2)


def _unexpected(error: Exception) -> Finding:
    if isinstance(error, MemoryError):
        return Finding(code="out-of-memory", message="mapkit ran out of memory; no file was changed")
    if isinstance(error, OSError):
        return Finding(
            file=error.filename and str(error.filename), code="unreadable", message=error.strerror or str(error)
        )
    message = f"mapkit failed with {error!r}; please report this, with what it prints under MAPKIT_TRACEBACK=1"
    return Finding(code="internal-error", message=message)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hex-mapkit", prog_name="mapkit")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Turn the scan of a hex wargame map into validated JSON, and apply its errata.

    Exit 0: done. Exit 1: the data is wrong. Exit 2: the call is wrong, or a file cannot be read.
    """
    # mapkit never uses BLAS's threads, so they need not be started.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if ctx.invoked_subcommand != "edit":  # the only command that runs long enough for garbage to matter
        ctx.with_resource(collector_paused())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no reason to stop
