# A terrain chart for the stand-in, so that ask, path and reach give full costs.
# These figures are mapkit's own and not the publisher's. For the real game, copy this file and put in its chart.
format: mapkit-errata
version: 2
id: boston-terrain-chart
map: boston
title: mapkit's own terrain chart, not the publisher's

# As in the special rules, which add their extras to these costs.
words:
  units:
    gev: A ground effect vehicle.
    ogre: An Ogre.
    superheavy: A superheavy tank.
    infantry: Infantry other than marines.
    marine: Marine infantry.
  extras:
    hexside-stream-cost: What crossing a stream that lies along a hexside adds.

items:
  - id: chart
    cite: mapkit's chart, not the publisher's
    why: The special rules give no costs for terrain, and do not even keep tanks out of the harbour.
    rules:
      chart-open:
        says: Clear terrain costs 1.
        when: {action: move, to: {terrain: clear}}
        cost: 1
      chart-close:
        says: Forest, swamp and town cost 2.
        when: {action: move, to: {terrain: [forest, swamp, town]}}
        cost: 2
      chart-road:
        says: A step along a road costs 1, whatever the terrain.
        priority: 2
        when: {action: move, hexside: {routes: road}}
        allow: true
        cost: 1
      chart-water:
        says: Water costs 2, and only GEVs, Ogres, superheavy tanks and infantry enter it.
        when: {action: move, to: {terrain: water}}
        only: {unit: [gev, ogre, superheavy, infantry, marine]}
        cost: 2
      chart-skimming:
        says: Water costs GEVs and marines 1.
        priority: 1
        when: {action: move, unit: [gev, marine], to: {terrain: water}}
        cost: 1
      chart-stream:
        says: A stream along a hexside adds 1, unless a road bridges it.
        when: {action: move, hexside: &unbridged-stream {barriers: stream, not: {routes: road}}}
        extra: {hexside-stream-cost: 1}
      # The special rules apply their rule for streams inside hexes to whichever units this one stops.
      chart-gev-stops:
        says: A GEV stops before a stream, and so crosses it only as a move begins.
        when: {action: move, unit: gev, hexside: *unbridged-stream}
        stop: before
