# The designer's errata for Burma (GDW, 1976), restated. Where the sheet gives no figure, neither does this file.
#
# Priorities: 10 grants and figures, 20 limits, 30 prohibited hexsides, 40 the Ramree strait.
format: mapkit-errata
version: 1
id: burma-errata
map: burma
title: Burma, clarifications and errata

legend:
  barriers:
    prohibited: {name: Prohibited hexside, color: "#c1121f", continuous: false}

words:
  actions:
    advance: Advance after combat.
    build: Build a road or track from one hex to the next.
    operate: Use the port, airfield or airhead in a hex.
    score: Count a hex of the Burma Road toward victory. The road counts when all of its hexes do.
    stack: Stand in a hex; the answer has the unit's stacking points.
  sides:
    allied: The Allied player.
    japanese: The Japanese player.
  units:
    japanese-base: {description: A Japanese base unit., side: japanese}
    anti-tank-battalion: {description: An anti-tank battalion., side: japanese}
    engineer-brigade: {description: An engineer brigade., side: allied}
    lrp: {description: A long range penetration unit., side: allied}
    supply: A supply unit.
  modes:
    sea-transport: {description: Transport by sea., distant: true}
    amphibious: {description: Amphibious assault., distant: true}
    parachute: {description: Parachute drop., distant: true}
    glider: {description: Glider landing., distant: true}
  facts:
    friendly: Another friendly unit was the last to pass through the hex.
    passed-through: Another friendly unit has passed through the hex, whoever came after it.
    enemy-held: An enemy unit was the last to pass through the hex.
    friendly-unit: A friendly unit stands in the hex.
    combat-unit: A friendly combat unit stands in the hex.
    enemy-zoc: The hex is in an enemy zone of control.
    airhead: The hex holds an airhead.
    allied-within-5: An Allied unit is within 5 hexes. For a unit in 2322, state allied-within-5@2322+5.
    base-target: The unit under attack is a Japanese base unit.
    on-road: Supply is being traced along the road and rail part of its route.
    isolated: The unit is isolated.
    ends-out-of-supply: The unit would end out of supply.
    ends-isolated: The unit would end its turn out of supply and isolated.
  extras:
    terrain-cost: What the terrain of the hex entered adds to the cost of a step.
    river-cost: What a major or minor river adds.

