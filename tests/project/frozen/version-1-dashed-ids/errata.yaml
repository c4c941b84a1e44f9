format: mapkit-errata
version: 1
id: first
map: dashed
items:
  - id: town
    cite: Rule 5.0, last line
    changes:
      - {at: 03-04, set: {name: Alpha}}
