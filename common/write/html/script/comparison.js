// What changed since the baseline. A difference is { baseline, current, change, relative }.
import { badge, byId, element, meter, setNotes, swatch } from "./dom.js";
import { formatCount, formatPercent, formatSeconds, withSign } from "./format.js";
import { stateLink } from "./links.js";
import { WAIT_KINDS, factorName } from "./meanings.js";
import { groupBy, largestOf } from "./numbers.js";
import { ROLES } from "./roles.js";
import { Table, bytesColumn, countColumn, nameColumn, percentColumn, timeColumn } from "./table.js";
import { view } from "./view.js";

const gradeOf = worsening => (worsening > 0 ? "bad" : worsening < 0 ? "good" : "");

// The same column with a sign and a colour. `worse` is 1 if more is worse, -1 if less is, and 0 if neither.
function signedColumn(column, worse = 1) {
  const show = row => {
    const value = column.valueOf(row);
    return Number.isFinite(value)
      ? element(
          "span",
          { className: gradeOf(value * worse) },
          withSign(value, () => column.show(row)),
        )
      : column.show(row);
  };
  return { ...column, show };
}

// Bars that go left for less and right for more.
function changeBars(rows, changeOf) {
  const longest = 2 * largestOf(rows, row => Math.abs(changeOf(row))) || 1;
  const show = row =>
    meter(
      { share: 0.5 + Math.min(changeOf(row), 0) / longest },
      { share: Math.abs(changeOf(row)) / longest, colour: `var(--${gradeOf(changeOf(row))})` },
    );
  return { title: "", drawn: true, show };
}

export const ranksDiffer = ({ ranks }) => Boolean(ranks.change && ranks.baseline && ranks.current);

// Sums over different numbers of ranks are neither better nor worse, so then the change for each rank is what is graded.
function amountColumns(comparison, rows, amountOf, amountColumn) {
  const { ranks } = comparison,
    scaled = ranksDiffer(comparison),
    perRank = row => amountOf(row).current / ranks.current - amountOf(row).baseline / ranks.baseline;
  const graded = column => signedColumn(column, scaled ? 0 : 1),
    isTime = amountColumn === timeColumn;
  return [
    amountColumn("Before", row => amountOf(row).baseline),
    amountColumn("Now", row => amountOf(row).current),
    { ...graded(amountColumn("Change", row => amountOf(row).change)), valueOf: row => Math.abs(amountOf(row).change) },
    graded(percentColumn("Relative", row => amountOf(row).relative)),
    isTime && scaled && signedColumn(timeColumn("Change per rank", perRank)),
    isTime && changeBars(rows, scaled ? perRank : row => Number(amountOf(row).change)),
  ];
}

// `keys` names the members of a row: its name, its count and its amount.
function showChanges(trace, id, { heading, rows, keys, amountColumn }) {
  const count = row => row[keys.count],
    namesakes = groupBy(rows, row => row[keys.name]);
  const fateOf = row => (!Number(count(row).baseline) ? "new" : !Number(count(row).current) && "gone"),
    labelOf = row => row[keys.name] + (namesakes.get(row[keys.name]).length > 1 ? ` (${row.type})` : "");
  new Table(id, {
    heading,
    rows,
    sorted: "Change",
    columns: [
      nameColumn("Name", labelOf, row => [
        stateLink(trace, row[keys.name], { type: row.type, text: labelOf(row) }),
        fateOf(row) && badge(fateOf(row)),
      ]),
      countColumn("Count before", row => count(row).baseline),
      countColumn("Count now", row => count(row).current),
      ...amountColumns(trace.report.comparison, rows, row => row[keys.amount], amountColumn),
    ],
  });
}

// For the roles and for the kinds of wait, which `kinds` describes.
function showTimeChanges(comparison, list, heading, kinds) {
  const rows = comparison[list].filter(({ seconds }) => Number(seconds.baseline) || Number(seconds.current));
  const partsOf = ({ name, lower_bound: lowerBound }) => [
    swatch(kinds[name].colour),
    kinds[name].words,
    lowerBound && badge("at least"),
  ];
  new Table(`changed-${list}`, {
    heading,
    rows,
    columns: [
      nameColumn("Name", row => kinds[row.name].words, partsOf),
      ...amountColumns(comparison, rows, row => row.seconds, timeColumn),
    ],
  });
}

