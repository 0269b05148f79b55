// The imbalance, and a row for each rank.
import { byId, setNotes } from "./dom.js";
import { formatCount } from "./format.js";
import { placeColumn } from "./links.js";
import { DISTINCT_COLOURS } from "./palette.js";
import { Table, barColumn, bytesColumn, countColumn, nameColumn, percentColumn, timeColumn } from "./table.js";

function showBalance(trace, { outside_mpi: outside, in_mpi: inside }) {
  const rows = [outside && { ...outside, what: "outside MPI" }, inside && { ...inside, what: "in MPI" }].filter(
    Boolean,
  );
  new Table("balance", {
    rows,
    columns: [
      nameColumn("Time", row => row.what),
      timeColumn("Min", row => row.min),
      placeColumn(trace, "Min on", row => row.min_on),
      timeColumn("Mean", row => row.mean),
      timeColumn("Max", row => row.max),
      placeColumn(trace, "Max on", row => row.max_on),
      percentColumn("Max over mean", row => row.max_over_mean),
    ],
  });
}

export function showRanks(trace) {
  const { ranks, imbalance } = trace.report,
    sends = ranks.some(rank => rank.sent.count);
  const parts = rank =>
    [rank.outside_mpi, rank.in_mpi].map((amount, index) => ({ amount, colour: DISTINCT_COLOURS[index] }));
  byId("ranks-section").hidden = false;
  showBalance(trace, imbalance);
  new Table("rank-table", {
    rows: ranks,
    sorted: "Rank",
    search: { field: "rank-filter", noun: "listed rank", nameOf: rank => rank.name },
    columns: [
      {
        ...placeColumn(trace, "Rank", rank => rank.name),
        valueOf: rank => rank.application * 2 ** 32 + Number(rank.rank),
      },
      timeColumn("Outside MPI", rank => rank.outside_mpi),
      barColumn(ranks, parts),
      timeColumn("In MPI", rank => rank.in_mpi),
      sends && countColumn("Sent", rank => rank.sent.count),
      sends && bytesColumn("Bytes sent", rank => rank.sent.bytes),
      sends && countColumn("Received", rank => rank.received.count),
      sends && bytesColumn("Bytes received", rank => rank.received.bytes),
    ],
  });
  setNotes("rank-notes", [
    ranks.length < trace.counts.ranks &&
      `Only the first ${formatCount(ranks.length)} ranks are listed; --format json has all.`,
  ]);
}
