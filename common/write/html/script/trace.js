// Turns the page's data into objects. `report` stays as --format json has it, with times in seconds.
import { groupBy, leastBy } from "./numbers.js";
import { unpack } from "./packed.js";
import { Row } from "./rows.js";

// What tells a state from its namesakes: its type, or within one type that it is a kernel.
function labelOf(state, namesakes) {
  const ofType = namesakes.filter(other => other.type === state.type),
    marks = [ofType.length < namesakes.length && state.type, ofType.length > 1 && (state.gpu ? "GPU" : "host")];
  return namesakes.length > 1 ? `${state.name} (${marks.filter(Boolean).join(", ")})` : state.name;
}

function loadStates(trace) {
  const colours = unpack(trace.chart.colours, numbers => numbers.next());
  const namesakes = groupBy(trace.report.states, state => state.name);
  trace.states = trace.report.states.map((state, index) => ({
    ...state,
    label: labelOf(state, namesakes.get(state.name)),
    ownColour: "#" + colours[index].toString(16).padStart(6, "0"),
    roles: { cpu: trace.chart.roles[2 * index], gpu: trace.chart.roles[2 * index + 1] },
    histograms: trace.histograms[index],
  }));
  trace.statesByName = groupBy(
    trace.states.toSorted((a, b) => b.exclusive - a.exclusive),
    state => state.name,
  );
  trace.others = { label: "other states" };
  trace.derived = trace.chart.derived.map(label => ({ label }));
  trace.byCode = [{}, trace.others, ...trace.states, ...trace.derived];
  trace.byCode.forEach((state, code) =>
    Object.assign(state, { code, colour: `var(--state-${code})`, alone: [{ state, share: 1 }] }),
  );
}

function loadRows(trace) {
  trace.rowsById = new Map(trace.chart.rows.map(data => [data.id, new Row(data, trace)]));
  trace.rows = [];
  for (const row of trace.rowsById.values()) {
    row.timeline = trace.rowsById.get(row.owner);
    if (row.role === "waits" || row.role === "path") row.timeline[row.role] = row;
    else trace.rows.push(row);
  }
  trace.timelines = trace.rows.filter(row => row === row.timeline);
  trace.timelinesByName = groupBy(trace.timelines, row => row.name);
  trace.ranksByName = new Map(trace.report.ranks.map(rank => [rank.name, Number(rank.rank)]));
}

function loadArrows({ arrows, rowsById }, { packed }, acrossEdge) {
  return unpack(packed, numbers => {
    const from = rowsById.get(numbers.next()),
      to = rowsById.get(numbers.next());
    const start = numbers.nextSigned(),
      end = start + numbers.nextSigned(),
      kind = numbers.next(),
      size = numbers.next();
    return { from, to, start, end, acrossEdge, kind: arrows.kinds[kind >> 1], size: kind % 2 ? size : null };
  });
}

export function loadTrace(json) {
  const trace = JSON.parse(json);
  trace.origin = BigInt(trace.origin);
  trace.rebased = BigInt(trace.rebased);
  trace.exactSpan = BigInt(trace.span);
  trace.span = Number(trace.span);
  trace.analysis = trace.report.analysis;
  loadStates(trace);
  loadRows(trace);
  trace.edgeArrows = loadArrows(trace, trace.arrows.acrossEdge, true);
  trace.allArrows = [trace.arrows.messages, trace.arrows.others]
    .flatMap(list => loadArrows(trace, list))
    .concat(trace.edgeArrows);
  trace.closeUps = trace.chart.closeUps.map((closeUp, index) => {
    const list = trace.arrows.closeUps[index];
    return { ...closeUp, hasArrows: !list.dropped, allArrows: trace.allArrows.concat(loadArrows(trace, list)) };
  });
  return trace;
}

// The timeline that stands for a rank: one that waits at that time, or else the first that ever waits, or else its
// first. Undefined if none is drawn.
export function rowOfRank(trace, rank, time = -1) {
  const rows = trace.timelines.filter(row => row.rank !== undefined && Number(row.rank) === rank),
    waiting = rows.filter(row => row.waits && !row.waits.empty);
  return waiting.find(row => row.waits.pieceAt(time)) ?? waiting[0] ?? rows[0];
}

// Chooses the shortest close-up that holds the range, if there is one. The rows and the arrows follow it.
export function chooseCloseUp(trace, { from, to }) {
  const holding = trace.closeUps.filter(closeUp => closeUp.from <= from && to <= closeUp.to);
  trace.closeUp = leastBy(holding, closeUp => closeUp.to - closeUp.from);
}
