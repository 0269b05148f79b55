// The buttons and menus above the chart, and the Escape key.
import { byId, option } from "./dom.js";
import { NO_PICK } from "./pick.js";
import { NO_PLACE, bindGoTo } from "./places.js";
import { wholeSpan } from "./range.js";
import { showTrackMenu } from "./tracks.js";
import { view } from "./view.js";

const LISTED_ARROW_KINDS = 50;
export const WHOLE_TRACE = { from: null, to: null };

function bindZoomButtons(chart) {
  const changes = {
    earlier: () => chart.scale.moved(-0.25),
    later: () => chart.scale.moved(0.25),
    "zoom-in": () => chart.scale.zoomed(0.5),
    "zoom-out": () => chart.scale.zoomed(2),
    reset: () => WHOLE_TRACE,
  };
  for (const [id, changesOf] of Object.entries(changes)) byId(id).onclick = () => view.set(changesOf());
  view.watch(["from", "to"], () => {
    const { from, to, length } = chart.scale,
      whole = wholeSpan(chart.trace);
    const focused = document.activeElement;
    byId("reset").disabled = byId("zoom-out").disabled = length === whole;
    byId("earlier").disabled = from === 0;
    byId("later").disabled = to === whole;
    if (focused?.disabled) chart.plot.focus({ preventScroll: true });
  });
}

function bindArrowMenu(trace) {
  const menu = byId("arrow-kind"),
    kinds = [...new Set(trace.arrows.kinds)].slice(0, LISTED_ARROW_KINDS);
  menu.hidden = !kinds.length;
  menu.append(option("", "All arrows"), option("none", "No arrows"));
  if (kinds.length > 1) menu.append(...kinds.map(kind => option(`only ${kind}`, `Only ${kind}`)));
  view.bind(menu, "arrows");
}

// Each press undoes one thing.
function undo(event) {
  if (byId("tracks").open) byId("tracks").open = false;
  else if (event.target.type === "search" && event.target.value) return;
  else if (view.has("pick")) view.set(NO_PICK);
  else if (Object.keys(NO_PLACE).some(key => view.has(key))) view.set(NO_PLACE);
  else if (event.target === byId("plot")) view.set(WHOLE_TRACE);
}

export function bindChartControls(chart) {
  bindZoomButtons(chart);
  bindArrowMenu(chart.trace);
  bindGoTo(chart.trace);
  showTrackMenu(chart.trace);
  byId("own-colours").parentNode.hidden = !chart.trace.states.length;
  view.bind(byId("tall"), "tall");
  for (const role of ["waits", "path"]) {
    byId(`show-${role}`).parentNode.hidden = !chart.has(role);
    view.bind(byId(`show-${role}`), role);
  }
  addEventListener("keydown", event => event.key === "Escape" && undo(event));
}
