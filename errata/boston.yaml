# The special rules for the Boston map of Ogre/G.E.V., restated.
format: mapkit-errata
version: 1
id: boston-rules
map: boston
title: Boston map, special rules

legend:
  routes:
    coastal-road: {name: Coastal road, color: "#e9b913", divides: true}

items:
  - id: coastal-roads
    cite: "5.13"
    why: The yellow lines are coastal roads, which join the islands to the shore.
    changes:
      - replace: {routes: {yellow-line: coastal-road}}

  - id: streams-in-hexes
    cite: "5.14"
    why: Some streams run through hexes, and so give them two banks.
    changes:
      - define: {legend: {routes: {stream: {divides: true}}}}
