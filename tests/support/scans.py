"""Recipes for drawn maps."""

from mapkit.files.yaml_writer import to_yaml


def examples_of(drawn, each=4):
    """A few true examples of every class, by id."""

    def some(places):
        places = sorted(places)
        return places[:: max(1, len(places) // each)][:each]

    terrain = {
        name: some(h for h, t in drawn.terrain.items() if t == name) for name in sorted(set(drawn.terrain.values()))
    }
    return {
        "terrain": terrain,
        "features": {"city": some(drawn.cities), "none": some(drawn.centers.keys() - drawn.cities)},
        "barriers": {"river": some(drawn.rivers), "none": some(set(drawn.hexsides) - drawn.rivers)},
        "routes": {"road": some(drawn.roads), "none": some(set(drawn.hexsides) - drawn.roads)},
    }


def pixel(drawn, place):
    return [round(value) for value in drawn.middle(place)]


def recipe_data(drawn, **parts):
    anchors = {name: pixel(drawn, name) for name in ("0101", "0102", "0201", "0302", max(drawn.centers))}
    return {"id": "test", "image": "scan.png", "anchors": anchors, "examples": examples_of(drawn)} | parts


def write_recipe(folder, data):
    (folder / "recipe.yaml").write_text(to_yaml(data), encoding="utf-8")
    return folder / "recipe.yaml"
