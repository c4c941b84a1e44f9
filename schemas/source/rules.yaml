words:
  description: The words that rules and questions use, each with its meaning.
  fields:
    actions:
      description: What can be asked about, beyond move, attack, zoc, retreat, supply and defend.
      <<: &words {type: object, propertyNames: {is: name}}
      additionalProperties: &reaching
        anyOf:
          - &meaning {description: What the word means., type: string}
          - fields:
              description: &description {<<: *meaning, holds: prose}
              distant: {description: The two hexes of a question need not be neighbours., type: boolean}
    modes:
      description: Ways to move or attack, beyond ground.
      <<: *words
      additionalProperties: *reaching
    sides:
      description: The players.
      <<: *words
      additionalProperties: *meaning
    units:
      description: The units that rules single out. Any other word is an ordinary unit.
      <<: *words
      additionalProperties:
        anyOf:
          - *meaning
          - fields:
              description: *description
              side: {is: name, description: The unit's side when a question names none.}
    facts:
      description: What the caller can state to hold.
      <<: *words
      additionalProperties:
        anyOf:
          - *meaning
          - fields:
              description: *description
              first_step: {description: On a route of several steps the fact holds for the first alone., type: boolean}
              at:
                since: 2
                description: >-
                  When the fact is stated for some hexes, which end of a step must be one of them; to when left out.
                type: string
                enum: [to, from, either]
    extras:
      description: The charges that can come on top of a cost.
      <<: *words
      additionalProperties: *meaning

ruleId:
  description: The id of a rule or note has only the letters A to Z and a to z, digits, dots, hyphens and underscores.
  type: string
  minLength: 1
  not: {type: string, pattern: '[^A-Za-z0-9._-]'}
someWords:
  anyOf: [{is: name}, {type: array, items: {is: name}, minItems: 1}]
situation:
  description: What a question is like. Everything that is given must hold.
  fields:
    action: {is: someWords, description: 'The action is this, or one of these.'}
    unit: {is: someWords, description: 'The unit is this, or one of these; none for a question that names no unit.'}
    side: {is: someWords, description: 'The side is this, or one of these; none for a question with no side.'}
    by: {is: someWords, description: 'The mode is this, or one of these.'}
    fact: {is: someWords, description: 'This fact, or one of these, is stated.'}
    from_fact: {is: someWords, since: 2, description: 'This fact, or one of these, is stated for the hex that the unit is in, or for everywhere.'}
    to_fact: {is: someWords, since: 2, description: 'This fact, or one of these, is stated for the other hex, or for everywhere.'}
    from: {is: condition, description: The hex that the unit is in is like this.}
    to: {is: condition, description: 'The other hex is like this. In a question about one hex, that hex.'}
    hexside: {is: condition, description: 'A hexside or link joins the two and is like this; {} for any.'}
    crosses:
      description: The unit changes bank in the hex that it leaves.
      required: [routes]
      fields:
        routes: {is: name, holds: routes, description: The dividing route class whose line it crosses.}
    may_cross:
      since: 2
      description: The question leaves open whether the unit changes bank, as it does not tell which bank the unit is on.
      required: [routes]
      fields:
        routes: {is: name, holds: routes, description: The dividing route class whose line it may have to cross.}
    stops_at:
      since: 2
      description: The rules would stop the unit if this step were over a hexside with nothing but this barrier.
      required: [barriers]
      fields:
        barriers: {is: name, holds: barriers, description: The barrier.}
    not: {is: situation, description: This does not hold.}
    any: {description: At least one of these holds., type: array, items: {is: situation}, minItems: 1}
    all: {description: Each of these holds., type: array, items: {is: situation}, minItems: 1}

points: {type: [number, 'null'], minimum: 0, maximum: 1000000}
figures:
  type: object
  propertyNames: {is: name}
  additionalProperties: {description: 'One figure: a number, a word, true or false; null when it is not stated.'}
cite: {holds: prose, description: Where the publisher says it. In errata the item's is used when this is left out., type: string}
rules:
  description: Rules, by id.
  type: object
  propertyNames: {is: ruleId}
  additionalProperties:
    description: A situation, and what follows from it.
    fields:
      cite: {is: cite}
      says: {holds: prose, description: 'The rule in a sentence, which answers give as their reason.', type: string}
      priority:
        description: The higher outranks the lower; 0 when left out. By custom charts stay below 10, and errata start there.
        type: integer
        minimum: -1000000
        maximum: 1000000
      when: {is: situation, description: 'When the rule applies; always, if left out.'}
      allow: {description: 'false forbids; true allows, even what a rule of lower priority forbids.', type: boolean}
      only: {is: situation, description: 'Forbids unless this holds. When it holds, other rules may still forbid.'}
      cost: {is: points, description: 'The cost before extras; null for not stated.'}
      per: {description: 'The cost pays for this many hexes: cost 1 per 3 is a third.', type: integer, minimum: 1, maximum: 1000000}
      extra:
        description: Charges on top of the cost, by their names in words.extras.
        type: object
        propertyNames: {is: name}
        additionalProperties: {is: points, description: 'The charge; 0 cancels it, and null is not stated.'}
      counts_as: {is: name, holds: terrain, description: Rules of lower priority take the other hex to have this terrain.}
      stop:
        description: With true the unit's move ends with this step. With before the step must be the first of a move.
        anyOf: [{type: boolean}, {type: string, enum: [before], since: 2}]
      values: {is: figures, description: Further figures for the answer.}
      properties: {is: properties}
notes:
  description: Clauses that depend on the history of a game, by id. They are carried along and never evaluated.
  type: object
  propertyNames: {is: ruleId}
  additionalProperties:
    description: One clause.
    required: [says]
    fields:
      cite: {is: cite}
      says: {holds: prose, description: The clause in a sentence or two., type: string}
      figures: {is: figures, description: The clause's figures.}
      properties: {is: properties}
