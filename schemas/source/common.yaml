text: {type: string}
slug:
  description: Letters, digits, dots, hyphens and underscores, starting with a letter or digit.
  type: string
  maxLength: 100
  pattern: '^[^\x00-\x2f\x3a-\x40\x5b-\x60\x7b-\xa0][^\x00-\x2c/\x3a-\x40\x5b-\x5e`\x7b-\xa0]*$'
name:
  description: The name of a class, region or chain. Any text on one line.
  type: string
  minLength: 1
  not: {type: string, pattern: '[\x00-\x1f]'}
names:
  anyOf: [{is: name}, {type: array, items: {is: name}}]
nameSet: {type: array, items: {is: name}, uniqueItems: true}
hexId:
  description: A hex id is printable ASCII with no slash, space or two dots in a row.
  type: string
  minLength: 1
  not: {type: string, pattern: '[^!-.0-~]|\.\.'}
place:
  description: A hex (0101), a hexside (0101/0102 or 0101/S), or a straight run of hexes (0101..0108).
  holds: place
  type: string
  minLength: 1
places:
  holds: place
  anyOf: [{is: place}, {type: array, items: {is: place}, minItems: 1}]
direction: {type: string, enum: [N, NE, E, SE, S, SW, W, NW]}
count: {type: integer, minimum: 1}
axial:
  description: '[q, r]. Neighbours differ by (+1,0), (0,+1), (-1,+1) or their opposites.'
  type: array
  items: {type: integer, minimum: -1000000000, maximum: 1000000000}
  minItems: 2
  maxItems: 2
coordinate: {type: number, minimum: -1000000000, maximum: 1000000000}
point: {description: 'Two numbers, [x, y].', type: array, items: {is: coordinate}, minItems: 2, maxItems: 2}
sha256: {type: string, pattern: '^[0-9a-f]{64}$'}
properties: {description: Free values of your own., type: object}
title: {holds: prose, description: The map's title., type: string}
description: {holds: prose, description: 'What the map is, and where it comes from.', type: string}
north: {description: 'Where north lies, in degrees clockwise from the top of the image.', type: number}

line:
  description: The course of a route inside a hex.
  required: [route, points]
  fields:
    route: {is: name, holds: routes, description: A class of the routes layer.}
    points:
      description: >-
        Origin at the centre, x right, y down, 1 = the distance between neighbouring centres.
        An end within 0.02 of the outline reaches it.
      type: array
      items: {is: point}
      minItems: 2
lines: {description: The courses of routes inside the hex., type: array, items: {is: line}}

class:
  description: A class of one layer.
  fields: &class
    name: {description: The name to show to people., type: string}
    color: {description: 'A colour such as "#4a7c46". In YAML it needs the quotes.', type: string, pattern: '^#([0-9a-fA-F]{3}){1,2}$'}
    divides: {description: 'Lines of this route class cut hexes into banks.', type: boolean}
    water: {description: This class is water., type: boolean}
    needs_water: {description: 'This feature belongs by water, as a port does; validate warns when there is none.', type: boolean}
    continuous:
      description: >-
        Whether this barrier or route runs in unbroken lines, so that a gap or a lone hexside is suspect.
        Left out, validate judges by how the class lies on the map.
      type: boolean
    properties: {is: properties}
classes: {type: object, propertyNames: {is: name}, additionalProperties: {is: class}}
legend: &legend
  description: The classes of each layer.
  fields:
    terrain: {is: classes, keys: terrain, description: Classes of which each hex has exactly one.}
    features: {is: classes, keys: features, description: Classes of which a hex has any number.}
    barriers: {is: classes, keys: barriers, description: Classes that lie along a hexside.}
    routes: {is: classes, keys: routes, description: Classes that cross a hexside.}
mapLegend: {<<: *legend, required: [terrain]}
regions:
  description: Named sets of hexes, by id.
  type: object
  keys: regions
  propertyNames: {is: name}
  additionalProperties:
    description: A region. Its hexes list it under regions.
    fields:
      name: {description: The name to show to people., type: string}
      group: {description: 'A hex is in at most one region of a group, such as "country".', type: string}
      properties: {is: properties}
named:
  description: Something with a name and free values.
  fields:
    name: {description: The name to show to people., type: string}
    properties: {is: properties}
chains:
  description: Named routes, rivers and other runs of hexsides, by id. Their hexsides list them under chains.
  type: object
  keys: chains
  propertyNames: {is: name}
  additionalProperties: {is: named}
spaces:
  description: Boxes off the grid, by id. Links join them to hexes and to each other.
  type: object
  propertyNames: {is: hexId}
  additionalProperties: {is: named}

counter:
  description: How columns or rows are counted.
  fields:
    digits: {description: 'The least number of digits, filled with zeros.', type: integer, minimum: 1, maximum: 9}
    letters: {description: 'Count in letters from A. After Z, repeated gives AA BB and spreadsheet gives AA AB.', type: string, enum: [repeated, spreadsheet]}
    skip: {description: 'Letters that are left out, such as IO.', type: string, pattern: '^[A-Za-z]{0,12}$'}
    lowercase: {description: The letters are small ones., type: boolean}
    descending: {description: The count falls to the right or downward., type: boolean}
numbering:
  description: The scheme of the hex ids. Columns are counted across the image and rows down it.
  fields:
    format:
      description: 'An id with {column} and {row} in place of the counts, such as "B{column}.{row}".'
      type: string
      pattern: '^[!-.0-z]*(\{column\}[!-.0-z]*\{row\}|\{row\}[!-.0-z]*\{column\})[!-.0-z]*$'
    column: {is: counter}
    row: {is: counter}
    stagger:
      description: >-
        Which columns of flat tops sit half a hex low, or which rows of pointy tops sit half a hex to the right:
        the odd or even ones, or each one more (slant-forward) or less (slant-back) than the one before.
        Doubled ids count in twos along those columns or rows (A1 A3, B2 B4), and column plus row is always even, or odd.
      type: string
      enum: [odd, even, slant-forward, slant-back, doubled-even, doubled-odd]
      since: {doubled-even: 2, doubled-odd: 2}
    origin: {is: axial, description: 'The axial coordinates of column 0, row 0. mapkit works this out; a recipe uses anchors.'}

silence:
  description: Warnings that have been looked at and are no fault.
  type: array
  items:
    description: One kind of warning, at some places or everywhere.
    required: [code, reason]
    fields:
      code: {description: The warning's code., type: string}
      at: {is: places, description: 'Where; everywhere when left out.'}
      reason: {description: Why this is no fault., type: string, minLength: 1}
controlPoints:
  description: Hexes whose centres have a known place on the globe. Three or more give GeoJSON in degrees.
  type: object
  keys: hex
  additionalProperties:
    description: Where the hex's centre lies.
    required: [longitude, latitude]
    fields:
      longitude: {description: Degrees east., type: number, minimum: -360, maximum: 360}
      latitude: {description: Degrees north., type: number, minimum: -90, maximum: 90}
