// Which bank of a dividing line a unit is on: "Inside a hex" in docs/map-format.md.
// A bank is a list with the index of one piece for each class that cuts the hex, so [] for an undivided place.

const [EARLY, MIDDLE, LATE] = [-1, 0, 1]; // the stretches of a side, clockwise; from the other hex they come in reverse

const cuts = (map, place) => Object.entries(map.hexes.get(place)?.banks ?? {});
const product = (choices) => choices.reduce((banks, some) => banks.flatMap((bank) => some.map((n) => [...bank, n])), [[]]);
const distinct = (values) => [...new Map(values.map((value) => [JSON.stringify(value), value]))].sort().map(([, value]) => value);
const turned = (map, side, turns) => map.directions[(map.directions.indexOf(side) + turns + 6) % 6];

/** The banks of a place, or those on one of its sides. */
export function banksOf(map, place, side) {
  if (side === undefined) return product(cuts(map, place).map(([, pieces]) => [...pieces.keys()]));
  return distinct([EARLY, MIDDLE, LATE].flatMap((stretch) => banksAt(map, place, side, stretch)));
}

/** Each bank of `from` that a step can leave from, with one of `to` that it then arrives on. */
export function passages(map, from, to) {
  const pairs = (leaving, arriving) => leaving.flatMap((bank) => arriving.map((other) => [bank, other]));
  const side = cuts(map, from).length + cuts(map, to).length ? map.direction(from, to) : undefined;
  if (side === undefined) return pairs(banksOf(map, from), banksOf(map, to));
  return distinct([EARLY, MIDDLE, LATE].flatMap((stretch) =>
    pairs(banksAt(map, from, side, stretch), banksAt(map, to, turned(map, side, 3), -stretch))));
}

/** The classes whose lines lie between two banks of a hex. */
export const crossed = (map, hex, one, other) => cuts(map, hex).filter((_, n) => one[n] !== other[n]).map(([route]) => route);

/** The classes that lie between two sides, whichever stretch of them a unit takes. */
export function mustCross(map, hex, entry, exit) {
  if (entry === undefined || exit === undefined) return [];
  return cutsWhere(map, hex, entry, (pieces) => !pieces.some((piece) => piece.includes(exit)));
}

/** The classes that lie between `exit` and some of the banks that the unit may be on, but not all. */
export function mayCross(map, hex, entry, exit) {
  return cutsWhere(map, hex, entry, (pieces) => new Set(pieces.map((piece) => piece.includes(exit))).size === 2);
}

function cutsWhere(map, hex, entry, test) {
  const possible = (pieces) => pieces.filter((piece) => entry === undefined || piece.includes(entry));
  return cuts(map, hex).filter(([, pieces]) => test(possible(pieces))).map(([route]) => route);
}

function banksAt(map, hex, side, stretch) {
  return product(cuts(map, hex).map(([, pieces]) => {
    const touching = [...pieces.keys()].filter((n) => pieces[n].includes(side));
    const [early, late] = [turned(map, side, -1), side].map((before) => atCorner(map, pieces, before));
    const between = touching.filter((n) => !early.includes(n) && !late.includes(n));
    if (stretch !== MIDDLE) return [stretch === EARLY ? early : late, between].find((found) => found.length) ?? touching;
    // With one line through the side there is no middle, and so no way past the line.
    if (touching.length === 1) return touching;
    return early.length && late.length ? between : [];
  }));
}

/** The piece that has the corner at the clockwise end of a side; none if a line ends in that corner. */
function atCorner(map, pieces, side) {
  const turnsThere = (piece) => piece.some((own, n) => own === side && piece[n + 1] === turned(map, side, 1));
  // A piece that goes round behind a cut-off corner lists the same two sides in a row, and is the longer.
  return [...pieces.keys()].filter((n) => turnsThere(pieces[n])).sort((a, b) => pieces[a].length - pieces[b].length).slice(0, 1);
}
