// The runs of several baselines side by side, with a column for each.
import { byId, setNotes } from "./dom.js";
import { DASH, counted, formatPercent, formatSeconds } from "./format.js";
import { HOST_FACTORS, factorName } from "./meanings.js";
import { Table, meaningColumn, nameColumn } from "./table.js";

const runName = run => run.baseline ?? "this one";
const selectionText = run => run.selection || "the whole trace";

// Runs without ranks have their names for headings. The selections are listed only if they differ.
function scalingRows(hasRanks, isMixed) {
  const row = (name, figureOf, format, meaning) => ({ name, figureOf, format, meaning });
  return [
    row("run", run => (hasRanks ? runName(run) : null), String, ""),
    row("selection", run => (isMixed ? selectionText(run) : null), String, ""),
    row("run time", run => run.run_time, formatSeconds, ""),
    row(
      "speed-up",
      run => run.speedup,
      times => times.toFixed(2),
      "How many times as fast as the first run it is.",
    ),
    row(
      "scaling efficiency",
      run => run.scaling_efficiency,
      formatPercent,
      "The speed-up over the ratio of the ranks, which supposes the same total work.",
    ),
    ...HOST_FACTORS.map(({ key, meaning }) => row(factorName(key), run => run.efficiency[key], formatPercent, meaning)),
  ];
}

function notesOnRuns(scaling, selection) {
  return [
    ...scaling.map(
      run =>
        run.selection !== selection &&
        `${run.baseline} was saved with another selection (${selectionText(run)}) than this run ` +
          `(${selectionText({ selection })}), so their times may not be of the same work.`,
    ),
    ...scaling.map(
      run => run.run_time_unknown && `The time of ${run.baseline ?? "this run"} is not known: ${run.run_time_unknown}.`,
    ),
    scaling.some(run => run.efficiency.serialisation !== null) &&
      "Serialisation and transfer are of MPI alone, and the other efficiencies are of all threads.",
  ];
}

export function showScaling({ report }) {
  const scaling = report.scaling.map((run, index) => ({ ...run, selection: report.scaling_selections[index] })),
    { selection } = scaling.find(run => run.baseline === null),
    hasRanks = scaling.some(run => run.ranks),
    isMixed = scaling.some(run => run.selection !== selection);
  const runColumn = run => ({
    title: run.ranks ? counted(run.ranks, "rank") : hasRanks ? "no ranks" : runName(run),
    show: ({ figureOf, format }) => (figureOf(run) === null ? DASH : format(figureOf(run))),
  });
  byId("scaling-section").hidden = false;
  new Table("scaling", {
    fixed: true,
    rows: scalingRows(hasRanks, isMixed).filter(row => scaling.some(run => row.figureOf(run) !== null)),
    columns: [nameColumn("", row => row.name), ...scaling.map(runColumn), meaningColumn],
  });
  setNotes("scaling-notes", notesOnRuns(scaling, selection));
}
