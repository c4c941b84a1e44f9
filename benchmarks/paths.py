"""`mapkit path` from corner to corner: with 1,000 rules beside 100, and on a large map beside `validate`.

python benchmarks/paths.py [HEXES]
"""

import json
import random
import resource
import sys
import tempfile
from pathlib import Path
from typing import Any

from scale import write_files
from timing import MAPKIT, measure

FEW_HEXES = 10_000
CHART = {
    "step": {"when": {"action": "move"}, "cost": 1},
    "rough": {"priority": 1, "when": {"to": {"terrain": ["forest", "rough"]}}, "cost": 2},
    "road": {"priority": 2, "when": {"hexside": {"routes": "road"}}, "cost": 1, "per": 2},
    "river": {"when": {"hexside": {"barriers": "river"}}, "extra": {"toll": 1}},
}


def seconds(*arguments: object) -> float:
    """Processor time, which other work on the machine disturbs least."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure(*MAPKIT, *arguments, repeats=1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def path_seconds(data: dict[str, Any], rules: int, file: Path) -> float:
    """Beyond the chart, each rule is about one hex, one hexside or the hexes beside one."""
    chance, hexes, hexsides = random.Random(1), list(data["hexes"]), list(data["hexsides"])
    local = {}
    for number in range(rules - len(CHART)):
        hex_id = {"at": chance.choice(hexes)}
        kinds = [{"to": hex_id}, {"from": hex_id, "to": {"terrain": "clear"}}, {"to": {"beside": hex_id}}]
        when = [*kinds, {"hexside": {"at": chance.choice(hexsides)}}][number % 4]
        local[f"toll-{number}"] = {"when": when, "extra": {"toll": 1}}
    file.write_text(json.dumps(data | {"words": {"extras": {"toll": ""}}, "rules": CHART | local}))
    return seconds("path", file, hexes[0], hexes[-1])


def main(hexes: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        file = folder / "map.json"
        write_files(folder, FEW_HEXES)
        data = json.loads(file.read_bytes())
        ratio = path_seconds(data, 1000, file) / path_seconds(data, 100, file)
        print(f"on {FEW_HEXES:,} hexes, 1,000 rules take {ratio:.1f} times as long as 100", flush=True)
        write_files(folder, hexes)
        data = json.loads(file.read_bytes())
        for rules in (len(CHART), 100):
            ratio = path_seconds(data, rules, file) / seconds("validate", file)
            print(
                f"on {hexes:,} hexes with {rules} rules, path takes {ratio:.1f} times as long as validate", flush=True
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
