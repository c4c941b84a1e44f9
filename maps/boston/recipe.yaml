# Boston: what the image shows, and which errata to apply. `mapkit build` turns this into the two maps beside it.
format: mapkit-recipe
version: 2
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
  names:
    Boston: [1009]
    Cambridge: [0607]
    Hyde Park: [0417]
    Long Island: [2013]
    Hull: [2415]
    Brewster I.: [2509]
    Thompson I.: [1414]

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

silence:
  - code: route-gap
    at: 1106/1205
    reason: Two streams end in the harbour side by side.

errata:
  - ../../errata/boston.yaml
  - terrain-chart.yaml
