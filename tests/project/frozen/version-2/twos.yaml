id: twos
description: Has ids that count in twos, and no version.
image: plain.png
numbering: {stagger: doubled-even}
anchors: {A1: [106, 100], A3: [106, 180], B2: [175, 140], F10: [453, 460]}
examples:
  terrain: {clear: [A7, C1], forest: [A1, A5], sea: [B8, E1]}
