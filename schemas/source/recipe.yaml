recipe:
  title: mapkit recipe
  description: What the image of a map shows, and which errata to apply. It needs one of image, sheets and base.
  required: [id]
  fields:
    format: {description: Always mapkit-recipe., type: string, const: mapkit-recipe}
    version: {description: The version of this format; the lowest that fits when left out., type: integer, enum: [1, 2]}
    id: {is: slug, description: 'The map''s id, which names its files: letters, digits, dots, hyphens and underscores.'}
    edition_of:
      description: The id of another map, or several, whose errata apply to this one too.
      since: 2
      anyOf: [{is: slug}, {type: array, items: {is: slug}}]
    title: {is: title}
    description: {is: description}
    <<: &sheet
      image: {description: 'The scan, relative to this file.', type: string, minLength: 1}
      page: {is: count, description: The page of a PDF or TIFF; 1 when left out.}
      dpi: {description: The resolution at which a PDF is drawn; 300 when left out., type: integer, minimum: 10, maximum: 2400}
      size:
        description: The image's width and height. An image of another size is refused, as every pixel here would be wrong.
        type: array
        items: {is: count}
        minItems: 2
        maxItems: 2
      anchors:
        description: A few hex ids, each with a pixel near its centre. The numbering is inferred from them.
        type: object
        keys: anchor
        propertyNames: {is: hexId}
        additionalProperties: {is: pixel}
      numbering: {is: numbering}
    sheets:
      description: Several images that overlap by a strip of hexes, by name.
      type: object
      minProperties: 1
      propertyNames: {is: name}
      additionalProperties:
        description: One sheet.
        required: [image]
        fields:
          <<: *sheet
          same:
            description: For a sheet with a numbering of its own, the id of a hex in the overlap, and its id on an earlier sheet.
            type: object
            keys: anchor
            additionalProperties: {is: hexId, holds: anchor}
    base: {description: 'A map to start from, in place of an image; relative to this file.', type: string, minLength: 1}
    playable:
      description: Corrections to the outline that mapkit finds.
      fields:
        include: {is: spots, description: Hexes that are on the map.}
        exclude: {is: spots, description: Hexes that are not.}
    examples:
      description: Places whose classes are known. A place named in a layer has exactly the classes that it is listed under.
      fields:
        terrain: {is: examplesOfLayer, keys: terrain, description: Hexes of each terrain.}
        features: {is: examplesOfLayer, keys: features, description: 'Hexes with each feature, and under none some with no feature.'}
        barriers: {is: examplesOfLayer, keys: barriers, description: 'Hexsides with each barrier, and under none some with no barrier.'}
        routes: {is: examplesOfLayer, keys: routes, description: 'Hexsides that each route crosses, and under none some that no route crosses.'}
        names:
          description: A few place names, each with the hex that it names; the rest are read from the print. Under none, hexes with no name.
          since: 2
          type: object
          propertyNames: {type: string, minLength: 1, not: {type: string, pattern: '[\x00-\x1f]'}}
          additionalProperties: {is: spots}
    proposed:
      description: Places whose classes mapkit has guessed. They teach as examples do, but are neither facts nor confirmed.
      since: 2
      fields:
        terrain: {is: examplesOfLayer, keys: terrain, description: Hexes that seem to be of each terrain.}
        features: {is: examplesOfLayer, keys: features, description: 'Hexes that seem to have each feature, or none.'}
        barriers: {is: examplesOfLayer, keys: barriers, description: 'Hexsides that seem to have each barrier, or none.'}
        routes: {is: examplesOfLayer, keys: routes, description: 'Hexsides that each route, or none, seems to cross.'}
    key:
      description: Where the printed terrain key is, if mapkit does not find it.
      since: 2
      fields:
        box:
          description: 'The key''s place on its image, in pixels, as [left, top, right, bottom].'
          type: array
          items: {is: coordinate}
          minItems: 4
          maxItems: 4
        image: {description: 'A separate picture of the key, relative to this file.', type: string, minLength: 1}
        sheet: {description: 'With several sheets, the one that has the key.', type: string}
    legend: {is: legend, description: Colours and properties of classes.}
    regions: {is: regions}
    chains: {is: chains}
    spaces: {is: spaces}
    north: {is: heading}
    control_points: {is: controlPoints}
    annotations: {is: changes, description: 'What is printed but not recognised, such as names and regions, written as errata changes are.'}
    errata:
      description: The errata files to apply, in order, relative to this file. A pattern such as errata/*.yaml stands for all that it matches.
      type: array
      items:
        anyOf:
          - {type: string, minLength: 1}
          - required: [file]
            fields:
              file: {description: The errata file., type: string, minLength: 1}
              names: {description: 'Each of the sheet''s names, and this map''s name for it.', type: object, additionalProperties: {is: name, holds: name}}
              skip: {is: names, description: Items to leave out.}
              variants: {is: names, description: Variants to apply.}
    expect:
      description: What must hold of the corrected map. Every build checks it.
      since: 2
      type: array
      items: {is: expectation}
    silence: {is: silence}
    properties: {is: properties}
expectation:
  description: One of joined, apart and count.
  fields:
    joined: {is: ends, description: Hexes that can be reached from each other.}
    apart: {is: ends, description: Hexes that cannot.}
    by: {is: condition, description: 'The hexsides or hexes that join them, or keep them apart.'}
    count: {is: condition, description: The places to count.}
    about: {description: 'How many there are, within a tenth.', type: integer, minimum: 0}
    exactly: {description: How many there are., type: integer, minimum: 0}
    at_least: {description: The fewest that there may be., type: integer, minimum: 0}
    at_most: {description: The most that there may be., type: integer, minimum: 0}
    why: {holds: prose, description: 'The reason, which is shown if it fails.', type: string}
pixel:
  description: 'A pixel as [x, y] from the top left; with several sheets, [x, y, sheet].'
  type: array
  minItems: 2
  maxItems: 3
  # Strict validators take only tuples of one length.
  if: {minItems: 3}
  then: {prefixItems: [{is: coordinate}, {is: coordinate}, {type: string}], minItems: 3, maxItems: 3}
  else: {prefixItems: [{is: coordinate}, {is: coordinate}], minItems: 2, maxItems: 2}
spots:
  description: Places, each an id or a pixel near the middle of the hex or hexside.
  holds: place
  anyOf:
    - {is: place}
    - {type: array, items: {anyOf: [{is: place}, {is: pixel}]}}
examplesOfLayer: {type: object, propertyNames: {is: name}, additionalProperties: {is: spots}}
