# Boston: what the image shows, and which errata to apply. `mapkit build` turns this into the two maps beside it.
format: mapkit-recipe
version: 1
id: boston
title: Boston (stand-in)
description: A stand-in drawn for mapkit, not the publisher's map.
image: boston.png
size: [2017, 1966]

# A few hex ids, each with a pixel near its centre. The rest of the numbering follows.
anchors:
  0101: [99, 92]
  0220: [172, 1730]
  2601: [1918, 134]

# In each list the first few places show the class, and the rest correct what was then misread.
# A stream is a barrier where it runs along hexsides, and a route where it runs through hexes.
examples:
  terrain:
    clear: [1118, 1204, 1702, 2303]
    forest: [0401, 0614, 0901, 2411]
    swamp: [1116, 1417, 1601]
    town: [0507, 0916, 1520, 2202]
    water: [0908, 1315, 1612, 2506, 2002]
  barriers:
    stream: [0219/0320, 0513/0613, 1016/1116, 1219/1320]
    none: [0402/0503, 0408/0508, 1212/1313]
  routes:
    rail: [0204/0305, 0410/0510, 1012/1013, 1419/1520, 1620/1720, 1118/1119]
    road: [1419/1520, 1620/1720, 0410/0511, 0618/0718, 1118/1119, 2617/2618]
    stream: [0402/0503, 0408/0508, 0704/0804, 1401/N]
    yellow-line: [1312/1411, 1707/1807, 1908/2008, 2316/2415]
    none: [0513/0613, 1016/1116]

legend:
  terrain:
    clear: {color: "#dfe6b8"}
    forest: {color: "#7fae6e"}
    swamp: {color: "#b9d6c0"}
    town: {color: "#cfc6bd"}
    water: {color: "#8fc1e3", water: true}
  barriers:
    stream: {color: "#2b7bc4", water: true}
  routes:
    road: {color: "#b5482a"}
    rail: {color: "#222222"}
    stream: {color: "#2b7bc4", water: true}
    yellow-line: {color: "#ffd91a"}

north: 0

# What is printed but not recognised.
annotations:
  - {at: 0208, set: {name: Watertown}}
  - {at: 0304, set: {name: Arlington}}
  - {at: 0310, set: {name: Brighton}}
  - {at: 0417, set: {name: Hyde Park}}
  - {at: 0511, set: {name: Brookline}}
  - {at: 0602, set: {name: Medford}}
  - {at: 0607, set: {name: Cambridge}}
  - {at: 0705, set: {name: Somerville}}
  - {at: 0813, set: {name: Roxbury}}
  - {at: 0818, set: {name: Milton}}
  - {at: 0915, set: {name: Dorchester}}
  - {at: 1006, set: {name: Charlestown}}
  - {at: 1009, set: {name: Boston}}
  - {at: 1104, set: {name: Everett}}
  - {at: 1202, set: {name: Malden}}
  - {at: 1211, set: {name: South Boston}}
  - {at: 1305, set: {name: Chelsea}}
  - {at: 1307, set: {name: East Boston}}
  - {at: 1414, set: {name: Thompson I.}}
  - {at: 1503, set: {name: Revere}}
  - {at: 1511, set: {name: Castle Island}}
  - {at: 1516, set: {name: Squantum}}
  - {at: 1520, set: {name: Quincy}}
  - {at: 1707, set: {name: Winthrop}}
  - {at: 1713, set: {name: Spectacle I.}}
  - {at: 2013, set: {name: Long Island}}
  - {at: 2110, set: {name: Deer Island}}
  - {at: 2116, set: {name: Peddocks I.}}
  - {at: 2202, set: {name: Nahant}}
  - {at: 2220, set: {name: Weymouth}}
  - {at: 2319, set: {name: Grape I.}}
  - {at: 2411, set: {name: Lovells I.}}
  - {at: 2415, set: {name: Hull}}
  - {at: 2509, set: {name: Brewster I.}}

silence:
  - code: route-gap
    at: 1106/1205
    reason: Two streams end in the harbour side by side.

errata:
  - ../../errata/boston.yaml
  - terrain-chart.yaml
