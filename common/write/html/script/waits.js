// The tables of the wait states and of the critical path.
import { byId, clipped, element, setNotes, swatch } from "./dom.js";
import { formatCount, formatSeconds } from "./format.js";
import { placeLink, stateLink } from "./links.js";
import { WAIT_KINDS } from "./meanings.js";
import { groupBy, sumOf } from "./numbers.js";
import { PATH_COLOUR } from "./palette.js";
import { Table, barColumn, countColumn, meaningColumn, nameColumn, percentColumn, timeColumn } from "./table.js";
import { view } from "./view.js";

// These give parts: { key, name, amount, colour }, and a `rank` if they are of one.
const partsByRank = ({ ranks }, times, colour) =>
  times.map((amount, key) => ({ key, rank: ranks[key], name: `rank${ranks[key]}`, amount, colour }));
const partsByName = (times, colour) =>
  times.map(({ name, seconds }) => ({ key: name, name: name ?? "(outside any state)", amount: seconds, colour }));

function siteText({ function: caller, file, line, of_region: ofRegion }) {
  const place = file && (ofRegion ? "from " : "") + file.split("/").at(-1) + (line ? `:${line}` : "");
  return caller && place ? `${caller} (${place})` : (caller ?? place);
}

// What the listed sites leave over is a part too, or the largest might be missing with no word.
function partsBySite({ by_site: sites, seconds: whole, colour }) {
  const part = (name, text, amount) => ({ key: text, name, text, amount, colour }),
    rest = Number((whole - sumOf(sites, each => each.seconds)).toFixed(9));
  return [
    ...sites.map(({ name, site, seconds }) => part(name, siteText(site), seconds)),
    part(null, "(other or unknown sites)", rest),
  ];
}

// A row for each key, longest first.
function showParts(trace, id, [heading, title], parts, whole) {
  const rows = [
    ...groupBy(
      parts.filter(part => Number(part.amount)),
      part => part.key,
    ).values(),
  ]
    .map(own => ({ ...own[0], parts: own, seconds: sumOf(own, part => part.amount) }))
    .sort((a, b) => b.seconds - a.seconds);
  new Table(id, {
    heading,
    rows,
    sorted: "Time",
    columns: [
      nameColumn(
        title,
        row => row.text ?? row.name,
        row => ["rank" in row ? placeLink(trace, row.name) : stateLink(trace, row.name, { text: row.text })],
      ),
      timeColumn("Time", row => row.seconds),
      percentColumn("Share", row => row.seconds / whole),
      barColumn(rows, row => row.parts),
    ],
  });
}

function notesOnWaits({ analysis: { waits, absent, ranks }, report }) {
  const reasons = Object.entries(waits).map(([key, kind]) => ({
    key,
    text: kind ? kind.lower_bound && `a lower bound: ${kind.lower_bound}` : `absent: ${absent[key]}`,
  }));
  const shared = [
    ...groupBy(
      reasons.filter(each => each.text),
      each => each.text,
    ),
  ];
  const none = Object.keys(waits).filter(key => waits[key]?.count === 0);
  return [
    none.length && `None found: ${none.map(key => WAIT_KINDS[key].words).join(", ")}.`,
    ...shared.map(
      ([text, kinds]) => `For ${kinds.map(each => WAIT_KINDS[each.key].words).join(", ")}, the figure is ${text}.`,
    ),
    ranks.length < report.analysed_ranks &&
      `Only the first ${formatCount(ranks.length)} ranks are listed; --format json has all.`,
  ];
}

// Where the trace has the sites of the calls, they say more than the calling functions do.
function showWaitParts(trace, kinds) {
  const { analysis } = trace,
    { origins, unexplained } = analysis,
    whole = sumOf(kinds, kind => kind.seconds);
  const show = (id, words, partsOf) => showParts(trace, id, words, kinds.flatMap(partsOf), whole);
  const byOrigin = [
    ...partsByRank(analysis, origins.direct, "var(--ink)"),
    ...partsByRank(analysis, origins.indirect, "var(--edge)"),
  ];
  showParts(trace, "waits-by-origin", ["With whom they begin", "Rank"], byOrigin, whole);
  if (origins.indirect.some(Number))
    byId("waits-by-origin").append(
      element("p", { className: "note" }, swatch("var(--edge)"), "Waits for other ranks that this one has held up."),
    );
  show("waits-by-rank", ["Who waits", "Rank"], kind => partsByRank(analysis, kind.by_rank, kind.colour));
  show("waits-by-call", ["In which call", "Call"], kind => partsByName(kind.by_call, kind.colour));
  if (kinds.some(kind => kind.by_site.length)) show("waits-by-caller", ["Called from where", "Site"], partsBySite);
  else if (kinds.some(kind => kind.by_caller.some(caller => caller.name)))
    show("waits-by-caller", ["Called from where", "Function"], kind => partsByName(kind.by_caller, kind.colour));
  const otherCalls = partsByName(unexplained.by_call, WAIT_KINDS.unexplained.colour);
  showParts(trace, "unexplained", ["Other time in MPI", "Call"], otherCalls, unexplained.seconds);
}

export function showWaits(trace) {
  const { analysis } = trace;
  const kinds = Object.entries(analysis.waits)
    .filter(([, kind]) => kind?.count)
    .map(([key, kind]) => ({ ...kind, ...WAIT_KINDS[key] }));
  const rows = [...kinds, { ...analysis.unexplained, ...WAIT_KINDS.unexplained }]
    .filter(kind => kind.count || Number(kind.seconds))
    .sort((a, b) => b.seconds - a.seconds);
  byId("waits-section").hidden = false;
  new Table("wait-kinds", {
    rows,
    sorted: "Time",
    columns: [
      nameColumn(
        "Kind",
        kind => kind.words,
        kind => [swatch(kind.colour), clipped(kind.words)],
      ),
      countColumn("Calls", kind => kind.count),
      timeColumn("Time", kind => kind.seconds),
      percentColumn("Of the ranks' time", kind => kind.seconds / (analysis.run_time * trace.report.analysed_ranks)),
      meaningColumn,
    ],
  });
  setNotes("wait-notes", notesOnWaits(trace));
  showWaitParts(trace, kinds);
}

export function showPath(trace) {
  const { analysis } = trace,
    path = analysis.critical_path;
  byId("path-section").hidden = false;
  const ends = trace.states.some(state => state.mpi) ? "MPI_Init to MPI_Finalize" : "the start of the run to its end";
  const about =
    `The chain of work that never waits, from ${ends}; only time saved on it shortens the run. ` +
    (trace.windowed ? "Its part in this window takes" : "It takes");
  view.watch(["exact"], () =>
    setNotes("path-length", [
      path ? `${about} ${formatSeconds(path.seconds)}.` : `Absent: ${analysis.absent.critical_path}.`,
    ]),
  );
  if (!path) return;
  showParts(trace, "path-by-state", ["By state", "State"], partsByName(path.by_state, PATH_COLOUR), path.seconds);
  showParts(trace, "path-by-rank", ["By rank", "Rank"], partsByRank(analysis, path.by_rank, PATH_COLOUR), path.seconds);
}