function verdictTiles({ run_time: time, run_time_unknown: unknown, ranks, speedup, scaling_efficiency: scaling }) {
  const tile = (term, text, className = "") =>
    element("div", {}, element("dt", {}, term), element("dd", { className }, text));
  const relative = time.relative === null ? "" : ` (${withSign(time.relative, formatPercent)})`;
  return [
    tile("Run time", `${formatSeconds(time.baseline)} \u2192 ${formatSeconds(time.current)}`),
    !unknown.baseline &&
      !unknown.current &&
      tile(
        ["Faster", "Change", "Slower"][Math.sign(time.change) + 1],
        withSign(time.change, formatSeconds) + relative,
        gradeOf(time.change),
      ),
    ranks.change && tile("Ranks", `${formatCount(ranks.baseline)} \u2192 ${formatCount(ranks.current)}`),
    speedup !== null && tile("Speed-up", speedup.toFixed(2)),
    scaling !== null && tile("Scaling efficiency", formatPercent(scaling)),
  ].filter(Boolean);
}

function showOtherChanges(trace, comparison) {
  byId("changes-section").hidden = !["roles", "waits", "efficiencies", "messages", "collectives"].some(
    list => comparison[list].length,
  );
  showTimeChanges(comparison, "roles", "Time of each role, summed over all timelines", ROLES);
  showTimeChanges(comparison, "waits", "Waits, summed over all ranks", WAIT_KINDS);
  showChanges(trace, "changed-messages", {
    heading: "Bytes of messages, summed over all ranks",
    rows: comparison.messages,
    keys: { name: "kind", count: "count", amount: "bytes" },
    amountColumn: bytesColumn,
  });
  showChanges(trace, "changed-collectives", {
    heading: "Bytes sent in collectives, summed over all ranks",
    rows: comparison.collectives,
    keys: { name: "operation", count: "calls", amount: "sent" },
    amountColumn: bytesColumn,
  });
  new Table("changed-efficiencies", {
    heading: "Efficiency",
    rows: comparison.efficiencies,
    columns: [
      nameColumn("Name", row => factorName(row.name)),
      percentColumn("Before", row => row.baseline),
      percentColumn("Now", row => row.current),
      signedColumn(
        percentColumn("Change, in points", row => row.change),
        -1,
      ),
    ],
  });
}

export function showComparison(trace) {
  const { comparison, unlisted_changes: unlisted, selection } = trace.report;
  byId("comparison-section").hidden = false;
  byId("baseline").textContent = `with ${comparison.baseline}`;
  view.watch(["exact"], () => byId("verdict").replaceChildren(...verdictTiles(comparison)));
  showChanges(trace, "changed-states", {
    heading: "Exclusive time of each state, summed over all timelines",
    rows: comparison.states,
    keys: { name: "name", count: "count", amount: "exclusive" },
    amountColumn: timeColumn,
  });
  showOtherChanges(trace, comparison);
  setNotes("comparison-notes", [
    ...Object.entries({ baseline: "the baseline", current: "this run" }).map(
      ([key, run]) =>
        comparison.run_time_unknown[key] &&
        `The time of ${run} cannot be compared: ${comparison.run_time_unknown[key]}.`,
    ),
    comparison.baseline_flaws.length &&
      `Flaws of the baseline: ${comparison.baseline_flaws.map(flaw => `${flaw.what}: ${formatCount(flaw.count)}`).join("; ")}.`,
    comparison.speedup !== null && "The speed-up is the baseline's run time over this one's.",
    comparison.scaling_efficiency !== null && "The scaling efficiency is the speed-up over the ratio of the ranks.",
    comparison.ranks.change &&
      `These are sums over ${comparison.ranks.baseline} ranks before and ${comparison.ranks.current} now, so compare the change per rank.`,
    comparison.baseline_selection !== selection &&
      `The baseline was saved with another selection: ${comparison.baseline_selection || "the whole trace"}.`,
    trace.analysis &&
      !comparison.efficiencies.length &&
      "No efficiency is known of both runs; a saved JSON needs --analyse too.",
    unlisted && `Not listed: ${formatCount(unlisted)} smaller changes; --format json has all.`,
  ]);
}
