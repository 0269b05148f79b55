// Going to a place in the timelines: some rows, and perhaps a stretch of the first of them.
import { byId, clipped } from "./dom.js";
import { rangeChanges, secondsText, timeOfText } from "./range.js";
import { rowOfRank } from "./trace.js";
import { shownTypes, tracksValue } from "./tracks.js";
import { view } from "./view.js";

const NEARBY_TIMELINES = 20; // So many fit in the chart as tall rows.

export const NO_PLACE = { rows: null, mark: null, about: null };

// `rows` may hold undefined for one that is not drawn.
function rowChanges(trace, rows) {
  const drawn = rows.filter(Boolean),
    types = shownTypes(trace),
    hidden = drawn.filter(row => !types.has(row.type));
  const places = drawn.map(row => trace.timelines.indexOf(row.timeline));
  return {
    ...NO_PLACE,
    ...(hidden.length && { tracks: tracksValue(new Set([...types, ...hidden.map(row => row.type)])) }),
    rows: rows.map(row => row?.id).join("-"),
    tall: drawn.length > 0 && Math.max(...places) - Math.min(...places) < NEARBY_TIMELINES && 1,
    top: null,
  };
}

export function goTo(trace, rows, changes) {
  view.set({ ...rowChanges(trace, rows), ...changes });
  byId("chart-section").scrollIntoView();
  byId("plot").focus({ preventScroll: true });
}

// The changes of the view that mark a stretch, with some room around it. `about` is a finding's number.
export function stretchChanges(trace, from, to, about) {
  const room = Math.max((to - from) * 0.6, 50);
  return {
    ...rangeChanges(trace, from - room, to + room),
    mark: `${secondsText(trace, from)}_${secondsText(trace, to)}`,
    about,
  };
}

// The place that the view holds. `stretch` is null if it has none.
export function markedPlace(trace) {
  const rows = (view.get("rows") ?? "").split("-").map(id => trace.rowsById.get(parseInt(id, 10)));
  const [from = null, to = null] = (view.get("mark") ?? "").split("_").map(text => timeOfText(trace, text));
  return { rows, stretch: from === null || to === null ? null : { from, to } };
}

// A rank's name, which leads to its timeline if that is drawn.
export function rankLink(trace, rank, name = `rank${rank}`) {
  const row = rowOfRank(trace, rank);
  return clipped(name, row && (() => goTo(trace, [row])));
}

function findRow(trace, text) {
  const rank = /^(?:rank\W?)?(\d+)$/i.exec(text),
    nameOf = row => row.name.toLowerCase();
  const named = trace.timelines.find(row => nameOf(row) === text);
  if (rank && trace.counts.ranks) return rowOfRank(trace, Number(rank[1])) ?? named;
  return named ?? trace.timelines.find(row => nameOf(row).includes(text));
}

export function bindGoTo(trace) {
  const field = byId("go-to"),
    answer = byId("go-to-answer");
  field.autocomplete = "off";
  field.hidden = trace.timelines.length < 2;
  field.onkeydown = event => {
    const text = field.value.trim();
    if (event.key !== "Enter" || !text) return;
    const row = findRow(trace, text.toLowerCase());
    if (row) view.set(rowChanges(trace, [row]));
    answer.textContent = row ? "" : `No drawn timeline matches "${text}".`;
  };
  view.watch(["rows"], () => {
    field.value = answer.textContent = "";
  });
}
