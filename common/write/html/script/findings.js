// The findings of --analyse and the efficiencies, at the top of the page.
import { byId, element, meter, setNotes, styled } from "./dom.js";
import { counted, formatCount, formatPercent, formatSeconds, nanosecondsOf, wordsOf } from "./format.js";
import { NO_PICK } from "./pick.js";
import { goTo, stretchChanges } from "./places.js";
import { rowOfRank } from "./trace.js";
import { view } from "./view.js";

// Each is the product of those that are one level deeper.
const EFFICIENCY_LEVELS = { parallel: 0, load_balance: 1, communication: 1, serialisation: 2, transfer: 2 };
const EFFICIENCY_MEANINGS = {
  parallel: "The share of the ranks' time that is useful work",
  load_balance: "The mean useful time over the longest",
  communication: "The longest useful time over the run time",
  serialisation: "What dependencies between ranks would leave on an ideal network",
  transfer: "The run time on an ideal network over the real one",
};

export const shareOfRun = ({ analysis, report }, seconds) => seconds / (analysis.run_time * report.analysed_ranks);

// The view holds the whole call, and the mark is on the part of it that waits.
function goToFinding(trace, { worst, rank }, number) {
  const timeOf = seconds => Number(nanosecondsOf(seconds) - trace.rebased - trace.origin);
  const call = { from: timeOf(worst.from), to: timeOf(worst.to) },
    from = timeOf(worst.wait_from ?? worst.from);
  const wait = { from, to: from + Number(nanosecondsOf(worst.seconds)) },
    ranks = [worst.rank, rank];
  goTo(
    trace,
    ranks.map(each => rowOfRank(trace, each)),
    { ...stretchChanges(trace, wait, number, call), ...NO_PICK, undrawn: ranks.find(each => !rowOfRank(trace, each)) },
  );
}

function findingItem(trace, finding, index) {
  const { text, seconds, kind, count, worst, options } = finding;
  const details =
    `${wordsOf(kind)}, ${formatPercent(shareOfRun(trace, seconds))} of the ranks' time. ` +
    `${count > 1 ? `The worst of ${formatCount(count)}` : "The one wait"} takes ${formatSeconds(worst.seconds)} ` +
    `on rank ${worst.rank}${worst.caller ? `, called from ${worst.caller}` : ""}: `;
  const onclick = () => goToFinding(trace, finding, index + 1);
  return element(
    "li",
    {},
    element("strong", {}, formatSeconds(seconds)),
    element(
      "div",
      {},
      element(
        "button",
        { className: "plain", title: "Show the worst wait in the timelines", onclick },
        text,
        element("span", { className: "badge" }, "Show"),
      ),
      element("p", { className: "note" }, details, element("code", {}, options)),
    ),
  );
}

function efficiencyItem({ efficiency, absent }, [key, level]) {
  const share = efficiency[key],
    grade = share >= 0.8 ? "good" : share >= 0.6 ? "fair" : "bad";
  const value =
    share === null
      ? [element("dd", { className: "note" }, `Absent: ${absent[key]}.`)]
      : [element("dd", { className: grade }, formatPercent(share)), meter({ share, colour: `var(--${grade})` })];
  return styled(element("div", { title: EFFICIENCY_MEANINGS[key] }, element("dt", {}, wordsOf(key)), ...value), {
    marginLeft: `${16 * level}px`,
  });
}

export function showFindings(trace) {
  const { analysis } = trace,
    { findings, clock_violations: violations } = analysis,
    possible = "run_time" in analysis;
  byId("findings-section").hidden = false;
  byId("efficiency").hidden = !possible;
  setNotes("finding-notes", [
    !findings.length &&
      `None, since ${possible ? "no known wait costs 0.1 % of the ranks' time" : analysis.absent.parallel}.`,
    violations && `The clocks disagree in ${counted(violations, "place")}, so waits may be wrong; try --fix-clocks.`,
  ]);
  view.watch(["exact"], () => {
    byId("findings").replaceChildren(...findings.map((finding, index) => findingItem(trace, finding, index)));
    byId("efficiencies").replaceChildren(
      ...Object.entries(EFFICIENCY_LEVELS).map(entry => efficiencyItem(analysis, entry)),
    );
  });
}
