format: mapkit-errata
version: 1
id: places
map: original
items:
  - id: heights
    why: Places are given by name.
    changes:
      - {at: shire, set: {elevation: 1}}
      - {at: Aldersby/S, add: {routes: road}}
