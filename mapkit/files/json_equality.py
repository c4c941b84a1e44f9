"""When two JSON values are the same: 2 is 2.0, but unlike in Python, 1 is not true."""

from __future__ import annotations

import json
from typing import Any


def comparison_key(value: Any) -> str:
    text = json.dumps([value], sort_keys=True, separators=(",", ":"))
    return text.replace(".0,", ",").replace(".0]", "]").replace(".0}", "}")


def is_same(a: Any, b: Any) -> bool:
    return bool(a == b) and (a is b or isinstance(a, str) or comparison_key(a) == comparison_key(b))
