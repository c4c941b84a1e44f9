"""What to tell an author when an image has been read."""

from __future__ import annotations

from collections import Counter

from mapkit.digitize.digitizer import Digitized
from mapkit.files.document import as_list
from mapkit.files.findings import counted, listing
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS

_SOURCES = {
    "anchors": "numbered from the anchors",
    "print": "numbered as printed",
    "made-up": "with made-up ids",
    "base": "from its base",
}


def summary(result: Digitized) -> list[str]:
    map = result.map
    ids = f"{map.layout.id_range}, {_SOURCES[result.numbering_source]}"
    lines = [f"{map.id}: {counted(len(map.hexes), 'hex', 'hexes')} with {map.orientation} tops, {ids}"]
    for layer in LAYERS:
        records = map.hexes if layer in HEX_LAYERS else map.hexsides
        counts = Counter(name for record in records.values() for name in as_list(record.get(layer)))
        found = listing((f"{count:,} {name}" for name, count in counts.most_common()), most=10)
        if layer in result.expected_errors:
            lines.append(f"  {layer}: about {counted(round(result.expected_errors[layer]), 'error')} left; {found}")
        else:
            lines.append(f"  {layer}: no examples" + (f"; {found}" if found else ""))
    if names := result.names.named:
        unnamed = f", and {counted(len(result.names.unnamed), 'likely town')} with none" if result.names.unnamed else ""
        lines.append(f"  names: {len(names):,}{unnamed}; {listing(found.text for found in names.values())}")
    if result.doubts:
        first = listing((f"{doubt.at} ({doubt.layer})" for doubt in result.doubts), most=4)
        lines.append(f"  {counted(len(result.doubts), 'doubt')}: {first}")
    return lines
