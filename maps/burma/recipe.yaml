# Burma: what the image shows, and which errata to apply. `mapkit build` turns this into the two maps beside it.
format: mapkit-recipe
version: 2
id: burma
title: Burma (stand-in)
description: A stand-in drawn for mapkit, not the publisher's map. Coast, rivers and borders made with Natural Earth.
image: burma.png
size: [2867, 2466]

# A few hex ids, each with a pixel near its centre. The rest of the numbering follows.
anchors:
  0101: [83, 78]
  0239: [135, 2388]
  5310: [2785, 618]

# In each list the first few places show the class, and the rest correct what was then misread.
# A place has exactly the classes that it is listed under, so Rangoon (4721) is under city, port and airfield.
examples:
  terrain:
    clear: [0339, 0917, 1637, 2921, 3928, 4818]
    jungle: [1518, 1634, 3515, 4311]
    mountain: [0125, 0526, 2630, 3818]
    rough: [1109, 2507, 2916, 3517]
    sea: [3036, 4333, 5033, 5222]
    swamp: [0219, 4925, 5026, 3331, 5224]
  features:
    airfield: [4721, 2322, 0930, 3225, 2022, 3134, 2138]
    city: [4721, 2322, 0338, 0505, 3134, 2138]
    coast: [3629, 3331, 3628, 4717, 4819, 5225, 3134, 2138, 4719, 5127, 3828, 2237, 4327]
    fortified-town: [0930, 0718, 0812, 2835]
    minor-river: [2322, 1715, 1832, 2331, 2734, 1728, 0937, 0936]
    port: [4721, 3629, 2537, 3134, 2138]
    none: [1518, 2507, 2630, 4333, 2921, 4925, 3731, 2311, 0320, 3531, 3730]
  barriers:  # where the border hides a river, each hexside is listed under both
    border: [0916/1015, 1531/1532, 1609/1610, 4214/4315, 2803/2804, 0410/0411, 1026/1027, 1210/1311, 1211/1311,
      1315/1414, 1315/1415, 2401/2502, 2501/2502, 2502/2601, 2502/2602, 2503/2602, 2602/2603, 2603/2703, 2703/2704,
      2704/2803, 2804/2904, 2804/2905, 2805/2905, 2905/2906, 3715/3716, 4015/4016, 4015/4116, 4115/4116, 4115/4215,
      4214/4215]
    lake: [0820/0821, 1129/1130, 2918/3017]
    major-river: [1411/1412, 2727/2826, 2826/2927, 4926/4927, 2803/2804, 2322/2421, 4224/4324, 0410/0411, 1026/1027,
      1210/1311, 1211/1311, 1315/1414, 1315/1415, 2401/2502, 2501/2502, 2502/2601, 2502/2602, 2503/2602, 2602/2603,
      2603/2703, 2703/2704, 2704/2803, 2804/2904, 2804/2905, 2805/2905, 2905/2906, 3715/3716, 4015/4016, 4015/4116,
      4115/4116, 4115/4215, 4214/4215]
    none: [2712/2713, 4333/4334, 3928/4028, 1518/1519]
  routes:
    rail: [1815/1916, 2219/2220, 4123/4222, 4616/4716, 4815/4915, 1814/1815, 4726/4826, 2038/2138, 0716/0717,
      2322/2421]
    road: [1814/1915, 2712/2713, 3424/3524, 3925/4024, 2322/2323, 4721/4722, 2817/2818, 2736/2835, 2607/2608, 2022/2023]
    sea-lane: [3036/3136, 3633/3733, 5130/5229, 5324/5325, 3134/3135, 2138/2238, 4915/4916]
    track: [1228/1328, 1428/1529, 1434/1535, 3330/3429, 0930/0931, 1729/1730, 3824/3825, 1216/1217, 1217/1218]
    none: [1411/1412, 1609/1610, 1715/1716, 4636/4736, 0121/SW, 4915/5015, 4224/4324]
  names:
    Rangoon: [4721]
    Lashio: [1814]
    Imphal: [0930]
    Tamu: [1228]
    Henzada: [4324]
    Monywa: [2224]
    Taungup: [3828]

legend:
  terrain:
    clear: {color: "#f1ead0"}
    jungle: {color: "#a9c78b"}
    rough: {color: "#dcc08c"}
    mountain: {color: "#b39877"}
    swamp: {color: "#c3dcc4"}
    sea: {color: "#a8cfe6", water: true}
  features:
    city: {color: "#333333"}
    fortified-town: {color: "#7b3f98"}
    port: {color: "#14458c", needs_water: true}
    airfield: {color: "#c62828"}
    coast: {color: "#cfe6f3", water: true}
    minor-river: {color: "#2f8fc4", water: true}
  barriers:
    major-river: {color: "#3b8fd0", water: true}
    lake: {color: "#173f9c", water: true, continuous: false}
    border: {color: "#b0357f"}
  routes:
    road: {color: "#c0392b"}
    rail: {color: "#222222"}
    track: {color: "#7a4a1c"}
    sea-lane: {color: "#1b5e9e"}

# North is to the left. With the control points, GeoJSON comes out in degrees.
north: 270
control_points:
  0101: {longitude: 101.3, latitude: 26.56}
  0139: {longitude: 91.575, latitude: 26.56}
  3630: {longitude: 93.75, latitude: 19.2}
  5310: {longitude: 98.996, latitude: 15.625}

regions:
  burma: {name: Burma, group: country}
  india: {name: India, group: country}
  china-west-of-salween: {name: China west of the Salween, group: country}
  islands: {name: Islands}
  ramree-island: {name: Ramree Island}

chains:
  burma-road: {name: The Burma Road}

# What is printed but not recognised.
annotations:
  # Each country is flooded from inside, as far as its border and the sea.
  - flood: {from: [2322, 3830], stop: {barriers: border, terrain: sea}}
    add: {regions: burma}
  - flood: {from: 0930, stop: {barriers: border, terrain: sea}}
    add: {regions: india}
  - flood: {from: [0111, 0812], stop: {barriers: [border, major-river]}}
    add: {regions: china-west-of-salween}

  # As printed, Ramree reaches into 3629. That is a misprint, so it is the errata that mend it.
  - at: 3629..3631
    add: {regions: [ramree-island, islands]}
  - at: [3830, 3831]
    add: {regions: islands}

  # From the railhead at Lashio to the edge of the map, on the way to Kunming.
  - path: [1814, 0701, 0701/N]
    following: {routes: road}
    add: {chains: burma-road}

  # These two are lettered like the lakes, whose names they would teach as examples.
  - {at: 3630, set: {name: Ramree}}
  - {at: 3830, set: {name: Cheduba}}

errata:
  - ../../errata/burma.yaml
  - terrain-chart.yaml
