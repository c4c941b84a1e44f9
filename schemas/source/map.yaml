map:
  title: mapkit map
  description: The hexes and hexsides of one map.
  required: [format, version, id, grid, legend, hexes]
  fields:
    format: {description: Always mapkit-map., type: string, const: mapkit-map}
    version: {description: The version of this format., type: integer, enum: [1, 2]}
    id: {is: slug, description: 'The name that errata know the map by: letters, digits, dots, hyphens and underscores.'}
    title: {is: title}
    description: {is: description}
    grid:
      description: How the hexes lie.
      required: [orientation]
      fields:
        orientation: {description: Whether hexes have flat or pointy tops in the image., type: string, enum: [flat, pointy]}
        numbering: {is: numbering}
        north: {is: north}
    images: {description: The images that the map was read from., type: array, items: {is: image}}
    control_points: {is: controlPoints}
    legend: {is: mapLegend}
    regions: {is: regions}
    chains: {is: chains}
    spaces: {is: spaces}
    hexes:
      description: Every hex, by its printed id.
      type: object
      minProperties: 1
      keys: hex
      propertyNames: {is: hexId}
      additionalProperties: {is: hex}
    hexsides:
      description: The hexsides that hold something, by id.
      type: object
      keys: place
      propertyNames: {is: pairId}
      additionalProperties: {is: hexside}
    links:
      description: Connections between hexes or spaces that are not neighbours, by their two sorted ids joined by a slash.
      type: object
      keys: place
      propertyNames: {is: pairId}
      additionalProperties: {is: link}
    words: {is: words}
    rules: {is: rules}
    notes: {is: notes}
    silence: {is: silence}
    properties: {is: properties}
    errata: {description: 'The errata sheets applied, in order.', type: array, items: {is: appliedSheet}}
    source:
      description: How the printed map came from its recipe. Engines can ignore it.
      fields:
        reading: {is: sha256, description: The hash of what the recipe says about the image.}
        checksum: {is: sha256, description: 'The hash of the printed map, which shows an edit by hand.'}
        annotations: {is: effects, description: What the rest of the recipe added to the reading of the image.}

pairId:
  description: Two sorted hex ids joined by a slash (3629/3630), or on the rim a hex and a direction (0101/N).
  type: string
  pattern: '^[!-.0-~]+/[!-.0-~]+$'
image:
  description: One image.
  required: [name, width, height]
  fields:
    name: {description: The file's path from the recipe., type: string}
    sheet: {description: 'The sheet''s name, when the map has several.', type: string}
    width: {is: count, description: In pixels.}
    height: {is: count, description: In pixels.}
    page: {is: count, description: The page of a PDF or TIFF.}
    dpi: {is: count, description: The resolution at which a PDF was drawn.}
    sha256: {is: sha256, description: The hash of the file.}
hex:
  description: One hex.
  required: [axial, terrain]
  fields:
    axial: {is: axial}
    center: {is: point, description: The centre in pixels from the top left of the image.}
    sheet: {description: 'The sheet whose image the centre is on, when the map has several.', type: string}
    terrain: {is: name, holds: terrain, description: A class of the terrain layer.}
    features: {is: nameSet, holds: features, description: Classes of the features layer.}
    regions: {is: nameSet, holds: regions, description: The regions that the hex is in.}
    name: {description: The name of the place., type: string}
    elevation: {description: Its height or level., type: number}
    lines: {is: lines}
    banks:
      description: >-
        Derived. For each dividing class whose lines cut the hex, the sides that each piece touches, clockwise from
        the line. A side that the line passes through is in both pieces.
      type: object
      keys: routes
      additionalProperties: {type: array, items: {type: array, items: {is: direction}}}
    crossings:
      description: Derived. The sorted pairs of route classes whose lines cross in the hex.
      type: array
      items: {holds: routes, type: array, items: {is: name}, minItems: 2, maxItems: 2}
    properties: {is: properties}
hexside:
  description: One hexside.
  fields:
    barriers: {is: nameSet, holds: barriers, description: Classes of the barriers layer.}
    routes: {is: nameSet, holds: routes, description: Classes of the routes layer.}
    chains: {is: nameSet, holds: chains, description: The named routes and other chains that the hexside is part of.}
    faces:
      description: 'For each one-sided barrier, such as a slope, the hex that it faces.'
      type: object
      keys: barriers
      additionalProperties: {is: hexId, holds: hex}
    name: {description: The name of the place., type: string}
    properties: {is: properties}
link:
  description: One link.
  fields:
    routes: {is: nameSet, holds: routes, description: Classes of the routes layer.}
    name: {description: The name of the link., type: string}
    properties: {is: properties}

effects:
  type: array
  items:
    description: One field that changed.
    required: [at, field, before, after]
    fields:
      at: &effectAt {holds: place, description: 'The place; null for the map as a whole.', type: [string, 'null']}
      field: &effectField {description: 'A field of the place; hex or link for all of one; or a part of the map, such as legend.terrain.swamp.', type: string}
      before: {description: 'The value before; null for none.'}
      after: {description: 'The value after; null for none.'}
      change: &effectChange {is: count, description: 'Which of the item''s changes this came from, counting from 1.'}
      implied: {description: 'The change did not say this; it follows from keeping the map consistent.', type: boolean}
confirmations:
  description: What was stated and was so already.
  type: array
  items:
    description: One such statement.
    required: [at, field, value]
    fields:
      at: *effectAt
      field: *effectField
      key: {description: 'The class, or the path of a value, inside the field.', type: array, items: {type: string}}
      value: {description: 'The value; for a class, whether the place has it.'}
      change: *effectChange
appliedSheet:
  description: One errata sheet, and what it did.
  required: [id, sha256]
  fields:
    id: {is: slug, description: The sheet's id.}
    title: {holds: prose, description: The sheet's title., type: string}
    date: {description: When it was published., type: string}
    sha256: {is: sha256, description: 'The hash of its content, comments and layout aside.'}
    names: {description: The sheet's names that stood for other names on this map., type: object, additionalProperties: {holds: name, type: string}}
    variants: {is: nameSet, description: The variants that were chosen.}
    supersedes: {is: nameSet, description: The sheets that it outranks.}
    withdraws: {is: nameSet, description: 'The items that it undid, as sheet/item.'}
    properties: {is: properties}
    changes: {is: effects, description: 'What the sheet did outside its items: definitions and withdrawals.'}
    confirms: {is: confirmations}
    items:
      description: Its items.
      type: array
      items:
        description: One item.
        required: [id]
        fields:
          id: {is: slug, description: The item's id.}
          cite: {holds: prose, description: Where the publisher says it., type: string}
          why: {holds: prose, description: The reason., type: string}
          variant: {description: The variant that it belongs to., type: string}
          status: {description: 'Left out when the item was applied.', type: string, enum: [skipped, not-chosen, unresolved]}
          unresolved: {holds: prose, description: What a person still has to decide., type: string}
          properties: {is: properties}
          changes: {is: effects, description: What the item changed.}
          confirms: {is: confirmations}
