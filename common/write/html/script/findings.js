// The findings of --analyse. Each is about waits in MPI, or else about time that threads, workers or GPUs lose.
import { byId, element, setNotes } from "./dom.js";
import { counted, formatCount, formatPercent, formatSeconds, nanosecondsOf } from "./format.js";
import { WAIT_KINDS } from "./meanings.js";
import { NO_PICK } from "./pick.js";
import { goTo, stretchChanges } from "./places.js";
import { rowOfRank } from "./trace.js";
import { view } from "./view.js";

// The view holds a wait's whole call, and the mark is on the part of it that waits.
function goToFinding(trace, { worst, rank, kind }, number) {
  const timeOf = seconds => Number(nanosecondsOf(seconds) - trace.rebased - trace.origin);
  const whole = { from: timeOf(worst.from), to: timeOf(worst.to) },
    from = timeOf(worst.wait_from ?? worst.from);
  const marked = kind in WAIT_KINDS ? { from, to: from + Number(nanosecondsOf(worst.seconds)) } : whole;
  const ranks = [worst.rank, worst.cause ?? rank].filter(each => each !== null);
  goTo(
    trace,
    ranks.map(each => rowOfRank(trace, each, from)),
    {
      ...stretchChanges(trace, marked, number, whole),
      ...NO_PICK,
      undrawn: ranks.find(each => !rowOfRank(trace, each)),
    },
  );
}

function detailsOf({ time, waits }, { seconds, kind, count, worst }) {
  const wait = WAIT_KINDS[kind],
    share = time && seconds / (time.run_time * (time.threads + time.gpus));
  return [
    share && `${formatPercent(share)} of all the time.`,
    kind in waits &&
      `${wait.words[0].toUpperCase()}${wait.words.slice(1)}: ${wait.meaning[0].toLowerCase()}${wait.meaning.slice(1)}`,
    `${count > 1 ? `The worst of ${formatCount(count)}` : "It"} ${wait ? "takes" : "costs"} ${formatSeconds(worst.seconds)}` +
      `${worst.rank === null ? "" : ` on rank ${worst.rank}`}${worst.caller ? `, called from ${worst.caller}` : ""}: `,
  ];
}

function findingItem(trace, finding, index) {
  const onclick = () => goToFinding(trace, finding, index + 1),
    details = detailsOf(trace.analysis, finding).filter(Boolean).join(" ");
  return element(
    "li",
    {},
    element("strong", {}, formatSeconds(finding.seconds)),
    element(
      "div",
      {},
      element(
        "button",
        { className: "plain", title: "Show the worst instance in the timelines", onclick },
        finding.text,
        element("span", { className: "badge" }, "Show"),
      ),
      element("p", { className: "note" }, details, element("code", {}, finding.options)),
    ),
  );
}

export function showFindings(trace) {
  const { findings, time, absent, clock_violations: violations, clocks_fixed: fixed } = trace.analysis;
  byId("findings-section").hidden = false;
  setNotes("finding-notes", [
    !findings.length &&
      `None, since ${time ? "no known wait costs 0.1 % of the time, and no other known loss 1 %" : absent.time}.`,
    violations &&
      `The clocks disagree in ${counted(violations, "place")}, so waits may be wrong${fixed ? "" : "; try --fix-clocks"}.`,
  ]);
  view.watch(["exact"], () =>
    byId("findings").replaceChildren(...findings.map((finding, index) => findingItem(trace, finding, index))),
  );
}
