condition:
  description: What a place has. Everything that is given must hold.
  fields:
    at: {is: places, description: It is one of these places.}
    terrain: {is: names, holds: terrain, description: 'The hex has this terrain, or one of these.'}
    features: {is: names, holds: features, description: 'The hex has all of these features; none or [] for no feature at all.'}
    regions: {is: names, holds: regions, description: 'The hex is in all of these regions; none or [] for no region at all.'}
    barriers: {is: names, holds: barriers, description: 'The hexside has all of these barriers; none or [] for no barrier at all.'}
    routes: {is: names, holds: routes, description: 'The hexside has all of these routes; none or [] for no route at all.'}
    chains: {is: names, holds: chains, description: 'The hexside is in all of these chains; none or [] for no chain at all.'}
    name: {description: 'It has this name; null for no name.', type: [string, 'null']}
    elevation: {description: 'The hex has this elevation; null for none.', type: [number, 'null']}
    properties: {is: properties, description: It has these properties with these values.}
    crossings: {holds: routes, description: Lines of these two route classes cross in the hex., type: array, items: {is: name}, minItems: 2, maxItems: 2}
    lines: {is: names, holds: routes, description: The hex has lines of all of these route classes.}
    banks: {is: names, holds: routes, description: Lines of these route classes cut the hex into banks.}
    beside: {is: condition, description: The hex has a neighbour like this.}
    side: {is: condition, description: The hex has a hexside like this.}
    of: {is: condition, description: At least one of the hexside's hexes is like this.}
    between: {description: 'The hexside lies between two such hexes, in either order.', type: array, items: {is: condition}, minItems: 2, maxItems: 2}
    differ: {description: The hexside's two hexes differ in this field., type: string, enum: [terrain, elevation, regions, features]}
    rim: {description: Whether the place is on the edge of the map., type: boolean}
    not: {is: condition, description: This does not hold.}
    any: {description: At least one of these holds., type: array, items: {is: condition}, minItems: 1}
    all: {description: Each of these holds., type: array, items: {is: condition}, minItems: 1}

members:
  minProperties: 1
  fields: &members
    features: {is: names, holds: features, description: One feature or a list.}
    regions: {is: names, holds: regions, description: One region or a list.}
    barriers: {is: names, holds: barriers, description: One barrier or a list.}
    routes: {is: names, holds: routes, description: One route class or a list.}
    chains: {is: names, holds: chains, description: One chain (a named route) or a list.}
renames: {description: 'Each old name, and its new one.', type: object, minProperties: 1, additionalProperties: {is: name}}
ends: {holds: place, type: array, items: {is: place}, minItems: 2}
movable: {type: string, enum: [name, terrain, elevation, features, regions, barriers, routes, chains, properties]}

change:
  description: Which places, and what becomes of them. Several selectors narrow each other.
  minProperties: 1
  fields:
    needs:
      description: A check that the map has these classes, regions or chains, where define would add them.
      minProperties: 1
      fields:
        <<: *members
        terrain: {is: names, holds: terrain, description: One terrain or a list.}
    at: {is: places, description: 'One place or a list. 0101..0108 is a straight run, ends included.'}
    path: {is: places, description: The hexsides between consecutive hexes.}
    along: {is: ends, description: The shortest unbroken line of hexsides through these hexes or hexsides.}
    following: {is: condition, description: 'With path or along: find the way from each place to the next over hexsides like this.'}
    flood:
      description: Every hex that can be reached from a start.
      required: [from]
      fields:
        from: {is: places, description: The hex or hexes to start from.}
        stop:
          description: What the flood neither enters nor crosses. Any one of these stops it.
          fields:
            <<: *members
            terrain: {is: names, holds: terrain, description: One terrain or a list.}
            at: {is: places, description: Hexes or hexsides.}
    link: {holds: place, description: The link between two hexes or spaces that are not neighbours., type: array, items: {is: place}, minItems: 2, maxItems: 2}
    where: {is: condition, minProperties: 1, description: Every place that is like this.}
    except: {is: places, description: Places to leave out.}
    expect: {is: places, description: A check that exactly these places are selected.}
    was: {is: condition, minProperties: 1, description: 'A check of each place before it changes. With nothing to change, an assertion.'}
    create:
      description: Add a hex, which the rest of the change then applies to.
      required: [id, terrain]
      fields:
        id: {is: hexId, holds: hex, description: The new hex's id.}
        beyond: {is: place, description: 'The rim hexside that it lies across, such as 0101/N. Left out, the numbering places it.'}
        axial: {is: axial, description: 'Its coordinates, in place of beyond.'}
        terrain: {is: name, holds: terrain, description: Its terrain.}
    set:
      description: Give fields these values.
      minProperties: 1
      fields:
        <<: *members
        terrain: {is: name, holds: terrain, description: The hex's terrain.}
        name: {description: 'The place''s name; null takes it away.', type: [string, 'null']}
        elevation: {description: 'The hex''s elevation; null takes it away.', type: [number, 'null']}
        lines:
          description: 'The hex''s lines: a list of all of them, or for some route classes a list of each one''s lines as lists of points.'
          anyOf:
            - {is: lines}
            - {type: object, keys: routes, additionalProperties: {type: array, items: {type: array, items: {is: point}, minItems: 2}}}
        faces:
          description: 'For a one-sided barrier, the hex that it faces, or lower or higher; null for neither.'
          type: object
          keys: barriers
          additionalProperties: {holds: hex, type: [string, 'null']}
        properties: {is: properties, description: 'Values to merge into the place''s properties; null takes one away.'}
    add: {is: members, description: Classes that the places gain.}
    remove: {is: members, description: Classes that the places lose.}
    replace:
      description: Turn one class into another, at the selected places or all over the map.
      minProperties: 1
      fields:
        terrain: {is: renames, keys: terrain, holds: terrain}
        features: {is: renames, keys: features, holds: features}
        regions: {is: renames, keys: regions, holds: regions}
        barriers: {is: renames, keys: barriers, holds: barriers}
        routes: {is: renames, keys: routes, holds: routes}
        chains: {is: renames, keys: chains, holds: chains}
    move:
      description: Take the name and the features from the one selected place to another.
      required: [to]
      fields:
        to: {is: place, description: Where they go.}
        name: {description: 'Whether the name goes. With only to, the name and every feature go.', type: boolean}
        <<: *members
    swap:
      description: Fields that the two selected places exchange.
      anyOf: [{is: movable}, {type: array, items: {is: movable}, minItems: 1}]
    delete: {description: 'Take the hexes or links off the map, or everything off the hexsides.', type: boolean, const: true}
    define:
      description: Add to the map as a whole. What is given is merged into what is there.
      minProperties: 1
      fields:
        legend: {is: legend}
        regions: {is: regions}
        chains: {is: chains}
        spaces: {is: spaces}
        title: {is: title}
        description: {is: description}
        north: {is: heading}
        control_points: {is: controlPoints}
        silence: {is: silence}
        words: {is: words}
        rules: {is: rules}
        notes: {is: notes}
        properties: {is: properties}
    drop:
      description: Take definitions out of the map, and out of every place that has them.
      minProperties: 1
      fields:
        <<: *members
        terrain: {is: names, holds: terrain, description: Terrain classes that no hex has any more.}
        spaces: {is: names, description: 'Spaces, with their links.'}
        rules: {is: names, description: Rules.}
        notes: {is: names, description: Notes.}
        parts:
          description: Whole parts of the map.
          type: array
          items: {type: string, enum: [title, description, north, control_points, silence, words]}
    in_step: {description: 'false leaves lines as they are when routes change, and routes when lines change.', type: boolean}
heading:
  description: 'Where north lies: degrees clockwise from the top of the image, or from one hex toward another.'
  anyOf:
    - {type: number}
    - required: [from, to]
      fields:
        from: {is: place, description: A hex.}
        to: {is: place, description: A hex due north of it.}
changes: {type: array, items: {is: change}}
