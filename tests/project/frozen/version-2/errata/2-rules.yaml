format: mapkit-errata
version: 2
id: rules
map: reissue
words:
  units: {cart: A cart.}
  facts:
    flooded: {description: The hex is under water., at: either}
    mired: {description: The unit is stuck., at: from}
  extras: {toll: What crossing a road adds.}
items:
  - id: carts
    rules:
      step: {when: {action: move}, cost: 1}
      river: {when: {unit: cart, hexside: {barriers: river}}, stop: before}
      ditch: {when: {crosses: {routes: road}, stops_at: {barriers: river}}, extra: {toll: 1}, stop: before}
      ditch-unknown: {when: {may_cross: {routes: road}, stops_at: {barriers: river}}, extra: {toll: null}}
      wade-in: {when: {to_fact: flooded}, allow: false}
      wade-out: {priority: 1, when: {from_fact: flooded}, cost: 3}
      mire: {when: {fact: mired}, allow: false}
