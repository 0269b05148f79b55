// The imbalance, and a row for each rank.
import { byId, setNotes } from "./dom.js";
import { formatCount } from "./format.js";
import { placeColumn } from "./links.js";
import { ROLES } from "./roles.js";
import { Table, barColumn, bytesColumn, countColumn, nameColumn, percentColumn, timeColumn } from "./table.js";

function showBalance(trace, { outside_mpi: outside, in_mpi: inside }) {
  const rows = inside
    ? [
        { ...outside, what: "outside MPI" },
        { ...inside, what: "in MPI" },
      ]
    : [];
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

function timeColumns(ranks) {
  if (!ranks.some(rank => Number(rank.in_mpi))) return [timeColumn("Time", rank => rank.seconds)];
  const parts = rank => [
    { amount: rank.outside_mpi, colour: ROLES.work.colour },
    { amount: rank.in_mpi, colour: ROLES.mpi.colour },
  ];
  return [
    { ...timeColumn("Outside MPI", rank => rank.outside_mpi), colour: ROLES.work.colour },
    barColumn(ranks, parts),
    { ...timeColumn("In MPI", rank => rank.in_mpi), colour: ROLES.mpi.colour },
  ];
}

export function showRanks(trace) {
  const { ranks, imbalance } = trace.report,
    sends = ranks.some(rank => rank.sent.count);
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
      ...timeColumns(ranks),
      sends && countColumn("Sent", rank => rank.sent.count),
      sends && bytesColumn("Bytes sent", rank => rank.sent.bytes),
      sends && countColumn("Received", rank => rank.received.count),
      sends && bytesColumn("Bytes received", rank => rank.received.bytes),
    ],
  });
  setNotes("rank-notes", [
    imbalance.in_mpi && "Max over mean is how much longer the longest rank takes than the mean.",
    ranks.length < trace.counts.ranks &&
      `Only the first ${formatCount(ranks.length)} ranks are listed; --format json has all.`,
  ]);
}
