// The one state that the reader has picked out. That of a kernel and of its stub on the host is picked `on` one side.
import { badge } from "./dom.js";
import { view } from "./view.js";

export const NO_PICK = { pick: null, on: null };

export const processorOf = row => (row.gpu ? "gpu" : "cpu");
export const processorBadge = ({ state, on }) => state.gpu && badge(on === "gpu" ? "GPU" : "CPU");
export const pickedState = trace => trace.states.find(state => state.label === view.get("pick"));
export const isPickedOn = row => !view.has("on") || view.get("on") === processorOf(row);

// These two return changes of the view. `on` is "cpu", "gpu", or undefined for both.
export const pickChanges = (state, on) => ({ pick: state.label, on: state.cpu && state.gpu && on });

export function toggledPick(state, on) {
  const isPicked = view.get("pick") === state.label && (!on || (view.get("on") ?? on) === on);
  return isPicked ? NO_PICK : pickChanges(state, on);
}
