errata:
  title: mapkit errata
  description: What a publisher changed on a map, and why.
  required: [format, version, id, map, items]
  fields:
    format: {description: Always mapkit-errata., type: string, const: mapkit-errata}
    version: {description: The version of this format., type: integer, enum: [1, 2]}
    id: {is: slug, description: 'The sheet''s own id, such as example-1977: letters, digits, dots, hyphens and underscores.'}
    map: {is: slug, description: The id of the map that it is for.}
    title: {holds: prose, description: The sheet's title., type: string}
    date: {description: When it was published., type: string}
    supersedes: {is: names, description: Earlier sheets that this one outranks where they differ.}
    withdraws: {is: names, description: 'Earlier sheets, or single items as sheet/item, that this one undoes.'}
    frame:
      description: 'What directions mean in this sheet, as two neighbours of a hex: {0101/S: 0102, 0101/SE: 0201}.'
      type: object
      minProperties: 2
      keys: hex
      additionalProperties: {is: place, holds: hex}
    legend: {is: legend, description: 'Classes that the sheet adds, or adds properties to.'}
    regions: {is: regions}
    chains: {is: chains}
    spaces: {is: spaces}
    words: {is: words}
    properties: {is: properties}
    items: {description: 'The corrections, applied in order.', type: array, items: {is: item}}
item:
  description: One correction.
  required: [id]
  fields:
    id: {is: slug, description: 'A short name, unique in the sheet: letters, digits, dots, hyphens and underscores.'}
    cite: {holds: prose, description: Where the publisher says it., type: string}
    why: {holds: prose, description: The reason., type: string}
    variant: {description: The item applies only when this variant is chosen., type: string, minLength: 1}
    unresolved: {holds: prose, description: What a person still has to decide. Such an item changes nothing until this is taken out., type: string}
    changes: {is: changes, description: 'What changes, in order.'}
    rules: {is: rules}
    notes: {is: notes}
    properties: {is: properties}
