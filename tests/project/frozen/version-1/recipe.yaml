format: mapkit-recipe
version: 1
id: frozen
title: Frozen
description: Uses every part of the format.
image: scan.png
size: [344, 344]
numbering: {column: {digits: 2}, stagger: even}
playable: {exclude: [0605]}
anchors: {"0101": [68, 64], "0102": [68, 112], "0201": [109, 88], "0302": [151, 112], "0605": [276, 280]}
examples:
  terrain:
    clear: ["0104", "0202", "0302", "0402"]
    forest: ["0101", "0103", "0305", "0404"]
    sea: ["0204", "0304", "0502", "0503"]
  features: {city: ["0104", "0501"], none: ["0101", "0204", "0401", "0504"]}
  barriers:
    river: [0102/0103, 0202/0203, 0302/0303, 0402/0403]
    none: [0101/0102, 0202/0302, 0304/0305, 0404/0505]
  routes:
    road: [0102/0201, 0201/0301, 0301/0401, 0401/0501]
    none: [0101/0102, 0202/0302, 0303/0403, 0404/0504]
legend:
  terrain:
    sea: {name: Sea, color: "#96c4e2", water: true, properties: {depth: 61.20}}
  features:
    port: {needs_water: true}
  barriers:
    slope: {continuous: false}
  routes:
    road: {divides: true}
    rail: {}
regions:
  north: {name: North, group: half}
  south: {group: half, x-owner: red}
chains: {railway: {name: The Railway}}
spaces: {box: {name: Transit}}
north: {from: 0102, to: 0101}
control_points: {0101: {longitude: 1.5, latitude: 50}}
annotations:
  - at: 0202
    set: {name: Côte, elevation: 2, properties: {points: 3}, x-note: kept}
    add: {features: port}
  - flood: {from: 0101, stop: {barriers: river}}
    add: {regions: north}
  - path: [0301..0305]
    add: {routes: rail, chains: railway}
  - link: [0101, box]
    add: {routes: rail}
errata:
  - first.yaml
  - {file: second.yaml, names: {woods: forest}, skip: [skipped], variants: [winter]}
silence:
  - {code: no-water, at: [0203], reason: A canal port.}
  - {code: unresolved, reason: Nobody knows.}
properties: {year: 1977}
x-tool: {a: [1, 0101]}
