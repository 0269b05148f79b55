// The tables of messages and collectives, and the choice of the matrix.
import { byId, option, setNotes } from "./dom.js";
import { formatCount } from "./format.js";
import { placeColumn, stateColumn } from "./links.js";
import { Matrix } from "./matrix.js";
import { groupBy } from "./numbers.js";
import { Table, bytesColumn, countColumn, nameColumn, percentColumn } from "./table.js";
import { view } from "./view.js";

// The rows and `sorted` of a table, by falling bytes or, if none are known, by falling count.
// Each of the two is a member's name and its column's title.
function heaviestFirst(rows, bytes, count) {
  const [key, sorted] = rows.some(row => row[bytes[0]] !== null) ? bytes : count;
  return { sorted, rows: rows.toSorted((a, b) => (b[key] ?? -1) - (a[key] ?? -1)) };
}

// Returns a function that names a kind of arrow, with its type if the name alone is ambiguous.
function kindNamer({ report, matrices }) {
  const namesakes = groupBy(report.messages, row => row.kind);
  return ({ kind, type }) => {
    const meaning = matrices.find(matrix => matrix.kind === kind)?.meaning;
    if (kind === null) return `All of ${type}`;
    return kind + (namesakes.get(kind)?.length > 1 ? ` (${type})` : "") + (meaning ? `: ${meaning}` : "");
  };
}

function showTotals(trace, nameOf) {
  const { messages, collectives, unlisted_messages: unlisted } = trace.report;
  new Table("traffic", {
    heading: "Arrows",
    ...heaviestFirst(messages, ["bytes", "Bytes"], ["count", "Count"]),
    columns: [
      nameColumn("Kind", nameOf),
      countColumn("Count", kind => kind.count),
      bytesColumn("Bytes", kind => kind.bytes),
      countColumn("Backward", kind => kind.backward),
    ],
  });
  new Table("collectives", {
    heading: "Collectives",
    ...heaviestFirst(collectives, ["sent", "Bytes sent"], ["calls", "Calls"]),
    columns: [
      stateColumn(trace, "Operation", row => row.operation),
      countColumn("Calls", row => row.calls),
      bytesColumn("Bytes sent", row => row.sent),
      bytesColumn("Bytes received", row => row.received),
    ],
  });
  const rows = [...messages, ...collectives];
  setNotes("traffic-notes", [
    messages.some(row => row.backward) && "A backward arrow ends before it starts, since the clocks disagree.",
    rows.some(row => !row.sized) && "A dash: the trace gives no sizes.",
    rows.some(row => row.sized && row.sized !== (row.count ?? row.calls)) && "Some have no size, and add no bytes.",
    unlisted && `Not listed: ${formatCount(unlisted)} more kinds.`,
  ]);
}

function describeKind(trace, { groupSize, between, bytes, count, heaviest, busiest }, measure, table) {
  const byBytes = measure === "bytes",
    shareOf = pair => (byBytes && Number(bytes) ? pair.bytes / bytes : pair.count / count);
  const pairs = (byBytes ? heaviest : busiest).map(pair => ({ ...pair, share: shareOf(pair) }));
  byId("measure").hidden = bytes === null;
  table.setRows(pairs, byBytes ? "Bytes" : "Count");
  setNotes("matrix-notes", [
    "Senders are rows and receivers are columns.",
    groupSize > 1 && `Each stands for up to ${formatCount(groupSize)} ${between}.`,
    pairs.some(pair => pair.from === pair.to) &&
      between === "ranks" &&
      "The diagonal stays within a rank, as a copy to its GPU does.",
    trace.unlistedMatrices &&
      `${formatCount(trace.unlistedMatrices)} kinds with fewer arrows have no matrix of their own.`,
  ]);
}

// Messages come first, so that copies to a GPU do not drown them.
function showPairs(trace, nameOf) {
  const kinds = trace.matrices.toSorted((a, b) => b.messages - a.messages),
    menu = byId("kind"),
    matrix = new Matrix();
  const chosen = () => kinds[menu.selectedIndex],
    measure = () => (chosen().bytes === null || view.get("measure") === "count" ? "count" : "bytes");
  menu.append(...kinds.map((kind, index) => option(index || "", `${nameOf(kind)}, between ${kind.between}`)));
  for (const key of ["kind", "measure", "log"]) view.bind(byId(key), key);
  const table = new Table("heaviest", {
    heading: "Heaviest pairs",
    rows: chosen().heaviest,
    columns: [
      placeColumn(trace, "From", pair => pair.from),
      placeColumn(trace, "To", pair => pair.to),
      countColumn("Count", pair => pair.count),
      bytesColumn("Bytes", pair => pair.bytes),
      percentColumn("Share", pair => pair.share),
    ],
  });
  view.watch(["kind", "measure"], () => describeKind(trace, chosen(), measure(), table));
  view.watch(["kind", "measure", "log", "theme", "width"], () => matrix.show(chosen(), measure()));
}

export function showMessages(trace) {
  const nameOf = kindNamer(trace);
  byId("messages-section").hidden = false;
  byId("pairs").hidden = !trace.matrices.length;
  showTotals(trace, nameOf);
  if (trace.matrices.length) showPairs(trace, nameOf);
}
