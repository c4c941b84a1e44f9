"""Diffs for the tests of each format."""

import json

from mapkit import apply_errata, diff_maps
from support.maps import errata, small_map

MARKUP = "<img src=x onerror=alert(1)></script><!-- **a** [b](c) `d` | &amp; {{ 7*7 }} \\"


def marked_up_diff():
    """Markup in a title, a class, a name, a citation and a reason."""
    quoted = json.dumps(MARKUP)
    sheet = errata(
        f"legend: {{features: {{{quoted}: {{}}}}}}\nitems:\n  - id: item\n    cite: {quoted}\n    why: {quoted}\n"
        f"    changes: [{{at: 0303, set: {{name: {quoted}}}, add: {{features: {quoted}}}}}]\n"
    )
    return diff_maps(small_map(title=MARKUP), apply_errata(small_map(title=MARKUP), sheet).map)
