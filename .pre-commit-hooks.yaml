- id: mapkit-validate
  name: mapkit validate
  description: Check maps, recipes and errata.
  entry: mapkit validate
  language: python
  files: (\.map\.json|(^|/|\.)recipe\.ya?ml|(^|/|\.)errata(/[^/]+)?\.ya?ml)$
  require_serial: true
- id: mapkit-build-check
  name: mapkit build --check
  description: Check that the built maps are up to date.
  entry: mapkit build --check
  language: python
  pass_filenames: false
  always_run: true
