// The codelets of a task runtime, with their tasks on CPU workers beside those on GPU workers.
import { byId } from "./dom.js";
import { DASH } from "./format.js";
import { stateColumn } from "./links.js";
import { Table, countColumn, timeColumn } from "./table.js";

// If all workers are of one kind, the table of states says it all.
export function showCodelets(trace) {
  const types = new Set(trace.rows.filter(row => row.worker).map(row => row.type)),
    rows = trace.states.filter(state => types.has(state.type) && state.roles.cpu === "work");
  if (!rows.some(row => row.cpu) || !rows.some(row => row.gpu)) return;
  const columnsOn = on => [
    countColumn(`${on.toUpperCase()} tasks`, row => row[on]?.count),
    timeColumn(`${on.toUpperCase()} time`, row => row[on]?.inclusive),
    timeColumn(`${on.toUpperCase()} median`, row => row[on]?.median),
  ];
  const gainOf = ({ cpu, gpu }) => (Number(gpu?.median) && cpu?.median / gpu.median) || 0;
  byId("codelets-section").hidden = false;
  new Table("codelets", {
    rows,
    columns: [
      stateColumn(trace, "Codelet", row => row.name),
      ...["cpu", "gpu"].flatMap(columnsOn),
      { title: "GPU speed-up", valueOf: gainOf, show: row => (gainOf(row) ? gainOf(row).toFixed(2) : DASH) },
    ],
  });
}
