import copy
import json
import random
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from mapkit import DataError
from mapkit.files.yaml_reader import parse_yaml
from mapkit.files.yaml_splice import splice, splice_bytes

RECIPE = """\
# Moscow, first printing
id: moscow
image: moscow.jpg   # scanned at 300 dpi
examples:
  terrain:
    clear: [0203, [410, 388]]  # the open ground
    forest:
      - 0304  # by the lake
      - 0305
  # rivers are still to do
"""


def edited(text, change, kind="recipe"):
    data = copy.deepcopy(parse_yaml(text, "a.yaml", kind).data)
    change(data)
    return splice(text, "a.yaml", kind, data)


def terrain(data):
    return data["examples"]["terrain"]


def test_an_item_joins_a_list_in_the_style_of_that_list():
    def change(data):
        terrain(data)["clear"].append("1410")
        terrain(data)["forest"].append("0306")

    expected = RECIPE.replace("388]]", "388], 1410]").replace("- 0305\n", "- 0305\n      - 0306\n")
    assert edited(RECIPE, change) == expected


def test_new_keys_come_after_the_comments_of_their_mapping():
    def change(data):
        data["examples"]["routes"] = {"road": ["0101/0102"]}
        data["annotations"] = [{"at": "1103", "set": {"name": "Moscow: #1"}}]

    added = '  routes:\n    road: [0101/0102]\nannotations:\n  - at: 1103\n    set: {name: "Moscow: #1"}\n'
    assert edited(RECIPE, change) == RECIPE + added


def test_the_comment_of_a_removed_item_stays():
    result = edited(RECIPE, lambda data: terrain(data)["forest"].remove("0304"))
    assert result == RECIPE.replace("- 0304  # by", "# by")


def test_a_renamed_key_keeps_its_place():
    result = edited(RECIPE, lambda data: terrain(data).update(open=terrain(data).pop("clear")))
    assert result == RECIPE.replace("clear:", "open:")


def test_long_lists_wrap():
    result = edited(RECIPE, lambda data: terrain(data)["clear"].extend(f"{n:04}" for n in range(500, 560)))
    assert max(len(line.partition("#")[0].rstrip()) for line in result.splitlines()) <= 110
    assert len(result.splitlines()) <= len(RECIPE.splitlines()) + 4


def test_an_empty_key_is_filled_in_block_style():
    result = edited("id: a\nexamples:  # to do\n", lambda data: data["examples"].update(terrain={"sea": ["0101"]}))
    assert result == 'id: a\nexamples:  # to do\n  terrain:\n    sea: ["0101"]\n'


def test_an_id_is_quoted_where_it_would_become_a_number():
    result = edited(RECIPE, lambda data: data.update(properties={"start": "1410"}))
    assert result.endswith('properties: {start: "1410"}\n')


def test_an_alias_keeps_its_value_when_its_anchor_changes():
    text = "a: &some [x, y]\nb: *some\nc: &other {k: v}\nd:\n  <<: *other\n  e: *other\n"
    result = edited(text, lambda data: (data["a"].append("z"), data["d"].update(k="w")), None)
    assert result == 'a: &some [x, y, z]\nb: [x, "y"]\nc: &other {k: v}\nd:\n  <<: *other\n  e: *other\n  k: w\n'


def test_a_change_that_cannot_be_confirmed_is_refused():
    with pytest.raises(DataError, match="cannot-splice"):
        edited("a: &some {k: v}\nb:\n  <<: *some\n  c: d\n", lambda data: data["b"].pop("k"), None)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_line_ends_and_a_byte_order_mark_stay(start, line_end):
    content = start + "id: é # é\n".encode().replace(b"\n", line_end)
    result = splice_bytes(content, "a.yaml", "recipe", {"id": "é", "title": "b"})
    assert result == content + b"title: b" + line_end


WORDS = st.sampled_from(["a", "b", "0101", "1410", "0101/0102", "x: y", "# no", "it's", "- z", "é", "", "[", "a\nb"])
VALUES = st.recursive(
    WORDS | st.integers(-5, 5) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(WORDS.filter(str.isprintable), inner, max_size=4),
    max_leaves=20,
)
DOCUMENTS = st.dictionaries(st.sampled_from("klmn"), VALUES, min_size=1)
LAYOUTS = {
    "block": lambda data: yaml.safe_dump(data, default_flow_style=False, sort_keys=False, indent=4),
    "mixed": lambda data: yaml.safe_dump(data, default_flow_style=None, sort_keys=False, allow_unicode=True),
    "flow": lambda data: yaml.safe_dump(data, default_flow_style=True, sort_keys=False, width=30),
    "json": lambda data: json.dumps(data, indent=2) + "\n",
    "one-line": json.dumps,
}


def with_comments(text, data, chance):
    """Numbered comments after and between lines, wherever they leave the meaning alone."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        lines[index] = chance.choice([line, f"{line}  # note {index}, [a]", f"{line}\n  # note {index}, - b"])
        try:
            harmless = yaml.safe_load("\n".join(lines)) == data
        except yaml.YAMLError:
            harmless = False
        lines[index] = lines[index] if harmless else line
    return "\n".join(lines)


def mutated(value, spares, chance):
    if chance.random() < 0.1:
        return chance.choice(spares)
    if isinstance(value, dict):
        kept = {key: mutated(item, spares, chance) for key, item in value.items() if chance.random() > 0.2}
        return kept | ({f"new {chance.randrange(3)}": chance.choice(spares)} if chance.random() < 0.4 else {})
    if isinstance(value, list):
        kept = [mutated(item, spares, chance) for item in value if chance.random() > 0.2]
        for _ in range(chance.randrange(3)):
            kept.insert(chance.randint(0, len(kept)), chance.choice(spares))
        return kept
    return value


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=80)
@given(data=DOCUMENTS, spares=st.lists(VALUES, min_size=1, max_size=3), seed=st.integers(0, 10**6))
def test_any_change_is_made_and_every_comment_stays_in_order(layout, data, spares, seed):
    chance = random.Random(seed)
    data = json.loads(json.dumps(data))  # shared values would be dumped as aliases
    text = LAYOUTS[layout](data)
    is_json = layout in ("json", "one-line") and chance.random() < 0.5
    text = text if is_json else with_comments(text, data, chance)
    wanted = {key: mutated(value, spares, chance) for key, value in data.items()} | {"z": chance.choice(spares)}

    result = splice(text, "a.yaml", None, wanted)

    assert parse_yaml(result, "a.yaml", None).data == wanted
    assert re.findall("# note.*", result) == re.findall("# note.*", text)
    assert list(parse_yaml(result, "a.yaml", None).data) == list(wanted)
    assert not is_json or json.loads(result) == wanted
