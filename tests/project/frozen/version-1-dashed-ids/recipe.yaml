id: dashed
image: scan.png
anchors:
  01-01: [68, 64]
  01-02: [68, 112]
  02-01: [109, 88]
  03-02: [151, 112]
  06-05: [276, 280]
examples:
  terrain:
    clear: [01-04, 01-05, 02-01]
    forest: [01-01, 01-02, 01-03]
    sea: [02-04, 03-04, 05-02]
annotations:
  - {at: 02-02, set: {name: 'Hill 2.0, north'}}
errata: [errata.yaml]
