// Going to a place in the timelines: some rows, and perhaps a stretch of the first of them.
import { byId } from "./dom.js";
import { pickChanges } from "./pick.js";
import { rangeChanges, secondsText, timeOfText } from "./range.js";
import { hasChosenRole } from "./roles.js";
import { rowOfRank } from "./trace.js";
import { shownTypes, tracksValue } from "./tracks.js";
import { view } from "./view.js";

const NEARBY_TIMELINES = 20; // So many fit in the chart as tall rows.

// `undrawn` is the number of a rank that was asked for and has no row.
export const NO_PLACE = { rows: null, mark: null, about: null, undrawn: null };

export const aboutUndrawn = rank => `rank${rank} is not drawn on this page. Convert with --ranks ${rank} to draw it.`;

function trackChanges(trace, wanted) {
  const types = shownTypes(trace);
  return wanted.every(type => types.has(type)) ? {} : { tracks: tracksValue(new Set([...types, ...wanted])) };
}

// A timeline with no state of its own stays hidden if one of its side tracks is there to stand for it.
function needsOwnTrack(trace, row) {
  const types = shownTypes(trace);
  return !row.empty || !trace.rows.some(side => side.timeline === row && types.has(side.type));
}

// `rows` may hold undefined for one that is not drawn.
function rowChanges(trace, rows) {
  const drawn = rows.filter(Boolean),
    places = drawn.map(row => trace.timelines.indexOf(row.timeline));
  return {
    ...NO_PLACE,
    ...trackChanges(
      trace,
      drawn.filter(row => needsOwnTrack(trace, row)).map(row => row.type),
    ),
    rows: rows.map(row => row?.id).join("-"),
    tall: drawn.length > 0 && Math.max(...places) - Math.min(...places) < NEARBY_TIMELINES && 1,
    top: null,
  };
}

function showInChart(changes) {
  view.set(changes);
  byId("chart-section").scrollIntoView();
  byId("plot").focus({ preventScroll: true });
}

export const goTo = (trace, rows, changes) => showInChart({ ...rowChanges(trace, rows), ...changes });

// `on` is "cpu", "gpu", or undefined for both.
export function goToState(trace, state, on) {
  if (!hasChosenRole(state, on)) view.setGradually({ role: null });
  showInChart({ ...trackChanges(trace, [state.type]), ...pickChanges(state, on) });
}

// The changes of the view that mark a stretch, with some room around `within`. `about` is a finding's number.
export function stretchChanges(trace, { from, to }, about, within = { from, to }) {
  const room = Math.max((within.to - within.from) * 0.6, 50);
  return {
    ...rangeChanges(trace, within.from - room, within.to + room),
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

// The number in a name such as "rank3", if the page has that rank. Only the first ranks are listed by name.
function rankNamed({ ranksByName, report, counts }, name) {
  const rank = Number(/^(?:rank\W?)?(\d+)$/i.exec(name)?.[1]),
    unlisted = report.ranks.length < counts.ranks && rank > report.ranks.at(-1).rank && rank <= counts.lastRank;
  return ranksByName.get(name) ?? (unlisted || report.ranks.some(row => Number(row.rank) === rank) ? rank : undefined);
}

export const isPlace = (trace, name) => trace.timelinesByName.has(name) || rankNamed(trace, name) !== undefined;

export function goToNamed(trace, name) {
  const rank = rankNamed(trace, name),
    row = trace.timelinesByName.get(name)?.[0] ?? rowOfRank(trace, rank);
  goTo(trace, [row], { undrawn: !row && rank });
}

// Returns what to say if there is no such timeline.
function goToTyped(trace, text) {
  const rank = rankNamed(trace, text),
    named = test => trace.timelines.find(row => test(row.name.toLowerCase(), text.toLowerCase()));
  const isNumber = rank !== undefined || (trace.counts.ranks && /^(rank\W?)?\d+$/i.test(text));
  const row =
    (rank !== undefined && rowOfRank(trace, rank)) ||
    named((name, wanted) => name === wanted) ||
    (!isNumber && named((name, wanted) => name.includes(wanted)));
  if (!row) return rank === undefined ? `No rank or drawn timeline matches "${text}".` : aboutUndrawn(rank);
  view.set(rowChanges(trace, [row]));
  return "";
}

export function bindGoTo(trace) {
  const field = byId("go-to"),
    answer = byId("go-to-answer");
  field.autocomplete = "off";
  field.hidden = trace.timelines.length < 2;
  field.onkeydown = event => {
    const text = field.value.trim();
    if (event.key === "Enter" && text) answer.textContent = goToTyped(trace, text);
  };
  view.watch(["rows"], () => {
    field.value = answer.textContent = "";
  });
}
