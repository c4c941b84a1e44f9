# The designer's errata for Burma (GDW, 1976), restated.
format: mapkit-errata
version: 1
id: burma-errata
map: burma
title: Burma, clarifications and errata

legend:
  barriers:
    prohibited: {name: Prohibited hexside, color: "#c1121f", continuous: false}

items:
  - id: ramree-island
    cite: The Map, 1
    why: Ramree Island stops short of 3629, and its port is in 3630.
    changes:
      - at: 3629
        remove: {regions: [ramree-island, islands], features: port}
      - at: 3630
        add: {features: port}

  - id: ramree-strait
    cite: The Map, 2
    why: The strait between Ramree Island and the mainland is prohibited.
    changes:
      - at: 3629/3630
        add: {barriers: prohibited}

  - id: prohibited-hexsides
    cite: The Map, 3
    why: Eight more hexsides are prohibited.
    changes:
      - at: [4826/4926, 4927/4926, 5024/5023, 4820/4920, 4921/4920, 4921/5020, 5121/5120, 1213/1113]
        add: {barriers: prohibited}

  - id: lake-hexsides
    cite: The Map, 3
    why: Every blue lake hexside is prohibited too.
    changes:
      - where: {barriers: lake}
        add: {barriers: prohibited}
