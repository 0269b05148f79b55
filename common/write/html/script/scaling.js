// The runs of several baselines side by side, with a column for each.
import { byId, setNotes } from "./dom.js";
import { DASH, counted, formatPercent, formatSeconds, wordsOf } from "./format.js";
import { HOST_FACTORS } from "./meanings.js";
import { Table, meaningColumn, nameColumn } from "./table.js";

function scalingRows() {
  const row = (name, figureOf, format, meaning) => ({ name, figureOf, format, meaning });
  return [
    row("run", run => run.baseline ?? "this one", String, ""),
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
    ...HOST_FACTORS.map(({ key, meaning }) => row(wordsOf(key), run => run.efficiency[key], formatPercent, meaning)),
  ];
}

export function showScaling({ report: { scaling } }) {
  const runColumn = run => ({
    title: counted(run.ranks, "rank"),
    show: ({ figureOf, format }) => (figureOf(run) === null ? DASH : format(figureOf(run))),
  });
  byId("scaling-section").hidden = false;
  new Table("scaling", {
    fixed: true,
    rows: scalingRows().filter(row => scaling.some(run => row.figureOf(run) !== null)),
    columns: [nameColumn("", row => row.name), ...scaling.map(runColumn), meaningColumn],
  });
  setNotes(
    "scaling-notes",
    scaling.map(
      run => run.run_time_unknown && `The time of ${run.baseline ?? "this run"} is not known: ${run.run_time_unknown}.`,
    ),
  );
}
