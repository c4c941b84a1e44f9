format: mapkit-errata
version: 1
id: second
map: frozen
supersedes: first
withdraws: first/mistaken
items:
  - id: lower
    variant: winter
    changes:
      - {at: 0202, set: {elevation: 1, terrain: woods}, add: {regions: south}}
      - {define: {regions: {south: {properties: {season: winter}}}}, drop: {spaces: box}}
  - id: skipped
    changes:
      - {at: 9999, delete: true}
  - id: summer
    variant: summer
    changes:
      - {at: 0202, remove: {regions: north}}
