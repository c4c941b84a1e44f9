// The review page: starting it, and its keys.

import { byId } from "../../render/web/dom.js";
import {} from "./filters.js";
import {} from "./list.js";
import { startMap } from "./map.js";
import { layOutPaper } from "./paper.js";
import { scanLoaded } from "./scan.js";
import { choose, data, entries, followAddress, readTicks, state, tick, update } from "./state.js";

function step(by) {
  const { listed, selected } = state;
  const next = selected ? listed[listed.indexOf(selected) + by] : listed.at(by > 0 ? 0 : -1);
  if (next) choose({ selected: next });
}

/** A tick is taken off where it is, and put on with a step to the next entry. */
function tickAndStep() {
  const { selected } = state;
  if (selected) tick(selected, !selected.ticked);
  if (!selected || selected.ticked) step(1);
}

function listenToKeys(mapKeys) {
  const search = byId("filters").elements.namedItem("text");
  const keys = {
    ...mapKeys,
    j: () => step(1),
    k: () => step(-1),
    arrowdown: () => step(1),
    arrowup: () => step(-1),
    home: () => choose({ selected: state.listed[0] }),
    end: () => choose({ selected: state.listed.at(-1) }),
    x: tickAndStep,
    escape: () => choose({ selected: null }),
    "/": () => search.select() ?? search.focus(),
  };
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.matches("select")) return;
    if (target === search) {
      if (!["Enter", "ArrowDown"].includes(key)) return;
      search.blur();
      choose({ selected: state.listed[0] });
    } else if (Object.hasOwn(keys, key.toLowerCase())) keys[key.toLowerCase()]();
    else return;
    event.preventDefault();
  });
}

scanLoaded.then(() => {
  byId("review").hidden = !data.maps && !entries.length;
  byId("viewer").hidden = !data.maps;
  listenToKeys(data.maps ? startMap() : {});
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("tick").onclick = tickAndStep;
  readTicks();
  followAddress();
  addEventListener("hashchange", followAddress);
  addEventListener("storage", () => update({ lastTicked: readTicks() }));
  addEventListener("beforeprint", layOutPaper);
  addEventListener("afterprint", () => byId("paper").replaceChildren());
});
