"""Small maps and errata for tests, and a way to run the command line."""

import textwrap

from click.testing import CliRunner

from mapkit import map_from_json
from mapkit.cli import main
from mapkit.files.yaml_reader import parse_yaml
from mapkit.geometry.hexes import axial_to_point
from mapkit.geometry.numbering import Numbering
from mapkit.model.errata import errata_from_document

LEGEND = {
    "terrain": {"clear": {}, "rough": {}, "swamp": {}, "sea": {"water": True}},
    "features": {"city": {}, "port": {"needs_water": True}},
    "barriers": {"river": {"water": True}, "lake": {"water": True}},
    "routes": {"road": {}, "rail": {}},
}


def map_data(columns=6, rows=6, *, orientation="flat", stagger="even", hexes=None, **parts):
    """Clear hexes numbered from 0101, with `hexes` merged into their records and `parts` added at the top."""
    numbering = Numbering(orientation, stagger=stagger)
    records = {}
    for column in range(1, columns + 1):
        for row in range(1, rows + 1):
            axial = numbering.counts_to_axial(column, row)
            center = [round(60 * value, 1) for value in axial_to_point(axial, orientation)]
            hex_id = numbering.axial_to_id(axial)
            records[hex_id] = {"axial": list(axial), "center": center, "terrain": "clear"} | (hexes or {}).get(
                hex_id, {}
            )
    grid = {"orientation": orientation, "numbering": numbering.to_json()}
    legend = {layer: dict(classes) for layer, classes in LEGEND.items()}
    return {
        "format": "mapkit-map",
        "version": 1,
        "id": "test",
        "grid": grid,
        "legend": legend,
        "hexes": records,
    } | parts


def small_map(*args, **kwargs):
    return map_from_json(map_data(*args, **kwargs))


def errata_text(body, id="sheet", map="test"):
    """An errata file whose four header lines are followed by `body`."""
    return f"format: mapkit-errata\nversion: 1\nid: {id}\nmap: {map}\n" + textwrap.dedent(body).lstrip("\n")


def errata(body, id="sheet", map="test"):
    return errata_from_document(parse_yaml(errata_text(body, id, map), f"{id}.yaml", "errata"))


def changes(*flow_changes, id="sheet", head=""):
    """A sheet with one item, whose changes are given in flow style without the braces. The first is on line 8."""
    lines = "".join(f"      - {{{change}}}\n" for change in flow_changes)
    return errata(f"items:\n  - id: item\n    changes:\n{lines}{head}", id)


def run(*arguments):
    """Run mapkit in this process. A traceback fails the test."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
