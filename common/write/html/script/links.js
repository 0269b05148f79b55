// The names of ranks, timelines and states in the tables. Each leads to its place in the chart.
import { clipped } from "./dom.js";
import { goToNamed, goToState, isPlace } from "./places.js";
import { nameColumn } from "./table.js";

export const placeLink = (trace, name) => clipped(name, isPlace(trace, name) && (() => goToNamed(trace, name)));

// Among namesakes, that of the `type` is meant, or else the one with most time. A name of no listed state is no link.
export function stateLink(trace, name, { type, text = name } = {}) {
  const namesakes = trace.statesByName.get(name) ?? [];
  const state = namesakes.find(each => (type ?? each.type) === each.type);
  return clipped(text, state && (() => goToState(trace, state)));
}

export const placeColumn = (trace, title, nameOf) => nameColumn(title, nameOf, row => [placeLink(trace, nameOf(row))]);
export const stateColumn = (trace, title, nameOf) => nameColumn(title, nameOf, row => [stateLink(trace, nameOf(row))]);
