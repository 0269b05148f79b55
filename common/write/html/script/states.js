// The table of states. Its order and its filter are those of the histograms too.
import { byId, clipped, setNotes, swatch } from "./dom.js";
import { DASH, formatCount, formatPercent, formatSeconds } from "./format.js";
import { showHistograms } from "./histograms.js";
import { processorBadge } from "./pick.js";
import { goToState } from "./places.js";
import { ROLES, hasChosenRole, noteOnRole, processorsOf } from "./roles.js";
import { Table, barColumn, countColumn, nameColumn, percentColumn, timeColumn } from "./table.js";
import { openingTypes, typeOrder } from "./tracks.js";
import { view } from "./view.js";

// A row is the figures of a state `on` "cpu" or "gpu" timelines, so a kernel and its stub stand apart.
function stateRows(trace) {
  const order = typeOrder(trace),
    times = new Map(trace.report.state_types.map(type => [type.name, type.seconds]));
  const rowOf = (state, on, figures) => ({
    ...figures,
    state,
    on,
    typePlace: order.get(state.type),
    share: figures.exclusive / times.get(state.type) || 0,
  });
  const rowsOf = state => processorsOf(state).map(on => rowOf(state, on, state[on] ?? state));
  return trace.states.flatMap(rowsOf).sort((a, b) => a.typePlace - b.typePlace || b.exclusive - a.exclusive);
}

function stateColumns(trace, rows) {
  return [
    nameColumn(
      "State",
      row => row.state.name,
      row => [
        swatch(row.state.colour),
        clipped(row.state.name, () => goToState(trace, row.state, row.on)),
        processorBadge(row),
      ],
    ),
    trace.report.state_types.length > 1 && {
      ...nameColumn("Type", row => row.state.type),
      valueOf: row => row.typePlace,
    },
    countColumn("Count", row => row.count),
    timeColumn("Inclusive", row => row.inclusive),
    timeColumn("Exclusive", row => row.exclusive),
    percentColumn("Share", row => row.share),
    barColumn(rows, row => [{ amount: row.share, colour: row.state.colour }]),
    timeColumn("Min", row => row.min),
    timeColumn("Median", row => row.median),
    timeColumn("99th pct", row => row.p99),
    timeColumn("Max", row => row.max),
    nameColumn("Role", row => ROLES[row.state.roles[row.on]]?.words ?? DASH),
  ];
}

function notesOnStates(trace, rows) {
  const { state_types: types, unlisted_states: unlisted } = trace.report,
    opening = openingTypes(trace);
  const main = types.find(type => opening.has(type.name));
  return [
    noteOnRole(),
    Number(main?.outside_states) > 0 &&
      `Outside any state${types.length > 1 ? ` of type ${main.name}` : ""}: ` +
        `${formatSeconds(main.outside_states)}, ${formatPercent(main.outside_states / main.seconds)}.`,
    unlisted && `Not listed: ${formatCount(unlisted)} more, with less exclusive time; --match selects names.`,
    rows.some(row => row.estimated) &&
      `Above a count of ${formatCount(trace.counts.exactDurations)}, median and 99th percentile may be up to 0.4 % short.`,
    rows.some(row => row.median === null) && "A dash: too many names to keep their durations.",
  ];
}

export function showStates(trace) {
  const rows = stateRows(trace),
    sorted = trace.report.state_types.length > 1 ? "Type" : "Exclusive";
  byId("states-section").hidden = byId("histograms-section").hidden = false;
  const table = new Table("state-table", {
    columns: stateColumns(trace, rows),
    rows,
    sorted,
    search: { field: "filter", noun: "state", nameOf: row => row.state.name },
    onShow: shown => showHistograms(trace, shown),
  });
  view.watch(["role"], () =>
    table.setRows(
      rows.filter(row => hasChosenRole(row.state, row.on)),
      sorted,
    ),
  );
  view.watch(["exact", "role"], () => setNotes("table-notes", notesOnStates(trace, rows)));
}
