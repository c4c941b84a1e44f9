// Starts the page, and keeps its parts up to date.

import { byId, capitalized, el } from "./dom.js";
import { dropSettled } from "./edits.js";
import "./keys.js";
import { fit, lookFrom, onMoved, viewpoint } from "./map/viewer.js";
import { checkBrush, layOut } from "./navigation.js";
import { renderPalette } from "./panels/classes.js";
import { renderErrata } from "./panels/errata.js";
import { renderFindings } from "./panels/findings.js";
import { renderFrame } from "./panels/frame.js";
import { renderLayers } from "./panels/layers.js";
import { renderNumbering } from "./panels/numbering.js";
import { renderOutcome } from "./panels/outcome.js";
import { renderPlace } from "./panels/place.js";
import { renderProgress } from "./panels/progress.js";
import { renderRegions } from "./panels/regions.js";
import { allScreens, currentScreen } from "./screens/index.js";
import { follow } from "./server.js";
import { onChange, state, update } from "./state.js";

const REMEMBERED = ["mode", "screen", "tool", "layer", "brush", "selected", "sheet", "shown", "erratum", "region"];

let hasResumed = false;
let isPressed = false;

function describePage() {
  if (!hasResumed) return null;
  return { state: Object.fromEntries(REMEMBERED.map((key) => [key, state[key]])), viewpoint: viewpoint() };
}

/** After a reload the tab knows where it was; after a restart the server does. */
function resume() {
  const page = JSON.parse(sessionStorage.getItem(location.search)) ?? state.status.page;
  if (page === state.status.page) delete page.state?.erratum; // a new sitting should not add to an old item unawares
  const known = REMEMBERED.filter((key) => key in (page.state ?? {}));
  update(Object.fromEntries(known.map((key) => [key, page.state[key]])));
  if (!page.state && state.map.proposals.length) update({ screen: "first-look" });
  if (state.sheet >= state.map.sheets.length) update({ sheet: 0 });
  if (state.tool === "area") update({ tool: "select", brush: null });
  layOut();
  // The panels must have their size before the map is fitted between them.
  queueMicrotask(() => (page.viewpoint ? lookFrom(page.viewpoint) : fit()));
  hasResumed = true;
}

function remember() {
  if (hasResumed) sessionStorage.setItem(location.search, JSON.stringify(describePage()));
}

function showView(view) {
  const isCurrent = view.edition === state.status.edition && !state.unsaved;
  update({ view, map: view.map });
  if (view.map && !hasResumed) resume();
  layOut();
  dropSettled();
  if (isCurrent) checkBrush();
}

function render() {
  if (isPressed || !state.status) return; // a button that is replaced while it is pressed gets no click
  const { board, tool, view, status } = state;
  const screen = currentScreen();
  if (board && !screen && state.screen !== "map") return update({ screen: "map" });
  document.body.classList.toggle("wide", Boolean(screen?.isWide));
  document.body.classList.toggle("misprint", state.mode === "misprint");
  const waiting = view
    ? status.hasRecipe
      ? "There is no map to show until the fault above is mended."
      : "No map could be made from this image, and nothing was written. Mend the cause above, and run mapkit edit again."
    : `${capitalized(status.stage || "reading")}…`;
  Object.assign(byId("waiting"), { hidden: Boolean(board), textContent: waiting });
  renderFrame();
  if (view) renderFindings();
  for (const other of allScreens()) byId(other.name).hidden = other !== screen;
  for (const name of ["progress", "palette", "detail", "errata", "layers"]) byId(name).hidden = !board;
  if (!board) return;
  renderProgress();
  for (const other of allScreens()) other === screen ? screen.render(byId(screen.name)) : other.leave?.();
  if (screen?.isWide) return;
  renderPalette();
  (({ numbering: renderNumbering, region: renderRegions })[tool] ?? renderPlace)();
  renderErrata();
  renderLayers();
  renderOutcome();
}

function unpress() {
  if (isPressed) setTimeout(update);
  isPressed = false;
}

addEventListener("pointerdown", (event) => (isPressed = event.button === 0 && Boolean(event.target.closest("button"))));
addEventListener("pointerup", unpress);
addEventListener("pointercancel", unpress);
addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());
byId("map").after(
  ...allScreens().map(({ name, title }) => el("section.screen", { id: name, "aria-label": title, hidden: true })),
);
onChange(render);
onChange(remember);
onMoved(remember);
follow(showView, describePage);
