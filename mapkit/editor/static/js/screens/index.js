// The screens that can stand in the map's place. Each gets a <section> with its name as the id, and is:
//
//   name, key, title   `title` heads its keys in the help
//   label()            for its button
//   render(section)    called at every change while it is shown; `leave()`, if there is one, while it is not
//   commands           its keys, as rows like those of keys.js
//   hint()             for the foot of the page
//   onClass(style, isShifted)   optional: takes the keys of the current layer's classes
//   choices()          optional: what has those keys, in place of the classes
//   isOffered()        optional: whether this map has any use for it
//   isWide             optional: it needs the room of the panels

import { state } from "../state.js";
import { DOUBTS } from "./doubts.js";
import { FIRST_LOOK } from "./first_look.js";
import { GALLERY } from "./gallery.js";
import { NAMES } from "./names.js";
import { PROOFREAD } from "./proofread.js";
import { REPRINT } from "./reprint.js";

export const allScreens = () => [FIRST_LOOK, DOUBTS, GALLERY, PROOFREAD, NAMES, REPRINT];

export const offeredScreens = () => allScreens().filter((screen) => state.board && (screen.isOffered?.() ?? true));
export const currentScreen = () => offeredScreens().find(({ name }) => name === state.screen);
