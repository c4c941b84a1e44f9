"""A new name or a new id reaches every field that holds the old one, and no other."""

from mapkit import load_map
from support.editing import ERRATA, anchors, recipe_text

RULE = """\
    rules:
      cleared: {when: {to: {terrain: forest, name: forest}}, counts_as: forest, values: {terrain: forest}}
"""


def test_a_renamed_class_is_followed_by_rules_and_by_the_names_of_errata(editor):
    errata = editor.recipe.with_name("first.yaml")
    errata.write_text(ERRATA + RULE)
    errata.with_name("second.yaml").write_text(
        ERRATA.replace("first", "second").replace("name: Ford", "terrain: trees")
    )
    editor.recipe.write_text(recipe_text("errata: [first.yaml, {file: second.yaml, names: {trees: forest}}]\n"))
    editor.act("change-class", layer="terrain", name="forest", new_name="wood")
    assert "{terrain: wood, name: forest}}, counts_as: wood, values: {terrain: forest}}" in errata.read_text()
    assert "names: {trees: wood}" in editor.recipe.read_text()
    assert editor.errors() == []


def test_renumbered_errata_with_a_frame_of_their_own_change_the_same_hexside(editor):
    upside_down = "      - {at: 0404/N, set: {name: Weir}}\nframe: {0202/N: 0203, 0202/NE: 0103}\n"
    errata = editor.recipe.with_name("first.yaml")
    errata.write_text(ERRATA + upside_down)
    editor.recipe.write_text(recipe_text("errata: [first.yaml]\n"))
    assert list(load_map(editor.act("build")["paths"][1]).hexsides) == ["0404/0405"]
    editor.act("renumber", anchors=anchors(shift=1000), errata_follow=True)
    assert editor.errors() == []
    assert "{at: 1404/N, set: {name: Weir}}\nframe: {1202/N: 1203, 1202/NE: 1103}" in errata.read_text()


def test_renumbering_follows_the_ids_beside_names(editor):
    changes = [("0202", "Weir"), ("Weir/0203", "Sluice")]
    lines = "".join(f"  - {{at: {at}, set: {{name: {name}}}}}\n" for at, name in changes)
    editor.recipe.write_text(recipe_text(f"annotations:\n{lines}  - {{at: 0303+1, add: {{regions: park}}}}\n"))
    editor.act("renumber", anchors=anchors(shift=1000))
    assert editor.errors() == []
    assert all(text in editor.recipe.read_text() for text in ("Weir/1203", "1303+1"))
