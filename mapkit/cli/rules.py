"""`ask`, `path`, `reach` and `distance`."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapkit.cli.common import PATH, open_map, print_json, refuse_to_overwrite, report, say
from mapkit.files.findings import Finding, counted, printable, raise_on_errors
from mapkit.files.json_reader import read_json

if TYPE_CHECKING:
    from mapkit.model.map import Map
    from mapkit.rules.paths import Arrival

Command = Callable[..., None]

_COUNTING = "Not every cost is stated: a step without one counts as 1 hex, plus any extras that are stated."
_WIDTH = 100
_FACT_HELP = "Something that holds everywhere, or in some hexes: enemy-zoc@2322,2323. Repeat for more."

action_option = click.option("--action", metavar="WORD", default="move", show_default=True, help="What each step is.")


def unit_options(command: Command) -> Command:
    options = (
        click.option("--unit", metavar="UNIT", help="The kind of unit. A word that the map lacks is an ordinary unit."),
        click.option("--side", metavar="SIDE", help="The unit's side."),
        click.option("--by", metavar="MODE", help="How it goes.  [default: ground]"),
        click.option("--fact", "facts", metavar="FACT[@HEXES]", multiple=True, help=_FACT_HELP),
    )
    for option in reversed(options):
        command = option(command)
    return command


def _question_options(command: Command) -> Command:
    map_file = click.argument("map_file", metavar="MAP", type=PATH)
    came_from = click.option("--came-from", metavar="HEX", help="The hex it was in before FROM, which tells its bank.")
    form = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", help="The output.")
    return map_file(unit_options(came_from(form(command))))


def _route_options(command: Command) -> Command:
    output = click.option("-o", "--output", type=PATH, help="Also draw it to this .png or .svg file.")
    return action_option(output(command))


@click.command()
@_question_options
@click.argument("action", metavar="ACTION", required=False)
@click.argument("start", metavar="FROM", required=False)
@click.argument("to", required=False)
@click.option("--words", is_flag=True, help="List the map's actions, sides, units, modes and facts, and its notes.")
def ask(
    map_file: Path, action: str | None, start: str | None, to: str | None, words: bool, form: str, **terms: Any
) -> None:
    """Say whether the map's rules allow something, at what cost, and why.

    \b
      mapkit ask MAP move 0101 0102 --unit infantry
      mapkit ask MAP defend 0101
      mapkit ask MAP --words

    An answer exits with 0, whether it is yes or no.
    """
    from mapkit.rules import answers

    if words or action is None:
        _list_words(open_map(map_file), form)
        return
    if start is None:
        raise click.UsageError("Missing argument 'FROM'.")
    with _open_rules(map_file) as (map, findings):
        answer = answers.ask(map, action, start, to, findings=findings, **terms)
    if form == "json":
        print_json(asdict(answer))
        return
    cost = "not stated" if answer.cost is None else _figure(answer.cost)
    is_priced = answer.cost is not None or action.lower() == "move"
    _print("not allowed" if not answer.allowed else f"allowed, cost {cost}" if is_priced else "allowed")
    for name, value in answer.values.items():
        _print(f"  {name}: {_figure(value)}")
    _print("because")
    for reason in answer.because:
        _print_wrapped(reason)


@click.command()
@_question_options
@click.argument("start", metavar="FROM")
@click.argument("goal", metavar="TO")
@_route_options
def path(map_file: Path, start: str, goal: str, output: Path | None, form: str, **terms: Any) -> None:
    """Find the cheapest legal route between two hexes, regions or chains.

    An answer exits with 0, even when it is that there is no route.
    """
    from mapkit.rules.paths import find_path

    refuse_to_overwrite(output, map_file)
    with _open_rules(map_file) as (map, findings):
        route = find_path(map, start, goal, findings=findings, **terms) or []
    if output:
        _draw(map, output, route, trail=True, outlined=_ends(map, route, start, goal))
    last = route[-1] if route else None
    if form == "json":
        totals = {"cost": last and last.cost, "counted": last and last.counted}
        print_json({"found": bool(route), "path": [arrival.at for arrival in route], **totals, **_steps(route)})
    elif last is None:
        _print(f"no legal route from {start} to {goal}")
    else:
        total = f"counted as {_figure(last.counted)}" if last.cost is None else f"cost {_figure(last.cost)}"
        _print_table(f"{route[0].at} to {last.at}: {counted(len(route) - 1, 'step')}, {total}", route)


@click.command()
@_question_options
@click.argument("start", metavar="FROM")
@click.argument("points", type=float, required=False)
@_route_options
def reach(map_file: Path, start: str, points: float | None, output: Path | None, form: str, **terms: Any) -> None:
    """List the hexes that a unit can reach.

    With POINTS, in one move of that many points. Without, in any number of moves.
    """
    from mapkit.model.layout import natural_order
    from mapkit.rules.paths import find_reach

    refuse_to_overwrite(output, map_file)
    with _open_rules(map_file) as (map, findings):
        arrivals = find_reach(map, start, points, findings=findings, **terms)
    if output:
        _draw(map, output, arrivals, trail=False, outlined=[arrival.at for arrival in arrivals])
    if form == "json":
        print_json(_steps(arrivals, "reach"))
    else:
        arrivals.sort(key=lambda arrival: (arrival.counted, natural_order(arrival.at)))
        limit = "" if points is None else f" for {_figure(points)}"
        _print_table(f"{counted(len(arrivals), 'place')} within reach of {start}{limit}, itself included", arrivals)


@click.command()
@click.argument("map_file", metavar="MAP", type=PATH)
@click.argument("start", metavar="FROM")
@click.argument("goal", metavar="TO")
def distance(map_file: Path, start: str, goal: str) -> None:
    """Count the hexes from one to another, whatever lies between.

    For a region or a chain, that is to its nearest hex.
    """
    from mapkit.rules.arguments import as_wrong_call

    map = open_map(map_file)
    with as_wrong_call():
        click.echo(map.distance(start, goal))


@contextmanager
def _open_rules(map_file: Path) -> Iterator[tuple[Map, list[Finding]]]:
    """A map whose rules are sound, and a list for warnings, which are reported whatever happens."""
    from mapkit.model.rules import rule_faults

    map, findings = open_map(map_file), list[Finding]()
    if faults := list(rule_faults(map.data)):
        document = read_json(map_file)
        raise_on_errors([document.finding(*fault) for fault in faults])
    try:
        yield map, findings
    finally:
        report(findings)


def _list_words(map: Map, form: str) -> None:
    from mapkit.model.rules import WORD_KINDS, declared_words

    words = {kind: declared_words(map.data, kind) for kind in (*WORD_KINDS.values(), "extras")}
    notes = map.data.get("notes", {})
    if form == "json":
        print_json(words | {"notes": notes})
        return
    for kind, entries in words.items():
        if entries:
            _print(kind)
        for word, entry in entries.items():
            _print(f"  {word:{max(len(other) for other in entries)}}  {entry.get('description', '')}".rstrip())
    if notes:
        _print("notes, which are not evaluated")
    for name, note in notes.items():
        _print_wrapped(f"{note.get('cite', name)}: {note['says']}")


def _steps(arrivals: list[Arrival], key: str = "steps") -> dict[str, Any]:
    return {"note": _COUNTING if _is_counted(arrivals) else None, key: [asdict(arrival) for arrival in arrivals]}


def _is_counted(arrivals: list[Arrival]) -> bool:
    return any(arrival.cost is None for arrival in arrivals)


def _print_table(heading: str, arrivals: list[Arrival]) -> None:
    _print(heading)
    width = max(len(arrival.at) for arrival in arrivals)
    for arrival in arrivals:
        remarks = [f"crosses the {route} in {arrival.came_from}" for route in arrival.crosses]
        if arrival.stop:
            remarks.append("must stop before this step" if arrival.stop == "before" else "must stop")
        if arrival.rules:
            remarks.append(f"[{', '.join(arrival.rules)}]")
        _print(f"  {arrival.at:{width}}  {_figure(arrival.counted):>6}  {'; '.join(remarks)}".rstrip())
    if _is_counted(arrivals):
        _print(_COUNTING)


def _ends(map: Map, route: list[Arrival], *texts: str) -> list[str]:
    from mapkit.rules.arguments import ArgumentReader

    reader = ArgumentReader(map, [])
    return [route[0].at, route[-1].at] if route else [place for text in texts for place in reader.places(text)]


def _draw(map: Map, output: Path, arrivals: list[Arrival], *, trail: bool, outlined: list[str]) -> None:
    from mapkit.render.pictures import render_map

    labels = {arrival.at: _figure(arrival.counted) for arrival in arrivals if arrival.at in map.hexes}
    hexes = [place for place in outlined if place in map.hexes]
    render_map(map, output, highlight=hexes, trail=labels if trail else (), labels=labels)
    say(f"wrote {output}")


def _figure(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".") if abs(value) >= 0.1 else f"{value:g}"
    return "not stated" if value is None else str(value)


def _print(line: str) -> None:
    click.echo(printable(line))


def _print_wrapped(text: str) -> None:
    for line in textwrap.wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False):
        _print(line)
