// The tables of messages and collectives, and the choice of the matrix.
import { byId, option, setNotes } from "./dom.js";
import { formatCount } from "./format.js";
import { Matrix } from "./matrix.js";
import { Table, bytesColumn, countColumn, nameColumn, percentColumn } from "./table.js";
import { view } from "./view.js";

const byFallingBytes = (rows, bytesOf) => rows.toSorted((a, b) => (bytesOf(b) ?? -1) - (bytesOf(a) ?? -1));

function showTotals({ report: { messages, collectives, unlisted_messages: unlisted }, matrices }) {
  const meaningOf = kind => matrices.find(matrix => matrix.kind === kind)?.meaning;
  new Table("traffic", {
    heading: "Arrows",
    rows: byFallingBytes(messages, kind => kind.bytes),
    sorted: "Bytes",
    columns: [
      nameColumn("Kind", ({ kind }) => (meaningOf(kind) ? `${kind}: ${meaningOf(kind)}` : kind)),
      countColumn("Count", kind => kind.count),
      bytesColumn("Bytes", kind => kind.bytes),
      countColumn("Backward", kind => kind.backward),
    ],
  });
  new Table("collectives", {
    heading: "Collectives",
    rows: byFallingBytes(collectives, row => row.sent),
    sorted: "Bytes sent",
    columns: [
      nameColumn("Operation", row => row.operation),
      countColumn("Calls", row => row.calls),
      bytesColumn("Bytes sent", row => row.sent),
      bytesColumn("Bytes received", row => row.received),
    ],
  });
  const rows = [...messages, ...collectives];
  setNotes("traffic-notes", [
    rows.some(row => !row.sized) && "A dash: the trace gives no sizes.",
    rows.some(row => row.sized && row.sized !== (row.count ?? row.calls)) && "Some have no size, and add no bytes.",
    unlisted && `Not listed: ${formatCount(unlisted)} more kinds.`,
  ]);
}

// Messages come first, so that copies to a GPU do not drown them.
function showPairs(trace) {
  const kinds = trace.matrices.toSorted((a, b) => b.messages - a.messages),
    menu = byId("kind"),
    matrix = new Matrix();
  const chosen = () => kinds[menu.selectedIndex];
  menu.append(
    ...kinds.map(({ kind, meaning, between }, index) =>
      option(index ? `${index} ${kind}` : "", `${kind}, ${meaning ?? `between ${between}`}`),
    ),
  );
  for (const key of ["kind", "measure", "log"]) view.bind(byId(key), key);
  const heaviest = new Table("heaviest", {
    heading: "Heaviest pairs",
    rows: chosen().heaviest,
    sorted: "Bytes",
    columns: [
      nameColumn("From", pair => pair.from),
      nameColumn("To", pair => pair.to),
      countColumn("Count", pair => pair.count),
      bytesColumn("Bytes", pair => pair.bytes),
      percentColumn("Share", pair => pair.share),
    ],
  });
  view.watch(["kind"], () => {
    const { groupSize, between, bytes, count, heaviest: pairs } = chosen();
    byId("measure").hidden = bytes === null;
    heaviest.setRows(pairs.map(pair => ({ ...pair, share: Number(bytes) ? pair.bytes / bytes : pair.count / count })));
    setNotes("matrix-notes", [
      "Senders are rows and receivers are columns.",
      groupSize > 1 && `Each stands for up to ${formatCount(groupSize)} ${between}.`,
      pairs.some(pair => pair.from === pair.to) &&
        between === "ranks" &&
        "The diagonal stays within a rank, as a copy to its GPU does.",
      trace.unlistedMatrices && `${formatCount(trace.unlistedMatrices)} kinds with fewer arrows have no matrix.`,
    ]);
  });
  view.watch(["kind", "measure", "log", "theme", "width"], () => matrix.show(chosen()));
}

export function showMessages(trace) {
  byId("messages-section").hidden = false;
  byId("pairs").hidden = !trace.matrices.length;
  showTotals(trace);
  if (trace.matrices.length) showPairs(trace);
}
