words:
  description: The words that rules and questions use.
  type: object
rules:
  description: Rules, by id.
  type: object
  additionalProperties: {type: object}
notes:
  description: Clauses that mapkit does not evaluate, by id.
  type: object
  additionalProperties: {type: object}
