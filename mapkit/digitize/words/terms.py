"""What the captions of terrain keys mean, in the languages that wargames are mostly printed in."""

from __future__ import annotations

import re

from mapkit.digitize.words.proofreading import without_accents
from mapkit.model.vocabulary import Layer

# A term matches a word, or its plural. One that ends in * also matches longer words, and one that starts with * the
# end of a compound. Earlier meanings win, so "railway bridge" is a bridge and "mountain road" a road.
_TERMS: dict[tuple[str, Layer], str] = {
    ("bridge", "routes"): "bridge *brucke pont puente ponte most ford furt gue vado ferry 橋 桥 渡",
    ("rail", "routes"): "rail* *bahnlinie eisenbahn* ferree fer ferrocarril ferrovia kolej* 鉄道 铁路 鐵路",
    (
        "trail",
        "routes",
    ): "trail track path pfad *weg piste sentier chemin sendero pista sentiero sciezka 小道 小路 小径",
    ("road", "routes"): "road highway route pike turnpike lane *strasse autobahn carretera camino strada droga szosa "
    "道路 街道 公路 大道",
    ("border", "barriers"): "border boundary frontier* *grenze frontera confine granica 国境 境界 边界 邊界 国界",
    ("river", "barriers"): "river stream creek brook canal run wadi *fluss bach kanal riviere fleuve ruisseau rio "
    "arroyo fiume torrente rzeka strumien 川 河 溪",
    ("slope", "barriers"): "slope ridge cliff escarpment crest contour *hang pente crete falaise 斜面 崖 稜線",
    ("wall", "barriers"): "wall hedge* fence bocage *mauer hecke mur haie muro seto 壁 垣 墙",
    ("port", "features"): "port harbor harbour *hafen puerto porto 港",
    ("airfield", "features"): "airfield airbase airport flugplatz aerodrom* 飛行場 机场 機場",
    ("fort", "features"): "fort fortif* fortress castle redoubt entrench* trench bunker festung burg chateau "
    "castillo castello zamek twierdza 要塞 陣地 砦 城塞 堡",
    ("city", "features"): "city cities capital urban *stadt ciudad citta miasto 都市 城市 首都",
    ("town", "features"): "town village hamlet building house farm church dorf ort* ville bourg pueblo aldea "
    "villaggio paese wies miasteczko 町 村 镇 鎮 市街 建物",
    ("site", "features"): "temple ruin oasis mine oil* resource objective supply depot 油田 資源 補給",
    ("swamp", "terrain"): "swamp* marsh* bog fen *sumpf moor marais pantano palude bagn* 湿地 沼 濕地",
    ("woods", "terrain"): "wood* forest* jungle orchard grove tree *wald foret bois verger bosque selva bosco las "
    "森 林 ジャングル",
    ("mountain", "terrain"): "mountain* alpine *gebirge berg* montagn* montana gory 山",
    ("hills", "terrain"): "hill* highland hugel* collin* colina wzgorz* 丘 高地",
    ("rough", "terrain"): "rough broken badland scrub brush rocky accident* abrupto 荒 不整地",
    ("desert", "terrain"): "desert* sand* dune wuste desierto pustynia 砂 沙",
    ("water", "terrain"): "water sea ocean lake pond meer see mer lac mar lago mare morze jezioro 海 湖 水域",
    ("coast", "terrain"): "coast* beach shore kuste strand cote plage costa playa 浜 滩",
    ("fields", "terrain"): "field farmland crop* cultivat* grain paddy vineyard feld* champ campo pole 畑 田",
    ("clear", "terrain"): "clear open plain grass* countryside steppe offen* ebene frei* clair degage plaine "
    "despejado llano aperto pianura czysty otwarty 平地 平原 平野 開豁",
}
COMMON_CAPTIONS = (
    *("町", "村", "都市", "城市", "要塞", "平地", "平原", "荒地", "森林", "湿地", "沼地", "山地", "山岳"),
    *("丘陵", "高地", "砂漠", "沙漠", "道路", "鉄道", "铁路", "河川", "河流", "国境"),
)
_TITLE = re.compile(
    r"\b(key|legend[ae]?|leyenda|zeichenerklarung|terrain( (effects?|types?|chart))*|gelande\w*|terreno)\b"
    r"|地形|凡例|图例|圖例"
)


def _pattern(terms: str) -> re.Pattern[str]:
    def one(term: str) -> str:
        if not term.isascii():
            return term
        return ("" if term[0] == "*" else r"\b") + term.strip("*") + ("" if term[-1] == "*" else r"(e?s|n|e)?\b")

    return re.compile("|".join(map(one, terms.split())))


_PATTERNS = {meaning: _pattern(terms) for meaning, terms in _TERMS.items()}


def meaning_of(caption: str) -> tuple[str, Layer] | None:
    """A plain English word for what a caption names, and the layer that such a thing is usually in."""
    text = without_accents(caption).casefold()
    texts = (text, text.replace(" ", ""))  # widely set letters are read with spaces among them
    return next((meaning for one in texts for meaning, pattern in _PATTERNS.items() if pattern.search(one)), None)


def is_key_title(text: str) -> bool:
    return len(text) < 30 and not meaning_of(text) and bool(_TITLE.search(without_accents(text).casefold()))
