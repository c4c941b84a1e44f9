format: mapkit-recipe
version: 2
id: frozen
edition_of: [original, reissue]
description: Uses every part of the format that version 2 added, but for ids that count in twos.
image: scan.png
anchors: {"0101": [106, 100], "0102": [106, 180], "0201": [175, 140], "0302": [245, 180], "0605": [453, 460]}
key: {box: [0, 0, 60, 560]}
examples:
  terrain:
    clear: ["0104", "0301", "0401", "0505"]
    forest: ["0101", "0103", "0202", "0304"]
  features: {city: ["0104", "0405"], none: ["0101", "0204", "0401", "0504"]}
  routes:
    road: [0102/0201, 0201/0301, 0301/0401, 0401/0501]
    none: [0101/0102, 0202/0302, 0303/0403, 0404/0504]
  names:
    Aldersby: ["0104"]
    none: ["0101"]
proposed:
  terrain:
    sea: ["0204", "0501", "0502", [384, 260]]
  features:
    port: []
  barriers:
    river: [0102/0103, 0202/0203, 0302/0303, 0402/0403]
legend:
  terrain:
    sea: {name: Sea, water: true}
  routes:
    road: {divides: true}
annotations:
  - at: Aldersby+1
    add: {regions: shire}
  - at: 0305
    set: {terrain: clear}
errata: [errata/*.yaml]
expect:
  - {joined: [Aldersby, 0404], by: {routes: road}, why: The post road.}
  - {apart: [0101, 0105], by: {barriers: river}}
  - {count: {features: city}, exactly: 2}
  - {count: {terrain: sea}, about: 7}
  - {count: {regions: shire}, at_least: 2, at_most: 7}
