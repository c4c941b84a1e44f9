// What the Doubts screen asks about, by a doubt's `layer`. Doubts of any other kind are left out. A kind has:
//
//   question(doubt)
//   guess(doubt)             the answer that Enter gives, as a list of names
//   choices(doubt)           each with a `name` and a `key`, and perhaps a class's look
//   answer(doubt, names)     resolves to the action's reply, or to null
//   takeBack(doubt, names)   the same, for when other actions have come since the answer
//   isOpen(doubt)            false once it is answered, which the reading may not show yet
//   several                  optional: an answer may have several names

import { forget, mark, mend } from "../edits.js";
import { classesAt, classesOf, isAnswered, isChecked } from "../reading.js";
import { state } from "../state.js";
import { OUTLINE_DOUBTS } from "./outline_doubts.js";

const upheld = new Set();

/** To stand by an example or a confirmed value settles the doubt for good, and teaches nothing. */
function answer({ layer, at }, names) {
  const now = classesAt(layer, at);
  const isSame = isChecked(layer, at) && names.length === now.length && names.every((name) => now.includes(name));
  if (isSame) upheld.add(`${layer} ${at}`);
  else upheld.delete(`${layer} ${at}`);
  return (isSame ? mend : mark)(layer, { [at]: names });
}

const aboutClasses = (words, several = true) => ({
  question: ({ at }) => `${words} ${at}?`,
  guess: ({ layer, at }) => classesAt(layer, at),
  choices: ({ layer }) => classesOf(layer),
  answer,
  takeBack: async ({ layer, at }) => upheld.has(`${layer} ${at}`) || forget(layer, [at]),
  isOpen: ({ layer, at }) => state.board.has(at) && !isAnswered(layer, at),
  several,
});

export const DOUBT_KINDS = {
  terrain: aboutClasses("Which terrain is", false),
  features: aboutClasses("Which features are in"),
  barriers: aboutClasses("What lies along the side"),
  routes: aboutClasses("What crosses the side"),
  outline: OUTLINE_DOUBTS,
};

export const openDoubts = () => state.map.doubts.filter((doubt) => DOUBT_KINDS[doubt.layer]?.isOpen(doubt));
