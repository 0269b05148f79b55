// What the chart says: its tooltips, and the notes under it.
import { ARROWS_IN_VIEW, isBackward } from "./chart_lines.js";
import { byId, setNotes, swatch } from "./dom.js";
import { counted, formatBytes, formatCount, formatDecimal, formatDuration } from "./format.js";
import { WAIT_KINDS } from "./meanings.js";
import { aboutUndrawn } from "./places.js";
import { secondsText, wholeSpan } from "./range.js";
import { noteOnRole } from "./roles.js";
import { view } from "./view.js";

const LISTED_CALLERS = 4;

function intervalText(trace, from, to) {
  return `${formatDuration(to - from)}, from ${secondsText(trace, from)} to ${secondsText(trace, to)} s`;
}

export function aboutArrow(trace, arrow, others) {
  return [
    `${arrow.kind}: ${arrow.from.fullName} \u2192 ${arrow.to.fullName}`,
    intervalText(trace, arrow.start, arrow.end),
    arrow.size !== null && formatBytes(arrow.size),
    isBackward(arrow) && "It ends before it starts.",
    arrow.acrossEdge && "It crosses the window's edge, so no table counts it.",
    others > 0 && `${counted(others, "other arrow")} nearby: zoom in to part them.`,
  ];
}

function aboutCall(trace, row, call) {
  const lines = [
    [swatch(call.state.colour), call.state.label],
    row.fullName,
    intervalText(trace, call.start, call.end),
  ];
  for (let outer = call.parent, left = LISTED_CALLERS; outer && left; outer = outer.parent, left--)
    lines.push(["in ", swatch(outer.state.colour), outer.state.label]);
  return lines;
}

const aboutShares = piece =>
  piece.parts.map(({ state, share }) => [swatch(state.colour), `${Math.round(share * 200) / 2} % ${state.label}`]);

function aboutDerived(piece) {
  if (!piece?.call) return piece ? aboutShares(piece) : [];
  return [[swatch(piece.call.state.colour), `${piece.call.state.label}: ${formatDuration(piece.to - piece.from)}`]];
}

// `piece` is the row's at that time, or undefined.
export function aboutPiece(trace, row, time, piece) {
  const derived = ["waits", "path"].flatMap(role => aboutDerived(row.timeline[role]?.pieceAt(time)));
  if (!piece) return [row.fullName, "no state", ...derived];
  if (piece.call) return [...aboutCall(trace, row, piece.call), ...derived];
  return [row.fullName, intervalText(trace, piece.from, piece.to), ...aboutShares(piece), ...derived];
}

function aboutMarked({ trace, place, finding }, undrawn) {
  const when = intervalText(trace, place.stretch.from, place.stretch.to),
    number = view.get("about");
  const where = place.rows[0]?.fullName ?? (undrawn >= 0 ? `rank${undrawn}` : "a timeline that is not drawn");
  if (!finding) return `Marked: a call, on ${where}: ${when}.`;
  if (!(finding.kind in WAIT_KINDS)) return `Marked: the worst stretch of finding ${number}: ${when}.`;
  const cause = finding.worst.cause ?? finding.rank;
  return (
    `Marked: the worst ${cause === null ? "call" : "wait"} of finding ${number}, in ${finding.call}, on ${where}: ${when}.` +
    (cause === null ? "" : ` It begins with rank${cause}.`)
  );
}

function describeMark(chart) {
  const undrawn = parseInt(view.get("undrawn"), 10);
  setNotes("marked", [chart.place.stretch && aboutMarked(chart, undrawn), undrawn >= 0 && aboutUndrawn(undrawn)]);
}

function notesOnRows({ trace, rows, first, count }) {
  const { chart, counts, timelines } = trace,
    binned = rows.filter(row => row.binned).length;
  const binnedOver = ["waits", "path"].some(role => view.has(role) && timelines.some(row => row[role]?.binned));
  const choice = `: one rank in ${chart.stride}, and those that the findings and the imbalance name; --ranks draws others`;
  return [
    timelines.length < counts.timelines &&
      `${formatCount(timelines.length)} of ${formatCount(counts.timelines)} timelines are drawn` +
        `${chart.stride > 1 && counts.ranks ? choice : "; --containers draws others"}.`,
    !rows.length && "There is no timeline to draw.",
    count < rows.length && `Rows ${first + 1} to ${first + count} of ${formatCount(rows.length)} are in sight.`,
    chart.sidesFull && "Further side tracks are not drawn.",
    (binned || binnedOver) &&
      `${binned ? `In ${binned} of ${counted(rows.length, "row")}, states` : "Waits and the path"} are ` +
        `shown as shares of bins of ${formatDuration(chart.binWidth)}; the page of a shorter window has each one.`,
  ];
}

function notesOnPath({ trace, path }) {
  return [
    !path && "The critical path is too long to draw as a line; the page of a shorter window has it.",
    path?.length > ARROWS_IN_VIEW &&
      `Zoom in to see the critical path as a line; it has ${formatCount(path.length)} stretches here.`,
    view.has("path") &&
      trace.timelines.length < trace.counts.timelines &&
      "The path has gaps where it is on a rank that is not drawn.",
  ];
}

function notesOnArrows({ trace, crowd, lines }) {
  const { arrows, closeUp, edgeArrows } = trace;
  const { messages, others, acrossEdge } = arrows;
  const dropped = [
    messages.dropped && counted(messages.count, "message"),
    others.dropped && `${counted(others.count, "arrow")} of other kinds`,
  ].filter(Boolean);
  const undrawn = arrows.count - messages.count - others.count;
  return [
    undrawn &&
      `Left out, with an end on a timeline that is not drawn: ${formatCount(undrawn)} of ${counted(arrows.count, "arrow")}.`,
    dropped.length &&
      !closeUp?.hasArrows &&
      `Too many to draw: ${dropped.join(" and ")}; the page of a shorter window has them.`,
    edgeArrows.length && `Across the window's edge: ${counted(edgeArrows.length, "arrow")}, drawn but in no table.`,
    acrossEdge.dropped && "Too many arrows cross the window's edge to draw them, and no table counts them.",
    arrows.reach && `Any arrow that ends after ${secondsText(trace, Number(arrows.reach))} s is left out.`,
    crowd && `Zoom in to see the ${formatCount(crowd)} arrows of this view.`,
    lines.some(line => isBackward(line.arrow)) && "A dashed arrow ends before it starts.",
  ];
}

export function describeView(chart) {
  const { trace, scale } = chart,
    edge = time => formatDecimal(trace.origin + trace.rebased + BigInt(time), 9);
  byId("extract").hidden = scale.length === wholeSpan(trace);
  byId("window").textContent = `--from ${edge(scale.from)} --to ${edge(scale.to)}`;
  describeMark(chart);
  setNotes("chart-notes", [noteOnRole(), ...notesOnRows(chart), ...notesOnPath(chart), ...notesOnArrows(chart)]);
}
