# A terrain chart for the stand-in, so that ask, path and reach give full costs.
# These figures are mapkit's own and not the publisher's. For the real game, copy this file and put in its chart.
format: mapkit-errata
version: 1
id: burma-terrain-chart
map: burma
title: mapkit's own terrain chart, not the publisher's

# As in the errata, whose rules cancel these extras along routes and at bridges.
words:
  units:
    japanese-base: {description: A Japanese base unit., side: japanese}
  modes:
    sea-transport: {description: Transport by sea., distant: true}
    amphibious: {description: Amphibious assault., distant: true}
  extras:
    terrain-cost: What the terrain of the hex entered adds to the cost of a step.
    river-cost: What a major or minor river adds.

items:
  - id: chart
    cite: mapkit's chart, not the publisher's
    why: The errata give no costs for ground movement, and do not even keep it out of the sea.
    rules:
      chart-step:
        says: A step on the ground costs 1.
        when: {action: move, by: ground, hexside: {}}
        cost: 1
      chart-road:
        says: A step along a road or railway costs a half.
        priority: 1
        when: {action: move, by: ground, hexside: {any: [{routes: road}, {routes: rail}]}}
        cost: 1
        per: 2
      chart-jungle-or-rough:
        says: Jungle and rough terrain add 1.
        when: {action: move, by: ground, to: {terrain: [jungle, rough]}}
        extra: {terrain-cost: 1}
      chart-mountain-or-swamp:
        says: Mountains and swamps add 2.
        when: {action: move, by: ground, to: {terrain: [mountain, swamp]}}
        extra: {terrain-cost: 2}
      chart-minor-river:
        says: Leaving a minor river adds 1.
        when: {action: move, by: ground, from: {features: minor-river}, to: {not: {features: minor-river}}}
        extra: {river-cost: 1}
      chart-major-river:
        says: Crossing a major river adds 2.
        priority: 1
        when: {action: move, by: ground, hexside: {barriers: major-river}}
        extra: {river-cost: 2}
      chart-sea:
        says: Ground units neither enter the sea nor control it.
        when: {action: [move, zoc], by: ground, to: {terrain: sea}}
        allow: false
      chart-afloat:
        says: What goes by water keeps to the sea, its shores and the prohibited hexsides.
        when: {action: move, any: [{by: [sea-transport, amphibious]}, {unit: japanese-base}]}
        only:
          any:
            - to: {any: [{terrain: sea}, {beside: {terrain: sea}}, {features: coast}, {features: port}]}
            - hexside: {barriers: prohibited}
      chart-prohibited:
        says: A prohibited hexside bars retreats and supply on the ground too.
        when: {action: [retreat, supply], by: ground, hexside: {barriers: prohibited}, not: {unit: japanese-base}}
        allow: false
