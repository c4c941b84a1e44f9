# The special rules for the Boston map of Ogre/G.E.V., restated. Where the sheet gives no figure, neither does this file.
#
# A water hex with a coastal road has two places to be. GEVs, Ogres and superheavy tanks are in the water unless the
# fact on-road is stated; other units take the road where they follow it.
#
# Priorities: 10 grants and figures, 20 limits, 30 a destroyed road.
format: mapkit-errata
version: 2
id: boston-rules
map: boston
title: Boston map, special rules

legend:
  routes:
    coastal-road: {name: Coastal road, color: "#e9b913", divides: true}

words:
  actions:
    attack: {description: Fire at a hex., distant: true}
    overrun: Enter a hex that the enemy holds.
  units:
    gev: A ground effect vehicle.
    ogre: An Ogre.
    superheavy: A superheavy tank.
    infantry: Infantry other than marines.
    marine: Marine infantry.
  facts:
    on-road: The unit is on the road when the step ends, and not in the water beside it.
    phase-start: {description: This is the unit's first step of the movement phase., first_step: true}
    destroyed: {description: The coastal road here has been destroyed., at: either}
    stops-at-streams: The unit must stop at stream hexsides. Needed only when no terrain chart says so.
  extras:
    stream-cost: What crossing a stream inside a hex adds to the cost of a step.
    coastal-road-cost: What crossing a coastal road, or stopping on it, adds.

items:
  - id: coastal-roads
    cite: "5.13"
    why: The yellow lines are coastal roads, which join the islands to the shore.
    changes:
      - replace: {routes: {yellow-line: coastal-road}}
    rules:
      along-coastal-road:
        says: A unit on a coastal road moves as in clear terrain, and gets no road bonus.
        priority: 10
        when:
          action: move
          hexside: {routes: coastal-road}
          not: {fact: destroyed}
          any:
            - fact: on-road
            - not: {unit: [gev, ogre, superheavy]}
            - from: {not: {terrain: water}}
        allow: true
        counts_as: clear
        values: {road-bonus: false}

  - id: water-travel
    cite: "5.131"
    rules:
      gev-crosses-road:
        says: To a GEV on water a coastal road is like a stream on land; it stops before the road, and crosses for 1.
        priority: 10
        when:
          <<: &crossing {action: move, from: {terrain: water}, crosses: {routes: coastal-road}}
          unit: gev
          not: &off-the-water {any: [{from_fact: destroyed}, {fact: on-road, hexside: {routes: coastal-road}}]}
        extra: {coastal-road-cost: 1}
        stop: before
        values: {stops-as-at-stream: true}
      side-of-road-unknown:
        says: The cost depends on which side of the coastal road the unit is on, which the question does not tell.
        priority: 10
        when:
          action: move
          from: {terrain: water}
          may_cross: {routes: coastal-road}
          not: *off-the-water
          any: [{unit: gev}, {unit: [ogre, superheavy], to: {terrain: water}}]
        extra: {coastal-road-cost: null}
      gev-climbs:
        says: A GEV climbs from the water onto a coastal road for 1 point, and only as its movement phase starts.
        priority: 20
        when:
          <<: &climbing
            action: move
            fact: on-road
            from: {terrain: water}
            to: &causeway {terrain: water, any: [{lines: coastal-road}, {side: {routes: coastal-road}}]}
            not: {any: [{to_fact: destroyed}, {hexside: {routes: coastal-road}}]}
          unit: gev
        only: {fact: phase-start}
        cost: 1
      heavy-climbs:
        says: An Ogre or superheavy tank climbs from the water onto a coastal road for 1 point, at any time.
        priority: 11
        when: {<<: *climbing, unit: [ogre, superheavy]}
        allow: true
        cost: 1
      heavy-crosses-road:
        says: An Ogre or superheavy tank crosses a coastal road for 1 point, at any time.
        priority: 10
        when: {<<: *crossing, unit: [ogre, superheavy], not: *off-the-water}
        allow: true
        extra: {coastal-road-cost: 1}
      heavy-crosses-to-land:
        says: An Ogre or superheavy tank crosses a coastal road free when dry land lies beyond it.
        priority: 11
        when: {<<: *crossing, unit: [ogre, superheavy], to: {not: {terrain: water}}, not: *off-the-water}
        allow: true
        extra: {coastal-road-cost: 0}
      gev-beside-road:
        says: The GEV stays in the water. It could climb onto the road for 1 point as a movement phase starts.
        priority: 10
        when: &staying-in-water
          action: move
          unit: gev
          from: {terrain: water}
          to: *causeway
          not: {any: [{fact: on-road}, {to_fact: destroyed}]}
        values: {climb-cost: 1, may-climb: false}
      may-climb:
        says: The unit stays in the water, though it could now climb onto the road for 1 point.
        priority: 11
        when:
          <<: *staying-in-water
          unit: [gev, ogre, superheavy]
          any: [{fact: phase-start}, {not: {unit: gev}}]
        values: {climb-cost: 1, may-climb: true}
      infantry-stops:
        says: Infantry ends its move in the water or on the road, as it likes, at no extra cost.
        priority: 10
        when: {action: move, unit: [infantry, marine], to: *causeway, not: {to_fact: destroyed}}
        allow: true
        extra: {coastal-road-cost: 0}

  - id: coastal-road-cover
    cite: "5.132"
    rules:
      no-cover:
        says: A coastal road is clear terrain, and gives no defence bonus.
        priority: 10
        when:
          action: defend
          not: {fact: destroyed}
          any:
            - {fact: on-road, from: &coastal-road {any: [{lines: coastal-road}, {side: {routes: coastal-road}}]}}
            - {from: *causeway, not: {unit: [gev, ogre, superheavy]}}
        counts_as: clear
        values: {defense-bonus: 0}

  - id: streams-in-hexes
    cite: "5.14"
    why: Some streams run through hexes, and so give them two banks.
    changes:
      - needs: {routes: stream}
        define: {legend: {routes: {stream: {divides: true}}}}
    rules:
      changing-bank:
        says: A unit that must stop at stream hexsides also stops before a stream inside a hex, and crosses it for 1.
        priority: 11
        when:
          action: move
          crosses: {routes: stream}
          any: &stopped-by-streams [{stops_at: {barriers: stream}}, {fact: stops-at-streams}]
        extra: {stream-cost: 1}
        stop: before
        values: {stops-as-at-stream: true}
      bank-unknown:
        says: The cost depends on which bank the unit is on, which the question does not tell.
        priority: 11
        when: {action: move, may_cross: {routes: stream}, any: *stopped-by-streams}
        extra: {stream-cost: null}
      keeping-to-bank:
        says: A unit that keeps to its bank ignores a stream in the hex.
        priority: 10
        when:
          action: move
          from: {banks: stream}
          not: {any: &perhaps-crossing [{crosses: {routes: stream}}, {may_cross: {routes: stream}}]}
        extra: {stream-cost: 0}
      not-stopped-by-streams:
        says: A stream inside a hex hinders only units that the terrain chart stops at stream hexsides.
        priority: 10
        when: {action: move, any: *perhaps-crossing, not: {any: *stopped-by-streams}}
        extra: {stream-cost: 0}

  - id: overruns
    cite: "6.1371"
    rules:
      overrun-as-on-bridge:
        says: Units on a coastal road are overrun as they would be on a bridge.
        priority: 10
        when:
          any: [{action: overrun, to: *causeway}, {action: defend, from: *causeway}]
          not: {to_fact: destroyed}
        values: {overrun-as: bridge}
      ogre-overrun:
        says: An Ogre overruns only when it crosses the road or climbs onto it, never from the water.
        priority: 20
        when:
          action: overrun
          unit: ogre
          any:
            - {to: *causeway, not: {to_fact: destroyed}}
            - {from: *causeway, crosses: {routes: coastal-road}, not: {from_fact: destroyed}}
        only: {any: [{fact: on-road}, {crosses: {routes: coastal-road}}]}
      infantry-overrun:
        says: Infantry that enters an overrun must take the road, unless it is marines.
        priority: 20
        when: {action: overrun, unit: [infantry, marine], to: *causeway, not: {to_fact: destroyed}}
        only: {any: [{fact: on-road}, {unit: marine}]}

  - id: road-and-rail
    cite: "8.051"
    why: A hex's crossings, which follow from its lines, tell whether road and railway cross or run side by side.
    rules:
      shot-at-crossing:
        says: Where road and railway cross, a shot at either hits both at full strength.
        priority: 11
        when: {action: [attack, defend], to: {crossings: [rail, road]}}
        values: {other-route-hit: full-strength}
      shot-at-parallel:
        says: Where road and railway only share a hex, a shot at either hits the other by spillover.
        priority: 10
        when:
          action: [attack, defend]
          to:
            all:
              - &road {any: [{lines: road}, {side: {routes: road}}]}
              - &rail {any: [{lines: rail}, {side: {routes: rail}}]}
        values: {other-route-hit: spillover}

  - id: destroying-roads
    cite: "8.052"
    rules:
      coastal-road-defense:
        says: A coastal road is destroyed as other roads are, but defends at 4.
        priority: 10
        when:
          any:
            - {action: attack, to: *coastal-road}
            - {action: defend, from: *coastal-road}
          not: {to_fact: destroyed}
        values: {coastal-road-defense: 4}
      road-defense:
        says: An ordinary road or railway defends at 3.
        priority: 10
        when:
          any:
            - {action: attack, to: {any: [*road, *rail]}}
            - {action: defend, from: {any: [*road, *rail]}}
        values: {road-defense: 3}
      ruin-is-water:
        says: A hex whose coastal road is destroyed is water.
        priority: 30
        when:
          to_fact: destroyed
          any: [{action: defend, from: *causeway}, {not: {action: defend}, to: *causeway}]
        values: {counts-as: water}
      ruin-is-cut:
        says: A destroyed coastal road is cut, and nothing travels on it.
        priority: 30
        when:
          action: [move, overrun]
          fact: destroyed
          any:
            - {fact: on-road, to: *causeway, to_fact: destroyed}
            - {fact: on-road, hexside: {routes: coastal-road}}
            - {hexside: {routes: coastal-road}, not: {unit: [gev, ogre, superheavy, infantry, marine]}}
        allow: false
      gev-and-ruin:
        says: A GEV may use the water beside a destroyed coastal road, but may not cross the ruin.
        priority: 30
        when: {action: move, unit: gev, fact: destroyed, any: [{from: *causeway}, {to: *causeway}]}
        only: {not: {crosses: {routes: coastal-road}, from_fact: destroyed}}
