// The efficiencies, beside the account of time.
import { element, setNotes, styled } from "./dom.js";
import { formatPercent, wordsOf } from "./format.js";
import { DEVICE_FACTORS, HOST_FACTORS } from "./meanings.js";
import { groupBy } from "./numbers.js";
import { Table, meaningColumn, nameColumn, percentColumn } from "./table.js";

const passesWhole = share => share >= 1.0005; // It is shown as 100.1 % or more.

function efficiencyColumn(title, shareOf) {
  const column = percentColumn(title, shareOf),
    grade = share => (share < 0 || passesWhole(share) ? "" : share >= 0.8 ? "good" : share >= 0.6 ? "fair" : "bad");
  return { ...column, show: row => element("strong", { className: grade(column.valueOf(row)) }, column.show(row)) };
}

// `levels` are pairs of a column's title and its values. A factor that none of them has gets no row.
function showFactors(id, title, factors, levels) {
  const nameOf = ({ key, depth }) => [styled(element("span", {}, wordsOf(key)), { marginLeft: `${12 * depth}px` })];
  new Table(id, {
    fixed: true,
    rows: factors.filter(({ key }) => levels.some(([, values]) => (values?.[key] ?? null) !== null)),
    columns: [
      nameColumn(title, null, nameOf),
      ...levels.map(([heading, values]) => efficiencyColumn(heading, ({ key }) => values[key])),
      meaningColumn,
    ],
  });
}

// Only of the factors that the trace could be expected to have.
function notesOnAbsent({ efficiency, absent }) {
  const keys = [
    ...HOST_FACTORS.slice(0, efficiency.mpi ? undefined : 3).map(({ key }) => key),
    ...DEVICE_FACTORS.map(({ key }) => `device.${key}`),
  ];
  const byReason = groupBy(
    keys.filter(key => absent[key]),
    key => absent[key],
  );
  return [...byReason].map(
    ([reason, own]) =>
      `Absent, since ${reason}: ${own.map(key => wordsOf(key).replace("device.", "GPU ")).join(", ")}.`,
  );
}

export function showEfficiency({ analysis }) {
  const { efficiency, time } = analysis,
    { mpi, threads, device } = efficiency,
    hybrid = mpi && threads;
  const all = { ...efficiency, ...(hybrid && { serialisation: null, transfer: null }) };
  const levels = hybrid
    ? [
        ["All", all],
        ["MPI", mpi],
        ["Threads", threads],
      ]
    : [["", all]];
  showFactors("efficiencies", "Efficiency", HOST_FACTORS, levels);
  showFactors("device-efficiencies", "Of the GPUs", DEVICE_FACTORS, [["", device]]);
  setNotes("efficiency-notes", [
    "Each is the product of those that are indented below it.",
    hybrid &&
      "All is MPI times Threads: MPI counts only the time in its calls as lost, and Threads has every other loss.",
    hybrid &&
      Object.values(threads).some(passesWhole) &&
      "A figure above 100 % is no gain. It only says that MPI's figure, which sees one thread of each rank, is below that of all threads.",
    Number(time.disturbed) > 0 &&
      `They leave out the ${formatPercent(time.disturbed / time.run_time)} of the run in which the tracer works or is switched off.`,
    ...notesOnAbsent(analysis),
  ]);
}
