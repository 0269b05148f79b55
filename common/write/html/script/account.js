// The account of time that opens the page: how the time of the threads and of the GPUs divides into roles.
import { byId, element, meter, setNotes, swatch } from "./dom.js";
import { counted, formatCount, formatPercent, formatSeconds } from "./format.js";
import { placeColumn } from "./links.js";
import { ROLES } from "./roles.js";
import { Table, barColumn, percentColumn, timeColumn } from "./table.js";
import { view } from "./view.js";

const LEFT_OUT_THREADS = {
  without_states: "with no state",
  without_work: "with only waits, MPI calls or untraced code",
  no_workers: "with no tasks",
};

// The analysis follows a window, but none of these.
const NARROWING_OPTIONS = /(^| )--(ranks|containers|match|exclude|max-depth|min-duration|only-mpi|no-states)\b/;

// Each is a role that has some time, with its `key`.
const usedRoles = times =>
  Object.entries(ROLES)
    .map(([key, role]) => ({ ...role, key }))
    .filter(({ key }) => Number(times[key]) > 0);

function stackedBar(title, times, whole) {
  const parts = usedRoles(times).map(role => ({ ...role, share: times[role.key] / whole }));
  const entry = ({ key, words, colour, share }) =>
    element(
      "span",
      { title: formatSeconds(times[key].toFixed(9)) },
      swatch(colour),
      `${words} ${formatPercent(share)}`,
    );
  return element(
    "div",
    { className: "account" },
    element("h3", {}, title),
    meter(...parts),
    element("p", {}, ...parts.map(entry)),
  );
}

function stackedBars({ roles, threads, gpus, run_time: runTime }, gpuRoles) {
  const timesBy = secondsOf =>
    Object.fromEntries(Object.keys(roles).map(key => [key, Number(secondsOf(key).toFixed(9))]));
  return [
    threads &&
      stackedBar(
        counted(threads, "thread"),
        timesBy(key => roles[key] - gpuRoles[key]),
        runTime * threads,
      ),
    gpus &&
      stackedBar(
        counted(gpus, "GPU"),
        timesBy(key => Number(gpuRoles[key])),
        runTime * gpus,
      ),
  ].filter(Boolean);
}

function showEachTimeline(trace, { roles, timelines, threads, gpus, run_time: runTime }) {
  const used = usedRoles(roles);
  byId("shares-section").hidden = timelines.length < 2;
  new Table("timeline-shares", {
    rows: timelines,
    search: { field: "timeline-filter", noun: "listed timeline", nameOf: timeline => timeline.name },
    columns: [
      placeColumn(trace, "Timeline", timeline => timeline.name),
      barColumn(timelines, timeline => used.map(({ key, colour }) => ({ amount: timeline[key], colour }))),
      ...used.map(({ key, words, colour }) => ({
        ...percentColumn(words, timeline => timeline[key] / runTime),
        colour,
      })),
    ],
  });
  setNotes("share-notes", [
    timelines.length < threads + gpus &&
      `Only the first ${formatCount(timelines.length)} are listed; --format json has all.`,
  ]);
}

function showGpuTimes(trace, { gpu, ranks }) {
  const rows = ranks.map((rank, index) => ({ name: `rank${rank}`, index })),
    times = [
      ["Compute", gpu.compute, ROLES.work],
      ["Exposed communication", gpu.communication, ROLES.mpi],
      ["Exposed copies", gpu.copy, ROLES.copy],
      ["Idle", gpu.idle, ROLES.idle],
    ];
  byId("gpu-section").hidden = false;
  new Table("gpu-times", {
    rows,
    columns: [
      placeColumn(trace, "Rank", row => row.name),
      barColumn(rows, row => times.map(([, list, { colour }]) => ({ amount: list[row.index], colour }))),
      ...times.map(([title, list, { colour }]) => ({ ...timeColumn(title, row => list[row.index]), colour })),
      percentColumn("Overlap", row => gpu.overlap[row.index]),
    ],
  });
}

export function showAccount(trace) {
  const { analysis, report } = trace,
    { time } = analysis;
  byId("account-section").hidden = false;
  if (analysis.gpu) showGpuTimes(trace, analysis);
  if (!time) return setNotes("account-notes", [`Absent: ${analysis.absent.time}.`]);
  view.watch(["exact"], () => {
    byId("account-span").textContent = `in a run of ${formatSeconds(time.run_time)}`;
    byId("account").replaceChildren(...stackedBars(time, report.gpu_roles));
  });
  byId("role-meanings").append(
    ...usedRoles(time.roles).map(({ words, meaning }) => element("li", {}, element("dfn", {}, `${words}: `), meaning)),
  );
  setNotes("account-notes", [
    NARROWING_OPTIONS.test(report.selection) &&
      "The analysis is of all ranks and states, though the timelines and the tables of states show only a selection.",
    ...Object.entries(time.threads_left_out).map(
      ([reason, count]) => count && `Left out: ${counted(count, "more thread")} ${LEFT_OUT_THREADS[reason]}.`,
    ),
    time.caveat,
  ]);
  return showEachTimeline(trace, time);
}