items:
  # Changes to the map

  - id: ramree-island
    cite: The Map, 1
    why: Ramree Island stops short of 3629, and its port is in 3630.
    changes:
      # The sheet does not say where the port was printed, so it is taken from wherever it is on the island.
      - where:
          any:
            - at: 3629
            - {features: port, regions: ramree-island}
            - {features: port, beside: {at: 3630, not: {regions: ramree-island}}}  # where the island is not marked
        except: 3630
        remove: {features: port}
      - at: 3629
        remove: {regions: [ramree-island, islands]}
      - at: 3630
        add: {features: port}

  - id: ramree-strait
    cite: The Map, 2
    why: The strait between Ramree Island and the mainland is prohibited, on stricter terms than other hexsides.
    changes:
      - at: 3629/3630
        add: {barriers: prohibited}
    rules:
      strait-zoc:
        says: No zone of control reaches over the Ramree strait.
        priority: 40
        when: {action: zoc, hexside: {at: 3629/3630}}
        allow: false
      strait-attack:
        says: Only an amphibious assault or a base unit attacks over the Ramree strait.
        priority: 40
        when: {action: attack, hexside: {at: 3629/3630}}
        only: {any: [{by: amphibious}, {unit: japanese-base}]}
      strait-move:
        says: The Ramree strait is crossed only by sea transport or amphibious assault, even by a base unit.
        priority: 40
        when: {action: [move, advance], hexside: {at: 3629/3630}}
        only: {by: [sea-transport, amphibious]}

  - id: prohibited-hexsides
    cite: The Map, 3
    why: Eight more hexsides are prohibited.
    changes:
      - at: [4826/4926, 4927/4926, 5024/5023, 4820/4920, 4921/4920, 4921/5020, 5121/5120, 1213/1113]
        add: {barriers: prohibited}
    rules:
      prohibited:
        says: Only amphibious assaults, sea transport and base units move, attack or exert control over a prohibited hexside.
        priority: 30
        when: {action: [move, advance, zoc, attack], hexside: {barriers: prohibited}}
        only: {any: [{by: [amphibious, sea-transport]}, {unit: japanese-base}]}

  - id: lake-hexsides
    cite: The Map, 3
    why: Every blue lake hexside is prohibited too.
    changes:
      - where: {barriers: lake}
        add: {barriers: prohibited}

  # Rules

  - id: victory
    cite: Rule 4
    rules:
      burma-road:
        says: The Burma Road counts while it is clear of enemy zones of control; a friendly unit clears its own hex.
        priority: 20
        when: {action: score, to: {side: {chains: burma-road}}}
        only: {any: [{not: {fact: enemy-zoc}}, {fact: [friendly-unit, combat-unit]}]}
    notes:
      objectives:
        says: An objective's victory points are won as soon as it is occupied.

  - id: zones-of-control
    cite: Rule 6
    rules:
      zoc-and-supply:
        says: Supply passes an enemy zone of control only where a friendly unit stands.
        priority: 20
        when: {action: supply, fact: enemy-zoc}
        only: {fact: [friendly-unit, combat-unit]}
      zoc-negated:
        says: For supply, a friendly unit negates an enemy zone of control in its hex.
        priority: 10
        when: {action: supply, fact: [friendly-unit, combat-unit]}
        values: {zoc-negated: true}
      zoc-not-negated:
        says: For movement, a friendly unit does not negate an enemy zone of control.
        priority: 10
        when: {action: move, fact: [enemy-zoc, friendly-unit, combat-unit]}
        values: {zoc-negated: false}
      base-zoc:
        says: A base unit's zone of control reaches every neighbour, sea included, wherever the unit is.
        priority: 10
        when: {action: zoc, unit: japanese-base}
        allow: true
    notes:
      base-infiltration:
        says: Base units never move by infiltration.
        figures: {unit: japanese-base, infiltration: false}

  - id: ground-movement
    cite: Rule 7
    rules:
      bridge:
        says: >-
          A major river costs nothing where a road or railway crosses it into a hex that friends have passed through,
          or held at the start.
        priority: 10
        when:
          action: move
          by: ground
          hexside: {barriers: major-river, any: [{routes: road}, {routes: rail}]}
          any:
            - fact: [passed-through, friendly]
            # Unlike a port, a hex stays friendly in this sense when an enemy passes through.
            - {side: japanese, to: {any: [{regions: burma}, {regions: china-west-of-salween}]}}
            - {side: allied, to: {regions: india}}
        extra: {river-cost: 0}
      leaving-minor-river:
        says: Leaving a minor river for a hex without one costs nothing extra by track, road or railway.
        priority: 10
        when:
          action: move
          by: ground
          from: {features: minor-river}
          to: {not: {features: minor-river}}
          hexside: &track-road-or-rail {any: [{routes: track}, {routes: road}, {routes: rail}]}
          not: {any: [{hexside: {barriers: major-river}}]}
        extra: {river-cost: 0, terrain-cost: 0}
      along-a-route:
        says: Elsewhere a track, road or railway cancels the cost of terrain.
        priority: 10
        when:
          action: move
          by: ground
          hexside: *track-road-or-rail
          not: {any: [{from: {features: minor-river}, to: {features: minor-river}}]}
        extra: {terrain-cost: 0}

  - id: ports
    cite: Rule 9
    rules:
      port-japanese:
        says: A port belongs to the last side through it, and Burma's ports start Japanese.
        priority: 10
        when:
          to: {features: port}
          action: &port-actions [operate, move, supply, defend]
          any:
            - {side: japanese, fact: friendly}
            - {side: allied, fact: enemy-held}
            - {to: {regions: burma}, not: {fact: [friendly, enemy-held]}}
        values: {port-owner: japanese}
      port-allied:
        says: A port belongs to the last side through it, and India's ports start Allied.
        priority: 10
        when:
          to: {features: port}
          action: *port-actions
          any:
            - {side: allied, fact: friendly}
            - {side: japanese, fact: enemy-held}
            - {to: {regions: india}, not: {fact: [friendly, enemy-held]}}
        values: {port-owner: allied}

  - id: supply
    cite: Rule 11
    rules:
      supply-by-track:
        says: For supply a track counts as a road.
        priority: 10
        when: {action: supply, hexside: {routes: track}}
        values: {counts-as: road}
      supply-by-road:
        says: The road and rail part of a supply route follows roads, railways and tracks.
        priority: 20
        when: {action: supply, fact: on-road, hexside: {}}
        only: {hexside: *track-road-or-rail}
      moving-out-of-supply:
        says: Only LRP units and Japanese units may move out of supply.
        priority: 20
        when: {action: move, fact: ends-out-of-supply}
        only: {any: [{unit: lrp}, {side: japanese}]}
      moving-into-isolation:
        says: No unit may move so that it ends its turn isolated.
        priority: 20
        when: {action: move, fact: ends-isolated}
        allow: false
      advancing-out-of-supply:
        says: No unit advances out of supply after combat.
        priority: 20
        when: {action: advance, fact: [ends-out-of-supply, ends-isolated]}
        allow: false
    notes:
      unsupplied-japanese-and-lrp:
        says: >-
          A Japanese or LRP unit that starts its turn out of supply has three choices: stay put, spend its whole move
          getting nearer to supply, or have a supply unit moved to restore the route. When the enemy has isolated it,
          no move may make that worse, and a player who moves anything must end the isolation as soon as possible.
        figures: {may-hold: true, share-of-move-toward-supply: 1}
      isolated-allies:
        says: >-
          Any other Allied combat unit that is isolated may not stay put. If it can, it spends its whole move getting
          nearer to supply, or a supply unit is moved to restore the route.
        figures: {may-hold: false, share-of-move-toward-supply: 1}
      avoiding-isolation:
        says: Neither side may choose isolation. Any supply unit at hand must be spent on general supply to avoid it.

  - id: road-building
    cite: Rule 12
    rules:
      building-over-rivers:
        says: A road or track is built over a river at no extra cost, and bridges it.
        priority: 10
        when:
          action: build
          any: [{hexside: {barriers: major-river}}, {from: {features: minor-river}}, {to: {features: minor-river}}]
        extra: {river-cost: 0}
        values: {bridges-river: true}
    notes:
      engineers-pace:
        says: Engineers who build make no other move that turn, so in rough terrain Allied ones go 1 hex in 2 turns.
        figures: {allied-rough-hexes: 1, allied-rough-turns: 2}

  - id: airfields-in-zones
    cite: Rule 13
    rules:
      airfield-in-zoc:
        says: An airfield or airhead in an enemy zone of control works when a friendly combat unit is in it.
        priority: 20
        when: {action: operate, fact: enemy-zoc, any: [{to: {features: airfield}}, {fact: airhead}]}
        only: &combat-unit-present {any: [{fact: combat-unit}, {not: {unit: [none, supply]}}]}

  - id: base-units
    cite: Rule 14
    rules:
      base-move:
        says: A base unit enters a sea or coast hex for 1 point.
        priority: 10
        when: {action: move, unit: japanese-base, hexside: {}, to: {any: [{terrain: sea}, {features: coast}]}}
        allow: true
        cost: 1
        extra: {terrain-cost: 0, river-cost: 0}
      base-attack:
        says: A base unit may attack any neighbour, inland ones included.
        priority: 10
        when: {action: attack, unit: japanese-base, hexside: {}}
        allow: true
      base-on-the-coast:
        says: On the coast a base unit can be attacked from land, like a land unit.
        priority: 10
        when:
          any:
            - {action: defend, unit: japanese-base, from: {features: coast}}
            - {action: attack, fact: base-target, to: {features: coast}}
        allow: true
        values: {attacked-as-land-unit: true}
    notes:
      base-away-from-port:
        says: A base unit that ends two moves in a row away from a friendly port is eliminated.
        figures: {most-turns-away-from-port: 1}

  - id: islands
    cite: Rule 20
    rules:
      island-landing:
        says: Allied units first land on an island only by amphibious assault, by parachute or, if LRP, by glider.
        priority: 20
        when:
          action: move
          side: allied
          to: {regions: islands}
          not:
            any:
              - {from: {regions: islands}, hexside: {}}  # already on the island
              - {by: sea-transport, fact: friendly, to: {features: port}}  # the island is already occupied
        only: {any: [{by: [amphibious, parachute]}, {by: glider, unit: lrp}]}

  - id: port-garrisons
    cite: Rule 21
    rules:
      garrison:
        says: Each Japanese port needs a combat unit as its garrison while no Allied unit is within 5 hexes.
        priority: 10
        when: &japanese-port
          action: [defend, operate]
          from: {features: port}
          any:
            - {side: japanese, fact: friendly}
            - {side: allied, fact: enemy-held}
            - {side: japanese, not: {any: [{fact: enemy-held}, {from: {regions: india}}]}}
            - {from: {regions: burma}, not: {fact: [friendly, enemy-held]}}
        values: {garrison-units: 1, garrison-waived-within: 5}
      no-garrison:
        says: A Japanese port needs no garrison once an Allied unit is within 5 hexes.
        priority: 11
        when: {<<: *japanese-port, fact: allied-within-5}
        values: {garrison-units: 0, garrison-waived-within: 5}

  # Tables and charts

  - id: combat
    cite: Combat Results Table
    rules:
      retreat-to-sea:
        says: Only a base unit may retreat into an all-sea hex.
        priority: 20
        when: {action: retreat, to: {terrain: sea}}
        only: {unit: japanese-base}
      isolation:
        says: Isolation halves a unit's strength. Fractions are kept, and terrain counts after the halving.
        priority: 10
        when: {action: [attack, defend], fact: isolated}
        values: {strength-factor: 0.5, keep-fractions: true, halve-before-terrain: true}

  - id: sea-lanes
    cite: Terrain Effects Chart, sea lanes
    rules:
      sea-lane:
        says: Along a sea lane a base unit pays 1 point for 3 hexes.
        priority: 11
        when: {action: move, unit: japanese-base, hexside: {routes: sea-lane}}
        allow: true
        cost: 1
        per: 3
        extra: {terrain-cost: 0, river-cost: 0}

  - id: airfield-defense
    cite: Terrain Effects Chart, airfields
    rules:
      airfield-alone:
        says: An airfield defends at 1 by itself, and a city or fortified town adds nothing to that.
        priority: 10
        when: {action: defend, from: {features: airfield}}
        values: {intrinsic-defense: 1, town-helps: false}
      airfield-garrisoned:
        says: A city or fortified town helps an airfield's defence only when a combat unit is there too.
        priority: 11
        when:
          <<: *combat-unit-present
          action: defend
          from: {features: airfield, any: [{features: city}, {features: fortified-town}]}
        values: {town-helps: true}

  - id: retreats
    cite: Explanation of Combat Results
    rules:
      supply-stays:
        says: Supply units do not retreat with combat units; they stay in the hex that those leave.
        priority: 20
        when: {action: retreat, unit: supply}
        allow: false

  - id: stacking
    cite: Stacking Point Clarifications
    rules:
      stacking:
        says: An Allied engineer brigade and a Japanese anti-tank battalion each count 1 stacking point.
        priority: 10
        when:
          action: [stack, move, defend]
          any: [{unit: engineer-brigade, side: allied}, {unit: anti-tank-battalion, side: japanese}]
        values: {stacking-points: 1}
