format: mapkit-errata
version: 1
id: first
map: frozen
title: First sheet
date: 1977
frame: {0102/N: 0101, 0102/NE: 0201}
legend: {barriers: {prohibited: {continuous: false}}}
words: {units: {scout: A scout.}}
items:
  - id: places
    cite: The Map, 1
    why: Misplaced.
    changes:
      - {where: {name: Côte}, expect: 0202, move: {to: 0203}}
      - {at: [0101, 0203], swap: name}
      - {where: {differ: elevation}, except: 0202/N, add: {barriers: slope}, set: {faces: {slope: lower}}}
      - {along: [0401, 0404], add: {barriers: prohibited}}
      - {path: [0301, 0303], following: {routes: rail}, replace: {routes: {rail: road}}}
      - {at: 0501, set: {lines: {rail: [[[0, -0.5], [0.1, 0]]]}}}
    rules:
      closed:
        says: Only scouts cross.
        when: {action: move, hexside: {barriers: prohibited}}
        only: {unit: scout}
    notes:
      pace: {says: Scouts rest every other turn., figures: {turns: 2}}
  - id: outline
    changes:
      - {at: 0601, delete: true}
      - {create: {id: half, beyond: 0101/N, terrain: clear}}
  - id: mistaken
    changes:
      - {at: 0105, set: {name: Wrong}}
  - id: confirmed
    changes:
      - {at: 0202, was: {elevation: 2}}
  - id: open
    unresolved: Which bay?
