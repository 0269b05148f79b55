// The chart's legend, which lists the states in view and picks one out.
import { byId, clipped, element, swatch } from "./dom.js";
import { counted, formatSeconds } from "./format.js";
import { PATH_COLOUR, pickedState, togglePick } from "./palette.js";
import { view } from "./view.js";

const LEGEND_STATES = 60;

export class Legend {
  constructor(trace) {
    this.trace = trace;
    this.states = [...trace.derived, ...trace.states.toSorted((a, b) => b.exclusive - a.exclusive), trace.others];
    this.entries = new Map();
    this.path = element("span", { className: "named" }, swatch(PATH_COLOUR), "critical path");
    byId("picked").lastChild.onclick = () => view.set({ pick: null });
  }

  // Only the trace's own states can be picked.
  entryOf(state) {
    if (!this.entries.has(state))
      this.entries.set(
        state,
        element(
          state.type ? "button" : "span",
          { className: "named", onclick: state.type && (() => togglePick(state)) },
          swatch(state.colour),
          clipped(state.label),
        ),
      );
    return this.entries.get(state);
  }

  show(codes) {
    const picked = pickedState(this.trace),
      legend = byId("legend");
    const listed = this.states.filter(state => codes.has(state.code)).slice(0, LEGEND_STATES);
    if (picked && !listed.includes(picked)) listed.unshift(picked);
    const entries = [...(view.has("path") ? [this.path] : []), ...listed.map(state => this.entryOf(state))];
    for (const state of listed) if (state.type) this.entryOf(state).ariaPressed = state === picked;
    // Replacing an entry would take the focus from it.
    if (entries.length !== legend.children.length || entries.some((entry, index) => entry !== legend.children[index]))
      legend.replaceChildren(...entries);
    byId("picked").hidden = !picked;
    if (picked)
      byId("picked").firstChild.replaceChildren(
        swatch(picked.colour),
        element("strong", {}, picked.label),
        `: ${counted(picked.count, "call")}, ${formatSeconds(picked.exclusive)} exclusive.`,
      );
  }
}
