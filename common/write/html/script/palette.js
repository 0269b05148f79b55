// The theme and the states' colours. A state's `colour` is a CSS variable, and its `rgb` is for painting.
import { byId } from "./dom.js";
import { WAIT_KINDS } from "./meanings.js";
import { pickedState } from "./pick.js";
import { isPrinting } from "./print.js";
import { chosenRole, hasChosenRole, rolesOf } from "./roles.js";
import { shownTypes } from "./tracks.js";
import { view } from "./view.js";

// After M. A. Petroff, "Accessible Color Sequences for Data Visualization" (2021), and moved apart so that they
// also differ from the colour of idle time. The dullest come last.
export const DISTINCT_COLOURS = [
  "#3f90da",
  "#ffa90e",
  "#bd1f01",
  "#57d8f8",
  "#761da9",
  "#17b668",
  "#d096b4",
  "#e16600",
  "#c9c45e",
  "#6f5f86",
];
const PICKED_COLOUR = "#e0189c"; // Nothing else has it.

export const PATH_COLOUR = "#00a872";

// The keys of the view that colours depend on.
export const PALETTE_KEYS = ["theme", "tracks", "role", "colours", "pick", "on"];

export const isDark = () => document.documentElement.dataset.theme === "dark";

const rgbOf = colour => [1, 3, 5].map(at => parseInt(colour.slice(at, at + 2), 16));
const isIdle = state => rolesOf(state).every(role => role === "idle");

// Pale colours, with hues a golden angle apart, in three depths.
function paleColour(index) {
  const hue = 2 + index * 2.39996,
    middle = (isDark() ? 84 : 202) + 10 * (index % 3),
    reach = 32;
  return [0, 1, 2].map(third => Math.round(middle + reach * Math.cos(hue + (third * 2 * Math.PI) / 3)));
}

// The longest states in the chart get the distinct colours. The longest that is idle stays in the background.
function colourStates(trace) {
  const shown = shownTypes(trace),
    picked = pickedState(trace);
  const isShown = state => shown.has(state.type) && hasChosenRole(state);
  const ranked = trace.states.toSorted((a, b) => isShown(b) - isShown(a) || b.exclusive - a.exclusive);
  const idle = chosenRole() ? undefined : ranked.find(isIdle),
    busy = ranked.filter(state => state !== idle);
  busy.forEach((state, place) => {
    state.rgb = place < DISTINCT_COLOURS.length ? rgbOf(DISTINCT_COLOURS[place]) : paleColour(place);
  });
  if (idle) idle.rgb = rgbOf(isDark() ? "#2f3845" : "#e2e6ec");
  if (view.has("colours")) for (const state of ranked) state.rgb = rgbOf(state.ownColour);
  if (picked) picked.rgb = rgbOf(PICKED_COLOUR);
  trace.others.rgb = rgbOf(isDark() ? "#505c6d" : "#c0c6d0");
}

export function keepColours(trace) {
  const root = document.documentElement,
    systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const sheet = document.head.appendChild(document.createElement("style"));
  for (const state of trace.derived)
    state.rgb = rgbOf(Object.values(WAIT_KINDS).find(kind => kind.words === state.label)?.colour ?? PATH_COLOUR);
  view.bind(byId("theme"), "theme");
  view.bind(byId("own-colours"), "colours");
  systemIsDark.onchange = () => view.refresh("theme");
  view.watch(PALETTE_KEYS, () => {
    const theme = byId("theme").value || (systemIsDark.matches ? "dark" : "light");
    root.dataset.theme = isPrinting() ? "light" : theme;
    colourStates(trace);
    const text = `:root { ${trace.byCode
      .slice(1)
      .map(({ code, rgb }) => `--state-${code}: rgb(${rgb});`)
      .join("")} }`;
    if (text !== sheet.textContent) sheet.textContent = text;
  });
}
