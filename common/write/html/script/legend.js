// The chart's legend, which lists the states in view and picks one out.
import { byId, clipped, element, swatch } from "./dom.js";
import { counted, formatSeconds } from "./format.js";
import { PATH_COLOUR } from "./palette.js";
import { NO_PICK, pickedState, toggledPick } from "./pick.js";
import { view } from "./view.js";

const LEGEND_STATES = 60;

function aboutPicked(state) {
  const on = ["cpu", "gpu"].find(side => side === view.get("on") && state[side]),
    { count, exclusive } = state[on] ?? state;
  const where = { cpu: " on CPUs", gpu: " on GPUs" }[on] ?? (state.cpu && state.gpu ? " on CPUs and GPUs" : "");
  return [
    swatch(state.colour),
    element("strong", {}, state.label),
    `: ${counted(count, "call")}${where}, ${formatSeconds(exclusive)} exclusive.`,
  ];
}

export class Legend {
  constructor(trace) {
    this.trace = trace;
    this.states = [...trace.derived, ...trace.states.toSorted((a, b) => b.exclusive - a.exclusive), trace.others];
    this.entries = new Map();
    this.path = element("span", { className: "named" }, swatch(PATH_COLOUR), "critical path");
    byId("picked").lastChild.onclick = () => {
      view.set(NO_PICK);
      byId("plot").focus({ preventScroll: true });
    };
  }

  // Only the trace's own states can be picked.
  entryOf(state) {
    if (!this.entries.has(state))
      this.entries.set(
        state,
        element(
          state.type ? "button" : "span",
          { className: "named", onclick: state.type && (() => view.set(toggledPick(state))) },
          swatch(state.colour),
          clipped(state.label),
        ),
      );
    return this.entries.get(state);
  }

  show(codes) {
    const picked = pickedState(this.trace),
      legend = byId("legend");
    const inView = this.states.filter(state => codes.has(state.code)),
      listed = inView.slice(0, LEGEND_STATES);
    if (picked && !listed.includes(picked)) listed.unshift(picked);
    const entries = [...(view.has("path") ? [this.path] : []), ...listed.map(state => this.entryOf(state))];
    for (const state of listed) if (state.type) this.entryOf(state).ariaPressed = state === picked;
    if (inView.length > listed.length) entries.push(element("span", {}, `and ${inView.length - listed.length} more`));
    const focused = document.activeElement;
    if (entries.length !== legend.children.length || entries.some((entry, index) => entry !== legend.children[index])) {
      const hadFocus = legend.contains(focused);
      legend.replaceChildren(...entries);
      if (hadFocus) (focused.isConnected ? focused : byId("plot")).focus({ preventScroll: true });
    }
    byId("picked").hidden = !picked;
    if (picked) byId("picked").firstChild.replaceChildren(...aboutPicked(picked));
  }
}
