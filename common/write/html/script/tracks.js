// Which types of track the chart shows, and the menu that chooses them.
import { byId, element } from "./dom.js";
import { formatCount } from "./format.js";
import { groupBy } from "./numbers.js";
import { chosenRole, hasChosenRole } from "./roles.js";
import { view } from "./view.js";

const ROOMY_ROWS = 44;
const TYPE_SEPARATOR = "\n"; // No name holds one.

// The timelines, and beside them the MPI calls if the rows stay readable. A task runtime such as StarPU has its tasks
// on the workers, and its own doings on other timelines. Returns a set of types.
export function openingTypes(trace) {
  const typesOf = rows => new Set(rows.map(row => row.type)),
    used = trace.rows.filter(row => !row.empty);
  const timelines = used.filter(row => row.role === "timeline"),
    sides = used.filter(row => row.role === "side");
  const workers = timelines.filter(row => row.worker);
  const types = typesOf([workers, timelines, sides, trace.rows].find(rows => rows.length) ?? []);
  const withCalls = new Set([...types, ...trace.states.filter(state => state.mpi).map(state => state.type)]);
  return !workers.length && trace.rows.filter(row => withCalls.has(row.type)).length <= ROOMY_ROWS ? withCalls : types;
}

// Those of the opening types that have states of the chosen role, or else all that have. MPI calls always come too.
function typesOfRole(trace) {
  const opening = openingTypes(trace),
    states = trace.states.filter(state => hasChosenRole(state));
  const first = states.filter(state => opening.has(state.type) || state.mpi);
  return new Set((first.length ? first : states).map(state => state.type));
}

export function shownTypes(trace) {
  const chosen = view
    .get("tracks")
    ?.split(TYPE_SEPARATOR)
    .filter(type => trace.rows.some(row => row.type === type));
  return chosen?.length ? new Set(chosen) : (chosenRole() ? typesOfRole : openingTypes)(trace);
}

export const tracksValue = types => [...types].join(TYPE_SEPARATOR);

// The types that the trace opens on come first, and those about the tracer last. Returns a map to their places.
export function typeOrder(trace) {
  const bookkeeping = new Set(trace.rows.filter(row => row.role === "bookkeeping").map(row => row.type));
  const types = [...trace.states, ...trace.rows].map(each => each.type);
  const ordered = new Set([...openingTypes(trace), ...types.filter(type => !bookkeeping.has(type)), ...bookkeeping]);
  return new Map([...ordered].map((type, place) => [type, place]));
}

export function showTrackMenu(trace) {
  const menu = byId("tracks"),
    rows = groupBy(trace.rows, row => row.type);
  const types = [...typeOrder(trace).keys()].filter(type => rows.has(type));
  const boxes = types.map(value => element("input", { type: "checkbox", value, autocomplete: "off" }));
  menu.hidden = types.length < 2;
  menu.lastChild.append(
    ...boxes.map(box =>
      element(
        "label",
        { className: "clipped" },
        box,
        ` ${box.value} `,
        element("span", { className: "hint" }, formatCount(rows.get(box.value).length)),
      ),
    ),
  );
  menu.oninput = () => view.set({ tracks: tracksValue(boxes.filter(box => box.checked).map(box => box.value)) });
  addEventListener("pointerdown", event => (menu.open &&= menu.contains(event.target)));
  view.watch(["tracks", "role"], () => {
    const shown = shownTypes(trace);
    for (const box of boxes) {
      box.checked = shown.has(box.value);
      box.disabled = box.checked && shown.size === 1;
    }
    menu.firstChild.textContent = `Tracks: ${boxes.filter(box => box.checked).length} of ${types.length} types`;
  });
}
