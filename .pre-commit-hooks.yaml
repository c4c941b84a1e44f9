- id: mapkit-validate
  name: mapkit validate
  description: Check maps, recipes and errata.
  entry: mapkit validate --skip-others
  language: python
  files: \.(map\.json|ya?ml)$
  require_serial: true
- id: mapkit-build-check
  name: mapkit build --check
  description: Check that the built maps are up to date.
  entry: mapkit build --check
  language: python
  pass_filenames: false
  always_run: true
